//! The twin of `kernels/conways.cl`.

use rayon::prelude::*;

use crate::picture::{MemoryNeed, Rgba, pixel_count};
use crate::render::drawing::{
    DrawingPlan, INKS, LINES, MARKS, MemoryUpdate, SHADES, STATES, TINTS, TRAILS, coverage_in,
};
use crate::render::icons::IconSheet;
use crate::render::shades::{EMPTY_PROBES_AT_EDGE, MOST_BOOST_STEPS, PROBE_DISTANCE};
use crate::render::stack::native::pixels::{BAND, blend, gather, mix_light, with_alpha, word};
use crate::render::taps::Tap;

/// The memory and the colour of each block, in reading order. `drawing` says what a memory holds.
///
/// For each picture, `advance_memories` updates both, and `draw` then spreads the colours over the pixels as square tiles.
#[derive(Default)]
pub struct BlockMemories {
    pub memory: Vec<u32>,
    /// The memories that `memory` was made from.
    old_memory: Vec<u32>,
    /// The alpha is full where something lives.
    pub colours: Vec<Rgba>,
}

/// The taps of the columns, with each field in a vector of its own so that loops over them vectorise.
pub struct Columns {
    is_crisp: bool,
    blocks: Vec<u32>,
    shares: Vec<u32>,
    lines: Vec<u32>,
    line_inks: Vec<u32>,
    line_strengths: Vec<u32>,
}

impl Columns {
    pub fn new(drawing: &DrawingPlan) -> Self {
        let across = &drawing.taps[..drawing.size[0] as usize];
        let ink = |tap: &Tap| word(drawing.inks[LINES + usize::from(tap.line)]);
        Self {
            is_crisp: drawing.is_crisp,
            blocks: across.iter().map(|tap| tap.block.into()).collect(),
            shares: across.iter().map(|tap| tap.share.into()).collect(),
            lines: across.iter().map(|tap| tap.line.into()).collect(),
            line_inks: across.iter().map(ink).collect(),
            line_strengths: across.iter().map(|tap| tap.line_strength.into()).collect(),
        }
    }
}

/// Room for `draw_row` to work in.
struct RowScratch {
    /// Two rows of blocks, mixed into one.
    mixed: Vec<Rgba>,
    /// For each pixel, the colour of its block and of the next.
    pairs: Vec<[u32; 2]>,
}

impl BlockMemories {
    /// Adds the memory that `count` blocks take.
    pub fn add_need(&self, need: MemoryNeed, count: usize) -> MemoryNeed {
        need.plus_resized(&self.memory, count)
            .plus_resized(&self.old_memory, count)
            .plus_resized(&self.colours, count)
    }

    /// Updates each block's memory and colour. `next` is the coverage one generation later.
    pub fn advance_memories(&mut self, coverage: &[u8], next: Option<&[u8]>, drawing: &DrawingPlan) {
        if drawing.update != MemoryUpdate::RedrawAgain {
            std::mem::swap(&mut self.memory, &mut self.old_memory);
        }
        self.memory.resize(pixel_count(drawing.blocks), 0);
        self.colours.resize(pixel_count(drawing.blocks), [0; 4]);
        let width = drawing.blocks[0] as usize;
        let old_width = drawing.old_row_length as usize;
        let (old_columns, old_rows) = drawing.old_places.split_at(width);
        let rows = (
            self.memory.par_chunks_mut(width),
            self.colours.par_chunks_mut(width),
            coverage.par_chunks(width),
            next.unwrap_or(coverage).par_chunks(width),
        );
        let all_coverage = coverage;
        rows.into_par_iter().zip(old_rows).enumerate().with_min_len(BAND).for_each(
            |(y, ((memory, colours, coverage, later), &old_row))| {
                match usize::try_from(old_row) {
                    Ok(old_row) => {
                        let old = &self.old_memory[old_row * old_width..][..old_width];
                        copy_old_memories(old, old_columns, memory);
                    }
                    Err(_) => memory.fill(0),
                }
                age_blocks(memory, coverage, drawing.steps());
                colour_blocks(drawing, memory, coverage, colours);
                if drawing.boost_step > 0 && coverage.iter().any(|&now| now != 0) {
                    let mut empty_probes = vec![0; width];
                    count_empty_probes(all_coverage, y, &mut empty_probes);
                    boost_blocks(drawing, memory, coverage, &empty_probes, colours);
                }
                if drawing.fade > 0 {
                    let mut later_memory = memory.to_vec();
                    let mut later_colours = colours.to_vec();
                    age_blocks(&mut later_memory, later, 1);
                    colour_blocks(drawing, &later_memory, later, &mut later_colours);
                    fade(colours, &later_colours, drawing.fade);
                } else if next.is_some() {
                    mark(drawing, coverage, later, colours);
                }
            },
        );
    }

