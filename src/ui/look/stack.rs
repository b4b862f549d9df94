//! The list of stages. Each is a card with its switch and its main control, which opens to show the rest.

use egui::{Align, Button, Frame, Label, Layout, Popup, Rect, RichText, Sense, Stroke, Ui, vec2};

use super::controls::described;
use super::{kernel, palette, settings};
use crate::picture::Image;
use crate::render::stages::Filter;
use crate::render::{Look, Stage};
use crate::ui::icons;
use crate::ui::motion::{MotionClock, Mover};
use crate::ui::requests::Requests;
use crate::workspace::KernelStatus;

/// What the cards need to know besides the look.
pub struct StackInputs<'a> {
    pub photo: Option<&'a Image>,
    pub lightness: &'a [u32],
    pub kernels: &'a [KernelStatus],
    pub clock: MotionClock,
}

enum StackChange {
    /// Moves a stage from the first index to the second, which is counted without the stage itself.
    Move(usize, usize),
    Duplicate(usize),
    Remove(usize),
}

/// A card that is being dragged by its grip.
struct CardDrag {
    from: usize,
    pointer_y: f32,
    is_dropped: bool,
}

/// Edits the stages of a look in place. Changes to their order and number wait until all cards have been drawn, so that
/// indices hold throughout.
#[derive(Default)]
pub struct StackEditor {
    /// The index of the open card. One is open at a time, so that the whole stack stays in sight.
    open: Option<usize>,
}

impl StackEditor {
    pub fn show(&mut self, ui: &mut Ui, look: &mut Look, inputs: &StackInputs<'_>, requests: &mut Requests) {
        let count = look.stages.len();
        let mut change = None;
        let mut cards = Vec::new();
        let mut drag = None;
        let is_shown = |filter: &Filter| inputs.photo.is_none() || filter.effect().suits_photos();
        for (index, stage) in look.stages.iter_mut().enumerate().filter(|(_, stage)| is_shown(&stage.filter))
        {
            let frame = Frame::new()
                .fill(ui.visuals().window_fill)
                .stroke(ui.visuals().window_stroke)
                .corner_radius(6)
                .inner_margin(vec2(6.0, 4.0));
            let card = ui.push_id(index, |ui| {
                frame.show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 4.0;
                    let grip = self.heading(ui, stage, index, count, &mut change);
                    if grip.dragged() || grip.drag_stopped() {
                        let is_dropped = grip.drag_stopped();
                        drag = grip.interact_pointer_pos().map(|at| CardDrag {
                            from: index,
                            pointer_y: at.y,
                            is_dropped,
                        });
                    }
                    controls(ui, stage, index, self.open == Some(index), inputs, requests);
                })
            });
            cards.push((index, card.response.rect));
        }
        if let Some(CardDrag { from, pointer_y, is_dropped }) = drag {
            let to = drop_index(ui, &cards, pointer_y);
            if is_dropped {
                change = Some(StackChange::Move(from, to - usize::from(to > from)));
            }
        }
        if let Some(change) = change {
            self.apply(change, &mut look.stages);
        }
        let adding = ui.add_enabled(
            count < Look::MOST_STAGES,
            Button::new(format!("{}  Add a stage", icons::PLUS)).min_size(vec2(ui.available_width(), 24.0)),
        );
        Popup::menu(&described(adding, "Add a stage", "Stages run from the top down")).show(|ui| {
            for filter in Filter::all().into_iter().filter(is_shown) {
                let kind = filter.effect().kind();
                if ui.button(kind.title).on_hover_text(kind.about).clicked() {
                    let index = look.add(Stage::new(filter));
                    self.open = Some(index);
                }
            }
        });
    }

    /// Draws the top row of a card. Returns the grip that the card is dragged by.
    fn heading(
        &mut self,
        ui: &mut Ui,
        stage: &mut Stage,
        index: usize,
        count: usize,
        change: &mut Option<StackChange>,
    ) -> egui::Response {
        let kind = stage.filter.effect().kind();
        let is_open = self.open == Some(index);
        let icon_button = |icon: &str| {
            Button::new(RichText::new(icon).size(15.0).weak()).frame(false).min_size(vec2(18.0, 20.0))
        };
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            // The grip is for the mouse alone. The menu moves the stage from the keyboard.
            let grip = Label::new(RichText::new(icons::GRIP).size(15.0).weak()).selectable(false);
            let grip = ui.add_sized([18.0, 20.0], grip.sense(Sense::DRAG));
            let grip = grip.on_hover_text("Drag to reorder");
            ui.checkbox(&mut stage.on, RichText::new(kind.title).strong()).on_hover_text(kind.about);
            if stage.mix < 1.0 && !stage.motion.contains_key("mix") {
                ui.weak(format!("{:.0}%", 100.0 * stage.mix));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let fold = ui.add(icon_button(if is_open { icons::CARET_UP } else { icons::CARET_DOWN }));
                let name = format!("Settings of {}", kind.title);
                if described(fold, &name, "All of its settings, and its mix").clicked() {
                    self.open = if is_open { None } else { Some(index) };
                }
                let more = described(
                    ui.add(icon_button(icons::MORE)),
                    &format!("Arrange {}", kind.title),
                    "Move, duplicate or remove",
                );
                Popup::menu(&more).show(|ui| {
                    for (name, is_possible, wanted) in [
                        ("Move up", index > 0, StackChange::Move(index, index.saturating_sub(1))),
                        ("Move down", index + 1 < count, StackChange::Move(index, index + 1)),
                        ("Duplicate", count < Look::MOST_STAGES, StackChange::Duplicate(index)),
                        ("Remove", true, StackChange::Remove(index)),
                    ] {
                        if ui.add_enabled(is_possible, Button::new(name)).clicked() {
                            *change = Some(wanted);
                        }
                    }
                });
            });
            grip.on_hover_cursor(egui::CursorIcon::Grab)
        });
        row.inner
    }

    fn apply(&mut self, change: StackChange, stages: &mut Vec<Stage>) {
        match change {
            StackChange::Move(from, to) => {
                let stage = stages.remove(from);
                stages.insert(to, stage);
                self.open = if self.open == Some(from) { Some(to) } else { None };
            }
            StackChange::Duplicate(index) => {
                stages.insert(index + 1, stages[index].clone());
                self.open = Some(index + 1);
            }
            StackChange::Remove(index) => {
                stages.remove(index);
                self.open = None;
            }
        }
    }
}

