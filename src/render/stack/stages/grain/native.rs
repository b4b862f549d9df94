//! The twin of `kernels/grain.cl`.

use crate::picture::colour::luma;
use crate::picture::saturate::{small_index, within};
use crate::render::stack::native::Site;
use crate::render::stack::native::batch::PixelBatch;
use crate::render::stack::native::pixels::BATCH;

pub const LAYERS: usize = 2;
/// What the hash multiplies a column and a row by.
pub const PRIMES: [u32; 2] = [0x9e37_79b1, 0x85eb_ca77];
/// No picture has more points of a lattice along a side.
const MOST_POINTS: f32 = 1e6;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct GrainPlan {
    /// The coefficients of a polynomial in luma, from 0 to 1, that gives what a noise of 1 adds to each channel.
    pub response: [f32; 3],
    pub layers: [NoiseLayer; LAYERS],
}

/// Random values on a lattice, blended smoothly.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct NoiseLayer {
    /// The points of the lattice to a pixel, across and down.
    pub frequencies: [f32; 2],
    pub weight: f32,
    pub seed: f32,
}

#[inline(always)]
fn value_at(x: u32, y: u32) -> f32 {
    let [prime_x, prime_y] = PRIMES;
    let mut hash = x.wrapping_mul(prime_x) ^ y.wrapping_mul(prime_y);
    hash = (hash ^ hash >> 15).wrapping_mul(prime_y);
    hash = (hash ^ hash >> 13).wrapping_mul(prime_x);
    hash as i32 as f32 * (1.0 / 2_147_483_648.0)
}

/// The point of the lattice before a place, and the eased share of the next.
#[inline(always)]
fn lattice_place(along: f32) -> (u32, f32) {
    let part = along - along.floor();
    (small_index(along.floor(), MOST_POINTS), part * part * (3.0 - 2.0 * part))
}

vectorised! {
    pub fn grain(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
        let GrainPlan { response, layers } = bytemuck::cast_slice(numbers)[0];
        let mut noise = [0.0; BATCH];
        for NoiseLayer { frequencies, weight, seed } in layers {
            let (row, down) = lattice_place(site.y as f32 * frequencies[1]);
            let y = row + seed as u32;
            for n in 0..BATCH {
                let (x, across) = lattice_place((site.x as i32 + n as i32) as f32 * frequencies[0]);
                let left = value_at(x, y) * (1.0 - down) + value_at(x, y + 1) * down;
                let right = value_at(x + 1, y) * (1.0 - down) + value_at(x + 1, y + 1) * down;
                noise[n] += weight * (left + (right - left) * across);
            }
        }
        for n in 0..BATCH {
            let luma = within(luma([batch[0][n], batch[1][n], batch[2][n]]) * (1.0 / 255.0), 0.0, 1.0);
            let change = noise[n] * (response[0] + luma * (response[1] + luma * response[2]));
            for channel in 0..3 {
                batch[channel][n] += change;
            }
        }
    }
}
