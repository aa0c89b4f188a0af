//! The kernel for small boards: the board lies in vectors, and byte permutes move the pieces.
//!
//! A byte's rolls are its digits, in the base of the dice's outcomes (`Dice::byte_rolls`). With a
//! common die, 137 is 3 x 36 + 4 x 6 + 5, and stands for the rolls 6, 5 and 4. Each roll adds to
//! the squares of a whole vector, and `jumps.rs` then takes them up the ladders and down the
//! snakes. No lane reads memory of its own.

use super::jumps::{Jumps, SQUARES};
use crate::game::cpu::Cpu;
use crate::games::common::vectors::unit::Unit;
use crate::games::snakes::dice::MOST_ROLLS_IN_A_BYTE;
use crate::games::snakes::movement::Movement;
use crate::games::snakes::rules::Finish;

/// The rolls in most bytes, with a common die.
const USUAL_ROLLS: usize = 3;

/// With more, the table of transitions is as fast.
const MOST_LAYERS_ON_AVX2: usize = 4;

/// A board and its dice.
pub struct Permutes {
    jumps: Jumps,
    /// The roll of each outcome of the dice.
    rolls: [u8; SQUARES],
    outcomes: u16,
    /// The high half of a byte's product with these is what is left of it after each roll.
    reciprocals: [u16; MOST_ROLLS_IN_A_BYTE as usize],
    /// The last of the usual rolls, or 0, by what is left of a byte before it.
    last_rolls: [u8; 16],
    /// For a byte's first roll, its second and so on: the last byte that holds it, less 128.
    last_bytes: [i8; MOST_ROLLS_IN_A_BYTE as usize],
    most_rolls: usize,
    pub home: i8,
    /// A piece stays put if its square plus the roll is more than this.
    furthest: i8,
    /// The roll that earns another, or 0.
    again: i8,
    /// To reach any later square is the same as to reach this one.
    last_square: i8,
    /// Whether a byte has at most three rolls, each of which moves the piece on and ends the turn,
    /// and no piece can rest at the start of a jump. A roll of 0 then does nothing.
    pub is_usual: bool,
}

impl Permutes {
    /// `None` if the board or the dice are too large, or some rolls do not start a piece.
    pub fn new(movement: &Movement) -> Option<Self> {
        let (home, dice) = (movement.home(), &movement.dice);
        let (byte_rolls, outcomes) = (dice.byte_rolls()?, dice.outcomes()? as usize);
        let fits = home + dice.highest_roll() < SQUARES && (2..=SQUARES).contains(&outcomes);
        if !fits || !movement.house.start_on.is_empty() {
            return None;
        }
        let last_byte = |nth| byte_rolls.iter().rposition(|rolls| rolls.len() > nth);
        let rest = |reached: usize| {
            let square = reached.min(home - 1);
            movement.after(square, reached - square)
        };
        let last_square = match movement.finish {
            Finish::Bounce => home - 1 + dice.highest_roll(),
            _ => home,
        };
        let jumps = Jumps::new(last_square, rest);
        let most_rolls = byte_rolls[0].len();
        let power = |nth: usize| outcomes.saturating_pow(nth as u32);
        let last_roll = |rest: usize| {
            byte_rolls
                .get(rest * power(USUAL_ROLLS - 1))?
                .get(USUAL_ROLLS - 1)
                .copied()
        };
        Some(Self {
            is_usual: most_rolls == USUAL_ROLLS
                && movement.finish == Finish::Overshoot
                && !movement.six_rolls_again
                && !jumps.touch(),
            jumps,
            last_square: last_square as i8,
            reciprocals: std::array::from_fn(|nth| {
                (usize::from(u16::MAX) / power(nth + 1) + 1) as u16
            }),
            last_rolls: std::array::from_fn(|rest| last_roll(rest).unwrap_or(0)),
            rolls: std::array::from_fn(|outcome| byte_rolls[outcome % outcomes][0]),
            outcomes: outcomes as u16,
            last_bytes: std::array::from_fn(|nth| last_byte(nth).unwrap_or(0) as i8 ^ i8::MIN),
            most_rolls,
            home: home as i8,
            furthest: if movement.finish == Finish::Exact {
                home as i8
            } else {
                i8::MAX
            },
            again: if movement.six_rolls_again { 6 } else { 0 },
        })
    }

