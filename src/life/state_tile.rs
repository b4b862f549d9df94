//! One tile of a pattern, with the states of its cells.

use super::{Blend, DEAD, LIVE, State, StateMap, Tile};

/// The states of 64 by 64 cells, as bit planes laid out like those of a `Pattern`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateTile {
    /// The cells that are not dead.
    pub filled: Tile,
    /// Each bit of a filled cell's state less one, from the lowest. Those left out are clear.
    pub ages: Vec<Tile>,
}

impl From<Tile> for StateTile {
    fn from(filled: Tile) -> Self {
        Self { filled, ages: Vec::new() }
    }
}

impl StateTile {
    /// The plane of one bit of the age, which is empty if the tile does not keep it.
    pub fn age(&self, bit: usize) -> &Tile {
        self.ages.get(bit).unwrap_or(&[0; _])
    }

    #[inline]
    pub fn get(&self, column: usize, row: usize) -> State {
        let bit = |plane: &Tile| (plane[row] >> column & 1) as State;
        bit(&self.filled) + self.ages.iter().rev().fold(0, |age, plane| age << 1 | bit(plane))
    }

    #[inline]
    pub fn set(&mut self, column: usize, row: usize, state: State) {
        let put = |plane: &mut Tile, is_set: bool| {
            plane[row] = plane[row] & !(1 << column) | u64::from(is_set) << column;
        };
        put(&mut self.filled, state != DEAD);
        let age = state.saturating_sub(LIVE);
        while usize::from(age) >> self.ages.len() != 0 {
            self.ages.push([0; _]);
        }
        for (bit, plane) in self.ages.iter_mut().enumerate() {
            put(plane, age >> bit & 1 == 1);
        }
    }

    /// Makes a tile plane by plane. `plane` is given the same plane of each of `tiles`.
    pub fn combined<const N: usize>(tiles: [&Self; N], plane: impl Fn([&Tile; N]) -> Tile) -> Self {
        let bits = tiles.iter().map(|tile| tile.ages.len()).max().unwrap_or(0);
        Self {
            filled: plane(tiles.map(|tile| &tile.filled)),
            ages: (0..bits).map(|bit| plane(tiles.map(|tile| tile.age(bit)))).collect(),
        }
    }

    /// Clears the cells that are not in `kept`.
    pub fn masked(&self, kept: &Tile) -> Self {
        Self::combined([self], |[plane]| std::array::from_fn(|row| plane[row] & kept[row]))
    }

    /// Lays `cells` over this tile. Where one of them is added, it keeps its state.
    pub fn blended(&self, cells: &Self, blend: Blend) -> Self {
        Self::combined([self, cells], |[old, new]| {
            std::array::from_fn(|row| {
                let untouched = old[row] & !cells.filled[row];
                let added = new[row] & blend.apply(self.filled[row], cells.filled[row]);
                untouched | added
            })
        })
    }

    /// The same places, with each state replaced by its entry in `map`. Dead cells stay dead.
    pub fn mapped(&self, map: &StateMap) -> Self {
        let mut mapped = Self::from([0; _]);
        let age_count = (1 << self.ages.len()).min(usize::from(State::MAX));
        for age in 0..age_count {
            if let Some(new_age) = map[age + 1].checked_sub(LIVE) {
                mapped.add_with_age(&self.cells_of_age(age), new_age);
            }
        }
        mapped
    }

    fn cells_of_age(&self, age: usize) -> Tile {
        let mut cells = self.filled;
        for (bit, plane) in self.ages.iter().enumerate() {
            let is_set = age >> bit & 1 == 1;
            cells = std::array::from_fn(|row| cells[row] & if is_set { plane[row] } else { !plane[row] });
        }
        cells
    }

    /// The cells must be dead so far.
    fn add_with_age(&mut self, cells: &Tile, age: State) {
        let add_to = |plane: &mut Tile| *plane = std::array::from_fn(|row| plane[row] | cells[row]);
        let planes = (State::BITS - age.leading_zeros()) as usize;
        self.ages.resize(self.ages.len().max(planes), [0; _]);
        for (bit, plane) in self.ages.iter_mut().enumerate() {
            if age >> bit & 1 == 1 {
                add_to(plane);
            }
        }
        add_to(&mut self.filled);
    }
}
