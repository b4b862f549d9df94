//! What is drawn over the cells: selection, ghost, brush, mirrors and neighbour counts.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Stroke, StrokeKind, Ui, pos2};

use super::pointer::Kind;
use super::toolbox::Ghost;
use crate::life::{Blend, Mirrors, Point, Rect};
use crate::picture::Viewport;
use crate::scene::Forecast;
use crate::ui::{Interface, style};

/// A shape is previewed cell by cell up to this size, and by its box beyond.
const LONGEST_PREVIEW: i64 = 4096;

struct Overlay<'a> {
    painter: &'a Painter,
    view: Viewport,
    corner: [u32; 2],
}

impl Interface {
    pub(super) fn draw_overlay(&self, ui: &Ui) {
        // The picture may be a frame behind the camera, and the overlay must stay on it.
        let view = self.shown.as_ref().map_or(self.camera.view, |shown| shown.view);
        let overlay = Overlay { painter: &ui.painter_at(ui.max_rect()), view, corner: self.canvas_corner };
        let toolbox = &self.toolbox;
        if let Some(shown) = self.shown.as_ref().filter(|_| self.has_forecasts) {
            shown.forecasts.iter().for_each(|forecast| overlay.forecast(forecast));
        }
        if toolbox.symmetry.mirrors != Mirrors::None {
            let cell = overlay.rect(Rect::spanning(toolbox.symmetry.centre, toolbox.symmetry.centre));
            let (centre, all) =
                (if toolbox.symmetry.at_corner { cell.min } else { cell.center() }, ui.max_rect());
            let stroke = Stroke::new(1.0, style::CAUTION.gamma_multiply(0.45));
            overlay.painter.hline(all.x_range(), centre.y, stroke);
            overlay.painter.vline(centre.x, all.y_range(), stroke);
        }
        if let Some(area) = toolbox.selection {
            overlay.frame(area, style::ACCENT, 0.14);
        }
        if let Some(caret) = toolbox.caret {
            overlay.frame(Rect::spanning(caret, caret), style::ACCENT, 0.4);
        }
        match (&toolbox.drag, toolbox.hovered, toolbox.ghost()) {
            (Some(drag), ..) if let Kind::Shape(blend) = drag.kind => {
                let colour = if blend == Blend::Erase { style::BAD } else { Color32::WHITE };
                let is_small = drag.first.distance(drag.latest()) <= LONGEST_PREVIEW;
                match is_small.then(|| toolbox.shape(drag)).flatten() {
                    Some(cells) => cells.for_each_run(|run| {
                        overlay.fill(Rect::new(run.start.x, run.start.y, run.length, 1), colour)
                    }),
                    None => overlay.frame(drag.span(), colour, 0.0),
                }
            }
            (Some(drag), ..) if let Kind::Move { area, ghost } = &drag.kind => {
                overlay.ghost(ghost.as_ref(), drag.moved(*area))
            }
            (Some(drag), ..) if let Kind::Pick = drag.kind => {
                overlay.frame(drag.span(), style::CAUTION, 0.14)
            }
            (None, Some(cell), Some(ghost)) => overlay.ghost(Some(ghost), toolbox.ghost_area(ghost, cell)),
            (_, Some(cell), None) if toolbox.tool.is_freehand() => overlay.nib(cell, toolbox.diameter()),
            _ => {}
        }
    }
}

impl Overlay<'_> {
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

    fn forecast(&self, forecast: &Forecast) {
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
