//! The random numbers that pick a shoe's cards: 16 bits each, by Lemire's method with rejection.

use crate::game::stream::Stream;
use std::ops::Range;

/// Numbers are fetched this many at a time.
const FETCHED: usize = 1024;

/// [`RandomU16s::picks`] gives this many.
pub const AT_ONCE: usize = 64;

/// What a run of picks from a shoe needs, pick by pick.
#[derive(Debug)]
pub struct Picks {
    size: usize,
    /// The place that each pick fills, from the cards at that place or later.
    places: Vec<u16>,
    /// How many those cards are.
    bounds: Vec<u16>,
    /// 2^16 modulo that: the fractions below it are rejected.
    surpluses: Vec<u16>,
}

impl Picks {
    /// For a shoe of this `size`, which is shuffled again after each so many `cards`.
    pub fn new(size: usize, cards: usize) -> Self {
        assert!((1..=size).contains(&cards) && size <= u16::MAX.into());
        let places = Vec::from_iter((0..cards as u16).cycle().take(cards + AT_ONCE));
        let bounds = Vec::from_iter(places.iter().map(|place| size as u16 - place));
        Self {
            surpluses: bounds
                .iter()
                .map(|bound| bound.wrapping_neg() % bound)
                .collect(),
            size,
            places,
            bounds,
        }
    }

    /// Every place that they pick is below this.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.size
    }
}

/// A stream as 16-bit numbers.
#[derive(Debug)]
pub struct RandomU16s<'a> {
    stream: &'a mut Stream,
    /// Those after the first [`FETCHED`] only let a vector read past the end.
    fetched: [[u8; 2]; FETCHED + AT_ONCE],
    used: usize,
    /// The game whose own stream takes over when what was fetched runs out.
    game: Option<u64>,
}

impl<'a> RandomU16s<'a> {
    pub fn new(stream: &'a mut Stream) -> Self {
        Self {
            stream,
            fetched: [[0; 2]; _],
            used: FETCHED,
            game: None,
        }
    }

    /// Goes on with these `draws`, and then with the stream of `game`.
    #[inline(always)]
    pub fn start_game(&mut self, game: u64, draws: &[[u8; 2]]) {
        (self.used, self.game) = (FETCHED - draws.len(), Some(game));
        self.fetched[self.used..FETCHED].copy_from_slice(draws);
    }

    /// The numbers that are fetched and not yet used.
    #[inline(always)]
    pub fn ready(&self) -> &[[u8; 2]] {
        &self.fetched[self.used..FETCHED]
    }

    /// Uses so many of them.
    #[inline(always)]
    pub fn skip(&mut self, numbers: usize) {
        self.used += numbers;
    }

    /// The place that each number would pick, from pick number `first` on and after so many
    /// `skipped` of those that are [ready](Self::ready). With them comes how many hold: those
    /// before any that is rejected or not ready.
    #[inline(always)]
    pub fn picks(&self, picks: &Picks, first: usize, skipped: usize) -> ([u16; AT_ONCE], usize) {
        let (numbers, places) = (
            &self.fetched[self.used + skipped..][..AT_ONCE],
            &picks.places[first..][..AT_ONCE],
        );
        let (bounds, surpluses) = (
            &picks.bounds[first..][..AT_ONCE],
            &picks.surpluses[first..][..AT_ONCE],
        );
        let (mut picked, mut first_rejected) = ([0; AT_ONCE], u16::MAX);
        for pick in 0..AT_ONCE {
            let (number, bound) = (u16::from_le_bytes(numbers[pick]), bounds[pick]);
            picked[pick] = places[pick] + ((u32::from(number) * u32::from(bound)) >> 16) as u16;
            let is_kept = number.wrapping_mul(bound) >= surpluses[pick];
            first_rejected = first_rejected.min(pick as u16 | (u16::from(is_kept) * u16::MAX));
        }
        let ready = (self.ready().len() - skipped).min(AT_ONCE);
        (picked, ready.min(first_rejected.into()))
    }

    /// For each of `places` in turn, calls `pick` with a number below the place's `bound`.
    #[inline(always)]
    pub fn below_each(
        &mut self,
        places: Range<usize>,
        bound: impl Fn(usize) -> usize,
        mut pick: impl FnMut(usize, usize),
    ) {
        // A local copy stays in a register.
        let mut used = self.used;
        for place in places {
            let bound = bound(place);
            let mut product = self.fetched[..FETCHED]
                .get(used)
                .map_or(0, |&bytes| usize::from(u16::from_le_bytes(bytes)) * bound);
            used += 1;
            if product & 0xffff < bound {
                self.used = used - 1;
                product = self.accepted_product(bound);
                used = self.used;
            }
            pick(place, product >> 16);
        }
        self.used = used;
    }

    /// Fetches more numbers, if none is ready.
    pub fn fetch(&mut self) {
        if self.used == FETCHED {
            if let Some(game) = self.game.take() {
                *self.stream = self.stream.of_game(game);
            }
            self.stream.fill(self.fetched[..FETCHED].as_flattened_mut());
            self.used = 0;
        }
    }

    /// The rare case: the bytes have run out, or may have to be rejected.
    #[cold]
    #[inline(never)]
    fn accepted_product(&mut self, bound: usize) -> usize {
        loop {
            self.fetch();
            let product = usize::from(u16::from_le_bytes(self.fetched[self.used])) * bound;
            self.used += 1;
            if product & 0xffff >= 0x10000 % bound {
                return product;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::context::Context;

    #[test]
    fn a_bound_that_rounding_would_skew_is_uniform() {
        // Without rejection, multiples of three would come up half of the time.
        let mut stream = Context::default().stream("test", 0);
        let mut multiples = 0;
        RandomU16s::new(&mut stream).below_each(
            0..30_000,
            |_| 3 << 14,
            |_, pick| multiples += u32::from(pick.is_multiple_of(3)),
        );
        assert!((9_700..10_300).contains(&multiples), "{multiples}");
    }
}
