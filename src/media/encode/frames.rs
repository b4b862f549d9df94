//! The frames that an encoder is given, and the forms in which it stores their pixels.

use crate::media::TimedFrame;
use crate::memory::share_of_budget;
use crate::picture::{Colour, Image, Rgba, Size, pixel_count};
use crate::task::in_order;

/// A frame that is being encoded may be held three times over, beside its indices and its compressed form.
const ENCODING_BYTES_PER_PIXEL: usize = 16;

/// Makes each frame when it is asked for. An error, such as being cancelled, leaves the old file as it was.
pub type Frames<'a> = &'a mut dyn Iterator<Item = anyhow::Result<TimedFrame>>;

pub fn first(frames: Frames<'_>) -> anyhow::Result<TimedFrame> {
    frames.next().unwrap_or_else(|| Err(anyhow::anyhow!("there is no frame")))
}

/// A pixel as the window shows it.
#[inline(always)]
pub fn over_black([red, green, blue, alpha]: Rgba) -> [u8; 3] {
    let shown = |channel: u8| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
    [shown(red), shown(green), shown(blue)]
}

/// Lays a picture over black, for formats that have no alpha.
pub fn flatten(picture: &mut Image) {
    if picture.has_alpha() {
        for pixel in &mut picture.pixels {
            *pixel = Colour(over_black(*pixel)).opaque();
        }
    }
}

/// Has `encode` work on several frames at once, and gives what it makes of each to `write`, in order.
pub fn encode_each<T: Send, R: Send>(
    size: Size,
    frames: impl Iterator<Item = anyhow::Result<T>>,
    encode: impl Fn(T) -> anyhow::Result<R> + Sync,
    mut write: impl FnMut(R) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // A batch may save several films at once, so one film takes only a part of the budget.
    let share = 4.0 * share_of_budget(ENCODING_BYTES_PER_PIXEL * pixel_count(size));
    in_order(frames.map(|frame| Ok((frame?, share))), encode, |encoded| write(encoded?))
}
