//! Writes a picture or a film. Frames are paced by generation and never by the clock, so the window and
//! `render` write the same file.

use anyhow::Result;

use super::export::{Export, Looping};
use super::export_subject::ExportSubject;
use super::filming::{Filming, FilmingSetup};
use super::framed::Framed;
use super::looped_film::{LoopedFilm, length_remark, loop_of_photo};
use super::photos;
use super::recording_film::RecordingFilm;
use super::scheduled_film::ScheduledFilm;
use super::svg_picture::SvgPicture;
use crate::document::{Photo, Recording};
use crate::engine::{Backend, Cancel};
use crate::media::{EncodeSettings, Medium, save_frames};
use crate::picture::{Image, Size};
use crate::render::{Look, motion};
use crate::sim::Replay;

/// Writes the export's file. `progress` is told the share that is done.
/// Returns what the user should be told, if anything.
pub fn write(
    export: &Export,
    subject: ExportSubject,
    backend: &Backend,
    cancel: &Cancel,
    progress: &dyn Fn(f32),
) -> Result<Option<String>> {
    let setup = export.setup(backend, cancel);
    match subject {
        ExportSubject::Cells(replay) => write_cells(export, *replay, setup, progress),
        ExportSubject::Photo(photo) => write_photo(export, &photo, setup, progress),
        ExportSubject::Recording(recording) => {
            write_recording(export, &recording, setup, progress)?;
            Ok(None)
        }
    }
}

fn write_cells(
    export: &Export,
    replay: Replay,
    setup: FilmingSetup<'_>,
    progress: &dyn Fn(f32),
) -> Result<Option<String>> {
    let mut settings = export.encode_settings(export.frames)?;
    if Medium::of(&export.path)? == Medium::Svg {
        return write_svg(export, replay, setup);
    }
    if export.looping == Looping::Off {
        let mut film = start_film(export, replay, setup)?;
        settings.notes = film.notes();
        save(export, &settings, progress, |_, lead_in_progress| {
            draw_annotated(export, &mut film, lead_in_progress)
        })?;
        return Ok(export.annotations.remark(&film.schedule.view));
    }
    let mut looped = start_loop(export, replay, setup)?;
    settings.frames = looped.frames;
    settings.notes = looped.film.notes();
    save(export, &settings, progress, |_, lead_in_progress| looped.draw(lead_in_progress))?;
    let remarks: Vec<String> =
        looped.remark.into_iter().chain(length_remark(export, looped.frames)).collect();
    Ok((!remarks.is_empty()).then(|| remarks.join("; ")))
}

/// Draws the next frame, with the export's annotations if it is a still.
pub(super) fn draw_annotated(
    export: &Export,
    film: &mut ScheduledFilm<'_>,
    progress: &dyn Fn(f32),
) -> Result<Image> {
    let mut picture = film.draw(progress)?;
    if export.frames == 1 {
        let timecode = film.filming.timecode(&export.look, export.seconds)?;
        let look = motion::look_at(&export.look, timecode);
        let view = motion::view_at(&look, film.schedule.view, timecode);
        let (player, _) = film.filming.player();
        for shape in export.annotations.shapes(player.universe(), &look.theme, &view)? {
            shape.paint(&mut picture);
        }
    }
    Ok(picture)
}

fn write_svg(export: &Export, replay: Replay, setup: FilmingSetup<'_>) -> Result<Option<String>> {
    let ScheduledFilm { schedule, mut filming, .. } = start_film(export, replay, setup)?;
    let timecode = filming.timecode(&export.look, export.seconds)?;
    let (player, ahead) = filming.player();
    let pace = export.lead_in_step();
    let look = &motion::look_at(&export.look, timecode);
    let view = motion::view_at(look, schedule.view, timecode);
    let picture = SvgPicture {
        look,
        view,
        dpi: export.dpi,
        annotations: export.annotations,
        has_background: !export.is_transparent,
    };
    picture.save(&export.path, player, (ahead / pace) as u32, pace, setup.cancel)?;
    Ok(export.annotations.remark(&view))
}

