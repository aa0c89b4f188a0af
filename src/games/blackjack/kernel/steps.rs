//! The automaton's tables, laid out for the tightest loops.
//!
//! Each card of a round waits for the look-up before it. So here a state is known by where its row
//! begins, and a step is one load with nothing to work out first.

use super::compiler::{Compiled, SHORTEST_ROUND, State};
use crate::games::blackjack::cards::{Card, VALUES};
use crate::games::blackjack::shoe::AHEAD;
use crate::games::blackjack::shoe::bulk::FreshRounds;

/// Where a state's row begins, in pairs of cells.
pub type Offset = u16;
const ROW: usize = VALUES / 2;

/// Room for any offset and any byte, so that a look-up needs no check. Most of it is never touched.
const CELLS: usize = 2 * Offset::MAX as usize + 256;
/// The same for any four bytes.
const DEALS: usize = 1111 * u8::MAX as usize + 1;

#[derive(Debug)]
pub struct Tables {
    dealt: Box<[Offset; DEALS]>,
    next: Box<[Offset; CELLS]>,
    hand_over: Offset,
    last_stop: Offset,
}

impl Tables {
    /// `None` if the states are too many.
    pub fn new(compiled: &Compiled) -> Option<Self> {
        Offset::try_from(compiled.rows.len() * ROW).ok()?;
        Some(Self {
            dealt: offsets(&compiled.dealt()),
            next: offsets(compiled.rows.as_flattened()),
            hand_over: compiled.hand_over * ROW as Offset,
            last_stop: (compiled.hand_over + compiled.decisions.len() as State) * ROW as Offset,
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

fn offsets<const N: usize>(states: &[State]) -> Box<[Offset; N]> {
    let mut cells = vec![0; N];
    (cells.iter_mut().zip(states)).for_each(|(cell, state)| *cell = state * ROW as Offset);
    cells.try_into().expect("it has that many cells")
}

/// The number that stands for a round's first cards.
#[inline(always)]
pub fn number_of([a, b, c, d]: [Card; SHORTEST_ROUND]) -> usize {
    ((a.index() * VALUES + b.index()) * VALUES + c.index()) * VALUES + d.index()
}

/// The place of the outcome of a round that is over.
#[inline(always)]
pub fn outcome(state: Offset) -> usize {
    usize::from(state / ROW as Offset)
}

/// The tables, as a loop can keep them in registers. They know nothing of insurance.
#[derive(Clone, Copy)]
pub struct Steps<'a> {
    dealt: &'a [Offset; DEALS],
    next: &'a [Offset; CELLS],
    hand_over: usize,
    last_stop: usize,
}

impl Steps<'_> {
    /// The state after the first cards that have this `number`.
    #[inline(always)]
    pub fn dealt(&self, number: usize) -> Offset {
        self.dealt[number]
    }
}

impl FreshRounds for Steps<'_> {
    type State = Offset;

    #[inline(always)]
    fn begin(&self, cards: &[Card; AHEAD]) -> Offset {
        let dealt = self.dealt(number_of([cards[0], cards[1], cards[2], cards[3]]));
        cards[SHORTEST_ROUND..]
            .iter()
            .fold(dealt, |state, &card| self.take(state, card))
    }

    #[inline(always)]
    fn is_over(&self, state: Offset) -> bool {
        usize::from(state) < self.hand_over
    }

    #[inline(always)]
    fn wants_a_card(&self, state: Offset) -> bool {
        usize::from(state) > self.last_stop
    }

    #[inline(always)]
    fn take(&self, state: Offset, card: Card) -> Offset {
        self.next[2 * usize::from(state) + card.index()]
    }
}
