//! Deals games: a round from a fresh shoe, a shoe to its cut card, or a sitting with a bankroll.

use super::faced_table::FacedTable;
use super::house::{Chips, House};
use super::kernel::automaton::Automaton;
use super::kernel::compiler::Compiled;
use super::kernel::lone_spot::LoneSpot;
use super::kernel::splits::Splits;
use super::kernel::streaks::Streaks;
use super::outcomes::Outcomes;
use super::reference::{self, Holder, Spot};
use super::rules::BankrollRules;
use super::shoe::{DRAWS_OF_A_ROUND, DealingShoe};
use super::strategy::Strategy;
use super::tables::{
    OUTCOMES, TRUE_COUNTS, ending_place, length_place, sittings_table, spot_tables,
};
use super::wagers::{self, WAGERS};
use crate::game::block::{Block, BlockSize};
use crate::game::cpu::Cpu;
use crate::game::stream::Stream;
use crate::games::common::bankroll::Bankroll;
use crate::games::common::bankroll::Outcome;
use crate::games::common::vectors::{on_vectors, outlined};
use crate::stats::counters::Counters;
use serde::{Deserialize, Serialize};

/// About a millisecond's rounds.
const ROUNDS_IN_A_BLOCK: u64 = 1 << 16;

/// Rounds from a fresh shoe are counted this many at a time.
const BATCH: usize = 256;

/// The reference kernel takes about so many of the automaton's rounds for each spot.
const COST_OF_A_SHARED_SPOT: u64 = 4;

pub fn block_size(house: &House) -> BlockSize {
    let rules = &house.rules;
    let spots = u64::from(rules.other_players + rules.most_spots());
    // A round takes five or six cards, and about three more for each further spot.
    let in_a_shoe = rules.cut_card() as u64 / (2 + 3 * spots);
    let rounds = rules
        .bankroll
        .map_or(in_a_shoe, |bankroll| bankroll.rounds.into());
    let cost = if spots > 1 {
        COST_OF_A_SHARED_SPOT * spots
    } else {
        1
    };
    BlockSize::new(1, (ROUNDS_IN_A_BLOCK / cost / rounds.max(1)).max(1))
}

/// What every rank needs to play.
#[derive(Debug, Serialize, Deserialize)]
pub struct Prepared {
    pub strategy: Strategy,
    /// The strategy of any other players.
    pub basic: Option<Strategy>,
    /// There is no automaton if its states are too many, or if it would have no round to play.
    pub compiled: Option<Compiled>,
}

/// A strategy, ready to play.
#[derive(Debug)]
pub struct Player {
    strategy: Strategy,
    basic: Option<Strategy>,
    automaton: Option<Automaton>,
    splits: Splits,
    streaks: Option<Streaks>,
}

impl Player {
    pub fn new(house: &House, prepared: Prepared) -> Self {
        Self {
            strategy: prepared.strategy,
            basic: prepared.basic,
            automaton: prepared.compiled.as_ref().map(Automaton::new),
            splits: Splits::new(),
            streaks: (prepared.compiled).and_then(|compiled| Streaks::new(house, &compiled)),
        }
    }

    pub fn strategy(&self) -> &Strategy {
        &self.strategy
    }

    #[cfg(test)]
    pub fn has_fast_kernel(&self) -> bool {
        self.automaton.is_some()
    }

    #[cfg(test)]
    pub fn has_streaks(&self) -> bool {
        self.streaks.is_some()
    }

