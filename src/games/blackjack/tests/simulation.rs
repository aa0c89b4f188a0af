//! The simulator against the solver, against its reference kernel, and against what is known of
//! counting.

use super::{FEW_KINDS, every_variant, over};
use crate::conformance;
use crate::game::block::Block;
use crate::game::context::Context;
use crate::game::cpu::Cpu;
use crate::game::definition::Game;
use crate::games::blackjack::Blackjack;
use crate::games::blackjack::tables::OUTCOMES;
use crate::stats::estimates::Estimates;
use crate::stats::tally::Tally;
use crate::testing::{build, loaded};
use proptest::prelude::*;

/// Each way of dealing and betting.
const DEALINGS: &[&str] = &[
    "",
    "decks = 'infinite'",
    "strategy = 'total'",
    "penetration = 1",
    "penetration = 0.6\ncount = { 5 = 2, A = -1 }\nramp = [{ count = 1, bet = 3 }]\nbankroll = { \
     units = 9, rounds = 70 }",
    "penetration = 0.95\ninsure_at = 1",
    "bankroll = { units = 5, rounds = 60, goal = 9 }",
];

/// Indices of every kind, for the hands of [`FEW_KINDS`].
const INDICES: &str = "indices = ['illustrious-18', 'fab-4', { hand = 'soft 16-18', up = 6, play = \
                       'stand', below = 1 }, { hand = 'pair 8', up = 8, play = 'hit', at = 0 }, { \
                       hand = '11-14', up = 5, play = 'double', at = 2, otherwise = 'hit' }]";

/// Each way of counting and of sharing the table.
const COUNTERS: &[&str] = &[
    "penetration = 1",
    "penetration = 0.01",
    "penetration = '70%'\ncount = 'ko'\ninitial_count = 2\nburn_cards = 2\nleave_below = 0",
    "penetration = 0.8\ncount = 'halves'\nrunning_count = true\nace_side_count = 1",
    "penetration = 0.9\ncount_rounding = 'round'\ndecks_left = 'half'\nleave_below = -3\nramp = [{ \
     count = 1, bet = 2, spots = 3 }]\nbankroll = { units = 20, rounds = 30 }",
];

pub fn ready(text: &str) -> crate::base::error::Result<Blackjack> {
    loaded(build(text)?)
}

pub fn counts(game: &Blackjack, cpu: Cpu, seed: u64, games: u64) -> Tally {
    let mut block = Block::new(
        &game.tables(),
        Context::default().stream("test", seed),
        games,
        cpu,
    );
    game.play(&mut block);
    block.counters.drain(games)
}

fn assert_kernels_agree(game: &Blackjack, seed: u64, games: u64) {
    assert!(game.player.as_ref().unwrap().has_fast_kernel());
    let reference = counts(game, Cpu::Scalar, seed, games);
    for cpu in Cpu::available().into_iter().skip(1) {
        let rules = &game.house.rules;
        assert_eq!(
            counts(game, cpu, seed, games),
            reference,
            "{cpu:?}: {rules:?}"
        );
    }
}

#[test]
fn streaks_agree_with_the_reference_at_their_edges() {
    let hi_lo = "decks = 2\nstrategy = 'total'\npenetration = 0.75\ninsure_at = 1";
    let cases = [
        // Many rejected draws, and a shoe whose cut card leaves just the room for a streak.
        "decks = 8\nstrategy = 'total'\nresplit_aces = true".to_owned(),
        "decks = 1\nstrategy = 'total'\npenetration = 0.865\ninsure_at = 0".to_owned(),
        format!("{hi_lo}\nburn_cards = 5\nleave_below = -2\nhole_card = 'none'"),
        format!("{hi_lo}\nace_side_count = 2\ncount_rounding = 'round'\ndecks_left = 'half'"),
        // The fewest cards in front of a cut card, and last rounds that spoil the next shuffle.
        "decks = 1\nstrategy = 'total'\npenetration = 0.31\nburn_cards = 1".to_owned(),
        // Sums of tags that are far from 0.
        "strategy = 'total'\npenetration = 0.9\ncount = 'ko'\nrunning_count = true\ninsure_at = 3"
            .to_owned(),
    ];
    for rules in cases {
        let game = ready(&rules).unwrap();
        assert!(game.player.as_ref().unwrap().has_streaks(), "{rules}");
        let is_fresh = game.house.rules.penetration.is_none();
        assert_kernels_agree(&game, 1, if is_fresh { 100_000 } else { 3000 });
    }
}

