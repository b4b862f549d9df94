//! The neighbourhoods of a table, and the orders in which its transitions are tried on them.

use crate::formats::lines::quoted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Neighbours {
    pub name: &'static str,
    /// In a cell's surroundings, in the order in which a transition lists them.
    pub places: &'static [usize],
    /// Besides `none` and `permute`. Each has so many rotations, and may have their mirror images.
    symmetries: &'static [(&'static str, usize, bool)],
}

const ALL: [Neighbours; 4] = [
    Neighbours {
        name: "vonNeumann",
        places: &[1, 5, 7, 3],
        symmetries: &[("rotate4", 4, false), ("rotate4reflect", 4, true), ("reflect_horizontal", 1, true)],
    },
    Neighbours {
        name: "Moore",
        places: &[1, 2, 5, 8, 7, 6, 3, 0],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate8", 8, false),
            ("rotate4reflect", 4, true),
            ("rotate8reflect", 8, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    Neighbours {
        name: "hexagonal",
        places: &[1, 5, 8, 7, 3, 0],
        symmetries: &[
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
    },
    Neighbours { name: "oneDimensional", places: &[3, 5], symmetries: &[("reflect", 2, false)] },
];

pub enum Symmetry {
    /// For each neighbour, the entry of the transition that it is matched with.
    Orders(Vec<Vec<usize>>),
    AnyOrder,
}

impl Symmetry {
    /// Under `permute`, orders that only exchange equal entries are left out.
    pub fn distinct_orders<T: PartialEq>(&self, entries: &[T]) -> Vec<Vec<usize>> {
        if let Self::Orders(orders) = self {
            return orders.clone();
        }
        // An entry goes anywhere after the equal ones before it.
        (0..entries.len()).fold(vec![Vec::new()], |orders, new| {
            let grown = |order: Vec<usize>| {
                let first =
                    order.iter().rposition(|&old| entries[old] == entries[new]).map_or(0, |twin| twin + 1);
                (first..=new).map(move |at| [&order[..at], &[new], &order[at..]].concat())
            };
            orders.into_iter().flat_map(grown).collect()
        })
    }
}

impl Neighbours {
    pub fn named(name: &str) -> Result<Self, String> {
        ALL.into_iter().find(|known| known.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!(
                "the neighborhood is one of {}, not {}",
                ALL.map(|known| known.name).join(", "),
                quoted(name)
            )
        })
    }

    pub fn symmetry(self, name: &str) -> Result<Symmetry, String> {
        if name.eq_ignore_ascii_case("permute") {
            return Ok(Symmetry::AnyOrder);
        }
        let known = || [("none", 1, false)].iter().chain(self.symmetries);
        let Some(&(_, turns, reflects)) = known().find(|known| known.0.eq_ignore_ascii_case(name)) else {
            let names = known().map(|known| known.0).collect::<Vec<_>>().join(", ");
            return Err(format!(
                "the symmetries of {} are {names} and permute, not {}",
                self.name,
                quoted(name)
            ));
        };
        let count = self.places.len();
        let order = |number: usize| {
            let entry = |index: usize| {
                (if number < turns { index } else { count - index } + number * count / turns) % count
            };
            (0..count).map(entry).collect()
        };
        Ok(Symmetry::Orders((0..turns << usize::from(reflects)).map(order).collect()))
    }
}
