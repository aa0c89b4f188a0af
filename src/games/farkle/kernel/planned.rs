//! Any two policies, for the duel.
//!
//! A policy outgrows the first-level cache. Each look-up in it has a short loop of its own, in
//! which no lane waits for another, so the processor overlaps their misses.
//!
//! Say that a player on 20 units, against 35, rolls four dice with 18 units in the turn. The index
//! gives the second page of the plan for 20 against 35, that page gives the row for its third total
//! and four dice, and the row gives the move for the roll's class. That is `Policy::row_number`,
//! and then one look-up for the move's entry.

use super::duel::{Duel, Lanes, Pair, Turns};
use crate::games::farkle::policy::{PAGE_TOTALS, Policy};
use crate::games::farkle::reference::LANES;
use crate::games::farkle::roll_trees::{Branch, RollTrees};
use crate::games::farkle::rolls::Roll;
use crate::games::farkle::rules::House;
use fearless_simd::{Simd, i16x16, mask16x16, prelude::*};

/// No scoring has more classes than there are hands of one to six dice, 923. Then come 256 nodes.
const MOST_DRAWS: usize = 2048;
/// The place in a draw of its column in a policy's row. Before it is the entry for each move.
const COLUMN: usize = 7;

/// What each place in the trees offers.
#[derive(Debug)]
pub struct Draws {
    by_place: Box<[u16; 1 << 16]>,
    /// One for each class of roll, and then one for each node.
    draws: Box<[[u16; 8]; MOST_DRAWS]>,
}

impl Draws {
    pub fn new(house: &House, trees: &RollTrees, duel: Duel) -> Self {
        let rolls = house.rolls.all();
        let of_roll = |roll: &Roll| {
            std::array::from_fn(|choice| match choice {
                COLUMN => house.rolls.column(roll) as u16,
                _ => (choice as u16) << 8 | roll.points[choice] as u16,
            })
        };
        let of_node =
            |node: u16| std::array::from_fn(|choice| if choice == COLUMN { 0 } else { node << 8 });
        let mut draws = Box::new([[0; 8]; MOST_DRAWS]);
        let all = rolls.iter().map(of_roll).chain((0..256).map(of_node));
        draws
            .iter_mut()
            .zip(all)
            .for_each(|(place, draw)| *place = draw);
        let by_place = duel.by_place(trees, |branch| match branch {
            Branch::Roll(class) => class,
            Branch::Node(node) => rolls.len() as u16 + node,
        });
        Self { by_place, draws }
    }
}

/// Two players, whose policy `policy_after(turns)` gives for a lane's count of turns.
pub struct Planned<'a, F> {
    draws: &'a Draws,
    goal: i32,
    policy_after: F,
    /// The dice that each lane is rolling, which a node below the root does not tell.
    dice: [u16; LANES],
}

impl<'a, F: Fn(i16) -> &'a Policy> Planned<'a, F> {
    pub fn new(house: &House, draws: &'a Draws, policy_after: F) -> Self {
        Self {
            draws,
            goal: house.goal as i32,
            policy_after,
            dice: [6; LANES],
        }
    }
}

impl<'a, F: Fn(i16) -> &'a Policy> Pair for Planned<'a, F> {
    #[inline(always)]
    fn look_up(&mut self, lanes: &Lanes, places: &[u16; LANES], entries: &mut [u16; LANES]) {
        let policy = |lane: usize| (self.policy_after)(lanes.turns[lane]);
        // Policy::row_number, a look-up at a time.
        let (mut at, mut on_page) = ([0u32; LANES], [0u32; LANES]);
        for (lane, dice) in self.dice.iter_mut().enumerate() {
            let (node, turn) = (lanes.node[lane] >> 8, u32::from(lanes.turn[lane] as u16));
            *dice = if node <= 6 { node } else { *dice };
            *dice = if turn == 0 { 6 } else { *dice };
            let score = self.goal - i32::from(lanes.need[lane]);
            let rival = score - i32::from(lanes.lead[lane]);
            at[lane] =
                (((turn / PAGE_TOTALS) as i32 * self.goal + score) * self.goal + rival) as u32;
            on_page[lane] = turn % PAGE_TOTALS * 6 + u32::from(*dice) - 1;
        }
        for (lane, at) in at.iter_mut().enumerate() {
            *at = policy(lane).index[*at as usize] + on_page[lane];
        }
        for (lane, at) in at.iter_mut().enumerate() {
            let policy = policy(lane);
            *at = u32::from(policy.pages[*at as usize]) * policy.stride as u32;
        }
        let (by_place, draws) = (&*self.draws.by_place, &*self.draws.draws);
        for (lane, entry) in entries.iter_mut().enumerate() {
            let draw = &draws[usize::from(by_place[usize::from(places[lane])]) % MOST_DRAWS];
            let choice = policy(lane).moves[at[lane] as usize + usize::from(draw[COLUMN])];
            *entry = draw[usize::from(choice) % 8];
        }
    }

    #[inline(always)]
    fn rolls_on<S: Simd>(&self, _: Turns<S>, next: i16x16<S>) -> mask16x16<S> {
        next.simd_gt(0)
    }
}
