//! Colours along a line.

use serde::{Deserialize, Serialize};

use super::Colour;

/// Colours at positions from 0 to 1, in order, which are blended in Lab. Beyond its ends, the gradient is flat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Gradient {
    pub stops: Vec<(f32, Colour)>,
}

impl Gradient {
    pub const MOST_STOPS: usize = 16;

    /// Spaces colours, each written `0xrrggbb`, evenly from 0 to 1.
    pub fn even(colours: &[u32]) -> Self {
        let last = (colours.len() - 1).max(1) as f32;
        let stops = colours.iter().enumerate().map(|(index, &hex)| (index as f32 / last, Colour::hex(hex)));
        Self { stops: stops.collect() }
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
            (Some(&(start, from)), Some(&(end, to))) => from.towards(to, (position - start) / (end - start)),
            (Some(&(_, colour)), None) | (None, Some(&(_, colour))) => colour,
            (None, None) => Colour::default(),
        }
    }

    pub fn is_flat(&self) -> bool {
        self.stops.windows(2).all(|pair| pair[0].1 == pair[1].1)
    }
}
