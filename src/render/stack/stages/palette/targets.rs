//! A palette's colours as they are matched and mixed.

use wide::f32x4;

use crate::picture::colour::{linear_of, luminance_of, planes_to_lab, squared_distance, stored_of};
use crate::picture::{Arithmetic, Colour, Palette};
use crate::render::stack::choice::Metric;
use crate::render::stack::native::pixels::word;

/// One colour of a palette. `kernels/palette.cl` reads it as seven floats.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct PaletteEntry {
    /// The colour in the space where the metric measures distances.
    pub point: [f32; 3],
    /// The colour as light. Dithers mix this, since the eye adds up light and not stored values.
    pub light: [f32; 3],
    /// The bytes of its colour, from the lowest. A float holds them exactly.
    packed: f32,
}

impl PaletteEntry {
    /// Four numbers whose dot product with `[x, y, z, 1]` is the squared distance from that point, less a part that
    /// is the same for every entry.
    #[inline(always)]
    pub fn plane(&self) -> [f32; 4] {
        let [x, y, z] = self.point;
        [-2.0 * x, -2.0 * y, -2.0 * z, x * x + y * y + z * z]
    }

    #[inline(always)]
    pub fn packed(&self) -> u32 {
        self.packed as u32
    }
}

/// A palette, prepared for one metric.
///
/// Plain matching and the ordered dithers get it as the `numbers` of an operation. Floyd and Steinberg's dither is
/// `diffuse`, which both renderers call on the host.
#[derive(Clone)]
pub struct Targets {
    pub entries: Vec<PaletteEntry>,
    metric: Metric,
    /// For `Metric::Lightness`, the lightness that black becomes.
    darkest: f32,
    /// For `Metric::Lightness`, how much a lightness is scaled so that white becomes the lightest colour.
    spread: f32,
    /// How strongly a dither mixes colours, from 0 to 1.
    pub strength: f32,
}

impl Targets {
    pub fn new(palette: &Palette, metric: Metric, strength: f32) -> Self {
        let entry = |colour: &Colour| {
            let lab = colour.lab();
            let channels = colour.channels();
            let light = channels.map(|channel| linear_of(Arithmetic::PLAIN, channel));
            let (point, light) = match metric {
                Metric::Lab => (lab, light),
                Metric::Rgb => (channels, light),
                Metric::Lightness => {
                    ([lab[0], 0.0, 0.0], [luminance_of(Arithmetic::PLAIN, lab[0]), 0.0, 0.0])
                }
            };
            PaletteEntry { point, light, packed: (word(colour.opaque()) & 0xff_ffff) as f32 }
        };
        let entries: Vec<PaletteEntry> = palette.colours().iter().map(entry).collect();
        let lightnesses = || entries.iter().map(|entry| entry.point[0]);
        let darkest = lightnesses().fold(f32::MAX, f32::min);
        let lightest = lightnesses().fold(0.0, f32::max);
        Self { entries, metric, darkest, spread: (lightest - darkest) / 100.0, strength }
    }

    /// The numbers of the palette's operation: the count of entries, the metric, the grain, `darkest`, `spread`, the
    /// entries, and the thresholds of an ordered dither. The grain is how many thresholds a whole share is worth.
    pub fn numbers(&self, thresholds: &[u8]) -> Vec<f32> {
        let grain = if thresholds.is_empty() { 0.0 } else { 256.0 * self.strength };
        let mut numbers =
            vec![self.entries.len() as f32, self.metric as u8 as f32, grain, self.darkest, self.spread];
        numbers.extend(bytemuck::cast_slice::<PaletteEntry, f32>(&self.entries));
        numbers.extend(thresholds.iter().map(|&threshold| f32::from(threshold)));
        numbers
    }

    /// Converts colours, whose channels run to 255, to the light that a dither mixes.
    #[inline(always)]
    pub fn to_light<const N: usize>(&self, arithmetic: Arithmetic, planes: &mut [[f32; N]; 3]) {
        if self.metric != Metric::Lightness {
            for value in planes.as_flattened_mut() {
                *value = linear_of(arithmetic, *value);
            }
            return;
        }
        planes_to_lab(arithmetic, planes);
        for value in &mut planes[0] {
            *value = luminance_of(arithmetic, self.darkest + self.spread * *value);
        }
        planes[1..].fill([0.0; N]);
    }

    /// Converts lights, from 0 to 1, to the space in which the metric measures distances.
    #[inline(always)]
    pub fn to_points<const N: usize>(&self, arithmetic: Arithmetic, planes: &mut [[f32; N]; 3]) {
        for value in planes.as_flattened_mut() {
            *value = stored_of(arithmetic, *value);
        }
        match self.metric {
            Metric::Rgb => {}
            Metric::Lab => planes_to_lab(arithmetic, planes),
            Metric::Lightness => {
                *planes = [planes[0]; 3];
                planes_to_lab(arithmetic, planes);
                planes[1..].fill([0.0; N]);
            }
        }
    }

    /// The place of the entry that is nearest to a light, whose first three lanes run from 0 to 1.
    #[inline(always)]
    pub fn nearest(&self, light: f32x4) -> u8 {
        let [red, green, blue, _] = light.to_array();
        let mut planes = [[red], [green], [blue]];
        self.to_points(Arithmetic::PLAIN, &mut planes);
        self.nearest_to_point(planes.map(|[value]| value))
    }

    /// Of entries that are equally near, it gives the first.
    #[inline(always)]
    pub fn nearest_to_point(&self, point: [f32; 3]) -> u8 {
        // The bits of floats that are not negative are in the same order as their values.
        let mut least = u64::MAX;
        for (place, entry) in (0..).zip(&self.entries) {
            least = least.min(u64::from(squared_distance(entry.point, point).to_bits()) << 8 | place);
        }
        least as u8
    }
}
