//! The vector kernel: a *pack* of 32 or 64 games to a vector, one in each byte lane.
//!
//! A batch of games goes through the deals together. After a deal most tables hold 12 cards, and
//! are played where they lie. The few larger ones are first gathered into vectors of their own, and
//! lose a set each until they are setless or down to 12.
//!
//! Take three games just dealt to, with tables of 12, 15 and 12 cards. The second is gathered with
//! the batch's other tables of 15, loses a set there, and is put back with 12. Then all three are
//! searched in place, and each that holds a set is left with nine cards for the next deal to fill.
//!
//! Before each deal, every table is setless or has nine cards. Every draw has a fixed place
//! (`../draws.rs`), so this order of play gives the counts of the reference kernel.

mod chance;
mod deck;
mod large;
mod pack;
mod player;
mod reshuffle;
mod search;

use super::draws::LANES;
use super::reference;
use super::rules::Pick;
use super::tables::LAST_DEAL;
use crate::game::block::Block;
use crate::games::common::vectors::unit::Unit;
use crate::games::common::vectors::{on_narrow_vectors, on_vectors, outlined};
use chance::Ranks;
use large::Large;
use pack::{BATCH, Pack};
use player::Player;

/// Plays the same games as the reference kernel, which stands in where there are no vectors.
pub fn play(pick: Pick, reshuffle: bool, block: &mut Block) {
    // A wide vector would be half empty.
    if block.games <= LANES as u64 {
        return on_narrow_vectors!(
            block.cpu,
            |unit| play_on(unit, pick, reshuffle, block),
            reference::play(pick, reshuffle, block)
        );
    }
    on_vectors!(
        block.cpu,
        |unit| play_on(unit, pick, reshuffle, block),
        reference::play(pick, reshuffle, block)
    );
}

pub fn play_on<U: Unit>(unit: U, pick: Pick, reshuffle: bool, block: &mut Block) {
    let Block {
        stream,
        counters,
        games,
        ..
    } = block;
    let mut player = Player::new(unit, pick, counters);
    let (mut ranks, mut packs) = (Ranks::new(unit, reshuffle), Vec::new());
    let mut large = Large::new(unit, BATCH.min(*games as usize));
    for first in (0..*games).step_by(BATCH) {
        let games = (*games - first).min(BATCH as u64) as usize;
        packs.resize_with(games.div_ceil(U::LANES), || Pack::new(unit));
        for (index, pack) in packs.iter_mut().enumerate() {
            let games = (games - index * U::LANES).min(U::LANES);
            outlined!(unit, pack.draw(unit, games, &mut ranks, stream));
            if reshuffle {
                outlined!(unit, {
                    reshuffle::play_to_last_deal(&mut player, pack, &ranks.rows);
                    large.enter(unit, index, pack.tables.size);
                });
            } else {
                outlined!(unit, pack.shuffle(unit, &ranks.rows));
            }
        }
        for deals in if reshuffle { LAST_DEAL } else { 0 }..=LAST_DEAL {
            outlined!(unit, large.play::<21>(&mut player, &mut packs, deals));
            outlined!(unit, large.play::<18>(&mut player, &mut packs, deals));
            outlined!(unit, large.play::<15>(&mut player, &mut packs, deals));
            outlined!(unit, {
                player.play_in_place::<12>(
                    &mut packs,
                    deals,
                    #[inline(always)]
                    |index, pack| {
                        if deals < LAST_DEAL {
                            pack.deal(unit, deals + 1);
                            large.enter(unit, index, pack.tables.size);
                        }
                    },
                )
            });
        }
        outlined!(unit, player.finish(&mut packs));
    }
}
