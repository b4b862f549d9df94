//! One generation of some patches: gather each one's window of every seen plane, and apply the rule.

use std::sync::Arc;

use bytemuck::{cast, cast_mut, cast_ref, cast_slice, cast_slice_mut};

use super::layout::PatchLayout;
use super::neighbour_counter::NeighbourCounter;
use super::store::{PatchStore, PatchUpdate};
use crate::engine::compile::{CompiledRule, CompiledStep, Lookup};
use crate::engine::simd::interpreter::{Interpreter, Plane, TILE_LINES, WINDOW_LINES, load};
use crate::engine::simd::lanes::{BitVector, CacheLine, VectorJob};
use crate::engine::simd::lookup;
use crate::engine::simd::prefetch::prefetch_for_later;
use crate::engine::simd::tile_parts::mask;
use crate::instructions::InstructionSet;
use crate::life::{Point, Rect, Tile, bit_span};

/// A rule's `CompiledStep`, made ready to run on patches. All threads share one.
pub enum PatchStepper {
    /// The circuits for even and for odd generations.
    Circuits([Interpreter; 2]),
    Counting {
        counter: NeighbourCounter,
        live: usize,
        ageing: Interpreter,
    },
    Lookup(Arc<Lookup>),
}

impl PatchStepper {
    pub fn new(compiled: &CompiledRule, layout: PatchLayout, instructions: InstructionSet) -> Self {
        match &compiled.step {
            CompiledStep::Circuits(circuits) => Self::Circuits(
                circuits
                    .each_ref()
                    .map(|circuit| Interpreter::seeing(circuit, layout.seen_planes, 1, instructions)),
            ),
            CompiledStep::Counting(counting) => Self::Counting {
                counter: NeighbourCounter::new(counting, layout),
                live: counting.live,
                ageing: Interpreter::new(&counting.ageing),
            },
            CompiledStep::Lookup(lookup) => Self::Lookup(lookup.clone()),
        }
    }
}

/// The memory in which one thread steps a patch.
#[derive(Default)]
pub struct PatchScratch {
    /// The patch's window of each seen plane.
    windows: Vec<CacheLine>,
    /// The running sums of a rule that counts, or the states of one that is looked up.
    tables: Vec<CacheLine>,
    /// The space of the interpreter, in which a tile's next planes end up.
    space: Vec<CacheLine>,
}

/// The job of stepping one thread's share of the awake patches by one generation.
pub struct PatchBatch<'a> {
    pub stepper: &'a PatchStepper,
    pub store: &'a PatchStore,
    pub is_odd: bool,
    pub updates: &'a mut [PatchUpdate],
    pub scratch: &'a mut PatchScratch,
}

impl VectorJob for PatchBatch<'_> {
    #[inline(always)]
    fn run<V: BitVector>(self) {
        let Self { stepper, store, is_odd, updates, scratch } = self;
        let layout = &store.layout;
        let window_lines = layout.window_columns() * layout.window_rows() / 8;
        scratch.windows.resize(layout.seen_planes * window_lines, CacheLine::default());
        for index in 0..updates.len() {
            let slot = updates[index].slot;
            match stepper {
                PatchStepper::Circuits(circuits) => {
                    scratch.set_rows::<V>(&circuits[usize::from(is_odd)], store, slot)
                }
                _ => scratch.gather::<V>(store, slot),
            }
            if layout.tiles_per_side == 1
                && let Some(coming) = updates.get(index + 1)
            {
                prefetch(store, coming);
            }
            let update = &mut updates[index];
            if let PatchStepper::Counting { counter, .. } = stepper {
                counter.sum::<V>(cast_slice(&scratch.windows), &mut scratch.tables);
            }
            let patch = layout.area_of(store.slots.places()[update.slot as usize]);
            let old: &[Plane] = cast_slice(store.cells(update.slot));
            let new: &mut [Plane] = cast_slice_mut(&mut update.cells);
            for (tile, (old, new)) in old.chunks(layout.planes).zip(new.chunks_mut(layout.planes)).enumerate()
            {
                let corner = layout.tile_corner(tile);
                let circuit = scratch.step::<V>(stepper, layout, old, corner, is_odd);
                let inside = if layout.extent.encloses(patch) {
                    None
                } else {
                    Some(mask(layout.extent, corner.offset(patch.left, patch.top)))
                };
                // The cells that differ from two generations ago: in the seen planes, and in the others.
                let mut changes = [[V::zeroed(); TILE_LINES]; 2];
                for (plane, new) in new.iter_mut().enumerate() {
                    let next = match circuit {
                        Some(circuit) => circuit.output(&scratch.space, plane),
                        None => cast_slice(&scratch.space[TILE_LINES * plane..][..TILE_LINES]),
                    };
                    let changes = &mut changes[usize::from(plane >= layout.seen_planes)];
                    replace(new, next, inside.as_ref(), changes);
                }
                if let Some(change) = bounds_of(changes[0]) {
                    let change = change.translated(corner.x, corner.y);
                    update.seen_change =
                        Some(update.seen_change.map_or(change, |earlier| earlier.union(change)));
                    update.has_changed = true;
                } else {
                    update.has_changed |= columns_of(changes[1]) != 0;
                }
            }
        }
    }
}

