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
        sandbox.write(file, std::fs::read(format!("{PROJECT}/tests/fixtures/format-1/{file}")).unwrap());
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
        assert_has(&sandbox.run(&format!("run {job} --games {}", 3 * games)).expect(0).stderr, &["resuming"]);
        assert_eq!(sandbox.digest(&result), extended, "{name}");
    }
}

#[test]
fn a_network_of_format_1_trains_on() {
    let sandbox = copies_of(["network.toml", "network.net"]);
    let log = sandbox.run("train network.toml --set train.rounds=3").expect(0).stderr;
    assert!(log.contains("round 3") && !log.contains("round 2"), "{log}");
}

#[test]
fn a_solved_job_of_format_1_opens() {
    let shown =
        Sandbox::new().json(&format!("show '{PROJECT}/tests/fixtures/format-1/solved.h5' --table all"));
    assert_eq!(shown["cases"][0]["estimates"]["return"]["fraction"], "6768/5525");
}
