//! Turns presses, drags and releases into commands.

mod drag;

use egui::{Modifiers, PointerButton};

pub use drag::{Drag, DragKind, Spot};

use super::hand::Hand;
use super::piece::{Move, Piece};
use super::selecting;
use super::toolbox::Toolbox;
use crate::document::{CellStatus, Operation, View};
use crate::life::{Blend, Clip, Combining, Pattern, Point, Rect, Selection, regions, shapes};
use crate::render::FramePlan;
use crate::ui::requests::Requests;
use crate::ui::tool::Tool;
use crate::workspace::{Find, Notice, TabCommand};
use drag::{MAX_DRAG_CELLS, MAX_FILL_CELLS};

const TOO_FAR_OUT: &str = "That is too much to do at once: zoom in";
/// Through a warp, neighbouring pixels whose cells are further apart than this are on two sides of a seam.
const LONGEST_WARPED_STEP: i64 = 8;

/// Everything that the pointer works on, borrowed for one event.
pub struct Target<'a> {
    pub toolbox: &'a mut Toolbox,
    pub view: &'a mut View,
    pub hand: &'a mut Hand,
    pub cells: &'a CellStatus,
    pub requests: &'a mut Requests,
}

/// Applies the tools to the cells, for the mouse and for the caret alike.
///
/// `press` decides what kind of drag begins, `drag_to` continues it and `release` ends it. There is one drag at a time,
/// and other buttons are ignored until its own is released. A stroke is sent to the document as it goes; a shape only
/// on release.
#[derive(Default)]
pub struct Pointer {
    drag: Option<Drag>,
    /// Scatters the drops of the spray.
    random: fastrand::Rng,
    /// How hard a pen is pressed, from 0 to 1. A mouse has no pressure.
    pub pressure: Option<f32>,
}

impl Pointer {
    pub fn drag(&self) -> Option<&Drag> {
        self.drag.as_ref()
    }

    /// Returns whether there was a drag to cancel. A stroke is already on the grid; undo takes it back.
    pub fn cancel(&mut self) -> bool {
        let can_cancel = self
            .drag
            .as_ref()
            .is_some_and(|drag| !matches!(drag.kind, DragKind::Stroke(_) | DragKind::Click));
        if can_cancel {
            self.drag = None;
        }
        can_cancel
    }

    /// Takes up the cells that a drag of the Pick tool asked for. One cell under a rule of many states gives the state
    /// to paint; anything else becomes the stamp.
    pub fn picked(clip: Clip, toolbox: &mut Toolbox) {
        if toolbox.tool != Tool::Pick {
            return;
        }
        let has_states = clip.origin().is_some_and(|rule| rule.states() > 2);
        if has_states && clip.area().area() == 1.0 {
            clip.cells().for_each_run(|run| toolbox.take_state(run.state));
        } else if let Some(tight) = Clip::tight(clip.cells().clone()) {
            toolbox.set_stamp(tight.under(clip.origin().cloned()));
        }
    }

    pub fn press(&mut self, spot: Spot, button: PointerButton, keys: Modifiers, target: &mut Target<'_>) {
        if self.drag.is_some() {
            return;
        }
        if let Some(kind) = self.begin(spot, button, keys, target) {
            self.drag = Some(Drag { kind, button, first: spot.cell.unwrap_or_default(), last: spot });
        }
    }

