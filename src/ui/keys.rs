//! Decides which keys are shortcuts, and which belong to a field or a focused widget.

use egui::{Context, Event, Key};

use super::action::{Action, Binding, rows};

#[derive(Default)]
pub struct Keyboard {
    /// Focus was moved with Tab, so the focused widget gets the keys that operate it.
    pub is_tabbing: bool,
    pasted: Vec<String>,
}

impl Keyboard {
    /// Removes the shortcuts from this frame's input.
    pub fn take_actions(&mut self, context: &Context, has_dialog: bool) -> Vec<Action> {
        let is_typing = context.text_edit_focused() || has_dialog;
        let is_operating = context.memory(|memory| memory.focused().is_some()) && self.is_tabbing
            || egui::Popup::is_any_open(context);
        let is_on_canvas = context.memory(|memory| memory.has_focus(super::canvas::id()));
        let mut actions = Vec::new();
        context.input_mut(|input| {
            input.events.retain(|event| {
                let action = match event {
                    Event::PointerButton { .. } | Event::Key { key: Key::Tab, .. } => {
                        self.is_tabbing = matches!(event, Event::Key { .. });
                        None
                    }
                    // Saving and quitting mean the same everywhere.
                    _ if is_typing => bound(event)
                        .filter(|action| !has_dialog && matches!(action, Action::Save | Action::Quit)),
                    Event::Key { key, .. } if is_operating && operates(*key, is_on_canvas) => None,
                    Event::Text(text) if is_operating && text == " " => None,
                    Event::Paste(text) => {
                        self.pasted.push(text.clone());
                        return false;
                    }
                    _ => bound(event),
                };
                actions.extend(action);
                action.is_none()
            });
        });
        if !actions.is_empty() && !is_operating {
            // Or an arrow would also walk the focus, and the next key go to a widget.
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        actions
    }

    pub fn take_pasted(&mut self) -> Vec<String> {
        std::mem::take(&mut self.pasted)
    }
}

fn operates(key: Key, is_on_canvas: bool) -> bool {
    match key {
        Key::Space | Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown => true,
        Key::Enter | Key::Escape | Key::Delete => !is_on_canvas,
        _ => false,
    }
}

fn bound(event: &Event) -> Option<Action> {
    let matches = |binding: &Binding| match (*binding, event) {
        (Binding::Typed(character), Event::Text(text)) => text.chars().eq([character]),
        (Binding::Key(wanted, bound), Event::Key { key, pressed: true, modifiers, .. }) => {
            *key == bound && modifiers.matches_exact(wanted)
        }
        _ => false,
    };
    match event {
        Event::Copy => Some(Action::Copy),
        Event::Cut => Some(Action::Cut),
        _ => rows().find(|row| row.keys.iter().any(matches)).map(|row| row.action),
    }
}

/// Takes off the events that must wait for the next frame.
///
/// A click or a key can move the focus or open a dialog, which changes the meaning of what follows it.
/// Without this, a slow frame would turn the first letters typed into a field into shortcuts.
pub fn split_batch(events: &mut Vec<Event>) -> Vec<Event> {
    let is_press = |event: &&Event| {
        matches!(event, Event::PointerButton { .. } | Event::Key { pressed: true, .. } | Event::Paste(_))
    };
    let Some(first) = events.iter().find(is_press) else { return Vec::new() };
    // A held key repeats faster than slow frames come, and must not queue up.
    let second = events.iter().position(|event| is_press(&event) && event != first);
    second.map_or_else(Vec::new, |index| events.split_off(index))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        let keys: Vec<&Binding> = rows().flat_map(|row| row.keys).collect();
        for (index, key) in keys.iter().enumerate() {
            assert!(!keys[..index].contains(key), "{key}");
        }
    }
}
