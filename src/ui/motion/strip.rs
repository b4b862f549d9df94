//! The strip under the picture: a ruler of time, and a row for each number that moves.

use std::ops::RangeInclusive;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{
    Align, Align2, Button, FontId, Label, Layout, PopupCloseBehavior, Rect, RichText, ScrollArea, Sense, Ui,
    WidgetInfo, vec2,
};

use super::lane::{self, TimeScale};
use super::side::{Clock, swing, tidy};
use crate::document::View;
use crate::render::motion::{self, Track};
use crate::render::stack::{Movement, Wave};
use crate::render::{CAMERA_KEYS, Choice, Look, Timecode};
use crate::ui::action::Action;
use crate::ui::look::{described, labelled, title};
use crate::ui::{icons, numbers};

const ROW: f32 = 22.0;
const NAME_WIDTH: f32 = 124.0;
const KIND_WIDTH: f32 = 98.0;
const END_WIDTH: f32 = 18.0;
const GAP: f32 = 6.0;

/// It opens when a number starts to move.
#[derive(Default)]
pub struct MotionStrip {
    pub is_open: bool,
    known_movements: usize,
}

impl MotionStrip {
    /// Comes first in each frame.
    pub fn note(&mut self, look: &Look) {
        let count = look.motion.len() + look.stages.iter().map(|stage| stage.motion.len()).sum::<usize>();
        let known = std::mem::replace(&mut self.known_movements, count);
        self.is_open = count > known || self.is_open && (count > 0 || known == 0);
    }

    /// Returns the time that the user has gone to.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View, timecode: Timecode, has_cells: bool) -> Option<f64> {
        ui.spacing_mut().item_spacing = vec2(GAP, 3.0);
        ui.add_space(3.0);
        let clock = Clock::of(&view.look, timecode);
        let (ruler, mut cue) = ui.horizontal(|ui| self.header(ui, view, clock, has_cells)).inner;
        let mut tracks = motion::tracks(&mut view.look).unwrap_or_default();
        if tracks.is_empty() {
            ui.weak("Click the diamond beside a slider to make it move, or key the camera at two times.");
        }
        let mut removed = Vec::new();
        ScrollArea::vertical().max_height(5.5 * (ROW + 3.0)).min_scrolled_height(5.5 * (ROW + 3.0)).show(
            ui,
            |ui| {
                for group in tracks.chunk_by_mut(are_one_row) {
                    ui.push_id((group[0].stage, group[0].key), |ui| {
                        let (time, is_removed) = ui.horizontal(|ui| row(ui, ruler, group)).inner;
                        cue = time.or(cue);
                        removed.extend(
                            group
                                .iter()
                                .filter(|_| is_removed)
                                .map(|track| (track.stage, track.key.to_owned())),
                        );
                    });
                }
            },
        );
        for (stage, key) in removed {
            stage.map_or(&mut view.look.motion, |place| &mut view.look.stages[place].motion).remove(&key);
        }
        let heights = ruler.area.top() + 12.0..=ui.min_rect().bottom();
        ui.painter().vline(
            ruler.x_of(cue.unwrap_or(clock.time())),
            heights,
            (1.0, ui.visuals().strong_text_color()),
        );
        ui.add_space(3.0);
        cue
    }

    fn header(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        clock: Clock,
        has_cells: bool,
    ) -> (TimeScale, Option<f64>) {
        let mut cue = None;
        column(ui, NAME_WIDTH, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let mut time = clock.time();
            let field = numbers::field(&mut time).range(0.0..=clock.length).speed(0.02).fixed_decimals(1);
            if described(ui.add(field), "Time", "The clock of the look. It goes while the cells run")
                .changed()
            {
                cue = Some(clock.snapped(time));
            }
            ui.weak("of");
            let field = numbers::field(&mut view.look.seconds).range(0.1..=Movement::LONGEST_SECONDS);
            described(
                ui.add(field.speed(0.05).max_decimals(1).suffix(" s")),
                "Length",
                "After this, the keys start again",
            );
        });
        column(ui, KIND_WIDTH, |ui| {
            let about = Action::KeyCamera.with_shortcut("At this time the camera is where it is now");
            if has_cells
                && ui.add_sized([KIND_WIDTH, ROW], Button::new("Key camera")).on_hover_text(about).clicked()
            {
                key_camera(view, clock.timecode);
            }
        });
        let size = vec2((ui.available_width() - END_WIDTH - GAP).max(40.0), ROW);
        let (area, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Canvas, true, "Ruler"));
        let ruler = TimeScale { area, clock };
        ticks(ui, ruler);
        self.is_open &= !close_button(ui, "Hide the motion strip");
        (ruler, ruler.held(&response).or(cue))
    }
}

