//! `playout bench`.

use super::args::{Format, JobArgs};
use super::print;
use super::shell::Shell;
use crate::base::datum::Datum;
use crate::base::error::{Error, Result};
use crate::base::sheet::Sheet;
use crate::base::units::parse_duration;
use crate::game::cpu::Cpu;
use crate::job::load::{Job, Source};
use crate::job::overrides::Overrides;
use crate::library::{self, options::Options};
use crate::run::bench::measure_kernels;
use crate::store::read::Stored;
use crate::store::record::Record;
use crate::{report, store};
use serde::Serialize;
use std::time::Duration;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game or a job, whose first case is timed [default: every game]
    #[arg(value_name = "GAME")]
    job: Option<String>,
    /// Change one key of the job, as in --set rules.players=3
    #[arg(long, value_name = "KEY=VALUE", requires = "job")]
    set: Vec<String>,
    /// How long each measurement takes
    #[arg(long, value_name = "T", value_parser = parse_duration, default_value = "1s")]
    time: Duration,
    /// How to print
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

#[derive(Serialize)]
struct Measurement {
    game: String,
    /// `kernel` alone, or the whole `engine`.
    of: &'static str,
    cpu: &'static str,
    ranks: usize,
    threads: u64,
    games_per_second: f64,
    generator_share: Option<f64>,
    /// Against one thread of the same kernel.
    scaling: Option<f64>,
    /// The random bytes that a game draws from its block's stream.
    bytes_per_game: Option<f64>,
}

pub(super) fn run(args: &Args, shell: &mut Shell<'_>) -> Result<()> {
    let every_game = || {
        shell
            .known
            .iter()
            .map(|entry| entry.about.name.to_owned())
            .collect()
    };
    let mut rows = Vec::new();
    for job in args.job.clone().map_or_else(every_game, |job| vec![job]) {
        shell.progress.task(&format!("timing {job}"), 0, 1);
        rows.extend(time(
            &JobArgs {
                job,
                set: args.set.clone(),
                seed: None,
            },
            args.time,
            shell,
        )?);
    }
    shell.progress.clear();
    print::out(&match args.format {
        Format::Json => {
            format!(
                "{:#}\n",
                serde_json::json!({ "format": store::FORMAT, "measurements": rows })
            )
        }
        Format::Csv => report::csv::sheet_csv(&Sheet::of_structs("bench", "", &rows)),
        Format::Text => print::text::sheet(&readable(&rows)),
    })
}

fn time(args: &JobArgs, duration: Duration, shell: &mut Shell<'_>) -> Result<Vec<Measurement>> {
    let (known, context, chosen) = (shell.known, shell.context(0), Cpu::chosen()?);
    let source = Source::find(&args.job, known)?;
    let overrides = Overrides {
        time: Some(duration),
        first_case_only: true,
        ..args.overrides()
    };
    let row = |of: &'static str, cpu: Cpu, games_per_second: f64| Measurement {
        game: args.job.clone(),
        of,
        cpu: cpu.name(),
        ranks: 1,
        threads: 1,
        games_per_second,
        generator_share: None,
        scaling: None,
        bytes_per_game: None,
    };
    let mut game = Job::load(&source, &overrides, known, Default::default())?
        .games
        .remove(0);
    game.load(&game.prepare(&context)?)?;
    let kernels = measure_kernels(game.as_ref(), duration);
    let alone = kernels
        .iter()
        .find(|kernel| kernel.cpu == chosen)
        .map(|kernel| kernel.games_a_second);
    let mut rows: Vec<_> = kernels
        .iter()
        .map(|kernel| Measurement {
            generator_share: Some(kernel.generator_share),
            bytes_per_game: Some(kernel.bytes_a_game),
            ..row("kernel", kernel.cpu, kernel.games_a_second)
        })
        .collect();

    // Alone, the engine is timed on 1, 2, 4 ... threads; under a launcher, on all the ranks.
    let (ranks, cores) = (shell.world.ranks(), shell.world.rank.world.cores);
    let fewer = (0..)
        .map(|power| 1 << power)
        .take_while(|&threads| ranks == 1 && threads < cores);
    for threads in fewer.chain([cores]) {
        let threads = if ranks == 1 { threads } else { 0 };
        let (threads, speed) = time_engine(
            library::job::Job::of(source.clone(), overrides.clone()),
            threads,
            shell,
        )?;
        rows.push(Measurement {
            ranks,
            threads,
            scaling: alone.map(|alone| speed / alone),
            ..row("engine", chosen, speed)
        });
    }
    Ok(rows)
}

/// The threads of all the ranks, and the games a second that they play of `job`.
fn time_engine(
    job: library::job::Job,
    threads: usize,
    shell: &mut Shell<'_>,
) -> Result<(u64, f64)> {
    let outcome = shell
        .library
        .run(&job, Options::default().world(shell.world).threads(threads))?;
    match outcome.results.as_ref().map(|results| &results.stored) {
        Some(Stored::Run(Record { launches, .. })) if let [launch] = &launches[..] => {
            Ok((launch.threads, launch.games as f64 / launch.seconds))
        }
        _ => Err(Error::failure(format!(
            "the benchmark was stopped: {}",
            outcome.ending.detail
        ))),
    }
}

fn readable(rows: &[Measurement]) -> Sheet {
    let mut sheet = Sheet::new(
        "bench",
        "",
        &["game", "of", "cpu", "ranks", "threads"],
        &["games/s", "generator %", "scaling", "bytes a game"],
    );
    for row in rows {
        let rounded = |number: f64, places: i32| {
            Datum::from((number * 10f64.powi(places)).round() / 10f64.powi(places))
        };
        let numbers = [
            Some(rounded(row.games_per_second, 0)),
            row.generator_share.map(|share| rounded(100.0 * share, 0)),
            row.scaling.map(|times| rounded(times, 2)),
            row.bytes_per_game.map(|bytes| rounded(bytes, 1)),
        ];
        let place = [
            row.game.as_str().into(),
            row.of.into(),
            row.cpu.into(),
            row.ranks.into(),
            row.threads.into(),
        ];
        sheet.push(place.into_iter().chain(numbers.map(Datum::from)));
    }
    sheet
}
