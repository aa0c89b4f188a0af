//! Blocks, streams, threads and stopping. Nothing here knows a game, a rank or a file.

mod blocks;
mod cpu;
mod ledger;
mod plan;
mod replay;
mod round;
mod shares;
mod stream;
mod workers;

pub use blocks::{Block, BlockSize};
pub(crate) use blocks::{Dealer, group_of};
pub(crate) use cpu::Cpu;
pub(crate) use ledger::{Ledger, Part, Span};
pub(crate) use plan::Plan;
pub(crate) use replay::{plays_as_before, replay};
pub(crate) use round::{Played, Round, Sample};
pub(crate) use shares::Shares;
pub use stream::Stream;
pub(crate) use stream::stream_key;
pub(crate) use workers::{Games, Workers};
