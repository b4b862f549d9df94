//! Lists the numbers of a look that move, and checks their movements.

use std::ops::RangeInclusive;

use super::effect::StageKind;
use super::look::Look;
use super::motion::{FARTHEST_VALUE, SPIN};
use super::movement::{CAMERA_KEYS, Movement, Tracks};
use super::setting::{HasSettings as _, Setting, Value};

const ANY_VALUE: RangeInclusive<f64> = -FARTHEST_VALUE..=FARTHEST_VALUE;

/// A number that moves, with its movement borrowed for editing.
pub struct Track<'a> {
    /// The place of its stage, if it has one.
    pub stage: Option<usize>,
    pub key: &'a str,
    /// The name in the panel.
    pub title: String,
    pub range: RangeInclusive<f64>,
    pub movement: &'a mut Movement,
}

impl Track<'_> {
    pub fn is_camera(&self) -> bool {
        self.stage.is_none() && CAMERA_KEYS.contains(&self.key)
    }
}

/// A number that may be given a movement.
struct MovableNumber {
    key: &'static str,
    label: &'static str,
    range: RangeInclusive<f64>,
}

/// What a set of movements belongs to: the look itself, or one of its stages.
struct MotionOwner {
    /// The place and the kind of the stage.
    stage: Option<(usize, &'static StageKind)>,
    numbers: Vec<MovableNumber>,
}

/// Every number of a look that moves, in bypassed stages too. Fails for a movement that no number can follow.
pub fn tracks(look: &mut Look) -> Result<Vec<Track<'_>>, String> {
    let mut numbers = numbers_among(look.theme.settings());
    numbers.extend(numbers_among(look.cells.settings()));
    let [across, down, height] = CAMERA_KEYS;
    numbers.extend([
        MovableNumber { key: across, label: "Camera across", range: ANY_VALUE },
        MovableNumber { key: down, label: "Camera down", range: ANY_VALUE },
        MovableNumber { key: height, label: "Camera height", range: 1.0..=FARTHEST_VALUE },
    ]);
    let mut tracks = MotionOwner { stage: None, numbers }.tracks(&mut look.motion)?;
    for (place, stage) in look.stages.iter_mut().enumerate() {
        let kind = stage.filter.effect().kind();
        let owner = MotionOwner { stage: Some((place, kind)), numbers: numbers_among(stage.settings()) };
        tracks.extend(owner.tracks(&mut stage.motion)?);
    }
    Ok(tracks)
}

fn numbers_among(settings: Vec<Setting<'_>>) -> Vec<MovableNumber> {
    let mut numbers = Vec::new();
    for Setting { key, label, value, .. } in settings {
        if let Value::Number(_, scale) = value {
            numbers.push(MovableNumber { key, label, range: scale.wide_range() });
        }
    }
    numbers
}

impl MotionOwner {
    fn tracks<'a>(&self, motion: &'a mut Tracks) -> Result<Vec<Track<'a>>, String> {
        motion.iter_mut().map(|(key, movement)| self.track(key, movement)).collect()
    }

    fn track<'a>(&self, key: &'a str, movement: &'a mut Movement) -> Result<Track<'a>, String> {
        let kind = self.stage.map(|(_, kind)| kind);
        let name = match kind {
            Some(kind) => format!("{}.motion.{key:.40}", kind.name),
            None => format!("motion.{key:.40}"),
        };
        let (label, range) = match self.numbers.iter().find(|number| number.key == key) {
            Some(number) => (number.label, number.range.clone()),
            // A kernel's constants are known only once it is read.
            None if kind.is_some_and(|kind| kind.name == "kernel") => (key, ANY_VALUE),
            None => {
                let keys: Vec<&str> = self.numbers.iter().map(|number| number.key).collect();
                return Err(format!("unknown setting `{name}`; expected one of {}", keys.join(", ")));
            }
        };
        for value in movement.values_mut() {
            if !range.contains(value) {
                return Err(format!(
                    "{name} reaches {value}, and must be from {} to {}",
                    range.start(),
                    range.end()
                ));
            }
        }
        if key == SPIN && matches!(movement, Movement::Population { .. }) {
            return Err(format!("{name} cannot follow the population; move the angle instead"));
        }
        let title = match kind {
            Some(kind) => format!("{} {}", kind.title, label.to_lowercase()),
            None => label.to_owned(),
        };
        Ok(Track { stage: self.stage.map(|(place, _)| place), key, title, range, movement })
    }
}
