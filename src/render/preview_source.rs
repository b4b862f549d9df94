//! A small piece of what was last drawn, for trying other looks on.

use std::sync::Arc;

use anyhow::Result;

use super::drawing::coverage_in;
use super::{Chain, Lens, Look, show_photo};
use crate::frame::{Coverage, Frame, Values};
use crate::life::Rule;
use crate::picture::{Blocks, Image, Size, Viewport, pixel_count};

/// How many rows of blocks, about the middle of the view, are searched for life.
const SEARCHED_ROWS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum PreviewSource {
    /// The memories of blocks, which stand in for cells.
    Cells(Vec<u32>),
    Photo(Arc<Image>),
}

impl PreviewSource {
    pub const SIZE: Size = [136, 88];

    pub fn of_photo(photo: &Arc<Image>, chain: &mut Chain) -> Result<Self> {
        let mut view = Viewport::fitted(Self::SIZE, [0, 0], photo.size.map(i64::from), 1.0);
        view.zoom =
            (0..2).map(|axis| f64::from(view.size[axis]) / f64::from(photo.size[axis])).fold(0.0, f64::max);
        Ok(Self::Photo(Arc::new(Frame::image_of(|frame| {
            show_photo(photo, photo, None, &view, chain, frame)
        })?)))
    }

    /// The liveliest part of the cells that were last drawn, if any live.
    pub fn of_cells(chain: &mut Chain) -> Result<Option<Self>> {
        let (blocks, memories) = chain.middle_memories(SEARCHED_ROWS)?;
        let (row_length, [width, height]) =
            (blocks.size[0] as usize, Self::blocks().size.map(|side| side as usize));
        let live = memories.iter().enumerate().filter(|(_, memory)| coverage_in(**memory) > 0);
        let places: Vec<[usize; 2]> = live.map(|(n, _)| [n % row_length, n / row_length]).collect();
        let Some(centre) = busiest(&places, [row_length, SEARCHED_ROWS], height / 2) else { return Ok(None) };
        let memory = |n: usize| {
            let x = (centre[0] + n % width).checked_sub(width / 2).filter(|&x| x < row_length)?;
            let memory = *memories.get((centre[1] + n / width).checked_sub(height / 2)? * row_length + x)?;
            // A block of many cells stands for one live cell if it is about as full as a busy soup.
            Some(if memory & 0xff > 32 {
                memory | 0xff
            } else if blocks.level == 0 {
                memory
            } else {
                memory & !0xff | ((memory & 0xff) * 7)
            })
        };
        Ok(Some(Self::Cells((0..width * height).map(|n| memory(n).unwrap_or(0)).collect())))
    }

    /// A user's kernel has no twin, so it is left out.
    pub fn draw(&self, look: &Look) -> Result<Image> {
        let memories = match self {
            Self::Photo(photo) => return Chain::native().filter(look, photo, Self::SIZE, 0.0),
            Self::Cells(memories) => memories,
        };
        let lens = Lens::new(look, &Self::view(), &Rule::default(), 0.0);
        let (held, wanted) = (Self::blocks(), lens.blocks());
        let coverage = |block: usize| {
            let place = [block % wanted.size[0] as usize, block / wanted.size[0] as usize];
            let [x, y] = [0, 1].map(|axis| {
                (place[axis] as i64 + wanted.corner[axis] - held.corner[axis])
                    .rem_euclid(held.size[axis].into())
            });
            coverage_in(memories[y as usize * held.size[0] as usize + x as usize])
        };
        let values = Values::Host((0..pixel_count(wanted.size)).map(coverage).collect());
        Chain::remembering(held, memories.clone()).picture_of(
            look,
            &lens,
            Coverage { blocks: wanted, values },
            false,
        )
    }

    fn view() -> Viewport {
        Viewport { zoom: 5.0, ..Viewport::new(Self::SIZE) }
    }

    fn blocks() -> Blocks {
        Blocks::of(&Self::view())
    }
}

/// The middle of the places in the fullest square of this side. Of equal squares, that nearest the middle wins.
fn busiest(places: &[[usize; 2]], size: [usize; 2], side: usize) -> Option<[usize; 2]> {
    let across = size[0].div_ceil(side);
    let mut squares = vec![[0; 3]; across * size[1].div_ceil(side)];
    for &[x, y] in places {
        let [count, xs, ys] = &mut squares[y / side * across + x / side];
        (*count, *xs, *ys) = (*count + 1, *xs + x, *ys + y);
    }
    let centres = squares
        .iter()
        .filter(|square| square[0] > 0)
        .map(|&[count, xs, ys]| (count, [xs / count, ys / count]));
    // Near the middle counts for more, so that the thumbnails do not jump about.
    centres
        .max_by_key(|&(count, [x, _])| count * (2 * size[0] - 3 * x.abs_diff(size[0] / 2).min(size[0] / 2)))
        .map(|(_, centre)| centre)
}
