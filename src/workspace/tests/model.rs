//! What a tab should do, in the obvious way: a list of every state that it has been in.

use std::collections::BTreeMap;

use crate::document::{Operation, Placing};
use crate::engine::reference::Reference;
use crate::engine::{Cancel, Engine as _};
use crate::life::{
    Blend, Edit, Generation, LIVE, Pattern, Point, Rect, Rule, Run, RunWriter, Soup, State, Turn,
};
use crate::workspace::TabCommand;

type CellMap = BTreeMap<(i64, i64), State>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    pub cells: CellMap,
    pub rule: Rule,
    pub generation: Generation,
}

pub fn cells_of(pattern: &Pattern) -> CellMap {
    let mut cells = CellMap::new();
    pattern.for_each_run(|Run { start, length, state }| {
        cells.extend((0..length).map(|dx| ((start.x + dx, start.y), state)))
    });
    cells
}

pub fn pattern_of(cells: &CellMap) -> Pattern {
    let mut writer = RunWriter::default();
    for (&(x, y), &state) in cells {
        writer.push(Run { start: Point::new(x, y), length: 1, state });
    }
    writer.finish()
}

impl World {
    pub fn within(&self, area: Rect) -> CellMap {
        self.cells.clone().into_iter().filter(|&((x, y), _)| area.contains(Point::new(x, y))).collect()
    }

    fn clear(&mut self, area: Rect) {
        self.cells.retain(|&(x, y), _| !area.contains(Point::new(x, y)));
    }

    fn fill(&mut self, soup: &Soup) {
        self.clear(soup.area);
        let live = soup.area.points().filter(|cell| soup.bits(cell.x, cell.y) & 1 == 1);
        self.blend(live.map(|cell| ((cell.x, cell.y), LIVE)).collect(), Blend::Add);
    }

    fn is_on_grid(&self, (x, y): (i64, i64)) -> bool {
        self.rule.topology.extent().contains(Point::new(x, y))
    }

    fn possible(&self, mut cells: CellMap) -> CellMap {
        cells.retain(|&place, state| {
            self.is_on_grid(place) && u16::from(*state) < self.rule.transition.states()
        });
        cells
    }

    fn blend(&mut self, cells: CellMap, blend: Blend) {
        for (place, state) in self.possible(cells) {
            let was_dead = self.cells.remove(&place).is_none();
            if blend == Blend::Add || (blend == Blend::Toggle && was_dead) {
                self.cells.insert(place, state);
            }
        }
    }

    /// Returns false if some would miss the grid.
    fn put_down(&mut self, cells: CellMap, blend: Blend) -> bool {
        let fits = cells.keys().all(|&place| self.is_on_grid(place));
        self.blend(cells, blend);
        fits
    }

    /// `moved` maps a place counted from the corner of `area` to one counted from `corner`.
    fn carry(&mut self, area: Rect, corner: Point, moved: impl Fn(i64, i64) -> (i64, i64)) -> bool {
        let cells = self.within(area).into_iter().map(|((x, y), state)| {
            let (x, y) = moved(x - area.left, y - area.top);
            ((corner.x + x, corner.y + y), state)
        });
        self.clear(area);
        self.put_down(cells.collect(), Blend::Add)
    }

    fn next(&self) -> Self {
        let mut reference = Reference::new(self.rule.clone());
        reference.set_generation(self.generation);
        reference.apply(&[Edit::add(pattern_of(&self.cells))]).unwrap();
        reference.advance(1, &Cancel::default()).unwrap();
        let cells = cells_of(&reference.read(Rect::EVERYWHERE).unwrap());
        Self { cells, generation: self.generation.after(1), rule: self.rule.clone() }
    }

    /// `None` if the operation must be refused.
    fn edited(&self, operation: &Operation) -> Option<Self> {
        let mut world = self.clone();
        let mut is_allowed = true;
        match *operation {
            Operation::Paint(ref cells, blend) => world.blend(cells_of(cells), blend),
            Operation::Place { ref cells, area, placing, .. } => {
                if placing == Placing::Copy {
                    world.clear(area);
                }
                is_allowed = world.put_down(
                    cells_of(cells),
                    if placing == Placing::Xor { Blend::Toggle } else { Blend::Add },
                );
            }
            Operation::Clear(area) => world.clear(area),
            Operation::ClearOutside(area) => world.cells = world.within(area),
            Operation::Fill(soup, _) => world.fill(&soup),
            Operation::Move { area, corner } => is_allowed = world.carry(area, corner, |x, y| (x, y)),
            Operation::Turn(area, turn) => {
                let last_x = area.width() - 1;
                let last_y = area.height() - 1;
                is_allowed = world.carry(area, turn.of_area(area).corner(), |x, y| match turn {
                    Turn::Clockwise => (last_y - y, x),
                    Turn::Anticlockwise => (y, last_x - x),
                    Turn::FlipLeftRight => (last_x - x, y),
                    Turn::FlipTopBottom => (x, last_y - y),
                });
            }
            Operation::SetRule(ref rule) => {
                world.rule = rule.clone();
                world.cells = world.possible(self.cells.clone());
            }
            _ => panic!("{operation:?} is no edit"),
        }
        is_allowed.then_some(world)
    }
}

#[derive(Clone, Default)]
struct ModelFrame {
    world: World,
    is_drawing: bool,
    /// Undo and redo pass over it.
    is_midway: bool,
}

