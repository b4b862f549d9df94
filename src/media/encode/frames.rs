//! The frames that an encoder is given, and the forms in which it stores their pixels.

use crate::media::TimedFrame;
use crate::picture::{Colour, Image, Rgba};

/// Makes each frame when it is asked for. An error, such as being cancelled, leaves the old file as it was.
pub type Frames<'a> = &'a mut dyn Iterator<Item = anyhow::Result<TimedFrame>>;

pub fn first(frames: Frames<'_>) -> anyhow::Result<TimedFrame> {
    frames.next().unwrap_or_else(|| Err(anyhow::anyhow!("there is no frame")))
}

/// A pixel as the window shows it.
fn over_black([red, green, blue, alpha]: Rgba) -> [u8; 3] {
    [red, green, blue].map(|channel| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8)
}

/// Lays a picture over black, for formats that have no alpha.
pub fn flatten(picture: &mut Image) {
    if picture.has_alpha() {
        for pixel in &mut picture.pixels {
            *pixel = Colour(over_black(*pixel)).opaque();
        }
    }
}

/// The picture over black, as three bytes for each pixel. They are packed into the picture's own memory, where each
/// lands at or before the place that it was read from.
pub fn into_rgb(picture: Image) -> Vec<u8> {
    let count = picture.pixels.len();
    let mut bytes = picture.pixels.into_flattened();
    for index in 0..count {
        let shown = over_black(bytes.as_chunks().0[index]);
        bytes.as_chunks_mut().0[index] = shown;
    }
    bytes.truncate(3 * count);
    bytes
}
