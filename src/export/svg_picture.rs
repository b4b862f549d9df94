//! Cells as vector shapes, in the colours that a picture would give them. Filters work on pixels, so none applies.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use super::annotation_shape::AnnotationShape;
use super::annotations::Annotations;
use super::frames::{LeadIn, draw_frame};
use super::keying::Keying;
use crate::engine::Cancel;
use crate::formats::save_atomically;
use crate::frame::Frame;
use crate::media::Paper;
use crate::picture::{Colour, Image, Rgba, Tiling, Viewport};
use crate::render::stack::{CellShape, CellStyle};
use crate::render::{FramePlan, Look, RenderPipeline};
use crate::sim::Player;

const MOST_CELLS_IN_VIEW: f64 = (1 << 25) as f64;
/// A longer path is more than some XML readers accept in one attribute.
const MOST_RUNS_IN_A_PATH: usize = 10_000;

/// One generation as an SVG file.
///
/// The cells are first drawn as usual, at one pixel each, to learn their colours. Each colour then becomes a path
/// with the outlines of its cells. The look and the view must already have been moved to the picture's time.
pub struct SvgPicture<'a> {
    pub look: &'a Look,
    pub view: Viewport,
    /// With this, the file gives its size in millimetres and not in pixels.
    pub dpi: Option<u16>,
    pub annotations: Annotations,
    pub has_background: bool,
}

/// Cells of one colour, side by side in a row. Their place is counted from the first cell in view.
struct CellRun {
    column: u32,
    row: u32,
    length: u32,
}

