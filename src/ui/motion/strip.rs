//! The strip under the picture: a ruler of time, and a row for each number that moves.

use std::ops::RangeInclusive;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{
    Align, Align2, Button, FontId, Label, Layout, PopupCloseBehavior, Rect, RichText, ScrollArea, Sense, Ui,
    WidgetInfo, vec2,
};

use super::clock::MotionClock;
use super::lane::{self, TimeScale};
use super::mover::{swing, tidy};
use crate::document::View;
use crate::render::motion::{self, Track};
use crate::render::stack::{Movement, Wave};
use crate::render::{CAMERA_KEYS, Choice, Look, Timecode};
use crate::ui::action::Action;
use crate::ui::look::{described, labelled, title};
use crate::ui::{icons, numbers};

const ROW_HEIGHT: f32 = 22.0;
const NAME_WIDTH: f32 = 124.0;
const KIND_WIDTH: f32 = 98.0;
const END_WIDTH: f32 = 18.0;
const GAP: f32 = 6.0;

/// The editor of a look's movements.
///
/// The movements are the look's, and are edited in place. The strip opens by itself when a number starts to move, and
/// closes when the last one stops.
#[derive(Default)]
pub struct MotionStrip {
    pub is_open: bool,
    /// How many movements the look had in the last frame.
    known_movements: usize,
}

impl MotionStrip {
    /// Opens or closes the strip as movements come and go. Call it before the panels in each frame.
    pub fn note(&mut self, look: &Look) {
        let count = look.motion.len() + look.stages.iter().map(|stage| stage.motion.len()).sum::<usize>();
        if count > self.known_movements {
            self.is_open = true;
        } else if count == 0 && self.known_movements > 0 {
            self.is_open = false;
        }
        self.known_movements = count;
    }

    /// Returns the time that the user has gone to.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View, timecode: Timecode, has_cells: bool) -> Option<f64> {
        ui.spacing_mut().item_spacing = vec2(GAP, 3.0);
        ui.add_space(3.0);
        let clock = MotionClock::of(&view.look, timecode);
        let (ruler, mut sought_time) = ui.horizontal(|ui| self.header(ui, view, clock, has_cells)).inner;
        let mut tracks = motion::tracks(&mut view.look).unwrap_or_default();
        if tracks.is_empty() {
            ui.weak("Click the diamond beside a slider to make it move, or key the camera at two times.");
        }
        let mut removed = Vec::new();
        let height = 5.5 * (ROW_HEIGHT + 3.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for group in tracks.chunk_by_mut(are_one_row) {
                ui.push_id((group[0].stage, group[0].key), |ui| {
                    let (time, is_removed) = ui.horizontal(|ui| row(ui, ruler, group)).inner;
                    sought_time = time.or(sought_time);
                    if is_removed {
                        removed.extend(group.iter().map(|track| (track.stage, track.key.to_owned())));
                    }
                });
            }
        });
        for (stage, key) in removed {
            let movements = match stage {
                Some(index) => &mut view.look.stages[index].motion,
                None => &mut view.look.motion,
            };
            movements.remove(&key);
        }
        let heights = ruler.area.top() + 12.0..=ui.min_rect().bottom();
        ui.painter().vline(
            ruler.x_of(sought_time.unwrap_or(clock.time())),
            heights,
            (1.0, ui.visuals().strong_text_color()),
        );
        ui.add_space(3.0);
        sought_time
    }

    /// Draws the top row. Returns the scale of its ruler, and the time that the user has gone to.
    fn header(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        clock: MotionClock,
        has_cells: bool,
    ) -> (TimeScale, Option<f64>) {
        let mut sought_time = None;
        column(ui, NAME_WIDTH, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let mut time = clock.time();
            let field = numbers::field(&mut time).range(0.0..=clock.length).speed(0.02).fixed_decimals(1);
            if described(ui.add(field), "Time", "The clock of the look. It goes while the cells run")
                .changed()
            {
                sought_time = Some(clock.snapped(time));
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
                && ui
                    .add_sized([KIND_WIDTH, ROW_HEIGHT], Button::new("Key camera"))
                    .on_hover_text(about)
                    .clicked()
            {
                key_camera(view, clock.timecode);
            }
        });
        let size = vec2((ui.available_width() - END_WIDTH - GAP).max(40.0), ROW_HEIGHT);
        let (area, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Canvas, true, "Ruler"));
        let ruler = TimeScale { area, clock };
        ticks(ui, ruler);
        if close_button(ui, "Hide the motion strip") {
            self.is_open = false;
        }
        (ruler, ruler.held(&response).or(sought_time))
    }
}

/// Sets keys that put the camera where it is now, at the time of `timecode`.
pub fn key_camera(view: &mut View, timecode: Timecode) {
    let clock = MotionClock::of(&view.look, timecode);
    let at = clock.snapped(clock.time());
    for (key, value) in CAMERA_KEYS.into_iter().zip(motion::camera_of(&view.camera.view)) {
        let value = tidy(value, &(f64::MIN..=f64::MAX));
        let movement = view.look.motion.entry(key.to_owned()).or_insert(Movement::key(at, value));
        movement.set_key(at, value);
    }
}

