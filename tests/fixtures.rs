//! Checkpoints of every released format. They must open, and resume to the same digest, for ever:
//! never write one again, and never change a digest here.

mod common;

use common::{PROJECT, Sandbox, assert_has};

/// Each file's name, its games, its digest, and its digest once extended to three times the games.
const FORMAT_1: &[(&str, u64, &str, &str)] = &[
    (
        "set",
        21,
        "6972bb9a28f10864d230d53cbd1bb1c309c4aeede72efc174ef97f67b117786f",
        "76d3458ed0f16aa8212797a30901a014176757758d2edac0c6abfca0bedc9ceb",
    ),
    (
        "set-rare",
        3,
        "8861bc11c9c3c8265d34862e0d5dacd3dbf4b795b2eac1cf3ae9c4e82cfba3fe",
        "8600f14606c55211d6be345815948ee7ea974d7db5a9b7bbb2537ffa8bc4c4bc",
    ),
    (
        "snakes",
        1001,
        "c47a66419f79d9362492ef4c114289426379d80e53b5e3a6d100b0d6fd84bbf2",
        "6d65b1396d97a7ec236a618959301ba226230ec641b523bb562bf8f2438df8ca",
    ),
    (
        "farkle",
        2500,
        "9e4d0d0271ab80fbfcc88c98a129e0e4805be8cceef4634a56bd7e9e0313b4fc",
        "2dac9240118ea3530be0d51759cb228d3191d836d1362cfd946da2d811c5cc35",
    ),
    (
        "network",
        1500,
        "8228b1fd14a607bd6bd12392f80017184556d7ac159459ee2c71d829115a8137",
        "1df1342e44596499a30c3088089ba12f3c66a14f8509b38642fd753fcbfe51d7",
    ),
    (
        "blackjack",
        701,
        "fdc4034c0ae9db7037a9421705fd72bc4048e07fbfa5d7b8af532fd543c10bfd",
        "6e14454554e9b54dc5fc6b9d8dc7e1f410baa2d0f17c1fe78117026fadcb36fa",
    ),
    (
        "bus",
        100003,
        "938a60af924cfff6d4ef0d523416df54c52d4306085be81af7a63a452ada5626",
        "844831c39ebcf9168248ababf3a7332567668357bb4dbb42346fb60874992fbf",
    ),
    (
        "sittings",
        501,
        "fc560ca782436c7a30dc8916d75fc1cb121120cc373e73641f4f21aafd827a6c",
        "371a3dcef7da58ac9d39806323f7e9186ee557bb88c2a49bcda429933480acd4",
    ),
    (
        "house-rules",
        301,
        "f9966fab95291450d210862b6da5d474f12f79b7f55347af99d2c0e93887d87a",
        "2c82e21dc35ac55a04b3ac4e97a0d7b4e8f2ed36752ce4e2ed49d1f02b971dc9",
    ),
    (
        "random-board",
        2001,
        "2cbd2d1f49a698c036218ed621bb10169399ff6e8c6f03414be74e513589a337",
        "4dca5b8c10fef9ca325e7879ab4adbec94911a43bca46fd5f1335f17f657182e",
    ),
];

fn copies_of(files: [&str; 2]) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in files {
        sandbox.write(
            file,
            std::fs::read(format!("{PROJECT}/tests/fixtures/format-1/{file}")).unwrap(),
        );
    }
    sandbox
}

#[test]
fn files_of_format_1_open_and_resume() {
    for &(name, games, stored, extended) in FORMAT_1 {
        let (job, result) = (format!("{name}.toml"), format!("{name}.h5"));
        let sandbox = copies_of([&job, &result]);
        let shown = sandbox.json(&format!("show {result} --quick"));
        assert_eq!(
            (&shown["cases"][0]["games"], &shown["digest"]),
            (&games.into(), &stored.into()),
            "{name}"
        );
        assert_has(
            &sandbox
                .run(&format!("run {job} --games {}", 3 * games))
                .expect(0)
                .stderr,
            &["resuming"],
        );
        assert_eq!(sandbox.digest(&result), extended, "{name}");
    }
}

