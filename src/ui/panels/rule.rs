//! The rule: typed, chosen by name, ticked count by count, or drawn at random.

use std::path::Path;

use egui::{Button, Checkbox, Grid, TextEdit, Ui};

use super::arrangements::ArrangementSwitches;
use super::edges::EdgeFields;
use super::rule_list::{RuleList, RuleListEntry};
use crate::document::Operation;
use crate::formats::rule_file::{RuleSearch, coloured_rule};
use crate::life::explore::{self, Family};
use crate::life::{Coloured, MOST_STATES, Near, Neighbourhood, Preset, Rule, RuleName, Topology, Transition};
use crate::ui::notices::sentence;
use crate::ui::requests::Requests;
use crate::ui::widgets::{named, section};
use crate::ui::{icons, numbers};
use crate::workspace::Notice;

const NEIGHBOURHOODS: [(Neighbourhood, &str, &str); 3] = [
    (Neighbourhood::Moore, "Square", "The eight cells around (Moore)"),
    (Neighbourhood::Hexagonal, "Hexagon", "Six neighbours, on a hexagonal lattice"),
    (Neighbourhood::VonNeumann, "Cross", "The four cells beside (von Neumann)"),
];

/// The controls for the rule and the grid of the active tab.
///
/// The document owns the rule. Each control only proposes a new one, which is sent as an edit or refused with an error
/// under the field. The fields are filled again whenever the document's rule changes.
#[derive(Default)]
pub struct RulePanel {
    /// The rule that the fields were last filled from.
    rule: Option<Rule>,
    /// The well-known name of that rule, if it has one.
    named: Option<&'static RuleName>,
    list: RuleList,
    text: String,
    error: Option<String>,
    wants_focus: bool,
    /// The count of states while its field is dragged. Setting the rule at every number on the way would drop dying
    /// cells.
    states: u16,
    switches: ArrangementSwitches,
    edges: EdgeFields,
}

impl RulePanel {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// Draws the panel. Returns the preset for which a soup was asked. Rule files are also sought beside the tab's
    /// `file`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        rule: &Rule,
        file: Option<&Path>,
        requests: &mut Requests,
    ) -> Option<Preset> {
        let on_this_grid = |transition| join(transition, rule.topology);
        self.follow(rule);
        section(ui, "Rule");
        let mut wanted = self.text_field(ui).map(|text| find_rule(text, rule, file, requests));
        // The field keeps the focus, or the letters that correct a refused rule would be taken for shortcuts.
        if matches!(wanted, Some(Err(_))) && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            ui.memory_mut(|memory| memory.request_focus(field_id()));
        }
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        ui.horizontal(|ui| {
            let table_name = rule.transition.table().map(|table| &*table.name);
            let name = self.named.map(|named| named.name).or(table_name).unwrap_or("Custom");
            match self.list.show(ui, name, || RuleSearch::beside(file)) {
                Some(RuleListEntry::Preset(preset)) => wanted = Some(on_this_grid(preset.transition())),
                Some(RuleListEntry::File(name)) => wanted = Some(find_rule(&name, rule, file, requests)),
                None => {}
            }
        });
        ui.horizontal(|ui| {
            if let Some(transition) = random_buttons(ui, &rule.transition) {
                wanted = Some(on_this_grid(transition));
            }
        });
        let mut soup_preset = None;
        if let Some(preset) = self.named.and_then(|named| named.preset) {
            ui.weak(preset.description);
            if ui.button("Try it on a soup").on_hover_text("Opens a soup that suits this rule").clicked() {
                soup_preset = Some(preset);
            }
        }
        // The boxes edit the rule without its marks or colours, which are then put back.
        let marks = rule.transition.marks();
        if let Ok(unmarked) = rule.transition.with_marks(None)
            && let Some(&near) = unmarked.near().filter(|near| near.halves().is_none())
            && let Some(edited) = self.near_fields(ui, near, unmarked == rule.transition)
        {
            let marked = edited.and_then(|near| Transition::Near(near).with_marks(marks));
            let coloured = marked.and_then(|edited| with_colours_of(&rule.transition, edited));
            wanted = Some(coloured.and_then(on_this_grid));
        }
        section(ui, "Edges");
        if let Some(topology) = self.edges.show(ui, rule.topology) {
            wanted = Some(join(rule.transition.clone(), topology));
        }
        if let Some(wanted) = &wanted {
            self.error = wanted.as_ref().err().map(|cause| sentence(cause));
            self.states = rule.transition.states();
            ui.ctx().request_repaint();
        }
        if let Some(Ok(rule)) = wanted {
            requests.edit(Operation::SetRule(rule));
        }
        soup_preset
    }

    /// Fills the fields again if the rule has changed.
    fn follow(&mut self, rule: &Rule) {
        if self.rule.as_ref() != Some(rule) {
            self.rule = Some(rule.clone());
            self.text = rule.transition.to_string();
            self.error = None;
            self.states = rule.transition.states();
            self.named = RuleName::of(&rule.transition);
            self.edges.follow(rule.topology);
        }
    }

    /// Returns the text once it has been entered.
    fn text_field(&mut self, ui: &mut Ui) -> Option<&str> {
        let mut output = TextEdit::singleline(&mut self.text)
            .id(field_id())
            .desired_width(f32::INFINITY)
            .margin(4)
            .show(ui);
        let field = named(output.response.response, "Rule").on_hover_text(
            "Such as B36/S23, B2-a/S12, 345/2/4, LifeHistory, R5,C0,M1,S34..58,B34..45,NM or the name of a rule or of its file. Press Enter.",
        );
        if self.wants_focus {
            self.wants_focus = false;
            field.request_focus();
            output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
            output.state.store(ui.ctx(), field.id);
        }
        let is_entered = field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
        is_entered.then_some(&self.text)
    }

    /// Draws the controls for a rule of nearest neighbours. After an edit, returns the new rule or why it is refused.
    fn near_fields(
        &mut self,
        ui: &mut Ui,
        rule: Near,
        may_have_more_states: bool,
    ) -> Option<Result<Near, String>> {
        let mut wanted = count_boxes(ui, rule);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 5.0;
            for (neighbourhood, name, tooltip) in NEIGHBOURHOODS {
                let is_current = rule.neighbourhood() == neighbourhood;
                if ui.selectable_label(is_current, name).on_hover_text(tooltip).clicked() && !is_current {
                    wanted = Some(rule.with_neighbourhood(neighbourhood));
                }
            }
            if !may_have_more_states {
                return;
            }
            let states = numbers::field(&mut self.states).range(2..=MOST_STATES).speed(0.1).suffix(" states");
            let field = named(ui.add(states), "States")
                .on_hover_text("With more than two, a cell takes some generations to die");
            if field.drag_stopped() || (field.changed() && !field.dragged()) {
                wanted = Some(Near::new(rule.table(), rule.neighbourhood(), self.states));
            }
        });
        if rule.neighbourhood() == Neighbourhood::Moore
            && let Some(switched) = self.switches.show(ui, rule)
        {
            wanted = Some(switched);
        }
        wanted
    }
}