impl SvgPicture<'_> {
    /// Saves the generation that comes so many `steps` of `pace` generations after the player's.
    pub fn save(
        &self,
        path: &Path,
        player: &mut Player,
        steps: u32,
        pace: u128,
        cancel: &Cancel,
    ) -> Result<()> {
        if self.look.active_stages().next().is_some() {
            log::warn!("an SVG file holds only the cells, so the look's filters are left out");
        }
        let [mut first, mut last] = self.view.cells_shown();
        if self.view.tiling.points_down(first).is_some() {
            // A triangle reaches into the columns beside its own.
            first[0] -= 1;
            last[0] += 1;
        }
        let sides = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as f64);
        ensure!(
            sides[0] * sides[1] <= MOST_CELLS_IN_VIEW && sides[0].max(sides[1]) <= Image::LONGEST_SIDE.into(),
            "a view of {}x{} cells is too large for an SVG file, which shows at most 33 million; choose a smaller one",
            sides[0],
            sides[1]
        );
        // With one pixel for each cell, the usual drawing gives the colours of ages, trails and states.
        let size = sides.map(|side| side as u32);
        let view = Viewport { zoom: 1.0, ..Viewport::fitted(size, first, last.map(|cell| cell + 1), 1.0) };
        let look = &Look { grid_lines: false, ..self.look.without_filters() };
        let frame_plan = &FramePlan::new(look, &view, player.last_rule(), 0.0).without_edge();
        let mut pipeline = RenderPipeline::native();
        let lead_in = LeadIn { look, frame_plan, steps, pace, has_echoes: true };
        lead_in.play(player, &mut pipeline, cancel, |_| Ok(()))?;
        let mut cells = Frame::image_of(|frame| {
            draw_frame(player.universe(), look, frame_plan, false, &mut pipeline, frame)
        })?;
        if !self.has_background {
            cells = Keying::new(RenderPipeline::native()).cut_out(cells, look, frame_plan)?;
        }
        let shapes = self.annotations.shapes(player.universe(), &look.theme, &self.view)?;
        save_atomically(path, |out| Ok(self.write(&cells, first, &shapes, out)?))
    }

    fn write(
        &self,
        cells: &Image,
        first: [i64; 2],
        shapes: &[AnnotationShape],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let background = self.look.theme.background;
        let [width, height] = self.view.size;
        let size = format!(r#"width="{width}" height="{height}""#);
        let outer_size = match self.dpi {
            Some(dpi) => {
                let [across, down] = Paper::printed_millimetres(self.view.size, dpi).map(rounded);
                // Whole pixels have not quite the paper's shape, and must not leave a bare sliver of it.
                format!(r#"width="{across}mm" height="{down}mm" preserveAspectRatio="xMidYMid slice""#)
            }
            None => size.clone(),
        };
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" {outer_size} viewBox="0 0 {width} {height}">"#
        )?;
        if self.has_background {
            writeln!(out, r#"<rect {size} fill="{background}"/>"#)?;
        }
        let outline = Outline::new(&self.look.cells, self.view.is_hexagonal());
        let [x, y] = self.view.pixel_of(first, [0.5; 2]);
        // Smoothing would leave a seam between squares that touch.
        let rendering = if outline.is_plain && self.view.tiling == Tiling::Squares {
            r#" shape-rendering="crispEdges""#
        } else {
            ""
        };
        writeln!(out, r#"<g transform="translate({x} {y}) scale({})"{rendering}>"#, self.view.zoom)?;
        let unit = Viewport { zoom: 1.0, ..self.view };
        for (colour, runs) in runs_by_colour(cells, background) {
            let opacity = match colour[3] {
                u8::MAX => String::new(),
                alpha => format!(r#" fill-opacity="{}""#, rounded(f64::from(alpha) / 255.0)),
            };
            for runs in runs.chunks(MOST_RUNS_IN_A_PATH) {
                write!(out, r#"<path fill="{}"{opacity} d=""#, Colour::of(colour))?;
                for &CellRun { column, row, length } in runs {
                    let cell = [first[0] + i64::from(column), first[1] + i64::from(row)];
                    if let Some(points_down) = self.view.tiling.points_down(cell) {
                        write_triangles(&unit, [column, row], length, points_down, out)?;
                        continue;
                    }
                    outline.write(unit.pixels_in([column, row].map(f64::from)), length, out)?;
                }
                writeln!(out, r#""/>"#)?;
            }
        }
        writeln!(out, "</g>")?;
        for shape in shapes {
            shape.write_svg(out)?;
        }
        writeln!(out, "</svg>")
    }
}

fn runs_by_colour(cells: &Image, background: Colour) -> BTreeMap<Rgba, Vec<CellRun>> {
    let mut runs = BTreeMap::<_, Vec<CellRun>>::new();
    for (row, pixels) in (0..).zip(cells.pixels.chunks(cells.size[0] as usize)) {
        let mut column = 0;
        for run in pixels.chunk_by(|left, right| left == right) {
            if Colour::of(run[0]) != background {
                runs.entry(run[0]).or_default().push(CellRun { column, row, length: run.len() as u32 });
            }
            column += run.len() as u32;
        }
    }
    runs
}

/// Writes a run of triangles as one outline. `unit` has columns that are one unit wide.
fn write_triangles(
    unit: &Viewport,
    [column, row]: [u32; 2],
    length: u32,
    points_down: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let first = f64::from(column);
    let last = first + f64::from(length - 1);
    // A triangle reaches a column further to each side at its base.
    let [left_top, left_foot] = if points_down { [first - 1.0, first] } else { [first, first - 1.0] };
    let [right_top, right_foot] =
        if points_down == (length % 2 == 1) { [last + 1.0, last] } else { [last, last + 1.0] };
    let [top, foot] = [-0.5, 0.5].map(|edge| rounded(unit.pixels_in([0.0, f64::from(row) + edge])[1]));
    write!(out, "M{left_top} {top}H{right_top}L{right_foot} {foot}H{left_foot}z")
}

/// One cell's shape, in cells.
struct Outline {
    /// Whether cells are squares with no gap, so that a run is one rectangle.
    is_plain: bool,
    /// Where the outline begins, from the cell's centre.
    start: [f64; 2],
    /// Path commands from there, all relative.
    path: String,
}

impl Outline {
    /// The outline of a cell in this style. A blob depends on its neighbours, and becomes a rounded cell.
    fn new(style: &CellStyle, is_hexagonal: bool) -> Self {
        let half = 0.5 - f64::from(style.gap) / 2.0;
        let radius = match style.shape {
            CellShape::Square => 0.0,
            CellShape::Rounded | CellShape::Blob | CellShape::Liquid => half / 2.0,
            CellShape::Dot => half,
        };
        let sides = if is_hexagonal { 6 } else { 4 };
        let turn = std::f64::consts::TAU / f64::from(sides);
        let half_straight = (half - radius) * (turn / 2.0).tan();
        // A point of the straight part of a side, whose outward normal has turned so many times.
        let point = |side: u32, along: f64| {
            let (sin, cos) = (turn * f64::from(side)).sin_cos();
            [half * cos - along * sin, half * sin + along * cos].map(rounded)
        };
        let offset = |from: [f64; 2], to: [f64; 2]| {
            format!("{} {}", rounded(to[0] - from[0]), rounded(to[1] - from[1]))
        };
        let mut path = String::new();
        for side in 0..sides {
            let end = point(side, half_straight);
            if half_straight > 0.0 {
                path += &format!("l{}", offset(point(side, -half_straight), end));
            }
            if radius > 0.0 {
                path += &format!(
                    "a{0} {0} 0 0 1 {1}",
                    rounded(radius),
                    offset(end, point(side + 1, -half_straight))
                );
            }
        }
        let is_plain = !is_hexagonal && radius == 0.0 && style.gap == 0.0;
        Self { is_plain, start: point(0, -half_straight), path }
    }

    fn write(&self, [x, y]: [f64; 2], length: u32, out: &mut dyn Write) -> io::Result<()> {
        if self.is_plain {
            return write!(out, "M{} {}h{length}v1h-{length}z", x - 0.5, y - 0.5);
        }
        for step in 0..length {
            let [x, y] = [x + f64::from(step) + self.start[0], y + self.start[1]].map(rounded);
            write!(out, "M{x} {y}{}z", self.path)?;
        }
        Ok(())
    }
}

/// Rounds to three decimals. Adding zero keeps the sign off a zero.
fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}
