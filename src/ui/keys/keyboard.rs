//! Decides which keys are shortcuts, and which belong to a field or a focused widget.

use egui::{Context, Event, Key};

use super::binding::Binding;
use super::keymap::{Keymap, Target};
use crate::ui::action::Action;
use crate::ui::canvas;

/// Takes shortcuts out of egui's input before any widget sees them.
///
/// `take_targets` must run before the widgets of each frame. It leaves a text field or a dialog nearly all keys, and
/// leaves an open menu, or a widget that was reached with Tab, the keys that operate it.
///
/// Tab has two jobs. It moves the focus, so that the window can be used without a mouse. But after a click or a scroll
/// in the picture it is a shortcut, as in Golly, until Shift+Tab or a click on a panel.
#[derive(Default)]
pub struct Keyboard {
    /// Focus was moved with Tab, so the focused widget gets the keys that operate it.
    pub is_tabbing: bool,
    /// The pointer's last click or scroll was in the picture.
    is_in_picture: bool,
    /// Text that was pasted outside any field, until `take_pasted` collects it.
    pasted: Vec<String>,
}

impl Keyboard {
    /// Removes the shortcuts from this frame's input, and returns what they are bound to.
    pub fn take_targets(&mut self, context: &Context, keymap: &Keymap, has_dialog: bool) -> Vec<Target> {
        let is_typing = context.text_edit_focused() || has_dialog;
        let has_focus = context.memory(|memory| memory.focused().is_some());
        let has_menu = egui::Popup::is_any_open(context);
        let is_operating = (has_focus && self.is_tabbing) || has_menu;
        let is_on_canvas = context.memory(|memory| memory.has_focus(canvas::id()));
        let is_over_picture = context.read_response(canvas::id()).is_some_and(|area| area.contains_pointer());
        let mut targets = Vec::new();
        context.input_mut(|input| {
            let events = std::mem::take(&mut input.events);
            for (index, event) in events.iter().enumerate() {
                let bound = keymap.first_target(&Binding::candidates(&events, index));
                let target = match event {
                    Event::PointerButton { .. } | Event::MouseWheel { .. } => {
                        self.is_tabbing &= matches!(event, Event::MouseWheel { .. });
                        self.is_in_picture = is_over_picture && !self.is_tabbing;
                        None
                    }
                    Event::Key { key: Key::Tab, pressed: true, modifiers, .. }
                        if !modifiers.ctrl && !modifiers.command =>
                    {
                        let is_shortcut = self.is_in_picture && !is_typing && !has_menu && bound.is_some();
                        self.is_in_picture = is_shortcut;
                        self.is_tabbing = !is_shortcut;
                        bound.filter(|_| is_shortcut)
                    }
                    _ if is_typing => bound.filter(|target| !has_dialog && works_in_fields(target, event)),
                    Event::Key { key, .. } if is_operating && operates_widget(*key, is_on_canvas) => None,
                    Event::Paste(text) => {
                        self.pasted.push(text.clone());
                        continue;
                    }
                    _ => bound,
                };
                match target {
                    Some(target) => targets.push(target.clone()),
                    None => input.events.push(event.clone()),
                }
            }
        });
        if !targets.is_empty() && !is_operating {
            // Otherwise an arrow would also move the focus, and the next key would go to a widget.
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        targets
    }

    pub fn take_pasted(&mut self) -> Vec<String> {
        std::mem::take(&mut self.pasted)
    }
}

/// Saving, quitting, the console and the library work from a text field too, unless the user has bound them to a key that types.
fn works_in_fields(target: &Target, event: &Event) -> bool {
    matches!(target, Target::Action(Action::Save | Action::Quit | Action::Console | Action::Library))
        && matches!(event, Event::Key { modifiers, .. } if modifiers.command || modifiers.ctrl)
}

/// Whether a focused widget needs this key for itself.
fn operates_widget(key: Key, is_on_canvas: bool) -> bool {
    match key {
        Key::Space | Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown => true,
        Key::Enter | Key::Escape => !is_on_canvas,
        _ if crate::ui::focus::DELETE_KEYS.contains(&key) => !is_on_canvas,
        _ => false,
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
