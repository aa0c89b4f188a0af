//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// A property test of so many cases, which are the same every time.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
