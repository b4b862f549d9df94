//! Saves a document, unless that would destroy something that the user has not given up.

use anyhow::Result;

use super::{Event, Save, questions};
use crate::document::Document;
use crate::formats::FileKind;
use crate::life::grouped;

/// Returns whether the file was written. If not, the events hold a question or ask for a path.
pub fn save(document: &mut Document, save: Save, events: &mut Vec<Event>) -> Result<bool> {
    let own_file = document.file().filter(|_| !save.needs_new_name);
    let (path, kind) = match (&save.path, own_file.and_then(|file| Some((&file.path, file.rewritable?)))) {
        (Some(path), _) => (std::path::absolute(path)?, FileKind::of_path(path)?),
        (None, Some((path, kind))) => (path.clone(), kind),
        (None, None) => {
            events.push(Event::NeedsPath(save));
            return Ok(false);
        }
    };
    let present = document.simulation_mut()?.history().generation();
    let generation = save.generation.unwrap_or(present);
    if let Some(file) = document.file().filter(|file| file.is_at(&path) && path.is_file()) {
        if !save.replaces_changes && file.has_changed() {
            events.push(Event::Question(questions::changed_file(document, save)));
            return Ok(false);
        }
        if !save.replaces_start && generation > file.generation {
            events.push(Event::Question(questions::later_generation(
                document,
                save,
                file.generation,
                generation,
            )));
            return Ok(false);
        }
    }

    let warnings = document.save(&path, kind, save.generation)?;
    let what = if generation == present {
        String::new()
    } else {
        format!("generation {} in ", grouped(generation.0))
    };
    events.push(Event::done(format!("Saved {what}{}", document.label())));
    events.push(Event::UsedFile(path));
    events.extend(warnings.into_iter().map(Event::warning));
    if document.is_dirty() {
        events
            .push(Event::warning("the edits later on the timeline are not in that file, so the star stays"));
    }
    Ok(true)
}
