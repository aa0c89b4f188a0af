//! The tables of 15 cards or more, which are gathered from a batch into vectors of their own.

use super::chance::fraction;
use super::pack::{NO_GAME, Pack, Tables};
use super::player::Player;
use crate::games::common::vectors::bits::lanes_of;
use crate::games::common::vectors::unit::Unit;
use crate::games::set::tables::Moment;

/// Some games of a batch, each as its pack's number times the lanes, plus its lane.
struct List {
    /// Only the first `len` count.
    games: Vec<u16>,
    len: usize,
}

impl List {
    #[inline(always)]
    fn add<U: Unit>(&mut self, unit: U, pack: usize, lanes: U::Mask) {
        let (first, room) = ((pack * U::LANES) as u16, &mut self.games[self.len..]);
        self.len += match U::LANES {
            32 => lanes_of::<4>(unit.bits(lanes), first, room),
            _ => lanes_of::<8>(unit.bits(lanes), first, room),
        };
    }
}

/// The games whose tables have 15, 18 and 21 cards, and are yet to be played at this deal.
pub struct Large([List; 3]);

impl Large {
    pub fn new(games: usize) -> Self {
        Self(std::array::from_fn(|_| List {
            games: vec![0; games + 64],
            len: 0,
        }))
    }

    /// Lists the large tables of a pack that has just been dealt to.
    #[inline(always)]
    pub fn enter<U: Unit>(&mut self, unit: U, pack: usize, sizes: U::Lanes) {
        self.0[0].add(unit, pack, unit.equal(sizes, unit.splat(15)));
        if unit.any(unit.greater(sizes, unit.splat(15))) {
            self.0[1].add(unit, pack, unit.equal(sizes, unit.splat(18)));
            self.0[2].add(unit, pack, unit.equal(sizes, unit.splat(21)));
        }
    }

    /// Plays the tables of `N` cards, and lists again those that are still large with a set less.
    #[inline(always)]
    pub fn play<U: Unit, const N: usize>(
        &mut self,
        player: &mut Player<'_, U>,
        packs: &mut [Pack<U>],
        deals: usize,
    ) {
        let (smaller, [list, ..]) = self.0.split_at_mut((N - 15) / 3) else {
            unreachable!("no table is larger than 21 cards")
        };
        if list.len == 0 {
            return;
        }
        let (unit, turn) = (player.unit, Moment::turn(N, deals));
        let place = |game: u16| (usize::from(game) / U::LANES, usize::from(game) % U::LANES);
        let (mut tables, mut fractions) = (Tables::new(unit), [unit.splat(0); 2]);
        for games in list.games[..std::mem::take(&mut list.len)].chunks(U::LANES) {
            tables.size = unit.splat(NO_GAME);
            for (to, &game) in (0..U::LANES).zip(games) {
                let (pack, lane) = place(game);
                let (from, choices) = (&packs[pack].tables, &packs[pack].choices);
                copy::<U>(&from.cards[..N], lane, &mut tables.cards, to);
                U::bytes_mut(&mut tables.size)[to] = N as u8;
                U::bytes_mut(&mut tables.dealt_size)[to] = U::bytes(&from.dealt_size)[lane];
                U::bytes_mut(&mut fractions[to % 2]).as_chunks_mut().0[to / 2] =
                    fraction::<U>(&choices.by_turn[turn], lane);
            }
            player.play::<N>(&mut tables, &fractions, |gathered, among| {
                let (pack, lane) = place(games[gathered]);
                packs[pack].choices.choose_one(turn, lane, among)
            });
            for (from, &game) in (0..U::LANES).zip(games) {
                let ((pack, lane), size) = (place(game), U::bytes(&tables.size)[from]);
                let to = &mut packs[pack].tables;
                copy::<U>(&tables.cards[..N - 3], from, &mut to.cards, lane);
                U::bytes_mut(&mut to.size)[lane] = size;
                if let Some(next) = smaller.last_mut().filter(|_| usize::from(size) < N) {
                    next.games[next.len] = game;
                    next.len += 1;
                }
            }
        }
        player.record(N, deals);
    }
}

/// Copies one lane of some rows to a lane of others.
#[inline(always)]
fn copy<U: Unit>(rows: &[U::Lanes], lane: usize, to_rows: &mut [U::Lanes], to_lane: usize) {
    for (row, to_row) in rows.iter().zip(to_rows) {
        U::bytes_mut(to_row)[to_lane] = U::bytes(row)[lane];
    }
}
