//! A game whose type is forgotten, so that the rest of the program is compiled once.

use super::about::About;
use super::block::{Block, BlockSize};
use super::context::Context;
use super::definition::{Findings, Game};
use super::doubt::Doubt;
use super::extras::{Dialogue, Playable, Trainable, Training};
use super::figure::Figure;
use super::files::{Copies, Files};
use super::ramp::{Countable, FittedRamp, Limits};
use super::stream::PAIRED_KEY;
use crate::base::error::{Error, Result};
use crate::base::sheet::Sheet;
use crate::base::solution::Solution;
use crate::settings::section::Section;
use crate::stats::estimates::{Estimable, Estimates};
use crate::stats::estimator::Estimator;
use crate::stats::table::Table;
use crate::stats::tally::Groups;
use crate::stats::totals::Totals;
use serde_json::{Map, Value};
use std::any::Any;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::panic::RefUnwindSafe;

pub(crate) type Rules = Map<String, Value>;
type Review = fn(&Section, &Files) -> Vec<Doubt>;
type Converse = fn(Box<dyn AnyGame>, &Context) -> Box<dyn Dialogue>;
type Train = fn(Box<dyn AnyGame>, &Training<'_>, &Context) -> Result<Vec<Figure>>;
type FitRamp = fn(Box<dyn AnyGame>, &str, &Groups, Limits) -> Result<FittedRamp>;

/// The game of each case.
pub(crate) type Games = std::sync::Arc<[Box<dyn AnyGame>]>;

/// The keys under which the identity of a run-time game's case has the hashes of its code and of
/// its files. They count even where the default case has the same. No rule's name has a dot.
pub(crate) const CODE_KEY: &str = "game.code";
pub(crate) const FILES_KEY: &str = "game.files";

/// A game's line in the list that a binary or a library offers.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(crate) about: About,
    /// The revision that [`Entry::build`] builds: the oldest, unless a job or a file names another.
    pub(crate) sampler: u32,
    samplers: [u32; 2],
    /// Whether the games that it builds play on the same random numbers under any rules.
    pub(crate) is_paired: bool,
    /// For a game that is no part of the binary, the hash of the text that stands for its code.
    pub(crate) code: Option<&'static str>,
    /// For a function game that can be played, its description and source, which a result stores.
    pub(crate) own_files: Option<&'static Copies>,
    definition: &'static dyn Definition,
    /// What `build` may misread in a `[rules]` table, as it was written, and in its files.
    pub(crate) review: Option<Review>,
    /// Pairs of rules that take each other's place, so that `--set` of one removes the other.
    pub(crate) alternatives: &'static [[&'static str; 2]],
    pub(crate) dialogue: Option<Converse>,
    pub(crate) train: Option<Train>,
    pub(crate) fit_ramp: Option<FitRamp>,
}

/// What a game does before it has any one case's rules.
pub(super) trait Definition: Send + Sync + RefUnwindSafe {
    fn cases(&self, rules: &Section) -> Result<Vec<Rules>>;
    fn build(&self, rules: &Section, files: &Files, sampler: u32) -> Result<Box<dyn AnyGame>>;
    fn figures(&self, cases: &[AnyFindings<'_>]) -> Vec<Figure>;
}

impl Entry {
    /// The entry for the game `G`.
    pub const fn of<G: Game>() -> Self {
        assert!(
            G::OLDEST_SAMPLER <= G::SAMPLER,
            "`OLDEST_SAMPLER` is newer than `SAMPLER`"
        );
        Self {
            sampler: G::OLDEST_SAMPLER,
            samplers: [G::OLDEST_SAMPLER, G::SAMPLER],
            ..Self::new(G::ABOUT, None, &Compiled::<G>(PhantomData))
        }
    }

    /// The same, with the command `play`.
    pub const fn playable<G: Playable>() -> Self {
        Self {
            dialogue: Some(|game, context| {
                typed::<G>(game).dialogue(&context.of_game(G::ABOUT.name))
            }),
            ..Self::of::<G>()
        }
    }

    /// The same, with the commands `play` and `train`.
    pub const fn trainable<G: Trainable>() -> Self {
        Self {
            train: Some(|game, training, context| {
                typed::<G>(game).train(training, &context.of_game(G::ABOUT.name))
            }),
            ..Self::playable::<G>()
        }
    }

    pub(super) const fn new(
        about: About,
        code: Option<&'static str>,
        definition: &'static dyn Definition,
    ) -> Self {
        Self {
            about,
            sampler: 1,
            samplers: [1, 1],
            is_paired: false,
            code,
            own_files: None,
            definition,
            review: None,
            alternatives: &[],
            dialogue: None,
            train: None,
            fit_ramp: None,
        }
    }

    /// The same, with the command `ramp`.
    pub(crate) const fn countable<G: Countable>(self) -> Self {
        Self {
            fit_ramp: Some(|game, label, groups, limits| {
                typed::<G>(game).fit_ramp(label, groups, limits)
            }),
            ..self
        }
    }

    /// The same, with a review of the input.
    pub(crate) const fn reviewed_by(self, review: Review) -> Self {
        Self {
            review: Some(review),
            ..self
        }
    }

    /// The same, with pairs of rules that take each other's place.
    pub(crate) const fn with_alternatives(
        self,
        alternatives: &'static [[&'static str; 2]],
    ) -> Self {
        Self {
            alternatives,
            ..self
        }
    }

