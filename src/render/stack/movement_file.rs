//! A movement as a look file has it, and the checks on one that is read.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::choice::Choice;
use super::movement::{Easing, Key, Movement};

/// The fields of every kind of movement. Those that are present say which kind it is.
#[derive(Default, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a movement, such as { wave = \"sine\", from = 0, to = 1, seconds = 4 }"
)]
struct StoredMovement {
    keys: Option<Vec<StoredKey>>,
    wave: Option<String>,
    population: Option<Vec<f64>>,
    from: Option<f64>,
    to: Option<f64>,
    seconds: Option<f64>,
}

/// A key's time and value, and the name of its easing unless that is the usual one.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "write a key as [seconds, value] or [seconds, value, \"easing\"]")]
enum StoredKey {
    Smooth(f64, f64),
    Eased(f64, f64, String),
}

impl Serialize for Movement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredMovement::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Movement {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredMovement::deserialize(deserializer)?.try_into().map_err(D::Error::custom)
    }
}

impl From<Movement> for StoredMovement {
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

impl TryFrom<StoredMovement> for Movement {
    type Error = String;

    fn try_from(stored: StoredMovement) -> Result<Self, String> {
        let StoredMovement { keys, wave, population, from, to, seconds } = stored;
        match (keys, wave, population, from, to, seconds) {
            (Some(keys), None, None, None, None, None) => read_keys(keys),
            (None, Some(name), None, Some(from), Some(to), Some(seconds)) => {
                read_wave(&name, [from, to], seconds)
            }
            (None, None, Some(counts), Some(from), Some(to), None) => read_population(&counts, [from, to]),
            _ => {
                Err("give either keys; or wave, from, to and seconds; or population, from and to".to_owned())
            }
        }
    }
}

fn read_keys(stored: Vec<StoredKey>) -> Result<Movement, String> {
    let mut keys = Vec::new();
    for key in stored {
        keys.push(match key {
            StoredKey::Smooth(at, value) => Key { at, value, easing: Easing::Smooth },
            StoredKey::Eased(at, value, name) => Key { at, value, easing: choice_named(&name)? },
        });
    }
    let longest = Movement::LONGEST_SECONDS;
    let times_rise = keys.is_sorted_by(|a, b| a.at < b.at);
    let times_fit = keys.iter().all(|key| (0.0..=longest).contains(&key.at));
    if keys.is_empty() || !times_rise || !times_fit {
        return Err(format!("it needs one key or more, at rising times from 0 to {longest} seconds"));
    }
    Ok(Movement::Keys(keys))
}

fn read_wave(name: &str, ends: [f64; 2], seconds: f64) -> Result<Movement, String> {
    let wave = choice_named(name)?;
    let shortest = Movement::SHORTEST_WAVE;
    let longest = Movement::LONGEST_SECONDS;
    if !(shortest..=longest).contains(&seconds) {
        return Err(format!("a wave takes from {shortest} to {longest} seconds"));
    }
    Ok(Movement::wave(wave, ends, seconds))
}

fn read_population(counts: &[f64], ends: [f64; 2]) -> Result<Movement, String> {
    match *counts {
        [few, many] if 0.0 <= few && few < many && many.is_finite() => {
            Ok(Movement::Population { counts: [few, many], ends })
        }
        _ => Err("write the population as two counts, the smaller one first".to_owned()),
    }
}

fn choice_named<C: Choice>(name: &str) -> Result<C, String> {
    if let Some(&choice) = C::ALL.iter().find(|choice| choice.name() == name) {
        return Ok(choice);
    }
    let names: Vec<&str> = C::ALL.iter().map(|choice| choice.name()).collect();
    Err(format!("'{name:.40}' is not one of {}", names.join(", ")))
}
