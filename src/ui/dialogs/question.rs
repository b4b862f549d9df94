//! The workspace's questions about work that could be lost.

use egui::{Button, Key, Modifiers, Ui};

use crate::ui::notices::sentence;
use crate::workspace::Question;

/// Draws a question. Returns the index of the choice that was made. Enter makes the first.
pub fn ask(ui: &mut Ui, question: &Question) -> Option<usize> {
    ui.heading(question.heading);
    ui.label(sentence(&question.story));
    ui.add_space(6.0);
    let is_entered = ui.memory(|memory| memory.focused().is_none())
        && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    let mut chosen = is_entered.then_some(0);
    ui.horizontal(|ui| {
        for (index, (name, _)) in question.choices.iter().enumerate() {
            if ui.add(Button::new(*name).selected(index == 0)).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
}
