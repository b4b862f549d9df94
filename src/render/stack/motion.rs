//! What a look whose numbers move, and its camera, are at one time.

use super::look::{Look, Stage};
use super::movement::{CAMERA_KEYS, Movement, Timecode, Tracks, Wave};
use super::setting::{Constant, HasSettings as _, Setting, Value};
use super::stages::Filter;
pub use super::tracks::{Track, tracks};
use crate::picture::{Place, Viewport};

/// The key of a warp's rate of turning, in degrees a second.
pub const SPIN: &str = "spin";
/// The limit, each way, of a number that has no range of its own.
pub(super) const FARTHEST_VALUE: f64 = 1e15;

/// Whether any number, or the whole look, moves from one keyframe to another.
pub fn has_keys(look: &Look) -> bool {
    look.movements().any(|movement| movement.keys().len() > 1) || !look.later_looks.is_empty()
}

/// How many keyframes there are in all, those of bypassed stages too.
pub fn keyframe_count(look: &Look) -> usize {
    all_movements(look).map(|movement| movement.keys().len()).sum::<usize>() + look.later_looks.len()
}

fn all_movements(look: &Look) -> impl Iterator<Item = &Movement> {
    look.all_looks().flat_map(|look| {
        let of_stages = look.stages.iter().flat_map(|stage| stage.motion.values());
        look.motion.values().chain(of_stages)
    })
}

pub fn reads_population(look: &Look) -> bool {
    look.movements().any(|movement| matches!(movement, Movement::Population { .. }))
}

/// The length of the film in seconds, after which the keyframes start again.
pub fn length(look: &Look) -> f64 {
    last_keyframe_time(look).max(look.seconds.into())
}

/// The time of the last keyframe of any kind, or 0 if there is none.
pub fn last_keyframe_time(look: &Look) -> f64 {
    let last_keys = all_movements(look).filter_map(|movement| movement.keys().last());
    last_keys.fold(look.time_of(look.later_looks.len()), |latest, key| key.at.max(latest))
}

/// The look that is in force at this time, with each number that moves where it then is. It keeps its movements. To
/// draw a fade between two looks, pass each of them as `Look::filmed` gives it.
pub fn look_at(look: &Look, timecode: Timecode) -> Look {
    let length = length(look);
    let look = &look.filmed(look.place_at(timecode.seconds));
    with_values(look, |key, movement| match key {
        // A warp turns by its spin times the time, so the mean spin gives the right angle.
        SPIN => movement.mean(key, timecode.seconds, length) as f32,
        _ => movement.value(key, timecode, length) as f32,
    })
}

/// The look with each number that moves as high as it gets, and so with its longest trails and echoes.
pub fn at_greatest(look: &Look) -> Look {
    let greatest = |_: &str, movement: &Movement| {
        movement.clone().values_mut().into_iter().fold(f32::MIN, |most, value| most.max(*value as f32))
    };
    let mut whole = look.clone();
    whole.change_all(|look| *look = with_values(look, greatest));
    whole
}

/// The look with each number that moves set to the `value` of its key and its movement.
fn with_values(look: &Look, value: impl Fn(&str, &Movement) -> f32) -> Look {
    let mut moved = look.clone();
    let set = |settings: Vec<Setting<'_>>, motion: &Tracks| {
        for setting in settings {
            if let Value::Number(number, _) = setting.value
                && let Some(movement) = motion.get(setting.key)
            {
                *number = value(setting.key, movement);
            }
        }
    };
    set(moved.theme.settings(), &look.motion);
    set(moved.cells.settings(), &look.motion);
    for (stage, Stage { motion, .. }) in moved.stages.iter_mut().zip(&look.stages) {
        set(stage.settings(), motion);
        if let Filter::Kernel(kernel) = &mut stage.filter {
            for (key, movement) in motion {
                if key != "mix" {
                    kernel.values.insert(key.clone(), Constant::Number(value(key, movement)));
                }
            }
        }
    }
    moved
}

/// The values of the numbers in `CAMERA_KEYS` that give this view.
pub fn camera_of(view: &Viewport) -> [f64; 3] {
    let [x, y] =
        view.centre.map(|place| place.minus(Place::default()).clamp(-FARTHEST_VALUE, FARTHEST_VALUE));
    let height = (f64::from(view.size[1]) / view.zoom).clamp(1.0, FARTHEST_VALUE);
    [x, y, height]
}

