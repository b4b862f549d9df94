//! An entry of the library with its thumbnail.

use std::cell::OnceCell;

use egui::{TextureHandle, Ui};

use crate::library::Entry;
use crate::life::Clip;
use crate::ui::card::{Face, LONGEST_SIDE};
use crate::ui::thumbnail::thumbnail;

/// A pattern that takes more than this when it is written out is neither drawn nor stamped.
const LARGEST_CLIP: usize = 32 << 20;

pub struct Card {
    pub entry: Entry,
    thumbnail: OnceCell<Option<TextureHandle>>,
}

impl Card {
    pub fn new(entry: Entry) -> Self {
        Self { entry, thumbnail: OnceCell::new() }
    }

    pub fn can_be_stamped(&self) -> bool {
        self.entry.pattern.cells.memory_when_expanded() <= LARGEST_CLIP
    }

    pub fn clip(&self) -> Option<Clip> {
        Clip::tight(self.can_be_stamped().then(|| self.entry.pattern.cells.to_pattern().ok())??)
    }

    pub fn face(&self, ui: &Ui) -> Face<'_> {
        let texture =
            self.thumbnail.get_or_init(|| self.clip().map(|clip| thumbnail(ui.ctx(), &clip, LONGEST_SIDE)));
        texture.as_ref().map_or(Face::Text(if self.can_be_stamped() { "Empty" } else { "Huge" }), Face::Cells)
    }
}
