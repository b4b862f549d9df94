//! The plan for drawing cells. It is all tables of whole numbers, so both twins give the same pixels.
//!
//! Each block has a memory: its coverage when it last lived in the low byte, and above that its ink, which
//! is its age or `TRAILS` plus the steps since it died. A memory says nothing about the theme.

use std::sync::Arc;

use super::hexagons::Hexagons;
use super::{Lens, Look, Subject, Theme};
use crate::picture::{Blocks, Rgba, Size, Viewport, saturate};

/// Where each table starts among the inks. The colours of ages come first.
pub const TRAILS: usize = 256;
pub const SHADES: usize = TRAILS + 256;
/// By coverage, the colour of a single dying cell. Transparent where a block is anything else.
pub const DYING: usize = SHADES + 256;
pub const LINES: usize = DYING + 256;
pub const INKS: usize = LINES + Line::Outside as usize + 1;

/// The coverage at which a block of many cells shows at full strength.
pub const DENSE: f32 = 110.0;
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
    /// How much of the next block is blended in.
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
    pub is_same_level: bool,
    pub stepped: bool,
    pub inks: Arc<[Rgba; INKS]>,
    /// For each column of pixels and then each row.
    pub taps: Arc<[Tap]>,
    /// In place of the taps.
    pub hexagons: Option<Hexagons>,
}

/// Makes drawings. Their tables take as long as a GPU's whole frame, so they are kept while they still apply.
#[derive(Default)]
pub struct Planner {
    inks: Memo<(Theme, u32, bool), Arc<[Rgba; INKS]>>,
    taps: Memo<(Viewport, Subject, bool), Arc<[Tap]>>,
}

type Memo<Key, Value> = Option<(Key, Value)>;

fn recalled<Key: PartialEq, Value: Clone>(
    memo: &mut Memo<Key, Value>,
    key: Key,
    make: impl FnOnce() -> Value,
) -> Value {
    memo.take_if(|(known, _)| *known != key);
    memo.get_or_insert_with(|| (key, make())).1.clone()
}

impl Planner {
    pub fn plan(&mut self, look: &Look, lens: &Lens, old: Blocks, stepped: bool) -> Drawing {
        let (sheet, blocks) = (&lens.sheet, lens.blocks());
        let old_places = |axis: usize| {
            (0..i64::from(blocks.size[axis])).map(move |block| {
                let place = ((blocks.corner[axis] + block) << blocks.level >> old.level) - old.corner[axis];
                if (0..i64::from(old.size[axis])).contains(&place) { place as i32 } else { -1 }
            })
        };
        let bounds = match lens.subject {
            Subject::Grid { start, end } | Subject::Tube { start, end } => Some([start, end]),
            _ => None,
        };
        let line_strength = if look.grid_lines { line_fade(sheet) * f64::from(WHOLE) } else { 0.0 };
        let taps = |axis: usize| {
            let bounds = bounds.map(|ends| ends.map(|end| end[axis]));
            (0..sheet.size[axis]).map(move |pixel| tap(sheet, &blocks, axis, pixel, look.grid_lines, bounds))
        };
        Drawing {
            size: sheet.size,
            blocks: blocks.size,
            old_row_length: old.size[0],
            old_places: old_places(0).chain(old_places(1)).collect(),
            is_same_level: blocks.level == old.level,
            hexagons: sheet.is_hexagonal.then(|| Hexagons::new(sheet, &blocks, bounds, line_strength as u32)),
            stepped,
            inks: recalled(&mut self.inks, (look.theme.clone(), blocks.level, lens.has_dying_cells), || {
                inks(&look.theme, blocks.level, lens.has_dying_cells)
            }),
            taps: recalled(&mut self.taps, (*sheet, lens.subject, look.grid_lines), || {
                taps(0).chain(taps(1)).collect()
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
    lined: bool,
    bounds: Option<[i64; 2]>,
) -> Tap {
    let place = |offset: f64| sheet.place(axis, f64::from(pixel) + offset);
    let (block, share) = if sheet.zoom >= CRISP_ZOOM {
        (place(0.5).cell, 0)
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
        _ if here.rem_euclid(BOLD_EVERY) == 0 => (Line::Bold, fade),
        _ => (Line::Fine, fade),
    };
    Tap {
        block: (block - blocks.corner[axis]).clamp(0, i64::from(blocks.size[axis]) - 2) as u16,
        share,
        line: line as u16,
        line_strength: (strength * f64::from(WHOLE)) as u16,
    }
}

fn inks(theme: &Theme, level: u32, has_dying_cells: bool) -> Arc<[Rgba; INKS]> {
    let mut inks = [[0; 4]; INKS];
    for value in 0..=u8::MAX {
        inks[usize::from(value)] = theme.live(value).opaque();
        inks[TRAILS + usize::from(value)] =
            if has_dying_cells { theme.background } else { theme.trail(value) }.opaque();
        if has_dying_cells && level == 0 && (1..u8::MAX).contains(&value) {
            inks[DYING + usize::from(value)] = theme.dying(1.0 - f32::from(value) / 255.0).opaque();
        }
        inks[SHADES + usize::from(value)] = [shade(value, level); 4];
    }
    let tinted = |share: f32| theme.background.towards(theme.accent(), share);
    let lines = [theme.background, tinted(0.06), tinted(0.15), tinted(0.45), theme.outside()];
    inks[LINES..].copy_from_slice(&lines.map(|colour| colour.opaque()));
    Arc::new(inks)
}

/// How strongly a block shows. Life is rarely dense, and a lone cell must stand out from none.
fn shade(coverage: u8, level: u32) -> u8 {
    const FAINTEST: f32 = 0.24;
    let full = if level == 0 { 255.0 } else { DENSE };
    let density = (f32::from(coverage) / full).powf(0.7);
    if coverage == 0 { 0 } else { saturate::byte(255.0 * (FAINTEST + (1.0 - FAINTEST) * density)) }
}
