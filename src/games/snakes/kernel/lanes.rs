//! The walks that `permutes.rs` moves, with a byte for each square and count of turns.

use super::permutes::Permutes;
use crate::game::stream::Stream;
use crate::games::common::vectors::bits::lanes_of;
use crate::games::common::vectors::unit::Unit;
use crate::games::snakes::dice::MOST_ROLLS_IN_A_BYTE;
use crate::games::snakes::reference::{LANES, Log, Piece, Walks};

/// Turns are counted in a signed byte, from here.
const NO_TURNS: i8 = i8::MIN;
/// A count that might overflow in the next step is carried out of its byte first.
const MOST_TURNS: i8 = i8::MAX - 1 - MOST_ROLLS_IN_A_BYTE as i8;

/// Walks that need no numbers are logged so many at a time, in a loop whose end is foreseen.
const LOGGED_TOGETHER: usize = 1024;

/// Plays on for as long as there are walks enough to refill every lane.
#[inline(always)]
pub fn play<U: Unit, L: Log + ?Sized>(
    unit: U,
    board: &Permutes,
    walks: &mut Walks,
    cap: u64,
    stream: &mut Stream,
    log: &mut L,
) {
    let mut lanes = Lanes::new(cap);
    let (count, mut started) = (walks.count, walks.started);
    let (mut ended, mut carrying) = ([0; LANES + 64], 0);
    let (mut unlogged, mut waiting) = ([0; LOGGED_TOGETHER + LANES + 64], 0);
    while started + LANES <= count {
        let bytes = stream.next_bytes();
        // As many vectors go together as the registers hold.
        let is_nearly_full = match (board.is_usual, U::LANES) {
            (true, 32) => lanes.step::<U, true, 2>(unit, board, &bytes),
            (true, _) => lanes.step::<U, true, 4>(unit, board, &bytes),
            (false, _) => lanes.step::<U, false, 4>(unit, board, &bytes),
        };
        if L::NEEDS_NUMBERS || carrying > 0 {
            let mut ends = 0;
            for (first, &over) in (0..).step_by(64).zip(&lanes.over) {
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
            for (lengths, &over) in lanes.lengths.as_chunks().0.iter().zip(&lanes.over) {
                let ends = unit.compress(lengths, over, &mut unlogged[waiting..]);
                (waiting, started) = (waiting + ends, started + ends);
            }
            if waiting >= LOGGED_TOGETHER {
                log_all(&unlogged[..LOGGED_TOGETHER], log);
                unlogged.copy_within(LOGGED_TOGETHER..LOGGED_TOGETHER + LANES, 0);
                waiting -= LOGGED_TOGETHER;
            }
        }
        if is_nearly_full {
            carrying = lanes.carry(cap);
        }
    }
    log_all(&unlogged[..waiting], log);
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

/// Logs walks that need no numbers.
#[inline(never)]
fn log_all(lengths: &[u8], log: &mut (impl Log + ?Sized)) {
    let mut log_some = |some: &[u8]| some.iter().for_each(|&length| log.ended(0, length.into()));
    // The compiler unrolls a loop of fixed length.
    let (fours, rest) = lengths.as_chunks::<4>();
    fours.iter().for_each(|four| log_some(four));
    log_some(rest);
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
    /// A bit for each of those lanes.
    over: [u64; LANES / 64],
    carried: [u64; LANES],
    walks: [usize; LANES],
    /// That of a new walk.
    first_limit: i8,
}

/// The limit for a piece that is so many `turns` from the cap.
fn limit(turns: u64) -> i8 {
    (turns - 1).min(255) as i8 ^ NO_TURNS
}

/// The first vectors of a row.
#[inline(always)]
fn load<U: Unit, const N: usize>(unit: U, row: &[u8]) -> [U::Lanes; N] {
    let mut vectors = [unit.splat(0); N];
    for (nth, vector) in vectors.iter_mut().enumerate() {
        *vector = unit.load(&row[nth * U::LANES..]);
    }
    vectors
}

impl Lanes {
    fn new(cap: u64) -> Self {
        Self {
            squares: [0; LANES],
            turns: [NO_TURNS as u8; LANES],
            limits: [limit(cap) as u8; LANES],
            lengths: [0; LANES],
            over: [0; _],
            carried: [0; LANES],
            walks: std::array::from_fn(|lane| lane),
            first_limit: limit(cap),
        }
    }

    /// Moves every piece. One that is done goes back to the start. Returns whether the turns must
    /// be carried.
    #[inline(always)]
    fn step<U: Unit, const USUAL: bool, const N: usize>(
        &mut self,
        unit: U,
        board: &Permutes,
        bytes: &[u8; LANES],
    ) -> bool {
        let (no_turns, first_limit) = (unit.splat(NO_TURNS), unit.splat(self.first_limit));
        let (mut over, mut most_turns) = (0, no_turns);
        for first in (0..LANES).step_by(N * U::LANES) {
            let mut squares = load::<U, N>(unit, &self.squares[first..]);
            let mut turns = load::<U, N>(unit, &self.turns[first..]);
            board.roll::<U, USUAL, N>(unit, load(unit, &bytes[first..]), &mut squares, &mut turns);
            for vector in 0..N {
                let (first, squares, turns) =
                    (first + vector * U::LANES, squares[vector], turns[vector]);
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
                let earlier = if first % 64 == 0 { 0 } else { over };
                over = earlier | unit.bits(is_over) << (first % 64);
                self.over[first / 64] = over;
                most_turns = unit.max(most_turns, turns);
            }
        }
        unit.any(unit.greater(most_turns, unit.splat(MOST_TURNS)))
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
