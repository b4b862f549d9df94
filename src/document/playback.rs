//! Plays a film in its tab. A thread decodes the frames and offers each at its time, so slow filters skip frames
//! and do not slow the film.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Photo, Playhead};
use crate::engine::Cancel;
use crate::media::{Film, TimedFrame, frames_from};
use crate::task::Task;

/// How often the decoder's offer is looked at.
const POLL: Duration = Duration::from_millis(4);
/// If no frame is taken for this long, the tab is hidden, and the decoder ends.
const PATIENCE: Duration = Duration::from_secs(2);

/// What the user asks of a film.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    PlayOrPause,
    Pause,
    NextFrame,
    PreviousFrame,
    /// To this tick.
    Seek(u64),
}

type Offer = Arc<Mutex<Option<TimedFrame>>>;

#[derive(Default)]
pub struct Playback {
    decoder: Option<Decoder>,
    /// A seek waits here until the one before has shown its frame, so a drag starts one decoder at a time.
    goal: Option<u64>,
}

struct Decoder {
    task: Task<()>,
    offer: Offer,
    is_seeking: bool,
    is_playing: bool,
}

impl Playback {
    pub fn cue(&mut self, cue: Cue, photo: &mut Photo) {
        let (Some(film), playhead) = (&photo.film, &mut photo.playhead) else { return };
        match cue {
            Cue::PlayOrPause => playhead.is_playing ^= true,
            Cue::Pause => playhead.is_playing = false,
            Cue::NextFrame if playhead.is_playing => playhead.is_playing = false,
            Cue::NextFrame => self.goal = Some(after(film, *playhead)),
            Cue::PreviousFrame => {
                playhead.is_playing = false;
                self.goal = Some(film.tick_before(playhead.start));
            }
            Cue::Seek(tick) => self.goal = Some(tick.min(film.schedule.last_start)),
        }
    }

    /// Puts the frame that is due into the photo. Returns when to look again. A failure pauses the film.
    pub fn tick(&mut self, photo: &mut Photo, now: Instant) -> Result<Option<Instant>> {
        let Some(film) = photo.film.clone() else { return Ok(None) };
        let is_playing = photo.playhead.is_playing;
        self.decoder.take_if(|old| !old.is_seeking && (old.is_playing != is_playing || self.goal.is_some()));
        if let Some(decoder) = &mut self.decoder {
            let outcome = decoder.task.poll();
            if let Some(TimedFrame { picture, start, end }) = exchange(&decoder.offer, None) {
                photo.image = Arc::new(picture);
                photo.playhead = Playhead { start, end, is_playing };
                decoder.is_seeking = false;
            }
            if let Some(outcome) = outcome {
                self.decoder = None;
                outcome.inspect_err(|_| (photo.playhead.is_playing, self.goal) = (false, None))?;
            }
        }
        if self.decoder.is_none() && (is_playing || self.goal.is_some()) {
            let is_seeking = self.goal.is_some();
            let from = self.goal.take().unwrap_or(after(&film, photo.playhead));
            let offer = Offer::default();
            let theirs = offer.clone();
            let task =
                Task::spawn("film", move |control| play(&film, from, is_playing, &theirs, &control.cancel))?;
            self.decoder = Some(Decoder { task, offer, is_seeking, is_playing });
        }
        Ok(self.decoder.as_ref().map(|_| now + POLL))
    }
}

/// The first frame follows the last.
fn after(film: &Film, playhead: Playhead) -> u64 {
    if playhead.end > film.schedule.last_start { 0 } else { playhead.end }
}

fn exchange(offer: &Offer, frame: Option<TimedFrame>) -> Option<TimedFrame> {
    std::mem::replace(&mut offer.lock().unwrap_or_else(PoisonError::into_inner), frame)
}

/// Offers one frame, or goes round for as long as frames are taken.
fn play(film: &Film, mut from: u64, goes_on: bool, offer: &Offer, cancel: &Cancel) -> Result<()> {
    let (mut due, mut last_taken) = (Instant::now(), Instant::now());
    loop {
        let mut is_empty = true;
        for frame in frames_from(film, from)? {
            let frame = frame?;
            // A decoder that has fallen behind does not race to catch up.
            due = due.max(Instant::now());
            while !cancel.is_set() && Instant::now() < due {
                thread::sleep(due.saturating_duration_since(Instant::now()).min(PATIENCE / 20));
            }
            due += Duration::from_secs_f64(film.schedule.tick.in_seconds(frame.end - frame.start).min(1e6));
            if exchange(offer, Some(frame)).is_none() {
                last_taken = Instant::now();
            }
            if !goes_on || cancel.is_set() || last_taken.elapsed() > PATIENCE {
                return Ok(());
            }
            is_empty = false;
        }
        anyhow::ensure!(from > 0 || !is_empty, "{} has no frames any more", film.path.display());
        if !goes_on {
            return Ok(());
        }
        from = 0;
    }
}
