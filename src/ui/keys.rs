//! Decides which keys are shortcuts, and which belong to a field or a focused widget.

use egui::{Context, Event, Key, Modifiers};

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
            let mut bindings = bindings(&input.events).into_iter();
            input.events.retain(|event| {
                let bound = bindings.next().flatten();
                let action = match event {
                    Event::PointerButton { .. }
                    | Event::Key { key: Key::Tab, modifiers: Modifiers { ctrl: false, .. }, .. } => {
                        self.is_tabbing = matches!(event, Event::Key { .. });
                        None
                    }
                    // Saving, quitting and the console mean the same everywhere.
                    _ if is_typing => bound.filter(|action| {
                        !has_dialog && matches!(action, Action::Save | Action::Quit | Action::Console)
                    }),
                    Event::Key { key, .. } if is_operating && operates(*key, is_on_canvas) => None,
                    Event::Text(text) if is_operating && text == " " => None,
                    Event::Paste(text) => {
                        self.pasted.push(text.clone());
                        return false;
                    }
                    _ => bound,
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

/// The action of each event. A press that types comes as a key and then its text, and has at most one.
fn bindings(events: &[Event]) -> Vec<Option<Action>> {
    let binding = |(index, event): (usize, &Event)| {
        let typed =
            if let Some(Event::Text(text)) = events.get(index + 1) { text.chars().next() } else { None };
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

/// Of the keys that other alphabets give to letters.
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
    second.map_or_else(Vec::new, |index| events.split_off(index))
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
                bindings(&[press, Event::Text(text.to_owned())]).into_iter().flatten().collect();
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
