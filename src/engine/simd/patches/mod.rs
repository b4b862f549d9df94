//! Every rule on every grid, as square patches of bit planes of which only the restless are stepped.
//!
//! Each patch keeps two generations. It sleeps while it and its surroundings are as they were two
//! generations before, which covers still lifes and period 2. Sleeping empty patches are removed.

mod layout;
mod neighbour_counter;
mod recoder;
mod step;
mod store;
mod survey;

use std::sync::Arc;

use rayon::prelude::*;

use super::InstructionSet;
use super::room::check_room;
use super::tile_parts::mask;
use crate::engine::compile::{self, CompiledRule};
use crate::engine::{Cancel, Engine, Method, Result, in_passes};
use crate::frame::Coverage;
use crate::life::{
    Blend, Edit, Generation, Pattern, Point, Rect, Rule, StateTile, Stats, TILE, Tile, Transition,
};
use crate::picture::Blocks;
use layout::PatchLayout;
use recoder::Recoder;
use step::{PatchBatch, PatchScratch, PatchStepper};
use store::PatchStore;

/// Fewer tiles than this are stepped before another thread would have woken.
const MIN_TILES_PER_THREAD: usize = 48;

/// The engine that runs every rule on every grid on the processor, one generation at a time.
///
/// `store` holds the cells in the planes of the rule's coding, so they are encoded when edited and decoded when
/// read. A new rule can be taken on only if it has the same coding and range.
pub struct Patches {
    rule: Rule,
    instructions: InstructionSet,
    compiled: Arc<CompiledRule>,
    stepper: PatchStepper,
    encoder: Recoder,
    store: PatchStore,
    is_odd: bool,
    /// Scratch memory for each thread.
    scratches: Vec<PatchScratch>,
}

impl Patches {
    pub fn new(rule: Rule, instructions: InstructionSet) -> Result<Self> {
        let compiled = compile::compiled(&rule.transition);
        let layout = PatchLayout::of(&rule, &compiled.coding);
        let mut store = PatchStore::new(layout);
        if rule.transition.stirs_empty_space() {
            check_room(layout.patches_in_all * layout.bytes_per_patch())?;
            store.keep_every_patch();
        }
        let scratches = (0..rayon::current_num_threads()).map(|_| PatchScratch::default()).collect();
        Ok(Self {
            rule,
            instructions,
            stepper: PatchStepper::new(&compiled, layout, instructions),
            encoder: Recoder::new(&compiled.encode, instructions),
            compiled,
            store,
            is_odd: false,
            scratches,
        })
    }

    fn step(&mut self) {
        let mut updates = self.store.take_updates();
        let Self { instructions, stepper, store, is_odd, scratches, .. } = self;
        let threads =
            (updates.len() * store.layout.tiles_per_plane() / MIN_TILES_PER_THREAD).clamp(1, scratches.len());
        let run = |(updates, scratch)| {
            instructions.run(PatchBatch { stepper, store, is_odd: *is_odd, updates, scratch })
        };
        if threads == 1 {
            run((&mut updates, &mut scratches[0]));
        } else {
            let share = updates.len().div_ceil(threads);
            updates.par_chunks_mut(share).zip(scratches).for_each(run);
        }
        store.finish_updates(updates);
        *is_odd ^= true;
    }

    fn check_room_for(&self, more_patches: f64) -> Result<()> {
        check_room((self.store.slots.len() as f64 + more_patches) * self.store.layout.bytes_per_patch())
    }

    /// Blends cells into the tile whose top-left cell is `at`.
    fn blend_tile(&mut self, at: Point, tile: &StateTile, blend: Blend) {
        let cells = &tile.filled;
        let coded = self.encoder.recode([cells].into_iter().chain(&tile.ages));
        self.store.modify(at, |planes| {
            let old = filled(planes.iter());
            for (plane, new) in planes.iter_mut().zip(coded) {
                for row in 0..TILE as usize {
                    plane[row] = plane[row] & !cells[row] | new[row] & blend.apply(old[row], cells[row]);
                }
            }
        });
    }

