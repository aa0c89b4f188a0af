//! The fast kernel, which gives the reference kernel's outcomes from the same cards.
//!
//! `automaton.rs` plays a round with one spot, and `splits.rs` most of those that it hands over.
//! `streaks.rs` runs the automaton in tight loops, for as long as it hands nothing over.

mod automaton;
mod compiler;
mod lone_spot;
mod splits;
mod steps;
mod streaks;

pub use automaton::Automaton;
pub use compiler::Compiled;
pub use lone_spot::LoneSpot;
pub use splits::Splits;
pub use streaks::Streaks;