/// Gives the edited rule the colours of the old one, if that has any.
fn with_colours_of(old: &Transition, edited: Transition) -> Result<Transition, String> {
    let Some(coloured) = old.coloured() else { return Ok(edited) };
    let base = edited.life_like().ok_or(Coloured::NOT_LIFE_LIKE)?;
    Ok(coloured_rule(Coloured::new(base, coloured.colours()), &old.own_paints()))
}

/// Puts a transition on a grid. The error says why the two do not go together.
fn join(transition: Transition, topology: Topology) -> Result<Rule, String> {
    Rule::new(transition, topology).map_err(|error| error.to_string())
}

/// The rule that `text` spells or names. Text that names no grid keeps that of the `current` rule.
fn find_rule(
    text: &str,
    current: &Rule,
    file: Option<&Path>,
    requests: &mut Requests,
) -> Result<Rule, String> {
    let (name, topology) = Rule::split(text).map_err(|error| error.to_string())?;
    let topology = if text.trim() == name { current.topology } else { topology };
    // The current rule is not sought again: its file may be gone, or may have been inside the pattern's.
    if name == current.transition.to_string() {
        return join(current.transition.clone(), topology);
    }
    let search = RuleSearch::beside(file);
    let found = search.find(&format!("{name}{topology}")).map_err(|error| error.to_string())?;
    for warning in found.warnings {
        requests.notice(Notice::Warning(warning));
    }
    Ok(found.rule)
}

/// Draws the Random menu and the Mutate button. Returns the transition that one of them made.
fn random_buttons(ui: &mut Ui, current: &Transition) -> Option<Transition> {
    let mut random = fastrand::Rng::new();
    let mut made = None;
    ui.menu_button(format!("{}  Random", icons::DICE), |ui| {
        if let Some(alike) = current.reshuffled(&mut random)
            && ui.button("Like this one").clicked()
        {
            made = Some(alike);
        }
        for (name, family) in Family::NAMED {
            if ui.button(name).clicked() {
                made = family.random(&mut random);
            }
        }
    });
    let mutate = ui.add_enabled(current.table().is_none(), Button::new("Mutate"));
    if mutate.on_hover_text("Changes one count or one arrangement").clicked() {
        made = explore::mutated(current, &mut random);
    }
    made
}

fn field_id() -> egui::Id {
    egui::Id::unique("rule")
}

/// Draws a box for birth and one for survival on each count of neighbours. A box is half ticked where only some
/// arrangements of its count apply.
fn count_boxes(ui: &mut Ui, rule: Near) -> Option<Result<Near, String>> {
    let mut wanted = None;
    let counts = 0..=rule.neighbourhood().size();
    Grid::new("counts").min_col_width(18.0).spacing([6.0, 2.0]).show(ui, |ui| {
        ui.spacing_mut().interact_size = egui::Vec2::splat(18.0);
        ui.label("");
        for count in counts.clone() {
            ui.weak(format!(" {count}"));
        }
        ui.end_row();
        for (live, name) in [(false, "Birth"), (true, "Survival")] {
            ui.label(name);
            for count in counts.clone() {
                let outcome = rule.outcome(live, count);
                let mut lives = outcome == Some(true);
                let tick = Checkbox::without_text(&mut lives).indeterminate(outcome.is_none());
                if named(ui.add(tick), &format!("{name} on {count}")).changed() {
                    wanted = Some(rule.with_outcome(live, count, lives));
                }
            }
            ui.end_row();
        }
    });
    wanted
}
