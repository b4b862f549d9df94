//! The processor's vector instructions, and the one choice among them that engines and filters all follow.

use std::sync::LazyLock;

/// The environment variable that names the widest instructions to use.
const VARIABLE: &str = "LIFELENS_SIMD";

/// A set of vector instructions, and the proof that this processor has them: only `available` makes one.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(InstructionLevel);

/// The levels, from the narrowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InstructionLevel {
    /// The 128-bit vectors that every processor of its family has: SSE2, or NEON.
    Portable,
    /// With FMA, POPCNT, LZCNT, BMI1 and BMI2, which came no later.
    Avx2,
    /// All of the above, and the parts F, BW, DQ and VL.
    Avx512,
    /// Also VBMI2 and VPOPCNTDQ.
    Avx512WithFunnelShifts,
}

impl InstructionLevel {
    /// Whether the processor has what this level adds to the one before it.
    fn is_added(self) -> bool {
        macro_rules! has {
            ($($feature:tt),*) => {
                cfg_select! {
                    target_arch = "x86_64" => { $(is_x86_feature_detected!($feature))&&* }
                    _ => { false }
                }
            };
        }
        match self {
            Self::Portable => true,
            Self::Avx2 => has!("avx2", "fma", "popcnt", "lzcnt", "bmi1", "bmi2"),
            Self::Avx512 => has!("avx512f", "avx512bw", "avx512dq", "avx512vl"),
            Self::Avx512WithFunnelShifts => has!("avx512vbmi2", "avx512vpopcntdq"),
        }
    }

    /// The widest level that the user allows, or why their choice is not understood.
    pub fn widest_allowed() -> Result<Self, String> {
        let value = std::env::var_os(VARIABLE).unwrap_or_default();
        match value.to_string_lossy().trim().to_ascii_lowercase().as_str() {
            "" | "avx512" => Ok(Self::Avx512WithFunnelShifts),
            "avx2" => Ok(Self::Avx2),
            "portable" => Ok(Self::Portable),
            _ => Err(format!("{VARIABLE} is avx512, avx2 or portable, and not '{}'", value.display())),
        }
    }
}

impl InstructionSet {
    /// Every set that the processor has, from the narrowest. There is always at least the portable one.
    pub fn available() -> impl Iterator<Item = Self> {
        use InstructionLevel::{Avx2, Avx512, Avx512WithFunnelShifts, Portable};
        [Portable, Avx2, Avx512, Avx512WithFunnelShifts]
            .into_iter()
            .take_while(|level| level.is_added())
            .map(Self)
    }

    /// The widest set that the processor has and the user allows.
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<InstructionSet> = LazyLock::new(|| {
            let portable = InstructionLevel::Portable;
            let widest = InstructionLevel::widest_allowed().unwrap_or(portable);
            InstructionSet::available()
                .filter(|set| set.0 <= widest)
                .last()
                .unwrap_or(InstructionSet(portable))
        });
        *BEST
    }

    #[inline]
    pub fn level(self) -> InstructionLevel {
        self.0
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            InstructionLevel::Avx512WithFunnelShifts | InstructionLevel::Avx512 => "AVX-512",
            InstructionLevel::Avx2 => "AVX2",
            InstructionLevel::Portable => "portable SIMD",
        }
    }
}

/// Compiles a function once for each width of vector, with all that it inlines. A call goes to the form for
/// `InstructionSet::best`. In the body, the constant `HAS_FMA` says whether that form has a fused multiply-add.
macro_rules! vectorised {
    (
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block
    ) => {
        $(#[$attribute])*
        $visibility fn $name($($parameter: $type),*) $(-> $result)? {
            #[cfg(target_arch = "x86_64")]
            #[expect(unsafe_code, reason = "the instructions are detected at run time")]
            {
                use $crate::instructions::{InstructionLevel, InstructionSet};
                #[target_feature(enable = "avx2,fma,popcnt,lzcnt,bmi1,bmi2,avx512f,avx512bw,avx512dq,avx512vl")]
                fn avx512($($parameter: $type),*) $(-> $result)? {
                    vectorised!(@body true, $body)
                }
                #[target_feature(enable = "avx2,fma,popcnt,lzcnt,bmi1,bmi2")]
                fn avx2($($parameter: $type),*) $(-> $result)? {
                    vectorised!(@body true, $body)
                }
                // Without SSE4.1, rounding a float is a call.
                #[target_feature(enable = "sse4.1,popcnt")]
                fn sse4($($parameter: $type),*) $(-> $result)? {
                    vectorised!(@body false, $body)
                }
                let level = InstructionSet::best().level();
                if level >= InstructionLevel::Avx512 {
                    // SAFETY: an `InstructionSet` proves that the processor has the instructions of its level.
                    return unsafe { avx512($($parameter),*) };
                }
                if level == InstructionLevel::Avx2 {
                    // SAFETY: as above.
                    return unsafe { avx2($($parameter),*) };
                }
                if is_x86_feature_detected!("sse4.1") && is_x86_feature_detected!("popcnt") {
                    // SAFETY: they have just been detected.
                    return unsafe { sse4($($parameter),*) };
                }
            }
            // Kept apart, so that the choice above costs a jump and not this form's whole frame.
            #[cfg_attr(target_arch = "x86_64", inline(never))]
            fn baseline($($parameter: $type),*) $(-> $result)? {
                vectorised!(@body cfg!(target_arch = "aarch64"), $body)
            }
            baseline($($parameter),*)
        }
    };
    (@body $has_fma:expr, $body:block) => {{
        const HAS_FMA: bool = $has_fma;
        // Most bodies have no use for it.
        let _ = HAS_FMA;
        $body
    }};
}
