//! Turns presses, drags and releases into commands.

use egui::PointerButton;

use super::toolbox::Ghost;
use super::{Camera, Tool, Toolbox};
use crate::life::{Blend, Pattern, Point, Rect, shapes};
use crate::render::Lens;
use crate::scene::Command;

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

pub type Outcome = Result<Vec<Command>, &'static str>;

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

    /// A stroke is already on the grid; undo takes it back.
    pub fn can_be_cancelled(&self) -> bool {
        !matches!(self.kind, Kind::Stroke(_))
    }
}

impl Toolbox {
    pub(super) fn press(
        &mut self,
        spot: Spot,
        button: PointerButton,
        has_shift: bool,
        grid: Option<Rect>,
    ) -> Outcome {
        if self.drag.is_some() {
            return Ok(Vec::new());
        }
        let (cell, mut commands) = (spot.cell.unwrap_or_default(), Vec::new());
        let blend = if button == PointerButton::Secondary || self.tool == Tool::Eraser {
            Blend::Erase
        } else {
            Blend::Add
        };
        let grabbed =
            self.selection.filter(|area| area.contains(cell) && (self.tool == Tool::Select || has_shift));
        let kind = match (button, self.tool) {
            (PointerButton::Middle, _) => Kind::Pan,
            (PointerButton::Extra1 | PointerButton::Extra2, _) => return Ok(commands),
            (PointerButton::Secondary, _) if self.pasting.take().is_some() => return Ok(commands),
            (PointerButton::Primary, _) if self.has_ghost() && !has_shift => return Ok(self.put_down(cell)),
            (PointerButton::Primary, _) if let Some(area) = grabbed => {
                commands.push(Command::Pick(area));
                Kind::Move { area, ghost: None }
            }
            (PointerButton::Primary, tool) if has_shift || tool == Tool::Select => {
                self.selection = None;
                Kind::Select
            }
            (PointerButton::Primary, Tool::Pan) => Kind::Pan,
            (PointerButton::Primary, Tool::Pick) => Kind::Pick,
            (_, Tool::Line | Tool::Rectangle | Tool::Ellipse) => Kind::Shape(blend),
            _ => {
                commands = self.paint(spot.cell.into_iter().collect(), blend, grid);
                Kind::Stroke(blend)
            }
        };
        self.drag = Some(Drag { kind, button, first: cell, last: spot });
        Ok(commands)
    }

    /// `warp` is the lens, where it bends the picture.
    pub(super) fn drag_to(
        &mut self,
        spot: Spot,
        warp: Option<&Lens>,
        camera: &mut Camera,
        grid: Option<Rect>,
    ) -> Outcome {
        let Some(drag) = &mut self.drag else { return Ok(Vec::new()) };
        let from = std::mem::replace(&mut drag.last, spot);
        match drag.kind {
            Kind::Pan => camera.drag([0, 1].map(|axis| spot.pixel[axis] - from.pixel[axis])),
            Kind::Select => self.selection = drag.span().intersection(grid.unwrap_or(Rect::EVERYWHERE)),
            Kind::Stroke(blend) => {
                let path = match (warp, from.cell.zip(spot.cell)) {
                    (Some(lens), _) => {
                        warped_path(lens, from.pixel, spot.pixel, (1.0 / camera.view.zoom).clamp(1.0, 64.0))
                    }
                    (None, Some((a, b))) if a.distance(b) > LONGEST_REACH / self.diameter() => {
                        return Err(TOO_FAR_OUT);
                    }
                    (None, ends) => ends
                        .filter(|(a, b)| a != b)
                        .into_iter()
                        .flat_map(|(a, b)| shapes::line(a, b))
                        .collect(),
                };
                return Ok(self.paint(path, blend, grid));
            }
            Kind::Shape(_) | Kind::Pick | Kind::Move { .. } => {}
        }
        Ok(Vec::new())
    }

    pub(super) fn release(&mut self, button: PointerButton, grid: Option<Rect>) -> Outcome {
        let Some(drag) = self.drag.take_if(|drag| drag.button == button) else { return Ok(Vec::new()) };
        Ok(match drag.kind {
            Kind::Stroke(_) => vec![Command::EndStroke],
            Kind::Shape(blend) => {
                let cells = self.shape(&drag).ok_or(TOO_FAR_OUT)?.clipped(grid.unwrap_or(Rect::EVERYWHERE));
                vec![Command::Paint(cells.in_state(self.state), blend), Command::EndStroke]
            }
            Kind::Pick => vec![Command::Pick(drag.span())],
            Kind::Move { area, .. } if drag.moved(area) != area => {
                vec![Command::Move { area, corner: drag.moved(area).corner() }]
            }
            Kind::Pan | Kind::Select | Kind::Move { .. } => Vec::new(),
        })
    }

    /// The cells of the line, rectangle or ellipse being dragged, unless there are too many.
    pub(super) fn shape(&self, drag: &Drag) -> Option<Pattern> {
        let area = drag.span();
        if drag.first.distance(drag.latest()) > LONGEST_REACH
            || (self.is_filled && self.tool != Tool::Line && area.area() > LARGEST_FILL)
        {
            return None;
        }
        Some(self.symmetry.complete(match self.tool {
            Tool::Rectangle => shapes::rectangle(area, self.is_filled),
            Tool::Ellipse => shapes::ellipse(area, self.is_filled),
            _ => shapes::line(drag.first, drag.latest()).collect(),
        }))
    }

    fn paint(&mut self, path: Vec<Point>, blend: Blend, grid: Option<Rect>) -> Vec<Command> {
        let diameter = self.diameter();
        let cells = if self.tool == Tool::Spray {
            let nib = shapes::stroke([Point::default()].into_iter(), diameter).points();
            let drops = path.iter().flat_map(|at| std::iter::repeat_n(at, (diameter as usize).div_ceil(3)));
            drops.map(|at| nib[self.random.usize(..nib.len())].offset(at.x, at.y)).collect()
        } else {
            shapes::stroke(path.into_iter(), diameter)
        };
        let cells = self.symmetry.complete(cells).clipped(grid.unwrap_or(Rect::EVERYWHERE));
        if cells.is_empty() { Vec::new() } else { vec![Command::Paint(cells.in_state(self.state), blend)] }
    }

    fn put_down(&mut self, cell: Point) -> Vec<Command> {
        let Some(ghost) = self.ghost() else { return Vec::new() };
        let area = self.ghost_area(ghost, cell);
        let cells = self.symmetry.complete(ghost.clip.cells_from(area.corner()));
        self.pasting = None;
        vec![Command::Place { cells, area, placing: self.placing }]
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
