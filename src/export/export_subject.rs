//! What an export is made from.

use anyhow::{Context as _, Result};

use super::Export;
use crate::document::{Document, Photo, Recording};
use crate::sim::Replay;

/// What is exported. It is a copy, so the export can run on another thread while the document changes.
pub enum ExportSubject {
    /// The way to the first frame's generation, from far enough back to build up ages and trails.
    Cells(Box<Replay>),
    Photo(Photo),
    Recording(Recording),
}

impl ExportSubject {
    /// The export's recording if it has one, or else the document's photo, or else its cells from so many
    /// `generations` after the start of its film or the present generation.
    pub fn of(export: &Export, document: &Document, generations: u128) -> Result<Self> {
        if let Some(recording) = &export.recording {
            return Ok(Self::Recording(recording.clone()));
        }
        if let Some(photo) = document.photo() {
            return Ok(Self::Photo(photo.clone()));
        }
        let lead_in = export.lead_in_step().saturating_mul(export.memory_steps().into());
        if let Some(start) = export.film_start {
            let replay = document.film_from(start.after(generations), lead_in)?;
            return Ok(Self::Cells(Box::new(replay)));
        }
        let timeline = document.simulation().context("there is nothing to export")?.timeline();
        let replay = timeline.replay_to(timeline.history().now(), lead_in);
        Ok(Self::Cells(Box::new(replay.then_run(generations))))
    }
}
