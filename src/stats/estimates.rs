//! Estimates with their error bars.

use super::estimator::{Reading, Statistic};
use super::intervals::{HANDFUL, Jackknife, Z95, few_events, t95, wilson};
use super::{Groups, Tally};
use crate::api::AnyGame;
use crate::{Datum, Estimator, Result, Sheet, Solution, Table, Totals};
use std::sync::Arc;

/// One number, with its error bar. What cannot be estimated is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// Its name, as in `turns.mean`.
    pub name: String,
    /// Its value.
    pub value: Option<f64>,
    /// Its standard error.
    pub se: Option<f64>,
    /// Its 95% confidence interval.
    pub ci95: Option<[f64; 2]>,
    /// The true value, where a run's estimate has a known one.
    pub exact: Option<f64>,
    pub(crate) fraction: Option<String>,
    pub(crate) headline: Option<String>,
    /// Whether it rests on enough events for its error bar to stop a run.
    pub(crate) settled: bool,
}

/// The estimates of one case, in the game's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estimates(Vec<Estimate>);

impl Estimates {
    /// The estimate of that name.
    pub fn get(&self, name: &str) -> Option<&Estimate> {
        self.iter().find(|estimate| estimate.name == name)
    }

    /// All of them.
    pub fn iter(&self) -> impl Iterator<Item = &Estimate> {
        self.0.iter()
    }

    /// What `game` estimates from the counters in `groups`.
    pub(crate) fn of_run(game: &dyn AnyGame, groups: &Groups) -> Result<Self> {
        let tables: Arc<[Table]> = game.tables().into();
        let total = groups.total()?;
        let read = |left_out: &Tally| {
            let mut estimator = Estimator::default();
            game.estimate(&Totals::without(&tables, &total, left_out), &mut estimator);
            estimator.readings
        };
        let readings = read(&Tally::default());
        let mut without = vec![Vec::new(); readings.len()];
        for group in groups.0.iter().filter(|group| 0 < group.games && group.games < total.games) {
            let rest = read(group);
            assert!(
                rest.iter().map(|reading| &reading.name).eq(readings.iter().map(|reading| &reading.name)),
                "a game must name the same estimates whatever the counts"
            );
            for (values, reading) in without.iter_mut().zip(rest) {
                values.push((group.games as f64 / total.games as f64, reading.statistic.value()));
            }
        }
        Ok(Self(
            readings.into_iter().zip(without).map(|(reading, without)| estimate(reading, &without)).collect(),
        ))
    }

    /// A solution's values, under the headlines that `game` gives its estimates.
    pub(crate) fn of_solution(game: &dyn AnyGame, solution: &Solution) -> Result<Self> {
        let known = Self::of_run(game, &Groups::default())?;
        let estimates = solution.values.iter().map(|exact| Estimate {
            name: exact.name.clone(),
            value: finite(exact.value),
            fraction: exact.fraction.clone(),
            headline: known.get(&exact.name).and_then(|estimate| estimate.headline.clone()),
            ..Estimate::default()
        });
        Ok(Self(estimates.collect()))
    }

    /// A run's estimates as a table.
    pub(crate) fn sheet(&self) -> Sheet {
        let columns = ["value", "se", "ci95_low", "ci95_high", "exact"];
        let mut sheet =
            Sheet::new("estimates", "each with its standard error and 95% interval", &["estimate"], &columns);
        for estimate in self.iter() {
            let [low, high] = estimate.ci95.map_or([None; 2], |ends| ends.map(Some));
            let numbers = [estimate.value, estimate.se, low, high, estimate.exact].map(Datum::from);
            sheet.push([estimate.name.as_str().into()].into_iter().chain(numbers));
        }
        sheet
    }

    /// Puts the true values beside the estimates.
    pub(crate) fn set_exact(&mut self, solution: &Solution) {
        for estimate in &mut self.0 {
            estimate.exact = solution.get(&estimate.name).and_then(finite);
        }
    }
}

impl Estimate {
    /// Half the width of the 95% interval.
    pub(crate) fn half_width(&self) -> Option<f64> {
        self.ci95.map(|[low, high]| (high - low) / 2.0)
    }

