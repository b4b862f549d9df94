//! Finds out whether a pattern is a still life, an oscillator or a spaceship.

use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasher as _, RandomState};

use anyhow::Result;
use serde::Serialize;

use super::shape::{displacement, shape_of};
use crate::engine::{Backend, Cancel};
use crate::life::{Motion, Rect, Rule, grouped};
use crate::sim::{Snapshot, Universe};
use crate::task::Control;

/// Generations to try, unless told otherwise.
pub const LONGEST_SEARCH: u128 = 10_000;
/// A hash is kept of each generation, so no more than these are compared.
const MAX_COMPARED: u128 = 1 << 24;

/// What a pattern turns out to be, `after` so many generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Identity {
    Empty {
        after: u128,
    },
    StillLife {
        after: u128,
    },
    Oscillator {
        after: u128,
        period: u64,
    },
    Spaceship {
        after: u128,
        period: u64,
        displacement: [i64; 2],
    },
    /// For a gun or a puffer, `after` is the generation from which its growth is steady.
    Gun {
        after: u128,
        period: u64,
    },
    Puffer {
        after: u128,
        period: u64,
        displacement: [i64; 2],
        /// Whether it leaves only ships behind.
        is_rake: bool,
    },
    /// Nothing was found in the generations that were tried.
    Unknown {
        after: u128,
    },
}

impl Identity {
    /// The generations until all of its cells repeat, and their period.
    pub(super) fn repeat(self) -> Option<(u128, u64)> {
        match self {
            Self::StillLife { after } => Some((after, 1)),
            Self::Oscillator { after, period } | Self::Spaceship { after, period, .. } => {
                Some((after, period))
            }
            _ => None,
        }
    }
}

/// Steps a copy for at most `longest` generations, until it dies out or has a shape that it has had before.
pub fn find_repeat(
    snapshot: &Snapshot,
    backend: &Backend,
    longest: u128,
    control: &Control,
) -> Result<Identity> {
    let longest = longest.min(MAX_COMPARED);
    let cancel = &control.cancel;
    let mut universe = Universe::new(backend, snapshot)?;
    let hasher = RandomState::new();
    let mut last_seen_at: HashMap<u64, u32> = HashMap::new();
    // Equal cells have equal futures only at the same point of a rule that alternates.
    let phases = 1 + u128::from(snapshot.rule.transition.alternates());
    for generation in 0..=longest {
        let shape = shape_of(&universe.read(Rect::EVERYWHERE)?, snapshot.rule.topology);
        if shape.is_empty() && !snapshot.rule.transition.stirs_empty_space() {
            return Ok(Identity::Empty { after: generation });
        }
        let hash = hasher.hash_one((&shape, generation % phases));
        let earlier = last_seen_at.insert(hash, generation as u32);
        if let Some(earlier) = earlier {
            let interval = generation as u64 - u64::from(earlier);
            if let Some(identity) = confirm(&mut universe, earlier.into(), interval, cancel)? {
                return Ok(identity);
            }
        }
        control.set_progress(generation as f32 / longest as f32);
        let passed = universe.advance(1, cancel)?;
        if passed == 0 || cancel.is_set() {
            return Ok(Identity::Unknown { after: generation });
        }
    }
    Ok(Identity::Unknown { after: longest })
}

