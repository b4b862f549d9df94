//! Brings a high dynamic range, PQ or HLG, into sRGB. Pictures and videos share this one tone map.

use moxcms::ColorProfile;

use super::code_points::CodePoints;
use crate::picture::colour::stored_of;
use crate::picture::{Arithmetic, Rgba};

/// The brightness of white paper in an HDR picture, by ITU-R BT.2408. Light is measured in this unit here.
const REFERENCE_WHITE_NITS: f32 = 203.0;
const PQ_PEAK_NITS: f32 = 10_000.0;
/// HLG is shown as on the reference display of ITU-R BT.2100, which has this peak and this gamma.
const HLG_PEAK_NITS: f32 = 1000.0;
const HLG_GAMMA: f32 = 1.2;
/// Light up to here is kept as it is, and all that is brighter shares the rest of sRGB's range.
const KNEE: f32 = 0.5;
/// The shares of sRGB's primaries in luminance.
const LUMINANCE: [f32; 3] = [0.2126, 0.7152, 0.0722];
/// The tables have twelve bits, which is the most that BT.2100 stores.
const TABLE_LENGTH: usize = 1 << 12;
/// Pixels are mapped in blocks of this many, a channel at a time, which lets the compiler use vectors.
const BLOCK_PIXELS: usize = 64;

type CurveTable = [f32; TABLE_LENGTH];

/// Maps the pixels of one kind of HDR picture to sRGB.
///
/// The curve is fixed, so a video does not flicker, and no metadata about its peak is needed. It never clips:
/// reference white becomes 225, and 1,000 nits become 249. All three channels of a pixel are scaled alike, which
/// keeps its hue and saturation.
pub struct ToneMap {
    /// The light for each stored value. For HLG it is the light of the scene, from 0 to 1.
    light: Box<CurveTable>,
    /// For HLG, the factor from the scene's light to the display's, by the square root of the scene's luminance.
    display_gain: Option<Box<CurveTable>>,
    /// From the picture's primaries to those of sRGB.
    matrix: [[f32; 3]; 3],
}

impl ToneMap {
    pub fn new(points: CodePoints) -> Self {
        let matrix = points.to_icc().transform_matrix(&ColorProfile::new_srgb()).to_f32().v;
        if points.is_hlg() {
            Self { light: table(hlg_scene_light), display_gain: Some(table(hlg_display_gain)), matrix }
        } else {
            Self { light: table(pq_light), display_gain: None, matrix }
        }
    }

    pub fn apply(&self, stored: &[[u16; 4]], pixels: &mut [Rgba]) {
        for (stored, pixels) in stored.chunks(BLOCK_PIXELS).zip(pixels.chunks_mut(BLOCK_PIXELS)) {
            map_block(self, stored, pixels);
        }
    }
}

vectorised! {
    #[expect(clippy::needless_range_loop, reason = "an index over several planes is what vectorises")]
    fn map_block(map: &ToneMap, stored: &[[u16; 4]], pixels: &mut [Rgba]) {
        let arithmetic = Arithmetic::PLAIN;
        let mut planes = [[0.0; BLOCK_PIXELS]; 3];
        for (index, pixel) in stored.iter().enumerate() {
            for channel in 0..3 {
                planes[channel][index] = map.light[usize::from(pixel[channel] >> 4)];
            }
        }
        for index in 0..BLOCK_PIXELS {
            let light = [planes[0][index], planes[1][index], planes[2][index]];
            for channel in 0..3 {
                planes[channel][index] = arithmetic.dot(map.matrix[channel], light);
            }
        }
        let mut gains = [1.0; BLOCK_PIXELS];
        if let Some(display_gain) = &map.display_gain {
            for index in 0..BLOCK_PIXELS {
                let luminance = arithmetic.dot(LUMINANCE, [planes[0][index], planes[1][index], planes[2][index]]);
                let place = nearest_whole(luminance.abs().sqrt() * (TABLE_LENGTH - 1) as f32) as usize;
                gains[index] = display_gain[place.min(TABLE_LENGTH - 1)];
            }
        }
        for index in 0..BLOCK_PIXELS {
            let brightest = planes[0][index].max(planes[1][index]).max(planes[2][index]);
            gains[index] *= compression(gains[index] * brightest);
        }
        let mut bytes = [[0; BLOCK_PIXELS]; 3];
        for channel in 0..3 {
            for index in 0..BLOCK_PIXELS {
                // A colour that sRGB cannot show has a negative channel.
                let light = (gains[index] * planes[channel][index]).max(0.0);
                bytes[channel][index] = nearest_whole(stored_of(arithmetic, light)).min(255) as u8;
            }
        }
        for (index, (pixel, stored)) in pixels.iter_mut().zip(stored).enumerate() {
            *pixel = [bytes[0][index], bytes[1][index], bytes[2][index], (stored[3] >> 8) as u8];
        }
    }
}

/// The factor that brings this light below 1. The curve leaves the knee with a slope of 1, so it shows no edge.
#[inline(always)]
fn compression(light: f32) -> f32 {
    const ROOM: f32 = 1.0 - KNEE;
    let excess = (light - KNEE).max(0.0);
    (KNEE + ROOM * excess / (ROOM + excess)) / (KNEE + excess)
}

/// Rounds a small number that is not negative. Adding 2^23 leaves the whole part in the low bits of the float,
/// which vectorises where `as` does not.
#[inline(always)]
fn nearest_whole(value: f32) -> u32 {
    const SHIFT: f32 = (1 << 23) as f32;
    (value + SHIFT).to_bits() - SHIFT.to_bits()
}

/// Tabulates a function over the range from 0 to 1.
fn table(function: fn(f32) -> f32) -> Box<CurveTable> {
    Box::new(std::array::from_fn(|index| function(index as f32 / (TABLE_LENGTH - 1) as f32)))
}

/// The PQ EOTF, with the names of BT.2100, table 4.
fn pq_light(signal: f32) -> f32 {
    const M1: f32 = 2610.0 / 16384.0;
    const M2: f32 = 2523.0 / 4096.0 * 128.0;
    const C1: f32 = 3424.0 / 4096.0;
    const C2: f32 = 2413.0 / 4096.0 * 32.0;
    const C3: f32 = 2392.0 / 4096.0 * 32.0;
    let root = signal.powf(1.0 / M2);
    let share_of_peak = ((root - C1).max(0.0) / (C2 - C3 * root)).powf(1.0 / M1);
    share_of_peak * PQ_PEAK_NITS / REFERENCE_WHITE_NITS
}

/// The inverse of the HLG OETF, with the names of BT.2100, table 5.
fn hlg_scene_light(signal: f32) -> f32 {
    const A: f32 = 0.178_832_77;
    const B: f32 = 1.0 - 4.0 * A;
    const C: f32 = 0.559_910_7;
    if signal <= 0.5 { signal * signal / 3.0 } else { (((signal - C) / A).exp() + B) / 12.0 }
}

/// The HLG OOTF, as a factor.
fn hlg_display_gain(root_of_luminance: f32) -> f32 {
    let luminance = root_of_luminance * root_of_luminance;
    luminance.powf(HLG_GAMMA - 1.0) * HLG_PEAK_NITS / REFERENCE_WHITE_NITS
}