/// Marks the gap between cards that is nearest to `y`, and returns the index of the stage after it.
fn drop_index(ui: &Ui, cards: &[(usize, Rect)], y: f32) -> usize {
    let gap = ui.spacing().item_spacing.y / 2.0;
    let (index, line) = match cards.iter().find(|(_, card)| y < card.center().y) {
        Some((index, card)) => (*index, card.top() - gap),
        None => cards.last().map_or((0, 0.0), |(index, card)| (index + 1, card.bottom() + gap)),
    };
    ui.painter().hline(ui.max_rect().x_range(), line, Stroke::new(2.0, ui.visuals().hyperlink_color));
    index
}

/// Draws the settings of a stage: all of them on an open card, and otherwise only the first.
fn controls(
    ui: &mut Ui,
    stage: &mut Stage,
    index: usize,
    is_open: bool,
    inputs: &StackInputs<'_>,
    requests: &mut Requests,
) {
    let before = stage.clone();
    let mut usual = Stage::new(Filter::named(stage.filter.name()).unwrap_or_else(|| stage.filter.clone()));
    let mut tracks = std::mem::take(&mut stage.motion);
    let mover = &mut Mover { tracks: &mut tracks, clock: inputs.clock };
    if let Filter::Kernel(settings) = &mut stage.filter {
        kernel::editor(ui, settings, index, is_open, mover, inputs.kernels, requests);
    }
    for (number, usual) in usual.settings().iter().enumerate() {
        // The switch is in the heading.
        let is_on_card = (is_open || number == 0) && usual.key != "on";
        let has_effect = usual.key == "mix" || stage.filter.effect().reads(usual.key);
        if !is_on_card || !has_effect {
            continue;
        }
        let earlier = stage.filter.clone();
        settings::control(ui, stage.settings().swap_remove(number), &usual.value, inputs.lightness, mover);
        if stage.filter != earlier {
            stage.filter.effect_mut().adjust(usual.key);
        }
        if is_open
            && number == 0
            && let Filter::Matching(matching) = &mut stage.filter
        {
            palette::editor(ui, matching, index, inputs.photo, requests);
        }
    }
    // Another kernel has other constants, so their movements go.
    if let (Filter::Kernel(new), Filter::Kernel(old)) = (&stage.filter, &before.filter)
        && new.file != old.file
    {
        tracks.retain(|key, _| key == "mix");
    }
    stage.motion = tracks;
    // Whoever changes a stage wants to see it.
    if *stage != before {
        stage.on = true;
    }
}
