//! One small universe, from its start to its remnants.

use std::marker::PhantomData;

use super::Board;
use super::areas::{ActiveAreas, window_around};
use super::lifted::{LiftedShapes, PlacedShape};
use super::window::{WHOLE, Window};
use crate::engine::settler::{
    BOARD_SIDE, CONTACT, LIFT_INTERVAL, MAX_AREAS, MAX_STALLED_STRETCHES, MAX_WINDOWS, PASS,
    PASS_POPULATIONS, Report, SHIP_SIDE, STRETCH, ShapeTable, WINDOW_SIDE,
};
use crate::engine::simd::InstructionSet;
use crate::engine::simd::lanes::{BitVector, CacheLine};
use crate::engine::simd::sparse::tile::lines_of;
use crate::engine::simd::square_rule::{SquareRule, step_stored};
use crate::life::{Pattern, Point, Rect, SmallPattern};

/// A window's cells outside the registers.
type StoredWindow = [CacheLine; 8];

/// The memory of a universe, which serves one after another. Between two of them the board is empty.
pub struct Workspace {
    instructions: InstructionSet,
    pub board: Board,
    /// The cells to start from, as windows with their corners.
    start: Vec<(Point, StoredWindow)>,
    /// A box around all the live cells that the board has had in any generation.
    used: Rect,
    areas: ActiveAreas,
    next_areas: ActiveAreas,
    /// For each area, the cells to flip once all windows of the pass have been read.
    flips: Vec<StoredWindow>,
    pub lifted: LiftedShapes,
    /// While counting, the population of each generation up to the one after the present.
    pub populations: Vec<i64>,
    /// The words of the `Report` on the last universe.
    pub report: Vec<u32>,
}

impl Workspace {
    pub fn new(instructions: InstructionSet) -> Self {
        Self {
            instructions,
            board: Board::new(),
            start: Vec::new(),
            used: Board::ROOM,
            areas: ActiveAreas::default(),
            next_areas: ActiveAreas::default(),
            flips: vec![StoredWindow::default(); MAX_AREAS],
            lifted: LiftedShapes::default(),
            populations: Vec::new(),
            report: Vec::new(),
        }
    }

    pub fn start_from_small(&mut self, start: &SmallPattern) {
        self.used =
            Rect::centred(SmallPattern::SIDE, SmallPattern::SIDE).translated(BOARD_SIDE / 2, BOARD_SIDE / 2);
        self.start.clear();
        self.start.push((self.used.corner(), lines_of(|y| start.0.get(y).map_or(0, |&row| row.into()))));
    }

    /// `None` if the cells are too far apart to be worth a try.
    pub fn start_from(&mut self, start: &Pattern) -> Option<()> {
        const MAX_SIDE: i64 = 192;
        let bounds = start.stats().bounds?;
        if bounds.width().max(bounds.height()) > MAX_SIDE {
            return None;
        }
        let dx = BOARD_SIDE / 2 - bounds.middle().x;
        let dy = BOARD_SIDE / 2 - bounds.middle().y;
        self.used = bounds.translated(dx, dy);
        self.start.clear();
        for (corner, tile) in start.tiles() {
            self.start.push((corner.offset(dx, dy), lines_of(|y| tile[y])));
        }
        Some(())
    }
}

/// A workspace at work under one rule, with the vectors `V`. Each method that returns `None` has given up.
pub struct SmallUniverse<'a, V, R> {
    work: &'a mut Workspace,
    shapes: &'a ShapeTable,
    rule: R,
    is_counting: bool,
    /// The generations for which a window is stepped. Counting takes one more than a pass.
    depth: i64,
    vectors: PhantomData<V>,
}

/// Notices that the active areas keep to one place, as those of an unknown oscillator do. It proves nothing.
#[derive(Default)]
struct StallWatch {
    spanned: Option<Rect>,
    spanned_before: Option<Rect>,
    stalled_stretches: u32,
}

impl StallWatch {
    /// Ends a stretch, and says whether to give up.
    fn has_stalled(&mut self) -> bool {
        // A search for something to lift moves an area's edges by up to two cells.
        let is_alike = |(a, b): (Rect, Rect)| a.grown(2).encloses(b) && b.grown(2).encloses(a);
        let is_stalled = self.spanned.zip(self.spanned_before).is_some_and(is_alike);
        self.stalled_stretches = if is_stalled { self.stalled_stretches + 1 } else { 0 };
        self.spanned_before = self.spanned.take();
        self.stalled_stretches >= MAX_STALLED_STRETCHES
    }
}

