//! `naive` against `naive`, for the duel: one look-up for each byte.
//!
//! `naive` always takes the highest score, so an entry depends on the roll alone. With the entry
//! `2 << 8 | 3`, two dice are left: it rolls on only if it trails by the margin or more, and its
//! total is short of the goal. An entry for a node looks like many dice and no points, so it rolls
//! on.

use super::duel::{Duel, Lanes, Pair, Turns};
use crate::games::farkle::reference::LANES;
use crate::games::farkle::roll_trees::{Branch, RollTrees};
use crate::games::farkle::rolls::STOP;
use crate::games::farkle::rules::House;
use crate::games::farkle::strategy::naive_margin;
use fearless_simd::{Simd, i16x16, mask16x16, prelude::*};

/// Two naive players who may bank any total.
#[derive(Debug)]
pub struct Naive {
    /// The entry of the highest score, for each place in the trees.
    entries: Box<[u16; 1 << 16]>,
    margin: i16,
}

impl Naive {
    pub fn new(house: &House, trees: &RollTrees, duel: Duel) -> Self {
        let entries = duel.by_place(trees, |branch| match branch {
            Branch::Node(node) => node << 8,
            Branch::Roll(class) => {
                let roll = &house.rolls.all()[usize::from(class)];
                (roll.highest() as u16) << 8 | roll.points[STOP] as u16
            }
        });
        Self {
            entries,
            margin: naive_margin(house) as i16,
        }
    }
}

impl Pair for &Naive {
    #[inline(always)]
    fn look_up(&mut self, _: &Lanes, places: &[u16; LANES], entries: &mut [u16; LANES]) {
        let table = &*self.entries;
        for (entry, &place) in entries.iter_mut().zip(places) {
            *entry = table[usize::from(place)];
        }
    }

    #[inline(always)]
    fn rolls_on<S: Simd>(&self, turns: Turns<S>, next: i16x16<S>) -> mask16x16<S> {
        // A true mask is -1: it takes three dice to roll on in a close game, and otherwise two.
        let is_close = (turns.lead + turns.before)
            .simd_gt(-self.margin)
            .to_vector();
        turns.need.simd_gt(turns.total) & (next + is_close).simd_gt(1)
    }
}
