//! The kernel for small boards on AVX-512: the board lies in registers, and byte permutes move the
//! pieces.
//!
//! A byte's rolls are its digits, in the base of the dice's outcomes (`Dice::byte_rolls`). With a
//! common die, 137 is 3 x 36 + 4 x 6 + 5, and stands for the rolls 6, 5 and 4. Each roll adds to
//! the squares of a whole vector, and one permute then takes them up the ladders and down the
//! snakes. No lane reads memory of its own.

use crate::game::stream::Stream;
use crate::games::common::vectors::bits::lanes_of;
use crate::games::common::vectors::unit::Unit;
use crate::games::snakes::dice::MOST_ROLLS_IN_A_BYTE;
use crate::games::snakes::movement::Movement;
use crate::games::snakes::reference::{LANES, Log, Piece, Walks};
use crate::games::snakes::rules::Finish;

/// The entries that a permute can choose among.
const ENTRIES: usize = 128;

/// Turns are counted in a signed byte, from here.
const NO_TURNS: i8 = i8::MIN;
/// A count that might overflow in the next step is carried out of its byte first.
const MOST_TURNS: i8 = i8::MAX - 1 - MOST_ROLLS_IN_A_BYTE as i8;

/// The rolls in most bytes, with a common die.
const USUAL_ROLLS: usize = 3;

/// Walks that need no numbers are logged so many at a time, in a loop whose end is foreseen.
const LOGGED_TOGETHER: usize = 1024;

/// A board and its dice.
#[derive(Clone, Copy)]
pub struct Permutes {
    /// Where a piece rests, by its square plus the roll.
    rests: [u8; ENTRIES],
    /// The roll of each outcome of the dice.
    rolls: [u8; ENTRIES],
    outcomes: u16,
    /// For a byte's first roll, its second and so on: the last byte that holds it, less 128.
    last_bytes: [i8; MOST_ROLLS_IN_A_BYTE as usize],
    most_rolls: usize,
    home: i8,
    /// A piece stays put if its square plus the roll is more than this.
    furthest: i8,
    /// The roll that earns another, or 0.
    again: i8,
}

impl Permutes {
    /// `None` if the board or the dice are too large, or some rolls do not start a piece.
    pub fn new(movement: &Movement) -> Option<Self> {
        let (home, dice) = (movement.home(), &movement.dice);
        let (byte_rolls, outcomes) = (dice.byte_rolls()?, dice.outcomes()? as usize);
        let fits = home + dice.highest_roll() < ENTRIES && (2..=ENTRIES).contains(&outcomes);
        if !fits || !movement.house.start_on.is_empty() {
            return None;
        }
        let last_byte = |nth| byte_rolls.iter().rposition(|rolls| rolls.len() > nth);
        let rest = |reached: usize| {
            let square = reached.min(home - 1);
            movement.after(square, reached - square) as u8
        };
        Some(Self {
            rests: std::array::from_fn(rest),
            rolls: std::array::from_fn(|outcome| byte_rolls[outcome % outcomes][0]),
            outcomes: outcomes as u16,
            last_bytes: std::array::from_fn(|nth| last_byte(nth).unwrap_or(0) as i8 ^ i8::MIN),
            most_rolls: byte_rolls[0].len(),
            home: home as i8,
            furthest: if movement.finish == Finish::Exact {
                home as i8
            } else {
                i8::MAX
            },
            again: if movement.six_rolls_again { 6 } else { 0 },
        })
    }

    /// Plays on for as long as there are walks enough to refill every lane.
    #[inline(always)]
    pub fn play<U: Unit, L: Log + ?Sized>(
        self,
        unit: U,
        walks: &mut Walks,
        cap: u64,
        stream: &mut Stream,
        log: &mut L,
    ) {
        let is_usual = (self.most_rolls, self.furthest, self.again) == (USUAL_ROLLS, i8::MAX, 0);
        let mut lanes = Lanes::new(cap);
        let (count, mut started) = (walks.count, walks.started);
        let (mut ended, mut carrying) = ([0; LANES + 64], 0);
        let (mut unlogged, mut waiting) = ([0; LOGGED_TOGETHER + LANES + 64], 0);
        while started + LANES <= count {
            let bytes = stream.next_bytes();
            let (over, is_nearly_full) = match is_usual {
                true => lanes.step::<U, true>(unit, &self, &bytes),
                false => lanes.step::<U, false>(unit, &self, &bytes),
            };
            if L::NEEDS_NUMBERS || carrying > 0 {
                let mut ends = 0;
                for (first, over) in (0..).step_by(64).zip(over) {
                    ends += lanes_of::<8>(over, first, &mut ended[ends..]);
                }
                for lane in ended[..ends].iter().map(|&lane| usize::from(lane) % LANES) {
                    let carried = std::mem::take(&mut lanes.carried[lane]);
                    carrying -= usize::from(carried > 0);
                    let walk = std::mem::replace(&mut lanes.walks[lane], started);
                    log.ended(walk, carried + u64::from(lanes.lengths[lane]));
                    started += 1;
                }
            } else {
                for (lengths, over) in lanes.lengths.as_chunks().0.iter().zip(over) {
                    let ends = unit.compress(lengths, over, &mut unlogged[waiting..]);
                    (waiting, started) = (waiting + ends, started + ends);
                }
                if waiting >= LOGGED_TOGETHER {
                    for &length in &unlogged[..LOGGED_TOGETHER] {
                        log.ended(0, length.into());
                    }
                    unlogged.copy_within(LOGGED_TOGETHER..LOGGED_TOGETHER + LANES, 0);
                    waiting -= LOGGED_TOGETHER;
                }
            }
            if is_nearly_full {
                carrying = lanes.carry(cap);
            }
        }
        unlogged[..waiting]
            .iter()
            .for_each(|&length| log.ended(0, length.into()));
        walks.started = started;
        lanes.carry(cap);
        for (lane, piece) in walks.under_way.iter_mut().enumerate() {
            *piece = Piece {
                square: lanes.squares[lane].into(),
                turns: lanes.carried[lane],
                walk: lanes.walks[lane],
            };
        }
    }

