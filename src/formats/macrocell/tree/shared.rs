//! A file's nodes as a `Quadtree`, for patterns that are large when expanded.

use super::{NodeContent, NodeList};
use crate::formats::limits;
use crate::formats::macrocell::shift::{ShiftDirection, shifted};
use crate::life::quadtree::{Builder, EMPTY, Grow as _, Id, LeafForm, Root, TILE_LEVEL, of_tile};
use crate::life::{Point, Quadtree, StateTile};

/// Up to this many tiles, expanding costs next to nothing.
const FEW_TILES: u64 = 4096;
/// Where each tile occurs no more often than this, a tree saves little memory, and takes longer to make than the tiles.
const MAX_EXPANDED_REPEATS: u64 = 3;
/// So many tiles are within the limit on memory, even with a plane for each bit of an age.
const MAX_EXPANDED_TILES: u64 = 190_000;

impl NodeList {
    /// Whether the root is better kept as a quadtree: it fills many tiles, and either they are mostly repeats or they
    /// would take too much memory.
    pub fn is_large(&self) -> bool {
        let tiles = u64::from(self.root().tiles);
        let distinct_tiles = self.nodes.iter().filter(|node| node.level == TILE_LEVEL).count() as u64;
        tiles > FEW_TILES && (tiles > MAX_EXPANDED_REPEATS * distinct_tiles || tiles > MAX_EXPANDED_TILES)
    }

    /// The root as a quadtree. It must be large. `ages` is as in `cells_with_ages`.
    pub fn quadtree(&self, ages: &[Self], text_bytes: u64) -> Result<Quadtree, String> {
        let mut copier = Copier {
            tree: self,
            ages,
            builder: Builder::new(if ages.is_empty() { LeafForm::Bits } else { LeafForm::States }),
            known: vec![EMPTY; self.nodes.len()],
            text_bytes,
        };
        let mut quarters = [EMPTY; 4];
        let mut level = 0;
        for (id, (quarter, _)) in quarters.iter_mut().zip(self.placed_parts()?) {
            *id = copier.copy(quarter)?;
            level = level.max(self.node(quarter).level + 1);
        }
        let mut builder = copier.builder;
        let root = Root { id: builder.join(quarters), level };
        let root = shifted(&mut builder, root, ShiftDirection::Down, |bytes| {
            limits::check_memory(bytes, text_bytes)
        })?;
        let tree = Quadtree::new(&builder, root);
        if tree.stats().is_within_reach() { Ok(tree) } else { Err(limits::beyond_reach()) }
    }
}

/// Copies the nodes of a file into a quadtree's builder, each of them once.
struct Copier<'a> {
    tree: &'a NodeList,
    ages: &'a [NodeList],
    builder: Builder,
    /// The copy of each node by its number, or `EMPTY` until it is made.
    known: Vec<Id>,
    text_bytes: u64,
}

impl Copier<'_> {
    fn copy(&mut self, number: u32) -> Result<Id, String> {
        let node = self.tree.node(number);
        let known = self.known[number as usize];
        if node.tiles == 0 || known != EMPTY {
            return Ok(known);
        }
        limits::check_memory(self.builder.memory() as u64, self.text_bytes)?;
        let id = match node.content {
            NodeContent::Quarters([a, b, c, d]) if node.level > TILE_LEVEL => {
                let quarters = [self.copy(a)?, self.copy(b)?, self.copy(c)?, self.copy(d)?];
                self.builder.join(quarters)
            }
            _ => {
                let plane = |tree: &NodeList| {
                    let mut tile = [0; _];
                    tree.draw(tree.node(number), Point::default(), &mut tile);
                    tile
                };
                let tile =
                    StateTile { filled: plane(self.tree), ages: self.ages.iter().map(plane).collect() };
                of_tile(&mut self.builder, &tile)
            }
        };
        self.known[number as usize] = id;
        Ok(id)
    }
}
