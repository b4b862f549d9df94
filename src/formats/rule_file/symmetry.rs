//! The neighbourhoods of a table, and the orders in which its transitions are tried on them.

use crate::formats::lines::quoted;

/// One of the neighbourhoods that a table may declare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TableNeighbourhood {
    pub name: &'static str,
    /// The neighbours' indices among the nine cells in reading order, in the order in which a transition lists them.
    pub places: &'static [usize],
    /// The symmetries besides `none` and `permute`: the name, the number of rotations, and whether their mirror
    /// images count too.
    symmetries: &'static [(&'static str, usize, bool)],
}

const ALL: [TableNeighbourhood; 4] = [
    TableNeighbourhood {
        name: "vonNeumann",
        places: &[1, 5, 7, 3],
        symmetries: &[("rotate4", 4, false), ("rotate4reflect", 4, true), ("reflect_horizontal", 1, true)],
    },
    TableNeighbourhood {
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
    TableNeighbourhood {
        name: "hexagonal",
        places: &[1, 5, 8, 7, 3, 0],
        symmetries: &[
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
    },
    TableNeighbourhood { name: "oneDimensional", places: &[3, 5], symmetries: &[("reflect", 2, false)] },
];

/// The ways in which the neighbours may be matched with the entries of a transition.
pub enum TableSymmetry {
    /// Each order gives, for each neighbour, the entry that it is matched with.
    Orders(Vec<Vec<usize>>),
    AnyOrder,
}

impl TableSymmetry {
    /// The orders to try for a transition with these entries. Under `permute`, orders that only exchange equal
    /// entries are left out.
    pub fn distinct_orders<T: PartialEq>(&self, entries: &[T]) -> Vec<Vec<usize>> {
        if let Self::Orders(orders) = self {
            return orders.clone();
        }
        let mut orders: Vec<Vec<usize>> = vec![Vec::new()];
        for new in 0..entries.len() {
            let mut longer_orders = Vec::new();
            for order in &orders {
                // An entry goes anywhere after the equal ones before it.
                let last_twin = order.iter().rposition(|&old| entries[old] == entries[new]);
                let first_place = last_twin.map_or(0, |twin| twin + 1);
                for at in first_place..=new {
                    longer_orders.push([&order[..at], &[new], &order[at..]].concat());
                }
            }
            orders = longer_orders;
        }
        orders
    }
}

impl TableNeighbourhood {
    pub fn named(name: &str) -> Result<Self, String> {
        ALL.into_iter().find(|known| known.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!(
                "the neighborhood is one of {}, not {}",
                ALL.map(|known| known.name).join(", "),
                quoted(name)
            )
        })
    }

    pub fn symmetry(self, name: &str) -> Result<TableSymmetry, String> {
        if name.eq_ignore_ascii_case("permute") {
            return Ok(TableSymmetry::AnyOrder);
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
        // The rotations come first, and then any mirror images of them.
        let order_count = if reflects { 2 * turns } else { turns };
        let order = |number: usize| {
            let rotation = number * count / turns;
            let entry = |index: usize| {
                let mirrored = if number < turns { index } else { count - index };
                (mirrored + rotation) % count
            };
            (0..count).map(entry).collect()
        };
        Ok(TableSymmetry::Orders((0..order_count).map(order).collect()))
    }
}