/// At this time the camera is where it is now.
pub fn key_camera(view: &mut View, timecode: Timecode) {
    let clock = Clock::of(&view.look, timecode);
    let at = clock.snapped(clock.time());
    for (key, value) in CAMERA_KEYS.into_iter().zip(motion::camera_of(&view.camera.view)) {
        let value = tidy(value, &(f64::MIN..=f64::MAX));
        view.look.motion.entry(key.to_owned()).or_insert(Movement::key(at, value)).set_key(at, value);
    }
}

/// The camera's numbers are, while their keys go together.
fn are_one_row(first: &Track<'_>, second: &Track<'_>) -> bool {
    let times =
        |track: &Track<'_>| track.movement.keys().iter().map(|key| (key.at, key.easing)).collect::<Vec<_>>();
    is_camera(first) && is_camera(second) && !times(first).is_empty() && times(first) == times(second)
}

fn is_camera(track: &Track<'_>) -> bool {
    track.stage.is_none() && CAMERA_KEYS.contains(&track.key)
}

/// Returns the time that the user has gone to, and whether the row is to go.
fn row(ui: &mut Ui, ruler: TimeScale, tracks: &mut [Track<'_>]) -> (Option<f64>, bool) {
    let name = if tracks.len() > 1 { "Camera".to_owned() } else { title(&tracks[0].title) };
    column(ui, NAME_WIDTH, |ui| drop(ui.add(Label::new(&name).truncate())));
    column(ui, KIND_WIDTH, |ui| {
        let button =
            Button::new(kind_of(tracks[0].movement)).right_text(RichText::new(icons::CARET_DOWN).weak());
        let menu = MenuButton::from_button(button.truncate().min_size(vec2(KIND_WIDTH, ROW)));
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) = menu.config(config).ui(ui, |ui| editor(ui, ruler.clock, tracks));
        described(
            button,
            &format!("How {} moves", name.to_lowercase()),
            "By keys, as a wave or with the population",
        );
    });
    let area = Rect::from_x_y_ranges(ruler.area.x_range(), ui.cursor().top()..=ui.cursor().top() + ROW);
    ui.advance_cursor_after_rect(area);
    let cue = lane::show(ui, TimeScale { area, ..ruler }, &name, tracks);
    (cue, close_button(ui, &format!("Stop {} moving", name.to_lowercase())))
}

fn kind_of(movement: &Movement) -> String {
    match movement {
        Movement::Keys(_) => "Keys".to_owned(),
        Movement::Wave { wave, .. } => title(wave.name()),
        Movement::Population { .. } => "Population".to_owned(),
    }
}

