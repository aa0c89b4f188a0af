//! Rounds with a split, as one small automaton for each hand.
//!
//! The states of a whole round would be too many, since each hand multiplies them. So a hand's
//! cards lead to how it ended, or to a resplit, and the dealer's cards to a finish. Each pair
//! has automata of its own against each dealer's card, made when it first comes.

use super::dealer::Dealer;
use crate::games::blackjack::cards::{Card, VALUES};
use crate::games::blackjack::hands::{HANDS, HandId};
use crate::games::blackjack::house::{Chips, Finish, House, Origin};
use crate::games::blackjack::reference::{self, Played, Turn};
use crate::games::blackjack::rules::{HoleCard, MOST_HANDS};
use crate::games::blackjack::shoe::DealingShoe;
use crate::games::blackjack::stakes::Stake;
use crate::games::blackjack::strategy::{Action, Strategy};
use std::collections::HashMap;
use std::sync::OnceLock;

/// Below [`RESPLIT`], a row that draws. Above it, a way for a hand to end.
type State = u16;
const RESPLIT: State = 1 << 15;

/// By the pair's card, the up card, and the hole card if the player sees it. `None` for a pair that
/// is not split there, or in whose play an index has a say.
#[derive(Debug)]
pub struct Splits {
    by_cards: Vec<OnceLock<Option<Box<Split>>>>,
    dealer: OnceLock<Dealer>,
}

/// A way for a hand to end.
#[derive(Debug)]
struct End {
    played: Played,
    waits_for_dealer: bool,
    /// What it wins against each [finish](Finish::index), and then if the dealer has none.
    wins: [Chips; Finish::COUNT + 1],
}

#[derive(Debug, Default)]
struct Split {
    /// The state after each state and card.
    rows: Vec<[State; VALUES]>,
    ends: Vec<End>,
    /// The state of a hand of one card: by whether it comes after the first, and may be resplit.
    starts: [[State; 2]; 2],
    most_hands: usize,
}

impl Splits {
    pub fn new() -> Self {
        let blanks = std::iter::repeat_with(OnceLock::new);
        Self {
            by_cards: blanks.take(VALUES.pow(3)).collect(),
            dealer: OnceLock::new(),
        }
    }

    /// Plays a round that begins with a split and returns what it wins, or else deals nothing. The
    /// game must have no suited hands.
    #[inline]
    pub fn round(
        &self,
        house: &House,
        strategy: &Strategy,
        shoe: &mut DealingShoe<'_>,
    ) -> Option<Chips> {
        let [card, up, second, fourth] = *shoe.ahead(0)?;
        let hole = house.has_hole_card().then_some(fourth);
        if card != second
            || matches!(
                (up, hole),
                (Card::ACE, Some(Card::TEN)) | (Card::TEN, Some(Card::ACE))
            )
            || reference::insures(house, up, || shoe.count_with(&[card, up, second], None))
        {
            return None;
        }
        let seen = if house.rules.hole_card == HoleCard::Exposed {
            fourth.index()
        } else {
            0
        };
        let split = self.by_cards[(card.index() * VALUES + up.index()) * VALUES + seen]
            .get_or_init(|| Split::new(house, &Turn::alone(house, strategy, up, hole), card))
            .as_ref()?;

        shoe.skip(3 + usize::from(hole.is_some()));
        let mut hands = [0; MOST_HANDS as usize];
        let (mut played, mut total, mut must_draw_on) = (0, 2, false);
        while played < total {
            let mut state =
                split.starts[usize::from(played > 0)][usize::from(total < split.most_hands)];
            while state < RESPLIT {
                state = split.rows[usize::from(state)][shoe.draw().index()];
            }
            if state == RESPLIT {
                total += 1;
            } else {
                hands[played] = state - RESPLIT - 1;
                must_draw_on |= split.ends[usize::from(hands[played])].waits_for_dealer;
                played += 1;
            }
        }
        let dealer = self.dealer.get_or_init(|| Dealer::new(house));
        let finish = dealer.play(
            [up, hole.unwrap_or_else(|| shoe.draw())],
            must_draw_on,
            shoe,
        );
        let ends = hands[..total]
            .iter()
            .map(|&end| &split.ends[usize::from(end)]);
        // A blackjack may take one bet for all the hands.
        if finish == Finish::Blackjack.index() {
            let hands = Vec::from_iter(ends.map(|end| end.played));
            return Some(reference::settle(house, &hands, Some(Finish::Blackjack)));
        }
        Some(ends.map(|end| end.wins[finish]).sum())
    }
}

