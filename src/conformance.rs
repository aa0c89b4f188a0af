//! The checks that every game must pass, for use in tests.

use crate::base::error::Result;
use crate::base::solution::Solution;
use crate::engine::blocks::{BlockPlayer, group_of};
use crate::game::context::Context;
use crate::game::cpu::Cpu;
use crate::game::definition::Game;
use crate::game::entry::{AnyFindings, AnyGame, Entry};
use crate::game::files::Copies;
use crate::job::load::{Job, Source};
use crate::job::overrides::{Learned, Overrides};
use crate::stats::estimates::{Estimate, Estimates};
use crate::stats::tally::{Groups, Tally};
use crate::stats::totals::Totals;
use std::collections::BTreeSet;

/// A seeded estimate may lie this many standard errors from its exact value.
const TOLERATED_ERRORS: f64 = 4.5;

/// A paired game may be many times slower, so so many times fewer are played, down to a floor.
const FEWER_PAIRED: u64 = 32;
const LEAST_PAIRED: u64 = 200;

/// Checks the game `G` under its default rules and under each of `variants`, playing `games` games
/// of each on every sampler revision.
///
/// A variant is the text of a `[rules]` table. Between them they must set every rule.
///
/// - The counters are the same in whatever order the blocks are played, on every [`Cpu`].
/// - The estimates agree with [`Game::exact`], and the figures can be drawn.
/// - No exact value is missing: the game has some, each is a number, and the default rules'
///   solution names at least one estimate.
/// - No error bar is missing: an estimate that has an exact value, or is a headline, has one under
///   some variant. One that never varies needs none.
/// - With `paired = true`, on fewer games, the counters are again the same in any order and on
///   every [`Cpu`], and agree with the exact values.
/// - Every rule changes some result, and [`About::rules`](crate::About::rules) describes it.
///
/// # Panics
///
/// If a check fails.
pub fn check<G: Game>(games: u64, variants: &[&str]) {
    assert!(
        check_all::<G>(games, variants).has_exact_value,
        "no estimate has an exact value: give one in `Game::solve`, or call `check_unsolved`"
    );
}

/// [`check`] for a game that may have no exact value at all.
///
/// # Panics
///
/// If any other check fails.
pub fn check_unsolved<G: Game>(games: u64, variants: &[&str]) {
    check_all::<G>(games, variants);
}

/// What the variants have shown between them.
#[derive(Default)]
struct Evidence {
    has_exact_value: bool,
    needing_error_bars: BTreeSet<String>,
    with_error_bars: BTreeSet<String>,
}

fn check_all<G: Game>(games: u64, variants: &[&str]) -> Evidence {
    let known = [Entry::of::<G>()];
    for (name, text) in G::ABOUT.jobs {
        // A job that trains a strategy names a file that it has yet to make.
        let learned = Learned {
            names: vec![format!("{name}.net")],
            path: None,
        };
        let overrides = Overrides {
            learned: Some(learned),
            ..Overrides::default()
        };
        sure(
            name,
            Job::load(
                &Source::of_text(name, text),
                &overrides,
                &known,
                Copies::new(),
            ),
        );
    }
    for (name, _) in G::ABOUT.presets {
        sure(name, load::<G>(&format!("from = {name:?}")));
    }
    let mut evidence = Evidence::default();
    for sampler in known[0].samplers() {
        check_sampler::<G>(sampler, games, variants, &mut evidence);
    }
    let lacking = Vec::from_iter(
        evidence
            .needing_error_bars
            .difference(&evidence.with_error_bars),
    );
    assert!(
        lacking.is_empty(),
        "no variant gives these estimates an error bar in {games} games: {lacking:?}"
    );
    evidence
}

fn check_sampler<G: Game>(sampler: u32, games: u64, variants: &[&str], evidence: &mut Evidence) {
    let default = Trial::new::<G>("", sampler, games);
    let described: BTreeSet<&str> = G::ABOUT.rules.iter().map(|rule| rule.0).collect();
    let keys: BTreeSet<&str> = default.job.experiment.cases[0]
        .rules
        .keys()
        .map(String::as_str)
        .collect();
    assert_eq!(
        described, keys,
        "`About::rules` must describe the keys of `Rules`"
    );

    let mut idle = keys;
    default.check::<G>("", evidence);
    for variant in variants {
        let trial = Trial::new::<G>(variant, sampler, games);
        trial.check::<G>(variant, evidence);
        let written: toml::Table = variant.parse().expect("a variant that loads is TOML");
        idle.retain(|key| !written.contains_key(*key) || !trial.depends_on::<G>(key, &written));
    }
    assert!(
        idle.is_empty(),
        "no variant shows that these rules change a result: {idle:?}"
    );
}

