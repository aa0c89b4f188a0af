//! One case of Set.

use super::rare::importance::Importance;
use super::rules::Rules;

pub struct Set {
    pub rules: Rules,
    /// All that the sampler's revisions differ in.
    pub importance: &'static Importance,
}
