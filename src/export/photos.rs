//! Puts a photo, or each frame of a film, through a look and into a file.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Export;
use crate::document::Photo;
use crate::engine::{Backend, Cancel};
use crate::media::{EncodeSettings, Film, Medium, TimedFrame, frames_from, save_frames, save_timed};
use crate::picture::Image;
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
    if let Some(film) = photo.film.as_deref()
        && takes_whole_film(export)
    {
        let settings = EncodeSettings {
            has_alpha: has_alpha || film.has_alpha,
            dpi: photo.dpi,
            ..EncodeSettings::like(film, *size, look)
        };
        let mut frames = frames_from(film, 0)?.map(|frame| {
            let TimedFrame { picture, start, end } = frame?;
            let share = end as f64 / film.schedule.end as f64;
            let picture = filter(&Arc::new(picture), film.schedule.tick.in_seconds(start), share)?;
            Ok(TimedFrame { picture, start, end })
        });
        return save_timed(&settings, path, &mut frames);
    }
    let settings = EncodeSettings {
        has_alpha,
        dpi: photo.dpi,
        ..EncodeSettings::new(*size, export.frames, export.frames_per_second, look)
    };
    let mut number = 0.0;
    save_frames(&settings, path, &mut || {
        let seconds = export.seconds + number / settings.frames_per_second;
        number += 1.0;
        filter(&photo.image, seconds, number / f64::from(settings.frames))
    })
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
