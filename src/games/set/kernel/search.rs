//! Finding, picking and removing sets on a vector of tables of `N` cards, without a branch.
//!
//! A set is known by its first two cards, since they fix the third. Going through the pairs in
//! order meets the sets in the reference kernel's order.
//!
//! Say that six cards hold sets at the places (0, 1, 4) and (1, 2, 5). The running count of sets is
//! 1 from the pair (0, 1) on, and 2 from the pair (1, 2) on. Choice number 1 begins at the first
//! pair whose count is above 1, so its cards are at 1 and 2, and their third is found at 5. Closing
//! the gaps leaves the cards of places 0, 3 and 4, still in the order dealt.

use crate::games::common::vectors::outlined;
use crate::games::common::vectors::unit::Unit;
use crate::games::set::draws::LARGEST_TABLE;
use crate::games::set::rules::Pick;

/// Larger tables are too rare to be worth straight code.
const LONGEST_UNROLLED: usize = 15;

/// Runs the body for each place from 0 to `$end - 1` as straight code, so that the loops within it
/// have constant bounds and the compiler unrolls them too.
macro_rules! unrolled {
    (for $place:ident in 0..$end:tt $body:block) => {
        unrolled!($place, $end, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14)
    };
    ($place:ident, $end:tt, $body:block, $($each:literal)*) => {
        if const { $end > LONGEST_UNROLLED } {
            for $place in 0..$end $body
        } else {
            $(if const { $each < $end } {
                let $place: usize = $each;
                $body
            })*
        }
    };
}

/// The cards of each table, in the order dealt. The places beyond a table's size hold anything.
pub type Cards<U> = [<U as Unit>::Lanes; LARGEST_TABLE];

/// For each pair of places, the choices that begin with that pair or an earlier one.
type RunningCounts<U> =
    [<U as Unit>::Lanes; pair(LARGEST_TABLE, LARGEST_TABLE - 2, LARGEST_TABLE - 1)];

/// The number of the pair of places `i` and `j` on a table of this `size`, in the order of the
/// search. No pair has the last place.
#[inline(always)]
const fn pair(size: usize, i: usize, j: usize) -> usize {
    i * (2 * size - 3 - i) / 2 + j - i - 1
}

/// What the latest search found on each table.
pub struct Search<U: Unit> {
    unit: U,
    pick: Pick,
    pub sets: U::Lanes,
    /// The sets that the rule for picking leaves to chance.
    pub choices: U::Lanes,
    running_counts: RunningCounts<U>,
}

impl<U: Unit> Search<U> {
    #[inline(always)]
    pub fn new(unit: U, pick: Pick) -> Self {
        Self {
            unit,
            pick,
            sets: unit.splat(0),
            choices: unit.splat(0),
            running_counts: [unit.splat(0); _],
        }
    }

    /// Finds the sets among the first `N` cards. Beyond 12, all but the last three must be setless.
    #[inline(always)]
    pub fn find<const N: usize>(&mut self, cards: &Cards<U>) {
        let (unit, counts) = (self.unit, &mut self.running_counts);
        let last = pair(N, N - 3, N - 2);
        outlined!(unit, count_sets::<U, N>(unit, cards, counts));
        self.sets = counts[last];
        self.choices = match self.pick {
            Pick::Random => self.sets,
            Pick::First => unit.min_unsigned(self.sets, unit.splat(1)),
            Pick::MostSimilar => {
                outlined!(unit, keep_most_similar::<U, N>(unit, cards, counts));
                counts[last]
            }
        };
    }

    /// Removes each table's choice number `chosen`, closes the gaps, and returns its cards. A
    /// setless table stays as it is, if `chosen` is 0 there.
    #[inline(always)]
    pub fn take<const N: usize>(&self, cards: &mut Cards<U>, chosen: U::Lanes) -> [U::Lanes; 3] {
        let (unit, counts) = (self.unit, &self.running_counts);
        outlined!(unit, take::<U, N>(unit, cards, counts, chosen))
    }
}

/// Two of any three cards lie in the same half of the table, so only those pairs need their third.
#[inline(always)]
fn count_sets<U: Unit, const N: usize>(
    unit: U,
    cards: &Cards<U>,
    running_counts: &mut RunningCounts<U>,
) {
    if N > 12 {
        return count_late_sets::<U, N>(unit, cards, running_counts);
    }
    let (swapped, mut sets) = (swapped::<U, N>(unit, cards), unit.splat(0));
    let mut thirds = [[sets; N]; N];
    unrolled!(for j in 0..N {
        unrolled!(for k in 0..N {
            if N / 2 <= j && j < k {
                thirds[j][k] = third::<U>([cards[j], swapped[j]], [cards[k], swapped[k]]);
            }
        });
    });
    unrolled!(for i in 0..N {
        unrolled!(for j in 0..N {
            if i < j && j + 1 < N {
                sets = if j < N / 2 {
                    let third = third::<U>([cards[i], swapped[i]], [cards[j], swapped[j]]);
                    unit.count_among(sets, third, &cards[j + 1..N])
                } else {
                    unit.count_among(sets, cards[i], &thirds[j][j + 1..])
                };
                running_counts[pair(N, i, j)] = sets;
            }
        });
    });
}

