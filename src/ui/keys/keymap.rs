//! What each shortcut is bound to.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use egui::{Context, Id, Ui};

use super::binding::Binding;
use crate::ui::action::{Action, rows};

const SCRIPT_PREFIX: &str = "script:";

/// What a shortcut can be bound to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Action(Action),
    /// A script, by its path within the user's folder of scripts.
    Script(PathBuf),
}

impl Target {
    /// Reads a value of `keys.toml`. An action's name may be written in any case, and with spaces for its hyphens.
    pub fn named(name: &str) -> Result<Self, String> {
        if let Some(path) = name.strip_prefix(SCRIPT_PREFIX) {
            let path = PathBuf::from(path.trim().replace('\\', "/"));
            let is_below = |part: Component| matches!(part, Component::Normal(_) | Component::CurDir);
            if path.file_name().is_none() || !path.components().all(is_below) {
                return Err(format!("\"{name}\" must name a file in your folder of scripts"));
            }
            return Ok(Self::Script(path));
        }
        let id = name.to_lowercase().replace([' ', '_'], "-");
        if let Some(row) = rows().find(|row| row.id == id) {
            return Ok(Self::Action(row.action));
        }
        if crate::script::is_script(Path::new(name)) {
            return Err(format!("for a script, write \"{SCRIPT_PREFIX}{name}\""));
        }
        let likeness = |known: &str| strsim::jaro_winkler(&id, known);
        let nearest = rows().map(|row| row.id).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        Err(match nearest.filter(|nearest| likeness(nearest) > 0.8) {
            Some(nearest) => format!("there is no action \"{name}\"; the nearest is \"{nearest}\""),
            None => format!("there is no action \"{name}\""),
        })
    }

    /// Its value in `keys.toml`.
    pub fn id(&self) -> String {
        match self {
            Self::Action(action) => action.id().to_owned(),
            Self::Script(path) => format!("{SCRIPT_PREFIX}{}", path.to_string_lossy().replace('\\', "/")),
        }
    }

    /// Its name in the window.
    pub fn name(&self) -> String {
        match self {
            Self::Action(action) => action.name().to_owned(),
            Self::Script(path) => path.to_string_lossy().into_owned(),
        }
    }
}

/// The shortcuts in force: those of the table of actions, with the user's own laid over them.
///
/// A binding has at most one target. The user's own come first, so they are the ones that menus and tooltips show.
/// Every tooltip needs the keymap, so the interface leaves it in egui's context with `share`, where `of` finds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Keymap {
    entries: Vec<(Binding, Target)>,
}

impl Default for Keymap {
    fn default() -> Self {
        let mut entries = Vec::new();
        for row in rows() {
            for text in row.keys {
                let binding = text.parse().expect("the table's own shortcuts are well written");
                entries.push((binding, Target::Action(row.action)));
            }
        }
        Self { entries }
    }
}

impl Keymap {
    /// Gives a binding a new target, or with `None` takes its target away.
    pub fn bind(&mut self, binding: Binding, target: Option<Target>) {
        self.entries.retain(|(bound, _)| *bound != binding);
        if let Some(target) = target {
            self.entries.insert(0, (binding, target));
        }
    }

    pub fn target(&self, binding: Binding) -> Option<&Target> {
        self.entries.iter().find(|(bound, _)| *bound == binding).map(|(_, target)| target)
    }

    /// The target of the first of these that has one.
    pub fn first_target(&self, candidates: &[Binding]) -> Option<&Target> {
        candidates.iter().find_map(|&binding| self.target(binding))
    }

    pub fn bindings<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = Binding> + 'a {
        self.entries.iter().filter(move |(_, bound)| bound == target).map(|&(binding, _)| binding)
    }

    /// The first shortcut of a target, for a menu or a tooltip. It is empty if there is none.
    pub fn label(&self, target: &Target) -> String {
        self.bindings(target).next().map(Binding::label).unwrap_or_default()
    }

    pub fn share(self: &Arc<Self>, context: &Context) {
        context.data_mut(|data| data.insert_temp(Id::unique("keymap"), Arc::clone(self)));
    }

    pub fn of(context: &Context) -> Arc<Self> {
        context.data(|data| data.get_temp(Id::unique("keymap"))).unwrap_or_default()
    }
}

impl Action {
    /// The action's first shortcut as the user has bound it. It is empty if there is none.
    pub fn shortcut(self, ui: &Ui) -> String {
        Keymap::of(ui.ctx()).label(&Target::Action(self))
    }

    /// A tooltip: `text`, followed by the action's shortcut if it has one.
    pub fn tooltip(self, ui: &Ui, text: &str) -> String {
        let shortcut = self.shortcut(ui);
        if shortcut.is_empty() { text.to_owned() } else { format!("{text}  ({shortcut})") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_and_no_name_two_actions() {
        let entries = Keymap::default().entries;
        for (index, (binding, _)) in entries.iter().enumerate() {
            assert!(entries[..index].iter().all(|(other, _)| other != binding), "{binding}");
        }
        for row in rows() {
            assert_eq!(Target::named(row.id), Ok(Target::Action(row.action)));
            assert_eq!(row.action.id(), row.id);
        }
    }

    #[test]
    fn the_manual_lists_every_action_with_its_keys() {
        let manual = include_str!("../../../docs/keys.md").replace("\\|", "|");
        let keymap = Keymap::default();
        for row in rows() {
            let line = manual.lines().find(|line| line.contains(&format!("| `{}` |", row.id))).expect(row.id);
            for binding in keymap.bindings(&Target::Action(row.action)) {
                assert!(
                    cfg!(target_os = "macos") || line.contains(&format!("`{binding}`")),
                    "{binding}: {line}"
                );
            }
        }
    }

    /// These are Golly 5's own shortcuts.
    #[test]
    fn golly_s_letters_mean_what_they_do_there() {
        let keymap = Keymap::default();
        for (key, id) in [
            ("S", "shrink-selection"),
            ("M", "middle"),
            ("C", "next-tool"),
            ("Tab", "step-forward"),
            ("K", "deselect"),
            ("Ctrl+K", "deselect"),
            ("Shift+F", "fit-selection"),
            ("T", "follow"),
            ("A", "select-all"),
            ("V", "paste"),
            ("Z", "undo"),
            ("L", "grid-lines"),
            ("H", "manual"),
        ] {
            assert_eq!(keymap.target(key.parse().unwrap()).unwrap().id(), id);
        }
    }
}
