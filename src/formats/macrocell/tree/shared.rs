//! A file's nodes as a `Quadtree`, for patterns that are large when expanded.

use super::{Node, Square, Tree};
use crate::formats::limits;
use crate::formats::macrocell::shift::{Direction, shifted};
use crate::life::quadtree::{Builder, EMPTY, Grow as _, Id, LEAF_LEVEL, Leaf, Root};
use crate::life::{Point, Quadtree, TILE};

/// Up to this many tiles, expanding costs next to nothing.
const FEW_TILES: u32 = 4096;

impl Tree {
    pub fn is_large(&self) -> bool {
        self.nodes[self.nodes.len() - 1].tiles > FEW_TILES
    }

    /// The last node, which is large.
    pub fn quadtree(&self, text_bytes: u64) -> Result<Quadtree, String> {
        let mut copier = Copier {
            tree: self,
            builder: Builder::default(),
            known: vec![EMPTY; self.nodes.len()],
            text_bytes,
        };
        let (mut quarters, mut level) = ([EMPTY; 4], 0);
        for (id, (quarter, _)) in
            quarters.iter_mut().zip(self.placed_parts(self.nodes[self.nodes.len() - 1])?)
        {
            *id = copier.copy(quarter)?;
            level = level.max(quarter.level + 1);
        }
        let mut builder = copier.builder;
        let root = Root { id: builder.join(quarters), level };
        let root =
            shifted(&mut builder, root, Direction::Down, |bytes| limits::check_memory(bytes, text_bytes))?;
        let tree = Quadtree::new(&builder, root);
        if tree.stats().is_within_reach() { Ok(tree) } else { Err(limits::beyond_reach()) }
    }
}

struct Copier<'a> {
    tree: &'a Tree,
    builder: Builder,
    /// By the number of the node.
    known: Vec<Id>,
    text_bytes: u64,
}

impl Copier<'_> {
    fn copy(&mut self, node: Node) -> Result<Id, String> {
        limits::check_memory(self.builder.memory() as u64, self.text_bytes)?;
        match node.square {
            _ if node.tiles == 0 => Ok(EMPTY),
            Square::Quarters(numbers) if node.level > LEAF_LEVEL => {
                for number in numbers {
                    if self.known[number as usize] == EMPTY {
                        self.known[number as usize] = self.copy(self.tree.node(number))?;
                    }
                }
                Ok(self.builder.join(numbers.map(|number| self.known[number as usize])))
            }
            _ => {
                let mut tile = [0; TILE as usize];
                self.tree.draw(node, Point::default(), &mut tile);
                Ok(self.builder.add_leaf(&Leaf::from_rows(|y| tile[y] as u32)))
            }
        }
    }
}
