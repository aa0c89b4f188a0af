//! The histogram of turn scores, for one block.

use crate::games::farkle::tables::TURN_SCORES;
use crate::stats::counters::Counters;

/// Farkles are not counted: they are the turns that did not bank.
pub struct Banks {
    /// By the units banked, and then the spare cells.
    counts: Vec<u64>,
    /// The turns of the games that are over.
    pub turns: u64,
}

impl Banks {
    /// The cells after the last, in which lanes with no bank may count. If they all counted in one,
    /// each would wait for the one before.
    pub const SPARES: usize = 16;

    /// Every bank must be less than `limit`, which is also the first spare cell.
    pub fn new(limit: usize) -> Self {
        Self {
            counts: vec![0; limit + Self::SPARES],
            turns: 0,
        }
    }

    #[inline(always)]
    pub fn count(&mut self, cells: &[i16]) {
        let counts = &mut self.counts[..];
        for &cell in cells {
            counts[usize::from(cell as u16)] += 1;
        }
    }

    pub fn close(mut self, counters: &mut Counters) {
        self.counts.truncate(self.counts.len() - Self::SPARES);
        self.counts[0] = self.turns - self.counts.iter().sum::<u64>();
        for (banked, count) in (0..).zip(self.counts).filter(|&(_, count)| count > 0) {
            counters.add(TURN_SCORES, banked, count);
        }
    }
}
