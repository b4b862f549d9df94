//! The rule: typed, chosen by name, ticked count by count, or drawn at random.

use std::path::Path;

use egui::{Button, Checkbox, Grid, TextEdit, Ui};

use super::arrangements::ArrangementSwitches;
use super::edges::EdgeFields;
use super::rule_list::{Listed, RuleList};
use crate::document::Operation;
use crate::formats::rule_file::RuleSearch;
use crate::life::explore::{self, Family};
use crate::life::{MOST_STATES, Near, Neighbourhood, Preset, Rule, RuleName, Transition};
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

#[derive(Default)]
pub struct RulePanel {
    /// The rule that the fields were last filled from.
    rule: Option<Rule>,
    named: Option<&'static RuleName>,
    list: RuleList,
    text: String,
    error: Option<String>,
    wants_focus: bool,
    /// Dragging it would otherwise drop dying cells at every number on the way.
    states: u16,
    switches: ArrangementSwitches,
    edges: EdgeFields,
}

impl RulePanel {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// Returns the rule for which a soup was asked. A rule file may lie beside the tab's `file`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        rule: &Rule,
        file: Option<&Path>,
        requests: &mut Requests,
    ) -> Option<Preset> {
        let joined =
            |transition, topology| Rule::new(transition, topology).map_err(|error| error.to_string());
        let on_this_grid = |transition| joined(transition, rule.topology);
        let mut find = |text: &str| {
            let (name, topology) = Rule::split(text).map_err(|error| error.to_string())?;
            let topology = if text.trim() == name { rule.topology } else { topology };
            // Its file may be gone, or may have been inside the pattern's.
            if name == rule.transition.to_string() {
                return joined(rule.transition.clone(), topology);
            }
            let found = RuleSearch::beside(file)
                .find(&format!("{name}{topology}"))
                .map_err(|error| error.to_string())?;
            found.warnings.into_iter().for_each(|warning| requests.notice(Notice::Warning(warning)));
            Ok(found.rule)
        };
        self.follow(rule);
        section(ui, "Rule");
        let mut wanted = self.text_field(ui).map(&mut find);
        // Or the letters that correct a refused rule would be taken for shortcuts.
        if matches!(wanted, Some(Err(_))) && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            ui.memory_mut(|memory| memory.request_focus(field_id()));
        }
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        ui.horizontal(|ui| {
            let table = rule.transition.table().map(|table| &*table.name);
            match self.list.show(ui, self.named.map(|named| named.name).or(table).unwrap_or("Custom"), || {
                RuleSearch::beside(file)
            }) {
                Some(Listed::Preset(preset)) => wanted = Some(on_this_grid(preset.transition())),
                Some(Listed::File(name)) => wanted = Some(find(&name)),
                None => {}
            }
        });
        ui.horizontal(|ui| {
            let mut random = fastrand::Rng::new();
            let menu = ui.menu_button(format!("{}  Random", icons::DICE), |ui| {
                let alike =
                    rule.transition.reshuffled(&mut random).filter(|_| ui.button("Like this one").clicked());
                let family = Family::NAMED.into_iter().filter(|(name, _)| ui.button(*name).clicked()).last();
                alike.or_else(|| family?.1.random(&mut random))
            });
            let mutate = ui.add_enabled(rule.transition.table().is_none(), Button::new("Mutate"));
            let is_mutated = mutate.on_hover_text("Changes one count or one arrangement").clicked();
            let next = if is_mutated {
                explore::mutated(&rule.transition, &mut random)
            } else {
                menu.inner.flatten()
            };
            wanted = next.map(on_this_grid).or(wanted.take());
        });
        let suited = self.named.and_then(|named| named.preset).filter(|preset| {
            ui.weak(preset.description);
            ui.button("Try it on a soup").on_hover_text("Opens a soup that suits this rule").clicked()
        });
        let (marks, base) = (rule.transition.marks(), rule.transition.with_marks(None).ok());
        if let Some(edited) = base.and_then(|base| self.near_fields(ui, *base.near()?, marks.is_none())) {
            wanted =
                Some(edited.and_then(|near| Transition::Near(near).with_marks(marks)).and_then(on_this_grid));
        }
        section(ui, "Edges");
        if let Some(topology) = self.edges.show(ui, rule.topology) {
            wanted = Some(joined(rule.transition.clone(), topology));
        }
        if let Some(wanted) = &wanted {
            self.error = wanted.as_ref().err().map(|cause| sentence(cause));
            self.states = rule.transition.states();
            ui.ctx().request_repaint();
        }
        if let Some(Ok(rule)) = wanted {
            requests.edit(Operation::SetRule(rule));
        }
        suited
    }

    fn follow(&mut self, rule: &Rule) {
        if self.rule.replace(rule.clone()).as_ref() != Some(rule) {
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
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
            output.state.store(ui.ctx(), field.id);
        }
        (field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape))).then_some(&self.text)
    }

    fn near_fields(&mut self, ui: &mut Ui, rule: Near, may_age: bool) -> Option<Result<Near, String>> {
        let mut wanted = count_boxes(ui, rule);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 5.0;
            for (neighbourhood, name, meaning) in NEIGHBOURHOODS {
                let is_current = rule.neighbourhood() == neighbourhood;
                if ui.selectable_label(is_current, name).on_hover_text(meaning).clicked() && !is_current {
                    wanted = Some(rule.with_neighbourhood(neighbourhood));
                }
            }
            if !may_age {
                return;
            }
            let states = numbers::field(&mut self.states).range(2..=MOST_STATES).speed(0.1).suffix(" states");
            let field = named(ui.add(states), "States")
                .on_hover_text("With more than two, a cell takes some generations to die");
            if field.drag_stopped() || (field.changed() && !field.dragged()) {
                wanted = Some(Near::new(rule.table(), rule.neighbourhood(), self.states));
            }
        });
        (rule.neighbourhood() == Neighbourhood::Moore)
            .then(|| self.switches.show(ui, rule))
            .flatten()
            .or(wanted)
    }
}

fn field_id() -> egui::Id {
    egui::Id::unique("rule")
}

/// A box is half ticked where only some arrangements of its count apply.
fn count_boxes(ui: &mut Ui, rule: Near) -> Option<Result<Near, String>> {
    let (mut wanted, counts) = (None, 0..=rule.neighbourhood().size());
    Grid::new("counts").min_col_width(18.0).spacing([6.0, 2.0]).show(ui, |ui| {
        ui.spacing_mut().interact_size = egui::Vec2::splat(18.0);
        ui.label("");
        counts.clone().for_each(|count| drop(ui.weak(format!(" {count}"))));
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
