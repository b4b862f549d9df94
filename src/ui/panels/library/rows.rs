//! A list of folders and cards that may be very long.

use egui::{Align, Id, Layout, Rect, Ui, UiBuilder, vec2};

use crate::ui::card::{CARD_SIZE, CARDS_ACROSS};

pub const HEADING_HEIGHT: f32 = 20.0;
const GAP: f32 = 7.0;
/// Rows this near to the view are laid out too, so that Tab can move on to them.
const MARGIN: f32 = 2.0 * CARD_SIZE.y;

#[derive(Debug, Hash)]
pub enum Row {
    /// The heading of the folder with this index.
    Folder(usize),
    /// The cards of the files with these indices.
    Cards(Vec<usize>),
}

/// Rows whose places are worked out beforehand, so that a frame lays out only those in view.
#[derive(Default)]
pub struct Rows {
    rows: Vec<Row>,
    /// Where each row starts, in points below the first.
    tops: Vec<f32>,
    height: f32,
}

impl Rows {
    pub fn add_folder(&mut self, folder: usize) {
        self.add(Row::Folder(folder), HEADING_HEIGHT);
    }

    pub fn add_cards(&mut self, files: &[usize]) {
        for row in files.chunks(CARDS_ACROSS) {
            self.add(Row::Cards(row.to_vec()), CARD_SIZE.y);
        }
    }

    fn add(&mut self, row: Row, height: f32) {
        self.rows.push(row);
        self.tops.push(self.height);
        self.height += height + GAP;
    }

    /// Takes the room for all rows, and calls `draw` for those in view.
    pub fn show(&self, ui: &mut Ui, mut draw: impl FnMut(&mut Ui, &Row)) {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), self.height));
        let wanted = ui.clip_rect().y_range().expand(MARGIN);
        let first = self.tops.partition_point(|top| whole.top() + top < wanted.min);
        let end = self.tops.partition_point(|top| whole.top() + top < wanted.max);
        for index in first..end {
            let row = &self.rows[index];
            let place = Rect::from_min_size(
                whole.min + vec2(0.0, self.tops[index]),
                vec2(whole.width(), CARD_SIZE.y),
            );
            // The id does not depend on which rows are in view, so that the focus stays on its card while they scroll.
            let builder = UiBuilder::new().scope_id(Id::unique(("library row", row)));
            draw(&mut ui.new_child(builder.max_rect(place).layout(Layout::left_to_right(Align::Min))), row);
        }
    }
}
