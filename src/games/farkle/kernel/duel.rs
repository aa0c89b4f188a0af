//! Two players in vector lanes of 16 bits, with no branch until a game ends.
//!
//! A step turns each lane's byte into an *entry*, `next << 8 | points`, and then plays the entries.
//! `next` is 0 if the turn ends, 1 to 6 for the dice left, and higher if the roll needs another
//! byte.
//!
//! Say that a lane rolls a 1 and a 5 with six dice, and keeps both. In units of 50 points its entry
//! is `4 << 8 | 3`: the turn's points become 3, and the lane goes to the root for four dice. If its
//! next entry is 0, a farkle, the points are lost, and the lane turns to the other player.
//!
//! A lane always holds the game as the mover sees it: what the mover needs, and the lead. Turning
//! to the other player adds the lead to the need and negates the lead, so no lane asks whose turn
//! it is.

use super::banks::Banks;
use super::lanes::marked_lanes;
use crate::game::block::Block;
use crate::games::common::vectors::on_narrow_vectors;
use crate::games::farkle::reference::LANES;
use crate::games::farkle::roll_trees::{Branch, RollTrees};
use crate::games::farkle::rules::House;
use crate::games::farkle::tables::Scorer;
use fearless_simd::{Simd, i16x16, mask16x16, prelude::*, u8x32, u16x16};

/// Leaves room in a lane for a score, a roll and `naive`'s margin.
const MOST_UNITS: u32 = 8000;
/// The steps between emptyings of the lanes' 16-bit counts of turns.
const STEPS_BETWEEN_CARRIES: u32 = 1 << 14;

/// How the two players choose their moves.
pub trait Pair {
    /// The entry for each lane, from its place in the trees: `node << 8 | byte`.
    fn look_up(&mut self, lanes: &Lanes, places: &[u16; LANES], entries: &mut [u16; LANES]);

    /// Which of 16 lanes roll on, given their entries' `next`.
    fn rolls_on<S: Simd>(&self, turns: Turns<S>, next: i16x16<S>) -> mask16x16<S>;
}

/// Sixteen turns in progress.
#[derive(Clone, Copy)]
pub struct Turns<S: Simd> {
    pub need: i16x16<S>,
    pub lead: i16x16<S>,
    /// The turn's points before the roll, and with it.
    pub before: i16x16<S>,
    pub total: i16x16<S>,
}

/// The trees, with nodes that fit in a byte.
///
/// A rejected draw must not look like a roll that leaves dice, so it leads to a copy of its root.
#[derive(Clone, Copy, Debug)]
pub struct Duel {
    /// The first of the copies. It is that of node 0, where lanes with no game wait.
    copies: u16,
}

impl Duel {
    /// The kernel for two players, if it serves these rules.
    pub fn new(house: &House, trees: &RollTrees) -> Option<Self> {
        let is_plain = !house.last_round && house.penalty == 0;
        let fits = house.goal <= MOST_UNITS
            && house.rolls.top_score() < 256
            && trees.nodes.len() + 7 <= 256;
        (is_plain && fits).then_some(Self {
            copies: trees.nodes.len() as u16,
        })
    }

    /// What `value` gives for the branch at each place in the trees.
    pub fn by_place(self, trees: &RollTrees, value: impl Fn(Branch) -> u16) -> Box<[u16; 1 << 16]> {
        let mut values = Box::new([0; 1 << 16]);
        for (place, &branch) in values
            .iter_mut()
            .zip(trees.nodes.iter().chain(&trees.nodes[..7]).flatten())
        {
            *place = value(match branch {
                Branch::Node(root @ ..=6) => Branch::Node(self.copies + root),
                other => other,
            });
        }
        values
    }

    /// Plays the block and returns true, unless it is for a CPU path that has no vectors.
    pub fn play(self, house: &House, pair: impl Pair, block: &mut Block) -> bool {
        on_narrow_vectors!(
            block.cpu,
            |simd| self.play_on(simd, house, pair, block),
            return false
        );
        true
    }

    fn play_on<S: Simd>(self, simd: S, house: &House, pair: impl Pair, block: &mut Block) {
        simd.vectorize(
            #[inline(always)]
            || self.play_lanes(simd, house, pair, block),
        );
    }

    #[inline(always)]
    fn play_lanes<S: Simd>(self, simd: S, house: &House, mut pair: impl Pair, block: &mut Block) {
        let mut scorer = Scorer::new(block, house, 2);
        let mut lanes = Lanes::new();
        let mut banks = Banks::new((house.goal + house.rolls.top_score()) as usize);
        let mut latest = Latest {
            banks: [0; LANES + 8],
            len: 0,
        };
        let mut playing = 0;
        for lane in 0..LANES {
            playing += usize::from(lanes.start(lane, &mut scorer, house, self.copies));
        }
        let (mut bytes, mut places, mut entries) = ([0; LANES], [0; LANES], [0; LANES]);
        let mut steps = 0u32;
        while playing > 0 {
            block.stream.fill(&mut bytes);
            lanes.find_places(simd, &bytes, &mut places);
            // Kept in memory, the places are looked up by plain loads, which beat gather
            // instructions.
            pair.look_up(&lanes, std::hint::black_box(&places), &mut entries);
            let won = lanes.step(simd, &entries, &pair, &mut latest);
            banks.count(&latest.banks[..latest.len]);
            for lane in marked_lanes(won) {
                let (game, count) = (
                    lanes.game[lane],
                    lanes.earlier_turns[lane] + lanes.turns[lane] as u64,
                );
                let (winner, turns) = (
                    (count as usize + 1) % 2,
                    count - scorer.starter(game) as u64,
                );
                banks.turns += turns;
                scorer.finish(&mut block.counters, game, winner, turns);
                playing -= usize::from(!lanes.start(lane, &mut scorer, house, self.copies));
            }
            steps = (steps + 1) % STEPS_BETWEEN_CARRIES;
            if steps == 0 {
                lanes.carry_turns();
            }
        }
        banks.close(&mut block.counters);
        scorer.close(&mut block.counters);
    }
}

