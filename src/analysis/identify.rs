//! Finds out whether a pattern is a still life, an oscillator or a spaceship.

use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasher as _, RandomState};

use anyhow::Result;
use serde::Serialize;

use crate::engine::{Backend, Cancel};
use crate::life::{Motion, Pattern, Point, Topology, grouped};
use crate::sim::{Snapshot, Universe};

/// Generations to try, unless told otherwise.
pub const LONGEST_SEARCH: u64 = 10_000;

/// What a pattern turns out to be, `after` so many generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Identity {
    Empty { after: u64 },
    StillLife { after: u64 },
    Oscillator { after: u64, period: u64 },
    Spaceship { after: u64, period: u64, displacement: [i64; 2] },
    Unknown { after: u64 },
}

pub fn identify(snapshot: &Snapshot, longest: u64, cancel: &Cancel) -> Result<Identity> {
    let mut universe = Universe::new(&Backend::default(), snapshot)?;
    let (hasher, mut seen) = (RandomState::new(), HashMap::new());
    // Equal cells have equal futures only at the same point of a rule that alternates.
    let phases = 1 + u64::from(snapshot.rule.transition.alternates());
    for generation in 0..=longest {
        let Some((shape, corner)) = shape_of(&mut universe)? else {
            return Ok(Identity::Empty { after: generation });
        };
        if let Some(after) = seen.insert(hasher.hash_one((&shape, generation % phases)), generation) {
            // Equal hashes are a hint; one more period is the proof.
            let (period, mut copy) =
                (generation - after, Universe::new(&Backend::default(), &universe.snapshot()?)?);
            copy.run(period.into(), cancel)?;
            if let Some((_, moved)) = shape_of(&mut copy)?.filter(|(again, _)| *again == shape) {
                return Ok(match displacement(corner, moved, snapshot.rule.topology) {
                    [0, 0] if period == 1 => Identity::StillLife { after },
                    [0, 0] => Identity::Oscillator { after, period },
                    displacement => Identity::Spaceship { after, period, displacement },
                });
            }
        }
        if universe.advance(1, cancel)? == 0 {
            return Ok(Identity::Unknown { after: generation });
        }
    }
    Ok(Identity::Unknown { after: longest })
}

/// The cells counted from their corner, and that corner. Across walls or twisted edges, place is part of the shape.
fn shape_of(universe: &mut Universe) -> Result<Option<(Pattern, Point)>> {
    let Some(bounds) = universe.stats()?.bounds else { return Ok(None) };
    let topology = universe.rule().topology;
    let [slides_x, slides_y] =
        topology.sides().map(|side| side == 0 || !(topology.is_walled() || topology.is_twisted()));
    let corner = Point::new(if slides_x { bounds.left } else { 0 }, if slides_y { bounds.top } else { 0 });
    Ok(Some((universe.read(bounds)?.translated(-corner.x, -corner.y), corner)))
}

/// On a torus, the short way round.
fn displacement(from: Point, to: Point, topology: Topology) -> [i64; 2] {
    // The grid is centred on the origin, so the step that lies on it is the shortest.
    let step = Point::new(to.x - from.x, to.y - from.y);
    let nearest = topology.cell_seen_at(step).unwrap_or(step);
    [nearest.x, nearest.y]
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generations =
            |count: u64| format!("{} generation{}", grouped(count), if count == 1 { "" } else { "s" });
        let (after, what) = match *self {
            Self::Unknown { after } => return write!(f, "Does not repeat within {}", generations(after)),
            Self::Empty { after: 0 } => return f.write_str("Nothing lives here"),
            Self::Empty { after } => return write!(f, "Dies out after {}", generations(after)),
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
            ("B3/S23", "bo2bo$o$o3bo$4o!", "Spaceship, c/2 orthogonal, period 4"),
            ("B3/S23", "b2o$2o$bo!", "Does not repeat within 200 generations"),
        ] {
            let text = format!("x = 3, y = 3, rule = {rule}\n{cells}");
            let file = crate::formats::read(text.as_bytes(), None).unwrap().pattern;
            let start = Snapshot::of_cells(file.rule, file.generation, file.cells);
            assert_eq!(identify(&start, 200, &Cancel::default()).unwrap().to_string(), wanted);
        }
    }
}
