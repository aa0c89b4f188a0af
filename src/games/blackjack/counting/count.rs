//! The whole number that a counter makes of the cards seen.
//!
//! Say that 30 cards of two decks are seen, and their Hi-Lo tags add up to 5. Then 74 cards are
//! left, or 1.42 decks, and the true count of 3.51 is floored to 3. A player who judges the decks
//! to the nearest whole one divides by 1, and gets 5.
//!
//! Every way of counting is a fraction `(scale * sum + offset) / divisor`, in which the last two
//! follow from the number of cards seen. So no count depends on floating point.

use crate::games::blackjack::cards::{Card, VALUES};
use crate::games::blackjack::rules::tags::Tags;
use crate::games::blackjack::rules::{FURTHEST_COUNT, Rounding, Rules};
use std::ops::RangeInclusive;

/// Counts have estimates of their own up to this far from where they start or must end.
const FURTHEST_REPORTED: i32 = 10;

/// A running count's table reaches this many standard deviations of the middle of the shoe.
const DEVIATIONS: i64 = 5;

#[derive(Clone, Copy, Debug)]
struct Terms {
    offset: i64,
    divisor: i64,
}

#[derive(Debug)]
pub struct Count {
    /// In halves. There is room for any byte, so that a look-up needs no check.
    tags: [i64; 256],
    scale: i64,
    /// By the number of cards seen.
    terms: Vec<Terms>,
    rounding: Rounding,
    /// Where a running count starts. `None` for a true count.
    initial: Option<i32>,
    least: i32,
    most: i32,
    reported: RangeInclusive<i32>,
}

impl Count {
    /// The count that decides plays and insurance. The rules must have been checked.
    pub fn for_plays(rules: &Rules) -> Self {
        Self::new(rules, rules.count.tags)
    }

    /// The count that decides the bet, which takes in any side count of aces.
    pub fn for_bets(rules: &Rules) -> Self {
        Self::new(rules, rules.betting_tags())
    }

    /// The true count of a side bet, whose tags add up to `imbalance` over one deck. They may go by
    /// rank and suit, so the bettor keeps their sum.
    pub fn for_side_bet(rules: &Rules, imbalance: i64) -> Self {
        let halves = [0; VALUES];
        Self::starting(rules, Tags { halves }, imbalance, None)
    }

    fn new(rules: &Rules, tags: Tags) -> Self {
        let imbalance = tags.imbalance(rules.one_deck());
        Self::starting(rules, tags, imbalance, rules.initial_count)
    }

    fn starting(rules: &Rules, tags: Tags, imbalance: i64, initial: Option<i32>) -> Self {
        let (deck, decks) = (rules.one_deck(), i64::from(rules.decks.0.unwrap_or(1)));
        let in_a_deck: i64 = deck.into_iter().map(i64::from).sum();
        let own_imbalance = rules.count.tags.imbalance(deck);

        // The decks left are so many steps, of which `scale` make a deck.
        let judged_steps = rules.decks_left.steps_in_a_deck();
        let scale = judged_steps.unwrap_or(in_a_deck);
        let terms_with = |unseen: i64| {
            let nearest = |steps: i64| ((2 * unseen * steps + in_a_deck) / (2 * in_a_deck)).max(1);
            let left = judged_steps.map_or(unseen, nearest);
            let gone = decks * scale - left;
            // A true count is corrected for all its drift; a running count, for the side count's.
            match initial {
                None => Terms {
                    offset: -imbalance * gone,
                    divisor: 2 * left.max(1),
                },
                Some(initial) => Terms {
                    offset: 2 * scale * i64::from(initial) - (imbalance - own_imbalance) * gone,
                    divisor: 2 * scale,
                },
            }
        };

        let (start, drift, margin) = initial.map_or((0, 0, FURTHEST_COUNT), |initial| {
            let squares = Tags {
                halves: tags.halves.map(|tag| tag * tag),
            };
            let margin = DEVIATIONS * (decks * squares.imbalance(deck)).isqrt() / 4;
            let drift = own_imbalance * decks / 2;
            (initial, drift as i32, FURTHEST_COUNT.max(margin as i32))
        });
        let (low, high) = (start + drift.min(0), start + drift.max(0));
        Self {
            tags: std::array::from_fn(|card| tags.halves.get(card).map_or(0, |&tag| tag.into())),
            scale,
            terms: (0..=decks * in_a_deck).rev().map(terms_with).collect(),
            rounding: rules.count_rounding,
            initial,
            least: low - margin,
            most: high + margin,
            reported: low - FURTHEST_REPORTED..=high + FURTHEST_REPORTED,
        }
    }

    /// A card's tag, in halves.
    #[inline(always)]
    pub fn tag(&self, card: Card) -> i64 {
        self.tags[card.index()]
    }

    /// The sum of the cards' tags, in halves.
    #[inline(always)]
    pub fn sum(&self, cards: &[Card]) -> i64 {
        cards.iter().map(|&card| self.tag(card)).sum()
    }

    /// The count of a player who has `seen` these cards since the shuffle.
    pub fn of(&self, seen: &[Card]) -> i32 {
        self.at(self.sum(seen), seen.len())
    }

    /// The count when `seen` cards have tags that add up to so many `halves`.
    #[inline(always)]
    pub fn at(&self, halves: i64, seen: usize) -> i32 {
        let Terms { offset, divisor } = self.terms[seen];
        let dividend = self.scale * halves + offset;
        let rounded = match self.rounding {
            Rounding::Floor => dividend.div_euclid(divisor),
            Rounding::Truncate => dividend / divisor,
            Rounding::Round => (dividend + dividend.signum() * (divisor / 2)) / divisor,
        };
        rounded.max(self.least.into()).min(self.most.into()) as i32
    }

    /// The least sum of tags, in halves, at which so many `seen` cards give this `count` or more.
    pub fn least_sum(&self, count: i32, seen: usize) -> i64 {
        let (mut below, mut enough) = (i64::from(i32::MIN), i64::from(i32::MAX));
        while below + 1 < enough {
            let middle = below.midpoint(enough);
            match self.at(middle, seen) >= count {
                true => enough = middle,
                false => below = middle,
            }
        }
        enough
    }

    /// The running count of a player who has `seen` these cards since the shuffle.
    pub fn running(&self, seen: &[Card]) -> f64 {
        f64::from(self.initial.unwrap_or(0)) + self.sum(seen) as f64 / 2.0
    }

    pub fn is_running(&self) -> bool {
        self.initial.is_some()
    }

    pub fn name(&self) -> &'static str {
        match self.is_running() {
            true => "running count",
            false => "true count",
        }
    }

    /// The counts that are told apart. Any beyond are taken for the nearest of these.
    #[inline(always)]
    pub fn range(&self) -> RangeInclusive<i32> {
        self.least..=self.most
    }

    /// A count's place in [`Count::range`].
    #[inline(always)]
    pub fn row(&self, count: i32) -> usize {
        (count - self.least) as usize
    }

    /// The counts that have estimates of their own.
    pub fn reported(&self) -> RangeInclusive<i32> {
        self.reported.clone()
    }
}