impl Split {
    fn new(house: &House, turn: &Turn<'_>, card: Card) -> Option<Box<Self>> {
        turn.splits(card).then_some(())?;
        let (mut split, mut merged) = (Self::default(), HashMap::new());
        split.most_hands = house.rules.most_hands(card).into();
        for may_resplit in [false, true] {
            let mut builder = Builder {
                house,
                turn,
                origin: turn.split_origin(card, may_resplit),
                split: &mut split,
                merged: &mut merged,
                known: HashMap::new(),
            };
            for (place, stake) in [Stake::INITIAL, house.split_stake(card)]
                .into_iter()
                .enumerate()
            {
                let start = builder.drawing(HANDS.dealt(&[card]), stake)?;
                builder.split.starts[place][usize::from(may_resplit)] = start;
            }
        }
        Some(split.into())
    }
}

/// Follows the hands of one origin. Each method gives `None` where an index has a say.
struct Builder<'a> {
    house: &'a House,
    turn: &'a Turn<'a>,
    origin: Origin,
    split: &'a mut Split,
    merged: &'a mut HashMap<[State; VALUES], State>,
    known: HashMap<(HandId, Stake), State>,
}

impl Builder<'_> {
    fn drawing(&mut self, hand: HandId, stake: Stake) -> Option<State> {
        if let Some(&state) = self.known.get(&(hand, stake)) {
            return Some(state);
        }
        let mut row = [RESPLIT; VALUES];
        for card in Card::all().filter(|&card| self.house.shoe.chance(card) > 0.0) {
            row[card.index()] = match HANDS[hand].draw(card) {
                Some(next) => self.choosing(next, stake)?,
                None => self.ending(Played::at(self.house, None, true, stake))?,
            };
        }
        let fresh = State::try_from(self.split.rows.len())
            .ok()
            .filter(|&it| it < RESPLIT)?;
        let state = *self.merged.entry(row).or_insert(fresh);
        if state == fresh {
            self.split.rows.push(row);
        }
        self.known.insert((hand, stake), state);
        Some(state)
    }

    fn choosing(&mut self, hand: HandId, stake: Stake) -> Option<State> {
        let house = self.house;
        let action = match stake.is_doubled() && house.is_plain() {
            true => Action::Stand,
            false => self.turn.fixed_choice(hand, self.origin, stake)?,
        };
        match action {
            Action::Split => Some(RESPLIT),
            Action::Hit => self.drawing(hand, stake),
            Action::Double => self.drawing(hand, house.doubled(hand, stake)),
            Action::Surrender => self.ending(Played::forfeited(stake)),
            Action::Stand => self.ending(Played::at(house, Some(hand), true, stake)),
        }
    }

    fn ending(&mut self, played: Played) -> Option<State> {
        let (house, ends) = (self.house, &mut self.split.ends);
        let place = ends
            .iter()
            .position(|end| end.played == played)
            .unwrap_or_else(|| {
                let win = |place| reference::settle(house, &[played], Finish::all().nth(place));
                ends.push(End {
                    played,
                    waits_for_dealer: played.waits_for_dealer(),
                    wins: std::array::from_fn(win),
                });
                ends.len() - 1
            });
        State::try_from(usize::from(RESPLIT) + 1 + place).ok()
    }
}