    fn clear(&mut self, area: Rect) {
        let corners: Vec<Point> = self.store.tiles_in(area).map(|(at, _)| at).collect();
        for at in corners {
            self.blend_tile(at, &mask(area, at).into(), Blend::Erase);
        }
    }
}

/// The cells in any of a tile's planes.
fn filled<'a>(planes: impl Iterator<Item = &'a Tile>) -> Tile {
    planes.fold([0; _], |all, plane| std::array::from_fn(|row| all[row] | plane[row]))
}

impl Engine for Patches {
    fn method(&self) -> Method {
        Method::Tiles
    }

    fn stride(&self) -> u64 {
        1
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        let needs = |transition: &Transition| (transition.range(), transition.stirs_empty_space());
        let rule = Rule { transition, ..self.rule };
        let fits = rule.plain().is_none()
            && needs(&rule.transition) == needs(&self.rule.transition)
            && compile::compiled(&rule.transition).coding == self.compiled.coding;
        if !fits {
            return false;
        }
        self.compiled = compile::compiled(&rule.transition);
        self.stepper = PatchStepper::new(&self.compiled, self.store.layout, self.instructions);
        self.rule = rule;
        self.store.disturb_all();
        true
    }

    fn set_generation(&mut self, generation: Generation) {
        let is_odd = generation.0 % 2 == 1;
        if self.is_odd != is_odd {
            self.is_odd = is_odd;
            self.store.disturb_all();
        }
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        // Inside the pool, handing out a generation does not put this thread to sleep.
        rayon::scope(|_| {
            in_passes(generations, cancel, |left| {
                if self.store.slots.awake_count() == 0 && left >= 2 {
                    return Ok(left - left % 2);
                }
                self.check_room_for(0.0)?;
                self.step();
                Ok(1)
            })
        })
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        let layout = self.store.layout;
        let new_patches = |edit: &Edit| match edit {
            Edit::Soup(soup) => {
                soup.area.intersection(layout.extent).map_or(0.0, |area| layout.patches_under(area).area())
            }
            Edit::Cells(cells, _) => (2 * cells.tiles().len() / layout.tiles_per_plane()) as f64,
            Edit::Clear(_) => 0.0,
        };
        self.check_room_for(edits.iter().map(new_patches).sum())?;
        for edit in edits {
            match edit {
                Edit::Clear(area) => self.clear(*area),
                Edit::Soup(soup) => {
                    self.clear(soup.area);
                    let Some(area) = soup.area.intersection(layout.extent) else { continue };
                    for at in layout.tiles_under(area) {
                        let cells = std::array::from_fn(|row| soup.bits(at.x, at.y + row as i64));
                        self.blend_tile(at, &cells.into(), Blend::Add);
                    }
                }
                Edit::Cells(cells, blend) => {
                    let dx = layout.extent.left % TILE;
                    let dy = layout.extent.top % TILE;
                    let aligned = cells.translated(-dx, -dy);
                    for (at, _) in aligned.tiles() {
                        self.blend_tile(at.offset(dx, dy), &aligned.state_tile(at), *blend);
                    }
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let mut cells = Pattern::default();
        let mut decoder = Recoder::new(&self.compiled.decode, self.instructions);
        for (at, planes) in self.store.tiles_in(area) {
            cells.add_tile(at, &decoder.state_tile(planes));
        }
        Ok(cells.clipped(area))
    }

    fn most_tiles(&self) -> f64 {
        (2 * self.store.slots.len() * self.store.layout.tiles_per_plane() * self.store.layout.planes) as f64
    }

    fn stats(&mut self) -> Result<Stats> {
        let tiles: Vec<_> = self.store.tiles_in(Rect::EVERYWHERE).collect();
        let each = tiles.par_iter().with_min_len(16 * MIN_TILES_PER_THREAD);
        Ok(each
            .map(|(at, planes)| Stats::of_rows(at.x, at.y, &filled(planes.iter())))
            .reduce(Stats::default, Stats::merged))
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        survey::survey(&self.store, blocks, self.rule.transition.fading(blocks.level), || {
            Recoder::new(&self.compiled.decode, self.instructions)
        })
    }
}
