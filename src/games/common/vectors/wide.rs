//! AVX-512 as a [`Unit`] of 64 lanes.

use super::bits::map_lanes;
use super::unit::{Unit, look_up_by_rows};
use crate::game::cpu::{has_avx512, has_vbmi};
use bytemuck::{cast, pod_read_unaligned};
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

/// Proof that the CPU has x86-64 level v4, and VBMI 1 and 2 too if that is true.
#[derive(Clone, Copy, Debug)]
pub struct Avx512<const VBMI: bool> {
    /// If the compiler knew it, it would turn a masked addition of 1 into two instructions.
    one: i8,
}

/// Only an [`Avx512`] can make one, so it is the same proof.
#[derive(Clone, Copy, Debug)]
pub struct Lanes(__m512i);

impl<const VBMI: bool> Avx512<VBMI> {
    pub fn new() -> Option<Self> {
        (has_avx512() && (!VBMI || has_vbmi())).then_some(Self {
            one: std::hint::black_box(1),
        })
    }
}

/// Runs an instruction of level v4, in a method of [`Avx512`] or [`Lanes`].
macro_rules! v4 {
    ($instruction:expr) => {
        // SAFETY: `self` is proof that the CPU has level v4, and no instruction here has a pointer.
        unsafe { $instruction }
    };
}

macro_rules! operators {
    ($($trait:ident $method:ident $instruction:ident,)*) => {$(
        impl $trait for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(v4!($instruction(self.0, other.0)))
            }
        }
    )*};
}

operators! {
    Add add _mm512_add_epi8,
    Sub sub _mm512_sub_epi8,
    BitAnd bitand _mm512_and_si512,
    BitOr bitor _mm512_or_si512,
    BitXor bitxor _mm512_xor_si512,
}

/// Methods that are one instruction on two vectors.
macro_rules! methods {
    ($($method:ident $instruction:ident,)*) => {$(
        #[inline(always)]
        fn $method(self, a: Lanes, b: Lanes) -> Lanes {
            Lanes(v4!($instruction(a.0, b.0)))
        }
    )*};
}