    /// Draws the blocks as `advance_memories` coloured them.
    pub fn draw(&self, drawing: &DrawingPlan, picture: &mut [Rgba]) {
        let width = drawing.size[0] as usize;
        let row_length = drawing.blocks[0] as usize;
        let (across, down) = drawing.taps.split_at(width);
        let ink = |tap: &Tap| word(drawing.inks[LINES + usize::from(tap.line)]);
        let columns = Columns::new(drawing);
        picture.par_chunks_mut(BAND * width).zip(down.par_chunks(BAND)).for_each(|(band, taps)| {
            let mut scratch = RowScratch { mixed: vec![[0; 4]; row_length], pairs: vec![[0; 2]; width] };
            for (y, tap) in taps.iter().enumerate() {
                // Zoomed in, most rows are the same as the one above.
                if y > 0 && *tap == taps[y - 1] {
                    band.copy_within((y - 1) * width..y * width, y * width);
                    continue;
                }
                let first_block = usize::from(tap.block) * row_length;
                let blocks = &self.colours[first_block..][..2 * row_length];
                let row = &mut band[y * width..][..width];
                draw_row(blocks, &mut scratch, &columns, *tap, row);
                if let Some(icons) = &drawing.icons {
                    draw_icons(icons, &self.memory[first_block..], across, *tap, row);
                }
                draw_lines(&columns, *tap, ink(tap), row);
            }
        });
    }
}

/// Fills a row of memories from the `old` row, where `places` says that each block lay. New blocks get 0.
fn copy_old_memories(old: &[u32], places: &[i32], memory: &mut [u32]) {
    // The places rise one by one, where there are any.
    let start = places.iter().position(|&place| place >= 0).unwrap_or(places.len());
    let first_place = places.get(start).map_or(0, |&place| place as usize);
    let old = &old[first_place..];
    let count = old.len().min(places.len() - start);
    memory[..start].fill(0);
    memory[start..start + count].copy_from_slice(&old[..count]);
    memory[start + count..].fill(0);
}

vectorised! {
    fn age_blocks(memory: &mut [u32], coverage: &[u8], step: u32) {
        for (memory, &now) in memory.iter_mut().zip(coverage) {
            *memory = next_memory(*memory, now.into(), step);
        }
    }
}

fn colour_blocks(drawing: &DrawingPlan, memory: &[u32], coverage: &[u8], colours: &mut [Rgba]) {
    look_up_inks(&drawing.inks, memory, colours);
    apply_shades(word(drawing.inks[LINES]), coverage, colours);
    if drawing.has_states {
        colour_states(&drawing.inks, memory, coverage, colours);
    }
}

vectorised! {
    /// Takes each colour towards its goal by `share`, out of 256. The alpha goes along, so blobs grow and shrink.
    fn fade(colours: &mut [Rgba], goals: &[Rgba], share: u32) {
        for (colour, &goal) in colours.iter_mut().zip(goals) {
            let alpha = (u32::from(colour[3]) * (256 - share) + u32::from(goal[3]) * share + 128) >> 8;
            *colour = with_alpha(mix_light(word(*colour), word(goal), share), alpha * 0x0101_0101);
        }
    }
}

/// Gives each block the ink of its age or trail. Inks are opaque, so the alpha carries the block's shade on to
/// `apply_shades`.
fn look_up_inks(inks: &[Rgba; INKS], memory: &[u32], colours: &mut [Rgba]) {
    for (colour, &memory) in colours.iter_mut().zip(memory) {
        let ink = inks[(memory >> 8) as usize % SHADES];
        let shade = inks[SHADES + (memory & 0xff) as usize];
        *colour = with_alpha(word(ink), word(shade));
    }
}

vectorised! {
    /// For each block of row `y`, counts the empty blocks among those that it probes for open space. What lies beyond the
    /// coverage does not count as empty.
    fn count_empty_probes(coverage: &[u8], y: usize, counts: &mut [u8]) {
        let width = counts.len();
        let distance = PROBE_DISTANCE.min(width);
        for probed_y in [y.checked_sub(PROBE_DISTANCE), Some(y), Some(y + PROBE_DISTANCE)].into_iter().flatten() {
            let Some(row) = coverage.get(probed_y * width..(probed_y + 1) * width) else { continue };
            for (first_count, first_probed) in [(distance, 0), (0, 0), (0, distance)] {
                for (count, &probed) in counts[first_count..].iter_mut().zip(&row[first_probed..]) {
                    *count += u8::from(probed == 0);
                }
            }
        }
    }
}

/// Takes each living block that stands in open space towards its full colour; see `shades`.
fn boost_blocks(
    drawing: &DrawingPlan,
    memory: &[u32],
    coverage: &[u8],
    empty_probes: &[u8],
    colours: &mut [Rgba],
) {
    for (x, colour) in colours.iter_mut().enumerate() {
        let steps = u32::from(empty_probes[x]).saturating_sub(EMPTY_PROBES_AT_EDGE).min(MOST_BOOST_STEPS);
        if coverage[x] != 0 && steps > 0 {
            let ink = drawing.inks[(memory[x] >> 8) as usize];
            *colour = with_alpha(mix_light(word(*colour), word(ink), drawing.boost_step * steps), u32::MAX);
        }
    }
}

