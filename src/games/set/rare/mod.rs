//! The rare sampler: each game grows into a tree of weighted games, thickest towards large tables.
//!
//! Every step below keeps the expected weight of every table equal to its chance in a plain game.
//! [`importance`] only decides where the work goes, so a poor guess there costs precision and
//! cannot cause bias. Weights are integers, and are rounded up or down at random, without bias.

pub mod importance;
mod position;
#[cfg(test)]
mod tests;

use super::cards::Card;
use super::pile::{InVectors, Instructions, Pile, Plain};
use super::rules::Pick;
use super::tables::{ENDGAME, LAST_DEAL, Moment};
use crate::game::block::{Block, BlockSize};
use crate::game::stream::Stream;
use crate::games::common::vectors::on_narrow_vectors;
use crate::stats::counters::Counters;
use crate::stats::table::{Axis, Table};
use importance::{Importance, Listing};
use position::Position;

pub const BLOCK_SIZE: BlockSize = BlockSize::new(1, 64);

/// A weight, in units of 2^-[`FRACTION_BITS`] games.
type Weight = u64;
const FRACTION_BITS: u32 = 56;
const ONE_GAME: Weight = 1 << FRACTION_BITS;

/// No position is split into more copies than this, which bounds the time that one game can take.
const MOST_COPIES: u64 = 256;

/// A table of this sampler's weights.
pub fn table(name: &str, about: &str, axes: Vec<Axis>) -> Table {
    Table::weights(name, about, axes, FRACTION_BITS)
}

/// Evaluates the body of a method of [`Tree`] with the tree's instructions. Whatever it calls has
/// them too, if it is inlined.
macro_rules! compiled_for {
    ($tree:expr, $body:block) => {
        $tree.with.run(
            #[inline(always)]
            || $body,
        )
    };
}

pub fn play(importance: &Importance, pick: Pick, reshuffle: bool, block: &mut Block) {
    on_narrow_vectors!(
        block.cpu,
        |simd| play_with(InVectors(simd), importance, pick, reshuffle, block),
        play_with(Plain, importance, pick, reshuffle, block)
    );
}

fn play_with(
    with: impl Instructions,
    importance: &Importance,
    pick: Pick,
    reshuffle: bool,
    block: &mut Block,
) {
    let Block {
        stream,
        counters,
        games,
        ..
    } = block;
    let mut tree = Tree {
        pick,
        reshuffle,
        stream,
        counters,
        with,
        importance,
    };
    for _ in 0..*games {
        tree.refill(&Position::START, ONE_GAME);
    }
}

/// How a table was reached.
#[derive(Clone, Copy, PartialEq)]
enum ReachedBy {
    Deal,
    Removal,
}

struct Tree<'a, I> {
    pick: Pick,
    reshuffle: bool,
    stream: &'a mut Stream,
    counters: &'a mut Counters,
    with: I,
    importance: &'a Importance,
}

