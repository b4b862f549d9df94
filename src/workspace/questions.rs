//! Every question that is asked before work could be lost, or a script run.

use std::path::PathBuf;

use super::{Command, Question, Quit, Save, ScriptCommand, TabCommand};
use crate::document::{Document, DocumentId};
use crate::export::Export;
use crate::life::{Generation, grouped};
use crate::script::Source;
use crate::sim::Risk;

const CANCEL: (&str, Option<Command>) = ("Cancel", None);

/// Opening a file is not asking to run it.
pub fn script(path: PathBuf) -> Question {
    let source = Source::File(path);
    Question {
        heading: "Run this script?",
        story: format!(
            "{} is a program. It can change your tabs, read the patterns and rules beside it, and add rules. \
             It must ask before it does more.",
            source.name()
        ),
        choices: vec![("Don't run", None), ("Run", Some(Command::Script(ScriptCommand::Run(source))))],
    }
}

/// `again` is the command that is held up, and `discarding` is the same with leave to drop the edits.
pub fn unsaved_edits(document: &Document, again: Command, discarding: Command) -> Question {
    let history = document.simulation().map(|simulation| simulation.history());
    // The generation on screen would leave out the edits that lie ahead of it.
    let generation =
        history.filter(|history| history.has_later_edits()).map(|history| history.last_edit_generation());
    let save = Save { generation, then: Some(Box::new(again)), ..Save::of(document.id()) };
    let place = generation.map(|generation| format!(" The last is in generation {}.", grouped(generation.0)));
    Question {
        heading: "Save your changes?",
        story: format!("{} has edits that are not saved.{}", document.label(), place.unwrap_or_default()),
        choices: vec![("Save", Some(Command::Save(save))), ("Don't save", Some(discarding)), CANCEL],
    }
}

/// The file holds generation `start`, and the save would put `later` in its place.
pub fn later_generation(document: &Document, save: Save, start: Generation, later: Generation) -> Question {
    let history = document.simulation().map(|simulation| simulation.history());
    let has_later_edits = history.is_some_and(|history| history.last_edit_generation() > start);
    let mut choices = vec![
        ("New name…", Some(Command::Save(save.clone().under_new_name()))),
        ("Overwrite", Some(Command::Save(Save { replaces_start: true, ..save.clone() }))),
        CANCEL,
    ];
    if history.is_some_and(|history| history.generations().contains(&start)) {
        let choice = ("Save the start", Some(Command::Save(Save { generation: Some(start), ..save })));
        choices.insert(usize::from(has_later_edits), choice);
    }
    let story = format!(
        "{} holds generation {}. Saving generation {} there would replace that start.",
        document.label(),
        grouped(start.0),
        grouped(later.0)
    );
    Question { heading: "Replace the starting pattern?", story, choices }
}

pub fn changed_file(document: &Document, save: Save) -> Question {
    let mut choices = vec![
        ("New name…", Some(Command::Save(save.clone().under_new_name()))),
        ("Overwrite", Some(Command::Save(Save { replaces_changes: true, ..save }))),
        CANCEL,
    ];
    if !document.is_dirty() {
        choices.insert(0, ("Reload", Some(Command::Reload(document.id()))));
    }
    let story =
        format!("Another program has changed {} since it was opened or saved here.", document.label());
    Question { heading: "The file has changed", story, choices }
}

pub fn risk(tab: DocumentId, command: TabCommand, risk: Risk) -> Question {
    let anyway = Command::Tab(tab, TabCommand::Anyway(Box::new(command)));
    Question {
        heading: "Go ahead?",
        story: format!("{risk}."),
        choices: vec![CANCEL, ("Go ahead", Some(anyway))],
    }
}

/// There is at least one of the `frames`.
pub fn existing_frames(frames: &[PathBuf], tab: DocumentId, export: Box<Export>) -> Question {
    let first = frames[0].file_name().unwrap_or_default().display();
    let story = match frames.len() - 1 {
        0 => format!("The folder already has {first}."),
        1 => format!("The folder already has {first} and one more frame of that name."),
        more => format!("The folder already has {first} and {} more frames of that name.", grouped(more)),
    };
    Question {
        heading: "Replace the earlier frames?",
        story,
        choices: vec![CANCEL, ("Replace", Some(Command::ExportOverFrames(tab, export)))],
    }
}

pub fn running_export(quit: Quit) -> Question {
    Question {
        heading: "Stop the export?",
        story: "Quitting now would leave no file.".to_owned(),
        choices: vec![
            ("Keep exporting", None),
            ("Quit", Some(Command::Quit(Quit { stops_export: true, ..quit }))),
        ],
    }
}

/// `labels` are those of the tabs with unsaved edits.
pub fn restore(labels: &[String]) -> Question {
    let names = match labels {
        [only] => only.clone(),
        [first, second] => format!("{first} and {second}"),
        _ => format!("{} patterns", labels.len()),
    };
    Question {
        heading: "Restore your work?",
        story: format!("Last time, lifelens did not close properly, but it has a copy of {names}."),
        choices: vec![
            ("Restore", Some(Command::RestoreAutosaves)),
            ("Delete the copy", Some(Command::DeleteAutosaves)),
            ("Later", None),
        ],
    }
}
