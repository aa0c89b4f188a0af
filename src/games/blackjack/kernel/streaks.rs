//! Streaks of rounds with one spot, in loops that keep nearly everything in registers.
//!
//! About one round in thirty has a split or insurance, and more meet an index. Such a round ends
//! the streak with the shoe ready for it, and is played in the usual way.

use super::compiler::{Compiled, SHORTEST_ROUND};
use super::lone_spot::LoneSpot;
use super::steps::{self, Offset, Tables};
use crate::games::blackjack::cards::Card;
use crate::games::blackjack::house::House;
use crate::games::blackjack::shoe::bulk::FreshRounds;
use crate::games::blackjack::shoe::random::Picks;
use crate::games::blackjack::shoe::{AHEAD, DealingShoe};
use std::hint::select_unpredictable;
use std::sync::atomic::{Ordering, compiler_fence};

/// Rounds from a fresh shoe are counted this many at a time. A store whose address depends on a
/// round's outcome would hold up the next round's loads, and the CPU could not overlap the two.
const BATCH: usize = 512;

/// The sum of the tags seen, in halves, is seldom this far from 0.
const USUAL_SUM: usize = 64;

/// What the streaks of one game need.
#[derive(Debug)]
pub struct Streaks {
    tables: Tables,
    picks: Picks,
    outcomes: usize,
    /// By the cards seen before a round: the least sum of the tags, with three more cards, at which
    /// the counter insures.
    insured_sums: Vec<i64>,
    /// By the cards seen and the sum of their tags, the row of the bet's count.
    rows: Vec<[u16; 2 * USUAL_SUM]>,
}

impl Streaks {
    /// `None` for an infinite deck, a cut card at the very end of the shoe, or too large an
    /// automaton.
    pub fn new(house: &House, compiled: &Compiled) -> Option<Self> {
        let (rules, size, cut_card) = (
            &house.rules,
            DealingShoe::size(house)?,
            house.rules.cut_card(),
        );
        let is_fresh = rules.penetration.is_none();
        if cut_card + AHEAD > size || is_fresh && rules.insure_at.is_some() {
            return None;
        }
        let insured_sum = |seen| {
            (rules.insure_at).map_or(i64::MAX, |index| house.count.least_sum(index, seen + 3))
        };
        let rows = |seen| {
            std::array::from_fn(|place| {
                bet_row(house, place as i64 - USUAL_SUM as i64, seen) as u16
            })
        };
        Some(Self {
            tables: Tables::new(compiled)?,
            picks: Picks::new(size, if is_fresh { AHEAD } else { size }),
            outcomes: compiled.hand_over.into(),
            insured_sums: (0..cut_card).map(insured_sum).collect(),
            rows: (0..cut_card).map(rows).collect(),
        })
    }

    /// Plays so many `rounds`, each from a fresh shoe, and counts them by their outcomes.
    #[inline(always)]
    pub fn fresh_rounds(
        &self,
        lone: &LoneSpot<'_>,
        shoe: &mut DealingShoe<'_>,
        rounds: u64,
        cells: &mut [u64],
    ) {
        let (mut batch, mut left) = ([0; BATCH], rounds as usize);
        while left > 0 {
            let (mut over, mut room) = (0, left.min(BATCH));
            left -= room;
            while over < room {
                over += shoe.deal_fresh(&self.picks, self.tables.steps(), &mut batch[over..room]);
                if over < room {
                    cells[lone.handed_over(shoe)] += 1;
                    room -= 1;
                }
            }
            batch[..over]
                .iter()
                .for_each(|&state| cells[steps::outcome(state)] += 1);
        }
    }