/// The estimates from `games` games under `rules`, the text of a `[rules]` table, with their exact
/// values. They are those of `run` with seed 0.
#[cfg(test)]
pub(crate) fn simulate<G: Game>(rules: &str, games: u64) -> Result<Estimates> {
    simulate_on::<G>(rules, G::OLDEST_SAMPLER, games)
}

/// The same on that revision of the sampler.
#[cfg(test)]
pub(crate) fn simulate_on<G: Game>(rules: &str, sampler: u32, games: u64) -> Result<Estimates> {
    let mut job = load_on::<G>(rules, sampler, false)?;
    let key =
        crate::game::stream::stream_key(G::ABOUT.name, job.seed, &job.experiment.cases[0].identity);
    let game = ready(&mut job)?;
    let groups = play(game, &key, games, Cpu::chosen()?, false);
    let mut estimates = Estimates::of_run(game, &groups)?;
    estimates.set_exact(&game.exact(&Context::default()).unwrap_or_default());
    Ok(estimates)
}

/// What `solve` gives under `rules`, the text of a `[rules]` table.
#[cfg(test)]
pub(crate) fn solve<G: Game>(rules: &str) -> Result<Solution> {
    load::<G>(rules)?.games[0].solve(&Context::default())
}

fn load<G: Game>(rules: &str) -> Result<Job> {
    load_on::<G>(rules, G::OLDEST_SAMPLER, false)
}

fn load_on<G: Game>(rules: &str, sampler: u32, is_paired: bool) -> Result<Job> {
    let text = format!(
        "game = {:?}\nsampler = {sampler}\npaired = {is_paired}\n[rules]\n{rules}",
        G::ABOUT.name
    );
    Job::load(
        &Source::of_text(G::ABOUT.name, &text),
        &Overrides::default(),
        &[Entry::of::<G>()],
        Copies::new(),
    )
}

fn ready(job: &mut Job) -> Result<&dyn AnyGame> {
    let prepared = job.games[0].prepare(&Context::default())?;
    job.games[0].load(&prepared)?;
    Ok(job.games[0].as_ref())
}

fn sure<T>(what: &str, result: Result<T>) -> T {
    result.unwrap_or_else(|error| panic!("`{what}`: {error}"))
}

/// Plays each block alone and in order, or else as a worker might: backwards, and a group at a time
/// in the same counters.
fn play(game: &dyn AnyGame, key: &[u8; 32], games: u64, cpu: Cpu, is_rearranged: bool) -> Groups {
    let mut blocks: Vec<u64> = (0..=game.block_size().whole_blocks(games - 1)).collect();
    if is_rearranged {
        blocks.sort_by_key(|&block| (group_of(block), std::cmp::Reverse(block)));
    }
    let (mut player, mut groups) = (BlockPlayer::new(game, *key, cpu), Groups::default());
    for together in blocks.chunk_by(|&a, &b| is_rearranged && group_of(a) == group_of(b)) {
        let tally = player.play_together(together.iter().copied(), games);
        sure("adding", groups.0[group_of(together[0])].add(&tally));
    }
    groups
}

fn check_solution(rules: &str, solution: &Solution, estimates: &Estimates) {
    let mut named = estimates
        .iter()
        .filter(|estimate| solution.get(&estimate.name).is_some())
        .peekable();
    // Under other rules, a solver may find only what is not estimated.
    let are_default = rules.is_empty();
    assert!(
        !are_default || solution.values.is_empty() || named.peek().is_some(),
        "no exact value of the default rules has the name of an estimate: {:?}",
        Vec::from_iter(solution.values.iter().map(|exact| &exact.name))
    );
    for estimate in named {
        assert!(
            estimate.exact.is_some() || estimate.value.is_none(),
            "`{rules}`: the exact value of `{}` is not a number",
            estimate.name
        );
    }
}

