//! Takes a colour from the window.

use std::sync::{Arc, OnceLock};

use egui::{
    Align2, Color32, ColorImage, Context, CursorIcon, Event, FontId, Id, Pos2, Rect, Role, Sense, Stroke,
    StrokeKind, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use crate::picture::Colour;
use crate::ui::look::painted;
use crate::ui::{focus, style};

/// How many pixels the magnifier shows to each side of the one that would be taken.
const MAGNIFIER_REACH: i32 = 5;
/// The side of a magnified pixel, in points.
const MAGNIFIED_SIDE: f32 = 9.0;

/// Covers the window with a screenshot of itself, so that running cells hold still, and lets the user take one pixel.
///
/// The pointer or the arrow keys move a magnifier, and a click or Enter takes the pixel in its middle.
pub struct Eyedropper {
    /// The event loop fills this in, once it has painted the next frame.
    screenshot: Arc<OnceLock<Arc<ColorImage>>>,
    is_requested: bool,
    texture: Option<TextureHandle>,
    /// The middle of the magnifier, in points.
    place: Pos2,
}

impl Eyedropper {
    /// The magnifier begins in the middle of the window, which is over the picture.
    pub fn new(context: &Context) -> Self {
        let place = context.content_rect().center();
        Self { screenshot: Arc::default(), is_requested: false, texture: None, place }
    }

    /// Fills `ui`, which must begin at the window's corner. Returns the colour, once one is taken.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Colour> {
        let window = ui.ctx().content_rect();
        ui.allocate_space(window.size());
        let cover = ui.interact(window, Id::unique("eyedropper"), Sense::click());
        let cover = cover.on_hover_cursor(CursorIcon::Crosshair);
        let Some(screenshot) = self.screenshot.get().cloned() else {
            self.request_screenshot(ui.ctx());
            return None;
        };
        if !cover.has_focus() {
            cover.request_focus();
        }

        for event in ui.input(|input| input.events.clone()) {
            if let Event::PointerMoved(pos) | Event::PointerButton { pos, .. } = event {
                self.place = pos;
            }
        }
        let pixels_per_point = vec2(screenshot.width() as f32, screenshot.height() as f32) / window.size();
        self.place = window.clamp(self.place + focus::arrows(&cover) / pixels_per_point);
        let pixel = (self.place - window.min) * pixels_per_point;
        let colour = colour_at(&screenshot, pixel)?;
        cover.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Take {colour}")));

        let load = || ui.ctx().load_texture("eyedropper", screenshot.clone(), TextureOptions::NEAREST);
        let texture = self.texture.get_or_insert_with(load);
        let whole_texture = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        ui.painter().image(texture.id(), window, whole_texture, Color32::WHITE);
        self.paint_magnifier(ui, &screenshot, pixel, colour);
        cover.clicked().then_some(colour)
    }

    fn request_screenshot(&mut self, context: &Context) {
        if self.is_requested {
            return;
        }
        self.is_requested = true;
        let slot = self.screenshot.clone();
        let waiting_context = context.clone();
        context.request_screenshot(move |screenshot| {
            slot.get_or_init(|| screenshot);
            waiting_context.request_repaint();
        });
    }

    fn paint_magnifier(&self, ui: &Ui, screenshot: &ColorImage, pixel: Vec2, colour: Colour) {
        let painter = ui.painter();
        let window = ui.ctx().content_rect();
        let side = (2 * MAGNIFIER_REACH + 1) as f32 * MAGNIFIED_SIDE;
        let size = vec2(side + 12.0, side + 44.0);
        // The magnifier stands below and right of the pointer, or on the other side where it has no room.
        let mut corner = self.place + Vec2::splat(16.0);
        for axis in 0..2 {
            if corner[axis] + size[axis] > window.max[axis] {
                corner[axis] = self.place[axis] - 16.0 - size[axis];
            }
        }
        let card = Rect::from_min_size(corner.round(), size);
        painter.add(style::card(ui.visuals()).inner_margin(0).paint(card));

        let middle = card.center_top() + vec2(0.0, 6.0 + side / 2.0);
        let square = |offset: Vec2| {
            Rect::from_center_size(middle + offset * MAGNIFIED_SIDE, Vec2::splat(MAGNIFIED_SIDE))
        };
        let mut mesh = egui::Mesh::default();
        for y in -MAGNIFIER_REACH..=MAGNIFIER_REACH {
            for x in -MAGNIFIER_REACH..=MAGNIFIER_REACH {
                let offset = vec2(x as f32, y as f32);
                let colour = colour_at(screenshot, pixel + offset).unwrap_or_default();
                mesh.add_colored_rect(square(offset), painted(colour));
            }
        }
        painter.add(mesh);
        // White inside black shows on any colour. The second mark is for the keyboard, which moves no pointer.
        for mark in [square(Vec2::ZERO), Rect::from_center_size(self.place, Vec2::splat(5.0))] {
            painter.rect_stroke(mark, 0, Stroke::new(2.0, Color32::BLACK), StrokeKind::Outside);
            painter.rect_stroke(mark, 0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Outside);
        }

        let visuals = ui.visuals();
        let line = |height: f32| card.center_bottom() - vec2(0.0, height);
        let anchor = Align2::CENTER_CENTER;
        painter.text(line(27.0), anchor, colour, FontId::monospace(12.0), visuals.strong_text_color());
        painter.text(
            line(11.0),
            anchor,
            "Esc cancels",
            FontId::proportional(11.0),
            visuals.weak_text_color(),
        );
    }
}

/// The colour of a pixel, or of the nearest one that the screenshot has.
fn colour_at(screenshot: &ColorImage, pixel: Vec2) -> Option<Colour> {
    let x = (pixel.x as usize).min(screenshot.width().checked_sub(1)?);
    let y = (pixel.y as usize).min(screenshot.height().checked_sub(1)?);
    Some(Colour::of(screenshot[(x, y)].to_array()))
}
