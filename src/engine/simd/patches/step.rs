//! One generation of some patches: gather each one's window, apply the rule, and age the dying.

use bytemuck::{cast, cast_ref, cast_slice, cast_slice_mut};

use super::larger::Counter;
use super::layout::Layout;
use super::near::{Circuit, TILE_LINES, load};
use super::store::{PatchStore, PatchUpdate};
use crate::engine::simd::lanes::{Job, Lanes, Line};
use crate::engine::simd::memory::prefetch_for_later;
use crate::engine::simd::tile_parts::mask;
use crate::life::{Point, Rect, Tile, Transition, bit_span};

type Plane = [Line; TILE_LINES];

pub struct Stepper {
    method: Method,
    /// A cell of this age is dead next.
    last_age: u16,
}

enum Method {
    /// For even and odd generations.
    Near([Circuit; 2]),
    Larger(Counter),
}

impl Stepper {
    pub fn new(transition: Transition, layout: Layout) -> Self {
        let method = match transition {
            Transition::Near(near) => Method::Near(near.stored_tables().map(Circuit::new)),
            Transition::Larger(larger) => Method::Larger(Counter::new(larger, layout)),
        };
        Self { method, last_age: transition.states() - 2 }
    }
}

#[derive(Default)]
pub struct Scratch {
    window: Vec<Line>,
    workspace: Vec<Line>,
}

pub struct Batch<'a> {
    pub stepper: &'a Stepper,
    pub store: &'a PatchStore,
    pub is_odd: bool,
    pub updates: &'a mut [PatchUpdate],
    pub scratch: &'a mut Scratch,
}

impl Job for Batch<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { stepper, store, is_odd, updates, scratch: Scratch { window, workspace } } = self;
        let layout = &store.layout;
        window.resize(layout.window_columns() * layout.window_rows() / 8, Line::default());
        let window: &mut [u64] = cast_slice_mut(window);
        for index in 0..updates.len() {
            gather::<V>(store, updates[index].slot, window);
            if let Some(coming) = updates.get(index + 1).filter(|_| layout.tiles_a_side == 1) {
                prefetch(store, coming);
            }
            let update = &mut updates[index];
            if let Method::Larger(counter) = &stepper.method {
                counter.sum::<V>(window, workspace);
            }
            let patch = layout.area_of(store.patches[update.slot as usize].place);
            let (old, new): (&[Plane], &mut [Plane]) =
                (cast_slice(store.cells(update.slot)), cast_slice_mut(&mut update.cells));
            for tile in 0..layout.tiles_a_plane() {
                let (old, new) = (
                    &old[tile * layout.planes..][..layout.planes],
                    &mut new[tile * layout.planes..][..layout.planes],
                );
                let corner = layout.tile_corner(tile);
                let mut live = match &stepper.method {
                    Method::Near(circuits) => circuits[usize::from(is_odd)].run::<V>(window, workspace),
                    Method::Larger(counter) => cast(counter.next::<V>(workspace, corner, cast_ref(&old[0]))),
                };
                if !layout.extent.encloses(patch) {
                    let inside: Plane = cast(mask(layout.extent, corner.offset(patch.left, patch.top)));
                    for (line, inside) in live.iter_mut().zip(&inside) {
                        *line = (V::load(line) & V::load(inside)).line();
                    }
                }
                if layout.planes > 1 {
                    update.has_changed |= age::<V>(stepper.last_age, &mut live, old, &mut new[1..]);
                }
                if let Some(change) = replace::<V>(&mut new[0], &live, corner) {
                    update.live_change =
                        Some(update.live_change.map_or(change, |earlier| earlier.union(change)));
                    update.has_changed = true;
                }
            }
        }
    }
}

/// Patches lie apart in memory, where the processor cannot guess which comes next.
#[inline(always)]
fn prefetch(store: &PatchStore, update: &PatchUpdate) {
    for line in &update.cells {
        prefetch_for_later(&line.0[0]);
    }
    for piece in &store.patches[update.slot as usize].pieces {
        let Some(source) = piece.slot else { continue };
        let rows = &store.cells(source)[0][piece.from[1].into()..][..piece.size[1].into()];
        for line in rows.chunks(8) {
            prefetch_for_later(&line[0]);
        }
    }
}

