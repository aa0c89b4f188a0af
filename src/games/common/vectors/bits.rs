//! Lanes as the bits of a word.

use std::sync::atomic::{Ordering, compiler_fence};

/// A bit for each of 64 flags, which are all zeros or all ones, with no vector instruction.
#[inline(always)]
pub fn bits_of(flags: &[u8; 64]) -> u64 {
    // The product moves one bit of each of eight flags into the top byte.
    let byte = |&eight| {
        (u64::from_le_bytes(eight) & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080)
            >> 56
    };
    flags
        .as_chunks()
        .0
        .iter()
        .rfold(0, |bits, eight| bits << 8 | byte(eight))
}

/// The lanes of `bits`, in order.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Writes `first` plus each lane of `bits` to the start of `list`, in order, and counts them. It
/// may write nonsense after them, and needs room for 64.
#[inline(always)]
pub fn lanes_of<const AT_ONCE: usize>(bits: u64, first: u16, list: &mut [u16]) -> usize {
    map_lanes::<AT_ONCE, _>(bits, list, |lane| first + lane as u16)
}

/// The same with any `item` for a lane, which must also give one for lane 64.
///
/// A loop that ended after the last lane would nearly always be mispredicted. This one takes
/// `AT_ONCE` lanes between its tests.
#[inline(always)]
pub fn map_lanes<const AT_ONCE: usize, T>(
    mut bits: u64,
    list: &mut [T],
    item: impl Fn(usize) -> T,
) -> usize {
    let count = bits.count_ones() as usize;
    for places in list[..64].as_chunks_mut::<AT_ONCE>().0 {
        for place in places {
            *place = item(bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            // Or the compiler would count the zeros in vectors, which is far slower.
            compiler_fence(Ordering::SeqCst);
        }
        if bits == 0 {
            break;
        }
    }
    count
}