    /// The revisions that the game can play.
    pub(crate) fn samplers(&self) -> RangeInclusive<u32> {
        self.samplers[0]..=self.samplers[1]
    }

    /// The same game on that revision.
    pub(crate) fn with_sampler(self, sampler: u32) -> Result<Self> {
        if self.samplers().contains(&sampler) {
            return Ok(Self { sampler, ..self });
        }
        let offered = match self.samplers {
            [oldest, newest] if oldest == newest => format!("revision {oldest}"),
            [oldest, newest] => format!("revisions {oldest} to {newest}"),
        };
        let game = self.about.name;
        Err(Error::input(format!(
            "this playout has sampler {offered} of {game}, not {sampler}"
        )))
    }

    /// The same game, paired or not.
    pub(crate) fn paired(self, is_paired: bool) -> Self {
        Self { is_paired, ..self }
    }

    /// The cases that a `[rules]` table stands for, each with every key filled in.
    pub(crate) fn cases(&self, rules: &Section) -> Result<Vec<Rules>> {
        self.definition.cases(rules)
    }

    pub(crate) fn build(&self, rules: &Section, files: &Files) -> Result<Box<dyn AnyGame>> {
        let game = self.definition.build(rules, files, self.sampler)?;
        Ok(match self.is_paired {
            true => Box::new(Paired(game)),
            false => game,
        })
    }

    pub(crate) fn figures(&self, cases: &[AnyFindings<'_>]) -> Vec<Figure> {
        self.definition.figures(cases)
    }
}

impl std::fmt::Debug for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut entry = f.debug_struct("Entry");
        entry
            .field("about", &self.about)
            .field("samplers", &self.samplers())
            .finish_non_exhaustive()
    }
}

/// The definition of a game that implements [`Game`].
struct Compiled<G>(PhantomData<fn() -> G>);

impl<G: Game> Definition for Compiled<G> {
    fn cases(&self, rules: &Section) -> Result<Vec<Rules>> {
        let cases = G::cases(rules.parse()?).map_err(|error| rules.locate(error))?;
        Ok(cases.iter().map(to_map).collect())
    }

    fn build(&self, rules: &Section, files: &Files, sampler: u32) -> Result<Box<dyn AnyGame>> {
        let mut game = G::new(rules.parse()?, files).map_err(|error| rules.locate(error))?;
        game.use_sampler(sampler);
        Ok(Box::new(Erased(game)))
    }

    fn figures(&self, cases: &[AnyFindings<'_>]) -> Vec<Figure> {
        let typed = cases
            .iter()
            .map(|case| case.typed(|erased: &Erased<G>| &erased.0));
        G::figures(&typed.collect::<Vec<_>>())
    }
}

fn typed<G: Game>(game: Box<dyn Any>) -> G {
    let game: Box<dyn Any> = match game.downcast::<Paired>() {
        Ok(paired) => paired.0,
        Err(unpaired) => unpaired,
    };
    game.downcast::<Erased<G>>()
        .expect("an entry is handed its own game")
        .0
}

fn to_map(rules: &impl serde::Serialize) -> Map<String, Value> {
    match serde_json::to_value(rules).expect("rules are plain data") {
        Value::Object(map) => map,
        Value::Null => Map::new(),
        other => Map::from_iter([("rules".to_owned(), other)]),
    }
}

/// [`Findings`] for a game of any type.
pub(crate) struct AnyFindings<'a> {
    pub game: &'a dyn AnyGame,
    pub label: &'a str,
    pub estimates: &'a Estimates,
    pub totals: Option<&'a Totals>,
    pub solution: Option<&'a Solution>,
}

impl<'a> AnyFindings<'a> {
    /// The findings of the game that `unwrap` takes out of the type that the definition built.
    pub(super) fn typed<Built: Any, G>(&self, unwrap: fn(&Built) -> &G) -> Findings<'a, G> {
        let game: &'a dyn Any = self.game;
        let game: &'a dyn Any = match game.downcast_ref::<Paired>() {
            Some(paired) => paired.0.as_ref(),
            None => game,
        };
        Findings {
            game: unwrap(
                game.downcast_ref()
                    .expect("the cases of a result are of one game"),
            ),
            label: self.label,
            estimates: self.estimates,
            totals: self.totals,
            solution: self.solution,
        }
    }
}

