//! The colours that a theme or a palette gives the cells of a rule in colours.

use super::Theme;
use crate::life::Coloured;
use crate::picture::colour::squared_distance;
use crate::picture::{Colour, Palette};

/// Paints that stand out from a dark ground and from each other, the best first.
const FOR_DARK_GROUND: [u32; 17] = [
    0xff5d73, 0x3ec6ff, 0xffd23f, 0x4be39a, 0xb78bff, 0xff9440, 0xfdf6ec, 0xff8fd8, 0x5b7cff, 0xb6e63c,
    0x19b5a5, 0xd9a273, 0xa9d8ff, 0xd63fd0, 0xe0342b, 0x3f9d3a, 0x8e9aae,
];
const FOR_LIGHT_GROUND: [u32; 17] = [
    0xe0364a, 0x1667c9, 0xf0a800, 0x139a63, 0x7a3fc4, 0xf06a1d, 0x22252e, 0xe0509f, 0x0fa3c2, 0x84a80d,
    0x0b6660, 0x8a5a33, 0x233080, 0x8f1d6e, 0x8c1a1a, 0x2c5f1c, 0x6f7b8c,
];
/// A paint is passed over if it lies this near, in Lab, to the theme's own colour or to the ground.
const LEAST_DISTANCE: f32 = 32.0;

fn distance(first: Colour, second: Colour) -> f32 {
    squared_distance(first.lab(), second.lab()).sqrt()
}

/// A theme's paint with this index. The first is its own colour for cells, so they change little when colours are added.
pub fn paint_of_theme(theme: &Theme, index: usize) -> Colour {
    let own = theme.accent();
    let Some(index) = index.checked_sub(1) else { return own };
    let mut paints =
        if theme.background.is_light() { FOR_LIGHT_GROUND } else { FOR_DARK_GROUND }.map(Colour::hex);
    paints.sort_by_cached_key(|&paint| {
        distance(paint, own).min(distance(paint, theme.background)) < LEAST_DISTANCE
    });
    paints[index % paints.len()]
}

/// The colours of a palette as paints on this ground. A photo's paints run from dark to light, and so do those for it.
pub fn paints_of_palette(palette: &Palette, ground: Colour, photo_paints: usize) -> Vec<Colour> {
    let mut colours = palette.colours().to_vec();
    if photo_paints > 0 {
        colours.sort_by(|a, b| a.lab()[0].total_cmp(&b.lab()[0]));
        return (0..photo_paints).map(|index| colours[index * colours.len() / photo_paints]).collect();
    }
    colours.retain(|&colour| distance(colour, ground) >= LEAST_DISTANCE);
    // The most vivid come first, since a rule may have only two.
    let chroma = |colour: &Colour| colour.lab()[1].hypot(colour.lab()[2]);
    colours.sort_by(|a, b| chroma(b).total_cmp(&chroma(a)));
    colours.truncate(Coloured::MOST_COLOURS.into());
    colours
}
