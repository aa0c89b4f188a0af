//! Numbered blocks of games: their sizes, and what a game is handed to play one.

use super::cpu::Cpu;
use super::stream::Stream;
use crate::base::error::Error;
use crate::stats::counters::Counters;
use crate::stats::table::Table;
use crate::stats::tally::GROUPS;
use crate::stats::totals::Totals;

/// A lap of blocks puts one in each jackknife group.
pub(crate) const LAP: u64 = GROUPS as u64;

/// How many games the blocks hold.
///
/// The first 64 blocks hold `first` games each. The size doubles every 64 blocks until it is
/// `most`, so that a short run has error bars and a long one spends little between blocks.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct BlockSize {
    first: u64,
    most: u64,
}

impl BlockSize {
    /// The blocks of every paired case, so that a group holds the same games under any rules. They
    /// are small, since the rules may make a game a whole sitting.
    pub(crate) const PAIRED: Self = Self::new(1, 256);

    /// Blocks that grow from `first` games to `most`, which should take about a millisecond.
    pub const fn new(first: u64, most: u64) -> Self {
        assert!(
            0 < first && first <= most && most <= 1 << 32,
            "a block holds 1 to 2^32 games"
        );
        Self { first, most }
    }

    pub(crate) fn limits(self) -> [u64; 2] {
        [self.first, self.most]
    }

    /// The number of laps of 64 blocks that are smaller than `most`.
    fn growing_laps(self) -> u64 {
        u64::from(self.most.div_ceil(self.first).next_power_of_two().ilog2())
    }

    pub(crate) fn first_full_block(self) -> u64 {
        self.growing_laps() * LAP
    }

    pub(crate) fn games_in(self, block: u64) -> u64 {
        let lap = block / LAP;
        if lap < self.growing_laps() {
            self.first << lap
        } else {
            self.most
        }
    }

    /// The number of games in the blocks before this one.
    pub(crate) fn first_game(self, block: u64) -> u64 {
        let laps = (block / LAP).min(self.growing_laps());
        let in_those_laps = LAP * self.first * ((1 << laps) - 1);
        (block - laps * LAP)
            .saturating_mul(self.games_in(block))
            .saturating_add(in_those_laps)
    }

    /// The number of blocks that the first `games` games fill, which is also the next game's block.
    pub(crate) fn whole_blocks(self, games: u64) -> u64 {
        let laps = u64::from((games / (LAP * self.first) + 1).ilog2()).min(self.growing_laps());
        let block = laps * LAP;
        block + (games - self.first_game(block)) / self.games_in(block)
    }
}

/// One block of games to play.
#[derive(Debug)]
#[non_exhaustive]
pub struct Block {
    /// The block's own random stream.
    pub stream: Stream,
    /// How many games to play.
    pub games: u64,
    /// How many games of the run come before this block.
    pub first_game: u64,
    /// The vector instructions that a kernel may use. `verify` replays blocks with none.
    pub cpu: Cpu,
    /// Where to count. They may hold the counts of other blocks already, so only add to them.
    pub counters: Counters,
}

impl Block {
    /// A block to play in a unit test, with nothing counted yet.
    pub fn new(tables: &[Table], stream: Stream, games: u64, cpu: Cpu) -> Self {
        Self {
            stream: stream.on(cpu),
            games,
            first_game: 0,
            cpu,
            counters: Counters::new(tables),
        }
    }

    /// Hands the games to `play` so many `together` at a time, each lot as a block of its own, on
    /// the [stream of its first game](Stream::of_game). What one lot draws then cannot shift the
    /// next.
    pub fn play_apart(&mut self, together: usize, mut play: impl FnMut(&mut Self)) {
        let (stream, first_game, games) = (self.stream.clone(), self.first_game, self.games);
        for played in (0..games).step_by(together) {
            self.first_game = first_game + played;
            self.games = (games - played).min(together as u64);
            self.stream = stream.of_game(self.first_game);
            play(self);
        }
        (self.stream, self.first_game, self.games) = (stream, first_game, games);
    }

    /// Ends the run with this error, and counts nothing of the block. It unwinds as a panic does,
    /// so that no caller can go on to use the counters, but prints nothing.
    pub fn fail(&self, error: Error) -> ! {
        std::panic::resume_unwind(Box::new(error))
    }

    /// What has been counted so far.
    pub fn totals(&self) -> Totals {
        let mut counters = self.counters.clone();
        Totals::new(&counters.tables(), &counters.drain(self.games))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_tile_the_games() {
        for (first, most) in [(1, 1), (1, 4096), (3, 100), (1000, 16_000), (7, 7)] {
            let size = BlockSize::new(first, most);
            let mut games = 0;
            for block in 0..2000 {
                assert_eq!(size.first_game(block), games);
                assert_eq!(size.whole_blocks(games), block);
                assert!((first..=most).contains(&size.games_in(block)));
                games += size.games_in(block);
                assert_eq!(size.whole_blocks(games - 1), block);
            }
            assert_eq!(size.games_in(2000), most);
        }
    }
}
