//! The size of an export as the user chooses it, and as the settings remember it.

use serde::{Deserialize, Serialize};

use super::paper::Paper;
use crate::picture::Size;

/// How large an exported picture or film is. The names of the variants and of their fields are a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OutputSize {
    /// The frame may have any shape. The file gets `scale` pixels for each of the screen's, or of the photo's.
    Free {
        scale: f64,
    },
    /// So many pixels. With a `ratio`, a change to one side changes the other too.
    Pixels {
        size: Size,
        ratio: Option<[u32; 2]>,
    },
    Paper {
        paper: Paper,
        is_landscape: bool,
        dpi: u16,
    },
}

impl OutputSize {
    /// The shape of `ratio`, with a shorter side of so many pixels.
    pub fn of_ratio(ratio: [u32; 2], shorter_side: u32) -> Self {
        let unit = f64::from(shorter_side) / f64::from(ratio[0].min(ratio[1]).max(1));
        let size = ratio.map(|share| (f64::from(share) * unit).round() as u32);
        Self::Pixels { size, ratio: Some(ratio) }
    }

    /// The pixels, unless they follow from the frame.
    pub fn fixed_pixels(self) -> Option<Size> {
        match self {
            Self::Free { .. } => None,
            Self::Pixels { size, .. } => Some(size.map(|side| side.max(1))),
            Self::Paper { paper, is_landscape, dpi } => Some(paper.pixels(is_landscape, dpi)),
        }
    }

    /// The pixels of the file, for a frame that holds `framed` pixels of the screen or of a photo.
    pub fn pixels(self, framed: Size) -> Size {
        let scale = if let Self::Free { scale } = self { scale } else { 1.0 };
        let scaled = framed.map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        self.fixed_pixels().unwrap_or(scaled)
    }

    pub fn dpi(self) -> Option<u16> {
        if let Self::Paper { dpi, .. } = self { Some(dpi.max(1)) } else { None }
    }
}

/// The size that each kind of export had last, so that a poster's size is not carried into a film.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OutputSizes {
    pub picture_of_cells: OutputSize,
    pub film_of_cells: OutputSize,
    pub picture_of_photo: OutputSize,
    pub film_of_photo: OutputSize,
}

impl Default for OutputSizes {
    fn default() -> Self {
        let as_it_is = OutputSize::Free { scale: 1.0 };
        Self {
            picture_of_cells: as_it_is,
            film_of_cells: OutputSize::of_ratio([16, 9], 1080),
            picture_of_photo: as_it_is,
            film_of_photo: as_it_is,
        }
    }
}

impl OutputSizes {
    pub fn of_kind(&mut self, is_of_photo: bool, is_film: bool) -> &mut OutputSize {
        match (is_of_photo, is_film) {
            (false, false) => &mut self.picture_of_cells,
            (false, true) => &mut self.film_of_cells,
            (true, false) => &mut self.picture_of_photo,
            (true, true) => &mut self.film_of_photo,
        }
    }
}
