//! The plain kernel, which moves pieces roll by roll and defines the sampler.
//!
//! It serves the rules that `players.rs` does not. Pieces never meet, so each makes its walk home
//! alone, and a game is one walk for each seat. Up to [`LANES`] pieces are under way at once. In
//! each step they draw in order, and a lane whose piece is done takes the next walk. Walks are
//! numbered as they start, never as they end, so their lengths have no say in which game they
//! belong to.
//!
//! Say that walks 0, 1 and 2 are under way, of four in all. A step draws three bytes. If walk 1
//! gets home on its byte, its lane takes walk 3. With none left to start, the lane would close, and
//! the next step would draw two bytes.

use super::movement::Movement;
use crate::game::stream::Stream;

pub const LANES: usize = 256;

/// A piece on its way home.
#[derive(Clone, Copy, Debug, Default)]
pub struct Piece {
    pub square: usize,
    /// The turns that it has completed.
    pub turns: u64,
    pub walk: usize,
}

impl Piece {
    /// Plays `rolls` until they run out or the piece is home. Rolls that are left over are dropped.
    #[inline]
    pub fn play(&mut self, movement: &Movement, rolls: impl IntoIterator<Item = usize>) {
        for roll in rolls {
            self.square = movement.after(self.square, roll);
            self.turns += u64::from(movement.ends_turn(roll, self.square));
            if self.square == movement.home() {
                break;
            }
        }
    }

    /// The length of the walk, if it is over. Any length above `cap` stands for a capped piece.
    #[inline]
    pub fn length(&self, movement: &Movement, cap: u64) -> Option<u64> {
        if self.square == movement.home() {
            Some(self.turns)
        } else {
            (self.turns >= cap).then(|| self.turns + 1)
        }
    }
}

/// Hears of each walk as it ends.
pub trait Log {
    /// If not, a kernel may give any number for a walk.
    const NEEDS_NUMBERS: bool;

    fn ended(&mut self, walk: usize, length: u64);
}

/// The length of each walk, by its number.
impl Log for [u64] {
    const NEEDS_NUMBERS: bool = true;

    #[inline(always)]
    fn ended(&mut self, walk: usize, length: u64) {
        self[walk] = length;
    }
}

/// The walks of one block.
pub struct Walks {
    pub under_way: Vec<Piece>,
    pub started: usize,
    pub count: usize,
}

impl Walks {
    pub fn new(count: usize) -> Self {
        let started = count.min(LANES);
        let under_way = (0..started)
            .map(|walk| Piece {
                walk,
                ..Piece::default()
            })
            .collect();
        Self {
            under_way,
            started,
            count,
        }
    }

    /// Plays every walk to its end.
    pub fn finish(
        mut self,
        movement: &Movement,
        cap: u64,
        stream: &mut Stream,
        log: &mut (impl Log + ?Sized),
    ) {
        while !self.under_way.is_empty() {
            self.draw_and_move(movement, stream);
            self.under_way.retain_mut(|piece| {
                let Some(length) = piece.length(movement, cap) else {
                    return true;
                };
                log.ended(piece.walk, length);
                *piece = Piece {
                    walk: self.started,
                    ..Piece::default()
                };
                self.started += 1;
                piece.walk < self.count
            });
        }
    }

    fn draw_and_move(&mut self, movement: &Movement, stream: &mut Stream) {
        let Some(byte_rolls) = movement.dice.byte_rolls() else {
            return self
                .under_way
                .iter_mut()
                .for_each(|piece| piece.play(movement, [movement.dice.roll(stream)]));
        };
        let bytes = &mut [0; LANES][..self.under_way.len()];
        stream.fill(bytes);
        for (piece, &mut byte) in self.under_way.iter_mut().zip(bytes) {
            piece.play(
                movement,
                byte_rolls[usize::from(byte)]
                    .iter()
                    .map(|&roll| roll.into()),
            );
        }
    }
}
