//! An entry of the library with its thumbnail.

use std::cell::OnceCell;

use egui::{Context, TextureHandle};

use crate::library::Entry;
use crate::life::Clip;
use crate::ui::card::{Face, LONGEST_SIDE};
use crate::ui::thumbnail::state_thumbnail;

/// A pattern that takes more memory than this when it is expanded is neither drawn nor stamped.
const MAX_CLIP_BYTES: usize = 32 << 20;

/// A pattern of the library. Its thumbnail is made when it is first asked for.
pub struct Card {
    pub entry: Entry,
    thumbnail: OnceCell<Option<TextureHandle>>,
}

impl Card {
    pub fn new(entry: Entry) -> Self {
        Self { entry, thumbnail: OnceCell::new() }
    }

    pub fn can_be_stamped(&self) -> bool {
        self.entry.pattern.cells.memory_when_expanded() <= MAX_CLIP_BYTES
    }

    /// The cells as a stamp. `None` if there are none, or too many.
    pub fn clip(&self) -> Option<Clip> {
        if !self.can_be_stamped() {
            return None;
        }
        Clip::tight(self.entry.pattern.cells.to_pattern().ok()?)
    }

    /// The first call makes the thumbnail, which for a large pattern takes longer than a frame may.
    pub fn thumbnail(&self, context: &Context) -> Option<&TextureHandle> {
        let make = || {
            self.clip().map(|clip| {
                state_thumbnail(context, &clip, Some(&self.entry.pattern.rule.transition), LONGEST_SIDE)
            })
        };
        self.thumbnail.get_or_init(make).as_ref()
    }

    pub fn face(&self, context: &Context) -> Face<'_> {
        match self.thumbnail(context) {
            Some(texture) if self.entry.pattern.rule.transition.states() > 2 => Face::States(texture),
            Some(texture) => Face::Cells(texture),
            None if self.can_be_stamped() => Face::Text("Empty"),
            None => Face::Text("Huge"),
        }
    }
}
