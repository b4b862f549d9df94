//! The objects that a pattern leaves, as a list that finds them in the picture.

use std::sync::Arc;

use egui::{Button, Response, RichText, Ui, vec2};

use crate::analysis::{Census, Object, ObjectTally, common_name};
use crate::document::CellStatus;
use crate::life::{Generation, Rect, grouped};
use crate::ui::card::paint_thumbnail;
use crate::ui::comments;
use crate::ui::object_row::ObjectThumbnails;
use crate::ui::requests::{Request, Requests};
use crate::workspace::{Command, PaneStatus, StudyKind, TabCommand};

/// A long census lists its commonest and its rarest kinds of object, and only counts those between.
const COMMON_KINDS_LISTED: usize = 100;
const RARE_KINDS_LISTED: usize = 100;

/// Lists the result of a census. A click on a row moves the view to an object of that kind, and each further
/// click to the next one.
#[derive(Default)]
pub struct CensusPanel {
    thumbnails: ObjectThumbnails,
    /// The apgcode of the row that was last clicked, and how many times it has been clicked again.
    chosen: Option<(Arc<str>, usize)>,
}

impl CensusPanel {
    pub fn show(&mut self, ui: &mut Ui, pane: &PaneStatus, requests: &mut Requests) {
        let (Some(census), Some(cells)) = (&pane.answers.census.result, &pane.cells) else {
            self.chosen = None;
            return;
        };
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
        ui.horizontal(|ui| {
            if ui.button("Close the list").clicked() {
                requests.command(Command::StopStudy(StudyKind::Census));
            }
            if !census.tallies.is_empty() {
                ui.label(RichText::new("Click a row to see them.").small().weak());
            }
        });
        ui.spacing_mut().item_spacing.y = 2.0;
        let hidden = COMMON_KINDS_LISTED..census.tallies.len().saturating_sub(RARE_KINDS_LISTED);
        for (place, tally) in census.tallies.iter().enumerate() {
            if !hidden.contains(&place) {
                if self.row(ui, tally).clicked() {
                    self.find(tally, census, cells, requests);
                }
            } else if place == hidden.start {
                ui.weak(format!("{} more kinds", grouped(hidden.len())));
            }
        }
        if census.other_cells > 0 {
            ui.weak(format!("{} more cells do not repeat by themselves.", grouped(census.other_cells)));
        }
    }

    /// Draws one kind of object, and returns its button.
    fn row(&mut self, ui: &mut Ui, tally: &ObjectTally) -> Response {
        let code = comments::short_name(&tally.apgcode);
        let name = common_name(&tally.apgcode).unwrap_or(code);
        let is_chosen = self.chosen.as_ref().is_some_and(|(code, _)| *code == tally.apgcode);
        let row = ui.horizontal(|ui| {
            let (room, _) = ui.allocate_exact_size(vec2(28.0, 28.0), egui::Sense::hover());
            let cells = || Some(tally.objects[0].cells().collect());
            if ui.is_rect_visible(room)
                && let Some(picture) = self.thumbnails.of(ui.ctx(), &tally.apgcode, cells)
            {
                paint_thumbnail(ui, picture, room, 5.0);
            }
            let button =
                Button::selectable(is_chosen, name).shortcut_text(grouped(tally.objects.len())).truncate();
            ui.add(button.min_size(vec2(ui.available_width(), 28.0)))
        });
        row.inner.on_hover_text(format!("{code}\nClick to find them, and again for the next"))
    }

    /// Marks all objects of one kind in the picture, and moves the view to the next of them.
    fn find(&mut self, tally: &ObjectTally, census: &Census, cells: &CellStatus, requests: &mut Requests) {
        let object_index = match &self.chosen {
            Some((code, last_index)) if *code == tally.apgcode => last_index + 1,
            _ => 0,
        };
        self.chosen = Some((tally.apgcode.clone(), object_index));
        // Until the pattern has settled, the objects are not all there.
        let generation = census.lifespan.map_or(census.generation, |lifespan| lifespan.max(cells.generation));
        if generation != cells.generation {
            requests.tab_command(TabCommand::GoTo(generation));
        }
        let area = |object: &Object| {
            let area = area_in(object, generation, census.generation);
            let topology = cells.rule.topology;
            match topology.cell_seen_at(area.corner()) {
                Some(corner) if !topology.is_twisted() => {
                    Rect::new(corner.x, corner.y, area.width(), area.height())
                }
                _ => area,
            }
        };
        let mut areas: Vec<Rect> = tally.objects.iter().map(area).collect();
        areas.rotate_left(object_index % tally.objects.len());
        requests.push(Request::Found(areas, generation));
    }
}

/// Roughly where an object is in `generation`, from its speed and from where it was in the generation `seen`.
fn area_in(object: &Object, generation: Generation, seen: Generation) -> Rect {
    let motion = object.species.motion;
    let periods = (generation.0 as i128 - seen.0 as i128) as f64 / motion.period as f64;
    let [dx, dy] =
        [motion.dx, motion.dy].map(|cells| (cells as f64 * periods).round().clamp(-1e18, 1e18) as i64);
    object.area().translated(dx, dy)
}
