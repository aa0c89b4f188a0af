//! All the chance in a group of 32 games, drawn before they start.
//!
//! Each draw has a fixed place, so the order in which a kernel plays the games changes nothing.

use super::cards::CARDS;
use crate::game::stream::{Stream, StreamKey};
use std::sync::LazyLock;

/// The games in a group.
pub const LANES: usize = 32;

/// One value for each game of a group.
pub type Row<T = u8> = [T; LANES];

/// Any 21 cards hold a set, so no table is larger.
pub const LARGEST_TABLE: usize = 21;

/// A game takes at most this many sets, one a turn.
pub const TURNS: usize = CARDS / 3;

/// Four rows of ranks, which are drawn together.
pub struct Four {
    /// The cards in the deck at each.
    pub bounds: [u16; 4],
    /// 2^32 modulo their product: the fractions below it are rejected.
    pub surplus: u32,
}

impl Four {
    fn new(bounds: [u16; 4]) -> Self {
        let outcomes: u32 = bounds.into_iter().map(u32::from).product();
        let surplus = outcomes.wrapping_neg() % outcomes;
        Self { bounds, surplus }
    }

    /// Draws the rows from 32 bits a game: first all the low words, and then the high ones.
    /// Lemire's method gives a number below the product of the bounds, and the four ranks are its
    /// digits. If any game's bits would bias it, all are drawn again.
    fn draw(&self, rows: &mut [Row; 4], stream: &mut Stream) {
        loop {
            let (low, high) = (words(stream), words(stream));
            let mut fractions: Row<u32> =
                std::array::from_fn(|lane| u32::from(high[lane]) << 16 | u32::from(low[lane]));
            for (row, bound) in rows.iter_mut().zip(self.bounds) {
                for (rank, fraction) in row.iter_mut().zip(&mut fractions) {
                    let product = u64::from(*fraction) * u64::from(bound);
                    (*rank, *fraction) = ((product >> 32) as u8, product as u32);
                }
            }
            if fractions.iter().all(|&fraction| fraction >= self.surplus) {
                return;
            }
        }
    }
}

/// The cards in the deck at each row of ranks. There is a row for each card. Under `reshuffle`,
/// each turn has [`LARGEST_TABLE`] rows of its own.
fn bounds(reshuffle: bool) -> impl Iterator<Item = u16> {
    let (smallest_deck, rows) = if reshuffle {
        (12, LARGEST_TABLE)
    } else {
        (CARDS, CARDS)
    };
    let deal =
        move |deck: usize| (0..rows).map(move |dealt| deck.saturating_sub(dealt).max(1) as u16);
    (smallest_deck..=CARDS).rev().step_by(3).flat_map(deal)
}

/// The number of rows of ranks.
pub fn rows(reshuffle: bool) -> usize {
    bounds(reshuffle).count()
}

/// The rows in fours. The only one left over is the last card's, which is always 0.
pub fn fours(reshuffle: bool) -> &'static [Four] {
    static FOURS: LazyLock<[Vec<Four>; 2]> = LazyLock::new(|| {
        [false, true].map(|reshuffle| {
            let bounds = Vec::from_iter(bounds(reshuffle));
            bounds
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(Four::new)
                .collect()
        })
    });
    &FOURS[usize::from(reshuffle)]
}

/// The cards to deal, each given as its rank among the cards then in the deck, in the order of
/// `DECK`.
pub struct Ranks {
    pub rows: Vec<Row>,
    fours: &'static [Four],
}

impl Ranks {
    pub fn new(reshuffle: bool) -> Self {
        Self {
            rows: vec![[0; LANES]; rows(reshuffle)],
            fours: fours(reshuffle),
        }
    }

    /// Draws the ranks of the next group.
    pub fn draw(&mut self, stream: &mut Stream) {
        for (rows, four) in self.rows.as_chunks_mut().0.iter_mut().zip(self.fours) {
            four.draw(rows, stream);
        }
    }
}

/// The draws that choose among the sets on the table: 16 bits for each turn of each game.
pub struct ChoiceDraws {
    rows: [Row<u16>; TURNS],
    /// The key of the replacements for rejected draws.
    spare: StreamKey,
}

impl ChoiceDraws {
    pub fn new() -> Self {
        Self {
            rows: [[0; LANES]; TURNS],
            spare: [0; 32],
        }
    }

