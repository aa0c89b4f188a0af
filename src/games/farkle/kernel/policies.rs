//! Players whose moves are in tables.
//!
//! The look-ups are those of `planned.rs`, for the lanes of `ring.rs`. A turn that no plan covers
//! asks the player, as the reference kernel does.

use super::lanes::{all_ones, blend, marked_lanes};
use super::ring::{Choose, Lanes, Moves, OPENED, Ring, Row};
use crate::games::common::vectors::bits::bits_of;
use crate::games::farkle::player::Player;
use crate::games::farkle::policy::{PAGE_TOTALS, Policy};
use crate::games::farkle::race::Position;
use crate::games::farkle::reference::LANES;
use crate::games::farkle::roll_trees::{Branch, RollTrees};
use crate::games::farkle::rolls::Roll;
use crate::games::farkle::rules::House;

/// The place in an offer of its column in a policy's row.
const COLUMN: usize = 7;

/// What each place in the trees offers.
#[derive(Debug)]
pub struct Offers {
    /// By node and byte.
    by_place: Vec<u16>,
    /// One for each class of roll, and then one for each node: `next << 16 | points` for each move,
    /// and the column.
    offers: Vec<[u32; 8]>,
}

impl Offers {
    pub fn new(house: &House, trees: &RollTrees) -> Self {
        let rolls = house.rolls.all();
        let of_roll = |roll: &Roll| {
            std::array::from_fn(|choice| match choice {
                COLUMN => house.rolls.column(roll) as u32,
                _ => (choice as u32) << 16 | roll.points[choice],
            })
        };
        let of_node = |node: usize| {
            std::array::from_fn(|choice| {
                if choice == COLUMN {
                    0
                } else {
                    (node as u32) << 16
                }
            })
        };
        let number = |&branch: &Branch| match branch {
            Branch::Roll(class) => class,
            Branch::Node(node) => rolls.len() as u16 + node,
        };
        let nodes = (0..trees.nodes.len()).map(of_node);
        Self {
            by_place: trees.nodes.as_flattened().iter().map(number).collect(),
            offers: rolls.iter().map(of_roll).chain(nodes).collect(),
        }
    }
}

pub struct Policies<'a> {
    house: &'a House,
    ring: Ring,
    offers: &'a Offers,
    players: &'a [Player],
    policies: Vec<&'a Policy>,
    /// The dice that each lane is rolling, which a node below the root does not tell.
    dice: Row,
}

impl<'a> Policies<'a> {
    /// Every player's policy must be loaded.
    pub fn new(house: &'a House, ring: Ring, offers: &'a Offers, players: &'a [Player]) -> Self {
        let policy = |player: &'a Player| player.policy.as_deref().expect("it is loaded");
        Self {
            house,
            ring,
            offers,
            players,
            policies: players.iter().map(policy).collect(),
            dice: [6; LANES],
        }
    }

    /// `Policy::row_number`, a look-up at a time, and the move in that row.
    #[inline(always)]
    fn look_up(
        &self,
        policy: impl Fn(usize) -> &'a Policy,
        at: &mut [u32; LANES],
        on_page: &[u32; LANES],
        places: &[u32; LANES],
    ) {
        for (lane, at) in at.iter_mut().enumerate() {
            *at = policy(lane).index[*at as usize] + on_page[lane];
        }
        for (lane, at) in at.iter_mut().enumerate() {
            let policy = policy(lane);
            *at = u32::from(policy.pages[*at as usize]) * policy.stride as u32;
        }
        let (by_place, offers) = (&self.offers.by_place[..], &self.offers.offers[..]);
        for (lane, at) in at.iter_mut().enumerate() {
            let offer = &offers[usize::from(by_place[places[lane] as usize])];
            *at = offer[usize::from(policy(lane).moves[(*at + offer[COLUMN]) as usize]) % 8];
        }
    }

    /// The move of a lane whose turn has no plan, at this `place` in the trees.
    #[inline(never)]
    fn unplanned(&self, lanes: &Lanes, lane: usize, place: u32) -> u32 {
        let (house, mover) = (self.house, &lanes.seats[0]);
        let (score, rival) = (mover.score[lane] as u32, lanes.rival[lane] as u32);
        let at = Position {
            turn: lanes.turn[lane] as u32,
            ..Position::new(house, score, rival, mover.mark[lane] >= OPENED)
        };
        let number = usize::from(self.offers.by_place[place as usize]);
        let (player, roll) = (
            &self.players[lanes.mover[lane] as usize],
            house.rolls.all().get(number),
        );
        self.offers.offers[number][roll.map_or(0, |roll| player.choose(house, &at, roll))]
    }
}

impl Choose for Policies<'_> {
    #[inline(always)]
    fn choose(&mut self, lanes: &Lanes, bytes: &[u8; LANES], moves: &mut Moves) {
        let (ring, mover) = (self.ring, &lanes.seats[0]);
        let (mut at, mut on_page, mut places) = ([0; LANES], [0; LANES], [0; LANES]);
        let mut has_no_plan = [0; LANES];
        let wide = |number: i16| u32::from(number as u16);
        for lane in 0..LANES {
            let (node, turn) = (lanes.node[lane], wide(lanes.turn[lane]));
            let dice = blend(all_ones(node <= 6), node.max(1), self.dice[lane]);
            self.dice[lane] = dice;
            // As in `Policy::plan`.
            let (score, rival) = (mover.score[lane], lanes.rival[lane]);
            let has_lost_all = (score == 0) & (mover.mark[lane] >= OPENED);
            let is_unusual = (rival >= ring.goal) | has_lost_all & (ring.min_bank != ring.opening);
            let plan = (turn / PAGE_TOTALS * wide(ring.goal) + wide(score)) * wide(ring.goal);
            at[lane] = (plan + wide(rival)) & !(all_ones(is_unusual) as u32);
            has_no_plan[lane] = all_ones(is_unusual) as u8;
            on_page[lane] = turn % PAGE_TOTALS * 6 + wide(dice) - 1;
            places[lane] = wide(node) << 8 | u32::from(bytes[lane]);
        }
        let first = self.policies[0];
        if self
            .policies
            .iter()
            .all(|&policy| std::ptr::eq(policy, first))
        {
            self.look_up(|_| first, &mut at, &on_page, &places);
        } else {
            let of_mover = |lane: usize| self.policies[usize::from(lanes.mover[lane] as u16)];
            self.look_up(of_mover, &mut at, &on_page, &places);
        }
        let mut entries = at;
        let words = has_no_plan.as_chunks().0;
        for lane in marked_lanes(std::array::from_fn(|word| bits_of(&words[word]))) {
            entries[lane] = self.unplanned(lanes, lane, places[lane]);
        }
        for (lane, entry) in entries.into_iter().enumerate() {
            (moves.next[lane], moves.points[lane]) = ((entry >> 16) as i16, entry as i16);
        }
    }
}
