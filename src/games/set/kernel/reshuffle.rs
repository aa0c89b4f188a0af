//! The turns of `reshuffle`, each of which lays out a fresh table from the cards not yet taken.
//!
//! No deck is kept, only the ranks of the cards taken. If the card of rank 0 is taken and a later
//! table draws rank 0, putting the taken card back (`deck.rs`) shows that this is the deck's second
//! card. Lanes that find a set wait while the others are dealt 15, 18 and 21 cards.

use super::deck;
use super::pack::{NO_GAME, Pack, Tables};
use super::player::Player;
use super::search::Cards;
use crate::games::common::vectors::unit::Unit;
use crate::games::set::cards::CARDS;
use crate::games::set::draws::LARGEST_TABLE;
use crate::games::set::tables::LAST_DEAL;

/// Plays each game until a deal empties its deck, and leaves that table in the pack, not yet
/// recorded.
#[inline(always)]
pub fn play_to_last_deal<U: Unit>(
    player: &mut Player<'_, U>,
    pack: &mut Pack<U>,
    ranks: &[U::Lanes],
) {
    let (unit, none) = (player.unit, player.unit.splat(NO_GAME));
    let playing = unit.greater(pack.tables.size, none);
    pack.tables.size = none;
    let mut layout = Layout {
        unit,
        ranks: [none; LARGEST_TABLE],
        cards: [none; LARGEST_TABLE],
        played: Tables::new(unit),
        set: [none; 3],
    };
    // Each card taken, as its rank among the cards not taken before it.
    let mut taken = [none; CARDS];
    for (turn, rows) in ranks.chunks(LARGEST_TABLE).enumerate() {
        let gone = &taken[..3 * turn];
        let mut waiting = playing & unit.equal(pack.tables.size, none);
        layout.deal::<12>(rows, 0, gone);
        waiting = layout.play::<12>(player, pack, turn, waiting);
        if unit.any(waiting) {
            layout.deal::<3>(rows, 12, gone);
            waiting = layout.play::<15>(player, pack, turn, waiting);
        }
        if unit.any(waiting) {
            layout.deal::<3>(rows, 15, gone);
            waiting = layout.play::<18>(player, pack, turn, waiting);
        }
        if unit.any(waiting) {
            layout.deal::<3>(rows, 18, gone);
            layout.play::<21>(player, pack, turn, waiting);
        }
        for (card, &rank) in layout.set.iter().enumerate() {
            let mut lower = unit.splat(0);
            for &earlier in &layout.set[..card] {
                lower = unit.count(lower, unit.greater(rank, earlier));
            }
            taken[3 * turn + card] = rank - lower;
        }
    }
    pack.tables.dealt_size = pack.tables.size;
}

/// The tables of one turn.
struct Layout<U: Unit> {
    unit: U,
    /// The rank of each card among those not taken before this turn.
    ranks: Cards<U>,
    cards: Cards<U>,
    /// A copy of them, from which the sets are taken.
    played: Tables<U>,
    /// The ranks of the set that each game takes.
    set: [U::Lanes; 3],
}

impl<U: Unit> Layout<U> {
    /// Deals `N` cards to tables that hold `size`.
    #[inline(always)]
    fn deal<const N: usize>(&mut self, rows: &[U::Lanes], size: usize, gone: &[U::Lanes]) {
        let unit = self.unit;
        let ranks = deck::before_dealing::<U, N>(unit, rows, size);
        self.ranks[size..][..N].copy_from_slice(&ranks);
        for (card, rank) in self.cards[size..]
            .iter_mut()
            .zip(deck::put_back(unit, ranks, gone))
        {
            *card = deck::card_of(unit, rank);
        }
    }

    /// Plays the tables of `N` cards of the games `waiting`, and returns those that need more
    /// cards.
    #[inline(always)]
    fn play<const N: usize>(
        &mut self,
        player: &mut Player<'_, U>,
        pack: &mut Pack<U>,
        turn: usize,
        waiting: U::Mask,
    ) -> U::Mask {
        let (unit, deals) = (self.unit, turn + (N - 12) / 3);
        let size = unit.splat(N as i8);
        if deals == LAST_DEAL {
            for (kept, &card) in pack.tables.cards.iter_mut().zip(&self.cards[..N]) {
                *kept = unit.select(waiting, card, *kept);
            }
            pack.tables.size = unit.select(waiting, size, pack.tables.size);
            return waiting & !waiting;
        }
        self.played.cards[..N].copy_from_slice(&self.cards[..N]);
        self.played.size = unit.select(waiting, size, unit.splat(NO_GAME));
        let choose_one = |lane, among| pack.choices.choose_one(turn, lane, among);
        let set = player.play::<N>(&mut self.played, &pack.choices.by_turn[turn], choose_one);
        player.record(N, deals);
        for (rank, taken) in self.set.iter_mut().zip(set) {
            let mut found = *rank;
            for (&card, &rank) in self.cards[..N].iter().zip(&self.ranks) {
                found = unit.select(unit.equal(card, taken), rank, found);
            }
            *rank = unit.select(waiting, found, *rank);
        }
        unit.equal(self.played.size, size)
    }
}
