//! Steps cells one at a time through a diagram, and only where something could change.

use crate::engine::compile::Lookup;
use crate::engine::set_bits::set_bits;
use crate::life::diagram::Diagram;
use crate::life::quadtree::{Leaf, states_in};
use crate::life::{State, TILE, Tile};

/// Walks a diagram for one cell at a time, in an array of states whose rows are `PITCH` apart.
struct DiagramWalker<'a, const PITCH: usize> {
    entries: &'a [u32],
    /// The diagram itself, if it is kept as rows and so has no nodes to descend.
    of_rows: Option<&'a Diagram>,
    /// For each level of the diagram, how far its cell lies from the north-west neighbour.
    offsets: [usize; 9],
    levels: usize,
}

impl<'a, const PITCH: usize> DiagramWalker<'a, PITCH> {
    #[inline(always)]
    fn new(Lookup { diagram, .. }: &'a Lookup) -> Self {
        let mut offsets = [0; 9];
        for (offset, place) in offsets.iter_mut().zip(diagram.places()) {
            *offset = place / 3 * PITCH + place % 3;
        }
        Self {
            entries: diagram.entries(),
            of_rows: diagram.row_words().map(|_| &**diagram),
            offsets,
            levels: diagram.places().len(),
        }
    }

    /// The next state of the cell whose north-west neighbour is at index `corner`. `SIZE` is a power of two, so
    /// that wrapping around takes the place of bounds checks.
    #[inline(always)]
    fn next<const SIZE: usize>(&self, cells: &[State; SIZE], corner: usize) -> State {
        let descend = |node: u32, offset: &usize| {
            self.entries[node as usize + usize::from(cells[(corner + offset) % SIZE])]
        };
        match (self.of_rows, self.levels) {
            (None, 5) => self.offsets[..5].iter().fold(0, descend) as State,
            (None, 9) => self.offsets.iter().fold(0, descend) as State,
            (None, levels) => self.offsets[..levels].iter().fold(0, descend) as State,
            (Some(diagram), _) => diagram
                .next(&std::array::from_fn(|place| cells[(corner + place / 3 * PITCH + place % 3) % SIZE])),
        }
    }
}

/// A bit for each of eight cells whose state is restless.
#[inline(always)]
fn restless(lookup: &Lookup, states: &[State; 8]) -> u64 {
    if *states == [0; 8] {
        return 255 * u64::from(lookup.is_restless[0]);
    }
    states.iter().rev().fold(0, |bits, &state| 2 * bits + u64::from(lookup.is_restless[usize::from(state)]))
}

/// The states in a row of `TileStates`: the tile's, and eight to each side.
const TILE_PITCH: usize = 80;
/// A tile's states, with a border.
pub type TileStates = [State; 8192];

/// One generation of a tile, into the planes of `next`. `states` is scratch memory.
///
/// `row(plane, y)` gives a plane's words to the west, in and to the east of the tile, where `y` is 0 for the row above.
#[inline(always)]
pub fn step_tile(
    lookup: &Lookup,
    row: impl Fn(usize, usize) -> [u64; 3],
    states: &mut TileStates,
    next: &mut [Tile],
) {
    const SIDE: usize = TILE as usize;
    let walker = DiagramWalker::<TILE_PITCH>::new(lookup);
    let planes = next.len();
    // The cells of each row that are restless or beside one, and those that disturb the rows above and below.
    let mut disturbed = [[0; 2]; SIDE + 2];
    for (y, disturbed) in disturbed.iter_mut().enumerate() {
        let mut words = [[0; 3]; 9];
        for (plane, words) in words[..planes].iter_mut().enumerate() {
            *words = row(plane, y);
        }
        let eight = |word: usize, left: usize| match words[0][word] >> left & 0xff {
            0 => [0; 8],
            _ => states_in(words[0][word], words[1..planes].iter().map(|ages| ages[word]), left),
        };
        let line = states[TILE_PITCH * y..][..TILE_PITCH].as_chunks_mut().0;
        let mut own = 0;
        line[0] = eight(0, 56);
        line[9] = eight(2, 0);
        for part in 0..8 {
            line[1 + part] = eight(1, 8 * part);
            own |= restless(lookup, &line[1 + part]) << (8 * part);
        }
        let end = |state: State| u64::from(lookup.is_restless[usize::from(state)]);
        let wide = own | own << 1 | own >> 1 | end(line[0][7]) | end(line[9][0]) << 63;
        *disturbed = [wide, if lookup.sees_corners { wide } else { own }];
    }
    for y in 0..SIDE {
        let mut results = [0; SIDE];
        let mut changed = 0;
        for x in set_bits(disturbed[y][1] | disturbed[y + 1][0] | disturbed[y + 2][1]) {
            let corner = TILE_PITCH * y + 7 + x;
            results[x % SIDE] = walker.next(states, corner);
            changed |= u64::from(results[x % SIDE] != states[(corner + TILE_PITCH + 1) % states.len()]) << x;
        }
        for (number, plane) in next.iter_mut().enumerate() {
            let code = |x: usize| (2 * u64::from(results[x % SIDE])).saturating_sub(1);
            let unchanged = row(number, y + 1)[1] & !changed;
            plane[y] = set_bits(changed).fold(unchanged, |all, x| all | (code(x) >> number & 1) << x);
        }
    }
}