impl PatchScratch {
    #[inline(always)]
    fn gather<V: BitVector>(&mut self, store: &PatchStore, slot: u32) {
        let lines = self.windows.len() / store.layout.seen_planes;
        for (plane, window) in self.windows.chunks_mut(lines).enumerate() {
            gather::<V>(store, slot, plane, cast_slice_mut(window));
        }
    }

    /// Gives a circuit its row signals. Away from the grid's edges they come straight from the tiles.
    #[inline(always)]
    fn set_rows<V: BitVector>(&mut self, circuit: &Interpreter, store: &PatchStore, slot: u32) {
        circuit.prepare(&mut self.space);
        let Some(pieces) = store.patches[slot as usize].aligned_pieces() else {
            self.gather::<V>(store, slot);
            let (columns, _) = self.windows.as_chunks::<WINDOW_LINES>();
            let (windows, _) = columns.as_chunks::<3>();
            for (plane, [west, own, east]) in windows.iter().enumerate() {
                for line in 0..WINDOW_LINES {
                    set_row(
                        &mut self.space,
                        plane,
                        line,
                        [V::load(&west[line]), V::load(&own[line]), V::load(&east[line])],
                    );
                }
            }
            return;
        };
        for plane in 0..store.layout.seen_planes {
            let mut tiles = [&[0; _]; 9];
            for (tile, piece) in tiles.iter_mut().zip(pieces) {
                if let Some(slot) = piece.slot {
                    *tile = &store.cells(slot)[plane];
                }
            }
            for (line, first) in [(0, 0), (WINDOW_LINES - 1, 6)] {
                let mut rows = [V::zeroed(); 3];
                for (row, index) in rows.iter_mut().zip(first..) {
                    *row = V::load(&CacheLine([tiles[index][usize::from(pieces[index].from[1]) % 64]; 8]));
                }
                set_row(&mut self.space, plane, line, rows);
            }
            for line in 0..TILE_LINES {
                set_row::<V>(
                    &mut self.space,
                    plane,
                    1 + line,
                    [load(tiles[3], line), load(tiles[4], line), load(tiles[5], line)],
                );
            }
        }
    }

    /// Leaves a tile's next planes in `space`: as the outputs of the circuit that it returns, or else at the start.
    #[inline(always)]
    fn step<'a, V: BitVector>(
        &mut self,
        stepper: &'a PatchStepper,
        layout: &PatchLayout,
        old: &[Plane],
        corner: Point,
        is_odd: bool,
    ) -> Option<&'a Interpreter> {
        let Self { windows, tables, space } = self;
        let circuit = match stepper {
            PatchStepper::Circuits(circuits) => {
                let circuit = &circuits[usize::from(is_odd)];
                for (input, plane) in circuit.planes_in(space).iter_mut().zip(&old[layout.seen_planes..]) {
                    for (input, line) in input.iter_mut().zip(plane) {
                        *input = V::load(line).line();
                    }
                }
                circuit
            }
            PatchStepper::Counting { counter, live, ageing } => {
                ageing.prepare(space);
                let inputs = ageing.planes_in(space);
                inputs[..old.len()].copy_from_slice(old);
                inputs[old.len()] =
                    cast(counter.favoured::<V>(tables, corner, cast_ref(&old[*live]), is_odd));
                ageing
            }
            PatchStepper::Lookup(lookup) => {
                const STATE_LINES: usize = size_of::<lookup::TileStates>() / size_of::<CacheLine>();
                tables.resize(STATE_LINES, CacheLine::default());
                space.resize(TILE_LINES * old.len(), CacheLine::default());
                let windows: &[[[u64; 8 * WINDOW_LINES]; 3]] = cast_slice(windows);
                let row = |plane: usize, y: usize| [0, 1, 2].map(|column| windows[plane][column][7 + y]);
                let states = cast_mut(&mut tables.as_chunks_mut::<STATE_LINES>().0[0]);
                lookup::step_tile(lookup, row, states, cast_slice_mut(space));
                return None;
            }
        };
        circuit.run::<V>(space);
        Some(circuit)
    }
}