    /// Does what a press does at once, and returns the kind of drag that it begins, if any. Panning goes before what is
    /// in the hand, that before selecting, and that before the tool.
    fn begin(
        &mut self,
        spot: Spot,
        button: PointerButton,
        keys: Modifiers,
        target: &mut Target<'_>,
    ) -> Option<DragKind> {
        let cell = spot.cell.unwrap_or_default();
        let tool = target.toolbox.tool;
        let is_left = button == PointerButton::Primary;
        let is_plain_left = is_left && !keys.shift;
        if button == PointerButton::Middle || (is_plain_left && tool == Tool::Pan) {
            return Some(DragKind::Pan);
        }
        if matches!(button, PointerButton::Extra1 | PointerButton::Extra2) {
            return None;
        }
        if let Some(piece) = target.hand.piece() {
            if is_left && piece.area().contains(cell) {
                return Some(DragKind::Carry);
            }
            // A click beside a piece lets go of it. It does more only if it places the next one.
            target.hand.let_go(target.view);
            if is_plain_left {
                target.drop_ghost(cell);
            }
            return None;
        }
        if !is_left {
            let was_pasting = target.toolbox.stop_pasting();
            if was_pasting {
                return None;
            }
        }
        if is_plain_left && target.toolbox.has_ghost() {
            target.drop_ghost(cell);
            return None;
        }
        if keys.shift || tool.selects() {
            return Some(target.begin_selecting(spot, button, keys));
        }
        self.begin_tool(spot, button, target)
    }

    fn begin_tool(&mut self, spot: Spot, button: PointerButton, target: &mut Target<'_>) -> Option<DragKind> {
        let tool = target.toolbox.tool;
        let is_left = button == PointerButton::Primary;
        let erases = button == PointerButton::Secondary || tool == Tool::Eraser;
        let blend = if erases { Blend::Erase } else { Blend::Add };
        match tool {
            Tool::Pan => Some(DragKind::Pan),
            Tool::Pick => is_left.then_some(DragKind::Pick),
            Tool::Line | Tool::Rectangle | Tool::Ellipse => Some(DragKind::Shape(blend)),
            Tool::Flood => {
                if let Some(cell) = spot.cell {
                    let state = if is_left { target.toolbox.state } else { 0 };
                    target.requests.edit(Operation::Flood(cell, state, target.view.selection.clone()));
                }
                None
            }
            Tool::Pencil if target.view.camera.view.zoom < 1.0 => {
                let text = "Cells are too small to see from here: zoom in to use the pencil";
                target.requests.notice(Notice::Done(text.to_owned()));
                None
            }
            Tool::Pencil if is_left && let Some(cell) = spot.cell => {
                let cells = self.cells_along(vec![cell], target.toolbox).in_state(target.toolbox.state);
                target.requests.edit(Operation::Toggle(cells, cell));
                Some(DragKind::Click)
            }
            _ => {
                let cells = self.cells_along(Vec::from_iter(spot.cell), target.toolbox);
                target.paint(cells, blend);
                Some(DragKind::Stroke(blend))
            }
        }
    }

    /// Continues the drag. `warp` is the frame plan, where it bends the picture.
    pub fn drag_to(&mut self, spot: Spot, warp: Option<&FramePlan>, target: &mut Target<'_>) {
        let Some(drag) = &mut self.drag else { return };
        let from = drag.last;
        drag.last = spot;
        let first = drag.first;
        match drag.kind {
            DragKind::Pan => target.view.camera.drag([0, 1].map(|axis| spot.pixel[axis] - from.pixel[axis])),
            DragKind::Select(Combining::Replace, None) => target.select(drag.span()),
            DragKind::Select(_, Some(ref mut path)) => {
                if let Some(cell) = spot.cell
                    && path.last() != Some(&cell)
                {
                    path.push(cell);
                }
            }
            DragKind::Resize(area, edges) => {
                let moved = drag.latest().offset(-first.x, -first.y);
                target.select(selecting::resized(area, edges, moved));
            }
            DragKind::Carry => {
                if let (Some(from), Some(to)) = (from.cell, spot.cell) {
                    let step = Move::By(to.x - from.x, to.y - from.y);
                    target.hand.make(step, &target.cells.rule, target.toolbox, target.requests);
                }
            }
            DragKind::Click if spot.cell == Some(first) => {}
            DragKind::Click => {
                drag.kind = DragKind::Stroke(Blend::Add);
                // The press may have erased the first cell.
                let cells = self.cells_along(vec![first], target.toolbox);
                target.paint(cells, Blend::Add);
                self.stroke(target.path_between(from, spot, warp), Blend::Add, target);
            }
            DragKind::Stroke(blend) => self.stroke(target.path_between(from, spot, warp), blend, target),
            DragKind::Shape(_) | DragKind::Pick | DragKind::Select(..) => {}
        }
    }

