//! The plan for drawing cells. It is mostly tables of whole numbers, which the kernels and their twins both read.
//!
//! Each block has a memory: its coverage when it last lived in the low byte, and above that its ink, which
//! is its age or `TRAILS` plus the steps since it died. A memory says nothing about the theme.
//!
//! The inks are one table of every colour that cells and lines are drawn in.

use std::sync::Arc;

use super::icons::IconSheet;
use super::lattice::Lattice;
use super::liquid::{Liquid, PLACES_PER_CELL};
use super::outline::CellOutline;
pub use super::taps::GridLine;
use super::taps::{CRISP_ZOOM, Tap, TapLayout, WHOLE, line_fade};
use super::{FramePlan, Look, Theme, shades, state_colour};
use crate::life::{State, Transition};
use crate::picture::{Blocks, Colour, Rgba, Size, Tiling};

/// Where the colours of trails start among the inks. The 256 colours of ages come before them.
pub const TRAILS: usize = 256;
/// Where the shades start: for each coverage, how far a block's colour lies from the background towards its ink.
pub const SHADES: usize = TRAILS + 256;
/// Where the colours of states start, one for each coverage. One is transparent where the cell's age decides.
pub const STATES: usize = SHADES + 256;
/// Where the tints start: for each step of a trail, the share of its cell's own colour in it. They are 0 unless the rule
/// has colours.
pub const TINTS: usize = STATES + 256;
/// Where the two marks start: for a cell about to be born, and for one about to die.
pub const MARKS: usize = TINTS + 256;
/// Where the colours of lines start, one for each `GridLine`.
pub const LINES: usize = MARKS + 2;
/// How many inks there are.
pub const INKS: usize = LINES + GridLine::Outside as usize + 1;

/// A fresh trail has this share of its cell's colour, which still tells it from a live cell.
const STRONGEST_TINT: f32 = 0.55;

/// How the blocks' memories follow from those of the last picture.
#[derive(Clone, Copy, PartialEq)]
pub enum MemoryUpdate {
    /// The generation has moved on, so ages and trails grow.
    Step,
    /// The same generation, perhaps edited or seen from elsewhere.
    Redraw,
    /// Another redraw of the same blocks. It starts from the memories that the last redraw started from, so a
    /// cell that was erased and put back keeps its age.
    RedrawAgain,
}

/// All that a renderer needs, besides the coverage, to update the blocks' memories and draw the sheet.
///
/// A `DrawingPlanner` makes one for each picture. Square tiles are drawn from the `taps`. Hexagons and triangles are drawn from
/// the `lattice`, and other shapes from that and the `outline`.
pub struct DrawingPlan {
    /// The size of the sheet, in pixels.
    pub size: Size,
    /// The columns and rows of blocks.
    pub blocks: Size,
    /// The columns of blocks in the old memory.
    pub old_row_length: u32,
    /// For each column of blocks and then each row, where it lay in the old memory; -1 for nowhere.
    pub old_places: Vec<i32>,
    pub update: MemoryUpdate,
    /// How far the colours have gone towards those of the next generation, out of 256.
    pub fade: u32,
    /// The boost of a block in open space, for each step of it; see `shades`.
    pub boost_step: u32,
    /// Each block is one cell of a rule with more than two states.
    pub has_states: bool,
    /// The least coverage of a cell that counts as live, for the marks.
    pub least_live: u8,
    /// No pixel is shared by two blocks.
    pub is_crisp: bool,
    pub inks: Arc<[Rgba; INKS]>,
    /// A tap for each column of pixels and then each row.
    pub taps: Arc<[Tap]>,
    /// Where there is a lattice, the taps are not read.
    pub lattice: Option<Lattice>,
    /// An outline always comes with a lattice.
    pub outline: Option<CellOutline>,
    /// A liquid is drawn with the taps.
    pub liquid: Option<Liquid>,
    /// Icons are drawn only with the taps.
    pub icons: Option<Arc<IconSheet>>,
}

impl DrawingPlan {
    /// How many steps ages and trails grow by: 1 or 0.
    pub fn steps(&self) -> u32 {
        u32::from(self.update == MemoryUpdate::Step)
    }
}

/// Makes a `DrawingPlan` for each picture. The tables take as long to make as a GPU's whole frame, so each is kept for
/// as long as what it was made from stays the same.
#[derive(Default)]
pub struct DrawingPlanner {
    /// The inks for a theme, a level of blocks and a rule.
    inks: Memo<(Theme, u32, Transition), Arc<[Rgba; INKS]>>,
    /// The icons for a theme, a side in pixels and a rule.
    icons: Memo<(Theme, u32, Transition), Option<Arc<IconSheet>>>,
    taps: Memo<TapLayout, Arc<[Tap]>>,
}

/// The last value that was made, with the key that it was made for.
type Memo<Key, Value> = Option<(Key, Value)>;

fn memoised<Key: PartialEq, Value: Clone>(
    memo: &mut Memo<Key, Value>,
    key: Key,
    make: impl FnOnce() -> Value,
) -> Value {
    if let Some((known, value)) = memo
        && *known == key
    {
        return value.clone();
    }
    *memo = None;
    let value = make();
    *memo = Some((key, value.clone()));
    value
}