/// Whether two tracks share a row. Those of the camera do, while their keys have the same times and easings.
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
    column(ui, NAME_WIDTH, |ui| {
        ui.add(Label::new(&name).truncate());
    });
    column(ui, KIND_WIDTH, |ui| {
        let button =
            Button::new(kind_name(tracks[0].movement)).right_text(RichText::new(icons::CARET_DOWN).weak());
        let menu = MenuButton::from_button(button.truncate().min_size(vec2(KIND_WIDTH, ROW_HEIGHT)));
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) = menu.config(config).ui(ui, |ui| editor(ui, ruler.clock, tracks));
        described(
            button,
            &format!("How {} moves", name.to_lowercase()),
            "By keys, as a wave or with the population",
        );
    });
    let area =
        Rect::from_x_y_ranges(ruler.area.x_range(), ui.cursor().top()..=ui.cursor().top() + ROW_HEIGHT);
    ui.advance_cursor_after_rect(area);
    let sought_time = lane::show(ui, TimeScale { area, ..ruler }, &name, tracks);
    let is_removed = close_button(ui, &format!("Stop {} moving", name.to_lowercase()));
    (sought_time, is_removed)
}

fn kind_name(movement: &Movement) -> String {
    match movement {
        Movement::Keys(_) => "Keys".to_owned(),
        Movement::Wave { wave, .. } => title(wave.name()),
        Movement::Population { .. } => "Population".to_owned(),
    }
}

/// Draws the menu of a row: the kind of movement, and its numbers.
fn editor(ui: &mut Ui, clock: MotionClock, tracks: &mut [Track<'_>]) {
    ui.horizontal(|ui| {
        for (index, offer) in movements_on_offer(clock, &tracks[0]).iter().enumerate() {
            let is_current = kind_name(offer) == kind_name(tracks[0].movement);
            if ui.selectable_label(is_current, kind_name(offer)).clicked() && !is_current {
                for track in &mut *tracks {
                    *track.movement = movements_on_offer(clock, track).swap_remove(index);
                }
            }
        }
    });
    ui.separator();
    let range = tracks[0].range.clone();
    let is_camera = is_camera(&tracks[0]);
    let speed = if is_camera { 0.2 } else { (range.end() - range.start()).min(1000.0) / 300.0 };
    match tracks[0].movement {
        Movement::Keys(_) if is_camera => {
            ui.weak("Go to a time, move the view, and press Key camera.");
        }
        Movement::Keys(_) => {
            ui.weak("Go to a time, and move the slider to set a key there.");
        }
        Movement::Wave { ends, seconds, .. } => {
            from_to_fields(ui, "Value", ends, range, speed);
            labelled(ui, "Every", |ui| {
                let field =
                    numbers::field(seconds).range(Movement::SHORTEST_WAVE..=Movement::LONGEST_SECONDS);
                described(ui.add(field.speed(0.02).suffix(" s")), "Seconds", "The time of one turn");
            });
        }
        Movement::Population { counts, ends } => {
            from_to_fields(ui, "Value", ends, range, speed);
            from_to_fields(ui, "Population", counts, 0.0..=1e15, (counts[1] / 200.0).max(1.0));
            counts[1] = counts[1].max(counts[0] + 1.0);
        }
    }
}

/// One movement of each kind, keeping as much as it can of the one that the track has.
fn movements_on_offer(clock: MotionClock, track: &Track<'_>) -> Vec<Movement> {
    let value = tidy(clock.value(track.key, track.movement), &track.range);
    let (ends, seconds) = match *track.movement {
        Movement::Wave { ends, seconds, .. } => (ends, seconds),
        Movement::Population { ends, .. } => (ends, clock.length),
        // A setting that is all but unbounded has no range to take a share of.
        Movement::Keys(_) if track.range.end() - track.range.start() > 1e9 => {
            ([value, value + if is_camera(track) { 10.0 } else { 1.0 }], clock.length)
        }
        Movement::Keys(_) => (swing(value, &track.range), clock.length),
    };
    let mut offers = vec![Movement::key(clock.snapped(clock.time()), value)];
    for &wave in Wave::ALL {
        offers.push(Movement::wave(wave, ends, seconds));
    }
    if track.key != motion::SPIN {
        let population = clock.timecode.population.max(10.0);
        let counts = [(0.5 * population).round(), (1.5 * population).round()];
        offers.push(Movement::Population { counts, ends });
    }
    offers
}

fn from_to_fields(
    ui: &mut Ui,
    label: &str,
    [from, to]: &mut [f64; 2],
    range: RangeInclusive<f64>,
    speed: f64,
) {
    labelled(ui, label, |ui| {
        for (word, value) in [("from", from), ("to", to)] {
            ui.weak(word);
            let field = numbers::field(value).range(range.clone()).speed(speed);
            described(ui.add(field), &format!("{label} {word}"), "Drag, or click to type");
        }
    });
}

/// Paints the marks and numbers of the ruler, at the shortest step that leaves room for them.
fn ticks(ui: &Ui, ruler: TimeScale) {
    const STEPS: [f64; 9] = [0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 300.0, 600.0];
    let step = STEPS.into_iter().find(|&step| ruler.x_of(step) - ruler.x_of(0.0) > 36.0).unwrap_or(1800.0);
    let colour = ui.visuals().weak_text_color();
    for time in (0..=(ruler.clock.length / step) as u32).map(|number| step * f64::from(number)) {
        let x = ruler.x_of(time);
        let area = ruler.area;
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

/// Lays `contents` out in a column of fixed width, so that all rows line up with the ruler.
fn column(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    let (area, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    let builder = egui::UiBuilder::new().max_rect(area).layout(Layout::left_to_right(Align::Center));
    contents(&mut ui.new_child(builder));
}

fn close_button(ui: &mut Ui, name: &str) -> bool {
    let button =
        Button::new(RichText::new(icons::CLOSE).weak()).frame(false).min_size(vec2(END_WIDTH, ROW_HEIGHT));
    described(ui.add(button), name, name).clicked()
}
