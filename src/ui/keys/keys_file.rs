//! The user's own shortcuts, in `keys.toml`.

use std::fs::File;
use std::io::{ErrorKind, Read as _};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use toml::{Table, Value};

use super::binding::Binding;
use super::keymap::{Keymap, Target};
use crate::formats;

const VERSION: i64 = 1;
const MAX_BYTES: u64 = 1 << 20;
/// A file that is something else altogether must not bury the window in messages.
const MAX_REPORTED_LINES: usize = 3;

/// A change that the dialog of shortcuts asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum KeysChange {
    /// With `None`, the shortcut does nothing.
    Bind(Binding, Option<Target>),
    /// Gives this target the shortcuts that it has by default, and no others.
    Restore(Target),
}

/// What one line of the file holds.
enum Line {
    /// A blank line, a comment or the heading.
    Nothing,
    Version(i64),
    Shortcut(Binding, Option<Target>),
}

/// The keymap, and the file that it comes from.
///
/// Each line is read as TOML by itself, so that a bad one costs only its own shortcut. A change is made to what the
/// file holds at that moment, and touches only the lines of its bindings, so comments and mistakes stay as they were
/// typed. Without a path, as where the user has no home folder, changes last until the window closes.
#[derive(Default)]
pub struct KeysFile {
    path: Option<PathBuf>,
    text: String,
    keymap: Arc<Keymap>,
    /// What was last reported, so that it is not said again each time that the file is read.
    problems: Vec<String>,
}

impl KeysFile {
    pub fn at(path: PathBuf) -> Self {
        Self { path: Some(path), ..Self::default() }
    }

    pub fn keymap(&self) -> &Arc<Keymap> {
        &self.keymap
    }

    /// Reads the file again. Returns what is wrong with it, unless that has been returned before.
    pub fn reload(&mut self) -> Vec<String> {
        let problems = match self.read() {
            Ok(text) => self.adopt(text),
            Err(error) => vec![format!("{error:#}")],
        };
        if problems == self.problems {
            return Vec::new();
        }
        self.problems.clone_from(&problems);
        problems
    }

    pub fn change(&mut self, change: &KeysChange) -> Result<()> {
        let text = with_change(&self.read()?, change);
        if let Some(path) = &self.path {
            if let Some(folder) = path.parent() {
                std::fs::create_dir_all(folder)
                    .with_context(|| format!("cannot make {}", folder.display()))?;
            }
            formats::save_atomically(path, |out| Ok(out.write_all(text.as_bytes())?))?;
        }
        self.problems = self.adopt(text);
        Ok(())
    }

    /// The file's text, which is empty if there is no file.
    fn read(&self) -> Result<String> {
        let Some(path) = &self.path else { return Ok(self.text.clone()) };
        let file = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(String::new()),
            file => file.context("keys.toml cannot be read")?,
        };
        let mut bytes = Vec::new();
        let mut source = formats::by_byte_order_mark(Box::new(file)).take(MAX_BYTES + 1);
        source.read_to_end(&mut bytes).context("keys.toml cannot be read")?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "keys.toml is larger than 1 MB, and is not used");
        let text = formats::decode(&bytes).into_owned();
        let is_later =
            |line: &str| matches!(read_line(line), Ok(Line::Version(version)) if version > VERSION);
        ensure!(!text.lines().any(is_later), "keys.toml is from a later release, and is not used");
        Ok(text)
    }

    /// Makes the keymap of this text. Returns a message for each bad line.
    fn adopt(&mut self, text: String) -> Vec<String> {
        let mut keymap = Keymap::default();
        let mut seen: Vec<(Binding, usize)> = Vec::new();
        let mut problems = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            let cause = match read_line(line) {
                Ok(Line::Nothing | Line::Version(_)) => continue,
                Ok(Line::Shortcut(binding, target)) => match seen.iter().find(|(bound, _)| *bound == binding)
                {
                    Some((_, earlier)) => format!("{binding} is bound on line {earlier} already"),
                    None => {
                        seen.push((binding, number));
                        let missing = self.missing_script(target.as_ref());
                        keymap.bind(binding, target);
                        let Some(cause) = missing else { continue };
                        cause
                    }
                },
                Err(cause) => cause,
            };
            problems.push(format!("keys.toml, line {number}: {cause}"));
        }
        if problems.len() > MAX_REPORTED_LINES {
            let others = problems.len() - MAX_REPORTED_LINES;
            problems.truncate(MAX_REPORTED_LINES);
            problems[MAX_REPORTED_LINES - 1] += &format!(". Further down, {others} more cannot be used");
        }
        self.keymap = Arc::new(keymap);
        self.text = text;
        problems
    }

    /// Says so if the target is a script that is not there. Its shortcut stays, for when the script comes.
    fn missing_script(&self, target: Option<&Target>) -> Option<String> {
        let Some(Target::Script(name)) = target else { return None };
        let path = self.path.as_ref()?.with_file_name("scripts").join(name);
        (!path.is_file()).then(|| format!("there is no script {}", path.display()))
    }
}

