//! One filter in the look panel.

use egui::{Align2, Button, Color32, FontId, Frame, Popup, Response, Role, Sense, Ui, WidgetInfo, vec2};

use super::card_inputs::CardInputs;
use super::controls::{built_in, described, fold_button, quiet_button};
use super::{kernel, lut, palette, settings};
use crate::picture::Gradient;
use crate::render::stack::{Subject, starting_filter};
use crate::render::stages::Filter;
use crate::render::stages::kernel::Kernel;
use crate::render::{Stage, Theme};
use crate::ui::motion::Mover;
use crate::ui::{icons, widgets};

impl CardInputs<'_> {
    pub fn subject(&self) -> Subject {
        if self.photo.is_some() { Subject::Photo } else { Subject::Cells }
    }
}

/// How much of a card shows under its switch.
#[derive(Clone, Copy, PartialEq)]
pub enum CardDetail {
    Folded,
    MainControl,
    Open,
}

/// What the user has done to a card that concerns the list.
#[derive(Clone, Copy, PartialEq)]
pub enum CardEvent {
    /// The filter was switched on, or one of its settings was changed.
    Edited,
    Open,
    Close,
    Dragged {
        y: f32,
        is_dropped: bool,
    },
    MoveTo(usize),
    Duplicate,
    Remove,
}

/// A filter's switch and its controls, as they are to be drawn in one frame.
///
/// A card edits the settings of its stage in place, and returns a `CardEvent` for all else. A filter that is off is one
/// dim line. The tools for arranging filters are on the open card, and rare settings behind a further button.
pub struct FilterCard {
    /// The place of the stage in its look.
    pub index: usize,
    pub detail: CardDetail,
    /// The places of the stages whose cards are next to this one. On a photo, hidden stages may lie between.
    pub above: Option<usize>,
    pub below: Option<usize>,
    pub can_duplicate: bool,
    pub can_remove: bool,
}