impl Evidence {
    /// Holds an estimate against its exact value, and notes what it has and what it lacks.
    fn weigh(&mut self, rules: &str, estimate: &Estimate) {
        let name = &estimate.name;
        self.has_exact_value |= estimate.exact.is_some();
        if estimate.exact.is_some() || estimate.headline.is_some() {
            self.needing_error_bars.insert(name.clone());
        }
        let (Some(value), Some(exact)) = (estimate.value, estimate.exact) else {
            self.with_error_bars
                .extend(estimate.se.map(|_| name.clone()));
            return;
        };
        let never_varies = (value - exact).abs() <= 1e-12 * exact.abs().max(1.0);
        let distance = estimate.distance(exact).or(never_varies.then_some(0.0));
        let Some(distance) = distance else {
            panic!(
                "`{rules}`: `{name}` is {value} with no error bar, but its exact value is {exact}"
            );
        };
        assert!(
            distance < TOLERATED_ERRORS,
            "`{rules}`: {distance:.1} standard errors from the truth: {estimate:?}"
        );
        self.with_error_bars.insert(name.clone());
    }
}

/// One variant, played on the same stream as all the others so that only the rules set them apart.
struct Trial {
    job: Job,
    games: u64,
    groups: Groups,
}

impl Trial {
    const KEY: [u8; 32] = [7; 32];

    fn new<G: Game>(rules: &str, sampler: u32, games: u64) -> Self {
        Self::of_job(
            rules,
            sure(rules, load_on::<G>(rules, sampler, false)),
            games,
        )
    }

    fn of_job(rules: &str, mut job: Job, games: u64) -> Self {
        let groups = play(
            sure(rules, ready(&mut job)),
            &Self::KEY,
            games,
            sure(rules, Cpu::chosen()),
            false,
        );
        Self { job, games, groups }
    }

    fn game(&self) -> &dyn AnyGame {
        self.job.games[0].as_ref()
    }

    fn check_order(&self, rules: &str) {
        for cpu in Cpu::available() {
            let again = play(self.game(), &Self::KEY, self.games, cpu, true);
            assert!(
                again == self.groups,
                "`{rules}`: the counters differ on the {} path, with the blocks in reverse order \
                 and sharing their counters",
                cpu.name()
            );
        }
    }

    fn check<G: Game>(&self, rules: &str, evidence: &mut Evidence) {
        self.check_order(rules);
        let solution = match self.game().exact(&Context::default()) {
            Err(error) if error.is_input() => None,
            solution => Some(sure(rules, solution)),
        };
        let mut estimates = sure(rules, Estimates::of_run(self.game(), &self.groups));
        if let Some(solution) = &solution {
            estimates.set_exact(solution);
            check_solution(rules, solution, &estimates);
        }
        estimates
            .iter()
            .for_each(|estimate| evidence.weigh(rules, estimate));
        // A run in progress may have played nothing yet.
        for tally in [sure(rules, self.groups.total()), Tally::default()] {
            let totals = Totals::new(&self.game().tables().into(), &tally);
            let case = AnyFindings {
                game: self.game(),
                label: "",
                estimates: &estimates,
                totals: Some(&totals),
                solution: solution.as_ref(),
            };
            self.job.entry.figures(&[case]);
        }
        self.check_paired::<G>(rules, &solution.unwrap_or_default());
    }

    fn check_paired<G: Game>(&self, rules: &str, solution: &Solution) {
        let job = sure(rules, load_on::<G>(rules, self.job.entry.sampler, true));
        let games = (self.games / FEWER_PAIRED)
            .max(LEAST_PAIRED)
            .min(self.games);
        let rules = &format!("paired = true, {rules}");
        let paired = Self::of_job(rules, job, games);
        paired.check_order(rules);
        let mut estimates = sure(rules, Estimates::of_run(paired.game(), &paired.groups));
        estimates.set_exact(solution);
        let settled = estimates.iter().filter(|estimate| estimate.is_settled());
        settled.for_each(|estimate| Evidence::default().weigh(rules, estimate));
    }

    /// Whether leaving `key` out of the rules is refused, or changes the cases, counters or
    /// solution.
    fn depends_on<G: Game>(&self, key: &str, written: &toml::Table) -> bool {
        let mut rest = written.clone();
        rest.remove(key);
        let rest = rest.to_string();
        if load::<G>(&rest).is_err() {
            return true;
        }
        let other = Self::new::<G>(&rest, self.job.entry.sampler, self.games);
        if other.groups != self.groups {
            let [ours, theirs] =
                [self, &other].map(|trial| &trial.job.experiment.cases[0].identity);
            assert_ne!(
                ours, theirs,
                "`{key}` changes the counters, so it must change `Game::identity`"
            );
            return true;
        }
        let solve = |trial: &Self| trial.game().solve(&Context::default()).ok();
        other.job.games.len() != self.job.games.len() || solve(&other) != solve(self)
    }
}
