use super::game;
use crate::game::block::Block;
use crate::game::cpu::Cpu;
use crate::game::definition::Game;
use crate::game::files::Files;
use crate::game::stream::Stream;
use crate::games::farkle::card::{Card, Line, Tactic};
use crate::games::farkle::kernel::Kernel;
use crate::games::farkle::player::Player;
use crate::games::farkle::strategy::Strategy;
use crate::games::farkle::tables::{TURN_SCORES, TURNS, WINNERS};
use crate::games::farkle::train::tests::trained;
use crate::games::farkle::{Farkle, reference};
use crate::stats::tally::Tally;
use crate::testing::{loaded, seeded};
use proptest::prelude::*;
use proptest::sample::select;

fn counts(game: &Farkle, seed: u8, games: u64, cpu: Cpu, play: impl Fn(&mut Block)) -> Tally {
    let mut block = Block::new(&game.tables(), Stream::new([seed; 32], 0), games, cpu);
    block.first_game = u64::from(seed);
    play(&mut block);
    block.counters.drain(games)
}

fn assert_kernels_match_the_reference(game: Farkle, seed: u8, games: u64) {
    let mut game = loaded(game).unwrap();
    let kernel = game.kernel.clone().unwrap();
    let fast = Cpu::available()
        .into_iter()
        .map(|cpu| counts(&game, seed, games, cpu, |block| game.play(block)));
    let fast: Vec<Tally> = fast.collect();
    // Without their tables, the players go by the definitions of their strategies.
    let defined = game
        .players
        .iter_mut()
        .filter(|player| !matches!(player.strategy, Strategy::Optimal { .. }));
    defined.for_each(|player| player.policy = None);
    let plain = counts(&game, seed, games, Cpu::Scalar, |block| {
        reference::play(&game.house, &game.players, &kernel.trees, block)
    });
    assert!(fast.iter().all(|fast| *fast == plain), "{:?}", game.rules);
}

/// A card whose lines all differ, by scores and leads on either side of what a lane holds.
fn card_of_lines(lines: u32) -> Strategy {
    let line = |place: u32| Line {
        score: if place + 1 < lines {
            place / 3
        } else {
            1 << 16
        },
        lead: [i32::MIN, -2, 3, -(1 << 16), 0, 1 << 16][place as usize % 6],
        tactic: Tactic {
            bank: [0, 1, 2, 3, 4, 5].map(|dice| 3 + place % 7 + 4 * dice),
            spare: [0, 1, 2, 3, 4, 5].map(|dice| (place + dice) % 5),
        },
    };
    let lines = (0..lines).map(line).collect();
    Strategy::Card(Card { lines }.into())
}

#[test]
fn cards_on_either_side_of_the_most_lines_match_the_reference() {
    for (lines, needs_policies) in [(129, false), (130, true)] {
        let mut game = game("goal = 2500\nlast_round = true\nthree_farkles = 500").unwrap();
        game.players[0] = Player::new("card", card_of_lines(lines));
        let kernel = Kernel::obtain(&game.house, &game.players);
        assert_eq!(kernel.needs_policies(), needs_policies);
        assert_kernels_match_the_reference(game, 4, 2000);
    }
}

fn scorings() -> impl proptest::strategy::Strategy<Value = &'static str> {
    select(&["classic", "basic", "adding", "doubling", "flat"][..])
}

