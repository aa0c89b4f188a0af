//! No bet and no play may change when the cards that the counter has not seen do.

use super::simulation::ready;
use crate::base::bytes::decode;
use crate::game::context::Context;
use crate::games::blackjack::cards::Card;
use crate::games::blackjack::house::House;
use crate::games::blackjack::kernel::automaton::Automaton;
use crate::games::blackjack::player::Prepared;
use crate::games::blackjack::reference::{self, Deals, Holder, Spot};
use crate::games::blackjack::shoe::DealingShoe;
use crate::games::blackjack::strategy::Strategy;
use std::cell::RefCell;

const COUNTER: &str = "decks = 2\npenetration = 0.9\nburn_cards = 3\nsurrender = 'late'\n\
                       count = 'zen'\nace_side_count = 1\nindices = ['illustrious-18', 'fab-4']";

/// A shoe that notes every count that it is asked for.
struct Noting<'a, 'b> {
    shoe: &'a mut DealingShoe<'b>,
    counts: RefCell<Vec<i32>>,
}

impl Deals for Noting<'_, '_> {
    fn draw(&mut self) -> Card {
        self.shoe.draw()
    }

    fn count(&self, hole: Option<Card>) -> i32 {
        let count = self.shoe.count(hole);
        self.counts.borrow_mut().push(count);
        count
    }
}

/// Calls `round` on a shoe from which a few rounds have been dealt. If it `is_changed`, the burned
/// cards and the next hole card are first exchanged with cards from behind the cut card.
fn mid_shoe<T>(
    house: &House,
    strategy: &Strategy,
    (seed, spots, is_changed): (u64, usize, bool),
    round: impl FnOnce(&mut DealingShoe<'_>) -> T,
) -> T {
    let mut stream = Context::default().stream("test", seed);
    let mut shoe = DealingShoe::new(house, &mut stream);
    shoe.shuffle();
    for _ in 0..seed % 8 {
        reference::round(house, strategy, &mut shoe);
        shoe.discard();
    }
    if is_changed {
        shoe.change_unseen(2 * spots + 1);
    }
    round(&mut shoe)
}

fn prepared(rules: &str) -> (House, Prepared) {
    let game = ready(rules).unwrap();
    let prepared = decode(&game.prepared(&Context::default()).unwrap()).unwrap();
    (game.house, prepared)
}

#[test]
fn no_decision_depends_on_the_hole_card_or_a_burned_one() {
    let (house, Prepared { strategy, .. }) = prepared(COUNTER);
    let mut by_index = 0;
    for (seed, spots) in itertools::iproduct!(0..6000, [1, 3]) {
        let decisions = |shoe: &mut DealingShoe<'_>| {
            let (bet, counts) = (shoe.bet_row(), RefCell::default());
            let [up, hole] = [spots, 2 * spots + 1].map(|place| shoe.upcoming(place).unwrap());
            let holder = Holder {
                strategy: &strategy,
                counts: true,
            };
            let mut spots: Vec<Spot<'_>> = (0..spots).map(|_| Spot::new(holder)).collect();
            let mut shoe = Noting { shoe, counts };
            reference::play_spots(&house, &mut spots, &mut shoe);
            let plays: Vec<String> = spots.iter().map(Spot::plays).collect();
            (bet, [up, hole], shoe.counts.into_inner(), plays)
        };
        let [(bet, dealer, counts, plays), other] = [false, true]
            .map(|is_changed| mid_shoe(&house, &strategy, (seed, spots, is_changed), decisions));
        assert_eq!(bet, other.0, "shoe {seed}");
        if dealer[0] == Card::ACE {
            assert_eq!(counts[0], other.2[0], "insurance in shoe {seed}");
        }
        // A blackjack is shown at once, and ends the round.
        let is_blackjack = |two: [Card; 2]| two.contains(&Card::ACE) && two.contains(&Card::TEN);
        if !is_blackjack(dealer) && !is_blackjack(other.1) {
            assert_eq!((&counts, plays), (&other.2, other.3), "shoe {seed}");
            by_index += usize::from(dealer != other.1 && !counts.is_empty());
        }
    }
    assert!(by_index > 2000, "{by_index}");
}

#[test]
fn nor_does_the_automaton_play_those_shoes_otherwise() {
    let (house, prepared) = prepared(COUNTER);
    let (strategy, automaton) = (
        prepared.strategy,
        Automaton::new(&prepared.compiled.unwrap()),
    );
    let outcomes = crate::games::blackjack::outcomes::Outcomes::new(&house).unwrap();
    let mut played = 0;
    for (seed, is_changed) in itertools::iproduct!(0..6000, [false, true]) {
        let shoe = (seed, 1, is_changed);
        let fast = mid_shoe(&house, &strategy, shoe, |shoe| {
            let outcome = automaton.round(&house, shoe)?;
            Some((outcomes.chips(outcome), shoe.count(None)))
        });
        let plain = mid_shoe(&house, &strategy, shoe, |shoe| {
            (reference::round(&house, &strategy, shoe), shoe.count(None))
        });
        assert_eq!(fast.unwrap_or(plain), plain, "shoe {seed}");
        played += usize::from(fast.is_some());
    }
    // So the rounds that meet an index, a fifth of all, are not simply handed over.
    assert!(played > 11_000, "{played}");
}
