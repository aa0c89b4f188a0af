//! The tables that a run counts in.

use super::race::Race;
use super::reference::Log;
use crate::stats::counters::Counters;
use crate::stats::table::{Axis, Table};

pub const TURNS: usize = 0;
pub const ROUNDS: usize = 1;
pub const WINNER: usize = 2;

pub const ABOUT_TURNS: &str = "Games by the turns of all players together";
pub const ABOUT_ROUNDS: &str = "Games by their rounds, the last of which may be incomplete";

pub fn tables(race: &Race) -> Vec<Table> {
    vec![
        Table::counts("turns", ABOUT_TURNS, [Axis::open("turns", 1)]),
        Table::counts("rounds", ABOUT_ROUNDS, [Axis::open("rounds", 1)]),
        Table::counts(
            "winner",
            "Games by the seat that got home first; 0 if `max_turns` stopped everyone",
            [Axis::new("seat", 0..=race.players)],
        ),
    ]
}

/// Counts so many `games` in which the seats' walks had these `lengths`.
#[inline]
pub fn count(race: &Race, lengths: &[u64], games: u64, counters: &mut Counters) {
    let outcome = race.outcome(lengths);
    counters.add(TURNS, outcome.turns, games);
    counters.add(ROUNDS, outcome.rounds, games);
    counters.add(WINNER, outcome.winner, games);
}

/// Counts games of one player. Those of one length are alike, and in a large block it pays to count
/// them together.
pub struct LoneGames<'a> {
    race: &'a Race,
    counters: &'a mut Counters,
    by_length: [u64; LoneGames::SHORT],
}

impl<'a> LoneGames<'a> {
    /// Most walks take fewer turns than this.
    pub const SHORT: usize = 512;

    pub fn new(race: &'a Race, counters: &'a mut Counters) -> Self {
        Self {
            race,
            counters,
            by_length: [0; _],
        }
    }

    pub fn close(self) {
        for (length, games) in (0..).zip(self.by_length).filter(|&(_, games)| games > 0) {
            count(self.race, &[length], games, self.counters);
        }
    }
}

impl Log for LoneGames<'_> {
    const NEEDS_NUMBERS: bool = false;

    #[inline(always)]
    fn ended(&mut self, _: usize, length: u64) {
        match self.by_length.get_mut(length as usize) {
            Some(games) => *games += 1,
            None => count(self.race, &[length], 1, self.counters),
        }
    }
}
