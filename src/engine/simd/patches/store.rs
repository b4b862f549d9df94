//! The cells of the patches that exist, and the links between them.

use bytemuck::{cast_slice, cast_slice_mut};

use super::layout::{PatchLayout, WindowPiece};
use crate::engine::simd::lanes::CacheLine;
use crate::engine::simd::slots::{SlotStore, Slots};
use crate::engine::simd::tile_parts::mask;
use crate::life::{Point, Rect, TILE, Tile};

/// After an edit, a patch's older generation says nothing about its future until both are stepped anew.
const STEPS_AFTER_AN_EDIT: u8 = 2;

/// A square of tiles in two generations, with the recipe for gathering the cells that it sees.
#[derive(Default)]
pub struct Patch {
    /// Where each part of its window comes from. Seeing is mutual, so these also lead to every patch that sees this
    /// one.
    pub pieces: Vec<WindowPiece>,
    generations: [Box<[CacheLine]>; 2],
    is_aligned: bool,
    /// The generations for which it must stay awake, whether or not it changes.
    steps_owed: u8,
}

impl Patch {
    /// The nine pieces in reading order, if the patch is one whole tile and its neighbours' columns line up with it.
    #[inline(always)]
    pub fn aligned_pieces(&self) -> Option<&[WindowPiece; 9]> {
        self.pieces.first_chunk().filter(|_| self.is_aligned)
    }
}

/// One patch to step. It holds the memory that the step writes, so that threads can share the store itself.
pub struct PatchUpdate {
    pub slot: u32,
    /// Holds the previous generation before the step, and the next one after it.
    pub cells: Box<[CacheLine]>,
    pub has_changed: bool,
    /// Where the seen planes differ between those two, counted from the patch's corner.
    pub seen_change: Option<Rect>,
}

/// The patches of a universe, indexed by slot.
///
/// A generation is `take_updates`, a step of each update, and `finish_updates`. All patches then swap their two
/// generations at once, the sleeping ones too, which is how those of period 2 go on blinking for free.
pub struct PatchStore {
    pub layout: PatchLayout,
    pub patches: Vec<Patch>,
    pub slots: Slots,
    /// The slots of the last generation's updates, kept only to use the memory again.
    stepped: Vec<u32>,
    /// Which of a patch's generations is the current one.
    now: usize,
    keeps_every_patch: bool,
}

impl PatchStore {
    pub fn new(layout: PatchLayout) -> Self {
        Self {
            layout,
            patches: Vec::new(),
            slots: Slots::default(),
            stepped: Vec::new(),
            now: 0,
            keeps_every_patch: false,
        }
    }

    /// Makes every patch of the grid and never removes one, for a rule under which empty space does not stay empty.
    pub fn keep_every_patch(&mut self) {
        for place in self.layout.patches_under(self.layout.extent).points() {
            self.insert(place);
        }
        self.keeps_every_patch = true;
        self.disturb_all();
    }

    #[inline]
    pub fn cells(&self, slot: u32) -> &[Tile] {
        cast_slice(&self.patches[slot as usize].generations[self.now])
    }

    /// The top-left cell and the planes of each tile that meets `area`.
    pub fn tiles_in(&self, area: Rect) -> impl Iterator<Item = (Point, &[Tile])> {
        let tiles = self.slots.iter().flat_map(move |(place, slot)| {
            let patch = self.layout.area_of(place);
            let corners = (0..).map(move |tile| self.layout.tile_corner(tile).offset(patch.left, patch.top));
            corners.zip(self.cells(slot).chunks_exact(self.layout.planes))
        });
        tiles.filter(move |(at, _)| area.intersection(Rect::new(at.x, at.y, TILE, TILE)).is_some())
    }

    /// Edits the planes of the tile whose top-left cell is `at`. What lies outside the grid stays dead.
    pub fn modify(&mut self, at: Point, change: impl FnOnce(&mut [Tile])) {
        if !self.layout.extent.contains(at) {
            return;
        }
        let (place, tile) = self.layout.locate(at);
        let slot = self.find_or_insert(place);
        let cells: &mut [Tile] = cast_slice_mut(&mut self.patches[slot as usize].generations[self.now]);
        let planes = &mut cells[tile * self.layout.planes..][..self.layout.planes];
        change(planes);
        for (row, inside) in planes.iter_mut().flatten().zip(mask(self.layout.extent, at).iter().cycle()) {
            *row &= inside;
        }
        let corner = self.layout.tile_corner(tile);
        self.wake_around(slot, Rect::new(corner.x, corner.y, TILE, TILE), STEPS_AFTER_AN_EDIT);
    }