    fn sit_down<'a>(
        &'a self,
        house: &'a House,
        outcomes: &'a Outcomes,
        stream: &'a mut Stream,
        cpu: Cpu,
    ) -> Sitting<'a> {
        let is_fast = !cpu.plays_reference();
        let automaton = self.automaton.as_ref().filter(|_| is_fast);
        let faced = FacedTable::new(house, automaton, stream);
        let mut sitting = Sitting {
            house,
            outcomes,
            strategy: &self.strategy,
            basic: self.basic.as_ref(),
            is_alone: house.rules.other_players == 0 && house.rules.most_spots() == 1,
            spots: Vec::new(),
            least_row: (house.rules.leave_below).map_or(0, |count| house.bet_count.row(count)),
            lone: LoneSpot {
                house,
                outcomes,
                strategy: &self.strategy,
                automaton,
                splits: Some(&self.splits).filter(|_| is_fast),
            },
            faced,
            shoe: DealingShoe::new(house, stream),
        };
        sitting.shoe.picks_singly |= !is_fast;
        sitting
    }

    /// Starting a stream takes longer than a round. So each round from a fresh shoe has a fixed
    /// share of the block's stream, and only one that outruns its share starts a stream of its own.
    pub fn play_paired(&self, house: &House, outcomes: &Outcomes, block: &mut Block) {
        let rules = &house.rules;
        if rules.penetration.is_some() || rules.bankroll.is_some() || rules.distribution {
            block.play_apart(1, |block| self.deal(house, outcomes, block));
            return add_up_outcomes(house, outcomes, &mut block.counters);
        }
        let mut shares = vec![[[0; 2]; DRAWS_OF_A_ROUND]; block.games as usize];
        block.stream.fill(bytemuck::cast_slice_mut(&mut shares));
        let mut spare = block.stream.clone();
        let mut sitting = self.sit_down(house, outcomes, &mut spare, block.cpu);
        let unshuffled = sitting.shoe.cards().to_vec();
        let round = |(game, draws): (u64, &[[u8; 2]; DRAWS_OF_A_ROUND])| {
            sitting.shoe.start_game(game, &unshuffled, draws);
            (sitting.faced.iter_mut()).for_each(|faced| faced.faces.start_game(game));
            sitting.round()
        };
        let played = Vec::from_iter((block.first_game..).zip(&shares).map(round));
        let cells = block.counters.cells(OUTCOMES);
        played.into_iter().for_each(|outcome| cells[outcome] += 1);
        sitting.get_up(&mut block.counters);
    }

    pub fn play(&self, house: &House, outcomes: &Outcomes, block: &mut Block) {
        self.deal(house, outcomes, block);
        add_up_outcomes(house, outcomes, &mut block.counters);
    }

    fn deal(&self, house: &House, outcomes: &Outcomes, block: &mut Block) {
        let mut sitting = self.sit_down(house, outcomes, &mut block.stream, block.cpu);
        let (rules, counters) = (&house.rules, &mut block.counters);
        let has_streaks =
            sitting.is_alone && sitting.faced.is_none() && !block.cpu.plays_reference();
        match rules.bankroll {
            None if rules.distribution => sitting.wagered_rounds(block.games, counters),
            None if has_streaks && let Some(streaks) = &self.streaks => on_vectors!(
                block.cpu,
                |unit| outlined!(unit, sitting.in_streaks(streaks, block.games, counters)),
                sitting.in_streaks(streaks, block.games, counters)
            ),
            None if rules.penetration.is_none() => {
                sitting.fresh_rounds(block.games, counters.cells(OUTCOMES))
            }
            None => sitting.whole_shoes(block.games, counters),
            Some(bankroll) => {
                for _ in 0..block.games {
                    let (played, outcome) = sitting.sit(bankroll, counters);
                    counters.count(
                        sittings_table(rules),
                        &[length_place(bankroll, played), ending_place(outcome)],
                    );
                }
            }
        }
        sitting.get_up(counters);
    }
}

/// Rounds from a shoe with a cut card are counted only by their count, until this sums them. The
/// counters may hold earlier blocks, so the sums replace what `outcomes` had.
fn add_up_outcomes(house: &House, outcomes: &Outcomes, counters: &mut Counters) {
    if house.rules.penetration.is_some() {
        for place in 0..outcomes.len() {
            let at_each_count = counters.cells(TRUE_COUNTS)[place..].iter();
            counters.cells(OUTCOMES)[place] = at_each_count.step_by(outcomes.len()).sum();
        }
    }
}

