//! The kernels of the plain method against each other, and against another simulator.

use crate::game::block::Block;
use crate::game::cpu::Cpu;
use crate::game::stream::Stream;
use crate::games::common::vectors::on_narrow_vectors;
use crate::games::common::vectors::pairs::Pairs;
use crate::games::set::kernel::{play, play_on};
use crate::games::set::rules::Pick;
use crate::games::set::tables::{
    ENDGAME, ENDGAME_HANDS, HANDS, LAST_DEAL, MOST_SETS, Moment, tables,
};
use crate::stats::counters::Counters;
use crate::stats::table::Table;
use crate::testing::seeded;
use itertools::iproduct;
use proptest::test_runner::TestRunner;

/// Each set of rules, with the stream whose first 1024 games show a table of 21 cards under them.
const RULES: [(Pick, bool, u64); 6] = [
    (Pick::Random, false, 3784),
    (Pick::First, false, 2044),
    (Pick::MostSimilar, false, 828),
    (Pick::Random, true, 1501),
    (Pick::First, true, 2001),
    (Pick::MostSimilar, true, 4490),
];

/// The cells of the three tables, once they are seen to be the same on every path.
fn counts(pick: Pick, reshuffle: bool, stream: u64, games: u64) -> [Vec<u64>; 3] {
    let on = |cpu| {
        let mut block = Block::new(
            &tables(Table::counts),
            Stream::new([1; 32], stream),
            games,
            cpu,
        );
        play(pick, reshuffle, &mut block);
        [HANDS, ENDGAME_HANDS, ENDGAME].map(|table| block.counters.cells(table).to_vec())
    };
    let reference = on(Cpu::Scalar);
    for cpu in Cpu::available()
        .into_iter()
        .filter(|&cpu| cpu != Cpu::Scalar)
    {
        assert!(
            on(cpu) == reference,
            "{cpu:?}, {pick:?}, {reshuffle}: {games} games of stream {stream}"
        );
    }
    reference
}

/// The tables in `hands` whose places on the axes (sets, size, deals, type) pass a test.
fn hands_where(hands: &[u64], test: impl Fn(&[u64]) -> bool) -> u64 {
    let table = &tables(Table::counts)[HANDS];
    (0..)
        .zip(hands)
        .filter(|&(cell, &count)| count > 0 && test(&table.places(cell)))
        .map(|(_, count)| count)
        .sum()
}

#[test]
fn every_path_counts_the_same_whole_games() {
    let games = proptest::prop_oneof![1..70u64, 1..5000u64];
    let outcome = TestRunner::new(seeded(96)).run(
        &(0..RULES.len(), 0..u64::MAX, games),
        |(rules, stream, games)| {
            let (pick, reshuffle, _) = RULES[rules];
            let [hands, _, cards_left] = counts(pick, reshuffle, stream, games);
            assert_eq!(
                hands_where(&hands, |places| places[2] == LAST_DEAL as u64),
                games
            );
            assert_eq!(cards_left.iter().sum::<u64>(), games);
            // The deck and each set add up to zero, so the last three cards are a set too.
            assert_eq!(cards_left[1], 0);
            Ok(())
        },
    );
    outcome.unwrap();
}

#[test]
fn every_path_counts_tables_of_21_cards_alike() {
    for (pick, reshuffle, stream) in RULES {
        let [hands, ..] = counts(pick, reshuffle, stream, 1024);
        assert_eq!(
            hands_where(&hands, |places| places[1] == 3),
            1,
            "{pick:?}, {reshuffle}"
        );
    }
}

#[test]
fn the_wide_kernel_counts_alike_over_pairs_of_narrow_vectors() {
    let cpu = Cpu::available().pop().unwrap();
    // Half a pack, a pack and a game, the table of 21 cards, and a second batch.
    for ((pick, reshuffle, stream), games) in iproduct!(RULES, [20, 65, 1024, 2100]) {
        let stream = Stream::new([1; 32], stream);
        let [mut wide, mut plain] = [cpu, Cpu::Scalar]
            .map(|cpu| Block::new(&tables(Table::counts), stream.clone(), games, cpu));
        on_narrow_vectors!(
            cpu,
            |unit| play_on(Pairs(unit), pick, reshuffle, &mut wide),
            return
        );
        play(pick, reshuffle, &mut plain);
        assert!(
            wide.counters.drain(games) == plain.counters.drain(games),
            "{pick:?}, {reshuffle}: {games} games"
        );
    }
}

#[test]
fn a_short_block_holds_the_first_games_of_a_longer_one() {
    let [short, long] = [100, 101].map(|games| counts(Pick::Random, false, 0, games).concat());
    assert!(short.iter().zip(&long).all(|(short, long)| short <= long));
}

/// The counts are Steve Sprang's, from 10^9 games of the `simulate` program of sprang/marmoset.
#[test]
fn games_end_as_they_do_in_another_simulator() {
    let published = [
        12_229_414,
        0,
        468_288_234,
        445_045_030,
        73_670_054,
        766_796,
        472,
    ];
    let (games, fastest) = (2_000_000, Cpu::available().pop().unwrap());
    let mut block = Block::new(
        &tables(Table::counts),
        Stream::new([1; 32], 0),
        games,
        fastest,
    );
    play(Pick::Random, false, &mut block);
    for (&ours, theirs) in block.counters.cells(ENDGAME).iter().zip(published) {
        let chance = f64::from(theirs) / 1e9;
        let expected = games as f64 * chance;
        assert!(
            (ours as f64 - expected).abs() <= 4.0 * (expected * (1.0 - chance)).sqrt(),
            "{ours}, {expected}"
        );
    }
}

#[test]
fn tables_are_recorded_under_their_labels() {
    let tables = tables(Table::counts);
    let recorded = |moment: Moment, table: usize, places: &[usize]| {
        let mut counters = Counters::new(&tables);
        moment.record(&mut counters, places[0], 7);
        counters.cells(table)[tables[table].cell(places) as usize] == 7
    };
    assert!(recorded(
        Moment {
            size: 15,
            deals: 9,
            descending: true
        },
        HANDS,
        &[4, 1, 9, 1]
    ));
    assert!(recorded(
        Moment {
            size: 21,
            deals: 23,
            descending: false
        },
        HANDS,
        &[MOST_SETS, 3, 23, 0]
    ));
    assert!(recorded(
        Moment {
            size: 18,
            deals: 23,
            descending: true
        },
        ENDGAME_HANDS,
        &[MOST_SETS, 6]
    ));
}

/// A change here is a new sampler, and needs a new `Game::SAMPLER`.
#[test]
fn the_counts_for_a_stream_are_pinned() {
    let digests = RULES.map(|(pick, reshuffle, _)| {
        let cells = counts(pick, reshuffle, 2026, 20_000).concat();
        let bytes: Vec<u8> = cells.into_iter().flat_map(u64::to_le_bytes).collect();
        blake3::hash(&bytes).to_hex()[..12].to_owned()
    });
    assert_eq!(
        digests,
        [
            "742c32806c90",
            "bcc1961b2e86",
            "09e38f04696b",
            "bfdb0b5cc821",
            "f792d5c02f10",
            "3e80283b8eff"
        ]
    );
}
