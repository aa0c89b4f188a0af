//! The fast kernels. In a *step*, each of 256 lanes draws a byte and plays all the rolls in it.
//!
//! While there are walks enough to refill every lane, a step has no branch: `permutes.rs` plays it
//! if the board is small and the CPU suits it, and otherwise `transitions.rs`. The last walks of a
//! block, and all those of a small one, are played one lane after another, and the lanes close up
//! as they empty.
//!
//! Every loop draws the reference kernel's bytes in its order, so every walk has the same length.

mod jumps;
mod lanes;
mod permutes;
mod transitions;

use super::movement::Movement;
use super::reference::{LANES, Log, Walks};
use crate::game::cpu::Cpu;
use crate::game::stream::Stream;
use crate::games::common::vectors::{on_vectors, outlined};
use permutes::Permutes;
use transitions::Transitions;

pub struct Kernel {
    permutes: Option<Permutes>,
    transitions: Transitions,
}

impl Kernel {
    /// `None` if the squares or a roll of the dice do not fit in a byte.
    pub fn new(movement: &Movement) -> Option<Self> {
        Some(Self {
            transitions: Transitions::new(movement)?,
            permutes: Permutes::new(movement),
        })
    }

    /// Plays `count` walks.
    pub fn play(
        &self,
        count: usize,
        cap: u64,
        stream: &mut Stream,
        cpu: Cpu,
        log: &mut (impl Log + ?Sized),
    ) {
        let mut walks = Walks::new(count);
        let can_refill_every_lane = count >= 2 * LANES;
        if can_refill_every_lane && !self.permute(&mut walks, cap, stream, cpu, log) {
            (self.transitions).play(&mut walks, cap, stream, cpu, log);
        }
        self.transitions.finish(walks, cap, stream, log);
    }

    /// The same by permutes on any `unit`, or `None` if the board or the `count` rules them out.
    #[cfg(test)]
    pub fn play_on(
        &self,
        unit: impl crate::games::common::vectors::unit::Unit,
        count: usize,
        cap: u64,
        stream: &mut Stream,
        log: &mut (impl Log + ?Sized),
    ) -> Option<()> {
        let mut walks = Walks::new(count);
        let permutes = self.permutes.as_ref().filter(|_| count >= 2 * LANES)?;
        lanes::play(unit, permutes, &mut walks, cap, stream, log);
        self.transitions.finish(walks, cap, stream, log);
        Some(())
    }

    /// Plays on by permutes and returns true, if the board and the CPU path allow it.
    fn permute(
        &self,
        walks: &mut Walks,
        cap: u64,
        stream: &mut Stream,
        cpu: Cpu,
        log: &mut (impl Log + ?Sized),
    ) -> bool {
        let Some(permutes) = (self.permutes.as_ref()).filter(|board| board.is_faster_on(cpu))
        else {
            return false;
        };
        #[cfg(target_arch = "x86_64")]
        if cpu == Cpu::Avx512
            && let Some(unit) = crate::games::common::vectors::wide::Avx512::<true>::new()
        {
            outlined!(unit, lanes::play(unit, permutes, walks, cap, stream, log));
            return true;
        }
        on_vectors!(
            cpu,
            |unit| outlined!(unit, lanes::play(unit, permutes, walks, cap, stream, log)),
            return false
        );
        true
    }
}