/// A player at a table.
struct Sitting<'a> {
    house: &'a House,
    outcomes: &'a Outcomes,
    strategy: &'a Strategy,
    basic: Option<&'a Strategy>,
    /// Whether every round has one spot.
    is_alone: bool,
    /// Those of the last round that had several.
    spots: Vec<Spot<'a>>,
    /// At a count of a lower row, the counter leaves for a fresh shoe.
    least_row: usize,
    lone: LoneSpot<'a>,
    /// For a game that needs more of its cards than their point values.
    faced: Option<Box<FacedTable<'a>>>,
    shoe: DealingShoe<'a>,
}

impl Sitting<'_> {
    /// Counts the side bets of all the rounds that were played.
    fn get_up(self, counters: &mut Counters) {
        if let Some(faced) = self.faced {
            faced.add_to(counters);
        }
    }

    /// Plays a round, and returns the place of its outcome.
    #[inline(always)]
    fn round(&mut self) -> usize {
        match &mut self.faced {
            Some(faced) => faced.round(self.strategy, self.outcomes, &mut self.shoe),
            None => self.lone.round(&mut self.shoe),
        }
    }

    /// Plays a round at the count of `row`. Returns the place of the outcome of the counter's first
    /// spot, and what one initial bet on each spot won in all.
    #[inline(always)]
    fn round_at(&mut self, row: usize, counters: &mut Counters) -> (usize, Chips) {
        if !self.is_alone
            && let Some(result) = self.shared_round(row, counters)
        {
            return result;
        }
        let outcome = self.round();
        (outcome, self.outcomes.chips(outcome))
    }

    /// The same, if the round has several spots. It counts the counter's after the first.
    #[inline(never)]
    fn shared_round(&mut self, row: usize, counters: &mut Counters) -> Option<(usize, Chips)> {
        let (house, rules, outcomes) = (self.house, &self.house.rules, self.outcomes);
        let count = house.bet_count.range().start() + row as i32;
        let (own, others) = (
            usize::from(rules.spots_at(count)),
            usize::from(rules.other_players),
        );
        if own + others == 1 {
            return None;
        }
        let first = rules.seat.map_or(others, |seat| usize::from(seat) - 1);
        let own = first..first + own;
        let spot = |place| {
            let counts = own.contains(&place);
            let strategy = self.basic.filter(|_| !counts).unwrap_or(self.strategy);
            Spot::new(Holder { strategy, counts })
        };
        self.spots.clear();
        self.spots.extend((0..others + own.len()).map(spot));
        match &mut self.faced {
            Some(faced) => faced.play_spots(&mut self.spots, first, &mut self.shoe),
            None => reference::play_spots(house, &mut self.spots, &mut self.shoe),
        }

        let own = &self.spots[own];
        let total = own.iter().map(|spot| spot.won).sum();
        if own.len() > 1 {
            let [other_spots, spot_totals] = spot_tables(rules);
            for spot in &own[1..] {
                counters.cells(other_spots)[row * outcomes.len() + outcomes.place(spot.won)] += 1;
            }
            let cell = row * outcomes.of_spots.len() + outcomes.total_place(total);
            counters.cells(spot_totals)[cell] += 1;
        }
        Some((outcomes.place(own[0].won), total))
    }

    /// Does what [`Sitting::fresh_rounds`] or [`Sitting::whole_shoes`] does, for a lone spot.
    #[inline(always)]
    fn in_streaks(&mut self, streaks: &Streaks, games: u64, counters: &mut Counters) {
        let (lone, shoe) = (&self.lone, &mut self.shoe);
        if self.house.rules.penetration.is_none() {
            streaks.fresh_rounds(lone, shoe, games, counters.cells(OUTCOMES));
        } else {
            streaks.whole_shoes(
                lone,
                shoe,
                games,
                self.least_row,
                counters.cells(TRUE_COUNTS),
            );
        }
    }

    // Rounds are counted in batches. A store whose address depends on a round's outcome would hold
    // up the next round's loads, and the CPU could not overlap the two.
    #[inline(never)]
    fn fresh_rounds(&mut self, games: u64, cells: &mut [u64]) {
        let mut batch = [0; BATCH];
        for played in (0..games).step_by(BATCH) {
            let batch = &mut batch[..(games - played).min(BATCH as u64) as usize];
            for outcome in batch.iter_mut() {
                self.shoe.shuffle();
                *outcome = self.round();
            }
            batch.iter().for_each(|&outcome| cells[outcome] += 1);
        }
    }

    /// The automaton knows only what a round wins, so the reference kernel plays these.
    #[inline(never)]
    fn wagered_rounds(&mut self, games: u64, counters: &mut Counters) {
        let (house, outcomes, strategy) = (self.house, self.outcomes, self.strategy);
        for _ in 0..games {
            self.shoe.shuffle();
            let mut spots = [Spot::new(Holder {
                strategy,
                counts: true,
            })];
            match &mut self.faced {
                Some(faced) => faced.play_spots(&mut spots, 0, &mut self.shoe),
                None => reference::play_spots(house, &mut spots, &mut self.shoe),
            }
            let outcome = outcomes.place(spots[0].won);
            counters.cells(OUTCOMES)[outcome] += 1;
            counters.cells(WAGERS)[wagers::cell(house, outcomes, spots[0].wager(), outcome)] += 1;
        }
    }

    #[inline(never)]
    fn whole_shoes(&mut self, games: u64, counters: &mut Counters) {
        let mut batch = Vec::new();
        for _ in 0..games {
            self.shoe.shuffle();
            while batch.is_empty() || !self.shoe.is_spent() {
                let row = self.shoe.bet_row();
                if row < self.least_row {
                    break;
                }
                batch.push(row * self.outcomes.len() + self.round_at(row, counters).0);
                self.shoe.discard();
            }
            let cells = counters.cells(TRUE_COUNTS);
            batch.drain(..).for_each(|cell| cells[cell] += 1);
        }
    }

    /// Plays a sitting, and returns its length and why it ended. A round is always seen through,
    /// on credit if need be.
    fn sit(&mut self, limits: BankrollRules, counters: &mut Counters) -> (u32, Outcome) {
        let (rules, unit) = (&self.house.rules, i128::from(self.house.bet));
        let bankroll = Bankroll {
            start: i128::from(limits.units) * unit,
            target: limits
                .goal
                .map_or(i128::MAX, |goal| i128::from(goal) * unit),
            least: 1,
            most_plays: limits.rounds as usize,
        };
        let is_counted = rules.penetration.is_some();
        let bet_at = |count| Chips::from(rules.bet_at(count));
        let (table, bets) = match is_counted {
            true => (
                TRUE_COUNTS,
                self.house.bet_count.range().map(bet_at).collect(),
            ),
            false => (OUTCOMES, vec![1]),
        };
        self.shoe.shuffle();
        let (rounds, ending) = bankroll.sit(|before| {
            let mut row = if is_counted { self.shoe.bet_row() } else { 0 };
            if row < self.least_row {
                self.shoe.shuffle();
                row = self.shoe.bet_row();
            }
            let (outcome, won) = self.round_at(row, counters);
            counters.cells(table)[row * self.outcomes.len() + outcome] += 1;
            let chips = before + i128::from(bets[row] * won);
            // A shuffle draws from the stream, so when it happens is part of the sampler.
            if bankroll.outcome(chips).is_none() {
                self.shoe.discard();
                if self.shoe.is_spent() {
                    self.shoe.shuffle();
                }
            }
            chips
        });
        (rounds as u32, ending)
    }
}
