//! The numbers of a look that move, and what the look is at one time.

use std::ops::RangeInclusive;

use super::look::{Look, Stage};
use super::movement::{CAMERA, Movement, Timecode, Tracks, Wave};
use super::setting::{Constant, Scale, Setting, Settings as _, Value};
use super::stages::Filter;
use crate::picture::{Place, Viewport};

const CAMERA_LABELS: [&str; 3] = ["Camera across", "Camera down", "Camera height"];
pub const SPIN: &str = "spin";

/// A number that moves.
pub struct Track<'a> {
    /// The place of its stage, if it has one.
    pub stage: Option<usize>,
    pub key: &'a str,
    pub title: String,
    pub range: RangeInclusive<f64>,
    pub movement: &'a mut Movement,
}

/// Those of a look's bypassed stages too. Fails for a movement that no number can follow.
pub fn tracks(look: &mut Look) -> Result<Vec<Track<'_>>, String> {
    const FAR: f64 = 1e15;
    let mut own = numbers(look.theme.settings().into_iter().chain(look.cells.settings()));
    own.extend((0..3).map(|n| (CAMERA[n], CAMERA_LABELS[n], if n < 2 { -FAR..=FAR } else { 1.0..=FAR })));
    let mut parts = vec![(None, None, own, &mut look.motion)];
    for (place, stage) in look.stages.iter_mut().enumerate() {
        parts.push((
            Some(place),
            Some(stage.filter.effect().kind()),
            numbers(stage.settings()),
            &mut stage.motion,
        ));
    }
    let mut found = Vec::new();
    for (stage, kind, numbers, motion) in parts {
        for (key, movement) in motion {
            let name =
                format!("{}motion.{key:.40}", kind.map(|kind| format!("{}.", kind.name)).unwrap_or_default());
            let (label, range) = match numbers.iter().find(|number| number.0 == key) {
                Some((_, label, range)) => (*label, range.clone()),
                // A kernel's constants are known only once it is read.
                None if kind.is_some_and(|kind| kind.name == "kernel") => (key.as_str(), -FAR..=FAR),
                None => {
                    let keys: Vec<&str> = numbers.iter().map(|number| number.0).collect();
                    return Err(format!("unknown setting `{name}`; expected one of {}", keys.join(", ")));
                }
            };
            if let Some(value) = movement.values_mut().into_iter().find(|value| !range.contains(&**value)) {
                return Err(format!(
                    "{name} reaches {value}, and must be from {} to {}",
                    range.start(),
                    range.end()
                ));
            }
            if key == SPIN && matches!(movement, Movement::Population { .. }) {
                return Err(format!("{name} cannot follow the population; move the angle instead"));
            }
            let title =
                kind.map_or(label.to_owned(), |kind| format!("{} {}", kind.title, label.to_lowercase()));
            found.push(Track { stage, key, title, range, movement });
        }
    }
    Ok(found)
}

fn numbers<'a>(
    settings: impl IntoIterator<Item = Setting<'a>>,
) -> Vec<(&'static str, &'static str, RangeInclusive<f64>)> {
    let number = |setting: Setting<'_>| match setting.value {
        Value::Number(_, scale) => Some((setting.key, setting.label, Scale::wide_range(&scale))),
        _ => None,
    };
    settings.into_iter().filter_map(number).collect()
}

pub fn has_keys(look: &Look) -> bool {
    look.movements().any(|movement| movement.keys().len() > 1)
}

pub fn reads_population(look: &Look) -> bool {
    look.movements().any(|movement| matches!(movement, Movement::Population { .. }))
}

/// The seconds after which the keys start again.
pub fn length(look: &Look) -> f64 {
    let all = look.motion.values().chain(look.stages.iter().flat_map(|stage| stage.motion.values()));
    all.filter_map(|movement| movement.keys().last())
        .fold(look.seconds.into(), |length, key| key.at.max(length))
}

/// The look with each number that moves where it is at this time. It keeps its movements.
pub fn look_at(look: &Look, timecode: Timecode) -> Look {
    let length = length(look);
    with_values(look, |key, movement| match key {
        // A warp turns by its spin times the time.
        SPIN => movement.mean(key, timecode.seconds, length) as f32,
        _ => movement.value(key, timecode, length) as f32,
    })
}