    /// How far `truth` lies from the value, in standard errors as the interval on that side has them.
    pub(crate) fn distance(&self, truth: f64) -> Option<f64> {
        let (value, [low, high]) = self.value.zip(self.ci95)?;
        let reach = if truth < value { value - low } else { high - value };
        // Rounding in a solver is no disagreement.
        let gap = ((truth - value).abs() - 1e-12 * truth.abs().max(1.0)).max(0.0);
        Some(if gap == 0.0 { 0.0 } else { Z95 * gap / reach })
    }
}

fn finite(value: f64) -> Option<f64> {
    // Adding zero turns the -0 of an empty sum into 0.
    value.is_finite().then_some(value + 0.0)
}

struct ErrorBar {
    se: f64,
    ci95: [f64; 2],
    settled: bool,
}

fn estimate(Reading { name, headline, statistic }: Reading, without: &[(f64, f64)]) -> Estimate {
    let value = finite(statistic.value());
    let bar = value.and_then(|value| error_bar(statistic, value, without));
    Estimate {
        name,
        value,
        se: bar.as_ref().map(|bar| bar.se),
        ci95: bar.as_ref().map(|bar| bar.ci95),
        settled: bar.is_some_and(|bar| bar.settled),
        headline,
        ..Estimate::default()
    }
}

fn error_bar(statistic: Statistic, value: f64, without: &[(f64, f64)]) -> Option<ErrorBar> {
    let symmetric = |se: f64, freedom: f64, settled: bool| {
        let reach = t95(freedom) * se;
        ErrorBar { se, ci95: [value - reach, value + reach], settled }
    };
    match statistic {
        Statistic::Chance { hits, games } => Some(binomial(hits, games)),
        Statistic::Share { hits, seen } => {
            let jackknife = Jackknife::new(value, without);
            if hits.min(seen - hits) < HANDFUL {
                let trials = jackknife.map_or(seen, |jackknife| jackknife.worth(value).clamp(1.0, seen));
                return Some(binomial(value * trials, trials));
            }
            jackknife.map(|jackknife| correlated(value, &jackknife))
        }
        Statistic::WeightedShare { hits, seen } => match Jackknife::new(value, without) {
            // Weighted games see at least as much as whole ones, so the plain bound holds for them.
            None => (hits == 0.0 || hits == seen).then(|| binomial(value * seen.max(1.0), seen.max(1.0))),
            Some(jackknife) => {
                let trials = jackknife.worth(value).max(1.0);
                let are_few = value.min(1.0 - value) * trials < HANDFUL;
                Some(if are_few { binomial(value * trials, trials) } else { correlated(value, &jackknife) })
            }
        },
        Statistic::Mean { variance, varied, count, .. } => {
            (varied > 0.0).then(|| symmetric((variance / count).sqrt(), count - 1.0, varied >= HANDFUL))
        }
        Statistic::Quantile { ci95, .. } => ci95.map(|[low, high]| ErrorBar {
            se: (high - low) / (2.0 * Z95),
            ci95: [low, high],
            settled: high > low,
        }),
        Statistic::Smooth(_) => {
            let jackknife = Jackknife::new(value, without)?;
            // One group that carries the whole error marks an estimate made of a few large events.
            let shifts = without.iter().map(|group| (group.1 - value).powi(2));
            let spread = shifts.clone().fold(0.0, f64::max) < 0.25 * shifts.sum::<f64>();
            Some(symmetric(jackknife.se, jackknife.freedom, spread && jackknife.freedom >= HANDFUL))
        }
    }
}

fn correlated(share: f64, jackknife: &Jackknife) -> ErrorBar {
    let trials = jackknife.worth(share);
    let settled = jackknife.freedom >= HANDFUL && share.min(1.0 - share) * trials >= HANDFUL;
    ErrorBar { se: jackknife.se, ci95: wilson(share, trials, t95(jackknife.freedom)), settled }
}

fn binomial(hits: f64, trials: f64) -> ErrorBar {
    let chance = hits / trials;
    let settled = hits.min(trials - hits) >= HANDFUL;
    let ci95 = if settled { wilson(chance, trials, Z95) } else { few_events(hits, trials) };
    let se = (chance * (1.0 - chance) / trials).sqrt();
    // What was never seen has no spread to measure, so its bound stands in.
    ErrorBar { se: if se > 0.0 { se } else { (ci95[1] - ci95[0]) / Z95 }, ci95, settled }
}
