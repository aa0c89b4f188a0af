//! The tables that both methods count in.

use crate::stats::counters::Counters;
use crate::stats::table::{Axis, Table};

pub const HANDS: usize = 0;
pub const ENDGAME_HANDS: usize = 1;
pub const ENDGAME: usize = 2;

/// The deals that empty the deck.
pub const LAST_DEAL: usize = 23;

/// No table holds more sets than this.
///
/// The sets through one card pair off the others. So 12 cards hold at most 12 x 5 / 3 = 20 sets.
/// A larger table is, or is part of, a setless one that was dealt three more cards. Any 21 cards
/// hold a set, so the setless one had at most 18, and the three added at most 9, 9 and 10 sets.
pub const MOST_SETS: usize = 28;

/// The sizes in `hands` are 12, 15, 18 and 21.
const HAND_SIZES: usize = 4;
/// The sizes in the endgame are 0, 3, and so on to 18.
const ENDGAME_SIZES: usize = 7;

/// The tables, at the places [`HANDS`], [`ENDGAME_HANDS`] and [`ENDGAME`], each made by `table`
/// from its name, description and axes.
pub fn tables(table: fn(&str, &str, Vec<Axis>) -> Table) -> Vec<Table> {
    let sets = || Axis::new("sets", 0..=MOST_SETS);
    let cards = |name, least: usize, sizes| Axis::new(name, (least..).step_by(3).take(sizes));
    let deck = (0..=LAST_DEAL).map(|deals| 3 * (LAST_DEAL - deals));
    let deals = Axis::new("deals", 0..=LAST_DEAL).also("deck", deck);
    let hand_type = Axis::new("hand_type", ["ascending", "descending"]);
    vec![
        table(
            "hands",
            "the tables seen, up to the one that empties the deck",
            vec![sets(), cards("hand_size", 12, HAND_SIZES), deals, hand_type],
        ),
        table(
            "endgame_hands",
            "the tables seen after that one",
            vec![sets(), cards("hand_size", 0, ENDGAME_SIZES)],
        ),
        table(
            "endgame",
            "the games, by the cards left at their end",
            vec![cards("cards_left", 0, ENDGAME_SIZES)],
        ),
    ]
}

/// A point of a game at which a table is recorded.
#[derive(Clone, Copy)]
pub struct Moment {
    pub size: usize,
    pub deals: usize,
    /// Whether the table was reached by a removal alone.
    pub descending: bool,
}

impl Moment {
    /// Counts `tables` tables that hold `sets` sets.
    #[inline(always)]
    pub fn record(self, counters: &mut Counters, sets: usize, tables: u64) {
        let (table, cell) = self.cell(sets);
        counters.cells(table)[cell] += tables;
    }

    /// Where such a table is counted. Once the deck is empty, a descending one is the endgame's.
    #[inline(always)]
    pub fn cell(self, sets: usize) -> (usize, usize) {
        let Self {
            size,
            deals,
            descending,
        } = self;
        if deals == LAST_DEAL && descending {
            return (ENDGAME_HANDS, sets * ENDGAME_SIZES + size / 3);
        }
        let place = (sets * HAND_SIZES + (size - 12) / 3) * (LAST_DEAL + 1) + deals;
        (HANDS, 2 * place + usize::from(descending))
    }

    /// The number of sets taken before a table of this `size`.
    #[inline(always)]
    pub fn turn(size: usize, deals: usize) -> usize {
        (12 + 3 * deals - size) / 3
    }
}
