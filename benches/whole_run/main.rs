//! Times the real binary from start to exit, each figure against its comparison in the same run.
//!
//!     cargo bench [-- NAME...]
//!
//! The names are games, release, house-rules, pairing, counting, scaling, costs, signals, cases,
//! growth, like-cases and ranks.
//!
//! `PLAYOUT_BASELINE` may name a program that, given a game and some seconds, prints its games a
//! second.

#[path = "../../tests/common/mod.rs"]
mod common;
mod kernels;
mod sweeps;

use common::{Running, Sandbox, finish, signal, wait_until};
use std::process::Command;
use std::time::{Duration, Instant};

const SECONDS: u64 = 4;
const REPEATS: usize = 3;

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    for (name, bench) in [
        ("games", games as fn()),
        ("release", kernels::against_the_first_release),
        ("house-rules", kernels::farkle_turn_for_turn),
        ("pairing", pairing),
        ("counting", counting),
        ("scaling", scaling),
        ("costs", costs),
        ("signals", signals),
        ("cases", sweeps::ten_thousand_cases),
        ("growth", sweeps::ten_times_the_cases),
        ("like-cases", sweeps::like_cases),
        ("ranks", sweeps::ten_thousand_ranks),
    ] {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("== {name}");
            bench();
        }
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The games in a run's file for each second that its command took.
fn speed(command: impl FnOnce(&Sandbox) -> Command) -> f64 {
    let sandbox = Sandbox::new();
    let (mut command, began) = (command(&sandbox), Instant::now());
    let output = command.args(["--out", "run.h5"]).output().unwrap();
    let seconds = began.elapsed().as_secs_f64();
    assert!(output.status.success(), "{output:?}");
    sandbox.games("run.h5") as f64 / seconds
}

fn one_core(game: &str, rules: &str) -> f64 {
    speed(|sandbox| {
        sandbox.write("job.toml", format!("game = '{game}'\n[rules]\n{rules}"));
        sandbox.command(&format!("run job.toml --time {SECONDS}s --threads 1"))
    })
}

fn games() {
    let baseline = |game: &str| {
        let program = std::env::var("PLAYOUT_BASELINE")
            .ok()
            .filter(|_| ["set", "snakes", "farkle"].contains(&game))?;
        finish(Command::new(program).args([game, &SECONDS.to_string()]))
            .stdout
            .trim()
            .parse::<f64>()
            .ok()
    };
    for game in ["set", "snakes", "farkle", "blackjack", "bus"] {
        let pairs: Vec<(f64, Option<f64>)> = (0..REPEATS)
            .map(|_| (one_core(game, ""), baseline(game)))
            .collect();
        let usual = median(pairs.iter().map(|pair| pair.0).collect());
        let ratios: Option<Vec<f64>> = pairs
            .iter()
            .map(|&(ours, theirs)| Some(ours / theirs?))
            .collect();
        let against = ratios
            .map(|ratios| format!(", {:.2} times the baseline", median(ratios)))
            .unwrap_or_default();
        println!("{game}: {:.2} million games/s{against}", usual / 1e6);
        if game == "farkle" {
            let optimal = "players = ['optimal', 'optimal']";
            // The first run solves the strategy, and caches it.
            one_core(game, optimal);
            println!(
                "farkle, both optimal: {:.2} of that",
                one_core(game, optimal) / usual
            );
        }
    }
}

fn pairing() {
    let speed = |game: &str, is_paired: bool| {
        let line = format!("run {game} --set paired={is_paired} --time {SECONDS}s --threads 1");
        speed(|sandbox| sandbox.command(&line))
    };
    for game in ["blackjack", "bus", "set", "farkle", "snakes"] {
        let costs = (0..REPEATS).map(|_| speed(game, false) / speed(game, true));
        let cost = median(costs.collect());
        println!("{game}: a paired game costs {cost:.1} unpaired ones");
    }
}

/// Blackjack's shoes a second, against those of a lone counter with no index.
fn counting() {
    let counter = "from = 'strip'\nstrategy = 'total'\npenetration = 0.8\ninsure_at = 3";
    for rules in ["indices = ['illustrious-18', 'fab-4']", "other_players = 3"] {
        let ratio = |_| {
            one_core("blackjack", &format!("{counter}\n{rules}")) / one_core("blackjack", counter)
        };
        println!(
            "{rules}: {:.2} of the speed without",
            median((0..REPEATS).map(ratio).collect())
        );
    }
}

