//! Where each pixel of a globe or a map looks. That is slow to work out, and a spin only slides it, so it is kept.

use rayon::prelude::*;

use super::pixels::BATCH;
use crate::picture::{Size, pixel_count};
use crate::render::stack::choice::Shape;
use crate::render::stack::plan::{PassHead, PassPlan};
use crate::render::stack::stages::warp::Mapping;
use crate::render::stack::stages::warp::native::{WarpSpots, trace};

/// The largest pass whose spots are kept: a window's worth, at 24 bytes a pixel.
const MOST_PIXELS: usize = 4 << 20;

/// A pass, with all that its spots depend on apart from the mapping's offset.
#[derive(Clone, Copy, PartialEq)]
struct TracedPass {
    number: usize,
    size: Size,
    shape: Shape,
    parameters: [f32; 4],
    canvas: [f32; 4],
    origin: [f32; 2],
    gain: [f32; 2],
    pixel: f32,
}

/// The spots of the first pass of a plan that wraps a map around a shape.
///
/// Call `follow` with each plan before `of_pass`. The spots are worked out only when the same geometry comes twice
/// running, so that a shape that keeps changing costs nothing here.
#[derive(Default)]
pub struct Traces {
    last: Option<TracedPass>,
    /// The spots of `last` with no offset, or none yet.
    spots: Vec<[WarpSpots; 2]>,
}

impl Traces {
    pub fn follow(&mut self, plan: &PassPlan) {
        let Some((pass, mapping)) = first_wrapping_pass(plan) else {
            *self = Self::default();
            return;
        };
        if self.last != Some(pass) {
            self.last = Some(pass);
            self.spots = Vec::new();
        } else if self.spots.is_empty() {
            self.spots = trace_all(mapping, pass.size);
        }
    }

    /// The spots for each pair of rows, and each batch in that. Empty for a pass that must be traced.
    pub fn of_pass(&self, number: usize) -> &[[WarpSpots; 2]] {
        if self.last.is_some_and(|last| last.number == number) { &self.spots } else { &[] }
    }
}

fn first_wrapping_pass(plan: &PassPlan) -> Option<(TracedPass, &Mapping)> {
    for (number, pass) in plan.passes.iter().enumerate() {
        if let PassHead::Resample(mapping) = &pass.head
            && !mapping.shape.is_flat()
            && pixel_count(pass.size) <= MOST_PIXELS
        {
            let Mapping { shape, parameters, canvas, origin, gain, pixel, .. } = **mapping;
            let traced =
                TracedPass { number, size: pass.size, shape, parameters, canvas, origin, gain, pixel };
            return Some((traced, mapping));
        }
    }
    None
}

fn trace_all(mapping: &Mapping, [width, height]: Size) -> Vec<[WarpSpots; 2]> {
    let mapping = Mapping { offset: [0.0; 2], ..mapping.clone() };
    let batches_across = (width as usize).div_ceil(BATCH);
    let pairs_of_rows = height.div_ceil(2) as usize;
    let trace_pair = |place: usize| {
        let left = place % batches_across * BATCH;
        let top = place / batches_across * 2;
        [top, top + 1].map(|y| {
            let mut spots = WarpSpots::EMPTY;
            trace(&mapping, [left as f32, y as f32], &mut spots);
            spots
        })
    };
    (0..batches_across * pairs_of_rows).into_par_iter().map(trace_pair).collect()
}