impl<I: Instructions> Tree<'_, I> {
    /// Records a table, and plays on from it.
    fn visit(&mut self, position: &mut Position, reached_by: ReachedBy, weight: Weight) {
        compiled_for!(self, {
            self.record(position, reached_by, weight);
            if position.sets().is_empty() && position.in_deck() == 0 {
                return self.counters.add_weight(
                    ENDGAME,
                    position.on_table() as u64 / 3,
                    weight.into(),
                );
            }
            let Some(weight) = self.thin(weight, self.importance.of_position(position)) else {
                return;
            };
            if position.sets().is_empty() {
                self.deal_to_setless(position, position.safe_cards(self.with), weight);
            } else {
                self.remove(position, weight);
            }
        })
    }

    #[inline(always)]
    fn remove(&mut self, position: &mut Position, weight: Weight) {
        let choices = position.shortlist(self.pick);
        // A whole game takes one of the sets. A fraction of one is there because it matters, and
        // takes each.
        if weight == ONE_GAME || choices == 1 {
            let choice = self.stream.below(choices as u32) as usize;
            return self.take(position, choice, weight);
        }
        let weight = self.divide(weight, choices as u64);
        for choice in 0..choices {
            self.take(&mut position.clone(), choice, weight);
        }
    }

    #[inline(always)]
    fn take(&mut self, position: &mut Position, choice: usize, weight: Weight) {
        position.remove(self.with, position.sets()[choice]);
        if position.in_deck() == 0 {
            return self.visit(position, ReachedBy::Removal, weight);
        }
        if self.reshuffle {
            position.gather();
        }
        if position.on_table() < 12 {
            self.refill(position, weight);
        } else {
            self.visit(position, ReachedBy::Removal, weight);
        }
    }

    /// Deals until the table has 12 cards.
    fn refill(&mut self, position: &Position, weight: Weight) {
        compiled_for!(self, {
            let Some(weight) = self.thin(weight, self.importance.of_position(position)) else {
                return;
            };
            if let Some(safe) = self.importance.safe_cards_to_list(self.with, position) {
                return self.deal_to_setless(position, safe, weight);
            }
            let (copies, weight) = self.split(weight, self.importance.of_deal(position));
            for _ in 0..copies {
                let mut dealt = position.clone();
                while dealt.on_table() < 12 {
                    dealt.deal_at_random(self.with, self.stream);
                }
                self.visit(&mut dealt, ReachedBy::Deal, weight);
            }
        })
    }

    /// Deals to a table that has no set. The deals that leave it without one are too rare to wait
    /// for, so they are listed; the others are drawn.
    fn deal_to_setless(&mut self, position: &Position, safe: Pile, weight: Weight) {
        compiled_for!(self, {
            self.list_setless_deals(position, safe, weight);
            let (copies, weight) = self.split(weight, self.importance.of_deal(position));
            for _ in 0..copies {
                let mut dealt = position.clone();
                for _ in 0..3 {
                    dealt.deal_at_random(self.with, self.stream);
                }
                if !dealt.sets().is_empty() {
                    self.visit(&mut dealt, ReachedBy::Deal, weight);
                }
            }
        })
    }

    /// Follows the deals of three `safe` cards that make no set, at even steps from a random start.
    #[inline(always)]
    fn list_setless_deals(&mut self, position: &Position, safe: Pile, weight: Weight) {
        if safe.len() < 3 {
            return;
        }
        let deck = position.in_deck() as u64;
        let deals = deck * (deck - 1) * (deck - 2) / 6;
        let Listing { level, stride } = self.importance.listing(self.with, position, safe, deals);
        let Some(weight) = self.thin(weight, level) else {
            return;
        };
        let weight = self.divide(weight, deals) * stride;
        let mut to_skip = self.stream.below(stride as u32) as usize;
        let table = position.table();
        let mut firsts = safe;
        while let Some(first) = firsts.next() {
            let mut seconds = firsts - self.with.thirds(table, first);
            while let Some(second) = seconds.next() {
                let mut thirds = seconds - self.with.thirds(table.with(first), second);
                let mut left = thirds.len();
                while to_skip < left {
                    let third = thirds
                        .nth(to_skip)
                        .expect("more cards are left than are skipped");
                    (left, to_skip) = (left - to_skip - 1, stride as usize - 1);
                    self.follow_setless_deal(position, safe, [first, second, third], weight);
                }
                to_skip -= left;
            }
        }
    }

    #[inline(always)]
    fn follow_setless_deal(
        &mut self,
        position: &Position,
        mut safe: Pile,
        mut cards: [Card; 3],
        weight: Weight,
    ) {
        // The listing has the cards in one order, and this rule goes by the order of dealing.
        if self.pick == Pick::First {
            self.stream.shuffle(&mut cards);
        }
        let mut dealt = position.clone();
        for card in cards {
            safe = safe.without(card) - self.with.thirds(dealt.table(), card);
            dealt.deal_safe(card);
        }
        if dealt.in_deck() == 0 {
            return self.visit(&mut dealt, ReachedBy::Deal, weight);
        }
        self.record(&dealt, ReachedBy::Deal, weight);
        self.deal_to_setless(&dealt, safe, weight);
    }

    #[inline(always)]
    fn record(&mut self, position: &Position, reached_by: ReachedBy, weight: Weight) {
        let moment = Moment {
            size: position.on_table(),
            deals: LAST_DEAL - position.in_deck() / 3,
            descending: reached_by == ReachedBy::Removal,
        };
        let (table, cell) = moment.cell(position.sets().len());
        self.counters.add_weight(table, cell as u64, weight.into());
    }

    /// Russian roulette: a weight below 2^-`level` becomes that much, or nothing.
    #[inline(always)]
    fn thin(&mut self, weight: Weight, level: u32) -> Option<Weight> {
        let least = ONE_GAME >> level;
        (weight >= least || self.stream.next_u64() & (least - 1) < weight)
            .then_some(weight.max(least))
    }

    /// The number of copies to play on with, and the weight of each, which is near 2^-`level`.
    #[inline(always)]
    fn split(&mut self, weight: Weight, level: u32) -> (u64, Weight) {
        let Some(weight) = self.thin(weight, level) else {
            return (0, 0);
        };
        let copies = (weight >> (FRACTION_BITS - level)).min(MOST_COPIES);
        (copies, self.divide(weight, copies))
    }

    /// A quotient that is right on average: it is rounded up as often as its remainder says.
    #[inline(always)]
    fn divide(&mut self, weight: Weight, parts: u64) -> Weight {
        let (quotient, remainder) = (weight / parts, weight % parts);
        quotient
            + Weight::from(remainder > 0 && u64::from(self.stream.below(parts as u32)) < remainder)
    }
}
