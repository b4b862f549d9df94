//! The frames that an encoder is given, and the forms in which it stores their pixels.

use crate::picture::{Image, Rgba, Size};
use crate::render::Look;

/// Makes the next frame. An error, such as being cancelled, leaves the old file as it was.
pub type NextFrame<'a> = &'a mut dyn FnMut() -> anyhow::Result<Image>;

pub struct Frames<'a, 'next> {
    pub size: Size,
    pub count: u32,
    pub a_second: u16,
    pub look: &'a Look,
    pub next: NextFrame<'next>,
}

/// A pixel as the window shows it.
pub fn over_black([red, green, blue, alpha]: Rgba) -> [u8; 3] {
    [red, green, blue].map(|channel| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8)
}

/// Three bytes for each pixel, in the picture's own memory.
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