    /// Ends the drag, if it was begun with this button.
    pub fn release(&mut self, button: PointerButton, target: &mut Target<'_>) {
        if self.drag.as_ref().is_some_and(|drag| drag.button != button) {
            return;
        }
        let Some(drag) = self.drag.take() else { return };
        match drag.kind {
            DragKind::Stroke(_) | DragKind::Click => target.requests.edit(Operation::EndStroke),
            DragKind::Shape(blend) => match drag.shape(target.toolbox) {
                Some(cells) => {
                    target.paint(cells, blend);
                    target.requests.edit(Operation::EndStroke);
                }
                None => target.refuse(),
            },
            DragKind::Pick => target.requests.tab_command(TabCommand::Pick(drag.span().into())),
            DragKind::Select(how, ref lasso) => target.finish_selecting(&drag, how, lasso.as_deref()),
            DragKind::Pan | DragKind::Resize(..) | DragKind::Carry => {}
        }
    }

    /// Continues a stroke along `path`. Without one, the stroke is refused whole, with what it has painted so far.
    fn stroke(&mut self, path: Option<Vec<Point>>, blend: Blend, target: &mut Target<'_>) {
        let Some(path) = path else {
            target.requests.edit(Operation::CancelStroke);
            target.refuse();
            return;
        };
        let cells = self.cells_along(path, target.toolbox);
        target.paint(cells, blend);
    }

    /// The cells that the tool touches along `path`, with their mirror images.
    fn cells_along(&mut self, path: Vec<Point>, toolbox: &Toolbox) -> Pattern {
        let share = self.pressure.unwrap_or(1.0).clamp(0.0, 1.0);
        let diameter = (toolbox.diameter() as f32 * share).round().max(1.0) as i64;
        let cells = if toolbox.tool == Tool::Spray {
            let nib = shapes::stroke([Point::default()].into_iter(), diameter).points();
            let drops = path.iter().flat_map(|at| std::iter::repeat_n(at, (diameter as usize).div_ceil(3)));
            drops.map(|at| nib[self.random.usize(..nib.len())].offset(at.x, at.y)).collect()
        } else {
            shapes::stroke(path.into_iter(), diameter)
        };
        toolbox.symmetry.complete(cells)
    }
}

