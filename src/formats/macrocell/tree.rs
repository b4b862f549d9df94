//! The nodes of a macrocell file, sized up before any is expanded.

mod shared;

use rustc_hash::FxHashMap;

use super::{CENTRE_ROW, LEAF_LEVEL, QUARTERS, TILE_LEVEL};
use crate::formats::limits::{self, TILE_MEMORY};
use crate::life::{Blend, Pattern, Point, TILE, Tile};

/// The quarters of a larger root reach past every allowed coordinate.
const HIGHEST_QUARTER_LEVEL: u32 = 60;

#[derive(Clone, Copy)]
enum NodeContent {
    /// A leaf or a smaller square, in the leaf's top-left corner.
    Bits(u64),
    /// The numbers of the children, in the order of `QUARTERS`.
    Quarters([u32; 4]),
}

#[derive(Clone, Copy)]
struct FileNode {
    level: u32,
    /// How many tiles it fills, saturating. Zero for an empty square.
    tiles: u32,
    content: NodeContent,
}

const EMPTY: FileNode = FileNode { level: 0, tiles: 0, content: NodeContent::Bits(0) };

/// The nodes of a macrocell file, under the numbers that the file gives them. The last is the root.
///
/// A few lines can describe more cells than any memory holds, so each node knows how many tiles it fills, and that is
/// checked before anything is expanded. A node's children always come before it, and are one level lower.
///
/// A list holds one bit for each cell. A file with more states has a further list, with the same numbers, for each bit
/// of the cells' ages.
pub struct NodeList {
    /// Number 0 stands for an empty square of any level.
    nodes: Vec<FileNode>,
}

impl NodeList {
    pub fn new() -> Self {
        Self { nodes: vec![EMPTY] }
    }

    pub fn has_nodes(&self) -> bool {
        self.nodes.len() > 1
    }

    pub fn memory(&self) -> u64 {
        size_of_val(self.nodes.as_slice()) as u64
    }

    pub fn push_bits(&mut self, level: u32, bits: u64) {
        self.nodes.push(FileNode { level, tiles: (bits != 0).into(), content: NodeContent::Bits(bits) });
    }

    /// Checks that the node with this number may be a child of one on `level`.
    pub fn check_child(&self, level: u32, number: u32) -> Result<(), String> {
        match self.nodes.get(number as usize) {
            None => Err(format!("node {number} is used before it is defined")),
            Some(child) if number != 0 && child.level != level - 1 => {
                Err(format!("node {number} has level {}, but level {} is needed", child.level, level - 1))
            }
            Some(_) => Ok(()),
        }
    }

    /// Joins four checked children.
    pub fn push_quarters(&mut self, level: u32, numbers: [u32; 4]) {
        let children = numbers.map(|number| self.node(number));
        if level <= LEAF_LEVEL {
            let placed = children.iter().zip(QUARTERS).map(|(child, (column, row))| match child.content {
                NodeContent::Bits(bits) => bits << ((8 * row + column) << (level - 1)),
                NodeContent::Quarters(_) => 0,
            });
            self.push_bits(level, placed.sum());
            return;
        }
        let tiles = children.iter().fold(0, |tiles, child| child.tiles.saturating_add(tiles));
        let tiles = if level <= TILE_LEVEL { tiles.min(1) } else { tiles };
        self.nodes.push(FileNode { level, tiles, content: NodeContent::Quarters(numbers) });
    }

    /// As `cells`, given a tree of the same nodes for each bit of their ages.
    pub fn cells_with_ages(&self, ages: &[Self], text_bytes: u64) -> Result<Pattern, String> {
        let tiles: u64 = ages.iter().chain([self]).map(|tree| u64::from(tree.root().tiles)).sum();
        limits::check_memory(tiles * TILE_MEMORY, text_bytes)?;
        let ages = ages.iter().map(|bit| bit.cells(text_bytes)).collect::<Result<_, _>>()?;
        Ok(Pattern::with_ages(self.cells(text_bytes)?, ages))
    }

    /// Expands the last node.
    fn cells(&self, text_bytes: u64) -> Result<Pattern, String> {
        let root = self.root();
        let check_tiles = |tiles: u64| limits::check_memory(tiles * TILE_MEMORY, text_bytes);
        check_tiles(root.tiles.into())?;
        let parts = self.placed_parts()?;
        check_tiles(u64::from(root.tiles) + self.spilled_tiles(&parts))?;
        let mut cells = Pattern::default();
        for &(part, corner) in &parts {
            self.for_each_tile(self.node(part), corner, &mut |node, corner| {
                let mut tile = [0; TILE as usize];
                self.draw(node, Point::default(), &mut tile);
                cells.blend_tile(corner, &tile, Blend::Add);
            });
        }
        if cells.stats().is_within_reach() { Ok(cells) } else { Err(limits::beyond_reach()) }
    }

