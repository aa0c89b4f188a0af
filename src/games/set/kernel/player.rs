//! One turn of a vector of tables: they are recorded, and lose a set each.

use super::chance::{self, Fractions};
use super::pack::{Pack, Tables};
use super::search::Search;
use crate::games::common::vectors::bits::ones;
use crate::games::common::vectors::outlined;
use crate::games::common::vectors::unit::Unit;
use crate::games::set::rules::Pick;
use crate::games::set::tables::{ENDGAME, LAST_DEAL, Moment};
use crate::stats::counters::Counters;

/// Added to the sets on a descending table, in [`Player::seen`].
const DESCENDING: i8 = i8::MIN;

/// Records tables and takes sets from them.
pub struct Player<'a, U: Unit> {
    pub unit: U,
    search: Search<U>,
    counters: &'a mut Counters,
    /// The vectors that are yet to be recorded, as the sets on each table. A lane that did not play
    /// has -1.
    seen: Vec<U::Lanes>,
}

impl<'a, U: Unit> Player<'a, U> {
    pub fn new(unit: U, pick: Pick, counters: &'a mut Counters) -> Self {
        Self {
            unit,
            search: Search::new(unit, pick),
            counters,
            seen: Vec::new(),
        }
    }

    /// Takes a set from each table of `N` cards that has one, and returns its cards. A larger table
    /// must be setless. `choose_one` makes one lane's choice, among so many.
    #[inline(always)]
    pub fn play<const N: usize>(
        &mut self,
        tables: &mut Tables<U>,
        fractions: &Fractions<U>,
        choose_one: impl Fn(usize, u8) -> u8,
    ) -> [U::Lanes; 3] {
        self.search.find::<N>(&tables.cards);
        let (unit, found) = (self.unit, &self.search);
        let (mut chosen, doubtful) = chance::choose(unit, fractions, found.choices);
        let (size, nothing) = (unit.splat(N as i8), unit.splat(-1));
        let plays = unit.equal(tables.size, size);
        if doubtful != 0 {
            let (choices, mut settled) = (found.choices, chosen);
            for lane in ones(doubtful & unit.bits(plays)) {
                U::bytes_mut(&mut settled)[lane] = choose_one(lane, U::bytes(&choices)[lane]);
            }
            chosen = settled;
        }
        let is_descending = unit.greater(tables.dealt_size, size);
        let seen = unit.select(
            is_descending,
            found.sets ^ unit.splat(DESCENDING),
            found.sets,
        );
        self.seen.push(unit.select(plays, seen, nothing));
        let loses_a_set = plays & unit.greater(found.sets, unit.splat(0));
        tables.size = unit.select(loses_a_set, unit.splat(N as i8 - 3), tables.size);
        found.take::<N>(&mut tables.cards, chosen)
    }

    /// [`Player::play`] for the packs' own tables, which are then recorded. `then` gets each pack
    /// and its number once it has played.
    #[inline(always)]
    pub fn play_in_place<const N: usize>(
        &mut self,
        packs: &mut [Pack<U>],
        deals: usize,
        mut then: impl FnMut(usize, &mut Pack<U>),
    ) {
        let turn = Moment::turn(N, deals);
        for (number, pack) in packs.iter_mut().enumerate() {
            let choose_one = |lane, among| pack.choices.choose_one(turn, lane, among);
            self.play::<N>(&mut pack.tables, &pack.choices.by_turn[turn], choose_one);
            then(number, pack);
        }
        self.record(N, deals);
    }

    /// Plays the endgame on from nine cards, and records how the games end.
    #[inline(always)]
    pub fn finish(&mut self, packs: &mut [Pack<U>]) {
        self.play_in_place::<9>(packs, LAST_DEAL, |_, _| ());
        self.play_in_place::<6>(packs, LAST_DEAL, |_, _| ());
        self.play_in_place::<3>(packs, LAST_DEAL, |_, _| ());
        let unit = self.unit;
        for pack in packs {
            let games_left_with = |cards: usize| {
                let games = unit.equal(pack.tables.size, unit.splat(cards as i8));
                u64::from(unit.bits(games).count_ones())
            };
            for (place, games) in self.counters.cells(ENDGAME).iter_mut().enumerate() {
                *games += games_left_with(3 * place);
            }
            Moment {
                size: 0,
                deals: LAST_DEAL,
                descending: true,
            }
            .record(self.counters, 0, games_left_with(0));
        }
    }

    /// Records the tables that were played since the last call, all of which had this `size`.
    #[inline(always)]
    pub fn record(&mut self, size: usize, deals: usize) {
        let Self {
            unit,
            counters,
            seen,
            ..
        } = self;
        record(*unit, seen, size, deals, counters);
        seen.clear();
    }
}

/// `seen` must hold fewer than 256 vectors.
#[inline(always)]
fn record<U: Unit>(unit: U, seen: &[U::Lanes], size: usize, deals: usize, counters: &mut Counters) {
    /// The counts of sets that one pass over the vectors looks for.
    const AT_ONCE: usize = 4;
    outlined!(unit, {
        for (descending, flip) in [(false, 0), (true, DESCENDING)] {
            let mut most = unit.splat(-1);
            for &sets in seen {
                // The lanes that did not play stay below 0.
                most = unit.max(
                    most,
                    (sets ^ unit.splat(flip)) + unit.splat(descending.into()),
                );
            }
            let (mut first, least) = (0, i8::from(descending) - 1);
            while unit.any(unit.greater(most, unit.splat(first + least))) {
                let mut tallies = [unit.splat(0); AT_ONCE];
                for &sets in seen {
                    for (tally, count) in tallies.iter_mut().zip(first..) {
                        *tally = unit.count(*tally, unit.equal(sets, unit.splat(count ^ flip)));
                    }
                }
                for (tally, count) in tallies.into_iter().zip(first as usize..) {
                    let moment = Moment {
                        size,
                        deals,
                        descending,
                    };
                    if let tables @ 1.. = unit.sum(tally) {
                        moment.record(counters, count, tables);
                    }
                }
                first += AT_ONCE as i8;
            }
        }
    });
}
