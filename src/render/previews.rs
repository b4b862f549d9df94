//! The small pictures in the look panel.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::stack::stages::Variant as _;
use super::stack::stages::tone::Tone;
use super::{Look, PreviewSource, RenderPipeline};
use crate::picture::{Colour, Image};
use crate::task::Throttle;

/// However slow they are, the last frame of a burst gets previews.
const PREVIEWS: Throttle = Throttle::one_part_in(10).at_least_every(Duration::from_millis(250));
const HISTOGRAM_BINS: usize = 64;

/// What the look panel shows of the current picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Previews {
    /// One for each look of the gallery.
    pub thumbnails: Arc<[Image]>,
    /// How many pixels reach the first tone curve, from black to white.
    pub lightness: Vec<u32>,
}

/// Makes `Previews` in the time between frames.
///
/// Tell it of each frame with `has_drawn`, and call `previews` when `previews_due` says. After making some it rests,
/// so that running cells are not slowed.
#[derive(Default)]
pub struct PreviewRenderer {
    /// The source and the gallery that the thumbnails were drawn from.
    last: Option<(PreviewSource, Arc<[Look]>)>,
    thumbnails: Arc<[Image]>,
    /// The stand-in for a view in which nothing lives, once it has been needed.
    stock: Option<PreviewSource>,
    /// The last frame is newer than the previews.
    is_stale: bool,
    rest_until: Option<Instant>,
}

impl PreviewRenderer {
    /// Notes that a frame was drawn, and whether the panel wants previews of it.
    pub fn has_drawn(&mut self, wants_previews: bool) {
        self.is_stale = wants_previews;
    }

    /// When to call `previews` next, or `None` while the last ones are up to date.
    pub fn previews_due(&self) -> Option<Instant> {
        self.is_stale.then(|| self.rest_until.unwrap_or_else(Instant::now))
    }

    /// New previews, if they are due, of a photo or else of the cells that the pipeline drew last. `stock` stands in
    /// for a view in which nothing lives.
    pub fn previews(
        &mut self,
        pipeline: &mut RenderPipeline,
        photo: Option<&Arc<Image>>,
        look: &Look,
        gallery: &Arc<[Look]>,
        stock: fn() -> Result<Option<PreviewSource>>,
    ) -> Result<Option<Previews>> {
        let start = Instant::now();
        if !self.is_stale || self.rest_until.is_some_and(|until| start < until) {
            return Ok(None);
        }
        self.is_stale = false;
        let source = match photo {
            Some(photo) => Some(PreviewSource::of_photo(photo, pipeline)?),
            None => PreviewSource::of_cells(pipeline)?,
        };
        if source.is_none() && self.stock.is_none() {
            self.stock = stock()?;
        }
        let Some(source) = source.or_else(|| self.stock.clone()) else { return Ok(None) };
        // It is taken, so that after a failure the thumbnails are drawn again.
        let last = self.last.take();
        let is_unchanged =
            last.is_some_and(|(last_source, last_gallery)| last_source == source && last_gallery == *gallery);
        if !is_unchanged {
            let thumbnails: Result<Vec<Image>> = gallery.par_iter().map(|look| source.draw(look)).collect();
            self.thumbnails = thumbnails?.into();
        }
        let previews = Previews { thumbnails: self.thumbnails.clone(), lightness: lightness(&source, look)? };
        self.last = Some((source, gallery.clone()));
        self.rest_until = Some(start + PREVIEWS.period(start.elapsed()));
        Ok(Some(previews))
    }
}

/// A histogram of the picture as it reaches the look's first tone stage. Clear pixels are not counted.
fn lightness(source: &PreviewSource, look: &Look) -> Result<Vec<u32>> {
    let stages = look.stages.iter().take_while(|stage| Tone::of(&stage.filter).is_none()).cloned().collect();
    let mut counts = vec![0; HISTOGRAM_BINS];
    let picture = source.draw(&Look { stages, ..look.clone() })?;
    for pixel in picture.pixels.into_iter().filter(|pixel| pixel[3] > 0) {
        let bin = Colour::of(pixel).lab()[0] / 100.0 * HISTOGRAM_BINS as f32;
        counts[(bin as usize).min(HISTOGRAM_BINS - 1)] += 1;
    }
    Ok(counts)
}
