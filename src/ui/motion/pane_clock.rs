//! The playhead of one pane.

use std::ops::RangeInclusive;

use crate::document::{Cue, View};
use crate::drawing::{ClockSetting, Shown};
use crate::life::Generation;
use crate::media::FilmSchedule;
use crate::render::stack::Movement;
use crate::workspace::{PaneStatus, TabCommand};

/// What a tab holds, as far as its time depends on that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeSource {
    Cells {
        /// The present generation, or the one that the cells are on their way to.
        generation: Generation,
        /// The first generation of the history.
        first: Generation,
        is_running: bool,
    },
    Video {
        schedule: FilmSchedule,
        /// The ticks at which the frame on screen starts and ends.
        frame: [u64; 2],
        is_playing: bool,
    },
    /// Only the look moves.
    Photo,
}

impl TimeSource {
    fn of(status: &PaneStatus) -> Self {
        if let Some(cells) = &status.cells {
            let generation = cells.progress.map_or(cells.generation, |progress| progress.goal);
            return Self::Cells { generation, first: *cells.timeline.start(), is_running: cells.is_running };
        }
        let Some(photo) = &status.photo else { return Self::Photo };
        let Some(film) = &photo.film else { return Self::Photo };
        let frame = [photo.playhead.start, photo.playhead.end];
        Self::Video { schedule: film.schedule, frame, is_playing: photo.playhead.is_playing }
    }
}

/// The time that a pane shows.
///
/// While things play, it is the time of the last frame that was drawn. While they stand, it follows the generation or
/// the video's frame, whatever has moved that, and keeps the exact time that was sought within it. After `set` or
/// `seek` it believes neither frames nor statuses until the workspace has heard of that, or the playhead would jump
/// back for a moment.
pub struct PaneClock {
    seconds: f64,
    /// What the pane's painter is told.
    cue: ClockSetting,
    source: TimeSource,
    /// What takes the tab to the time that was sought, until it is sent.
    commands: Vec<TabCommand>,
    /// The clock has been set since the pane last sent an update.
    is_unsent: bool,
    /// The serial of the update that followed the last setting, until a status gives it back.
    awaited_serial: Option<u64>,
}

impl PaneClock {
    pub fn new(status: &PaneStatus) -> Self {
        let view = &status.view;
        let cue = ClockSetting { serial: 1, seconds: view.seconds, is_paused: view.is_timeline_open };
        let source = TimeSource::of(status);
        let mut clock = Self {
            seconds: view.seconds,
            cue,
            source,
            commands: Vec::new(),
            is_unsent: false,
            awaited_serial: None,
        };
        clock.come_to_rest(view);
        clock
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    pub fn cue(&self) -> ClockSetting {
        self.cue
    }

    pub fn source(&self) -> TimeSource {
        self.source
    }

    pub fn is_playing(&self) -> bool {
        match self.source {
            TimeSource::Cells { is_running, .. } => is_running,
            TimeSource::Video { is_playing, .. } => is_playing,
            TimeSource::Photo => !self.cue.is_paused,
        }
    }

    /// Stops or starts the look of a photo. Cells and videos are played by the workspace.
    pub fn pause_photo(&mut self, is_paused: bool) {
        self.cue.is_paused = is_paused;
    }

    /// Sets the time without moving the cells or the video.
    pub fn set(&mut self, seconds: f64) {
        self.seconds = seconds;
        self.cue = ClockSetting { serial: self.cue.serial + 1, seconds, ..self.cue };
        self.is_unsent = true;
    }

    /// Goes to a time, with the cells or the video. Whatever plays is paused there.
    pub fn seek(&mut self, seconds: f64, view: &View) {
        // A pointer that is held on the ruler asks for the same time in every frame.
        if seconds == self.seconds && !self.is_playing() && self.is_within_present(seconds, view) {
            return;
        }
        match self.source {
            TimeSource::Cells { first, .. } => {
                let Some(pacing) = view.pacing() else { return };
                self.commands = vec![TabCommand::GoTo(pacing.generation_at(seconds).max(first))];
            }
            TimeSource::Video { schedule, .. } => {
                let tick = (seconds + Movement::TIME_TOLERANCE) / schedule.tick.in_seconds(1);
                self.commands = vec![TabCommand::Cue(Cue::Pause), TabCommand::Cue(Cue::Seek(tick as u64))];
            }
            TimeSource::Photo => self.cue.is_paused = true,
        }
        self.set(seconds);
    }

    /// Whether a seek to this time would leave the cells or the video where they are.
    fn is_within_present(&self, seconds: f64, view: &View) -> bool {
        match self.source {
            TimeSource::Cells { generation, .. } => {
                view.pacing().is_some_and(|pacing| pacing.generation_at(seconds) == generation)
            }
            TimeSource::Video { .. } | TimeSource::Photo => true,
        }
    }

    /// Hands over what takes the tab to the time that was sought.
    pub fn take_commands(&mut self) -> Vec<TabCommand> {
        std::mem::take(&mut self.commands)
    }

    /// Whether the clock was set, so that an update with a new serial must follow.
    pub fn is_unsent(&self) -> bool {
        self.is_unsent
    }

    pub fn note_sent(&mut self, serial: u64) {
        if self.is_unsent {
            self.is_unsent = false;
            self.awaited_serial = Some(serial);
        }
    }

    pub fn set_status(&mut self, status: &PaneStatus, view: &View) {
        self.awaited_serial = self.awaited_serial.filter(|&serial| status.view_serial < serial);
        let earlier = std::mem::replace(&mut self.source, TimeSource::of(status));
        let has_come_to_rest = match self.source {
            TimeSource::Cells { is_running, .. } => !is_running,
            // A video answers a seek before it has decoded the frame.
            TimeSource::Video { .. } => self.source != earlier,
            TimeSource::Photo => false,
        };
        if has_come_to_rest && self.is_heard() {
            self.come_to_rest(view);
        }
    }

    pub fn set_shown(&mut self, shown: &Shown) {
        let is_video = matches!(self.source, TimeSource::Video { .. });
        if shown.cue == self.cue.serial && self.is_heard() && !is_video {
            self.seconds = shown.seconds;
        }
    }

    fn is_heard(&self) -> bool {
        !self.is_unsent && self.awaited_serial.is_none()
    }

    fn come_to_rest(&mut self, view: &View) {
        if let Some(times) = self.times_shown(view) {
            self.seconds = self.cue.resting_time(self.seconds, &times);
        }
    }

    /// The times at which the present generation or frame is seen, if time is tied to that.
    fn times_shown(&self, view: &View) -> Option<RangeInclusive<f64>> {
        match self.source {
            TimeSource::Cells { generation, .. } => Some(view.pacing()?.times_of(generation)),
            TimeSource::Video { schedule, frame, .. } => {
                let [start, end] = frame.map(|tick| schedule.tick.in_seconds(tick));
                Some(start..=end - Movement::TIME_TOLERANCE)
            }
            TimeSource::Photo => None,
        }
    }
}