impl DrawingPlanner {
    /// `old` are the blocks whose memories the renderer holds.
    pub fn plan(
        &mut self,
        look: &Look,
        frame_plan: &FramePlan,
        old: Blocks,
        update: MemoryUpdate,
    ) -> DrawingPlan {
        let FramePlan { sheet, transition, .. } = frame_plan;
        let theme = &look.theme;
        let blocks = frame_plan.blocks();
        let has_lines = look.shows_lines();
        let line_strength = if has_lines { line_fade(sheet, GridLine::Fine) } else { 0.0 };
        let icon_side = if look.cells.icons { IconSheet::side_at(transition, sheet.zoom) } else { None };

        let inks_key = (theme.clone(), blocks.level, transition.clone());
        let inks = memoised(&mut self.inks, inks_key, || inks(theme, blocks.level, transition));
        let is_liquid = icon_side.is_none() && Liquid::is_drawn(look, sheet);
        let layout = TapLayout {
            sheet: *sheet,
            blocks,
            bounds: frame_plan.bounds,
            has_lines,
            has_bold_lines: frame_plan.has_bold_lines,
            places_per_cell: if is_liquid { Some(PLACES_PER_CELL) } else { icon_side },
        };
        let taps = memoised(&mut self.taps, layout, || layout.taps());

        // Icons take the place of a cell's shape.
        let mut icons = None;
        let mut outline = None;
        if let Some(side) = icon_side {
            let key = (theme.clone(), side, transition.clone());
            icons = memoised(&mut self.icons, key, || IconSheet::new(theme, transition, side).map(Arc::new));
        } else if !is_liquid {
            let has_bold_lines = has_lines && frame_plan.has_bold_lines && sheet.tiling == Tiling::Squares;
            let bold_strength = if has_bold_lines { line_fade(sheet, GridLine::Bold) } else { 0.0 };
            outline = CellOutline::new(&look.cells, sheet, line_strength as f32, bold_strength as f32);
        }
        let mut lattice = None;
        if sheet.tiling != Tiling::Squares || outline.is_some() {
            let line_strength = (line_strength * f64::from(WHOLE)) as u32;
            lattice = Some(Lattice::new(sheet, &blocks, frame_plan.bounds, line_strength));
        }
        DrawingPlan {
            size: sheet.size,
            blocks: blocks.size,
            old_row_length: old.size[0],
            old_places: old_places(blocks, old, 0).chain(old_places(blocks, old, 1)).collect(),
            update,
            fade: frame_plan.fade,
            boost_step: shades::boost_step(blocks.level),
            has_states: transition.states() > 2 && blocks.level == 0,
            is_crisp: sheet.zoom >= CRISP_ZOOM,
            least_live: if transition.coloured().is_some() { 1 } else { u8::MAX },
            liquid: is_liquid.then(|| Liquid::new(look, sheet, |steps| trail_ink(&inks, steps))),
            inks,
            taps,
            lattice,
            outline,
            icons,
        }
    }
}

/// For each of `blocks` along an axis, its place among the `old` ones, or -1. Blocks of another level have none.
fn old_places(blocks: Blocks, old: Blocks, axis: usize) -> impl Iterator<Item = i32> {
    let old_count = if old.level == blocks.level { i64::from(old.size[axis]) } else { 0 };
    (0..i64::from(blocks.size[axis])).map(move |block| {
        let place = blocks.corner[axis] + block - old.corner[axis];
        if (0..old_count).contains(&place) { place as i32 } else { -1 }
    })
}

/// How much of a block with this memory lives now.
pub fn coverage_in(memory: u32) -> u8 {
    if (memory >> 8) < TRAILS as u32 { memory as u8 } else { 0 }
}

/// The colour of a cell that died so many steps ago, and the share of its own colour in that.
fn trail_ink(inks: &[Rgba; INKS], steps_dead: u8) -> [f32; 4] {
    let [red, green, blue] = Colour::of(inks[TRAILS + usize::from(steps_dead)]).channels();
    [red, green, blue, f32::from(inks[TINTS + usize::from(steps_dead)][0]) / 256.0]
}

fn inks(theme: &Theme, level: u32, transition: &Transition) -> Arc<[Rgba; INKS]> {
    let states = transition.states();
    let mut inks = [[0; 4]; INKS];
    let is_ground_light = theme.background.lab()[0] > 50.0;
    for value in 0..=u8::MAX {
        let index = usize::from(value);
        inks[index] = theme.live(value).opaque();
        // Dying cells take the place of trails.
        let has_plain_trails = states == 2 || transition.coloured().is_some() && level > 0;
        let trail = if has_plain_trails { theme.trail(value) } else { theme.background };
        if transition.coloured().is_some() && level == 0 {
            inks[TINTS + index] = [(256.0 * STRONGEST_TINT * theme.trail_strength(value)) as u8; 4];
        }
        inks[TRAILS + index] = trail.opaque();
        inks[SHADES + index] = [shades::shade(value, level, is_ground_light); 4];
    }
    if states > 2 && level == 0 {
        for state in 1..states {
            let coverage = Blocks::coverage_of_state(state, states);
            let colour = state_colour(theme, transition, state as State);
            inks[STATES + usize::from(coverage)] = colour.map_or([0; 4], Colour::opaque);
        }
    }
    inks[MARKS..LINES].copy_from_slice(&[theme.born.opaque(), theme.dying.opaque()]);
    let tinted = |share: f32| theme.background.towards(theme.accent(), share);
    let lines = [theme.background, tinted(0.12), tinted(0.32), tinted(0.55), theme.outside()];
    inks[LINES..].copy_from_slice(&lines.map(|colour| colour.opaque()));
    Arc::new(inks)
}