/// Sets one line of row signals from the words to the west, in and to the east of the tile.
#[inline(always)]
fn set_row<V: BitVector>(space: &mut [CacheLine], plane: usize, line: usize, [west, own, east]: [V; 3]) {
    Interpreter::set_row(space, plane, line, [own.shl(1) | west.shr(63), own, own.shr(1) | east.shl(63)]);
}

/// Fetches what the step of a patch will read and write. Patches lie apart in memory, where the processor cannot
/// guess which comes next.
#[inline(always)]
fn prefetch(store: &PatchStore, update: &PatchUpdate) {
    for line in &update.cells {
        prefetch_for_later(&line.0[0]);
    }
    for piece in &store.patches[update.slot as usize].pieces {
        let Some(source) = piece.slot else { continue };
        // The patch to its west is mostly the one being stepped, and so already in the cache.
        let planes = if source == update.slot {
            store.layout.planes
        } else if piece.to[0] < 0 {
            0
        } else {
            store.layout.seen_planes
        };
        for plane in &store.cells(source)[..planes] {
            for line in plane[piece.from[1].into()..][..piece.size[1].into()].chunks(8) {
                prefetch_for_later(&line[0]);
            }
        }
    }
}

/// Assembles a patch's window of one plane from its pieces.
#[inline(always)]
fn gather<V: BitVector>(store: &PatchStore, slot: u32, plane: usize, window: &mut [u64]) {
    let layout = &store.layout;
    let left = layout.margin_columns() as i64;
    let top = layout.margin_rows() as i64;
    let rows = layout.window_rows();
    window.fill(0);
    for piece in &store.patches[slot as usize].pieces {
        let Some(source) = piece.slot else { continue };
        let x = i64::from(piece.to[0]);
        let y = i64::from(piece.to[1]);
        let height = usize::from(piece.size[1]);
        let from = &store.cells(source)[usize::from(piece.tile) * layout.planes + plane]
            [piece.from[1].into()..][..height];
        let to = &mut window[((x >> 6) + left) as usize * rows + (y + top) as usize..][..height];
        let skipped = i32::from(piece.from[0]);
        let kept = bit_span(0, piece.size[0].into());
        let placed = (x & 63) as i32;
        let (lines, rest) = to.as_chunks_mut::<8>();
        for (line, to) in lines.iter_mut().enumerate() {
            let cells = (load::<V>(from, line).shr(skipped) & V::load(&CacheLine([kept; 8]))).shl(placed);
            *to = (load::<V>(to, 0) | cells).line().0;
        }
        for (to, from) in rest.iter_mut().zip(from.as_chunks::<8>().1) {
            *to |= (from >> skipped & kept) << placed;
        }
    }
}

/// Overwrites a plane with those new cells that lie `inside` the grid, and adds the cells that differ to `changes`.
#[inline(always)]
fn replace<V: BitVector>(old: &mut Plane, new: &[u64], inside: Option<&Tile>, changes: &mut [V; TILE_LINES]) {
    let inside = inside.unwrap_or(&[u64::MAX; _]);
    for line in 0..TILE_LINES {
        let next = load::<V>(new, line) & load(inside, line);
        changes[line] = changes[line] | next ^ V::load(&old[line]);
        old[line] = next.line();
    }
}

/// A bit for each column of a tile in which a cell is set.
#[inline(always)]
fn columns_of<V: BitVector>(lines: [V; TILE_LINES]) -> u64 {
    let mut rows = V::zeroed();
    for line in lines {
        rows = rows | line;
    }
    rows.line().0.iter().fold(0, |all, row| all | row)
}

/// The box around the cells that are set in a tile.
#[inline(always)]
fn bounds_of<V: BitVector>(lines: [V; TILE_LINES]) -> Option<Rect> {
    let rows: &[u64] = cast_slice(&lines);
    let columns: u64 = columns_of(lines);
    if columns == 0 {
        return None;
    }
    let left = columns.trailing_zeros().into();
    let right = (64 - columns.leading_zeros()).into();
    let top = rows.iter().position(|&row| row != 0)?;
    let last = rows.iter().rposition(|&row| row != 0)?;
    Some(Rect { left, top: top as i64, right, bottom: last as i64 + 1 })
}
