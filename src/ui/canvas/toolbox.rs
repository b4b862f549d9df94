//! The tool in use and its options, and whatever is in the hand.

use std::cell::OnceCell;

use egui::{Context, TextureHandle};

use crate::config::{Settings, SettingsChange};
use crate::document::{Operation, Placing};
use crate::life::{Clip, LIVE, Mirrors, Pattern, Point, Rect, State, Symmetry, Turn};
use crate::picture::Viewport;
use crate::ui::requests::Requests;
use crate::ui::thumbnail::state_thumbnail;
use crate::ui::tool::Tool;

/// Each way to put cells down, with its name and its tooltip.
pub const PLACINGS: [(Placing, &str, &str); 3] = [
    (Placing::Or, "Add", "Adds to the cells underneath. Golly calls this Or"),
    (Placing::Copy, "Replace", "Replaces the whole rectangle. Golly calls this Copy"),
    (Placing::Xor, "Flip", "Flips the cells underneath. Golly calls this Xor"),
];

/// Where a ghost hangs from the pointer, in halves of its size: its middle, then each corner.
const ANCHORS: [[i64; 2]; 5] = [[1, 1], [0, 0], [2, 0], [2, 2], [0, 2]];

const USUAL_PREVIEW_GENERATIONS: u64 = 100;

/// Cells that follow the pointer until a click places them. Their texture is made when they are first drawn.
pub struct Ghost {
    pub clip: Clip,
    texture: OnceCell<TextureHandle>,
}

impl Ghost {
    pub fn new(clip: Clip) -> Self {
        Self { clip, texture: OnceCell::new() }
    }

    pub fn texture(&self, context: &Context) -> &TextureHandle {
        self.texture.get_or_init(|| state_thumbnail(context, &self.clip, self.clip.origin(), 2048))
    }

    /// Whether its texture has the colours of states. Otherwise it is white.
    pub fn has_colours(&self) -> bool {
        self.clip.origin().is_some_and(|rule| rule.states() > 2)
    }
}

/// The chosen tool and the options of all tools, which all tabs share.
///
/// It holds two ghosts. The stamp always exists, and is seen while the Stamp tool is in use. A paste goes before the
/// stamp under any tool, and is dropped when it is placed or another tool is taken up.
pub struct Toolbox {
    pub tool: Tool,
    pub is_filled: bool,
    /// The state that painting leaves. The rule of the active tab must have it.
    pub state: State,
    /// A colour that has been picked, and is painted once the rule has been given it.
    pub awaited_state: Option<State>,
    /// Whether the rule has colours, so that a plain stamp takes the chosen one.
    pub has_paints: bool,
    pub symmetry: Symmetry,
    pub placing: Placing,
    /// The generations by which the preview looks ahead of what is in the hand.
    pub preview: u64,
    /// What the settings last said of `preview`.
    stored_preview: u64,
    pasting: Option<Ghost>,
    stamp: Ghost,
    /// The diameter in cells of the brush, the spray and the eraser.
    diameter: i64,
    /// An index into `ANCHORS`.
    anchor: usize,
}

impl Default for Toolbox {
    fn default() -> Self {
        let glider: Pattern =
            [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Point::new(x, y)).into_iter().collect();
        Self {
            tool: Tool::default(),
            is_filled: false,
            state: LIVE,
            awaited_state: None,
            has_paints: false,
            symmetry: Symmetry::default(),
            placing: Placing::default(),
            preview: USUAL_PREVIEW_GENERATIONS,
            stored_preview: USUAL_PREVIEW_GENERATIONS,
            pasting: None,
            stamp: Ghost::new(Clip::new(glider, Rect::new(0, 0, 3, 3))),
            diameter: 9,
            anchor: 0,
        }
    }
}

impl Toolbox {
    pub const MAX_PREVIEW_GENERATIONS: u64 = 10_000;

    /// Keeps `preview` and its setting the same, whichever has changed. A number that is being dragged is stored
    /// only once the pointer lets go of it.
    pub fn remember_preview(&mut self, settings: &Settings, is_pointer_down: bool, requests: &mut Requests) {
        let stored =
            settings.look_ahead.unwrap_or(USUAL_PREVIEW_GENERATIONS).min(Self::MAX_PREVIEW_GENERATIONS);
        if stored != self.stored_preview {
            self.stored_preview = stored;
            self.preview = stored;
        } else if self.preview != stored && !is_pointer_down {
            requests.setting(SettingsChange::LookAhead(self.preview));
        }
    }

