//! One case of Snakes and Ladders.

use super::kernel::Kernel;
use super::movement::Movement;
use super::race::Race;
use super::study::Study;
use crate::game::block::BlockSize;
use std::sync::OnceLock;

pub struct Snakes {
    pub movement: Movement,
    pub race: Race,
    /// Whether the board was read from the user's files.
    pub is_read: bool,
    pub study: Option<Study>,
    pub kernel: OnceLock<Option<Kernel>>,
    pub block_size: OnceLock<BlockSize>,
}
