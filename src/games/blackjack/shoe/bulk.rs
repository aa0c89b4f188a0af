//! Shuffles whose picks are worked out many at a time, in vectors, for the fast kernel.
//!
//! They pick the same cards by the same numbers as [`DealingShoe::shuffle`]. For a fresh shoe,
//! that takes over at any number that is rejected or has yet to be fetched.

use super::random::Picks;
use super::{AHEAD, DealingShoe};
use crate::games::blackjack::cards::Card;
use std::sync::atomic::{Ordering, compiler_fence};

/// Plays rounds from a fresh shoe, for as long as they are plain.
pub trait FreshRounds: Copy {
    type State: Copy;

    fn begin(&self, cards: &[Card; AHEAD]) -> Self::State;
    fn is_over(&self, state: Self::State) -> bool;
    fn wants_a_card(&self, state: Self::State) -> bool;
    fn take(&self, state: Self::State, card: Card) -> Self::State;
}

/// A shoe between two rounds. Each list begins at the next card.
pub struct Rest<'a> {
    /// Those whose order is settled.
    pub cards: &'a [Card],
    /// The sums of the tags seen before each card.
    pub play_sums: &'a [i64],
    pub bet_sums: &'a [i64],
    pub seen: usize,
    pub to_cut_card: usize,
}

impl DealingShoe<'_> {
    /// Shuffles a shoe with no cut card for each of `ends`, writes there the state in which
    /// `player` stops, and returns how many of those rounds are over. If that is not all, the shoe
    /// is shuffled for the next.
    #[inline(always)]
    pub fn deal_fresh<P: FreshRounds>(
        &mut self,
        picks: &Picks,
        player: P,
        ends: &mut [P::State],
    ) -> usize {
        (self.discards, self.dealt, self.ran_out) = (0, 0, false);
        let mut over = 0;
        while over < ends.len() {
            let (picked, valid) = self.random.picks(picks, 0, 0);
            let picked = picked[..valid].as_chunks().0;
            assert!(self.cards.len() == picks.size());
            // SAFETY: each pick is below `picks.size()`.
            let rounds =
                unsafe { begin_rounds(&mut self.cards, picked, player, &mut ends[over..]) };
            self.random.skip(rounds * AHEAD);
            over += rounds;
            if rounds == 0 {
                self.picked = 0;
                self.pick_until(AHEAD);
                ends[over] = player.begin(self.ahead(0).expect("they are picked"));
                over += 1;
            } else if player.is_over(ends[over - 1]) {
                continue;
            }
            self.picked = AHEAD;
            let end = &mut ends[over - 1];
            while player.wants_a_card(*end)
                && let Some(card) = self.upcoming(self.picked)
            {
                *end = player.take(*end, card);
            }
            if !player.is_over(*end) {
                return over - 1;
            }
        }
        over
    }

    /// What is left to deal, unless it is time to shuffle. The table must be clear.
    #[inline(always)]
    pub fn rest(&self) -> Option<Rest<'_>> {
        (!self.is_spent()).then(|| Rest {
            cards: &self.cards[self.dealt..self.picked],
            play_sums: &self.for_plays.sums[self.dealt..],
            bet_sums: &self.for_bets.as_ref().unwrap_or(&self.for_plays).sums[self.dealt..],
            seen: self.dealt - self.burned,
            to_cut_card: self.cut_card - self.dealt,
        })
    }
}

/// Shuffles by each of `picked` in turn, and writes to `ends` the state that the first cards lead
/// to. Stops after a round that is not over then, and returns how many it began.
///
/// # Safety
///
/// Each pick must be a place in `cards`.
#[inline(never)]
unsafe fn begin_rounds<P: FreshRounds>(
    cards: &mut [Card],
    picked: &[[u16; AHEAD]],
    player: P,
    ends: &mut [P::State],
) -> usize {
    assert!(cards.len() >= AHEAD);
    let rounds = picked.len().min(ends.len());
    for round in 0..rounds {
        let mut first = [Card::ACE; AHEAD];
        // SAFETY: the caller vouches for the picks, and the assertion for the places.
        unsafe { swap_in(cards, 0, &picked[round], &mut first) };
        ends[round] = player.begin(&first);
        if !player.is_over(ends[round]) {
            return round + 1;
        }
    }
    rounds
}

/// Swaps each place from `first` on with the one `picked` for it, which is never an earlier one.
/// The cards that come there are also written to `brought`.
///
/// No swap reads an earlier one's place, so those are all written last: a load waits for a store to
/// the byte beside it. Checks of the places would add half as many instructions again.
///
/// # Safety
///
/// All the places must be in `cards`.
#[inline(always)]
pub(super) unsafe fn swap_in<const N: usize>(
    cards: &mut [Card],
    first: usize,
    picked: &[u16; N],
    brought: &mut [Card; N],
) {
    // SAFETY: the caller vouches for the places.
    unsafe {
        for nth in 0..N {
            let displaced = *cards.get_unchecked(first + nth);
            let pick = cards.get_unchecked_mut(usize::from(picked[nth]));
            brought[nth] = std::mem::replace(pick, displaced);
        }
        for (nth, &card) in brought.iter().enumerate() {
            *cards.get_unchecked_mut(first + nth) = card;
            // Or the compiler would first join the bytes, by twice as many instructions.
            compiler_fence(Ordering::SeqCst);
        }
    }
}
