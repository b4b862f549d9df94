//! The dialog in which actions and scripts are given their shortcuts.

use egui::{Align, Button, Event, Key, Label, Layout, RichText, ScrollArea, TextEdit, Ui};

use crate::ui::action::rows;
use crate::ui::keys::{Binding, Keymap, KeysChange, Target};
use crate::ui::requests::{Request, Requests};
use crate::ui::widgets::named;
use crate::ui::{focus, icons, scripts};

/// A searchable list of all that can be bound. It owns no shortcut: each change is asked of `keys.toml` at once.
pub struct ShortcutsForm {
    targets: Vec<Target>,
    query: String,
    /// The target that the next key press is for.
    listening: Option<Target>,
    /// What came of the last change.
    outcome: Option<String>,
}

impl ShortcutsForm {
    pub fn new() -> Self {
        let mut targets = scripts::menu::own_script_targets();
        targets.extend(rows().map(|row| Target::Action(row.action)));
        Self { targets, query: String::new(), listening: None, outcome: None }
    }

    pub fn show(&mut self, ui: &mut Ui, requests: &mut Requests) {
        let keymap = Keymap::of(ui.ctx());
        self.listen(ui, &keymap, requests);
        ui.heading("Keyboard shortcuts");
        let field = TextEdit::singleline(&mut self.query).hint_text("Search by name or by key");
        let field = named(ui.add(field.desired_width(f32::INFINITY).margin(6)), "Search the shortcuts");
        if self.listening.is_none() && ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let query = self.query.trim().to_lowercase();
        let is_found = |target: &&Target| {
            let text = format!("{} {}", target.name(), target.id()).to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
                || query.parse().is_ok_and(|binding| keymap.target(binding) == Some(target))
        };
        let found: Vec<Target> = self.targets.iter().filter(is_found).cloned().collect();
        let defaults = Keymap::default();
        let height = crate::ui::widgets::list_height(ui) - 30.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
                for target in &found {
                    ui.horizontal(|ui| {
                        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                            self.line(ui, target, &keymap, &defaults, requests);
                        });
                    });
                }
                focus::keep_in_view(ui);
            },
        );
        ui.horizontal(|ui| {
            if ui.add(Button::new("Done").selected(true)).clicked() {
                ui.close();
            }
            let note =
                self.outcome.as_deref().unwrap_or("Changes are kept in keys.toml, beside your settings.");
            ui.add(Label::new(RichText::new(note).weak()).truncate());
        });
    }

    /// Draws one target with its shortcuts. `ui` must lay out from the right.
    fn line(
        &mut self,
        ui: &mut Ui,
        target: &Target,
        keymap: &Keymap,
        defaults: &Keymap,
        requests: &mut Requests,
    ) {
        let name = target.name();
        let is_listening = self.listening.as_ref() == Some(target);
        let add = ui
            .add(Button::new(if is_listening { "Press a key…" } else { icons::PLUS }).selected(is_listening));
        if named(add, &format!("Add a shortcut for {name}")).on_hover_text("Adds a shortcut").clicked() {
            self.listening = (!is_listening).then(|| target.clone());
            self.outcome = None;
        }
        let bindings: Vec<Binding> = keymap.bindings(target).collect();
        for &binding in bindings.iter().rev() {
            let label = binding.label();
            let chip = Button::new(format!("{label}  {}", icons::CLOSE));
            let chip = named(ui.add_enabled(!binding.is_of_clipboard(), chip), &format!("Remove {label}"));
            if chip
                .on_hover_text("Removes this shortcut")
                .on_disabled_hover_text("The clipboard's own")
                .clicked()
            {
                self.outcome = Some(format!("{label} now does nothing."));
                requests.push(Request::Keys(KeysChange::Bind(binding, None)));
            }
        }
        if !defaults.bindings(target).eq(bindings) {
            let restore = named(ui.add(Button::new(icons::UNDO).frame(false)), &format!("Restore {name}"));
            if restore.on_hover_text("Goes back to the usual shortcuts").clicked() {
                self.outcome = None;
                requests.push(Request::Keys(KeysChange::Restore(target.clone())));
            }
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(name).truncate()).on_hover_text(format!("In keys.toml: \"{}\"", target.id()));
        });
    }

    /// Takes a key press for the target that waits for one, before any widget can. Esc gives up the wait.
    fn listen(&mut self, ui: &Ui, keymap: &Keymap, requests: &mut Requests) {
        let Some(target) = self.listening.clone() else { return };
        let events = ui.input(|input| input.events.clone());
        let is_escape = |event: &Event| matches!(event, Event::Key { key: Key::Escape, pressed: true, .. });
        let pressed =
            (0..events.len()).find_map(|index| Binding::candidates(&events, index).first().copied());
        let is_paste = events.iter().any(|event| matches!(event, Event::Paste(_)));
        if pressed.is_none() && !is_paste {
            return;
        }
        self.listening = None;
        ui.input_mut(|input| {
            input
                .events
                .retain(|event| !matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_)));
        });
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        if events.iter().any(is_escape) {
            return;
        }
        let Some(binding) = pressed.filter(|binding| !binding.is_of_clipboard()) else {
            self.outcome = Some("That shortcut belongs to the clipboard.".to_owned());
            return;
        };
        let old_target = keymap.target(binding).filter(|old| **old != target);
        self.outcome =
            old_target.map(|old| format!("{} was taken from \"{}\".", binding.label(), old.name()));
        requests.push(Request::Keys(KeysChange::Bind(binding, Some(target))));
    }
}
