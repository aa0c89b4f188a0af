//! The next shoe's shuffle, made a few cards at a time while this one is played.
//!
//! Each round waits for the one before, which leaves most of the core idle. The shuffle waits for
//! nothing, and fills that time. It works on a copy of the cards, by numbers that it only looks at.
//! So if the last round reaches past the cards that were picked, and takes some of those numbers,
//! the work is thrown away. The cards are always those of [`DealingShoe::shuffle`].

use super::DealingShoe;
use super::bulk::swap_in;
use super::random::{AT_ONCE, Picks, RandomU16s};
use crate::games::blackjack::cards::Card;
use crate::games::blackjack::counting::count::Count;

/// The cards for each round. An average round takes a little fewer.
const AT_A_STEP: usize = 6;

/// A shuffle of a shoe with a cut card.
pub struct NextShoe<'a> {
    picks: &'a Picks,
    count: &'a Count,
    cards: Vec<Card>,
    /// The sum of the tags before each place, those of burned cards too.
    sums: Vec<i64>,
    /// For each place, the one whose card comes there.
    picked: Vec<u16>,
    /// The places that have their picks, and those that have their cards too.
    planned: usize,
    swapped: usize,
    /// The random numbers that were looked at, and are not yet used.
    numbers: usize,
    is_begun: bool,
}

impl<'a> NextShoe<'a> {
    pub fn new(shoe: &DealingShoe<'a>, picks: &'a Picks) -> Self {
        assert_eq!(shoe.cards.len(), picks.size());
        Self {
            picks,
            count: shoe.for_plays.count,
            cards: shoe.cards.clone(),
            sums: shoe.for_plays.sums.clone(),
            picked: vec![0; shoe.for_plays.sums.len() + AT_ONCE],
            planned: 0,
            swapped: 0,
            numbers: 0,
            is_begun: false,
        }
    }

    /// The cards that a shuffle picks.
    #[inline(always)]
    fn end(&self) -> usize {
        self.sums.len() - 1
    }

    /// Starts from the order that `shoe` now has.
    #[inline(always)]
    pub fn begin(&mut self, shoe: &DealingShoe<'_>) {
        self.cards.copy_from_slice(&shoe.cards);
        (self.planned, self.swapped, self.sums[0], self.is_begun) = (0, 0, 0, true);
        self.plan(&shoe.random);
    }

    /// Makes as many more picks as the numbers that are ready allow.
    #[inline(always)]
    fn plan(&mut self, random: &RandomU16s<'_>) {
        self.numbers = 0;
        while self.planned < self.end() && self.numbers < random.ready().len() {
            let (picked, valid) = random.picks(self.picks, self.planned, self.numbers);
            self.picked[self.planned..][..AT_ONCE].copy_from_slice(&picked);
            let valid = valid.min(self.end() - self.planned);
            self.planned += valid;
            // With no pick, the first number is rejected.
            self.numbers += valid.max(1);
        }
    }

    /// What a loop over rounds needs to go on with the shuffle.
    #[inline(always)]
    pub fn swaps(&mut self) -> Swaps<'_> {
        assert!(self.planned <= self.cards.len() && self.cards.len() == self.picks.size());
        Swaps {
            count: self.count,
            cards: &mut self.cards,
            picked: &self.picked[..self.planned],
            sums: &mut self.sums[..self.planned + 1],
            swapped: &mut self.swapped,
        }
    }

    /// Finishes the shuffle, and puts its cards in `shoe`.
    #[inline(always)]
    pub fn load(&mut self, shoe: &mut DealingShoe<'_>) {
        if !self.is_begun || shoe.picked != self.end() || shoe.ran_out {
            self.begin(shoe);
        }
        shoe.random.skip(self.numbers);
        while self.planned < self.end() {
            shoe.random.fetch();
            self.plan(&shoe.random);
            shoe.random.skip(self.numbers);
        }
        self.finish();
        std::mem::swap(&mut self.cards, &mut shoe.cards);
        std::mem::swap(&mut self.sums, &mut shoe.for_plays.sums);
        let burned = shoe.burn_cards;
        (shoe.discards, shoe.dealt, shoe.burned) = (burned, burned, burned);
        (shoe.picked, shoe.ran_out, self.is_begun) = (self.end(), false, false);
        let unseen = shoe.for_plays.sums[burned];
        if unseen != 0 {
            (shoe.for_plays.sums.iter_mut()).for_each(|sum| *sum -= unseen);
        }
        if let Some(for_bets) = &mut shoe.for_bets {
            for_bets.add_up(&shoe.cards, burned);
        }
    }

    #[inline(never)]
    fn finish(&mut self) {
        let mut swaps = self.swaps();
        while swaps.make::<4>() {}
        while swaps.make::<1>() {}
    }
}

/// The swaps that are planned.
pub struct Swaps<'a> {
    count: &'a Count,
    cards: &'a mut [Card],
    /// They are no more than the cards, and each is a place among those.
    picked: &'a [u16],
    /// One more than the picks.
    sums: &'a mut [i64],
    swapped: &'a mut usize,
}

impl Swaps<'_> {
    /// Makes a round's share of them.
    #[inline(always)]
    pub fn step(&mut self) {
        self.make::<AT_A_STEP>();
    }

    /// Makes the next `N`, and returns true, if so many are left.
    #[inline(always)]
    fn make<const N: usize>(&mut self) -> bool {
        let first = *self.swapped;
        if first >= self.picked.len().saturating_sub(N - 1) {
            return false;
        }
        let picked = self.picked[first..]
            .first_chunk()
            .expect("so many are left");
        let (sums, mut brought) = (&mut self.sums[first..][..=N], [Card::ACE; N]);
        // SAFETY: the picks are places among the cards, and so are the places that they are for.
        unsafe { swap_in(self.cards, first, picked, &mut brought) };
        let mut sum = sums[0];
        for nth in 0..N {
            sum += self.count.tag(brought[nth]);
            sums[nth + 1] = sum;
        }
        *self.swapped = first + N;
        true
    }
}
