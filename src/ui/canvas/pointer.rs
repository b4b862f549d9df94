//! Turns presses, drags and releases into commands.

use egui::{Modifiers, PointerButton};

use super::hand::Hand;
use super::piece::{Move, Piece};
use super::selecting::{self, Edges};
use super::toolbox::Toolbox;
use crate::document::{CellStatus, Operation, View};
use crate::life::{Blend, Clip, Combining, Pattern, Point, Rect, Selection, regions, shapes};
use crate::render::FramePlan;
use crate::ui::requests::Requests;
use crate::ui::tool::Tool;
use crate::workspace::{Find, Notice, TabCommand};

/// Far out, a short drag spans more cells than can be drawn between two frames.
const LONGEST_REACH: i64 = 1 << 21;
const LARGEST_FILL: f64 = 1e9;
const TOO_FAR_OUT: &str = "That is too much to do at once: zoom in";
/// Through a warp, neighbouring pixels further apart than this are on two sides of a seam.
const LONGEST_WARPED_STEP: i64 = 8;

/// A pixel of the picture, and the cell drawn there if there is one.
#[derive(Clone, Copy)]
pub struct Spot {
    pub pixel: [f64; 2],
    pub cell: Option<Point>,
}

pub struct Drag {
    pub kind: Kind,
    button: PointerButton,
    pub first: Point,
    last: Spot,
}

pub enum Kind {
    Pan,
    Stroke(Blend),
    Shape(Blend),
    /// The pencil's first cell decides whether it paints or erases.
    Pencil,
    /// With the path so far, if it is a lasso's.
    Select(Combining, Option<Vec<Point>>),
    Resize(Rect, Edges),
    Pick,
    Carry,
}

/// What the pointer works on.
pub struct Target<'a> {
    pub toolbox: &'a mut Toolbox,
    pub view: &'a mut View,
    pub hand: &'a mut Hand,
    pub cells: &'a CellStatus,
    pub requests: &'a mut Requests,
}

/// Owns the drag under way.
#[derive(Default)]
pub struct Pointer {
    drag: Option<Drag>,
    /// For the spray.
    random: fastrand::Rng,
}

impl Drag {
    pub fn latest(&self) -> Point {
        self.last.cell.unwrap_or(self.first)
    }

    pub fn span(&self) -> Rect {
        Rect::spanning(self.first, self.latest())
    }

    /// The cells of the line, rectangle or ellipse being dragged, unless there are too many.
    pub fn shape(&self, toolbox: &Toolbox) -> Option<Pattern> {
        let area = self.span();
        let is_filled = toolbox.is_filled && toolbox.tool != Tool::Line;
        if self.first.distance(self.latest()) > LONGEST_REACH || (is_filled && area.area() > LARGEST_FILL) {
            return None;
        }
        Some(toolbox.symmetry.complete(match toolbox.tool {
            Tool::Rectangle => shapes::rectangle(area, is_filled),
            Tool::Ellipse => shapes::ellipse(area, is_filled),
            _ => shapes::line(self.first, self.latest()).collect(),
        }))
    }
}

impl Pointer {
    pub fn drag(&self) -> Option<&Drag> {
        self.drag.as_ref()
    }

    /// Returns whether there was a drag to cancel. A stroke is already on the grid; undo takes it back.
    pub fn cancel(&mut self) -> bool {
        self.drag.take_if(|drag| !matches!(drag.kind, Kind::Stroke(_) | Kind::Pencil)).is_some()
    }

    /// The cells that a drag asked for.
    pub fn picked(clip: Clip, toolbox: &mut Toolbox) {
        match () {
            _ if toolbox.tool != Tool::Pick => {}
            _ if clip.area().area() == 1.0 && clip.origin().is_some_and(|rule| rule.states() > 2) => {
                clip.cells().for_each_run(|run| toolbox.take_state(run.state))
            }
            _ if let Some(tight) = Clip::tight(clip.cells().clone()) => {
                toolbox.set_stamp(tight.under(clip.origin().cloned()))
            }
            _ => {}
        }
    }

