//! A drag of the pointer that is under way.

use egui::PointerButton;

use crate::life::{Blend, Combining, Pattern, Point, Rect, shapes};
use crate::ui::canvas::selecting::GrabbedEdges;
use crate::ui::canvas::toolbox::Toolbox;
use crate::ui::tool::Tool;

/// A pixel of the picture, and the cell drawn there if there is one.
#[derive(Clone, Copy)]
pub struct Spot {
    pub pixel: [f64; 2],
    pub cell: Option<Point>,
}

/// The longest line that is drawn at once. Far out, a short drag spans more cells than fit between two frames.
pub const MAX_DRAG_CELLS: i64 = 1 << 21;
/// The largest area that a filled shape may span.
pub const MAX_FILL_CELLS: f64 = 1e9;

/// A press that has not been released yet. Its kind is decided by the press, and only a `Click` changes.
pub struct Drag {
    pub kind: DragKind,
    pub(super) button: PointerButton,
    /// The cell that was pressed.
    pub first: Point,
    /// Where the pointer was last seen.
    pub(super) last: Spot,
}

/// What a drag does.
pub enum DragKind {
    Pan,
    Stroke(Blend),
    Shape(Blend),
    /// The pencil has toggled a cell. If it leaves that cell, this becomes a stroke that paints.
    Click,
    /// Makes a selection. A lasso has its path so far.
    Select(Combining, Option<Vec<Point>>),
    /// Moves edges of the selection, which had this area at the press.
    Resize(Rect, GrabbedEdges),
    Pick,
    /// Moves the piece in the hand.
    Carry,
}

impl Drag {
    /// The cell under the pointer, or the first if the pointer is over none.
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
        if self.first.distance(self.latest()) > MAX_DRAG_CELLS || (is_filled && area.area() > MAX_FILL_CELLS)
        {
            return None;
        }
        let cells = match toolbox.tool {
            Tool::Rectangle => shapes::rectangle(area, is_filled),
            Tool::Ellipse => shapes::ellipse(area, is_filled),
            _ => shapes::line(self.first, self.latest()).collect(),
        };
        Some(toolbox.symmetry.complete(cells))
    }
}
