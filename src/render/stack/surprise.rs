//! Random looks, from parts that are known to suit each other.

use fastrand::Rng;

use super::choice::{Border, CellShape, Dither, HeightSource, Material, Shape};
use super::look::Look;
use super::presets::{cells, palette, paper, relief, themed, tone, vignette};
use super::stages::feedback::Feedback;
use super::stages::glow::Glow;
use super::stages::pixel_size::PixelSize;
use super::stages::relief::Relief;
use super::stages::scan_lines::ScanLines;
use super::stages::tone::Tone;
use super::stages::warp::Warp;

/// A random look. At most one stage moves the picture, by a warp or by feedback, and one treatment finishes it.
pub fn surprise(random: &mut Rng) -> Look {
    if random.u8(..5) < 2 {
        return sculpted(random);
    }
    let theme =
        pick(random, ["polar", "fire", "electric", "ocean", "gold", "phosphor", "paper", "poster", "chart"]);
    let shape = pick(random, [CellShape::Liquid, CellShape::Liquid, CellShape::Dot, CellShape::Rounded]);
    let gap = pick(random, [0.0, 0.1, 0.2]);
    let mut look = cells(theme, shape, gap);
    let is_dark = !look.theme.background.is_light();
    look = match random.u8(..6) {
        0..3 => look.with(warp(random)),
        3 if is_dark => {
            look.theme.trail_length = 0.0;
            look.with(Feedback {
                zoom: pick(random, [-1.0, 0.8, 1.5]),
                turn: pick(random, [-0.6, 0.0, 0.6]),
                ..Feedback::default()
            })
        }
        _ => look,
    };
    if is_dark {
        let strength = pick(random, [0.8, 1.4, 2.2]);
        let radius = pick(random, [1.5, 2.5, 4.0]);
        look = look.with(Glow { strength, radius });
    }
    let hue = random.i32(-12..=12) as f32 * 15.0;
    let turned = Tone { strength: 0.3, chroma: 1.15, hue, ..tone("Contrast") };
    match random.u8(..6) {
        0 if is_dark => {
            let ramp = palette(pick(random, ["sunset", "amber", "prussian", "sepia"]), Dither::Bayer);
            look.with(PixelSize { rows: pick(random, [200.0, 270.0]) }).with(ramp)
        }
        1 if is_dark => look.with(turned).with(ScanLines::default()),
        _ if is_dark => look.with(vignette(0.55)).with(turned),
        _ => look.with(turned),
    }
}

/// Cells in relief, on a ground that is light enough to show their shadows.
fn sculpted(random: &mut Rng) -> Look {
    let theme =
        pick(random, ["lagoon", "velvet", "coral", "mint", "dusk", "candy", "slate", "navy", "poster"]);
    let shape = pick(random, [CellShape::Liquid, CellShape::Liquid, CellShape::Dot, CellShape::Rounded]);
    let material = pick(random, [Material::Matt, Material::Gloss, Material::Metal, Material::Glass]);
    let height = pick(random, [HeightSource::Cells, HeightSource::Trails]);
    let light_angle = random.i32(2..=10) as f32 * 15.0;
    let look = themed(theme, shape, 0.05).with(Relief {
        light_angle,
        bevel: pick(random, [0.12, 0.25, 0.35]),
        ..relief(material, height)
    });
    if look.theme.background.is_light() { look.with(paper(0.4)) } else { look.with(vignette(0.5)) }
}

fn warp(random: &mut Rng) -> Warp {
    let shapes = [
        Shape::Swirl,
        Shape::Fisheye,
        Shape::Kaleidoscope,
        Shape::Kaleidoscope,
        Shape::Tunnel,
        Shape::Globe,
        Shape::LittlePlanet,
    ];
    Warp {
        twist: pick(random, [-300.0, -150.0, 150.0, 300.0]),
        radius: 1.6,
        mirrors: pick(random, [5.0, 6.0, 8.0, 12.0]),
        spin: pick(random, [0.0, 3.0, -3.0]),
        border: Border::Mirror,
        ..Warp::of_shape(pick(random, shapes))
    }
}

fn pick<T: Copy, const N: usize>(random: &mut Rng, choices: [T; N]) -> T {
    choices[random.usize(..N)]
}
