//! The tiles that exist, and which of them are awake.

use rustc_hash::FxHashMap;

use super::tile::{Around, Frame, ITSELF, Outcome, TileCells};
use crate::engine::tiling::Tiling;
use crate::life::{Point, Rect, bit_span};

/// The slot of a tile that is always empty, and stands for every missing one.
const VOID: u32 = 0;

pub struct TileStore {
    pub tiling: Tiling,
    /// The places whose neighbours are whole tiles that lie beside them.
    inner: Rect,
    /// The slot of each tile, by column and row of tiles.
    slots: FxHashMap<Point, u32>,
    free: Vec<u32>,
    // These five are indexed by slot.
    pub places: Vec<Point>,
    pub cells: Vec<TileCells>,
    pub around: Vec<Around>,
    pub frames: Vec<Frame>,
    is_awake: Vec<bool>,
    awake: Vec<u32>,
}

impl TileStore {
    pub fn new(tiling: Tiling) -> Self {
        Self {
            tiling,
            inner: tiling.places_under(tiling.extent).grown(-3),
            slots: FxHashMap::default(),
            free: Vec::new(),
            places: vec![Point::default()],
            cells: vec![TileCells::default()],
            around: vec![[VOID; 9]],
            frames: vec![Frame::USUAL],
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

    /// For each of the `stepped` tiles, takes its new cells and wakes those that see them change.
    pub fn put_back(&mut self, stepped: &[u32], results: &[TileCells], outcomes: &[Outcome]) {
        for ((&slot, result), &Outcome { disturbed, .. }) in stepped.iter().zip(results).zip(outcomes) {
            if disturbed != 0 {
                self.cells[slot as usize] = *result;
                self.wake(slot, disturbed);
            }
        }
    }

    /// Removes a tile that is empty and asleep.
    pub fn remove_if_unused(&mut self, slot: u32) {
        if !self.is_awake[slot as usize] && self.cells[slot as usize] == TileCells::default() {
            self.remove(slot);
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
            self.frames.push(Frame::USUAL);
            self.is_awake.push(false);
            self.places.len() as u32 - 1
        });
        self.places[slot as usize] = place;
        self.slots.insert(place, slot);
        let is_inner = self.inner.contains(place);
        self.frames[slot as usize] = if is_inner { Frame::USUAL } else { Frame::of(&self.tiling, place) };
        for direction in 0..9 {
            let neighbour = self.towards(place, direction).and_then(|place| self.slots.get(&place));
            let neighbour = neighbour.copied().unwrap_or(VOID);
            self.around[slot as usize][direction] = neighbour;
            self.around[neighbour as usize][8 - direction] = slot;
        }
        slot
    }

    #[inline]
    fn towards(&self, place: Point, direction: usize) -> Option<Point> {
        if self.inner.contains(place) {
            return Some(place.offset(direction as i64 % 3 - 1, direction as i64 / 3 - 1));
        }
        self.tiling.towards(place, direction)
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
        if directions != 0 && self.frames[slot as usize] != Frame::USUAL {
            directions = (1 << 9) - 1;
        }
        while directions != 0 {
            let direction = directions.trailing_zeros() as usize;
            directions &= directions - 1;
            let neighbour = match self.around[slot as usize][direction] {
                VOID => match self.towards(self.places[slot as usize], direction) {
                    Some(place) => self.insert(place),
                    None => continue,
                },
                neighbour => neighbour,
            };
            if !std::mem::replace(&mut self.is_awake[neighbour as usize], true) {
                self.awake.push(neighbour);
            }
        }
    }

    /// `change` maps the cells from a point on to their new values, in every tile that `area` touches.
    pub fn modify(&mut self, area: Rect, change: impl Fn(Point, u64) -> u64) {
        for place in self.tiling.places_under(area).points() {
            self.modify_tile(place, area, &change);
        }
    }

    fn modify_tile(&mut self, place: Point, area: Rect, change: &impl Fn(Point, u64) -> u64) {
        let extent = self.tiling.area_of(place);
        let Some(part) = area.intersection(extent) else { return };
        let (corner, slot) = (extent.corner(), self.slots.get(&place).copied());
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
        let tiles = self.tiling.places_under(area);
        self.slots
            .iter()
            .filter(move |(place, _)| tiles.contains(**place))
            .map(|(&place, &slot)| (place, &self.cells[slot as usize]))
    }
}
