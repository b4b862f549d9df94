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
const POLL_INTERVAL: Duration = Duration::from_millis(4);
/// If no frame is taken for this long, the tab is hidden, and the decoder ends.
const IDLE_TIMEOUT: Duration = Duration::from_secs(2);

/// What the user asks of a film.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    PlayOrPause,
    Pause,
    NextFrame,
    PreviousFrame,
    /// Goes to this tick.
    Seek(u64),
}

/// The latest frame that the decoder has made, until the tab takes it.
type Offer = Arc<Mutex<Option<TimedFrame>>>;

/// Keeps a photo's picture in step with its playhead. It owns at most one decoder, which `tick` starts when the film
/// plays or seeks, and replaces when that is no longer doing what is wanted.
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
        let Some(film) = &photo.film else { return };
        let playhead = &mut photo.playhead;
        match cue {
            Cue::PlayOrPause => playhead.is_playing ^= true,
            Cue::Pause => playhead.is_playing = false,
            Cue::NextFrame if playhead.is_playing => playhead.is_playing = false,
            Cue::NextFrame => self.goal = Some(next_start(film, *playhead)),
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
        let is_outdated = |decoder: &Decoder| decoder.is_playing != is_playing || self.goal.is_some();
        if self.decoder.as_ref().is_some_and(|decoder| !decoder.is_seeking && is_outdated(decoder)) {
            self.decoder = None;
        }
        if let Some(decoder) = &mut self.decoder {
            let outcome = decoder.task.poll();
            let offered = exchange(&decoder.offer, None);
            if let Some(TimedFrame { picture, start, end }) = offered {
                photo.image = Arc::new(picture);
                photo.playhead = Playhead { start, end, is_playing };
                decoder.is_seeking = false;
            }
            if let Some(outcome) = outcome {
                self.decoder = None;
                if let Err(error) = outcome {
                    photo.playhead.is_playing = false;
                    self.goal = None;
                    return Err(error);
                }
            }
        }
        if self.decoder.is_none() && (is_playing || self.goal.is_some()) {
            let is_seeking = self.goal.is_some();
            let from = self.goal.take().unwrap_or(next_start(&film, photo.playhead));
            let offer = Offer::default();
            let thread_offer = offer.clone();
            let task = Task::spawn("film", move |control| {
                decode(&film, from, is_playing, &thread_offer, &control.cancel)
            })?;
            self.decoder = Some(Decoder { task, offer, is_seeking, is_playing });
        }
        Ok(self.decoder.as_ref().map(|_| now + POLL_INTERVAL))
    }
}

/// The tick at which the next frame starts. The first frame follows the last.
fn next_start(film: &Film, playhead: Playhead) -> u64 {
    if playhead.end > film.schedule.last_start { 0 } else { playhead.end }
}

fn exchange(offer: &Offer, frame: Option<TimedFrame>) -> Option<TimedFrame> {
    std::mem::replace(&mut offer.lock().unwrap_or_else(PoisonError::into_inner), frame)
}

/// Offers one frame, or goes round for as long as frames are taken.
fn decode(film: &Film, mut from: u64, is_playing: bool, offer: &Offer, cancel: &Cancel) -> Result<()> {
    let mut due = Instant::now();
    let mut last_taken = Instant::now();
    loop {
        let mut is_empty = true;
        for frame in frames_from(film, from)? {
            let frame = frame?;
            // A decoder that has fallen behind does not race to catch up.
            due = due.max(Instant::now());
            while !cancel.is_set() && Instant::now() < due {
                thread::sleep(due.saturating_duration_since(Instant::now()).min(IDLE_TIMEOUT / 20));
            }
            let frame_seconds = film.schedule.tick.in_seconds(frame.end - frame.start);
            due += Duration::from_secs_f64(frame_seconds.min(1e6));
            let skipped = exchange(offer, Some(frame));
            if skipped.is_none() {
                last_taken = Instant::now();
            }
            if !is_playing || cancel.is_set() || last_taken.elapsed() > IDLE_TIMEOUT {
                return Ok(());
            }
            is_empty = false;
        }
        anyhow::ensure!(from > 0 || !is_empty, "{} has no frames any more", film.path.display());
        if !is_playing {
            return Ok(());
        }
        from = 0;
    }
}
