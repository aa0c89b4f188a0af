//! Shuffles whose picks are worked out many at a time, in vectors, for the fast kernel.
//!
//! They pick the same cards by the same numbers as [`DealingShoe::shuffle`]. That takes over for
//! any number that is rejected or has yet to be fetched.

use super::random::{AT_ONCE, Picks};
use super::{AHEAD, DealingShoe};
use crate::games::blackjack::cards::Card;

/// Plays rounds from a fresh shoe, for as long as they are plain.
pub trait FreshRounds {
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
    /// Shuffles a shoe with a cut card.
    #[inline(always)]
    pub fn shuffle_by(&mut self, picks: &Picks) {
        /// The compiler unrolls a loop of fixed length.
        const RUN: usize = 8;
        (self.picked, self.ran_out) = (0, false);
        let end = (self.cut_card + AHEAD).min(self.cards.len());
        while self.picked < end {
            let (first, cards) = (self.picked, &mut self.cards[..]);
            let wanted = (end - first).min(AT_ONCE).min(self.random.ready().len());
            let mut swaps = 0;
            for run in self.random.picks(picks, first)[..wanted]
                .as_chunks::<RUN>()
                .0
            {
                let (done, _) = swap_in(cards, first + swaps, run);
                swaps += done;
                if done < RUN {
                    break;
                }
            }
            self.random.skip(swaps);
            self.picked += swaps;
            if end - self.picked < RUN {
                self.pick_until(end);
            } else if swaps < AT_ONCE {
                self.pick_until(self.picked + 1);
            }
        }
        self.burn_and_count();
    }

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
            let (picked, cards) = (self.random.picks(picks, 0), &mut self.cards[..]);
            let picked = picked[..self.random.ready().len().min(AT_ONCE)]
                .as_chunks::<AHEAD>()
                .0;
            let mut rounds = picked.iter().zip(&mut ends[over..]);
            let (mut short_rounds, mut swaps) = (0, 0);
            // Every round but the last of these is over within its first cards.
            let is_cut_short = loop {
                let Some((picked, end)) = rounds.next() else {
                    break short_rounds == 0;
                };
                let (done, first) = swap_in(cards, 0, picked);
                if done == AHEAD {
                    *end = player.begin(&first);
                    if player.is_over(*end) {
                        short_rounds += 1;
                        continue;
                    }
                }
                swaps = done;
                break true;
            };
            self.random.skip(short_rounds * AHEAD + swaps);
            over += short_rounds;
            if is_cut_short {
                let end = &mut ends[over];
                self.picked = swaps;
                if swaps < AHEAD {
                    self.pick_until(AHEAD);
                    *end = player.begin(self.ahead(0).expect("they are picked"));
                }
                while player.wants_a_card(*end)
                    && let Some(card) = self.upcoming(self.picked)
                {
                    *end = player.take(*end, card);
                }
                if !player.is_over(*end) {
                    break;
                }
                over += 1;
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

/// Swaps each place from `first` on with the one `picked` for it, until a pick is off the shoe.
/// Returns the number of swaps, and the cards that they brought.
#[inline(always)]
fn swap_in<const N: usize>(
    cards: &mut [Card],
    first: usize,
    picked: &[u16; N],
) -> (usize, [Card; N]) {
    let mut brought = [Card::ACE; N];
    assert!(cards.len() >= N && first <= cards.len() - N);
    for (swaps, &pick) in picked.iter().enumerate() {
        let Some(&card) = cards.get(usize::from(pick)) else {
            return (swaps, brought);
        };
        cards[usize::from(pick)] = cards[first + swaps];
        (cards[first + swaps], brought[swaps]) = (card, card);
    }
    (N, brought)
}
