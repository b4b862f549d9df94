//! Narrowing conversions with the meaning of OpenCL's `convert_<type>_sat`: a value out of range
//! gives the nearest limit, and NaN gives 0.

/// Adding this leaves a small float's nearest whole number, ties to even, in its low bits.
const ROUNDER: f32 = 12_582_912.0;

/// The nearest byte, as OpenCL's `convert_uchar_sat_rte` gives it.
#[inline(always)]
pub fn byte(value: f32) -> u8 {
    small_index(value, 255.0) as u8
}

/// The nearest whole number from 0 to `last`, which is under 2^22. Unlike `as`, this vectorises.
#[inline(always)]
pub fn small_index(value: f32, last: f32) -> u32 {
    (within(value, 0.0, last) + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits())
}

/// Like `clamp`, but NaN gives `low`, and it takes only two instructions.
#[inline(always)]
pub fn within(value: f32, low: f32, high: f32) -> f32 {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}
