//! The sizes of paper that a picture can be made for.

use serde::{Deserialize, Serialize};

use crate::picture::Size;

const MILLIMETRES_PER_INCH: f64 = 25.4;

/// A size of paper from ISO 216, or the American letter. The names are stored in the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Paper {
    A0,
    A1,
    A2,
    A3,
    A4,
    A5,
    A6,
    Letter,
}

impl Paper {
    pub const ALL: [Self; 8] =
        [Self::A0, Self::A1, Self::A2, Self::A3, Self::A4, Self::A5, Self::A6, Self::Letter];
    pub const USUAL_DPI: u16 = 300;
    pub const DPI_RANGE: std::ops::RangeInclusive<u16> = 2..=9600;

    /// The paper of this name, in capitals or not.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|paper| paper.name().eq_ignore_ascii_case(name.trim()))
    }

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    /// The width and the height.
    pub fn millimetres(self, is_landscape: bool) -> [f64; 2] {
        let [short, long] = match self {
            Self::A0 => [841.0, 1189.0],
            Self::A1 => [594.0, 841.0],
            Self::A2 => [420.0, 594.0],
            Self::A3 => [297.0, 420.0],
            Self::A4 => [210.0, 297.0],
            Self::A5 => [148.0, 210.0],
            Self::A6 => [105.0, 148.0],
            Self::Letter => [215.9, 279.4],
        };
        if is_landscape { [long, short] } else { [short, long] }
    }

    pub fn pixels(self, is_landscape: bool, dpi: u16) -> Size {
        let dots = |millimetres: f64| millimetres / MILLIMETRES_PER_INCH * f64::from(dpi);
        self.millimetres(is_landscape).map(|side| dots(side).round().max(1.0) as u32)
    }

    /// The millimetres that a picture covers at this density. One that was made for a paper gets exactly that
    /// paper's, which rounding to whole pixels would miss.
    pub fn printed_millimetres(size: Size, dpi: u16) -> [f64; 2] {
        let is_landscape = size[0] > size[1];
        match Self::ALL.into_iter().find(|paper| paper.pixels(is_landscape, dpi) == size) {
            Some(paper) => paper.millimetres(is_landscape),
            None => size.map(|side| f64::from(side) / f64::from(dpi) * MILLIMETRES_PER_INCH),
        }
    }
}
