//! The fast kernels. Each gives the counts of the reference kernel, from the same bytes.
//!
//! All of them play 256 lanes, with one byte for each lane at each step. `ring.rs` serves any
//! players and rules, and its lanes find their moves by `thresholds.rs` or by `policies.rs`.
//! `duel.rs` is quicker for `naive` against `naive` under the plain rules.

mod banks;
mod duel;
mod lanes;
mod naive;
mod policies;
mod ring;
mod thresholds;

use super::player::Player;
use super::reference::{self};
use super::roll_trees::RollTrees;
use super::rules::House;
use super::solver::limits::fits_tables;
use super::strategy::Strategy;
use crate::game::block::Block;
use crate::game::cache::Cache;
use duel::Duel;
use naive::Naive;
use policies::{Offers, Policies};
use ring::Ring;
use std::sync::Arc;
use thresholds::{Highest, Thresholds, thresholds_of};

static IN_USE: Cache<Kernel> = Cache::keeping(4);

/// The trees, and the fastest way to play a game with them.
#[derive(Debug)]
pub struct Kernel {
    pub trees: RollTrees,
    path: Path,
}

#[derive(Debug)]
enum Path {
    /// With the duel, where that serves.
    Thresholds(Highest, Option<(Duel, Naive)>),
    Policies(Offers),
    Reference,
}

impl Kernel {
    pub fn obtain(house: &House, players: &[Player]) -> Arc<Self> {
        let all = |test: fn(&Strategy) -> bool| players.iter().all(|player| test(&player.strategy));
        let take_highest = all(Strategy::always_takes_highest);
        let are_two_naive = players.len() == 2 && all(|it| matches!(it, Strategy::Naive));
        let have_thresholds = all(|strategy| thresholds_of(strategy).is_some());
        let have_policies = all(Strategy::has_policy);
        let kinds = [take_highest, are_two_naive, have_thresholds, have_policies];
        IN_USE.share(&format!("{kinds:?} {}", house.key()), || {
            let trees = if take_highest {
                RollTrees::for_highest(&house.rolls)
            } else {
                RollTrees::new(&house.rolls)
            };
            let path = if have_thresholds {
                let duel = Duel::new(house, &trees).filter(|_| are_two_naive && house.opening == 1);
                let duel = duel.map(|duel| (duel, Naive::new(house, &trees, duel)));
                Path::Thresholds(Highest::new(house, &trees), duel)
            } else if have_policies && fits_tables(house) {
                Path::Policies(Offers::new(house, &trees))
            } else {
                Path::Reference
            };
            Self { trees, path }
        })
    }

    pub fn needs_policies(&self) -> bool {
        matches!(self.path, Path::Policies(_))
    }

    pub fn play(&self, house: &House, players: &[Player], block: &mut Block) {
        // Only a solved strategy rolls on when it has enough, and never off its policy's pages.
        let solved = players
            .iter()
            .filter(|it| it.strategy.is_solved_or_learned());
        let overshoot = solved
            .filter_map(|it| Some(it.policy.as_ref()?.totals()))
            .max();
        let ring = Ring::new(house, players.len(), overshoot.unwrap_or(0));
        match (&self.path, ring.filter(|_| !block.cpu.plays_reference())) {
            (Path::Thresholds(_, Some((duel, naive))), _) if duel.play(house, naive, block) => {}
            (Path::Thresholds(highest, _), Some(ring)) => {
                ring.play(house, Thresholds::new(house, ring, highest, players), block)
            }
            (Path::Policies(offers), Some(ring)) => {
                ring.play(house, Policies::new(house, ring, offers, players), block)
            }
            _ => reference::play(house, players, &self.trees, block),
        }
    }
}