    /// Makes the draws of the next group.
    pub fn draw(&mut self, stream: &mut Stream) {
        self.rows.fill_with(|| words(stream));
        stream.fill(&mut self.spare);
    }

    /// Which of `choices` sets a game takes at a turn.
    pub fn choose(&self, turn: usize, lane: usize, choices: u8) -> u8 {
        choose(self.rows[turn][lane], choices, &self.spare, turn, lane)
    }
}

/// Which of `choices` sets a `draw` takes, with no bias. One that is rejected is replaced from a
/// stream that belongs to this turn of this game alone.
pub fn choose(draw: u16, choices: u8, spare: &StreamKey, turn: usize, lane: usize) -> u8 {
    let child = |mut parent: Stream, number: usize| {
        (0..number).for_each(|_| _ = parent.split());
        parent.split()
    };
    keep(draw, choices).unwrap_or_else(|| {
        child(child(Stream::new(*spare, 0), lane), turn).below(choices.into()) as u8
    })
}

/// The choice that a draw makes, unless Lemire's method rejects it.
fn keep(draw: u16, choices: u8) -> Option<u8> {
    let product = u32::from(draw) * u32::from(choices);
    let (fraction, choices) = (product as u16, u16::from(choices));
    (fraction >= choices || fraction >= choices.wrapping_neg() % choices)
        .then_some((product >> 16) as u8)
}

/// The next 16 bits for each game.
fn words(stream: &mut Stream) -> Row<u16> {
    let mut bytes = [[0; 2]; LANES];
    stream.fill(bytes.as_flattened_mut());
    bytes.map(u16::from_le_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::set::tables::MOST_SETS;

    #[test]
    fn four_ranks_are_the_digits_of_one_unbiased_number() {
        let (bounds, outcomes) = ([81, 80, 79, 78], 81 * 80 * 79 * 78);
        let mut ours = Stream::new([3; 32], 0);
        let mut theirs = ours.clone();
        let mut rejections = 0;
        for _ in 0..1000 {
            let mut rows = [[0; LANES]; 4];
            Four::new(bounds).draw(&mut rows, &mut ours);
            let digits = |lane: usize| {
                rows.iter()
                    .zip(bounds)
                    .map(move |(row, bound)| (row[lane], bound))
            };
            let number = |lane| {
                digits(lane).fold(0, |sum, (rank, bound)| {
                    sum * u64::from(bound) + u64::from(rank)
                })
            };
            let products = loop {
                let halves = [words(&mut theirs), words(&mut theirs)];
                let bits =
                    |lane: usize| u64::from(halves[1][lane]) << 16 | u64::from(halves[0][lane]);
                let products: Row<u64> = std::array::from_fn(|lane| bits(lane) * outcomes);
                if products
                    .iter()
                    .all(|product| product % (1 << 32) >= (1 << 32) % outcomes)
                {
                    break products;
                }
                rejections += 1;
            };
            assert_eq!(
                std::array::from_fn(number),
                products.map(|product| product >> 32)
            );
        }
        assert!(rejections > 100, "{rejections}");
    }

    #[test]
    fn every_choice_has_as_many_draws() {
        for choices in 1..=MOST_SETS as u8 {
            let mut kept = vec![0; choices.into()];
            for chosen in (0..=u16::MAX).filter_map(|draw| keep(draw, choices)) {
                kept[usize::from(chosen)] += 1;
            }
            assert!(
                kept.iter()
                    .all(|&choice_draws| choice_draws == 65_536 / u32::from(choices)),
                "{choices}"
            );
        }
    }

    #[test]
    fn each_rejected_draw_is_repeated_on_its_own() {
        let (mut choice_draws, mut stream) = (ChoiceDraws::new(), Stream::new([4; 32], 0));
        // Draw 0 is rejected for three choices.
        let mut pairs = [[0; 3]; 3];
        for _ in 0..300 {
            choice_draws.draw(&mut stream);
            choice_draws.rows = [[0; LANES]; TURNS];
            for lane in 0..LANES {
                let [now, next] = [0, 1].map(|turn| choice_draws.choose(turn, lane, 3));
                pairs[usize::from(now)][usize::from(next)] += 1;
            }
        }
        assert!(
            pairs
                .as_flattened()
                .iter()
                .all(|count| (940..1190).contains(count)),
            "{pairs:?}"
        );
    }
}