pub fn moves_camera(look: &Look) -> bool {
    CAMERA_KEYS.iter().any(|key| look.motion.contains_key(*key))
}

/// The view that the look's camera has at this time. What does not move stays as `view` has it.
pub fn view_at(look: &Look, mut view: Viewport, timecode: Timecode) -> Viewport {
    for (axis, key) in CAMERA_KEYS.into_iter().enumerate() {
        let Some(mut movement) = look.motion.get(key).cloned() else { continue };
        if axis < 2 {
            view.centre[axis] = Place::default().moved(movement.value(key, timecode, length(look)));
        } else {
            // A zoom looks steady if it doubles in equal times.
            for value in movement.values_mut() {
                *value = value.ln();
            }
            let height = movement.value(key, timecode, length(look)).exp();
            view.zoom =
                (f64::from(view.size[1]) / height).clamp(Viewport::FARTHEST_ZOOM, Viewport::CLOSEST_ZOOM);
        }
    }
    view
}

/// The seconds that the slowest of a look's spins, waves and keys takes to come round.
pub fn slowest_turn(look: &Look) -> Option<f64> {
    let of_movement = |movement: &Movement| match *movement {
        Movement::Keys(ref keys) if keys.len() > 1 => Some(length(look)),
        Movement::Wave { wave: Wave::Noise, seconds, .. } => Some(4.0 * seconds),
        Movement::Wave { seconds, .. } => Some(seconds),
        _ => None,
    };
    let of_spin = |stage: &Stage| match &stage.filter {
        Filter::Warp(warp) if stage.on && warp.spins() && !stage.motion.contains_key(SPIN) => {
            Some(360.0 / f64::from(warp.spin.abs()))
        }
        _ => None,
    };
    let spins = look.all_looks().flat_map(|look| &look.stages).filter_map(of_spin);
    let of_looks = (!look.later_looks.is_empty()).then(|| length(look));
    look.movements().filter_map(of_movement).chain(spins).chain(of_looks).reduce(f64::max)
}

/// Hastens or slows each spin and wave, and the keys, to come round a whole number of times in `seconds`.
pub fn fitted_to_loop(look: &Look, seconds: f64) -> Look {
    let mut fitted = look.clone();
    let old_length = length(look);
    let new_length = seconds / (seconds / old_length).round().max(1.0);
    // Rounded up, so that the loop's last instant is the end of the keys, and not their next start.
    fitted.seconds = (new_length as f32).next_up();
    for keyframe in &mut fitted.later_looks {
        keyframe.at *= new_length / old_length;
        keyframe.fade_seconds *= new_length / old_length;
    }
    fitted.change_all(|look| fit_movements(look, seconds, old_length, new_length));
    fitted
}

/// Fits one look's numbers to a loop of so many `seconds`, in which the keyframes take `new_length`.
fn fit_movements(fitted: &mut Look, seconds: f64, old_length: f64, new_length: f64) {
    let turns_of = |period: f64| (seconds / period).round().max(1.0);
    let stages = fitted.stages.iter_mut().flat_map(|stage| stage.motion.values_mut());
    for movement in fitted.motion.values_mut().chain(stages) {
        match movement {
            Movement::Keys(keys) => {
                for key in keys {
                    key.at *= new_length / old_length;
                }
            }
            Movement::Wave { seconds: period, turns, .. } => {
                let count = turns_of(*period);
                *turns = count as u32;
                *period = seconds / count;
            }
            Movement::Population { .. } => {}
        }
    }
    for Stage { filter, motion, .. } in &mut fitted.stages {
        let Filter::Warp(warp) = filter else { continue };
        if let Some(movement) = motion.get_mut(SPIN) {
            let mean = movement.mean(SPIN, seconds, new_length);
            let whole_turns = (mean * seconds / 360.0).round();
            let correction = whole_turns * 360.0 / seconds - mean;
            for value in movement.values_mut() {
                *value += correction;
            }
        } else if warp.spins() {
            let whole_turns = turns_of(360.0 / f64::from(warp.spin.abs()));
            let speed = (whole_turns * 360.0 / seconds) as f32;
            warp.spin = speed.copysign(warp.spin);
        }
    }
}
