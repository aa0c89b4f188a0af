//! What one initial bet can win in a round.

use super::cards::Card;
use super::hands::HANDS;
use super::house::{Chips, House};
use super::stakes::Stake;
use crate::base::error::{Error, Result};
use std::collections::BTreeSet;

/// Each outcome is a counter, for each true count.
const MOST_OUTCOMES: usize = 20_000;

/// The results within so many chips of the least are found without a search.
const NEAR: usize = 1024;

/// The possible results of a round, in rising order.
#[derive(Debug)]
pub struct Outcomes {
    pub of_a_spot: Vec<Chips>,
    /// Of all the counter's spots together, in the rounds that have more than one.
    pub of_spots: Vec<Chips>,
    /// The place in `of_a_spot` of each result, by how much more than the least it wins.
    near_places: Vec<Option<u16>>,
}

impl Outcomes {
    pub fn new(house: &House) -> Result<Self> {
        let one_hand = |split: bool| -> BTreeSet<Chips> {
            let results = |&stake: &Stake| {
                let [bets, own] = [stake.bets, stake.own()].map(Chips::from);
                let wins = house.payouts(split, stake.is_doubled());
                let forfeit = may_forfeit(house, stake, split).then_some(-own * house.bet / 2);
                (wins.map(move |pays| bets * pays))
                    .chain([0, -own * house.bet])
                    .chain(forfeit)
            };
            house.stakes.iter().flat_map(results).collect()
        };
        let mut all = one_hand(false);
        all.extend([false, true].map(|dealer_has_one| house.settle_blackjack(dealer_has_one)));
        let classes = house.classes.all.iter();
        for class in classes.filter(|class| HANDS[class.hand].is_natural()) {
            all.extend([false, true].map(|ties| house.settle_suited_blackjack(class.fits, ties)));
        }
        all.extend([false, true].map(|dealer_has_one| house.settle_surrender(dealer_has_one)));

        let hands = Card::all().map(|card| house.rules.most_hands(card)).max();
        all.extend(sums(&one_hand(true), hands.unwrap_or(1)).ok_or_else(|| {
            let cause = format!(
                "`bonuses` and `max_hands` give a round more than {MOST_OUTCOMES} outcomes to count"
            );
            Error::rule("bonuses", cause)
                .hint("use fewer different payouts, or `after_split = false`")
        })?);
        if house.rules.insure_at.is_some() {
            all = all
                .iter()
                .flat_map(|&won| [won, won + house.bet, won - house.bet / 2])
                .collect();
        }
        let (of_spots, of_a_spot) = (spot_totals(house, &all)?, Vec::from_iter(all));
        let near = (of_a_spot[0]..=of_a_spot[of_a_spot.len() - 1]).take(NEAR);
        let place = |won| u16::try_from(of_a_spot.binary_search(&won).ok()?).ok();
        Ok(Self {
            near_places: near.map(place).collect(),
            of_spots,
            of_a_spot,
        })
    }

    pub fn len(&self) -> usize {
        self.of_a_spot.len()
    }

    #[inline]
    pub fn chips(&self, place: usize) -> Chips {
        self.of_a_spot[place]
    }

    #[inline]
    pub fn place(&self, won: Chips) -> usize {
        match self.near_places.get((won - self.of_a_spot[0]) as usize) {
            Some(&Some(place)) => place.into(),
            _ => (self.of_a_spot.binary_search(&won)).expect("every outcome is listed"),
        }
    }

    /// The place in `of_spots` of what several spots won together.
    pub fn total_place(&self, won: Chips) -> usize {
        self.of_spots
            .binary_search(&won)
            .expect("every total is listed")
    }
}

/// Whether a hand can give up half of `stake`, other than by the usual surrender.
fn may_forfeit(house: &House, stake: Stake, split: bool) -> bool {
    match stake {
        Stake::INITIAL => split && house.rules.surrender_after_split,
        _ => stake.free == 0 && house.rules.double_rescue,
    }
}

/// A spot can push, so the sums over the most spots take in those over fewer.
fn spot_totals(house: &House, of_a_spot: &BTreeSet<Chips>) -> Result<Vec<Chips>> {
    let spots = house.rules.most_spots();
    if spots == 1 {
        return Ok(Vec::new());
    }
    let totals = sums(of_a_spot, spots).ok_or_else(|| {
        let cause = format!(
            "the {spots} spots of `ramp` give a round more than {MOST_OUTCOMES} outcomes to count"
        );
        Error::rule("ramp", cause).hint("use fewer spots, or fewer different payouts")
    })?;
    Ok(totals.into_iter().collect())
}

/// Every sum of so many `terms` from `each`, unless they are too many.
fn sums(each: &BTreeSet<Chips>, terms: u8) -> Option<BTreeSet<Chips>> {
    (1..terms).try_fold(each.clone(), |sums, _| {
        let mut longer = BTreeSet::new();
        for sum in sums {
            longer.extend(each.iter().map(|won| sum + won));
            if longer.len() > MOST_OUTCOMES {
                return None;
            }
        }
        Some(longer)
    })
}
