//! Builds the quadtree from the tiles upward, writing each square when it is first met.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::convert::Infallible;
use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::shift::{Direction, shifted};
use super::{CENTRE_ROW, LEAF_LEVEL, QUARTERS, RULE_FILE, TILE_LEVEL};
use crate::formats::counted::Counted;
use crate::formats::limits::{TILE_MEMORY, check_memory, would_not_reopen};
use crate::formats::{PatternFile, comments};
use crate::life::quadtree::{self, Builder, EMPTY, Id, Squares as _};
use crate::life::{Cells, Pattern, Point, Quadtree, StateTile, TILE, Tile, bit_span};

pub fn write(file: &PatternFile, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "[M2] (lifelens)")?;
    for line in
        file.rule.transition.table().iter().flat_map(|table| &table.text).flat_map(|text| text.lines())
    {
        writeln!(out, "{RULE_FILE}{line}")?;
    }
    writeln!(out, "#R {}", file.rule)?;
    if file.generation.0 != 0 {
        writeln!(out, "#G {}", file.generation.0)?;
    }
    for line in comments::writable(&file.comments) {
        writeln!(out, "{line}")?;
    }
    let mut out = Counted { inner: out, bytes: Default::default() };
    let mut nodes = Nodes {
        out: &mut out,
        has_states: super::has_states(&file.rule),
        leaves: FxHashMap::default(),
        inner: FxHashMap::default(),
        count: 0,
    };
    match &file.cells {
        Cells::Tiles(pattern) => write_tiles(pattern, &mut nodes)?,
        Cells::Tree(tree) => write_tree(tree, &mut nodes)?,
    }
    if super::is_read_as_tree(&file.rule) {
        return Ok(());
    }
    check_memory(memory_to_read(&file.cells), out.bytes.get())
        .map_err(|cause| io::Error::other(would_not_reopen(&cause, "save an earlier generation")))
}

/// The file's tiles lie a row higher than ours, and a reader counts both.
fn memory_to_read(cells: &Cells) -> u64 {
    let spilled = |plane: &Pattern| {
        plane
            .tiles()
            .filter(|(at, tile)| tile[0] != 0 && plane.tile(at.offset(0, -TILE)).iter().all(|&row| row == 0))
            .count()
    };
    let spilled = match cells {
        Cells::Tiles(pattern) => pattern.ages().iter().chain([&**pattern]).map(spilled).sum(),
        Cells::Tree(_) => 0,
    };
    cells.memory_when_expanded() as u64 + 2 * spilled as u64 * TILE_MEMORY
}

fn write_tree(tree: &Quadtree, nodes: &mut Nodes<'_>) -> io::Result<()> {
    let mut builder = Builder::new(tree.form());
    let root = quadtree::copied(tree, &mut builder, tree.root());
    let Ok(root) = shifted(&mut builder, root, Direction::Up, |_| Ok::<_, Infallible>(()));
    nodes.branch(&builder, root.id, root.level, &mut [(EMPTY, 0)].into_iter().collect()).map(drop)
}

fn write_tiles(cells: &Pattern, nodes: &mut Nodes<'_>) -> io::Result<()> {
    let mut squares = Vec::new();
    let cells = cells.translated(0, -CENTRE_ROW);
    for (at, _) in cells.tiles() {
        let number = nodes.tile(&cells.state_tile(at))?;
        squares.push(((at.x >> TILE_LEVEL, at.y >> TILE_LEVEL), number));
    }
    let mut level = TILE_LEVEL + 1;
    while squares.iter().any(|&((x, y), _)| !matches!((x, y), (-1..=0, -1..=0))) {
        squares = nodes.parents(level, &squares)?;
        level += 1;
    }
    // The root alone is centred on the origin, so its quarters are shifted into one parent.
    let quarters: Vec<_> = squares.into_iter().map(|((x, y), number)| ((x + 1, y + 1), number)).collect();
    nodes.parents(level, &quarters).map(drop)
}

/// A square's column and row among those of its level, and its node's number.
type Placed = ((i64, i64), u32);

