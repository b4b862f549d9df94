//! The obvious slow implementation, which every engine is held against.

use std::collections::HashMap;

use super::{Cancel, Engine, Method, Result, area_of};
use crate::frame::{Coverage, Values};
use crate::life::diagram::{MIDDLE, Surroundings};
use crate::life::{
    Blend, Coloured, DEAD, Edit, Generation, LIVE, Larger, Pattern, Point, Population, Rect, Rule, Run,
    RunWriter, State, Stats, Transition,
};
use crate::picture::{Blocks, pixel_count};

type Map<T> = HashMap<Point, T, rustc_hash::FxBuildHasher>;

/// A universe as a map from each cell to its state, stepped straight from the rule's definition.
///
/// It shares no code with `compile` or the other engines, so that the tests can tell when one of those is wrong.
pub struct Reference {
    rule: Rule,
    generation: Generation,
    /// The cells that are not dead.
    cells: Map<State>,
}

impl Reference {
    pub fn new(rule: Rule) -> Self {
        Self { rule, generation: Generation::default(), cells: Map::default() }
    }

    /// The places, on the grid or just off it, at which a cell that is not dead is seen, with its state.
    fn filled_places(&self) -> Vec<(Point, State)> {
        let topology = self.rule.topology;
        let range = i64::from(self.rule.transition.range());
        let filled = self.cells.iter().map(|(&cell, &state)| (cell, state));
        let Some(bounds) = self.cells.keys().map(|&cell| Rect::spanning(cell, cell)).reduce(Rect::union)
        else {
            return Vec::new();
        };
        // Nothing moves along an endless side, so there the cells bound their images.
        let [width, height] = topology.sides();
        let around = topology.extent().grown(range);
        let across = if width == 0 { bounds } else { around };
        let down = if height == 0 { bounds } else { around };
        let mut places = Vec::new();
        if width + height > 0 {
            let searched = Rect { left: across.left, right: across.right, ..down };
            for place in searched.points().filter(|&place| !topology.extent().contains(place)) {
                if let Some(cell) = topology.cell_seen_at(place)
                    && let Some(&state) = self.cells.get(&cell)
                {
                    places.push((place, state));
                }
            }
        }
        places.extend(filled);
        places
    }