#[inline(always)]
fn gather<V: Lanes>(store: &PatchStore, slot: u32, window: &mut [u64]) {
    let layout = &store.layout;
    let (left, top, rows) =
        (layout.margin_columns() as i64, layout.margin_rows() as i64, layout.window_rows());
    window.fill(0);
    for piece in &store.patches[slot as usize].pieces {
        let Some(source) = piece.slot else { continue };
        let (x, y, height) = (i64::from(piece.to[0]), i64::from(piece.to[1]), usize::from(piece.size[1]));
        let from =
            &store.cells(source)[usize::from(piece.tile) * layout.planes][piece.from[1].into()..][..height];
        let to = &mut window[((x >> 6) + left) as usize * rows + (y + top) as usize..][..height];
        let (skipped, kept, placed) =
            (i32::from(piece.from[0]), bit_span(0, piece.size[0].into()), (x & 63) as i32);
        let (lines, rest) = to.as_chunks_mut::<8>();
        for (line, to) in lines.iter_mut().enumerate() {
            let cells = (load::<V>(from, line).shr(skipped) & V::load(&Line([kept; 8]))).shl(placed);
            *to = (load::<V>(to, 0) | cells).line().0;
        }
        for (to, from) in rest.iter_mut().zip(from.as_chunks::<8>().1) {
            *to |= (from >> skipped & kept) << placed;
        }
    }
}

/// Keeps the dying from being born, and counts their ages up. Says whether `ages` changed.
#[inline(always)]
fn age<V: Lanes>(last_age: u16, live: &mut Plane, old: &[Plane], ages: &mut [Plane]) -> bool {
    let (mut dying, mut ending) = ([V::zeroed(); TILE_LINES], [!V::zeroed(); TILE_LINES]);
    for (place, bit) in old[1..].iter().enumerate() {
        // No age is past the last, so only the last has all of its bits.
        let ignored = if last_age >> place & 1 == 1 { V::zeroed() } else { !V::zeroed() };
        for line in 0..TILE_LINES {
            dying[line] = dying[line] | V::load(&bit[line]);
            ending[line] = ending[line] & (V::load(&bit[line]) | ignored);
        }
    }
    let (mut carry, mut changed) = (dying, V::zeroed());
    for line in 0..TILE_LINES {
        carry[line] = V::load(&old[0][line]) & !V::load(&live[line]) | dying[line];
        live[line] = (V::load(&live[line]) & !dying[line]).line();
    }
    for (bit, new) in old[1..].iter().zip(ages) {
        for line in 0..TILE_LINES {
            let next = (V::load(&bit[line]) ^ carry[line]) & !ending[line];
            carry[line] = carry[line] & V::load(&bit[line]);
            changed = changed | next ^ V::load(&new[line]);
            new[line] = next.line();
        }
    }
    columns_of(changed) != 0
}

#[inline(always)]
fn columns_of<V: Lanes>(rows: V) -> u64 {
    rows.line().0.iter().fold(0, |all, row| all | row)
}

/// Returns the bounds of what changed, for a tile whose top-left cell is `corner`.
#[inline(always)]
fn replace<V: Lanes>(old: &mut Plane, new: &Plane, corner: Point) -> Option<Rect> {
    let (mut changes, mut all) = (Plane::default(), V::zeroed());
    for line in 0..TILE_LINES {
        let change = V::load(&old[line]) ^ V::load(&new[line]);
        (changes[line], all, old[line]) = (change.line(), all | change, new[line]);
    }
    let (rows, columns): (&Tile, u64) = (cast_ref(&changes), columns_of(all));
    if columns == 0 {
        return None;
    }
    let (left, right) = (columns.trailing_zeros().into(), (64 - columns.leading_zeros()).into());
    let (top, last) = (rows.iter().position(|&row| row != 0)?, rows.iter().rposition(|&row| row != 0)?);
    Some(Rect { left, top: top as i64, right, bottom: last as i64 + 1 }.translated(corner.x, corner.y))
}
