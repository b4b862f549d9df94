//! The cells of the tiles that exist, and the links between them.

use super::tile::{ITSELF, NeighbourSlots, TileCells, TileOutcome, TileSizes};
use crate::engine::simd::slots::{SlotStore, Slots};
use crate::engine::tiling::Tiling;
use crate::life::{Point, Rect, bit_span};

/// The slot of a tile that is always empty, and stands for every missing one.
const VOID: u32 = 0;

/// The tiles of a Life-like universe, in vectors that are indexed by slot.
///
/// A pass takes the awake tiles from `slots`, steps them, and hands the results to `put_back`. Whatever changes a
/// tile's cells wakes each tile that can see the change, and makes it if it is missing. A free slot holds empty
/// cells, so `cells` can be counted without asking which slots are in use.
pub struct TileStore {
    pub tiling: Tiling,
    /// The places whose neighbours are whole tiles that lie beside them.
    inner: Rect,
    pub slots: Slots,
    pub cells: Vec<TileCells>,
    pub around: Vec<NeighbourSlots>,
    pub sizes: Vec<TileSizes>,
}

impl TileStore {
    pub fn new(tiling: Tiling) -> Self {
        Self {
            tiling,
            inner: tiling.places_under(tiling.extent).grown(-3),
            slots: Slots::with_first_reserved(),
            cells: vec![TileCells::default()],
            around: vec![[VOID; 9]],
            sizes: vec![TileSizes::USUAL],
        }
    }

    /// Wakes every tile that has cells, and the neighbours that see them.
    pub fn wake_all(&mut self) {
        for slot in 1..self.cells.len() {
            self.wake(slot as u32, self.cells[slot].disturbed(&TileCells::default()));
        }
    }

    /// For each of the `stepped` tiles, takes its new cells and wakes those that see them change.
    pub fn put_back(&mut self, stepped: &[u32], results: &[TileCells], outcomes: &[TileOutcome]) {
        for ((&slot, result), &TileOutcome { disturbed, .. }) in stepped.iter().zip(results).zip(outcomes) {
            if disturbed != 0 {
                self.cells[slot as usize] = *result;
                self.wake(slot, disturbed);
            }
        }
    }

    pub fn clear(&mut self, area: Rect) {
        let places: Vec<Point> = self.tiles_in(area).map(|(place, _)| place).collect();
        for place in places {
            self.modify_tile(place, area, &|_, _| 0);
        }
    }

    /// `Tiling::towards`, with a short cut away from the edges.
    #[inline]
    fn towards(&self, place: Point, direction: usize) -> Option<Point> {
        if self.inner.contains(place) {
            return Some(place.offset(direction as i64 % 3 - 1, direction as i64 / 3 - 1));
        }
        self.tiling.towards(place, direction)
    }

    /// Wakes the tiles around `slot` whose bits are set, making those that are missing.
    fn wake(&mut self, slot: u32, mut directions: u16) {
        // The bits were worked out for tiles of the usual size, so near an edge every neighbour is woken.
        if directions != 0 && self.sizes[slot as usize] != TileSizes::USUAL {
            directions = (1 << 9) - 1;
        }
        while directions != 0 {
            let direction = directions.trailing_zeros() as usize;
            directions &= directions - 1;
            let neighbour = match self.around[slot as usize][direction] {
                VOID => match self.towards(self.slots.places()[slot as usize], direction) {
                    Some(place) => self.insert(place),
                    None => continue,
                },
                neighbour => neighbour,
            };
            self.slots.wake(neighbour);
        }
    }

    /// Edits the cells in `area`. `change` is given the first cell of a tile's row and its bits, and returns the
    /// new bits.
    pub fn modify(&mut self, area: Rect, change: impl Fn(Point, u64) -> u64) {
        for place in self.tiling.places_under(area).points() {
            self.modify_tile(place, area, &change);
        }
    }

    fn modify_tile(&mut self, place: Point, area: Rect, change: &impl Fn(Point, u64) -> u64) {
        let extent = self.tiling.area_of(place);
        let Some(part) = area.intersection(extent) else { return };
        let corner = extent.corner();
        let slot = self.slots.find(place);
        let old = self.cells[slot.unwrap_or(VOID) as usize];
        let mut new = old;
        for y in part.top..part.bottom {
            let row = old.row((y - corner.y) as usize);
            let inside = bit_span(part.left - corner.x, part.right - corner.x);
            let flipped = (row ^ change(Point::new(corner.x, y), row)) & inside;
            new.set_row((y - corner.y) as usize, row ^ flipped);
        }
        if new != old {
            let slot = slot.unwrap_or_else(|| self.insert(place));
            self.cells[slot as usize] = new;
            self.wake(slot, new.disturbed(&old) | 1 << ITSELF);
        }
    }

    /// The place and cells of each tile that meets `area`.
    pub fn tiles_in(&self, area: Rect) -> impl Iterator<Item = (Point, &TileCells)> {
        let places = self.tiling.places_under(area);
        self.slots
            .iter()
            .filter(move |&(place, _)| places.contains(place))
            .map(|(place, slot)| (place, &self.cells[slot as usize]))
    }
}

impl SlotStore for TileStore {
    #[inline]
    fn slots_mut(&mut self) -> &mut Slots {
        &mut self.slots
    }

    fn link(&mut self, slot: u32, place: Point) {
        if slot as usize == self.cells.len() {
            self.cells.push(TileCells::default());
            self.around.push([VOID; 9]);
            self.sizes.push(TileSizes::USUAL);
        }
        let is_inner = self.inner.contains(place);
        self.sizes[slot as usize] =
            if is_inner { TileSizes::USUAL } else { TileSizes::of(&self.tiling, place) };
        for direction in 0..9 {
            let neighbour = self.towards(place, direction).and_then(|place| self.slots.find(place));
            let neighbour = neighbour.unwrap_or(VOID);
            self.around[slot as usize][direction] = neighbour;
            self.around[neighbour as usize][8 - direction] = slot;
        }
    }

    fn unlink(&mut self, slot: u32, _place: Point) {
        for (direction, neighbour) in self.around[slot as usize].into_iter().enumerate() {
            self.around[neighbour as usize][8 - direction] = VOID;
        }
    }

    #[inline]
    fn is_disposable(&self, slot: u32) -> bool {
        self.cells[slot as usize] == TileCells::default()
    }
}
