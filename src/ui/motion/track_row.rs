//! The rows of the timeline for the camera and for the numbers that move.

use egui::{Shape, Stroke, Ui, pos2};

use super::clock::MotionClock;
use super::diamond::{self, Keyframed};
use super::lane::{Lane, LaneEdit};
use super::movement_menu;
use super::mover::tidy;
use super::row::Row;
use super::ruler::TimeScale;
use crate::render::motion::{self, Track};
use crate::render::stack::Movement;
use crate::render::{Look, Timecode};
use crate::ui::action::Action;
use crate::ui::canvas::Pane;
use crate::ui::look::{described, title};
use crate::ui::style;

const CAMERA_HINTS: [&str; 2] = [
    "For a flight, aim the view and click the diamond, at two times or more",
    "Aim the view, then click the diamond",
];

/// What the user has asked of a row, beyond what the row does to its own tracks.
#[derive(Default)]
struct RowOutcome {
    sought_time: Option<f64>,
    wants_keyframe: bool,
    /// The row's numbers are to stop moving.
    is_removed: bool,
}

/// Draws the camera's row, or its rows if a look file gave its numbers keyframes of their own. Returns the time that the
/// user has gone to.
pub fn show_camera(ui: &mut Ui, ruler: TimeScale, pane: &mut Pane) -> Option<f64> {
    // A camera that the user has aimed anew is to replace the keyframe at the playhead.
    let is_aimed_anew = !pane.is_camera_on_path();
    let outcome = pane.change_film(|film| {
        if motion::moves_camera(film) {
            show_tracks(ui, ruler, film, |track| track.is_camera(), is_aimed_anew)
        } else {
            ui.push_id("camera", |ui| show_still_camera(ui, ruler)).inner
        }
    });
    if outcome.wants_keyframe {
        pane.set_camera_keyframe();
    }
    outcome.sought_time
}

/// Draws a row for each number of a look that moves. Returns the time that the user has gone to.
pub fn show_numbers(ui: &mut Ui, ruler: TimeScale, look: &mut Look) -> Option<f64> {
    show_tracks(ui, ruler, look, |track| !track.is_camera(), false).sought_time
}

fn show_still_camera(ui: &mut Ui, ruler: TimeScale) -> RowOutcome {
    let row = Row::next(ui, ruler);
    let name = row.name_menu(ui, "Camera", |ui| drop(ui.weak(CAMERA_HINTS[0])));
    described(name, "How camera moves", "The camera stays where you put it");
    let button = diamond::button(&mut row.diamond_column(ui), "the camera", Keyframed::Never);
    let wants_keyframe = button.on_hover_text(camera_tooltip(ui)).clicked();
    let lane = Lane { scale: row.scale, name: "Camera", times: Vec::new() };
    lane.paint_ground(ui);
    lane.paint_hint(ui, &CAMERA_HINTS);
    let sought_time = lane.show(ui, |_, _| {}).and_then(LaneEdit::sought_time);
    RowOutcome { sought_time, wants_keyframe, is_removed: false }
}

fn camera_tooltip(ui: &Ui) -> String {
    Action::KeyCamera.tooltip(ui, "Sets a keyframe: at this time, the camera is where it is now")
}

