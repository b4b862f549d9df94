//! The obvious slow implementation, which every engine is held against.

use std::collections::HashMap;

use super::{Cancel, Engine, Method, Result, area_of};
use crate::frame::{Coverage, Values};
use crate::life::diagram::{MIDDLE, Surroundings};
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

    /// The places, on the grid or just off it, at which a cell that is not dead is seen, with its state.
    fn filled_places(&self) -> Vec<(Point, State)> {
        let (topology, range) = (self.rule.topology, i64::from(self.rule.transition.range()));
        let filled = self.cells.iter().map(|(&cell, &state)| (cell, state));
        let Some(bounds) = self.cells.keys().map(|&cell| Rect::spanning(cell, cell)).reduce(Rect::union)
        else {
            return Vec::new();
        };
        // Nothing moves along an endless side, so there the cells bound their images.
        let ([width, height], around) = (topology.sides(), topology.extent().grown(range));
        let (across, down) =
            (if width == 0 { bounds } else { around }, if height == 0 { bounds } else { around });
        let outside = Rect { left: across.left, right: across.right, ..down }
            .points()
            .take_while(|_| width + height > 0)
            .filter(|&place| !topology.extent().contains(place));
        outside
            .filter_map(|place| Some((place, *self.cells.get(&topology.cell_seen_at(place)?)?)))
            .chain(filled)
            .collect()
    }

    /// Every cell that could be filled next, with what `see` makes of each filled place at one of the `offsets` from it.
    fn views<T: Default>(&self, offsets: &[Point], see: impl Fn(&mut T, Point, Point, State)) -> Map<T> {
        let extent = self.rule.topology.extent();
        let mut views: Map<T> = self.cells.keys().map(|&cell| (cell, T::default())).collect();
        if self.rule.transition.stirs_empty_space() {
            views.extend(extent.points().map(|cell| (cell, T::default())));
        }
        for (place, state) in self.filled_places() {
            for &offset in offsets {
                let cell = place.offset(-offset.x, -offset.y);
                if extent.contains(cell) {
                    see(views.entry(cell).or_default(), cell, offset, state);
                }
            }
        }
        views
    }

    fn step(&mut self) {
        let (transition, parity) = (&self.rule.transition, (self.generation.0 % 2) as usize);
        let square: Vec<Point> = Rect::new(0, 0, 1, 1).grown(transition.range().into()).points().collect();
        let aged = |state: State, is_favoured: bool| match state {
            DEAD | LIVE if is_favoured => LIVE,
            DEAD => DEAD,
            _ => ((u16::from(state) + 1) % transition.states()) as State,
        };
        let adjacent = |next: &dyn Fn(Surroundings) -> State| -> Map<State> {
            let see = |cells: &mut Surroundings, _, offset: Point, state| {
                cells[(3 * offset.y + offset.x + 4) as usize] = state
            };
            self.views(&square, see).into_iter().map(|(cell, cells)| (cell, next(cells))).collect()
        };
        let arrangement =
            |cells: [bool; 9]| cells.into_iter().fold(0, |bits, is_live| 2 * bits + u16::from(is_live));
        self.cells = match transition {
            Transition::Near(near) => {
                let table = near.stored_tables()[parity];
                adjacent(&|cells| {
                    aged(cells[MIDDLE], table.at(arrangement(cells.map(|state| state == LIVE))))
                })
            }
            Transition::Marked(marked) => {
                let (marks, table, places) =
                    (marked.marks(), marked.table(), marked.base().neighbourhood().places());
                adjacent(&|cells| {
                    let lives = table.at(arrangement(cells.map(|state| marks.counts(cells[MIDDLE], state))));
                    marks.next(
                        cells[MIDDLE],
                        lives,
                        places[1..].iter().fold(0, |set, &place| set | 1 << cells[place]),
                    )
                })
            }
            Transition::Table(table) => adjacent(&|cells| table.diagram.next(&cells)),
            Transition::Larger(larger) => {
                let (shape, totals, corner) =
                    (larger.shape(), &larger.stored_totals()[parity], self.rule.topology.extent().corner());
                let weight =
                    |offset: Point, flip: i64| shape.weight(offset.x as i32, (flip * offset.y) as i32);
                let offsets: Vec<Point> = square
                    .iter()
                    .copied()
                    .filter(|&offset| weight(offset, 1) != 0 || weight(offset, -1) != 0)
                    .collect();
                let see = |total: &mut i32, cell: Point, offset: Point, state: State| {
                    let is_flipped =
                        shape.is_triangular() && (cell.x ^ corner.x ^ cell.y ^ corner.y) & 1 == 1;
                    *total += weight(offset, if is_flipped { -1 } else { 1 })
                        * (shape.state_weight(state) - shape.state_weight(DEAD));
                };
                let next = |(cell, total): (Point, i32)| {
                    let state = self.cells.get(&cell).copied().unwrap_or(DEAD);
                    (cell, aged(state, totals.favour(state == LIVE, shape.empty_total() + total)))
                };
                self.views(&offsets, see).into_iter().map(next).collect()
            }
        };
        self.cells.retain(|_, state| *state != DEAD);
        self.generation = self.generation.after(1);
    }
}

impl Engine for Reference {
    fn method(&self) -> Method {
        Method::Tiles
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
        let (mut sums, fading) =
            (vec![0; pixel_count(blocks.size)], self.rule.transition.fading(blocks.level));
        for (cell, &state) in self.cells.iter().filter(|(cell, _)| area_of(blocks).contains(**cell)) {
            let (column, row) =
                ((cell.x >> blocks.level) - blocks.corner[0], (cell.y >> blocks.level) - blocks.corner[1]);
            let lost: u32 =
                (0..8).filter(|bit| (state - 1) >> bit & 1 == 1).map(|bit| fading.ages[bit]).sum();
            sums[(row * i64::from(blocks.size[0]) + column) as usize] += fading.full - lost;
        }
        let most = 4f64.powi(blocks.level as i32) * f64::from(fading.full);
        let share = |sum: u32| (255.0 * f64::from(sum) / most).ceil() as u8;
        Ok(Coverage { blocks, values: Values::Host(sums.into_iter().map(share).collect()) })
    }
}
