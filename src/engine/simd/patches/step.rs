//! One generation of some patches: gather each one's window, apply the rule, and age the dying.

use bytemuck::cast_slice_mut;

use super::larger::Counter;
use super::layout::Layout;
use super::mask;
use super::near::Circuit;
use super::store::{Store, Task};
use crate::engine::simd::lanes::{Job, Lanes, Line};
use crate::life::{Point, Rect, TILE, Tile, Transition, bit_span};

const ROWS: usize = TILE as usize;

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
    pub store: &'a Store,
    pub is_odd: bool,
    pub tasks: &'a mut [Task],
    pub scratch: &'a mut Scratch,
}

impl Job for Batch<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { stepper, store, is_odd, tasks, scratch: Scratch { window, workspace } } = self;
        let layout = &store.layout;
        window.resize(layout.window_columns() * layout.window_rows() / 8, Line::default());
        let window: &mut [u64] = cast_slice_mut(window);
        for task in tasks {
            gather(store, task.slot, window);
            if let Method::Larger(counter) = &stepper.method {
                counter.sum(window, workspace);
            }
            let patch = layout.area_of(store.patches[task.slot as usize].place);
            let (old, new) = (store.cells(task.slot), cast_slice_mut::<_, Tile>(&mut task.cells));
            for tile in 0..layout.tiles_a_plane() {
                let (old, new) = (
                    &old[tile * layout.planes..][..layout.planes],
                    &mut new[tile * layout.planes..][..layout.planes],
                );
                let corner = layout.tile_corner(tile);
                let mut live = match &stepper.method {
                    Method::Near(circuits) => circuits[usize::from(is_odd)].run::<V>(window, workspace),
                    Method::Larger(counter) => counter.next(workspace, corner, &old[0]),
                };
                if !layout.extent.encloses(patch) {
                    let inside = mask(layout.extent, corner.offset(patch.left, patch.top));
                    for row in 0..ROWS {
                        live[row] &= inside[row];
                    }
                }
                if layout.planes > 1 {
                    task.has_changed |= age(stepper.last_age, &mut live, old, &mut new[1..]);
                }
                if let Some(change) = replace(&mut new[0], &live, corner) {
                    task.live_change = Some(task.live_change.map_or(change, |earlier| earlier.union(change)));
                    task.has_changed = true;
                }
            }
        }
    }
}

#[inline(always)]
fn gather(store: &Store, slot: u32, window: &mut [u64]) {
    let layout = &store.layout;
    let (margin, rows) = (layout.margin_columns() as i64, layout.window_rows());
    window.fill(0);
    for piece in &store.patches[slot as usize].pieces {
        let Some(source) = piece.slot else { continue };
        let (x, y, height) = (i64::from(piece.to[0]), i64::from(piece.to[1]), usize::from(piece.size[1]));
        let from =
            &store.cells(source)[usize::from(piece.tile) * layout.planes][piece.from[1].into()..][..height];
        let to = &mut window[((x >> 6) + margin) as usize * rows + (y + layout.range) as usize..][..height];
        let (turn, kept) =
            ((x - i64::from(piece.from[0])) as u32, bit_span(x & 63, (x & 63) + i64::from(piece.size[0])));
        if let (Some(to), Some(from)) = (to.first_chunk_mut::<ROWS>(), from.first_chunk::<ROWS>()) {
            for row in 0..ROWS {
                to[row] |= from[row].rotate_left(turn) & kept;
            }
        } else {
            for (to, from) in to.iter_mut().zip(from) {
                *to |= from.rotate_left(turn) & kept;
            }
        }
    }
}

/// Keeps the dying from being born, and counts their ages up. Says whether `ages` changed.
#[inline(always)]
fn age(last_age: u16, live: &mut Tile, old: &[Tile], ages: &mut [Tile]) -> bool {
    let (mut dying, mut ending) = ([0; ROWS], [u64::MAX; ROWS]);
    for (place, bit) in old[1..].iter().enumerate() {
        // No age is past the last, so only the last has all of its bits.
        let ignored = if last_age >> place & 1 == 1 { 0 } else { u64::MAX };
        for row in 0..ROWS {
            dying[row] |= bit[row];
            ending[row] &= bit[row] | ignored;
        }
    }
    let (mut carry, mut changed) = ([0; ROWS], 0);
    for row in 0..ROWS {
        live[row] &= !dying[row];
        carry[row] = (old[0][row] & !live[row] | dying[row]) & !ending[row];
    }
    for (bit, new) in old[1..].iter().zip(ages) {
        for row in 0..ROWS {
            let next = (bit[row] ^ carry[row]) & !ending[row];
            carry[row] &= bit[row];
            changed |= next ^ new[row];
            new[row] = next;
        }
    }
    changed != 0
}

/// Returns the bounds of what changed, for a tile whose top-left cell is `corner`.
#[inline(always)]
fn replace(old: &mut Tile, new: &Tile, corner: Point) -> Option<Rect> {
    let (mut columns, mut rows) = (0, 0);
    for row in 0..ROWS {
        columns |= old[row] ^ new[row];
        rows |= u64::from(old[row] != new[row]) << row;
    }
    *old = *new;
    let [left, top] = [columns.trailing_zeros(), rows.trailing_zeros()].map(i64::from);
    let [right, bottom] = [64 - columns.leading_zeros(), 64 - rows.leading_zeros()].map(i64::from);
    (columns != 0).then_some(Rect { left, top, right, bottom }.translated(corner.x, corner.y))
}
