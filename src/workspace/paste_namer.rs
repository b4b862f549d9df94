//! Names a tab after the pattern that was pasted into it.

use super::TabCommand;
use crate::analysis;
use crate::document::{Document, DocumentId, Operation};
use crate::formats::{self, PatternFile};
use crate::life::Population;
use crate::sim::Snapshot;

/// Watches the commands for the tabs, and names an empty, untitled tab once a pasted pattern is put down in it.
///
/// A paste only puts the cells in the user's hand, and they may be put away again. So the name waits here until cells of
/// that number are placed.
#[derive(Default)]
pub struct PasteNamer {
    waiting: Option<WaitingName>,
}

struct WaitingName {
    tab: DocumentId,
    population: Population,
    name: String,
}

impl PasteNamer {
    /// Must be called before the command is carried out.
    pub fn note(&mut self, document: &mut Document, command: &TabCommand) {
        match command {
            TabCommand::Paste(text) if is_blank(document) => {
                // The paste itself reports text that cannot be read.
                let pattern = formats::read(text.as_bytes(), None).ok().map(|reading| reading.pattern);
                self.waiting = pattern.map(|pattern| WaitingName {
                    tab: document.id(),
                    population: pattern.cells.stats().population,
                    name: pasted_name(&pattern),
                });
            }
            TabCommand::PlacePiece(_, Operation::Place { cells, .. }) if is_blank(document) => {
                let is_that_paste = |waiting: &mut WaitingName| {
                    waiting.tab == document.id() && waiting.population == cells.stats().population
                };
                if let Some(waiting) = self.waiting.take_if(is_that_paste) {
                    document.set_name(Some(waiting.name));
                }
            }
            _ => {}
        }
    }
}

fn is_blank(document: &Document) -> bool {
    let starts_empty = document.start().is_ok_and(|start| start.expected_stats().bounds.is_none());
    document.title().is_none() && starts_empty && !document.has_drawing()
}

/// The name in a pattern's `#N` line, or else that of the object which it is.
pub fn pasted_name(pattern: &PatternFile) -> String {
    if let Some(name) = pattern.name() {
        return name.to_owned();
    }
    let cells = Snapshot::of_cells(pattern.rule.clone(), pattern.generation, pattern.cells.clone());
    let name = analysis::name_of_object(&cells).unwrap_or("pasted pattern");
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
