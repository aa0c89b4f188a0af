//! How a game says what to estimate, and by which method.

use super::histogram::{mean, reaching, total};

/// Collects a game's estimates. The method that adds one chooses how its error bar is found.
#[derive(Debug, Default)]
pub struct Estimator {
    pub(super) readings: Vec<Reading>,
}

#[derive(Debug)]
pub(super) struct Reading {
    pub name: String,
    pub headline: Option<String>,
    pub statistic: Statistic,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Statistic {
    Chance {
        hits: f64,
        games: f64,
    },
    Share {
        hits: f64,
        seen: f64,
    },
    WeightedShare {
        hits: f64,
        seen: f64,
    },
    /// `varied` counts the games that missed the commonest value.
    Mean {
        mean: f64,
        variance: f64,
        varied: f64,
        count: f64,
    },
    Quantile {
        value: f64,
        ci95: Option<[f64; 2]>,
    },
    Smooth(f64),
}

impl Statistic {
    pub fn value(self) -> f64 {
        match self {
            Self::Chance { hits, games: seen }
            | Self::Share { hits, seen }
            | Self::WeightedShare { hits, seen } => hits / seen,
            Self::Mean { mean: value, .. } | Self::Quantile { value, .. } | Self::Smooth(value) => value,
        }
    }
}

impl Estimator {
    /// The chance of something that happened in `hits` of `games` independent games: a binomial interval.
    pub fn chance(&mut self, name: impl Into<String>, hits: f64, games: f64) -> &mut Self {
        self.add(name, Statistic::Chance { hits, games })
    }

    /// The share of `seen` things that were `hits`, where one game may show many that are not
    /// independent: a jackknife interval, or a Poisson bound where the hits are few.
    pub fn share(&mut self, name: impl Into<String>, hits: f64, seen: f64) -> &mut Self {
        self.add(name, Statistic::Share { hits, seen })
    }

    /// [`Estimator::share`] for sums of weights, which say nothing of how many events lie behind
    /// them: the jackknife tells that. No game may give a thing more than its own weight of one.
    pub fn weighted_share(&mut self, name: impl Into<String>, hits: f64, seen: f64) -> &mut Self {
        self.add(name, Statistic::WeightedShare { hits, seen })
    }

    /// The mean of a histogram of values and counts, to which each game added at most one value.
    pub fn mean(&mut self, name: impl Into<String>, histogram: &[(f64, f64)]) -> &mut Self {
        let (count, mean, variance) = moments(histogram);
        let varied = count - histogram.iter().map(|bar| bar.1).fold(0.0, f64::max);
        self.add(name, Statistic::Mean { mean, variance, varied, count })
    }

    /// The standard deviation of a histogram of values and counts: a jackknife interval.
    pub fn deviation(&mut self, name: impl Into<String>, histogram: &[(f64, f64)]) -> &mut Self {
        self.smooth(name, moments(histogram).2.sqrt())
    }

    /// The least value that `fraction` of the games do not exceed, from a histogram in rising order
    /// to which each game added at most one value: an interval from order statistics.
    pub fn quantile(
        &mut self,
        name: impl Into<String>,
        histogram: &[(f64, f64)],
        fraction: f64,
    ) -> &mut Self {
        let count = total(histogram);
        let of_rank = |rank: f64| reaching(histogram.iter().copied(), rank).filter(|_| rank >= 1.0);
        let reach = super::intervals::Z95 * (count * fraction * (1.0 - fraction)).sqrt();
        let low = of_rank((count * fraction - reach).floor());
        let high = of_rank((count * fraction + reach).ceil() + 1.0);
        let value = of_rank((count * fraction).ceil()).unwrap_or(f64::NAN);
        self.add(name, Statistic::Quantile { value, ci95: low.zip(high).map(Into::into) })
    }

    /// Any smooth function of the totals, such as a ratio of sums or of weights: a jackknife interval.
    /// Give NaN where it cannot be estimated.
    pub fn smooth(&mut self, name: impl Into<String>, value: f64) -> &mut Self {
        self.add(name, Statistic::Smooth(value))
    }

    /// Makes the estimate just added one of the few that `run` prints, under these words.
    pub fn headline(&mut self, words: impl Into<String>) {
        self.readings.last_mut().expect("a headline follows its estimate").headline = Some(words.into());
    }

    fn add(&mut self, name: impl Into<String>, statistic: Statistic) -> &mut Self {
        self.readings.push(Reading { name: name.into(), headline: None, statistic });
        self
    }
}

/// A histogram's count, mean and unbiased variance.
fn moments(histogram: &[(f64, f64)]) -> (f64, f64, f64) {
    let (count, mean) = (total(histogram), mean(histogram));
    let squares: f64 = histogram.iter().map(|&(value, n)| n * (value - mean).powi(2)).sum();
    (count, mean, if count > 1.0 { squares / (count - 1.0) } else { f64::NAN })
}