/// The frames on the other side of a change that replaced a drawing.
struct OtherFrames {
    frames: Vec<ModelFrame>,
    now: usize,
    tip: usize,
    /// Undo and redo come to that change when so many gestures lead to the present.
    gestures: usize,
}

/// The states that a tab has been in, and where undo and redo lead among them. `follow` gives it the tab's commands, and
/// `world` is what the tab must then hold.
pub struct Model {
    frames: Vec<ModelFrame>,
    now: usize,
    /// The last frame that has not been undone.
    tip: usize,
    is_in_stroke: bool,
    replaced: Vec<OtherFrames>,
    undone: Vec<OtherFrames>,
}

impl Model {
    pub fn new(world: World) -> Self {
        Self {
            frames: vec![ModelFrame { world, ..ModelFrame::default() }],
            now: 0,
            tip: 0,
            is_in_stroke: false,
            replaced: Vec::new(),
            undone: Vec::new(),
        }
    }

    pub fn world(&self) -> &World {
        &self.frames[self.now].world
    }

    pub fn run(&mut self, generations: u128) {
        for generation in 0..generations {
            self.add(self.world().next(), generation > 0, false);
        }
    }

    /// Returns false if the tab must refuse the command. Those that need a clock are the caller's.
    pub fn follow(&mut self, command: &TabCommand) -> bool {
        let is_stop = |&index: &usize| !self.frames[index].is_midway;
        let generation = self.world().generation;
        match *command {
            TabCommand::Undo if self.undoes_replacement() => {
                let other = self.replaced.pop().unwrap();
                let left = self.switch_to(other);
                self.undone.push(left);
            }
            TabCommand::Redo if self.redoes_replacement() => {
                let other = self.undone.pop().unwrap();
                let left = self.switch_to(other);
                self.replaced.push(left);
            }
            TabCommand::Undo if let Some(stop) = (0..self.now).rfind(is_stop) => {
                if !self.has_later_drawing() {
                    self.tip = stop;
                }
                self.now = stop;
            }
            TabCommand::Redo => {
                self.now = (self.now + 1..self.frames.len()).find(is_stop).unwrap_or(self.now);
                self.tip = self.tip.max(self.now);
            }
            TabCommand::Step => self.run(1),
            TabCommand::StepBack => self.now = self.find(generation.0.wrapping_sub(1)).unwrap_or(self.now),
            TabCommand::Reset => self.now = self.find(self.frames[0].world.generation.0).unwrap(),
            TabCommand::GoTo(goal) => match self.find(goal.0) {
                Some(index) => self.now = index,
                None if goal > generation => {
                    self.now = self.tip;
                    self.run(goal.0 - self.world().generation.0);
                }
                None => return false,
            },
            TabCommand::Cut(ref selection) => return self.edit(&Operation::Clear(selection.area)),
            TabCommand::Edit(ref operation) => return self.edit(operation),
            _ => {}
        }
        true
    }

    fn edit(&mut self, operation: &Operation) -> bool {
        match *operation {
            Operation::EndStroke => self.is_in_stroke = false,
            Operation::Paint(ref cells, _) if self.world().possible(cells_of(cells)).is_empty() => {}
            Operation::SetRule(ref rule) if *rule == self.world().rule => {}
            _ => {
                let Some(world) = self.world().edited(operation) else { return false };
                self.add(world, self.is_in_stroke, !matches!(operation, Operation::SetRule(_)));
                self.is_in_stroke = matches!(operation, Operation::Paint(..));
            }
        }
        true
    }

    fn add(&mut self, world: World, is_joined: bool, is_drawing: bool) {
        let gestures = self.gestures_to(self.now);
        if self.has_later_drawing() {
            let frames = self.frames.clone();
            self.replaced.push(OtherFrames { frames, now: self.now, tip: self.tip, gestures: gestures + 1 });
        } else if let Some(last) = self.replaced.last_mut() {
            last.gestures = last.gestures.min(gestures);
        }
        self.undone.clear();
        self.frames.truncate(self.now + 1);
        self.frames[self.now].is_midway = is_joined;
        self.frames.push(ModelFrame { world, is_drawing, is_midway: false });
        self.now += 1;
        self.tip = self.now;
    }

    fn has_later_drawing(&self) -> bool {
        self.frames[self.now + 1..=self.tip].iter().any(|frame| frame.is_drawing)
    }

    fn gestures_to(&self, index: usize) -> usize {
        self.frames[..index].iter().filter(|frame| !frame.is_midway).count()
    }

    fn undoes_replacement(&self) -> bool {
        self.replaced.last().is_some_and(|other| {
            let has_newer_drawing = self.has_later_drawing() && self.gestures_to(self.tip) > other.gestures;
            self.gestures_to(self.now) <= other.gestures && !has_newer_drawing
        })
    }

    fn redoes_replacement(&self) -> bool {
        let is_at_end = self.now + 1 == self.frames.len();
        self.undone.last().is_some_and(|other| is_at_end || self.gestures_to(self.now) >= other.gestures)
    }

    /// Returns the frames that it leaves.
    fn switch_to(&mut self, other: OtherFrames) -> OtherFrames {
        let frames = std::mem::replace(&mut self.frames, other.frames);
        let now = std::mem::replace(&mut self.now, other.now);
        let tip = std::mem::replace(&mut self.tip, other.tip);
        OtherFrames { frames, now, tip, gestures: self.gestures_to(self.now) }
    }

    fn find(&self, generation: u128) -> Option<usize> {
        (0..=self.tip).rfind(|&index| self.frames[index].world.generation.0 == generation)
    }
}
