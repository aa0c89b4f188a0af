//! What a run's counts say.

use super::house::House;
use super::outcomes::Outcomes;
use super::tables::{self, COUNTS, OUTCOMES, Parting, TRUE_COUNTS};
use crate::{Estimator, Totals};
use std::ops::RangeInclusive;

/// The true counts that have estimates of their own. The first and last take in those beyond them.
pub const REPORTED_COUNTS: RangeInclusive<i32> = -10..=10;

/// The name of an estimate at one true count.
pub fn at_count(count: i32, quantity: &str) -> String {
    format!("true_count.{count}.{quantity}")
}

/// Sums over rounds.
#[derive(Clone, Copy, Default)]
struct Sums {
    rounds: f64,
    bet: f64,
    won: f64,
    squares: f64,
}

impl Sums {
    fn add(&mut self, rounds: f64, bet: f64, outcome: f64) {
        self.rounds += rounds;
        self.bet += rounds * bet;
        self.won += rounds * bet * outcome;
        self.squares += rounds * (bet * outcome).powi(2);
    }

    fn mean(self) -> f64 {
        self.won / self.rounds
    }

    fn variance(self) -> f64 {
        (self.squares - self.won * self.mean()) / (self.rounds - 1.0)
    }
}

pub fn estimate(house: &House, outcomes: &Outcomes, totals: &Totals, estimator: &mut Estimator) {
    let rules = &house.rules;
    let results = totals.histogram(OUTCOMES);
    let mut flat = Sums::default();
    results.iter().for_each(|&(outcome, rounds)| flat.add(rounds, 1.0, outcome));

    let mut ramped = if rules.penetration.is_some() { Sums::default() } else { flat };
    let mut by_count = vec![Sums::default(); REPORTED_COUNTS.count()];
    for &(cell, rounds) in rules.penetration.map_or(&[][..], |_| totals.cells(TRUE_COUNTS)) {
        let count = COUNTS.start() + (cell as usize / outcomes.len()) as i32;
        let outcome = house.in_bets(outcomes.chips(cell as usize % outcomes.len()));
        ramped.add(rounds, rules.bet_at(count).into(), outcome);
        let place = count.clamp(*REPORTED_COUNTS.start(), *REPORTED_COUNTS.end()) - REPORTED_COUNTS.start();
        by_count[place as usize].add(rounds, 1.0, outcome);
    }

    let is_one_round = rules.penetration.is_none() && rules.bankroll.is_none();
    match is_one_round {
        true => estimator.mean("ev", &results),
        false => estimator.smooth("ev", ramped.won / ramped.bet),
    }
    .headline("Expected value per initial bet");
    estimator.smooth("sd", ramped.variance().sqrt()).headline("Standard deviation of a round");
    if !rules.ramp.is_empty() {
        estimator.smooth("win_rate", ramped.mean()).headline("Units won per round");
        estimator.smooth("bet.mean", ramped.bet / ramped.rounds).headline("Mean initial bet");
        estimator.smooth("ev.flat", flat.mean());
    }
    if !is_one_round {
        estimator.smooth("rounds.mean", flat.rounds / totals.games());
    }
    if let Some(bankroll) = rules.bankroll {
        let ended = |parting: Parting| {
            let cells = totals.cells(tables::sittings_table(rules)).iter();
            cells
                .filter(|cell| cell.0 as usize % Parting::NAMES.len() == parting as usize)
                .map(|cell| cell.1)
                .sum()
        };
        estimator.chance("ruin", ended(Parting::Ruin), totals.games()).headline("Risk of ruin in a sitting");
        if bankroll.goal.is_some() {
            estimator
                .chance("goal", ended(Parting::Goal), totals.games())
                .headline("Chance of reaching the goal");
        }
        let exponent = -2.0 * ramped.mean() * f64::from(bankroll.units) / ramped.variance();
        estimator.smooth("ruin.lifetime", if exponent < 0.0 { exponent.exp() } else { f64::NAN });
    }
    if rules.penetration.is_some() {
        for (count, sums) in REPORTED_COUNTS.zip(by_count) {
            estimator.share(at_count(count, "share"), sums.rounds, flat.rounds);
            estimator.smooth(at_count(count, "ev"), sums.mean());
            estimator.smooth(at_count(count, "variance"), sums.variance());
        }
    }
}
