//! 95% intervals. `docs/statistics.md` gives the methods and their sources.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::{beta::beta_reg, gamma::gamma_lr};
use std::sync::OnceLock;

/// The normal distribution's 97.5th percentile.
pub(crate) const Z95: f64 = 1.959_963_984_540_054;

/// Fewer events than this are too few for a normal approximation, or for a precision stop.
pub(super) const HANDFUL: f64 = 30.0;

/// The 97.5th percentile of Student's t.
pub(super) fn t95(freedom: f64) -> f64 {
    static SMALL: OnceLock<Vec<f64>> = OnceLock::new();
    let small = SMALL.get_or_init(|| {
        let quantile = |freedom: u32| StudentsT::new(0.0, 1.0, freedom.into()).map(|t| t.inverse_cdf(0.975));
        (1..100).map(|freedom| quantile(freedom).expect("the freedom is positive")).collect()
    });
    // Beyond the table, Fisher's expansion is right to five digits.
    let expansion = Z95 + (Z95.powi(3) + Z95) / (4.0 * freedom) + 2.8225 / freedom.powi(2);
    small.get((freedom as usize).max(1) - 1).copied().unwrap_or(expansion)
}

/// Wilson's interval for a share of `trials`, reaching `z` standard errors.
pub(crate) fn wilson(share: f64, trials: f64, z: f64) -> [f64; 2] {
    let pull = z * z / trials;
    let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    [-reach, reach].map(|side| ((share + pull / 2.0 + side) / (1.0 + pull)).clamp(0.0, 1.0))
}

/// Clopper and Pearson's exact interval for a handful of hits or of misses. Among very many trials
/// it is the Poisson bound.
pub(super) fn few_events(hits: f64, trials: f64) -> [f64; 2] {
    if hits > trials / 2.0 {
        let [low, high] = few_events(trials - hits, trials);
        return [1.0 - high, 1.0 - low];
    }
    // The chance at which `hits` or more come up with probability `level`.
    let chance_for = |hits: f64, level: f64| {
        let at_least = |chance: f64| match trials > 1e5 {
            true => gamma_lr(hits, chance * trials),
            false => beta_reg(hits, trials - hits + 1.0, chance),
        };
        let (mut low, mut high) = (0.0, (4.0 * HANDFUL / trials).min(1.0));
        for _ in 0..48 {
            let middle = (low + high) / 2.0;
            *if at_least(middle) < level { &mut low } else { &mut high } = middle;
        }
        (low + high) / 2.0
    };
    [if hits > 0.0 { chance_for(hits, 0.025) } else { 0.0 }, chance_for(hits + 1.0, 0.975)]
}

/// What leaving out each group in turn says about an estimate.
pub(super) struct Jackknife {
    pub se: f64,
    /// One less than the number of groups that bear on the estimate.
    pub freedom: f64,
}

impl Jackknife {
    /// The delete-a-group jackknife for groups of unequal size (Busing, Meijer and van der Leeden).
    /// `without` holds each group's share of the games and the estimate made without it.
    pub fn new(value: f64, without: &[(f64, f64)]) -> Option<Self> {
        let pseudo = |&(share, rest): &(f64, f64)| (1.0 / share - 1.0) * (value - rest);
        let centre: f64 = without.iter().map(|group| group.0 * pseudo(group)).sum();
        let squares: f64 =
            without.iter().map(|group| (pseudo(group) - centre).powi(2) / (1.0 / group.0 - 1.0)).sum();
        let se = (squares / without.len() as f64).sqrt();
        let moved = without.iter().filter(|group| group.1 != value).count();
        (se.is_finite() && se > 0.0 && moved > 1).then(|| Self { se, freedom: (moved - 1) as f64 })
    }

    /// The number of independent trials that would give a share this error (Korn and Graubard).
    pub fn worth(&self, share: f64) -> f64 {
        share * (1.0 - share) / self.se.powi(2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn near(found: f64, expected: f64) {
        assert!((found - expected).abs() <= 2e-4 * expected.abs(), "{found} is not {expected}");
    }

    #[test]
    fn t_matches_its_tables() {
        for (freedom, t) in [(1.0, 12.706), (9.0, 2.2622), (63.0, 1.9983), (120.0, 1.9799), (1e12, 1.96)] {
            near(t95(freedom), t);
        }
    }

    #[test]
    fn few_events_match_the_binomial_and_poisson_tables() {
        near(few_events(0.0, 10.0)[1], 0.30850);
        near(few_events(3.0, 10.0)[0], 0.066740);
        near(few_events(7.0, 10.0)[0], 0.34755);
        near(few_events(0.0, 1e15)[1], 3.6889e-15);
        near(few_events(10.0, 1e9)[0], 4.7954e-9);
        near(few_events(10.0, 1e9)[1], 18.390e-9);
    }

    #[test]
    fn the_jackknife_of_a_mean_is_its_standard_error() {
        let values = [1.0, 2.0, 4.0, 9.0];
        let jackknife = Jackknife::new(4.0, &values.map(|value| (0.25, (16.0 - value) / 3.0))).unwrap();
        near(jackknife.se, (38.0f64 / 3.0 / 4.0).sqrt());
    }
}
