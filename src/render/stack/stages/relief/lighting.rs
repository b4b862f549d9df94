//! The numbers by which a surface is shaded.

use super::heights::{Heights, faintest_cell};
use crate::render::stack::choice::Material;
use crate::render::stack::planner::PlanSetup;

/// A slope of 1 is stored as this, which suits half floats.
pub const SLOPE_UNIT: f32 = 100.0;
/// How closely the light and dark bands of a reflection follow each other, in radians for a unit of tilt.
pub const BAND_FREQUENCY: f32 = 8.0;
/// What a metal's highlight adds to each channel of its colour.
pub const METAL_GLINT: f32 = 120.0;
/// The share of a shadow that does not reach what is raised.
pub const RAISED_SHELTER: f32 = 0.6;

/// The numbers of `relief_shade`. Flat ground that is out of the shadows keeps its colour.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Lighting {
    pub background: [f32; 3],
    /// As `Heights::rise`, for how much of the slope a pixel takes. The blur spreads slopes onto the ground, which has none.
    pub raised: [f32; 2],
    /// How many times smaller the picture of the surface is.
    pub factor: f32,
    pub light: [f32; 3],
    /// The unit vector between the light and the viewer.
    pub halfway: [f32; 3],
    pub finish: Finish,
    /// The darkening for each unit of the surface's shadow.
    pub shadow: f32,
    /// As `raised`, for how much of a highlight a pixel takes. One on an outline takes part, so the outline stays smooth.
    pub shine: [f32; 2],
}

/// What sets a material apart.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Finish {
    /// How much brighter a side is for facing the light. In glass, the light gathers on the far side.
    pub diffuse: f32,
    /// The strength of the highlight.
    pub gloss: f32,
    /// How small the highlight is.
    pub sharpness: f32,
    /// How much of the surface's colour the highlight takes.
    pub tint: f32,
    /// The strength of the bands that a mirror shows.
    pub bands: f32,
    /// How much brighter a steep side is.
    pub rim: f32,
    /// How much of the ground shows through a flat top.
    pub clearness: f32,
}

impl Finish {
    fn of(material: Material) -> Self {
        let dull = Self { sharpness: 1.0, ..Self::default() };
        match material {
            Material::Matt => Self { diffuse: 0.75, ..dull },
            Material::Gloss => Self { diffuse: 0.8, gloss: 1.0, sharpness: 9.0, ..dull },
            Material::Metal => {
                Self { diffuse: 0.55, gloss: 1.3, sharpness: 5.0, tint: 1.0, bands: 0.38, rim: -0.35, ..dull }
            }
            Material::Glass => {
                Self { diffuse: -0.7, gloss: 1.5, sharpness: 20.0, rim: -0.3, clearness: 0.45, ..dull }
            }
        }
    }
}

impl Lighting {
    pub fn new(
        material: Material,
        light: [f32; 3],
        shadow: f32,
        factor: f32,
        heights: &Heights,
        setup: &PlanSetup,
    ) -> Self {
        let between = [light[0], light[1], light[2] + 1.0];
        let length = between.iter().map(|along| along * along).sum::<f32>().sqrt();
        let mut finish = Finish::of(material);
        if setup.photo.is_some() {
            finish.clearness = 0.0;
        }
        let [start, _] = heights.rise;
        let per_full = 1.0 / faintest_cell(setup);
        let (raised, shine) = match setup.photo {
            Some(_) => (heights.rise, heights.rise),
            // Where the rise starts at the ground, even a faint trail takes its whole slope.
            None if start == 0.0 => ([0.0, 6.0 * per_full], [0.0, per_full]),
            None => ([-0.5, 2.5 * per_full], [0.0, per_full]),
        };
        Self {
            background: heights.background,
            raised,
            factor,
            light,
            halfway: between.map(|along| along / length),
            finish,
            shadow: shadow / 255.0,
            shine,
        }
    }
}