#[test]
fn a_network_of_format_1_trains_on() {
    let sandbox = copies_of(["network.toml", "network.net"]);
    let log = sandbox
        .run("train network.toml --set train.rounds=3")
        .expect(0)
        .stderr;
    assert!(log.contains("round 3") && !log.contains("round 2"), "{log}");
}

#[test]
fn a_solved_job_of_format_1_opens() {
    let shown = Sandbox::new().json(&format!(
        "show '{PROJECT}/tests/fixtures/format-1/solved.h5' --table all"
    ));
    assert_eq!(
        shown["cases"][0]["estimates"]["return"]["fraction"],
        "6768/5525"
    );
}

/// Results of 200 games whose input the first release misread, or guessed at. Each has its name,
/// whether a new job is refused, its warning, and the digest that the release reaches at 600 games.
const MISREAD_1: &[(&str, bool, &str, &str)] = &[
    (
        "size-as-jump",
        false,
        "looks like the board's size",
        "5f0dd8a895f1423be491661b89ad6e116e7aef5491419136e279e550223236a9",
    ),
    (
        "size-as-title",
        false,
        "`size 30` is skipped",
        "14c418c73d90ee4a9ca3e42ef1c840e4a3b4f7dc40d408bfeab888fe004b31b6",
    ),
    (
        "jump-as-title",
        true,
        "`98:78` looks like a jump",
        "14c418c73d90ee4a9ca3e42ef1c840e4a3b4f7dc40d408bfeab888fe004b31b6",
    ),
    (
        "grid-or-jump",
        false,
        "could be a grid of 30",
        "23a0581796162be8824d75bc20a6877fe50b41fd07fc62680863f3ce8e78a16a",
    ),
    (
        "ranks",
        true,
        "`bonuses` names K",
        "d70f8e92ceb9271c5b61b207a62d49fe1e5e15587fe4f59fb3109a790657f571",
    ),
    (
        "points",
        true,
        "`split` names J",
        "78680a62df6d4f7afc36adf9707693fe695458ce62653ad736a0e7a00adf9afb",
    ),
    (
        "automatic-win",
        false,
        "an automatic win loses",
        "04cd31121207cc286946c24f8bba9d06ac77e4806808a15a806922cda45a8436",
    ),
    (
        "chart",
        false,
        "chart.txt:1: numbers",
        "0e30972ad9bf2076fcfa3588f46bc44fdbc79d2980228a6478618a13a71e17c8",
    ),
];

/// A sandbox with the job, the result and the board or chart called `name`.
fn misread(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in ["toml", "h5", "txt"].map(|ending| format!("{name}.{ending}")) {
        if let Ok(bytes) = std::fs::read(format!("{PROJECT}/tests/fixtures/misread-1/{file}")) {
            sandbox.write(&file, bytes);
        }
    }
    sandbox
}

#[track_caller]
fn assert_warns_once(sandbox: &Sandbox, command: &str, warning: &str) {
    let log = sandbox.run(command).expect(0).stderr;
    assert_eq!(log.matches(warning).count(), 1, "{command}: {log}");
}

#[test]
fn misread_results_open_with_a_warning() {
    for &(name, _, warning, _) in MISREAD_1 {
        let sandbox = misread(name);
        for command in [
            "show",
            "status",
            "report",
            "verify --time 1ms",
            "merge --out sum.h5",
        ] {
            assert_warns_once(&sandbox, &format!("{command} {name}.h5"), warning);
        }
        assert_warns_once(&sandbox, "status sum.h5", warning);
    }
}