    pub fn press(&mut self, spot: Spot, button: PointerButton, keys: Modifiers, target: &mut Target<'_>) {
        if self.drag.is_some() {
            return;
        }
        let cell = spot.cell.unwrap_or_default();
        let tool = target.toolbox.tool;
        let blend = if button == PointerButton::Secondary || tool == Tool::Eraser {
            Blend::Erase
        } else {
            Blend::Add
        };
        let (selects, is_left) = (keys.shift || tool.selects(), button == PointerButton::Primary);
        let selection = target.view.selection.clone().filter(|_| selects && is_left && !keys.command);
        let camera = target.view.camera;
        let edges = selection.as_ref().and_then(|selection| {
            Some((selection.area, selecting::edges_at(selection, spot.pixel, &camera.view, camera.density)?))
        });
        let kind = match (button, tool) {
            (PointerButton::Middle, _) | (PointerButton::Primary, Tool::Pan) if !keys.shift || !is_left => {
                Kind::Pan
            }
            (PointerButton::Extra1 | PointerButton::Extra2, _) => return,
            _ if is_left && target.hand.piece().is_some_and(|piece| piece.area().contains(cell)) => {
                Kind::Carry
            }
            // A click beside a piece lets go of it. It does more only if it places the next one.
            _ if target.hand.piece().is_some() => {
                target.hand.let_go(target.view);
                if is_left && !keys.shift {
                    target.drop_ghost(cell);
                }
                return;
            }
            _ if !is_left && target.toolbox.stop_pasting() => return,
            _ if is_left && target.toolbox.has_ghost() && !keys.shift => return target.drop_ghost(cell),
            _ if let Some((area, edges)) = edges => Kind::Resize(area, edges),
            _ if let Some(selection) = selection.filter(|selection| selection.contains(cell)) => {
                target.hand.lift(selection, target.requests);
                Kind::Carry
            }
            _ if selects => {
                let how = if !is_left {
                    Combining::Subtract
                } else if keys.command {
                    Combining::Add
                } else {
                    Combining::Replace
                };
                target.view.selection.take_if(|_| how == Combining::Replace);
                Kind::Select(how, (tool == Tool::Lasso).then(|| vec![cell]))
            }
            (PointerButton::Primary, Tool::Pick) => Kind::Pick,
            (_, Tool::Line | Tool::Rectangle | Tool::Ellipse) => Kind::Shape(blend),
            (_, Tool::Flood) => {
                let (state, selection) =
                    (if is_left { target.toolbox.state } else { 0 }, target.view.selection.clone());
                return spot
                    .cell
                    .into_iter()
                    .for_each(|cell| target.requests.edit(Operation::Flood(cell, state, selection.clone())));
            }
            (_, Tool::Pencil) if camera.view.zoom < 1.0 => {
                return target.requests.notice(Notice::Done(
                    "Cells are too small to see from here: zoom in to use the pencil".to_owned(),
                ));
            }
            _ => {
                let blend = (tool != Tool::Pencil || !is_left || spot.cell.is_none()).then_some(blend);
                self.stroke(spot.cell.into_iter().collect(), blend, cell, target);
                blend.map_or(Kind::Pencil, Kind::Stroke)
            }
        };
        self.drag = Some(Drag { kind, button, first: cell, last: spot });
    }

    /// `warp` is the frame plan, where it bends the picture.
    pub fn drag_to(&mut self, spot: Spot, warp: Option<&FramePlan>, target: &mut Target<'_>) {
        let Some(drag) = &mut self.drag else { return };
        let from = std::mem::replace(&mut drag.last, spot);
        let camera = &mut target.view.camera;
        match drag.kind {
            Kind::Pan => camera.drag([0, 1].map(|axis| spot.pixel[axis] - from.pixel[axis])),
            Kind::Select(Combining::Replace, None) => target.select(drag.span()),
            Kind::Select(_, Some(ref mut path)) => {
                path.extend(spot.cell.filter(|cell| path.last() != Some(cell)))
            }
            Kind::Resize(area, edges) => target.select(selecting::resized(
                area,
                edges,
                drag.latest().offset(-drag.first.x, -drag.first.y),
            )),
            Kind::Carry => {
                if let (Some(from), Some(to)) = (from.cell, spot.cell) {
                    let step = Move::By(to.x - from.x, to.y - from.y);
                    target.hand.make(step, &target.cells.rule, target.toolbox, target.requests);
                }
            }
            Kind::Stroke(_) | Kind::Pencil => {
                let (blend, first) =
                    (if let Kind::Stroke(blend) = drag.kind { Some(blend) } else { None }, drag.first);
                let path = match (warp, from.cell.zip(spot.cell)) {
                    (Some(frame_plan), _) => warped_path(
                        frame_plan,
                        from.pixel,
                        spot.pixel,
                        (1.0 / camera.view.zoom).clamp(1.0, 64.0),
                    ),
                    (None, Some((a, b))) if a.distance(b) > LONGEST_REACH / target.toolbox.diameter() => {
                        // A stroke is refused whole, with the cell that the press left.
                        target.requests.edit(Operation::CancelStroke);
                        return target.refuse();
                    }
                    (None, ends) => ends
                        .filter(|(a, b)| a != b)
                        .into_iter()
                        .flat_map(|(a, b)| shapes::line(a, b))
                        .collect(),
                };
                self.stroke(path, blend, first, target);
            }
            Kind::Shape(_) | Kind::Pick | Kind::Select(..) => {}
        }
    }