    pub fn take_up(&mut self, tool: Tool) {
        self.tool = tool;
        self.pasting = None;
    }

    pub fn take_state(&mut self, state: State) {
        self.state = state;
        self.take_up(Tool::Pencil);
    }

    pub fn diameter(&self) -> i64 {
        if matches!(self.tool, Tool::Brush | Tool::Spray | Tool::Eraser) { self.diameter } else { 1 }
    }

    /// A pencil that is made thicker becomes a brush.
    pub fn set_diameter(&mut self, diameter: i64) {
        self.diameter = diameter;
        if self.tool == Tool::Pencil {
            self.tool = Tool::Brush;
        }
    }

    /// Sets the mirrors and their centre. That is the middle of the grid, or without one the middle of the view at the
    /// time when the mirrors are switched on.
    pub fn set_mirrors(&mut self, mirrors: Mirrors, grid: Option<Rect>, view: &Viewport) {
        self.symmetry = match grid {
            Some(grid) => Symmetry {
                mirrors,
                centre: Point::default(),
                at_corner: grid.width() % 2 == 0 && grid.height() % 2 == 0,
            },
            None if self.symmetry.mirrors != Mirrors::None => Symmetry { mirrors, ..self.symmetry },
            None => Symmetry {
                mirrors,
                centre: Point::new(view.centre[0].cell, view.centre[1].cell),
                at_corner: false,
            },
        };
    }

    /// Whether the tool has a ghost or a shape, which cannot be drawn through a warp.
    pub fn needs_flat_view(&self) -> bool {
        self.has_ghost() || !(self.tool.is_freehand() || matches!(self.tool, Tool::Pan | Tool::Flood))
    }

    pub fn has_ghost(&self) -> bool {
        self.ghost().is_some()
    }

    pub fn ghost(&self) -> Option<&Ghost> {
        self.pasting.as_ref().or((self.tool == Tool::Stamp).then_some(&self.stamp))
    }

    /// Where the ghost would land with the pointer on `cell`.
    pub fn ghost_area(&self, ghost: &Ghost, cell: Point) -> Rect {
        let area = ghost.clip.area();
        let [across, down] = ANCHORS[self.anchor];
        let offset = |side: i64, halves: i64| (side * halves / 2).min(side - 1);
        let left = cell.x - offset(area.width(), across);
        let top = cell.y - offset(area.height(), down);
        Rect::new(left, top, area.width(), area.height())
    }

    /// What would put the ghost down with the pointer on `cell`.
    pub fn ghost_operation(&self, cell: Point) -> Option<Operation> {
        let ghost = self.ghost()?;
        let area = self.ghost_area(ghost, cell);
        let cells = self.symmetry.complete(ghost.clip.cells_from(area.corner()));
        if self.has_paints && !ghost.has_colours() {
            return Some(Operation::Place {
                cells: cells.in_state(self.state),
                area,
                placing: self.placing,
                origin: None,
            });
        }
        Some(Operation::Place { cells, area, placing: self.placing, origin: ghost.clip.origin().cloned() })
    }

    pub fn set_stamp(&mut self, clip: Clip) {
        self.stamp = Ghost::new(clip);
        self.take_up(Tool::Stamp);
    }

    /// Returns whether something was being pasted.
    pub fn stop_pasting(&mut self) -> bool {
        self.pasting.take().is_some()
    }

    pub fn start_pasting(&mut self, clip: Clip) {
        self.pasting = Some(Ghost::new(clip));
    }

    /// Returns whether there was a ghost to turn.
    pub fn turn_ghost(&mut self, turn: Turn) -> bool {
        let ghost = match &mut self.pasting {
            Some(ghost) => ghost,
            None if self.tool == Tool::Stamp => &mut self.stamp,
            None => return false,
        };
        *ghost = Ghost::new(ghost.clip.turned(turn));
        true
    }

    pub fn next_placing(&mut self) {
        let index = PLACINGS.iter().position(|(placing, ..)| *placing == self.placing).unwrap_or(0);
        self.placing = PLACINGS[(index + 1) % PLACINGS.len()].0;
    }

    pub fn next_anchor(&mut self) {
        self.anchor = (self.anchor + 1) % ANCHORS.len();
    }

    /// Drops a paste or else the stamp. Returns whether there was one.
    pub fn let_go(&mut self) -> bool {
        let had_ghost = self.has_ghost();
        let was_pasting = self.stop_pasting();
        if had_ghost && !was_pasting {
            self.tool = Tool::Pencil;
        }
        had_ghost
    }
}
