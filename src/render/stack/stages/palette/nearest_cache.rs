//! Remembers which colour of a palette is nearest throughout each small box of light.

use wide::{f32x4, i32x4};

use super::targets::Targets;
use crate::picture::Arithmetic;
use crate::picture::colour::squared_distance;

/// Light is lifted by this before its float is cut to a few bits. The boxes are then smallest near black, as the eye's
/// steps are.
const LIFT: f32 = 1.0 / 64.0;
/// The doublings from `LIFT` to just under 2.
const OCTAVES: usize = 7;
/// Each corner of a box must be clear of every border by this share of the box's diagonal. That covers the bend of Lab
/// within the box.
const MARGIN_PER_DIAGONAL: f32 = 0.03;
/// The further distance from a border, and share of a squared distance, that cover the rounding of floats.
const ROUNDING_MARGIN: f32 = 0.02;
const ROUNDING_SHARE: f32 = 2e-6;

// What is known of a box, as one number. Below `UNKNOWN` it is the place of the nearest entry.
const UNKNOWN: u32 = 256;
/// More than two colours may be the nearest somewhere in the box.
const CROWDED: u32 = 257;
/// The numbers from this one on stand for the items of `NearestCache::borders`.
const FIRST_BORDER: u32 = 258;

/// The one border that crosses a box, as a plane through the cube of light.
#[derive(Clone, Copy)]
struct Border {
    /// The entries on its negative and its positive side.
    places: [u8; 2],
    /// The factors of red, green and blue, and a constant. Their sum is within 1 of 0 where the plane cannot be trusted.
    plane: [f32; 4],
}

enum BoxContents {
    One(u8),
    Two(Border),
    Crowded,
}

/// Gives the same answers as `Targets::nearest`, mostly by one look-up.
///
/// Converting a light to Lab takes far longer than all else in a dither, and each pixel must wait for the one before.
/// So the cube of light is cut into boxes. When a box is first met, its corners are tried, and if one colour is clearly
/// the nearest at all of them it answers for the whole box. If two share it, a plane parts them. Any other light is
/// worked out in full.
pub struct NearestCache<'a> {
    targets: &'a Targets,
    /// The leading bits of a float's fraction that tell boxes apart.
    fraction_bits: u32,
    boxes: Vec<u32>,
    borders: Vec<Border>,
}

impl<'a> NearestCache<'a> {
    /// A cache for a picture of so many pixels. A larger one repays smaller boxes, of which fewer are divided.
    pub fn new(targets: &'a Targets, pixels: usize) -> Self {
        let fraction_bits = if pixels < 1 << 21 { 3 } else { 4 };
        Self {
            targets,
            fraction_bits,
            boxes: vec![UNKNOWN; (OCTAVES << fraction_bits).pow(3)],
            borders: Vec::new(),
        }
    }

    /// The place of the entry that is nearest to a light. Its fourth lane is ignored.
    #[inline(always)]
    pub fn nearest(&mut self, light: f32x4) -> u8 {
        let light = light.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
        let bits: i32x4 = bytemuck::cast(light + LIFT);
        let steps = (bits - i32x4::splat(LIFT.to_bits().cast_signed())) >> self.dropped_bits();
        let [red, green, blue, _] = steps.to_array().map(|step| step as u32 as usize);
        let side = OCTAVES << self.fraction_bits;
        let index = red * (side * side) + (green * side + blue);
        match u8::try_from(self.boxes[index]) {
            Ok(place) => place,
            Err(_) => self.work_out(index, light),
        }
    }

    #[inline(always)]
    fn dropped_bits(&self) -> u32 {
        f32::MANTISSA_DIGITS - 1 - self.fraction_bits
    }

    #[inline(never)]
    fn work_out(&mut self, index: usize, light: f32x4) -> u8 {
        match self.boxes[index] {
            UNKNOWN => self.examine(index),
            CROWDED => {}
            border => {
                let Border { places, plane } = self.borders[(border - FIRST_BORDER) as usize];
                let [red, green, blue, _] = light.to_array();
                let side = (plane[0] * red + plane[1] * green) + (plane[2] * blue + plane[3]);
                if side.abs() > 1.0 {
                    return places[usize::from(side > 0.0)];
                }
            }
        }
        self.targets.nearest(light)
    }

    #[cold]
    fn examine(&mut self, index: usize) {
        let side = OCTAVES << self.fraction_bits;
        let edge = |step: usize| {
            (f32::from_bits(LIFT.to_bits() + ((step as u32) << self.dropped_bits())) - LIFT).min(1.0)
        };
        let steps = [index / (side * side), index / side % side, index % side];
        self.boxes[index] = match contents_of(self.targets, steps.map(|step| [edge(step), edge(step + 1)])) {
            BoxContents::One(place) => place.into(),
            BoxContents::Crowded => CROWDED,
            BoxContents::Two(border) => {
                self.borders.push(border);
                FIRST_BORDER + self.borders.len() as u32 - 1
            }
        };
    }
}

