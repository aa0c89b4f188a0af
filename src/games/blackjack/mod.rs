//! The Blackjack family.
//!
//! A player bets, and takes cards to come nearer to 21 than the dealer without going over. An ace
//! counts 1 or 11, and a hand in which one counts 11 is *soft*. An ace and a ten as the first two
//! cards are a *blackjack*, which beats any other 21. The player sees one of the dealer's cards and
//! may stand, hit, double the bet for one last card, split a pair into two hands, or surrender half
//! the bet. The dealer then draws by a fixed rule. [`rules::Rules`] has what varies between tables.
//!
//! Split hands are played as the same cards would be unsplit, which is known as CDZ-. The values
//! are checked against the Wizard of Odds's, and against Eric Farmer's analyser
//! (possibly-wrong/blackjack).

mod about;
mod cards;
pub(crate) mod case;
mod chart;
mod classes;
mod counting;
mod dialogue;
mod estimates;
mod faced_shoe;
mod faced_table;
mod figures;
mod generator;
mod hands;
mod house;
mod kernel;
mod kinds;
mod options;
mod outcomes;
mod player;
mod ramp;
mod reference;
pub(crate) mod review;
mod rules;
mod score;
mod shoe;
mod side;
mod solver;
mod stakes;
mod strategy;
mod tables;
#[cfg(test)]
mod tests;
mod wagers;

use crate::base::bytes::decode;
use crate::base::error::{Error, Result};
use crate::base::sheet::Sheet;
use crate::base::solution::Solution;
use crate::game::about::About;
use crate::game::block::{Block, BlockSize};
use crate::game::context::Context;
use crate::game::definition::{Findings, Game};
use crate::game::extras::{Dialogue, Playable};
use crate::game::figure::Figure;
use crate::game::files::Files;
use crate::stats::estimates::Estimates;
use crate::stats::estimator::Estimator;
use crate::stats::table::Table;
use crate::stats::totals::Totals;
use case::Blackjack;
use case::Policy;
use generator::Generator;
use house::House;
use outcomes::Outcomes;
use player::Player;
use rules::Rules;
use rules::ranks::Points;

impl Game for Blackjack {
    const ABOUT: About = about::ABOUT;
    type Rules = Rules;

    fn new(rules: Rules, files: &Files) -> Result<Self> {
        let points = Points::new(&rules.points)?;
        let house = House::new(counting::lists::expand(rules, files)?)?;
        let (outcomes, policy) = (Outcomes::new(&house)?, Policy::named(&house, files)?);
        Ok(Self {
            generator: (house.rules.find_indices).then(|| Generator::new(&house, &outcomes)),
            house,
            points,
            outcomes,
            policy,
            player: None,
        })
    }

    fn cases(mut rules: Rules) -> Result<Vec<Rules>> {
        rules.effects_of_removal |= solver::correlations::are_asked_only_by_name(&rules);
        Ok(vec![rules])
    }

    fn identity(&self) -> impl serde::Serialize {
        self.simulated_rules()
    }

    fn rule_in_words(&self, rule: &str, value: &serde_json::Value) -> Option<String> {
        counting::words::rule_in_words(&self.house, rule, value)
            .or_else(|| side::words::rule_in_words(&self.house, rule))
    }

    fn tables(&self) -> Vec<Table> {
        let mut tables = tables::tables(&self.house, &self.outcomes);
        tables.extend(self.generator.iter().flat_map(|it| it.tables(&self.house)));
        tables
    }

    fn block_size(&self) -> BlockSize {
        match self.generator {
            Some(_) => generator::BLOCK_SIZE,
            None => player::block_size(&self.house),
        }
    }

    fn prepare(&self, context: &Context) -> Result<Vec<u8>> {
        self.house.rules.check_count_has_a_shoe()?;
        self.house.rules.check_side_counts_have_a_shoe()?;
        // Once cached, it stands beside the estimates that the run prints.
        self.add_distribution(context, &mut Solution::default())?;
        Ok(self.prepared(context)?.to_vec())
    }

    fn load(&mut self, prepared: &[u8]) -> Result<()> {
        self.player = Some(Player::new(&self.house, decode(prepared)?));
        Ok(())
    }

    fn play(&self, block: &mut Block) {
        let player = self.loaded_player();
        player.play(&self.house, &self.outcomes, block);
        if let Some(generator) = &self.generator {
            generator.play(&self.house, player.strategy(), block);
        }
    }

    fn play_paired(&self, block: &mut Block) {
        match self.generator {
            Some(_) => block.play_apart(1, |block| self.play(block)),
            None => (self.loaded_player()).play_paired(&self.house, &self.outcomes, block),
        }
    }

    fn estimate(&self, totals: &Totals, estimator: &mut Estimator) {
        estimates::estimate(&self.house, &self.outcomes, totals, estimator);
        if self.house.rules.distribution {
            wagers::estimate(&self.house, &self.outcomes, totals, estimator);
        }
        side::estimates::estimate(&self.house, totals, estimator);
        if let Some(generator) = &self.generator {
            generator::found::estimate(&generator.tallied(&self.house, totals), estimator);
        }
    }

    fn derived_tables(&self, totals: &Totals, estimates: &Estimates) -> Vec<Sheet> {
        let found = self.found(totals, estimates);
        let indices = found.as_deref().map(generator::found::sheet);
        let thresholds = side::estimates::thresholds(&self.house, estimates);
        indices.into_iter().chain(thresholds).collect()
    }

    fn solve(&self, context: &Context) -> Result<Solution> {
        if self.house.rules.penetration.is_some() {
            tracing::warn!(
                "`solve` deals from a fresh shoe; only `run` follows `penetration` and the count"
            );
        }
        let mut solution = solver::solve(&self.house, self.own_chart(), context)?;
        self.add_distribution(context, &mut solution)?;
        side::solve(&self.house, &mut solution)?;
        Ok(solution)
    }

    fn exact(&self, context: &Context) -> Result<Solution> {
        if self.house.rules.penetration.is_some() {
            return Err(Error::input(
                "no exact value is known for a shoe with a cut card",
            ));
        }
        self.house.rules.check_count_has_a_shoe()?;
        // The maths sheet of a run has the solver's charts.
        let is_drawn = !context.is_hurried() && !context.wants_only_values;
        let mut solution = match self.house.rules.distribution && is_drawn {
            true => solver::solve(&self.house, self.own_chart(), context)?,
            false => Solution::default(),
        };
        solution.values.retain(|exact| exact.name != "ev");
        solution.value("ev", self.strategy(&self.policy, context)?.1);
        self.add_distribution(context, &mut solution)?;
        side::solve(&self.house, &mut solution)?;
        Ok(solution)
    }

    fn figures(cases: &[Findings<'_, Self>]) -> Vec<Figure> {
        figures::figures(cases)
    }
}

impl Playable for Blackjack {
    fn dialogue(self, context: &Context) -> Box<dyn Dialogue> {
        Box::new(dialogue::Adviser::new(self, context))
    }
}
