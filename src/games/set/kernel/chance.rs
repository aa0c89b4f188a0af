//! The draws of `../draws.rs`, made in vectors.
//!
//! A draw takes 16-bit words, of which a vector holds half as many as it has lanes. So the first
//! *half* of a pack's games lie in its even lanes and the second in its odd ones, and no number
//! ever has to cross the vector.

use crate::game::stream::{Stream, StreamKey};
use crate::games::common::vectors::unit::Unit;
use crate::games::set::draws::{self, LANES, TURNS};

/// The bytes of one word for each game of a group.
const ROW: usize = 2 * LANES;

/// The game of a pack that lies in a lane.
#[inline(always)]
pub fn game_in<U: Unit>(lane: usize) -> usize {
    lane % 2 * (U::LANES / 2) + lane / 2
}

/// The halves of a pack that make up one group of draws.
const fn halves_of_a_group<U: Unit>() -> usize {
    ROW / U::LANES
}

/// The ranks of one pack's cards.
pub struct Ranks<U: Unit> {
    pub rows: Vec<U::Lanes>,
    fours: &'static [draws::Four],
}

impl<U: Unit> Ranks<U> {
    pub fn new(unit: U, reshuffle: bool) -> Self {
        Self {
            rows: vec![unit.splat(0); draws::rows(reshuffle)],
            fours: draws::fours(reshuffle),
        }
    }

    /// Draws the ranks of the pack's first or second `group`.
    #[inline(always)]
    pub fn draw(&mut self, unit: U, group: usize, stream: &mut Stream) {
        for (rows, four) in self.rows.as_chunks_mut::<4>().0.iter_mut().zip(self.fours) {
            loop {
                let bytes = stream.next_bytes::<{ 2 * ROW }>();
                let (ranks, mut shortfall) = digits(unit, four, &bytes);
                let halves = if halves_of_a_group::<U>() == 2 {
                    let second = digits(unit, four, &bytes[U::LANES..]);
                    shortfall = shortfall | second.1;
                    [ranks, second.0]
                } else if group == 0 {
                    [ranks, [unit.splat(0); 4]]
                } else {
                    [*rows, ranks]
                };
                if unit.is_zero(shortfall) {
                    for (place, row) in rows.iter_mut().enumerate() {
                        *row = unit.zip_words([halves[0][place], halves[1][place]]);
                    }
                    break;
                }
            }
        }
    }
}

/// Four ranks for half of a pack, from the low words at the start of `bytes` and the high ones a
/// row later. With them comes a vector that is not zero if they must be rejected.
#[inline(always)]
fn digits<U: Unit>(unit: U, four: &draws::Four, bytes: &[u8]) -> ([U::Lanes; 4], U::Lanes) {
    let (mut low, mut high) = (unit.load(bytes), unit.load(&bytes[ROW..]));
    let mut ranks = [low; 4];
    for (rank, bound) in ranks.iter_mut().zip(four.bounds) {
        let bound = unit.splat_words(bound);
        let (carry, whole) = (
            unit.high_product_words(low, bound),
            unit.high_product_words(high, bound),
        );
        low = unit.low_product_words(low, bound);
        high = unit.add_words(unit.low_product_words(high, bound), carry);
        *rank = unit.count_below_words(whole, high, carry);
    }
    let [least_low, least_high] = [four.surplus as u16, (four.surplus >> 16) as u16];
    let least = unit.count_below_words(
        unit.splat_words(least_high),
        low,
        unit.splat_words(least_low),
    );
    (ranks, unit.excess_words(least, high))
}

/// The words that choose among the sets at one turn, for each half of a pack.
pub type Fractions<U> = [<U as Unit>::Lanes; 2];

/// The low and the high byte of each lane's word. The same step leads back.
#[inline(always)]
pub fn transposed<U: Unit>(unit: U, [even, odd]: Fractions<U>) -> [U::Lanes; 2] {
    [
        (even & unit.splat_words(0x00ff)) | unit.shift_left_words::<8>(odd),
        (odd & unit.splat_words(0xff00)) | unit.shift_right_words::<8>(even),
    ]
}

/// The choice that each lane's word makes among so many `choices`, and a bit for each lane whose
/// word may have to be rejected.
#[inline(always)]
pub fn choose<U: Unit>(unit: U, fractions: &Fractions<U>, choices: U::Lanes) -> (U::Lanes, u64) {
    let (mut chosen, mut doubts) = (unit.unzip_words(choices), [choices; 2]);
    for half in 0..2 {
        let (fraction, choices) = (fractions[half], chosen[half]);
        chosen[half] = unit.high_product_words(fraction, choices);
        doubts[half] = unit.excess_words(choices, unit.low_product_words(fraction, choices));
    }
    let is_doubtful = unit.greater(unit.zip_words(doubts), unit.splat(0));
    (unit.zip_words(chosen), unit.bits(is_doubtful))
}

/// The draws that choose among the sets on one pack's tables.
pub struct Choices<U: Unit> {
    pub by_turn: [Fractions<U>; TURNS],
    /// For each group, the key of the replacements for rejected draws.
    spares: [StreamKey; 2],
}

impl<U: Unit> Choices<U> {
    pub fn new(unit: U) -> Self {
        Self {
            by_turn: [[unit.splat(0); 2]; TURNS],
            spares: Default::default(),
        }
    }

    /// Makes the draws of the pack's first or second `group`.
    #[inline(always)]
    pub fn draw(&mut self, unit: U, group: usize, stream: &mut Stream) {
        for fractions in &mut self.by_turn {
            let bytes = stream.next_bytes::<ROW>();
            for half in 0..halves_of_a_group::<U>() {
                fractions[(group + half) % 2] = unit.load(&bytes[half * U::LANES..]);
            }
        }
        self.spares[group] = stream.next_bytes();
    }

    /// The choice of one lane, whether or not its word is rejected.
    #[cold]
    pub fn choose_one(&self, turn: usize, lane: usize, choices: u8) -> u8 {
        let words = U::bytes(&self.by_turn[turn][lane % 2]).as_chunks().0;
        let word = u16::from_le_bytes(words[lane / 2]);
        let game = game_in::<U>(lane);
        draws::choose(
            word,
            choices,
            &self.spares[game / LANES],
            turn,
            game % LANES,
        )
    }
}
