//! The vendors' extensions that kernels may use.

use crate::cl::{Device, ProgramSource};

/// The language that the step kernels are compiled in. All give the same cells, and the later ones are faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelDialect {
    /// Plain OpenCL C 1.2.
    Portable,
    /// With the shuffles of Intel's sub-groups.
    SubGroups,
    /// With NVIDIA's three-input logic and warp shuffles.
    Ptx,
}

impl KernelDialect {
    /// The fastest that the device has, unless `LIFELENS_PORTABLE_KERNELS` is set.
    pub fn best(device: &Device) -> Self {
        if std::env::var_os("LIFELENS_PORTABLE_KERNELS").is_some_and(|value| !value.is_empty()) {
            return Self::Portable;
        }
        Self::all(device).last().unwrap_or(Self::Portable)
    }

    /// Every dialect that the device can run, the best last.
    pub fn all(device: &Device) -> impl Iterator<Item = Self> + use<> {
        let mut dialects = vec![Self::Portable];
        if device.has_sub_groups {
            dialects.push(Self::SubGroups);
        }
        if device.has_ptx {
            dialects.push(Self::Ptx);
        }
        dialects.into_iter()
    }

    /// Defines the macro by which a kernel's source tells the dialect.
    pub(super) fn define_in(self, source: ProgramSource) -> ProgramSource {
        match self {
            Self::Portable => source,
            Self::SubGroups => source.define("SUB_GROUPS", 1),
            Self::Ptx => source.define("PTX", 1),
        }
    }
}