vectorised! {
    /// Finds which entries may be the nearest in a box, which has these least and greatest lights in each channel.
    fn contents_of(targets: &Targets, edges: [[f32; 2]; 3]) -> BoxContents {
        let mut points = [[0.0; 8]; 3];
        for axis in 0..3 {
            for n in 0..8 {
                points[axis][n] = edges[axis][n >> axis & 1];
            }
        }
        targets.to_points(Arithmetic::PLAIN, &mut points);
        let corner = |n: usize| [points[0][n], points[1][n], points[2][n]];
        let place = targets.nearest_to_point(corner(0));
        let own = &targets.entries[usize::from(place)];
        let mut longest_square: f32 = 0.0;
        let mut own_squares = [0.0; 8];
        for n in 0..8 {
            longest_square = longest_square.max(squared_distance(corner(n), corner(7 - n)));
            own_squares[n] = squared_distance(own.point, corner(n));
        }
        let margin = MARGIN_PER_DIAGONAL * longest_square.sqrt() + ROUNDING_MARGIN;
        let mut border = None;
        for (other_place, other) in (0..=u8::MAX).zip(&targets.entries) {
            let apart = squared_distance(own.point, other.point).sqrt();
            // Of two entries that are the same, the earlier always wins.
            if apart == 0.0 && other_place >= place {
                continue;
            }
            // The squares differ by twice the distance from the border, times that between the entries.
            let doubt = 2.0 * margin * apart + ROUNDING_SHARE * own_squares[0];
            let mut leads = [0.0; 8];
            let mut is_clear = true;
            for n in 0..8 {
                leads[n] = squared_distance(other.point, corner(n)) - own_squares[n];
                is_clear &= leads[n] > doubt;
            }
            if is_clear {
                continue;
            }
            if border.is_some() {
                return BoxContents::Crowded;
            }
            border = Some(Border { places: [other_place, place], plane: plane_through(leads, edges, doubt) });
        }
        border.map_or(BoxContents::One(place), BoxContents::Two)
    }
}

/// The plane that best gives these values at the corners of a box. It is scaled so that its error, with `doubt` for
/// what lies between the corners, is less than 1.
fn plane_through(values: [f32; 8], edges: [[f32; 2]; 3], doubt: f32) -> [f32; 4] {
    let sign = |n: usize, axis: usize| if n >> axis & 1 == 1 { 1.0 } else { -1.0 };
    let mean = values.iter().sum::<f32>() / 8.0;
    // How much the value rises from the middle of the box to each of its upper faces.
    let rises = [0, 1, 2].map(|axis| (0..8).map(|n| sign(n, axis) * values[n]).sum::<f32>() / 8.0);
    let fitted = |n: usize| mean + (0..3).map(|axis| sign(n, axis) * rises[axis]).sum::<f32>();
    let worst_error = (0..8).map(|n| (values[n] - fitted(n)).abs()).fold(0.0, f32::max);
    let mut plane = [0.0, 0.0, 0.0, mean];
    for (axis, [least, greatest]) in edges.into_iter().enumerate() {
        // The last box of all has no thickness.
        if greatest > least {
            plane[axis] = 2.0 * rises[axis] / (greatest - least);
            plane[3] -= plane[axis] * (least + greatest) / 2.0;
        }
    }
    plane.map(|factor| factor / (doubt + worst_error))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::{Colour, Palette};
    use crate::render::stack::choice::Metric;

    #[test]
    fn the_cache_agrees_with_working_each_light_out() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut plain_boxes = 0;
        let mut borders = 0;
        for round in 0..24 {
            let count = [2, 5, 16, 256][round % 4];
            let brightest = random.u8(20..);
            let colours: Vec<Colour> =
                (0..count).map(|_| Colour([0; 3].map(|_| random.u8(..=brightest)))).collect();
            let metric = [Metric::Lab, Metric::Rgb, Metric::Lightness][round % 3];
            let targets = Targets::new(&Palette::try_from(colours).unwrap(), metric, 1.0);
            let mut cache = NearestCache::new(&targets, 1 << (round / 12 * 30));
            for _ in 0..100_000 {
                let light = f32x4::from_array([0; 4].map(|_| (1.1 * random.f32()).powi(4) - 0.001));
                let within = light.max(f32x4::ZERO).min(f32x4::ONE);
                // The first look-up in a box is always worked out.
                cache.nearest(light);
                assert_eq!(cache.nearest(light), targets.nearest(within), "{light:?} in round {round}");
            }
            plain_boxes += cache.boxes.iter().filter(|&&known| known < UNKNOWN).count();
            borders += cache.borders.len();
        }
        assert!(plain_boxes > 100_000 && borders > 10_000, "{plain_boxes} and {borders}");
    }
}
