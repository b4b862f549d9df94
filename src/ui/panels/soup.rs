//! Random soups, below the rule and the grid.

use egui::{Button, ComboBox, Grid, Response, TextEdit, Ui};

use super::edges::size_fields;
use crate::life::{Preset, Rect, Rule, Soup, SoupSymmetry, Topology};
use crate::ui::action::Action;
use crate::ui::requests::Requests;
use crate::ui::widgets::{entered, section};
use crate::ui::{icons, numbers};
use crate::workspace::Command;

/// The settings from which the window makes every random soup: by its own buttons, for a rule's preset, or for a
/// search.
pub struct SoupPanel {
    /// The width and height of a soup that does not fill a grid.
    soup_size: [u32; 2],
    density_percent: f64,
    pub symmetry: SoupSymmetry,
    /// The seed is kept as text, because a number field would round one of 64 bits.
    seed_text: String,
}

impl Default for SoupPanel {
    fn default() -> Self {
        Self {
            soup_size: [256; 2],
            density_percent: 50.0,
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
            let tooltip = Action::NewSoup.tooltip(ui, "A soup from a fresh seed");
            if ui.button(format!("{}  New soup", icons::DICE)).on_hover_text(tooltip).clicked() {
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
            let tooltip = Action::New.tooltip(ui, "A new tab with no cells");
            if ui.button("Empty").on_hover_text(tooltip).clicked() {
                requests.action(Action::New);
            }
        });
    }

    pub fn fresh_soup(&mut self, rule: &Rule) -> Soup {
        self.reseed();
        self.whole_soup(rule.clone())
    }

    fn reseed(&mut self) {
        self.seed_text = fastrand::u32(1..1_000_000).to_string();
    }

    /// A soup over the whole grid, or of the chosen size where there is no grid.
    fn whole_soup(&self, rule: Rule) -> Soup {
        self.soup_in(rule.topology.grid().unwrap_or(self.soup_area(rule)))
    }

    /// Adopts the size and density that suit a preset, and makes a soup from a new seed. A large soup fills the grid; a
    /// small one keeps its size.
    pub fn soup_for(&mut self, preset: &Preset, rule: &Rule) -> Soup {
        const MIN_SIDE_TO_FILL_GRID: u32 = 128;
        let (side, density) = preset.soup;
        self.soup_size = [side; 2];
        self.density_percent = 100.0 * density;
        self.reseed();
        if side >= MIN_SIDE_TO_FILL_GRID {
            self.whole_soup(rule.clone())
        } else {
            self.soup_in(self.soup_area(rule.clone()))
        }
    }

    fn soup_area(&self, rule: Rule) -> Rect {
        let area = Rect::centred(self.soup_size[0].into(), self.soup_size[1].into());
        area.intersection(rule.topology.extent()).unwrap_or(area)
    }

    fn soup_in(&self, area: Rect) -> Soup {
        Soup::new(area, self.density_percent / 100.0, self.seed().unwrap_or_default())
    }

    fn seed(&self) -> Option<u64> {
        self.seed_text.trim().parse().ok()
    }

    /// Draws the settings. Returns the field of the seed.
    fn soup_fields(&mut self, ui: &mut Ui, topology: Topology) -> Response {
        let fields = Grid::new("soup").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| {
            let label = ui.label("Density");
            ui.spacing_mut().slider_width = 150.0;
            ui.add(numbers::slider(&mut self.density_percent, 0.0..=100.0).max_decimals(2).suffix("%"))
                .labelled_by(label.id);
            ui.end_row();
            if topology.grid().is_none() {
                ui.label("Size");
                ui.horizontal(|ui| size_fields(ui, "Soup", &mut self.soup_size));
                ui.end_row();
            }
            let label = ui.label("Symmetry");
            symmetry_list(ui, &mut self.symmetry).labelled_by(label.id);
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

/// Draws the list of symmetries.
pub fn symmetry_list(ui: &mut Ui, chosen: &mut SoupSymmetry) -> Response {
    let name =
        |symmetry: SoupSymmetry| if symmetry == SoupSymmetry::default() { "None" } else { symmetry.name() };
    let list =
        ComboBox::from_id_salt("soup symmetry").width(150.0).selected_text(name(*chosen)).show_ui(ui, |ui| {
            for symmetry in SoupSymmetry::all() {
                ui.selectable_value(chosen, symmetry, name(symmetry));
            }
        });
    list.response.on_hover_text("As Catagolue names them")
}
