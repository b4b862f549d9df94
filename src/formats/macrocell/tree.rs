//! The nodes of a macrocell file, sized up before any is expanded.

mod shared;

use rustc_hash::FxHashMap;

use super::{CENTRE_ROW, LEAF_LEVEL, QUARTERS, TILE_LEVEL};
use crate::formats::limits::{self, TILE_MEMORY};
use crate::life::{Blend, Pattern, Point, TILE, Tile};

/// The quarters of a larger root reach past every allowed coordinate.
const HIGHEST_QUARTER_LEVEL: u32 = 60;

#[derive(Clone, Copy)]
enum Square {
    /// A leaf or a smaller square, in the leaf's top-left corner.
    Bits(u64),
    Quarters([u32; 4]),
}

#[derive(Clone, Copy)]
struct Node {
    level: u32,
    /// How many tiles it fills, saturating. Zero for an empty square.
    tiles: u32,
    square: Square,
}

const EMPTY: Node = Node { level: 0, tiles: 0, square: Square::Bits(0) };

pub struct Tree {
    /// Number 0 stands for an empty square of any level.
    nodes: Vec<Node>,
}

impl Tree {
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
        self.nodes.push(Node { level, tiles: (bits != 0).into(), square: Square::Bits(bits) });
    }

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
            let placed = children.iter().zip(QUARTERS).map(|(child, (column, row))| match child.square {
                Square::Bits(bits) => bits << ((8 * row + column) << (level - 1)),
                Square::Quarters(_) => 0,
            });
            return self.push_bits(level, placed.sum());
        }
        let tiles = children.iter().fold(0, |tiles, child| child.tiles.saturating_add(tiles));
        let tiles = if level <= TILE_LEVEL { tiles.min(1) } else { tiles };
        self.nodes.push(Node { level, tiles, square: Square::Quarters(numbers) });
    }

    /// As `cells`, given a tree of the same nodes for each bit of their ages.
    pub fn cells_with_ages(&self, ages: &[Self], text_bytes: u64) -> Result<Pattern, String> {
        let tiles = ages.iter().chain([self]).map(|tree| u64::from(tree.nodes[tree.nodes.len() - 1].tiles));
        limits::check_memory(tiles.sum::<u64>() * TILE_MEMORY, text_bytes)?;
        let ages = ages.iter().map(|bit| bit.cells(text_bytes)).collect::<Result<_, _>>()?;
        Ok(Pattern::with_ages(self.cells(text_bytes)?, ages))
    }

    /// Expands the last node.
    fn cells(&self, text_bytes: u64) -> Result<Pattern, String> {
        let root = self.nodes[self.nodes.len() - 1];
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
        let (last, root) = (self.nodes.len() as u32 - 1, self.nodes[self.nodes.len() - 1]);
        let Square::Quarters(numbers) = root.square else {
            let half = (1 << root.level) / 2;
            return Ok(vec![(last, Point::new(-half, CENTRE_ROW - half))]);
        };
        let place = |(index, (column, row)): (usize, (i64, i64))| {
            let quarter = self.near_centre(numbers[index], 3 - index)?;
            let side = 1 << self.node(quarter).level;
            Ok((quarter, Point::new((column - 1) * side, (row - 1) * side + CENTRE_ROW)))
        };
        QUARTERS.into_iter().enumerate().map(place).collect()
    }

    /// `CENTRE_ROW` pushes the last row of a tile into the one below, which may otherwise be empty.
    fn spilled_tiles(&self, parts: &[(u32, Point)]) -> u64 {
        let (mut spilled, mut spills_by_column) = (0, FxHashMap::default());
        for &(part, corner) in parts {
            self.for_each_tile(self.node(part), corner, &mut |node, corner| {
                spilled -= u64::from(spills_by_column.remove(&corner.x) == Some(corner.y));
                if self.fills_last_row(node) {
                    spills_by_column.insert(corner.x, corner.y + TILE);
                    spilled += 1;
                }
            });
        }
        spilled
    }

    fn node(&self, number: u32) -> Node {
        self.nodes[number as usize]
    }

    fn fills_last_row(&self, node: Node) -> bool {
        match node.square {
            Square::Bits(bits) => bits >> 56 != 0,
            Square::Quarters([.., west, east]) => {
                self.fills_last_row(self.node(west)) || self.fills_last_row(self.node(east))
            }
        }
    }

    /// Strips empty space from a quarter of a huge root, keeping the child that touches the centre.
    fn near_centre(&self, mut quarter: u32, inner: usize) -> Result<u32, String> {
        while let (Square::Quarters(numbers), true) =
            (self.node(quarter).square, self.node(quarter).level > HIGHEST_QUARTER_LEVEL)
        {
            if (0..4).any(|index| index != inner && self.node(numbers[index]).tiles != 0) {
                return Err(limits::beyond_reach());
            }
            quarter = numbers[inner];
        }
        Ok(quarter)
    }

    /// Visits the filled squares of at most a tile's size, each column of them from the top.
    fn for_each_tile(&self, node: Node, corner: Point, visit: &mut impl FnMut(Node, Point)) {
        match node.square {
            _ if node.tiles == 0 => {}
            Square::Quarters(numbers) if node.level > TILE_LEVEL => {
                for (number, corner) in placed_children(numbers, node.level, corner) {
                    self.for_each_tile(self.node(number), corner, visit);
                }
            }
            _ => visit(node, corner),
        }
    }

    fn draw(&self, node: Node, corner: Point, tile: &mut Tile) {
        match node.square {
            _ if node.tiles == 0 => {}
            Square::Bits(bits) => {
                for (row, byte) in tile[corner.y as usize..].iter_mut().zip(bits.to_le_bytes()) {
                    *row |= u64::from(byte) << corner.x;
                }
            }
            Square::Quarters(numbers) => {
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
