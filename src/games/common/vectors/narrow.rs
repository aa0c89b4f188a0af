//! AVX2 and NEON as a [`Unit`] of 32 lanes.

use super::unit::Unit;
use fearless_simd::{i8x16, i8x32, mask8x32, prelude::*, u8x32, u16x16};

/// A level of `fearless_simd`, and the one instruction that it lacks.
pub trait Level: Simd {
    fn high_products(self, a: u16x16<Self>, b: u16x16<Self>) -> u16x16<Self>;
}

#[cfg(target_arch = "x86_64")]
impl Level for fearless_simd::Avx2 {
    #[inline(always)]
    fn high_products(self, a: u16x16<Self>, b: u16x16<Self>) -> u16x16<Self> {
        use std::arch::x86_64::__m256i;
        /// The compiler can make four instructions of `_mm256_mulhi_epu16` in a loop.
        #[inline]
        #[target_feature(enable = "avx2")]
        fn multiply(a: __m256i, b: __m256i) -> __m256i {
            let products;
            // SAFETY: the instruction is AVX2's, and writes only its output.
            unsafe {
                std::arch::asm!(
                    "vpmulhuw {}, {}, {}", lateout(ymm_reg) products, in(ymm_reg) a, in(ymm_reg) b,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            products
        }
        // SAFETY: the token is proof that the CPU has AVX2.
        unsafe { multiply(a.into(), b.into()) }.simd_into(self)
    }
}

#[cfg(target_arch = "aarch64")]
impl Level for fearless_simd::Neon {
    #[inline(always)]
    fn high_products(self, a: u16x16<Self>, b: u16x16<Self>) -> u16x16<Self> {
        let (first, second) = self.widening_mul_u16x16(a, b);
        self.narrow_u32x8(first >> 16u32, second >> 16u32)
    }
}

#[inline(always)]
fn words<S: Simd>(lanes: i8x32<S>) -> u16x16<S> {
    lanes.bitcast()
}

impl<S: Level> Unit for S {
    const LANES: usize = 32;
    type Lanes = i8x32<S>;
    type Mask = mask8x32<S>;

    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        self.vectorize(work)
    }

    #[inline(always)]
    fn splat(self, value: i8) -> Self::Lanes {
        i8x32::splat(self, value)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Lanes {
        u8x32::from_slice(self, &bytes[..32]).bitcast()
    }

    #[inline(always)]
    fn bytes(lanes: &Self::Lanes) -> &[u8] {
        bytemuck::cast_slice(lanes.as_slice())
    }

    #[inline(always)]
    fn bytes_mut(lanes: &mut Self::Lanes) -> &mut [u8] {
        bytemuck::cast_slice_mut(lanes.as_mut_slice())
    }

    #[inline(always)]
    fn equal(self, a: Self::Lanes, b: Self::Lanes) -> Self::Mask {
        a.simd_eq(b)
    }

    #[inline(always)]
    fn greater(self, a: Self::Lanes, b: Self::Lanes) -> Self::Mask {
        a.simd_gt(b)
    }

    #[inline(always)]
    fn select(self, mask: Self::Mask, within: Self::Lanes, outside: Self::Lanes) -> Self::Lanes {
        mask.select(within, outside)
    }

    #[inline(always)]
    fn bits(self, mask: Self::Mask) -> u64 {
        mask.to_bitmask()
    }

    #[inline(always)]
    fn count(self, counts: Self::Lanes, mask: Self::Mask) -> Self::Lanes {
        counts - mask.to_vector()
    }

    #[inline(always)]
    fn max(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
        a.max(b)
    }

    /// On many CPUs with AVX2, a blend costs more than these two instructions.
    #[inline(always)]
    fn raise_outside(
        self,
        mask: Self::Mask,
        lanes: Self::Lanes,
        higher: Self::Lanes,
    ) -> Self::Lanes {
        lanes.max(higher | mask.to_vector())
    }

    #[inline(always)]
    fn min_unsigned(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
        a.cast_unsigned().min(b.cast_unsigned()).cast_signed()
    }

    #[inline(always)]
    fn look_up(self, entries: &[u8; 16], indices: Self::Lanes) -> Self::Lanes {
        let entries = i8x16::load_array(self, bytemuck::cast(*entries));
        i8x32::block_splat(entries).swizzle_dyn_within_blocks(indices.cast_unsigned())
    }

    /// AVX2's instruction wraps by itself.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn look_up_wrapping(self, entries: &[u8; 16], indices: Self::Lanes) -> Self::Lanes {
        self.look_up(entries, indices)
    }

    #[inline(always)]
    fn permute(self, lanes: Self::Lanes, places: Self::Lanes) -> Self::Lanes {
        lanes.swizzle_dyn_within_blocks(places.cast_unsigned())
    }

    #[inline(always)]
    fn splat_words(self, value: u16) -> Self::Lanes {
        u16x16::splat(self, value).bitcast()
    }

    #[inline(always)]
    fn add_words(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
        (words(a) + words(b)).bitcast()
    }

    #[inline(always)]
    fn low_product_words(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
        (words(a) * words(b)).bitcast()
    }

    #[inline(always)]
    fn high_product_words(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
        self.high_products(words(a), words(b)).bitcast()
    }

    #[inline(always)]
    fn excess_words(self, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
        words(a).saturating_sub(words(b)).bitcast()
    }

    #[inline(always)]
    fn count_below_words(self, counts: Self::Lanes, a: Self::Lanes, b: Self::Lanes) -> Self::Lanes {
        (words(counts) - words(a).simd_lt(words(b)).to_vector().cast_unsigned()).bitcast()
    }

    #[inline(always)]
    fn shift_left_words<const BITS: u32>(self, lanes: Self::Lanes) -> Self::Lanes {
        (words(lanes) << BITS).bitcast()
    }

    #[inline(always)]
    fn shift_right_words<const BITS: u32>(self, lanes: Self::Lanes) -> Self::Lanes {
        (words(lanes) >> BITS).bitcast()
    }
}
