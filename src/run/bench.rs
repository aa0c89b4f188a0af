//! Measures a game's kernels alone, with no engine around them.

use crate::engine::blocks::BlockPlayer;
use crate::game::cpu::Cpu;
use crate::game::entry::AnyGame;
use crate::game::stream::Stream;
use std::time::{Duration, Instant};

/// One kernel's speed on one thread.
pub(crate) struct KernelSpeed {
    pub cpu: Cpu,
    pub games_a_second: f64,
    /// The share of the time that drawing the random bytes takes.
    pub generator_share: f64,
    pub bytes_a_game: f64,
}

/// Times `game`, which is loaded, on each CPU path for about `duration`.
pub(crate) fn measure_kernels(game: &dyn AnyGame, duration: Duration) -> Vec<KernelSpeed> {
    let time = |cpu: Cpu| {
        let (mut stream, mut buffer) = (Stream::new([0; 32], 0).on(cpu), [0; 4096]);
        let began = Instant::now();
        while began.elapsed() < duration / 10 {
            (0..64).for_each(|_| stream.fill(std::hint::black_box(&mut buffer)));
        }
        let bytes_a_second = stream.bytes_drawn() as f64 / began.elapsed().as_secs_f64();
        let (mut player, began) = (BlockPlayer::new(game, [0; 32], cpu), Instant::now());
        let (mut block, mut games, mut bytes) = (game.block_size().first_full_block(), 0, 0);
        while began.elapsed() < duration {
            games += player.play(block, u64::MAX).games;
            bytes += player.bytes_drawn();
            block += 1;
        }
        let seconds = began.elapsed().as_secs_f64();
        KernelSpeed {
            cpu,
            games_a_second: games as f64 / seconds,
            generator_share: bytes as f64 / bytes_a_second / seconds,
            bytes_a_game: bytes as f64 / games as f64,
        }
    };
    Cpu::available().into_iter().map(time).collect()
}