/// Recolours each cell whose state has a colour of its own, and each trail that takes such a colour.
fn colour_states(inks: &[Rgba; INKS], memory: &[u32], coverage: &[u8], colours: &mut [Rgba]) {
    for ((colour, &now), &memory) in colours.iter_mut().zip(coverage).zip(memory) {
        let own = inks[STATES + (memory & 0xff) as usize];
        if own[3] == 0 {
            continue;
        }
        let tint = inks[TINTS + (memory >> 8 & 0xff) as usize][0];
        *colour = if now != 0 { own } else { with_alpha(blend(word(*colour), word(own), tint.into()), 0) };
    }
}

/// Recolours each cell that is about to be born or to die.
fn mark(drawing: &DrawingPlan, coverage: &[u8], next: &[u8], colours: &mut [Rgba]) {
    for ((colour, &now), &next) in colours.iter_mut().zip(coverage).zip(next) {
        let is_live = now >= drawing.least_live;
        if is_live != (next >= drawing.least_live) {
            *colour = drawing.inks[MARKS + usize::from(is_live)];
        }
    }
}

vectorised! {
    /// Mixes each ink with the background by the shade in its alpha. The alpha then says whether the block lives.
    fn apply_shades(background: u32, coverage: &[u8], colours: &mut [Rgba]) {
        for (colour, &now) in colours.iter_mut().zip(coverage) {
            let shade = word(*colour) >> 24;
            // The top bit is added so that a shade of 255 is a whole share of 256.
            let shaded = mix_light(background, word(*colour), shade + (shade >> 7));
            let alpha = if now != 0 { u32::MAX } else { 0 };
            *colour = with_alpha(shaded, alpha);
        }
    }
}

/// A block's memory after `step` steps, 0 or 1, given its coverage `now`.
#[inline(always)]
fn next_memory(memory: u32, now: u32, step: u32) -> u32 {
    let was = memory & 0xff;
    let ink = memory >> 8;
    let lived = (was != 0) & (ink < TRAILS as u32);
    let older = ((ink & 0xff) + step).min(0xff);
    // A block that changes is busy, so it stays young.
    let age = if lived & (now == was) { older } else { 0 };
    // Only a step kills; a cell that is erased leaves no trail.
    let died = if step != 0 { was | (TRAILS as u32) << 8 } else { 0 };
    if now != 0 {
        now | age << 8
    } else if lived {
        died
    } else {
        was | (TRAILS as u32 + older) << 8
    }
}

vectorised! {
    /// Draws one row of pixels from the two rows of `blocks` that it lies between.
    fn draw_row(
        blocks: &[Rgba],
        scratch: &mut RowScratch,
        columns: &Columns,
        down: Tap,
        row: &mut [Rgba],
    ) {
        let RowScratch { mixed, pairs } = scratch;
        let (upper, lower) = blocks.split_at(mixed.len());
        if columns.is_crisp {
            gather::<2, 1>(blocks, &columns.blocks, pairs);
            for (pixel, pair) in row.iter_mut().zip(&*pairs) {
                *pixel = pair[0].to_le_bytes();
            }
        } else {
            for ((mixed, &upper), &lower) in mixed.iter_mut().zip(upper).zip(lower) {
                *mixed = mix_light(word(upper), word(lower), down.share.into()).to_le_bytes();
            }
            gather::<2, 1>(mixed, &columns.blocks, pairs);
            for ((pixel, &[left, right]), &share) in row.iter_mut().zip(&*pairs).zip(&columns.shares) {
                *pixel = mix_light(left, right, share).to_le_bytes();
            }
        }
    }
}

fn draw_icons(icons: &IconSheet, memory: &[u32], columns: &[Tap], down: Tap, row: &mut [Rgba]) {
    for (pixel, across) in row.iter_mut().zip(columns) {
        let coverage = coverage_in(memory[usize::from(across.block)]);
        let start = word(icons.pixels[usize::from(coverage)]);
        if start != 0 {
            let place = start + u32::from(down.share) * icons.side + u32::from(across.share);
            *pixel = icons.pixels[place as usize];
        }
    }
}

vectorised! {
    /// Lays the row's line or the column's over each pixel, and makes it opaque.
    pub fn draw_lines(columns: &Columns, down: Tap, down_ink: u32, row: &mut [Rgba]) {
        let lines = columns.lines.iter().zip(&columns.line_inks).zip(&columns.line_strengths);
        for (pixel, ((&line, &ink), &strength)) in row.iter_mut().zip(lines) {
            let (ink, strength) =
                if line > down.line.into() { (ink, strength) } else { (down_ink, down.line_strength.into()) };
            *pixel = with_alpha(blend(word(*pixel), ink, strength), u32::MAX);
        }
    }
}
