//! sRGB and CIE Lab (D65). Polynomials stand in for powers, so that loops over pixels vectorise.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Arithmetic, Rgba, saturate};

/// Linear sRGB to XYZ, with each row divided by the white point, so that greys have no chroma.
pub const TO_XYZ: [[f32; 3]; 3] =
    [[0.433_953, 0.376_219, 0.189_828], [0.212_671, 0.715_160, 0.072_169], [0.017_758, 0.109_477, 0.872_765]];
pub const FROM_XYZ: [[f32; 3]; 3] = inverse(TO_XYZ);
/// Approximates the power 0.8, from 0.3 to 1.
const POWER_0_8: [f32; 6] =
    [0.036_177_237, 1.332_361_7, -0.788_063_8, 0.735_600_2, -0.418_027_82, 0.101_961_054];
/// Lab's cube root gives way to a line where it would be less than this. The line has the slope and offset below.
pub const KNEE: f32 = 6.0 / 29.0;
pub const KNEE_SLOPE: f32 = 1.0 / (3.0 * KNEE * KNEE);
pub const KNEE_OFFSET: f32 = 4.0 / 29.0;

// These two loops are macros, because a closure would not be compiled for the vectors of the function that it ends
// up in.
macro_rules! each_value {
    ($planes:ident, |$value:ident| $result:expr) => {
        for place in $planes.as_flattened_mut() {
            let $value = *place;
            *place = $result;
        }
    };
}

macro_rules! each_colour {
    ($planes:ident, |$colour:pat_param| $result:expr) => {
        for n in 0..$planes[0].len() {
            let $colour = [$planes[0][n], $planes[1][n], $planes[2][n]];
            [$planes[0][n], $planes[1][n], $planes[2][n]] = $result;
        }
    };
}

/// An opaque sRGB colour, written `#rrggbb`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const fn hex(rrggbb: u32) -> Self {
        let [_, red, green, blue] = rrggbb.to_be_bytes();
        Self([red, green, blue])
    }

    /// The colour of a pixel, whatever its alpha.
    pub fn of([red, green, blue, _]: Rgba) -> Self {
        Self([red, green, blue])
    }

    pub fn opaque(self) -> Rgba {
        [self.0[0], self.0[1], self.0[2], u8::MAX]
    }

    pub fn channels(self) -> [f32; 3] {
        self.0.map(f32::from)
    }

    pub fn lab(self) -> [f32; 3] {
        to_lab(self.channels())
    }

    /// Whether the colour is nearer to white than to black.
    pub fn is_light(self) -> bool {
        self.lab()[0] > 50.0
    }

    pub fn from_lab(lab: [f32; 3]) -> Self {
        let mut planes = lab.map(|value| [value]);
        planes_from_lab(Arithmetic::PLAIN, &mut planes);
        Self(planes.map(|[channel]| saturate::byte(channel)))
    }

    /// Goes a share of the way to `other`, in steps that look even.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let from = self.lab();
        let to = other.lab();
        Self::from_lab([0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex);
        value.map(Self::hex).ok_or_else(|| format!("'{text:.20}' is not a colour like #ff8800"))
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> Self {
        colour.to_string()
    }
}

/// The shares of red, green and blue in luma, by Rec. 709.
pub const LUMA_WEIGHTS: [f32; 3] = [0.2126, 0.7152, 0.0722];

/// A quick measure of lightness, from stored channels and on their scale.
#[inline(always)]
pub fn luma([red, green, blue]: [f32; 3]) -> f32 {
    LUMA_WEIGHTS[0] * red + LUMA_WEIGHTS[1] * green + LUMA_WEIGHTS[2] * blue
}

/// The square of the distance between two colours, in whichever space they are given.
#[inline(always)]
pub fn squared_distance(from: [f32; 3], to: [f32; 3]) -> f32 {
    let [x, y, z] = [from[0] - to[0], from[1] - to[1], from[2] - to[2]];
    x * x + y * y + z * z
}

/// Converts one colour, whose channels run from 0 to 255.
pub fn to_lab(channels: [f32; 3]) -> [f32; 3] {
    let mut planes = channels.map(|channel| [channel]);
    planes_to_lab(Arithmetic::PLAIN, &mut planes);
    planes.map(|[value]| value)
}

