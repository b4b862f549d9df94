//! The looks that are built in.

use super::{Border, Dither, Look, Metric, Shape, Theme};
use crate::picture::{Colour, Curve, Palette};

/// Name, theme, and the filters. Themes and glow leave a photo alone, so most add something for it.
type Recipe = (&'static str, &'static str, fn(&mut Look));

const BUILT_IN: [Recipe; 16] = [
    ("aurora", "aurora", |look| look.grid_lines = true),
    ("ember", "ember", |look| {
        glow(look, 1.5, 3.0);
        tone(look, "Contrast", 0.5, 1.15);
    }),
    ("neon", "neon", |look| {
        glow(look, 1.6, 2.0);
        tone(look, "Straight", 1.0, 1.15);
    }),
    ("ink", "ink", |look| {
        glow(look, 0.5, 1.5);
        tone(look, "Matte", 0.6, 0.85);
    }),
    ("risograph", "poster", |look| {
        palette(look, "risograph", Dither::BlueNoise);
    }),
    ("handheld", "lcd", |look| {
        palette(look, "game-boy", Dither::Bayer);
        // In Lab, white is nearer to its dull dark green than to its vivid light one.
        look.palette.metric = Metric::Rgb;
    }),
    ("arcade", "neon", |look| {
        look.theme.background = Colour::default();
        glow(look, 0.8, 3.0);
        palette(look, "pico-8", Dither::Bayer);
    }),
    ("blueprint", "blueprint", |look| {
        look.grid_lines = true;
        palette(look, "cyanotype", Dither::None);
    }),
    ("planet", "earth", |look| {
        glow(look, 0.7, 2.0);
        look.warp.choose(Shape::Globe);
        look.warp.spin = 8.0;
    }),
    ("ring", "ember", |look| {
        glow(look, 1.4, 3.0);
        look.warp.choose(Shape::Torus);
        look.warp.spin = 6.0;
    }),
    ("mandala", "gold", |look| {
        glow(look, 1.1, 2.0);
        look.warp.choose(Shape::Kaleidoscope);
        look.warp.mirrors = 8.0;
    }),
    ("whirlpool", "ocean", |look| {
        glow(look, 0.8, 2.0);
        look.warp.choose(Shape::Swirl);
        (look.warp.twist, look.warp.radius, look.warp.border) = (400.0, 2.0, Border::Mirror);
    }),
    ("wormhole", "neon", |look| {
        glow(look, 1.3, 2.5);
        look.warp.choose(Shape::Tunnel);
        look.warp.spin = 4.0;
    }),
    ("nebula", "aurora", |look| {
        glow(look, 1.6, 3.0);
        look.warp.choose(Shape::LittlePlanet);
    }),
    ("atlas", "chart", |look| {
        glow(look, 0.5, 1.5);
        look.warp.choose(Shape::WinkelTripel);
    }),
    ("terminal", "phosphor", |look| {
        look.grid_lines = true;
        glow(look, 1.5, 2.0);
        look.warp.choose(Shape::Fisheye);
        look.warp.bulge = 0.35;
    }),
];

impl Look {
    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        BUILT_IN.iter().map(|&(name, theme, add_filters)| {
            let mut look =
                Self { grid_lines: false, theme: Theme::named(theme).unwrap_or_default(), ..Self::default() };
            add_filters(&mut look);
            (name, look)
        })
    }
}

fn glow(look: &mut Look, strength: f32, radius: f32) {
    (look.glow.on, look.glow.strength, look.glow.radius) = (true, strength, radius);
}

fn tone(look: &mut Look, curve: &str, strength: f32, chroma: f32) {
    let preset = Curve::PRESETS.iter().find(|preset| preset.0 == curve);
    look.tone.curve = preset.map_or_else(Curve::default, |preset| Curve { points: preset.1.to_vec() });
    (look.tone.on, look.tone.strength, look.tone.chroma) = (true, strength, chroma);
}

fn palette(look: &mut Look, name: &str, dither: Dither) {
    look.palette.colours = Palette::named(name).unwrap_or_default();
    (look.palette.on, look.palette.dither) = (true, dither);
}
