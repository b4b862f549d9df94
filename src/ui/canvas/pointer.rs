//! Turns presses, drags and releases into commands.

use egui::PointerButton;

use super::toolbox::{Ghost, Toolbox};
use crate::document::{Operation, View};
use crate::life::{Blend, Clip, Pattern, Point, Rect, shapes};
use crate::render::Lens;
use crate::ui::requests::Requests;
use crate::ui::tool::Tool;
use crate::workspace::{Notice, TabCommand};

/// Far out, a short drag spans more cells than can be drawn between two frames.
const LONGEST_REACH: i64 = 1 << 21;
const LARGEST_FILL: f64 = 1e9;
const TOO_FAR_OUT: &str = "That is too much to draw at once: zoom in";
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
    Select,
    Pick,
    Move { area: Rect, ghost: Option<Ghost> },
}

/// What the pointer works on.
pub struct Target<'a> {
    pub toolbox: &'a mut Toolbox,
    pub view: &'a mut View,
    /// The grid, or everywhere.
    pub extent: Rect,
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

    pub fn moved(&self, area: Rect) -> Rect {
        area.translated(self.latest().x - self.first.x, self.latest().y - self.first.y)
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
        self.drag.take_if(|drag| !matches!(drag.kind, Kind::Stroke(_))).is_some()
    }

    /// The cells that a drag asked for.
    pub fn picked(&mut self, clip: Clip, toolbox: &mut Toolbox) {
        match &mut self.drag {
            Some(Drag { kind: Kind::Move { ghost, .. }, .. }) => *ghost = Some(Ghost::new(clip)),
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

    pub fn press(&mut self, spot: Spot, button: PointerButton, has_shift: bool, target: &mut Target<'_>) {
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
        let selects = has_shift || tool == Tool::Select;
        let grabbed = target.view.selection.filter(|area| selects && area.contains(cell));
        let kind = match (button, tool) {
            (PointerButton::Middle, _) => Kind::Pan,
            (PointerButton::Extra1 | PointerButton::Extra2, _) => return,
            (PointerButton::Secondary, _) if target.toolbox.stop_pasting() => return,
            (PointerButton::Primary, _) if target.toolbox.has_ghost() && !has_shift => {
                return target.put_down(cell);
            }
            (PointerButton::Primary, _) if let Some(area) = grabbed => {
                target.requests.tab_command(TabCommand::Pick(area));
                Kind::Move { area, ghost: None }
            }
            (PointerButton::Primary, _) if selects => {
                target.view.selection = None;
                Kind::Select
            }
            (PointerButton::Primary, Tool::Pan) => Kind::Pan,
            (PointerButton::Primary, Tool::Pick) => Kind::Pick,
            (_, Tool::Line | Tool::Rectangle | Tool::Ellipse) => Kind::Shape(blend),
            _ => {
                self.stroke(spot.cell.into_iter().collect(), blend, target);
                Kind::Stroke(blend)
            }
        };
        self.drag = Some(Drag { kind, button, first: cell, last: spot });
    }

    /// `warp` is the lens, where it bends the picture.
    pub fn drag_to(&mut self, spot: Spot, warp: Option<&Lens>, target: &mut Target<'_>) {
        let Some(drag) = &mut self.drag else { return };
        let from = std::mem::replace(&mut drag.last, spot);
        let camera = &mut target.view.camera;
        match drag.kind {
            Kind::Pan => camera.drag([0, 1].map(|axis| spot.pixel[axis] - from.pixel[axis])),
            Kind::Select => target.view.selection = drag.span().intersection(target.extent),
            Kind::Stroke(blend) => {
                let path = match (warp, from.cell.zip(spot.cell)) {
                    (Some(lens), _) => {
                        warped_path(lens, from.pixel, spot.pixel, (1.0 / camera.view.zoom).clamp(1.0, 64.0))
                    }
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
                self.stroke(path, blend, target);
            }
            Kind::Shape(_) | Kind::Pick | Kind::Move { .. } => {}
        }
    }

    pub fn release(&mut self, button: PointerButton, target: &mut Target<'_>) {
        let Some(drag) = self.drag.take_if(|drag| drag.button == button) else { return };
        match drag.kind {
            Kind::Stroke(_) => target.requests.edit(Operation::EndStroke),
            Kind::Shape(blend) => {
                let Some(cells) = drag.shape(target.toolbox) else { return target.refuse() };
                target.paint(cells, blend);
                target.requests.edit(Operation::EndStroke);
            }
            Kind::Pick => target.requests.tab_command(TabCommand::Pick(drag.span())),
            Kind::Move { area, .. } if drag.moved(area) != area => {
                target.requests.edit(Operation::Move { area, corner: drag.moved(area).corner() });
            }
            Kind::Pan | Kind::Select | Kind::Move { .. } => {}
        }
    }

    fn stroke(&mut self, path: Vec<Point>, blend: Blend, target: &mut Target<'_>) {
        let diameter = target.toolbox.diameter();
        let cells = if target.toolbox.tool == Tool::Spray {
            let nib = shapes::stroke([Point::default()].into_iter(), diameter).points();
            let drops = path.iter().flat_map(|at| std::iter::repeat_n(at, (diameter as usize).div_ceil(3)));
            drops.map(|at| nib[self.random.usize(..nib.len())].offset(at.x, at.y)).collect()
        } else {
            shapes::stroke(path.into_iter(), diameter)
        };
        target.paint(target.toolbox.symmetry.complete(cells), blend);
    }
}

impl Target<'_> {
    fn paint(&mut self, cells: Pattern, blend: Blend) {
        if !cells.is_empty() {
            self.requests.edit(Operation::Paint(cells.in_state(self.toolbox.state), blend));
        }
    }

    fn put_down(&mut self, cell: Point) {
        let Some(ghost) = self.toolbox.ghost() else { return };
        let area = self.toolbox.ghost_area(ghost, cell);
        let cells = self.toolbox.symmetry.complete(ghost.clip.cells_from(area.corner()));
        let origin = ghost.clip.origin().cloned();
        self.toolbox.stop_pasting();
        self.requests.edit(Operation::Place { cells, area, placing: self.toolbox.placing, origin });
    }

    fn refuse(&mut self) {
        self.requests.notice(Notice::Done(TOO_FAR_OUT.to_owned()));
    }
}

/// The cells under a straight move of the pointer, which a warp makes a curve.
fn warped_path(lens: &Lens, from: [f64; 2], to: [f64; 2], cells_a_pixel: f64) -> Vec<Point> {
    let steps = ((to[0] - from[0]).abs().max((to[1] - from[1]).abs()) * 2.0).ceil().max(1.0);
    let cell = |step: u32| {
        lens.cell_at([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(step) / steps))
    };
    let mut cells: Vec<Point> = (0..=steps as u32).filter_map(cell).map(|[x, y]| Point::new(x, y)).collect();
    cells.dedup();
    let near = cells
        .windows(2)
        .filter(|pair| pair[0].distance(pair[1]) <= LONGEST_WARPED_STEP * cells_a_pixel as i64);
    near.flat_map(|pair| shapes::line(pair[0], pair[1])).chain(cells.iter().copied()).collect()
}
