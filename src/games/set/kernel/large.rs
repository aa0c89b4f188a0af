//! The tables of 15 cards or more, which are gathered from a batch into vectors of their own.
//!
//! A table stays in its segment of the vector. So one permute for each card moves all the large
//! tables of a pack, and another moves them back.

use super::chance::{Fractions, transposed};
use super::pack::{BATCH, NO_GAME, Pack, Tables};
use super::player::Player;
use crate::games::common::vectors::bits::{lanes_of, ones};
use crate::games::common::vectors::unit::{SEGMENT, Unit};
use crate::games::set::tables::Moment;

/// In place of the number of a pack or a lane.
const NONE: i8 = -1;

/// The packs in a batch, with the narrowest vectors.
const MOST_PACKS: usize = BATCH / 32;
const _: () = assert!(MOST_PACKS <= u64::BITS as usize);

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

pub struct Large<U: Unit> {
    /// The games whose tables have 15, 18 and 21 cards, and are yet to be played at this deal.
    lists: [List; 3],
    seats: Seats<U>,
}

impl<U: Unit> Large<U> {
    pub fn new(unit: U, games: usize) -> Self {
        Self {
            lists: std::array::from_fn(|_| List {
                games: vec![0; games + 64],
                len: 0,
            }),
            seats: Seats::new(unit),
        }
    }

    /// Lists the large tables of a pack that has just been dealt to.
    #[inline(always)]
    pub fn enter(&mut self, unit: U, pack: usize, sizes: U::Lanes) {
        self.lists[0].add(unit, pack, unit.equal(sizes, unit.splat(15)));
        if unit.any(unit.greater(sizes, unit.splat(15))) {
            self.lists[1].add(unit, pack, unit.equal(sizes, unit.splat(18)));
            self.lists[2].add(unit, pack, unit.equal(sizes, unit.splat(21)));
        }
    }

    /// Plays the tables of `N` cards, and lists again those that are still large with a set less.
    #[inline(always)]
    pub fn play<const N: usize>(
        &mut self,
        player: &mut Player<'_, U>,
        packs: &mut [Pack<U>],
        deals: usize,
    ) {
        let (smaller, [list, ..]) = self.lists.split_at_mut((N - 15) / 3) else {
            unreachable!("no table is larger than 21 cards")
        };
        if list.len == 0 {
            return;
        }
        let (unit, turn, seats) = (player.unit, Moment::turn(N, deals), &mut self.seats);
        let mut tables = Tables::new(unit);
        let mut games = &list.games[..std::mem::take(&mut list.len)];
        while !games.is_empty() {
            games = &games[seats.fill(unit, games)..];
            let fractions = seats.gather::<N>(unit, packs, turn, &mut tables);
            player.play::<N>(&mut tables, &fractions, |seat, among| {
                let (pack, lane) = seats.source(seat);
                packs[pack].choices.choose_one(turn, lane, among)
            });
            seats.put_back::<N>(unit, packs, &tables);
            if let Some(next) = smaller.last_mut() {
                for seat in ones(unit.bits(unit.equal(tables.size, unit.splat(N as i8 - 3)))) {
                    let (pack, lane) = seats.source(seat);
                    next.games[next.len] = (pack * U::LANES + lane) as u16;
                    next.len += 1;
                }
            }
        }
        player.record(N, deals);
    }
}

/// The way between the packs and one vector of gathered tables, whose lanes are the *seats*.
struct Seats<U: Unit> {
    /// For each seat, the pack of its table, and its place in the segment there.
    packs: U::Lanes,
    lanes: U::Lanes,
    /// For each lane of each pack, the place of its seat in the segment.
    by_pack: [U::Lanes; MOST_PACKS],
    /// A bit for each pack that has a table here.
    seated_packs: u64,
}

impl<U: Unit> Seats<U> {
    fn new(unit: U) -> Self {
        let none = unit.splat(NONE);
        Self {
            packs: none,
            lanes: none,
            by_pack: [none; _],
            seated_packs: 0,
        }
    }

    /// Seats the first of `games`, until one finds its segment full, and counts them.
    #[inline(always)]
    fn fill(&mut self, unit: U, games: &[u16]) -> usize {
        let (mut taken, mut seated, mut seated_packs) = ([0; 4], 0, 0);
        self.packs = unit.splat(NONE);
        for &game in games {
            let game = usize::from(game);
            let (pack, lane) = (game / U::LANES % MOST_PACKS, game % U::LANES);
            let place = taken[lane / SEGMENT];
            if place >= SEGMENT {
                break;
            }
            let seat = lane / SEGMENT * SEGMENT + place;
            U::bytes_mut(&mut self.packs)[seat] = pack as u8;
            U::bytes_mut(&mut self.lanes)[seat] = (lane % SEGMENT) as u8;
            U::bytes_mut(&mut self.by_pack[pack])[lane] = place as u8;
            (taken[lane / SEGMENT], seated) = (place + 1, seated + 1);
            seated_packs |= 1 << pack;
        }
        self.seated_packs = seated_packs;
        seated
    }

    /// The pack and the lane of a seat's table.
    #[inline(always)]
    fn source(&self, seat: usize) -> (usize, usize) {
        let [pack, place] = [U::bytes(&self.packs)[seat], U::bytes(&self.lanes)[seat]];
        (pack.into(), seat / SEGMENT * SEGMENT + usize::from(place))
    }

    /// Copies the tables of `N` cards to their seats, and returns their draws for this `turn`.
    #[inline(always)]
    fn gather<const N: usize>(
        &self,
        unit: U,
        packs: &[Pack<U>],
        turn: usize,
        tables: &mut Tables<U>,
    ) -> Fractions<U> {
        let (mut cards, mut others) = ([unit.splat(0); N], [unit.splat(0); 3]);
        for number in ones(self.seated_packs) {
            let seats = unit.equal(self.packs, unit.splat(number as i8));
            let (pack, places) = (
                &packs[number],
                unit.select(seats, self.lanes, unit.splat(NONE)),
            );
            let [low, high] = transposed(unit, pack.choices.by_turn[turn]);
            add(unit, &pack.tables.cards, places, &mut cards);
            add(
                unit,
                &[pack.tables.dealt_size, low, high],
                places,
                &mut others,
            );
        }
        let is_seated = unit.greater(self.packs, unit.splat(NONE));
        tables.cards[..N].copy_from_slice(&cards);
        tables.size = unit.select(is_seated, unit.splat(N as i8), unit.splat(NO_GAME));
        tables.dealt_size = others[0];
        transposed(unit, [others[1], others[2]])
    }

    /// Copies them back, once they are played.
    #[inline(always)]
    fn put_back<const N: usize>(&mut self, unit: U, packs: &mut [Pack<U>], tables: &Tables<U>) {
        for number in ones(self.seated_packs) {
            let seats = std::mem::replace(&mut self.by_pack[number], unit.splat(NONE));
            let (to, lanes) = (
                &mut packs[number].tables,
                unit.greater(seats, unit.splat(NONE)),
            );
            for (to, &cards) in to.cards.iter_mut().zip(&tables.cards[..N - 3]) {
                *to = unit.select(lanes, unit.permute(cards, seats), *to);
            }
            to.size = unit.select(lanes, unit.permute(tables.size, seats), to.size);
        }
    }
}

/// Copies the `places` of each row to another, which must still be 0 there.
#[inline(always)]
fn add<U: Unit>(unit: U, rows: &[U::Lanes], places: U::Lanes, to_rows: &mut [U::Lanes]) {
    for (&row, to) in rows.iter().zip(to_rows) {
        *to = *to | unit.permute(row, places);
    }
}
