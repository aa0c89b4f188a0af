//! Compiles the rules and a strategy into the states of `automaton.rs`.

use crate::games::blackjack::cards::{Card, Cards, VALUES};
use crate::games::blackjack::classes::Suited;
use crate::games::blackjack::hands::{HANDS, HandId};
use crate::games::blackjack::house::{Chips, Finish, House};
use crate::games::blackjack::outcomes::Outcomes;
use crate::games::blackjack::reference::{self, Played};
use crate::games::blackjack::rules::Surrender;
use crate::games::blackjack::stakes::Stake;
use crate::games::blackjack::strategy::{Action, Strategy};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The first states end the round, one for each outcome. The next hands it over. Then come the
/// decisions, and the rest draw.
pub type State = u16;

/// Every round takes this many cards or more.
pub const SHORTEST_ROUND: usize = 4;

/// An automaton as it is cached and sent to other ranks. Compiling it is slow, and laying it out
/// for play is quick.
#[derive(Debug, Serialize, Deserialize)]
pub struct Compiled {
    /// The state after each state and card.
    pub(super) rows: Vec<[State; VALUES]>,
    /// For each decision, the state that follows at each count.
    pub(super) decisions: Vec<Vec<State>>,
    pub(super) first: State,
    pub(super) hand_over: State,
}

impl Compiled {
    /// `None` if the states are too many to number.
    pub fn new(house: &House, strategy: &Strategy, outcomes: &Outcomes) -> Option<Self> {
        let hand_over = State::try_from(outcomes.len()).ok()?;
        let next = (0..=hand_over).map(|state| [state; VALUES]).collect();
        let mut builder = Builder {
            house,
            strategy,
            outcomes,
            hand_over,
            next,
            known: vec![None; Stage::count(house)],
            merged: HashMap::new(),
            decisions: Vec::new(),
            merged_decisions: HashMap::new(),
        };
        let first = builder.drawing(|builder, first| {
            builder.drawing(|builder, up| {
                builder.drawing(|builder, second| builder.dealt(up, HANDS.dealt(&[first, second])))
            })
        })?;
        Some(builder.finish(first))
    }

    /// The state after the first four cards, read as a decimal number.
    pub(super) fn dealt(&self) -> Vec<State> {
        let after_a_card = |states: Vec<State>, _| {
            let rows = states
                .into_iter()
                .map(|state| self.rows[usize::from(state)]);
            rows.flatten().collect()
        };
        (0..SHORTEST_ROUND).fold(vec![self.first], after_a_card)
    }
}

/// The dealer's cards while the player plays.
#[derive(Clone, Copy)]
struct DealerCards {
    up: Card,
    hole: Option<Card>,
}

#[derive(Clone, Copy)]
enum Stage {
    Player(DealerCards, HandId, Stake),
    /// The dealer's hand, against an ending and its stake.
    Dealer(HandId, usize, Stake),
}

impl Stage {
    const PLAYER_ROWS: usize = VALUES * VALUES;

    fn count(house: &House) -> usize {
        house.stakes.len() * (Self::PLAYER_ROWS + house.endings.len()) * HANDS.all.len()
    }

    fn index(self, house: &House) -> usize {
        let (row, hand, stake) = match self {
            Self::Player(DealerCards { up, hole }, hand, stake) => (
                up.index() * VALUES + hole.map_or(0, Card::index),
                hand,
                stake,
            ),
            Self::Dealer(hand, ending, stake) => (Self::PLAYER_ROWS + ending, hand, stake),
        };
        let rows = Self::PLAYER_ROWS + house.endings.len();
        (house.stake_place(stake) * rows + row) * HANDS.all.len() + hand
    }
}

struct Builder<'a> {
    house: &'a House,
    strategy: &'a Strategy,
    outcomes: &'a Outcomes,
    hand_over: State,
    next: Vec<[State; VALUES]>,
    /// By [`Stage::index`].
    known: Vec<Option<State>>,
    merged: HashMap<[State; VALUES], State>,
    /// Until their number is known, decisions are numbered down from the greatest state.
    decisions: Vec<Vec<State>>,
    merged_decisions: HashMap<Vec<State>, State>,
}

