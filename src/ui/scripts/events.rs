//! Keys and clicks in Golly's words, and back.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Ui};

use crate::ui::action::Action;
use crate::ui::canvas::Canvas;
use crate::ui::keys;
use crate::ui::tool::Tool;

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

/// Returns what is for the script. The wheel and the middle button also keep their usual meanings.
pub fn take(ui: &Ui, area: Rect, canvas: &Canvas, is_for_script: bool) -> Vec<String> {
    let context = ui.ctx();
    let takes_keys = is_for_script && !context.text_edit_focused() && !context.any_popup_open();
    let is_over = |at: Pos2| {
        area.contains(at)
            && !context.any_popup_open()
            && context.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
    };
    let pans = !is_for_script && canvas.toolbox().tool == Tool::Pan;
    let events = ui.input(|input| input.events.clone());
    let pointer = ui.input(|input| input.pointer.latest_pos()).filter(|&at| is_over(at));
    let mut told = Vec::new();
    let mut kept = Vec::new();
    for (index, event) in events.iter().enumerate() {
        let is_taken = match *event {
            Event::Key { key, pressed, modifiers, .. } if takes_keys && key != Key::Escape => {
                let sign = match events.get(index + 1) {
                    Some(Event::Text(text)) => text.chars().next().filter(char::is_ascii_punctuation),
                    _ => None,
                };
                let name = sign.map_or_else(|| name_of(key), String::from);
                let modifiers =
                    words_for(Modifiers { shift: modifiers.shift && sign.is_none(), ..modifiers });
                told.push(if pressed { format!("key {name} {modifiers}") } else { format!("kup {name}") });
                true
            }
            Event::Text(_) | Event::Paste(_) => takes_keys,
            Event::PointerButton { pos, button, pressed: true, modifiers } if is_over(pos) && !pans => {
                let cell = canvas.active().spot(ui, pos).cell;
                told.extend(cell.map(|cell| {
                    format!("click {} {} {} {}", cell.x, cell.y, side_of(button), words_for(modifiers))
                }));
                button != PointerButton::Middle
            }
            Event::PointerButton { button, pressed: false, .. } => {
                told.push(format!("mup {}", side_of(button)));
                false
            }
            Event::MouseWheel { delta, .. } if delta.y != 0.0 => {
                let way = if delta.y > 0.0 { "zoomin" } else { "zoomout" };
                told.extend(
                    pointer.map(|at| format!("{way} {:.0} {:.0}", at.x - area.left(), at.y - area.top())),
                );
                false
            }
            _ => false,
        };
        kept.extend((!is_taken).then(|| event.clone()));
    }
    ui.input_mut(|input| input.events = kept);
    if takes_keys {
        context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    if is_for_script { told } else { Vec::new() }
}

/// What the key of an event usually does.
pub fn action_of(event: &str) -> Option<Action> {
    let ["key", name, words] = event.split(' ').collect::<Vec<_>>()[..] else { return None };
    let is_command = words.contains("cmd") || words.contains("ctrl");
    let command = if is_command { Modifiers::COMMAND | Modifiers::CTRL } else { Modifiers::NONE };
    let modifiers = Modifiers { alt: words.contains("alt"), shift: words.contains("shift"), ..command };
    let key = Key::ALL.iter().copied().find(|&key| name_of(key) == name);
    let press =
        key.map(|key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers });
    let typed = (words == "none").then(|| Event::Text(name.to_owned()));
    press.into_iter().chain(typed).find_map(|event| keys::bound(&event))
}

fn name_of(key: Key) -> String {
    match NAMED_KEYS.iter().find(|named| named.0 == key) {
        Some((_, name)) => (*name).to_owned(),
        None if key.symbol_or_name().is_ascii() => key.symbol_or_name().to_lowercase(),
        None => key.name().to_lowercase(),
    }
}

fn words_for(modifiers: Modifiers) -> String {
    let all = [
        (modifiers.alt, "alt"),
        (modifiers.mac_cmd, "cmd"),
        (modifiers.ctrl, "ctrl"),
        (modifiers.shift, "shift"),
    ];
    let words: String = all.into_iter().filter(|word| word.0).map(|word| word.1).collect();
    if words.is_empty() { "none".to_owned() } else { words }
}

fn side_of(button: PointerButton) -> &'static str {
    match button {
        PointerButton::Primary => "left",
        PointerButton::Secondary => "right",
        _ => "middle",
    }
}
