//! How one number moves: through keys, as a wave, or with the population.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use strum::{EnumMessage, IntoStaticStr, VariantArray};

use super::choice::Choice;

/// The movements of a look or of a stage, by the key of the number that moves.
pub type Tracks = BTreeMap<String, Movement>;

/// The keys of the camera's numbers: the middle of the view and its height. They are in cells, so that a film of
/// any size shows the same.
pub const CAMERA_KEYS: [&str; 3] = ["camera_x", "camera_y", "camera_height"];

/// All that a movement depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timecode {
    /// The time on the look's clock.
    pub seconds: f64,
    pub population: f64,
}

/// How one number changes as the cells run.
///
/// Its value depends only on a `Timecode`, never on earlier frames, so any frame of a film can be drawn alone. It
/// knows nothing of the number's range; `motion::tracks` checks that.
#[derive(Clone, Debug, PartialEq)]
pub enum Movement {
    /// At least one key, in order of time.
    Keys(Vec<Key>),
    /// Between two values, again and again.
    Wave {
        wave: Wave,
        ends: [f64; 2],
        /// The wave's period.
        seconds: f64,
        /// Noise repeats after so many times its `seconds`.
        turns: u32,
    },
    /// From one end to the other as the population goes from one count to the other.
    Population { counts: [f64; 2], ends: [f64; 2] },
}

/// The value that a number has at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// The time, in seconds.
    pub at: f64,
    pub value: f64,
    /// How the number goes on to the next key.
    pub easing: Easing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Easing {
    /// Starts and ends gently
    Smooth,
    /// Keeps one speed
    Linear,
    /// Starts gently
    In,
    /// Ends gently
    Out,
    /// Stays until the next key
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Wave {
    /// Swings there and back
    Sine,
    /// Rises steadily, and starts again
    Saw,
    /// Wanders
    Noise,
}

impl Choice for Easing {}
impl Choice for Wave {}

impl Easing {
    /// The share of the way that is done after this share of the time.
    fn of(self, share: f64) -> f64 {
        match self {
            Self::Smooth => share * share * (3.0 - 2.0 * share),
            Self::Linear => share,
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
            Self::Hold => 0.0,
        }
    }
}

impl Movement {
    pub const LONGEST_SECONDS: f64 = 3600.0;
    pub const SHORTEST_WAVE: f64 = 0.05;
    /// Two times that are no further apart than this, in seconds, count as the same.
    pub const TIME_TOLERANCE: f64 = 1e-6;
    const NOISE_TURNS: u32 = 64;

    /// A movement of one key.
    pub fn key(at: f64, value: f64) -> Self {
        Self::Keys(vec![Key { at, value, easing: Easing::Smooth }])
    }

    pub fn wave(wave: Wave, ends: [f64; 2], seconds: f64) -> Self {
        Self::Wave { wave, ends, seconds, turns: Self::NOISE_TURNS }
    }

    /// The value at this time. Keys start again after `length` seconds, and each `name` has a noise of its own.
    pub fn value(&self, name: &str, Timecode { seconds, population }: Timecode, length: f64) -> f64 {
        let ([from, to], share) = match *self {
            Self::Keys(ref keys) => {
                let time = within(seconds, length);
                let passed = keys.partition_point(|key| key.at <= time);
                let before = keys[passed.saturating_sub(1)];
                // The value stands still before the first key and after the last.
                if passed == 0 || passed == keys.len() {
                    return before.value;
                }
                let after = keys[passed];
                let share_of_time = (time - before.at) / (after.at - before.at);
                ([before.value, after.value], before.easing.of(share_of_time))
            }
            Self::Wave { wave, ends, seconds: period, turns } => {
                // Without the nudge, rounding could leave a saw at its top as a turn ends.
                let phase = seconds / period + 1e-9;
                let share = match wave {
                    Wave::Sine => 0.5 - 0.5 * (TAU * phase).cos(),
                    Wave::Saw => phase.fract(),
                    Wave::Noise => {
                        let [first, second] =
                            [0, 1].map(|n| noise(name, (phase as u64 + n) % u64::from(turns)));
                        first + (second - first) * Easing::Smooth.of(phase.fract())
                    }
                };
                (ends, share)
            }
            Self::Population { counts: [few, many], ends } => {
                (ends, ((population - few) / (many - few)).clamp(0.0, 1.0))
            }
        };
        from + (to - from) * share
    }

    /// The mean value from the start up to `seconds`, for a number that is a rate.
    pub fn mean(&self, name: &str, seconds: f64, length: f64) -> f64 {
        const SAMPLES: u32 = 2048;
        let integral_to = |end: f64| {
            let at = |n: u32| Timecode {
                seconds: end * (f64::from(n) + 0.5) / f64::from(SAMPLES),
                population: 0.0,
            };
            (0..SAMPLES).map(|n| self.value(name, at(n), length)).sum::<f64>() * end / f64::from(SAMPLES)
        };
        let cycle = match *self {
            Self::Wave { wave: Wave::Noise, seconds, turns, .. } => seconds * f64::from(turns),
            Self::Wave { seconds, .. } => seconds,
            _ => length,
        };
        let seconds = seconds.max(1e-6);
        let whole_cycles = (seconds / cycle).floor();
        (whole_cycles * integral_to(cycle) + integral_to(seconds % cycle)) / seconds
    }

    /// The values that the movement runs between.
    pub fn values_mut(&mut self) -> Vec<&mut f64> {
        match self {
            Self::Keys(keys) => keys.iter_mut().map(|key| &mut key.value).collect(),
            Self::Wave { ends, .. } | Self::Population { ends, .. } => ends.iter_mut().collect(),
        }
    }

    pub fn keys(&self) -> &[Key] {
        if let Self::Keys(keys) = self { keys } else { &[] }
    }

    /// Adds a key, or changes the one that is there. Any other kind of movement is replaced by that key.
    pub fn set_key(&mut self, at: f64, value: f64) {
        let Self::Keys(keys) = self else {
            *self = Self::key(at, value);
            return;
        };
        match keys.binary_search_by(|key| key.at.total_cmp(&at)) {
            Ok(place) => keys[place].value = value,
            Err(place) => keys.insert(place, Key { at, value, easing: Easing::Smooth }),
        }
    }
}

/// The time along keys that start again after `length`. The very end still belongs to the first pass.
pub fn within(seconds: f64, length: f64) -> f64 {
    // A look keeps its length in single precision.
    let end = length * (1.0 + f64::from(f32::EPSILON));
    if seconds <= end { seconds } else { seconds % length }
}

/// A random number from 0 to 1. Looks are shared, so it is the same on every machine and in every release.
fn noise(name: &str, number: u64) -> f64 {
    let seed = name.bytes().fold(number + 1, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    let stir = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (stir(stir(stir(seed))) >> 40) as f64 / f64::from(1 << 24)
}
