//! A recording as it is stored.

use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};

use super::blobs::Blob;
use super::journal::{ChangeLoader, StoredChange, StoredSnapshot};
use super::look::StoredLook;
use super::view::{LONGEST_STORED_SECONDS, StoredViewport, load_seconds};
use super::{BlobReader, BlobWriter};
use crate::document::{Recording, Take};
use crate::sim::{Change, Replay};

#[derive(Serialize, Deserialize)]
struct StoredRecording {
    seconds: f64,
    looks: Vec<StoredLook>,
    takes: Vec<StoredTake>,
}

#[derive(Serialize, Deserialize)]
struct StoredTake {
    at: f64,
    cut: Option<(StoredSnapshot, Vec<StoredChange>)>,
    changes: Vec<StoredChange>,
    /// The index of the take's look in `looks`.
    look: usize,
    view: StoredViewport,
    seconds: f64,
    fade: f64,
    look_fades: u32,
}

pub fn store(recording: &Recording, writer: &mut BlobWriter<'_>) -> Result<Blob> {
    writer.part(&recording.takes, |writer| {
        let mut stored = StoredRecording { seconds: recording.seconds, looks: Vec::new(), takes: Vec::new() };
        for alike in recording.takes.chunk_by(|first, second| Arc::ptr_eq(&first.look, &second.look)) {
            for take in alike {
                stored.takes.push(store_take(take, stored.looks.len(), writer)?);
            }
            stored.looks.push(StoredLook::store(&alike[0].look, writer)?);
        }
        Ok(stored)
    })
}

fn store_take(take: &Take, look: usize, writer: &mut BlobWriter<'_>) -> Result<StoredTake> {
    let cut = match &take.cut {
        Some(replay) => {
            let start = StoredSnapshot::store(replay.start(), writer)?;
            let changes = store_changes(replay.changes(), writer)?;
            Some((start, changes))
        }
        None => None,
    };
    let changes = store_changes(&take.changes, writer)?;
    let Take { at, seconds, fade, look_fades, .. } = *take;
    Ok(StoredTake {
        at,
        cut,
        changes,
        look,
        view: StoredViewport::store(take.view),
        seconds: seconds.min(LONGEST_STORED_SECONDS),
        fade,
        look_fades,
    })
}

fn store_changes<'a>(
    changes: impl IntoIterator<Item = &'a Change>,
    writer: &mut BlobWriter<'_>,
) -> Result<Vec<StoredChange>> {
    changes.into_iter().map(|change| StoredChange::store(change, writer)).collect()
}

pub fn load(blob: &Blob, reader: &mut BlobReader<'_>) -> Result<Recording> {
    let stored: StoredRecording = reader.part(blob)?;
    let looks: Vec<_> =
        stored.looks.into_iter().map(|look| look.load(reader).map(Arc::new)).collect::<Result<_>>()?;
    let mut takes: Vec<Take> = Vec::new();
    let mut loader = None;
    for take in stored.takes {
        let mut cut = None;
        if let Some((start, changes)) = take.cut {
            let start = start.load(reader)?;
            let mut new_loader = ChangeLoader::new(&start);
            let changes = new_loader.load_all(changes, reader)?;
            loader = Some(new_loader);
            cut = Some(Replay::new(start, changes));
        }
        let is_in_order = takes.last().map_or(take.at == 0.0, |last| take.at >= last.at);
        ensure!(is_in_order && (0.0..=1.0).contains(&take.fade), "its recording is out of order");
        let loader = loader.as_mut().context("its recording has no start")?;
        takes.push(Take {
            at: take.at,
            cut,
            changes: loader.load_all(take.changes, reader)?,
            look: looks.get(take.look).context("its recording lacks a look")?.clone(),
            view: take.view.load()?,
            seconds: load_seconds(take.seconds)?,
            fade: take.fade,
            look_fades: take.look_fades,
        });
    }
    ensure!(!takes.is_empty(), "its recording is empty");
    Ok(Recording { takes: takes.into(), seconds: load_seconds(stored.seconds)? })
}
