use super::*;
use crate::game::cpu::Cpu;
use crate::games::set::tables::tables;

fn block(games: u64, cpu: Cpu) -> Block {
    Block::new(&tables(table), Stream::new([1; 32], 2026), games, cpu)
}

fn on_a_tree<T>(work: impl FnOnce(&mut Tree<'_, Plain>) -> T) -> T {
    let Block {
        stream, counters, ..
    } = &mut block(0, Cpu::Scalar);
    work(&mut Tree {
        pick: Pick::Random,
        reshuffle: false,
        stream,
        counters,
        with: Plain,
        importance: &Importance::REVISION_1,
    })
}

#[test]
fn rounding_thinning_and_splitting_keep_the_mean_weight() {
    const TRIES: u64 = 100_000;
    let mean = |step: fn(&mut Tree<'_, Plain>) -> Weight| {
        on_a_tree(|tree| (0..TRIES).map(|_| step(tree) as f64).sum::<f64>()) / TRIES as f64
    };
    assert!((mean(|tree| tree.divide(10, 7)) - 10.0 / 7.0).abs() < 0.007);
    assert!((mean(|tree| tree.thin(3, FRACTION_BITS - 3).unwrap_or(0)) - 3.0).abs() < 0.05);
    let whole = mean(|tree| {
        let (copies, weight) = tree.split(1000, FRACTION_BITS - 7);
        copies * weight
    });
    assert!((whole - 1000.0).abs() < 0.04, "{whole}");
}

fn assert_pinned(importance: &Importance, expected: [&str; 4]) {
    let rules = [
        (Pick::Random, false),
        (Pick::First, false),
        (Pick::MostSimilar, false),
        (Pick::Random, true),
    ];
    for cpu in Cpu::available() {
        let digests = rules.map(|(pick, reshuffle)| {
            let mut block = block(1000, cpu);
            play(importance, pick, reshuffle, &mut block);
            let cells = format!("{:?}", block.counters.drain(1000).tables);
            blake3::hash(cells.as_bytes()).to_hex()[..12].to_owned()
        });
        assert_eq!(digests, expected, "{cpu:?}");
    }
}

#[test]
fn the_weights_for_a_stream_are_pinned_on_every_path() {
    assert_pinned(
        &Importance::REVISION_1,
        [
            "e66880b3bda3",
            "cc9f86b17a32",
            "33e2d94ddc9a",
            "69ac1821ca60",
        ],
    );
    assert_pinned(
        &Importance::REVISION_2,
        [
            "0acf0973690b",
            "8c5adf642232",
            "c91ee93ea830",
            "c3383e138353",
        ],
    );
}
