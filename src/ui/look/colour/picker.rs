//! The swatch that stands for a colour, and the picker that it opens.

use egui::{
    Button, Context, Frame, Id, Popup, PopupCloseBehavior, Response, RichText, Role, Sense, Stroke,
    StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};

use super::eyedropper::Eyedropper;
use super::hex_field::HexField;
use super::hsv::Hsv;
use crate::config::SettingsChange;
use crate::picture::Colour;
use crate::ui::icons;
use crate::ui::look::{described, painted};
use crate::ui::requests::Requests;

/// The width of the picker's contents, in points. It holds one row of recent colours.
const WIDTH: f32 = 216.0;
const RECENT_SWATCH_SIDE: f32 = 18.0;

/// Draws every colour that can be edited, and the picker of the one that is being edited.
///
/// The picker edits the colour in place, so the picture follows at once. Call `end_frame` after the last `swatch` of
/// each frame: when the picker has closed, that adds the colour which it ended on to the recent ones.
#[derive(Default)]
pub struct ColourPicker {
    /// The colours that were chosen lately, newest first. They are a copy of those in the settings.
    pub recent: Vec<Colour>,
    edit: Option<ColourEdit>,
    /// An edit that a click on another swatch has ended in this frame.
    finished: Option<ColourEdit>,
}

/// The editing of one colour, from when its picker opens until it closes.
struct ColourEdit {
    swatch: Id,
    /// The colour when the picker opened.
    original: Colour,
    latest: Colour,
    hsv: Hsv,
    hex_field: HexField,
    /// While there is one, it takes the picker's place.
    eyedropper: Option<Eyedropper>,
}

impl ColourPicker {
    /// Draws a colour as a button of the size that `ui` gives to widgets, and its picker if that is open.
    pub fn swatch(&mut self, ui: &mut Ui, name: &str, about: &str, colour: &mut Colour) -> Response {
        let swatch = swatch_button(ui, ui.spacing().interact_size, name, *colour).on_hover_text(about);
        if swatch.clicked() {
            let is_open = self.edit.as_ref().is_some_and(|edit| edit.swatch == swatch.id);
            Popup::toggle_id(ui.ctx(), popup_id(swatch.id));
            if !is_open {
                self.finished = self.edit.replace(ColourEdit::new(swatch.id, *colour));
            }
        }
        if let Some(edit) = &mut self.edit
            && edit.swatch == swatch.id
        {
            edit.show(&swatch, &self.recent, colour);
        }
        swatch
    }

    pub fn end_frame(&mut self, context: &Context, requests: &mut Requests) {
        let closed = self.edit.take_if(|edit| !edit.is_open(context));
        for edit in [self.finished.take(), closed].into_iter().flatten() {
            if edit.latest != edit.original {
                requests.setting(SettingsChange::UsedColour(edit.latest));
            }
        }
    }
}

impl ColourEdit {
    fn new(swatch: Id, colour: Colour) -> Self {
        Self {
            swatch,
            original: colour,
            latest: colour,
            hsv: Hsv::default(),
            hex_field: HexField::default(),
            eyedropper: None,
        }
    }

    fn is_open(&self, context: &Context) -> bool {
        Popup::is_id_open(context, popup_id(self.swatch)) || Popup::is_id_open(context, self.eyedropper_id())
    }

    fn eyedropper_id(&self) -> Id {
        self.swatch.with("eyedropper")
    }

    fn show(&mut self, swatch: &Response, recent: &[Colour], colour: &mut Colour) {
        let context = &swatch.ctx;
        if self.eyedropper.is_some() {
            self.show_eyedropper(swatch, colour);
        } else {
            Popup::from_response(swatch)
                .id(popup_id(swatch.id))
                .open_memory(None)
                .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
                .gap(4.0)
                .accessible_name("Colour picker")
                .show(|ui| self.contents(ui, recent, colour));
            if self.eyedropper.is_some() {
                Popup::open_id(context, self.eyedropper_id());
            }
        }
        self.latest = *colour;
        // Someone who came by keyboard goes on from where they were.
        if !self.is_open(context) && !context.input(|input| input.pointer.any_click()) {
            swatch.request_focus();
        }
    }

    /// The eyedropper is a popup too, so that Esc closes it and no click gets through to the cells. However it ends, the
    /// picker comes back.
    fn show_eyedropper(&mut self, swatch: &Response, colour: &mut Colour) {
        let context = &swatch.ctx;
        let id = self.eyedropper_id();
        let Some(eyedropper) = &mut self.eyedropper else { return };
        let cover = Popup::new(id, context.clone(), context.content_rect().min, swatch.layer_id)
            .open_memory(None)
            .close_behavior(PopupCloseBehavior::IgnoreClicks)
            .frame(Frame::NONE)
            .show(|ui| eyedropper.show(ui));
        let Some(cover) = cover else { return };
        if let Some(taken) = cover.inner {
            *colour = taken;
        }
        if cover.inner.is_some() || cover.response.should_close() {
            self.eyedropper = None;
            self.hex_field = HexField::default();
            Popup::open_id(context, popup_id(swatch.id));
        }
    }

    fn contents(&mut self, ui: &mut Ui, recent: &[Colour], colour: &mut Colour) {
        ui.set_width(WIDTH);
        self.hsv.follow(*colour);
        let before = self.hsv;
        self.hsv.edit(ui);
        if self.hsv != before {
            *colour = self.hsv.colour();
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            let button_size = vec2(30.0, ui.spacing().interact_size.y);
            let field_width = WIDTH - 2.0 * (button_size.x + 6.0);
            if self.hex_field.show(ui, field_width, colour) {
                ui.close();
            }
            let eyedropper = ui.add_sized(button_size, Button::new(icons::PICK));
            if described(eyedropper, "Eyedropper", "Takes a colour from the picture").clicked() {
                self.eyedropper = Some(Eyedropper::new(ui.ctx()));
            }
            let original = swatch_button(ui, button_size, "Colour before", self.original);
            if original.on_hover_text(format!("Goes back to {}", self.original)).clicked() {
                *colour = self.original;
            }
        });
        if self.hex_field.is_refused {
            let advice = RichText::new("Write it like #ff8800 or 255, 136, 0.").small();
            ui.label(advice.color(ui.visuals().error_fg_color));
        }
        if !recent.is_empty() {
            recent_swatches(ui, recent, colour);
        }
    }
}

fn popup_id(swatch: Id) -> Id {
    swatch.with("picker")
}

fn recent_swatches(ui: &mut Ui, recent: &[Colour], colour: &mut Colour) {
    ui.label(RichText::new("Recent").small().weak());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        for &used in recent {
            let name = format!("Recent colour {used}");
            let swatch = swatch_button(ui, Vec2::splat(RECENT_SWATCH_SIDE), &name, used);
            if swatch.on_hover_text(used.to_string()).clicked() {
                *colour = used;
            }
        }
    });
}

fn swatch_button(ui: &mut Ui, size: Vec2, name: &str, colour: Colour) -> Response {
    let (area, button) = ui.allocate_exact_size(size, Sense::click());
    button.widget_info(|| WidgetInfo {
        current_text_value: Some(colour.to_string()),
        ..WidgetInfo::labeled(Role::ColorWell, ui.is_enabled(), name)
    });
    let visuals = ui.visuals();
    // The edge keeps a colour like the panel's own from vanishing.
    let edge = if button.hovered() { visuals.strong_text_color() } else { visuals.widgets.active.bg_fill };
    ui.painter().rect(area, 4, painted(colour), Stroke::new(1.0, edge), StrokeKind::Inside);
    button
}