impl<'a, V: BitVector, R: SquareRule> SmallUniverse<'a, V, R> {
    #[inline(always)]
    pub fn new(work: &'a mut Workspace, shapes: &'a ShapeTable, rule: R, is_counting: bool) -> Self {
        let depth = PASS + i64::from(is_counting);
        for &(corner, cells) in &work.start {
            work.board.toggle(corner, Window::<V>(bytemuck::cast(cells)));
        }
        work.areas.clear(depth);
        work.areas.add_in_pieces(work.used);
        work.lifted.0.clear();
        work.populations.clear();
        work.report.clear();
        Self { work, shapes, rule, is_counting, depth, vectors: PhantomData }
    }

    /// Runs until nothing is active, lists the remnants, and returns the passes that it took.
    #[inline(always)]
    pub fn settle(mut self, max_passes: u32) -> Option<u32> {
        let mut passes = 0;
        let mut windows = 0;
        let mut watch = StallWatch::default();
        while !self.work.areas.list.is_empty() {
            let active = self.put_back_threatened()?;
            watch.spanned = Some(watch.spanned.map_or(active, |spanned| spanned.union(active)));
            self.work.used = self.work.used.union(active.grown(self.depth));
            passes += 1;
            windows += self.work.areas.list.len() as u32;
            if passes > max_passes || windows > MAX_WINDOWS || !Board::ROOM.encloses(self.work.used) {
                return None;
            }
            self.pass();
            let ends_stretch = passes % STRETCH == 0;
            if ends_stretch && watch.has_stalled() {
                return None;
            }
            let searches_all = ends_stretch || watch.stalled_stretches > 0;
            if searches_all || passes % LIFT_INTERVAL == 0 {
                self.lift(if searches_all { WINDOW_SIDE } else { SHIP_SIDE });
            }
        }
        self.collect_remnants()?;
        Some(passes)
    }

    /// Puts back each lifted shape that the next pass could disturb. Returns the box around all active areas.
    #[inline(always)]
    fn put_back_threatened(&mut self) -> Option<Rect> {
        let Workspace { board, areas, lifted, .. } = self.work;
        let mut active = areas.list[0];
        let mut index = 0;
        while index < areas.list.len() {
            active = active.union(areas.list[index]);
            let Some(placed) = lifted.take_one_bound_for(areas.list[index].grown(self.depth), self.shapes)
            else {
                index += 1;
                continue;
            };
            if !Board::ROOM.contains(placed.corner) {
                return None;
            }
            let cells = Window::<V>::of_small(&self.shapes.shapes()[placed.shape as usize]);
            board.toggle(placed.corner, cells);
            areas.add_in_pieces(cells.bounds()?.translated(placed.corner.x, placed.corner.y));
            // An area that was looked at before may have grown.
            index = 0;
        }
        (areas.list.len() <= MAX_AREAS).then_some(active)
    }

    /// Steps every active area, and finds the next ones.
    #[inline(always)]
    fn pass(&mut self) {
        let work = &mut *self.work;
        let mut populations = [0; PASS_POPULATIONS];
        work.next_areas.clear(self.depth);
        for (index, area) in work.areas.list.iter().enumerate() {
            let corner = window_around(*area);
            let in_window = |area: &Rect| area.grown(self.depth).translated(-corner.x, -corner.y);
            // Where two windows overlap, the cells belong to the first.
            let mut owned = Window::<V>::filled(in_window(area));
            for earlier in &work.areas.list[..index] {
                if let Some(shared) = in_window(earlier).intersection(in_window(area)) {
                    owned = owned & !Window::filled(shared);
                }
            }
            let first = work.board.read::<V>(corner);
            if self.is_counting {
                populations[0] += (first & owned).population();
            }
            let mut cells = first;
            let mut earlier = first;
            for generation in (0..PASS as usize).step_by(2) {
                earlier = cells;
                for is_odd in [false, true] {
                    self.rule.step(&mut cells.0, is_odd);
                    if self.is_counting {
                        populations[generation + 1 + usize::from(is_odd)] += (cells & owned).population();
                    }
                }
            }
            work.flips[index] = bytemuck::cast(((cells ^ first) & owned).0);
            work.next_areas.add_changes(corner, (cells ^ earlier) & owned);
            if self.is_counting {
                let mut lines: StoredWindow = bytemuck::cast(cells.0);
                step_stored(&mut self.rule, &mut lines, false, work.instructions);
                populations[PASS as usize + 1] += (Window(bytemuck::cast(lines)) & owned).population();
            }
        }
        for (area, flips) in work.areas.list.iter().zip(&work.flips) {
            work.board.toggle(window_around(*area), Window::<V>(bytemuck::cast(*flips)));
        }
        if self.is_counting {
            self.note_populations(populations);
        }
        std::mem::swap(&mut self.work.areas, &mut self.work.next_areas);
        self.work.lifted.advance(self.shapes);
    }

