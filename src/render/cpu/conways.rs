//! The twin of the drawing half of `kernels/conways.cl`.

use rayon::prelude::*;

use crate::picture::{MemoryNeed, Rgba, pixel_count};
use crate::render::drawing::{Drawing, INKS, LINES, MARKS, SHADES, STATES, TRAILS, Tap, coverage_in};
use crate::render::icons::IconSheet;
use crate::render::stack::native::pixels::{BAND, blend, gather, mix_light, with_alpha, word};

#[derive(Default)]
pub struct BlockMemories {
    pub memory: Vec<u32>,
    old_memory: Vec<u32>,
    /// The alpha is full where something lives.
    pub colours: Vec<Rgba>,
}

/// The taps of the columns, a field at a time.
struct Columns {
    is_crisp: bool,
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

    pub fn remember(&mut self, coverage: &[u8], next: Option<&[u8]>, drawing: &Drawing) {
        if !drawing.amends_again {
            std::mem::swap(&mut self.memory, &mut self.old_memory);
        }
        self.memory.resize(pixel_count(drawing.blocks), 0);
        self.colours.resize(pixel_count(drawing.blocks), [0; 4]);
        let (width, old_width) = (drawing.blocks[0] as usize, drawing.old_row_length as usize);
        let (old_columns, old_rows) = drawing.old_places.split_at(width);
        let rows = (
            self.memory.par_chunks_mut(width),
            self.colours.par_chunks_mut(width),
            coverage.par_chunks(width),
            next.unwrap_or(coverage).par_chunks(width),
        );
        rows.into_par_iter().zip(old_rows).with_min_len(BAND).for_each(
            |((memory, colours, coverage, later), &old_row)| {
                match usize::try_from(old_row) {
                    Ok(old_row) => {
                        recall(&self.old_memory[old_row * old_width..][..old_width], old_columns, memory)
                    }
                    Err(_) => memory.fill(0),
                }
                age(memory, coverage, drawing.stepped.into());
                colour(drawing, memory, coverage, colours);
                if drawing.fade > 0 {
                    let (mut memory, mut goals) = (memory.to_vec(), colours.to_vec());
                    age(&mut memory, later, 1);
                    colour(drawing, &memory, later, &mut goals);
                    fade(colours, &goals, drawing.fade);
                } else if next.is_some() {
                    mark(&drawing.inks, coverage, later, colours);
                }
            },
        );
    }

    pub fn draw(&self, drawing: &Drawing, picture: &mut [Rgba]) {
        let (width, row_length) = (drawing.size[0] as usize, drawing.blocks[0] as usize);
        let (across, down) = drawing.taps.split_at(width);
        let ink = |tap: &Tap| word(drawing.inks[LINES + usize::from(tap.line)]);
        let columns = Columns {
            is_crisp: drawing.is_crisp,
            blocks: across.iter().map(|tap| tap.block.into()).collect(),
            shares: across.iter().map(|tap| tap.share.into()).collect(),
            lines: across.iter().map(|tap| tap.line.into()).collect(),
            line_inks: across.iter().map(ink).collect(),
            line_strengths: across.iter().map(|tap| tap.line_strength.into()).collect(),
        };
        picture.par_chunks_mut(BAND * width).zip(down.par_chunks(BAND)).for_each(|(band, taps)| {
            let mut scratch = (vec![[0; 4]; row_length], vec![[0; 2]; width]);
            for (y, tap) in taps.iter().enumerate() {
                if y > 0 && *tap == taps[y - 1] {
                    band.copy_within((y - 1) * width..y * width, y * width);
                } else {
                    let blocks = &self.colours[usize::from(tap.block) * row_length..][..2 * row_length];
                    let row = &mut band[y * width..][..width];
                    draw_row(blocks, &mut scratch, &columns, *tap, row);
                    if let Some(icons) = &drawing.icons {
                        draw_icons(
                            icons,
                            &self.memory[usize::from(tap.block) * row_length..],
                            across,
                            *tap,
                            row,
                        );
                    }
                    draw_lines(&columns, *tap, ink(tap), row);
                }
            }
        });
    }
}