/// Proves on a copy that the shape comes back after `step` generations, of which equal hashes are only a hint. The
/// period is the first multiple of `step` in which the move is a true motion.
fn confirm(universe: &mut Universe, after: u128, step: u64, cancel: &Cancel) -> Result<Option<Identity>> {
    let Rule { transition, topology } = universe.rule().clone();
    let start = universe.read(Rect::EVERYWHERE)?;
    let snapshot = universe.snapshot()?;
    let mut copy = Universe::new(universe.backend(), &snapshot)?;
    let mut period = 0;
    loop {
        copy.run(step.into(), cancel)?;
        period += step;
        let cells = copy.read(Rect::EVERYWHERE)?;
        if cancel.is_set() || shape_of(&cells, topology) != shape_of(&start, topology) {
            return Ok(None);
        }
        let displacement = displacement(&start, &cells, topology);
        // Twins half a torus apart may swap phases, which is no motion: nothing outruns light.
        let is_possible =
            displacement.iter().all(|cells| cells.unsigned_abs() <= period * u64::from(transition.range()));
        if is_possible && transition.is_alike_after_shift(displacement) {
            return Ok(Some(match displacement {
                [0, 0] if period == 1 => Identity::StillLife { after },
                [0, 0] => Identity::Oscillator { after, period },
                _ => Identity::Spaceship { after, period, displacement },
            }));
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generations =
            |count: u128| format!("{} generation{}", grouped(count), if count == 1 { "" } else { "s" });
        let (after, what) = match *self {
            Self::Unknown { after } => return write!(f, "Does not repeat within {}", generations(after)),
            Self::Empty { after: 0 } => return f.write_str("Nothing lives here"),
            Self::Empty { after } => return write!(f, "Dies out after {}", generations(after)),
            Self::Gun { period, .. } => return write!(f, "Gun, period {period}"),
            Self::Puffer { period, displacement: [dx, dy], is_rake, .. } => {
                let kind = if is_rake { "Rake" } else { "Puffer" };
                return write!(f, "{kind}, {}, period {period}", Motion::new(dx, dy, period).speed());
            }
            Self::StillLife { after } => (after, "Still life".to_owned()),
            Self::Oscillator { after, period } => (after, format!("Oscillator, period {period}")),
            Self::Spaceship { after, period, displacement: [dx, dy] } => {
                (after, format!("Spaceship, {}, period {period}", Motion::new(dx, dy, period).speed()))
            }
        };
        if after == 0 { f.write_str(&what) } else { write!(f, "{what}, after {}", generations(after)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Generation, Pattern};

    fn identified(start: &Snapshot) -> Identity {
        find_repeat(start, &Backend::default(), 200, &Control::default()).unwrap()
    }

    #[test]
    fn well_known_patterns_are_named() {
        for (rule, cells, wanted) in [
            ("B3/S23", "!", "Nothing lives here"),
            ("B3/S23", "2o!", "Dies out after 1 generation"),
            ("B3/S23", "2o$2o!", "Still life"),
            ("B3/S23", "2o$o!", "Still life, after 1 generation"),
            ("B3/S23", "3o!", "Oscillator, period 2"),
            ("B3/S23", "3o$bo!", "Oscillator, period 2, after 9 generations"),
            ("B3/S23", "bo$2bo$3o!", "Spaceship, c/4 diagonal, period 4"),
            ("B3/S23:T20,20", "bo$2bo$3o!", "Spaceship, c/4 diagonal, period 4"),
            ("B3/S23:T20,20", "bo9bo$2bo9bo$3o7b3o!", "Spaceship, c/4 diagonal, period 4"),
            ("B3/S23:T20,20", "bo$bo8b3o$bo!", "Oscillator, period 2"),
            ("B3/S23:T20,6", "20o2$20o2$20o!", "Still life"),
            ("/2/3:T20,9", "2A$2B!", "Spaceship, c orthogonal, period 1"),
            ("B3/S23", "bo2bo$o$o3bo$4o!", "Spaceship, c/2 orthogonal, period 4"),
            ("B3/S23", "b2o$2o$bo!", "Does not repeat within 200 generations"),
        ] {
            let text = format!("x = 20, y = 6, rule = {rule}\n{cells}");
            let file = crate::formats::read(text.as_bytes(), None).unwrap().pattern;
            let start = Snapshot::of_cells(file.rule, file.generation, file.cells);
            assert_eq!(identified(&start).to_string(), wanted, "{rule} {cells}");
        }
    }

    #[test]
    fn a_glider_is_known_at_every_place_on_a_grid_with_seams() {
        for grid in ["T20,20", "T12+5,9", "T9,12-4", "T0,8", "T8,0"] {
            let rule: Rule = format!("B3/S23:{grid}").parse().unwrap();
            for corner in Rect::centred(20, 20).points() {
                let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
                let cells: Pattern = glider
                    .map(|(x, y)| rule.topology.cell_seen_at(corner.offset(x, y)).unwrap())
                    .into_iter()
                    .collect();
                assert_eq!(
                    identified(&Snapshot::of_cells(rule.clone(), Generation(0), cells)),
                    Identity::Spaceship { after: 0, period: 4, displacement: [1, 1] },
                    "{grid} at {corner:?}"
                );
            }
        }
    }
}
