//! Films a recording.

use anyhow::{Context as _, Result};

use super::filming::{Filming, Setup, Shot};
use super::frames::crossfade;
use super::framing::resized;
use crate::document::{Recording, Take};
use crate::picture::{Image, Size};
use crate::render::Look;
use crate::sim::Change;

/// Two takes that lie closer than this are of one movement, which the film makes smooth.
const LONGEST_MOVEMENT: f64 = 0.3;
/// As in the window.
const FADE_SECONDS: f64 = 0.28;

/// A recording that is being filmed.
pub struct Playback<'a> {
    takes: &'a [Take],
    size: Size,
    setup: Setup<'a>,
    filming: Option<Filming<'a>>,
    /// The takes that have been reached.
    reached: usize,
    /// The generations of the next take that have been played already.
    early: u128,
    last_picture: Option<Image>,
    /// The last picture in the look before, and when that look ended.
    fading: Option<(Image, f64)>,
}

impl<'a> Playback<'a> {
    pub fn new(recording: &'a Recording, size: Size, setup: Setup<'a>) -> Self {
        let takes = &recording.takes[..];
        Self { takes, size, setup, filming: None, reached: 0, early: 0, last_picture: None, fading: None }
    }

    /// The frame at this time, which rises from call to call.
    pub fn draw(&mut self, time: f64) -> Result<Image> {
        let (mut changes, mut cut) = (Vec::new(), None);
        while let Some(take) = self.takes.get(self.reached).filter(|take| take.at <= time) {
            if take.cut.is_some() {
                (changes, cut) = (Vec::new(), take.cut.clone());
            }
            if self.takes[..self.reached].last().is_some_and(|last| last.look_fades < take.look_fades) {
                self.fading = self.last_picture.take().map(|picture| (picture, take.at));
            }
            let early = std::mem::take(&mut self.early);
            changes.extend(take.changes.iter().enumerate().map(|(place, change)| match change {
                Change::Advance(generations) if place == 0 => Change::Advance(generations - early),
                change => change.clone(),
            }));
            self.reached += 1;
        }
        if let Some(replay) = cut {
            self.filming = None;
            self.filming = Some(Filming::new(replay, 1, self.setup)?);
        }
        let shot = self.shot(time, changes);
        let mut picture = self.filming.as_mut().context("the recording is empty")?.draw(&shot, &|_| {})?;
        self.fading.take_if(|(_, start)| time - *start >= FADE_SECONDS);
        if let Some((old, start)) = &self.fading {
            crossfade(&mut picture, old, (1.0 - (time - start) / FADE_SECONDS) as f32);
        }
        Ok(self.last_picture.insert(picture).clone())
    }

    /// The window may have drawn fewer frames than the film has, so what lay between two takes is filled in.
    fn shot(&mut self, time: f64, mut changes: Vec<Change>) -> Shot {
        let take = &self.takes[self.reached - 1];
        let (mut view, mut seconds, mut fade) = (resized(take.view, self.size), take.seconds, take.fade);
        let next = self.takes.get(self.reached);
        if let Some(next) = next.filter(|next| next.cut.is_none() && next.at - take.at < LONGEST_MOVEMENT) {
            let (share, goal) = ((time - take.at) / (next.at - take.at), resized(next.view, self.size));
            view.centre = [0, 1]
                .map(|axis| view.centre[axis].moved(share * goal.centre[axis].minus(view.centre[axis])));
            view.zoom *= (goal.zoom / view.zoom).powf(share);
            seconds += share * (next.seconds - seconds).max(0.0);
            let to_come = next.changes.first().map_or(0, Change::generations);
            let position = fade + share * (to_come as f64 + next.fade - fade).max(0.0);
            let due = (position as u128).clamp(self.early, to_come);
            changes.push(Change::Advance(due - std::mem::replace(&mut self.early, due)));
            fade = position.fract();
        }
        Shot { changes, look: Look::clone(&take.look), view, shift: None, seconds, fade }
    }
}
