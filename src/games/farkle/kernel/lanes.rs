//! Sets of lanes, as bits or as masks.

use crate::games::farkle::reference::LANES;

/// The lanes whose bits are set, in order.
#[inline(always)]
pub fn marked_lanes(mut marks: [u64; LANES / 64]) -> impl Iterator<Item = usize> {
    let mut word = 0;
    std::iter::from_fn(move || {
        while *marks.get(word)? == 0 {
            word += 1;
        }
        let lane = word * 64 + marks[word].trailing_zeros() as usize;
        marks[word] &= marks[word] - 1;
        Some(lane % LANES)
    })
}

/// A condition as a mask.
#[inline(always)]
pub fn all_ones(holds: bool) -> i16 {
    -i16::from(holds)
}

/// `within` where `mask` is all ones. With `if`, the compiler would load only the value that is
/// chosen, and could then vectorise the loop for nothing short of AVX-512.
#[inline(always)]
pub fn blend(mask: i16, within: i16, outside: i16) -> i16 {
    std::hint::select_unpredictable(mask != 0, within, outside)
}
