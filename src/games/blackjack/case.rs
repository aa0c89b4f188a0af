//! One case of the Blackjack family, and the strategy that it plays.

use super::chart::Chart;
use super::chart::parts::{Part, WORDS};
use super::generator::Generator;
use super::generator::found::{self, Found};
use super::house::House;
use super::kernel::compiler::Compiled;
use super::outcomes::Outcomes;
use super::player::{Player, Prepared};
use super::rules::Rules;
use super::rules::ranks::Points;
use super::rules::strategy::StrategyName;
use super::solver::matchup::Matchup;
use super::solver::{complete, distribution};
use super::strategy::Strategy;
use crate::base::bytes::{SharedBytes, decode, encode};
use crate::base::error::{Error, Result};
use crate::base::solution::Solution;
use crate::game::context::Context;
use crate::game::files::Files;
use crate::settings::spelling::meant;
use crate::stats::estimates::Estimates;
use crate::stats::totals::Totals;

pub struct Blackjack {
    pub house: House,
    /// The house keeps only how many cards have each value, but `play` is told their ranks.
    pub points: Points,
    pub outcomes: Outcomes,
    pub policy: Policy,
    /// With `find_indices`.
    pub generator: Option<Generator>,
    /// Set by [`Game::load`].
    pub player: Option<Player>,
}

/// What the rule `strategy` names.
pub enum Policy {
    Composition,
    Total,
    Own(Chart),
}

impl Policy {
    pub fn named(house: &House, files: &Files) -> Result<Self> {
        let parts = Part::all(&house.rules.strategy, files)?;
        match &house.rules.strategy {
            StrategyName::One(name) if parts.is_empty() => {
                if !house.rules.strategy_codes.is_empty() {
                    let error = Error::rule("strategy_codes", "`strategy_codes` is for a chart");
                    return Err(error.hint("name the chart's file in `strategy`, or remove it"));
                }
                match meant(name, &WORDS) {
                    "composition" => Ok(Self::Composition),
                    "total" => Ok(Self::Total),
                    _ => Err(
                        Error::rule("strategy", format!("`strategy` cannot be `{name}`")).hint(
                            "it takes \"composition\", \"total\", or the path of a chart in CSV",
                        ),
                    ),
                }
            }
            _ => Chart::of_parts(house, &parts).map(Self::Own),
        }
    }

    fn identity(&self) -> StrategyName {
        StrategyName::One(match self {
            Self::Composition => "composition".to_owned(),
            Self::Total => "total".to_owned(),
            Self::Own(chart) => chart.fingerprint(),
        })
    }
}

impl Blackjack {
    /// The chart in `strategy`, if it names one.
    pub fn own_chart(&self) -> Option<&Chart> {
        match &self.policy {
            Policy::Own(chart) => Some(chart),
            _ => None,
        }
    }

    pub fn loaded_player(&self) -> &Player {
        (self.player.as_ref()).expect("a strategy is loaded before play")
    }

    /// The indices that a run has found, if it looked for any.
    pub fn found<'a>(&self, totals: &Totals, estimates: &'a Estimates) -> Option<Vec<Found<'a>>> {
        let tallied = self.generator.as_ref()?.tallied(&self.house, totals);
        Some(found::ranked(&tallied, estimates))
    }

    /// The strategies to simulate and the automaton, encoded as [`Prepared`].
    pub fn prepared(&self, context: &Context) -> Result<SharedBytes> {
        let (house, rules) = (&self.house, &self.house.rules);
        let has_others = rules.other_players > 0;
        // Insurance adds outcomes, and the automaton ends in their places.
        let key = serde_json::json!({
            "strategy": self.strategy_key(&self.policy),
            "insures": rules.insure_at.is_some(),
            "indices": rules.indices,
            "counts": (!rules.indices.is_empty()).then(|| house.count.range()),
            "others": has_others,
        });
        context.cached(&format!("blackjack automaton {key}"), || {
            let of = |policy| decode::<Strategy>(&self.strategy(policy, context)?.0);
            let strategy = of(&self.policy)?;
            // The automaton knows one hand, and no round has so few with others at the table.
            let compile = || Compiled::new(house, &strategy, &self.outcomes);
            let prepared = Prepared {
                compiled: (!has_others).then(compile).flatten(),
                basic: has_others.then(|| of(&Policy::Total)).transpose()?,
                strategy,
            };
            Ok(encode(&prepared).into())
        })
    }

    /// The strategy of a policy, encoded, and its value from a fresh shoe.
    pub fn strategy(&self, policy: &Policy, context: &Context) -> Result<(SharedBytes, f64)> {
        let house = &self.house;
        context.cached(
            &format!("blackjack strategy {}", self.strategy_key(policy)),
            || {
                let matchups = Matchup::all(house, house.shoe);
                let by_chart = |chart: &Chart| complete::by_chart(house, &matchups, chart);
                let strategy = match policy {
                    Policy::Composition => complete::best_strategy(&matchups),
                    Policy::Total => by_chart(&complete::best_chart(house, &matchups)),
                    Policy::Own(chart) => by_chart(chart),
                };
                let value = complete::value_of(&matchups, &strategy);
                Ok((encode(&strategy).into(), value))
            },
        )
    }

    /// Adds the exact figures that `distribution` asks for. A run that is waiting gets only those
    /// that are cached.
    pub fn add_distribution(&self, context: &Context, solution: &mut Solution) -> Result<()> {
        if !self.house.rules.distribution {
            return Ok(());
        }
        let (strategy, ev) = self.strategy(&self.policy, context)?;
        solution.value("return_to_player", 1.0 + ev);
        if !distribution::is_known(&self.house) {
            return Ok(());
        }
        let key = format!("blackjack distribution {}", self.strategy_key(&self.policy));
        let solve = || distribution::all_rounds(&self.house, &decode(&strategy)?, ev);
        match context.cached(&key, solve) {
            Err(_) if context.is_hurried() => {}
            rounds => distribution::add(&self.house, &rounds?, solution),
        }
        Ok(())
    }

    /// The rules on which the strategy depends: it is the same however the cards are counted.
    fn strategy_key(&self, policy: &Policy) -> serde_json::Value {
        let usual = Rules::default();
        serde_json::json!(Rules {
            strategy: policy.identity(),
            side_bets: Vec::new(),
            penetration: None,
            count: usual.count,
            running_count: None,
            initial_count: None,
            count_rounding: usual.count_rounding,
            decks_left: usual.decks_left,
            ace_side_count: usual.ace_side_count,
            ramp: Vec::new(),
            insure_at: None,
            indices: usual.indices,
            find_indices: false,
            other_players: 0,
            seat: None,
            burn_cards: 0,
            leave_below: None,
            bankroll: None,
            distribution: false,
            ..self.simulated_rules()
        })
    }

    /// The rules, less those that only `solve` reads, and with a chart in place of its file's name.
    pub fn simulated_rules(&self) -> Rules {
        let (rules, usual) = (self.house.rules.clone(), Rules::default());
        Rules {
            strategy: self.policy.identity(),
            strategy_codes: usual.strategy_codes,
            analysis: usual.analysis,
            effects_of_removal: false,
            charts: usual.charts,
            ..rules
        }
    }
}
