//! The plan for drawing cells. It is mostly tables of whole numbers, which both twins read.
//!
//! Each block has a memory: its coverage when it last lived in the low byte, and above that its ink, which
//! is its age or `TRAILS` plus the steps since it died. A memory says nothing about the theme.

use std::sync::Arc;

use super::icons::IconSheet;
use super::lattice::Lattice;
use super::outline::Outline;
use super::{Lens, Look, Theme, state_colour};
use crate::life::{State, Transition};
use crate::picture::{Blocks, Colour, Rgba, Size, Viewport, saturate};

/// Where each table starts among the inks. The colours of ages come first.
pub const TRAILS: usize = 256;
pub const SHADES: usize = TRAILS + 256;
/// By its coverage, the colour of a single cell's state. Transparent where its age decides.
pub const STATES: usize = SHADES + 256;
/// For a cell about to be born, and one about to die.
pub const MARKS: usize = STATES + 256;
pub const LINES: usize = MARKS + 2;
pub const INKS: usize = LINES + Line::Outside as usize + 1;

/// Cells this many pixels wide are never blended with their neighbours.
const CRISP_ZOOM: f64 = 4.0;
/// Grid lines fade in from `CRISP_ZOOM` up to this.
const LINED_ZOOM: f64 = 14.0;
const BOLD_EVERY: i64 = 10;
/// A share or a strength of one.
const WHOLE: u16 = 256;

/// Where two cross, the later one shows.
#[derive(Clone, Copy)]
pub enum Line {
    /// Its ink is the background.
    None,
    Fine,
    Bold,
    Edge,
    Outside,
}

/// What a column or a row of pixels shows.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Tap {
    pub block: u16,
    /// How much of the next block is blended in or, among icons, the column or row of one.
    pub share: u16,
    pub line: u16,
    pub line_strength: u16,
}

pub struct Drawing {
    pub size: Size,
    pub blocks: Size,
    pub old_row_length: u32,
    /// For each column of blocks and then each row, where it lay in the old memory; -1 for nowhere.
    pub old_places: Vec<i32>,
    pub stepped: bool,
    /// The old memory is not the last one, but the one that the last was made from.
    pub amends_again: bool,
    /// How far the colours have gone towards those of the next generation, out of 256.
    pub fade: u32,
    pub has_states: bool,
    /// No pixel is shared by two blocks.
    pub is_crisp: bool,
    pub inks: Arc<[Rgba; INKS]>,
    /// For each column of pixels and then each row.
    pub taps: Arc<[Tap]>,
    /// In place of the taps.
    pub lattice: Option<Lattice>,
    /// It needs the lattice.
    pub outline: Option<Outline>,
    /// They need the taps.
    pub icons: Option<Arc<IconSheet>>,
}

/// Makes drawings. Their tables take as long as a GPU's whole frame, so they are kept while they still apply.
#[derive(Default)]
pub struct DrawingPlanner {
    inks: Memo<(Theme, u32, Transition), Arc<[Rgba; INKS]>>,
    icons: Memo<(Theme, u32, Transition), Option<Arc<IconSheet>>>,
    taps: Memo<TapsKey, Arc<[Tap]>>,
}

/// With whether fine and bold lines show, and the side of the icons.
type TapsKey = (Viewport, Blocks, Option<Bounds>, [bool; 2], Option<u32>);
type Bounds = [[i64; 2]; 2];
type Memo<Key, Value> = Option<(Key, Value)>;

fn recalled<Key: PartialEq, Value: Clone>(
    memo: &mut Memo<Key, Value>,
    key: Key,
    make: impl FnOnce() -> Value,
) -> Value {
    memo.take_if(|(known, _)| *known != key);
    memo.get_or_insert_with(|| (key, make())).1.clone()
}

impl DrawingPlanner {
    pub fn plan(
        &mut self,
        look: &Look,
        lens: &Lens,
        old: Blocks,
        stepped: bool,
        amends_again: bool,
    ) -> Drawing {
        let (sheet, blocks, bounds, lined) = (&lens.sheet, lens.blocks(), lens.bounds, look.shows_lines());
        let old_places = |axis: usize| {
            let kept = if old.level == blocks.level { 0..i64::from(old.size[axis]) } else { 0..0 };
            let places = (0..i64::from(blocks.size[axis]))
                .map(move |block| blocks.corner[axis] + block - old.corner[axis]);
            places.map(move |place| if kept.contains(&place) { place as i32 } else { -1 })
        };
        let line_strength = if lined { line_fade(sheet) } else { 0.0 };
        let lined = [lined, lens.has_bold_lines];
        let (theme, transition) = (&look.theme, &lens.transition);
        let icon_side = IconSheet::side_at(transition, sheet.zoom).filter(|_| look.cells.icons);
        let taps = |axis: usize| {
            let bounds = bounds.map(|ends| ends.map(|end| end[axis]));
            (0..sheet.size[axis]).map(move |pixel| tap(sheet, &blocks, axis, pixel, lined, bounds, icon_side))
        };
        let outline = Outline::new(&look.cells, sheet, line_strength as f32).filter(|_| icon_side.is_none());
        let lattice = || Lattice::new(sheet, &blocks, bounds, (line_strength * f64::from(WHOLE)) as u32);
        Drawing {
            size: sheet.size,
            blocks: blocks.size,
            old_row_length: old.size[0],
            old_places: old_places(0).chain(old_places(1)).collect(),
            stepped,
            amends_again,
            fade: lens.fade,
            has_states: transition.states() > 2 && blocks.level == 0,
            is_crisp: sheet.zoom >= CRISP_ZOOM,
            inks: recalled(&mut self.inks, (theme.clone(), blocks.level, transition.clone()), || {
                inks(theme, blocks.level, transition)
            }),
            taps: recalled(&mut self.taps, (*sheet, blocks, bounds, lined, icon_side), || {
                taps(0).chain(taps(1)).collect()
            }),
            lattice: (sheet.is_hexagonal || outline.is_some()).then(lattice),
            outline,
            icons: icon_side.and_then(|side| {
                let make = || IconSheet::new(theme, transition, side).map(Arc::new);
                recalled(&mut self.icons, (theme.clone(), side, transition.clone()), make)
            }),
        }
    }
}