#[test]
fn it_conforms() {
    let chart = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&chart, super::published::in_digits()).unwrap();
    let coded = format!("strategy = {:?}\n{}", chart.path(), super::published::CODES);
    let others = [
        coded.as_str(),
        "deck = { 2 = 0, 3 = 0, 4 = 0 }\npoints = { K = 7 }",
        "analysis = 'abbreviated'",
        "effects_of_removal = true",
        "charts = 'all'",
        "deck = {}\nranks = { 2 = 0, 3 = 0, 4 = 0, Q = { hearts = 3 } }\nside_bets = \
         ['lucky-ladies', 'buster']",
        "deck = { 2 = 0, 3 = 0, 4 = 0 }\npenetration = 1\nside_bets = [{ from = '21+3', count = { \
         hearts = 1 }, at = 0 }]",
        "distribution = true",
        "penetration = 0.5\nother_players = 6\nseat = 2",
        "penetration = 0.5\nmax_hands = 1\nfind_indices = true",
    ];
    let variants: Vec<String> = DEALINGS
        .iter()
        .chain(&others)
        .map(|variant| over(FEW_KINDS, variant))
        .chain(every_variant())
        .chain(
            COUNTERS
                .iter()
                .map(|counter| format!("{FEW_KINDS}\n{INDICES}\n{counter}")),
        )
        .collect();
    conformance::check::<Blackjack>(
        20_000,
        &variants.iter().map(String::as_str).collect::<Vec<_>>(),
    );
}

#[test]
fn every_preset_simulates_to_its_solved_value() {
    for (preset, text) in Blackjack::ABOUT.presets {
        let estimates =
            conformance::simulate::<Blackjack>(&format!("from = '{preset}'"), 4_000_000).unwrap();
        let ev = estimates.get("ev").unwrap();
        assert!(
            ev.distance(ev.exact.unwrap()).unwrap() < 4.0,
            "{preset}: {ev:?}"
        );
        assert_kernels_agree(&ready(&over(text, "penetration = 0.98")).unwrap(), 1, 2000);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(4))]

    #[test]
    fn the_kernel_equals_the_reference(seed: u64, games in 1..3000u64) {
        for (place, variant) in every_variant().enumerate() {
            for dealing in DEALINGS.iter().skip((place + games as usize) % 3).step_by(3) {
                match ready(&over(&variant, dealing)) {
                    Ok(game) => assert_kernels_agree(&game, seed, games),
                    Err(error) => {
                        prop_assert!(error.to_string().contains("`insure_at`"), "{error}");
                    }
                }
            }
        }
    }
}

#[test]
fn the_kernel_equals_the_reference_with_indices() {
    let has_up_card = |rules: &String| !rules.contains("exposed") && !rules.contains("hidden");
    for (seed, variant) in (0..).zip(every_variant().filter(has_up_card)) {
        for counter in COUNTERS {
            let rules = format!("{variant}\n{INDICES}\n{counter}");
            assert_kernels_agree(&ready(&rules).unwrap(), seed, 1000);
        }
    }
    for preset in ["", "hole_card = 'none'\nsurrender = 'early'"] {
        let game = ready(&format!("{preset}\n{INDICES}\npenetration = 0.98")).unwrap();
        assert_kernels_agree(&game, 1, 5000);
    }
}

#[test]
fn a_seat_at_a_full_table_is_worth_the_solved_value() {
    // In the first round of a shoe, the cards of others change no chance.
    for variant in every_variant() {
        let rules = over(&variant, "decks = 3");
        let table = format!("{rules}penetration = 0.01\nother_players = 2\nseat = 2");
        let estimates = conformance::simulate::<Blackjack>(&table, 60_000).unwrap();
        let ev = estimates.get("ev").unwrap();
        assert!(ev.distance(super::ev(&rules)).unwrap() < 4.0, "{variant}");
    }
}