/// The games in progress, each as the player to move sees it.
#[repr(align(32))]
pub struct Lanes {
    /// The trees' node, times 256.
    pub node: [u16; LANES],
    /// What the mover lacks of the goal, before this turn.
    pub need: [i16; LANES],
    pub lead: [i16; LANES],
    pub turn: [i16; LANES],
    /// The turns that are over, and one more if the second player started: even when the first
    /// player is to move.
    pub turns: [i16; LANES],
    earlier_turns: [u64; LANES],
    game: [u64; LANES],
}

impl Lanes {
    fn new() -> Self {
        let zeros = [0; LANES];
        Self {
            node: [0; LANES],
            need: zeros,
            lead: zeros,
            turn: zeros,
            turns: zeros,
            earlier_turns: [0; LANES],
            game: [0; LANES],
        }
    }

    /// Starts the next game in a lane, or leaves it idle. Returns whether it plays.
    #[inline(always)]
    fn start(&mut self, lane: usize, scorer: &mut Scorer, house: &House, idle: u16) -> bool {
        let game = scorer.start();
        let starter = game.map_or(0, |game| scorer.starter(game));
        self.node[lane] = if game.is_some() { 6 << 8 } else { idle << 8 };
        self.need[lane] = house.goal as i16;
        (self.lead[lane], self.turn[lane], self.turns[lane]) = (0, 0, starter as i16);
        (self.earlier_turns[lane], self.game[lane]) = (0, game.unwrap_or(0));
        game.is_some()
    }

    #[inline(always)]
    fn find_places<S: Simd>(&self, simd: S, bytes: &[u8; LANES], places: &mut [u16; LANES]) {
        for first in (0..LANES).step_by(32) {
            let (low, high) = u8x32::from_slice(simd, &bytes[first..][..32]).widen();
            for (first, bytes) in [(first, low), (first + 16, high)] {
                let nodes = u16x16::from_slice(simd, &self.node[first..][..16]);
                (nodes | bytes).store_slice(&mut places[first..][..16]);
            }
        }
    }

    /// Plays each lane's entry. Returns a bit for each lane whose mover has won.
    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        entries: &[u16; LANES],
        pair: &impl Pair,
        latest: &mut Latest,
    ) -> [u64; LANES / 64] {
        let zero = i16x16::splat(simd, 0);
        let mut winners = [0; LANES / 64];
        let mut fresh = 0;
        for first in (0..LANES).step_by(16) {
            let lanes = first..first + 16;
            let [need, lead, turn, turns] = [
                i16x16::from_slice(simd, &self.need[lanes.clone()]),
                i16x16::from_slice(simd, &self.lead[lanes.clone()]),
                i16x16::from_slice(simd, &self.turn[lanes.clone()]),
                i16x16::from_slice(simd, &self.turns[lanes.clone()]),
            ];
            let entry = u16x16::from_slice(simd, &entries[lanes.clone()]);
            let next = (entry >> 8).cast_signed();
            let total = turn + (entry & 0xff).cast_signed();

            let rolls_on = pair.rolls_on(
                Turns {
                    need,
                    lead,
                    before: turn,
                    total,
                },
                next,
            );
            let rolling = rolls_on.to_vector();
            let banked = total & !(rolling | entry.simd_eq(0).to_vector());

            rolls_on
                .select(need, need + lead)
                .store_slice(&mut self.need[lanes.clone()]);
            rolls_on
                .select(lead, zero - lead - banked)
                .store_slice(&mut self.lead[lanes.clone()]);
            (total & rolling).store_slice(&mut self.turn[lanes.clone()]);
            (turns - !rolling).store_slice(&mut self.turns[lanes.clone()]);
            rolls_on
                .select(entry & 0xff00, u16x16::splat(simd, 6 << 8))
                .store_slice(&mut self.node[lanes]);
            winners[first / 64] |= (need.simd_gt(banked).to_bitmask() ^ 0xffff) << (first % 64);

            let (low, high) = banked.split();
            for half in [low, high] {
                let is_bank = half.simd_gt(0);
                half.compress(is_bank)
                    .store_slice(&mut latest.banks[fresh % LANES..][..8]);
                fresh += is_bank.to_bitmask().count_ones() as usize;
            }
        }
        latest.len = fresh;
        winners
    }

    fn carry_turns(&mut self) {
        for (earlier, turns) in self.earlier_turns.iter_mut().zip(&mut self.turns) {
            *earlier += (*turns & !1) as u64;
            *turns &= 1;
        }
    }
}

/// The banks of the last step.
struct Latest {
    /// Only the first `len` count.
    banks: [i16; LANES + 8],
    len: usize,
}
