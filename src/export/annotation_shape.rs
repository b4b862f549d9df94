//! The shapes that annotations are made of, painted into pixels or written as SVG.

use std::io::{self, Write};
use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, PxScale, PxScaleFont, ScaleFont as _, point};

use crate::picture::{Colour, Image, Rgba, saturate};

/// The font of the interface.
static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(include_bytes!("../../assets/fonts/Inter-Regular.otf"))
        .expect("the font is bundled")
});
/// How far a baseline lies below the middle of a capital or a digit, as a share of the font's size.
const BASELINE_DROP: f32 = 0.364;

/// Something that is laid over a picture. Places and sizes are in its pixels.
pub enum AnnotationShape {
    /// A rectangle with rounded corners, which is a disc if the radius is half its side.
    Plate { centre: [f32; 2], size: [f32; 2], radius: f32, colour: Rgba },
    /// One line of lifelens's own words, which need no escaping. `size` is that of the font's em.
    Text { centre: [f32; 2], size: f32, text: String, colour: Rgba },
}

impl AnnotationShape {
    pub fn paint(&self, picture: &mut Image) {
        match *self {
            Self::Plate { centre, size, radius, colour } => {
                paint_plate(picture, centre, size, radius, colour)
            }
            Self::Text { centre, size, ref text, colour } => paint_text(picture, centre, size, text, colour),
        }
    }

    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let fill = |colour: Rgba| {
            format!(r#"fill="{}" fill-opacity="{:.2}""#, Colour::of(colour), f32::from(colour[3]) / 255.0)
        };
        match *self {
            Self::Plate { colour: [.., 0], .. } => Ok(()),
            Self::Plate { centre: [x, y], size: [width, height], radius, colour } => {
                let corner = format!(r#"x="{:.2}" y="{:.2}""#, x - width / 2.0, y - height / 2.0);
                let size = format!(r#"width="{width:.2}" height="{height:.2}""#);
                writeln!(out, r#"<rect {corner} {size} rx="{radius:.2}" {}/>"#, fill(colour))
            }
            Self::Text { centre: [x, y], size, ref text, colour } => {
                let place = format!(r#"x="{x:.2}" y="{:.2}" text-anchor="middle""#, y + BASELINE_DROP * size);
                let font = format!(r#"font-family="Inter, sans-serif" font-size="{size:.2}""#);
                writeln!(out, "<text {place} {font} {}>{text}</text>", fill(colour))
            }
        }
    }
}

pub fn text_width(text: &str, size: f32) -> f32 {
    let font = font_of(size);
    text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
}

/// The font with an em of so many pixels. ab_glyph scales by the height of a line, which is more.
fn font_of(size: f32) -> PxScaleFont<&'static FontRef<'static>> {
    let font = &*FONT;
    let line_in_ems = font.units_per_em().map_or(1.0, |em| font.height_unscaled() / em);
    font.as_scaled(PxScale::from(size * line_in_ems))
}

fn paint_plate(picture: &mut Image, centre: [f32; 2], size: [f32; 2], radius: f32, colour: Rgba) {
    let span = |axis: usize| {
        let start = centre[axis] - size[axis] / 2.0;
        start.floor() as i64..(start + size[axis]).ceil() as i64
    };
    // How far a pixel's middle lies beyond the straight part of a side.
    let beyond =
        |pixel: i64, axis: usize| (pixel as f32 + 0.5 - centre[axis]).abs() - (size[axis] / 2.0 - radius);
    for y in span(1) {
        for x in span(0) {
            let distance = beyond(x, 0).max(0.0).hypot(beyond(y, 1).max(0.0)) - radius;
            cover(picture, [x, y], colour, 0.5 - distance);
        }
    }
}

fn paint_text(picture: &mut Image, centre: [f32; 2], size: f32, text: &str, colour: Rgba) {
    let font = font_of(size);
    let mut pen = point(centre[0] - text_width(text, size) / 2.0, centre[1] + BASELINE_DROP * size);
    for letter in text.chars() {
        let glyph = font.glyph_id(letter).with_scale_and_position(font.scale, pen);
        pen.x += font.h_advance(glyph.id);
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, share| {
            cover(picture, [corner.x as i64 + i64::from(x), corner.y as i64 + i64::from(y)], colour, share);
        });
    }
}

/// Lays a colour over a `share` of one pixel, if the picture has that pixel.
fn cover(picture: &mut Image, [x, y]: [i64; 2], colour: Rgba, share: f32) {
    let [width, height] = picture.size.map(i64::from);
    let opacity = share.min(1.0) * f32::from(colour[3]) / 255.0;
    if opacity <= 0.0 || !(0..width).contains(&x) || !(0..height).contains(&y) {
        return;
    }
    let pixel = &mut picture.pixels[(y * width + x) as usize];
    let beneath = (1.0 - opacity) * f32::from(pixel[3]) / 255.0;
    let alpha = opacity + beneath;
    let mixed =
        |channel: usize| (opacity * f32::from(colour[channel]) + beneath * f32::from(pixel[channel])) / alpha;
    *pixel = [mixed(0), mixed(1), mixed(2), 255.0 * alpha].map(saturate::byte);
}
