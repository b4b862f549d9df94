//! What is drawn over the cells: selection, ghost, preview, labels, brush, mirrors and neighbour counts.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke, StrokeKind, Ui, pos2};

use super::plate::Plate;
use super::pointer::{Drag, DragKind};
use super::toolbox::{Ghost, Toolbox};
use crate::analysis::{Forecast, Lane, Preview};
use crate::export::Annotations;
use crate::life::{Blend, Combining, Mirrors, Pattern, Point, Rect, Selection};
use crate::picture::{Rgba, Viewport};
use crate::render::Theme;
use crate::ui::style;

/// A shape is previewed cell by cell up to this size, and by its box beyond.
const MAX_SHAPE_PREVIEW_CELLS: i64 = 4096;
/// The most runs of a pattern, or rings of a search, that one frame can afford to draw.
const MAX_SHAPES: usize = 50_000;
const PREVIEW_COLOUR: Color32 = Color32::from_rgb(255, 130, 205);

/// Paints marks over one pane for one frame.
///
/// Its methods take places in cells. They are converted by the viewport that the picture was rendered with, so marks
/// stay on their cells while the camera moves. It knows nothing of warps, and must not be used over one.
pub struct Overlay {
    painter: Painter,
    view: Viewport,
    /// The picture's top-left corner in the window, in pixels.
    corner: [u32; 2],
}

impl Overlay {
    pub fn new(ui: &Ui, view: Viewport, corner: [u32; 2]) -> Self {
        Self { painter: ui.painter_at(ui.max_rect()), view, corner }
    }

    pub fn selection(&self, selection: &Selection) {
        let Some(mask) = selection.mask() else {
            self.frame(selection.area, style::ACCENT, 0.14);
            return;
        };
        self.frame(selection.area, style::ACCENT.gamma_multiply(0.35), 0.0);
        self.runs(mask, |run| self.fill(run, style::ACCENT.gamma_multiply(0.4)));
    }

    pub fn piece(&self, area: Rect) {
        self.frame(area, style::CAUTION, 0.0);
    }

    pub fn preview(&self, preview: &Preview) {
        self.runs(&preview.tracks, |run| self.fill(run, PREVIEW_COLOUR.gamma_multiply(0.16)));
        for &Lane { ship, motion, periods } in &preview.lanes {
            let from = self.rect(ship).center();
            let [dx, dy] = self.view.pixels_in([motion.dx as f64, motion.dy as f64]);
            let visible = self.painter.clip_rect();
            let length_past_edge = visible.size().length() + from.distance(visible.center());
            let step = egui::vec2(dx as f32, dy as f32) / self.painter.pixels_per_point();
            let length = periods
                .map_or(length_past_edge, |periods| (periods as f32 * step.length()).min(length_past_edge));
            let to = from + length * step.normalized();
            self.painter.line_segment([from, to], Stroke::new(1.0, PREVIEW_COLOUR.gamma_multiply(0.55)));
        }
        // Future cells are dots, so that the present ones can be seen around them.
        self.runs(&preview.cells, |run| {
            for rect in run.points().map(|cell| self.rect(Rect::spanning(cell, cell))) {
                let margin = if rect.width() >= 4.0 { rect.width() / 4.0 } else { 0.0 };
                self.painter.rect_filled(rect.shrink(margin), 0.0, PREVIEW_COLOUR);
            }
        });
    }

    /// Rings each area, large enough to be seen from afar.
    pub fn found(&self, areas: &[Rect]) {
        let rects = areas.iter().map(|&area| self.rect(area.grown(2)).expand(2.0));
        for rect in rects.filter(|rect| rect.intersects(self.painter.clip_rect())).take(MAX_SHAPES) {
            self.painter.rect_stroke(rect, 4.0, Stroke::new(1.5, style::CAUTION), StrokeKind::Outside);
        }
    }

    pub fn name(&self, area: Rect, name: &str) {
        let foot = self.rect(area.grown(1)).center_top() - egui::vec2(0.0, 2.0);
        Plate::new(&self.painter, foot, name, Color32::from_gray(200)).paint(&self.painter);
    }

