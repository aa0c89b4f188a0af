//! The rules and the strategy compiled into one automaton over cards.
//!
//! A round is then one look-up for each card. Its first cards take no branch, since a state that
//! ends it leads only to itself. States that no sequence of cards can tell apart are merged, which
//! keeps the busy part of the table in cache. A round with a split, with insurance or with a suited
//! bonus in reach, or at the very end of the shoe, is handed over.
//!
//! Take the cards 10, 6, 2, 10, 9, which go to the player and the dealer in turn. The first four
//! lead, in one look-up, to the state "the player stands on 12, and the dealer draws to 16". The 9
//! leads from there to the state that wins one bet. The cards after it leave that state as it is,
//! and are not dealt.
//!
//! Where an index can change the play, the automaton stops in a *decision*, which no card leaves.
//! The count at that card then picks the state to go on from, so the indices cost nothing in a
//! round that meets none of them.
//!
//! The automaton only looks ahead until it has an outcome. So a round that it hands over has dealt
//! nothing, and is played again from the same cards.

use super::compiler::{Compiled, SHORTEST_ROUND, State};
use crate::games::blackjack::cards::{Card, VALUES};
use crate::games::blackjack::house::House;
use crate::games::blackjack::reference;
use crate::games::blackjack::shoe::{AHEAD, DealingShoe};

/// So many cards after a decision take no branch.
const AHEAD_OF_A_DECISION: usize = 3;

/// Room for any state and any byte, so that a look-up needs no check. Most of it is never touched.
const CELLS: usize = (State::MAX as usize + 1) * VALUES + u8::MAX as usize;

#[derive(Debug)]
pub struct Automaton {
    /// The state after the first four cards, read as a decimal number.
    dealt: Vec<State>,
    /// The state after each state and card.
    next: Box<[State; CELLS]>,
    /// The state after each decision and count.
    decided: Vec<State>,
    counts: usize,
    first: State,
    hand_over: State,
    /// The last state that takes no card.
    last_stop: State,
}

impl Automaton {
    pub fn new(compiled: &Compiled) -> Self {
        let &Compiled {
            ref rows,
            ref decisions,
            first,
            hand_over,
        } = compiled;
        let mut next = vec![0; CELLS];
        next[..rows.len() * VALUES].copy_from_slice(rows.as_flattened());
        Self {
            dealt: compiled.dealt(),
            next: next.try_into().expect("it has that many cells"),
            counts: decisions.first().map_or(0, Vec::len),
            last_stop: hand_over + decisions.len() as State,
            decided: decisions.concat(),
            first,
            hand_over,
        }
    }

    /// Plays a round and returns the place of its outcome, or else deals nothing.
    #[inline(always)]
    pub fn round(&self, house: &House, shoe: &mut DealingShoe<'_>) -> Option<usize> {
        // A copy would read in words what a shuffle has just written in bytes, which stalls the
        // CPU.
        let (first, rest) = shoe.ahead::<AHEAD>(0)?.split_at(SHORTEST_ROUND);
        let mut at = Progress {
            state: self.dealt[first
                .iter()
                .fold(0, |number, card| number * VALUES + card.index())],
            used: SHORTEST_ROUND,
        };
        at = self.look_at(at, rest);
        if reference::insures(house, first[1], || shoe.count_with(&first[..3], None)) {
            return None;
        }
        at = self.draw_on(at, shoe)?;
        if at.state >= self.hand_over {
            at = self.decide(at, house, shoe)?;
        }
        shoe.skip(at.used);
        Some(at.state.into())
    }

    #[inline(always)]
    fn step(&self, state: State, card: Card) -> State {
        self.next[usize::from(state) * VALUES + card.index()]
    }

    /// Takes as many of `cards` as the round wants, without a branch.
    #[inline(always)]
    fn look_at(&self, mut at: Progress, cards: &[Card]) -> Progress {
        for &card in cards {
            at.used += usize::from(at.state > self.last_stop);
            at.state = self.step(at.state, card);
        }
        at
    }

    /// Takes cards until a state takes none, unless the shoe ends first.
    #[inline(always)]
    fn draw_on(&self, mut at: Progress, shoe: &mut DealingShoe<'_>) -> Option<Progress> {
        while at.state > self.last_stop {
            at.state = self.step(at.state, shoe.upcoming(at.used)?);
            at.used += 1;
        }
        Some(at)
    }

    /// Goes on through any decisions to the round's outcome, unless the round is handed over.
    #[inline(never)]
    fn decide(
        &self,
        mut at: Progress,
        house: &House,
        shoe: &mut DealingShoe<'_>,
    ) -> Option<Progress> {
        let [first, up, second, fourth] = *shoe.ahead(0)?;
        let hole = house.has_hole_card().then_some(fourth);
        // With no hole card, the first decision comes before the fourth card.
        let after = |state, card| self.step(state, card);
        if hole.is_none() && [first, up, second].into_iter().fold(self.first, after) == at.state {
            at.used -= 1;
        }
        while at.state > self.hand_over {
            let row = house.count.row(shoe.count_ahead(at.used, hole)?);
            let decision = usize::from(at.state - self.hand_over - 1);
            at.state = self.decided[decision * self.counts + row];
            if let Some(cards) = shoe.ahead::<AHEAD_OF_A_DECISION>(at.used) {
                at = self.look_at(at, cards);
            }
            at = self.draw_on(at, shoe)?;
        }
        (at.state < self.hand_over).then_some(at)
    }
}

/// How far a round has come.
#[derive(Clone, Copy)]
struct Progress {
    state: State,
    /// The cards that it has taken.
    used: usize,
}
