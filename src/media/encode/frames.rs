//! The frames that an encoder is given, and the forms in which it stores their pixels.

use crate::picture::{Image, Size};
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

/// Red, green and blue, as the window shows them.
pub fn over_black(picture: &Image) -> Vec<u8> {
    let shown = |channel: u8, alpha: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
    let pixels = picture
        .pixels
        .iter()
        .map(|&[red, green, blue, alpha]| [red, green, blue].map(|channel| shown(channel, alpha)));
    pixels.collect::<Vec<_>>().into_flattened()
}
