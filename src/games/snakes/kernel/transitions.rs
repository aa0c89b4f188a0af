//! The kernel for any board of up to 256 squares: one look-up plays all the rolls in a byte.
//!
//! Say that a byte stands for the rolls 2, 6 and 1, and that a ladder leads from 4 to 14. It takes
//! a piece from square 2 to 14, 20 and 21, so the table holds "square 21, three turns" for that
//! square and byte. The compiler turns the rest of a step into vector code.

use crate::game::cpu::Cpu;
use crate::game::stream::Stream;
use crate::games::common::vectors::bits::{bits_of, ones};
use crate::games::common::vectors::on_narrow_vectors;
use crate::games::snakes::dice::MOST_ROLLS_IN_A_BYTE;
use crate::games::snakes::movement::Movement;
use crate::games::snakes::reference::{LANES, Log, Piece, Walks};
use fearless_simd::{Simd, prelude::*, u8x64};

/// A transition's bits: the square where it ends, whether that is home, and the turns that it
/// completes.
const SQUARE: u16 = 0xff00;
const HOME: u16 = 0x80;
const TURNS: u16 = 0x7f;

/// Turns are counted in 16 bits, and looked at once in this many steps.
const STEPS_BETWEEN_CHECKS: u16 = 1024;
const MOST_TURNS_AT_A_CHECK: u16 =
    u16::MAX - 2 - STEPS_BETWEEN_CHECKS * MOST_ROLLS_IN_A_BYTE as u16;

/// What each random byte does to a piece on each square.
pub struct Transitions(Box<[u16; 1 << 16]>);

impl Transitions {
    /// `None` if the squares or a roll of the dice do not fit in a byte.
    pub fn new(movement: &Movement) -> Option<Self> {
        let home = movement.home();
        let byte_rolls = movement.dice.byte_rolls().filter(|_| home <= 256)?;
        let one_roll = OneRoll::new(movement);

        // The first roll of every byte, then the second, and so on. A roll of 0 pads the short
        // ones.
        let longest = byte_rolls.iter().map(Vec::len).max().unwrap_or(0);
        let nth_rolls: Vec<[u8; 256]> = (0..longest)
            .map(|nth| std::array::from_fn(|byte| byte_rolls[byte].get(nth).copied().unwrap_or(0)))
            .collect();

        let mut transitions = vec![0; 1 << 16];
        for (square, row) in transitions.chunks_mut(256).enumerate().take(home) {
            let mut states = [square as u16; 256];
            for rolls in &nth_rolls {
                for (state, &roll) in states.iter_mut().zip(rolls) {
                    *state = one_roll.after(*state, roll);
                }
            }
            for (transition, state) in row.iter_mut().zip(states) {
                let (square, turns) = (state % ONE_TURN, state / ONE_TURN);
                *transition = turns
                    | if square == home as u16 {
                        HOME
                    } else {
                        square << 8
                    };
            }
        }
        transitions.try_into().ok().map(Self)
    }

    /// Plays on for as long as there are walks enough to refill every lane.
    pub fn play(
        &self,
        walks: &mut Walks,
        cap: u64,
        stream: &mut Stream,
        cpu: Cpu,
        log: &mut (impl Log + ?Sized),
    ) {
        on_narrow_vectors!(
            cpu,
            |simd| self.play_on(simd, walks, cap, stream, log),
            self.play_with(bits_of, walks, cap, stream, log)
        );
    }

    /// Plays every walk to its end, lane by lane.
    #[inline(never)]
    pub fn finish(
        &self,
        walks: Walks,
        cap: u64,
        stream: &mut Stream,
        log: &mut (impl Log + ?Sized),
    ) {
        let Walks {
            under_way: mut pieces,
            mut started,
            count,
        } = walks;
        let mut bytes = [0; LANES];
        while !pieces.is_empty() {
            let bytes = &mut bytes[..pieces.len()];
            stream.fill(bytes);
            let mut kept = 0;
            for (lane, &byte) in bytes.iter().enumerate() {
                let mut piece = pieces[lane];
                let transition =
                    self.0[usize::from(u16::from_le_bytes([byte, piece.square as u8]))];
                piece.square = usize::from(transition >> 8);
                piece.turns += u64::from(transition & TURNS);
                let is_home = transition & HOME != 0;
                if is_home || piece.turns >= cap {
                    log.ended(piece.walk, piece.turns + u64::from(!is_home));
                    if started >= count {
                        continue;
                    }
                    piece = Piece {
                        walk: started,
                        ..Piece::default()
                    };
                    started += 1;
                }
                pieces[kept] = piece;
                kept += 1;
            }
            pieces.truncate(kept);
        }
    }

