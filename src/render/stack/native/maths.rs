//! Elementary functions without calls or branches, good to about a millionth.

use std::f32::consts::{FRAC_PI_2, LN_2, LOG2_E, PI, SQRT_2, TAU};

use crate::picture::Arithmetic;
use crate::picture::saturate::{small_index, within};

/// Unlike `f32::min`, this is one instruction. If either is NaN, it gives `b`.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Unlike `f32::max`, this is one instruction. If either is NaN, it gives `b`.
#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

/// How far `value` is past the nearest whole number.
#[inline(always)]
pub fn past_whole(value: f32) -> f32 {
    value - value.round_ties_even()
}

#[inline(always)]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    let turns = past_whole(angle * (1.0 / TAU));
    let folded = min(turns.abs(), 0.5 - turns.abs());
    (sine_of_turns(folded).copysign(turns), sine_of_turns(0.25 - turns.abs()))
}

/// The sine of an angle in whole turns, for up to a quarter turn each way.
#[inline(always)]
fn sine_of_turns(turns: f32) -> f32 {
    turns * Arithmetic::PLAIN.polynomial(turns * turns, [TAU, -41.341_682, 81.602_48, -76.581_29, 39.760_723])
}

#[inline(always)]
pub fn atan2(y: f32, x: f32) -> f32 {
    const SERIES: [f32; 7] = [
        0.999_999_34,
        -0.333_263_78,
        0.198_799_07,
        -0.134_805_07,
        0.083_742_924,
        -0.036_899_47,
        0.007_825_664,
    ];
    let ratio = min(x.abs(), y.abs()) / max(max(x.abs(), y.abs()), f32::MIN_POSITIVE);
    let octant = ratio * Arithmetic::PLAIN.polynomial(ratio * ratio, SERIES);
    let quadrant = if y.abs() > x.abs() { FRAC_PI_2 - octant } else { octant };
    (if x < 0.0 { PI - quadrant } else { quadrant }).copysign(y)
}

#[inline(always)]
pub fn exp(value: f32) -> f32 {
    const POWER_OF_TWO: [f32; 6] = [1.0, LN_2, 0.240_221_07, 0.055_503_27, 0.009_676_047, 0.001_340_044_2];
    let doublings = within(value * LOG2_E, -60.0, 60.0);
    let whole = doublings.round_ties_even();
    let power_of_whole = f32::from_bits(small_index(whole + 127.0, 254.0) << 23);
    power_of_whole * Arithmetic::PLAIN.polynomial(doublings - whole, POWER_OF_TWO)
}

/// The natural logarithm of a positive value.
#[inline(always)]
pub fn ln(value: f32) -> f32 {
    // The series is about the root of 2, the middle of a mantissa's range, so the exponent gains a half.
    let doublings = (value.to_bits() >> 23) as i32 as f32 - 126.5;
    let mantissa = f32::from_bits(value.to_bits() & 0x007f_ffff | 1f32.to_bits());
    let ratio = (mantissa - SQRT_2) / (mantissa + SQRT_2);
    doublings * LN_2
        + ratio * Arithmetic::PLAIN.polynomial(ratio * ratio, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0])
}
