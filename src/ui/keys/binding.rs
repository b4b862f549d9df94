//! One shortcut, as it is pressed and as it is written.

use std::fmt;
use std::str::FromStr;

use egui::{Event, Key, Modifiers};

const IS_MAC: bool = cfg!(target_os = "macos");

/// A shortcut. `Display` and `FromStr` use the text of `keys.toml`, such as `Ctrl+Shift+S` or `>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// A key with exactly these modifiers, which `Binding::key` has brought into one form.
    Key(Modifiers, Key),
    /// Whichever keys type this sign or digit on the user's keyboard.
    Typed(char),
}

impl Binding {
    /// Only a Mac has a Control key apart from the one that commands use.
    fn key(held: Modifiers, key: Key) -> Self {
        let modifiers = Modifiers {
            alt: held.alt,
            shift: held.shift,
            command: held.command || held.mac_cmd || (held.ctrl && !IS_MAC),
            ctrl: held.ctrl && IS_MAC,
            mac_cmd: false,
        };
        Self::Key(modifiers, key)
    }

    /// What the event at `index` may stand for, the likeliest first.
    ///
    /// A press that types comes as a key and then its text. The key's event speaks for both, so the text has no
    /// binding of its own.
    pub fn candidates(events: &[Event], index: usize) -> Vec<Self> {
        let typed_at = |index: usize| match events.get(index) {
            Some(Event::Text(text)) => text.chars().next(),
            _ => None,
        };
        let follows_press = index > 0 && matches!(events[index - 1], Event::Key { pressed: true, .. });
        match events[index] {
            Event::Key { key, pressed: true, modifiers, .. } => {
                Self::of_press(modifiers, key, typed_at(index + 1))
            }
            Event::Text(_) if !follows_press => typed_at(index).map(Self::Typed).into_iter().collect(),
            Event::Copy => vec![Self::key(Modifiers::COMMAND, Key::C)],
            Event::Cut => vec![Self::key(Modifiers::COMMAND, Key::X)],
            _ => Vec::new(),
        }
    }

    pub fn of_press(modifiers: Modifiers, key: Key, typed: Option<char>) -> Vec<Self> {
        let as_key = Self::key(modifiers, key);
        let is_chord = modifiers.alt || modifiers.ctrl || modifiers.command;
        match typed {
            // Some keyboards type their brackets with Alt.
            Some(sign) if is_sign(sign) && is_chord => vec![as_key, Self::Typed(sign)],
            // For a sign that it has no key for, egui names the key that an American keyboard has there.
            Some(sign) if is_sign(sign) => vec![Self::Typed(sign)],
            _ => match american_sign(key, modifiers.shift) {
                Some(sign) if !is_chord => vec![Self::Typed(sign)],
                _ => vec![as_key],
            },
        }
    }

    /// Whether this is Ctrl with X, C or V. The window system hands those over as the clipboard's own events.
    pub fn is_of_clipboard(self) -> bool {
        [Key::X, Key::C, Key::V].into_iter().any(|key| self == Self::key(Modifiers::COMMAND, key))
    }

    /// The text for a menu or a tooltip. A Mac calls its modifiers by other names than the file does.
    pub fn label(self) -> String {
        let text = self.to_string();
        if IS_MAC { text.replace("Ctrl+", "Cmd+").replace("Alt+", "Option+") } else { text }
    }
}

