//! Finds a job, reads it, and builds its cases.

use super::experiment::{self, Case, Experiment, find_game};
use super::overrides::Overrides;
use super::review::Review;
use super::rules::RuleFiles;
use super::stop::{self, Stop};
use super::{HEADER, SECTIONS, document, embedded, hints, sweep};
use crate::base::binary::program;
use crate::base::error::{Error, Result, suggest};
use crate::base::words::shell_word;
use crate::game::entry::{AnyGame, Entry};
use crate::game::files::{Copies, Files};
use crate::game::function::script::GameScript;
use crate::settings::section::{BUILT_IN_JOB, Section};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

const HDF5_SIGNATURE: &[u8] = b"\x89HDF\r\n";

/// The text of a job, and where it came from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The default name of its result, without an ending.
    pub name: String,
    place: String,
    pub folder: PathBuf,
    text: String,
}

impl Source {
    /// The file at `job`, or else the built-in job of that name, or else a game under its default
    /// rules.
    pub fn find(job: &str, known: &[Entry]) -> Result<Self> {
        if let Some(script) = GameScript::named(job) {
            let text = format!("game = {}", toml::Value::from(job));
            return Ok(Self::of_text(script.name(), &text));
        }
        let path = Path::new(job);
        // A game of one's own is often built into a program of the same name.
        let is_a_program = is_program(path);
        if path.exists() && !path.is_dir() && !is_a_program {
            let files = Files::default();
            if files
                .bytes(job)?
                .windows(HDF5_SIGNATURE.len())
                .any(|bytes| bytes == HDF5_SIGNATURE)
            {
                return Err(
                    Error::input(format!("{job} is a result, not a job")).hint(format!(
                        "`{} show {}` prints it",
                        program(),
                        shell_word(job)
                    )),
                );
            }
            return Ok(Self {
                name: path
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                place: job.to_owned(),
                folder: path.parent().map(Path::to_owned).unwrap_or_default(),
                text: files.text(job)?,
            });
        }
        let built_in = known.iter().flat_map(|entry| entry.about.jobs);
        if let Some((name, text)) = built_in
            .clone()
            .find(|(name, _)| name.eq_ignore_ascii_case(job))
        {
            return Ok(Self::of_text(name, text));
        }
        let game = find_game(known, job).map_err(|_| {
            let hint = suggest(
                job,
                built_in.map(|job| job.0),
                format!(
                    "`{0} games` lists the built-in jobs, and `{0} new GAME` writes one",
                    program()
                ),
            );
            let cause = if is_a_program {
                format!("`{job}` is a program, not a job")
            } else {
                format!("`{job}` is neither a job file nor a built-in job")
            };
            Error::input(cause).hint(hint)
        })?;
        Ok(Self::of_defaults(game))
    }

    pub fn of_defaults(game: Entry) -> Self {
        Self::of_text(game.about.name, &format!("game = {:?}", game.about.name))
    }

    pub fn of_text(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            place: format!("{BUILT_IN_JOB}{name}"),
            folder: PathBuf::new(),
            text: text.to_owned(),
        }
    }
}

/// Whether `path` is an executable of Linux or macOS. A pipe is left unread.
fn is_program(path: &Path) -> bool {
    const SIGNATURES: [&[u8; 4]; 2] = [b"\x7fELF", b"\xcf\xfa\xed\xfe"];
    let mut start = [0; 4];
    let mut read = || std::fs::File::open(path)?.read_exact(&mut start);
    path.is_file() && read().is_ok() && SIGNATURES.contains(&&start)
}

/// A job that has been checked, with a game for each of its cases.
pub(crate) struct Job {
    pub entry: Entry,
    pub seed: u64,
    pub experiment: Experiment,
    pub games: Vec<Box<dyn AnyGame>>,
    pub stop: Stop,
    pub checkpoint_every: Duration,
    pub train: Section,
    pub review: Review,
    resolved: Map<String, Value>,
}

impl Job {
    /// Reads a new job. `copies` stand in for files that it names and that are gone.
    pub fn load(
        source: &Source,
        overrides: &Overrides,
        known: &[Entry],
        copies: Copies,
    ) -> Result<Self> {
        let job = Self::read(source, overrides, known, copies)?;
        job.review.check()?;
        job.review.warn();
        Ok(job)
    }