struct Nodes<'a> {
    out: &'a mut dyn Write,
    has_states: bool,
    leaves: FxHashMap<u64, u32>,
    /// By level and children.
    inner: FxHashMap<(u32, [u32; 4]), u32>,
    count: u32,
}

impl Nodes<'_> {
    fn parents(&mut self, level: u32, squares: &[Placed]) -> io::Result<Vec<Placed>> {
        let mut families: BTreeMap<(i64, i64), [u32; 4]> = BTreeMap::new();
        for &((x, y), number) in squares {
            families.entry((x >> 1, y >> 1)).or_default()[(2 * (y & 1) + (x & 1)) as usize] = number;
        }
        families.into_iter().map(|(place, children)| Ok((place, self.join(level, children)?))).collect()
    }

    fn branch(
        &mut self,
        store: &Builder,
        id: Id,
        level: u32,
        known: &mut FxHashMap<Id, u32>,
    ) -> io::Result<u32> {
        if let Some(&number) = known.get(&id) {
            return Ok(number);
        }
        let number = if level == TILE_LEVEL {
            self.tile(&quadtree::tile(store, id))?
        } else {
            let mut children = store.quarters(id);
            for child in &mut children {
                *child = self.branch(store, *child, level - 1, known)?;
            }
            self.join(level, children)?
        };
        known.insert(id, number);
        Ok(number)
    }

    fn tile(&mut self, tile: &StateTile) -> io::Result<u32> {
        if self.has_states {
            self.square_of_states(&tile.filled, &tile.ages, TILE_LEVEL, Point::default())
        } else {
            self.square(&tile.filled, TILE_LEVEL, Point::default())
        }
    }

    fn square(&mut self, tile: &Tile, level: u32, corner: Point) -> io::Result<u32> {
        if level == LEAF_LEVEL {
            return self.leaf(std::array::from_fn(|row| (tile[corner.y as usize + row] >> corner.x) as u8));
        }
        let (half, mut children) = (1 << (level - 1), [0; 4]);
        for (child, (column, row)) in children.iter_mut().zip(QUARTERS) {
            *child = self.square(tile, level - 1, corner.offset(column * half, row * half))?;
        }
        self.join(level, children)
    }

    fn square_of_states(&mut self, tile: &Tile, ages: &[Tile], level: u32, corner: Point) -> io::Result<u32> {
        let (x, y, side) = (corner.x, corner.y as usize, 1 << level);
        if tile[y..y + side].iter().all(|row| row & bit_span(x, x + side as i64) == 0) {
            return Ok(0);
        } else if level == 0 {
            return Ok(1 + ages.iter().rev().fold(0, |age, bit| 2 * age + (bit[y] >> x & 1) as u32));
        }
        let (half, mut children) = (1 << (level - 1), [0; 4]);
        for (child, (column, row)) in children.iter_mut().zip(QUARTERS) {
            *child =
                self.square_of_states(tile, ages, level - 1, corner.offset(column * half, row * half))?;
        }
        self.join(level, children)
    }

    fn leaf(&mut self, rows: [u8; 8]) -> io::Result<u32> {
        let bits = u64::from_le_bytes(rows);
        if bits == 0 {
            return Ok(0);
        }
        let place = match self.leaves.entry(bits) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(place) => place,
        };
        let mut line = Vec::with_capacity(80);
        for row in &rows[..8 - bits.leading_zeros() as usize / 8] {
            line.extend((0..8 - row.leading_zeros()).map(|column| b".*"[usize::from(row >> column & 1)]));
            line.push(b'$');
        }
        line.push(b'\n');
        self.out.write_all(&line)?;
        self.count += 1;
        Ok(*place.insert(self.count))
    }

    fn join(&mut self, level: u32, children: [u32; 4]) -> io::Result<u32> {
        if children == [0; 4] {
            return Ok(0);
        }
        let place = match self.inner.entry((level, children)) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(place) => place,
        };
        let [north_west, north_east, south_west, south_east] = children;
        writeln!(self.out, "{level} {north_west} {north_east} {south_west} {south_east}")?;
        self.count += 1;
        Ok(*place.insert(self.count))
    }
}