/// A table grows past 12 only when it is setless, so each of its sets ends in its last three cards.
/// That still holds once it has lost a set, since that took one of the three.
#[inline(always)]
fn count_late_sets<U: Unit, const N: usize>(
    unit: U,
    cards: &Cards<U>,
    running_counts: &mut RunningCounts<U>,
) {
    let mut late = [[cards[0]; 2]; 3];
    for (late, &card) in late.iter_mut().zip(&cards[N - 3..]) {
        *late = [card, swap_nibbles(unit, card)];
    }
    let mut sets = unit.splat(0);
    unrolled!(for i in 0..N {
        if i + 2 < N {
            let (first, mut thirds) = ([cards[i], swap_nibbles(unit, cards[i])], [sets; 3]);
            for (third_card, &late) in thirds.iter_mut().zip(&late) {
                *third_card = third::<U>(first, late);
            }
            for j in i + 1..N - 3 {
                sets = unit.count_among(sets, cards[j], &thirds);
                running_counts[pair(N, i, j)] = sets;
            }
            for (j, later) in [(N - 3, &thirds[1..]), (N - 2, &thirds[2..])] {
                if i < j {
                    sets = unit.count_among(sets, cards[j], later);
                    running_counts[pair(N, i, j)] = sets;
                }
            }
        }
    });
}

/// Narrows the choices to the sets with the most shared attributes.
#[inline(always)]
fn keep_most_similar<U: Unit, const N: usize>(
    unit: U,
    cards: &Cards<U>,
    running_counts: &mut RunningCounts<U>,
) {
    /// One more than the attributes shared, by the bits of those that differ.
    const LIKENESS: [u8; 16] = [5, 4, 4, 3, 4, 3, 3, 2, 4, 3, 3, 2, 3, 2, 2, 1];
    let (zero, swapped) = (unit.splat(0), swapped::<U, N>(unit, cards));
    let (mut before, mut most) = (zero, unit.splat(1));
    unrolled!(for i in 0..N {
        for j in i + 1..N - 1 {
            let differing = ((cards[i] ^ cards[j]) | (swapped[i] ^ swapped[j])) & unit.splat(15);
            let likeness =
                unit.look_up(&LIKENESS, differing) & (before - running_counts[pair(N, i, j)]);
            before = std::mem::replace(&mut running_counts[pair(N, i, j)], likeness);
            most = unit.max(most, likeness);
        }
    });
    let mut choices = zero;
    unrolled!(for i in 0..N {
        for j in i + 1..N - 1 {
            choices = unit.count(choices, unit.equal(running_counts[pair(N, i, j)], most));
            running_counts[pair(N, i, j)] = choices;
        }
    });
}

/// Takes the set's cards out one at a time. Where there is no set, the first two that go are the
/// table's last two, and no third is found.
#[inline(always)]
fn take<U: Unit, const N: usize>(
    unit: U,
    cards: &mut Cards<U>,
    running_counts: &RunningCounts<U>,
    chosen: U::Lanes,
) -> [U::Lanes; 3] {
    let (mut left, mut first, mut row) = ([cards[N - 1]; N], cards[0], [chosen; N]);
    row[1..N - 1].copy_from_slice(&running_counts[..N - 2]);
    unrolled!(for i in 0..N {
        if i + 2 < N {
            // Until the set has begun, the next card and its row of counts are the best guesses.
            let has_begun = unit.greater(running_counts[pair(N, i, N - 2)], chosen);
            first = unit.select(has_begun, first, cards[i + 1]);
            for j in i + 2..N - 1 {
                row[j] = unit.raise_outside(has_begun, row[j], running_counts[pair(N, i + 1, j)]);
            }
            left[i] = unit.select(has_begun, cards[i + 1], cards[i]);
        }
    });

    let mut second = cards[1];
    for j in 1..N - 1 {
        let is_reached = unit.greater(row[j], chosen);
        second = unit.select(is_reached, second, cards[j + 1]);
        left[j - 1] = unit.select(is_reached, left[j], left[j - 1]);
    }

    let [first_two, second_two] = [
        [first, swap_nibbles(unit, first)],
        [second, swap_nibbles(unit, second)],
    ];
    let last = third::<U>(first_two, second_two);
    let mut is_found = unit.equal(left[0], last);
    for place in 0..N - 3 {
        is_found = is_found | unit.equal(left[place], last);
        cards[place] = unit.select(is_found, left[place + 1], left[place]);
    }
    [first, second, last]
}

/// The first `N` cards, with their nibbles swapped.
#[inline(always)]
fn swapped<U: Unit, const N: usize>(unit: U, cards: &Cards<U>) -> [U::Lanes; N] {
    let mut swapped = [cards[0]; N];
    for (swapped, &card) in swapped.iter_mut().zip(cards) {
        *swapped = swap_nibbles(unit, card);
    }
    swapped
}

#[inline(always)]
fn swap_nibbles<U: Unit>(unit: U, lanes: U::Lanes) -> U::Lanes {
    let (up, down) = (
        unit.shift_left_words::<4>(lanes),
        unit.shift_right_words::<4>(lanes),
    );
    up ^ ((up ^ down) & unit.splat(15))
}

/// `Card::third` of two cards, each given with its nibbles in place and swapped.
#[inline(always)]
fn third<U: Unit>([a, a_swapped]: [U::Lanes; 2], [b, b_swapped]: [U::Lanes; 2]) -> U::Lanes {
    (a ^ b) | (a ^ a_swapped ^ b_swapped)
}
