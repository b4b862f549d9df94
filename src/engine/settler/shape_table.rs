//! The shapes that a settler has been shown.

use bytemuck::{Pod, Zeroable};

use super::{CONTACT, PASS, WINDOW_SIDE};
use crate::life::{Motion, Rect, SmallPattern};

/// The number of a shape, in the order in which the shapes were added.
pub type ShapeId = u32;

/// The populations that are kept for a shape: those of a pass, and of the two generations after it.
pub const PASS_POPULATIONS: usize = PASS as usize + 2;

/// How a lifted shape goes on. Places are counted from the corner of its box. `kernels/settler.cl` has the same layout.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Track {
    /// The left, top, right and bottom of a box that moves at the shape's velocity, and always holds all of its cells.
    span: [i32; 4],
    /// The cells that it moves in `generations`, which are some whole periods.
    stride: [i32; 2],
    /// How far its corner moves in a pass.
    pub shift: [i32; 2],
    pub generations: i32,
    /// What it is after a pass.
    pub next: ShapeId,
    padding: [u32; 2],
}

impl Track {
    /// Ships are followed in strides of at least so many cells.
    const MIN_STRIDE: i64 = 6;
    /// Faster motions and longer periods would overflow the 32 bits in which kernels compare two tracks.
    const MAX_GENERATIONS: u64 = 1024;

    /// `None` if the cells that could touch it in one stride do not fit a window. The caller sets `next`.
    pub fn new(span: Rect, motion: Motion, shift: [i64; 2]) -> Option<Self> {
        let distance = motion.dx.abs().max(motion.dy.abs());
        let periods = (Self::MIN_STRIDE as u64).div_ceil(distance.max(1) as u64);
        let generations = if distance == 0 { motion.period } else { periods * motion.period };
        let track = Self {
            span: [span.left, span.top, span.right, span.bottom].map(|edge| edge as i32),
            stride: [motion.dx, motion.dy].map(|cells| cells as i32 * periods as i32),
            shift: shift.map(|cells| cells as i32),
            generations: generations as i32,
            next: 0,
            padding: [0; 2],
        };
        let reach = track.reach_of_a_stride().grown(1);
        let fits = reach.width().max(reach.height()) <= WINDOW_SIDE;
        (fits && generations <= Self::MAX_GENERATIONS).then_some(track)
    }

    #[inline(always)]
    pub fn span(&self) -> Rect {
        let [left, top, right, bottom] = self.span.map(i64::from);
        Rect { left, top, right, bottom }
    }

    #[inline(always)]
    pub fn stride(&self) -> [i64; 2] {
        self.stride.map(i64::from)
    }

    /// The cells that could touch it in its next stride.
    #[inline(always)]
    pub fn reach_of_a_stride(&self) -> Rect {
        let [dx, dy] = self.stride();
        self.span().union(self.span().translated(dx, dy)).grown(CONTACT)
    }

    /// The direction in which it moves, as seen from the other.
    #[inline(always)]
    pub fn heading_seen_from(&self, other: &Self) -> [i64; 2] {
        [0, 1].map(|axis| {
            (self.stride[axis] * other.generations - other.stride[axis] * self.generations).into()
        })
    }
}

/// Patterns that repeat by themselves, each in one phase and orientation, with its box at the origin.
///
/// The table only grows, and is laid out so that a device can hold a copy. A shape that does not come back in place
/// after two generations must be given a track before a settler sees it.
pub struct ShapeTable {
    shapes: Vec<SmallPattern>,
    tracks: Vec<Track>,
    /// For shapes with a track, the populations from the present on.
    populations: Vec<[u16; PASS_POPULATIONS]>,
    /// A hash table with linear probing from the top bits of the hash. A slot holds a shape's number plus 1, or 0.
    slots: Vec<u32>,
}

impl ShapeTable {
    /// An empty table for up to so many shapes, which is a power of two.
    pub fn new(capacity: usize) -> Self {
        Self {
            shapes: Vec::with_capacity(capacity),
            tracks: Vec::with_capacity(capacity),
            populations: Vec::with_capacity(capacity),
            slots: vec![0; 2 * capacity],
        }
    }

    pub fn capacity(&self) -> usize {
        self.slots.len() / 2
    }

    /// How many more shapes it can take.
    pub fn room(&self) -> usize {
        self.capacity() - self.shapes.len()
    }

    #[inline(always)]
    pub fn find(&self, shape: &SmallPattern) -> Option<ShapeId> {
        self.slots[self.slot_for(shape)].checked_sub(1)
    }

    /// Finds the shape, or adds it. There must be room.
    pub fn add(&mut self, shape: &SmallPattern) -> ShapeId {
        let slot = self.slot_for(shape);
        if self.slots[slot] == 0 {
            assert!(self.room() > 0, "the table of shapes is full");
            self.shapes.push(*shape);
            self.tracks.push(Track::default());
            self.populations.push([0; _]);
            self.slots[slot] = self.shapes.len() as u32;
        }
        self.slots[slot] - 1
    }

    pub fn set_track(&mut self, shape: ShapeId, track: Track, populations: [u16; PASS_POPULATIONS]) {
        self.tracks[shape as usize] = track;
        self.populations[shape as usize] = populations;
    }

    /// The slot that holds the shape, or else the empty one where it belongs.
    #[inline(always)]
    fn slot_for(&self, shape: &SmallPattern) -> usize {
        let mut slot = (hash_of(shape) >> self.hash_shift()) as usize;
        while self.slots[slot] != 0 && self.shapes[self.slots[slot] as usize - 1] != *shape {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    /// How far a hash is shifted right to give its first slot.
    #[inline(always)]
    pub fn hash_shift(&self) -> u32 {
        u32::BITS - self.slots.len().ilog2()
    }

    pub fn shapes(&self) -> &[SmallPattern] {
        &self.shapes
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn populations(&self, shape: ShapeId) -> &[u16; PASS_POPULATIONS] {
        &self.populations[shape as usize]
    }

    pub fn slots(&self) -> &[u32] {
        &self.slots
    }
}

/// A sum over the rows, so that work-items can each add their own. `kernels/settler.cl` holds its twin.
#[inline(always)]
fn hash_of(shape: &SmallPattern) -> u32 {
    let mut sum = 0_u32;
    for (y, row) in (0_u32..).zip(shape.0) {
        let product = row.wrapping_mul(0x9e37_79b1_u32.wrapping_add(y.wrapping_mul(0x632b_e5aa)));
        sum = sum.wrapping_add((product ^ product >> 15).wrapping_mul(0x85eb_ca6b));
    }
    sum
}
