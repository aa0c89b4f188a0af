//! Vectors of bytes, and the way from a CPU path to them.
//!
//! `fearless_simd` serves AVX2 and NEON. Its AVX-512 level needs Ice Lake, which would leave out
//! Skylake and Cascade Lake, so `wide.rs` has the few 512-bit instructions that the kernels use.

pub mod bits;
mod narrow;
#[cfg(test)]
pub mod pairs;
#[cfg(test)]
mod tests;
pub mod unit;
#[cfg(target_arch = "x86_64")]
pub mod wide;

/// Evaluates `$vectors` with `$simd` as a `fearless_simd` token that the path `$cpu` may use, or
/// `$portable` if that path has no vectors. It is a macro because each token has a type of its own.
macro_rules! on_narrow_vectors {
    ($cpu:expr, |$simd:ident| $vectors:expr, $portable:expr $(,)?) => {
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            $crate::game::cpu::Cpu::Avx2
            | $crate::game::cpu::Cpu::Avx512
            | $crate::game::cpu::Cpu::Avx512Bw => {
                let $simd = fearless_simd::Level::new()
                    .as_avx2()
                    .expect("the CPU has AVX2");
                $vectors
            }
            #[cfg(target_arch = "aarch64")]
            $crate::game::cpu::Cpu::Neon => {
                let $simd = fearless_simd::Level::new()
                    .as_neon()
                    .expect("the CPU has NEON");
                $vectors
            }
            _ => $portable,
        }
    };
}
pub(crate) use on_narrow_vectors;

/// The same, with `$unit` as the widest [`unit::Unit`] of the path. It does not use VBMI.
macro_rules! on_vectors {
    ($cpu:expr, |$unit:ident| $vectors:expr, $portable:expr $(,)?) => {
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            $crate::game::cpu::Cpu::Avx512 | $crate::game::cpu::Cpu::Avx512Bw => {
                let $unit = $crate::games::common::vectors::wide::Avx512::<false>::new()
                    .expect("the CPU has AVX-512");
                $vectors
            }
            cpu => {
                $crate::games::common::vectors::on_narrow_vectors!(cpu, |$unit| $vectors, $portable)
            }
        }
    };
}
pub(crate) use on_vectors;

/// Has the caller keep the vectors that it spills within cache lines, which the compiler sees to
/// only if some variable needs it.
#[inline(always)]
pub fn align_stack() {
    #[repr(align(64))]
    struct Line(#[expect(dead_code, reason = "it is there to take up room")] u8);
    std::hint::black_box(&Line(std::hint::black_box(0)));
}

/// Compiles an expression as a function of its own, with the instructions of a [`unit::Unit`].
/// Whatever it calls must be inlined, or else its vector instructions would be calls. One copy of a
/// long routine then serves all its callers, and it has the registers to itself.
macro_rules! outlined {
    ($unit:expr, $work:expr) => {
        $crate::games::common::vectors::unit::Unit::run(
            $unit,
            #[inline(always)]
            || {
                $crate::games::common::vectors::align_stack();
                $work
            },
        )
    };
}
pub(crate) use outlined;
