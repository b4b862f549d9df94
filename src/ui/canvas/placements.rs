//! The card that lists what a piece would do at every place nearby.

use std::sync::Arc;

use egui::{Label, ProgressBar, RichText, ScrollArea, TextEdit, Ui};

use super::piece::Piece;
use crate::analysis::{PlacementOutcome, PlacementTrials};
use crate::document::PieceId;
use crate::life::grouped;
use crate::ui::floating::{Card, Spot};
use crate::ui::icons;
use crate::ui::object_row::{ObjectRow, ObjectThumbnails, ROW_HEIGHT, object_name};
use crate::ui::widgets::{icon_button, named};
use crate::workspace::StudyAnswer;

const WIDTH: f32 = 260.0;

/// The trials of one piece. They stay true while the piece is moved, so the card keeps them until it is let go.
pub struct PlacementsCard {
    /// The piece in each turn and phase, as it lay when the trials began.
    forms: Vec<Piece>,
    /// The answer that was there before this card asked for its own.
    earlier: Option<Arc<PlacementTrials>>,
    trials: Option<Arc<PlacementTrials>>,
    /// The words for each outcome.
    labels: Vec<String>,
    was_running: bool,
    filter: String,
    /// The outcome that was last clicked, and which of its placements that gave.
    chosen: Option<(usize, usize)>,
    thumbnails: ObjectThumbnails,
}

pub enum PlacementsEvent {
    /// The piece is to be replaced by this one.
    Chose(Box<Piece>),
    Closed,
}

impl PlacementsCard {
    pub fn new(forms: Vec<Piece>, answer: &StudyAnswer<PlacementTrials>) -> Self {
        Self {
            forms,
            earlier: answer.result.clone(),
            trials: None,
            labels: Vec::new(),
            was_running: false,
            filter: String::new(),
            chosen: None,
            thumbnails: ObjectThumbnails::default(),
        }
    }

    pub fn is_about(&self, piece: PieceId) -> bool {
        self.forms.first().is_some_and(|form| form.id == piece)
    }

    pub fn show(&mut self, ui: &Ui, answer: &StudyAnswer<PlacementTrials>) -> Option<PlacementsEvent> {
        let is_own =
            |trials: &&Arc<_>| self.earlier.as_ref().is_none_or(|earlier| !Arc::ptr_eq(earlier, trials));
        if self.trials.is_none()
            && let Some(trials) = answer.result.as_ref().filter(is_own)
        {
            self.labels = trials.outcomes.iter().map(|outcome| label_of(outcome, trials)).collect();
            self.trials = Some(trials.clone());
        }
        // The trials are dropped if the piece is moved before they end.
        if self.trials.is_none() && self.was_running && answer.progress.is_none() {
            return Some(PlacementsEvent::Closed);
        }
        self.was_running |= answer.progress.is_some();
        let list_height = (ui.max_rect().height() - 230.0).clamp(2.0 * ROW_HEIGHT, 8.5 * ROW_HEIGHT);
        let card = Card::new("placements", Spot::TopRight).in_pane(ui.max_rect());
        card.show(ui.ctx(), |ui| ui.vertical(|ui| self.contents(ui, answer.progress, list_height)).inner)
            .flatten()
    }

    fn contents(&mut self, ui: &mut Ui, progress: Option<f32>, list_height: f32) -> Option<PlacementsEvent> {
        ui.set_width(WIDTH);
        let sides = egui::Sides::new();
        let (_, close) = sides.show(
            ui,
            |ui| ui.strong("What each placement leaves"),
            |ui| icon_button(ui, icons::CLOSE, "Close the placements", false),
        );
        if close.clicked() {
            return Some(PlacementsEvent::Closed);
        }
        let Some(trials) = self.trials.clone() else {
            ui.add(ProgressBar::new(progress.unwrap_or(0.0)).corner_radius(5).text("Trying placements…"));
            return None;
        };
        let count: usize = trials.outcomes.iter().map(|outcome| outcome.placements.len()).sum();
        let summary = format!(
            "{} placements within {} cells. Click a row to move the piece, and again for another way.",
            grouped(count),
            trials.reach
        );
        ui.add(Label::new(RichText::new(summary).small().weak()).wrap());
        let field = TextEdit::singleline(&mut self.filter).hint_text("Only those with, say, pond");
        named(ui.add(field.desired_width(f32::INFINITY)), "Object to look for");
        let wanted = self.filter.trim().to_lowercase();
        let has_wanted = |&index: &usize| {
            let mut codes = trials.outcomes[index].products.iter().flatten();
            self.labels[index].to_lowercase().contains(&wanted)
                || codes.any(|(apgcode, _)| **apgcode == wanted)
        };
        let listed: Vec<usize> = (0..self.labels.len()).filter(has_wanted).collect();
        if listed.is_empty() {
            ui.weak("No placement leaves that.");
        }
        let mut event = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().max_height(list_height).min_scrolled_height(list_height);
        area.show_rows(ui, ROW_HEIGHT, listed.len(), |ui, rows| {
            for &index in &listed[rows] {
                if self.row(ui, index, &trials.outcomes[index]) {
                    event =
                        Some(PlacementsEvent::Chose(Box::new(self.choose(index, &trials.outcomes[index]))));
                }
            }
        });
        event
    }

    /// Returns whether the row was clicked.
    fn row(&mut self, ui: &mut Ui, index: usize, outcome: &PlacementOutcome) -> bool {
        let way = self.chosen.filter(|&(chosen, _)| chosen == index).map(|(_, way)| way);
        let ways = match (way, outcome.placements.len()) {
            (_, 1) => "1 way".to_owned(),
            (Some(way), ways) => format!("Way {} of {}", way + 1, grouped(ways)),
            (None, ways) => format!("{} ways", grouped(ways)),
        };
        // The longest code is that of the most notable object.
        let notable = outcome.products.iter().flatten().max_by_key(|(apgcode, _)| apgcode.len());
        let row = ObjectRow {
            picture: notable.and_then(|(apgcode, _)| self.thumbnails.of_apgcode(ui.ctx(), apgcode)),
            words: [self.labels[index].clone(), ways],
            is_chosen: way.is_some(),
            ..ObjectRow::default()
        };
        let response = ui.push_id(index, |ui| row.show(ui)).inner.on_hover_text(&self.labels[index]);
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        response.clicked()
    }

    /// The piece at the first placement of an outcome, or at the next if that outcome is chosen already.
    fn choose(&mut self, index: usize, outcome: &PlacementOutcome) -> Piece {
        let way = match self.chosen {
            Some((chosen, way)) if chosen == index => (way + 1) % outcome.placements.len(),
            _ => 0,
        };
        self.chosen = Some((index, way));
        let placement = outcome.placements[way];
        self.forms[placement.form].moved_by(placement.offset)
    }
}

fn label_of(outcome: &PlacementOutcome, trials: &PlacementTrials) -> String {
    let Some(products) = &outcome.products else {
        return format!("Not settled after {} generations", grouped(trials.generations));
    };
    let words = |(apgcode, count): &(Arc<str>, usize)| match count {
        1 => object_name(apgcode),
        _ => format!("{count} × {}", object_name(apgcode)),
    };
    if products.is_empty() {
        "Nothing".to_owned()
    } else {
        products.iter().map(words).collect::<Vec<_>>().join(", ")
    }
}
