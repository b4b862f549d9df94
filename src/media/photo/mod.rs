//! Photos, upright and in sRGB.

mod code_points;
mod decoded;
mod density;
mod heif;
mod inks;
mod jpeg;
mod profile;
mod tiff;
mod tone_map;

use std::fs::File;
use std::io::{BufRead as _, BufReader, Seek as _};
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};

pub(super) use self::code_points::CodePoints;
use self::decoded::Decoded;
pub(super) use self::decoded::damaged;
pub use self::density::Dpi;
pub(super) use self::heif::{is_animated_avif, is_heif};
pub(super) use self::profile::{FoundProfile, PIXELS_PER_TASK, Profile};
use crate::picture::{Image, MemoryNeed, Rgba, Size, pixel_count};

/// Whether a file begins as a picture does. Looks only into a plain file, because reading would empty a pipe.
pub fn holds_photo(path: &Path) -> bool {
    path.is_file() && super::read_start(path, 32).is_ok_and(|start| is_photo(&start))
}

pub(super) fn is_photo(first_bytes: &[u8]) -> bool {
    is_heif(first_bytes) || format_of(first_bytes).is_some()
}

fn format_of(first_bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(first_bytes)
        .ok()
        .filter(|format| format.reading_enabled() || *format == ImageFormat::Tiff)
}

pub fn load_photo(path: &Path) -> Result<Image> {
    let (image, _) = load_photo_with_dpi(path)?;
    Ok(image)
}

/// Reads a photo of any kind, whatever its name says, with the density at which it is meant to be printed.
pub fn load_photo_with_dpi(path: &Path) -> Result<(Image, Option<Dpi>)> {
    decode(path).with_context(|| format!("cannot open {}", path.display()))
}

/// A photo's size as its headers give it, before any turn. `None` for any other file, and for a damaged one.
pub fn photo_size(path: &Path) -> Option<Size> {
    if !path.is_file() {
        return None;
    }
    let mut file = BufReader::new(File::open(path).ok()?);
    let start = file.fill_buf().ok()?;
    match format_of(start) {
        _ if is_heif(start) => heif::size(path),
        Some(ImageFormat::Tiff) => tiff::size(file),
        Some(ImageFormat::Jpeg) => jpeg::size(file),
        Some(format) => ImageReader::with_format(file, format).into_dimensions().ok().map(Size::from),
        None => None,
    }
}

pub(super) fn decode(path: &Path) -> Result<(Image, Option<Dpi>)> {
    let mut file = BufReader::new(File::open(path)?);
    let start = file.fill_buf()?;
    let Decoded { mut picture, profile, orientation, mut dpi } = match format_of(start) {
        _ if is_heif(start) => heif::decode(path)?,
        Some(ImageFormat::Tiff) => tiff::decode(file, path)?,
        Some(ImageFormat::Jpeg) => jpeg::decode(path)?,
        Some(format) => decode_as(format, file)?,
        None => bail!("it is not a PNG, JPEG, HEIC, AVIF, WebP, GIF, BMP or TIFF picture, nor a video"),
    };
    picture.apply_orientation(orientation);
    // EXIF's last four orientations lie on their side.
    if orientation.to_exif() > 4
        && let Some(dpi) = &mut dpi
    {
        dpi.reverse();
    }
    let profile = Profile::or_warn(profile, path);
    let is_deep = picture.color().bytes_per_pixel() > picture.color().channel_count();
    if is_deep && let Some(profile) = &profile {
        let pixels = profile.convert_deep_picture(&picture)?;
        return Ok((Image { size: [picture.width(), picture.height()], pixels }, dpi));
    }
    let mut image = into_image(picture.into_rgba8());
    if let Some(profile) = profile {
        profile.convert(&mut image.pixels)?;
    }
    Ok((image, dpi))
}

/// Decodes one of the formats that the `image` crate reads.
fn decode_as(format: ImageFormat, mut file: BufReader<File>) -> Result<Decoded> {
    let file_bytes = file.get_ref().metadata()?.len();
    let png = if format == ImageFormat::Png { Some(png_info(&mut file)?) } else { None };
    let header_dpi = density::of_header(file.fill_buf()?);
    let dpi = png.as_ref().and_then(density::of_png).or(header_dpi);
    let mut reader = ImageReader::with_format(file, format);
    let mut limits = Limits::default();
    limits.max_alloc = Some((Image::MOST_PIXELS * size_of::<[u16; 4]>()) as u64);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    Image::check_size(decoder.dimensions().into()).map_err(anyhow::Error::msg)?;
    let icc = decoder.icc_profile().ok().flatten();
    let profile = match &png {
        Some(info) => Profile::of_png(info),
        None => Profile::of_optional_icc(icc.as_deref()),
    };
    let dpi = dpi.or_else(|| decoder.exif_metadata().ok().flatten().and_then(density::of_exif));
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    need_of_decoding(&decoder, format, orientation, file_bytes).check()?;
    let picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    Ok(Decoded { picture, profile, orientation, dpi })
}

/// The chunks before the pixels, most of which the `image` crate does not pass on. Rewinds the file.
pub(super) fn png_info(file: &mut BufReader<File>) -> Result<png::Info<'static>> {
    let mut decoder = png::Decoder::new(&mut *file);
    decoder.set_ignore_text_chunk(true);
    let info = decoder.read_info().map_err(damaged)?.info().clone();
    file.rewind()?;
    Ok(info)
}

pub(super) fn into_image(picture: RgbaImage) -> Image {
    let size = picture.dimensions().into();
    let pixels = match bytemuck::try_cast_vec(picture.into_raw()) {
        Ok(pixels) => pixels,
        // The vector's capacity need not be a whole number of pixels, and then it must be copied.
        Err((_, bytes)) => bytes.as_chunks().0.to_vec(),
    };
    Image { size, pixels }
}

/// The memory that decoding takes: the pixels as the file has them, and the largest of what is held beside them in
/// turn.
fn need_of_decoding(
    decoder: &impl ImageDecoder,
    format: ImageFormat,
    orientation: Orientation,
    file_bytes: u64,
) -> MemoryNeed {
    let decoded = decoder.total_bytes() as usize;
    let rgba = pixel_count(decoder.dimensions().into()) * size_of::<Rgba>();
    let scratch = match format {
        ImageFormat::Png | ImageFormat::Bmp => 0,
        // These may hold the file, and two more forms of the whole picture.
        _ => 2 * decoded.max(rgba) + file_bytes as usize,
    };
    let turned = if orientation == Orientation::NoTransforms { 0 } else { decoded };
    let converted = if decoder.color_type() == ColorType::Rgba8 { 0 } else { rgba };
    MemoryNeed::default().plus(decoded).plus(scratch.max(turned).max(converted))
}
