//! The speed of a whole film, beside that of ffmpeg with nothing to wait for.

use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use crate::cli::{Hardware, print, print_json};
use crate::document::Document;
use crate::engine::Cancel;
use crate::export::{self, Export, ExportSubject, Framed};
use crate::formats::scratch;
use crate::life::{Rect, Rule, Soup};
use crate::media::{EncodeSettings, load_photo, save_frames};
use crate::picture::Size;
use crate::render::Look;

const SIZE: Size = [1920, 1080];
/// The film's length. All frames are held in memory for the second run, which takes 1 GB.
const FRAMES: u32 = 120;

#[derive(Serialize)]
struct FilmBenchReport {
    path: &'static str,
    device: String,
    pixels: Size,
    frames: u32,
    frames_per_second: f64,
    ffmpeg_frames_per_second: f64,
    share_of_ffmpeg: f64,
}

/// Both runs give the same frames to the same encoder. In the second they have been made beforehand.
pub fn perform(hardware: &Hardware, look: Look, json: bool) -> Result<()> {
    let backend = hardware.backend()?;
    let folder = scratch::listed(tempfile::tempdir)?;
    let area = Rect::centred(240, 135);
    let document = Document::of_soup(Rule::default(), Some(Soup::new(area, 0.35, 1)))?;
    let film = folder.path().join("film.mp4");
    let export =
        Export { frames: FRAMES, framed: Framed::Area(area), ..Export::still(film.clone(), look, SIZE) };
    let write = |export: &Export| {
        export::write(export, ExportSubject::of(export, &document, 0)?, &backend, &Cancel::default(), &|_| ())
    };
    let frames_per_second_of = |work: &mut dyn FnMut() -> Result<()>| {
        let start = Instant::now();
        work()?;
        anyhow::Ok(f64::from(FRAMES) / start.elapsed().as_secs_f64())
    };

    // This run also compiles the kernels.
    write(&Export { path: folder.path().join("%d.png"), ..export.clone() })?;
    let ours = frames_per_second_of(&mut || write(&export).map(drop))?;
    let frames = (0..FRAMES).map(|number| load_photo(&folder.path().join(format!("{number}.png"))));
    let mut frames = frames.collect::<Result<Vec<_>>>()?.into_iter();
    let settings = EncodeSettings::new(SIZE, FRAMES, export.frames_per_second, &export.look);
    let alone = frames_per_second_of(&mut || {
        save_frames(&settings, &film, &mut || Ok(frames.next().unwrap_or_default()))
    })?;

    let report = FilmBenchReport {
        path: if backend.compute.is_some() { "copy" } else { "cpu" },
        device: backend.hardware(),
        pixels: SIZE,
        frames: FRAMES,
        frames_per_second: ours,
        ffmpeg_frames_per_second: alone,
        share_of_ffmpeg: ours / alone,
    };
    if json {
        return print_json(&report);
    }
    print(format_args!(
        "{FRAMES} frames of {}x{} pixels, {} path, {}",
        SIZE[0], SIZE[1], report.path, report.device
    ))?;
    let share = 100.0 * report.share_of_ffmpeg;
    print(format_args!(
        "{ours:.1} frames a second, which is {share:.0}% of the {alone:.1} that ffmpeg encodes alone"
    ))
}
