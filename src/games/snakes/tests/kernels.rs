//! The kernels against each other, and against their pinned counts.

use super::{game, walls};
use crate::conformance::simulate;
use crate::game::block::Block;
use crate::game::context::Context;
use crate::game::cpu::Cpu;
use crate::game::definition::Game;
use crate::game::stream::Stream;
use crate::games::common::vectors::on_narrow_vectors;
use crate::games::common::vectors::pairs::Pairs;
use crate::games::snakes::Snakes;
use crate::games::snakes::kernel::Kernel;
use crate::games::snakes::reference::Walks;
use crate::testing::seeded;
use proptest::prelude::*;

fn stream(number: u64) -> Stream {
    Context::default().stream("test", number)
}

#[test]
fn the_sampler_is_pinned() {
    let pinned = |rules: &str| {
        let mean = simulate::<Snakes>(rules, 100_000)
            .unwrap()
            .get("turns.mean")
            .unwrap()
            .value
            .unwrap();
        (
            (mean * 1e5).round() as u64,
            game(rules).unwrap().block_size().limits()[1],
        )
    };
    let games = [
        "",
        "players = 3\nsix_rolls_again = true\nmax_turns = 30",
        "board = 'random'\ndie = 20\ndice = 2",
    ];
    assert_eq!(
        games.map(pinned),
        [
            (3_577_712, 262_144),
            (4_737_103, 87_382),
            (532_774, 262_144)
        ]
    );
}

/// Returns whether the permutes, which are tried over pairs of narrow vectors, could play.
fn assert_kernels_agree(game: &Snakes, walks: usize, seed: u64) -> bool {
    let (movement, cap) = (&game.movement, game.race.cap());
    let lengths_on = |cpu: Option<Cpu>| {
        let (mut stream, mut lengths) = (stream(seed), vec![0; walks]);
        let log = &mut lengths[..];
        match cpu {
            Some(cpu) => Kernel::new(movement)
                .unwrap()
                .play(walks, cap, &mut stream, cpu, log),
            None => Walks::new(walks).finish(movement, cap, &mut stream, log),
        }
        (lengths, stream.bytes_drawn())
    };
    let expected = lengths_on(None);
    for cpu in Cpu::available() {
        assert_eq!(lengths_on(Some(cpu)), expected, "{cpu:?}");
    }
    let (kernel, mut stream) = (Kernel::new(movement).unwrap(), stream(seed));
    let mut lengths = vec![0; walks];
    let played = on_narrow_vectors!(
        Cpu::available().pop().unwrap(),
        |unit| kernel.play_on(Pairs(unit), walks, cap, &mut stream, &mut lengths[..]),
        return true
    );
    assert!(played.is_none() || (lengths, stream.bytes_drawn()) == expected);
    played.is_some()
}

#[test]
fn the_classic_board_fits_in_registers() {
    assert!(assert_kernels_agree(&game("").unwrap(), 5000, 0));
}

#[test]
fn permutes_take_one_jump_for_a_roll_and_none_without_one() {
    let boards = [
        "size = 40\njumps = { 3 = 20, 20 = 33, 33 = 9, 25 = 3 }",
        "size = 121\njumps = { 2 = 7, 18 = 0, 34 = 60, 50 = 9, 66 = 99, 82 = 1, 98 = 121, 114 = 5 }",
        "size = 90\njumps = { 5 = 30, 21 = 0, 37 = 90, 53 = 12, 89 = 41 }",
        "size = 4\njumps = { 3 = 1 }",
    ];
    for (seed, board) in (0..).zip(boards) {
        for rules in [
            "",
            "die = 5",
            "die = 4",
            "max_turns = 9",
            "finish = 'bounce'",
        ] {
            let game = game(&format!("{board}\n{rules}")).unwrap();
            assert!(assert_kernels_agree(&game, 1500, seed), "{board}\n{rules}");
        }
    }
}

#[test]
fn the_fast_kernel_hands_over_walks_too_long_for_its_counters() {
    for cap in ["'none'", "57000", "65535", "70000"] {
        assert_kernels_agree(
            &game(&format!("{}\nmax_turns = {cap}", walls(5))).unwrap(),
            520,
            0,
        );
    }
}

#[test]
fn lone_games_are_counted_alike_on_every_path() {
    for rules in [String::new(), "max_turns = 30".to_owned(), walls(2)] {
        let game = game(&rules).unwrap();
        let counts = |cpu| {
            let mut block = Block::new(&game.tables(), stream(0), 5000, cpu);
            game.play(&mut block);
            block.counters.drain(5000)
        };
        let reference = counts(Cpu::Scalar);
        assert!(
            Cpu::available()
                .into_iter()
                .all(|cpu| counts(cpu) == reference),
            "{rules}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_fast_kernel_equals_the_reference(
        size in prop_oneof![20..=127usize, 20..=256usize, Just(121), Just(256)],
        dice in prop::sample::select(&[
            "die = 6", "six_rolls_again = true", "die = 2", "die = 200", "dice = 3",
            "die = [5, 0, 2]", "die = 5", "die = 20", "dice = 2", "start_on = [1, 6]",
        ][..]),
        finish in prop::sample::select(&["overshoot", "exact", "bounce"][..]),
        cap in prop_oneof![Just("'none'".to_owned()), (1..60u32).prop_map(|cap| cap.to_string())],
        walks in prop_oneof![1..20usize, 1..2500usize],
        seed in 0..1000u64,
    ) {
        let rules = format!(
            "board = 'random'\nboard_seed = {seed}\nsize = {size}\nsnakes = [0, 4]\n\
             ladders = [0, 4]\n{dice}\nfinish = '{finish}'\nmax_turns = {cap}"
        );
        let game = game(&rules);
        // Three dice can never make an exact finish from the last two squares.
        prop_assume!(game.is_ok());
        assert_kernels_agree(&game.unwrap(), walks, seed);
    }
}
