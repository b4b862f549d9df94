//! The engines that users name, and the ways in which each can keep cells.

/// An engine as the user knows it, from `--engine` and the status bar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineKind {
    #[default]
    Native,
    OpenCl,
    HashLife,
}

impl EngineKind {
    /// The engine's name, as `--engine` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "cpu",
            Self::OpenCl => "opencl",
            Self::HashLife => "hashlife",
        }
    }
}

/// One way of keeping and stepping cells. Each `EngineKind` has two. A grid computes every cell, and tiles only those
/// where something happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Tiles,
    Grid,
    DeviceTiles,
    DeviceGrid,
    HashLife,
    StreamLife,
}

impl Method {
    /// Every method. Those that need the least room come first.
    pub const ALL: [Self; 6] =
        [Self::Tiles, Self::Grid, Self::DeviceTiles, Self::DeviceGrid, Self::HashLife, Self::StreamLife];

    pub fn kind(self) -> EngineKind {
        match self {
            Self::Tiles | Self::Grid => EngineKind::Native,
            Self::DeviceTiles | Self::DeviceGrid => EngineKind::OpenCl,
            Self::HashLife | Self::StreamLife => EngineKind::HashLife,
        }
    }

    /// Whether the method gets faster as it sees more, so that a short trial says little.
    pub fn learns(self) -> bool {
        self.kind() == EngineKind::HashLife
    }
}
