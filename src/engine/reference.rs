//! The obvious slow implementation, which every engine is held against.

use std::collections::{HashMap, HashSet};

use super::{Cancel, Engine, Kind, Result, area_of};
use crate::frame::{Coverage, Values};
use crate::life::{Blend, Census, Edit, Pattern, Point, Population, Rect, Rule, Topology, Transition};
use crate::picture::{Blocks, pixel_count};

type Hasher = rustc_hash::FxBuildHasher;

pub struct Reference {
    rule: Rule,
    live: HashSet<Point, Hasher>,
}

impl Reference {
    pub fn new(rule: Rule) -> Self {
        Self { rule, live: HashSet::default() }
    }

    fn grid(&self) -> Rect {
        self.rule.topology.grid().unwrap_or(Rect::EVERYWHERE)
    }

    fn step(&mut self) {
        let rule = self.rule.plain().unwrap();
        let grid = self.grid();
        let mut neighbours: HashMap<Point, u32, Hasher> = self.live.iter().map(|&cell| (cell, 0)).collect();
        for cell in &self.live {
            for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
                let mut next = cell.offset(dx, dy);
                if let Topology::Torus { .. } = self.rule.topology {
                    next.x = grid.left + (next.x - grid.left).rem_euclid(grid.width());
                    next.y = grid.top + (next.y - grid.top).rem_euclid(grid.height());
                }
                *neighbours.entry(next).or_default() += 1;
            }
        }
        neighbours.retain(|cell, count| grid.contains(*cell) && rule.next(self.live.contains(cell), *count));
        self.live = neighbours.into_keys().collect();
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

    fn advance(&mut self, generations: u64, _: &Cancel) -> Result<u64> {
        (0..generations).for_each(|_| self.step());
        Ok(generations)
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        for edit in edits {
            match edit {
                Edit::Cells(cells, blend) => {
                    for cell in cells.points() {
                        let was_live = self.live.remove(&cell);
                        if *blend == Blend::Add || (*blend == Blend::Toggle && !was_live) {
                            self.live.insert(cell);
                        }
                    }
                }
                Edit::Clear(area) => self.live.retain(|&cell| !area.contains(cell)),
                Edit::Soup(soup) => {
                    let area = soup.area;
                    self.live.retain(|&cell| !area.contains(cell));
                    let all = (area.top..area.bottom)
                        .flat_map(|y| (area.left..area.right).map(move |x| Point::new(x, y)));
                    self.live.extend(all.filter(|cell| soup.bits(cell.x, cell.y) & 1 == 1));
                }
            }
        }
        let grid = self.grid();
        self.live.retain(|&cell| grid.contains(cell));
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        Ok(self.live.iter().copied().filter(|&cell| area.contains(cell)).collect())
    }

    fn most_tiles(&self) -> f64 {
        self.live.len() as f64
    }

    fn census(&mut self) -> Result<Census> {
        let bounds = self.live.iter().map(|cell| Rect::new(cell.x, cell.y, 1, 1)).reduce(Rect::union);
        Ok(Census { population: Population(self.live.len() as u128), bounds })
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        let mut counts = vec![0; pixel_count(blocks.size)];
        for cell in self.live.iter().filter(|&&cell| area_of(blocks).contains(cell)) {
            let (column, row) =
                ((cell.x >> blocks.level) - blocks.corner[0], (cell.y >> blocks.level) - blocks.corner[1]);
            counts[(row * i64::from(blocks.size[0]) + column) as usize] += 1;
        }
        let share = |count: u32| (255.0 * f64::from(count) / 4f64.powi(blocks.level as i32)).ceil() as u8;
        Ok(Coverage { blocks, values: Values::Host(counts.into_iter().map(share).collect()) })
    }
}