impl FilterCard {
    pub fn show(&self, ui: &mut Ui, stage: &mut Stage, inputs: &mut CardInputs<'_>) -> Option<CardEvent> {
        let mut frame = Frame::new()
            .fill(ui.visuals().window_fill)
            .stroke(ui.visuals().window_stroke)
            .corner_radius(6)
            .inner_margin(vec2(7.0, 2.0));
        if !stage.on && self.detail == CardDetail::Folded {
            frame.fill = Color32::TRANSPARENT;
        }
        let card = frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            let event = ui.horizontal(|ui| self.heading(ui, stage, inputs.subject())).inner;
            if self.detail == CardDetail::Folded {
                return event;
            }
            let before = stage.clone();
            self.controls(ui, stage, inputs);
            ui.add_space(3.0);
            if *stage == before {
                return event;
            }
            // Whoever changes a filter wants to see it.
            stage.on = true;
            event.or(Some(CardEvent::Edited))
        });
        card.inner
    }

    fn heading(&self, ui: &mut Ui, stage: &mut Stage, subject: Subject) -> Option<CardEvent> {
        let kind = stage.filter.effect().kind();
        let is_open = self.detail == CardDetail::Open;
        let mut event = None;
        if widgets::switch(ui, &mut stage.on, kind.title).on_hover_text(kind.about).changed() {
            if stage.on {
                subject.switch_on(stage);
                event = Some(CardEvent::Edited);
            } else {
                event = Some(CardEvent::Close);
            }
        }
        if stage.on && stage.mix < 1.0 && !stage.motion.contains_key("mix") {
            ui.weak(format!("{:.0}%", 100.0 * stage.mix));
        }
        let bar = fold_bar(ui, kind.title, is_open);
        if bar.clicked() {
            event = Some(if is_open { CardEvent::Close } else { CardEvent::Open });
        }
        if (bar.dragged() || bar.drag_stopped())
            && let Some(pointer) = bar.interact_pointer_pos()
        {
            event = Some(CardEvent::Dragged { y: pointer.y, is_dropped: bar.drag_stopped() });
        }
        Popup::context_menu(&bar).show(|ui| self.arrange_menu(ui, stage, subject, &mut event));
        if is_open {
            let area = bar.rect.with_min_x(bar.rect.right() - 66.0).with_max_x(bar.rect.right() - 38.0);
            let menu = quiet_button(&mut ui.new_child(egui::UiBuilder::new().max_rect(area)), icons::MORE);
            let menu =
                described(menu, &format!("Arrange {}", kind.title), "Move, duplicate, reset or remove");
            Popup::menu(&menu).show(|ui| self.arrange_menu(ui, stage, subject, &mut event));
        }
        event
    }

    fn arrange_menu(&self, ui: &mut Ui, stage: &mut Stage, subject: Subject, event: &mut Option<CardEvent>) {
        let mut entry = |ui: &mut Ui, name: &str, wanted: Option<CardEvent>| {
            if ui.add_enabled(wanted.is_some(), Button::new(name)).clicked() {
                *event = wanted;
            }
        };
        entry(ui, "Move up", self.above.map(CardEvent::MoveTo));
        entry(ui, "Move down", self.below.map(CardEvent::MoveTo));
        entry(ui, "Duplicate", self.can_duplicate.then_some(CardEvent::Duplicate));
        if ui.button("Reset settings").clicked() {
            let filter = match &stage.filter {
                Filter::Kernel(kernel) => Kernel { file: kernel.file.clone(), ..Kernel::default() }.into(),
                Filter::Lut(lut) => lut.clone().into(),
                filter => starting_filter(filter, subject),
            };
            *stage = Stage { on: stage.on, ..Stage::new(filter) };
        }
        if self.can_remove {
            entry(ui, "Remove", Some(CardEvent::Remove));
        }
    }

    fn controls(&self, ui: &mut Ui, stage: &mut Stage, inputs: &mut CardInputs<'_>) {
        let is_open = self.detail == CardDetail::Open;
        let mut tracks = std::mem::take(&mut stage.motion);
        let mover = &mut Mover { tracks: &mut tracks, clock: inputs.clock };
        if let Filter::Kernel(settings) = &mut stage.filter {
            let old_file = settings.file.clone();
            kernel::editor(ui, settings, self.index, is_open, mover, inputs);
            // Another kernel has other constants, so their movements go.
            if settings.file != old_file {
                mover.tracks.retain(|key, _| key == "mix");
            }
        }
        if let Filter::Lut(settings) = &stage.filter {
            lut::editor(ui, settings, self.index, inputs.requests);
        }
        if let Filter::GradientMap(map) = &mut stage.filter {
            let ramps = Theme::built_in().map(|(name, theme)| (name, theme.ramp()));
            let stripes = |ramp: &Gradient| (0..=7).map(|step| ramp.at(step as f32 / 7.0)).collect();
            built_in(ui, "Theme", "Takes the colours of a theme", &mut map.colours, ramps, stripes);
        }
        let keys: Vec<&str> = stage.settings().iter().map(|setting| setting.key).collect();
        control(ui, stage, keys[0], mover, inputs);
        // A warp's first setting only chooses its kind, so the number that shapes it stays in sight too.
        if !is_open
            && let Filter::Warp(_) = stage.filter
            && let Some(key) = keys[1..].iter().find(|key| stage.filter.effect().reads(key))
        {
            control(ui, stage, key, mover, inputs);
        }
        if is_open {
            if let Filter::Matching(matching) = &mut stage.filter {
                palette::editor(ui, matching, self.index, inputs);
            }
            let effect = stage.filter.effect();
            // The switch is in the heading.
            let other_keys =
                keys[1..].iter().filter(|&&key| key != "on" && (key == "mix" || effect.reads(key)));
            let (rare, common): (Vec<&str>, Vec<&str>) = other_keys.partition(|key| effect.is_rare(key));
            for key in common {
                control(ui, stage, key, mover, inputs);
            }
            if !rare.is_empty() && rare_settings_button(ui) {
                for key in rare {
                    control(ui, stage, key, mover, inputs);
                }
            }
        }
        stage.motion = tracks;
    }
}

/// Fills the rest of a card's heading with a bar that opens and closes it, and that it can be dragged by.
fn fold_bar(ui: &mut Ui, title: &str, is_open: bool) -> Response {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let (area, bar) = ui.allocate_exact_size(size, Sense::click_and_drag());
    bar.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, format!("Settings of {title}")));
    let is_pointed_at = bar.hovered() || bar.dragged();
    let colour =
        if is_pointed_at { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
    let paint = |icon: &str, inset: f32| {
        let centre = area.right_center() - vec2(inset, 0.0);
        ui.painter().text(centre, Align2::CENTER_CENTER, icon, FontId::proportional(14.0), colour);
    };
    paint(if is_open { icons::CARET_UP } else { icons::CARET_DOWN }, 8.0);
    if is_pointed_at || is_open {
        paint(icons::GRIP, 29.0);
    }
    bar.on_hover_text("All settings. Drag to reorder")
}

/// Draws the button that unfolds a card's rare settings. Returns whether they are to show.
fn rare_settings_button(ui: &mut Ui) -> bool {
    let id = ui.scope_id().with("rare settings");
    let mut is_open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let button = fold_button(ui, "Advanced", "Advanced", &mut is_open);
    described(button, "Advanced", "Settings that are rarely needed");
    ui.data_mut(|data| data.insert_temp(id, is_open));
    is_open
}

/// Draws the control of one setting of a stage, and brings its other settings into line with a change.
fn control(ui: &mut Ui, stage: &mut Stage, key: &str, mover: &mut Mover<'_>, inputs: &mut CardInputs<'_>) {
    let before = stage.filter.clone();
    if let Some(setting) = stage.settings().into_iter().find(|setting| setting.key == key) {
        settings::control(ui, setting, inputs.lightness, mover, inputs.picker);
    }
    if stage.filter != before {
        stage.filter.effect_mut().adjust(key);
    }
}
