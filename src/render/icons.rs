//! A rule's icons, in the size and the colours in which they are drawn.

use super::{Theme, state_colour};
use crate::life::{State, Transition};
use crate::picture::{Blocks, Colour, Rgba};

/// Smaller cells are plain.
const LEAST_ZOOM: f64 = 7.0;
const LARGEST_SIDE: f64 = 64.0;

pub struct IconSheet {
    pub side: u32,
    /// By coverage, a word for where its state's icon starts, or 0. Then come the icons.
    pub pixels: Vec<Rgba>,
}

impl IconSheet {
    /// `None` where none are drawn.
    pub fn side_at(transition: &Transition, zoom: f64) -> Option<u32> {
        let has_icons =
            transition.style().is_some_and(|style| !style.icons.is_empty()) && !transition.is_hexagonal();
        (has_icons && zoom >= LEAST_ZOOM).then(|| zoom.min(LARGEST_SIDE).round() as u32)
    }

    pub fn new(theme: &Theme, transition: &Transition, side: u32) -> Option<Self> {
        let (sets, side, states) = (&transition.style()?.icons, side as usize, transition.states());
        // The smallest that need not be enlarged, or else the largest.
        let icons = sets.iter().min_by_key(|icons| (icons.side < side, icons.side.abs_diff(side)))?;
        let (is_grey, mut pixels) = (icons.is_grey(), vec![[0; 4]; 256]);
        // The icon's rows or columns under one of ours, with their shares of it.
        let under = |pixel: usize| {
            let (from, to) = (pixel * icons.side, (pixel + 1) * icons.side);
            (from / side..to.div_ceil(side)).map(move |at| {
                (at, (to.min((at + 1) * side) - from.max(at * side)) as f32 / icons.side as f32)
            })
        };
        for state in (1..states).map(|state| state as State) {
            pixels[usize::from(Blocks::coverage_of_state(state.into(), states))] =
                (pixels.len() as u32).to_le_bytes();
            let (tint, icon) =
                (state_colour(theme, transition, state).unwrap_or(theme.accent()), icons.of_state(state));
            let ink = |pixel: [u8; 3]| {
                if is_grey || pixel == [0; 3] {
                    theme.background.towards(tint, f32::from(pixel[0]) / 255.0)
                } else {
                    Colour(pixel)
                }
            };
            let inks: Vec<Colour> = icon.iter().copied().map(ink).collect();
            pixels.extend((0..side * side).map(|index| {
                let parts = under(index / side).flat_map(|(y, down)| {
                    under(index % side).map(move |(x, across)| (y * icons.side + x, down * across))
                });
                let light = |channel: usize| {
                    parts
                        .clone()
                        .map(|(at, share)| share * f32::from(inks[at].0[channel]).powi(2))
                        .sum::<f32>()
                };
                Colour([0, 1, 2].map(|channel| light(channel).sqrt().round() as u8)).opaque()
            }));
        }
        Some(Self { side: side as u32, pixels })
    }
}
