//! A game between two moves, small enough to copy.

use crate::game::stream::Stream;
use crate::games::set::cards::{CARDS, Card, DECK};
use crate::games::set::pile::{Instructions, Pile};
use crate::games::set::rules::Pick;
use crate::games::set::tables::MOST_SETS;

/// A set. Its last card comes twice, which makes it one word.
pub type Triple = [Card; 4];

#[derive(Clone)]
pub struct Position {
    /// The deck in no order, then the cards dealt from it, the earliest last.
    cards: [Card; CARDS],
    in_deck: u8,
    deck: Pile,
    table: Pile,
    on_table: u8,
    sets: [Triple; MOST_SETS + 1],
    set_count: u8,
    sets_in_play: u16,
}

impl Position {
    pub const START: Self = Self {
        cards: DECK,
        in_deck: CARDS as u8,
        deck: Pile::FULL,
        table: Pile::EMPTY,
        on_table: 0,
        sets: [[DECK[0]; 4]; _],
        set_count: 0,
        sets_in_play: 1080,
    };

    pub fn in_deck(&self) -> usize {
        self.in_deck.into()
    }

    pub fn on_table(&self) -> usize {
        self.on_table.into()
    }

    pub fn table(&self) -> Pile {
        self.table
    }

    /// The sets on the table.
    #[inline(always)]
    pub fn sets(&self) -> &[Triple] {
        &self.sets[..self.set_count.into()]
    }

    /// The number of sets among the table and the deck together.
    pub fn sets_in_play(&self) -> usize {
        self.sets_in_play.into()
    }

    /// The cards of the deck that make no set with two on the table.
    #[inline(always)]
    pub fn safe_cards(&self, with: impl Instructions) -> Pile {
        self.deck - with.blocked(self.table)
    }

    #[inline(always)]
    pub fn deal_at_random(&mut self, with: impl Instructions, stream: &mut Stream) {
        let table = self.table;
        let card = self.lay(stream.below(self.in_deck.into()) as usize);
        let mut partners = table & with.thirds(table, card);
        // Most cards make one set or none, and a test for which would often be mispredicted.
        let mut sets = u8::from(!partners.is_empty());
        loop {
            let first = partners.first_or_any();
            let second = card.third(first);
            self.sets[usize::from(self.set_count)] = [first, second, card, card];
            self.set_count += sets;
            (partners, sets) = (partners.without(first).without(second), 1);
            if partners.is_empty() {
                break;
            }
        }
    }

    /// Deals a card that is known to make no set.
    #[inline(always)]
    pub fn deal_safe(&mut self, card: Card) {
        self.lay(self.place_of(card));
    }

    #[inline(always)]
    fn lay(&mut self, place: usize) -> Card {
        let card = self.cards[place];
        self.in_deck -= 1;
        self.cards.swap(place, self.in_deck.into());
        self.deck = self.deck.without(card);
        self.table = self.table.with(card);
        self.on_table += 1;
        card
    }

    fn place_of(&self, card: Card) -> usize {
        self.cards
            .iter()
            .position(|&other| other == card)
            .expect("every card has a place")
    }

    /// Leaves the sets that `pick` chooses among, with equal chances, at the front; and counts
    /// them.
    #[inline(always)]
    pub fn shortlist(&mut self, pick: Pick) -> usize {
        match pick {
            Pick::Random => self.set_count.into(),
            _ => self.sort_sets(pick),
        }
    }

    fn sort_sets(&mut self, pick: Pick) -> usize {
        let mut sets = self.sets;
        let sets = &mut sets[..self.set_count.into()];
        let shared = |set: &Triple| set[0].shared_attributes(set[1]);
        let listed = match pick {
            Pick::Random => return sets.len(),
            Pick::First => {
                let age = |set: &Triple| {
                    set[..3]
                        .iter()
                        .map(|&card| 1u128 << self.place_of(card))
                        .sum::<u128>()
                };
                let oldest = (0..sets.len()).max_by_key(|&set| age(&sets[set]));
                sets.swap(0, oldest.unwrap_or(0));
                1
            }
            Pick::MostSimilar => {
                sets.sort_by_key(|set| std::cmp::Reverse(shared(set)));
                sets.iter()
                    .take_while(|set| shared(set) == shared(&sets[0]))
                    .count()
            }
        };
        self.sets[..sets.len()].copy_from_slice(sets);
        listed
    }

    #[inline(always)]
    pub fn remove(&mut self, with: impl Instructions, gone: Triple) {
        let mut in_play = self.table.join(self.deck);
        for &card in &gone[..3] {
            in_play = in_play.without(card);
            self.sets_in_play -= (in_play & with.thirds(in_play, card)).len() as u16 / 2;
        }
        self.table = self.table & in_play;
        self.on_table -= 3;
        let mut kept = 0;
        for index in 0..self.set_count.into() {
            let set = self.sets[index];
            self.sets[kept] = set;
            kept += usize::from(!share_a_card(set, gone));
        }
        self.set_count = kept as u8;
    }

    /// Puts the table back into the deck.
    pub fn gather(&mut self) {
        for card in self.table {
            let place = self.place_of(card);
            self.cards.swap(place, self.in_deck.into());
            self.in_deck += 1;
        }
        self.deck = self.deck.join(self.table);
        (self.table, self.on_table, self.set_count) = (Pile::EMPTY, 0, 0);
    }
}

#[inline(always)]
fn share_a_card(set: Triple, other: Triple) -> bool {
    const ONES: u32 = 0x0101_0101;
    let word = u32::from_le_bytes(set.map(|card| card.0));
    let mut zero_bytes = 0;
    for card in &other[..3] {
        let differences = word ^ (u32::from(card.0) * ONES);
        zero_bytes |= differences.wrapping_sub(ONES) & !differences;
    }
    zero_bytes & ONES << 7 != 0
}
