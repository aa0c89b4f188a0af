//! What a game implements, and everything that it is handed.

mod context;
mod erased;
mod figure;
mod files;
mod solution;

pub use context::Context;
pub use erased::Entry;
pub(crate) use erased::{AnyFindings, AnyGame};
pub(crate) use figure::Drawing;
pub use figure::{Figure, Grid, HeatMap, Mark, Plot, Point, Series, Tile, Tone};
pub use files::Files;
pub(crate) use files::{Copies, looks_like_a_path};
pub use solution::{Datum, Sheet, Solution};

use crate::{Block, BlockSize, Error, Estimates, Estimator, Result, Table, Totals};
use serde::{Serialize, de::DeserializeOwned};
use std::path::Path;

/// One game under one set of rules.
///
/// A game sees a random stream and its counters, and describes its tables, estimates and figures
/// as data. Ranks, threads, files and the terminal are the engine's business.
pub trait Game: Sized + Send + Sync + 'static {
    /// The game's name, manual, presets and built-in jobs.
    const ABOUT: About;

    /// The revision of the way from random bytes to games. Raise it whenever [`Game::play`] would
    /// count anything differently for the same stream.
    const SAMPLER: u32 = 1;

    /// The keys of `[rules]`. Give the type `#[serde(default, deny_unknown_fields)]`.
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
    /// on the stream and the rules alone, never on `block.cpu`.
    fn play(&self, block: &mut Block);

    /// Derives the estimates from the counts. It must name the same estimates in the same order
    /// whatever the counts are, even none: error bars come from calling it on parts of the run.
    fn estimate(&self, totals: &Totals, estimator: &mut Estimator);

    /// How many games a block holds. Part of the sampler.
    fn block_size(&self) -> BlockSize {
        BlockSize::new(1, 4096)
    }

    /// Splits rules that stand for several cases, such as a tournament, into those cases.
    fn cases(rules: Self::Rules) -> Result<Vec<Self::Rules>> {
        Ok(vec![rules])
    }

    /// Slow work that a simulation needs, such as solving for a strategy. It runs once, on rank 0,
    /// and every rank gets the bytes through [`Game::load`].
    fn prepare(&self, _context: &Context) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    /// Takes what [`Game::prepare`] made, before the first block is played.
    fn load(&mut self, _prepared: &[u8]) -> Result<()> {
        Ok(())
    }

    /// The exact answers, for `solve`.
    fn solve(&self, _context: &Context) -> Result<Solution> {
        Err(Error::input(format!("{} has no exact solver", Self::ABOUT.name))
            .hint("`run` estimates its odds by simulation"))
    }

    /// The true values of this case's estimates, under the same names, where they are known.
    /// An [`Error::input`] means that none is.
    fn exact(&self, context: &Context) -> Result<Solution> {
        self.solve(context)
    }

    /// The charts and summaries of all the cases of one result.
    fn figures(_cases: &[Findings<'_, Self>]) -> Vec<Figure> {
        Vec::new()
    }

    /// The other side of `play`: an opponent or an adviser.
    fn dialogue(self, _context: &Context) -> Result<Box<dyn Dialogue>> {
        Err(Error::input(format!("{} cannot be played at the terminal", Self::ABOUT.name)))
    }

    /// Learns a strategy, for `train`, and returns what is worth showing about it.
    fn train(&self, _training: &Training<'_>, _context: &Context) -> Result<Vec<Figure>> {
        Err(Error::input(format!("{} has no strategy to learn", Self::ABOUT.name)))
    }
}

/// What `games` and `new` say about a game, and the files that are built into the binary.
/// `..About::BLANK` fills in what a game leaves out.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// The value of a job's `game` key.
    pub name: &'static str,
    /// The question that the game answers, in a line.
    pub summary: &'static str,
    /// Each key of `[rules]`, with its meaning and values.
    pub rules: &'static [(&'static str, &'static str)],
    /// Each estimate, or pattern of estimates, with its meaning.
    pub estimates: &'static [(&'static str, &'static str)],
    /// The names that `from` takes, each with the text of its rule file.
    pub presets: &'static [(&'static str, &'static str)],
    /// The names that `JOB` takes, each with the text of its job file.
    pub jobs: &'static [(&'static str, &'static str)],
}

impl About {
    /// Nothing to say.
    pub const BLANK: Self =
        Self { name: "", summary: "", rules: &[], estimates: &[], presets: &[], jobs: &[] };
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

/// A conversation at the prompt. The game words it; the command line reads and prints it.
pub trait Dialogue {
    /// What to say before the first prompt.
    fn greeting(&mut self) -> String;
    /// The prompt for the next line.
    fn prompt(&self) -> String;
    /// Answers a line, or returns `None` to end the conversation.
    fn answer(&mut self, line: &str) -> Option<String>;
    /// Whether the last answer was the final one.
    fn is_over(&self) -> bool {
        false
    }
}

/// A request to learn a strategy.
#[derive(Debug)]
pub struct Training<'a> {
    pub(crate) settings: &'a crate::job::Section,
    pub(crate) out: &'a Path,
}

impl Training<'_> {
    /// The job's `[train]` table.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T> {
        self.settings.parse()
    }

    /// What [`Training::save`] last stored, to resume from.
    pub fn saved(&self) -> Result<Option<Vec<u8>>> {
        match std::fs::read(self.out) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::input(format!("cannot read {}: {error}", self.out.display()))),
        }
    }

    /// Replaces the output file, whole or not at all.
    pub fn save(&self, bytes: &[u8]) -> Result<()> {
        crate::store::write_whole(self.out, bytes)
    }
}
