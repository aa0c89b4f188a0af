//! A round with one spot and no faces, by the quickest way that can play it.

use super::automaton::Automaton;
use super::splits::Splits;
use crate::games::blackjack::house::House;
use crate::games::blackjack::outcomes::Outcomes;
use crate::games::blackjack::reference;
use crate::games::blackjack::shoe::DealingShoe;
use crate::games::blackjack::strategy::Strategy;

/// With neither `automaton` nor `splits`, every round is the reference kernel's.
#[derive(Clone, Copy)]
pub struct LoneSpot<'a> {
    pub house: &'a House,
    pub outcomes: &'a Outcomes,
    pub strategy: &'a Strategy,
    pub automaton: Option<&'a Automaton>,
    pub splits: Option<&'a Splits>,
}

impl LoneSpot<'_> {
    /// Plays a round, and returns the place of its outcome.
    #[inline(always)]
    pub fn round(&self, shoe: &mut DealingShoe<'_>) -> usize {
        if let Some(automaton) = self.automaton
            && let Some(outcome) = automaton.round(self.house, shoe)
        {
            return outcome;
        }
        self.handed_over(shoe)
    }

    /// The same, for a loop in which it is rare.
    #[inline(never)]
    pub fn round_apart(&self, shoe: &mut DealingShoe<'_>) -> usize {
        self.round(shoe)
    }

    /// The same, for a round that the automaton cannot play.
    #[inline(never)]
    pub fn handed_over(&self, shoe: &mut DealingShoe<'_>) -> usize {
        let (house, strategy) = (self.house, self.strategy);
        let won = (self.splits).and_then(|splits| splits.round(house, strategy, shoe));
        (self.outcomes).place(won.unwrap_or_else(|| reference::round(house, strategy, shoe)))
    }
}
