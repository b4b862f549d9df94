//! The rule: typed, chosen by name, ticked count by count, or drawn at random.

use egui::{Checkbox, ComboBox, Grid, TextEdit, Ui};

use super::edges::EdgeFields;
use crate::document::Operation;
use crate::life::{MOST_STATES, Near, Neighbourhood, Preset, Rule, Transition};
use crate::ui::notices::sentence;
use crate::ui::requests::Requests;
use crate::ui::widgets::{named, section};
use crate::ui::{focus, icons, numbers};

const NEIGHBOURHOODS: [(Neighbourhood, &str, &str); 3] = [
    (Neighbourhood::Moore, "Square", "The eight cells around (Moore)"),
    (Neighbourhood::Hexagonal, "Hexagon", "Six neighbours, on a hexagonal lattice"),
    (Neighbourhood::VonNeumann, "Cross", "The four cells beside (von Neumann)"),
];

#[derive(Default)]
pub struct RulePanel {
    /// The rule that the fields were last filled from.
    rule: Option<Rule>,
    preset: Option<&'static Preset>,
    text: String,
    error: Option<String>,
    wants_focus: bool,
    /// Dragging it would otherwise drop dying cells at every number on the way.
    states: u16,
    edges: EdgeFields,
}

impl RulePanel {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// Returns the rule for which a soup was asked.
    pub fn show(&mut self, ui: &mut Ui, rule: Rule, requests: &mut Requests) -> Option<&'static Preset> {
        let joined =
            |transition, topology| Rule::new(transition, topology).map_err(|error| error.to_string());
        let on_this_grid = |transition| joined(transition, rule.topology);
        self.follow(rule);
        section(ui, "Rule");
        let mut wanted = self.text_field(ui).map(|text| {
            let text = if text.contains(':') { text.to_owned() } else { format!("{text}{}", rule.topology) };
            text.parse::<Rule>().map_err(|error| error.to_string())
        });
        // Or the letters that correct a refused rule would be taken for shortcuts.
        if matches!(wanted, Some(Err(_))) && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            ui.memory_mut(|memory| memory.request_focus(field_id()));
        }
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        ui.horizontal(|ui| {
            if let Some(preset) = self.preset_list(ui) {
                wanted = Some(on_this_grid(preset.transition()));
            }
            let meaning = "New counts, with the same neighbours and states";
            if ui.button(format!("{}  Random", icons::DICE)).on_hover_text(meaning).clicked() {
                wanted = Some(on_this_grid(rule.transition.reshuffled(&mut fastrand::Rng::new())));
            }
        });
        let suited = self.preset.filter(|preset| {
            ui.weak(preset.description);
            ui.button("Try it on a soup").on_hover_text("Opens a soup that suits this rule").clicked()
        });
        if let Some(edited) = rule.transition.near().and_then(|&near| self.near_fields(ui, near)) {
            wanted = Some(edited.map(Transition::Near).and_then(on_this_grid));
        }
        section(ui, "Edges");
        if let Some(topology) = self.edges.show(ui, rule.topology) {
            wanted = Some(joined(rule.transition, topology));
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

    fn follow(&mut self, rule: Rule) {
        if self.rule.replace(rule) != Some(rule) {
            self.text = rule.transition.to_string();
            self.error = None;
            self.states = rule.transition.states();
            self.preset = Preset::all().find(|preset| preset.transition() == rule.transition);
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
            "Such as B36/S23, B2-a/S12, 345/2/4, R5,C0,M1,S34..58,B34..45,NM or a name. Press Enter.",
        );
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
            output.state.store(ui.ctx(), field.id);
        }
        (field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape))).then_some(&self.text)
    }

    fn preset_list(&self, ui: &mut Ui) -> Option<&'static Preset> {
        let mut chosen = None;
        let name = self.preset.map_or("Custom", |preset| preset.name);
        let list = ComboBox::from_id_salt("rules").width(170.0).height(480.0).selected_text(name).show_ui(
            ui,
            |ui| {
                for (family, presets) in Preset::FAMILIES {
                    section(ui, family);
                    for preset in presets {
                        if ui
                            .selectable_label(self.preset == Some(preset), preset.name)
                            .on_hover_text(preset.description)
                            .clicked()
                        {
                            chosen = Some(preset);
                        }
                    }
                }
                focus::keep_in_view(ui);
            },
        );
        named(list.response, "Well-known rules");
        chosen
    }

    fn near_fields(&mut self, ui: &mut Ui, rule: Near) -> Option<Result<Near, String>> {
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
            let states = numbers::field(&mut self.states).range(2..=MOST_STATES).speed(0.1).suffix(" states");
            let field = named(ui.add(states), "States")
                .on_hover_text("With more than two, a cell takes some generations to die");
            if field.drag_stopped() || (field.changed() && !field.dragged()) {
                wanted = Some(Near::new(rule.table(), rule.neighbourhood(), self.states));
            }
        });
        wanted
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