/// The compiler can make four instructions of `_mm512_mulhi_epu16` in a loop.
#[inline]
#[target_feature(enable = "avx512bw")]
fn high_products(a: __m512i, b: __m512i) -> __m512i {
    let products;
    // SAFETY: the instruction is AVX-512 BW's, and writes only its output.
    unsafe {
        std::arch::asm!(
            "vpmulhuw {}, {}, {}", lateout(zmm_reg) products, in(zmm_reg) a, in(zmm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    products
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
fn with_v4<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(never)]
#[target_feature(
    enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt,avx512vbmi,avx512vbmi2"
)]
fn with_vbmi<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl<const VBMI: bool> Unit for Avx512<VBMI> {
    const LANES: usize = 64;
    const REACHES_FAR: bool = VBMI;
    type Lanes = Lanes;
    type Mask = __mmask64;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        if VBMI {
            // SAFETY: `self` is proof that the CPU has level v4 and VBMI.
            unsafe { with_vbmi(work) }
        } else {
            v4!(with_v4(work))
        }
    }

    methods! {
        max _mm512_max_epi8,
        min_unsigned _mm512_min_epu8,
        permute _mm512_shuffle_epi8,
        add_words _mm512_add_epi16,
        low_product_words _mm512_mullo_epi16,
        high_product_words high_products,
        excess_words _mm512_subs_epu16,
    }

    #[inline(always)]
    fn splat(self, value: i8) -> Lanes {
        Lanes(v4!(_mm512_set1_epi8(value)))
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Lanes {
        Lanes(pod_read_unaligned(&bytes[..64]))
    }

    #[inline(always)]
    fn bytes(lanes: &Lanes) -> &[u8] {
        bytemuck::bytes_of(&lanes.0)
    }

    #[inline(always)]
    fn bytes_mut(lanes: &mut Lanes) -> &mut [u8] {
        bytemuck::bytes_of_mut(&mut lanes.0)
    }

    #[inline(always)]
    fn equal(self, a: Lanes, b: Lanes) -> __mmask64 {
        v4!(_mm512_cmpeq_epi8_mask(a.0, b.0))
    }

    #[inline(always)]
    fn greater(self, a: Lanes, b: Lanes) -> __mmask64 {
        v4!(_mm512_cmpgt_epi8_mask(a.0, b.0))
    }

    #[inline(always)]
    fn select(self, mask: __mmask64, within: Lanes, outside: Lanes) -> Lanes {
        Lanes(v4!(_mm512_mask_blend_epi8(mask, outside.0, within.0)))
    }

    #[inline(always)]
    fn bits(self, mask: __mmask64) -> u64 {
        mask
    }

    #[inline(always)]
    fn count(self, counts: Lanes, mask: __mmask64) -> Lanes {
        self.select(mask, counts + self.splat(self.one), counts)
    }

    #[inline(always)]
    fn look_up(self, entries: &[u8; 16], indices: Lanes) -> Lanes {
        Lanes(v4!(_mm512_shuffle_epi8(
            _mm512_broadcast_i32x4(cast(*entries)),
            indices.0
        )))
    }

    #[inline(always)]
    fn look_up_wrapping(self, entries: &[u8; 16], indices: Lanes) -> Lanes {
        self.look_up(entries, indices)
    }

    #[inline(always)]
    fn splat_words(self, value: u16) -> Lanes {
        Lanes(v4!(_mm512_set1_epi16(value as i16)))
    }

    #[inline(always)]
    fn count_below_words(self, counts: Lanes, a: Lanes, b: Lanes) -> Lanes {
        let (is_below, one) = (
            v4!(_mm512_cmplt_epu16_mask(a.0, b.0)),
            self.splat_words(self.one as u16),
        );
        Lanes(v4!(_mm512_mask_add_epi16(
            counts.0, is_below, counts.0, one.0
        )))
    }

    #[inline(always)]
    fn shift_left_words<const BITS: u32>(self, words: Lanes) -> Lanes {
        Lanes(v4!(_mm512_slli_epi16::<BITS>(words.0)))
    }

    #[inline(always)]
    fn shift_right_words<const BITS: u32>(self, words: Lanes) -> Lanes {
        Lanes(v4!(_mm512_srli_epi16::<BITS>(words.0)))
    }

    #[inline(always)]
    fn look_up_far(self, entries: &[u8; 128], indices: Lanes) -> Lanes {
        if !VBMI {
            return look_up_by_rows(self, entries, indices);
        }
        let [low, high] = cast(*entries);
        // SAFETY: `self` is proof that the CPU has VBMI.
        Lanes(unsafe { _mm512_permutex2var_epi8(low, indices.0, high) })
    }

    #[inline(always)]
    fn compress(self, bytes: &[u8; 64], bits: u64, list: &mut [u8]) -> usize {
        if !VBMI {
            return map_lanes::<8, _>(bits, list, |lane| bytes[lane % 64]);
        }
        // SAFETY: `self` is proof that the CPU has VBMI 2.
        let kept = unsafe { _mm512_mask_compress_epi8(cast(*bytes), bits, cast(*bytes)) };
        list[..64].copy_from_slice(bytemuck::bytes_of(&kept));
        bits.count_ones() as usize
    }

    /// Only half of a core's vector ports can compare, so the others test the first vector, by its
    /// difference. One less that, or else 0, is what it adds to the count.
    #[inline(always)]
    fn count_among(self, counts: Lanes, lanes: Lanes, others: &[Lanes]) -> Lanes {
        if let &[other] = others {
            return self.count(counts, self.equal(lanes, other));
        }
        let (difference, one, mut unlike) = (lanes ^ others[0], self.splat(self.one).0, !0);
        for &other in &others[1..] {
            unlike &= !self.equal(lanes, other);
        }
        counts + Lanes(v4!(_mm512_mask_subs_epu8(one, unlike, one, difference.0)))
    }
}
