//! The filters of a look, as a list of cards.

use egui::{Button, Popup, Rect, Stroke, Ui};

use super::card_inputs::CardInputs;
use super::controls::{described, heading, quiet_button};
use super::filter_card::{CardDetail, CardEvent, FilterCard};
use crate::document::View;
use crate::render::stack::{Subject, is_usual_filter, starting_filter};
use crate::render::stages::Filter;
use crate::render::{Look, Stage};
use crate::ui::action::Action;
use crate::ui::{icons, style, widgets};

/// Edits the stages of a look in place. What a card asks for waits until all cards have been drawn, so that indices hold
/// throughout.
#[derive(Default)]
pub struct FilterList {
    /// The index of the open card. One is open at a time, so that the others stay in sight.
    open: Option<usize>,
    /// The index of the filter that was last switched on or edited. On a short page, it alone shows its main control.
    latest: Option<usize>,
    /// The card that was open in the last frame. One that has just opened is scrolled into sight.
    was_open: Option<usize>,
}

impl FilterList {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View, is_short: bool, inputs: &mut CardInputs<'_>) {
        let before = view.look.stages.clone();
        heading(ui, "Filters", |ui| {
            self.add_menu(ui, &mut view.look, inputs.subject());
            if view.look.active_stages().next().is_some() || !view.has_filters {
                ui.add_space(6.0);
                let tooltip = Action::Filters.tooltip(ui, "Turns all filters off, and on again");
                described(widgets::switch(ui, &mut view.has_filters, "All"), "All filters", &tooltip);
            }
        });
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            if !view.has_filters {
                ui.multiply_opacity(0.5);
            }
            self.cards(ui, &mut view.look.stages, is_short, inputs);
        });
        // Whoever changes a filter wants to see it.
        if view.look.stages != before {
            view.has_filters = true;
        }
    }

    fn add_menu(&mut self, ui: &mut Ui, look: &mut Look, subject: Subject) {
        let button = quiet_button(ui, &format!("{}  Add", icons::PLUS));
        let button = described(button, "Add a filter", "Adds a filter. Filters run from the top down");
        Popup::menu(&button).show(|ui| {
            let has_room = look.stages.len() < Look::MOST_STAGES;
            let mut filters = Filter::all();
            filters.retain(|filter| subject.is_changed_by(filter));
            filters.sort_by_key(|filter| matches!(filter, Filter::Kernel(_)));
            for filter in filters {
                if matches!(filter, Filter::Kernel(_)) {
                    ui.separator();
                }
                let kind = filter.effect().kind();
                let entry = ui.add_enabled(has_room, Button::new(kind.title)).on_hover_text(kind.about);
                let limit = format!("A look has at most {} filters", Look::MOST_STAGES);
                if entry.on_disabled_hover_text(limit).clicked() {
                    self.add(look, starting_filter(&filter, subject), subject);
                }
            }
        });
    }

    /// Adds a filter and opens its card. One of its kind that is waiting in the list, switched off, is used first.
    fn add(&mut self, look: &mut Look, filter: Filter, subject: Subject) {
        let waiting = look.stages.iter().position(|stage| !stage.on && stage.filter.name() == filter.name());
        let index = waiting.unwrap_or_else(|| look.add(Stage::new(filter)));
        subject.switch_on(&mut look.stages[index]);
        self.open = Some(index);
        self.latest = Some(index);
    }

    fn cards(&mut self, ui: &mut Ui, stages: &mut Vec<Stage>, is_short: bool, inputs: &mut CardInputs<'_>) {
        let subject = inputs.subject();
        let shown: Vec<usize> =
            (0..stages.len()).filter(|&index| subject.is_changed_by(&stages[index].filter)).collect();
        let mut areas = Vec::new();
        let mut events = Vec::new();
        for (place, &index) in shown.iter().enumerate() {
            let card = FilterCard {
                index,
                detail: self.detail(index, &stages[index], is_short),
                above: place.checked_sub(1).map(|above| shown[above]),
                below: shown.get(place + 1).copied(),
                can_duplicate: stages.len() < Look::MOST_STAGES,
                can_remove: can_remove(stages, index),
            };
            let drawn = ui.push_id(index, |ui| card.show(ui, &mut stages[index], inputs));
            if self.open == Some(index) && self.was_open != self.open {
                ui.scroll_to_rect(drawn.response.rect, None);
            }
            areas.push((index, drawn.response.rect));
            if let Some(event) = drawn.inner {
                events.push((index, event));
            }
        }
        self.was_open = self.open;
        // A click that leaves one card's number field can also remove another card, which changes the indices.
        events.sort_by_key(|(_, event)| *event != CardEvent::Edited);
        for (index, event) in events {
            self.apply(ui, event, index, stages, &areas);
        }
    }

    fn detail(&self, index: usize, stage: &Stage, is_short: bool) -> CardDetail {
        if self.open == Some(index) {
            CardDetail::Open
        } else if stage.on && (!is_short || self.latest == Some(index)) {
            CardDetail::MainControl
        } else {
            CardDetail::Folded
        }
    }

    /// Carries out what the card at `index` asks for. `areas` has the index and the rectangle of each card.
    fn apply(
        &mut self,
        ui: &Ui,
        event: CardEvent,
        index: usize,
        stages: &mut Vec<Stage>,
        areas: &[(usize, Rect)],
    ) {
        match event {
            CardEvent::Edited => self.latest = Some(index),
            CardEvent::Open => self.open = Some(index),
            CardEvent::Close if self.open == Some(index) => self.open = None,
            CardEvent::Close => {}
            CardEvent::Dragged { y, is_dropped } => {
                let gap = mark_nearest_gap(ui, areas, y);
                if is_dropped {
                    self.move_stage(stages, index, gap - usize::from(gap > index));
                }
            }
            CardEvent::MoveTo(to) => self.move_stage(stages, index, to),
            CardEvent::Duplicate => {
                stages.insert(index + 1, stages[index].clone());
                self.open = Some(index + 1);
                self.latest = self.open;
            }
            CardEvent::Remove => {
                stages.remove(index);
                *self = Self::default();
            }
        }
    }

    fn move_stage(&mut self, stages: &mut Vec<Stage>, from: usize, to: usize) {
        let stage = stages.remove(from);
        stages.insert(to, stage);
        self.open = (self.open == Some(from)).then_some(to);
        self.latest = Some(to);
    }
}

/// The last warp, tone or palette of a look cannot be removed, so that those three are always at hand.
fn can_remove(stages: &[Stage], index: usize) -> bool {
    let filter = &stages[index].filter;
    let count_of_kind = stages.iter().filter(|stage| stage.filter.name() == filter.name()).count();
    count_of_kind > 1 || !is_usual_filter(filter)
}

/// Marks the gap between cards that is nearest to `y`, and returns the index of the stage after it.
fn mark_nearest_gap(ui: &Ui, cards: &[(usize, Rect)], y: f32) -> usize {
    let gap = ui.spacing().item_spacing.y / 2.0;
    let (index, line) = match cards.iter().find(|(_, card)| y < card.center().y) {
        Some((index, card)) => (*index, card.top() - gap),
        None => cards.last().map_or((0, 0.0), |(index, card)| (index + 1, card.bottom() + gap)),
    };
    ui.painter().hline(ui.max_rect().x_range(), line, Stroke::new(2.0, style::accent(ui)));
    index
}