    /// The compiler turns the loops over lanes into the vectors of `simd`.
    fn play_on<S: Simd>(
        &self,
        simd: S,
        walks: &mut Walks,
        cap: u64,
        stream: &mut Stream,
        log: &mut (impl Log + ?Sized),
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                self.play_with(
                    #[inline(always)]
                    |flags| u8x64::from_slice(simd, flags).simd_eq(u8::MAX).to_bitmask(),
                    walks,
                    cap,
                    stream,
                    log,
                );
            },
        );
    }

    /// `bits` packs 64 flags, each all zeros or all ones, into a word.
    #[inline(always)]
    fn play_with(
        &self,
        bits: impl Fn(&[u8; 64]) -> u64,
        walks: &mut Walks,
        cap: u64,
        stream: &mut Stream,
        log: &mut (impl Log + ?Sized),
    ) {
        let cap = u16::try_from(cap).unwrap_or(u16::MAX);
        let mut lanes = Lanes::new();
        let (count, mut started) = (walks.count, walks.started);
        let mut steps = 0u16;
        while started + LANES <= count {
            if steps.is_multiple_of(STEPS_BETWEEN_CHECKS)
                && lanes
                    .turns
                    .iter()
                    .any(|&turns| turns > MOST_TURNS_AT_A_CHECK)
            {
                break;
            }
            steps = steps.wrapping_add(1);
            stream.fill(&mut lanes.bytes);
            lanes.step(self, cap);
            for (first, flags) in (0..LANES).step_by(64).zip(lanes.is_over.as_chunks().0) {
                for lane in ones(bits(flags)) {
                    let lane = (first + lane) % LANES;
                    log.ended(
                        std::mem::replace(&mut lanes.walks[lane], started),
                        lanes.lengths[lane].into(),
                    );
                    started += 1;
                }
            }
        }
        walks.started = started;
        for (lane, piece) in walks.under_way.iter_mut().enumerate() {
            let square = usize::from(lanes.squares[lane] >> 8);
            *piece = Piece {
                square,
                turns: lanes.turns[lane].into(),
                walk: lanes.walks[lane],
            };
        }
    }
}

/// A state of [`OneRoll`] is a square, plus this much for each turn completed.
const ONE_TURN: u16 = 512;

/// What each single roll does on each square. A roll of 0, and any roll at home, does nothing.
struct OneRoll(Vec<[u16; ONE_TURN as usize]>);

impl OneRoll {
    fn new(movement: &Movement) -> Self {
        let unmoved = std::array::from_fn(|square| square as u16);
        let mut by_roll = vec![unmoved; movement.dice.highest_roll() + 1];
        for &(roll, _) in movement.dice.chances() {
            for (square, state) in by_roll[roll][..movement.home()].iter_mut().enumerate() {
                let after = movement.after(square, roll);
                *state = after as u16 + ONE_TURN * u16::from(movement.ends_turn(roll, after));
            }
        }
        Self(by_roll)
    }

    #[inline]
    fn after(&self, state: u16, roll: u8) -> u16 {
        let square = state % ONE_TURN;
        state - square + self.0[usize::from(roll)][usize::from(square)]
    }
}

/// The pieces under way, field by field.
#[repr(align(64))]
struct Lanes {
    /// In the high byte, so that adding a random byte gives the place of a transition.
    squares: [u16; LANES],
    turns: [u16; LANES],
    walks: [usize; LANES],
    /// The random bytes of this step.
    bytes: [u8; LANES],
    /// All ones where this step ended a walk, whose length is then in `lengths`.
    is_over: [u8; LANES],
    lengths: [u16; LANES],
}

impl Lanes {
    fn new() -> Self {
        let (zeros, walks) = ([0; LANES], std::array::from_fn(|lane| lane));
        Self {
            squares: zeros,
            turns: zeros,
            walks,
            bytes: [0; LANES],
            is_over: [0; LANES],
            lengths: zeros,
        }
    }

    /// Moves every piece, with no branch. One that is done goes back to the start.
    #[inline(always)]
    fn step(&mut self, table: &Transitions, cap: u16) {
        let mut transitions = self.squares;
        for (place, &byte) in transitions.iter_mut().zip(&self.bytes) {
            *place |= u16::from(byte);
        }
        for place in &mut transitions {
            *place = table.0[usize::from(*place)];
        }
        for (lane, &transition) in transitions.iter().enumerate() {
            let turns = self.turns[lane] + (transition & TURNS);
            let is_home = transition & HOME != 0;
            let is_over = is_home | (turns >= cap);
            self.lengths[lane] = turns + u16::from(!is_home);
            self.turns[lane] = if is_over { 0 } else { turns };
            self.squares[lane] = if is_over { 0 } else { transition & SQUARE };
            self.is_over[lane] = if is_over { u8::MAX } else { 0 };
        }
    }
}
