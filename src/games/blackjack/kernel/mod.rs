//! The fast kernel, which gives the reference kernel's outcomes from the same cards.
//!
//! `automaton.rs` plays a round with one spot, and `splits.rs` with `dealer.rs` most of those that
//! it hands over. `streaks.rs` runs the automaton in tight loops, for as long as it hands nothing
//! over.

pub mod automaton;
pub mod compiler;
mod dealer;
pub mod lone_spot;
pub mod splits;
mod steps;
pub mod streaks;
