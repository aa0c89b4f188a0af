//! Where the rare sampler spends its work.
//!
//! A *level* L asks for games of weight 2^-L. The numbers here were tuned for the variance of
//! `setless.18.ascending.N` for each second of work. They bear on no expected value, but they are
//! part of the sampler: changing one changes what a seed gives.

use super::position::Position;
use crate::games::set::pile::{Instructions, Pile};

/// The level of a table that is too rare to be given up.
const ALWAYS: i32 = 40;

/// The level of the deals to a setless 18, which itself comes about once in 2^25 deals.
const LEVEL_OF_21: i32 = 19;

/// With a larger deck, a search for a setless 18 from nine cards costs more than it saves.
const DECK_SEARCHED_FROM_9: usize = 21;

/// The numbers in which the revisions differ.
#[derive(Clone, Copy, Debug)]
pub struct Importance {
    /// For 21, 24, ... cards in play: their level if they hold the mean number of sets, and the
    /// levels gained for each set fewer, both in sixteenths.
    tilts: [(i32, i32); 9],
    /// How many levels above the game's a setless 15 is dealt to. One setless 18 in twenty comes
    /// from the table that follows, by a removal and another deal.
    setless_15_boost: i32,
    /// With a larger deck, a search for a setless 18 from 12 cards costs more than it saves.
    deck_searched_from_12: usize,
    /// A setless 12 follows one of its setless deals in every `deals >> stride_shift`.
    stride_shift: u32,
}

impl Importance {
    pub const REVISION_1: Self = Self {
        tilts: [
            (40, 14),
            (40, 10),
            (28, 8),
            (36, 6),
            (36, 5),
            (28, 4),
            (20, 3),
            (12, 2),
            (0, 2),
        ],
        setless_15_boost: 5,
        deck_searched_from_12: 30,
        stride_shift: 8,
    };

    /// Moves work from the last four deals, where it buys little, to the earlier ones.
    pub const REVISION_2: Self = Self {
        tilts: [
            (8, 15),
            (8, 11),
            (4, 9),
            (12, 6),
            (42, 5),
            (34, 4),
            (26, 3),
            (18, 2),
            (6, 2),
        ],
        setless_15_boost: 6,
        deck_searched_from_12: 21,
        stride_shift: 9,
    };

    /// The level of the game as a whole. Late in it, the few cards in play can furnish a setless 18
    /// only if they hold unusually few sets, and that can be seen many deals ahead.
    #[inline(always)]
    fn tilt(&self, position: &Position) -> i32 {
        let cards = position.in_deck() + position.on_table();
        let Some(step) = (cards / 3).checked_sub(7) else {
            return -ALWAYS;
        };
        let Some(&(at_mean, for_each_set)) = self.tilts.get(step) else {
            return 0;
        };
        let mean_sets = (16 * cards * (cards - 1) * (cards - 2) / 6 / 79) as i32;
        let sets_fewer = mean_sets - 16 * position.sets_in_play() as i32;
        (at_mean + sets_fewer * for_each_set / 16).div_euclid(16)
    }

    #[inline(always)]
    fn level_of_setless_15(&self, position: &Position) -> i32 {
        self.tilt(position).max(0) + self.setless_15_boost
    }

    /// The level below which a game is thinned on reaching this position.
    #[inline(always)]
    pub fn of_position(&self, position: &Position) -> u32 {
        level(match (position.on_table(), position.sets().is_empty()) {
            _ if position.sets_in_play() == 0 => ALWAYS,
            (21, _) | (18, true) => ALWAYS,
            (18, false) => self.level_of_setless_15(position) + 1,
            (15, true) => self.level_of_setless_15(position) + 4,
            (_, true) => self.tilt(position) + 3,
            (_, false) => self.tilt(position) + 1,
        })
    }

    /// The level of the deals that are drawn at random from this position.
    #[inline(always)]
    pub fn of_deal(&self, position: &Position) -> u32 {
        level(match position.on_table() {
            18 => LEVEL_OF_21,
            15 => self.level_of_setless_15(position),
            _ => self.tilt(position),
        })
    }

    /// The safe cards of nine that are left after a removal, if nine more can follow without a set.
    #[inline(always)]
    pub fn safe_cards_to_list(&self, with: impl Instructions, position: &Position) -> Option<Pile> {
        let is_searched = position.on_table() == 9 && position.in_deck() <= DECK_SEARCHED_FROM_9;
        (is_searched && position.sets().is_empty()).then_some(())?;
        let safe = position.safe_cards(with);
        can_grow(with, position.table(), safe, 9).then_some(safe)
    }

    /// The listing of a setless table's `deals`. Many orders of dealing lead to the same 18 cards,
    /// so following a few of them tells nearly as much as following all.
    #[inline(always)]
    pub fn listing(
        &self,
        with: impl Instructions,
        position: &Position,
        safe: Pile,
        deals: u64,
    ) -> Listing {
        let (at_level, stride) = match position.on_table() {
            9 => (ALWAYS, deals >> 5),
            12 if position.in_deck() <= self.deck_searched_from_12
                && !can_grow(with, position.table(), safe, 6) =>
            {
                (self.tilt(position), deals >> 3)
            }
            12 => (ALWAYS, (deals >> self.stride_shift).max(4)),
            _ => (ALWAYS, deals >> 11),
        };
        Listing {
            level: level(at_level),
            stride: stride.clamp(1, deals),
        }
    }
}

/// How to sample the deals that leave a table without a set.
pub struct Listing {
    /// The level below which the game is thinned first.
    pub level: u32,
    /// One deal in this many is followed. It never exceeds the number of deals.
    pub stride: u64,
}

fn level(level: i32) -> u32 {
    level.clamp(0, ALWAYS) as u32
}

/// Whether `wanted` of the `safe` cards can join the table without making a set.
#[inline(always)]
fn can_grow(with: impl Instructions, table: Pile, safe: Pile, wanted: usize) -> bool {
    safe.len() >= wanted && (wanted == 1 || search(with, table, safe, wanted))
}

/// The same, where there are cards enough.
fn search(with: impl Instructions, table: Pile, mut safe: Pile, wanted: usize) -> bool {
    with.run(
        #[inline(always)]
        || {
            while safe.len() >= wanted
                && let Some(card) = safe.next()
            {
                if can_grow(
                    with,
                    table.with(card),
                    safe - with.thirds(table, card),
                    wanted - 1,
                ) {
                    return true;
                }
            }
            false
        },
    )
}
