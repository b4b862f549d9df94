//! What the window asks of a pane, and what it is given.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::analysis::Forecast;
use crate::document::DocumentId;
use crate::picture::Viewport;
use crate::render::{Look, PhotoMode};

/// What the window wants to see in a pane.
#[derive(Clone, Debug, PartialEq)]
pub struct Framing {
    pub tab: DocumentId,
    pub view: Viewport,
    /// The look of the whole film.
    pub look: Look,
    pub photo_mode: PhotoMode,
    /// The frame is to come with a forecast for the cells in view.
    pub forecasts: bool,
    /// The looks to make thumbnails in, while the look panel is showing this tab.
    pub gallery: Option<Arc<[Look]>>,
    /// Rises with each change of look that the window should fade into.
    pub fades: u32,
    pub cue: ClockSetting,
    /// The camera keeps moving by itself.
    pub drifts: bool,
}

/// Where the user last put the clock of the look.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClockSetting {
    /// Rises each time that the user sets the clock, so that one setting is taken only once.
    pub serial: u32,
    pub seconds: f64,
    /// Whether the look of a photo stands still. Cells and videos have a pause of their own.
    pub is_paused: bool,
}

impl ClockSetting {
    /// Where a clock at so many `seconds` comes to rest, while the picture is one that is seen at these `times`.
    pub fn resting_time(self, seconds: f64, times: &RangeInclusive<f64>) -> f64 {
        [seconds, self.seconds].into_iter().find(|time| times.contains(time)).unwrap_or(*times.start())
    }
}

/// What a frame holds.
pub struct Shown {
    pub tab: DocumentId,
    pub view: Viewport,
    /// The time on the clock of the look, or in a film.
    pub seconds: f64,
    /// The serial of the `ClockSetting` that the clock last took.
    pub cue: u32,
    /// The share of the way to the next generation.
    pub phase: f64,
    pub fades: u32,
    pub forecasts: Vec<Forecast>,
}
