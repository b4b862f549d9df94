//! Decides which keys are shortcuts, and which belong to a field or a focused widget.

use egui::{Context, Event, Key, Modifiers};

use super::action::{Action, Binding, rows};

/// Takes shortcuts out of egui's input before any widget sees them.
///
/// `take_actions` must run before the widgets of each frame. It leaves a text field or a dialog nearly all keys, and
/// leaves an open menu, or a widget that was reached with Tab, the keys that operate it.
#[derive(Default)]
pub struct Keyboard {
    /// Focus was moved with Tab, so the focused widget gets the keys that operate it.
    pub is_tabbing: bool,
    /// Text that was pasted outside any field, until `take_pasted` collects it.
    pasted: Vec<String>,
}

impl Keyboard {
    /// Removes the shortcuts from this frame's input.
    pub fn take_actions(&mut self, context: &Context, has_dialog: bool) -> Vec<Action> {
        let is_typing = context.text_edit_focused() || has_dialog;
        let has_focus = context.memory(|memory| memory.focused().is_some());
        let is_operating = (has_focus && self.is_tabbing) || egui::Popup::is_any_open(context);
        let is_on_canvas = context.memory(|memory| memory.has_focus(super::canvas::id()));
        let mut actions = Vec::new();
        context.input_mut(|input| {
            let bound_actions = actions_of_events(&input.events);
            for (event, bound) in std::mem::take(&mut input.events).into_iter().zip(bound_actions) {
                let action = match &event {
                    Event::PointerButton { .. } => {
                        self.is_tabbing = false;
                        None
                    }
                    Event::Key { key: Key::Tab, modifiers: Modifiers { ctrl: false, .. }, .. } => {
                        self.is_tabbing = true;
                        None
                    }
                    // Saving, quitting and the console work from a text field too.
                    _ if is_typing => bound.filter(|action| {
                        !has_dialog
                            && matches!(
                                action,
                                Action::Save | Action::Quit | Action::Console | Action::Library
                            )
                    }),
                    Event::Key { key, .. } if is_operating && operates_widget(*key, is_on_canvas) => None,
                    Event::Text(text) if is_operating && text == " " => None,
                    Event::Paste(text) => {
                        self.pasted.push(text.clone());
                        continue;
                    }
                    _ => bound,
                };
                match action {
                    Some(action) => actions.push(action),
                    None => input.events.push(event),
                }
            }
        });
        if !actions.is_empty() && !is_operating {
            // Otherwise an arrow would also move the focus, and the next key would go to a widget.
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        actions
    }

    pub fn take_pasted(&mut self) -> Vec<String> {
        std::mem::take(&mut self.pasted)
    }
}

/// Whether a focused widget needs this key for itself.
fn operates_widget(key: Key, is_on_canvas: bool) -> bool {
    match key {
        Key::Space | Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown => true,
        Key::Enter | Key::Escape | Key::Delete => !is_on_canvas,
        _ => false,
    }
}

/// The action of each event. A press that types comes as a key and then its text, and has at most one.
fn actions_of_events(events: &[Event]) -> Vec<Option<Action>> {
    let binding = |(index, event): (usize, &Event)| {
        let typed = match events.get(index + 1) {
            Some(Event::Text(text)) => text.chars().next(),
            _ => None,
        };
        match (event, typed) {
            // For a sign that it has no key for, egui names the key that an American keyboard has there.
            (Event::Key { pressed: true, .. }, Some(sign)) if sign.is_ascii_punctuation() => None,
            (Event::Key { key, pressed: true, modifiers, .. }, Some(letter))
                if letter.is_alphabetic() && !letter.is_ascii() =>
            {
                bound(event)
                    .or_else(|| bound(&Event::Text(american_sign(*key, modifiers.shift)?.to_string())))
            }
            _ => bound(event),
        }
    };
    events.iter().enumerate().map(binding).collect()
}

/// The sign that an American keyboard has on a key which other alphabets give to a letter.
fn american_sign(key: Key, is_shifted: bool) -> Option<char> {
    let signs = match key {
        Key::OpenBracket => ['[', '{'],
        Key::CloseBracket => [']', '}'],
        Key::Comma => [',', '<'],
        Key::Period => ['.', '>'],
        _ => return None,
    };
    Some(signs[usize::from(is_shifted)])
}

/// The action that the table binds to an event.
pub fn bound(event: &Event) -> Option<Action> {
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
    match second {
        Some(index) => events.split_off(index),
        None => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Turn;

    /// The events are those that egui-winit makes of each press.
    #[test]
    fn a_press_has_one_meaning_on_any_layout() {
        for (key, modifiers, text, wanted) in [
            (Key::OpenBracket, Modifiers::NONE, "[", Some(Action::ZoomOut)),
            (Key::OpenBracket, Modifiers::NONE, "х", Some(Action::ZoomOut)),
            (Key::CloseBracket, Modifiers::NONE, "ъ", Some(Action::ZoomIn)),
            (Key::Period, Modifiers::SHIFT, "Ю", Some(Action::Turn(Turn::Clockwise))),
            (Key::F, Modifiers::NONE, "а", Some(Action::Fit)),
            (Key::E, Modifiers::SHIFT, ">", Some(Action::Turn(Turn::Clockwise))),
            (Key::Z, Modifiers::SHIFT, "*", None),
        ] {
            let press = Event::Key { key, physical_key: Some(key), pressed: true, repeat: false, modifiers };
            let actions: Vec<Action> =
                actions_of_events(&[press, Event::Text(text.to_owned())]).into_iter().flatten().collect();
            assert_eq!(actions, Vec::from_iter(wanted), "{text}");
        }
    }

    #[test]
    fn no_key_has_two_meanings() {
        let keys: Vec<&Binding> = rows().flat_map(|row| row.keys).collect();
        for (index, key) in keys.iter().enumerate() {
            assert!(!keys[..index].contains(key), "{key}");
        }
    }
}
