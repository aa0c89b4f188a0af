//! The fast kernels. Each gives the counts of the reference kernel, from the same bytes.
//!
//! All of them play 256 lanes, with one byte for each lane at each step. `ring.rs` serves any
//! players and rules, and its lanes find their moves by `rote.rs` or by `policies.rs`.
//! `duel.rs` is quicker for two players under the plain rules: `naive.rs` has that strategy built
//! in, and `planned.rs` reads their policies.

mod banks;
mod duel;
mod lanes;
mod naive;
mod planned;
mod policies;
mod ring;
mod rote;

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
use planned::{Draws, Planned};
use policies::{Offers, Policies};
use ring::Ring;
use rote::{Classes, Rote};
use std::sync::Arc;

static IN_USE: Cache<Kernel> = Cache::keeping(4);

/// The trees, and the fastest way to play a game with them.
#[derive(Debug)]
pub struct Kernel {
    pub trees: RollTrees,
    path: Path,
}

/// Each way has the duel too, where that serves.
#[derive(Debug)]
enum Path {
    Rote(Classes, Option<(Duel, Naive)>),
    Policies(Offers, Option<(Duel, Draws)>),
    Reference,
}

impl Kernel {
    pub fn obtain(house: &House, players: &[Player]) -> Arc<Self> {
        let all = |test: fn(&Strategy) -> bool| players.iter().all(|player| test(&player.strategy));
        let take_highest = all(Strategy::always_takes_highest);
        let are_two = players.len() == 2;
        let are_naive = all(|it| matches!(it, Strategy::Naive));
        let play_by_rote = rote::serves(house, players);
        let mut strategies = players.iter().map(|player| &player.strategy);
        let max_turn = strategies.find(|it| matches!(it, Strategy::MaxTurn { .. }));
        let have_policies = all(Strategy::has_policy);
        let kinds = [
            take_highest,
            are_two,
            are_naive,
            play_by_rote,
            max_turn.is_some(),
            have_policies,
        ];
        IN_USE.share(&format!("{kinds:?} {}", house.key()), || {
            let trees = if take_highest {
                RollTrees::for_highest(&house.rolls)
            } else {
                RollTrees::new(&house.rolls)
            };
            let duel = Duel::new(house, &trees).filter(|_| are_two);
            let path = if play_by_rote {
                let duel = duel.filter(|_| are_naive && house.opening == 1);
                let duel = duel.map(|duel| (duel, Naive::new(house, &trees, duel)));
                Path::Rote(Classes::new(house, &trees, max_turn), duel)
            } else if have_policies && fits_tables(house) {
                let duel = duel.map(|duel| (duel, Draws::new(house, &trees, duel)));
                Path::Policies(Offers::new(house, &trees), duel)
            } else {
                Path::Reference
            };
            Self { trees, path }
        })
    }

    pub fn needs_policies(&self) -> bool {
        matches!(self.path, Path::Policies(..))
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
            (Path::Rote(_, Some((duel, naive))), _) if duel.play(house, naive, block) => {}
            (Path::Rote(classes, _), Some(ring)) => {
                ring.play(house, Rote::new(house, ring, classes, players), block)
            }
            (Path::Policies(_, Some((duel, draws))), _)
                if play_planned(*duel, draws, house, players, block) => {}
            (Path::Policies(offers, _), Some(ring)) => {
                ring.play(house, Policies::new(house, ring, offers, players), block)
            }
            _ => reference::play(house, players, &self.trees, block),
        }
    }
}

/// [`Duel::play`] for the players' policies. It is quicker when they have the same one.
fn play_planned(
    duel: Duel,
    draws: &Draws,
    house: &House,
    players: &[Player],
    block: &mut Block,
) -> bool {
    let policies = [0, 1].map(|seat| {
        players[seat]
            .policy
            .as_deref()
            .expect("the players' policies are loaded")
    });
    let [first, second] = policies;
    if std::ptr::eq(first, second) {
        duel.play(house, Planned::new(house, draws, move |_| first), block)
    } else {
        duel.play(
            house,
            Planned::new(house, draws, move |turns| policies[turns as usize % 2]),
            block,
        )
    }
}
