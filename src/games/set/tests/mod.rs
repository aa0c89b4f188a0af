//! Set against its references.

mod coverage;
mod kernels;

use super::Set;
use super::cards::{Card, DECK};
use crate::conformance::{check, simulate, simulate_on, solve};
use crate::stats::estimates::{Estimate, Estimates};

/// Knuth's counts of the setless hands of 3 to 21 cards.
const SETLESS_HANDS: [u64; 19] = [
    84_240,
    1_579_500,
    22_441_536,
    247_615_056,
    2_144_076_480,
    14_587_567_020,
    77_541_824_880,
    318_294_370_368,
    991_227_481_920,
    2_284_535_476_080,
    3_764_369_026_080,
    4_217_827_554_720,
    2_970_003_246_912,
    1_141_342_138_404,
    176_310_866_160,
    6_482_268_000,
    13_646_880,
    682_344,
    0,
];

/// From the 1,400,636,264,000 games of aujxn/set_game_simulator.
const PUBLISHED: [(&str, f64); 10] = [
    ("setless.12.ascending", 0.050_725_92),
    ("setless.12.descending", 0.300_219_84),
    ("setless.15.ascending", 0.010_673_66),
    ("setless.15.descending", 0.061_320_59),
    (
        "setless.12.ascending.0",
        45_243_431_664.0 / 1_400_636_264_000.0,
    ),
    (
        "setless.12.ascending.1",
        60_125_328_223.0 / 1_355_392_832_336.0,
    ),
    (
        "setless.12.ascending.22",
        68_586_082_762.0 / 1_301_324_849_710.0,
    ),
    (
        "setless.12.ascending.23",
        72_294_790_299.0 / 1_301_277_995_152.0,
    ),
    ("tables.18.23", 1_137_173_236.0 / 1_400_636_264_000.0),
    ("tables.all", 25.4686),
];

/// The same source's figures for the rare tables. Each rests on 2,000 tables or more.
const PUBLISHED_RARE: [(&str, f64); 6] = [
    ("setless.18.ascending", 6.589_74e-5),
    ("setless.18.ascending.10", 40_904.0 / 1_072_497_930.0),
    ("setless.18.ascending.20", 44_745.0 / 1_132_967_652.0),
    ("setless.18.descending", 0.002_919_74),
    ("tables.21.12", 41_173.0 / 1_400_636_264_000.0),
    ("mean_sets.21.ascending.12", 7.915),
];

fn read(estimates: &Estimates, name: &str) -> (f64, f64) {
    let Some(&Estimate {
        value: Some(value),
        se: Some(se),
        ..
    }) = estimates.get(name)
    else {
        panic!("`{name}` has no error bar")
    };
    (value, se)
}

fn triples(len: usize) -> impl Iterator<Item = [usize; 3]> {
    (0..len).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])))
}

fn assert_agree(estimates: &Estimates, published: &[(&str, f64)]) {
    for &(name, truth) in published {
        let (value, se) = read(estimates, name);
        assert!(
            (value - truth).abs() < 4.0 * se,
            "{name} is {value} ± {se}, not {truth}"
        );
    }
}

#[test]
fn conforms() {
    check::<Set>(
        3000,
        &["pick = 'first'", "reshuffle = true", "method = 'rare'"],
    );
}

#[test]
fn a_table_that_nearly_every_game_has_gets_the_interval_of_a_chance() {
    let estimates = simulate::<Set>("", 1000).unwrap();
    for deals in 1..=23 {
        let estimate = estimates.get(&format!("tables.12.{deals}")).unwrap();
        let [low, high] = estimate.ci95.unwrap();
        // Even 1,000 games of 1,000 leave a chance of 0.9963 open.
        assert!(low < 0.9964 && high <= 1.0, "{deals}: {low} to {high}");
        assert!(!estimate.is_heavy_tailed);
    }
}

#[test]
fn the_solver_finds_knuths_counts() {
    let solution = solve::<Set>("").unwrap();
    let sheet = solution.get_sheet("fresh").unwrap();
    let column = sheet.column("setless_hands").unwrap();
    let counts: Vec<_> = sheet.rows().iter().map(|row| row[column].clone()).collect();
    assert_eq!(counts, SETLESS_HANDS.map(Into::into));
    assert_eq!(solution.get("fresh.mean_sets.12"), Some(220.0 / 79.0));
    assert_eq!(
        solution.get("fresh.setless.12"),
        Some(2_284_535_476_080.0 / 70_724_320_184_700.0)
    );
    assert_eq!(
        solution.get("setless.12.ascending.0"),
        solution.get("fresh.setless.12")
    );
}

