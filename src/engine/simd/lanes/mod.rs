//! Eight 64-bit lanes, in a form for each instruction set, and the choice among them at run time.

#[macro_use]
mod vector;
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use vector::{BitVector, CacheLine, Lanes, VectorJob};

#[cfg(target_arch = "x86_64")]
use crate::instructions::InstructionLevel;
use crate::instructions::InstructionSet;

impl InstructionSet {
    /// Does a job with the vectors of these instructions.
    #[cfg_attr(
        target_arch = "x86_64",
        expect(unsafe_code, reason = "the instructions are detected at run time")
    )]
    pub fn run(self, job: impl VectorJob) {
        match self.level() {
            // SAFETY: an `InstructionSet` proves that the processor has the instructions of its level.
            #[cfg(target_arch = "x86_64")]
            InstructionLevel::Avx512WithFunnelShifts => unsafe { x86::with_funnel_shifts(job) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionLevel::Avx512 => unsafe { x86::with_avx512(job) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionLevel::Avx2 => unsafe { x86::with_avx2(job) },
            _ => job.run::<portable::Portable>(),
        }
    }
}
