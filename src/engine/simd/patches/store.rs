//! The patches that exist, and which of them are awake.

use bytemuck::{cast_slice, cast_slice_mut};
use rustc_hash::FxHashMap;

use super::layout::{Layout, Piece};
use crate::engine::simd::lanes::Line;
use crate::engine::simd::tile_parts::mask;
use crate::life::{Point, Rect, TILE, Tile};

/// After an edit, a patch's older generation says nothing about its future until both are stepped anew.
const STEPS_AFTER_AN_EDIT: u8 = 2;

#[derive(Default)]
pub struct Patch {
    pub place: Point,
    /// Seeing is mutual, so these also lead to every patch that sees this one.
    pub pieces: Vec<Piece>,
    generations: [Box<[Line]>; 2],
    is_aligned: bool,
    is_awake: bool,
    steps_owed: u8,
}

impl Patch {
    /// In reading order, if the patch is one whole tile and its neighbours' columns line up with it.
    #[inline(always)]
    pub fn aligned_pieces(&self) -> Option<&[Piece; 9]> {
        self.pieces.first_chunk().filter(|_| self.is_aligned)
    }
}

/// One patch to step.
pub struct PatchUpdate {
    pub slot: u32,
    /// Comes with the previous generation and leaves with the next.
    pub cells: Box<[Line]>,
    pub has_changed: bool,
    /// Where the seen planes differ between those two, counted from the patch's corner.
    pub seen_change: Option<Rect>,
}

pub struct PatchStore {
    pub layout: Layout,
    pub patches: Vec<Patch>,
    slots: FxHashMap<Point, u32>,
    free: Vec<u32>,
    awake: Vec<u32>,
    /// Which of a patch's generations is the current one.
    now: usize,
    keeps_every_patch: bool,
}

impl PatchStore {
    pub fn new(layout: Layout) -> Self {
        let (patches, slots, free, awake) = Default::default();
        Self { layout, patches, slots, free, awake, now: 0, keeps_every_patch: false }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn is_asleep(&self) -> bool {
        self.awake.is_empty()
    }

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
        let tiles = self.slots.iter().flat_map(move |(&place, &slot)| {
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
        let slot = self.slots.get(&place).copied().unwrap_or_else(|| self.insert(place));
        let cells: &mut [Tile] = cast_slice_mut(&mut self.patches[slot as usize].generations[self.now]);
        let planes = &mut cells[tile * self.layout.planes..][..self.layout.planes];
        change(planes);
        for (row, inside) in planes.iter_mut().flatten().zip(mask(self.layout.extent, at).iter().cycle()) {
            *row &= inside;
        }
        let corner = self.layout.tile_corner(tile);
        self.wake_around(slot, Rect::new(corner.x, corner.y, TILE, TILE), STEPS_AFTER_AN_EDIT);
    }

    pub fn disturb_all(&mut self) {
        for slot in self.slots.values().copied().collect::<Vec<_>>() {
            self.wake_around(
                slot,
                Rect::new(0, 0, self.layout.side(), self.layout.side()),
                STEPS_AFTER_AN_EDIT,
            );
        }
    }

    pub fn take_updates(&mut self) -> Vec<PatchUpdate> {
        // A steady order keeps each patch with one thread, and neighbours near in time.
        self.awake.sort_unstable();
        let update = |slot: u32| {
            let patch = &mut self.patches[slot as usize];
            (patch.is_awake, patch.steps_owed) = (false, patch.steps_owed.saturating_sub(1));
            PatchUpdate {
                slot,
                cells: std::mem::take(&mut patch.generations[1 - self.now]),
                has_changed: false,
                seen_change: None,
            }
        };
        self.awake.drain(..).map(update).collect()
    }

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
                && (self.awake.len() as f64) < self.layout.patches_in_all
            {
                self.wake_around(update.slot, area, 0);
            }
        }
        for PatchUpdate { slot, .. } in updates {
            let Patch { is_awake, generations, .. } = &self.patches[slot as usize];
            if !is_awake
                && !self.keeps_every_patch
                && generations.iter().flatten().all(|line| *line == Line::default())
            {
                self.remove(slot);
            }
        }
    }

    fn wake(&mut self, slot: u32, steps: u8) {
        let patch = &mut self.patches[slot as usize];
        patch.steps_owed = patch.steps_owed.max(steps);
        if !std::mem::replace(&mut patch.is_awake, true) {
            self.awake.push(slot);
        }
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

    fn insert(&mut self, place: Point) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.patches.push(Patch::default());
            self.patches.len() as u32 - 1
        });
        self.slots.insert(place, slot);
        let mut pieces = self.layout.pieces(place);
        for piece in &mut pieces {
            piece.slot = self.slots.get(&piece.place).copied();
        }
        self.relink(&pieces, place, Some(slot));
        let lines = self.layout.tiles_a_plane() * self.layout.planes * size_of::<Tile>() / size_of::<Line>();
        let generations = [(); 2].map(|()| vec![Line::default(); lines].into_boxed_slice());
        let is_aligned = pieces.len() == 9
            && (pieces[4].to, pieces[4].size) == ([0; 2], [TILE as u8; 2])
            && pieces.iter().all(|piece| i16::from(piece.from[0]) == piece.to[0].rem_euclid(TILE as i16));
        self.patches[slot as usize] =
            Patch { place, pieces, generations, is_aligned, is_awake: false, steps_owed: 0 };
        slot
    }

    fn remove(&mut self, slot: u32) {
        let Patch { place, pieces, .. } = std::mem::take(&mut self.patches[slot as usize]);
        self.relink(&pieces, place, None);
        self.slots.remove(&place);
        self.free.push(slot);
    }

    /// Tells the patches that `pieces` come from where the one at `place` now is.
    fn relink(&mut self, pieces: &[Piece], place: Point, slot: Option<u32>) {
        for neighbour in pieces.chunk_by(|a, b| a.slot == b.slot).filter_map(|same| same[0].slot) {
            for piece in
                self.patches[neighbour as usize].pieces.iter_mut().filter(|piece| piece.place == place)
            {
                piece.slot = slot;
            }
        }
    }
}
