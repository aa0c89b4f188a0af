//! From ranks to cards, without a deck to take them from.
//!
//! The card of rank `r` in a deck that has lost its card of rank `gone` had rank `r + 1` before, if
//! `r >= gone`, and otherwise `r`. Putting back every earlier card, the latest first, gives the
//! card's rank in the full deck, for a comparison and a subtraction each.
//!
//! From the deck A B C D, the ranks 1, 1, 1 deal B, C and D. Putting the second card back turns the
//! third's rank into 2, and putting the first back turns that into 3, which is D.

use crate::games::common::vectors::unit::Unit;
use crate::games::set::cards::{CARDS, DECK};

/// The cards that are dealt together, which is as many as stay in registers.
const AT_ONCE: usize = 9;

/// The whole deck, in the order that `ranks` deals it.
#[inline(always)]
pub fn shuffled<U: Unit>(unit: U, ranks: &[U::Lanes], deck: &mut [U::Lanes; CARDS]) {
    for (cards, from) in deck
        .as_chunks_mut::<AT_ONCE>()
        .0
        .iter_mut()
        .zip((0..).step_by(AT_ONCE))
    {
        let ranks = before_dealing::<U, AT_ONCE>(unit, ranks, from);
        for (card, rank) in cards.iter_mut().zip(ranks) {
            *card = card_of(unit, rank);
        }
    }
}

/// The ranks that the `N` cards of `ranks[from..]` had before any card of `ranks` was dealt.
#[inline(always)]
pub fn before_dealing<U: Unit, const N: usize>(
    unit: U,
    ranks: &[U::Lanes],
    from: usize,
) -> [U::Lanes; N] {
    let own = &ranks[from..][..N];
    let mut found = [own[0]; N];
    for card in 0..N {
        [found[card]] = put_back(unit, [own[card]], &own[..card]);
    }
    put_back(unit, found, &ranks[..from])
}

/// What `ranks` were before the cards of `gone` left the deck, in that order.
#[inline(always)]
pub fn put_back<U: Unit, const N: usize>(
    unit: U,
    mut ranks: [U::Lanes; N],
    gone: &[U::Lanes],
) -> [U::Lanes; N] {
    // Counting from 1 turns `>=`, which takes AVX2 two instructions, into `>`.
    for rank in &mut ranks {
        *rank = *rank + unit.splat(1);
    }
    for &gone in gone.iter().rev() {
        for rank in &mut ranks {
            *rank = unit.count(*rank, unit.greater(*rank, gone));
        }
    }
    for rank in &mut ranks {
        *rank = *rank - unit.splat(1);
    }
    ranks
}

/// `DECK[rank]` in each lane.
#[inline(always)]
pub fn card_of<U: Unit>(unit: U, rank: U::Lanes) -> U::Lanes {
    /// The first two attributes by `rank % 9`, and the last two by the rest of the rank, modulo 16.
    const HALVES: [[u8; 16]; 2] = {
        let mut halves = [[0; 16]; 2];
        let mut digit = 0;
        while digit < 9 {
            halves[0][digit] = DECK[digit].0 & 0x33;
            halves[1][9 * digit % 16] = DECK[9 * digit].0 & 0xcc;
            digit += 1;
        }
        halves
    };
    let mut remainder = rank;
    for multiple in [72, 36, 18, 9] {
        // A subtraction that wraps round loses to the minimum.
        remainder = unit.min_unsigned(remainder, remainder - unit.splat(multiple));
    }
    let rest = (rank - remainder) & unit.splat(15);
    unit.look_up(&HALVES[0], remainder) | unit.look_up(&HALVES[1], rest)
}
