//! Puts a photo, or each frame of a film, through a look and into a file.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use super::{Export, Framed};
use crate::document::Photo;
use crate::engine::{Backend, Cancel};
use crate::life::Rect;
use crate::media::{EncodeSettings, Film, Medium, TimedFrame, frames_from, save_frames, save_timed};
use crate::picture::{Image, MemoryNeed};
use crate::render::RenderPipeline;

/// Filters a photo or a film into the export's file. A film keeps its own frames and times, if the file can hold
/// them. A photo gets those of the export.
pub fn write(
    export: &Export,
    photo: &Photo,
    backend: &Backend,
    cancel: &Cancel,
    progress: &dyn Fn(f32),
) -> Result<()> {
    let Export { path, look, size, .. } = export;
    let mut pipeline = RenderPipeline::new(backend.compute.as_ref())?;
    let mut filter = |picture: &Arc<Image>, seconds: f64, share: f64| {
        let filtered = pipeline.filter(look, picture, *size, seconds)?;
        ensure!(!cancel.is_set(), "the export was cancelled");
        progress(share.min(1.0) as f32);
        Ok(filtered)
    };
    // A warp leaves its surroundings clear.
    let has_alpha = look.is_warped() || photo.image.has_alpha();
    let dpi = export.dpi.map(|dpi| [dpi.into(); 2]).or(photo.dpi);
    if let Some(film) = photo.film.as_deref()
        && takes_whole_film(export)
    {
        let settings = EncodeSettings {
            has_alpha: has_alpha || film.has_alpha,
            dpi,
            ..EncodeSettings::like(film, export.trim.clone(), *size, look)
        };
        let kept = export.trim.clone().unwrap_or(0..film.schedule.end);
        let mut frames = kept_frames(film, export.trim.clone())?.map(|frame| {
            let TimedFrame { picture, start, end } = frame?;
            let share = end as f64 / (kept.end - kept.start) as f64;
            // The look keeps to the clock of the whole film, as it does in the window.
            let seconds = film.schedule.tick.in_seconds(kept.start + start);
            let picture = filter(&cropped(Arc::new(picture), export.framed)?, seconds, share)?;
            Ok(TimedFrame { picture, start, end })
        });
        return save_timed(&settings, path, &mut frames);
    }
    let settings = EncodeSettings {
        has_alpha,
        dpi,
        ..EncodeSettings::new(*size, export.frames, export.frames_per_second, look)
    };
    let source = cropped(photo.image.clone(), export.framed)?;
    let mut number = 0.0;
    save_frames(&settings, path, &mut || {
        let seconds = export.seconds + number / settings.frames_per_second;
        number += 1.0;
        filter(&source, seconds, number / f64::from(settings.frames))
    })
}

/// The frames of a film that show during the ticks of `trim`, with their times cut to those and counted from the
/// first of them.
fn kept_frames(
    film: &Film,
    trim: Option<Range<u64>>,
) -> Result<Box<dyn Iterator<Item = Result<TimedFrame>>>> {
    let Some(trim) = trim else { return frames_from(film, 0) };
    ensure!(!trim.is_empty(), "the trimmed film would have no frame");
    let Range { start: first_tick, end: end_tick } = trim;
    let begins_in_time =
        move |frame: &Result<TimedFrame>| frame.as_ref().map_or(true, |frame| frame.start < end_tick);
    let frames = frames_from(film, first_tick)?.take_while(begins_in_time);
    Ok(Box::new(frames.enumerate().map(move |(number, frame)| {
        let TimedFrame { picture, start, end } = frame?;
        // A video's first frame may begin after the trim does, and then shows early to leave no gap.
        let start = if number == 0 { 0 } else { start - first_tick };
        Ok(TimedFrame { picture, start, end: end.min(end_tick) - first_tick })
    })))
}

/// The part of a photo that the export shows.
pub fn cropped(photo: Arc<Image>, framed: Framed) -> Result<Arc<Image>> {
    let whole = Rect::new(0, 0, photo.size[0].into(), photo.size[1].into());
    let Framed::Area(area) = framed else { return Ok(photo) };
    let area = area.intersection(whole).context("the view lies outside the picture")?;
    if area == whole {
        return Ok(photo);
    }
    let size = [area.width() as u32, area.height() as u32];
    MemoryNeed::default().plus_image(size).check()?;
    let mut pixels = Vec::with_capacity(area.area() as usize);
    for row in photo.pixels.chunks(photo.size[0] as usize).take(area.bottom as usize).skip(area.top as usize)
    {
        pixels.extend_from_slice(&row[area.left as usize..area.right as usize]);
    }
    Ok(Arc::new(Image { size, pixels }))
}

fn takes_whole_film(export: &Export) -> bool {
    export.frames > 1 || Medium::of(&export.path).is_ok_and(Medium::is_film)
}

/// What an export cannot keep of a film, as warnings.
pub fn losses(film: &Film, export: &Export) -> Vec<String> {
    let mut losses = Vec::new();
    let Ok(medium) = Medium::of(&export.path) else { return losses };
    let name = film.path.file_name().unwrap_or_default().display();
    if !takes_whole_film(export) {
        let frames = film.schedule.frames;
        if frames > 1 {
            let advice = ".gif, .apng, .mp4 and .webm keep them all";
            losses.push(format!("only one of the {frames} frames of {name} is saved; {advice}"));
        }
        return losses;
    }
    if film.has_sound() && !medium.is_video() {
        losses.push(format!("the sound of {name} is left out; .mp4 and .webm keep it"));
    }
    let limit = EncodeSettings::MAX_GIF_FRAMES_PER_SECOND;
    if medium == Medium::Gif && film.schedule.frames_per_second() > f64::from(limit) + 0.01 {
        losses.push(format!("a GIF plays at most {limit} frames a second, so some of {name} are left out"));
    }
    losses
}
