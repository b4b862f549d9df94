//! One picture of a universe: which cells are needed, and the plan that takes them to the output.

use super::stack::plan::{Input, Plan};
use super::stack::planner::{Planner, Setup};
use super::stack::stages::warp::native::source_point;
use super::stack::stages::warp::{Mapping, Warp, sheet_for};
use super::{Border, Look, Torus};
use crate::life::{Rect, Rule, Transition};
use crate::picture::{Blocks, Size, Viewport};

#[derive(Clone)]
pub struct Lens {
    pub(super) size: Size,
    /// The flat picture of the cells. With a warp, it is that one's source.
    pub(super) sheet: Viewport,
    /// The first cell of a bounded universe and the one past its last, if its edge is to show.
    pub(super) bounds: Option<[[i64; 2]; 2]>,
    pub(super) transition: Transition,
    pub(super) plan: Plan,
    /// How far the cells have faded towards the next generation, out of 256.
    pub(super) fade: u32,
    pub(super) has_bold_lines: bool,
    blocks: Blocks,
    torus: Option<Torus>,
    warps: Vec<Mapping>,
}

impl Lens {
    /// `seconds` drives a spin, and the user's kernels.
    pub fn new(look: &Look, view: &Viewport, rule: &Rule, seconds: f64) -> Self {
        let ends = |Rect { left, top, right, bottom }: Rect| [[left, top], [right, bottom]];
        let first_warp = look.active::<Warp>().next();
        let (sheet, mappings) =
            first_warp.map(|warp| sheet_for(warp, view, rule.topology.grid().map(ends), seconds)).unzip();
        let sheet = sheet.unwrap_or(*view);
        // A sheet that is wrapped around a shape is larger than the output, and so are its cells.
        let [width, height] = if first_warp.is_some_and(Warp::wraps_a_map) { sheet.size } else { view.size };
        let (backdrop, air) = (look.theme.outside().opaque().map(f32::from), look.theme.air().channels());
        let setup = Setup {
            output: view.size,
            unit: width.min(height) as f32,
            background: look.theme.background,
            backdrop,
            haze: [air[0] - backdrop[0], air[1] - backdrop[1], air[2] - backdrop[2], 0.0],
            seconds,
            photo: None,
        };
        let mut planner = Planner::new(setup, Input::Sheet, sheet.size);
        planner.sheet_mappings = mappings;
        look.active_stages().for_each(|stage| stage.filter.effect().plan(stage.mix, &mut planner));
        let torus = Torus::of(rule.topology).filter(|_| look.cells.repeats);
        // The outline of a cell depends on its neighbours, so one more lies before the first.
        let Blocks { level, corner, size } = Blocks::of(&sheet);
        Self {
            fade: 0,
            has_bold_lines: torus.is_none(),
            blocks: Blocks { level, corner: corner.map(|block| block - 1), size: size.map(|side| side + 1) },
            torus,
            size: view.size,
            sheet,
            bounds: (rule.topology.sides() != [0, 0] && torus.is_none())
                .then(|| ends(rule.topology.extent())),
            transition: rule.transition.clone(),
            warps: std::mem::take(&mut planner.warps),
            plan: planner.finish(),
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

    /// This share of the way to the next generation, if the look has such fades and single cells show.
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
                let (before, room) =
                    (corner[axis] - last.corner[axis], i64::from(last.size[axis]) - i64::from(size[axis]));
                (0..=room).contains(&before) && last.size[axis] < 2 * size[axis] + 8
            };
            last.level == level && covers(0) && covers(1)
        };
        let corner = [0, 1].map(|axis| corner[axis] - i64::from(margin[axis]));
        let wider = Blocks { level, corner, size: [0, 1].map(|axis| size[axis] + 2 * margin[axis]) };
        Self { blocks: last.filter(serves).unwrap_or(wider), ..self }
    }

    /// What the engine must survey.
    pub fn blocks(&self) -> Blocks {
        self.blocks
    }

    /// The one that repeats to fill the picture.
    pub fn torus(&self) -> Option<Torus> {
        self.torus
    }

    /// Whether the picture depends on the next generation too.
    pub fn foresees(&self, look: &Look) -> bool {
        self.fade > 0 || look.theme.marks && self.blocks.level == 0
    }

    /// The cell under a position, in pixels from the output's top-left corner. None off the map.
    pub fn cell_at(&self, pixel: [f64; 2]) -> Option<[i64; 2]> {
        Some(
            self.sheet
                .cell_at(self.warps.iter().rev().try_fold(pixel, |pixel, warp| source_of(warp, pixel))?),
        )
    }
}

fn source_of(mapping: &Mapping, pixel: [f64; 2]) -> Option<[f64; 2]> {
    let point = source_point(mapping, pixel.map(|along| along as f32 - 0.5))?;
    let inside = |axis: usize| {
        let (along, side) = (f64::from(point[axis]) + 0.5, f64::from(mapping.source[axis]));
        let brought_in = match mapping.borders[axis] {
            Border::Transparent => Some(along).filter(|along| (0.0..side).contains(along))?,
            Border::Clamp => along,
            Border::Wrap => along.rem_euclid(side),
            Border::Mirror => side - (along.rem_euclid(2.0 * side) - side).abs(),
        };
        Some(brought_in.min(side - 1e-3).max(0.0))
    };
    Some([inside(0)?, inside(1)?])
}
