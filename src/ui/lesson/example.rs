//! The patterns that the lesson shows.

use crate::workspace::TabStatus;

/// A pattern of the library, with what it shows.
#[derive(Debug, PartialEq, Eq)]
pub struct Example {
    /// Its name in the library.
    pub name: &'static str,
    pub button: &'static str,
    pub story: &'static str,
}

impl Example {
    pub const GLIDER: Self = Self {
        name: "Glider",
        button: "Glider",
        story: "No cell ever moves, yet this shape does. Every four generations it has built itself again, one cell \
                along the diagonal.",
    };

    pub const ALL: [&Self; 4] = [
        &Self {
            name: "Block",
            button: "Block",
            story: "Each of the four cells has three neighbours, and no empty cell has three. So nothing ever changes.",
        },
        &Self {
            name: "Blinker",
            button: "Blinker",
            story: "The two ends die, and two cells are born beside the middle. After two generations it is back.",
        },
        &Self::GLIDER,
        &Self {
            name: "Gosper glider gun",
            button: "Gun",
            story: "Two shapes bounce between two blocks, and every 30 generations their meeting makes a new glider.",
        },
    ];

    /// The example that a tab holds, unless the user has made it their own.
    pub fn in_tab(tab: &TabStatus) -> Option<&'static Self> {
        let is_untouched = tab.file.is_none() && !tab.is_dirty;
        Self::ALL.into_iter().find(|example| is_untouched && tab.title.as_deref() == Some(example.name))
    }
}