    /// Rings a cell, and says above it what becomes of it.
    pub fn reason(&self, cell: Point, text: &str) {
        let around = self.rect(Rect::spanning(cell, cell).grown(1));
        self.painter.rect_stroke(around, 4.0, Stroke::new(2.0, style::CAUTION), StrokeKind::Middle);
        let galley = self.painter.layout(text.to_owned(), FontId::proportional(14.0), Color32::WHITE, 260.0);
        let padding = egui::vec2(9.0, 6.0);
        let size = galley.size() + 2.0 * padding;
        let picture = self.painter.clip_rect();
        let mut plate = Align2::CENTER_BOTTOM.anchor_size(around.center_top() - egui::vec2(0.0, 6.0), size);
        if plate.top() < picture.top() {
            plate = Align2::CENTER_TOP.anchor_size(around.center_bottom() + egui::vec2(0.0, 6.0), size);
        }
        let left = plate.left().min(picture.right() - size.x).max(picture.left());
        plate = plate.translate(egui::vec2(left - plate.left(), 0.0));
        self.painter.rect_filled(plate, 6, Color32::from_black_alpha(235));
        self.painter.galley(plate.min + padding, galley, Color32::WHITE);
    }

    pub fn painter(&self) -> &Painter {
        &self.painter
    }

    pub fn view(&self) -> &Viewport {
        &self.view
    }

    /// Calls `draw` with the visible part of each run of cells, for at most `MAX_SHAPES` of them.
    fn runs(&self, cells: &Pattern, mut draw: impl FnMut(Rect)) {
        let [first, last] = self.view.cells_shown().map(|[x, y]| Point::new(x, y));
        let shown = Rect::spanning(first, last);
        let mut count = 0;
        cells.for_each_run(|run| {
            let area = Rect::new(run.start.x, run.start.y, run.length, 1);
            if count < MAX_SHAPES
                && let Some(part) = area.intersection(shown)
            {
                count += 1;
                draw(part);
            }
        });
    }

    pub fn caret(&self, cell: Point) {
        self.frame(Rect::spanning(cell, cell), style::ACCENT, 0.4);
    }

    /// Paints the mirrors, and the drag under way or else what a click on the `hovered` cell would cover.
    pub fn tool(&self, toolbox: &Toolbox, drag: Option<&Drag>, hovered: Option<Point>) {
        if toolbox.symmetry.mirrors != Mirrors::None {
            self.mirrors(toolbox);
        }
        match (drag, hovered, toolbox.ghost()) {
            (Some(drag), ..) if let DragKind::Shape(blend) = drag.kind => {
                self.dragged_shape(drag, blend, toolbox)
            }
            (Some(drag), ..) if let DragKind::Select(how, path) = &drag.kind => {
                self.dragged_selection(drag, *how, path.as_deref())
            }
            (Some(drag), ..) if let DragKind::Pick = drag.kind => {
                self.frame(drag.span(), style::CAUTION, 0.14)
            }
            (None, Some(cell), Some(ghost)) => self.ghost(ghost, toolbox.ghost_area(ghost, cell)),
            (_, Some(cell), None) if toolbox.tool.is_freehand() => self.nib(cell, toolbox.diameter()),
            _ => {}
        }
    }

    fn mirrors(&self, toolbox: &Toolbox) {
        let cell = self.rect(Rect::spanning(toolbox.symmetry.centre, toolbox.symmetry.centre));
        let centre = if toolbox.symmetry.at_corner { cell.min } else { cell.center() };
        let visible = self.painter.clip_rect();
        let stroke = Stroke::new(1.0, style::CAUTION.gamma_multiply(0.45));
        self.painter.hline(visible.x_range(), centre.y, stroke);
        self.painter.vline(centre.x, visible.y_range(), stroke);
    }

    fn dragged_shape(&self, drag: &Drag, blend: Blend, toolbox: &Toolbox) {
        let colour = if blend == Blend::Erase { style::BAD } else { Color32::WHITE };
        let is_small = drag.first.distance(drag.latest()) <= MAX_SHAPE_PREVIEW_CELLS;
        if is_small && let Some(cells) = drag.shape(toolbox) {
            cells.for_each_run(|run| self.fill(Rect::new(run.start.x, run.start.y, run.length, 1), colour));
        } else {
            self.frame(drag.span(), colour, 0.0);
        }
    }

    /// A rectangle that replaces the selection needs no mark here, since it is the selection already.
    fn dragged_selection(&self, drag: &Drag, how: Combining, lasso: Option<&[Point]>) {
        let colour = if how == Combining::Subtract { style::BAD } else { style::ACCENT };
        if let Some(path) = lasso {
            let points = path.iter().map(|&cell| self.rect(Rect::spanning(cell, cell)).center()).collect();
            self.painter.add(Shape::closed_line(points, (1.0, colour)));
        } else if how != Combining::Replace {
            self.frame(drag.span(), colour, 0.14);
        }
    }

