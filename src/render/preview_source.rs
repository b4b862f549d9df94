//! A small piece of what was last drawn, for trying other looks on.

use std::sync::Arc;

use anyhow::Result;

use super::drawing::coverage_in;
use super::{FramePlan, Look, RenderPipeline, show_photo};
use crate::frame::{Coverage, Frame, Values};
use crate::life::{Rule, Transition};
use crate::picture::{Blocks, Image, Size, Viewport, pixel_count};

/// How many rows of blocks, about the middle of the view, are searched for life.
const SEARCHED_ROWS: usize = 256;

/// What the thumbnails of looks show. It owns its cells or pixels, so it can be drawn on any thread, and compared
/// with the last one to tell whether the thumbnails still hold.
#[derive(Clone, Debug, PartialEq)]
pub enum PreviewSource {
    /// The memory of each block of a thumbnail, in reading order. Each block is drawn as one cell, under this rule.
    Cells(Vec<u32>, Transition),
    /// A photo that has been shrunk to a thumbnail's size.
    Photo(Arc<Image>),
}

impl PreviewSource {
    /// The size of a thumbnail, in pixels.
    pub const SIZE: Size = [136, 88];

    /// The photo, shrunk until it just fills a thumbnail.
    pub fn of_photo(photo: &Arc<Image>, pipeline: &mut RenderPipeline) -> Result<Self> {
        let mut view = Viewport::fitted(Self::SIZE, [0, 0], photo.size.map(i64::from), 1.0);
        view.zoom =
            (0..2).map(|axis| f64::from(view.size[axis]) / f64::from(photo.size[axis])).fold(0.0, f64::max);
        let thumbnail = Frame::image_of(|frame| show_photo(photo, photo, None, &view, pipeline, frame))?;
        Ok(Self::Photo(Arc::new(thumbnail)))
    }

    /// The liveliest part of the cells that were last drawn, if any live.
    pub fn of_cells(pipeline: &mut RenderPipeline) -> Result<Option<Self>> {
        let (blocks, memories) = pipeline.middle_memories(SEARCHED_ROWS)?;
        let row_length = blocks.size[0] as usize;
        let [width, height] = Self::blocks().size.map(|side| side as usize);
        let live = memories.iter().enumerate().filter(|(_, memory)| coverage_in(**memory) > 0);
        let places: Vec<[usize; 2]> = live.map(|(n, _)| [n % row_length, n / row_length]).collect();
        let Some(centre) = busiest(&places, [row_length, SEARCHED_ROWS], height / 2) else { return Ok(None) };
        // Only single cells tell their states.
        let has_states = blocks.level == 0 && pipeline.transition.states() > 2;
        let transition = if has_states { pipeline.transition.clone() } else { Transition::default() };
        let memory = |n: usize| {
            let x = (centre[0] + n % width).checked_sub(width / 2).filter(|&x| x < row_length)?;
            let y = (centre[1] + n / width).checked_sub(height / 2)?;
            let memory = *memories.get(y * row_length + x)?;
            Some(if has_states { memory } else { as_single_cell(memory, blocks.level) })
        };
        Ok(Some(Self::Cells((0..width * height).map(|n| memory(n).unwrap_or(0)).collect(), transition)))
    }

    /// Draws a thumbnail through a look, on the processor.
    pub fn draw(&self, look: &Look) -> Result<Image> {
        let (memories, transition) = match self {
            Self::Photo(photo) => return RenderPipeline::native().filter(look, photo, Self::SIZE, 0.0),
            Self::Cells(memories, transition) => (memories, transition.clone()),
        };
        let frame_plan = FramePlan::new(look, &Self::view(), &Rule { transition, ..Rule::default() }, 0.0);
        let held = Self::blocks();
        let wanted = frame_plan.blocks();
        // A warp may want more blocks than are held, so those repeat.
        let coverage = |block: usize| {
            let place = [block % wanted.size[0] as usize, block / wanted.size[0] as usize];
            let [x, y] = [0, 1].map(|axis| {
                (place[axis] as i64 + wanted.corner[axis] - held.corner[axis])
                    .rem_euclid(held.size[axis].into())
            });
            coverage_in(memories[y as usize * held.size[0] as usize + x as usize])
        };
        let values = Values::Host((0..pixel_count(wanted.size)).map(coverage).collect());
        let mut pipeline = RenderPipeline::remembering(held, memories.clone());
        pipeline.picture_of(look, &frame_plan, Coverage { blocks: wanted, values }, false)
    }

    fn view() -> Viewport {
        Viewport { zoom: 5.0, ..Viewport::new(Self::SIZE) }
    }

    fn blocks() -> Blocks {
        Blocks::of(&Self::view())
    }
}

/// The memory of a cell that stands for a block of this level. A block about as full as a busy soup becomes a
/// whole cell, and the sparsest half of one, so that a machine seen from afar still shows the colours of each look.
fn as_single_cell(memory: u32, level: u32) -> u32 {
    let coverage = memory & 0xff;
    if coverage > 32 {
        memory | 0xff
    } else if level == 0 || coverage == 0 {
        memory
    } else {
        (memory & !0xff) | (127 + coverage * 4)
    }
}

/// The middle of the places in the fullest square of this side. Of equal squares, that nearest the middle wins.
fn busiest(places: &[[usize; 2]], size: [usize; 2], side: usize) -> Option<[usize; 2]> {
    let across = size[0].div_ceil(side);
    let mut squares = vec![[0; 3]; across * size[1].div_ceil(side)];
    for &[x, y] in places {
        let [count, xs, ys] = &mut squares[y / side * across + x / side];
        *count += 1;
        *xs += x;
        *ys += y;
    }
    let centres = squares
        .iter()
        .filter(|square| square[0] > 0)
        .map(|&[count, xs, ys]| (count, [xs / count, ys / count]));
    // Near the middle counts for more, so that the thumbnails do not jump about.
    let score = |count: usize, x: usize| {
        let off_middle = x.abs_diff(size[0] / 2).min(size[0] / 2);
        count * (2 * size[0] - 3 * off_middle)
    };
    centres.max_by_key(|&(count, [x, _])| score(count, x)).map(|(_, centre)| centre)
}
