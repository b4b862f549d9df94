//! The dots to an inch at which a picture is meant to be printed.

use exif::{In, Tag, Value};

/// Across and down.
pub type Dpi = [f64; 2];

const METRES_PER_INCH: f64 = 0.0254;

pub fn of_png(info: &png::Info<'_>) -> Option<Dpi> {
    let dots = info.pixel_dims.filter(|dots| dots.unit == png::Unit::Meter)?;
    of_dots_a_metre([dots.xppu, dots.yppu])
}

/// From the first bytes of a JPEG or a BMP file. The decoders do not pass these on.
pub fn of_header(bytes: &[u8]) -> Option<Dpi> {
    if let [0xff, 0xd8, 0xff, 0xe0, _, _, b'J', b'F', b'I', b'F', 0, _, _, unit, a, b, c, d, ..] = *bytes {
        // JFIF numbers its units one lower than TIFF does.
        return of_tags([[a, b], [c, d]].map(|dots| u16::from_be_bytes(dots).into()), u32::from(unit) + 1);
    }
    // The oldest BMP header, of 12 bytes, has none.
    let (words, _) = bytes.strip_prefix(b"BM")?.get(12..44)?.as_chunks();
    let word = |place: usize| u32::from_le_bytes(words[place]);
    of_dots_a_metre([word(6), word(7)]).filter(|_| word(0) >= 40)
}

pub fn of_exif(bytes: Vec<u8>) -> Option<Dpi> {
    let exif = exif::Reader::new().read_raw(bytes).ok()?;
    let dots = |tag: Tag| match &exif.get_field(tag, In::PRIMARY)?.value {
        Value::Rational(values) => values.first().map(exif::Rational::to_f64),
        _ => None,
    };
    let unit = exif.get_field(Tag::ResolutionUnit, In::PRIMARY).and_then(|unit| unit.value.get_uint(0));
    of_tags([dots(Tag::XResolution)?, dots(Tag::YResolution)?], unit.unwrap_or(2))
}

/// In TIFF and EXIF, unit 2 is the inch and 3 the centimetre.
pub fn of_tags(dots: [f64; 2], unit: u32) -> Option<Dpi> {
    let dpi = match unit {
        2 => dots,
        3 => dots.map(|dots| dots * 100.0 * METRES_PER_INCH),
        _ => return None,
    };
    dpi.iter().all(|dots| (2.0..=65_535.0).contains(dots)).then_some(dpi)
}

fn of_dots_a_metre(dots: [u32; 2]) -> Option<Dpi> {
    of_tags(dots.map(|dots| f64::from(dots) / 100.0), 3)
}
