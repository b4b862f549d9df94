//! The panel that edits a look.

mod controls;
mod curve;
mod gradient;
mod palette;

use egui::Ui;

use self::controls::{choice, dials, labelled, switched};
use crate::filter::{Look, Theme, dials};

#[derive(Default)]
pub struct LookPanel {
    ages: gradient::Editor,
    trails: gradient::Editor,
}

impl LookPanel {
    pub fn show(&mut self, ui: &mut Ui, look: &mut Look) {
        let is_open = switched(ui, "Cells", "The colours of live and dead cells", None);
        if is_open {
            self.cells(ui, look);
        }
        if switched(ui, "Glow", "Live cells light their surroundings", Some(&mut look.glow.on)) {
            dials(ui, look, &[dials::GLOW_STRENGTH, dials::GLOW_RADIUS]);
        }
        if switched(ui, "Warp", "Bends the picture, or wraps it around a shape", Some(&mut look.warp.on)) {
            warp(ui, look);
        }
        if switched(ui, "Lab tone", "Changes lightness and colour separately", Some(&mut look.tone.on)) {
            curve::editor(ui, &mut look.tone.curve, &[]);
            dials(ui, look, &[dials::TONE_STRENGTH, dials::CHROMA, dials::HUE]);
        }
        if switched(ui, "Palette", "Keeps the picture to a few colours", Some(&mut look.palette.on)) {
            palette::editor(ui, look);
        }
    }

    fn cells(&mut self, ui: &mut Ui, look: &mut Look) {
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
        labelled(ui, "Background", |ui| {
            controls::colour(ui, "Background", "The colour of empty cells", &mut theme.background);
            ui.checkbox(&mut look.grid_lines, "Grid lines")
                .on_hover_text("Lines between cells, when zoomed in");
        });
        self.ages.show(ui, "Ages", "The colours of a cell from birth to old age", &mut look.theme.ages);
        dials(ui, look, &[dials::AGE_SPAN]);
        self.trails.show(ui, "Trails", "The colours that a dead cell fades through", &mut look.theme.trails);
        dials(ui, look, &[dials::TRAIL_LENGTH]);
    }
}

fn warp(ui: &mut Ui, look: &mut Look) {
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
    choice(ui, "Border", &mut look.warp.border);
}