    /// The same, leaving it to the caller to act on the job's review.
    pub fn read(
        source: &Source,
        overrides: &Overrides,
        known: &[Entry],
        copies: Copies,
    ) -> Result<Self> {
        let mut job = document::parse(&source.text, &source.place)?;
        let files = match embedded::read(&job.take_table("files")?)? {
            embedded if embedded.is_empty() => Files::beside(&source.folder, copies),
            embedded => Files::only_copies(embedded),
        };
        overrides.apply(&mut job, &files)?;
        let [rules, sweep, stop, checkpoint, train] =
            ["rules", "sweep", "stop", "checkpoint", "train"].map(|key| job.take_table(key));
        let (rules, sweep, mut stop_section, checkpoint, train) =
            (rules?, sweep?, stop?, checkpoint?, train?);
        let (entry, seed) = header(&job, known, &source.folder)?;

        let mut stop = Stop::parse(&stop_section)?;
        if overrides.games.is_some() || overrides.time.is_some() {
            stop = Stop {
                games: overrides.games,
                launch_time: overrides.time,
                ..Stop::default()
            };
            stop_section.values = overrides
                .games
                .iter()
                .map(|&games| ("games".to_owned(), games.into()))
                .collect();
        }
        let checkpoint_every = stop::checkpoint_interval(&checkpoint)?;

        let rule_files = RuleFiles::new(entry, &files);
        let (mut cases, mut games, review) =
            build_cases(entry, &rule_files, [&rules, &sweep], &files, overrides)?;
        sweep::warn_of_lost_edits(&rules, &sweep);
        if overrides.first_case_only {
            cases.truncate(1);
            games.truncate(1);
        }
        if let Some((key, estimate)) = stop.estimate() {
            games
                .iter()
                .try_for_each(|game| check_estimate(game.as_ref(), estimate, entry))
                .map_err(|error| stop_section.blame(key, error))?;
        }

        // A sweep may replace `from`, so only a job with none can have it written out.
        let rules = if sweep.values.contains_key("from") || sweep.values.contains_key("with") {
            rules
        } else {
            rule_files.stack(vec![rules], &mut Vec::new())?
        };
        let mut resolved = Map::from_iter(HEADER.map(str::to_owned).into_iter().zip([
            json!(entry.about.name),
            json!(seed),
            json!(entry.sampler),
        ]));
        if entry.is_paired {
            resolved.insert("paired".to_owned(), true.into());
        }
        for (name, section) in
            SECTIONS
                .into_iter()
                .zip([&rules, &sweep, &stop_section, &checkpoint, &train])
        {
            if !section.values.is_empty() {
                resolved.insert(name.to_owned(), section.values.clone().into());
            }
        }
        let mut files = files.into_copies();
        files.extend(entry.own_files.cloned().unwrap_or_default());
        let experiment = Experiment {
            game: entry.about.name.to_owned(),
            sampler: entry.sampler,
            cases,
            files,
        };
        Ok(Self {
            entry,
            seed,
            experiment,
            games,
            stop,
            checkpoint_every,
            train,
            review,
            resolved,
        })
    }

    /// A game under its default rules.
    pub fn of_defaults(game: Entry) -> Result<Self> {
        Self::load(
            &Source::of_defaults(game),
            &Overrides::default(),
            &[game],
            Copies::new(),
        )
    }

    /// Says so if the game has a later revision, which a new result might as well use.
    pub fn mention_newer_sampler(&self) {
        let (game, newest) = (self.entry.about.name, *self.entry.samplers().end());
        if self.entry.sampler < newest && self.games.iter().any(|game| game.heeds_sampler()) {
            tracing::info!(
                "{game} has a faster sampler, revision {newest}: to start a new result on it, put \
                 sampler = {newest} in the job"
            );
        }
    }

    /// Has the job's text name its game otherwise: by a script.
    pub fn rename_game(&mut self, name: &str) {
        self.resolved.insert("game".to_owned(), name.into());
    }

    /// The job as TOML, with its overrides applied.
    pub fn text(&self) -> String {
        toml::to_string(&self.resolved).expect("what was read from TOML can be written as TOML")
    }

    /// The same, with a copy of every file that it names.
    pub fn standalone_text(&self) -> String {
        let files = embedded::write(&self.experiment.files);
        let copies =
            toml::to_string(&json!({ "files": files })).expect("text can be written as TOML");
        if files.is_empty() {
            self.text()
        } else {
            format!("{}\n{copies}", self.text())
        }
    }
}