/// These speeds are the launches' own, which leave out the fixed time that MPI takes to start.
fn scaling() {
    let run = |threads: usize| {
        format!(
            "playout run set --time {}s --threads {threads}",
            2 * SECONDS
        )
    };
    let launch_speed = |sandbox: &Sandbox| {
        sandbox
            .status("set.h5", "games_per_second")
            .parse::<f64>()
            .unwrap()
    };
    let speed = |ranks: usize, threads: usize| {
        let sandbox = Sandbox::new();
        finish(&mut sandbox.mpirun(ranks, &run(threads))).expect(0);
        launch_speed(&sandbox)
    };
    // Two runs that know nothing of each other show what the machine itself can give.
    let apart = || {
        std::thread::scope(|scope| {
            [(); 2]
                .map(|()| scope.spawn(|| speed(1, 1)))
                .map(|run| run.join().unwrap())
                .iter()
                .sum()
        })
    };
    let trials: Vec<[f64; 4]> = (0..5)
        .map(|_| [speed(1, 2), speed(1, 1), speed(2, 1), apart()])
        .collect();
    let [threads, ranks, apart] = [0, 2, 3].map(|layout| {
        median(
            trials
                .iter()
                .map(|trial| trial[layout] / trial[1])
                .collect(),
        )
    });
    println!(
        "against one thread: two threads {threads:.2}, two ranks {ranks:.2}, two separate runs \
         {apart:.2}"
    );
    let one = median(trials.iter().map(|trial| trial[1]).collect());

    let sandbox = Sandbox::new();
    let mut running = start_ranks(&sandbox, 2, "playout run set --time 16s --threads 1");
    let slow = sandbox.pid(1);
    while sandbox.status("set.h5", "alive") == "true" {
        for _ in 0..10 {
            signal(slow, libc::SIGSTOP);
            std::thread::sleep(Duration::from_millis(90));
            signal(slow, libc::SIGCONT);
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    wait_until("the run ends", || running.has_ended());
    let speed = launch_speed(&sandbox);
    println!(
        "two ranks, one stopped nine tenths of the time: {:.2} times one, of a possible 1.10",
        speed / one
    );
}

/// Starts ranks that leave their process numbers in `pid.RANK`, and waits for the first checkpoint.
fn start_ranks(sandbox: &Sandbox, ranks: usize, line: &str) -> Running {
    let running = Running::start(&mut sandbox.watched(ranks, line));
    wait_until("the run starts", || sandbox.path("set.h5").exists());
    running
}

fn costs() {
    for ranks in [2, 9, 64] {
        let sandbox = Sandbox::new();
        let running = start_ranks(
            &sandbox,
            ranks,
            "playout run set --time 31s --threads 1 --set checkpoint.every=10s -v",
        );
        let peaks = |after: u64| {
            std::thread::sleep(Duration::from_secs(after));
            [0, 1].map(|rank| {
                let status = std::fs::read_to_string(format!("/proc/{}/status", sandbox.pid(rank)))
                    .unwrap_or_default();
                status
                    .lines()
                    .find_map(|line| {
                        line.strip_prefix("VmHWM:")?
                            .split_whitespace()
                            .next()?
                            .parse::<u64>()
                            .ok()
                    })
                    .unwrap_or(0)
                    >> 10
            })
        };
        let (early, late) = (peaks(12), peaks(16));
        let log = running.wait().stderr;
        println!(
            "{ranks} ranks: {}",
            log.lines()
                .find_map(|line| line.split_once("costs: "))
                .unwrap()
                .1
        );
        println!(
            "  peak MiB of ranks 0 and 1, MPI included: {early:?} after 12 s, {late:?} after 28 s; \
             file: {} KiB",
            sandbox.bytes("set.h5").len() >> 10
        );
    }
}

fn signals() {
    let delays = [
        (libc::SIGTERM, 0),
        (libc::SIGINT, 1),
        (libc::SIGUSR1, 2),
        (libc::SIGUSR2, 3),
    ]
    .map(|(number, rank)| {
        let sandbox = Sandbox::new();
        let running = start_ranks(&sandbox, 4, "playout run set --time 1m");
        std::thread::sleep(Duration::from_secs(SECONDS));
        let began = Instant::now();
        signal(sandbox.pid(rank), number);
        wait_until("the ranks exit", || {
            (0..4).all(|rank| sandbox.path(&format!("status.{rank}")).exists())
        });
        let delay = began.elapsed();
        running.wait();
        assert_eq!(sandbox.statuses(4), [75; 4]);
        delay
    });
    println!(
        "from a signal to the exit of all four ranks: at most {:.2?}",
        delays.iter().max().unwrap()
    );
}
