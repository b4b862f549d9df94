//! A palette's colours as they are matched and mixed, and the dither that has no kernel.

use crate::picture::colour::{linear_of, luminance_of, stored_of, to_lab};
use crate::picture::{Arithmetic, Colour, Palette};
use crate::render::stack::choice::Metric;
use crate::render::stack::native::batch::{HalfPixel, half, of_half};
use crate::render::stack::native::pixels::{channel, word};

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
    entries: Vec<PaletteEntry>,
    metric: Metric,
    /// For `Metric::Lightness`, the lightness that black becomes.
    darkest: f32,
    /// For `Metric::Lightness`, how much a lightness is scaled so that white becomes the lightest colour.
    spread: f32,
    /// How strongly a dither mixes colours, from 0 to 1.
    strength: f32,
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

    /// Floyd and Steinberg's dither, along each row in turn and back along the next. A channel of `pixels` times
    /// `scale` runs to 255.
    pub fn diffuse(&self, pixels: &mut [HalfPixel], width: usize, scale: f32) {
        // The errors of a row have a place to spare at each end, so that of pixel `x` is at `x + 1`.
        let mut errors = vec![[0.0; 3]; width + 2];
        for (y, row) in pixels.chunks_mut(width).enumerate() {
            let mut below = vec![[0.0; 3]; width + 2];
            for step in 0..width {
                let x = if y % 2 == 0 { step } else { width - 1 - step };
                let (behind, ahead) = if y % 2 == 0 { (x, x + 2) } else { (x + 2, x) };
                let opacity = of_half(row[x][3].into()) * scale / 255.0;
                let colour =
                    [0, 1, 2].map(|n| (of_half(row[x][n].into()) * scale / opacity).clamp(0.0, 255.0));
                let light = self.light_of(colour);
                // Without a bound, a colour that the palette cannot mix would bleed far into its neighbours.
                let wanted = [0, 1, 2].map(|n| (light[n] + errors[x + 1][n]).clamp(-1.0, 1.25));
                let nearest = self.nearest(wanted);
                // What cannot be seen must not tint what can.
                let weight = if opacity < 1e-3 { 0.0 } else { self.strength / 16.0 };
                for n in 0..3 {
                    row[x][n] = half(channel(nearest.packed(), n) * opacity / scale) as u16;
                    let error = (wanted[n] - nearest.light[n]) * weight;
                    errors[ahead][n] += 7.0 * error;
                    below[behind][n] += 3.0 * error;
                    below[x + 1][n] += 5.0 * error;
                    below[ahead][n] += error;
                }
            }
            errors = below;
        }
    }

    fn light_of(&self, colour: [f32; 3]) -> [f32; 3] {
        match self.metric {
            Metric::Lightness => {
                let lightness = self.darkest + self.spread * to_lab(colour)[0];
                [luminance_of(Arithmetic::PLAIN, lightness), 0.0, 0.0]
            }
            _ => colour.map(|channel| linear_of(Arithmetic::PLAIN, channel)),
        }
    }

    fn nearest(&self, light: [f32; 3]) -> &PaletteEntry {
        let colour = light.map(|light| stored_of(Arithmetic::PLAIN, light.clamp(0.0, 1.0)));
        let point = match self.metric {
            Metric::Lab => to_lab(colour),
            Metric::Rgb => colour,
            Metric::Lightness => [to_lab([colour[0]; 3])[0], 0.0, 0.0],
        };
        let distance = |entry: &&PaletteEntry| {
            (0..3).map(|n| (entry.point[n] - point[n]).powi(2)).sum::<f32>().to_bits()
        };
        self.entries.iter().min_by_key(distance).unwrap_or(&self.entries[0])
    }
}