    /// The numbers of the root, or of its quarters, with their top-left cells.
    fn placed_parts(&self) -> Result<Vec<(u32, Point)>, String> {
        let root = self.root();
        let NodeContent::Quarters(numbers) = root.content else {
            let half = (1 << root.level) / 2;
            let root_number = self.nodes.len() as u32 - 1;
            return Ok(vec![(root_number, Point::new(-half, CENTRE_ROW - half))]);
        };
        let mut parts = Vec::new();
        for (index, (column, row)) in QUARTERS.into_iter().enumerate() {
            // The child that touches the root's centre is in the opposite corner of each quarter.
            let quarter = self.near_centre(numbers[index], 3 - index)?;
            let side = 1 << self.node(quarter).level;
            parts.push((quarter, Point::new((column - 1) * side, (row - 1) * side + CENTRE_ROW)));
        }
        Ok(parts)
    }

    /// Counts the tiles that are filled only because `CENTRE_ROW` pushes the last row of the tile above into them.
    fn spilled_tiles(&self, parts: &[(u32, Point)]) -> u64 {
        let mut spilled = 0;
        // For each column of tiles, the row of the latest that was spilled into.
        let mut spills_by_column = FxHashMap::default();
        for &(part, corner) in parts {
            self.for_each_tile(self.node(part), corner, &mut |node, corner| {
                let spill_row = spills_by_column.remove(&corner.x);
                if spill_row == Some(corner.y) {
                    // The tile has cells of its own, so it is counted already.
                    spilled -= 1;
                }
                if self.fills_last_row(node) {
                    spills_by_column.insert(corner.x, corner.y + TILE);
                    spilled += 1;
                }
            });
        }
        spilled
    }

    fn root(&self) -> FileNode {
        self.nodes[self.nodes.len() - 1]
    }

    fn node(&self, number: u32) -> FileNode {
        self.nodes[number as usize]
    }

    fn fills_last_row(&self, node: FileNode) -> bool {
        match node.content {
            NodeContent::Bits(bits) => bits >> 56 != 0,
            NodeContent::Quarters([.., west, east]) => {
                self.fills_last_row(self.node(west)) || self.fills_last_row(self.node(east))
            }
        }
    }

    /// Strips empty space from a quarter of a huge root, keeping the child that touches the centre.
    fn near_centre(&self, mut quarter: u32, inner: usize) -> Result<u32, String> {
        while let NodeContent::Quarters(numbers) = self.node(quarter).content
            && self.node(quarter).level > HIGHEST_QUARTER_LEVEL
        {
            if (0..4).any(|index| index != inner && self.node(numbers[index]).tiles != 0) {
                return Err(limits::beyond_reach());
            }
            quarter = numbers[inner];
        }
        Ok(quarter)
    }

    /// Visits the filled squares of at most a tile's size, each column of them from the top.
    fn for_each_tile(&self, node: FileNode, corner: Point, visit: &mut impl FnMut(FileNode, Point)) {
        match node.content {
            _ if node.tiles == 0 => {}
            NodeContent::Quarters(numbers) if node.level > TILE_LEVEL => {
                for (number, corner) in placed_children(numbers, node.level, corner) {
                    self.for_each_tile(self.node(number), corner, visit);
                }
            }
            _ => visit(node, corner),
        }
    }

    /// Sets the cells of a node of at most a tile's size, with its top-left cell at `corner` in the tile.
    fn draw(&self, node: FileNode, corner: Point, tile: &mut Tile) {
        match node.content {
            _ if node.tiles == 0 => {}
            NodeContent::Bits(bits) => {
                for (row, byte) in tile[corner.y as usize..].iter_mut().zip(bits.to_le_bytes()) {
                    *row |= u64::from(byte) << corner.x;
                }
            }
            NodeContent::Quarters(numbers) => {
                for (number, corner) in placed_children(numbers, node.level, corner) {
                    self.draw(self.node(number), corner, tile);
                }
            }
        }
    }
}

/// The numbers of the children other than 0, with their top-left cells.
fn placed_children(numbers: [u32; 4], level: u32, corner: Point) -> impl Iterator<Item = (u32, Point)> {
    let children = numbers.into_iter().zip(QUARTERS).filter(|&(number, _)| number != 0);
    children.map(move |(number, (x, y))| (number, corner.offset(x << (level - 1), y << (level - 1))))
}
