//! The looks that are built in.

use std::sync::LazyLock;

use super::choice::{Border, CellShape, Dither, GrainKind, HeightSource, Material, Shape};
use super::look::{CellStyle, Look, Stage};
use super::stages::blur::Blur;
use super::stages::feedback::Feedback;
use super::stages::glow::Glow;
use super::stages::gradient_map::GradientMap;
use super::stages::grain::Grain;
use super::stages::palette::Matching;
use super::stages::pixel_size::PixelSize;
use super::stages::relief::Relief;
use super::stages::scan_lines::ScanLines;
use super::stages::sharpen::Sharpen;
use super::stages::tone::Tone;
use super::stages::vignette::Vignette;
use super::stages::warp::Warp;
use super::theme::Theme;
use crate::picture::{Colour, Curve, Gradient, Palette};

/// Each built-in look with its name.
pub fn built_in_looks() -> impl Iterator<Item = (&'static str, Look)> {
    static LOOKS: LazyLock<Vec<(&str, Look)>> = LazyLock::new(looks);
    LOOKS.iter().cloned()
}

/// The look of the opening scene, until the user has chosen one.
pub fn opening_look() -> Look {
    built_in_looks().find(|(name, _)| *name == "enamel").map(|(_, look)| look).unwrap_or_default()
}

/// Themes and glow leave a photo alone, so most looks add something for it.
fn looks() -> Vec<(&'static str, Look)> {
    use CellShape::{Blob, Dot, Liquid, Rounded, Square};
    let lined = |look: Look| Look { grid_lines: true, ..look };
    let spinning = |shape: Shape, spin: f32| Warp { spin, ..Warp::of_shape(shape) };
    let mut arcade = cells("electric", Square, 0.0);
    arcade.theme.background = Colour::default();
    vec![
        ("aurora", Look::default()),
        (
            "ember",
            cells("flame", Liquid, 0.0)
                .with(Glow { strength: 1.6, radius: 3.0 })
                .with(vignette(0.5))
                .with(Tone { strength: 0.4, chroma: 1.15, ..tone("Contrast") })
                .with(for_photos("fire")),
        ),
        (
            "neon",
            cells("argon", Dot, 0.1)
                .with(Glow { strength: 2.2, radius: 2.0 })
                .with(Tone { strength: 1.0, chroma: 1.2, ..tone("Straight") })
                .with(for_photos("electric")),
        ),
        ("ink", cells("paper", Liquid, 0.0).with(for_photos("paper")).with(paper(0.5))),
        (
            "enamel",
            themed("lagoon", Liquid, 0.0)
                .with(relief(Material::Gloss, HeightSource::Trails))
                .with(vignette(0.4)),
        ),
        (
            "papercut",
            themed("coral", Liquid, 0.0)
                .with(Relief {
                    bevel: 0.1,
                    depth: 0.8,
                    shadow: 0.6,
                    ..relief(Material::Matt, HeightSource::Trails)
                })
                .with(paper(0.4)),
        ),
        ("contour", themed("dusk", Liquid, 0.0)),
        (
            "bullion",
            themed("velvet", Liquid, 0.0)
                .with(relief(Material::Metal, HeightSource::Cells))
                .with(Glow { strength: 0.5, radius: 2.0 })
                .with(vignette(0.6)),
        ),
        (
            "dew",
            cells("mint", Liquid, 0.0)
                .with(photo_ramp(&[0x082c3e, 0x15789c, 0x7fd0d4, 0xf2faf5]))
                .with(Relief { bevel: 0.3, shadow: 0.35, ..relief(Material::Glass, HeightSource::Cells) }),
        ),
        (
            "beads",
            cells("candy", Dot, 0.04).with(Relief {
                bevel: 0.28,
                depth: 1.3,
                ..relief(Material::Gloss, HeightSource::Cells)
            }),
        ),
        (
            "plaster",
            cells("chalk", Liquid, 0.0)
                .with(photo_ramp(&[0x453e35, 0x9d9384, 0xdcd5c6, 0xfaf7ef]))
                .with(Relief {
                    light_height: 25.0,
                    shadow: 0.45,
                    ..relief(Material::Matt, HeightSource::Trails)
                })
                .with(paper(0.3)),
        ),
        (
            "bricks",
            cells("slate", Rounded, 0.06).with(Relief {
                bevel: 0.1,
                depth: 2.0,
                shadow: 0.7,
                ..relief(Material::Matt, HeightSource::Age)
            }),
        ),
        (
            "risograph",
            cells("poster", Dot, 0.0)
                .with(PixelSize { rows: 400.0 })
                .with(palette("five-inks", Dither::BlueNoise)),
        ),
        (
            "handheld",
            cells("lcd", Square, 0.0)
                .with(PixelSize { rows: 240.0 })
                .with(handheld_tone())
                .with(palette("game-boy", Dither::Bayer)),
        ),
        (
            "arcade",
            arcade
                .with(Glow { strength: 0.8, radius: 3.0 })
                .with(PixelSize { rows: 240.0 })
                .with(palette("pico-8", Dither::Bayer)),
        ),
        ("blueprint", lined(cells("navy", Rounded, 0.16)).with(for_photos("navy")).with(vignette(0.35))),
        (
            "planet",
            cells("earth", Liquid, 0.0)
                .with(spinning(Shape::Globe, 8.0))
                .with(Glow { strength: 0.5, radius: 2.0 }),
        ),
        (
            "ring",
            cells("fire", Blob, 0.0)
                .with(spinning(Shape::Torus, 6.0))
                .with(Glow { strength: 1.3, radius: 3.0 }),
        ),
        (
            "mandala",
            cells("gold", Liquid, 0.1)
                .with(Warp { mirrors: 8.0, ..Warp::of_shape(Shape::Kaleidoscope) })
                .with(Glow { strength: 1.2, radius: 2.0 })
                .with(vignette(0.7)),
        ),
        (
            "whirlpool",
            cells("ocean", Dot, 0.0)
                .with(Warp { twist: 280.0, radius: 1.5, border: Border::Mirror, ..Warp::default() })
                .with(Glow { strength: 0.9, radius: 2.0 })
                .with(vignette(0.5)),
        ),
        (
            "wormhole",
            cells("electric", Rounded, 0.1)
                .with(spinning(Shape::Tunnel, 4.0))
                .with(Glow { strength: 1.4, radius: 2.5 }),
        ),
        (
            "nebula",
            cells("polar", Dot, 0.1)
                .with(Warp::of_shape(Shape::LittlePlanet))
                .with(Glow { strength: 2.4, radius: 3.5 }),
        ),
        ("atlas", cells("chart", Liquid, 0.0).with(Warp::of_shape(Shape::WinkelTripel))),
        (
            "terminal",
            cells("phosphor", Rounded, 0.12)
                .with(Warp { bulge: 0.25, ..Warp::of_shape(Shape::Fisheye) })
                .with(Glow { strength: 1.8, radius: 2.0 })
                .with(vignette(0.75))
                .with(ScanLines { strength: 0.4, lines: 240.0 }),
        ),
        ("comet", comet()),
        (
            "vivid",
            cells("poster", Rounded, 0.1).with(Sharpen::default()).with(Tone {
                strength: 0.55,
                chroma: 1.4,
                ..tone("Contrast")
            }),
        ),
        (
            "noir",
            cells("plain", Blob, 0.0)
                .with(Sharpen { amount: 0.5, radius: 1.5 })
                .with(Tone { strength: 1.0, chroma: 0.0, ..tone("Contrast") })
                .with(vignette(0.7))
                .with(Grain::default()),
        ),
        ("faded", faded()),
        (
            "cyanotype",
            cells("navy", Blob, 0.0)
                .with(Tone { strength: 0.4, chroma: 1.0, ..tone("Contrast") })
                .with(palette("prussian", Dither::BlueNoise)),
        ),
        ("newsprint", newsprint()),
        ("teaching", lined(cells("classroom", Rounded, 0.14))),
    ]
}

