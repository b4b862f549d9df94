//! Where each pixel of a globe or a map looks. That is slow to work out, and a spin only slides it, so it is kept.

use rayon::prelude::*;

use super::pixels::BATCH;
use crate::picture::{Size, pixel_count};
use crate::render::stack::choice::Shape;
use crate::render::stack::plan::{Head, Plan};
use crate::render::stack::stages::warp::Mapping;
use crate::render::stack::stages::warp::native::{Spots, trace};

/// A window's worth, at 24 bytes each.
const MOST_PIXELS: usize = 4 << 20;

type Geometry = (Size, Shape, [[f32; 4]; 2], [[f32; 2]; 2], f32);

/// Of the first such pass of a plan.
#[derive(Default)]
pub struct Traces {
    last: Option<(usize, Geometry)>,
    /// With no offset. Empty until the same geometry comes twice running.
    spots: Vec<[Spots; 2]>,
}

impl Traces {
    pub fn follow(&mut self, plan: &Plan) {
        let found = plan.passes.iter().enumerate().find_map(|(number, pass)| match &pass.head {
            Head::Resample(mapping) if !mapping.shape.is_flat() && pixel_count(pass.size) <= MOST_PIXELS => {
                Some((number, pass.size, mapping))
            }
            _ => None,
        });
        let wanted = found.map(|(number, size, mapping)| {
            let Mapping { shape, parameters, canvas, origin, gain, pixel, .. } = **mapping;
            (number, (size, shape, [parameters, canvas], [origin, gain], pixel))
        });
        if std::mem::replace(&mut self.last, wanted) != wanted {
            self.spots = Vec::new();
        } else if let Some((_, [width, height], mapping)) = found.filter(|_| self.spots.is_empty()) {
            let (mapping, across) =
                (Mapping { offset: [0.0; 2], ..(**mapping).clone() }, (width as usize).div_ceil(BATCH));
            self.spots.par_extend((0..across * height.div_ceil(2) as usize).into_par_iter().map(|place| {
                [0, 1].map(|row| {
                    let mut spots = Spots::EMPTY;
                    trace(
                        &mapping,
                        [place % across * BATCH, place / across * 2 + row].map(|along| along as f32),
                        &mut spots,
                    );
                    spots
                })
            }));
        }
    }

    /// For each pair of rows and each batch in that. Empty for a pass that must be traced.
    pub fn of_pass(&self, number: usize) -> &[[Spots; 2]] {
        if self.last.is_some_and(|last| last.0 == number) { &self.spots } else { &[] }
    }
}