    /// The top-left corner of a cell in the window, in points, on a whole pixel.
    fn position(&self, cell: Point) -> Pos2 {
        let pixel = self.view.corner_of([cell.x, cell.y]);
        let points = |axis: usize| {
            ((pixel[axis].clamp(-1e6, 1e6) - 0.5).ceil() as f32 + self.corner[axis] as f32)
                / self.painter.pixels_per_point()
        };
        pos2(points(0), points(1))
    }

    /// The corners of an area in the window, clockwise from the top left. Among hexagons, an area slants.
    fn corners(&self, area: Rect) -> Vec<Pos2> {
        let Rect { left, top, right, bottom } = area;
        [(left, top), (right, top), (right, bottom), (left, bottom)]
            .map(|(x, y)| self.position(Point::new(x, y)))
            .into()
    }

    /// An area in the window, never thinner than a point. Among hexagons, it is upright around the same middle.
    pub fn rect(&self, area: Rect) -> egui::Rect {
        if self.view.is_hexagonal() {
            let corners = self.corners(area);
            let width = (corners[1].x - corners[0].x).max(1.0);
            let size = egui::vec2(width, width * area.height() as f32 / area.width() as f32);
            return egui::Rect::from_center_size(corners[0].lerp(corners[2], 0.5), size);
        }
        let min = self.position(area.corner());
        let max = self.position(Point::new(area.right, area.bottom));
        egui::Rect { min, max: max.max(min + egui::Vec2::splat(1.0)) }
    }

    fn fill(&self, area: Rect, colour: Color32) {
        if self.view.is_hexagonal() {
            self.painter.add(Shape::convex_polygon(
                self.corners(area),
                colour.gamma_multiply(0.7),
                Stroke::NONE,
            ));
            return;
        }
        self.painter.rect_filled(self.rect(area), 0.0, colour.gamma_multiply(0.7));
    }

    fn frame(&self, area: Rect, colour: Color32, opacity: f32) {
        if self.view.is_hexagonal() {
            let fill = colour.gamma_multiply(opacity);
            let stroke = Stroke::new(1.0, colour);
            self.painter.add(Shape::convex_polygon(self.corners(area), fill, stroke));
            return;
        }
        self.painter.rect(
            self.rect(area),
            0.0,
            colour.gamma_multiply(opacity),
            Stroke::new(1.0, colour),
            StrokeKind::Outside,
        );
    }

    fn ghost(&self, ghost: &Ghost, area: Rect) {
        self.frame(area, style::CAUTION.gamma_multiply(0.6), 0.1);
        let whole = egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        let tint = if ghost.has_colours() { Color32::WHITE } else { style::CAUTION };
        let mut mesh = Mesh::with_texture(ghost.texture(self.painter.ctx()).id());
        mesh.add_rect_with_uv(self.rect(area), whole, tint.gamma_multiply(0.85));
        if self.view.is_hexagonal() {
            let corners = self.corners(area);
            // A mesh has its vertices row by row, and `corners` goes clockwise.
            for (vertex, corner) in mesh.vertices.iter_mut().zip([0, 1, 3, 2]) {
                vertex.pos = corners[corner];
            }
        }
        self.painter.add(mesh);
    }

    /// Outlines the cells that a freehand tool would cover.
    fn nib(&self, cell: Point, diameter: i64) {
        let rect = self.rect(Rect::centred(diameter, diameter).translated(cell.x, cell.y));
        let stroke = Stroke::new(1.0, Color32::from_white_alpha(150));
        if diameter > 3 || self.view.is_hexagonal() {
            self.painter.circle_stroke(rect.center(), rect.width() / 2.0, stroke);
        } else if rect.width() >= 3.0 {
            self.painter.rect_stroke(rect, 0.0, stroke, StrokeKind::Inside);
        }
    }

    /// Paints a cell's count of neighbours, on green if it will be born and on red if it will die.
    pub fn forecast(&self, forecast: &Forecast, theme: &Theme) {
        let rect = self.rect(Rect::spanning(forecast.cell, forecast.cell));
        let painted =
            |[red, green, blue, alpha]: Rgba| Color32::from_rgba_unmultiplied(red, green, blue, alpha);
        let [disc, ink] = Annotations::count_colours(forecast, theme).map(painted);
        self.painter.circle_filled(rect.center(), Annotations::DISC_RADIUS * rect.width(), disc);
        // Whole sizes keep a smooth zoom from filling the font atlas.
        let font = FontId::proportional((Annotations::DIGIT_SIZE * rect.width()).round().clamp(6.0, 48.0));
        self.painter.text(rect.center(), Align2::CENTER_CENTER, forecast.neighbours, font, ink);
    }
}
