//! The twin of the drawing half of `kernels/conways.cl`.

use rayon::prelude::*;

use super::pixels::{BAND, blend, gather_pairs, with_alpha, word, words};
use crate::picture::{MemoryNeed, Rgba, pixel_count};
use crate::render::drawing::{DYING, Drawing, INKS, LINES, SHADES, TRAILS, Tap};

#[derive(Default)]
pub struct BlockMemories {
    pub memory: Vec<u32>,
    old_memory: Vec<u32>,
    colours: Vec<Rgba>,
}

/// The taps of the columns, a field at a time.
struct Columns {
    blocks: Vec<u32>,
    shares: Vec<u32>,
    lines: Vec<u32>,
    line_inks: Vec<u32>,
    line_strengths: Vec<u32>,
}

impl BlockMemories {
    pub fn add_need(&self, need: MemoryNeed, count: usize) -> MemoryNeed {
        need.plus_resized(&self.memory, count)
            .plus_resized(&self.old_memory, count)
            .plus_resized(&self.colours, count)
    }

    pub fn remember(&mut self, coverage: &[u8], drawing: &Drawing) {
        std::mem::swap(&mut self.memory, &mut self.old_memory);
        self.memory.resize(pixel_count(drawing.blocks), 0);
        self.colours.resize(pixel_count(drawing.blocks), [0; 4]);
        let (width, old_width) = (drawing.blocks[0] as usize, drawing.old_row_length as usize);
        let (old_columns, old_rows) = drawing.old_places.split_at(width);
        let rows = (
            self.memory.par_chunks_mut(width),
            self.colours.par_chunks_mut(width),
            coverage.par_chunks(width),
        );
        rows.into_par_iter().zip(old_rows).with_min_len(BAND).for_each(
            |((memory, colours, coverage), &old_row)| {
                match usize::try_from(old_row) {
                    Ok(old_row) => {
                        recall(&self.old_memory[old_row * old_width..][..old_width], old_columns, memory)
                    }
                    Err(_) => memory.fill(0),
                }
                age(memory, coverage, drawing.stepped.into(), drawing.is_same_level);
                look_up_inks(&drawing.inks, memory, colours);
                apply_shades(word(drawing.inks[LINES]), colours);
                if drawing.inks[DYING + 1][3] != 0 {
                    colour_dying_cells(&drawing.inks, coverage, colours);
                }
            },
        );
    }

    pub fn draw(&self, drawing: &Drawing, picture: &mut [Rgba]) {
        if let Some(plan) = &drawing.hexagons {
            return super::hexagons::draw(&self.colours, drawing, plan, picture);
        }
        let (width, row_length) = (drawing.size[0] as usize, drawing.blocks[0] as usize);
        let (across, down) = drawing.taps.split_at(width);
        let ink = |tap: &Tap| word(drawing.inks[LINES + usize::from(tap.line)]);
        let columns = Columns {
            blocks: across.iter().map(|tap| tap.block.into()).collect(),
            shares: across.iter().map(|tap| tap.share.into()).collect(),
            lines: across.iter().map(|tap| tap.line.into()).collect(),
            line_inks: across.iter().map(ink).collect(),
            line_strengths: across.iter().map(|tap| tap.line_strength.into()).collect(),
        };
        picture.par_chunks_mut(BAND * width).zip(down.par_chunks(BAND)).for_each(|(band, taps)| {
            let mut scratch = (vec![[0; 4]; row_length], vec![[[0; 4]; 2]; width]);
            for (y, tap) in taps.iter().enumerate() {
                if y > 0 && *tap == taps[y - 1] {
                    band.copy_within((y - 1) * width..y * width, y * width);
                } else {
                    let blocks = &self.colours[usize::from(tap.block) * row_length..][..2 * row_length];
                    draw_row(blocks, &mut scratch, &columns, *tap, ink(tap), &mut band[y * width..][..width]);
                }
            }
        });
    }
}

fn recall(old: &[u32], places: &[i32], memory: &mut [u32]) {
    for (memory, &place) in memory.iter_mut().zip(places) {
        *memory = old.get(place as usize).copied().unwrap_or(0);
    }
}

vectorised! {
    fn age(memory: &mut [u32], coverage: &[u8], step: u32, is_same_level: bool) {
        for (memory, &now) in memory.iter_mut().zip(coverage) {
            *memory = next_memory(*memory, now.into(), step, is_same_level);
        }
    }
}

/// Inks are opaque, so the shade is kept in the alpha.
fn look_up_inks(inks: &[Rgba; INKS], memory: &[u32], colours: &mut [Rgba]) {
    for (colour, &memory) in colours.iter_mut().zip(memory) {
        *colour = with_alpha(
            word(inks[(memory >> 8) as usize % SHADES]),
            word(inks[SHADES + (memory & 0xff) as usize]),
        );
    }
}

fn colour_dying_cells(inks: &[Rgba; INKS], coverage: &[u8], colours: &mut [Rgba]) {
    for (colour, &now) in colours.iter_mut().zip(coverage) {
        let own = inks[DYING + usize::from(now)];
        *colour = if own[3] != 0 { own } else { *colour };
    }
}

vectorised! {
    fn apply_shades(background: u32, colours: &mut [Rgba]) {
        for colour in colours {
            let shade = word(*colour) >> 24;
            *colour = with_alpha(blend(background, word(*colour), shade + (shade >> 7)), background);
        }
    }
}

#[inline(always)]
fn next_memory(memory: u32, now: u32, step: u32, is_same_level: bool) -> u32 {
    let (was, ink) = (memory & 0xff, memory >> 8);
    let (steps, lived) = (ink & 0xff, (was != 0) & (ink < TRAILS as u32));
    let older = (steps + step).min(0xff);
    // A block that changes is busy, so it stays young. After a zoom, long quiet is the best guess at age.
    let age = if (lived & (now == was)) | !is_same_level {
        older
    } else if lived {
        steps >> step
    } else {
        0
    };
    // Only a step kills; a cell that is erased leaves no trail.
    let died = if (step != 0) & is_same_level { was | (TRAILS as u32) << 8 } else { 0 };
    if now != 0 {
        now | age << 8
    } else if lived {
        died
    } else {
        was | (TRAILS as u32 + older) << 8
    }
}

vectorised! {
    fn draw_row(
        blocks: &[Rgba],
        (mixed, pairs): &mut (Vec<Rgba>, Vec<[Rgba; 2]>),
        columns: &Columns,
        down: Tap,
        down_ink: u32,
        row: &mut [Rgba],
    ) {
        let (upper, lower) = blocks.split_at(mixed.len());
        for ((mixed, &upper), &lower) in mixed.iter_mut().zip(upper).zip(lower) {
            *mixed = blend(word(upper), word(lower), down.share.into()).to_le_bytes();
        }
        gather_pairs(mixed, &columns.blocks, pairs);
        for ((pixel, &pair), &share) in row.iter_mut().zip(&*pairs).zip(&columns.shares) {
            let (left, right) = words(pair);
            *pixel = blend(left, right, share).to_le_bytes();
        }
        let lines = columns.lines.iter().zip(&columns.line_inks).zip(&columns.line_strengths);
        for (pixel, ((&line, &ink), &strength)) in row.iter_mut().zip(lines) {
            let (ink, strength) =
                if line > down.line.into() { (ink, strength) } else { (down_ink, down.line_strength.into()) };
            *pixel = blend(word(*pixel), ink, strength).to_le_bytes();
        }
    }
}
