//! Random soups, below the rule and the grid.

use egui::{Button, ComboBox, Grid, Response, TextEdit, Ui};

use super::edges::size_fields;
use crate::analysis::SoupRecipe;
use crate::life::{Preset, Rect, Rule, Soup, SoupSymmetry, Topology};
use crate::ui::action::Action;
use crate::ui::requests::Requests;
use crate::ui::widgets::{entered, section};
use crate::ui::{icons, numbers};
use crate::workspace::Command;

pub struct SoupPanel {
    soup_size: [u32; 2],
    percent: f64,
    pub symmetry: SoupSymmetry,
    /// As text, because a number field would round a 64-bit seed.
    seed_text: String,
}

impl Default for SoupPanel {
    fn default() -> Self {
        Self {
            soup_size: [256; 2],
            percent: 50.0,
            symmetry: SoupSymmetry::default(),
            seed_text: "1".to_owned(),
        }
    }
}

impl SoupPanel {
    pub fn show(&mut self, ui: &mut Ui, rule: &Rule, requests: &mut Requests) {
        section(ui, "Random soup");
        let seed_field = self.soup_fields(ui, rule.topology);
        ui.horizontal(|ui| {
            let meaning = Action::NewSoup.with_shortcut("A soup from a fresh seed");
            if ui.button(format!("{}  New soup", icons::DICE)).on_hover_text(meaning).clicked() {
                requests.action(Action::NewSoup);
            }
            let has_seed = self.seed().is_some();
            let again = ui
                .add_enabled(has_seed, Button::new("Use this seed"))
                .on_hover_text("One seed always gives the same cells");
            if again.clicked() || (has_seed && entered(&seed_field)) {
                requests.command(Command::NewSoup {
                    soup: self.whole_soup(rule.clone()),
                    symmetry: self.symmetry,
                    runs: false,
                });
            }
            if ui
                .button("Empty")
                .on_hover_text(Action::New.with_shortcut("A new tab with no cells"))
                .clicked()
            {
                requests.action(Action::New);
            }
        });
    }

    pub fn fresh_soup(&mut self, rule: &Rule) -> Soup {
        self.reseed();
        self.whole_soup(rule.clone())
    }

    /// Small soups on the plane, as Catagolue has them, from a fresh seed on.
    pub fn recipe(&self, rule: Rule) -> SoupRecipe {
        let soup = Soup::new(Rect::centred(16, 16), self.percent / 100.0, fastrand::u64(1..1_000_000_000));
        SoupRecipe {
            rule: Rule::new(rule.transition.clone(), Topology::Unbounded).unwrap_or(rule),
            soup,
            symmetry: self.symmetry,
        }
    }

    fn reseed(&mut self) {
        self.seed_text = fastrand::u32(1..1_000_000).to_string();
    }

    /// Over the whole grid, where there is one.
    fn whole_soup(&self, rule: Rule) -> Soup {
        self.soup_in(rule.topology.grid().unwrap_or(self.soup_area(rule)))
    }

    /// Takes the preset's size and density over. A large soup fills the grid, and a seed stays a seed.
    pub fn soup_for(&mut self, preset: &Preset, rule: &Rule) -> Soup {
        const LARGE: u32 = 128;
        let (side, density) = preset.soup;
        self.soup_size = [side; 2];
        self.percent = 100.0 * density;
        self.reseed();
        if side >= LARGE { self.whole_soup(rule.clone()) } else { self.soup_in(self.soup_area(rule.clone())) }
    }

    fn soup_area(&self, rule: Rule) -> Rect {
        let area = Rect::centred(self.soup_size[0].into(), self.soup_size[1].into());
        area.intersection(rule.topology.extent()).unwrap_or(area)
    }

    fn soup_in(&self, area: Rect) -> Soup {
        Soup::new(area, self.percent / 100.0, self.seed().unwrap_or_default())
    }

    fn seed(&self) -> Option<u64> {
        self.seed_text.trim().parse().ok()
    }

    /// Returns the seed's field.
    fn soup_fields(&mut self, ui: &mut Ui, topology: Topology) -> Response {
        let fields = Grid::new("soup").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| {
            let label = ui.label("Density");
            ui.spacing_mut().slider_width = 150.0;
            ui.add(numbers::slider(&mut self.percent, 0.0..=100.0).max_decimals(2).suffix("%"))
                .labelled_by(label.id);
            ui.end_row();
            if topology.grid().is_none() {
                ui.label("Size");
                ui.horizontal(|ui| size_fields(ui, "Soup", &mut self.soup_size));
                ui.end_row();
            }
            let label = ui.label("Symmetry");
            let name = |symmetry: SoupSymmetry| {
                if symmetry == SoupSymmetry::default() { "None".to_owned() } else { symmetry.to_string() }
            };
            let list = ComboBox::from_id_salt("soup symmetry")
                .width(150.0)
                .selected_text(name(self.symmetry))
                .show_ui(ui, |ui| {
                    SoupSymmetry::all().for_each(|symmetry| {
                        _ = ui.selectable_value(&mut self.symmetry, symmetry, name(symmetry))
                    });
                });
            list.response.labelled_by(label.id).on_hover_text("As Catagolue names them");
            ui.end_row();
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