fn is_sign(character: char) -> bool {
    character.is_ascii_punctuation() || character.is_ascii_digit()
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

/// The sign or digit on a key, if it is that kind of key.
fn sign_of(key: Key) -> Option<char> {
    let signs = ('!'..='~').filter(|&character| is_sign(character));
    signs.into_iter().find(|sign| Key::from_name(&sign.to_string()) == Some(key))
}

/// The key of this name, in any case and with or without spaces.
fn key_named(name: &str) -> Option<Key> {
    let name = name.replace(' ', "").to_lowercase();
    let full_name = match name.as_str() {
        "esc" => "escape",
        "return" => "enter",
        "del" => "delete",
        other => other.trim_start_matches("arrow"),
    };
    let by_name = Key::ALL.iter().find(|key| key.name().eq_ignore_ascii_case(full_name));
    by_name.copied().or_else(|| Key::from_name(&name))
}

impl FromStr for Binding {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        // The last character is always the key's, even if it is a plus.
        let before_last = text.char_indices().next_back().map_or(0, |(place, _)| place);
        let key_start = text[..before_last].rfind('+').map_or(0, |place| place + 1);
        let name = text[key_start..].trim();
        let mut modifiers = Modifiers::NONE;
        for word in text[..key_start].split_terminator('+') {
            modifiers |= match word.trim().to_lowercase().as_str() {
                "ctrl" | "cmd" | "command" => Modifiers::COMMAND,
                "control" => Modifiers::CTRL,
                "alt" | "option" => Modifiers::ALT,
                "shift" => Modifiers::SHIFT,
                _ => return Err(format!("\"{}\" is not Ctrl, Alt or Shift", word.trim())),
            };
        }
        let key = key_named(name);
        let sign = name.parse().ok().filter(|&character| is_sign(character)).or(key.and_then(sign_of));
        match (sign, key) {
            (Some(sign), _) if modifiers == Modifiers::NONE => Ok(Self::Typed(sign)),
            (Some(_), _) if modifiers == Modifiers::SHIFT => {
                Err(format!("for \"{text}\", write the sign that it types, such as \">\""))
            }
            (_, Some(key)) => Ok(Self::key(modifiers, key)),
            (_, None) => Err(format!("there is no key \"{name}\"")),
        }
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (modifiers, key) = match *self {
            Self::Typed(sign) => return write!(f, "{sign}"),
            Self::Key(modifiers, key) => (modifiers, key),
        };
        for (is_held, word) in [
            (modifiers.command, "Ctrl"),
            (modifiers.ctrl, "Control"),
            (modifiers.alt, "Alt"),
            (modifiers.shift, "Shift"),
        ] {
            if is_held {
                write!(f, "{word}+")?;
            }
        }
        match sign_of(key) {
            Some(sign) => write!(f, "{sign}"),
            None if key == Key::Escape => f.write_str("Esc"),
            None => f.write_str(key.name()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortcuts_are_read_as_people_write_them() {
        for (written, tidy) in [
            ("ctrl + alt + d", "Ctrl+Alt+D"),
            ("Shift+Cmd+page down", "Ctrl+Shift+PageDown"),
            ("Ctrl++", "Ctrl++"),
            ("+", "+"),
            ("comma", ","),
            ("%", "%"),
            ("7", "7"),
            ("Alt+ArrowLeft", "Alt+Left"),
            ("escape", "Esc"),
            ("f12", "F12"),
        ] {
            let binding: Binding = written.parse().unwrap();
            assert_eq!(binding.to_string(), tidy);
            assert_eq!(tidy.parse(), Ok(binding));
        }
        for (written, cause) in
            [("Hyper+A", "Hyper"), ("Ctrl+Blue", "Blue"), ("Shift+5", "sign"), ("", "no key"), ("é", "é")]
        {
            assert!(written.parse::<Binding>().unwrap_err().contains(cause), "{written}");
        }
    }

    /// The events are those that egui-winit makes of each press.
    #[test]
    fn a_press_has_one_meaning_on_any_layout() {
        for (key, modifiers, text, wanted) in [
            (Key::OpenBracket, Modifiers::NONE, "[", "["),
            (Key::OpenBracket, Modifiers::NONE, "х", "["),
            (Key::CloseBracket, Modifiers::NONE, "ъ", "]"),
            (Key::Period, Modifiers::SHIFT, "Ю", ">"),
            (Key::F, Modifiers::NONE, "а", "F"),
            (Key::E, Modifiers::SHIFT, ">", ">"),
            (Key::Z, Modifiers::SHIFT, "*", "*"),
            (Key::Num1, Modifiers::SHIFT, "1", "1"),
            (Key::Num1, Modifiers::ALT, "1", "Alt+1"),
        ] {
            let press = Event::Key { key, physical_key: Some(key), pressed: true, repeat: false, modifiers };
            let events = [press, Event::Text(text.to_owned())];
            assert_eq!(Binding::candidates(&events, 0)[0].to_string(), wanted, "{text}");
            assert_eq!(Binding::candidates(&events, 1), []);
        }
    }
}