fn header(job: &Section, known: &[Entry], folder: &Path) -> Result<(Entry, u64)> {
    #[derive(serde::Deserialize)]
    struct Header {
        game: Option<String>,
        #[serde(default)]
        seed: u64,
        sampler: Option<u32>,
        #[serde(default)]
        paired: bool,
    }
    if let Some(key) = job
        .values
        .keys()
        .find(|key| !HEADER.contains(&key.as_str()))
    {
        let hint = suggest(
            key,
            HEADER.into_iter().chain(SECTIONS),
            "a game's own keys go under `[rules]`, and limits under `[stop]`",
        );
        return Err(job.blame(key, Error::input(format!("unknown key `{key}`")).hint(hint)));
    }
    let Header {
        game,
        seed,
        sampler,
        paired,
    } = job.parse()?;
    let game = game.ok_or_else(|| {
        job.blame(
            "",
            Error::input("the job names no `game`").hint(format!(
                "begin it with game = \"NAME\"; `{} new GAME` writes a job",
                program()
            )),
        )
    })?;
    let entry = match GameScript::named(&game) {
        Some(script) => script.load(folder)?,
        None => find_game(known, &game).map_err(|error| job.blame("game", error))?,
    };
    let entry = entry
        .with_sampler(sampler.unwrap_or(entry.sampler))
        .map_err(|error| {
            let fix = "remove `sampler`, or use the version that the job was written for";
            job.blame("sampler", error.hint(fix))
        })?;
    Ok((entry.paired(paired), seed))
}

type Cases = (Vec<Case>, Vec<Box<dyn AnyGame>>, Review);

fn build_cases(
    entry: Entry,
    rule_files: &RuleFiles<'_>,
    [rules, sweep]: [&Section; 2],
    files: &Files,
    overrides: &Overrides,
) -> Result<Cases> {
    let defaults = experiment::defaults(entry, files)?;
    let (mut cases, mut games, mut review) = (Vec::new(), Vec::new(), Review::default());
    let advise = |error, case: &Section| hints::for_several_values(error, rules, case, rule_files);
    for case in sweep::cases(rule_files, rules, sweep)? {
        let (swept_labels, mut section) = case?;
        review.read(entry, &mut section, files, |_, _| {
            !overrides.keeps_misreadings
        });
        let expanded = entry
            .cases(&section)
            .map_err(|error| advise(error, &section))?;
        if cases.len() + expanded.len() > sweep::MOST_CASES {
            return Err(section.blame("", sweep::too_many_cases()));
        }
        let varying = varying_keys(&expanded);
        for rules in expanded {
            section.values = rules;
            let game = entry
                .build(&section, files)
                .map_err(|error| advise(error, &section))?;
            let (rules, mut labels) = (std::mem::take(&mut section.values), swept_labels.clone());
            let own_labels = rules.iter().filter(|(key, _)| varying.contains(*key));
            labels.extend(own_labels.map(|(key, value)| (key.clone(), value.clone())));
            let identity = experiment::identity(game.as_ref(), &defaults);
            cases.push(Case {
                labels,
                rules,
                identity,
            });
            games.push(game);
        }
    }
    Ok((cases, games, review))
}

/// The keys in which some of these rules differ from the others.
fn varying_keys(cases: &[Map<String, Value>]) -> BTreeSet<String> {
    let pairs = cases.windows(2).flat_map(|pair| {
        let keys = pair[0].keys().chain(pair[1].keys());
        keys.filter(|&key| pair[0].get(key) != pair[1].get(key))
    });
    pairs.cloned().collect()
}

fn check_estimate(game: &dyn AnyGame, name: &str, entry: Entry) -> Result<()> {
    let estimates = crate::stats::estimates::Estimates::of_run(game, &Default::default())?;
    estimates.get(name).map(|_| ()).ok_or_else(|| {
        let names = estimates.iter().map(|estimate| estimate.name.as_str());
        let hint = suggest(
            name,
            names,
            format!(
                "`{} games {}` lists the estimates",
                program(),
                entry.about.name
            ),
        );
        Error::input(format!("unknown estimate `{name}`")).hint(hint)
    })
}
