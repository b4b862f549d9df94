//! The nodes of a macrocell file, sized up before any is expanded.

use super::{CENTRE_ROW, LEAF_LEVEL, QUARTERS, TILE_LEVEL};
use crate::formats::canvas::{self, TILE_MEMORY};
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
    /// At most how many tiles it fills, saturating. Zero for an empty square.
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
        let mut node = Node { level, tiles: 0, square: Square::Quarters(numbers) };
        node.tiles = children.iter().fold(0, |tiles, child| child.tiles.saturating_add(tiles));
        if level <= TILE_LEVEL {
            // The shift by `CENTRE_ROW` pushes a tile's last row into the tile below.
            node.tiles = node.tiles.min(1) + u32::from(level == TILE_LEVEL && self.fills_last_row(node));
        }
        self.nodes.push(node);
    }

    /// Expands the last node.
    pub fn cells(&self, text_bytes: u64) -> Result<Pattern, String> {
        let (mut cells, root) = (Pattern::default(), self.nodes[self.nodes.len() - 1]);
        canvas::check_memory(u64::from(root.tiles) * TILE_MEMORY, text_bytes)?;
        match root.square {
            _ if root.tiles == 0 => {}
            Square::Quarters(numbers) if root.level > TILE_LEVEL => {
                for (index, (column, row)) in QUARTERS.into_iter().enumerate() {
                    let quarter = self.near_centre(self.node(numbers[index]), 3 - index)?;
                    let corner =
                        Point::new((column - 1) << quarter.level, ((row - 1) << quarter.level) + CENTRE_ROW);
                    self.expand(quarter, corner, &mut cells);
                }
            }
            _ => {
                let half = 1 << (root.level - 1);
                self.expand(root, Point::new(-half, CENTRE_ROW - half), &mut cells);
            }
        }
        match cells.census().bounds {
            Some(bounds) if !canvas::WITHIN_REACH.encloses(bounds) => Err(canvas::beyond_reach()),
            _ => Ok(cells),
        }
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
    fn near_centre(&self, mut quarter: Node, inner: usize) -> Result<Node, String> {
        while let (Square::Quarters(numbers), true) = (quarter.square, quarter.level > HIGHEST_QUARTER_LEVEL)
        {
            if (0..4).any(|index| index != inner && self.node(numbers[index]).tiles != 0) {
                return Err(canvas::beyond_reach());
            }
            quarter = self.node(numbers[inner]);
        }
        Ok(quarter)
    }

    fn expand(&self, node: Node, corner: Point, cells: &mut Pattern) {
        match node.square {
            _ if node.tiles == 0 => {}
            Square::Quarters(numbers) if node.level > TILE_LEVEL => {
                let half = 1 << (node.level - 1);
                for (number, (column, row)) in numbers.into_iter().zip(QUARTERS) {
                    self.expand(self.node(number), corner.offset(column * half, row * half), cells);
                }
            }
            _ => {
                let mut tile = [0; TILE as usize];
                self.draw(node, Point::default(), &mut tile);
                cells.blend_tile(corner, &tile, Blend::Add);
            }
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
                let half = 1 << (node.level - 1);
                for (number, (column, row)) in numbers.into_iter().zip(QUARTERS) {
                    self.draw(self.node(number), corner.offset(column * half, row * half), tile);
                }
            }
        }
    }
}
