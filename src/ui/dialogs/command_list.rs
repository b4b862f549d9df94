//! The dialog that finds a command, a script, a look, a rule or a pattern by its name.

use egui::{Button, Key, Modifiers, ScrollArea, Ui};

use super::prompts::prompt;
use crate::document::Operation;
use crate::library;
use crate::life::{Rule, RuleName, Topology};
use crate::render::Look;
use crate::script::{EXAMPLES, Source};
use crate::ui::action::rows;
use crate::ui::action_states::ActionStates;
use crate::ui::keys::{Keymap, Target};
use crate::ui::requests::{Request, Requests};
use crate::ui::{focus, scripts};
use crate::workspace::{Notice, ScriptCommand};

const ROW_HEIGHT: f32 = 24.0;

/// What choosing a line of the list does.
enum Choice {
    Target(Target),
    /// One of the example scripts, by its name and its text.
    Example(&'static str, &'static str),
    Look(Box<Look>),
    /// A well-known rule, on this grid.
    Rule(&'static RuleName, Topology),
    Pattern(String),
}

struct ListLine {
    name: String,
    /// The word for its kind, which is searched too. An action has none.
    kind: &'static str,
    is_possible: bool,
    choice: Choice,
}

/// All that can be found, as it stood when the dialog opened, with what has been typed so far.
pub struct CommandList {
    lines: Vec<ListLine>,
    query: String,
    /// The place among the lines that match of the one that Enter takes.
    chosen: usize,
}

impl CommandList {
    /// Rules and patterns are offered only if the tab has cells, and so a `grid`.
    pub fn new<'a>(
        states: &ActionStates,
        looks: impl Iterator<Item = (&'a str, &'a Look)>,
        grid: Option<Topology>,
    ) -> Self {
        let mut lines = Vec::new();
        for row in rows() {
            let choice = Choice::Target(Target::Action(row.action));
            let is_possible = states.is_possible(row.action);
            lines.push(ListLine { name: row.name.to_owned(), kind: "", is_possible, choice });
        }
        let mut add = |name: &str, kind, choice| {
            lines.push(ListLine { name: name.to_owned(), kind, is_possible: true, choice });
        };
        for script in scripts::menu::own_script_targets() {
            add(&script.name(), "Script", Choice::Target(script));
        }
        for (name, text) in EXAMPLES {
            add(name, "Example script", Choice::Example(name, text));
        }
        for (name, look) in looks {
            add(name, "Look", Choice::Look(Box::new(look.clone())));
        }
        if let Some(grid) = grid {
            for entry in library::built_in() {
                add(&entry.name, "Pattern", Choice::Pattern(entry.name.clone()));
            }
            for (rule, _) in RuleName::presets() {
                add(rule.name, "Rule", Choice::Rule(rule, grid));
            }
        }
        Self { lines, query: String::new(), chosen: 0 }
    }

    /// Returns `Some` once a line has been chosen, and its request made.
    pub fn show(&mut self, ui: &mut Ui, requests: &mut Requests) -> Option<()> {
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let hint = "A command, look, pattern, rule or script";
        let (field, is_entered) = prompt(ui, "Find a command", hint, &mut self.query);
        let found = matching(&self.lines, &self.query);
        let last = found.len().saturating_sub(1);
        self.chosen = if field.changed() { 0 } else { (self.chosen + down).saturating_sub(up).min(last) };
        let mut picked = found.get(self.chosen).filter(|line| is_entered && line.is_possible).copied();
        let keymap = Keymap::of(ui.ctx());
        let height = crate::ui::widgets::list_height(ui);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for (index, &line) in found.iter().enumerate() {
                    let button = Button::selectable(index == self.chosen, &line.name)
                        .shortcut_text(line.note(&keymap))
                        .truncate()
                        .min_size(egui::vec2(ui.available_width(), ROW_HEIGHT));
                    let button = ui.add_enabled(line.is_possible, button);
                    if index == self.chosen && (up + down > 0 || field.changed()) {
                        button.scroll_to_me(None);
                    }
                    if button.clicked() {
                        picked.get_or_insert(line);
                    }
                }
                focus::keep_in_view(ui);
                if found.is_empty() {
                    ui.weak("Nothing has that name.");
                }
            },
        );
        picked?.choice.request(requests);
        Some(())
    }
}

/// The lines that have every word of the query. A whole name comes first, and then those that begin with it.
fn matching<'a>(lines: &'a [ListLine], query: &str) -> Vec<&'a ListLine> {
    let query = query.trim().to_lowercase();
    let has_words = |line: &&ListLine| {
        let text = format!("{} {}", line.name, line.kind).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let mut found: Vec<&ListLine> = lines.iter().filter(has_words).collect();
    found.sort_by_cached_key(|line| {
        let name = line.name.to_lowercase();
        (!line.is_possible, name.trim_end_matches('…') != query, !name.starts_with(&query))
    });
    found
}

impl ListLine {
    /// What stands on the right of the line: its shortcuts, or else its kind.
    fn note(&self, keymap: &Keymap) -> String {
        let shortcuts: Vec<String> = match &self.choice {
            Choice::Target(target) => keymap.bindings(target).map(|binding| binding.label()).collect(),
            _ => Vec::new(),
        };
        if shortcuts.is_empty() { self.kind.to_owned() } else { shortcuts.join("    ") }
    }
}

impl Choice {
    fn request(&self, requests: &mut Requests) {
        match self {
            Self::Target(target) => requests.target(target.clone()),
            Self::Example(name, text) => {
                requests.script(ScriptCommand::Run(Source::Text((*name).to_owned(), (*text).to_owned())))
            }
            Self::Look(look) => requests.push(Request::Look(look.clone())),
            Self::Rule(name, grid) => match Rule::new(name.transition(), *grid) {
                Ok(rule) => requests.edit(Operation::SetRule(rule)),
                Err(refusal) => requests.notice(Notice::Error(refusal.to_string())),
            },
            Self::Pattern(name) => requests.push(Request::Pattern(name.clone())),
        }
    }
}
