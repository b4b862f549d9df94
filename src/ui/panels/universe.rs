//! The rule, the grid and soups.

use egui::{ComboBox, DragValue, Grid, Response, Slider, TextEdit, Ui};

use crate::life::{Preset, Rect, Rule, Soup, Topology};
use crate::scene::Command;
use crate::ui::action::Action;
use crate::ui::notices::sentence;
use crate::ui::widgets::{entered, named, section};
use crate::ui::{Interface, icons};

pub struct UniversePanel {
    /// The rule that the fields were last filled from.
    rule: Option<Rule>,
    rule_text: String,
    rule_error: Option<String>,
    wants_focus: bool,
    grid_size: [u32; 2],
    soup_size: [u32; 2],
    percent: f64,
    /// As text, because a number field would round a 64-bit seed.
    seed_text: String,
}

impl Default for UniversePanel {
    fn default() -> Self {
        Self {
            rule: None,
            rule_text: String::new(),
            rule_error: None,
            wants_focus: false,
            grid_size: [512; 2],
            soup_size: [256; 2],
            percent: 50.0,
            seed_text: "1".to_owned(),
        }
    }
}

impl UniversePanel {
    pub fn focus_rule(&mut self) {
        self.wants_focus = true;
    }

    pub fn reseed(&mut self) {
        self.seed_text = fastrand::u32(1..1_000_000).to_string();
    }

    /// Over the whole grid, where there is one.
    pub fn whole_soup(&self, rule: Rule) -> Soup {
        let area =
            rule.topology.grid().unwrap_or(Rect::centred(self.soup_size[0].into(), self.soup_size[1].into()));
        Soup::new(area, self.percent / 100.0, self.seed().unwrap_or_default())
    }

    fn seed(&self) -> Option<u64> {
        self.seed_text.trim().parse().ok()
    }

    fn follow(&mut self, rule: Rule) {
        if self.rule.replace(rule) != Some(rule) {
            (self.rule_text, self.rule_error) = (rule.transition.to_string(), None);
            self.grid_size = rule
                .topology
                .grid()
                .map_or(self.grid_size, |grid| [grid.width() as u32, grid.height() as u32]);
        }
    }

