//! A photo, and the cells that it can become.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use crate::formats::rule_file::coloured_rule;
use crate::life::style::Rgb;
use crate::life::{Coloured, DEAD, Generation, LifeLike, Rect, Rule, Run, RunWriter, Topology};
use crate::media::{self, Dpi, Film};
use crate::picture::Image;
use crate::render::{Look, RenderPipeline, Seeding};
use crate::sim::Snapshot;

/// A picture in a tab: a still one, or the frame of a film that is on screen. Clones share the pixels.
#[derive(Clone)]
pub struct Photo {
    /// The picture, or the film's present frame.
    pub image: Arc<Image>,
    pub dpi: Option<Dpi>,
    pub film: Option<Arc<Film>>,
    pub playhead: Playhead,
}

/// Where a film stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Playhead {
    /// The ticks at which the frame on screen starts and ends.
    pub start: u64,
    pub end: u64,
    pub is_playing: bool,
}

impl From<Image> for Photo {
    fn from(image: Image) -> Self {
        Self { image: Arc::new(image), dpi: None, film: None, playhead: Playhead::default() }
    }
}

impl Photo {
    /// Reads a photo or a film. A film is at its first frame, and plays once it is shown.
    pub fn open(path: &Path) -> Result<Self> {
        let Some(film) = media::open_film(path)? else {
            let (image, dpi) = media::load_photo_with_dpi(path)?;
            return Ok(Self { dpi, ..image.into() });
        };
        let first = media::frames_from(&film, 0)?.next().context("the film has no frame")??;
        let playhead = Playhead { start: first.start, end: first.end, is_playing: true };
        Ok(Self { film: Some(Arc::new(film)), playhead, ..first.picture.into() })
    }

    /// The time of a film's frame. A look that moves keeps to it.
    pub fn seconds(&self) -> Option<f64> {
        self.film.as_ref().map(|film| film.schedule.tick.in_seconds(self.playhead.start))
    }

    pub fn area(&self) -> Rect {
        Rect::new(0, 0, self.image.size[0].into(), self.image.size[1].into())
    }

    /// Turns the picture into cells. The rule's grid stays only if they fit. For cells in colours the rule is given those,
    /// and becomes Life if it cannot have any.
    pub fn seed(&self, seeding: Seeding, look: &Look, mut rule: Rule) -> Result<Snapshot> {
        let seeded = seeding.apply(&self.image, look, &mut RenderPipeline::native())?;
        let area = Rect::centred(seeded.size[0].into(), seeded.size[1].into());
        let mut cells = RunWriter::default();
        for (start, &state) in area.points().zip(&seeded.states).filter(|(_, state)| **state != DEAD) {
            cells.push(Run { start, length: 1, state });
        }
        let base = rule.transition.base_for_colours().unwrap_or(LifeLike::LIFE);
        if seeding.painting.is_some() {
            let paints: Vec<Rgb> = seeded.paints.iter().map(|paint| paint.0).collect();
            rule.transition = coloured_rule(Coloured::new(base, paints.len() as u8), &paints);
        } else if rule.transition.coloured().is_some() {
            rule.transition = base.into();
        }
        if !rule.topology.extent().encloses(area) {
            rule = Rule::new(rule.transition, Topology::Unbounded)?;
        }
        Ok(Snapshot::of_cells(rule, Generation::default(), cells.finish()))
    }
}

/// By identity, because photos are compared on every frame.
impl PartialEq for Photo {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image) && self.playhead == other.playhead
    }
}

impl fmt::Debug for Photo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Photo({:?})", self.image.size)
    }
}
