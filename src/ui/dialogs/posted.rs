//! The choice among the patterns of a post.

use egui::Ui;

use super::bundle::choose_row;
use crate::workspace::{Command, PostChoice, TabCommand};

/// Lists the patterns. Returns the command that opens or pastes the one that was clicked.
pub fn choose(ui: &mut Ui, PostChoice { patterns, tab }: &PostChoice) -> Option<Command> {
    ui.heading("Which pattern?");
    ui.label(format!("The text holds {}.", patterns.len()));
    let index = choose_row(ui, patterns.len(), |index| format!("{}.  {}", index + 1, patterns[index].title))?;
    let text = patterns[index].text.clone();
    Some(match *tab {
        Some(tab) => Command::Tab(tab, TabCommand::Paste(text)),
        None => Command::OpenText(text),
    })
}
