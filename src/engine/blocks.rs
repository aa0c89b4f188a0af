//! The jackknife group of each block, and the playing of blocks.

use crate::game::block::{Block, BlockSize, LAP};
use crate::game::cpu::Cpu;
use crate::game::entry::AnyGame;
use crate::game::stream::{Stream, StreamKey};
use crate::stats::tally::Tally;

/// The jackknife group of a block. Each lap fills every group, and starts at a scrambled one so
/// that the blocks of a part (every 64th, say) still spread over all of them.
pub(crate) fn group_of(block: u64) -> usize {
    let turn = (block / LAP).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58;
    (block.wrapping_add(turn) % LAP) as usize
}

/// Plays blocks of one case, one after another, in the same counters.
pub(crate) struct BlockPlayer<'a> {
    game: &'a dyn AnyGame,
    size: BlockSize,
    key: StreamKey,
    block: Block,
}

impl<'a> BlockPlayer<'a> {
    pub fn new(game: &'a dyn AnyGame, key: StreamKey, cpu: Cpu) -> Self {
        Self::of_size(game, game.block_size(), key, cpu)
    }

    /// For a caller who has the game's block size, which may be slow to find.
    pub fn of_size(game: &'a dyn AnyGame, size: BlockSize, key: StreamKey, cpu: Cpu) -> Self {
        Self {
            game,
            size,
            key,
            block: Block::new(&game.tables(), Stream::new(key, 0), 0, cpu),
        }
    }

    /// How many bytes the last block drew from its own stream.
    pub fn bytes_drawn(&self) -> u64 {
        self.block.stream.bytes_drawn()
    }

    /// Plays block `number`, cut short if the run ends within it, after `run_games` games.
    pub fn play(&mut self, number: u64, run_games: u64) -> Tally {
        self.play_together([number], run_games)
    }

    /// The sum of several such blocks.
    pub fn play_together(
        &mut self,
        numbers: impl IntoIterator<Item = u64>,
        run_games: u64,
    ) -> Tally {
        let mut played = 0;
        for number in numbers {
            let first_game = self.size.first_game(number);
            let games = self.size.games_in(number).min(run_games - first_game);
            self.block.stream = Stream::new(self.key, number).on(self.block.cpu);
            self.block.first_game = first_game;
            self.block.games = games;
            self.game.play(&mut self.block);
            played += games;
        }
        self.block.counters.drain(played)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn laps_and_parts_fill_every_group() {
        let filled = |blocks: Vec<u64>| {
            blocks
                .into_iter()
                .fold(0u64, |seen, b| seen | 1 << group_of(b))
        };
        assert_eq!(filled((640..704).collect()), u64::MAX);
        for parts in [2, 63, 64, 128, 1000] {
            assert_eq!(
                filled((0..2000).map(|i| 1 + i * parts).collect()),
                u64::MAX,
                "{parts}"
            );
        }
    }
}
