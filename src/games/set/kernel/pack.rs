//! The state of the games that share a vector.

use super::chance::{Choices, Ranks, game_in};
use super::deck;
use super::search::Cards;
use crate::game::stream::Stream;
use crate::games::common::vectors::unit::Unit;
use crate::games::set::cards::CARDS;
use crate::games::set::draws::{LANES, LARGEST_TABLE};

/// The games played together: enough for their larger tables to fill a few vectors, and few enough
/// for the second-level cache. The counts do not depend on it.
pub const BATCH: usize = 2048;

/// The size of the table in a lane with no game. All the deals do not bring it up to 0.
pub const NO_GAME: i8 = i8::MIN;

/// A table in each lane.
pub struct Tables<U: Unit> {
    pub cards: Cards<U>,
    pub size: U::Lanes,
    /// The size of each table just after the latest deal. A smaller table is descending.
    pub dealt_size: U::Lanes,
}

impl<U: Unit> Tables<U> {
    #[inline(always)]
    pub fn new(unit: U) -> Self {
        let none = unit.splat(NO_GAME);
        Self {
            cards: [none; LARGEST_TABLE],
            size: none,
            dealt_size: none,
        }
    }
}

/// A game in each lane.
pub struct Pack<U: Unit> {
    pub tables: Tables<U>,
    deck: [U::Lanes; CARDS],
    pub choices: Choices<U>,
}

impl<U: Unit> Pack<U> {
    pub fn new(unit: U) -> Self {
        Self {
            tables: Tables::new(unit),
            deck: [unit.splat(0); CARDS],
            choices: Choices::new(unit),
        }
    }

    /// Makes the draws of so many `games`, and gives each a table that is yet to get its 12 cards.
    #[inline(always)]
    pub fn draw(&mut self, unit: U, games: usize, ranks: &mut Ranks<U>, stream: &mut Stream) {
        for group in 0..games.div_ceil(LANES) {
            ranks.draw(unit, group, stream);
            self.choices.draw(unit, group, stream);
        }
        let mut sizes = unit.splat(12);
        if games < U::LANES {
            for (lane, size) in U::bytes_mut(&mut sizes).iter_mut().enumerate() {
                if game_in::<U>(lane) >= games {
                    *size = NO_GAME as u8;
                }
            }
        }
        (self.tables.size, self.tables.dealt_size) = (sizes, sizes);
    }

    /// Shuffles the decks, and lays out the first tables.
    #[inline(always)]
    pub fn shuffle(&mut self, unit: U, ranks: &[U::Lanes]) {
        deck::shuffled(unit, ranks, &mut self.deck);
        self.tables.cards[..12].copy_from_slice(&self.deck[..12]);
    }

    /// Deals three cards to every table: each is setless by now, or down to nine cards.
    #[inline(always)]
    pub fn deal(&mut self, unit: U, deals: usize) {
        let (tables, new) = (&mut self.tables, &self.deck[9 + 3 * deals..][..3]);
        let has_large_tables = unit.any(unit.greater(tables.size, unit.splat(12)));
        for size in [9, 12, 15, 18] {
            if size <= 12 || has_large_tables {
                let ends_here = unit.equal(tables.size, unit.splat(size as i8));
                for (card, &new) in tables.cards[size..].iter_mut().zip(new) {
                    *card = unit.select(ends_here, new, *card);
                }
            }
        }
        tables.size = tables.size + unit.splat(3);
        tables.dealt_size = tables.size;
    }
}
