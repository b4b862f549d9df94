//! The table of all that a search has found.

use std::cmp::Reverse;
use std::sync::Arc;

use egui::{Align, Layout, RichText, ScrollArea, Ui, vec2};

use crate::analysis::{ObjectClass, SearchTotals, common_name, description};
use crate::life::grouped;
use crate::ui::object_row::{ObjectRow, ObjectThumbnails, ROW_HEIGHT, object_name};
use crate::workspace::SearchFinds;

/// Something that a row stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Find {
    /// By its apgcode.
    Object(String),
    /// By its index.
    Soup(u64),
}

enum Line {
    /// A title, and the heading of the figures under it.
    Heading(String, &'static str),
    Object(String),
    LongLived {
        index: u64,
        lifespan: u64,
    },
    Unsettled(u64),
}

/// Lists the objects by class, and then the notable soups. Within a class the latest find comes first, so the rows keep
/// their order while the counts change. It lays out only the rows in view.
#[derive(Default)]
pub struct FindsTable {
    /// The totals that `lines` were made from.
    totals: Arc<SearchTotals>,
    lines: Vec<Line>,
    thumbnails: ObjectThumbnails,
    pub chosen: Option<Find>,
}

impl FindsTable {
    /// Returns whether the chosen row was just double-clicked.
    pub fn show(&mut self, ui: &mut Ui, finds: &SearchFinds) -> bool {
        if !Arc::ptr_eq(&self.totals, &finds.totals) {
            self.totals = finds.totals.clone();
            self.lines = lines_of(&finds.totals);
        }
        let mut is_double_clicked = false;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt("finds").auto_shrink(false);
        area.show_rows(ui, ROW_HEIGHT, self.lines.len(), |ui, rows| {
            for line in &self.lines[rows] {
                let (find, row) = match line {
                    Line::Heading(title, figures) => {
                        heading(ui, title, figures);
                        continue;
                    }
                    Line::Object(apgcode) => {
                        (Find::Object(apgcode.clone()), object_row(apgcode, &finds.totals))
                    }
                    Line::LongLived { index, lifespan } => {
                        (Find::Soup(*index), soup_row(*index, grouped(lifespan), finds))
                    }
                    Line::Unsettled(index) => (Find::Soup(*index), soup_row(*index, String::new(), finds)),
                };
                let soup = match &find {
                    Find::Object(apgcode) if ObjectClass::of(apgcode) != ObjectClass::Growth => None,
                    Find::Object(apgcode) => finds.totals.objects[apgcode].samples.first().copied(),
                    Find::Soup(index) => Some(*index),
                };
                let picture = match (soup, &find) {
                    (Some(index), _) => self
                        .thumbnails
                        .of(ui.ctx(), &finds.soups.id(index), || Some(finds.soups.cells(index))),
                    (None, Find::Object(apgcode)) => self.thumbnails.of_apgcode(ui.ctx(), apgcode),
                    (None, Find::Soup(_)) => None,
                };
                let row = ObjectRow { picture, is_chosen: self.chosen.as_ref() == Some(&find), ..row };
                // New finds push the rows down, so a row's identity cannot be its place.
                let response = ui.push_id(format!("{find:?}"), |ui| row.show(ui)).inner;
                if response.gained_focus() {
                    response.scroll_to_me(None);
                }
                if response.clicked() {
                    self.chosen = Some(find);
                }
                is_double_clicked |= response.double_clicked();
            }
        });
        is_double_clicked
    }
}

fn lines_of(totals: &SearchTotals) -> Vec<Line> {
    let mut objects: Vec<_> = totals.objects.iter().collect();
    objects.sort_by_key(|(apgcode, total)| (ObjectClass::of(apgcode), Reverse(total.samples.first())));
    let mut lines = Vec::new();
    for class in objects.chunk_by(|a, b| ObjectClass::of(a.0) == ObjectClass::of(b.0)) {
        let title = match ObjectClass::of(class[0].0) {
            ObjectClass::Growth => "Endless growth",
            ObjectClass::Spaceship => "Spaceships",
            ObjectClass::Oscillator => "Oscillators",
            ObjectClass::StillLife => "Still lifes",
        };
        lines.push(Line::Heading(format!("{title} ({})", grouped(class.len())), "Count"));
        lines.extend(class.iter().map(|(apgcode, _)| Line::Object(apgcode.to_string())));
    }
    if !totals.longest.is_empty() {
        lines.push(Line::Heading("Longest-lived soups".to_owned(), "Generations"));
        lines.extend(
            totals.longest.iter().map(|soup| Line::LongLived { index: soup.index, lifespan: soup.lifespan }),
        );
    }
    if totals.unsettled > 0 {
        lines.push(Line::Heading(format!("Soups that did not settle ({})", grouped(totals.unsettled)), ""));
        lines.extend(totals.unsettled_samples.iter().copied().map(Line::Unsettled));
    }
    lines
}

fn heading(ui: &mut Ui, title: &str, figures: &str) {
    let size = vec2(ui.available_width() - 6.0, ROW_HEIGHT);
    let (room, _) = ui.allocate_exact_size(size, egui::Sense::hover());
    let room = room.with_min_y(room.top() + 12.0);
    let mut ui =
        ui.new_child(egui::UiBuilder::new().max_rect(room).layout(Layout::left_to_right(Align::Center)));
    ui.strong(title);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.label(RichText::new(figures).small().weak())
    });
}

fn object_row(apgcode: &str, totals: &SearchTotals) -> ObjectRow<'static> {
    let total = &totals.objects[apgcode];
    let detail = match &total.speed {
        Some(speed) => speed.clone(),
        None if common_name(apgcode).is_some() => description(apgcode),
        None => apgcode.to_owned(),
    };
    let per_soup = total.count as f64 / totals.soups as f64;
    let rate = if per_soup > 2.0 / 3.0 {
        format!("{per_soup:.1} a soup")
    } else {
        format!("1 in {} soups", grouped((1.0 / per_soup).round()))
    };
    ObjectRow {
        words: [object_name(apgcode), detail],
        figures: [grouped(total.count), rate],
        // The mark lasts until the search is twice as old as it was at the find.
        is_new: total.samples.first().is_some_and(|&first| first >= totals.soups / 2),
        ..ObjectRow::default()
    }
}

fn soup_row(index: u64, lifespan: String, finds: &SearchFinds) -> ObjectRow<'static> {
    ObjectRow {
        words: [format!("Soup {}", grouped(index)), finds.soups.id(index)],
        figures: [lifespan, String::new()],
        ..ObjectRow::default()
    }
}
