//! The automaton's tables, laid out for the tightest loops.
//!
//! Each card of a round waits for the look-up before it. So here each card has a column of its own,
//! which is found ahead of time, and a step is one load with nothing to work out first.

use super::compiler::{Compiled, SHORTEST_ROUND, State};
use crate::games::blackjack::cards::{Card, VALUES};
use crate::games::blackjack::shoe::AHEAD;
use crate::games::blackjack::shoe::bulk::FreshRounds;

/// The states in a column. A power of two would crowd the columns into the same sets of the cache.
const COLUMN: usize = 13_216;

/// Room for any state and any four bits, so that a look-up needs no check. Most is never touched.
const CELLS: usize = 15 * COLUMN + State::MAX as usize + 1;
/// The same for any four bytes.
const DEALS: usize = 1111 * u8::MAX as usize + 1;

#[derive(Debug)]
pub struct Tables {
    dealt: Box<[State; DEALS]>,
    next: Box<[State; CELLS]>,
    hand_over: State,
    last_stop: State,
}

impl Tables {
    /// `None` if the states are too many.
    pub fn new(compiled: &Compiled) -> Option<Self> {
        if compiled.rows.len() > COLUMN {
            return None;
        }
        let (mut dealt, mut next) = (vec![0; DEALS], vec![0; CELLS]);
        dealt[..VALUES.pow(SHORTEST_ROUND as u32)].copy_from_slice(&compiled.dealt());
        for (card, column) in next.chunks_mut(COLUMN).take(VALUES).enumerate() {
            (column.iter_mut().zip(&compiled.rows)).for_each(|(cell, row)| *cell = row[card]);
        }
        Some(Self {
            dealt: dealt.try_into().expect("it has that many cells"),
            next: next.try_into().expect("it has that many cells"),
            hand_over: compiled.hand_over,
            last_stop: compiled.hand_over + compiled.decisions.len() as State,
        })
    }

    #[inline(always)]
    pub fn steps(&self) -> Steps<'_> {
        Steps {
            dealt: &self.dealt,
            next: &self.next,
            hand_over: self.hand_over.into(),
            last_stop: self.last_stop.into(),
        }
    }
}

/// The number that stands for a round's first cards.
#[inline(always)]
pub fn number_of([a, b, c, d]: [Card; SHORTEST_ROUND]) -> usize {
    ((a.index() * VALUES + b.index()) * VALUES + c.index()) * VALUES + d.index()
}

/// The tables, as a loop can keep them in registers. They know nothing of insurance.
#[derive(Clone, Copy)]
pub struct Steps<'a> {
    dealt: &'a [State; DEALS],
    next: &'a [State; CELLS],
    hand_over: usize,
    last_stop: usize,
}

impl Steps<'_> {
    /// The state after the first cards that have this `number`.
    #[inline(always)]
    pub fn dealt(&self, number: usize) -> State {
        self.dealt[number]
    }

    #[inline(always)]
    pub fn hands_over(&self, state: State) -> bool {
        usize::from(state) == self.hand_over
    }
}

impl FreshRounds for Steps<'_> {
    type State = State;

    #[inline(always)]
    fn begin(&self, cards: &[Card; AHEAD]) -> State {
        let dealt = self.dealt(number_of([cards[0], cards[1], cards[2], cards[3]]));
        cards[SHORTEST_ROUND..]
            .iter()
            .fold(dealt, |state, &card| self.take(state, card))
    }

    #[inline(always)]
    fn is_over(&self, state: State) -> bool {
        usize::from(state) < self.hand_over
    }

    #[inline(always)]
    fn wants_a_card(&self, state: State) -> bool {
        usize::from(state) > self.last_stop
    }

    #[inline(always)]
    fn take(&self, state: State, card: Card) -> State {
        self.next[card.index() % 16 * COLUMN..][usize::from(state)]
    }
}
