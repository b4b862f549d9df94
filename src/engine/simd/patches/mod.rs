//! Every rule on every grid, as square patches of bit planes of which only the restless are stepped.
//!
//! Each patch keeps two generations. It sleeps while it and its surroundings are as they were two
//! generations before, which covers still lifes and period 2. Sleeping empty patches are removed.

mod larger;
mod layout;
mod near;
mod step;
mod store;
mod survey;

use rayon::prelude::*;

use super::tile_parts::mask;
use super::{InstructionSet, check_room};
use crate::engine::{Cancel, Engine, Kind, Result, in_passes};
use crate::frame::Coverage;
use crate::life::{Blend, Edit, Generation, Pattern, Point, Rect, Rule, Stats, TILE, Tile, Transition};
use crate::picture::Blocks;
use layout::Layout;
use step::{Batch, Scratch, Stepper};
use store::PatchStore;

/// Fewer tiles than this are stepped before another thread would have woken.
const TILES_FOR_A_THREAD: usize = 48;

pub struct Patches {
    rule: Rule,
    instructions: InstructionSet,
    stepper: Stepper,
    store: PatchStore,
    is_odd: bool,
    /// One for each thread.
    scratches: Vec<Scratch>,
}

impl Patches {
    pub fn new(rule: Rule, instructions: InstructionSet) -> Result<Self> {
        let layout = Layout::of(rule);
        let mut store = PatchStore::new(layout);
        if stirs_empty_space(rule.transition) {
            check_room(layout.patches_in_all * layout.bytes_a_patch())?;
            store.keep_every_patch();
        }
        let scratches = (0..rayon::current_num_threads()).map(|_| Scratch::default()).collect();
        Ok(Self {
            rule,
            instructions,
            stepper: Stepper::new(rule.transition, layout),
            store,
            is_odd: false,
            scratches,
        })
    }

    fn step(&mut self) {
        let mut updates = self.store.take_updates();
        let Self { instructions, stepper, store, is_odd, scratches, .. } = self;
        let threads =
            (updates.len() * store.layout.tiles_a_plane() / TILES_FOR_A_THREAD).clamp(1, scratches.len());
        let run = |(updates, scratch)| {
            instructions.run(Batch { stepper, store, is_odd: *is_odd, updates, scratch })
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
        check_room((self.store.len() as f64 + more_patches) * self.store.layout.bytes_a_patch())
    }

    /// Blends in a tile of cells. `age` gives a bit of their ages.
    fn blend_tile<'a>(&mut self, at: Point, cells: &Tile, age: impl Fn(usize) -> &'a Tile, blend: Blend) {
        self.store.modify(at, |planes| {
            let old = filled(planes.iter());
            for (index, plane) in planes.iter_mut().enumerate() {
                let new =
                    if index == 0 { live(cells, (0..u8::BITS as usize).map(&age)) } else { *age(index - 1) };
                for row in 0..TILE as usize {
                    plane[row] = plane[row] & !cells[row] | new[row] & blend.apply(old[row], cells[row]);
                }
            }
        });
    }

    fn clear(&mut self, area: Rect) {
        for at in self.store.tiles_in(area).map(|(at, _)| at).collect::<Vec<_>>() {
            self.blend_tile(at, &mask(area, at), |_| &[0; _], Blend::Erase);
        }
    }
}

/// B0 is taken literally only in Larger than Life.
fn stirs_empty_space(transition: Transition) -> bool {
    matches!(transition, Transition::Larger(larger) if larger.next(false, 0))
}

/// The cells in any of a tile's planes: the live ones, and then each bit of the ages.
fn filled<'a>(planes: impl Iterator<Item = &'a Tile>) -> Tile {
    planes.fold([0; _], |all, plane| std::array::from_fn(|row| all[row] | plane[row]))
}

fn live<'a>(cells: &Tile, ages: impl Iterator<Item = &'a Tile>) -> Tile {
    let dying = filled(ages);
    std::array::from_fn(|row| cells[row] & !dying[row])
}

impl Engine for Patches {
    fn kind(&self) -> Kind {
        Kind::Native
    }

    fn stride(&self) -> u64 {
        1
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        let needs =
            |transition: Transition| (transition.states(), transition.range(), stirs_empty_space(transition));
        let rule = Rule { transition, ..self.rule };
        let fits = rule.plain().is_none() && needs(transition) == needs(self.rule.transition);
        if fits {
            (self.rule, self.stepper) = (rule, Stepper::new(transition, self.store.layout));
            self.store.disturb_all();
        }
        fits
    }

    fn set_generation(&mut self, generation: Generation) {
        let is_odd = generation.0 % 2 == 1;
        if std::mem::replace(&mut self.is_odd, is_odd) != is_odd {
            self.store.disturb_all();
        }
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        // Inside the pool, handing out a generation does not put this thread to sleep.
        rayon::scope(|_| {
            in_passes(generations, cancel, |left| {
                if self.store.is_asleep() && left >= 2 {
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
            Edit::Cells(cells, _) => (2 * cells.tiles().len() / layout.tiles_a_plane()) as f64,
            Edit::Clear(_) => 0.0,
        };
        self.check_room_for(edits.iter().map(new_patches).sum())?;
        for edit in edits {
            match edit {
                Edit::Clear(area) => self.clear(*area),
                Edit::Soup(soup) => {
                    self.clear(soup.area);
                    for at in soup
                        .area
                        .intersection(layout.extent)
                        .into_iter()
                        .flat_map(|area| layout.tiles_under(area))
                    {
                        let cells = std::array::from_fn(|row| soup.bits(at.x, at.y + row as i64));
                        self.blend_tile(at, &cells, |_| &[0; _], Blend::Add);
                    }
                }
                Edit::Cells(cells, blend) => {
                    let (dx, dy) = (layout.extent.left % TILE, layout.extent.top % TILE);
                    let aligned = cells.translated(-dx, -dy);
                    for (at, tile) in aligned.tiles() {
                        let age = |bit: usize| aligned.ages().get(bit).map_or(&[0; _], |bit| bit.tile(at));
                        self.blend_tile(at.offset(dx, dy), tile, age, *blend);
                    }
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let (mut cells, mut ages) =
            (Pattern::default(), vec![Pattern::default(); self.store.layout.planes - 1]);
        for (at, planes) in self.store.tiles_in(area) {
            cells.blend_tile(at, &filled(planes.iter()), Blend::Add);
            for (bit, tile) in ages.iter_mut().zip(&planes[1..]) {
                bit.blend_tile(at, tile, Blend::Add);
            }
        }
        Ok(Pattern::with_ages(cells, ages).clipped(area))
    }

    fn most_tiles(&self) -> f64 {
        (2 * self.store.len() * self.store.layout.tiles_a_plane() * self.store.layout.planes) as f64
    }

    fn stats(&mut self) -> Result<Stats> {
        let tiles: Vec<_> = self.store.tiles_in(Rect::EVERYWHERE).collect();
        let each = tiles.par_iter().with_min_len(16 * TILES_FOR_A_THREAD);
        Ok(each
            .map(|(at, planes)| Stats::of_rows(at.x, at.y, &filled(planes.iter())))
            .reduce(Stats::default, Stats::merged))
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        survey::survey(&self.store, blocks, self.rule.transition.states())
    }
}
