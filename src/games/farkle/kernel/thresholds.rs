//! Players who take the highest score, and bank at a total that goes by the dice left.
//!
//! They need no policy. `bank:300` has one threshold for any dice. `naive` banks any total with one
//! die left, and with two in a close game, so each player has two lists of thresholds.

use super::lanes::{all_ones, blend};
use super::ring::{Choose, Lanes, Moves, OPENED, Ring};
use crate::games::farkle::card::NEVER;
use crate::games::farkle::player::Player;
use crate::games::farkle::reference::LANES;
use crate::games::farkle::roll_trees::{Branch, RollTrees};
use crate::games::farkle::rolls::STOP;
use crate::games::farkle::rules::House;
use crate::games::farkle::strategy::{Strategy, naive_margin};

/// The least totals that a strategy banks with one to six dice left, when it trails by `naive`'s
/// margin and when it does not. `None` if it plays by more than that.
pub fn thresholds_of(strategy: &Strategy) -> Option<[[u32; 6]; 2]> {
    match strategy {
        Strategy::Naive => Some(
            [1, 2].map(|most| std::array::from_fn(|place| if place < most { 0 } else { NEVER })),
        ),
        Strategy::Bank(units) => Some([[*units; 6]; 2]),
        Strategy::Card(card) if card.lines.len() == 1 && card.always_takes_highest() => {
            Some([card.lines[0].tactic.bank; 2])
        }
        _ => None,
    }
}

/// For each node of the trees and each byte, the move that takes the highest score and rolls on:
/// `next << 16 | points`.
#[derive(Debug)]
pub struct Highest(Vec<u32>);

impl Highest {
    pub fn new(house: &House, trees: &RollTrees) -> Self {
        let entry = |&branch: &Branch| match branch {
            Branch::Node(node) => u32::from(node) << 16,
            Branch::Roll(class) => {
                let roll = &house.rolls.all()[usize::from(class)];
                (roll.highest() as u32) << 16 | roll.points[STOP]
            }
        };
        Self(trees.nodes.as_flattened().iter().map(entry).collect())
    }
}

pub struct Thresholds<'a> {
    ring: Ring,
    highest: &'a Highest,
    margin: i16,
    /// By `player * 16 + is_close * 8 + dice`.
    thresholds: Vec<i16>,
}

impl<'a> Thresholds<'a> {
    /// Every player must have thresholds.
    pub fn new(house: &House, ring: Ring, highest: &'a Highest, players: &[Player]) -> Self {
        let of_player = |player: &Player| thresholds_of(&player.strategy).expect("it has them");
        let padded = |[a, b, c, d, e, f]: [u32; 6]| [NEVER, a, b, c, d, e, f, NEVER];
        let all = players.iter().flat_map(of_player).flat_map(padded);
        Self {
            ring,
            highest,
            margin: naive_margin(house) as i16,
            thresholds: all
                .map(|units| units.try_into().unwrap_or(i16::MAX))
                .collect(),
        }
    }
}

impl Choose for Thresholds<'_> {
    #[inline(always)]
    fn choose(&mut self, lanes: &Lanes, bytes: &[u8; LANES], moves: &mut Moves) {
        let (ring, mover) = (self.ring, &lanes.seats[0]);
        let (mut entries, mut wanted) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            entries[lane] = (lanes.node[lane] as u16 as u32) << 8 | u32::from(bytes[lane]);
            let is_close = mover.score[lane] + lanes.turn[lane] + self.margin > lanes.rival[lane];
            wanted[lane] = lanes.mover[lane] * 16 + i16::from(is_close) * 8;
        }
        let (highest, thresholds) = (&self.highest.0[..], &self.thresholds[..]);
        for (entry, wanted) in entries.iter_mut().zip(&mut wanted) {
            *entry = highest[*entry as usize];
            *wanted = thresholds[usize::from(*wanted as u16) + (*entry >> 16) as usize % 8];
        }
        for lane in 0..LANES {
            let (next, points) = ((entries[lane] >> 16) as i16, entries[lane] as i16);
            // As in `Position::new`.
            let (score, rival) = (mover.score[lane], lanes.rival[lane]);
            let allowed = blend(
                all_ones(mover.mark[lane] >= OPENED),
                ring.min_bank,
                ring.opening,
            );
            let enough = ring.goal.max(rival + 1) - score;
            let wanted = blend(
                all_ones(rival >= ring.goal),
                enough,
                wanted[lane].min(enough),
            );
            let stops = (points > 0) & (lanes.turn[lane] + points >= wanted.max(allowed));
            (moves.next[lane], moves.points[lane]) = (next & !all_ones(stops), points);
        }
    }
}
