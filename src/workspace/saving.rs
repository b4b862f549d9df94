//! Saves a document, unless that would destroy something that the user has not given up.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Event, Question, Save, questions};
use crate::document::{Document, SaveFormat};
use crate::life::grouped;

/// Returns whether the file was written. If not, the events hold a question or ask for a path.
pub fn save(document: &mut Document, save: Save, events: &mut Vec<Event>) -> Result<bool> {
    let own_file = document.file().zip(document.own_format()).filter(|_| !save.needs_new_name);
    let (path, format) = match (&save.path, own_file) {
        (Some(path), _) => (std::path::absolute(path)?, SaveFormat::of_path(path)?),
        (None, Some((file, format))) => (file.path.clone(), format),
        (None, None) => {
            let has_pattern_file =
                document.file().is_some() && document.history().is_some() && !document.is_project();
            let suggests_project = save.suggests_project || !has_pattern_file;
            events.push(Event::NeedsPath(Save { suggests_project, ..save }));
            return Ok(false);
        }
    };
    ensure!(
        format == SaveFormat::Project || document.history().is_some(),
        "a photo is saved as a project; end the name in .lifelens, or export a picture"
    );
    if let Some(question) = next_question(document, &save, &path, format) {
        events.push(Event::Question(question));
        return Ok(false);
    }

    let warnings = document.save(&path, format, save.generation)?;
    let mut what = String::new();
    if let SaveFormat::Pattern(kind) = format {
        document.accept_losses_in(kind);
        if let Some(generation) = save.generation
            && document.history().is_some_and(|history| history.generation() != generation)
        {
            what = format!("generation {} in ", grouped(generation.0));
        }
    }
    events.push(Event::done(format!("Saved {what}{}", document.label())));
    events.push(Event::UsedFile(path));
    events.extend(warnings.into_iter().map(Event::warning));
    if document.is_dirty() {
        events
            .push(Event::warning("the edits later on the timeline are not in that file, so the star stays"));
    }
    Ok(true)
}

/// The next question that the save must wait for, if there is one.
fn next_question(document: &Document, save: &Save, path: &Path, format: SaveFormat) -> Option<Question> {
    let own_file = document.file().filter(|file| file.is_at(path) && path.is_file());
    if own_file.is_some_and(|file| file.has_other_contents()) && !save.replaces_changes {
        return Some(questions::changed_file(document, save.clone()));
    }
    let SaveFormat::Pattern(kind) = format else { return None };
    let losses = document.losses_in(kind);
    if !losses.is_empty() && !save.accepts_losses {
        return Some(questions::losses(path, &losses, save.clone()));
    }
    let start = own_file?.generation;
    let generation = save.generation.unwrap_or(document.history()?.generation());
    let replaces_start = generation > start && !save.replaces_start;
    replaces_start.then(|| questions::later_generation(document, save.clone(), start, generation))
}
