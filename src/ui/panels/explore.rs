//! The search of soups in the background, and its best finds as cards.

use std::collections::HashMap;

use egui::{TextureHandle, Ui};

use super::census::ObjectThumbnails;
use crate::analysis::{SoupRecipe, common_name};
use crate::formats::PatternFile;
use crate::life::{Clip, Pattern, grouped};
use crate::ui::card::{self, Face, LONGEST_SIDE};
use crate::ui::requests::Requests;
use crate::ui::thumbnail::thumbnail;
use crate::workspace::{Command, Exploration, Status, Study, StudyKind};

#[derive(Default)]
pub struct ExplorePanel {
    objects: ObjectThumbnails,
    /// By seed.
    soups: HashMap<u64, TextureHandle>,
}

fn cells_of(recipe: &SoupRecipe, seed: u64) -> Pattern {
    recipe.symmetry.cells(&crate::life::Soup { seed, ..recipe.soup }).unwrap_or_default()
}

impl ExplorePanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        recipe: impl FnOnce() -> SoupRecipe,
        requests: &mut Requests,
    ) {
        let exploration = status.exploration.as_ref();
        ui.horizontal(|ui| {
            let meaning = "Counts what soups of 16 × 16 cells leave under this rule, with the density and the symmetry of the Universe page";
            let is_running = exploration.is_some_and(|exploration| exploration.is_running);
            if !is_running && ui.button("Explore soups").on_hover_text(meaning).clicked() {
                self.soups.clear();
                requests.command(Command::Study(status.active_id(), Study::Explore(recipe())));
            }
            if let Some(Exploration { findings, .. }) = exploration {
                if ui.button(if is_running { "Stop exploring" } else { "Clear" }).clicked() {
                    requests.command(Command::StopStudy(StudyKind::Explore));
                }
                ui.weak(format!("{} soups", grouped(findings.soups))).on_hover_text(format!("{} of them did not settle", grouped(findings.unsettled)));
            }
        });
        let Some(Exploration { recipe, findings, .. }) = exploration else { return };
        let mut opened = None;
        self.soups.retain(|seed, _| findings.longest_lived.iter().any(|(_, kept)| kept == seed));
        ui.weak("Longest-lived");
        for row in findings.longest_lived.chunks(3) {
            ui.horizontal(|ui| {
                for &(lifespan, seed) in row {
                    let make = |ui: &Ui| {
                        thumbnail(
                            ui.ctx(),
                            &Clip::new(cells_of(recipe, seed), recipe.soup.area),
                            LONGEST_SIDE,
                        )
                    };
                    let kept = self.soups.entry(seed);
                    let face = |ui: &Ui| Face::Cells(kept.or_insert_with(|| make(ui)));
                    let card = card::show(ui, &format!("{} generations", grouped(lifespan.0)), false, face);
                    opened =
                        opened.or(card.on_hover_text(format!("Opens soup {seed}")).clicked().then_some(seed));
                }
            });
        }
        ui.weak("Rarest objects");
        for row in findings.rarest.chunks(3) {
            ui.horizontal(|ui| {
                for find in row {
                    let code = &find.object.species.apgcode;
                    let card = card::show(ui, common_name(code).unwrap_or(code), false, |ui| {
                        Face::Cells(self.objects.of(ui.ctx(), &find.object))
                    });
                    let story =
                        format!("{code}, found {} in all. Opens soup {}", grouped(find.count), find.seed);
                    opened = opened.or(card.on_hover_text(story).clicked().then_some(find.seed));
                }
            });
        }
        if let Some(seed) = opened {
            let (cells, comments) = (cells_of(recipe, seed).into(), vec![format!("#N Soup {seed}")]);
            requests.command(Command::OpenPattern(Box::new(PatternFile {
                cells,
                rule: recipe.rule.clone(),
                comments,
                ..PatternFile::default()
            })));
        }
    }
}