impl Target<'_> {
    fn paint(&mut self, cells: Pattern, blend: Blend) {
        if !cells.is_empty() {
            self.requests.edit(Operation::Paint(cells.in_state(self.toolbox.state), blend));
        }
    }

    /// The grid, or everywhere if there is none.
    fn extent(&self) -> Rect {
        self.cells.rule.topology.extent()
    }

    fn select(&mut self, area: Rect) {
        self.view.selection = area.intersection(self.extent()).map(Selection::from);
    }

    /// Begins to resize or carry the selection, if a left press without Ctrl is on it. Otherwise begins a new one.
    fn begin_selecting(&mut self, spot: Spot, button: PointerButton, keys: Modifiers) -> DragKind {
        let cell = spot.cell.unwrap_or_default();
        let how = if button != PointerButton::Primary {
            Combining::Subtract
        } else if keys.command {
            Combining::Add
        } else {
            Combining::Replace
        };
        if how == Combining::Replace
            && let Some(selection) = &self.view.selection
        {
            let camera = self.view.camera;
            if let Some(edges) = selecting::edges_at(selection, spot.pixel, &camera.view, camera.density) {
                return DragKind::Resize(selection.area, edges);
            }
            if selection.contains(cell) {
                self.hand.lift(selection.clone(), self.requests);
                return DragKind::Carry;
            }
            self.view.selection = None;
        }
        let lasso = (self.toolbox.tool == Tool::Lasso).then(|| vec![cell]);
        DragKind::Select(how, lasso)
    }

    /// Combines what a drag enclosed with the selection. A mere click asks for the object under it.
    fn finish_selecting(&mut self, drag: &Drag, how: Combining, lasso: Option<&[Point]>) {
        let is_click = drag.span().area() == 1.0 && lasso.is_none_or(|path| path.len() < 2);
        if is_click {
            let object = Find::Object(drag.first, self.view.selection.clone(), how);
            self.requests.tab_command(TabCommand::Select(object));
            return;
        }
        let new = match lasso {
            Some(path) => {
                let bounds =
                    path.iter().fold(drag.span(), |all, &cell| all.union(Rect::spanning(cell, cell)));
                if bounds.area() > MAX_FILL_CELLS / 10.0 {
                    self.refuse();
                    return;
                }
                Selection::of_mask(regions::enclosed(path).clipped(self.extent()))
            }
            None => drag.span().intersection(self.extent()).map(Selection::from),
        };
        match Selection::combined(self.view.selection.as_ref(), new, how) {
            Ok(selection) => self.view.selection = selection,
            Err(_) => self.refuse(),
        }
    }

    /// The cells that a stroke passes as the pointer moves between two spots. `None` if there are too many.
    fn path_between(&self, from: Spot, to: Spot, warp: Option<&FramePlan>) -> Option<Vec<Point>> {
        if let Some(frame_plan) = warp {
            let cells_per_pixel = (1.0 / self.view.camera.view.zoom).clamp(1.0, 64.0);
            return Some(warped_path(frame_plan, from.pixel, to.pixel, cells_per_pixel));
        }
        match (from.cell, to.cell) {
            (Some(start), Some(end)) if start.distance(end) > MAX_DRAG_CELLS / self.toolbox.diameter() => {
                None
            }
            (Some(start), Some(end)) if start != end => Some(shapes::line(start, end).collect()),
            _ => Some(Vec::new()),
        }
    }

    /// Places the ghost, if there is one. It can still be moved, unless the cells are running and would not wait for
    /// it.
    pub fn drop_ghost(&mut self, cell: Point) {
        let Some(ghost) = self.toolbox.ghost() else { return };
        if self.cells.is_running {
            if let Some(operation) = self.toolbox.ghost_operation(cell) {
                self.requests.edit(operation);
            }
        } else {
            let corner = self.toolbox.ghost_area(ghost, cell).corner();
            match Piece::stamped(ghost.clip.clone(), corner, &self.cells.rule) {
                Ok(piece) => self.hand.stamp(piece, self.toolbox, self.requests),
                Err(error) => {
                    self.requests.notice(Notice::Warning(format!("{error:#}")));
                    return;
                }
            }
        }
        self.toolbox.stop_pasting();
    }

    fn refuse(&mut self) {
        self.requests.notice(Notice::Done(TOO_FAR_OUT.to_owned()));
    }
}

/// The cells under a straight move of the pointer, which a warp makes a curve.
fn warped_path(frame_plan: &FramePlan, from: [f64; 2], to: [f64; 2], cells_per_pixel: f64) -> Vec<Point> {
    let steps = ((to[0] - from[0]).abs().max((to[1] - from[1]).abs()) * 2.0).ceil().max(1.0);
    let cell = |step: u32| {
        frame_plan.cell_at([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(step) / steps))
    };
    let mut cells: Vec<Point> = (0..=steps as u32).filter_map(cell).map(|[x, y]| Point::new(x, y)).collect();
    cells.dedup();
    let max_step = LONGEST_WARPED_STEP * cells_per_pixel as i64;
    let mut path = Vec::new();
    for &[start, end] in cells.array_windows() {
        if start.distance(end) <= max_step {
            path.extend(shapes::line(start, end));
        }
    }
    path.extend(cells);
    path
}
