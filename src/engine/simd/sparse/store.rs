//! The tiles that exist, and which of them are awake.

use rustc_hash::FxHashMap;

use super::tile::{Around, ITSELF, SIDE, TileCells};
use crate::life::{Point, Rect, bit_span};

/// The slot of a tile that is always empty, and stands for every missing one.
const VOID: u32 = 0;

pub struct TileStore {
    /// The slot of each tile, by column and row of tiles.
    slots: FxHashMap<Point, u32>,
    free: Vec<u32>,
    // These four are indexed by slot.
    pub places: Vec<Point>,
    pub cells: Vec<TileCells>,
    pub around: Vec<Around>,
    is_awake: Vec<bool>,
    awake: Vec<u32>,
}

impl TileStore {
    pub fn new() -> Self {
        Self {
            slots: FxHashMap::default(),
            free: Vec::new(),
            places: vec![Point::default()],
            cells: vec![TileCells::default()],
            around: vec![[VOID; 9]],
            is_awake: vec![false],
            awake: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn is_asleep(&self) -> bool {
        self.awake.is_empty()
    }

    pub fn wake_all(&mut self) {
        for slot in 1..self.cells.len() {
            self.wake(slot as u32, self.cells[slot].disturbed(&TileCells::default()));
        }
    }

    pub fn take_awake(&mut self) -> Vec<u32> {
        let room = Vec::with_capacity(self.awake.len() + 16);
        let awake = std::mem::replace(&mut self.awake, room);
        for &slot in &awake {
            self.is_awake[slot as usize] = false;
        }
        awake
    }

    /// For each of the `stepped` tiles, takes its new cells and a bit for each tile that sees them change.
    pub fn put_back(&mut self, stepped: &[u32], results: &[TileCells], disturbed: &[u16]) {
        for ((&slot, result), &disturbed) in stepped.iter().zip(results).zip(disturbed) {
            if disturbed != 0 {
                self.cells[slot as usize] = *result;
                self.wake(slot, disturbed);
            }
        }
        for &slot in stepped {
            if !self.is_awake[slot as usize] && self.cells[slot as usize] == TileCells::default() {
                self.remove(slot);
            }
        }
    }

    pub fn clear(&mut self, area: Rect) {
        for place in self.tiles_in(area).map(|(place, _)| place).collect::<Vec<_>>() {
            self.modify_tile(place, area, &|_, _| 0);
        }
    }

    fn insert(&mut self, place: Point) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.places.push(place);
            self.cells.push(TileCells::default());
            self.around.push([VOID; 9]);
            self.is_awake.push(false);
            self.places.len() as u32 - 1
        });
        self.places[slot as usize] = place;
        self.slots.insert(place, slot);
        for direction in 0..9 {
            let neighbour = self.slots.get(&towards(place, direction)).copied().unwrap_or(VOID);
            self.around[slot as usize][direction] = neighbour;
            self.around[neighbour as usize][8 - direction] = slot;
        }
        slot
    }

    fn remove(&mut self, slot: u32) {
        for (direction, neighbour) in self.around[slot as usize].into_iter().enumerate() {
            self.around[neighbour as usize][8 - direction] = VOID;
        }
        self.slots.remove(&self.places[slot as usize]);
        self.free.push(slot);
    }

    /// Wakes the tiles around `slot` whose bits are set, making those that are missing.
    fn wake(&mut self, slot: u32, mut directions: u16) {
        while directions != 0 {
            let direction = directions.trailing_zeros() as usize;
            directions &= directions - 1;
            let neighbour = match self.around[slot as usize][direction] {
                VOID => self.insert(towards(self.places[slot as usize], direction)),
                neighbour => neighbour,
            };
            if !std::mem::replace(&mut self.is_awake[neighbour as usize], true) {
                self.awake.push(neighbour);
            }
        }
    }

    /// `change` maps the cells from a point on to their new values, in every tile that `area` touches.
    pub fn modify(&mut self, area: Rect, change: impl Fn(Point, u64) -> u64) {
        for place in tiles_under(area).points() {
            self.modify_tile(place, area, &change);
        }
    }

    fn modify_tile(&mut self, place: Point, area: Rect, change: &impl Fn(Point, u64) -> u64) {
        let Some(part) = area.intersection(extent(place)) else { return };
        let (corner, slot) = (extent(place).corner(), self.slots.get(&place).copied());
        let old = self.cells[slot.unwrap_or(VOID) as usize];
        let mut new = old;
        for y in part.top..part.bottom {
            let row = old.row((y - corner.y) as usize);
            let flipped = (row ^ change(Point::new(corner.x, y), row))
                & bit_span(part.left - corner.x, part.right - corner.x);
            new.set_row((y - corner.y) as usize, row ^ flipped);
        }
        if new != old {
            let slot = slot.unwrap_or_else(|| self.insert(place));
            self.cells[slot as usize] = new;
            self.wake(slot, new.disturbed(&old) | 1 << ITSELF);
        }
    }

    pub fn tiles_in(&self, area: Rect) -> impl Iterator<Item = (Point, &TileCells)> {
        let tiles = tiles_under(area);
        self.slots
            .iter()
            .filter(move |(place, _)| tiles.contains(**place))
            .map(|(&place, &slot)| (place, &self.cells[slot as usize]))
    }
}

fn towards(place: Point, direction: usize) -> Point {
    place.offset(direction as i64 % 3 - 1, direction as i64 / 3 - 1)
}

pub fn extent(place: Point) -> Rect {
    Rect::new(place.x * SIDE, place.y * SIDE, SIDE, SIDE)
}

pub fn tiles_under(area: Rect) -> Rect {
    let tile = |cell: i64| cell.div_euclid(SIDE);
    Rect {
        left: tile(area.left),
        top: tile(area.top),
        right: tile(area.right - 1) + 1,
        bottom: tile(area.bottom - 1) + 1,
    }
}
