//! Turns at many different scores, solved side by side.
//!
//! Every turn has the same rolls and moves, and differs only in what its ends are worth. So each
//! takes a lane, and the compiler turns the loops over lanes into vector code. The lanes never mix
//! and no multiplication is fused, so the width of the vectors changes no bit. `turn.rs` has the
//! plain form of both passes.
//!
//! Going backwards, a batch notes the fewest dice that any lane would yet roll rather than bank.
//! Say that from a total of 20 on, every bank beats rolling one, two or three dice. Then at 19, a
//! roll of 1 1 5 with five dice offers only "stop with 24" and "roll four with 21".

use super::menus::{MOVES, Menus, NO_DICE, Offer, cell};
use super::odds::Odds;
use super::turn::{NEVER, TurnValues};
use crate::game::cpu::Cpu;
use crate::games::common::vectors::on_narrow_vectors;
use crate::games::farkle::race::Position;
use crate::games::farkle::rolls::{Rolls, STOP};
use crate::games::farkle::rules::House;
use fearless_simd::Simd;
use std::sync::Arc;

/// The turns in a full batch.
pub const LANES: usize = 16;

/// A row of moves is packed into words, with the first move of each in its highest place.
pub const MOVE_BITS: usize = 3;
pub const MOVES_IN_A_WORD: usize = 21;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([f64; LANES]);

pub struct Batch<'a> {
    rolls: &'a Rolls,
    menus: Arc<Menus>,
    cpu: Cpu,
    top_score: u32,
    turns: usize,
    /// The total from which each turn must bank.
    horizons: Lanes,
    /// What a farkle is worth.
    farkles: Lanes,
    /// The value of each move, by cell.
    values: Vec<Lanes>,
    /// The chance that the best play comes to each cell. The first cell has that of a farkle.
    reached: Vec<Lanes>,
    /// By total: the fewest dice that are worth rolling at any higher one.
    fewest: Vec<usize>,
}

impl<'a> Batch<'a> {
    pub fn new(house: &'a House) -> Self {
        Self::on(house, Cpu::chosen().unwrap_or(Cpu::Scalar))
    }

    /// The same, with only the vector instructions that `cpu` allows.
    pub fn on(house: &'a House, cpu: Cpu) -> Self {
        Self {
            rolls: &house.rolls,
            menus: Menus::obtain(house),
            cpu,
            top_score: house.rolls.top_score(),
            turns: 0,
            horizons: Lanes::all(0.0),
            farkles: Lanes::all(0.0),
            values: Vec::new(),
            reached: Vec::new(),
            fewest: Vec::new(),
        }
    }

    /// Finds the best play for up to [`LANES`] turns, each of which `add` puts in the next lane.
    pub fn solve<T>(&mut self, turns: &[T], add: impl Fn(&T, &mut Self)) {
        (self.turns, self.horizons) = (0, Lanes::all(0.0));
        self.values.clear();
        self.fewest.clear();
        turns.iter().for_each(|turn| add(turn, self));
        self.solve_added();
    }

    /// Apart from [`Batch::solve`], so that it is compiled only once.
    fn solve_added(&mut self) {
        on_widest_vectors(
            self.cpu,
            #[inline(always)]
            || self.go_backwards(),
        );
    }