/// Draws the rows of the tracks that are `wanted`, and removes those that the user stops.
fn show_tracks(
    ui: &mut Ui,
    ruler: TimeScale,
    look: &mut Look,
    wanted: impl Fn(&Track<'_>) -> bool,
    is_aimed_anew: bool,
) -> RowOutcome {
    let mut tracks = motion::tracks(look).unwrap_or_default();
    tracks.retain(wanted);
    let mut all = RowOutcome::default();
    let mut removed = Vec::new();
    for group in tracks.chunk_by_mut(are_one_row) {
        let id = (group[0].stage, group[0].key);
        let outcome = ui.push_id(id, |ui| show_row(ui, ruler, group, is_aimed_anew)).inner;
        all.sought_time = outcome.sought_time.or(all.sought_time);
        all.wants_keyframe |= outcome.wants_keyframe;
        if outcome.is_removed {
            removed.extend(group.iter().map(|track| (track.stage, track.key.to_owned())));
        }
    }
    for (stage, key) in removed {
        let movements = match stage {
            Some(index) => &mut look.stages[index].motion,
            None => &mut look.motion,
        };
        movements.remove(&key);
    }
    all
}

/// Whether two tracks share a row. Those of the camera do, while their keyframes have the same times and easings.
fn are_one_row(first: &Track<'_>, second: &Track<'_>) -> bool {
    let times =
        |track: &Track<'_>| track.movement.keys().iter().map(|key| (key.at, key.easing)).collect::<Vec<_>>();
    first.is_camera() && second.is_camera() && !times(first).is_empty() && times(first) == times(second)
}

/// Draws one row, and edits the keyframes of all its tracks together.
fn show_row(ui: &mut Ui, ruler: TimeScale, tracks: &mut [Track<'_>], is_aimed_anew: bool) -> RowOutcome {
    let row = Row::next(ui, ruler);
    let clock = ruler.clock;
    let is_camera = tracks[0].is_camera();
    let name = if tracks.len() > 1 { "Camera".to_owned() } else { title(&tracks[0].title) };
    let mut outcome = RowOutcome::default();
    let button = row.name_menu(ui, &name, |ui| outcome.is_removed = movement_menu::show(ui, clock, tracks));
    let about = format!("{name}: by keyframes, as a wave or with the population");
    described(button, &format!("How {} moves", name.to_lowercase()), &about);

    let here = clock.keyframe_in(tracks[0].movement).filter(|_| !is_aimed_anew);
    let keyframed = if here.is_some() { Keyframed::Here } else { Keyframed::Elsewhere };
    let subject = if tracks.len() > 1 { "the camera".to_owned() } else { format!("{name} in the timeline") };
    let about = if is_camera && here.is_none() { camera_tooltip(ui) } else { keyframed.tooltip().to_owned() };
    let button = diamond::button(&mut row.diamond_column(ui), &subject, keyframed);
    let is_toggled = button.on_hover_text(about).clicked();

    let times = tracks[0].movement.keys().iter().map(|key| key.at).collect();
    let lane = Lane { scale: row.scale, name: &name, times };
    lane.paint_ground(ui);
    // The curves of the camera's three numbers would only tangle.
    if let [track] = tracks {
        paint_curve(ui, row.scale, track);
    } else {
        paint_flight(ui, &lane);
    }
    let mut edit = lane.show(ui, |ui, index| movement_menu::easings(ui, tracks, index));
    outcome.sought_time = edit.and_then(LaneEdit::sought_time);
    if is_toggled {
        match here {
            Some(index) => edit = Some(LaneEdit::Remove(index)),
            None if is_camera => outcome.wants_keyframe = true,
            None => edit = Some(LaneEdit::Add(MotionClock::snapped(clock.time()))),
        }
    }
    if matches!(edit, Some(LaneEdit::Remove(_))) && lane.times.len() == 1 {
        outcome.is_removed = true;
    } else if let Some(edit) = edit {
        for track in tracks {
            apply(edit, track, clock);
        }
    }
    outcome
}

fn apply(edit: LaneEdit, track: &mut Track<'_>, clock: MotionClock) {
    match (edit, &mut *track.movement) {
        (LaneEdit::Add(at), movement) => {
            let clock = MotionClock { timecode: Timecode { seconds: at, ..clock.timecode }, ..clock };
            let value = tidy(clock.value(track.key, movement), &track.range);
            movement.set_key(at, value);
        }
        (LaneEdit::Move(index, at), Movement::Keys(keys)) => keys[index].at = at,
        (LaneEdit::Remove(index), Movement::Keys(keys)) => drop(keys.remove(index)),
        _ => {}
    }
}

fn curve_stroke(ui: &Ui) -> Stroke {
    Stroke::new(1.0, style::accent(ui).gamma_multiply(0.5))
}

/// Paints a line from the camera's first keyframe to its last.
fn paint_flight(ui: &Ui, lane: &Lane<'_>) {
    if let [first, .., last] = lane.times[..] {
        let scale = lane.scale;
        ui.painter().hline(scale.x_of(first)..=scale.x_of(last), scale.area.center().y, curve_stroke(ui));
    }
}

/// Paints the values of a track over time, stretched to the height of the lane.
fn paint_curve(ui: &Ui, scale: TimeScale, track: &Track<'_>) {
    let MotionClock { timecode, length } = scale.clock;
    let count = (scale.area.width() / 2.0).max(2.0) as u32;
    let mut movement = track.movement.clone();
    let mut least = f64::MAX;
    let mut most = f64::MIN;
    for value in movement.values_mut() {
        least = least.min(*value);
        most = most.max(*value);
    }
    let heights = scale.area.bottom() - 3.0..=scale.area.top() + 3.0;
    let point = |number: u32| {
        let seconds = scale.seconds * f64::from(number) / f64::from(count);
        let value = movement.value(track.key, Timecode { seconds, ..timecode }, length);
        let share = if most > least { (value - least) / (most - least) } else { 0.5 };
        pos2(scale.x_of(seconds), egui::lerp(heights.clone(), share as f32))
    };
    ui.painter().add(Shape::line((0..=count).map(point).collect(), curve_stroke(ui)));
}
