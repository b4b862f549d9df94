//! The part of the look panel that says how cells are drawn.

use egui::Ui;

use super::colour::ColourPicker;
use super::controls::{built_in, described, fold_button, heading};
use super::settings::control;
use crate::life::Transition;
use crate::picture::{Colour, Palette};
use crate::render::stack::HasSettings;
use crate::render::{Look, Theme, Tracks, paint_colour, paints_of_palette};
use crate::ui::motion::{MotionClock, Mover};

/// The colours and the shape of cells, with their finer settings folded away.
#[derive(Default)]
pub struct CellsSection {
    is_open: bool,
}

impl CellsSection {
    /// Settings that the rule has no use for are left out. On a page that `is_short`, the shape is folded away too.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        look: &mut Look,
        transition: &Transition,
        is_short: bool,
        clock: MotionClock,
        picker: &mut ColourPicker,
    ) {
        heading(ui, "Cells", |ui| {
            let fold = fold_button(ui, "More", "Less", &mut self.is_open);
            described(fold, "Settings of cells", "Your own colours, trails, gaps and grid lines");
        });
        built_in(ui, "Colours", "Ready-made colours for cells", &mut look.theme, Theme::built_in(), stripes);

        if transition.coloured().is_some() {
            paints(ui, &mut look.theme, transition);
        }
        let is_open = self.is_open;
        let has_marks = look.theme.marks;
        let has_icons = transition.style().is_some_and(|style| !style.icons.is_empty());
        let mover = &mut Mover { tracks: &mut look.motion, clock };
        if is_open {
            controls(ui, &mut look.theme, mover, picker, |key| match key {
                "states" => transition.states() > 2,
                "born" | "dying" => has_marks,
                _ => true,
            });
        }
        controls(ui, &mut look.cells, mover, picker, |key| match key {
            "shape" => is_open || !is_short,
            "gap" => is_open,
            "icons" => is_open && has_icons,
            _ => false,
        });
        if is_open {
            let mover = &mut Mover { tracks: &mut Tracks::new(), clock };
            controls(ui, look, mover, picker, |key| key == "grid_lines");
        }
    }
}

/// Draws the list of palettes that can colour the cells of a rule in colours.
fn paints(ui: &mut Ui, theme: &mut Theme, transition: &Transition) {
    let photo_paints = transition.own_paints().len();
    let plain = Theme { states: Vec::new(), ..theme.clone() };
    let palettes = Palette::built_in()
        .map(|(name, palette)| (name, paints_of_palette(&palette, plain.background, photo_paints)));
    let first = (if photo_paints > 0 { "original" } else { "automatic" }, Vec::new());
    let stripes = |paints: &Vec<Colour>| {
        let painted = Theme { states: paints.clone(), ..plain.clone() };
        (1..transition.states()).map(|state| paint_colour(&painted, transition, state as u8)).collect()
    };
    let all = [first].into_iter().chain(palettes.filter(|(_, paints)| paints.len() > 1));
    built_in(ui, "Paints", "The colours that cells are painted in", &mut theme.states, all, stripes);
}

/// The colours that stand for a theme in the list: its background, its trail if it has one, and three ages.
fn stripes(theme: &Theme) -> Vec<Colour> {
    let mut colours = vec![theme.background];
    if theme.trail_length > 0.0 {
        colours.extend([0.6, 0.0].map(|at| theme.trails.at(at)));
    }
    colours.extend([0.0, 0.5, 1.0].map(|at| theme.ages.at(at)));
    colours
}

/// Draws the control of each setting whose key `is_shown`.
fn controls(
    ui: &mut Ui,
    settings: &mut impl HasSettings,
    mover: &mut Mover<'_>,
    picker: &mut ColourPicker,
    is_shown: impl Fn(&str) -> bool,
) {
    for setting in settings.settings() {
        if is_shown(setting.key) {
            control(ui, setting, &[], mover, picker);
        }
    }
}
