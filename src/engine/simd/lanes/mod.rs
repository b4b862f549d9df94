//! Eight 64-bit lanes, in a form for each instruction set, and the choice among them at run time.

#[macro_use]
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use vector::{BitVector, CacheLine, VectorJob};

/// A set of vector instructions, and the proof that this processor has them: only `available` makes one. `run`
/// executes a job with them.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Level);

#[derive(Clone, Copy, Debug)]
enum Level {
    #[cfg(target_arch = "x86_64")]
    Avx512WithFunnelShifts,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl InstructionSet {
    /// Every set that the processor has, fastest first. There is always at least the portable one.
    pub fn available() -> Vec<Self> {
        let levels = [
            #[cfg(target_arch = "x86_64")]
            (
                Level::Avx512WithFunnelShifts,
                is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512vbmi2")
                    && is_x86_feature_detected!("avx512vpopcntdq"),
            ),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, is_x86_feature_detected!("avx512f")),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, is_x86_feature_detected!("avx2")),
            (Level::Portable, true),
        ];
        levels.into_iter().filter(|&(_, is_present)| is_present).map(|(level, _)| Self(level)).collect()
    }

    pub fn best() -> Self {
        Self::available()[0]
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512WithFunnelShifts | Level::Avx512 => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "AVX2",
            Level::Portable => "portable SIMD",
        }
    }

    #[cfg_attr(
        target_arch = "x86_64",
        expect(unsafe_code, reason = "the instructions are detected at run time")
    )]
    pub fn run(self, job: impl VectorJob) {
        match self.0 {
            // SAFETY: `available` is the only source of levels, and it detected these features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512WithFunnelShifts => unsafe { x86::with_funnel_shifts(job) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::with_avx512(job) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::with_avx2(job) },
            Level::Portable => job.run::<CacheLine>(),
        }
    }
}
