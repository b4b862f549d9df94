//! Colours along a line.

use serde::{Deserialize, Serialize};

use super::Colour;

/// Stops in order of their position, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Gradient {
    pub stops: Vec<(f32, Colour)>,
}

impl Gradient {
    pub const MOST_STOPS: usize = 16;

    pub fn even(colours: &[u32]) -> Self {
        let last = (colours.len() - 1).max(1) as f32;
        Self {
            stops: colours.iter().enumerate().map(|(n, &hex)| (n as f32 / last, Colour::hex(hex))).collect(),
        }
    }

    pub fn check(&self) -> Result<(), String> {
        let positions = || self.stops.iter().map(|stop| stop.0);
        let is_in_order = positions().is_sorted() && positions().all(|at| (0.0..=1.0).contains(&at));
        if is_in_order && (1..=Self::MOST_STOPS).contains(&self.stops.len()) {
            return Ok(());
        }
        Err(format!("needs 1 to {} stops, in order from 0 to 1", Self::MOST_STOPS))
    }

    pub fn at(&self, position: f32) -> Colour {
        let (before, after) = self.stops.split_at(self.stops.partition_point(|stop| stop.0 <= position));
        match (before.last(), after.first()) {
            (Some(from), Some(to)) => from.1.towards(to.1, (position - from.0) / (to.0 - from.0)),
            (from, to) => from.or(to).map_or(Colour::default(), |stop| stop.1),
        }
    }

    pub fn is_flat(&self) -> bool {
        self.stops.windows(2).all(|pair| pair[0].1 == pair[1].1)
    }
}
