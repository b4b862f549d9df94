//! The search of soups in the background, and its best finds as cards.

use std::collections::HashMap;

use egui::{Context, Response, TextureHandle, Ui};

use super::census::ObjectThumbnails;
use crate::analysis::{SoupRecipe, common_name};
use crate::formats::PatternFile;
use crate::life::{Clip, Pattern, grouped};
use crate::ui::card::{self, CARDS_ACROSS, Face, LONGEST_SIDE};
use crate::ui::requests::Requests;
use crate::ui::thumbnail::thumbnail;
use crate::workspace::{Command, Exploration, Status, Study, StudyKind};

/// Starts and stops the search, and shows its longest-lived soups and rarest objects. It owns only their thumbnails. A
/// click on a card opens the soup, which is made again from its seed.
#[derive(Default)]
pub struct ExplorePanel {
    objects: ObjectThumbnails,
    /// The thumbnails of the longest-lived soups, by seed.
    soups: HashMap<u64, TextureHandle>,
}

fn cells_of(recipe: &SoupRecipe, seed: u64) -> Pattern {
    recipe.symmetry.cells(&crate::life::Soup { seed, ..recipe.soup }).unwrap_or_default()
}

impl ExplorePanel {
    /// `recipe` is called when a search is started.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        recipe: impl FnOnce() -> SoupRecipe,
        requests: &mut Requests,
    ) {
        if status.exploration.is_none() {
            ui.weak(
                "Runs one small random start after another under this rule, and keeps the longest-lived ones and \
                 the rarest objects that they leave.",
            );
        }
        ui.horizontal(|ui| self.buttons(ui, status, recipe, requests));
        let Some(exploration) = &status.exploration else { return };
        let long_lived = self.longest_lived_cards(ui, exploration);
        let rare = self.rarest_cards(ui, exploration);
        if let Some(seed) = long_lived.or(rare) {
            let file = PatternFile {
                cells: cells_of(&exploration.recipe, seed).into(),
                rule: exploration.recipe.rule.clone(),
                comments: vec![format!("#N Soup {seed}")],
                ..PatternFile::default()
            };
            requests.command(Command::OpenPattern(Box::new(file)));
        }
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        recipe: impl FnOnce() -> SoupRecipe,
        requests: &mut Requests,
    ) {
        let exploration = status.exploration.as_ref();
        let tooltip = "The soups have 16 × 16 cells, and the density and the symmetry of the Rule page";
        let is_running = exploration.is_some_and(|exploration| exploration.is_running);
        if !is_running && ui.button("Start searching").on_hover_text(tooltip).clicked() {
            self.soups.clear();
            requests.command(Command::Study(status.active_id(), Study::Explore(recipe())));
        }
        if let Some(Exploration { findings, .. }) = exploration {
            if ui.button(if is_running { "Stop searching" } else { "Clear" }).clicked() {
                requests.command(Command::StopStudy(StudyKind::Explore));
            }
            let tooltip = format!("{} of them did not settle", grouped(findings.unsettled));
            ui.weak(format!("{} soups", grouped(findings.soups))).on_hover_text(tooltip);
        }
    }

    /// Returns the seed of the soup whose card was clicked.
    fn longest_lived_cards(&mut self, ui: &mut Ui, exploration: &Exploration) -> Option<u64> {
        let Exploration { recipe, findings, .. } = exploration;
        let mut clicked = None;
        self.soups.retain(|seed, _| findings.longest_lived.iter().any(|(_, kept)| kept == seed));
        ui.weak("Longest-lived");
        for row in findings.longest_lived.chunks(CARDS_ACROSS) {
            ui.horizontal(|ui| {
                for &(lifespan, seed) in row {
                    let make_thumbnail = |context: &Context| {
                        let clip = Clip::new(cells_of(recipe, seed), recipe.soup.area);
                        thumbnail(context, &clip, LONGEST_SIDE)
                    };
                    let cached = self.soups.entry(seed);
                    let face =
                        |card: &Response| Face::Cells(cached.or_insert_with(|| make_thumbnail(&card.ctx)));
                    let card = card::show(ui, &format!("{} generations", grouped(lifespan.0)), false, face);
                    if card.on_hover_text(format!("Opens soup {seed}")).clicked() {
                        clicked.get_or_insert(seed);
                    }
                }
            });
        }
        clicked
    }

    /// Returns the seed of the soup that left the object whose card was clicked.
    fn rarest_cards(&mut self, ui: &mut Ui, exploration: &Exploration) -> Option<u64> {
        let mut clicked = None;
        ui.weak("Rarest objects");
        for row in exploration.findings.rarest.chunks(CARDS_ACROSS) {
            ui.horizontal(|ui| {
                for find in row {
                    let code = &find.object.species.apgcode;
                    let card = card::show(ui, common_name(code).unwrap_or(code), false, |card| {
                        Face::Cells(self.objects.of(&card.ctx, &find.object))
                    });
                    let tooltip =
                        format!("{code}, found {} in all. Opens soup {}", grouped(find.count), find.seed);
                    if card.on_hover_text(tooltip).clicked() {
                        clicked.get_or_insert(find.seed);
                    }
                }
            });
        }
        clicked
    }
}