    pub fn release(&mut self, button: PointerButton, target: &mut Target<'_>) {
        let Some(drag) = self.drag.take_if(|drag| drag.button == button) else { return };
        match drag.kind {
            Kind::Stroke(_) | Kind::Pencil => target.requests.edit(Operation::EndStroke),
            Kind::Shape(blend) => {
                let Some(cells) = drag.shape(target.toolbox) else { return target.refuse() };
                target.paint(cells, blend);
                target.requests.edit(Operation::EndStroke);
            }
            Kind::Pick => target.requests.tab_command(TabCommand::Pick(drag.span().into())),
            Kind::Select(how, ref path)
                if drag.span().area() == 1.0 && path.as_ref().is_none_or(|path| path.len() < 2) =>
            {
                target.requests.tab_command(TabCommand::Select(Find::Object(
                    drag.first,
                    target.view.selection.clone(),
                    how,
                )));
            }
            Kind::Select(how, ref path) => {
                let bounds = path
                    .iter()
                    .flatten()
                    .fold(drag.span(), |all, &cell| all.union(Rect::spanning(cell, cell)));
                if path.is_some() && bounds.area() > LARGEST_FILL / 10.0 {
                    return target.refuse();
                }
                let new = match path {
                    Some(path) => Selection::of_mask(regions::enclosed(path).clipped(target.extent())),
                    None => bounds.intersection(target.extent()).map(Selection::from),
                };
                match Selection::combined(target.view.selection.as_ref(), new, how) {
                    Ok(selection) => target.view.selection = selection,
                    Err(_) => target.refuse(),
                }
            }
            Kind::Pan | Kind::Resize(..) | Kind::Carry => {}
        }
    }

    /// With no blend, it is the pencil's.
    fn stroke(&mut self, path: Vec<Point>, blend: Option<Blend>, first: Point, target: &mut Target<'_>) {
        let diameter = target.toolbox.diameter();
        let cells = if target.toolbox.tool == Tool::Spray {
            let nib = shapes::stroke([Point::default()].into_iter(), diameter).points();
            let drops = path.iter().flat_map(|at| std::iter::repeat_n(at, (diameter as usize).div_ceil(3)));
            drops.map(|at| nib[self.random.usize(..nib.len())].offset(at.x, at.y)).collect()
        } else {
            shapes::stroke(path.into_iter(), diameter)
        };
        match (target.toolbox.symmetry.complete(cells), blend) {
            (cells, Some(blend)) => target.paint(cells, blend),
            (cells, None) if cells.is_empty() => {}
            (cells, None) => {
                target.requests.edit(Operation::Pencil(cells.in_state(target.toolbox.state), first))
            }
        }
    }
}

impl Target<'_> {
    fn paint(&mut self, cells: Pattern, blend: Blend) {
        if !cells.is_empty() {
            self.requests.edit(Operation::Paint(cells.in_state(self.toolbox.state), blend));
        }
    }

    /// The grid, or everywhere.
    fn extent(&self) -> Rect {
        self.cells.rule.topology.extent()
    }

    fn select(&mut self, area: Rect) {
        self.view.selection = area.intersection(self.extent()).map(Selection::from);
    }

    /// Places the ghost, if there is one. It can still be moved, unless the cells are running and would not wait for it.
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
    let near = cells
        .windows(2)
        .filter(|pair| pair[0].distance(pair[1]) <= LONGEST_WARPED_STEP * cells_per_pixel as i64);
    near.flat_map(|pair| shapes::line(pair[0], pair[1])).chain(cells.iter().copied()).collect()
}
