//! Builds the quadtree from the tiles upward, writing each square when it is first met.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::convert::Infallible;
use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::node_line::NodeLine;
use super::shift::{ShiftDirection, shifted};
use super::{CENTRE_ROW, LEAF_LEVEL, QUARTERS, RULE_FILE, TILE_LEVEL};
use crate::formats::counted::Counted;
use crate::formats::limits::{TILE_MEMORY, check_memory, would_not_reopen};
use crate::formats::{PatternFile, comments};
use crate::life::quadtree::{self, Builder, EMPTY, Id, Squares as _};
use crate::life::{Cells, Pattern, Point, Quadtree, StateTile, TILE, Tile, bit_span};

pub fn write(file: &PatternFile, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "[M2] (lifelens)")?;
    let rule_file = file.rule.transition.table().and_then(|table| table.text.as_deref());
    for line in rule_file.unwrap_or_default().lines() {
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
    let mut nodes = NodeWriter {
        out: &mut out,
        has_states: super::has_states(&file.rule),
        leaves: FxHashMap::default(),
        inner: FxHashMap::default(),
        count: 0,
        unwritten: Vec::new(),
    };
    match &file.cells {
        Cells::Tiles(pattern) => write_tiles(pattern, &mut nodes)?,
        Cells::Tree(tree) => write_tree(tree, &mut nodes)?,
    }
    nodes.flush()?;
    if super::is_read_as_tree(&file.rule) {
        return Ok(());
    }
    check_memory(memory_to_read(&file.cells), out.bytes.get())
        .map_err(|cause| io::Error::other(would_not_reopen(&cause, "save an earlier generation")))
}

/// The bytes that a reader will count for these cells. The file's tiles lie a row higher than ours, and a reader
/// counts the tiles of both layouts.
fn memory_to_read(cells: &Cells) -> u64 {
    let spilled = match cells {
        Cells::Tiles(pattern) => pattern.ages().iter().chain([&**pattern]).map(tiles_spilling_upward).sum(),
        Cells::Tree(_) => 0,
    };
    cells.memory_when_expanded() as u64 + 2 * spilled as u64 * TILE_MEMORY
}

/// Counts the tiles that have cells in their top row and an empty tile above them.
fn tiles_spilling_upward(plane: &Pattern) -> usize {
    let is_empty_above = |at: &Point| plane.tile(at.offset(0, -TILE)).iter().all(|&row| row == 0);
    plane.tiles().filter(|(at, tile)| tile[0] != 0 && is_empty_above(at)).count()
}

fn write_tree(tree: &Quadtree, nodes: &mut NodeWriter<'_>) -> io::Result<()> {
    let mut builder = Builder::new(tree.form());
    let root = quadtree::copied(tree, &mut builder, tree.root());
    let Ok(root) = shifted(&mut builder, root, ShiftDirection::Up, |_| Ok::<_, Infallible>(()));
    let mut known = FxHashMap::default();
    known.insert(EMPTY, 0);
    nodes.branch(&builder, root.id, root.level, &mut known)?;
    Ok(())
}

fn write_tiles(cells: &Pattern, nodes: &mut NodeWriter<'_>) -> io::Result<()> {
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
    nodes.parents(level, &quarters)?;
    Ok(())
}

/// A square's column and row among those of its level, and its node's number.
type PlacedNode = ((i64, i64), u32);

/// Writes the lines of a file's nodes, and remembers their numbers so that equal squares are written once.
///
/// Each method takes a square, writes those of its nodes that are new, children first, and returns its number. An
/// empty square is number 0 and has no line.
struct NodeWriter<'a> {
    out: &'a mut dyn Write,
    has_states: bool,
    /// The numbers of the leaves, by their bits.
    leaves: FxHashMap<u64, u32>,
    /// The numbers of the other nodes, by level and children.
    inner: FxHashMap<(u32, [u32; 4]), u32>,
    count: u32,
    /// The latest nodes. With no text to make between them, their look-ups wait for memory together.
    unwritten: Vec<NodeLine>,
}

impl NodeWriter<'_> {
    /// Joins squares four by four into those of `level`, which is the next one up.
    fn parents(&mut self, level: u32, squares: &[PlacedNode]) -> io::Result<Vec<PlacedNode>> {
        let mut families: BTreeMap<(i64, i64), [u32; 4]> = BTreeMap::new();
        for &((x, y), number) in squares {
            let children = families.entry((x >> 1, y >> 1)).or_default();
            children[(2 * (y & 1) + (x & 1)) as usize] = number;
        }
        let mut parents = Vec::with_capacity(families.len());
        for (place, children) in families {
            parents.push((place, self.join(level, children)?));
        }
        Ok(parents)
    }

    /// Writes a square of a quadtree. `known` has the numbers of those that are written already.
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
            let rows = std::array::from_fn(|row| (tile[corner.y as usize + row] >> corner.x) as u8);
            return self.leaf(rows);
        }
        let half = 1 << (level - 1);
        let mut children = [0; 4];
        for (child, (column, row)) in children.iter_mut().zip(QUARTERS) {
            *child = self.square(tile, level - 1, corner.offset(column * half, row * half))?;
        }
        self.join(level, children)
    }

    fn square_of_states(&mut self, tile: &Tile, ages: &[Tile], level: u32, corner: Point) -> io::Result<u32> {
        let x = corner.x;
        let y = corner.y as usize;
        let side = 1 << level;
        if tile[y..y + side].iter().all(|row| row & bit_span(x, x + side as i64) == 0) {
            return Ok(0);
        }
        if level == 0 {
            // A single cell is written as its state, in place of a node's number.
            let age = ages.iter().rev().fold(0, |age, bit| 2 * age + (bit[y] >> x & 1) as u32);
            return Ok(1 + age);
        }
        let half = 1 << (level - 1);
        let mut children = [0; 4];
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
        place.insert(self.count + 1);
        self.push(NodeLine::Leaf(bits))
    }

    fn join(&mut self, level: u32, children: [u32; 4]) -> io::Result<u32> {
        if children == [0; 4] {
            return Ok(0);
        }
        let place = match self.inner.entry((level, children)) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(place) => place,
        };
        place.insert(self.count + 1);
        self.push(NodeLine::Quarters(level, children))
    }

    /// Adds a new node, and returns its number.
    #[inline]
    fn push(&mut self, node: NodeLine) -> io::Result<u32> {
        const NODES_PER_WRITE: usize = 1 << 12;
        self.unwritten.push(node);
        if self.unwritten.len() == NODES_PER_WRITE {
            self.flush()?;
        }
        self.count += 1;
        Ok(self.count)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut text = vec![0; NodeLine::MAX_BYTES * self.unwritten.len()];
        let mut length = 0;
        for node in self.unwritten.drain(..) {
            length += node.spell(&mut text[length..]);
        }
        self.out.write_all(&text[..length])
    }
}