/// With each number that moves as high as it gets, and so with its longest trails and echoes.
pub fn at_greatest(look: &Look) -> Look {
    with_values(look, |_, movement| {
        movement.clone().values_mut().into_iter().fold(f32::MIN, |most, value| most.max(*value as f32))
    })
}

fn with_values(look: &Look, value: impl Fn(&str, &Movement) -> f32) -> Look {
    let mut moved = look.clone();
    let set = |settings: Vec<Setting<'_>>, motion: &Tracks| {
        for setting in settings {
            if let (Value::Number(number, _), Some(movement)) = (setting.value, motion.get(setting.key)) {
                *number = value(setting.key, movement);
            }
        }
    };
    set(moved.theme.settings(), &look.motion);
    set(moved.cells.settings(), &look.motion);
    for (stage, Stage { motion, .. }) in moved.stages.iter_mut().zip(&look.stages) {
        set(stage.settings(), motion);
        if let Filter::Kernel(kernel) = &mut stage.filter {
            let constants =
                motion.iter().map(|(key, movement)| (key.clone(), Constant::Number(value(key, movement))));
            kernel.values.extend(constants.filter(|(key, _)| key != "mix"));
        }
    }
    moved
}

/// Where the camera's numbers stand for a view.
pub fn camera_of(view: &Viewport) -> [f64; 3] {
    let [x, y] = view.centre.map(|place| place.minus(Place::default()).clamp(-1e15, 1e15));
    [x, y, (f64::from(view.size[1]) / view.zoom).clamp(1.0, 1e15)]
}

pub fn moves_camera(look: &Look) -> bool {
    CAMERA.iter().any(|key| look.motion.contains_key(*key))
}

/// What does not move stays as `view` has it.
pub fn view_at(look: &Look, mut view: Viewport, timecode: Timecode) -> Viewport {
    for (axis, key) in CAMERA.into_iter().enumerate() {
        let Some(mut movement) = look.motion.get(key).cloned() else { continue };
        if axis < 2 {
            view.centre[axis] = Place::default().moved(movement.value(key, timecode, length(look)));
        } else {
            // A zoom looks steady if it doubles in equal times.
            movement.values_mut().into_iter().for_each(|value| *value = value.ln());
            let height = movement.value(key, timecode, length(look)).exp();
            view.zoom =
                (f64::from(view.size[1]) / height).clamp(Viewport::FARTHEST_ZOOM, Viewport::CLOSEST_ZOOM);
        }
    }
    view
}

/// The seconds that the slowest of its spins, waves and keys takes to come round.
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
    look.movements().filter_map(of_movement).chain(look.stages.iter().filter_map(of_spin)).reduce(f64::max)
}

/// Hastens or slows each spin and wave, and the keys, to come round a whole number of times in `seconds`.
pub fn fitted_to_loop(look: &Look, seconds: f64) -> Look {
    let turns_of = |period: f64| (seconds / period).round().max(1.0);
    let (mut fitted, old_length) = (look.clone(), length(look));
    let new_length = seconds / turns_of(old_length);
    // Rounded up, so that the loop's last instant is the end of the keys, and not their next start.
    fitted.seconds = (new_length as f32).next_up();
    let stages = fitted.stages.iter_mut().flat_map(|stage| stage.motion.values_mut());
    for movement in fitted.motion.values_mut().chain(stages) {
        match movement {
            Movement::Keys(keys) => keys.iter_mut().for_each(|key| key.at *= new_length / old_length),
            Movement::Wave { seconds: period, turns, .. } => {
                (*turns, *period) = (turns_of(*period) as u32, seconds / turns_of(*period));
            }
            Movement::Population { .. } => {}
        }
    }
    for Stage { filter, motion, .. } in &mut fitted.stages {
        let Filter::Warp(warp) = filter else { continue };
        if let Some(movement) = motion.get_mut(SPIN) {
            let mean = movement.mean(SPIN, seconds, new_length);
            let more = (mean * seconds / 360.0).round() * 360.0 / seconds - mean;
            movement.values_mut().into_iter().for_each(|value| *value += more);
        } else if warp.spins() {
            warp.spin =
                ((turns_of(360.0 / f64::from(warp.spin.abs())) * 360.0 / seconds) as f32).copysign(warp.spin);
        }
    }
    fitted
}
