//! The names, colours and icons that a rule gives its states.

use std::collections::BTreeMap;

use crate::life::State;

pub type Rgb = [u8; 3];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub names: BTreeMap<State, String>,
    pub colours: BTreeMap<State, Rgb>,
    /// A set for each size.
    pub icons: Vec<Icons>,
}

/// Black is transparent. If all else is grey, each icon takes the colour of its state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Icons {
    pub side: usize,
    /// A square for each state from 1 on, one below the other. The last serves all further states.
    pub pixels: Vec<Rgb>,
}

impl Style {
    /// A name and a colour for each state from 0 on.
    pub fn listing<'a>(states: impl IntoIterator<Item = (&'a str, Option<u32>)>) -> Self {
        let mut style = Self::default();
        for (state, (name, colour)) in (0..=State::MAX).zip(states) {
            style.names.insert(state, name.to_owned());
            style.colours.extend(colour.map(|hex| (state, [16, 8, 0].map(|shift| (hex >> shift) as u8))));
        }
        style
    }
}

impl Icons {
    /// `covers` is given a state and a point, from -1 to 1 across the cell.
    pub fn drawn(states: u16, covers: impl Fn(State, f32, f32) -> bool) -> Self {
        const SIDE: usize = 31;
        const SAMPLES: usize = 3;
        let along = |pixel: usize, sample: usize| {
            (2 * (SAMPLES * pixel + sample) + 1) as f32 / (SAMPLES * SIDE) as f32 - 1.0
        };
        let pixel = |index: usize| {
            let state = (1 + index / (SIDE * SIDE)) as State;
            let x = index % SIDE;
            let y = index / SIDE % SIDE;
            let is_covered =
                |sample: &usize| covers(state, along(x, sample % SAMPLES), along(y, sample / SAMPLES));
            [(255 * (0..SAMPLES * SAMPLES).filter(is_covered).count() / (SAMPLES * SAMPLES)) as u8; 3]
        };
        Self { side: SIDE, pixels: (0..SIDE * SIDE * usize::from(states - 1)).map(pixel).collect() }
    }

    pub fn of_state(&self, state: State) -> &[Rgb] {
        let area = self.side * self.side;
        &self.pixels[(area * (usize::from(state) - 1)).min(self.pixels.len() - area)..][..area]
    }

    pub fn is_grey(&self) -> bool {
        self.pixels.iter().all(|&[red, green, blue]| red == green && green == blue)
    }
}
