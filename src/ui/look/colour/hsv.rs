//! The square and the strip that a colour is chosen on by eye.

use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{Color32, Mesh, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};

use crate::picture::{Colour, saturate};
use crate::ui::focus;
use crate::ui::look::painted;

const SQUARE_HEIGHT: f32 = 124.0;
const STRIP_HEIGHT: f32 = 12.0;

/// A colour's hue, saturation and value, each from 0 to 1. They are of the stored sRGB channels, as in painting programs.
///
/// The picker keeps one while it is open, because a grey has no hue and black no saturation: without it, the handles
/// would jump as they pass through those.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Hsv {
    hue: f32,
    saturation: f32,
    value: f32,
}

impl Hsv {
    pub fn colour(self) -> Colour {
        let channels = rgb_from_hsv((self.hue, self.saturation, self.value));
        Colour(channels.map(|channel| saturate::byte(255.0 * channel)))
    }

    /// Becomes `colour`, keeping whatever that leaves undecided.
    pub fn follow(&mut self, colour: Colour) {
        if colour == self.colour() {
            return;
        }
        let (hue, saturation, value) = hsv_from_rgb(colour.channels().map(|channel| channel / 255.0));
        if saturation > 0.0 {
            self.hue = hue;
        }
        self.saturation = saturation;
        self.value = value;
    }

    /// Draws the square of saturation and value, and the strip of hues under it.
    pub fn edit(&mut self, ui: &mut Ui) {
        self.square(ui);
        self.strip(ui);
    }

    fn square(&mut self, ui: &mut Ui) {
        let size = vec2(ui.available_width(), SQUARE_HEIGHT);
        let (area, square) = ui.allocate_exact_size(size, Sense::drag());
        if let Some(place) = moved_place(&square, vec2(self.saturation, 1.0 - self.value)) {
            self.saturation = place.x;
            self.value = 1.0 - place.y;
        }
        let percent = f64::from(100.0 * self.value).round();
        square.widget_info(|| WidgetInfo::slider(true, percent, "Saturation and brightness"));
        let hue = pure_hue(self.hue);
        paint_gradient(ui, area, [Color32::WHITE, hue, Color32::WHITE, hue]);
        paint_gradient(
            ui,
            area,
            [Color32::TRANSPARENT, Color32::TRANSPARENT, Color32::BLACK, Color32::BLACK],
        );
        paint_handle(ui, area.lerp_inside([self.saturation, 1.0 - self.value]), painted(self.colour()));
    }

    fn strip(&mut self, ui: &mut Ui) {
        let size = vec2(ui.available_width(), STRIP_HEIGHT + 4.0);
        let (area, strip) = ui.allocate_exact_size(size, Sense::drag());
        if let Some(place) = moved_place(&strip, vec2(self.hue, 0.5)) {
            self.hue = place.x;
        }
        let degrees = f64::from(360.0 * self.hue).round();
        strip.widget_info(|| WidgetInfo::slider(true, degrees, "Hue of the colour"));
        let area = area.shrink2(vec2(0.0, 2.0));
        // Between two of the six primary and secondary colours, one channel changes evenly.
        for sixth in 0..6 {
            let start = sixth as f32 / 6.0;
            let end = (sixth + 1) as f32 / 6.0;
            let part = Rect::from_min_max(area.lerp_inside([start, 0.0]), area.lerp_inside([end, 1.0]));
            paint_gradient(ui, part, [start, end, start, end].map(pure_hue));
        }
        paint_handle(ui, area.lerp_inside([self.hue, 0.5]), pure_hue(self.hue));
    }
}

/// Where the pointer or the arrow keys take a handle that is at `place`, if they move it. Places run from 0 to 1 across
/// the widget and down it.
fn moved_place(widget: &Response, place: Vec2) -> Option<Vec2> {
    let steps = focus::arrows(widget);
    let wanted = match widget.interact_pointer_pos() {
        Some(pointer) => (pointer - widget.rect.min) / widget.rect.size(),
        None if steps != Vec2::ZERO => place + steps / 100.0,
        None => return None,
    };
    Some(wanted.clamp(Vec2::ZERO, Vec2::ONE))
}

fn pure_hue(hue: f32) -> Color32 {
    painted(Hsv { hue, saturation: 1.0, value: 1.0 }.colour())
}

/// Fills `area` with a blend of the colours of its corners, which are in reading order.
fn paint_gradient(ui: &Ui, area: Rect, colours: [Color32; 4]) {
    let corners = [area.left_top(), area.right_top(), area.left_bottom(), area.right_bottom()];
    let mut mesh = Mesh::default();
    for (corner, colour) in corners.into_iter().zip(colours) {
        mesh.colored_vertex(corner, colour);
    }
    mesh.add_triangle(0, 1, 2);
    mesh.add_triangle(1, 2, 3);
    ui.painter().add(mesh);
}

fn paint_handle(ui: &Ui, centre: Pos2, colour: Color32) {
    ui.painter().circle_filled(centre, 8.0, Color32::from_black_alpha(110));
    ui.painter().circle(centre, 5.0, colour, Stroke::new(2.0, Color32::WHITE));
}
