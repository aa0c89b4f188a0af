//! The odds in a game: exact where that can be done, and simulated on a cluster where it cannot.
//!
//! To study a game of your own, implement [`Game`] for it and hand it to [`main`]. That gives the
//! command line of `playout`: MPI, checkpoints, Slurm, error bars and reports. [`conformance::check`]
//! tests the game. Every public item keeps working in later versions.
//! `examples/pig.rs` is a whole game, and `docs/adding-a-game.md` its guide.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod analysis;
mod api;
mod binary;
mod bytes;
mod cli;
mod cluster;
pub mod conformance;
mod engine;
mod error;
mod games;
mod job;
mod numbers;
mod report;
mod run;
mod stats;
mod store;
#[cfg(test)]
mod testing;
mod words;

pub use api::{
    About, Context, Datum, Entry, Figure, Files, Findings, Game, Mark, Plot, Point, Series, Solution,
};
pub use cli::main;
pub use engine::{Block, BlockSize, Stream};
pub use error::{Error, Result};
pub use games::GAMES;
pub use stats::{Axis, Counters, Estimate, Estimates, Estimator, Table, Totals};

// What only the built-in games have needed stays private, where it is free to change.
use api::{Dialogue, Grid, HeatMap, Playable, Sheet, Tile, Tone, Trainable, Training};
use engine::Cpu;
