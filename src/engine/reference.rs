//! The obvious slow implementation, which every engine is held against.

use std::collections::HashMap;

use super::{Cancel, Engine, Kind, Result, area_of};
use crate::frame::{Coverage, Values};
use crate::life::{
    Blend, DEAD, Edit, Generation, LIVE, Pattern, Point, Population, Rect, Rule, Run, RunWriter, State,
    Stats, Transition,
};
use crate::picture::{Blocks, pixel_count};

type Map<T> = HashMap<Point, T, rustc_hash::FxBuildHasher>;

pub struct Reference {
    rule: Rule,
    generation: Generation,
    /// None of them is dead.
    cells: Map<State>,
}

impl Reference {
    pub fn new(rule: Rule) -> Self {
        Self { rule, generation: Generation::default(), cells: Map::default() }
    }

    /// The places, on the grid or just off it, at which a live cell is seen.
    fn live_places(&self) -> Vec<Point> {
        let (topology, range) = (self.rule.topology, i64::from(self.rule.transition.range()));
        let is_live = |cell: &Point| self.cells.get(cell) == Some(&LIVE);
        let live: Vec<Point> = self.cells.keys().copied().filter(is_live).collect();
        let Some(bounds) = live.iter().map(|&cell| Rect::spanning(cell, cell)).reduce(Rect::union) else {
            return live;
        };
        // Nothing moves along an endless side, so there the live cells bound their images.
        let ([width, height], around) = (topology.sides(), topology.extent().grown(range));
        let (across, down) =
            (if width == 0 { bounds } else { around }, if height == 0 { bounds } else { around });
        let outside = Rect { left: across.left, right: across.right, ..down }
            .points()
            .take_while(|_| width + height > 0)
            .filter(|&place| !topology.extent().contains(place));
        outside
            .filter(|&place| topology.cell_seen_at(place).as_ref().is_some_and(is_live))
            .chain(live.clone())
            .collect()
    }

    /// What a live cell at each offset adds to what a cell sees: its bit of the arrangement, or one.
    fn weights(&self) -> Vec<(Point, u32)> {
        let offsets = Rect::new(0, 0, 1, 1).grown(self.rule.transition.range().into()).points();
        match self.rule.transition {
            Transition::Near(_) => offsets.zip((0..9).rev().map(|bit| 1 << bit)).collect(),
            Transition::Larger(larger) => {
                let is_seen =
                    |offset: &Point| offset.x.abs() <= larger.reach(offset.y.unsigned_abs() as u32).into();
                offsets.filter(is_seen).map(|offset| (offset, 1)).collect()
            }
        }
    }

    fn step(&mut self) {
        let (Rule { transition, topology }, weights) = (self.rule, self.weights());
        let mut seen: Map<u32> = self.cells.keys().map(|&cell| (cell, 0)).collect();
        if matches!(transition, Transition::Larger(larger) if larger.next(false, 0)) {
            seen.extend(topology.extent().points().map(|cell| (cell, 0)));
        }
        let extent = topology.extent();
        for place in self.live_places() {
            for (offset, weight) in &weights {
                let cell = place.offset(-offset.x, -offset.y);
                if extent.contains(cell) {
                    *seen.entry(cell).or_default() += weight;
                }
            }
        }
        let table = transition.near().map(|near| near.stored_tables()[(self.generation.0 % 2) as usize]);
        let next = |(cell, seen): (Point, u32)| {
            let state = self.cells.get(&cell).copied().unwrap_or(DEAD);
            let is_favoured = match transition {
                Transition::Near(_) => table?.at(seen as u16),
                Transition::Larger(larger) => larger.next(state == LIVE, seen),
            };
            let next = match state {
                DEAD | LIVE if is_favoured => LIVE,
                DEAD => DEAD,
                _ => ((u16::from(state) + 1) % transition.states()) as State,
            };
            (next != DEAD).then_some((cell, next))
        };
        self.cells = seen.into_iter().filter_map(next).collect();
        self.generation = self.generation.after(1);
    }
}

impl Engine for Reference {
    fn kind(&self) -> Kind {
        Kind::Native
    }

    fn stride(&self) -> u64 {
        1
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        self.rule.transition = transition;
        true
    }

    fn set_generation(&mut self, generation: Generation) {
        self.generation = generation;
    }

    fn advance(&mut self, generations: u64, _: &Cancel) -> Result<u64> {
        (0..generations).for_each(|_| self.step());
        Ok(generations)
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        for edit in edits {
            match edit {
                Edit::Cells(cells, blend) => cells.for_each_run(|Run { start, length, state }| {
                    for cell in Rect::new(start.x, start.y, length, 1).points() {
                        let was_dead = self.cells.remove(&cell).is_none();
                        if *blend == Blend::Add || (*blend == Blend::Toggle && was_dead) {
                            self.cells.insert(cell, state);
                        }
                    }
                }),
                Edit::Clear(area) => self.cells.retain(|&cell, _| !area.contains(cell)),
                Edit::Soup(soup) => {
                    self.cells.retain(|&cell, _| !soup.area.contains(cell));
                    let live = soup.area.points().filter(|cell| soup.bits(cell.x, cell.y) & 1 == 1);
                    self.cells.extend(live.map(|cell| (cell, LIVE)));
                }
            }
        }
        let extent = self.rule.topology.extent();
        self.cells.retain(|&cell, _| extent.contains(cell));
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let mut writer = RunWriter::default();
        for (&start, &state) in self.cells.iter().filter(|(cell, _)| area.contains(**cell)) {
            writer.push(Run { start, length: 1, state });
        }
        Ok(writer.finish())
    }

    fn most_tiles(&self) -> f64 {
        self.cells.len() as f64
    }

    fn stats(&mut self) -> Result<Stats> {
        let bounds = self.cells.keys().map(|cell| Rect::new(cell.x, cell.y, 1, 1)).reduce(Rect::union);
        Ok(Stats { population: Population(self.cells.len() as u128), bounds })
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        let (mut sums, states) =
            (vec![0; pixel_count(blocks.size)], u32::from(self.rule.transition.states()));
        for (cell, &state) in self.cells.iter().filter(|(cell, _)| area_of(blocks).contains(**cell)) {
            let (column, row) =
                ((cell.x >> blocks.level) - blocks.corner[0], (cell.y >> blocks.level) - blocks.corner[1]);
            sums[(row * i64::from(blocks.size[0]) + column) as usize] += states - u32::from(state);
        }
        let most = 4f64.powi(blocks.level as i32) * f64::from(states - 1);
        let share = |sum: u32| (255.0 * f64::from(sum) / most).ceil() as u8;
        Ok(Coverage { blocks, values: Values::Host(sums.into_iter().map(share).collect()) })
    }
}
