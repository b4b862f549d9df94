//! A pattern as a small white-on-clear texture.

use egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};

use crate::life::{Clip, State, Transition};
use crate::render::{Theme, state_colour};

/// Draws `clip` at most `longest_side` pixels wide and high. A pixel is one cell where that fits, and otherwise a
/// square of cells.
pub fn thumbnail(context: &Context, clip: &Clip, longest_side: u64) -> TextureHandle {
    state_thumbnail(context, clip, None, longest_side)
}

/// As `thumbnail`, in the colours that the states have under a rule.
pub fn state_thumbnail(
    context: &Context,
    clip: &Clip,
    rule: Option<&Transition>,
    longest_side: u64,
) -> TextureHandle {
    let colour = |state: State| {
        let own = rule.and_then(|rule| state_colour(&Theme::default(), rule, state));
        let [red, green, blue] = own.map_or([255; 3], |colour| colour.0);
        Color32::from_rgb(red, green, blue)
    };
    let area = clip.area();
    let cells_per_pixel = (area.width().max(area.height()) as u64).div_ceil(longest_side);
    let pixel = |cells: i64| (cells as u64 / cells_per_pixel) as usize;
    let size = [pixel(area.width() - 1) + 1, pixel(area.height() - 1) + 1];
    let mut image = ColorImage::filled(size, Color32::TRANSPARENT);
    let opacity = if cells_per_pixel == 1 { 1.0 } else { 0.8 };
    let mut inks = [None; 256];
    clip.cells().for_each_run(|run| {
        let row_start = pixel(run.start.y - area.top) * size[0];
        let left = run.start.x - area.left;
        let first = row_start + pixel(left);
        let last = row_start + pixel(left + run.length - 1);
        image.pixels_mut()[first..=last].fill(
            *inks[usize::from(run.state)].get_or_insert_with(|| colour(run.state).gamma_multiply(opacity)),
        );
    });
    let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
    context.load_texture("pattern", image, options)
}