#[test]
fn the_counts_of_a_seed_are_pinned() {
    let pinned = |text| {
        let game = ready(text).unwrap();
        let tally = counts(&game, Cpu::Portable, 0, 1000);
        let won = tally
            .cells(OUTCOMES)
            .iter()
            .map(|&(place, rounds)| game.outcomes.chips(place as usize) * rounds as i64);
        (
            won.sum::<i64>(),
            blake3::hash(format!("{:?}", tally.tables).as_bytes()).to_hex()[..12].to_owned(),
        )
    };
    let counts = [
        "",
        "decks = 'infinite'",
        "decks = 1\npenetration = 1\ninsure_at = 2",
    ]
    .map(pinned);
    assert_eq!(
        counts,
        [
            (67, "2ebf685c8c9a"),
            (-23, "9ad3f80b6791"),
            (-42, "7e5f95646919")
        ]
        .map(|(won, hash)| (won, hash.to_owned()))
    );
}

fn value(estimates: &Estimates, name: &str) -> f64 {
    estimates.get(name).unwrap().value.unwrap()
}

#[test]
fn a_counter_has_the_edge_that_a_flat_bettor_lacks() {
    let rules = "penetration = 0.8\nramp = [{ count = 2, bet = 6 }, { count = 4, bet = 16 }]\n\
                 insure_at = 3";
    let estimates = conformance::simulate::<Blackjack>(rules, 300_000).unwrap();
    assert!(estimates.get("ev").unwrap().ci95.unwrap()[0] > 0.004);
    assert!(estimates.get("ev.flat").unwrap().ci95.unwrap()[1] < -0.003);
    // Each point of Hi-Lo is worth about half a percent, and a round takes about 5.4 cards.
    let slope =
        (value(&estimates, "true_count.3.ev") - value(&estimates, "true_count.-3.ev")) / 6.0;
    assert!((0.004..0.006).contains(&slope), "{slope}");
    assert!((45.0..48.0).contains(&value(&estimates, "rounds.mean")));
    assert!((1.3..1.36).contains(&value(&estimates, "true_count.0.variance")));
}

#[test]
fn insurance_on_every_ace_costs_what_it_should() {
    // One round to a shoe: an ace is up, and then the hole card is a ten or not.
    let rules = over(FEW_KINDS, "penetration = 0.01\ninsure_at = -20\ncount = {}");
    let cost = 4.0 / 29.0 * (12.0 / 28.0 - 0.5 * 16.0 / 28.0);
    let estimates = conformance::simulate::<Blackjack>(&rules, 2_000_000).unwrap();
    assert!(
        estimates
            .get("ev")
            .unwrap()
            .distance(super::ev(FEW_KINDS) + cost)
            .unwrap()
            < 4.0
    );
}

#[test]
fn the_risk_of_ruin_is_the_gamblers() {
    // With even money and nothing to choose, a round is a step up or a step down.
    let game = "decks = 1\nblackjack_pays = 1\ndouble = 'none'\nmax_hands = 1\nties = 'win'";
    let up = (1.0 + super::ev(game)) / 2.0;
    let ratio = (1.0 - up) / up;
    let truth = (ratio.powi(4) - ratio.powi(10)) / (1.0 - ratio.powi(10));
    let rules = format!("{game}\nbankroll = {{ units = 4, goal = 10, rounds = 5000 }}");
    let estimates = conformance::simulate::<Blackjack>(&rules, 100_000).unwrap();
    assert!(
        estimates.get("ruin").unwrap().distance(truth).unwrap() < 4.0,
        "{truth}"
    );
    assert!((value(&estimates, "ruin") + value(&estimates, "goal") - 1.0).abs() < 1e-12);
    assert!((value(&estimates, "ruin.lifetime") - ratio.powi(4)).abs() < 0.01);
}
