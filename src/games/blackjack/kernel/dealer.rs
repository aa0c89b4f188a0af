//! The dealer's play alone, as an automaton of a few dozen states.

use crate::games::blackjack::cards::{Card, VALUES};
use crate::games::blackjack::hands::{HANDS, HandId};
use crate::games::blackjack::house::{Finish, House};
use crate::games::blackjack::shoe::DealingShoe;
use indexmap::IndexSet;
use std::collections::HashMap;

/// A [finish](Finish::index), or [`Finish::COUNT`] plus a row that draws.
type State = u16;

#[derive(Debug)]
pub struct Dealer {
    /// The state after the first two cards.
    dealt: [[State; VALUES]; VALUES],
    rows: Vec<[State; VALUES]>,
}

impl Dealer {
    pub fn new(house: &House) -> Self {
        let mut builder = Builder {
            house,
            rows: IndexSet::new(),
            known: HashMap::new(),
        };
        let mut dealt = [[0; VALUES]; VALUES];
        for (up, hole) in itertools::iproduct!(Card::all(), Card::all()) {
            dealt[up.index()][hole.index()] = builder.holding(HANDS.dealt(&[up, hole]));
        }
        let rows = builder.rows.into_iter().collect();
        Self { dealt, rows }
    }

    /// The finish that `reference::play_dealer` gives, with [`Finish::COUNT`] for none.
    #[inline(always)]
    pub fn play(&self, two: [Card; 2], must_draw_on: bool, shoe: &mut DealingShoe<'_>) -> usize {
        let mut state = usize::from(self.dealt[two[0].index()][two[1].index()]);
        while must_draw_on & (state >= Finish::COUNT) {
            state = self.rows[state - Finish::COUNT][shoe.draw().index()].into();
        }
        state.min(Finish::COUNT)
    }
}

struct Builder<'a> {
    house: &'a House,
    rows: IndexSet<[State; VALUES]>,
    known: HashMap<HandId, State>,
}

impl Builder<'_> {
    fn holding(&mut self, hand: HandId) -> State {
        if let Some(finish) = self.house.dealer_finish(hand) {
            return finish.index() as State;
        }
        if let Some(&state) = self.known.get(&hand) {
            return state;
        }
        let mut row = [0; VALUES];
        for card in Card::all() {
            row[card.index()] = match HANDS[hand].draw(card) {
                Some(next) => self.holding(next),
                None => self.house.dealer_bust(&HANDS[hand], card).index() as State,
            };
        }
        let state = (Finish::COUNT + self.rows.insert_full(row).0) as State;
        self.known.insert(hand, state);
        state
    }
}
