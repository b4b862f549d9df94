//! Writes a picture or a film. Frames are paced by generation and never by the clock, so the window and
//! `render` write the same file.

use anyhow::{Context as _, Result, bail};

use super::filming::{Filming, Setup};
use super::looping::{self, Loop};
use super::recording::Playback;
use super::request::{Export, Looping};
use super::schedule::Run;
use super::{photos, svg};
use crate::document::{Document, Photo, Recording};
use crate::engine::{Backend, Cancel};
use crate::media::{EncodeSettings, Medium, save_frames};
use crate::picture::Image;
use crate::render::{Look, RenderPipeline, motion};
use crate::sim::Replay;

/// What is exported. It is a copy, so the document may change meanwhile.
pub enum Subject {
    /// The way to the first frame's generation. Ages and trails need the steps before it.
    Cells(Box<Replay>),
    Photo(Photo),
    Recording(Recording),
}

impl Subject {
    /// A photo, or cells from so many generations after the document's present one.
    pub fn of(export: &Export, document: &Document, generations: u128) -> Result<Self> {
        if let Some(recording) = &export.recording {
            return Ok(Self::Recording(recording.clone()));
        }
        if let Some(photo) = document.photo() {
            return Ok(Self::Photo(photo.clone()));
        }
        let timeline = document.simulation().context("there is nothing to export")?.timeline();
        let lead_in = u128::from(export.step.max(1)).saturating_mul(export.memory_steps().into());
        let replay = timeline.replay_to(timeline.history().now(), lead_in);
        Ok(Self::Cells(Box::new(replay.then_run(generations))))
    }
}

/// `progress` hears the share that is done. Returns what the user should be told, if anything.
pub fn write(
    export: &Export,
    subject: Subject,
    backend: &Backend,
    cancel: &Cancel,
    progress: &dyn Fn(f32),
) -> Result<Option<String>> {
    let setup = export.setup(backend, cancel);
    match subject {
        Subject::Cells(replay) => of_cells(export, *replay, setup, progress),
        Subject::Photo(photo) => of_photo(export, &photo, setup, progress),
        Subject::Recording(recording) => of_recording(export, &recording, setup, progress).map(|()| None),
    }
}

/// The first frame, in no file.
pub fn picture(export: &Export, subject: Subject, backend: &Backend, cancel: &Cancel) -> Result<Image> {
    Image::check_size(export.size).map_err(anyhow::Error::msg)?;
    match subject {
        Subject::Cells(replay) => start(export, *replay, export.setup(backend, cancel))?.draw(&|_| {}),
        Subject::Photo(photo) => RenderPipeline::new(backend.compute.as_ref())?.filter(
            &export.look,
            &photo.image,
            export.size,
            export.seconds,
        ),
        Subject::Recording(_) => bail!("a recording is a film"),
    }
}

fn of_cells(
    export: &Export,
    replay: Replay,
    setup: Setup<'_>,
    progress: &dyn Fn(f32),
) -> Result<Option<String>> {
    let mut reel = export.reel(export.frames)?;
    if Medium::of(&export.path)? == Medium::Svg {
        return of_shapes(export, replay, setup).map(|()| None);
    }
    if export.looping == Looping::Off {
        let mut run = start(export, replay, setup)?;
        reel.notes = run.notes();
        return save(export, &reel, progress, |_, lead_in| run.draw(lead_in)).map(|()| None);
    }
    let mut filming = Filming::new(replay, export.step.max(1).into(), Setup { moves: false, ..setup })?;
    let (player, ahead) = filming.player();
    let mut film = Loop::new(export, player, ahead, setup)?;
    (reel.frames, reel.notes) = (film.frames, film.run.notes());
    save(export, &reel, progress, |_, lead_in| film.draw(lead_in))?;
    Ok(film.remark)
}

fn of_shapes(export: &Export, replay: Replay, setup: Setup<'_>) -> Result<()> {
    let Run { schedule, mut filming, .. } = start(export, replay, setup)?;
    let timecode = filming.timecode(&export.look, export.seconds)?;
    let (player, ahead) = filming.player();
    let pace = u128::from(export.step.max(1));
    let look = &motion::look_at(&export.look, timecode);
    let view = motion::view_at(look, schedule.view, timecode);
    let picture = svg::Picture { look, view, has_background: !export.is_transparent };
    picture.save(&export.path, player, (ahead / pace) as u32, pace, setup.cancel)
}

fn of_photo(
    export: &Export,
    photo: &Photo,
    setup: Setup<'_>,
    progress: &dyn Fn(f32),
) -> Result<Option<String>> {
    let loops = export.looping != Looping::Off && photo.film.is_none();
    let looped = loops.then(|| looping::of_still(export)).transpose()?;
    photos::write(looped.as_ref().unwrap_or(export), photo, setup.backend, setup.cancel, progress)?;
    let losses = photo.film.iter().flat_map(|film| photos::losses(film, export));
    Ok(losses.reduce(|first, second| format!("{first}; {second}")))
}

fn of_recording(
    export: &Export,
    recording: &Recording,
    setup: Setup<'_>,
    progress: &dyn Fn(f32),
) -> Result<()> {
    let setup = Setup { memory_steps: recording.memory_steps(), moves: true, ..setup };
    let mut playback = Playback::new(recording, export.size, setup);
    let reel = export.reel(recording.frames(export.frames_per_second))?;
    // It has many looks, so the encoder must not rely on the palette of one.
    save(export, &EncodeSettings { look: &Look::default(), ..reel }, progress, |number, _| {
        playback.draw(f64::from(number) / f64::from(export.frames_per_second))
    })
}

fn start<'a>(export: &Export, replay: Replay, setup: Setup<'a>) -> Result<Run<'a>> {
    let mut filming = Filming::new(replay, export.step.max(1).into(), setup)?;
    let (player, ahead) = filming.player();
    Ok(Run::new(export.schedule(player, ahead, setup.cancel)?, filming))
}

/// `draw` is given the number of a frame, and what hears of the lead-in.
fn save(
    export: &Export,
    reel: &EncodeSettings<'_>,
    progress: &dyn Fn(f32),
    mut draw: impl FnMut(u32, &dyn Fn(f32)) -> Result<Image>,
) -> Result<()> {
    // A step of the lead-in is not drawn, and takes a small part of a frame's time.
    let lead_in = export.memory_steps() as f32 / 10.0;
    let (all, mut numbers) = (lead_in + reel.frames as f32, 0..);
    save_frames(reel, &export.path, &mut || {
        let number = numbers.next().unwrap_or_default();
        let picture = draw(number, &|share| progress(share * lead_in / all))?;
        progress((lead_in + number as f32) / all);
        Ok(picture)
    })
}
