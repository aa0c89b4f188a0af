//! Set: how often do the cards on the table hold no set?
//!
//! The 81 cards have four attributes of three values each. Three cards are a set when each
//! attribute is all the same or all different.
//!
//! Twelve cards are laid out. If the table holds a set, one is removed, and three cards are dealt
//! unless twelve or more remain; if it holds none, three are dealt. A table just dealt to is
//! *ascending*, and one reached by a removal alone is *descending*. The 23rd deal empties the deck.
//! The endgame then removes sets until none is left.
//!
//! The tests compare with Donald Knuth's counts of setless hands, and with the 1.4 trillion games
//! of aujxn/set_game_simulator.

mod about;
mod cards;
pub(crate) mod case;
mod draws;
mod estimates;
mod figures;
mod kernel;
mod pile;
mod rare;
mod reference;
mod rules;
mod solver;
mod tables;
#[cfg(test)]
mod tests;

use crate::base::error::Result;
use crate::base::solution::Solution;
use crate::game::about::About;
use crate::game::block::{Block, BlockSize};
use crate::game::context::Context;
use crate::game::definition::{Findings, Game};
use crate::game::figure::Figure;
use crate::game::files::Files;
use crate::stats::estimator::Estimator;
use crate::stats::table::Table;
use crate::stats::totals::Totals;
use case::Set;
use rare::importance::Importance;
use rules::{Method, Rules};

impl Game for Set {
    const ABOUT: About = about::ABOUT;
    const SAMPLER: u32 = 2;
    const OLDEST_SAMPLER: u32 = 1;
    type Rules = Rules;

    fn new(rules: Rules, _: &Files) -> Result<Self> {
        Ok(Self {
            rules,
            importance: &Importance::REVISION_1,
        })
    }

    fn use_sampler(&mut self, revision: u32) {
        self.importance = match revision {
            1 => &Importance::REVISION_1,
            _ => &Importance::REVISION_2,
        };
    }

    fn heeds_sampler(&self) -> bool {
        self.rules.method == Method::Rare
    }

    fn identity(&self) -> impl serde::Serialize {
        self.rules
    }

    fn rule_in_words(&self, rule: &str, value: &serde_json::Value) -> Option<String> {
        about::rule_in_words(rule, value)
    }

    fn tables(&self) -> Vec<Table> {
        match self.rules.method {
            Method::Plain => tables::tables(Table::counts),
            Method::Rare => tables::tables(rare::table),
        }
    }

    fn block_size(&self) -> BlockSize {
        match self.rules.method {
            Method::Plain => BlockSize::new(1, 8192),
            Method::Rare => rare::BLOCK_SIZE,
        }
    }

    fn play(&self, block: &mut Block) {
        let Rules {
            pick,
            reshuffle,
            method,
        } = self.rules;
        match method {
            Method::Plain => kernel::play(pick, reshuffle, block),
            Method::Rare => rare::play(self.importance, pick, reshuffle, block),
        }
    }

    /// The vector kernel plays a group of games together, and each draw of a group has a fixed
    /// place.
    fn play_paired(&self, block: &mut Block) {
        let together = match self.rules.method {
            Method::Plain => draws::LANES,
            Method::Rare => 1,
        };
        block.play_apart(together, |block| self.play(block));
    }

    fn estimate(&self, totals: &Totals, estimator: &mut Estimator) {
        estimates::estimate(self.rules, totals, estimator);
    }

    fn solve(&self, context: &Context) -> Result<Solution> {
        Ok(solver::solve(context))
    }

    fn figures(cases: &[Findings<'_, Self>]) -> Vec<Figure> {
        figures::figures(cases)
    }
}
