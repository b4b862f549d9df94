//! The dots to an inch at which a picture is meant to be printed.

use exif::{In, Tag, Value};

/// The dots to an inch, across and down.
pub type Dpi = [f64; 2];

const METRES_PER_INCH: f64 = 0.0254;
/// The numbers by which TIFF and EXIF name the unit of a resolution.
const UNIT_INCH: u32 = 2;
const UNIT_CENTIMETRE: u32 = 3;

pub fn of_png(info: &png::Info<'_>) -> Option<Dpi> {
    let dots = info.pixel_dims.filter(|dots| dots.unit == png::Unit::Meter)?;
    of_dots_a_metre([dots.xppu, dots.yppu])
}

/// Reads the density in the first bytes of a JPEG or a BMP file, which their decoders do not pass on.
pub fn of_header(bytes: &[u8]) -> Option<Dpi> {
    of_jfif_header(bytes).or_else(|| of_bmp_header(bytes))
}

fn of_jfif_header(bytes: &[u8]) -> Option<Dpi> {
    let [0xff, 0xd8, 0xff, 0xe0, _, _, b'J', b'F', b'I', b'F', 0, _, _, unit, ref rest @ ..] = *bytes else {
        return None;
    };
    let [across, down, ..] = *rest.as_chunks::<2>().0 else { return None };
    let dots = [across, down].map(|dots| f64::from(u16::from_be_bytes(dots)));
    // JFIF numbers its units one lower than TIFF does.
    of_tags(dots, u32::from(unit) + 1)
}

fn of_bmp_header(bytes: &[u8]) -> Option<Dpi> {
    let (words, _) = bytes.strip_prefix(b"BM")?.get(12..44)?.as_chunks();
    let word = |place: usize| u32::from_le_bytes(words[place]);
    // The oldest BMP header, of 12 bytes, has no density.
    let header_bytes = word(0);
    if header_bytes < 40 {
        return None;
    }
    of_dots_a_metre([word(6), word(7)])
}

pub fn of_exif(bytes: Vec<u8>) -> Option<Dpi> {
    let exif = exif::Reader::new().read_raw(bytes).ok()?;
    let dots = |tag: Tag| match &exif.get_field(tag, In::PRIMARY)?.value {
        Value::Rational(values) => values.first().map(exif::Rational::to_f64),
        _ => None,
    };
    let unit = exif.get_field(Tag::ResolutionUnit, In::PRIMARY).and_then(|unit| unit.value.get_uint(0));
    of_tags([dots(Tag::XResolution)?, dots(Tag::YResolution)?], unit.unwrap_or(UNIT_INCH))
}

/// Converts a resolution of TIFF or EXIF. Returns `None` if it has no unit of length, or is beyond belief.
pub fn of_tags(dots: [f64; 2], unit: u32) -> Option<Dpi> {
    let dpi = match unit {
        UNIT_INCH => dots,
        UNIT_CENTIMETRE => dots.map(|dots| dots * 100.0 * METRES_PER_INCH),
        _ => return None,
    };
    dpi.iter().all(|dots| (2.0..=65_535.0).contains(dots)).then_some(dpi)
}

fn of_dots_a_metre(dots: [u32; 2]) -> Option<Dpi> {
    of_tags(dots.map(|dots| f64::from(dots) / 100.0), UNIT_CENTIMETRE)
}
