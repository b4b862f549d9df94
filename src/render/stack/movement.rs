//! How one number moves: through keys, as a wave, or with the population.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use super::choice::Choice;

/// By the key of the number that moves.
pub type Tracks = BTreeMap<String, Movement>;

/// The middle of the view in cells, and its height in cells, so that a film of any size shows the same.
pub const CAMERA: [&str; 3] = ["camera_x", "camera_y", "camera_height"];

/// All that a movement depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timecode {
    pub seconds: f64,
    pub population: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub enum Movement {
    /// At least one, in order of time.
    Keys(Vec<Key>),
    Wave {
        wave: Wave,
        ends: [f64; 2],
        seconds: f64,
        /// Noise repeats after so many times its `seconds`.
        turns: u32,
    },
    /// From one end to the other as the population goes from one count to the other.
    Population { counts: [f64; 2], ends: [f64; 2] },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub at: f64,
    pub value: f64,
    /// On the way to the next key.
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
    const NOISE_TURNS: u32 = 64;

    pub fn key(at: f64, value: f64) -> Self {
        Self::Keys(vec![Key { at, value, easing: Easing::Smooth }])
    }

    pub fn wave(wave: Wave, ends: [f64; 2], seconds: f64) -> Self {
        Self::Wave { wave, ends, seconds, turns: Self::NOISE_TURNS }
    }

    /// Keys start again after `length` seconds. Each `name` has a noise of its own.
    pub fn value(&self, name: &str, Timecode { seconds, population }: Timecode, length: f64) -> f64 {
        let ([from, to], share) = match *self {
            Self::Keys(ref keys) => {
                let time = within(seconds, length);
                let later = keys.partition_point(|key| key.at <= time);
                let before = keys[later.saturating_sub(1)];
                let Some(after) = keys.get(later).filter(|_| later > 0) else { return before.value };
                ([before.value, after.value], before.easing.of((time - before.at) / (after.at - before.at)))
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

    /// Its mean from the start up to `seconds`, for a number that is a rate.
    pub fn mean(&self, name: &str, seconds: f64, length: f64) -> f64 {
        const SAMPLES: u32 = 2048;
        let sum_to = |end: f64| {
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
        ((seconds / cycle).floor() * sum_to(cycle) + sum_to(seconds % cycle)) / seconds
    }

    /// Those that it runs between.
    pub fn values_mut(&mut self) -> Vec<&mut f64> {
        match self {
            Self::Keys(keys) => keys.iter_mut().map(|key| &mut key.value).collect(),
            Self::Wave { ends, .. } | Self::Population { ends, .. } => ends.iter_mut().collect(),
        }
    }

    pub fn keys(&self) -> &[Key] {
        if let Self::Keys(keys) = self { keys } else { &[] }
    }

    /// Adds a key, or changes the one that is there.
    pub fn set_key(&mut self, at: f64, value: f64) {
        let Self::Keys(keys) = self else { return *self = Self::key(at, value) };
        match keys.binary_search_by(|key| key.at.total_cmp(&at)) {
            Ok(place) => keys[place].value = value,
            Err(place) => keys.insert(place, Key { at, value, easing: Easing::Smooth }),
        }
    }
}

/// The time along keys that start again after `length`. The very end still belongs to the first pass.
pub fn within(seconds: f64, length: f64) -> f64 {
    if seconds <= length + 1e-9 { seconds } else { seconds % length }
}

/// From 0 to 1. Looks are shared, so this is the same on every machine and in every release.
fn noise(name: &str, number: u64) -> f64 {
    let seed = name.bytes().fold(number + 1, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    let stir = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (stir(stir(stir(seed))) >> 40) as f64 / f64::from(1 << 24)
}

/// A movement as a look file has it.
#[derive(Default, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a movement, such as { wave = \"sine\", from = 0, to = 1, seconds = 4 }"
)]
struct Stored {
    keys: Option<Vec<StoredKey>>,
    wave: Option<String>,
    population: Option<Vec<f64>>,
    from: Option<f64>,
    to: Option<f64>,
    seconds: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "write a key as [seconds, value] or [seconds, value, \"easing\"]")]
enum StoredKey {
    Smooth(f64, f64),
    Eased(f64, f64, String),
}

impl From<Movement> for Stored {
    fn from(movement: Movement) -> Self {
        let between = |[from, to]: [f64; 2]| Self { from: Some(from), to: Some(to), ..Self::default() };
        let stored = |Key { at, value, easing }: Key| match easing {
            Easing::Smooth => StoredKey::Smooth(at, value),
            _ => StoredKey::Eased(at, value, easing.name().to_owned()),
        };
        match movement {
            Movement::Keys(keys) => {
                Self { keys: Some(keys.into_iter().map(stored).collect()), ..Self::default() }
            }
            Movement::Wave { wave, ends, seconds, .. } => {
                Self { wave: Some(wave.name().to_owned()), seconds: Some(seconds), ..between(ends) }
            }
            Movement::Population { counts, ends } => {
                Self { population: Some(counts.into()), ..between(ends) }
            }
        }
    }
}

impl TryFrom<Stored> for Movement {
    type Error = String;

    fn try_from(Stored { keys, wave, population, from, to, seconds }: Stored) -> Result<Self, String> {
        let (shortest, longest) = (Self::SHORTEST_WAVE, Self::LONGEST_SECONDS);
        match (keys, wave, population, from, to, seconds) {
            (Some(keys), None, None, None, None, None) => {
                let key = |stored: StoredKey| match stored {
                    StoredKey::Smooth(at, value) => Ok(Key { at, value, easing: Easing::Smooth }),
                    StoredKey::Eased(at, value, name) => named(&name).map(|easing| Key { at, value, easing }),
                };
                let keys = keys.into_iter().map(key).collect::<Result<Vec<_>, String>>()?;
                let is_right = !keys.is_empty()
                    && keys.is_sorted_by(|a, b| a.at < b.at)
                    && keys.iter().all(|key| (0.0..=longest).contains(&key.at));
                is_right
                    .then_some(Self::Keys(keys))
                    .ok_or(format!("it needs one key or more, at rising times from 0 to {longest} seconds"))
            }
            (None, Some(name), None, Some(from), Some(to), Some(seconds)) => (shortest..=longest)
                .contains(&seconds)
                .then_some(Self::wave(named(&name)?, [from, to], seconds))
                .ok_or(format!("a wave takes from {shortest} to {longest} seconds")),
            (None, None, Some(counts), Some(from), Some(to), None) => match counts[..] {
                [few, many] if 0.0 <= few && few < many && many.is_finite() => {
                    Ok(Self::Population { counts: [few, many], ends: [from, to] })
                }
                _ => Err("write the population as two counts, the smaller one first".to_owned()),
            },
            _ => {
                Err("give either keys; or wave, from, to and seconds; or population, from and to".to_owned())
            }
        }
    }
}

fn named<C: Choice>(name: &str) -> Result<C, String> {
    let names = || C::ALL.iter().map(|choice| choice.name()).collect::<Vec<_>>().join(", ");
    let found = C::ALL.iter().find(|choice| choice.name() == name);
    found.copied().ok_or_else(|| format!("'{name:.40}' is not one of {}", names()))
}