    /// Adds the turn at `start`, in which `farkle` and `bank` give the mover's chance to win after
    /// each end. Rolling on is weighed at totals up to `highest_total` at least.
    pub fn add(
        &mut self,
        start: &Position,
        highest_total: u32,
        farkle: f64,
        bank: impl Fn(u32) -> f64,
    ) {
        // No roll is safer than six dice, so once a bank loses less than they do, it is best.
        let least_risked = (self.menus.of(6, 1).farkle_chance * (1.0 - farkle)).max(f64::EPSILON);
        let mut horizon = start.enough.max(highest_total + 1);
        while 1.0 - bank(horizon) > least_risked {
            horizon += 1;
        }
        let (lane, totals) = (self.turns, horizon + self.top_score);
        while self.values.len() < totals as usize * MOVES {
            // A lane that ends sooner has sure wins here, which hide no move of its own.
            self.values.push(Lanes::all(1.0));
            self.values.extend([Lanes::all(NEVER); MOVES - 1]);
        }
        for (total, moves) in (0..totals).zip(self.values.chunks_exact_mut(MOVES)) {
            let may_bank = total >= start.least;
            moves[STOP].0[lane] = if may_bank { bank(total) } else { NEVER };
        }
        let farthest = self.fewest.len().max(horizon as usize);
        self.fewest.resize(farthest, NO_DICE);
        (self.horizons.0[lane], self.farkles.0[lane]) = (horizon.into(), farkle);
        self.turns += 1;
    }

    /// The value of a turn before its first roll.
    pub fn at_start(&self, lane: usize) -> f64 {
        self.values[6].0[lane]
    }

    pub fn turn_values(&self, lane: usize) -> TurnValues {
        let totals = self.values.chunks_exact(MOVES).take(self.totals(lane));
        let of_total = |moves: &[Lanes]| std::array::from_fn(|choice| moves[choice].0[lane]);
        TurnValues {
            values: totals.map(of_total).collect(),
        }
    }

    /// Follows the best play of the solved turns, for [`Batch::odds`] and [`Batch::reaches`].
    pub fn follow(&mut self) {
        on_widest_vectors(
            self.cpu,
            #[inline(always)]
            || self.go_forwards(),
        );
    }

    pub fn odds(&self, lane: usize) -> Odds {
        let totals = self.reached.chunks_exact(MOVES).take(self.totals(lane));
        Odds::new(totals.map(|moves| moves[STOP].0[lane]).collect())
    }

    /// No turn rolls with this total or more.
    pub fn horizon(&self) -> usize {
        self.fewest.len()
    }

    /// Whether the best play can come to roll `dice` dice with `total` in hand.
    pub fn reaches(&self, lane: usize, total: usize, dice: usize) -> bool {
        self.reached[total * MOVES + dice].0[lane] > 0.0
    }

    /// Each lane's best move there for every class of roll, as packed `words`.
    pub fn best_moves(&self, total: usize, dice: usize, words: &mut Vec<[u64; LANES]>) {
        on_widest_vectors(
            self.cpu,
            #[inline(always)]
            || self.pack_best_moves(total, dice, words),
        );
    }

    fn totals(&self, lane: usize) -> usize {
        self.horizons.0[lane] as usize + self.top_score as usize
    }

    #[inline(always)]
    fn go_backwards(&mut self) {
        // A move that rolls on scores no more than stopping does. So it is never best if it is
        // worth no more than the worst bank of its total or a higher one.
        let (mut worst_bank, mut fewest) = (Lanes::all(1.0), NO_DICE);
        for total in (0..self.values.len() / MOVES).rev() {
            let ahead = &mut self.values[total * MOVES..];
            worst_bank.lower_to(&ahead[STOP]);
            let Some(noted) = self.fewest.get_mut(total) else {
                continue;
            };
            *noted = fewest;
            for dice in 1..=6 {
                let (menu, mut mean) = (self.menus.of(dice, *noted), Lanes::all(0.0));
                mean.add_share(menu.farkle_chance, &self.farkles);
                for offer in &menu.offers {
                    mean.add_share(offer.chance, &best(offer, ahead));
                }
                for lane in 0..LANES {
                    let may_roll = (total as f64) < self.horizons.0[lane];
                    mean.0[lane] = if may_roll { mean.0[lane] } else { NEVER };
                }
                if dice < fewest && mean.anywhere_exceeds(&worst_bank) {
                    fewest = dice;
                }
                ahead[dice] = mean;
            }
        }
    }

