//! The list of stages. Each is a card with its switch and its main control, which opens to show the rest.

use egui::{Align, Button, Frame, Label, Layout, Popup, Rect, RichText, Sense, Stroke, Ui, vec2};

use super::controls::described;
use super::{kernel, palette, settings};
use crate::picture::Image;
use crate::render::stages::Filter;
use crate::render::{Look, Stage};
use crate::ui::icons;
use crate::ui::motion::{Clock, Mover};
use crate::ui::requests::Requests;
use crate::workspace::KernelStatus;

/// What the cards need to know besides the look.
pub struct Surroundings<'a> {
    pub photo: Option<&'a Image>,
    pub lightness: &'a [u32],
    pub kernels: &'a [KernelStatus],
    pub clock: Clock,
}

enum Change {
    /// To this place, counted without the stage itself.
    Move(usize, usize),
    Duplicate(usize),
    Remove(usize),
}

#[derive(Default)]
pub struct StackEditor {
    /// One card is open at a time, so that the whole stack stays in sight.
    open: Option<usize>,
}

impl StackEditor {
    pub fn show(&mut self, ui: &mut Ui, look: &mut Look, around: &Surroundings<'_>, requests: &mut Requests) {
        let (count, mut change, mut cards, mut drag) = (look.stages.len(), None, Vec::new(), None);
        let is_shown = |filter: &Filter| around.photo.is_none() || filter.effect().suits_photos();
        for (place, stage) in look.stages.iter_mut().enumerate().filter(|(_, stage)| is_shown(&stage.filter))
        {
            let frame = Frame::new()
                .fill(ui.visuals().window_fill)
                .stroke(ui.visuals().window_stroke)
                .corner_radius(6)
                .inner_margin(vec2(6.0, 4.0));
            let card = ui.push_id(place, |ui| {
                frame.show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 4.0;
                    let grip = self.heading(ui, stage, place, count, &mut change);
                    if grip.dragged() || grip.drag_stopped() {
                        drag = grip.interact_pointer_pos().map(|at| (place, at.y, grip.drag_stopped()));
                    }
                    controls(ui, stage, place, self.open == Some(place), around, requests);
                })
            });
            cards.push((place, card.response.rect));
        }
        if let Some((from, y, is_dropped)) = drag {
            let to = drop_place(ui, &cards, y);
            change = is_dropped.then_some(Change::Move(from, to - usize::from(to > from))).or(change);
        }
        change.into_iter().for_each(|change| self.apply(change, &mut look.stages));
        let adding = ui.add_enabled(
            count < Look::MOST_STAGES,
            Button::new(format!("{}  Add a stage", icons::PLUS)).min_size(vec2(ui.available_width(), 24.0)),
        );
        Popup::menu(&described(adding, "Add a stage", "Stages run from the top down")).show(|ui| {
            for filter in Filter::all().into_iter().filter(is_shown) {
                let kind = filter.effect().kind();
                if ui.button(kind.title).on_hover_text(kind.about).clicked() {
                    self.open = Some(look.add(Stage::new(filter)));
                }
            }
        });
    }

    /// Returns the grip that it is dragged by.
    fn heading(
        &mut self,
        ui: &mut Ui,
        stage: &mut Stage,
        place: usize,
        count: usize,
        change: &mut Option<Change>,
    ) -> egui::Response {
        let (kind, is_open) = (stage.filter.effect().kind(), self.open == Some(place));
        let quiet = |icon: &str| {
            Button::new(RichText::new(icon).size(15.0).weak()).frame(false).min_size(vec2(18.0, 20.0))
        };
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            // It is for the mouse alone. The menu beside it moves the stage from the keyboard.
            let grip = Label::new(RichText::new(icons::GRIP).size(15.0).weak()).selectable(false);
            let grip = ui.add_sized([18.0, 20.0], grip.sense(Sense::DRAG));
            let grip = grip.on_hover_text("Drag to reorder");
            ui.checkbox(&mut stage.on, RichText::new(kind.title).strong()).on_hover_text(kind.about);
            if stage.mix < 1.0 && !stage.motion.contains_key("mix") {
                ui.weak(format!("{:.0}%", 100.0 * stage.mix));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let fold = ui.add(quiet(if is_open { icons::CARET_UP } else { icons::CARET_DOWN }));
                if described(fold, &format!("Settings of {}", kind.title), "All of its settings, and its mix")
                    .clicked()
                {
                    self.open = (!is_open).then_some(place);
                }
                let more = described(
                    ui.add(quiet(icons::MORE)),
                    &format!("Arrange {}", kind.title),
                    "Move, duplicate or remove",
                );
                Popup::menu(&more).show(|ui| {
                    for (name, is_possible, wanted) in [
                        ("Move up", place > 0, Change::Move(place, place.saturating_sub(1))),
                        ("Move down", place + 1 < count, Change::Move(place, place + 1)),
                        ("Duplicate", count < Look::MOST_STAGES, Change::Duplicate(place)),
                        ("Remove", true, Change::Remove(place)),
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

    fn apply(&mut self, change: Change, stages: &mut Vec<Stage>) {
        self.open = match change {
            Change::Move(from, to) => {
                let stage = stages.remove(from);
                stages.insert(to, stage);
                self.open.filter(|&open| open == from).map(|_| to)
            }
            Change::Duplicate(place) => {
                stages.insert(place + 1, stages[place].clone());
                Some(place + 1)
            }
            Change::Remove(place) => {
                stages.remove(place);
                None
            }
        };
    }
}

/// Marks the gap nearest to `y`, and returns the place of the stage after it.
fn drop_place(ui: &Ui, cards: &[(usize, Rect)], y: f32) -> usize {
    let gap = ui.spacing().item_spacing.y / 2.0;
    let (place, line) = match cards.iter().find(|(_, card)| y < card.center().y) {
        Some((place, card)) => (*place, card.top() - gap),
        None => cards.last().map_or((0, 0.0), |(place, card)| (place + 1, card.bottom() + gap)),
    };
    ui.painter().hline(ui.max_rect().x_range(), line, Stroke::new(2.0, ui.visuals().hyperlink_color));
    place
}

fn controls(
    ui: &mut Ui,
    stage: &mut Stage,
    place: usize,
    is_open: bool,
    around: &Surroundings<'_>,
    requests: &mut Requests,
) {
    let before = stage.clone();
    let mut usual = Stage::new(Filter::named(stage.filter.name()).unwrap_or_else(|| stage.filter.clone()));
    let mut tracks = std::mem::take(&mut stage.motion);
    let mover = &mut Mover { tracks: &mut tracks, clock: around.clock };
    if let Filter::Kernel(settings) = &mut stage.filter {
        kernel::editor(ui, settings, (place, is_open), mover, around.kernels, requests);
    }
    for (number, usual) in usual
        .settings()
        .iter()
        .enumerate()
        .filter(|(number, usual)| (is_open || *number == 0) && usual.key != "on")
    {
        if !stage.filter.effect().reads(usual.key) && usual.key != "mix" {
            continue;
        }
        let earlier = stage.filter.clone();
        settings::control(ui, stage.settings().swap_remove(number), &usual.value, around.lightness, mover);
        if stage.filter != earlier {
            stage.filter.effect_mut().adjust(usual.key);
        }
        if let (Filter::Matching(matching), true) = (&mut stage.filter, is_open && number == 0) {
            palette::editor(ui, matching, place, around.photo, requests);
        }
    }
    // Another kernel has other constants.
    if let (Filter::Kernel(new), Filter::Kernel(old)) = (&stage.filter, &before.filter) {
        tracks.retain(|key, _| new.file == old.file || key == "mix");
    }
    stage.motion = tracks;
    // Whoever changes a stage wants to see it.
    stage.on |= *stage != before;
}
