//! A [`Unit`] of 64 lanes made of two narrow vectors, to test the wide kernels on any machine.

use super::unit::Unit;
use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

/// Nothing here is inlined by force, so it is slow to run and quick to compile.
#[derive(Clone, Copy)]
pub struct Pairs<U>(pub U);

#[derive(Clone, Copy)]
pub struct Lanes<U> {
    unit: U,
    bytes: [u8; 64],
}

impl<U: Unit> Lanes<U> {
    fn half(&self, half: usize) -> U::Lanes {
        self.unit.load(&self.bytes[32 * half..])
    }
}

impl<U: Unit> Pairs<U> {
    /// Joins the first half and the second.
    #[inline(never)]
    fn joined(self, of_half: impl Fn(usize) -> U::Lanes) -> Lanes<U> {
        let mut bytes = [0; 64];
        for (half, bytes) in bytes.chunks_mut(32).enumerate() {
            bytes.copy_from_slice(U::bytes(&of_half(half)));
        }
        Lanes {
            unit: self.0,
            bytes,
        }
    }

    #[inline(never)]
    fn marked(self, of_half: impl Fn(usize) -> U::Mask) -> u64 {
        self.0.bits(of_half(0)) | self.0.bits(of_half(1)) << 32
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident,)*) => {$(
        impl<U: Unit> $trait for Lanes<U> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Pairs(self.unit).joined(|half| self.half(half).$method(other.half(half)))
            }
        }
    )*};
}

operators! { Add add, Sub sub, BitAnd bitand, BitOr bitor, BitXor bitxor, }

/// Methods that take vectors and give one.
macro_rules! methods {
    ($($method:ident($($vector:ident),*),)*) => {$(
        fn $method(self, $($vector: Lanes<U>),*) -> Lanes<U> {
            self.joined(|half| self.0.$method($($vector.half(half)),*))
        }
    )*};
}

impl<U: Unit> Unit for Pairs<U> {
    const LANES: usize = 64;
    type Lanes = Lanes<U>;
    type Mask = u64;

    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    methods! {
        max(a, b),
        min_unsigned(a, b),
        permute(lanes, places),
        add_words(a, b),
        low_product_words(a, b),
        high_product_words(a, b),
        excess_words(a, b),
        count_below_words(counts, a, b),
    }

    fn splat(self, value: i8) -> Lanes<U> {
        self.joined(|_| self.0.splat(value))
    }

    fn load(self, bytes: &[u8]) -> Lanes<U> {
        self.joined(|half| self.0.load(&bytes[32 * half..]))
    }

    fn bytes(lanes: &Lanes<U>) -> &[u8] {
        &lanes.bytes
    }

    fn bytes_mut(lanes: &mut Lanes<U>) -> &mut [u8] {
        &mut lanes.bytes
    }

    fn equal(self, a: Lanes<U>, b: Lanes<U>) -> u64 {
        self.marked(|half| self.0.equal(a.half(half), b.half(half)))
    }

    fn greater(self, a: Lanes<U>, b: Lanes<U>) -> u64 {
        self.marked(|half| self.0.greater(a.half(half), b.half(half)))
    }

    #[inline(never)]
    fn select(self, mask: u64, within: Lanes<U>, mut outside: Lanes<U>) -> Lanes<U> {
        for lane in (0..64).filter(|lane| mask >> lane & 1 == 1) {
            outside.bytes[lane] = within.bytes[lane];
        }
        outside
    }

    fn bits(self, mask: u64) -> u64 {
        mask
    }

    fn count(self, counts: Lanes<U>, mask: u64) -> Lanes<U> {
        self.select(mask, counts + self.splat(1), counts)
    }

    fn look_up(self, entries: &[u8; 16], indices: Lanes<U>) -> Lanes<U> {
        self.joined(|half| self.0.look_up(entries, indices.half(half)))
    }

    fn splat_words(self, value: u16) -> Lanes<U> {
        self.joined(|_| self.0.splat_words(value))
    }

    fn shift_left_words<const BITS: u32>(self, words: Lanes<U>) -> Lanes<U> {
        self.joined(|half| self.0.shift_left_words::<BITS>(words.half(half)))
    }

    fn shift_right_words<const BITS: u32>(self, words: Lanes<U>) -> Lanes<U> {
        self.joined(|half| self.0.shift_right_words::<BITS>(words.half(half)))
    }
}