    /// Plays the rolls of one byte in each lane. Returns the squares and the turns after them.
    /// The `USUAL` game has a die of five or six sides, whose every roll moves the piece and ends
    /// the turn.
    #[inline(always)]
    fn roll<U: Unit, const USUAL: bool>(
        &self,
        unit: U,
        bytes: U::Lanes,
        mut squares: U::Lanes,
        mut turns: U::Lanes,
    ) -> (U::Lanes, U::Lanes) {
        let (home, base) = (unit.splat(self.home), unit.splat_words(self.outcomes));
        // This divides any byte exactly.
        let reciprocal = unit.splat_words(u16::MAX / self.outcomes + 1);
        let (mut rest, mut halves) = (bytes, unit.unzip_words(bytes));
        for &last_byte in &self.last_bytes[..if USUAL { USUAL_ROLLS } else { self.most_rolls }] {
            for half in &mut halves {
                *half = unit.high_product_words(*half, reciprocal);
            }
            let quotients = unit.zip_words(halves);
            let digits = rest - unit.low_product_words(quotients, base);
            rest = quotients;
            let rolls = match self.rolls.first_chunk() {
                Some(rolls) if USUAL || self.outcomes <= 16 => unit.look_up(rolls, digits),
                _ => unit.look_up_far(&self.rolls, digits),
            };

            let has_a_roll = !unit.greater(bytes ^ unit.splat(i8::MIN), unit.splat(last_byte));
            let mut rolling = has_a_roll & !unit.equal(squares, home);
            let (reached, mut moving) = (squares + rolls, rolling);
            if !USUAL {
                moving = moving & !unit.greater(reached, unit.splat(self.furthest));
            }
            squares = unit.select(moving, unit.look_up_far(&self.rests, reached), squares);
            if !USUAL {
                let rolls_again = unit.equal(rolls, unit.splat(self.again));
                rolling = rolling & (!rolls_again | unit.equal(squares, home));
            }
            turns = unit.count(turns, rolling);
        }
        (squares, turns)
    }
}

/// The pieces under way, field by field.
#[repr(C, align(64))]
struct Lanes {
    squares: [u8; LANES],
    /// The turns that are not in `carried`, from [`NO_TURNS`].
    turns: [u8; LANES],
    /// The most that `turns` may be, short of the cap.
    limits: [u8; LANES],
    /// Where a step ended a walk, its length, less what was carried.
    lengths: [u8; LANES],
    carried: [u64; LANES],
    walks: [usize; LANES],
    /// That of a new walk.
    first_limit: i8,
}

/// The limit for a piece that is so many `turns` from the cap.
fn limit(turns: u64) -> i8 {
    (turns - 1).min(255) as i8 ^ NO_TURNS
}

impl Lanes {
    fn new(cap: u64) -> Self {
        Self {
            squares: [0; LANES],
            turns: [NO_TURNS as u8; LANES],
            limits: [limit(cap) as u8; LANES],
            lengths: [0; LANES],
            carried: [0; LANES],
            walks: std::array::from_fn(|lane| lane),
            first_limit: limit(cap),
        }
    }

    /// Moves every piece. One that is done goes back to the start. Returns a bit for each of those,
    /// and whether the turns must be carried.
    #[inline(always)]
    fn step<U: Unit, const USUAL: bool>(
        &mut self,
        unit: U,
        board: &Permutes,
        bytes: &[u8; LANES],
    ) -> ([u64; LANES / 64], bool) {
        let (no_turns, first_limit) = (unit.splat(NO_TURNS), unit.splat(self.first_limit));
        let (mut over, mut most_turns) = ([0; LANES / 64], no_turns);
        for vector in 0..LANES / U::LANES {
            let first = vector * U::LANES;
            let (squares, turns) = (
                unit.load(&self.squares[first..]),
                unit.load(&self.turns[first..]),
            );
            let (squares, turns) =
                board.roll::<U, USUAL>(unit, unit.load(&bytes[first..]), squares, turns);
            let limits = unit.load(&self.limits[first..]);
            let is_home = unit.equal(squares, unit.splat(board.home));
            let is_over = is_home | unit.greater(turns, limits);
            let lengths = unit.count(turns ^ no_turns, !is_home);
            let turns = unit.select(is_over, no_turns, turns);
            for (row, lanes) in [
                (&mut self.lengths, lengths),
                (&mut self.turns, turns),
                (
                    &mut self.squares,
                    unit.select(is_over, unit.splat(0), squares),
                ),
                (&mut self.limits, unit.select(is_over, first_limit, limits)),
            ] {
                row[first..][..U::LANES].copy_from_slice(U::bytes(&lanes));
            }
            over[first / 64] |= unit.bits(is_over) << (first % 64);
            most_turns = unit.max(most_turns, turns);
        }
        (
            over,
            unit.any(unit.greater(most_turns, unit.splat(MOST_TURNS))),
        )
    }

    /// Empties `turns`, and returns the number of lanes that have any carried.
    #[cold]
    fn carry(&mut self, cap: u64) -> usize {
        for lane in 0..LANES {
            self.carried[lane] += u64::from(self.turns[lane] ^ NO_TURNS as u8);
            self.turns[lane] = NO_TURNS as u8;
            self.limits[lane] = limit(cap - self.carried[lane]) as u8;
        }
        self.carried.iter().filter(|&&turns| turns > 0).count()
    }
}
