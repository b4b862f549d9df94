//! A file's nodes as a `Quadtree`, for patterns that are large when expanded.

use super::{Square, Tree};
use crate::formats::limits;
use crate::formats::macrocell::shift::{Direction, shifted};
use crate::life::quadtree::{Builder, EMPTY, Grow as _, Id, LeafForm, Root, TILE_LEVEL, of_tile};
use crate::life::{Point, Quadtree, StateTile};

/// Up to this many tiles, expanding costs next to nothing.
const FEW_TILES: u32 = 4096;

impl Tree {
    pub fn is_large(&self) -> bool {
        self.nodes[self.nodes.len() - 1].tiles > FEW_TILES
    }

    /// The last node, which is large. `ages` is as in `cells_with_ages`.
    pub fn quadtree(&self, ages: &[Self], text_bytes: u64) -> Result<Quadtree, String> {
        let mut copier = Copier {
            tree: self,
            ages,
            builder: Builder::new(if ages.is_empty() { LeafForm::Bits } else { LeafForm::States }),
            known: vec![EMPTY; self.nodes.len()],
            text_bytes,
        };
        let (mut quarters, mut level) = ([EMPTY; 4], 0);
        for (id, (quarter, _)) in quarters.iter_mut().zip(self.placed_parts()?) {
            *id = copier.copy(quarter)?;
            level = level.max(self.node(quarter).level + 1);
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
    ages: &'a [Tree],
    builder: Builder,
    /// By the number of the node.
    known: Vec<Id>,
    text_bytes: u64,
}

impl Copier<'_> {
    fn copy(&mut self, number: u32) -> Result<Id, String> {
        let (node, known) = (self.tree.node(number), self.known[number as usize]);
        if node.tiles == 0 || known != EMPTY {
            return Ok(known);
        }
        limits::check_memory(self.builder.memory() as u64, self.text_bytes)?;
        let id = match node.square {
            Square::Quarters([a, b, c, d]) if node.level > TILE_LEVEL => {
                let quarters = [self.copy(a)?, self.copy(b)?, self.copy(c)?, self.copy(d)?];
                self.builder.join(quarters)
            }
            _ => {
                let plane = |tree: &Tree| {
                    let mut tile = [0; _];
                    tree.draw(tree.node(number), Point::default(), &mut tile);
                    tile
                };
                of_tile(
                    &mut self.builder,
                    &StateTile { filled: plane(self.tree), ages: self.ages.iter().map(plane).collect() },
                )
            }
        };
        self.known[number as usize] = id;
        Ok(id)
    }
}