    /// Whether this kernel beats the table of transitions.
    pub fn is_faster_on(&self, cpu: Cpu) -> bool {
        match cpu {
            Cpu::Avx512 | Cpu::Avx512Bw => true,
            Cpu::Avx2 => self.is_usual && self.jumps.layers() <= MOST_LAYERS_ON_AVX2,
            _ => false,
        }
    }

    /// Plays the rolls of one byte in each lane of `N` vectors. A roll waits for the one before,
    /// so each is played in all the vectors before the next.
    #[inline(always)]
    pub fn roll<U: Unit, const USUAL: bool, const N: usize>(
        &self,
        unit: U,
        bytes: [U::Lanes; N],
        squares: &mut [U::Lanes; N],
        turns: &mut [U::Lanes; N],
    ) {
        let (home, last_square) = (unit.splat(self.home), unit.splat(self.last_square));
        let mut digits_left = bytes;
        for nth in 0..if USUAL { USUAL_ROLLS } else { self.most_rolls } {
            let (mut rolls, mut reached) = (bytes, bytes);
            for vector in 0..N {
                rolls[vector] =
                    self.next_roll::<U, USUAL>(unit, nth, bytes[vector], &mut digits_left[vector]);
                reached[vector] = unit.min_unsigned(squares[vector] + rolls[vector], last_square);
                if USUAL {
                    turns[vector] = unit.count(
                        turns[vector],
                        unit.greater(reached[vector], squares[vector]),
                    );
                }
            }
            let rested = self.jumps.take(unit, reached);
            if USUAL {
                *squares = rested;
                continue;
            }
            for vector in 0..N {
                let (square, roll) = (squares[vector], rolls[vector]);
                let is_rolling = unit.greater(roll, unit.splat(0)) & unit.greater(home, square);
                let stays = unit.greater(square + roll, unit.splat(self.furthest));
                squares[vector] = unit.select(is_rolling & !stays, rested[vector], square);
                let rolls_again =
                    unit.equal(roll, unit.splat(self.again)) & unit.greater(home, squares[vector]);
                turns[vector] = unit.count(turns[vector], is_rolling & !rolls_again);
            }
        }
    }

    /// The `nth` roll of `bytes`, or 0 where they hold no more. It is the last digit of `rest`,
    /// which loses it.
    #[inline(always)]
    fn next_roll<U: Unit, const USUAL: bool>(
        &self,
        unit: U,
        nth: usize,
        bytes: U::Lanes,
        rest: &mut U::Lanes,
    ) -> U::Lanes {
        if USUAL && nth == USUAL_ROLLS - 1 {
            return unit.look_up(&self.last_rolls, *rest);
        }
        let [even, odd] = unit.unzip_words(bytes);
        let reciprocal = unit.splat_words(self.reciprocals[nth]);
        let quotients = unit.zip_words([
            unit.high_product_words(even, reciprocal),
            unit.high_product_words(odd, reciprocal),
        ]);
        let digits = *rest - unit.low_product_words(quotients, unit.splat_words(self.outcomes));
        *rest = quotients;
        let rolls = match self.rolls.first_chunk() {
            Some(rolls) if USUAL || self.outcomes <= 16 => unit.look_up(rolls, digits),
            _ => unit.look_up_far(&self.rolls, digits),
        };
        let is_spent = unit.greater(
            bytes ^ unit.splat(i8::MIN),
            unit.splat(self.last_bytes[nth]),
        );
        unit.select(is_spent, unit.splat(0), rolls)
    }
}
