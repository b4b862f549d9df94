//! Narrowing conversions with the meaning of OpenCL's `convert_<type>_sat`: a value out of range
//! gives the nearest limit, and NaN gives 0.

/// Adding this leaves a small float's nearest whole number, ties to even, in its low bits.
const ROUNDER: f32 = 12_582_912.0;

/// `convert_uchar_sat_rte`.
#[inline(always)]
pub fn byte(value: f32) -> u8 {
    small_index(value, 255.0) as u8
}

/// The nearest whole number from 0 to `last`, which is under 2^22. Unlike `as`, this vectorises.
#[inline(always)]
pub fn small_index(value: f32, last: f32) -> u32 {
    let positive = if value > 0.0 { value } else { 0.0 };
    (if positive < last { positive } else { last } + ROUNDER).to_bits() - ROUNDER.to_bits()
}

/// `convert_int_sat_rtn`.
#[inline(always)]
pub fn floor(value: f32) -> i32 {
    value.floor() as i32
}
