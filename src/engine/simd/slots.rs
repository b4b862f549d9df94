//! The bookkeeping that both stores of tiles need: which exist, where each is kept, and which are awake.

use rustc_hash::FxHashMap;

use crate::life::Point;

/// Gives each tile of a sparse universe a slot, and lists the tiles that the next pass must step.
///
/// A place is a tile's column and row among the tiles. A slot is an index into the vectors in which a store keeps
/// its tiles. The slots of removed tiles are used again, so those vectors stay dense.
///
/// A slot is in `awake` exactly when its `is_awake` is set, and only a sleeping tile is removed.
#[derive(Default)]
pub struct Slots {
    by_place: FxHashMap<Point, u32>,
    /// By slot. A free slot keeps the place that it last had.
    places: Vec<Point>,
    /// By slot.
    is_awake: Vec<bool>,
    awake: Vec<u32>,
    free: Vec<u32>,
}

impl Slots {
    /// Slots of which number 0 is never given out, so that a store can let it stand for every missing tile.
    pub fn with_first_reserved() -> Self {
        Self { places: vec![Point::default()], is_awake: vec![false], ..Self::default() }
    }

    /// The number of tiles that exist.
    pub fn len(&self) -> usize {
        self.by_place.len()
    }

    #[inline]
    pub fn find(&self, place: Point) -> Option<u32> {
        self.by_place.get(&place).copied()
    }

    /// The place of the tile in each slot.
    #[inline]
    pub fn places(&self) -> &[Point] {
        &self.places
    }

    /// The place and slot of every tile, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Point, u32)> {
        self.by_place.iter().map(|(&place, &slot)| (place, slot))
    }

    #[inline]
    pub fn awake_count(&self) -> usize {
        self.awake.len()
    }

    /// Has the next pass step this tile.
    #[inline]
    pub fn wake(&mut self, slot: u32) {
        let is_awake = &mut self.is_awake[slot as usize];
        if !*is_awake {
            *is_awake = true;
            self.awake.push(slot);
        }
    }

    /// Starts a pass: puts every tile to sleep, and leaves in `list` those that were awake. The two lists swap their
    /// memory, so that a pass allocates none.
    pub fn take_awake(&mut self, list: &mut Vec<u32>) {
        list.clear();
        std::mem::swap(&mut self.awake, list);
        for &slot in &*list {
            self.is_awake[slot as usize] = false;
        }
    }

    #[inline]
    fn allocate(&mut self, place: Point) -> u32 {
        let slot = match self.free.pop() {
            Some(slot) => {
                self.places[slot as usize] = place;
                slot
            }
            None => {
                self.places.push(place);
                self.is_awake.push(false);
                self.places.len() as u32 - 1
            }
        };
        self.by_place.insert(place, slot);
        slot
    }

    #[inline]
    fn release(&mut self, slot: u32) {
        self.by_place.remove(&self.places[slot as usize]);
        self.free.push(slot);
    }
}

/// A store of tiles that come into being when something reaches them, and go once they are empty and asleep.
///
/// Each tile holds the slots of its neighbours, so that stepping needs no hash look-ups. The form of those links
/// suits the store's step loop, so the store makes and breaks them. The provided methods say when.
pub trait SlotStore {
    fn slots_mut(&mut self) -> &mut Slots;

    /// Puts an empty tile into `slot`, and links it and its neighbours to each other. The slot is one that was
    /// unlinked, or the one after the last.
    fn link(&mut self, slot: u32, place: Point);

    /// Tells the neighbours of the tile in `slot` that it is gone.
    fn unlink(&mut self, slot: u32, place: Point);

    /// Whether the tile in `slot` holds nothing that would be lost with it.
    fn is_disposable(&self, slot: u32) -> bool;

    /// Makes an empty, sleeping tile at a place that has none, and returns its slot.
    fn insert(&mut self, place: Point) -> u32 {
        let slot = self.slots_mut().allocate(place);
        self.link(slot, place);
        slot
    }

    /// The slot of the tile at `place`, which is made if it is missing.
    fn find_or_insert(&mut self, place: Point) -> u32 {
        match self.slots_mut().find(place) {
            Some(slot) => slot,
            None => self.insert(place),
        }
    }

    /// Removes the tile in `slot` if it is asleep and disposable.
    #[inline]
    fn remove_if_unused(&mut self, slot: u32) {
        if self.slots_mut().is_awake[slot as usize] || !self.is_disposable(slot) {
            return;
        }
        let place = self.slots_mut().places[slot as usize];
        self.unlink(slot, place);
        self.slots_mut().release(slot);
    }
}
