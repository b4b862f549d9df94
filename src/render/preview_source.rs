//! A small piece of what was last drawn, for trying other looks on.

use std::sync::Arc;

use super::drawing::{self, DENSE};
use super::{Chain, Lens, Look, Subject};
use crate::frame::{Coverage, Values};
use crate::picture::{Blocks, Colour, Image, Size, Viewport, pixel_count, saturate};

const FEWEST_CELLS: usize = 80;
const HISTOGRAM_BINS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum PreviewSource {
    /// The memories of blocks, which stand in for cells.
    Cells(Vec<u32>),
    Photo(Arc<Image>),
}

impl PreviewSource {
    pub const SIZE: Size = [136, 88];

    /// A piece of the photo or the cells that were last drawn, unless there is nothing to see in it.
    pub fn last_drawn_by(chain: &mut Chain) -> anyhow::Result<Option<Self>> {
        if let Some(photo) = chain.last_photo() {
            let look = Look::for_photos();
            let mut view = Viewport::fitted(Self::SIZE, [0, 0], photo.size.map(i64::from), 1.0);
            view.zoom = (0..2)
                .map(|axis| f64::from(view.size[axis]) / f64::from(photo.size[axis]))
                .fold(0.0, f64::max);
            let lens = Lens::new(&look, &view, Subject::Photo(photo.size), 0.0);
            let small = chain.picture_of_photo(&look, &lens, &photo)?;
            return Ok(Some(Self::Photo(Arc::new(small))));
        }
        let (blocks, memories) = chain.middle_memories(Self::blocks().size[1] as usize)?;
        if memories.is_empty() {
            return Ok(None);
        }
        Ok(Self::of_memories(&memories, blocks.size[0] as usize, blocks.level))
    }

    fn view() -> Viewport {
        Viewport { zoom: 3.0, ..Viewport::new(Self::SIZE) }
    }

    fn blocks() -> Blocks {
        Blocks::of(&Self::view())
    }

    /// Cuts the liveliest part out of some rows of memories. None if too little lives there to show a look off.
    fn of_memories(rows: &[u32], row_length: usize, level: u32) -> Option<Self> {
        let [width, height] = Self::blocks().size.map(|side| side as usize);
        let cut =
            |left: usize| rows.chunks(row_length).map(move |row| &row[left..row_length.min(left + width)]);
        // Life near the middle counts most, because that is what the warps show.
        let worth = |(x, &memory): (usize, &u32)| {
            usize::from(drawing::coverage_in(memory) > 0) * (width - 2 * x.abs_diff(width / 2)).pow(2)
        };
        let life = |left: &usize| cut(*left).flat_map(|row| row.iter().enumerate().map(worth)).sum::<usize>();
        let left = (0..=row_length.saturating_sub(width)).step_by(width / 8).max_by_key(life)?;
        let mut memories = vec![0; width * height];
        let gain = if level == 0 { 1.0 } else { 255.0 / DENSE };
        for (to, from) in memories.chunks_mut(width).zip(cut(left)) {
            for (to, &from) in to.iter_mut().zip(from) {
                *to = from & !0xff | u32::from(saturate::byte(f32::from(from as u8) * gain));
            }
        }
        (memories.iter().filter(|&&memory| drawing::coverage_in(memory) > 0).count() >= FEWEST_CELLS)
            .then_some(Self::Cells(memories))
    }

    pub fn draw(&self, look: &Look) -> anyhow::Result<Image> {
        let memories = match self {
            Self::Photo(photo) => return Chain::native().filter(look, photo, Self::SIZE),
            Self::Cells(memories) => memories,
        };
        let lens = Lens::new(look, &Self::view(), Subject::Unbounded, 0.0);
        let (held, wanted) = (Self::blocks(), lens.blocks());
        let coverage = |block: usize| {
            let place = [block % wanted.size[0] as usize, block / wanted.size[0] as usize];
            let [x, y] = [0, 1].map(|axis| {
                (place[axis] as i64 + wanted.corner[axis] - held.corner[axis])
                    .rem_euclid(held.size[axis].into())
            });
            drawing::coverage_in(memories[y as usize * held.size[0] as usize + x as usize])
        };
        let values = Values::Host((0..pixel_count(wanted.size)).map(coverage).collect());
        Chain::remembering(held, memories.clone()).picture_of(
            look,
            &lens,
            Coverage { blocks: wanted, values },
            false,
        )
    }

    /// Counts the pixels that reach the tone curve, from black to white.
    pub fn lightness(&self, look: &Look) -> anyhow::Result<Vec<u32>> {
        let (mut before, mut counts) = (look.clone(), vec![0; HISTOGRAM_BINS]);
        (before.tone.on, before.palette.on) = (false, false);
        for pixel in self.draw(&before)?.pixels.into_iter().filter(|pixel| pixel[3] > 0) {
            let bin = Colour::of(pixel).lab()[0] / 100.0 * HISTOGRAM_BINS as f32;
            counts[(bin as usize).min(HISTOGRAM_BINS - 1)] += 1;
        }
        Ok(counts)
    }
}