#[test]
fn misread_results_resume_as_they_were_played() {
    for &(name, is_refused, warning, extended) in MISREAD_1 {
        let sandbox = misread(name);
        let run = |games: u64| format!("run {name}.toml --games {games}");
        let anew = sandbox
            .run(&format!("{} --out new.h5", run(10)))
            .expect(if is_refused { 2 } else { 0 });
        if name.starts_with("size-as") {
            assert_has(&anew.stderr, &["30 squares", "first_line = grid"]);
            let again = sandbox.run(&format!("{} --out new.h5", run(20))).expect(0);
            let shown = sandbox.run("show new.h5").expect(0);
            for log in [anew.stderr, again.stderr, shown.stderr] {
                assert!(!log.contains(warning), "{log}");
            }
        } else {
            assert_has(&anew.stderr, &[warning]);
        }

        assert_warns_once(&sandbox, &run(300), warning);
        assert_warns_once(
            &sandbox,
            &format!("submit {name}.toml --games 600 --cluster generic --dry-run"),
            warning,
        );
        let (file, mut pinned) = (format!("{name}.txt"), sandbox.read(&format!("{name}.toml")));
        if sandbox.path(&file).exists() {
            pinned += &format!("[files]\n{file:?} = {:?}\n", sandbox.read(&file));
            std::fs::remove_file(sandbox.path(&file)).unwrap();
        }
        assert_warns_once(&sandbox, &run(400), warning);
        sandbox.write("pinned.toml", pinned);
        assert_warns_once(
            &sandbox,
            &format!("run pinned.toml --games 600 --out {name}.h5"),
            warning,
        );
        assert_eq!(sandbox.digest(&format!("{name}.h5")), extended, "{name}");
    }
}

#[test]
fn a_corrected_meaning_is_another_experiment() {
    for (name, correction) in [
        ("size-as-jump", "first_line=grid"),
        ("grid-or-jump", "first_line=grid"),
        ("points", "split=[2] --set rules.surrender_against=[2]"),
        ("automatic-win", "automatic_win_beats_blackjack=true"),
    ] {
        let refusal = misread(name).refused(&format!(
            "run {name}.toml --games 600 --set rules.{correction}"
        ));
        assert_has(&refusal, &["a different experiment"]);
    }
}

#[test]
fn a_result_that_was_read_rightly_excuses_no_misreading() {
    let sandbox = misread("ranks");
    sandbox.write(
        "tens.toml",
        sandbox.read("ranks.toml").replace(r#""K", "Q""#, "10, 10"),
    );
    sandbox.ok("run tens.toml --games 10");
    assert_has(
        &sandbox.refused("run ranks.toml --games 20 --out tens.h5"),
        &["cannot be told apart"],
    );
}

#[cfg(feature = "mpi")]
#[test]
fn ranks_warn_of_a_misreading_once_between_them() {
    let (name, _, warning, extended) = MISREAD_1[0];
    let sandbox = misread(name);
    let mut run = sandbox.mpirun(2, &format!("playout run {name}.toml --games 600"));
    let log = common::finish(&mut run).expect(0).stderr;
    assert_eq!(log.matches(warning).count(), 1, "{log}");
    assert_eq!(sandbox.digest(&format!("{name}.h5")), extended);
}

#[test]
fn a_rare_run_on_sampler_2_opens_and_resumes() {
    let sandbox = Sandbox::new();
    for file in ["rare.toml", "rare.h5"] {
        let path = format!("{PROJECT}/tests/fixtures/set-sampler-2/{file}");
        sandbox.write(file, std::fs::read(path).unwrap());
    }
    let stored = "aa059dbc70570859fb5460f978a5f8cb9b20bfc35722c3bec6c0027264841373";
    assert_eq!(sandbox.status("rare.h5", "digest"), stored);
    sandbox.ok("run rare.toml --games 90 --out rare.h5");
    let extended = "f1b7272f1465039e5e54c274f64195a983a4dd22baac04400277188f57a61652";
    assert_eq!(sandbox.status("rare.h5", "digest"), extended);
}
