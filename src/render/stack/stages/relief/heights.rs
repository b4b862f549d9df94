//! How a colour tells its height. Going by colour lets the stage stand anywhere in a stack.

use crate::picture::Colour;
use crate::picture::colour::{LUMA_WEIGHTS, squared_distance};
use crate::render::stack::choice::HeightSource;
use crate::render::stack::planner::PlanSetup;

/// A newborn's share of the full height, where age gives the height.
const NEWBORN_HEIGHT: f32 = 0.35;

/// The numbers of `relief_height`. A height is a rise times a top, each of them at most 1.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Heights {
    pub background: [f32; 3],
    /// The rise at the background's colour, and what each unit of distance from that adds.
    pub rise: [f32; 2],
    /// The top at black, and what each unit of each channel adds.
    pub top: f32,
    pub top_gains: [f32; 3],
    pub lowest_top: f32,
}

/// How far the faintest live cell's colour lies from the ground's. A cell that far or further has its full height.
pub fn faintest_cell(setup: &PlanSetup) -> f32 {
    let distance = |colour: &Colour| squared_distance(colour.channels(), setup.background.channels()).sqrt();
    setup.live_colours.iter().map(distance).fold(f32::MAX, f32::min).clamp(60.0, 450.0)
}

impl Heights {
    pub fn new(source: HeightSource, setup: &PlanSetup) -> Self {
        let background = setup.background.channels();
        let level = Self { background, rise: [1.0, 0.0], top: 1.0, top_gains: [0.0; 3], lowest_top: 0.0 };
        if setup.photo.is_some() {
            return Self { top: 0.0, top_gains: LUMA_WEIGHTS.map(|weight| weight / 255.0), ..level };
        }
        let faintest_cell = faintest_cell(setup);
        // Trails are fainter than any live cell, and stay flat unless they are wanted.
        let start = if source == HeightSource::Trails { 0.0 } else { 0.6 * faintest_cell };
        let gain = 1.0 / (faintest_cell - start);
        let cells = Self { rise: [-start * gain, gain], ..level };
        match (source, setup.age_colours) {
            (HeightSource::Age, Some([newborn, oldest])) if newborn != oldest => {
                cells.rising_between(newborn, oldest)
            }
            _ => cells,
        }
    }

    /// The top follows how far a colour has come on the way from the first to the second.
    fn rising_between(self, newborn: Colour, oldest: Colour) -> Self {
        let start = newborn.channels();
        let end = oldest.channels();
        let scale = (1.0 - NEWBORN_HEIGHT) / squared_distance(start, end);
        let top_gains = [0, 1, 2].map(|channel| (end[channel] - start[channel]) * scale);
        let at_start: f32 = (0..3).map(|channel| top_gains[channel] * start[channel]).sum();
        Self { top: NEWBORN_HEIGHT - at_start, top_gains, lowest_top: NEWBORN_HEIGHT, ..self }
    }
}