fn read_line(line: &str) -> Result<Line, String> {
    const EXAMPLE: &str = "a line looks like \"Ctrl+Alt+D\" = \"fit\"";
    let table: Table = line.parse().map_err(|_| format!("this is not TOML; {EXAMPLE}"))?;
    let Some((name, value)) = table.into_iter().next() else { return Ok(Line::Nothing) };
    match (name.as_str(), value) {
        ("version", Value::Integer(version)) if version > 0 => Ok(Line::Version(version)),
        ("version", _) => Err(format!("the version must be the number {VERSION}")),
        ("keys", Value::Table(table)) if table.is_empty() => Ok(Line::Nothing),
        (_, Value::Table(table)) if table.is_empty() => {
            Err(format!("the heading must be [keys], not [{name}]"))
        }
        (_, Value::String(value)) => {
            let binding: Binding = name.parse()?;
            if binding.is_of_clipboard() {
                return Err(format!("{binding} belongs to the clipboard"));
            }
            let value = value.trim();
            let target = if value.eq_ignore_ascii_case("none") { None } else { Some(Target::named(value)?) };
            Ok(Line::Shortcut(binding, target))
        }
        _ => Err(EXAMPLE.to_owned()),
    }
}

/// The text of the file with one change made. A binding that is as by default needs no line.
fn with_change(text: &str, change: &KeysChange) -> String {
    let defaults = Keymap::default();
    let is_replaced = |line: &str| match (read_line(line), change) {
        (Ok(Line::Shortcut(old, _)), KeysChange::Bind(binding, _)) => old == *binding,
        (Ok(Line::Shortcut(old, old_target)), KeysChange::Restore(target)) => {
            old_target.as_ref() == Some(target) || defaults.target(old) == Some(target)
        }
        _ => false,
    };
    let mut lines: Vec<String> = text.lines().filter(|line| !is_replaced(line)).map(str::to_owned).collect();
    if !lines.iter().any(|line| matches!(read_line(line), Ok(Line::Version(_)))) {
        lines.insert(0, format!("version = {VERSION}"));
    }
    if !lines.iter().any(|line| line.trim_start().starts_with('[')) {
        let is_shortcut = |line: &String| matches!(read_line(line), Ok(Line::Shortcut(..)));
        let first_shortcut = lines.iter().position(is_shortcut).unwrap_or(lines.len());
        lines.insert(first_shortcut, "\n[keys]".to_owned());
    }
    if let KeysChange::Bind(binding, target) = change
        && defaults.target(*binding) != target.as_ref()
    {
        let value = target.as_ref().map_or("none".to_owned(), Target::id);
        lines.push(format!("{} = {}", Value::String(binding.to_string()), Value::String(value)));
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::action::Action;

    fn file_with(bytes: &[u8]) -> (tempfile::TempDir, KeysFile) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("scripts")).unwrap();
        std::fs::write(folder.path().join("scripts/dot.lua"), "").unwrap();
        std::fs::write(folder.path().join("keys.toml"), bytes).unwrap();
        let file = KeysFile::at(folder.path().join("keys.toml"));
        (folder, file)
    }

    fn bound(file: &KeysFile, key: &str) -> String {
        file.keymap().target(key.parse().unwrap()).map_or("none".to_owned(), Target::id)
    }

    #[test]
    fn version_1_opens_whole_however_an_editor_saved_it() {
        let text = std::fs::read_to_string("tests/fixtures/keys-1.toml").unwrap();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1 = [b"# Caf\xe9\n", text.as_bytes()].concat();
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16, &latin1] {
            let (_folder, mut file) = file_with(bytes);
            assert_eq!(file.reload(), [""; 0]);
            let targets = ["Ctrl+Alt+D", "S", "J", "%", "F"].map(|key| bound(&file, key));
            assert_eq!(targets, ["script:dot.lua", "none", "zoom-in", "random-fill", "fit"]);
        }
    }

    #[test]
    fn a_bad_line_is_named_once_and_the_others_work() {
        for (bad, cause) in [
            ("Ctrl+U = \"fit\"", "not TOML"),
            ("\"U\" = \"fit", "not TOML"),
            ("“U” = “fit”", "not TOML"),
            ("\"U\" = 5", "a line looks like"),
            ("\"Ctrl+Blue\" = \"fit\"", "no key \"Blue\""),
            ("\"U\" = \"zoom-inn\"", "the nearest is \"zoom-in\""),
            ("\"U\" = \"dot.lua\"", "write \"script:dot.lua\""),
            ("\"U\" = \"script:../dot.lua\"", "your folder of scripts"),
            ("\"U\" = \"script:gone.lua\"", "there is no script"),
            ("\"j\" = \"fit\"", "on line 3 already"),
            ("\"Ctrl+V\" = \"fit\"", "clipboard"),
            ("[bindings]", "must be [keys]"),
        ] {
            let text = format!("version = 1\n[keys]\nJ = \"Zoom in\"\n{bad}\n\"Alt+Q\" = \"quit\"\n");
            let (_folder, mut file) = file_with(text.as_bytes());
            let problems = file.reload();
            assert_eq!(problems.len(), 1, "{bad}");
            assert!(
                problems[0].starts_with("keys.toml, line 4: ") && problems[0].contains(cause),
                "{problems:?}"
            );
            assert_eq!(["J", "Alt+Q", "F"].map(|key| bound(&file, key)), ["zoom-in", "quit", "fit"]);
            assert_eq!(file.reload(), [""; 0]);
        }
    }

    #[test]
    fn a_change_keeps_comments_and_mistakes_and_can_be_taken_back() {
        let typed = "version = 1\n# Mine\n[keys]\n\"j\" = \"fit\"\noops\n";
        let (folder, mut file) = file_with(typed.as_bytes());
        let written = || std::fs::read_to_string(folder.path().join("keys.toml")).unwrap();
        let undo = Target::Action(Action::Undo);
        file.change(&KeysChange::Bind("\\".parse().unwrap(), Some(undo.clone()))).unwrap();
        file.change(&KeysChange::Bind("Z".parse().unwrap(), None)).unwrap();
        assert!(written().starts_with(typed));
        file.reload();
        assert_eq!(["\\", "Z", "J"].map(|key| bound(&file, key)), ["undo", "none", "fit"]);
        file.change(&KeysChange::Restore(undo)).unwrap();
        assert_eq!(written(), typed);
    }

    #[test]
    fn a_new_file_is_whole_toml_and_a_later_one_is_left_alone() {
        let change = KeysChange::Bind("Ctrl+Alt+D".parse().unwrap(), Some(Target::Script("dot.lua".into())));
        let wanted = "version = 1\n\n[keys]\n\"Ctrl+Alt+D\" = \"script:dot.lua\"\n";
        assert_eq!(with_change("", &change), wanted);

        let later = "version = 2\n[keys]\nF = \"none\"\n";
        let (folder, mut file) = file_with(later.as_bytes());
        assert!(file.reload()[0].contains("later release"));
        assert_eq!(bound(&file, "F"), "fit");
        assert!(file.change(&change).is_err());
        assert_eq!(std::fs::read_to_string(folder.path().join("keys.toml")).unwrap(), later);
    }
}