    /// What each cell that could be filled next sees. For each filled place at one of the `offsets` from a cell,
    /// `see` is called with the cell's view so far, the cell, the offset and the state there.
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
        let parity = (self.generation.0 % 2) as usize;
        self.cells = match &self.rule.transition {
            Transition::Near(near) => {
                let table = near.stored_tables()[parity];
                self.next_by_surroundings(|cells| {
                    let is_favoured = table.at(arrangement(cells.map(|state| state == LIVE)));
                    self.aged(cells[MIDDLE], is_favoured)
                })
            }
            Transition::Marked(marked) => {
                let marks = marked.marks();
                let table = marked.table();
                let places = marked.base().neighbourhood().places();
                self.next_by_surroundings(|cells| {
                    let lives = table.at(arrangement(cells.map(|state| marks.counts(cells[MIDDLE], state))));
                    let neighbour_states = places[1..].iter().fold(0, |set, &place| set | 1 << cells[place]);
                    marks.next(cells[MIDDLE], lives, neighbour_states)
                })
            }
            Transition::Table(table) if let Some(rule) = table.coloured => {
                self.next_by_surroundings(|cells| coloured_next(rule, cells))
            }
            Transition::Table(table) => self.next_by_surroundings(|cells| table.diagram.next(&cells)),
            Transition::Larger(larger) => self.next_by_totals(larger, parity),
        };
        self.cells.retain(|_, state| *state != DEAD);
        self.generation = self.generation.after(1);
    }

    /// The offsets of all cells within the rule's range, the cell itself included.
    fn offsets_in_range(&self) -> Vec<Point> {
        Rect::new(0, 0, 1, 1).grown(self.rule.transition.range().into()).points().collect()
    }

    /// The next state under a rule whose cells die by ageing. A favoured cell is born or survives, unless it is
    /// already dying.
    fn aged(&self, state: State, is_favoured: bool) -> State {
        match state {
            DEAD | LIVE if is_favoured => LIVE,
            DEAD => DEAD,
            _ => ((u16::from(state) + 1) % self.rule.transition.states()) as State,
        }
    }

    /// The next generation of a rule that looks at the nine cells around and including each cell.
    fn next_by_surroundings(&self, next: impl Fn(Surroundings) -> State) -> Map<State> {
        let see = |cells: &mut Surroundings, _, offset: Point, state| {
            cells[(3 * offset.y + offset.x + 4) as usize] = state;
        };
        let views = self.views(&self.offsets_in_range(), see);
        views.into_iter().map(|(cell, cells)| (cell, next(cells))).collect()
    }

    /// The next generation of a rule that adds up a weighted neighbourhood.
    fn next_by_totals(&self, larger: &Larger, parity: usize) -> Map<State> {
        let shape = larger.shape();
        let totals = &larger.stored_totals()[parity];
        let corner = self.rule.topology.extent().corner();
        let weight = |offset: Point, flip: i64| shape.weight(offset.x as i32, (flip * offset.y) as i32);
        let mut offsets = self.offsets_in_range();
        offsets.retain(|&offset| weight(offset, 1) != 0 || weight(offset, -1) != 0);
        let see = |total: &mut i32, cell: Point, offset: Point, state: State| {
            // Every other triangle points down, and sees the neighbourhood upside down.
            let is_flipped = shape.is_triangular() && (cell.x ^ corner.x ^ cell.y ^ corner.y) & 1 == 1;
            let place_weight = weight(offset, if is_flipped { -1 } else { 1 });
            *total += place_weight * (shape.state_weight(state) - shape.state_weight(DEAD));
        };
        let next = |(cell, total): (Point, i32)| {
            let state = self.cells.get(&cell).copied().unwrap_or(DEAD);
            let is_favoured = totals.favour(state == LIVE, shape.empty_total() + total);
            (cell, self.aged(state, is_favoured))
        };
        self.views(&offsets, see).into_iter().map(next).collect()
    }
}

/// The next state of the middle cell under a rule in colours.
pub fn coloured_next(rule: Coloured, cells: Surroundings) -> State {
    let parents: Vec<State> =
        Coloured::PARENT_ORDER.iter().map(|&place| cells[place]).filter(|&state| state != DEAD).collect();
    let is_live = cells[MIDDLE] != DEAD;
    if !rule.base().next(is_live, parents.len() as u32) {
        return DEAD;
    }
    if is_live {
        return cells[MIDDLE];
    }
    let count = |colour: State| parents.iter().filter(|&&parent| parent == colour).count();
    let most = parents.iter().map(|&colour| count(colour)).max();
    let colour = if rule == Coloured::QUADLIFE && most == Some(1) {
        (1..=4).find(|&colour| count(colour) == 0)
    } else {
        parents.iter().copied().find(|&colour| Some(count(colour)) == most)
    };
    colour.unwrap_or(DEAD)
}

/// Nine cells as a row of a truth table, with the first cell in the highest bit.
fn arrangement(cells: [bool; 9]) -> u16 {
    cells.into_iter().fold(0, |bits, is_live| 2 * bits + u16::from(is_live))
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
        for _ in 0..generations {
            self.step();
        }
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
        let mut sums = vec![0; pixel_count(blocks.size)];
        let fading = self.rule.transition.fading(blocks.level);
        for (cell, &state) in self.cells.iter().filter(|(cell, _)| area_of(blocks).contains(**cell)) {
            let column = (cell.x >> blocks.level) - blocks.corner[0];
            let row = (cell.y >> blocks.level) - blocks.corner[1];
            let lost: u32 =
                (0..8).filter(|bit| (state - 1) >> bit & 1 == 1).map(|bit| fading.ages[bit]).sum();
            sums[(row * i64::from(blocks.size[0]) + column) as usize] += fading.full - lost;
        }
        let most = 4f64.powi(blocks.level as i32) * f64::from(fading.full);
        let share = |sum: u32| (255.0 * f64::from(sum) / most).ceil() as u8;
        Ok(Coverage { blocks, values: Values::Host(sums.into_iter().map(share).collect()) })
    }
}
