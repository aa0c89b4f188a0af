//! Streaks of rounds with one spot, in loops that keep nearly everything in registers.
//!
//! About one round in thirty has a split or insurance, and more meet an index. Such a round ends
//! the streak with the shoe ready for it, and is played in the usual way.

use super::compiler::{Compiled, SHORTEST_ROUND};
use super::lone_spot::LoneSpot;
use super::steps::{self, Tables};
use crate::games::blackjack::cards::Card;
use crate::games::blackjack::house::House;
use crate::games::blackjack::shoe::bulk::FreshRounds;
use crate::games::blackjack::shoe::next::NextShoe;
use crate::games::blackjack::shoe::random::Picks;
use crate::games::blackjack::shoe::{AHEAD, DealingShoe};
use std::hint::select_unpredictable;

/// Rounds from a fresh shoe are counted this many at a time. A store whose address depends on a
/// round's outcome would hold up the next round's loads, and the CPU could not overlap the two.
const BATCH: usize = 512;

/// The places whose first cards are read together, in a vector.
const RUN: usize = 16;

/// The sum of the tags seen, in halves, is seldom this far from 0. A power of two would crowd the
/// likeliest sums of every place into the same sets of the cache.
const USUAL_SUM: usize = 72;

/// What the streaks of one game need.
#[derive(Debug)]
pub struct Streaks {
    tables: Tables,
    picks: Picks,
    outcomes: usize,
    /// By the cards seen before a round: the least sum of the tags, with three more cards, at which
    /// the counter insures.
    insured_sums: Vec<i64>,
    /// By the cards seen and the sum of their tags, the first cell of the row of the bet's count.
    rows: Vec<[u32; 2 * USUAL_SUM]>,
}

/// One shoe in play.
struct Rounds<'a> {
    house: &'a House,
    /// For each place before the cut card, the number of the first cards of a round from there.
    numbers: Vec<u16>,
    /// The cell of each round so far, and room for more.
    cells: Vec<u32>,
    played: usize,
    /// At a row that begins before this cell, the counter leaves.
    least_cell: u32,
}

