//! The panel that edits a look.

mod controls;
mod curve;
mod gallery;
mod gradient;
mod palette;

use egui::{CollapsingHeader, Ui};

pub use self::controls::{choice, described, labelled};
use self::controls::{dials, switched};
use crate::document::View;
use crate::picture::Image;
use crate::render::{Look, Previews, Theme, dials};
use crate::ui::action::Action;
use crate::ui::files::Purpose;
use crate::ui::requests::Requests;
use crate::ui::widgets::divider;

#[derive(Default)]
pub struct LookPanel {
    gallery: gallery::Gallery,
    lightness: Vec<u32>,
    ages: gradient::Editor,
    trails: gradient::Editor,
}

impl LookPanel {
    pub fn set_previews(&mut self, previews: Previews) {
        self.gallery.thumbnails = previews.thumbnails;
        self.lightness = previews.lightness;
    }

    /// With a `photo`, what only concerns cells is left out.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View, photo: Option<&Image>, requests: &mut Requests) {
        let meaning = Action::Filters.with_shortcut("Turns every filter off and on again");
        ui.checkbox(&mut view.has_filters, Action::Filters.name()).on_hover_text(meaning);
        let before = view.look.clone();
        self.controls(ui, &mut view.look, photo, requests);
        // Whoever changes a filter wants to see it.
        view.has_filters |= view.look != before
            && view.look.theme == before.theme
            && view.look.grid_lines == before.grid_lines;
    }

    fn controls(&mut self, ui: &mut Ui, look: &mut Look, photo: Option<&Image>, requests: &mut Requests) {
        self.gallery.show(ui, look);
        ui.horizontal(|ui| {
            if ui.button("Open look…").on_hover_text("Reads a look from a TOML file").clicked() {
                requests.choose_path(Purpose::OpenLook);
            }
            if ui
                .button("Save look…")
                .on_hover_text("Writes these settings to a TOML file, for --look too")
                .clicked()
            {
                requests.choose_path(Purpose::SaveLook(Box::new(look.clone())));
            }
            if ui.button("Reset all").on_hover_text("Goes back to the usual theme, with no filter").clicked()
            {
                *look = Look::default();
            }
        });
        if photo.is_none() {
            self.cells(ui, look);
        }
        if photo.is_none() && switched(ui, "Glow", "Live cells light their surroundings", &mut look.glow.on) {
            dials(ui, look, &[dials::GLOW_STRENGTH, dials::GLOW_RADIUS]);
        }
        if switched(ui, "Warp", "Bends the picture, or wraps it around a shape", &mut look.warp.on) {
            warp(ui, look, photo.is_some());
        }
        if switched(ui, "Lab tone", "Changes lightness and colour separately", &mut look.tone.on) {
            curve::editor(ui, &mut look.tone.curve, &self.lightness);
            dials(ui, look, &[dials::TONE_STRENGTH, dials::CHROMA, dials::HUE]);
        }
        if switched(ui, "Palette", "Keeps the picture to a few colours", &mut look.palette.on) {
            palette::editor(ui, look, photo, requests);
        }
    }

    fn cells(&mut self, ui: &mut Ui, look: &mut Look) {
        divider(ui);
        let theme = &mut look.theme;
        let stripes = |theme: &Theme| {
            let trail =
                [0.6, 0.0].map(|at| theme.trails.at(at)).into_iter().filter(|_| theme.trail_length > 0.0);
            [theme.background]
                .into_iter()
                .chain(trail)
                .chain([0.0, 0.5, 1.0].map(|at| theme.ages.at(at)))
                .collect()
        };
        controls::built_in(ui, "Theme", "Ready-made colours for cells", theme, Theme::built_in(), stripes);

        // In a low window it starts folded, so that the filters are in sight.
        let is_tall = ui.clip_rect().height() >= 640.0;
        CollapsingHeader::new("Colours of cells")
            .default_open(is_tall)
            .show_unindented(ui, |ui| self.colours(ui, look));
    }

    fn colours(&mut self, ui: &mut Ui, look: &mut Look) {
        labelled(ui, "Background", |ui| {
            controls::colour(ui, "Background", "The colour of empty cells", &mut look.theme.background);
            ui.checkbox(&mut look.grid_lines, "Grid lines")
                .on_hover_text("Lines between cells, when zoomed in");
        });
        self.ages.show(ui, "Ages", "The colours of a cell from birth to old age", &mut look.theme.ages);
        dials(ui, look, &[dials::AGE_SPAN]);
        self.trails.show(ui, "Trails", "The colours that a dead cell fades through", &mut look.theme.trails);
        dials(ui, look, &[dials::TRAIL_LENGTH]);
    }
}

fn warp(ui: &mut Ui, look: &mut Look, is_photo: bool) {
    if look.warp.remap.is_some() {
        if ui
            .button("Stop using the coordinate grid")
            .on_hover_text("Goes back to the built-in shapes")
            .clicked()
        {
            look.warp.remap = None;
        }
    } else {
        let mut shape = look.warp.shape;
        if choice(ui, "Shape", &mut shape) {
            look.warp.choose(shape);
        }
        dials(ui, look, dials::of_shape(shape));
    }
    choice(ui, "Sampling", &mut look.warp.sampling);
    // A universe goes on past the view, and a map wraps around.
    if look.warp.remap.is_some() || (is_photo && look.warp.shape.is_flat()) {
        choice(ui, "Border", &mut look.warp.border);
    }
}
