//! A rule's icons, in the size and the colours in which they are drawn.

use super::{Theme, state_colour};
use crate::life::{State, Transition};
use crate::picture::{Blocks, Colour, Rgba};

/// Cells of fewer pixels than this are drawn without icons.
const LEAST_ZOOM: f64 = 7.0;
/// In larger cells than this, an icon's pixels are repeated.
const LARGEST_SIDE: f64 = 64.0;

/// The icon of every live state, resized and coloured, in one table that both renderers read.
pub struct IconSheet {
    /// The side of each icon, in pixels.
    pub side: u32,
    /// First, for each of the 256 coverages, a word that says where its state's icon starts, or 0. Then the icons.
    pub pixels: Vec<Rgba>,
}

impl IconSheet {
    /// The side of the icons at this zoom, or `None` where none are drawn.
    pub fn side_at(transition: &Transition, zoom: f64) -> Option<u32> {
        let has_icons =
            transition.style().is_some_and(|style| !style.icons.is_empty()) && !transition.is_hexagonal();
        (has_icons && zoom >= LEAST_ZOOM).then(|| zoom.min(LARGEST_SIDE).round() as u32)
    }

    pub fn new(theme: &Theme, transition: &Transition, side: u32) -> Option<Self> {
        let sets = &transition.style()?.icons;
        let side = side as usize;
        let states = transition.states();
        // The smallest set that need not be enlarged, or else the largest.
        let icons = sets.iter().min_by_key(|icons| (icons.side < side, icons.side.abs_diff(side)))?;
        let is_grey = icons.is_grey();
        let mut pixels = vec![[0; 4]; 256];
        for state in (1..states).map(|state| state as State) {
            let coverage = Blocks::coverage_of_state(state.into(), states);
            let start = pixels.len() as u32;
            pixels[usize::from(coverage)] = start.to_le_bytes();
            let tint = state_colour(theme, transition, state).unwrap_or(theme.accent());
            // A grey icon takes its state's colour, and black is the background in any icon.
            let ink = |pixel: [u8; 3]| {
                if is_grey || pixel == [0; 3] {
                    theme.background.towards(tint, f32::from(pixel[0]) / 255.0)
                } else {
                    Colour(pixel)
                }
            };
            let icon: Vec<Colour> = icons.of_state(state).iter().copied().map(ink).collect();
            for y in 0..side {
                for x in 0..side {
                    pixels.push(resized_pixel(&icon, icons.side, side, [x, y]));
                }
            }
        }
        Some(Self { side: side as u32, pixels })
    }
}

/// One pixel of an icon that is resized from `old_side` to `new_side`. Squares are averaged, since they stand for
/// light.
fn resized_pixel(icon: &[Colour], old_side: usize, new_side: usize, [x, y]: [usize; 2]) -> Rgba {
    let mut light = [0.0; 3];
    for (row, down) in overlaps(y, old_side, new_side) {
        for (column, across) in overlaps(x, old_side, new_side) {
            let Colour(channels) = icon[row * old_side + column];
            for (sum, channel) in light.iter_mut().zip(channels) {
                *sum += down * across * f32::from(channel).powi(2);
            }
        }
    }
    Colour(light.map(|light: f32| light.sqrt().round() as u8)).opaque()
}

/// The old rows or columns that lie under a new one, each with the share of the new one that it covers.
fn overlaps(pixel: usize, old_side: usize, new_side: usize) -> impl Iterator<Item = (usize, f32)> {
    // In these units a new pixel is `old_side` long, and an old one `new_side`.
    let start = pixel * old_side;
    let end = (pixel + 1) * old_side;
    (start / new_side..end.div_ceil(new_side)).map(move |old| {
        let overlap = end.min((old + 1) * new_side) - start.max(old * new_side);
        (old, overlap as f32 / old_side as f32)
    })
}
