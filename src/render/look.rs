//! The one description of colours and filters. Flags, files and the panel all edit it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Border, Dither, Metric, Sampling, Shape, Theme};
use crate::picture::{Curve, Palette, Size};

/// Each filter has a switch, so that its settings survive being off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    pub grid_lines: bool,
    pub theme: Theme,
    pub glow: Glow,
    pub warp: Warp,
    pub tone: Tone,
    pub palette: Matching,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Glow {
    pub on: bool,
    pub strength: f32,
    /// In hundredths of the picture's shorter side, so that an export looks like the window.
    pub radius: f32,
}

/// Angles are in degrees. Each shape reads only some of the numbers: see `dials`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Warp {
    pub on: bool,
    pub shape: Shape,
    pub scale: f32,
    pub angle: f32,
    pub spin: f32,
    pub twist: f32,
    pub radius: f32,
    pub bulge: f32,
    pub mirrors: f32,
    pub tilt: f32,
    pub shading: f32,
    pub sampling: Sampling,
    pub border: Border,
    /// Takes the place of the shape.
    #[serde(skip)]
    pub remap: Option<Arc<Remap>>,
}

/// The source point of each output pixel, with pixel centres at whole numbers.
#[derive(Debug)]
pub struct Remap {
    pub size: Size,
    pub points: Vec<[f32; 2]>,
}

/// Looks are compared on every frame, and a grid is large and may hold NaN.
impl PartialEq for Remap {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tone {
    pub on: bool,
    pub curve: Curve,
    pub strength: f32,
    pub chroma: f32,
    pub hue: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Matching {
    pub on: bool,
    pub colours: Palette,
    pub metric: Metric,
    pub dither: Dither,
    pub dither_strength: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            grid_lines: true,
            theme: Theme::default(),
            glow: Glow::default(),
            warp: Warp::default(),
            tone: Tone::default(),
            palette: Matching::default(),
        }
    }
}

impl Default for Glow {
    fn default() -> Self {
        Self { on: false, strength: 1.0, radius: 2.5 }
    }
}

impl Default for Warp {
    fn default() -> Self {
        Self {
            on: false,
            shape: Shape::Swirl,
            scale: 1.0,
            angle: 0.0,
            spin: 0.0,
            twist: 180.0,
            radius: 1.0,
            bulge: 0.6,
            mirrors: 6.0,
            tilt: 20.0,
            shading: 0.8,
            sampling: Sampling::Bilinear,
            border: Border::Transparent,
            remap: None,
        }
    }
}

impl Default for Tone {
    fn default() -> Self {
        Self { on: false, curve: Curve::default(), strength: 1.0, chroma: 1.0, hue: 0.0 }
    }
}

impl Default for Matching {
    fn default() -> Self {
        Self {
            on: false,
            colours: Palette::default(),
            metric: Metric::Lab,
            dither: Dither::None,
            dither_strength: 1.0,
        }
    }
}

impl Warp {
    /// Switches to a shape. A rotation by nothing would look broken, so it starts turned.
    pub fn choose(&mut self, shape: Shape) {
        (self.on, self.shape, self.remap) = (true, shape, None);
        if shape == Shape::Rotate && self.angle == 0.0 {
            self.angle = 30.0;
        }
    }

    /// The built-in shape that is in use.
    pub fn active_shape(&self) -> Option<Shape> {
        (self.on && self.remap.is_none()).then_some(self.shape)
    }

    pub fn wraps_a_map(&self) -> bool {
        self.active_shape().is_some_and(|shape| !shape.is_flat())
    }

    /// Makes the angle what the spin will have made it after so long.
    pub fn catch_up(&mut self, seconds: f64) {
        if self.spin != 0.0 {
            self.angle = ((f64::from(self.angle) + f64::from(self.spin) * seconds + 180.0).rem_euclid(360.0)
                - 180.0) as f32;
        }
    }

    pub fn active_remap(&self) -> Option<&Arc<Remap>> {
        self.remap.as_ref().filter(|_| self.on)
    }
}

impl Look {
    /// Changes no pixel of a photo.
    pub fn for_photos() -> Self {
        Self::default()
    }

    pub fn without_filters(&self) -> Self {
        let mut plain = self.clone();
        (plain.glow.on, plain.warp.on, plain.tone.on, plain.palette.on) = (false, false, false, false);
        plain
    }

    pub fn is_warped(&self) -> bool {
        self.warp.on
    }

    /// Whether the picture moves even while the cells do not.
    pub fn is_animated(&self) -> bool {
        self.warp.spin != 0.0 && self.warp.active_shape().is_some_and(Shape::can_turn)
    }

    /// How many shown steps build up the ages and trails.
    pub fn memory_steps(&self) -> u32 {
        let ageing = if self.theme.ages.is_flat() { 0.0 } else { self.theme.age_span };
        ageing.max(self.theme.trail_length).ceil() as u32
    }

    /// A coordinate grid has a size of its own.
    pub fn output_size(&self, otherwise: Size) -> Size {
        self.warp.active_remap().map_or(otherwise, |remap| remap.size)
    }
}
