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

/// Tools that share one button in the strip. The top bar chooses among them.
pub struct ToolFamily {
    pub name: &'static str,
    pub icon: &'static str,
    pub about: &'static str,
    /// Each tool with its name in the top bar.
    pub tools: &'static [(Tool, &'static str)],
}

impl ToolFamily {
    pub const ALL: [Self; 7] = [
        Self {
            name: "Draw",
            icon: icons::PENCIL,
            about: "Drag to paint cells, or click to switch one",
            tools: &[(Tool::Pencil, "Pencil"), (Tool::Brush, "Brush"), (Tool::Spray, "Spray")],
        },
        Self {
            name: "Erase",
            icon: icons::ERASER,
            about: "Drag to erase cells",
            tools: &[(Tool::Eraser, "")],
        },
        Self {
            name: "Shape",
            icon: icons::RECTANGLE,
            about: "Drag out a line, a rectangle or an ellipse, or fill an outline",
            tools: &[
                (Tool::Line, "Line"),
                (Tool::Rectangle, "Rectangle"),
                (Tool::Ellipse, "Ellipse"),
                (Tool::Flood, "Fill"),
            ],
        },
        Self {
            name: "Stamp",
            icon: icons::STAMP,
            about: "Click to place the pattern that you last chose",
            tools: &[(Tool::Stamp, "")],
        },
        Self {
            name: "Select",
            icon: icons::SELECT,
            about: "Drag to select cells, and then to move them",
            tools: &[(Tool::Select, "Box"), (Tool::Lasso, "Lasso")],
        },
        Self {
            name: "Pick",
            icon: icons::PICK,
            about: "Drag over cells to take them as the stamp, or click one for its state",
            tools: &[(Tool::Pick, "")],
        },
        Self { name: "Pan", icon: icons::HAND, about: "Drag to move the view", tools: &[(Tool::Pan, "")] },
    ];

    pub fn has(&self, tool: Tool) -> bool {
        self.tools.iter().any(|&(member, _)| member == tool)
    }
}

impl Tool {
    pub fn selects(self) -> bool {
        matches!(self, Self::Select | Self::Lasso)
    }

    /// Whether the tool paints along the path of the pointer.
    pub fn is_freehand(self) -> bool {
        matches!(self, Self::Pencil | Self::Brush | Self::Spray | Self::Eraser)
    }

    /// The tool that comes after this one in Golly's round of four.
    pub fn next(self) -> Self {
        match self {
            Self::Pick => Self::Select,
            Self::Select | Self::Lasso => Self::Pan,
            Self::Pan => Self::Pencil,
            _ => Self::Pick,
        }
    }
}
