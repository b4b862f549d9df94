//! The colour look-up tables that graders make.

/// What a `.cube` file holds: a curve for each channel, a cube of colours, or first the one and then the other.
#[derive(Debug, PartialEq)]
pub struct ColourTables {
    pub curves: Option<ColourTable>,
    pub cube: Option<ColourTable>,
}

/// Colours for evenly spaced inputs. Channels are 0 at black and 1 at white, and may lie beyond those.
#[derive(Debug, PartialEq)]
pub struct ColourTable {
    /// The entries along each axis. There are at least two.
    pub side: usize,
    /// The input at the first entry, and that at the last, which is larger in every channel.
    pub domain: [[f32; 3]; 2],
    /// In a cube, red changes fastest.
    pub entries: Vec<[f32; 3]>,
}