    /// Plays so many `shoes` to the cut card, or until the row of the bet's count is below
    /// `least_row`. Counts their rounds by that row and their outcomes.
    #[inline(always)]
    pub fn whole_shoes(
        &self,
        lone: &LoneSpot<'_>,
        shoe: &mut DealingShoe<'_>,
        shoes: u64,
        least_row: usize,
        cells: &mut [u64],
    ) {
        let (mut batch, mut dealt) = (Vec::new(), vec![0; self.rows.len()]);
        for _ in 0..shoes {
            shoe.shuffle_by(&self.picks);
            self.look_up_first_cards(shoe.cards(), &mut dealt);
            loop {
                self.streak(lone.house, shoe, &dealt, least_row, &mut batch);
                if !batch.is_empty() && shoe.is_spent() {
                    break;
                }
                let row = shoe.bet_row();
                if row < least_row {
                    break;
                }
                batch.push(row * self.outcomes + lone.round_apart(shoe));
                shoe.discard();
            }
            batch.drain(..).for_each(|cell| cells[cell] += 1);
        }
    }

    /// The state after the first cards of a round, for every place at which one might start. Few
    /// do, but these look-ups wait for nothing, and each round then has one less to wait for.
    #[inline(always)]
    fn look_up_first_cards(&self, cards: &[Card], dealt: &mut [Offset]) {
        let (steps, starts) = (self.tables.steps(), dealt.len());
        let [a, b, c, d] = [0, 1, 2, 3].map(|nth| &cards[nth..][..starts]);
        for (start, number) in dealt.iter_mut().enumerate() {
            *number = steps::number_of([a[start], b[start], c[start], d[start]]) as u16;
        }
        // The compiler unrolls a loop of fixed length.
        let (eights, rest) = dealt.as_chunks_mut::<8>();
        for eight in eights {
            for number in eight {
                *number = steps.dealt((*number).into());
                // Plain loads beat the gather instructions that it would use.
                compiler_fence(Ordering::SeqCst);
            }
        }
        rest.iter_mut()
            .for_each(|number| *number = steps.dealt((*number).into()));
    }

    /// Adds the cells of a streak's rounds to `batch`.
    #[inline(always)]
    fn streak(
        &self,
        house: &House,
        shoe: &mut DealingShoe<'_>,
        dealt: &[Offset],
        least_row: usize,
        batch: &mut Vec<usize>,
    ) {
        let Some(rest) = shoe.rest() else { return };
        let (steps, starts, mut start) = (self.tables.steps(), rest.to_cut_card, 0);
        let (cards, dealt) = (
            &rest.cards[..starts + AHEAD],
            &dealt[dealt.len() - starts..][..starts],
        );
        let (bet_sums, play_sums) = (&rest.bet_sums[..starts], &rest.play_sums[3..][..starts]);
        let (rows, insured_sums) = (
            &self.rows[rest.seen..][..starts],
            &self.insured_sums[rest.seen..][..starts],
        );
        while start < starts
            && let Some(first) = cards[start..].first_chunk::<AHEAD>()
        {
            let (mut state, mut end) = (dealt[start], start + SHORTEST_ROUND);
            for &card in &first[SHORTEST_ROUND..] {
                end += usize::from(steps.wants_a_card(state));
                state = steps.take(state, card);
            }
            while steps.wants_a_card(state)
                && let Some(&card) = cards.get(end)
            {
                (state, end) = (steps.take(state, card), end + 1);
            }
            let row = match rows[start].get((bet_sums[start] + USUAL_SUM as i64) as usize) {
                Some(&row) => row.into(),
                None => bet_row(house, bet_sums[start], rest.seen + start),
            };
            // One test, which seldom holds, where the ace alone would often be mispredicted.
            let sum = select_unpredictable(first[1] == Card::ACE, play_sums[start], i64::MIN);
            if !steps.is_over(state) || sum >= insured_sums[start] || row < least_row {
                break;
            }
            batch.push(row * self.outcomes + steps::outcome(state));
            start = end;
        }
        shoe.skip(start);
        shoe.discard();
    }
}

#[cold]
#[inline(never)]
fn bet_row(house: &House, sum: i64, seen: usize) -> usize {
    house.bet_count.row(house.bet_count.at(sum, seen))
}
