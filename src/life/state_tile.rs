//! One tile of a pattern, with the states of its cells.

use super::{Blend, DEAD, LIVE, State, StateMap, Tile};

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
        self.ages.iter_mut().enumerate().for_each(|(bit, plane)| put(plane, age >> bit & 1 == 1));
    }

    /// Each plane from the same one of some tiles.
    pub fn combined<const N: usize>(tiles: [&Self; N], plane: impl Fn([&Tile; N]) -> Tile) -> Self {
        let bits = tiles.iter().map(|tile| tile.ages.len()).max().unwrap_or(0);
        Self {
            filled: plane(tiles.map(|tile| &tile.filled)),
            ages: (0..bits).map(|bit| plane(tiles.map(|tile| tile.age(bit)))).collect(),
        }
    }

    pub fn masked(&self, kept: &Tile) -> Self {
        Self::combined([self], |[plane]| std::array::from_fn(|row| plane[row] & kept[row]))
    }

    pub fn blended(&self, cells: &Self, blend: Blend) -> Self {
        Self::combined([self, cells], |[old, new]| {
            std::array::from_fn(|row| {
                old[row] & !cells.filled[row] | new[row] & blend.apply(self.filled[row], cells.filled[row])
            })
        })
    }

    pub fn mapped(&self, map: &StateMap) -> Self {
        let mut mapped = Self::from([0; _]);
        for age in 0..(1 << self.ages.len()).min(usize::from(State::MAX)) {
            let Some(new_age) = map[age + 1].checked_sub(LIVE) else { continue };
            let mut cells = self.filled;
            for (bit, plane) in self.ages.iter().enumerate() {
                cells = std::array::from_fn(|row| {
                    cells[row] & if age >> bit & 1 == 1 { plane[row] } else { !plane[row] }
                });
            }
            mapped
                .ages
                .resize(mapped.ages.len().max((State::BITS - new_age.leading_zeros()) as usize), [0; _]);
            let ages = mapped.ages.iter_mut().enumerate().filter(|(bit, _)| new_age >> bit & 1 == 1);
            for plane in ages.map(|(_, plane)| plane).chain([&mut mapped.filled]) {
                *plane = std::array::from_fn(|row| plane[row] | cells[row]);
            }
        }
        mapped
    }
}
