//! What the left button does.

use super::icons;

/// What a press or a drag on the cells does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pencil,
    Brush,
    Spray,
    Eraser,
    Line,
    Rectangle,
    Ellipse,
    Flood,
    Stamp,
    Pick,
    Select,
    Lasso,
    Pan,
}

impl Tool {
    /// The tools with their icons, grouped as in the tool strip.
    pub const GROUPS: [&[(Self, &str)]; 3] = [
        &[
            (Self::Pencil, icons::PENCIL),
            (Self::Brush, icons::BRUSH),
            (Self::Spray, icons::SPRAY),
            (Self::Eraser, icons::ERASER),
        ],
        &[
            (Self::Line, icons::LINE),
            (Self::Rectangle, icons::RECTANGLE),
            (Self::Ellipse, icons::ELLIPSE),
            (Self::Flood, icons::BUCKET),
            (Self::Stamp, icons::STAMP),
        ],
        &[
            (Self::Pick, icons::PICK),
            (Self::Select, icons::SELECT),
            (Self::Lasso, icons::LASSO),
            (Self::Pan, icons::HAND),
        ],
    ];

    pub fn selects(self) -> bool {
        matches!(self, Self::Select | Self::Lasso)
    }

    /// Whether the tool paints along the path of the pointer.
    pub fn is_freehand(self) -> bool {
        matches!(self, Self::Pencil | Self::Brush | Self::Spray | Self::Eraser)
    }
}