fn recall(old: &[u32], places: &[i32], memory: &mut [u32]) {
    // The places rise one by one, where there are any.
    let start = places.iter().position(|&place| place >= 0).unwrap_or(places.len());
    let old = &old[places.get(start).map_or(0, |&place| place as usize)..];
    let count = old.len().min(places.len() - start);
    memory[..start].fill(0);
    memory[start..start + count].copy_from_slice(&old[..count]);
    memory[start + count..].fill(0);
}

vectorised! {
    fn age(memory: &mut [u32], coverage: &[u8], step: u32) {
        for (memory, &now) in memory.iter_mut().zip(coverage) {
            *memory = next_memory(*memory, now.into(), step);
        }
    }
}

fn colour(drawing: &Drawing, memory: &[u32], coverage: &[u8], colours: &mut [Rgba]) {
    look_up_inks(&drawing.inks, memory, colours);
    apply_shades(word(drawing.inks[LINES]), coverage, colours);
    if drawing.has_states {
        colour_states(&drawing.inks, coverage, colours);
    }
}

vectorised! {
    fn fade(colours: &mut [Rgba], goals: &[Rgba], share: u32) {
        for (colour, &goal) in colours.iter_mut().zip(goals) {
            let alpha = (u32::from(colour[3]) * (256 - share) + u32::from(goal[3]) * share + 128) >> 8;
            *colour = with_alpha(mix_light(word(*colour), word(goal), share), alpha * 0x0101_0101);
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

fn colour_states(inks: &[Rgba; INKS], coverage: &[u8], colours: &mut [Rgba]) {
    for (colour, &now) in colours.iter_mut().zip(coverage) {
        let own = inks[STATES + usize::from(now)];
        *colour = if own[3] != 0 { own } else { *colour };
    }
}

fn mark(inks: &[Rgba; INKS], coverage: &[u8], next: &[u8], colours: &mut [Rgba]) {
    for ((colour, &now), &next) in colours.iter_mut().zip(coverage).zip(next) {
        if (now == u8::MAX) != (next == u8::MAX) {
            *colour = inks[MARKS + usize::from(now == u8::MAX)];
        }
    }
}

vectorised! {
    fn apply_shades(background: u32, coverage: &[u8], colours: &mut [Rgba]) {
        for (colour, &now) in colours.iter_mut().zip(coverage) {
            let shade = word(*colour) >> 24;
            *colour = with_alpha(mix_light(background, word(*colour), shade + (shade >> 7)), if now != 0 { u32::MAX } else { 0 });
        }
    }
}

#[inline(always)]
fn next_memory(memory: u32, now: u32, step: u32) -> u32 {
    let (was, ink) = (memory & 0xff, memory >> 8);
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
    fn draw_row(
        blocks: &[Rgba],
        (mixed, pairs): &mut (Vec<Rgba>, Vec<[u32; 2]>),
        columns: &Columns,
        down: Tap,
        row: &mut [Rgba],
    ) {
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
        let start = word(icons.pixels[usize::from(coverage_in(memory[usize::from(across.block)]))]);
        if start != 0 {
            *pixel =
                icons.pixels[(start + u32::from(down.share) * icons.side + u32::from(across.share)) as usize];
        }
    }
}

vectorised! {
    fn draw_lines(columns: &Columns, down: Tap, down_ink: u32, row: &mut [Rgba]) {
        let lines = columns.lines.iter().zip(&columns.line_inks).zip(&columns.line_strengths);
        for (pixel, ((&line, &ink), &strength)) in row.iter_mut().zip(lines) {
            let (ink, strength) =
                if line > down.line.into() { (ink, strength) } else { (down_ink, down.line_strength.into()) };
            *pixel = with_alpha(blend(word(*pixel), ink, strength), u32::MAX);
        }
    }
}
