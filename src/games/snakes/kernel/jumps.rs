//! A small board's jumps, as vectors can look them up.
//!
//! Without VBMI a permute chooses among 16 entries, so the squares fall into 16 *columns*, by their
//! remainders. Few squares have a jump, and a *layer* holds one from each column. The classic board
//! has jumps from 16, 64 and 80, and no fuller column, so it takes three layers.

use crate::games::common::vectors::unit::{SEGMENT, Unit};

/// The squares that a permute of VBMI can choose among.
pub const SQUARES: usize = 128;

pub struct Jumps {
    /// Where a piece rests, by the square that it reaches.
    rests: [u8; SQUARES],
    layers: Vec<Layer>,
}

struct Layer {
    /// No piece reaches square 255, which stands for none.
    starts: [u8; SEGMENT],
    ends: [u8; SEGMENT],
}

impl Jumps {
    /// `rest` gives where a piece rests, by the square that it reaches, which is at most `last`.
    pub fn new(last: usize, rest: impl Fn(usize) -> usize) -> Self {
        let rests: [u8; SQUARES] =
            std::array::from_fn(|square| if square > last { square } else { rest(square) } as u8);
        let (mut layers, mut heights) = (Vec::new(), [0; SEGMENT]);
        for (start, end) in (0..).zip(rests).filter(|(start, end)| start != end) {
            let column = usize::from(start) % SEGMENT;
            if heights[column] == layers.len() {
                layers.push(Layer {
                    starts: [u8::MAX; SEGMENT],
                    ends: [0; SEGMENT],
                });
            }
            let layer = &mut layers[heights[column]];
            (layer.starts[column], layer.ends[column]) = (start, end);
            heights[column] += 1;
        }
        Self { rests, layers }
    }

    pub fn layers(&self) -> usize {
        self.layers.len()
    }

    /// Whether one jump ends where another starts.
    pub fn touch(&self) -> bool {
        (self.rests.iter()).any(|&rest| self.rests[usize::from(rest)] != rest)
    }

    /// Where the pieces rest that have `reached` these squares.
    #[inline(always)]
    pub fn take<U: Unit, const N: usize>(&self, unit: U, reached: [U::Lanes; N]) -> [U::Lanes; N] {
        let mut rests = reached;
        if U::REACHES_FAR {
            for rest in &mut rests {
                *rest = unit.look_up_far(&self.rests, *rest);
            }
            return rests;
        }
        for Layer { starts, ends } in &self.layers {
            for (rest, &reached) in rests.iter_mut().zip(&reached) {
                let jumps = unit.equal(unit.look_up_wrapping(starts, reached), reached);
                *rest = unit.select(jumps, unit.look_up_wrapping(ends, reached), *rest);
            }
        }
        rests
    }
}