/// How much of a block lives now.
pub fn coverage_in(memory: u32) -> u8 {
    if (memory >> 8) < TRAILS as u32 { memory as u8 } else { 0 }
}

fn line_fade(sheet: &Viewport) -> f64 {
    ((sheet.zoom - CRISP_ZOOM) / (LINED_ZOOM - CRISP_ZOOM)).clamp(0.0, 1.0)
}

fn tap(
    sheet: &Viewport,
    blocks: &Blocks,
    axis: usize,
    pixel: u32,
    [lined, has_bold]: [bool; 2],
    bounds: Option<[i64; 2]>,
    icon_side: Option<u32>,
) -> Tap {
    let place = |offset: f64| sheet.place(axis, f64::from(pixel) + offset);
    let (block, share) = if sheet.zoom >= CRISP_ZOOM {
        (
            place(0.5).cell,
            icon_side.map_or(0, |side| ((place(0.5).fraction * f64::from(side)) as u16).min(side as u16 - 1)),
        )
    } else {
        let start = place(0.0);
        let block = start.cell >> blocks.level;
        let pixels_left = ((((block + 1) << blocks.level) - start.cell) as f64 - start.fraction) * sheet.zoom;
        (block, ((1.0 - pixels_left).max(0.0) * f64::from(WHOLE)).round() as u16)
    };
    let [before, here, after] = [-0.5, 0.5, 1.5].map(|offset| place(offset).cell);
    let fade = line_fade(sheet);
    let (line, strength) = match bounds {
        Some([start, end]) if after < start || before >= end => (Line::Outside, 1.0),
        Some([start, end]) if here < start || here >= end => (Line::Edge, 1.0),
        _ if !lined || fade <= 0.0 || before == here => (Line::None, 0.0),
        _ if has_bold && here.rem_euclid(BOLD_EVERY) == 0 => (Line::Bold, fade),
        _ => (Line::Fine, fade),
    };
    Tap {
        block: (block - blocks.corner[axis]).clamp(0, i64::from(blocks.size[axis]) - 2) as u16,
        share,
        line: line as u16,
        line_strength: (strength * f64::from(WHOLE)) as u16,
    }
}

fn inks(theme: &Theme, level: u32, transition: &Transition) -> Arc<[Rgba; INKS]> {
    let (mut inks, states) = ([[0; 4]; INKS], transition.states());
    // Life is rarely dense, and a lone cell must stand out from none. Against a light ground that takes more.
    let faintest = if theme.background.lab()[0] > 50.0 { 0.3 } else { 0.07 };
    for value in 0..=u8::MAX {
        inks[usize::from(value)] = theme.live(value).opaque();
        // Dying cells take the place of trails.
        inks[TRAILS + usize::from(value)] =
            if states > 2 { theme.background } else { theme.trail(value) }.opaque();
        // A block gives off the light of its cells, so the picture is as bright at every zoom.
        let share = ((f32::from(value) / 255.0).powi(4) + f32::powi(faintest, 4)).powf(0.25);
        inks[SHADES + usize::from(value)] = [if value == 0 { 0 } else { saturate::byte(255.0 * share) }; 4];
    }
    for state in (1..states).filter(|_| states > 2 && level == 0) {
        let colour = state_colour(theme, transition, state as State);
        inks[STATES + usize::from(Blocks::coverage_of_state(state, states))] =
            colour.map_or([0; 4], Colour::opaque);
    }
    inks[MARKS..LINES].copy_from_slice(&[theme.born.opaque(), theme.dying.opaque()]);
    let tinted = |share: f32| theme.background.towards(theme.accent(), share);
    let lines = [theme.background, tinted(0.06), tinted(0.15), tinted(0.45), theme.outside()];
    inks[LINES..].copy_from_slice(&lines.map(|colour| colour.opaque()));
    Arc::new(inks)
}
