//! Cards in no order, one bit each.

use super::cards::{CARDS, Card, DECK};
use fearless_simd::{prelude::*, u8x16, u32x4};
use std::num::NonZero;
use std::ops::{BitAnd, Sub};

/// Some of the cards. A card's last attribute chooses one of three 32-bit words, and the other
/// three, read as a number in base three, one of its first 27 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pile(u128);

/// Where a card lies in a [`Pile`], and how to move each other card to the third of their set.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Place {
    alone: Pile,
    /// The byte whose cards move to each byte. Only whole words move.
    bytes: [u8; 16],
    /// For each of the other attributes, the card's own value stays and the other two change
    /// places: these bits of a word swap with those this far above them.
    swaps: [(u32, u32); 3],
}

/// The bit of `DECK[index]`.
const fn bit(index: usize) -> usize {
    index / 27 * 32 + index % 27
}

static PLACES: [Place; 256] = {
    let mut places = [Place {
        alone: Pile::EMPTY,
        bytes: [0; 16],
        swaps: [(0, 0); 3],
    }; 256];
    let mut index = 0;
    while index < CARDS {
        let place = &mut places[DECK[index].0 as usize];
        place.alone.0 = 1 << bit(index);
        let mut byte = 0;
        while byte < 16 {
            let words = [[0, 2, 1, 3], [2, 1, 0, 3], [1, 0, 2, 3]][index / 27];
            place.bytes[byte] = 4 * words[byte / 4] + byte as u8 % 4;
            byte += 1;
        }
        let mut attribute = 0;
        while attribute < 3 {
            let (stride, zeros) =
                [(1, 0o111_111_111), (3, 0o007_007_007), (9, 0o000_000_777)][attribute];
            place.swaps[attribute] = [
                (zeros << stride, stride),
                (zeros, 2 * stride),
                (zeros, stride),
            ][index / stride as usize % 3];
            attribute += 1;
        }
        index += 1;
    }
    places
};

/// The card of each bit.
static CARD_AT: [Card; 128] = {
    let (mut cards, mut index) = ([Card(0); 128], 0);
    while index < CARDS {
        cards[bit(index)] = DECK[index];
        index += 1;
    }
    cards
};

impl Pile {
    pub const EMPTY: Self = Self(0);
    pub const FULL: Self = Self(0x07ff_ffff_07ff_ffff_07ff_ffff);

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn holds(self, card: Card) -> bool {
        !(self & Self::EMPTY.with(card)).is_empty()
    }

    #[inline(always)]
    pub fn with(self, card: Card) -> Self {
        self.join(PLACES[usize::from(card.0)].alone)
    }

    #[inline(always)]
    pub fn without(self, card: Card) -> Self {
        self - Self::EMPTY.with(card)
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The first card, or anything at all if there is none.
    #[inline(always)]
    pub fn first_or_any(self) -> Card {
        CARD_AT[(self.0 | 1 << 127).trailing_zeros() as usize]
    }

    /// The cards that make a set with `card` and one of these.
    #[inline]
    pub fn thirds(self, card: Card) -> Self {
        let place = &PLACES[usize::from(card.0)];
        let words: [u32; 4] = std::array::from_fn(|word| (self.0 >> (32 * word)) as u32);
        let moved = |word: usize| {
            let moved = place.swaps.iter().fold(
                words[usize::from(place.bytes[4 * word] / 4 % 4)],
                |bits, &(low, distance)| {
                    let differing = (bits >> distance ^ bits) & low;
                    bits ^ differing ^ differing << distance
                },
            );
            u128::from(moved) << (32 * word)
        };
        Self(moved(0) | moved(1) | moved(2))
    }

    /// The cards that make a set with two of these.
    #[inline]
    pub fn blocked(mut self) -> Self {
        let mut blocked = Self::EMPTY;
        while let Some(card) = self.next() {
            blocked = blocked.join(self.thirds(card));
        }
        blocked
    }
}

/// The instructions with which the thirds of piles are found.
pub trait Instructions: Copy {
    /// Calls `work`, compiled with them.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    /// [`Pile::thirds`].
    fn thirds(self, pile: Pile, card: Card) -> Pile;

    /// [`Pile::blocked`], and perhaps some cards of the pile itself.
    fn blocked(self, pile: Pile) -> Pile;
}

/// Those that every CPU has.
#[derive(Clone, Copy)]
pub struct Plain;

impl Instructions for Plain {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn thirds(self, pile: Pile, card: Card) -> Pile {
        pile.thirds(card)
    }

    #[inline]
    fn blocked(self, pile: Pile) -> Pile {
        pile.blocked()
    }
}

/// A pile's words in one vector.
#[derive(Clone, Copy)]
pub struct InVectors<S>(pub S);

impl<S: Simd> InVectors<S> {
    #[inline(always)]
    fn moved(self, pile: Pile, card: Card) -> u32x4<S> {
        let place = &PLACES[usize::from(card.0)];
        let bytes = u8x16::load_array(self.0, pile.0.to_le_bytes());
        let mut bits: u32x4<S> = bytes
            .swizzle_dyn_within_blocks(u8x16::load_array(self.0, place.bytes))
            .bitcast();
        for (low, distance) in place.swaps {
            let distance = u32x4::splat(self.0, distance);
            let differing = (bits >> distance ^ bits) & low;
            bits = bits ^ differing ^ differing << distance;
        }
        bits
    }
}

impl<S: Simd> Instructions for InVectors<S> {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn thirds(self, pile: Pile, card: Card) -> Pile {
        Pile(bytemuck::cast(self.moved(pile, card).to_array()))
    }

    #[inline(always)]
    fn blocked(self, pile: Pile) -> Pile {
        let mut blocked = u32x4::splat(self.0, 0);
        for card in pile {
            blocked |= self.moved(pile, card);
        }
        Pile(bytemuck::cast(blocked.to_array()))
    }
}

/// A pile gives up its cards in the order of [`DECK`].
impl Iterator for Pile {
    type Item = Card;

    #[inline(always)]
    fn next(&mut self) -> Option<Card> {
        let card = CARD_AT[NonZero::new(self.0)?.trailing_zeros() as usize];
        self.0 &= self.0 - 1;
        Some(card)
    }
}

impl FromIterator<Card> for Pile {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl BitAnd for Pile {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Pile {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    #[test]
    fn a_pile_gives_back_its_cards() {
        assert_eq!(Pile::FULL.collect::<Vec<_>>(), DECK);
        assert_eq!(DECK.into_iter().collect::<Pile>(), Pile::FULL);
    }

    #[test]
    fn thirds_agree_with_the_cards() {
        for a in DECK {
            for b in DECK {
                let (pile, third) = (Pile::EMPTY.with(a), Pile::EMPTY.with(a.third(b)));
                assert_eq!(pile.thirds(b), third);
                dispatch!(Level::new(), simd => assert_eq!(InVectors(simd).thirds(pile, b), third));
            }
        }
    }
}