impl Streaks {
    /// `None` for an infinite deck, a cut card at either very end of the shoe, or too large an
    /// automaton.
    pub fn new(house: &House, compiled: &Compiled) -> Option<Self> {
        let (rules, size, cut_card) = (
            &house.rules,
            DealingShoe::size(house)?,
            house.rules.cut_card(),
        );
        let is_fresh = rules.penetration.is_none();
        let serves = match is_fresh {
            true => rules.insure_at.is_none(),
            false => cut_card >= RUN,
        };
        if cut_card + AHEAD > size || !serves {
            return None;
        }
        let insured_sum = |seen| {
            (rules.insure_at).map_or(i64::MAX, |index| house.count.least_sum(index, seen + 3))
        };
        let outcomes = compiled.hand_over.into();
        let rows = |seen| {
            std::array::from_fn(|place| {
                first_cell(house, outcomes, place as i64 - USUAL_SUM as i64, seen)
            })
        };
        Some(Self {
            tables: Tables::new(compiled)?,
            picks: Picks::new(size, if is_fresh { AHEAD } else { size }),
            outcomes,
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
            let batch = &mut batch[..left.min(BATCH)];
            let mut over = 0;
            while over < batch.len() {
                over += shoe.deal_fresh(&self.picks, self.tables.steps(), &mut batch[over..]);
                if let Some(outcome) = batch.get_mut(over) {
                    *outcome = lone.handed_over(shoe) as u16;
                    over += 1;
                }
            }
            count(batch, cells);
            left -= batch.len();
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
        let mut next = NextShoe::new(shoe, &self.picks);
        let mut rounds = Rounds {
            house: lone.house,
            numbers: vec![0; self.rows.len()],
            cells: vec![0; self.rows.len()],
            played: 0,
            least_cell: (least_row * self.outcomes) as u32,
        };
        for later_shoes in (0..shoes).rev() {
            next.load(shoe);
            if later_shoes > 0 {
                next.begin(shoe);
            }
            rounds.start(shoe.cards());
            loop {
                let is_handed_over = self.streak(shoe, &mut next, &mut rounds);
                if rounds.played > 0 && shoe.is_spent() {
                    break;
                }
                let row = shoe.bet_row();
                if row < least_row {
                    break;
                }
                let outcome = match is_handed_over {
                    true => lone.handed_over(shoe),
                    false => lone.round_apart(shoe),
                };
                rounds.cells[rounds.played] = (row * self.outcomes + outcome) as u32;
                rounds.played += 1;
                shoe.discard();
            }
            count(&rounds.cells[..rounds.played], cells);
        }
    }

    /// Plays a streak, and goes on with the `next` shuffle meanwhile. Returns whether it ended at a
    /// round that the automaton hands over.
    #[inline(never)]
    fn streak(
        &self,
        shoe: &mut DealingShoe<'_>,
        next: &mut NextShoe<'_>,
        rounds: &mut Rounds<'_>,
    ) -> bool {
        let Some(rest) = shoe.rest() else {
            return false;
        };
        // Lists of one length need no checks in the loop.
        let (starts, cards) = (rest.to_cut_card, rest.cards);
        let (ups, fifths) = (&cards[1..][..starts], &cards[4..][..starts]);
        let (sixths, sevenths) = (&cards[5..][..starts], &cards[6..][..starts]);
        let numbers = &rounds.numbers[rounds.numbers.len() - starts..][..starts];
        let (bet_sums, play_sums) = (&rest.bet_sums[..starts], &rest.play_sums[3..][..starts]);
        let (rows, insured_sums) = (
            &self.rows[rest.seen..][..starts],
            &self.insured_sums[rest.seen..][..starts],
        );
        let (steps, mut swaps, cells) = (self.tables.steps(), next.swaps(), &mut rounds.cells[..]);
        let (mut start, mut played, mut is_handed_over) = (0, rounds.played, false);
        while start < starts {
            let (mut state, mut end) = (steps.dealt(numbers[start].into()), start + SHORTEST_ROUND);
            for card in [fifths[start], sixths[start], sevenths[start]] {
                end += usize::from(steps.wants_a_card(state));
                state = steps.take(state, card);
            }
            swaps.step();
            if !steps.is_over(state) {
                std::hint::cold_path();
                while steps.wants_a_card(state)
                    && let Some(&card) = cards.get(end)
                {
                    (state, end) = (steps.take(state, card), end + 1);
                }
                if !steps.is_over(state) {
                    is_handed_over = steps.hands_over(state);
                    break;
                }
            }
            let row = match rows[start].get((bet_sums[start] + USUAL_SUM as i64) as usize) {
                Some(&row) => row,
                None => first_cell(
                    rounds.house,
                    self.outcomes,
                    bet_sums[start],
                    rest.seen + start,
                ),
            };
            // One test, which seldom holds, where the ace alone would often be mispredicted.
            let sum = select_unpredictable(ups[start] == Card::ACE, play_sums[start], i64::MIN);
            if sum >= insured_sums[start] || row < rounds.least_cell {
                break;
            }
            cells[played] = row + u32::from(state);
            (start, played) = (end, played + 1);
        }
        rounds.played = played;
        shoe.skip(start);
        shoe.discard();
        is_handed_over
    }
}

impl Rounds<'_> {
    /// Few places start a round, but in vectors their numbers cost less than those few would.
    #[inline(always)]
    fn start(&mut self, cards: &[Card]) {
        let runs = cards.windows(RUN + SHORTEST_ROUND - 1).step_by(RUN);
        for (numbers, cards) in self.numbers.as_chunks_mut().0.iter_mut().zip(runs) {
            *numbers = numbers_of_a_run(cards);
        }
        let last = self.numbers.len() - RUN;
        self.numbers[last..].copy_from_slice(&numbers_of_a_run(&cards[last..]));
        self.played = 0;
    }
}

#[inline(always)]
fn numbers_of_a_run(cards: &[Card]) -> [u16; RUN] {
    let (cards, mut numbers) = (&cards[..RUN + SHORTEST_ROUND - 1], [0; RUN]);
    for (at, number) in numbers.iter_mut().enumerate() {
        *number = steps::number_of([cards[at], cards[at + 1], cards[at + 2], cards[at + 3]]) as u16;
    }
    numbers
}

/// Adds one to each of the cells in `batch`.
#[inline(always)]
fn count<T: Copy + Into<u32>>(batch: &[T], cells: &mut [u64]) {
    let mut count = |some: &[T]| some.iter().for_each(|&at| cells[at.into() as usize] += 1);
    // The compiler unrolls a loop of fixed length.
    let (fours, rest) = batch.as_chunks::<4>();
    fours.iter().for_each(|four| count(four));
    count(rest);
}

#[cold]
#[inline(never)]
fn first_cell(house: &House, outcomes: usize, sum: i64, seen: usize) -> u32 {
    (house.bet_count.row(house.bet_count.at(sum, seen)) * outcomes) as u32
}