#[test]
fn the_mean_sets_after_a_deal_match_a_count_of_every_deal() {
    // Cards whose attributes are all 0 or 1 hold no set.
    let is_binary = |number: &usize| [1, 3, 9, 27].iter().all(|digit| number / digit % 3 < 2);
    let table: Vec<Card> = (0..81)
        .filter(is_binary)
        .take(12)
        .map(|number| DECK[number])
        .collect();
    let deck: Vec<Card> = DECK
        .into_iter()
        .filter(|card| !table.contains(card))
        .collect();
    let sets = triples(deck.len()).map(|deal| {
        let cards = [&table[..], &deal.map(|place| deck[place])].concat();
        triples(15)
            .filter(|&[a, b, c]| cards[a].third(cards[b]) == cards[c])
            .count()
    });
    let mean = sets.sum::<usize>() as f64 / triples(deck.len()).count() as f64;
    assert_eq!(
        solve::<Set>("").unwrap().get("mean_sets.15.ascending.1"),
        Some(mean)
    );
}

#[test]
fn balanced_hands_of_six_match_a_count_by_brute_force() {
    // An affine map takes any three cards that are no set to these, so one start stands for all
    // 84,240.
    let start = [0, 1, 3];
    let digit_sums = |hand: &[usize]| {
        [1, 3, 9, 27].map(|digit| hand.iter().map(|card| card / digit).sum::<usize>() % 3)
    };
    let hands = triples(81)
        .filter(|more| more.iter().all(|card| !start.contains(card)))
        .map(|more| [start, more].concat());
    let balanced: Vec<_> = hands.filter(|hand| digit_sums(hand) == [0; 4]).collect();
    let sets_in = |hand: &[usize]| {
        triples(6)
            .filter(|set| digit_sums(&set.map(|place| hand[place])) == [0; 4])
            .count()
    };
    // A hand is met once for each of its 20 triples that is no set.
    let share = |hand: &Vec<usize>| 1.0 / (20 - sets_in(hand)) as f64;
    let setless: f64 = balanced
        .iter()
        .filter(|hand| sets_in(hand) == 0)
        .map(share)
        .sum();
    let expected = setless / balanced.iter().map(share).sum::<f64>();
    let found = solve::<Set>("")
        .unwrap()
        .get("fresh.balanced_setless.6")
        .unwrap();
    assert!(
        (found - expected).abs() < 1e-12,
        "{found} is not {expected}"
    );
}

#[test]
fn plain_games_agree_with_the_published_ones() {
    let estimates = simulate::<Set>("", 2_000_000).unwrap();
    assert_agree(&estimates, &PUBLISHED);
    assert_eq!(estimates.get("cards_left.3").unwrap().value, Some(0.0));
}

#[test]
fn rare_games_agree_with_the_published_ones() {
    assert_rare_games_agree_with_the_published_ones(1);
    assert_rare_games_agree_with_the_published_ones(2);
}

fn assert_rare_games_agree_with_the_published_ones(sampler: u32) {
    let estimates = simulate_on::<Set>("method = 'rare'", sampler, 80_000).unwrap();
    assert_agree(&estimates, &PUBLISHED);
    assert_agree(&estimates, &PUBLISHED_RARE);

    // Each table of 21 follows a setless 18. Without those that come by way of a removal, this sum
    // would be 5% short.
    let (sum, variance) = (4..=15)
        .map(|deals| read(&estimates, &format!("tables.21.{deals}")))
        .fold((0.0, 0.0), |(sum, variance), (value, se)| {
            (sum + value, variance + se * se)
        });
    let (published, se) = (466_949.0 / 1_400_636_264_000.0, variance.sqrt());
    assert!(
        se < 0.015 * published && (sum - published).abs() < 3.0 * se,
        "{sum} ± {se}"
    );
}

#[test]
fn rare_games_agree_with_plain_ones_under_every_rule() {
    let all_rules = [
        "pick = 'first'",
        "pick = 'most-similar'",
        "reshuffle = true",
    ];
    for (rules, sampler) in itertools::iproduct!(all_rules, [1, 2]) {
        let plain = simulate::<Set>(rules, 400_000).unwrap();
        let rare =
            simulate_on::<Set>(&format!("{rules}\nmethod = 'rare'"), sampler, 12_000).unwrap();
        let mut compared = 0;
        for name in plain
            .iter()
            .filter(|estimate| estimate.is_settled())
            .map(|estimate| &estimate.name)
        {
            let ((ours, our_se), (theirs, their_se)) = (read(&rare, name), read(&plain, name));
            let errors = (ours - theirs).abs() / our_se.hypot(their_se);
            assert!(
                errors < 4.5,
                "`{rules}`: {name} is {ours}, {errors:.1} standard errors from {theirs}"
            );
            compared += 1;
        }
        assert!(
            compared > 150,
            "`{rules}`: only {compared} estimates were compared"
        );
    }
}