/// A filter that gives photos the colours of a built-in theme.
fn for_photos(theme: &str) -> GradientMap {
    GradientMap { colours: Theme::named(theme).unwrap_or_default().ramp(), on_cells: false }
}

/// A filter that gives photos these colours, from dark to light. It is for a theme that has no dark colour of its own.
fn photo_ramp(colours: &[u32]) -> GradientMap {
    GradientMap { colours: Gradient::even(colours), on_cells: false }
}

/// As `cells`, for a look whose theme also colours photos.
pub(super) fn themed(theme: &str, shape: CellShape, gap: f32) -> Look {
    cells(theme, shape, gap).with(for_photos(theme))
}

pub(super) fn relief(material: Material, height: HeightSource) -> Relief {
    Relief { material, height, ..Relief::default() }
}

pub(super) fn paper(amount: f32) -> Grain {
    Grain { amount, texture: GrainKind::Paper, ..Grain::default() }
}

/// An old print: a haze, no true black, and little colour.
fn faded() -> Look {
    let mut look = cells("gold", CellShape::Rounded, 0.1);
    look.stages.push(Stage { mix: 0.3, ..Stage::new(Blur { radius: 1.2 }) });
    look.with(Tone { strength: 1.0, chroma: 0.6, hue: 8.0, ..tone("Matte") }).with(vignette(0.35))
}

fn newsprint() -> Look {
    let inks = Palette::try_from(vec![Colour::hex(0x1c1b20), Colour::hex(0xf1ebdc)]).unwrap_or_default();
    cells("paper", CellShape::Dot, 0.0)
        .with(Sharpen { amount: 1.2, radius: 0.8 })
        .with(PixelSize { rows: 360.0 })
        .with(Matching::of_palette(inks, Dither::Bayer))
}

fn comet() -> Look {
    let mut look = cells("polar", CellShape::Dot, 0.15);
    look.theme.trail_length = 0.0;
    look.theme.ages = Gradient::even(&[0xffc861, 0xff7a8a, 0x6cd0ff]);
    look.with(Feedback { persistence: 0.82, zoom: 0.9, turn: 0.25, rise: 0.0 })
        .with(Glow { strength: 1.8, radius: 2.5 })
}

/// The theme's own greens must reach the ends of the ramp.
fn handheld_tone() -> Tone {
    Tone { curve: Curve { points: vec![[16.0, 0.0], [66.0, 100.0]] }, ..Tone::default() }
}

/// A look with a built-in theme and this style of cell, without grid lines or stages.
pub(super) fn cells(theme: &str, shape: CellShape, gap: f32) -> Look {
    Look {
        grid_lines: false,
        theme: Theme::named(theme).unwrap_or_default(),
        cells: CellStyle { shape, gap, ..CellStyle::default() },
        ..Look::default()
    }
}

pub(super) fn vignette(strength: f32) -> Vignette {
    Vignette { strength, radius: 0.55, ..Vignette::default() }
}

/// The default tone, with the preset curve of this name.
pub(super) fn tone(curve: &str) -> Tone {
    let curve = match Curve::PRESETS.iter().find(|(name, _)| *name == curve) {
        Some((_, points)) => Curve { points: points.to_vec() },
        None => Curve::default(),
    };
    Tone { curve, ..Tone::default() }
}

pub(super) fn palette(name: &str, dither: Dither) -> Matching {
    Matching::of_palette(Palette::named(name).unwrap_or_default(), dither)
}