/// Converts many colours, with a plane for each channel. Short loops let the processor overlap their steps.
#[inline(always)]
pub fn planes_to_lab<const N: usize>(with: Arithmetic, planes: &mut [[f32; N]; 3]) {
    each_value!(planes, |channel| linear_of(with, channel));
    each_colour!(planes, |light| transform(with, &TO_XYZ, light));
    each_value!(planes, |value| compress(with, value));
    each_colour!(planes, |[x, y, z]| [with.mul_add(y, 116.0, -16.0), 500.0 * (x - y), 200.0 * (y - z)]);
}

/// The inverse of `planes_to_lab`. Channels are neither rounded nor clipped.
#[inline(always)]
pub fn planes_from_lab<const N: usize>(with: Arithmetic, planes: &mut [[f32; N]; 3]) {
    each_colour!(planes, |[lightness, a, b]| {
        let y = with.mul_add(lightness, 1.0 / 116.0, KNEE_OFFSET);
        let x = with.mul_add(a, 0.002, y);
        let z = with.mul_add(b, -0.005, y);
        transform(with, &FROM_XYZ, [expand(with, x), expand(with, y), expand(with, z)])
    });
    each_value!(planes, |light| stored_of(with, light));
}

/// Decodes an sRGB channel, from 0 to 255, to linear light, from 0 to 1.
#[inline(always)]
pub fn linear_of(with: Arithmetic, channel: f32) -> f32 {
    let base = with.mul_add(channel, 1.0 / (255.0 * 1.055), 0.055 / 1.055);
    let curved = base * base * with.polynomial(base.sqrt(), POWER_0_8);
    if channel > 255.0 * 0.04045 { curved } else { channel * (1.0 / (255.0 * 12.92)) }
}

/// Encodes linear light as an sRGB channel: the inverse of `linear_of`.
#[inline(always)]
pub fn stored_of(with: Arithmetic, light: f32) -> f32 {
    const OF_FOURTH_ROOT: [f32; 5] = [-16.534_628, 50.496_723, 284.932_24, -83.998_54, 20.111_308];
    if light > 0.003_130_8 {
        with.polynomial(light.sqrt().sqrt(), OF_FOURTH_ROOT)
    } else {
        light * (255.0 * 12.92)
    }
}

/// The light of a grey of this lightness.
#[inline(always)]
pub fn luminance_of(with: Arithmetic, lightness: f32) -> f32 {
    expand(with, with.mul_add(lightness, 1.0 / 116.0, KNEE_OFFSET))
}

/// Lab's response to light: a cube root, with a line near black.
#[inline(always)]
fn compress(with: Arithmetic, value: f32) -> f32 {
    const CORRECTION: [f32; 4] = [2.712_862_3, -3.244_671_6, 2.017_464, -0.485_661_5];
    // A third of the bits guesses the inverse cube root, and how far off that is says how to correct it.
    let guess = f32::from_bits(0x54a2_3400_u32.wrapping_sub((value.to_bits() >> 16) * (0x1_0000 / 3)));
    let rough = value * (guess * guess);
    let root = rough * with.polynomial(rough * guess, CORRECTION);
    if value > KNEE * KNEE * KNEE { root } else { with.mul_add(value, KNEE_SLOPE, KNEE_OFFSET) }
}

/// The inverse of `compress`.
#[inline(always)]
fn expand(with: Arithmetic, value: f32) -> f32 {
    if value > KNEE {
        value * value * value
    } else {
        with.mul_add(value, 1.0 / KNEE_SLOPE, -KNEE_OFFSET / KNEE_SLOPE)
    }
}

#[inline(always)]
fn transform(with: Arithmetic, [first, second, third]: &[[f32; 3]; 3], colour: [f32; 3]) -> [f32; 3] {
    [with.dot(*first, colour), with.dot(*second, colour), with.dot(*third, colour)]
}

const fn inverse(matrix: [[f32; 3]; 3]) -> [[f32; 3]; 3] {
    const fn cofactor(matrix: &[[f32; 3]; 3], row: usize, column: usize) -> f32 {
        let below = matrix[(row + 1) % 3];
        let last = matrix[(row + 2) % 3];
        below[(column + 1) % 3] * last[(column + 2) % 3] - below[(column + 2) % 3] * last[(column + 1) % 3]
    }
    let [a, b, c] = matrix[0];
    let determinant = a * cofactor(&matrix, 0, 0) + b * cofactor(&matrix, 0, 1) + c * cofactor(&matrix, 0, 2);
    let mut result = [[0.0; 3]; 3];
    let mut entry = 0;
    while entry < 9 {
        result[entry / 3][entry % 3] = cofactor(&matrix, entry % 3, entry / 3) / determinant;
        entry += 1;
    }
    result
}
