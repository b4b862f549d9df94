//! The numbers in a look, each with its range and its words. The panel and the file check share them.

use std::ops::RangeInclusive;

use super::{Look, Shape};

pub struct Dial {
    /// Its place in a look file.
    key: &'static str,
    pub label: &'static str,
    pub about: &'static str,
    pub range: RangeInclusive<f32>,
    pub decimals: usize,
    pub unit: &'static str,
    pub value: fn(&Look) -> f32,
    pub value_mut: fn(&mut Look) -> &mut f32,
}

impl Dial {
    pub fn check(&self, look: &Look) -> Result<(), String> {
        let value = (self.value)(look);
        if self.range.contains(&value) {
            return Ok(());
        }
        Err(format!(
            "{} is {value}, and must be from {} to {}",
            self.key,
            self.range.start(),
            self.range.end()
        ))
    }
}

macro_rules! dials {
    ($($name:ident: $part:ident.$field:ident, $label:literal, $range:expr, $decimals:literal, $unit:literal,
       $about:literal;)*) => {
        $(pub const $name: Dial = Dial {
            key: concat!(stringify!($part), ".", stringify!($field)),
            label: $label,
            about: $about,
            range: $range,
            decimals: $decimals,
            unit: $unit,
            value: |look| look.$part.$field,
            value_mut: |look| &mut look.$part.$field,
        };)*
        pub const ALL: &[Dial] = &[$($name),*];
    };
}

dials! {
    AGE_SPAN: theme.age_span, "Age span", 1.0..=250.0, 0, "", "Steps that a cell takes to reach its last colour";
    TRAIL_LENGTH: theme.trail_length, "Trail length", 0.0..=250.0, 0, "", "Steps that a dead cell takes to fade";
    GLOW_STRENGTH: glow.strength, "Brightness", 0.0..=4.0, 2, "", "How strongly cells light their surroundings";
    GLOW_RADIUS: glow.radius, "Spread", 0.5..=10.0, 1, "%", "How far the light reaches, as a share of the picture";
    SCALE: warp.scale, "Scale", 0.25..=4.0, 2, "×", "Magnifies the result";
    ANGLE: warp.angle, "Angle", -180.0..=180.0, 0, "°", "How far it is turned";
    SPIN: warp.spin, "Spin", -90.0..=90.0, 0, "°/s", "Keeps it turning";
    TWIST: warp.twist, "Twist", -720.0..=720.0, 0, "°", "How far the very middle is turned";
    RADIUS: warp.radius, "Radius", 0.2..=2.5, 2, "", "How far the swirl reaches; 1 touches the nearer edges";
    BULGE: warp.bulge, "Bulge", 0.0..=0.9, 2, "", "How much the middle is magnified";
    MIRRORS: warp.mirrors, "Mirrors", 2.0..=16.0, 0, "", "How many times the pattern repeats around the centre";
    TILT: warp.tilt, "Tilt", -90.0..=90.0, 0, "°", "Leans the top towards you";
    SHADING: warp.shading, "Shading", 0.0..=1.0, 2, "", "Light and shadow that show the depth";
    TONE_STRENGTH: tone.strength, "Strength", 0.0..=1.0, 2, "", "Blends from the original lightness to the curve";
    CHROMA: tone.chroma, "Chroma", 0.0..=3.0, 2, "×", "From grey to vivid";
    HUE: tone.hue, "Hue", -180.0..=180.0, 0, "°", "Turns every colour around the colour wheel";
    DITHER_STRENGTH: palette.dither_strength, "Grain", 0.0..=1.0, 2, "", "How strongly the dither mixes colours";
}

/// The dials that a shape reads.
pub fn of_shape(shape: Shape) -> &'static [Dial] {
    match shape {
        Shape::Swirl => &[TWIST, RADIUS, SCALE],
        Shape::Fisheye => &[BULGE, SCALE],
        Shape::Kaleidoscope => &[MIRRORS, ANGLE, SPIN, SCALE],
        Shape::Tunnel => &[ANGLE, SPIN, SHADING, SCALE],
        Shape::Torus | Shape::Globe => &[ANGLE, SPIN, TILT, SHADING, SCALE],
        _ => &[ANGLE, SPIN, SCALE],
    }
}

/// Names the first setting of a look that is out of range.
pub fn check_ranges(look: &Look) -> Result<(), String> {
    ALL.iter().try_for_each(|dial| dial.check(look))?;
    look.theme.ages.check().map_err(|fault| format!("theme.ages {fault}"))?;
    look.theme.trails.check().map_err(|fault| format!("theme.trails {fault}"))?;
    look.tone.curve.check().map_err(|fault| format!("tone.curve {fault}"))
}