    #[inline(always)]
    fn go_forwards(&mut self) {
        let nothing = Lanes::all(0.0);
        self.reached.clear();
        self.reached.resize(self.values.len(), nothing);
        self.reached[6].0[..self.turns].fill(1.0);
        let mut farkled = nothing;
        for (total, &fewest) in self.fewest.iter().enumerate() {
            let values = &self.values[total * MOVES..];
            let reached = &mut self.reached[total * MOVES..];
            for dice in 1..=6 {
                let (here, menu) = (reached[dice], self.menus.of(dice, fewest));
                if !here.anywhere_exceeds(&nothing) {
                    continue;
                }
                farkled.add_share(menu.farkle_chance, &here);
                for offer in &menu.offers {
                    let (best, mut undecided) = (best(offer, values), here);
                    for lane in 0..LANES {
                        undecided.0[lane] *= offer.chance;
                    }
                    let (&last, others) = offer.cells.split_last().expect("a roll can be banked");
                    for &cell in others {
                        let (value, mut sum) = (values[cell], reached[cell]);
                        for lane in 0..LANES {
                            let is_best = value.0[lane] == best.0[lane];
                            let taken = if is_best { undecided.0[lane] } else { 0.0 };
                            sum.0[lane] += taken;
                            undecided.0[lane] -= taken;
                        }
                        reached[cell] = sum;
                    }
                    reached[last].add_share(1.0, &undecided);
                }
            }
        }
        self.reached[STOP] = farkled;
    }

    #[inline(always)]
    fn pack_best_moves(&self, total: usize, dice: usize, words: &mut Vec<[u64; LANES]>) {
        let (ahead, fewest) = (&self.values[total * MOVES..], self.fewest[total]);
        words.clear();
        for rolls in self.rolls.of(dice).chunks(MOVES_IN_A_WORD) {
            let mut word = [0; LANES];
            for roll in rolls {
                let (mut best, mut moves) = (ahead[cell(roll, STOP)], [STOP as u64; LANES]);
                for &keep in roll.keeps.iter().filter(|&&left| left >= fewest) {
                    let value = ahead[cell(roll, keep)];
                    for (lane, choice) in moves.iter_mut().enumerate() {
                        let is_better = value.0[lane] > best.0[lane];
                        *choice = if is_better { keep as u64 } else { *choice };
                    }
                    best.raise_to(&value);
                }
                for (word, choice) in word.iter_mut().zip(moves) {
                    *word = (*word << MOVE_BITS) | choice;
                }
            }
            words.push(word);
        }
    }
}

/// The value of the best move on offer.
#[inline(always)]
fn best(offer: &Offer, ahead: &[Lanes]) -> Lanes {
    let mut best = ahead[offer.cells[0]];
    for &cell in &offer.cells[1..] {
        best.raise_to(&ahead[cell]);
    }
    best
}

fn on_widest_vectors(cpu: Cpu, work: impl FnOnce()) {
    on_narrow_vectors!(cpu, |simd| simd.vectorize(work), work());
}

// `f64::max` and `f64::min` look out for NaN, which costs more than the comparison.
impl Lanes {
    const fn all(value: f64) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn raise_to(&mut self, other: &Self) {
        for lane in 0..LANES {
            let (ours, theirs) = (self.0[lane], other.0[lane]);
            self.0[lane] = if ours > theirs { ours } else { theirs };
        }
    }

    #[inline(always)]
    fn lower_to(&mut self, other: &Self) {
        for lane in 0..LANES {
            let (ours, theirs) = (self.0[lane], other.0[lane]);
            self.0[lane] = if ours < theirs { ours } else { theirs };
        }
    }

    #[inline(always)]
    fn add_share(&mut self, share: f64, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] += share * other.0[lane];
        }
    }

    #[inline(always)]
    fn anywhere_exceeds(&self, other: &Self) -> bool {
        let mut exceeds = false;
        for lane in 0..LANES {
            exceeds |= self.0[lane] > other.0[lane];
        }
        exceeds
    }
}