/// [`Game`]'s methods, as a trait object can have them.
pub(crate) trait AnyGame: Estimable + Any + Send + Sync {
    fn identity(&self) -> Map<String, Value>;
    fn rule_in_words(&self, rule: &str, value: &Value) -> Option<String>;
    fn play(&self, block: &mut Block);
    fn play_paired(&self, block: &mut Block);
    fn block_size(&self) -> BlockSize;
    fn prepare(&self, context: &Context) -> Result<Vec<u8>>;
    fn load(&mut self, prepared: &[u8]) -> Result<()>;
    fn solve(&self, context: &Context) -> Result<Solution>;
    fn exact(&self, context: &Context) -> Result<Solution>;
    fn derived_tables(&self, _totals: &Totals, _estimates: &Estimates) -> Vec<Sheet> {
        Vec::new()
    }
    fn heeds_sampler(&self) -> bool {
        true
    }
}

/// Keeps [`AnyGame`]'s method names off the game's own type, where they would clash with
/// [`Game`]'s.
struct Erased<G>(G);

impl<G: Game> AnyGame for Erased<G> {
    fn identity(&self) -> Map<String, Value> {
        to_map(&self.0.identity())
    }
    fn rule_in_words(&self, rule: &str, value: &Value) -> Option<String> {
        self.0.rule_in_words(rule, value)
    }
    fn play(&self, block: &mut Block) {
        self.0.play(block);
    }
    fn play_paired(&self, block: &mut Block) {
        self.0.play_paired(block);
    }
    fn block_size(&self) -> BlockSize {
        self.0.block_size()
    }
    fn prepare(&self, context: &Context) -> Result<Vec<u8>> {
        self.0.prepare(&context.of_game(G::ABOUT.name))
    }
    fn load(&mut self, prepared: &[u8]) -> Result<()> {
        self.0.load(prepared)
    }
    fn solve(&self, context: &Context) -> Result<Solution> {
        self.0.solve(&context.of_game(G::ABOUT.name))
    }
    fn exact(&self, context: &Context) -> Result<Solution> {
        self.0.exact(&context.of_game(G::ABOUT.name))
    }
    fn derived_tables(&self, totals: &Totals, estimates: &Estimates) -> Vec<Sheet> {
        self.0.derived_tables(totals, estimates)
    }
    fn heeds_sampler(&self) -> bool {
        self.0.heeds_sampler()
    }
}

impl<G: Game> Estimable for Erased<G> {
    fn tables(&self) -> Vec<Table> {
        self.0.tables()
    }
    fn estimate(&self, totals: &Totals, estimator: &mut Estimator) {
        self.0.estimate(totals, estimator);
    }
}

/// A game of a paired job. Its identity says so, which gives it the key that all paired cases
/// share, and keeps its games from ever being added to unpaired ones.
struct Paired(Box<dyn AnyGame>);

impl AnyGame for Paired {
    fn identity(&self) -> Map<String, Value> {
        let mut identity = self.0.identity();
        identity.insert(PAIRED_KEY.to_owned(), true.into());
        identity
    }
    fn rule_in_words(&self, rule: &str, value: &Value) -> Option<String> {
        self.0.rule_in_words(rule, value)
    }
    fn play(&self, block: &mut Block) {
        self.play_paired(block);
    }
    fn play_paired(&self, block: &mut Block) {
        self.0.play_paired(block);
    }
    fn block_size(&self) -> BlockSize {
        BlockSize::PAIRED
    }
    fn prepare(&self, context: &Context) -> Result<Vec<u8>> {
        self.0.prepare(context)
    }
    fn load(&mut self, prepared: &[u8]) -> Result<()> {
        self.0.load(prepared)
    }
    fn solve(&self, context: &Context) -> Result<Solution> {
        self.0.solve(context)
    }
    fn exact(&self, context: &Context) -> Result<Solution> {
        self.0.exact(context)
    }
    fn derived_tables(&self, totals: &Totals, estimates: &Estimates) -> Vec<Sheet> {
        self.0.derived_tables(totals, estimates)
    }
    fn heeds_sampler(&self) -> bool {
        self.0.heeds_sampler()
    }
}

impl Estimable for Paired {
    fn tables(&self) -> Vec<Table> {
        self.0.tables()
    }
    fn estimate(&self, totals: &Totals, estimator: &mut Estimator) {
        self.0.estimate(totals, estimator);
    }
}
