//! The vector instructions that kernels may use, chosen at run time.

use crate::base::error::{Error, Result};

/// A path through a game's kernels. Every path gives the same counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cpu {
    /// The reference kernels, with which `verify` checks the others.
    Scalar,
    /// The fast kernels that need no vector instructions.
    Portable,
    /// x86-64 with AVX2, BMI2 and the rest of level v3.
    Avx2,
    /// 64-bit Arm.
    Neon,
    /// x86-64 with AVX-512: level v4, and the byte permutes of VBMI if the CPU has them.
    Avx512,
    /// The same without VBMI, on a CPU that has it. It is what Skylake and Cascade Lake run.
    Avx512Bw,
}

impl Cpu {
    /// The paths that this machine can run, the fastest last.
    pub fn available() -> Vec<Self> {
        let mut paths = vec![Self::Scalar, Self::Portable];
        #[cfg(target_arch = "x86_64")]
        paths.extend(fearless_simd::Level::new().as_avx2().map(|_| Self::Avx2));
        #[cfg(target_arch = "x86_64")]
        if has_avx512() {
            paths.extend(has_vbmi().then_some(Self::Avx512Bw));
            paths.push(Self::Avx512);
        }
        #[cfg(target_arch = "aarch64")]
        paths.extend(fearless_simd::Level::new().as_neon().map(|_| Self::Neon));
        paths
    }

    /// The fastest path, or the one that `PLAYOUT_CPU` names.
    pub(crate) fn chosen() -> Result<Self> {
        let paths = Self::available();
        let wanted = std::env::var("PLAYOUT_CPU")
            .unwrap_or_default()
            .to_lowercase();
        let found = paths
            .iter()
            .rfind(|path| wanted.is_empty() || path.name() == wanted);
        found.copied().ok_or_else(|| {
            let names: Vec<&str> = paths.iter().map(|path| path.name()).collect();
            Error::input(format!(
                "PLAYOUT_CPU is `{wanted}`, which this machine cannot run"
            ))
            .hint(format!("unset it, or use one of: {}", names.join(", ")))
        })
    }

    /// Whether a game must leave its fast kernels aside.
    pub(crate) fn plays_reference(self) -> bool {
        self == Self::Scalar
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Avx512 => "avx512",
            Self::Avx512Bw => "avx512bw",
        }
    }
}

/// Whether the CPU has x86-64 level v4.
#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn has_avx512() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && fearless_simd::Level::new().as_avx2().is_some()
}

#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn has_vbmi() -> bool {
    is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("avx512vbmi2")
}
