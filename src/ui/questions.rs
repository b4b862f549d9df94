//! The scene's questions about work that could be lost.

use egui::{Key, Modifiers, Ui};

use crate::scene::{Answer, Question};

/// Enter keeps the work, and Escape, which closes any dialog, cancels.
pub fn ask(ui: &mut Ui, question: &Question, title: &str) -> Option<Answer> {
    let (heading, story, buttons): (_, _, &[&str]) = match question {
        Question::Save => {
            let name = if title.is_empty() { "This pattern" } else { title };
            (
                "Save your changes?",
                format!("{name} has edits that are not saved."),
                &["Save", "Don't save", "Cancel"],
            )
        }
        Question::Export => {
            ("Stop the export?", "Quitting now would leave no file.".to_owned(), &["Keep exporting", "Quit"])
        }
        Question::Restore(file) => {
            let name = file
                .as_deref()
                .and_then(std::path::Path::file_name)
                .map_or("your pattern".into(), |name| name.to_string_lossy());
            let story = format!("lifelens did not close properly last time, but it has a copy of {name}.");
            ("Restore your work?", story, &["Restore", "Delete the copy", "Later"])
        }
    };
    ui.heading(heading);
    ui.label(story);
    ui.add_space(6.0);
    let is_entered = ui.memory(|memory| memory.focused().is_none())
        && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    let row = ui.horizontal(|ui| {
        let button = |(name, answer): (&&str, Answer)| {
            ui.add(egui::Button::new(*name).selected(answer == Answer::Keep)).clicked().then_some(answer)
        };
        buttons.iter().zip([Answer::Keep, Answer::Discard, Answer::Cancel]).map(button).fold(None, Option::or)
    });
    row.inner.or(is_entered.then_some(Answer::Keep))
}
