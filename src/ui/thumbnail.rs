//! A pattern as a small white-on-clear texture.

use egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};

use crate::life::Clip;

/// Draws `clip` at most `longest_side` pixels wide and high. A pixel is one cell where that fits, and otherwise a
/// square of cells.
pub fn thumbnail(context: &Context, clip: &Clip, longest_side: u64) -> TextureHandle {
    let area = clip.area();
    let cells_per_pixel = (area.width().max(area.height()) as u64).div_ceil(longest_side);
    let pixel = |cells: i64| (cells as u64 / cells_per_pixel) as usize;
    let size = [pixel(area.width() - 1) + 1, pixel(area.height() - 1) + 1];
    let mut image = ColorImage::filled(size, Color32::TRANSPARENT);
    let ink = if cells_per_pixel == 1 { Color32::WHITE } else { Color32::from_white_alpha(200) };
    clip.cells().for_each_run(|run| {
        let row_start = pixel(run.start.y - area.top) * size[0];
        let left = run.start.x - area.left;
        let first = row_start + pixel(left);
        let last = row_start + pixel(left + run.length - 1);
        image.pixels_mut()[first..=last].fill(ink);
    });
    let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
    context.load_texture("pattern", image, options)
}
