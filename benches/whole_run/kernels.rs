//! The kernels' speeds, each in turn with its comparison.

use crate::common::Sandbox;
use std::process::Command;
use std::time::Instant;

const TRIALS: usize = 9;
const OURS: &str = env!("CARGO_BIN_EXE_playout");

/// The seconds that `binary` takes to run `job.toml` on one thread, on this CPU path or its own.
fn seconds(sandbox: &Sandbox, binary: &str, cpu: &str) -> f64 {
    std::fs::remove_file(sandbox.path("run.h5")).ok();
    let mut command = Command::new(binary);
    command
        .args("run job.toml --threads 1 --out run.h5".split(' '))
        .current_dir(sandbox.path(""))
        .env("PLAYOUT_CPU", cpu)
        .env(
            "PLAYOUT_CACHE",
            sandbox.path(if binary == OURS { "ours" } else { "theirs" }),
        );
    let began = Instant::now();
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    began.elapsed().as_secs_f64()
}

/// The least of some trials' `times`. A neighbour on a shared core only ever adds to one.
fn least(times: impl Iterator<Item = f64>) -> f64 {
    times.fold(f64::INFINITY, f64::min)
}

fn with_job(game: &str, rules: &str, games: f64) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "job.toml",
        format!("game = '{game}'\nstop.games = {games}\n[rules]\n{rules}"),
    );
    sandbox
}

/// Both play the same games. A first run of each fills its cache.
pub fn against_the_first_release() {
    let Ok(released) = std::env::var("PLAYOUT_RELEASED") else {
        return println!("`make bench` builds the first release, and names it in PLAYOUT_RELEASED");
    };
    let counter = "from = 'strip'\nstrategy = 'total'\npenetration = 0.8\ninsure_at = 3";
    let is_vector = |name: &String| !["scalar", "portable"].contains(&name.as_str());
    let names = playout::Cpu::available()
        .into_iter()
        .map(|cpu| format!("{cpu:?}").to_lowercase());
    let paths = Vec::from_iter(names.filter(is_vector));
    for (name, game, rules, games) in [
        ("set", "set", "", 1e7),
        ("set-rare", "set", "method = 'rare'", 5e4),
        ("snakes", "snakes", "", 3e8),
        ("farkle", "farkle", "", 1e7),
        ("blackjack", "blackjack", "", 8e7),
        ("blackjack-counting", "blackjack", counter, 1e6),
        ("bus", "bus", "", 2e8),
    ] {
        let sandbox = with_job(game, rules, games);
        let job = sandbox.read("job.toml");
        sandbox.write("job.toml", job.replace(&games.to_string(), "1000"));
        seconds(&sandbox, &released, "");
        seconds(&sandbox, OURS, "");
        sandbox.write("job.toml", job);
        let trial = |_| {
            let theirs = seconds(&sandbox, &released, "");
            Vec::from_iter(
                paths
                    .iter()
                    .map(|cpu| (theirs, seconds(&sandbox, OURS, cpu))),
            )
        };
        let trials = Vec::from_iter((0..TRIALS).map(trial));
        for (place, cpu) in paths.iter().enumerate() {
            let pairs = trials.iter().map(|trial| trial[place]);
            let ours = least(pairs.clone().map(|pair| pair.1));
            let (speed, ratio) = (games / ours, least(pairs.map(|pair| pair.0)) / ours);
            println!("{name}, {cpu}: {speed:.0} games/s, {ratio:.2} times the first release");
        }
    }
}

/// The time for a turn, with that of `naive` against `naive` under the plain rules as 1.
pub fn farkle_turn_for_turn() {
    let for_a_turn = |sandbox: &Sandbox| {
        let seconds = seconds(sandbox, OURS, "");
        let table = sandbox.ok("show run.h5 --table turn_scores --format csv");
        let counts = table
            .lines()
            .skip(1)
            .filter_map(|line| line.rsplit(',').next());
        seconds
            / counts
                .map(|count| count.parse::<f64>().unwrap())
                .sum::<f64>()
    };
    let plain = with_job("farkle", "", 6e6);
    let house = "last_round = true\nthree_farkles = 1000\nopening = 500";
    let seat = |names: &[&str]| format!("players = {names:?}");
    let card = "bank:300,300,400,1000,3000,never";
    for (rules, games) in [
        ("last_round = true".to_owned(), 3e6),
        ("three_farkles = 1000".to_owned(), 3e6),
        (seat(&["naive"; 3]), 2e6),
        (seat(&["naive"; 6]), 1e6),
        (
            format!(
                "{house}\n{}",
                seat(&["naive", "bank:300", card, "bank:1000"])
            ),
            15e5,
        ),
        (format!("{house}\n{}", seat(&["max-turn"; 2])), 2e6),
        (
            format!(
                "{house}\n{}",
                seat(&["max-turn", "naive", "bank:300", card])
            ),
            1e6,
        ),
        (format!("{house}\n{}", seat(&["card.csv"; 4])), 1e6),
        (seat(&["optimal"; 2]), 2e6),
    ] {
        let sandbox = with_job("farkle", &rules, games);
        sandbox.write("card.csv", include_str!("../../configs/farkle/example.csv"));
        let trials = [(); TRIALS].map(|()| [for_a_turn(&sandbox), for_a_turn(&plain)]);
        let [theirs, plain] = [0, 1].map(|side| least(trials.iter().map(|trial| trial[side])));
        println!("{}: {:.1}", rules.replace('\n', ", "), theirs / plain);
    }
}
