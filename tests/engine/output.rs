//! What the commands print.

use crate::common::{Sandbox, assert_has, finish};
use std::process::Stdio;

#[test]
fn json_has_its_fixed_shape_and_no_nan() {
    let sandbox = Sandbox::new();
    sandbox.ok("run set --games 1000 --seed 2026");
    let shown = sandbox.json("show set.h5");
    assert_eq!(
        (&shown["format"], &shown["game"], &shown["seed"]),
        (&1.into(), &"set".into(), &2026.into())
    );
    assert_eq!(shown["digest"], sandbox.digest("set.h5"));
    let case = &shown["cases"][0];
    assert_eq!(
        (&case["games"], &case["rules"]["pick"]),
        (&1000.into(), &"random".into())
    );
    let keys = |name: &str| {
        case["estimates"][name]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<Vec<_>>()
    };
    assert_eq!(
        keys("setless.12.ascending.0"),
        ["value", "se", "ci95", "exact"]
    );
    assert_eq!(keys("setless.12.ascending"), ["value", "se", "ci95"]);
    assert!(case["estimates"]["setless.18.descending"]["value"].is_null());
    let never_seen = &case["estimates"]["setless.18.ascending"];
    assert!(
        never_seen["value"] == 0.0 && never_seen["ci95"][1].as_f64().unwrap() > 0.0,
        "{never_seen}"
    );
}

#[test]
fn tables_print_a_row_for_each_cell_that_was_seen() {
    let sandbox = Sandbox::new();
    sandbox.ok("run set --games 1000");
    let csv = sandbox.ok("show set.h5 --table hands --format csv");
    assert_eq!(
        csv.lines().next(),
        Some("sets,hand_size,deals,hand_type,count")
    );
    let first_tables = csv
        .lines()
        .filter_map(|line| line.split_once(",12,0,ascending,"))
        .map(|(_, count)| count.parse::<u64>().unwrap());
    assert_eq!(first_tables.sum::<u64>(), 1000);
    assert!(!csv.contains(",0\n"));
    assert_has(
        &sandbox.ok("show set.h5 --table estimates --format csv"),
        &["estimate,value,se,ci95_low,ci95_high,exact\n"],
    );
    assert_has(
        &sandbox.refused("show set.h5 --table hand"),
        &["did you mean `hands`"],
    );
}

#[test]
fn a_solved_job_reads_back_from_its_file() {
    let sandbox = Sandbox::new();
    for game in ["set", "snakes", "bus"] {
        sandbox.ok(&format!("solve {game} --out {game}.h5"));
        assert_eq!(
            sandbox.json(&format!("show {game}.h5 --table all")),
            sandbox.json(&format!("solve {game} --table all"))
        );
        assert_has(
            &sandbox.refused(&format!("run {game}")),
            &["solved job, not a run"],
        );
    }
}

#[test]
fn new_writes_a_job_whose_commented_rules_are_the_defaults() {
    let sandbox = Sandbox::new();
    for game in ["set", "snakes", "farkle", "blackjack", "bus"] {
        sandbox.ok(&format!("new {game} {game}.toml"));
        assert_has(
            &sandbox.refused(&format!("new {game} {game}.toml")),
            &["exists"],
        );
        sandbox.ok(&format!("run {game}.toml --games 100"));
        let job = sandbox.read(&format!("{game}.toml"));
        let uncommented = job.lines().map(|line| {
            line.strip_prefix('#')
                .filter(|rest| !rest.starts_with(' ') && !rest.starts_with("from "))
                .unwrap_or(line)
        });
        sandbox.write(
            &format!("{game}.toml"),
            uncommented.collect::<Vec<_>>().join("\n"),
        );
        assert_eq!(
            sandbox.ok(&format!("run {game}.toml --games 100 --check")),
            "done\n"
        );
        assert_has(
            &sandbox.ok(&format!("games {game}")),
            &["rules", "tables", "estimates", "[default: "],
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    for arguments in [
        "run set --games 1000 -q",
        "show set.h5",
        "games",
        "man",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox
            .command(arguments)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{arguments}: {output:?}"
        );
    }
}

#[test]
fn logs_follow_the_flags_and_the_environment() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("run set --games 10 -q").expect(0).stderr, "");
    assert_has(
        &sandbox.run("run set --games 20 -v").expect(0).stderr,
        &["resuming", "costs:"],
    );
    assert_has(
        &finish(
            sandbox
                .command("run set --games 30")
                .env("RUST_LOG", "debug"),
        )
        .stderr,
        &["costs:"],
    );
    let coloured = |no_color: &str| {
        finish(
            sandbox
                .command("show set.h5")
                .envs([("CLICOLOR_FORCE", "1"), ("NO_COLOR", no_color)]),
        )
        .stdout
        .contains('\x1b')
    };
    assert_eq!([coloured(""), coloured("1")], [true, false]);
}

#[test]
fn shell_help_covers_every_command() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.ok("man"),
        &[
            ".TH playout 1",
            "PLAYOUT SUBMIT",
            r"\-\-cluster",
            "Exit status",
        ],
    );
    sandbox.write("playout.bash", sandbox.ok("completions bash"));
    let complete = "source playout.bash; COMP_WORDS=(playout su); COMP_CWORD=1; _playout playout \
        su playout; echo $COMPREPLY";
    assert_eq!(
        finish(&mut sandbox.program(&format!("bash -c '{complete}'"))).stdout,
        "submit\n"
    );
}

#[test]
fn bench_times_each_path_and_all_the_ranks() {
    let sandbox = Sandbox::new();
    let output = finish(&mut sandbox.mpirun(2, "playout bench set --time 50ms --format json"))
        .expect(0)
        .stdout;
    let report: serde_json::Value = serde_json::from_str(&output).unwrap();
    let rows = report["measurements"].as_array().unwrap();
    assert_eq!(
        (&rows[0]["cpu"], &rows[rows.len() - 1]["ranks"]),
        (&"scalar".into(), &2.into())
    );
    assert!(rows[0]["generator_share"].as_f64().unwrap() > 0.0);
    assert!(rows[0]["bytes_per_game"].as_f64().unwrap() > 0.0);
    assert!(
        rows.iter()
            .all(|row| row["games_per_second"].as_f64().unwrap() > 0.0)
    );
}

#[test]
fn a_binary_with_its_own_game_suggests_its_own_commands() {
    let sandbox = Sandbox::new();
    for (arguments, suggestion) in [
        ("--help", "`rig run coin`"),
        ("run coin --games 10", "`rig show coin.h5`"),
        ("completions bash", "_rig()"),
    ] {
        assert_has(
            &finish(&mut sandbox.rig(arguments)).expect(0).stdout,
            &[suggestion],
        );
    }
    assert_has(
        &finish(&mut sandbox.rig("play coin")).expect(2).stderr,
        &["cannot be played"],
    );
    assert_has(
        &sandbox.refused("show coin.h5"),
        &["unknown game `coin`", "the binary that wrote"],
    );
}

#[test]
fn every_dialogue_ends_on_the_same_words() {
    for (game, farewell) in [("bus", " Exit "), ("farkle", "Q"), ("blackjack", "quit")] {
        let said = Sandbox::new()
            .run_with_input(&format!("play {game}"), &format!("{farewell}\nnonsense\n"))
            .expect(0)
            .stdout;
        assert!(
            said.ends_with(&format!("{}\n", farewell.trim_end())),
            "{said}"
        );
    }
}
