//! What explains a picture in a lesson: the counts of neighbours, and the legend of its colours.

use anyhow::Result;

use super::annotation_shape::{AnnotationShape, text_width};
use crate::analysis::Forecast;
use crate::life::{Point, Rect};
use crate::picture::{Colour, Rgba, Viewport};
use crate::render::Theme;
use crate::sim::CellReader;

/// The least width of a cell, in pixels, in which a digit can be read.
const LEAST_COUNTED_ZOOM: f64 = 8.0;
/// The legend is laid out for a picture whose shorter side has so many pixels, and scaled to the real one.
const LEGEND_PICTURE_SIDE: f32 = 600.0;

/// Which annotations a still of cells carries. The window draws the same ones over its panes, in the colours and the
/// words that are given here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Annotations {
    /// Each cell shows its count of neighbours. The picture must not be warped.
    pub has_counts: bool,
    pub has_legend: bool,
}

impl Annotations {
    /// A count's disc has this radius, and its digit this size, as shares of a cell.
    pub const DISC_RADIUS: f32 = 0.4;
    pub const DIGIT_SIZE: f32 = 0.58;

    /// The colours of a count's disc and of its digit. The disc is green if the cell will be born, and red if it will
    /// die. It is clear under a theme that marks those cells itself.
    pub fn count_colours(forecast: &Forecast, theme: &Theme) -> [Rgba; 2] {
        const CLEAR: Rgba = [0; 4];
        const BLACK: Rgba = [0, 0, 0, 255];
        const WHITE: Rgba = [255; 4];
        let on_cell = |cell: Colour| [CLEAR, if cell.is_light() { BLACK } else { WHITE }];
        match (forecast.is_live, forecast.will_live) {
            (false, false) => [CLEAR, [150, 150, 150, 255]],
            (false, true) if theme.marks => on_cell(theme.born),
            (true, false) if theme.marks => on_cell(theme.dying),
            (true, true) if theme.marks => on_cell(theme.ages.at(0.0)),
            (false, true) => [[126, 224, 140, 255], BLACK],
            (true, false) => [[255, 122, 122, 255], BLACK],
            (true, true) => [[0, 0, 0, 170], WHITE],
        }
    }

    /// Each colour of a theme that marks births and deaths, with its meaning.
    pub fn legend(theme: &Theme) -> [(Colour, &'static str); 3] {
        [(theme.ages.at(0.0), "Lives on"), (theme.dying, "About to die"), (theme.born, "About to be born")]
    }

    /// Says so if the cells of this view are too small for the counts that were asked for.
    pub(super) fn remark(self, view: &Viewport) -> Option<String> {
        let is_too_small = self.has_counts && view.zoom < LEAST_COUNTED_ZOOM;
        is_too_small.then(|| "at this size the cells are too small to hold their counts".to_owned())
    }

    /// The shapes to lay over a picture of this view, from the lowest up.
    pub(super) fn shapes(
        self,
        universe: &mut dyn CellReader,
        theme: &Theme,
        view: &Viewport,
    ) -> Result<Vec<AnnotationShape>> {
        let mut shapes = Vec::new();
        if self.has_counts && view.zoom >= LEAST_COUNTED_ZOOM {
            let [first, last] = view.cells_shown().map(|[x, y]| Point::new(x, y));
            for forecast in Forecast::within(universe, Rect::spanning(first, last))? {
                shapes.extend(count_shapes(&forecast, theme, view));
            }
        }
        // From further off, a pixel is a block of cells and marks nothing.
        if self.has_legend && view.zoom >= 1.0 {
            shapes.extend(legend_shapes(theme, view));
        }
        Ok(shapes)
    }
}

fn count_shapes(forecast: &Forecast, theme: &Theme, view: &Viewport) -> [AnnotationShape; 2] {
    let centre = view.pixel_of([forecast.cell.x, forecast.cell.y], [0.5; 2]).map(|along| along as f32);
    let [disc, ink] = Annotations::count_colours(forecast, theme);
    let radius = Annotations::DISC_RADIUS * view.zoom as f32;
    let size = Annotations::DIGIT_SIZE * view.zoom as f32;
    [
        AnnotationShape::Plate { centre, size: [2.0 * radius; 2], radius, colour: disc },
        AnnotationShape::Text { centre, size, text: forecast.neighbours.to_string(), colour: ink },
    ]
}

/// A card in the top-right corner, with a swatch and a meaning in each row.
fn legend_shapes(theme: &Theme, view: &Viewport) -> Vec<AnnotationShape> {
    const CARD: Rgba = [22, 25, 33, 240];
    const INK: Rgba = [224, 228, 236, 255];
    let unit = view.size[0].min(view.size[1]) as f32 / LEGEND_PICTURE_SIDE;
    let margin = 12.0 * unit;
    let swatch = 18.0 * unit;
    let gap = 8.0 * unit;
    let text_size = 14.0 * unit;
    let rows = Annotations::legend(theme);

    let widest = rows.iter().map(|(_, meaning)| text_width(meaning, text_size)).fold(0.0, f32::max);
    let size =
        [swatch + gap + widest + 2.0 * margin, rows.len() as f32 * (swatch + gap) - gap + 2.0 * margin];
    let left = view.size[0] as f32 - margin - size[0];
    let centre = [left + size[0] / 2.0, margin + size[1] / 2.0];
    let mut shapes = vec![AnnotationShape::Plate { centre, size, radius: gap, colour: CARD }];
    for (row, (colour, meaning)) in rows.into_iter().enumerate() {
        let y = 2.0 * margin + row as f32 * (swatch + gap) + swatch / 2.0;
        let centre = [left + margin + swatch / 2.0, y];
        for (side, colour) in [(swatch, theme.background), (0.78 * swatch, colour)] {
            shapes.push(AnnotationShape::Plate {
                centre,
                size: [side; 2],
                radius: side / 5.0,
                colour: colour.opaque(),
            });
        }
        let centre = [left + margin + swatch + gap + text_width(meaning, text_size) / 2.0, y];
        shapes.push(AnnotationShape::Text { centre, size: text_size, text: meaning.to_owned(), colour: INK });
    }
    shapes
}
