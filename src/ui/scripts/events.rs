//! Keys and clicks in Golly's words, and back.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Ui};

use crate::ui::action::Action;
use crate::ui::canvas::Canvas;
use crate::ui::keys::{Binding, Keymap, Target};
use crate::ui::tool::Tool;

/// Golly's names for keys. `key_name` derives the others from egui's.
const NAMED_KEYS: [(Key, &str); 13] = [
    (Key::Space, "space"),
    (Key::Home, "home"),
    (Key::End, "end"),
    (Key::PageUp, "pageup"),
    (Key::PageDown, "pagedown"),
    (Key::Insert, "insert"),
    (Key::Delete, "delete"),
    (Key::Backspace, "delete"),
    (Key::Tab, "tab"),
    (Key::Enter, "return"),
    (Key::ArrowLeft, "left"),
    (Key::ArrowRight, "right"),
    (Key::Minus, "-"),
];

/// Removes from this frame's input the clicks on `area` that would draw under a running script, and the keys too if the
/// script takes events. Returns the script's events in Golly's words, or none if it takes none.
///
/// The wheel and the middle button also keep their usual meanings.
pub fn take(ui: &Ui, area: Rect, canvas: &Canvas, script_takes_events: bool) -> Vec<String> {
    let context = ui.ctx();
    let takes_keys = script_takes_events && !context.text_edit_focused() && !context.any_popup_open();
    let is_over = |at: Pos2| {
        area.contains(at)
            && !context.any_popup_open()
            && context.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
    };
    let pans = !script_takes_events && canvas.toolbox().tool == Tool::Pan;
    let events = ui.input(|input| input.events.clone());
    let pointer = ui.input(|input| input.pointer.latest_pos()).filter(|&at| is_over(at));
    let mut for_script = Vec::new();
    let mut for_widgets = Vec::new();
    for (index, event) in events.iter().enumerate() {
        let is_taken = match *event {
            Event::Key { key, pressed, modifiers, .. } if takes_keys && key != Key::Escape => {
                let sign = match events.get(index + 1) {
                    Some(Event::Text(text)) => text.chars().next().filter(char::is_ascii_punctuation),
                    _ => None,
                };
                let name = sign.map_or_else(|| key_name(key), String::from);
                let modifiers =
                    modifier_names(Modifiers { shift: modifiers.shift && sign.is_none(), ..modifiers });
                for_script.push(if pressed {
                    format!("key {name} {modifiers}")
                } else {
                    format!("kup {name}")
                });
                true
            }
            Event::Text(_) | Event::Paste(_) => takes_keys,
            Event::PointerButton { pos, button, pressed: true, modifiers } if is_over(pos) && !pans => {
                if let Some(cell) = canvas.active().spot(ui, pos).cell {
                    let modifiers = modifier_names(modifiers);
                    for_script.push(format!(
                        "click {} {} {} {modifiers}",
                        cell.x,
                        cell.y,
                        button_name(button)
                    ));
                }
                button != PointerButton::Middle
            }
            Event::PointerButton { button, pressed: false, .. } => {
                for_script.push(format!("mup {}", button_name(button)));
                false
            }
            Event::MouseWheel { delta, .. } if delta.y != 0.0 => {
                let direction = if delta.y > 0.0 { "zoomin" } else { "zoomout" };
                if let Some(at) = pointer {
                    for_script.push(format!(
                        "{direction} {:.0} {:.0}",
                        at.x - area.left(),
                        at.y - area.top()
                    ));
                }
                false
            }
            _ => false,
        };
        if !is_taken {
            for_widgets.push(event.clone());
        }
    }
    ui.input_mut(|input| input.events = for_widgets);
    if takes_keys {
        context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    if script_takes_events { for_script } else { Vec::new() }
}

/// The action that the key of a script's event, such as `key z ctrl`, is bound to.
pub fn action_of(event: &str, keymap: &Keymap) -> Option<Action> {
    let ["key", name, words] = event.split(' ').collect::<Vec<_>>()[..] else { return None };
    let is_command = words.contains("cmd") || words.contains("ctrl");
    let command = if is_command { Modifiers::COMMAND } else { Modifiers::NONE };
    let modifiers = Modifiers { alt: words.contains("alt"), shift: words.contains("shift"), ..command };
    let key = Key::ALL.iter().find(|&&key| key_name(key) == name);
    let mut candidates = key.map(|&key| Binding::of_press(modifiers, key, None)).unwrap_or_default();
    // Signs are bound as the text that they type.
    if words == "none" {
        candidates.extend(name.parse().ok().map(Binding::Typed));
    }
    match keymap.first_target(&candidates)? {
        Target::Action(action) => Some(*action),
        Target::Script(_) => None,
    }
}

fn key_name(key: Key) -> String {
    match NAMED_KEYS.iter().find(|(named, _)| *named == key) {
        Some((_, name)) => (*name).to_owned(),
        None if key.symbol_or_name().is_ascii() => key.symbol_or_name().to_lowercase(),
        None => key.name().to_lowercase(),
    }
}

fn modifier_names(modifiers: Modifiers) -> String {
    let all = [
        (modifiers.alt, "alt"),
        (modifiers.mac_cmd, "cmd"),
        (modifiers.ctrl, "ctrl"),
        (modifiers.shift, "shift"),
    ];
    let words: String = all.into_iter().filter(|(is_down, _)| *is_down).map(|(_, name)| name).collect();
    if words.is_empty() { "none".to_owned() } else { words }
}

fn button_name(button: PointerButton) -> &'static str {
    match button {
        PointerButton::Primary => "left",
        PointerButton::Secondary => "right",
        _ => "middle",
    }
}