fn write_photo(
    export: &Export,
    photo: &Photo,
    setup: FilmingSetup<'_>,
    progress: &dyn Fn(f32),
) -> Result<Option<String>> {
    if export.looping != Looping::Off && photo.film.is_none() {
        let looped = loop_of_photo(export)?;
        photos::write(&looped, photo, setup.backend, setup.cancel, progress)?;
    } else {
        photos::write(export, photo, setup.backend, setup.cancel, progress)?;
    }
    let Some(film) = &photo.film else { return Ok(None) };
    let losses = photos::losses(film, export);
    Ok((!losses.is_empty()).then(|| losses.join("; ")))
}

fn write_recording(
    export: &Export,
    recording: &Recording,
    setup: FilmingSetup<'_>,
    progress: &dyn Fn(f32),
) -> Result<()> {
    let mut film = recording_film(recording, export.size, setup);
    let settings = export.encode_settings(recording.frames(export.frames_per_second))?;
    // It has many looks, so the encoder must not rely on the palette of one.
    save(export, &EncodeSettings { look: &Look::default(), ..settings }, progress, |number, _| {
        film.draw(f64::from(number) / f64::from(export.frames_per_second))
    })
}

pub(super) fn recording_film<'a>(
    recording: &'a Recording,
    size: Size,
    setup: FilmingSetup<'a>,
) -> RecordingFilm<'a> {
    let setup = FilmingSetup { memory_steps: recording.memory_steps(), view_moves: true, ..setup };
    RecordingFilm::new(recording, size, setup)
}

pub(super) fn start_loop<'a>(
    export: &Export,
    replay: Replay,
    setup: FilmingSetup<'a>,
) -> Result<LoopedFilm<'a>> {
    if replay.is_edited_within(export.generations()) {
        return LoopedFilm::with_edits(export, &replay, setup);
    }
    // This filming draws nothing. It only brings a player to the start of the lead-in.
    let mut filming =
        Filming::new(replay, export.lead_in_step(), FilmingSetup { view_moves: false, ..setup })?;
    let (player, ahead) = filming.player();
    LoopedFilm::new(export, player, ahead, setup)
}

pub(super) fn start_film<'a>(
    export: &Export,
    replay: Replay,
    setup: FilmingSetup<'a>,
) -> Result<ScheduledFilm<'a>> {
    if export.framed == Framed::Whole && replay.is_edited_within(export.generations()) {
        let schedule = export.schedule_with_edits(&replay, setup)?;
        return Ok(ScheduledFilm::new(schedule, Filming::new(replay, export.lead_in_step(), setup)?));
    }
    let mut filming = Filming::new(replay, export.lead_in_step(), setup)?;
    let (player, ahead) = filming.player();
    let schedule = export.schedule(player, ahead, setup.cancel)?;
    Ok(ScheduledFilm::new(schedule, filming))
}

/// Encodes the frames that `draw` makes, and reports the progress of the whole. `draw` is given the number of a
/// frame, and a function to tell the share of the lead-in that is done.
fn save(
    export: &Export,
    settings: &EncodeSettings<'_>,
    progress: &dyn Fn(f32),
    mut draw: impl FnMut(u32, &dyn Fn(f32)) -> Result<Image>,
) -> Result<()> {
    // A step of the lead-in is not drawn, and takes a small part of a frame's time.
    let lead_in_work = export.memory_steps() as f32 / 10.0;
    let total_work = lead_in_work + settings.frames as f32;
    let mut number = 0;
    save_frames(settings, &export.path, &mut || {
        let picture = draw(number, &|share| progress(share * lead_in_work / total_work))?;
        progress((lead_in_work + number as f32) / total_work);
        number += 1;
        Ok(picture)
    })
}
