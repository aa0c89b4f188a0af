//! The odds in a game: exact where that can be done, and simulated on a cluster where it cannot.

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
mod report;
mod run;
mod stats;
mod store;
#[cfg(test)]
mod testing;
mod words;

pub use api::{
    About, Context, Datum, Dialogue, Entry, Figure, Files, Findings, Game, Grid, HeatMap, Mark, Plot, Point,
    Series, Sheet, Solution, Tile, Tone, Training,
};
pub use cli::main;
pub use engine::{Block, BlockSize, Cpu, Stream};
pub use error::{Error, Result};
pub use games::GAMES;
pub use stats::{Axis, Counters, Estimate, Estimates, Estimator, Table, Totals};
