//! Plays the rounds of a game whose cards have faces: one with side bets, or with a rule that asks
//! for ranks or suits. No other game comes here.

use super::cards::Card;
use super::faced_shoe::{FacedShoe, Faces};
use super::hands::{EMPTY, HANDS, HandId};
use super::house::House;
use super::kernel::automaton::Automaton;
use super::outcomes::Outcomes;
use super::reference::{self, Deals, Spot};
use super::rules::faces::Face;
use super::shoe::DealingShoe;
use super::side::bet::Bet;
use super::side::bettor::Bettor;
use super::strategy::Strategy;
use super::tables::side_table;
use crate::game::stream::Stream;
use crate::stats::counters::Counters;

#[derive(Debug)]
pub struct FacedTable<'a> {
    house: &'a House,
    automaton: Option<&'a Automaton>,
    pub faces: Faces,
    bettor: Bettor<'a>,
    dealer_plays_out: bool,
    /// The dealer's cards in the last round.
    dealer: Vec<Face>,
}

impl<'a> FacedTable<'a> {
    /// `None` if point values are all that the game needs. Nothing is drawn from `stream`.
    pub fn new(
        house: &'a House,
        automaton: Option<&'a Automaton>,
        stream: &Stream,
    ) -> Option<Box<Self>> {
        if house.side_bets.is_empty() && !house.rules.sees_faces() {
            return None;
        }
        // The automaton does not say whose the later cards of a round were.
        let dealt_first = 1 + usize::from(house.has_hole_card());
        let is_settled_by_the_deal =
            |bet: &Bet| (bet.looks_at.dealers_cards()).is_some_and(|cards| cards <= dealt_first);
        Some(Box::new(Self {
            house,
            automaton: automaton.filter(|_| house.side_bets.iter().all(is_settled_by_the_deal)),
            faces: Faces::new(house, stream),
            bettor: Bettor::new(&house.side_bets),
            dealer_plays_out: house.rules.dealer_plays_out(),
            dealer: Vec::new(),
        }))
    }

    /// Plays a round with one spot, and returns the place of its outcome.
    pub fn round(
        &mut self,
        strategy: &Strategy,
        outcomes: &Outcomes,
        shoe: &mut DealingShoe<'_>,
    ) -> usize {
        self.start_round(shoe);
        let (house, faces) = (self.house, &mut self.faces);
        let outcome = match self.automaton.and_then(|it| it.round(house, shoe)) {
            Some(outcome) => {
                shoe.table().iter().for_each(|&card| faces.turn_up(card));
                outcome
            }
            None => outcomes.place(reference::round(
                house,
                strategy,
                &mut FacedShoe { shoe, faces },
            )),
        };
        self.settle_side_bets(0, 1, shoe);
        outcome
    }

    /// Plays a round with several spots. The side bets are on the one at the place `own`.
    pub fn play_spots(&mut self, spots: &mut [Spot<'a>], own: usize, shoe: &mut DealingShoe<'_>) {
        self.start_round(shoe);
        let faces = &mut self.faces;
        reference::play_spots(self.house, spots, &mut FacedShoe { shoe, faces });
        self.settle_side_bets(own, spots.len(), shoe);
    }

    /// Adds the side bets of all its rounds to their tables.
    pub fn add_to(self, counters: &mut Counters) {
        (self.bettor).add_to(counters, side_table(&self.house.rules));
    }

    #[inline]
    fn start_round(&mut self, shoe: &DealingShoe<'_>) {
        if shoe.burned_if_fresh().is_some() {
            self.bettor.sees_a_shuffle();
        }
        self.faces.start_round(shoe);
    }

    /// Each of the `spots` was dealt a card, then the dealer, then each again, and then the dealer
    /// any hole card.
    #[inline]
    fn settle_side_bets(&mut self, own: usize, spots: usize, shoe: &mut DealingShoe<'_>) {
        if self.house.side_bets.is_empty() {
            return;
        }
        let table = &self.faces.table;
        let player = [table[own], table[spots + 1 + own]];
        let hole = self.house.has_hole_card().then(|| table[2 * spots + 1]);
        let drawn = &table[self.faces.before_dealers_turn.unwrap_or(table.len())..];
        self.dealer.clear();
        self.dealer.push(table[spots]);
        self.dealer.extend(hole.iter().chain(drawn));
        if self.dealer_plays_out {
            self.play_dealer_out(shoe);
        }
        self.bettor.settle(player, &self.dealer, &self.faces.table);
    }

    /// The dealer has stopped short only if no hand was waiting, so these cards change no result.
    fn play_dealer_out(&mut self, shoe: &mut DealingShoe<'_>) {
        let after = |hand: HandId, card: Card| HANDS[hand].draw(card);
        let mut hand = (self.dealer.iter().map(|face| face.card)).try_fold(EMPTY, after);
        let faces = &mut self.faces;
        let mut shoe = FacedShoe { shoe, faces };
        while let Some(short) = hand.filter(|&hand| self.house.dealer_finish(hand).is_none()) {
            hand = after(short, shoe.draw());
            self.dealer.extend(shoe.faces().last());
        }
    }
}