    /// Returns the rule that was asked for.
    fn rule_fields(&mut self, ui: &mut Ui, rule: Rule) -> Option<Rule> {
        let mut wanted = None;
        ui.horizontal(|ui| {
            let mut output =
                TextEdit::singleline(&mut self.rule_text).desired_width(128.0).margin(4).show(ui);
            let field = named(output.response.response, "Rule")
                .on_hover_text("Birth and survival counts, such as B36/S23. Press Enter.");
            if std::mem::take(&mut self.wants_focus) {
                field.request_focus();
                output
                    .state
                    .cursor
                    .set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
                output.state.store(ui.ctx(), field.id);
            }
            if field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
                let typed = self.rule_text.parse::<Rule>();
                self.rule_error = typed.as_ref().err().map(|error| sentence(&error.to_string()));
                // A rule typed without a grid keeps the one in use.
                wanted = typed.ok().map(|typed| {
                    if self.rule_text.contains(':') {
                        typed
                    } else {
                        Rule { topology: rule.topology, ..typed }
                    }
                });
            }
            let presets = Preset::FAMILIES[0].1.iter().map(|preset| (preset.name, preset.transition()));
            let name = presets
                .clone()
                .find(|(_, named)| *named == rule.transition)
                .map_or("Custom", |(name, _)| name);
            let list = ComboBox::from_id_salt("rules")
                .width(ui.available_width())
                .height(400.0)
                .selected_text(name)
                .show_ui(ui, |ui| {
                    for (name, transition) in presets {
                        if ui
                            .selectable_label(transition == rule.transition, name)
                            .on_hover_text(transition.to_string())
                            .clicked()
                        {
                            wanted = Some(Rule { transition, ..rule });
                        }
                    }
                });
            named(list.response, "Well-known rules");
        });
        if let Some(error) = &self.rule_error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
        wanted
    }

    /// Returns the grid that was asked for.
    fn grid_fields(&mut self, ui: &mut Ui, topology: Topology) -> Option<Topology> {
        let [width, height] = self.grid_size;
        let kinds = [
            (Topology::Unbounded, "Unbounded", "A plane with no edge"),
            (Topology::Torus { width, height }, "Torus", "What leaves at one edge comes back at the other"),
            (Topology::Walled { width, height }, "Walls", "Everything outside is dead"),
        ];
        let is_current = |kind: &Topology| std::mem::discriminant(kind) == std::mem::discriminant(&topology);
        let mut wanted = None;
        ui.horizontal(|ui| {
            for (kind, name, meaning) in kinds {
                if ui.selectable_label(is_current(&kind), name).on_hover_text(meaning).clicked() {
                    wanted = Some(kind);
                }
            }
        });
        if topology != Topology::Unbounded {
            let resized = kinds
                .map(|(kind, ..)| kind)
                .into_iter()
                .find(is_current)
                .filter(|&resized| resized != topology);
            ui.horizontal(|ui| {
                size_fields(ui, "Grid", &mut self.grid_size);
                if ui.add_enabled(resized.is_some(), egui::Button::new("Resize")).clicked() {
                    wanted = resized;
                }
            });
        }
        wanted
    }

    /// Returns the seed's field.
    fn soup_fields(&mut self, ui: &mut Ui, topology: Topology) -> Response {
        let fields = Grid::new("soup").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| {
            let label = ui.label("Density");
            ui.spacing_mut().slider_width = 150.0;
            ui.add(Slider::new(&mut self.percent, 0.0..=100.0).max_decimals(2).suffix("%"))
                .labelled_by(label.id);
            ui.end_row();
            if topology == Topology::Unbounded {
                ui.label("Size");
                ui.horizontal(|ui| size_fields(ui, "Soup", &mut self.soup_size));
                ui.end_row();
            }
            let label = ui.label("Seed");
            ui.add(TextEdit::singleline(&mut self.seed_text).desired_width(150.0).margin(4))
                .labelled_by(label.id)
        });
        if self.seed().is_none() {
            ui.colored_label(ui.visuals().error_fg_color, "A seed is a whole number, 0 or more.");
        }
        fields.inner
    }
}

fn size_fields(ui: &mut Ui, what: &str, [width, height]: &mut [u32; 2]) {
    let side = |ui: &mut Ui, value: &mut u32, name: &str| {
        named(ui.add(DragValue::new(value).range(1..=Topology::LONGEST_SIDE)), &format!("{what} {name}"));
    };
    side(ui, width, "width");
    ui.weak("×");
    side(ui, height, "height");
}

impl Interface {
    pub(super) fn universe_panel(&mut self, ui: &mut Ui) {
        let rule = self.status.rule;
        self.side.universe.follow(rule);
        section(ui, "Rule");
        if let Some(rule) = self.side.universe.rule_fields(ui, rule) {
            self.send(Command::SetRule(rule));
        }
        section(ui, "Edges");
        if let Some(topology) = self.side.universe.grid_fields(ui, rule.topology) {
            self.send(Command::SetRule(Rule { topology, ..rule }));
        }
        section(ui, "Random soup");
        let seed_field = self.side.universe.soup_fields(ui, rule.topology);
        ui.horizontal(|ui| {
            let meaning = format!("A soup from a fresh seed  ({})", Action::NewSoup.shortcut());
            if ui.button(format!("{}  New soup", icons::DICE)).on_hover_text(meaning).clicked() {
                self.perform(Action::NewSoup);
            }
            let has_seed = self.side.universe.seed().is_some();
            let again = ui
                .add_enabled(has_seed, egui::Button::new("Use this seed"))
                .on_hover_text("One seed always gives the same cells");
            if again.clicked() || (has_seed && entered(&seed_field)) {
                self.send(Command::New(Some(self.side.universe.whole_soup(rule))));
            }
            if ui
                .button("Clear")
                .on_hover_text(format!("An empty universe  ({})", Action::New.shortcut()))
                .clicked()
            {
                self.perform(Action::New);
            }
        });
    }
}
