//! Films a recording.

use anyhow::{Context as _, Result};

use super::filming::{Filming, FilmingSetup, Shot};
use super::framed::resized;
use crate::document::{Recording, Take};
use crate::picture::{Image, Size};
use crate::render::Look;
use crate::sim::{Change, Replay};

/// Two takes that lie closer than this are of one movement, which the film makes smooth.
const MAX_MOVEMENT_SECONDS: f64 = 0.3;
/// How long one look fades into the next, as it does in the window.
const FADE_SECONDS: f64 = 0.28;

/// Turns the takes of a recording, which came whenever the window drew, into frames at a steady rate.
///
/// `draw` must be called with rising times. A frame shows the last take before its time, moved part of the way to
/// the next. That can play some of the next take's generations early, and they must not be played again.
pub struct RecordingFilm<'a> {
    takes: &'a [Take],
    size: Size,
    setup: FilmingSetup<'a>,
    /// The cells since the last cut. It is `None` until the first take, which is always a cut.
    filming: Option<Filming<'a>>,
    /// How many takes lie at or before the last frame's time.
    takes_reached: usize,
    /// The generations of the next take that have been played already.
    played_early: u128,
    last_picture: Option<Image>,
    /// The last picture in the look before, and when that look ended.
    fading: Option<(Image, f64)>,
}

impl<'a> RecordingFilm<'a> {
    pub fn new(recording: &'a Recording, size: Size, setup: FilmingSetup<'a>) -> Self {
        let takes = &recording.takes[..];
        Self {
            takes,
            size,
            setup,
            filming: None,
            takes_reached: 0,
            played_early: 0,
            last_picture: None,
            fading: None,
        }
    }

    /// Draws the frame at this time, in seconds from the start of the recording.
    pub fn draw(&mut self, time: f64) -> Result<Image> {
        let (cut, changes) = self.pass_takes(time);
        if let Some(replay) = cut {
            // The old engine and pipeline are freed before the new ones take their memory.
            self.filming = None;
            self.filming = Some(Filming::new(replay, 1, self.setup)?);
        }
        let shot = self.shot(time, changes);
        let filming = self.filming.as_mut().context("the recording is empty")?;
        let mut picture = filming.draw(&shot, &|_| {})?;
        if let Some((old_picture, fade_start)) = &self.fading {
            let elapsed = time - fade_start;
            if elapsed >= FADE_SECONDS {
                self.fading = None;
            } else {
                picture.crossfade(old_picture, (1.0 - elapsed / FADE_SECONDS) as f32);
            }
        }
        self.last_picture = Some(picture.clone());
        Ok(picture)
    }

    /// Moves past the takes up to `time`. Returns the last cut among them, and the changes to the cells that follow it.
    fn pass_takes(&mut self, time: f64) -> (Option<Replay>, Vec<Change>) {
        let mut cut = None;
        let mut changes = Vec::new();
        while let Some(take) = self.takes.get(self.takes_reached)
            && take.at <= time
        {
            if take.cut.is_some() {
                cut = take.cut.clone();
                changes.clear();
            }
            let previous = self.takes[..self.takes_reached].last();
            if previous.is_some_and(|previous| previous.look_fades < take.look_fades) {
                self.fading = self.last_picture.take().map(|picture| (picture, take.at));
            }
            for (place, change) in take.changes.iter().enumerate() {
                changes.push(match change {
                    Change::Advance(generations) if place == 0 => {
                        Change::Advance(generations - self.played_early)
                    }
                    change => change.clone(),
                });
            }
            self.played_early = 0;
            self.takes_reached += 1;
        }
        (cut, changes)
    }

    /// The shot at this time. The window may have drawn fewer frames than the film has, so the view, the clock and
    /// the generations between two takes are filled in.
    fn shot(&mut self, time: f64, mut changes: Vec<Change>) -> Shot {
        let take = &self.takes[self.takes_reached - 1];
        let mut view = resized(take.view, self.size);
        let mut seconds = take.seconds;
        let mut fade = take.fade;
        if let Some(next) = self.takes.get(self.takes_reached)
            && next.cut.is_none()
            && next.at - take.at < MAX_MOVEMENT_SECONDS
        {
            let share = (time - take.at) / (next.at - take.at);
            let goal = resized(next.view, self.size);
            view.centre = [0, 1]
                .map(|axis| view.centre[axis].moved(share * goal.centre[axis].minus(view.centre[axis])));
            view.zoom *= (goal.zoom / view.zoom).powf(share);
            seconds += share * (next.seconds - seconds).max(0.0);

            let generations_to_next = next.changes.first().map_or(0, Change::generations);
            let position = fade + share * (generations_to_next as f64 + next.fade - fade).max(0.0);
            let generations_due = (position as u128).clamp(self.played_early, generations_to_next);
            changes.push(Change::Advance(generations_due - self.played_early));
            self.played_early = generations_due;
            fade = position.fract();
        }
        Shot { changes, look: Look::clone(&take.look), view, shift: None, seconds, fade }
    }
}
