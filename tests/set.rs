//! Set through the real binary. The crate's own tests check its numbers in depth.

mod common;

use common::{Sandbox, assert_has};
use serde_json::Value;

fn estimate(result: &Value, name: &str, field: &str) -> f64 {
    result["cases"][0]["estimates"][name][field]
        .as_f64()
        .unwrap_or_else(|| panic!("{name} has no {field}"))
}

#[test]
fn a_run_agrees_with_the_published_games_and_stands_beside_the_exact_values() {
    let sandbox = Sandbox::new();
    let printed = sandbox.ok("run set --games 1e6");
    assert_has(
        &printed,
        &[
            "no set in the first 12 cards",
            "no set in 15 cards, after a removal",
        ],
    );

    let (shown, solved) = (sandbox.json("show set.h5"), sandbox.json("solve set"));
    for (name, published) in [
        ("setless.12.ascending", 0.050_725_92),
        ("setless.15.ascending", 0.010_673_66),
    ] {
        assert!(
            (estimate(&shown, name, "value") - published).abs()
                < 4.0 * estimate(&shown, name, "se"),
            "{name}"
        );
    }
    assert_eq!(
        solved["cases"][0]["estimates"]["fresh.mean_sets.12"]["fraction"],
        "220/79"
    );
    assert_eq!(
        estimate(&shown, "setless.12.ascending.0", "exact"),
        estimate(&solved, "fresh.setless.12", "value")
    );
}

#[test]
fn a_rare_run_is_the_same_however_it_is_played() {
    let sandbox = Sandbox::new();
    sandbox.ok("run set-rare --games 6001 --threads 1 --out whole.h5");
    sandbox.ok("run set-rare --games 1003 --threads 3 --out extended.h5");
    #[cfg(feature = "mpi")]
    common::finish(&mut sandbox.mpirun(2, "playout run set-rare --games 4000 --out extended.h5"))
        .expect(0);
    sandbox.ok("run set-rare --games 6001 --threads 2 --out extended.h5");
    assert_eq!(sandbox.digest("extended.h5"), sandbox.digest("whole.h5"));

    let [value, se, exact] = ["value", "se", "exact"].map(|field| {
        estimate(
            &sandbox.json("show whole.h5"),
            "setless.18.ascending.2",
            field,
        )
    });
    assert!(
        (value - exact).abs() < 4.0 * se && se < 0.4 * exact,
        "{value} ± {se} is not {exact}"
    );
    assert!(
        sandbox
            .ok("show whole.h5 --table hands --format csv")
            .lines()
            .next()
            .unwrap()
            .ends_with(",weight")
    );
}

#[test]
fn an_unknown_pick_is_refused_with_the_known_ones() {
    let message = Sandbox::new().refused("run set --set rules.pick=similar");
    assert_has(&message, &["pick", "most-similar"]);
}

#[test]
fn the_chart_of_no_set_bounds_the_deals_at_which_none_was_seen() {
    let sandbox = Sandbox::new();
    sandbox.ok("run set --games 1000");
    sandbox.ok("report set.h5 --quick --out set.html");
    let (page, shown) = (sandbox.read("set.html"), sandbox.json("show set.h5"));
    let figure = page
        .split_once("Chance of no set through a game")
        .unwrap()
        .1;
    let chart = figure
        .split_once("application/json\">")
        .unwrap()
        .1
        .split_once("</script>")
        .unwrap()
        .0;
    let chart: Value = serde_json::from_str(chart).unwrap();
    let traces = chart["data"].as_array().unwrap();
    let trace = |mark: fn(&Value) -> bool| {
        traces
            .iter()
            .find(|trace| trace["name"] == "15 cards, after a deal" && mark(trace))
            .unwrap()
    };
    let line = trace(|trace| trace["showlegend"] == true);
    let bounds = trace(|trace| trace["marker"]["symbol"] == "triangle-down-open");

    let mut unseen = 0;
    for (place, deals) in (1..=23).enumerate() {
        let estimate = &shown["cases"][0]["estimates"][format!("setless.15.ascending.{deals}")];
        let drawn = [&line["y"][place], &bounds["y"][place]];
        if estimate["value"] == 0.0 {
            assert_eq!(drawn, [&Value::Null, &estimate["ci95"][1]]);
            unseen += 1;
        } else {
            assert_eq!(drawn, [&estimate["value"], &Value::Null]);
        }
    }
    assert!(unseen > 0);
}

#[test]
fn only_the_rare_method_has_a_newer_sampler() {
    let sandbox = Sandbox::new();
    let run = |job: &str, sampler: u32| {
        let out = format!("{job}-{sampler}.h5");
        let line = format!("run {job} --games 200 --set sampler={sampler} --out {out}");
        let is_suggested = sandbox
            .run(&line)
            .expect(0)
            .stderr
            .contains("faster sampler");
        let hands = sandbox.ok(&format!("show {out} --table hands --format csv"));
        (is_suggested, hands)
    };
    let [plain, rare] = ["set", "set-rare"].map(|job| [1, 2].map(|sampler| run(job, sampler)));
    assert!(!plain[0].0 && plain[0] == plain[1]);
    assert!(rare[0].0 && !rare[1].0 && rare[0].1 != rare[1].1);
}
