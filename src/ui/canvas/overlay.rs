//! What is drawn over the cells: selection, ghost, brush, mirrors and neighbour counts.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke, StrokeKind, Ui, pos2};

use super::pointer::{Drag, Kind};
use super::toolbox::{Ghost, Toolbox};
use crate::analysis::Forecast;
use crate::life::{Blend, Mirrors, Point, Rect};
use crate::picture::Viewport;
use crate::ui::style;

/// A shape is previewed cell by cell up to this size, and by its box beyond.
const LONGEST_PREVIEW: i64 = 4096;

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

    pub fn selection(&self, area: Rect) {
        self.frame(area, style::ACCENT, 0.14);
    }

    pub fn caret(&self, cell: Point) {
        self.frame(Rect::spanning(cell, cell), style::ACCENT, 0.4);
    }

    pub fn tool(&self, toolbox: &Toolbox, drag: Option<&Drag>, hovered: Option<Point>) {
        if toolbox.symmetry.mirrors != Mirrors::None {
            let cell = self.rect(Rect::spanning(toolbox.symmetry.centre, toolbox.symmetry.centre));
            let (centre, all) =
                (if toolbox.symmetry.at_corner { cell.min } else { cell.center() }, self.painter.clip_rect());
            let stroke = Stroke::new(1.0, style::CAUTION.gamma_multiply(0.45));
            self.painter.hline(all.x_range(), centre.y, stroke);
            self.painter.vline(centre.x, all.y_range(), stroke);
        }
        match (drag, hovered, toolbox.ghost()) {
            (Some(drag), ..) if let Kind::Shape(blend) = drag.kind => {
                let colour = if blend == Blend::Erase { style::BAD } else { Color32::WHITE };
                let is_small = drag.first.distance(drag.latest()) <= LONGEST_PREVIEW;
                match is_small.then(|| drag.shape(toolbox)).flatten() {
                    Some(cells) => cells.for_each_run(|run| {
                        self.fill(Rect::new(run.start.x, run.start.y, run.length, 1), colour)
                    }),
                    None => self.frame(drag.span(), colour, 0.0),
                }
            }
            (Some(drag), ..) if let Kind::Move { area, ghost } = &drag.kind => {
                self.ghost(ghost.as_ref(), drag.moved(*area))
            }
            (Some(drag), ..) if let Kind::Pick = drag.kind => self.frame(drag.span(), style::CAUTION, 0.14),
            (None, Some(cell), Some(ghost)) => self.ghost(Some(ghost), toolbox.ghost_area(ghost, cell)),
            (_, Some(cell), None) if toolbox.tool.is_freehand() => self.nib(cell, toolbox.diameter()),
            _ => {}
        }
    }

    fn position(&self, cell: Point) -> Pos2 {
        let pixel = self.view.corner_of([cell.x, cell.y]);
        let points = |axis: usize| {
            ((pixel[axis].clamp(-1e6, 1e6) - 0.5).ceil() as f32 + self.corner[axis] as f32)
                / self.painter.pixels_per_point()
        };
        pos2(points(0), points(1))
    }

    /// Clockwise from the top left. Among hexagons, an area slants.
    fn corners(&self, area: Rect) -> Vec<Pos2> {
        let Rect { left, top, right, bottom } = area;
        [(left, top), (right, top), (right, bottom), (left, bottom)]
            .map(|(x, y)| self.position(Point::new(x, y)))
            .into()
    }

    /// Never thinner than a point. Among hexagons, it is upright around the same middle.
    fn rect(&self, area: Rect) -> egui::Rect {
        if self.view.is_hexagonal {
            let corners = self.corners(area);
            let width = (corners[1].x - corners[0].x).max(1.0);
            let size = egui::vec2(width, width * area.height() as f32 / area.width() as f32);
            return egui::Rect::from_center_size(corners[0].lerp(corners[2], 0.5), size);
        }
        let min = self.position(area.corner());
        egui::Rect {
            min,
            max: self.position(Point::new(area.right, area.bottom)).max(min + egui::Vec2::splat(1.0)),
        }
    }

    fn fill(&self, area: Rect, colour: Color32) {
        if self.view.is_hexagonal {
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
        if self.view.is_hexagonal {
            let (fill, stroke) = (colour.gamma_multiply(opacity), Stroke::new(1.0, colour));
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

    fn ghost(&self, ghost: Option<&Ghost>, area: Rect) {
        self.frame(area, style::CAUTION.gamma_multiply(0.6), 0.1);
        if let Some(ghost) = ghost {
            let whole = egui::Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            let mut mesh = Mesh::with_texture(ghost.texture(self.painter.ctx()).id());
            mesh.add_rect_with_uv(self.rect(area), whole, style::CAUTION.gamma_multiply(0.85));
            if self.view.is_hexagonal {
                let corners = self.corners(area);
                mesh.vertices
                    .iter_mut()
                    .zip([0, 1, 3, 2])
                    .for_each(|(vertex, corner)| vertex.pos = corners[corner]);
            }
            self.painter.add(mesh);
        }
    }

    fn nib(&self, cell: Point, diameter: i64) {
        let rect = self.rect(Rect::centred(diameter, diameter).translated(cell.x, cell.y));
        let stroke = Stroke::new(1.0, Color32::from_white_alpha(150));
        if diameter > 3 || self.view.is_hexagonal {
            self.painter.circle_stroke(rect.center(), rect.width() / 2.0, stroke);
        } else if rect.width() >= 3.0 {
            self.painter.rect_stroke(rect, 0.0, stroke, StrokeKind::Inside);
        }
    }

    pub fn forecast(&self, forecast: &Forecast) {
        let rect = self.rect(Rect::spanning(forecast.cell, forecast.cell));
        let (badge, ink) = match (forecast.is_live, forecast.will_live) {
            (false, true) => (style::GOOD, Color32::BLACK),
            (true, false) => (style::BAD, Color32::BLACK),
            (true, true) => (Color32::from_black_alpha(170), Color32::WHITE),
            (false, false) => (Color32::TRANSPARENT, Color32::from_gray(150)),
        };
        self.painter.circle_filled(rect.center(), 0.4 * rect.width(), badge);
        // Whole sizes keep a smooth zoom from filling the font atlas.
        let font = FontId::proportional((0.58 * rect.width()).round().clamp(6.0, 48.0));
        self.painter.text(rect.center(), Align2::CENTER_CENTER, forecast.neighbours, font, ink);
    }
}