fn seats() -> impl proptest::strategy::Strategy<Value = &'static str> {
    select(&["fixed", "rotate"][..])
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_vector_kernel_matches_the_reference(
        scoring in scorings(),
        seats in seats(),
        goal in 1..20_000u32,
        games in 1..2500u64,
        seed: u8,
    ) {
        let rules = format!("scoring = '{scoring}'\ngoal = {goal}\nseats = '{seats}'");
        assert_kernels_match_the_reference(game(&rules).unwrap(), seed, games);
    }

    #[test]
    fn the_rote_kernel_matches_the_reference(
        scoring in scorings(),
        goal in 1..12_000u32,
        last_round: bool,
        seats in seats(),
        [opening, min_bank, penalty] in prop::array::uniform3(select(&[0, 0, 350, 1000][..])),
        players in prop::collection::vec(
            select(&[
                "naive", "bank:420", "bank:2000", "bank:0,300,400,700,900,never", "max-turn",
                "configs/farkle/example.csv",
            ][..]),
            2..9,
        ),
        games in 1..700u64,
        seed: u8,
    ) {
        let rules = format!(
            "scoring = '{scoring}'\ngoal = {goal}\nlast_round = {last_round}\nopening = {opening}\n\
             min_bank = {min_bank}\nthree_farkles = {penalty}\nplayers = {players:?}\n\
             seats = '{seats}'"
        );
        assert_kernels_match_the_reference(game(&rules).unwrap(), seed, games);
    }

    #[test]
    fn the_table_kernel_matches_the_reference(
        scoring in scorings(),
        goal in 1..2200u32,
        last_round: bool,
        seats in seats(),
        [opening, min_bank, penalty] in prop::array::uniform3(select(&[0, 0, 350, 1000][..])),
        players in prop::collection::vec(
            select(&[
                "naive", "bank:420", "max-turn", "bank:0,300,400,700,900,never",
                "configs/farkle/example.csv",
            ][..]),
            2..7,
        ),
        games in 1..1500u64,
        seed: u8,
    ) {
        let rules = format!(
            "scoring = '{scoring}'\ngoal = {goal}\nlast_round = {last_round}\nopening = {opening}\n\
             min_bank = {min_bank}\nthree_farkles = {penalty}\nplayers = {players:?}\n\
             seats = '{seats}'"
        );
        // One player who needs a table takes them all to this kernel.
        let is_solvable = players.len() == 2 && penalty == 0;
        let mut game = game(&rules).unwrap();
        let strategy = match is_solvable {
            true => Strategy::named("optimal", &game.house, 2, &Files::default()).unwrap(),
            false => card_of_lines(200),
        };
        let seats = if seed % 3 == 0 { 0..2 } else { 1..2 };
        game.players[seats].fill(Player::new("tabled", strategy));
        assert!(Kernel::obtain(&game.house, &game.players).needs_policies());
        assert_kernels_match_the_reference(game, seed, games);
    }
}

#[test]
fn games_of_more_turns_than_a_lane_can_count_match_the_reference() {
    let rules = "goal = 50\n[scoring]\nsingle = 0\nthree_of_a_kind = 0\nfour_of_a_kind = 0\n\
             five_of_a_kind = 0\nsix_of_a_kind = [50, 0, 0, 0, 0, 0]\nstraight = 0\nthree_pairs = \
             0\nfour_and_pair = 0\ntwo_triples = 0";
    assert_kernels_match_the_reference(game(rules).unwrap(), 1, 6);
}

#[test]
fn scores_on_either_side_of_what_a_lane_holds_match_the_reference() {
    for goal in [800_000, 820_000] {
        let rules = format!(
            "goal = {goal}\nlast_round = true\nthree_farkles = 25\n\
             players = ['bank:500', 'naive', 'naive']"
        );
        assert_kernels_match_the_reference(game(&rules).unwrap(), 3, 4);
    }
}

#[test]
fn a_tabulated_network_plays_as_the_network_does() {
    for rules in ["", "opening = 500\nthree_farkles = 1000\nlast_round = true"] {
        let mut game = game(&format!("goal = 2000\n{rules}")).unwrap();
        game.players[1] = Player::new("net", Strategy::Network(trained().clone().into()));
        assert_kernels_match_the_reference(game, 2, 1000);
    }
}

#[test]
fn the_sampler_is_pinned() {
    let summary = |rules| {
        let game = loaded(game(rules).unwrap()).unwrap();
        let tally = counts(&game, 0, 1000, Cpu::chosen().unwrap(), |block| {
            game.play(block)
        });
        let sum = |table| {
            tally
                .cells(table)
                .iter()
                .map(|&(cell, count)| u128::from(cell) * count)
                .sum::<u128>()
        };
        [sum(WINNERS), sum(TURNS), sum(TURN_SCORES)]
    };
    let rules = [
        "",
        "goal = 2500\nlast_round = true\nplayers = ['optimal', 'max-turn']",
        "goal = 50000\nthree_farkles = 1000\nplayers = ['bank:300', 'naive', 'bank:1000']",
    ];
    assert_eq!(
        rules.map(summary),
        [
            [432, 41_664, 346_791],
            [395, 9967, 92_076],
            [434, 347_451, 2_565_568]
        ]
    );
}
