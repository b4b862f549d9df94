//! The objects that a pattern leaves, as a list that finds them in the picture.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Button, Context, TextureHandle, Ui, vec2};

use crate::analysis::{Census, Object, Tally, common_name};
use crate::document::CellStatus;
use crate::life::{Clip, Generation, Rect, grouped};
use crate::ui::action::Action;
use crate::ui::card::{LONGEST_SIDE, paint_thumbnail};
use crate::ui::requests::{Request, Requests};
use crate::ui::thumbnail::thumbnail;
use crate::workspace::{Command, PaneStatus, StudyKind, TabCommand};

/// Beyond these, only the rarest kinds are listed.
const COMMONEST: usize = 100;
const RAREST: usize = 100;

/// One for each kind of object that has been shown.
#[derive(Default)]
pub struct ObjectThumbnails(HashMap<Arc<str>, TextureHandle>);

impl ObjectThumbnails {
    pub fn of(&mut self, context: &Context, object: &Object) -> &TextureHandle {
        if self.0.len() > 4 * (COMMONEST + RAREST) {
            self.0.clear();
        }
        let make = || thumbnail(context, &Clip::new(object.cells().collect(), object.area()), LONGEST_SIDE);
        self.0.entry(object.species.apgcode.clone()).or_insert_with(make)
    }
}

#[derive(Default)]
pub struct CensusPanel {
    thumbnails: ObjectThumbnails,
    /// The row that was last clicked, and how often.
    chosen: Option<(Arc<str>, usize)>,
}

impl CensusPanel {
    pub fn show(&mut self, ui: &mut Ui, pane: &PaneStatus, cells: &CellStatus, requests: &mut Requests) {
        let answer = &pane.answers.census;
        ui.horizontal(|ui| {
            let subject = if pane.view.selection.is_some() { "Count selection" } else { "Count objects" };
            let meaning = Action::Census.with_shortcut("Runs a copy until it has settled");
            if answer.progress.is_none() && ui.button(subject).on_hover_text(meaning).clicked() {
                requests.action(Action::Census);
            }
            let ending = if answer.progress.is_some() { "Stop" } else { "Close" };
            if (answer.progress.is_some() || answer.result.is_some()) && ui.button(ending).clicked() {
                requests.command(Command::StopStudy(StudyKind::Census));
            }
            if let Some(share) = answer.progress {
                ui.weak(format!("Waiting for it to settle… {:.0}%", 100.0 * share));
            }
        });
        let Some(census) = &answer.result else { return self.chosen = None };
        let population = grouped(census.population);
        match census.lifespan {
            Some(lifespan) => {
                ui.label(format!("Settles in generation {}, with {population} cells.", grouped(lifespan.0)))
            }
            None => ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("It was not shown to settle by generation {}.", grouped(census.generation.0)),
            ),
        };
        ui.spacing_mut().item_spacing.y = 2.0;
        let hidden = COMMONEST..census.tallies.len().saturating_sub(RAREST);
        for (place, tally) in census.tallies.iter().enumerate() {
            if place == hidden.start && !hidden.is_empty() {
                ui.weak(format!("{} more kinds", grouped(hidden.len())));
            } else if !hidden.contains(&place) && self.row(ui, tally) {
                self.find(tally, census, cells, requests);
            }
        }
        if census.other_cells > 0 {
            ui.weak(format!("{} more cells do not repeat by themselves.", grouped(census.other_cells)));
        }
    }

    /// Returns whether it was clicked.
    fn row(&mut self, ui: &mut Ui, tally: &Tally) -> bool {
        let (name, is_chosen) = (
            common_name(&tally.apgcode).unwrap_or(&tally.apgcode),
            self.chosen.as_ref().is_some_and(|(code, _)| *code == tally.apgcode),
        );
        let row = ui.horizontal(|ui| {
            let (room, _) = ui.allocate_exact_size(vec2(28.0, 28.0), egui::Sense::hover());
            if ui.is_rect_visible(room) {
                paint_thumbnail(ui, self.thumbnails.of(ui.ctx(), &tally.objects[0]), room, 5.0);
            }
            let button =
                Button::selectable(is_chosen, name).shortcut_text(grouped(tally.objects.len())).truncate();
            ui.add(button.min_size(vec2(ui.available_width(), 28.0)))
        });
        row.inner
            .on_hover_text(format!("{}\nClick to find them, and again for the next", tally.apgcode))
            .clicked()
    }

    fn find(&mut self, tally: &Tally, census: &Census, cells: &CellStatus, requests: &mut Requests) {
        let turn =
            self.chosen.take().filter(|(code, _)| *code == tally.apgcode).map_or(0, |(_, turn)| turn + 1);
        self.chosen = Some((tally.apgcode.clone(), turn));
        // Until the pattern has settled, they are not all there.
        let generation = census.lifespan.map_or(census.generation, |lifespan| lifespan.max(cells.generation));
        if generation != cells.generation {
            requests.tab_command(TabCommand::GoTo(generation));
        }
        let area = |object: &Object| {
            let area = area_in(object, generation, census.generation);
            let corner =
                cells.rule.topology.cell_seen_at(area.corner()).filter(|_| !cells.rule.topology.is_twisted());
            corner.map_or(area, |corner| Rect::new(corner.x, corner.y, area.width(), area.height()))
        };
        let mut areas: Vec<Rect> = tally.objects.iter().map(area).collect();
        areas.rotate_left(turn % tally.objects.len());
        requests.push(Request::Found(areas, generation));
    }
}

/// To within a cell, for an object that was seen in another generation.
fn area_in(object: &Object, generation: Generation, seen: Generation) -> Rect {
    let motion = object.species.motion;
    let periods = (generation.0 as i128 - seen.0 as i128) as f64 / motion.period as f64;
    let [dx, dy] =
        [motion.dx, motion.dy].map(|cells| (cells as f64 * periods).round().clamp(-1e18, 1e18) as i64);
    object.area().translated(dx, dy)
}