    /// Extends the populations by a pass, given those of the cells that were stepped. All other cells on the board are
    /// as they were two generations before.
    fn note_populations(&mut self, mut changing: [i64; PASS_POPULATIONS]) {
        for placed in &self.work.lifted.0 {
            for (sum, &count) in changing.iter_mut().zip(self.shapes.populations(placed.shape)) {
                *sum += i64::from(count);
            }
        }
        let populations = &mut self.work.populations;
        if populations.is_empty() {
            populations.extend(&changing[..2]);
        }
        for generation in 2..PASS_POPULATIONS {
            populations
                .push(populations[populations.len() - 2] + changing[generation] - changing[generation - 2]);
        }
    }

    /// Lifts what it can from the areas of up to so many cells a side.
    #[inline(always)]
    fn lift(&mut self, max_side: i64) {
        for index in (0..self.work.areas.list.len()).rev() {
            let area = self.work.areas.list[index];
            if area.width().max(area.height()) > max_side {
                continue;
            }
            match self.lift_from(area) {
                Some(smaller) => self.work.areas.list[index] = smaller,
                None => drop(self.work.areas.list.swap_remove(index)),
            }
        }
    }

    /// Lifts the known shapes that have a clear way out of one area. Returns the part of the area that is still active.
    #[inline(always)]
    fn lift_from(&mut self, area: Rect) -> Option<Rect> {
        let corner = window_around(area);
        let first = self.work.board.read::<V>(corner);
        let mut cells = first;
        let mut trace = first;
        for is_odd in [false, true] {
            cells = self.next_generation(cells, is_odd);
            trace = trace | cells;
        }
        let mut changing = (cells ^ first) & Window::filled(area.grown(2).translated(-corner.x, -corner.y));
        let mut untried = changing;
        // Ships that fly too close to be lifted one by one may be known as a fleet.
        let mut tries_together = true;
        while let Some(first_untried) = untried.first_cell() {
            let is_together = std::mem::take(&mut tries_together);
            let cluster =
                trace.cluster_around(if is_together { untried } else { Window::of_cell(first_untried) });
            let found = shape_of(cluster, first, 2)
                .and_then(|(shape, bounds)| Some((self.shapes.find(&shape)?, bounds)));
            let Some((shape, bounds)) = found else {
                if is_together {
                    continue;
                }
                break;
            };
            let placed = PlacedShape { shape, corner: corner.offset(bounds.left, bounds.top) };
            untried = untried & !cluster;
            if !self.work.lifted.can_take(placed, self.shapes) {
                continue;
            }
            self.work.board.toggle(corner, first & cluster);
            let is_free = if placed.track(self.shapes).stride() == [0, 0] {
                self.leaves_neighbours_alone(placed, corner, first & cluster)
            } else {
                self.has_clear_way(placed)
            };
            if is_free {
                self.work.lifted.0.push(placed);
                changing = changing & !cluster;
                // It may have been in the way of one that was tried before.
                untried = changing;
            } else {
                self.work.board.toggle(corner, first & cluster);
            }
        }
        // These changes are two generations ahead, so the area may stop two cells short of them.
        let rest = changing.bounds()?.translated(corner.x, corner.y);
        Some(Rect {
            left: rest.left.clamp(area.left, area.right - 1),
            top: rest.top.clamp(area.top, area.bottom - 1),
            right: rest.right.clamp(area.left + 1, area.right),
            bottom: rest.bottom.clamp(area.top + 1, area.bottom),
        })
    }

    /// Whether a ship that is off the board would never touch a cell that lives on it in this generation or the next.
    #[inline(always)]
    fn has_clear_way(&mut self, placed: PlacedShape) -> bool {
        let track = placed.track(self.shapes);
        let [dx, dy] = track.stride();
        let mut reach = track.reach_of_a_stride().translated(placed.corner.x, placed.corner.y);
        while reach.intersection(self.work.used).is_some() {
            let corner = window_around(reach);
            let [_, trace] = self.read_with_trace(corner);
            if !(trace & Window::filled(reach.translated(-corner.x, -corner.y))).is_empty() {
                return false;
            }
            reach = reach.translated(dx, dy);
        }
        true
    }