/// The middle of four leaves of states after up to four generations. The look-ups take turns.
#[inline]
pub fn step_leaves(lookups: [&Lookup; 2], leaves: [&Leaf; 4], generations: usize) -> Leaf {
    let mut cells = [0; 256];
    let alternates = !std::ptr::eq(lookups[0], lookups[1]);
    for (index, eight) in cells.as_chunks_mut().0.iter_mut().enumerate() {
        *eight = leaves[index / 16 * 2 + index % 2].states()[index / 2 % 8];
    }
    // A bit for each cell, four rows to a word. Cells that see none of them stay as they are.
    let mut disturbing = [0; 4];
    let mut walker = DiagramWalker::<16>::new(lookups[0]);
    for generation in 0..generations {
        let lookup = lookups[generation % 2];
        if alternates {
            walker = DiagramWalker::new(lookup);
        }
        if alternates || generation == 0 {
            for (word, parts) in disturbing.iter_mut().zip(cells.as_chunks().0.as_chunks::<8>().0) {
                *word = parts.iter().rev().fold(0, |word, eight| word << 8 | restless(lookup, eight));
            }
        }
        let before = cells;
        let wanted = &NEEDED[generations - generation - 1];
        let near = dilated(disturbing, lookup.sees_corners);
        for (word, changed) in disturbing.iter_mut().enumerate() {
            *changed = 0;
            for bit in set_bits(near[word] & wanted[word]) {
                let index = (64 * word + bit) % 256;
                cells[index] = walker.next(&before, index + 256 - 17);
                *changed |= u64::from(cells[index] != before[index]) << bit;
            }
        }
    }
    let mut middle = [[0; 8]; 8];
    for (y, row) in middle.iter_mut().enumerate() {
        row.copy_from_slice(&cells[16 * (y + 4) + 4..][..8]);
    }
    Leaf::of_states(middle)
}

/// By the generations still to come, a bit for each cell that the middle depends on.
const NEEDED: [[u64; 4]; 4] = {
    let mut needed = [[0; 4]; 4];
    let mut index = 0;
    while index < 4 * 16 {
        let margin = 4 - index / 16;
        let y = index % 16;
        if margin <= y && y < 16 - margin {
            needed[index / 16][y / 4] |= (0xffff >> (2 * margin) << margin) << (y % 4 * 16);
        }
        index += 1;
    }
    needed
};

/// The cells of a square of 16 that are set or next to one that is. It is wrong only in the outer columns, which
/// are never needed.
#[inline(always)]
fn dilated(cells: [u64; 4], with_corners: bool) -> [u64; 4] {
    let wide = |rows: u64| rows | rows << 1 | rows >> 1;
    let mut upright = [0; 6];
    for (upright, &rows) in upright[1..].iter_mut().zip(&cells) {
        *upright = if with_corners { wide(rows) } else { rows };
    }
    let mut near = [0; 4];
    for at in 0..4 {
        near[at] = wide(cells[at])
            | upright[at + 1] << 16
            | upright[at + 1] >> 16
            | upright[at] >> 48
            | upright[at + 2] << 48;
    }
    near
}