/// The kind of movement, and its numbers.
fn editor(ui: &mut Ui, clock: Clock, tracks: &mut [Track<'_>]) {
    ui.horizontal(|ui| {
        for (place, offer) in kinds(clock, &tracks[0]).iter().enumerate() {
            let is_current = kind_of(offer) == kind_of(tracks[0].movement);
            if ui.selectable_label(is_current, kind_of(offer)).clicked() && !is_current {
                tracks.iter_mut().for_each(|track| *track.movement = kinds(clock, track).swap_remove(place));
            }
        }
    });
    ui.separator();
    let (range, is_camera) = (tracks[0].range.clone(), is_camera(&tracks[0]));
    let speed = if is_camera { 0.2 } else { (range.end() - range.start()).min(1000.0) / 300.0 };
    match tracks[0].movement {
        Movement::Keys(_) if is_camera => drop(ui.weak("Go to a time, move the view, and press Key camera.")),
        Movement::Keys(_) => drop(ui.weak("Go to a time, and move the slider to set a key there.")),
        Movement::Wave { ends, seconds, .. } => {
            pair(ui, "Value", ends, range, speed);
            labelled(ui, "Every", |ui| {
                let field =
                    numbers::field(seconds).range(Movement::SHORTEST_WAVE..=Movement::LONGEST_SECONDS);
                described(ui.add(field.speed(0.02).suffix(" s")), "Seconds", "The time of one turn");
            });
        }
        Movement::Population { counts, ends } => {
            pair(ui, "Value", ends, range, speed);
            pair(ui, "Population", counts, 0.0..=1e15, (counts[1] / 200.0).max(1.0));
            counts[1] = counts[1].max(counts[0] + 1.0);
        }
    }
}

/// One of each kind, made from a movement.
fn kinds(clock: Clock, track: &Track<'_>) -> Vec<Movement> {
    let value = tidy(clock.value(track.key, track.movement), &track.range);
    let (ends, seconds) = match *track.movement {
        Movement::Wave { ends, seconds, .. } => (ends, seconds),
        Movement::Population { ends, .. } => (ends, clock.length),
        // These have no range to take a share of.
        Movement::Keys(_) if track.range.end() - track.range.start() > 1e9 => {
            ([value, value + if is_camera(track) { 10.0 } else { 1.0 }], clock.length)
        }
        Movement::Keys(_) => (swing(value, &track.range), clock.length),
    };
    let now = clock.timecode.population.max(10.0);
    let population = Movement::Population { counts: [(0.5 * now).round(), (1.5 * now).round()], ends };
    [Movement::key(clock.snapped(clock.time()), value)]
        .into_iter()
        .chain(Wave::ALL.iter().map(|&wave| Movement::wave(wave, ends, seconds)))
        .chain((track.key != motion::SPIN).then_some(population))
        .collect()
}

fn pair(ui: &mut Ui, label: &str, [from, to]: &mut [f64; 2], range: RangeInclusive<f64>, speed: f64) {
    labelled(ui, label, |ui| {
        for (word, value) in [("from", from), ("to", to)] {
            ui.weak(word);
            let field = numbers::field(value).range(range.clone()).speed(speed);
            described(ui.add(field), &format!("{label} {word}"), "Drag, or click to type");
        }
    });
}

fn ticks(ui: &Ui, ruler: TimeScale) {
    const STEPS: [f64; 9] = [0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 300.0, 600.0];
    let step = STEPS.into_iter().find(|&step| ruler.x_of(step) - ruler.x_of(0.0) > 36.0).unwrap_or(1800.0);
    let colour = ui.visuals().weak_text_color();
    for time in (0..=(ruler.clock.length / step) as u32).map(|number| step * f64::from(number)) {
        let (x, area) = (ruler.x_of(time), ruler.area);
        ui.painter().vline(x, area.bottom() - 5.0..=area.bottom(), (1.0, colour.gamma_multiply(0.6)));
        ui.painter().text(
            egui::pos2(x, area.top()),
            Align2::CENTER_TOP,
            time,
            FontId::proportional(10.5),
            colour,
        );
    }
}

fn column(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    let (area, _) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
    contents(
        &mut ui.new_child(egui::UiBuilder::new().max_rect(area).layout(Layout::left_to_right(Align::Center))),
    );
}

fn close_button(ui: &mut Ui, name: &str) -> bool {
    let button = Button::new(RichText::new(icons::CLOSE).weak()).frame(false).min_size(vec2(END_WIDTH, ROW));
    described(ui.add(button), name, name).clicked()
}