    /// Whether an oscillator that is off the board, and the cells on it, would each go on as they do alone. The window
    /// at `corner` has the oscillator's `cells`. Oscillators often have neighbours within their span, so they are tried.
    #[inline(always)]
    fn leaves_neighbours_alone(&mut self, placed: PlacedShape, corner: Point, mut cells: Window<V>) -> bool {
        let span = placed.span(self.shapes).translated(-corner.x, -corner.y);
        if !WHOLE.encloses(span.grown(CONTACT + 1)) {
            return false;
        }
        let even = self.work.board.read::<V>(corner);
        let neighbours = [even, self.next_generation(even, false)];
        let trace = neighbours[0] | neighbours[1];
        if (trace & Window::filled(span.grown(CONTACT))).is_empty() {
            return true;
        }
        let influenced = Window::filled(span.grown(1));
        let period = placed.track(self.shapes).generations as usize;
        for generation in 0..period << (period % 2) {
            let is_odd = generation % 2 == 1;
            let together = self.next_generation(cells | neighbours[usize::from(is_odd)], is_odd);
            cells = self.next_generation(cells, is_odd);
            let differences = (together ^ cells ^ neighbours[usize::from(!is_odd)]) & influenced;
            // Cells that touch are one object, even if neither needs the other.
            if !(differences | cells.with_neighbours() & trace).is_empty() {
                return false;
            }
        }
        true
    }

    /// The same step as that of a pass, as a call. Were it inlined everywhere, this file would take minutes to compile.
    #[inline(always)]
    fn next_generation(&mut self, cells: Window<V>, is_odd: bool) -> Window<V> {
        let mut lines: StoredWindow = bytemuck::cast(cells.0);
        step_stored(&mut self.rule, &mut lines, is_odd, self.work.instructions);
        Window(bytemuck::cast(lines))
    }

    /// The window at a corner, and its cells that live in this generation or the next.
    #[inline(always)]
    fn read_with_trace(&mut self, corner: Point) -> [Window<V>; 2] {
        let cells = self.work.board.read::<V>(corner);
        [cells, cells | self.next_generation(cells, false)]
    }

    /// Lists the lifted shapes, and takes one cluster after another off the board.
    #[inline(always)]
    fn collect_remnants(&mut self) -> Option<()> {
        self.work.report.extend(self.work.lifted.0.iter().map(|placed| placed.shape));
        let used = self.work.used;
        for left in (used.left..used.right).step_by(WINDOW_SIDE as usize) {
            for top in (used.top..used.bottom).step_by(WINDOW_SIDE as usize) {
                while let Some(cell) = self.work.board.read::<V>(Point::new(left, top)).first_cell() {
                    self.collect_cluster(cell.offset(left, top))?;
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn collect_cluster(&mut self, seed: Point) -> Option<()> {
        // Cells above the seed have mostly been taken already.
        let in_window = Point::new(WINDOW_SIDE / 2, WINDOW_SIDE * 3 / 8);
        let corner = seed.offset(-in_window.x, -in_window.y);
        let [cells, trace] = self.read_with_trace(corner);
        let cluster = trace.cluster_around(Window::of_cell(in_window));
        let (shape, _) = shape_of(cluster, cells, 1)?;
        self.work.board.toggle(corner, cells & cluster);
        match self.shapes.find(&shape) {
            Some(known) => self.work.report.push(known),
            None => self.work.report.extend([Report::NO_SHAPE].into_iter().chain(shape.0)),
        }
        Some(())
    }
}

/// The live `cells` of a cluster, and their box. `None` if they are too far apart, or if the cluster may go on beyond
/// a window whose edge is `spoiled` so many cells deep.
#[inline(always)]
fn shape_of<V: BitVector>(
    cluster: Window<V>,
    cells: Window<V>,
    spoiled: i64,
) -> Option<(SmallPattern, Rect)> {
    if !(cluster & !Window::filled(WHOLE.grown(-spoiled - CONTACT))).is_empty() {
        return None;
    }
    let own = cells & cluster;
    let bounds = own.bounds()?;
    Some((own.to_small(bounds)?, bounds))
}
