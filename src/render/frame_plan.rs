//! One picture of a universe: which cells are needed, and the plan that takes them to the output.

use super::stack::plan::{PassInput, PassPlan};
use super::stack::planner::{PassPlanner, PlanSetup};
use super::stack::stages::warp::native::source_point;
use super::stack::stages::warp::{Mapping, Warp, sheet_for};
use super::state_colours::live_colours;
use super::{Border, Look, Torus, shades};
use crate::life::{Rect, Rule, Transition};
use crate::picture::{Blocks, Size, Viewport};

/// The geometry of one picture of cells, worked out from a look, a view and a rule.
///
/// It tells the engine which `blocks` to survey, a `RenderPipeline` how to draw them, and the pointer which
/// cell lies under a pixel. It holds no cells and no pixels. Draw it with the look that it was made from.
#[derive(Clone)]
pub struct FramePlan {
    /// The size of the output, in pixels.
    pub(super) size: Size,
    /// The view that the flat picture of the cells shows. With a warp, that picture is the warp's source.
    pub(super) sheet: Viewport,
    /// The first cell of a bounded universe and the one past its last, if its edge is to show.
    pub(super) bounds: Option<[[i64; 2]; 2]>,
    pub(super) transition: Transition,
    /// The passes from the sheet to the output.
    pub(super) plan: PassPlan,
    /// How far the cells have faded towards the next generation, out of 256.
    pub(super) fade: u32,
    pub(super) has_bold_lines: bool,
    blocks: Blocks,
    torus: Option<Torus>,
    /// The warps from the sheet to the output, which the pointer goes back through.
    warps: Vec<Mapping>,
}

impl FramePlan {
    /// `seconds` drives a spin, and the user's kernels.
    pub fn new(look: &Look, view: &Viewport, rule: &Rule, seconds: f64) -> Self {
        let ends = |Rect { left, top, right, bottom }: Rect| [[left, top], [right, bottom]];
        let first_warp = look.active::<Warp>().next();
        let (sheet, mappings) = match first_warp {
            Some(warp) => {
                let (sheet, mappings) = sheet_for(warp, view, rule.topology.grid().map(ends), seconds);
                (sheet, Some(mappings))
            }
            None => (*view, None),
        };
        // A sheet that is wrapped around a shape is larger than the output, and so are its cells.
        let [width, height] = if first_warp.is_some_and(Warp::wraps_a_map) { sheet.size } else { view.size };
        let backdrop = look.theme.outside().opaque().map(f32::from);
        let air = look.theme.air().channels();
        let setup = PlanSetup {
            output: view.size,
            unit: width.min(height) as f32,
            background: look.theme.background,
            cell_pixels: sheet.zoom as f32,
            live_colours: live_colours(&look.theme, &rule.transition),
            age_colours: (rule.transition.states() == 2).then(|| [0.0, 1.0].map(|at| look.theme.ages.at(at))),
            backdrop,
            haze: [air[0] - backdrop[0], air[1] - backdrop[1], air[2] - backdrop[2], 0.0],
            seconds,
            photo: None,
        };
        let mut planner = PassPlanner::new(setup, PassInput::Sheet, sheet.size);
        planner.sheet_mappings = mappings;
        for stage in look.active_stages().filter(|stage| stage.filter.effect().suits_cells()) {
            stage.filter.effect().plan(stage.mix, &mut planner);
        }
        let warps = std::mem::take(&mut planner.warps);
        let torus = if look.cells.repeats { Torus::of(rule.topology) } else { None };
        let has_edge = rule.topology.sides() != [0, 0] && torus.is_none();
        let blocks = with_neighbours(Blocks::of(&sheet));
        Self {
            size: view.size,
            sheet,
            bounds: has_edge.then(|| ends(rule.topology.extent())),
            transition: rule.transition.clone(),
            plan: planner.finish(),
            fade: 0,
            has_bold_lines: torus.is_none(),
            blocks,
            torus,
            warps,
        }
    }

    /// The edge of a bounded universe is a help in the window, and no part of an export.
    pub fn without_edge(self) -> Self {
        Self { bounds: None, ..self }
    }

