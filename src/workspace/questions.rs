//! Every question that is asked before work could be lost, or a script run.

use std::path::{Path, PathBuf};

use super::{Command, Question, Quit, Save, ScriptCommand, TabCommand, UnsavedWork};
use crate::document::{Document, DocumentId, Loss};
use crate::export::Export;
use crate::life::{Generation, grouped};
use crate::script::Source;
use crate::sim::Risk;

const CANCEL: (&str, Option<Command>) = ("Cancel", None);

/// Asks whether to run a script, since opening a file is not asking to run it.
pub fn script(path: PathBuf) -> Question {
    let source = Source::File(path);
    let powers = if source.is_python() {
        "It is written in Python, so it runs only if you then trust it with all of your files."
    } else {
        "It can change your tabs, read the patterns and rules beside it, and add rules. It must ask before it does more."
    };
    Question {
        heading: "Run this script?",
        story: format!("{} is a program. {powers}", source.name()),
        choices: vec![("Don't run", None), ("Run", Some(Command::Script(ScriptCommand::Run(source))))],
    }
}

pub fn closing_unsaved(document: &Document) -> Question {
    let tab = document.id();
    let save = Save::of_all_edits(document, Command::Close { tab, discards: false });
    let mut story = unsaved_story(document);
    if let Some(generation) = save.generation {
        story += &format!(" The last edit is in generation {}.", grouped(generation.0));
    }
    let discard = Command::Close { tab, discards: true };
    Question {
        heading: "Save your changes?",
        story,
        choices: vec![("Save", Some(Command::Save(save))), ("Don't save", Some(discard)), CANCEL],
    }
}

/// Asks once about all `dirty` documents, of which there must be at least one.
pub fn quitting_unsaved(dirty: &[&Document], quit: &Quit) -> Question {
    let deciding = |unsaved| Some(Command::Quit(Quit { unsaved: Some(unsaved), ..quit.clone() }));
    let editions = dirty.iter().map(|document| document.edition()).collect();
    let labels: Vec<String> = dirty.iter().map(|document| document.label()).collect();
    let (save, story) = match dirty {
        [only] => ("Save", unsaved_story(only)),
        _ => ("Save all", format!("{} have work that is not saved.", listed(&labels))),
    };
    let choices = vec![
        (save, deciding(UnsavedWork::Save)),
        ("Keep for next time", deciding(UnsavedWork::Keep)),
        ("Discard", deciding(UnsavedWork::Discard(editions))),
        CANCEL,
    ];
    Question { heading: "Save your changes?", story, choices }
}

fn unsaved_story(document: &Document) -> String {
    if document.file().is_some_and(|file| !file.path.exists()) {
        format!("The file of {} is gone, so its tab is the only copy.", document.label())
    } else {
        format!("{} has work that is not saved.", document.label())
    }
}

/// Joins names as a sentence has them: "a, b and c". Of a long list, only the first few are named.
fn listed(names: &[impl AsRef<str>]) -> String {
    const MAX_NAMED: usize = 4;
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match &names[..] {
        [] => String::new(),
        [only] => (*only).to_owned(),
        _ if names.len() > MAX_NAMED => {
            format!("{} and {} more", names[..MAX_NAMED - 1].join(", "), names.len() - MAX_NAMED + 1)
        }
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// Asks before a pattern file at `path` drops what its format cannot hold.
pub fn losses(path: &Path, losses: &[Loss], save: Save) -> Question {
    let names: Vec<&str> = losses.iter().map(|loss| loss.name()).collect();
    let file = path.file_name().unwrap_or_default().display();
    let as_project = Save { suggests_project: true, ..save.clone().under_new_name() };
    Question {
        heading: "Save only the cells?",
        story: format!(
            "The format of {file} has no place for {}. A project holds all of this tab.",
            listed(&names)
        ),
        choices: vec![
            ("Save as a project…", Some(Command::Save(as_project))),
            ("Only the cells", Some(Command::Save(Save { accepts_losses: true, ..save }))),
            CANCEL,
        ],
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
        // The start lacks any later edits, so then it must not be what Enter chooses.
        let index = if has_later_edits { 1 } else { 0 };
        choices.insert(index, choice);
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

/// Asks before an export replaces numbered `frames`, of which there must be at least one.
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

/// `work` names each thing that is under way, as in "an export".
pub fn running_work(work: &[&str], quit: Quit) -> Question {
    Question {
        heading: "Stop and quit?",
        story: format!("Quitting now would stop {}.", listed(work)),
        choices: vec![
            ("Keep going", None),
            ("Stop and quit", Some(Command::Quit(Quit { stops_work: true, ..quit }))),
        ],
    }
}

/// `labels` are those of the tabs with unsaved edits.
pub fn restore(labels: &[String]) -> Question {
    let names = listed(labels);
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
