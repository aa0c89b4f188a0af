//! The trait that a game implements.

use super::about::About;
use super::block::{Block, BlockSize};
use super::context::Context;
use super::figure::Figure;
use super::files::Files;
use crate::base::error::{Error, Result};
use crate::base::sheet::Sheet;
use crate::base::solution::Solution;
use crate::stats::estimates::Estimates;
use crate::stats::estimator::Estimator;
use crate::stats::table::Table;
use crate::stats::totals::Totals;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// One game under one set of rules.
///
/// A game sees a random stream and its counters, and describes its tables, estimates and figures
/// as data. Ranks, threads, files and the terminal are the engine's business.
pub trait Game: Sized + Send + Sync + 'static {
    /// The game's name, and the meanings of its rules and estimates.
    const ABOUT: About;

    /// The newest revision of the way from random bytes to games, which `new` writes into a job.
    /// Raise it whenever [`Game::play`] would count anything differently for the same stream.
    const SAMPLER: u32 = 1;

    /// The oldest revision that the game still plays, which a job without `sampler` gets. Leave it
    /// at 1 when you raise [`Game::SAMPLER`], and every published job keeps its digest.
    const OLDEST_SAMPLER: u32 = Self::SAMPLER;

    /// The keys of `[rules]`. Give the type `#[serde(default, deny_unknown_fields)]`. A result
    /// resumes only under the defaults that it began with, though rules may be added.
    type Rules: Default + Serialize + DeserializeOwned;

    /// Checks the rules and reads the files that they name. Every command calls this, for every
    /// case, so slow work belongs in [`Game::prepare`].
    fn new(rules: Self::Rules, files: &Files) -> Result<Self>;

    /// The rules that bear on simulation, as a struct or map, with presets expanded and files
    /// replaced by their content or its hash. Its keys that differ from the default game's
    /// identify the experiment and key its streams.
    fn identity(&self) -> impl Serialize;

    /// The tables that [`Game::play`] counts in. A table is known by its place in this list.
    fn tables(&self) -> Vec<Table>;

    /// Plays exactly `block.games` games, each to its end, and counts them. The counts may depend
    /// on the stream and the rules alone.
    fn play(&self, block: &mut Block);

    /// Plays a block of a job with `paired = true`, whose cases all get the same blocks and
    /// streams. A game's random numbers must not depend on how many the games before it drew. The
    /// default sees to that by calling [`Game::play`] for one game at a time, so replace it only
    /// for speed. Part of the sampler.
    fn play_paired(&self, block: &mut Block) {
        block.play_apart(1, |block| self.play(block));
    }

    /// Derives the estimates from the counts. It must name the same estimates in the same order
    /// whatever the counts are, even none: error bars come from calling it on parts of the run.
    fn estimate(&self, totals: &Totals, estimator: &mut Estimator);

    /// Takes the revision to play, from [`Game::OLDEST_SAMPLER`] to [`Game::SAMPLER`], right after
    /// [`Game::new`].
    fn use_sampler(&mut self, _revision: u32) {}

    /// Whether the revisions play these rules differently. If not, `run` suggests no newer one.
    fn heeds_sampler(&self) -> bool {
        true
    }

    /// How many games a block holds. Part of the sampler.
    fn block_size(&self) -> BlockSize {
        BlockSize::new(1, 4096)
    }

    /// Splits rules that stand for several cases, such as a tournament, into those cases.
    fn cases(rules: Self::Rules) -> Result<Vec<Self::Rules>> {
        Ok(vec![rules])
    }

    /// What a rule's `value` means, where it can be mistaken: "one weighted die with 3 faces".
    /// `run` and `solve` begin by stating each rule that differs from its default, with these
    /// words.
    fn rule_in_words(&self, _rule: &str, _value: &Value) -> Option<String> {
        None
    }

    /// Slow work that a simulation needs, such as solving for a strategy. It runs on one rank, and
    /// each rank that plays the case gets the bytes through [`Game::load`].
    fn prepare(&self, _context: &Context) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    /// Takes what [`Game::prepare`] made, before the first block is played.
    fn load(&mut self, _prepared: &[u8]) -> Result<()> {
        Ok(())
    }

    /// The exact answers, for `solve`.
    fn solve(&self, _context: &Context) -> Result<Solution> {
        Err(
            Error::input(format!("{} has no exact solver", Self::ABOUT.name))
                .hint("`run` estimates its odds by simulation"),
        )
    }

    /// The true values of this case's estimates, under the same names, where they are known.
    /// An [`Error::input`] means that none is.
    fn exact(&self, context: &Context) -> Result<Solution> {
        self.solve(context)
    }

    /// Tables that are worked out from a run, which `--table` prints as it does the counters. It
    /// must name the same tables even if there are no `estimates`.
    fn derived_tables(&self, _totals: &Totals, _estimates: &Estimates) -> Vec<Sheet> {
        Vec::new()
    }

    /// The charts and summaries of all the cases of one result.
    fn figures(_cases: &[Findings<'_, Self>]) -> Vec<Figure> {
        Vec::new()
    }
}

/// All that is known about one case, for [`Game::figures`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Findings<'a, G> {
    /// The game under this case's rules. [`Game::load`] has not been called.
    pub game: &'a G,
    /// What sets the case apart, as in `players = 2, until = all`. Empty for a lone case.
    pub label: &'a str,
    /// The estimates of a run, or the exact values of a solved job.
    pub estimates: &'a Estimates,
    /// The counts of a run. `None` for a solved job.
    pub totals: Option<&'a Totals>,
    /// [`Game::solve`]'s answer for a solved job; [`Game::exact`]'s, if any, for a run.
    pub solution: Option<&'a Solution>,
}