    /// For a view that follows a ship, to which every line must look alike.
    pub fn without_bold_lines(self) -> Self {
        Self { has_bold_lines: false, ..self }
    }

    /// Fades the cells this share of the way to the next generation, if the look has such fades and single cells show.
    pub fn fading(self, look: &Look, share: f64) -> Self {
        let fades = look.cells.smooth && !look.theme.marks && self.blocks.level == 0;
        // Light is mixed, and the eye makes much of its first and last traces, so the fade is slow at both ends.
        let share = share.clamp(0.0, 1.0);
        let eased = share * share * (3.0 - 2.0 * share);
        Self { fade: if fades { (256.0 * eased).round() as u32 } else { 0 }, ..self }
    }

    /// For a view that keeps moving. It surveys more than it shows, so that the `last` blocks, and with them the
    /// ages and trails, serve for many frames.
    pub fn with_margin(self, last: Option<Blocks>) -> Self {
        let Blocks { level, corner, size } = self.blocks;
        let margin = size.map(|side| (side / 8 + 2).min(256));
        let serves = |last: &Blocks| {
            let covers = |axis: usize| {
                let before = corner[axis] - last.corner[axis];
                let room = i64::from(last.size[axis]) - i64::from(size[axis]);
                let is_wasteful = last.size[axis] >= 2 * size[axis] + 8;
                (0..=room).contains(&before) && !is_wasteful
            };
            last.level == level && covers(0) && covers(1)
        };
        let corner = [0, 1].map(|axis| corner[axis] - i64::from(margin[axis]));
        let wider = Blocks { level, corner, size: [0, 1].map(|axis| size[axis] + 2 * margin[axis]) };
        Self { blocks: last.filter(serves).unwrap_or(wider), ..self }
    }

    /// The blocks whose coverage the engine must survey.
    pub fn blocks(&self) -> Blocks {
        self.blocks
    }

    /// The torus that repeats to fill the picture, if one does.
    pub fn torus(&self) -> Option<Torus> {
        self.torus
    }

    /// Whether the picture depends on the next generation too.
    pub fn needs_next_coverage(&self, look: &Look) -> bool {
        self.fade > 0 || (look.theme.marks && self.blocks.level == 0)
    }

    /// The cell under a position, in pixels from the output's top-left corner. None off the map.
    pub fn cell_at(&self, pixel: [f64; 2]) -> Option<[i64; 2]> {
        let mut position = pixel;
        for warp in self.warps.iter().rev() {
            position = source_of(warp, position)?;
        }
        Some(self.sheet.cell_at(position))
    }
}

/// Adds the blocks that those in view depend on, so that a picture is the same however much more is surveyed.
fn with_neighbours(Blocks { level, corner, size }: Blocks) -> Blocks {
    // The boost of a block depends on the open space all around it.
    let probed = if shades::boost_step(level) > 0 { shades::PROBE_DISTANCE as u32 } else { 0 };
    // The outline of a cell depends on its neighbours, so one more block lies before the first.
    let before = probed + 1;
    Blocks {
        level,
        corner: corner.map(|block| block - i64::from(before)),
        size: size.map(|side| before + side + probed),
    }
}

/// The position in a warp's source that a position in its output shows. Both are in pixels from a top-left corner.
fn source_of(mapping: &Mapping, pixel: [f64; 2]) -> Option<[f64; 2]> {
    let point = source_point(mapping, pixel.map(|along| along as f32 - 0.5))?;
    let inside = |axis: usize| {
        let along = f64::from(point[axis]) + 0.5;
        let side = f64::from(mapping.source[axis]);
        let brought_in = match mapping.borders[axis] {
            Border::Transparent if !(0.0..side).contains(&along) => return None,
            Border::Transparent | Border::Clamp => along,
            Border::Wrap => along.rem_euclid(side),
            Border::Mirror => side - (along.rem_euclid(2.0 * side) - side).abs(),
        };
        Some(brought_in.min(side - 1e-3).max(0.0))
    };
    Some([inside(0)?, inside(1)?])
}