impl Builder<'_> {
    /// Moves the decisions in front of the states that draw.
    fn finish(self, first: State) -> Compiled {
        let (hand_over, decisions) = (self.hand_over, self.decisions.len() as State);
        let renumber = |state: State| match State::MAX - state {
            decision if decision < decisions => hand_over + 1 + decision,
            _ if state > hand_over => state + decisions,
            _ => state,
        };
        let stops = (0..=hand_over + decisions).map(|state| [state; VALUES]);
        let draws = self.next[usize::from(hand_over) + 1..].iter();
        let by_count = |states: Vec<State>| states.into_iter().map(renumber).collect();
        Compiled {
            rows: stops.chain(draws.map(|row| row.map(renumber))).collect(),
            decisions: self.decisions.into_iter().map(by_count).collect(),
            first: renumber(first),
            hand_over,
        }
    }

    fn has_room(&self) -> bool {
        self.next.len() + self.decisions.len() <= usize::from(State::MAX)
    }

    /// The state that goes on to the one of `by_count` for the count.
    fn deciding(&mut self, by_count: Vec<State>) -> Option<State> {
        if by_count.iter().all_equal() {
            return Some(by_count[0]);
        }
        let fresh = self
            .has_room()
            .then(|| State::MAX - self.decisions.len() as State)?;
        let state = *self
            .merged_decisions
            .entry(by_count.clone())
            .or_insert(fresh);
        if state == fresh {
            self.decisions.push(by_count);
        }
        Some(state)
    }

    /// The state that draws a card and goes on to `after` it.
    fn drawing(
        &mut self,
        mut after: impl FnMut(&mut Self, Card) -> Option<State>,
    ) -> Option<State> {
        let mut row = [self.hand_over; VALUES];
        for card in Card::all().filter(|&card| self.house.shoe.chance(card) > 0.0) {
            row[card.index()] = after(self, card)?;
        }
        let fresh = self.has_room().then_some(self.next.len() as State)?;
        let state = *self.merged.entry(row).or_insert(fresh);
        if state == fresh {
            self.next.push(row);
        }
        Some(state)
    }

    fn once(
        &mut self,
        stage: Stage,
        build: impl FnOnce(&mut Self) -> Option<State>,
    ) -> Option<State> {
        if let Some(state) = self.known[stage.index(self.house)] {
            return Some(state);
        }
        let state = build(self)?;
        self.known[stage.index(self.house)] = Some(state);
        Some(state)
    }

    fn over(&self, won: Chips) -> Option<State> {
        State::try_from(self.outcomes.place(won)).ok()
    }

    fn dealt(&mut self, up: Card, hand: HandId) -> Option<State> {
        if !self.house.has_hole_card() {
            return self.player(DealerCards { up, hole: None }, hand, Stake::INITIAL);
        }
        self.drawing(
            |builder, hole| match builder.house.shoe.holds(&Cards::of(&[up, hole])) {
                true => builder.player(
                    DealerCards {
                        up,
                        hole: Some(hole),
                    },
                    hand,
                    Stake::INITIAL,
                ),
                false => Some(builder.hand_over),
            },
        )
    }

    fn player(&mut self, dealer: DealerCards, hand: HandId, stake: Stake) -> Option<State> {
        if stake.is_doubled() && self.house.is_plain() {
            return self.played(dealer, Some(hand), stake);
        }
        self.once(Stage::Player(dealer, hand, stake), |builder| {
            builder.choice(dealer, hand, stake)
        })
    }

    fn choice(&mut self, dealer: DealerCards, hand: HandId, stake: Stake) -> Option<State> {
        let house = self.house;
        let start = house.start_of(dealer.up, dealer.hole);
        let play = self.strategy[start][house.play_place(stake, hand)];
        let options = house.options_at(hand, house.unsplit_origin(&house.starts[start]), stake);
        if HANDS[hand].count == 2 && self.needs_faces(start, hand) {
            return Some(self.hand_over);
        }
        if stake.is_doubled() || !house.indices.names(hand, dealer.up) {
            return self.taking(play.choose(options), dealer, hand, stake);
        }
        let action_at = |count| {
            house
                .indices
                .decide(&HANDS[hand], dealer.up, options, play, count)
                .0
        };
        let mut by_count = Vec::new();
        for (counts, action) in house.count.range().map(action_at).dedup_with_count() {
            by_count.extend(std::iter::repeat_n(
                self.taking(action, dealer, hand, stake)?,
                counts,
            ));
        }
        self.deciding(by_count)
    }

    /// Whether some first cards with the point values of `hand` are paid or played otherwise.
    fn needs_faces(&self, start: usize, hand: HandId) -> bool {
        let (classes, plays) = (&self.house.classes, &self.strategy[start]);
        let roots = classes.roots(self.house.starts[start].hand).iter();
        roots
            .flat_map(|root| classes.of_two_cards(root))
            .any(|class| {
                classes[class].hand == hand
                    && (classes[class].open != Suited::NONE || plays[class] != plays[hand])
            })
    }

    fn taking(
        &mut self,
        action: Action,
        dealer: DealerCards,
        hand: HandId,
        stake: Stake,
    ) -> Option<State> {
        let house = self.house;
        let is_blackjack = |hand: HandId| HANDS[hand].is_natural();
        let peeks_blackjack = dealer
            .hole
            .is_some_and(|hole| is_blackjack(HANDS.dealt(&[dealer.up, hole])));
        match action {
            _ if is_blackjack(hand) => self.second_card(dealer, |builder, two| {
                builder.over(house.settle_blackjack(is_blackjack(two)))
            }),
            Action::Surrender if HANDS[hand].count > 2 => self
                .second_card(dealer, |builder, two| {
                    builder.settled(Played::forfeited(stake), house.dealer_finish(two))
                }),
            Action::Surrender if house.rules.surrender == Surrender::Early || !peeks_blackjack => {
                self.second_card(dealer, |builder, two| {
                    builder.over(house.settle_surrender(is_blackjack(two)))
                })
            }
            _ if peeks_blackjack => self.over(-house.bet),
            Action::Split | Action::Surrender => Some(self.hand_over),
            Action::Stand => self.played(dealer, Some(hand), stake),
            Action::Double => self.one_card(dealer, hand, house.doubled(hand, stake)),
            Action::Hit => self.one_card(dealer, hand, stake),
        }
    }

    fn one_card(&mut self, dealer: DealerCards, hand: HandId, stake: Stake) -> Option<State> {
        self.drawing(|builder, card| match HANDS[hand].draw(card) {
            Some(next) => builder.player(dealer, next, stake),
            None => builder.played(dealer, None, stake),
        })
    }

    /// Turns over the hole card, or draws one.
    fn second_card(
        &mut self,
        dealer: DealerCards,
        mut then: impl FnMut(&mut Self, HandId) -> Option<State>,
    ) -> Option<State> {
        match dealer.hole {
            Some(hole) => then(self, HANDS.dealt(&[dealer.up, hole])),
            None => self.drawing(|builder, card| then(builder, HANDS.dealt(&[dealer.up, card]))),
        }
    }

    fn played(&mut self, dealer: DealerCards, hand: Option<HandId>, stake: Stake) -> Option<State> {
        let played = Played::at(self.house, hand, false, stake);
        let ending = hand
            .filter(|_| played.waits_for_dealer())
            .map(|hand| self.house.ending(hand, false, stake.is_doubled()));
        self.second_card(dealer, |builder, two| match ending {
            Some(ending) => builder.dealer(two, ending, played),
            None => builder.settled(played, builder.house.dealer_finish(two)),
        })
    }

    fn dealer(&mut self, hand: HandId, ending: usize, played: Played) -> Option<State> {
        if let Some(finish) = self.house.dealer_finish(hand) {
            return self.settled(played, Some(finish));
        }
        self.once(Stage::Dealer(hand, ending, played.stake()), |builder| {
            builder.drawing(|builder, card| match HANDS[hand].draw(card) {
                Some(next) => builder.dealer(next, ending, played),
                None => {
                    builder.settled(played, Some(builder.house.dealer_bust(&HANDS[hand], card)))
                }
            })
        })
    }

    fn settled(&self, played: Played, finish: Option<Finish>) -> Option<State> {
        self.over(reference::settle(self.house, &[played], finish))
    }
}
