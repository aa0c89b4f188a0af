//! What a kernel may ask of a vector unit.

use super::bits::map_lanes;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Sub};

/// The lanes of a *segment*, within which [`Unit::permute`] moves them.
pub const SEGMENT: usize = 16;

/// A CPU's vector instructions. To hold a value is proof that the CPU has them.
///
/// A vector's *lanes* are signed bytes, because AVX2 compares no others. The methods whose names
/// end in `words` take each two lanes as an unsigned 16-bit number, with the even lane low.
pub trait Unit: Copy {
    const LANES: usize;
    /// Whether [`Unit::look_up_far`] is one instruction.
    const REACHES_FAR: bool = false;

    type Lanes: Copy
        + Add<Output = Self::Lanes>
        + Sub<Output = Self::Lanes>
        + BitAnd<Output = Self::Lanes>
        + BitOr<Output = Self::Lanes>
        + BitXor<Output = Self::Lanes>;

    /// Some of the lanes.
    type Mask: Copy
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;

    /// Calls `work`, compiled with these instructions. `outlined!` is the way to use it.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn splat(self, value: i8) -> Self::Lanes;
    /// The first of `bytes`, of which there must be enough.
    fn load(self, bytes: &[u8]) -> Self::Lanes;
    fn bytes(lanes: &Self::Lanes) -> &[u8];
    fn bytes_mut(lanes: &mut Self::Lanes) -> &mut [u8];

    fn equal(self, a: Self::Lanes, b: Self::Lanes) -> Self::Mask;
    fn greater(self, a: Self::Lanes, b: Self::Lanes) -> Self::Mask;
    fn select(self, mask: Self::Mask, within: Self::Lanes, outside: Self::Lanes) -> Self::Lanes;
    /// A bit for each lane.
    fn bits(self, mask: Self::Mask) -> u64;
    /// `counts`, with one more in the lanes of `mask`.
    fn count(self, counts: Self::Lanes, mask: Self::Mask) -> Self::Lanes;

    fn max(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn min_unsigned(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// `entries[index]` in each lane. The indices must be from 0 to 15.
    fn look_up(self, entries: &[u8; 16], indices: Self::Lanes) -> Self::Lanes;
    /// In each lane, the one of its own segment that `places` names. The places must be from 0 to
    /// 15, or -1 for a lane of 0.
    fn permute(self, lanes: Self::Lanes, places: Self::Lanes) -> Self::Lanes;

    fn splat_words(self, value: u16) -> Self::Lanes;
    fn add_words(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// The low and the high 16 bits of each product.
    fn low_product_words(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn high_product_words(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// `a - b`, or 0 where `b` is greater.
    fn excess_words(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    /// `counts`, with one more where `a` is below `b`.
    fn count_below_words(self, counts: Self::Lanes, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes;
    fn shift_left_words<const BITS: u32>(self, words: Self::Lanes) -> Self::Lanes;
    fn shift_right_words<const BITS: u32>(self, words: Self::Lanes) -> Self::Lanes;

    /// `entries[index % 16]` in each lane. The indices must be from 0 to 127.
    #[inline(always)]
    fn look_up_wrapping(self, entries: &[u8; 16], indices: Self::Lanes) -> Self::Lanes {
        self.look_up(entries, indices & self.splat(15))
    }

    /// `entries[index]` in each lane. The indices must be from 0 to 127.
    #[inline(always)]
    fn look_up_far(self, entries: &[u8; 128], indices: Self::Lanes) -> Self::Lanes {
        look_up_by_rows(self, entries, indices)
    }

    /// Writes the `bytes` whose `bits` are set to the start of `list`, and counts them. It may
    /// write nonsense after them, and needs room for 64.
    #[inline(always)]
    fn compress(self, bytes: &[u8; 64], bits: u64, list: &mut [u8]) -> usize {
        map_lanes::<8, _>(bits, list, |lane| bytes[lane % 64])
    }

    /// `lanes` within `mask`, and `higher` outside it. No lane of `lanes` may be below 0, or above
    /// that of `higher`.
    #[inline(always)]
    fn raise_outside(
        self,
        mask: Self::Mask,
        lanes: Self::Lanes,
        higher: Self::Lanes,
    ) -> Self::Lanes {
        self.select(mask, lanes, higher)
    }

    /// `counts`, with one more where `lanes` equals one of `others`, which must not be empty.
    #[inline(always)]
    fn count_among(
        self,
        counts: Self::Lanes,
        lanes: Self::Lanes,
        others: &[Self::Lanes],
    ) -> Self::Lanes {
        let mut found = self.equal(lanes, others[0]);
        for &other in &others[1..] {
            found = found | self.equal(lanes, other);
        }
        self.count(counts, found)
    }

    #[inline(always)]
    fn any(self, mask: Self::Mask) -> bool {
        self.bits(mask) != 0
    }

    #[inline(always)]
    fn is_zero(self, lanes: Self::Lanes) -> bool {
        !self.any(!self.equal(lanes, self.splat(0)))
    }

    /// The sum of the lanes, taken as unsigned.
    #[inline(always)]
    fn sum(self, lanes: Self::Lanes) -> u64 {
        let [even, odd] = self.unzip_words(lanes);
        let words = self.add_words(even, odd);
        let fours = Self::bytes(&words).as_chunks().0.iter();
        let four: u64 = fours.map(|&four| u64::from_le_bytes(four)).sum();
        four.wrapping_mul(0x0001_0001_0001_0001) >> 48
    }

    /// The even lanes and the odd ones, each as words.
    #[inline(always)]
    fn unzip_words(self, lanes: Self::Lanes) -> [Self::Lanes; 2] {
        [
            lanes & self.splat_words(255),
            self.shift_right_words::<8>(lanes),
        ]
    }

    /// The reverse, for words below 256.
    #[inline(always)]
    fn zip_words(self, [even, odd]: [Self::Lanes; 2]) -> Self::Lanes {
        even | self.shift_left_words::<8>(odd)
    }
}

/// [`Unit::look_up_far`], as a look-up in each row of 16 entries and a choice among the rows.
#[inline(always)]
pub fn look_up_by_rows<U: Unit>(unit: U, entries: &[u8; 128], indices: U::Lanes) -> U::Lanes {
    let mut found = [indices; 8];
    for (found, row) in found.iter_mut().zip(entries.as_chunks().0) {
        *found = unit.look_up_wrapping(row, indices);
    }
    for (bit, pairs) in [(16, 4), (32, 2), (64, 1)] {
        let is_set = unit.equal(indices & unit.splat(bit), unit.splat(bit));
        for pair in 0..pairs {
            found[pair] = unit.select(is_set, found[2 * pair + 1], found[2 * pair]);
        }
    }
    found[0]
}