    /// Wakes every patch as if it had been edited, for when the rule or the parity changes.
    pub fn disturb_all(&mut self) {
        let whole_patch = Rect::new(0, 0, self.layout.side(), self.layout.side());
        let slots: Vec<u32> = self.slots.iter().map(|(_, slot)| slot).collect();
        for slot in slots {
            self.wake_around(slot, whole_patch, STEPS_AFTER_AN_EDIT);
        }
    }

    /// Starts a generation, with an update for each patch that is awake.
    pub fn take_updates(&mut self) -> Vec<PatchUpdate> {
        self.slots.take_awake(&mut self.stepped);
        // A steady order keeps each patch with one thread, and neighbours near in time.
        self.stepped.sort_unstable();
        let mut updates = Vec::with_capacity(self.stepped.len());
        for &slot in &self.stepped {
            let patch = &mut self.patches[slot as usize];
            patch.steps_owed = patch.steps_owed.saturating_sub(1);
            let cells = std::mem::take(&mut patch.generations[1 - self.now]);
            updates.push(PatchUpdate { slot, cells, has_changed: false, seen_change: None });
        }
        updates
    }

    /// Makes the stepped cells the current ones, wakes the patches that see a change, and removes the unused ones.
    pub fn finish_updates(&mut self, mut updates: Vec<PatchUpdate>) {
        self.now = 1 - self.now;
        for update in &mut updates {
            let patch = &mut self.patches[update.slot as usize];
            patch.generations[self.now] = std::mem::take(&mut update.cells);
            if update.has_changed || patch.steps_owed > 0 {
                self.wake(update.slot, 0);
            }
        }
        for update in &updates {
            if let Some(area) = update.seen_change
                && (self.slots.awake_count() as f64) < self.layout.patches_in_all
            {
                self.wake_around(update.slot, area, 0);
            }
        }
        for PatchUpdate { slot, .. } in updates {
            self.remove_if_unused(slot);
        }
    }

    fn wake(&mut self, slot: u32, steps: u8) {
        let patch = &mut self.patches[slot as usize];
        patch.steps_owed = patch.steps_owed.max(steps);
        self.slots.wake(slot);
    }

    /// Wakes the patches that see some of `area`, making those that are missing.
    fn wake_around(&mut self, slot: u32, area: Rect, steps: u8) {
        let seen_from = area.grown(self.layout.range);
        for index in 0..self.patches[slot as usize].pieces.len() {
            let piece = self.patches[slot as usize].pieces[index];
            if piece.meets(seen_from) {
                let neighbour = piece.slot.unwrap_or_else(|| self.insert(piece.place));
                self.wake(neighbour, steps);
            }
        }
    }

    /// Tells the patches that `pieces` come from where the one at `place` now is.
    fn relink(&mut self, pieces: &[WindowPiece], place: Point, slot: Option<u32>) {
        for neighbour in pieces.chunk_by(|a, b| a.slot == b.slot).filter_map(|same| same[0].slot) {
            for piece in &mut self.patches[neighbour as usize].pieces {
                if piece.place == place {
                    piece.slot = slot;
                }
            }
        }
    }
}

impl SlotStore for PatchStore {
    #[inline]
    fn slots_mut(&mut self) -> &mut Slots {
        &mut self.slots
    }

    fn link(&mut self, slot: u32, place: Point) {
        if slot as usize == self.patches.len() {
            self.patches.push(Patch::default());
        }
        let mut pieces = self.layout.pieces(place);
        for piece in &mut pieces {
            piece.slot = self.slots.find(piece.place);
        }
        self.relink(&pieces, place, Some(slot));
        let lines =
            self.layout.tiles_per_plane() * self.layout.planes * size_of::<Tile>() / size_of::<CacheLine>();
        let generations = std::array::from_fn(|_| vec![CacheLine::default(); lines].into_boxed_slice());
        let is_aligned = pieces.len() == 9
            && pieces[4].to == [0; 2]
            && pieces[4].size == [TILE as u8; 2]
            && pieces.iter().all(|piece| i16::from(piece.from[0]) == piece.to[0].rem_euclid(TILE as i16));
        self.patches[slot as usize] = Patch { pieces, generations, is_aligned, steps_owed: 0 };
    }

    fn unlink(&mut self, slot: u32, place: Point) {
        let patch = std::mem::take(&mut self.patches[slot as usize]);
        self.relink(&patch.pieces, place, None);
    }

    fn is_disposable(&self, slot: u32) -> bool {
        let generations = &self.patches[slot as usize].generations;
        !self.keeps_every_patch && generations.iter().flatten().all(|line| *line == CacheLine::default())
    }
}
