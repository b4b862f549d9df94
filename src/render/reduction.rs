//! Smaller copies of a photo, so that shrinking it costs the same whatever its size.

use std::sync::{Arc, Weak};

use rayon::prelude::*;

use super::stack::stages::warp::Mapping;
use crate::picture::{Image, MemoryNeed, OutOfMemory, Rgba};

/// How a copy differs from its photo.
#[derive(Clone, Copy, PartialEq)]
struct Reduction {
    /// How many times the width and the height are halved.
    halvings: [u32; 2],
    /// Whether colours are multiplied by alpha.
    is_premultiplied: bool,
}

struct ReducedPhoto {
    original: Weak<Image>,
    reduction: Reduction,
    /// `None` where the photo itself serves.
    copy: Option<Arc<Image>>,
}

/// The smaller copies of each photo that is still in use.
///
/// A copy is made when it is first asked for, from the next larger one. Nothing here keeps a photo alive, and its
/// copies go with the first request after it has been dropped.
#[derive(Default)]
pub struct Reductions {
    copies: Vec<ReducedPhoto>,
}

impl Reductions {
    /// The smallest copy that still has the detail that `mapping` shows, and the mapping in its terms.
    pub fn source_for(
        &mut self,
        photo: &Arc<Image>,
        mapping: &Mapping,
    ) -> Result<(Arc<Image>, Mapping), OutOfMemory> {
        self.copies.retain(|known| known.original.strong_count() > 0);
        // A map is a whole turn wide and half a turn high.
        let spans =
            if mapping.shape.is_flat() { [1.0; 2] } else { [std::f32::consts::TAU, std::f32::consts::PI] };
        let halvings = [0, 1].map(|axis| {
            let shrinking = mapping.gain[axis] * mapping.pixel / spans[axis];
            let halvings = if mapping.averages_footprints() { (shrinking * 1.001).log2() as u32 } else { 0 };
            halvings.min(photo.size[axis].ilog2())
        });
        let copy = self.copy(photo, Reduction { halvings, is_premultiplied: mapping.is_premultiplied })?;
        let ratio = [0, 1].map(|axis| copy.size[axis] as f32 / photo.size[axis] as f32);
        let gain = [0, 1].map(|axis| mapping.gain[axis] * ratio[axis]);
        let offset = [0, 1].map(|axis| (mapping.offset[axis] + 0.5) * ratio[axis] - 0.5);
        let source = copy.size;
        Ok((copy, Mapping { gain, offset, source, ..mapping.clone() }))
    }

    fn copy(&mut self, photo: &Arc<Image>, reduction: Reduction) -> Result<Arc<Image>, OutOfMemory> {
        let original = Arc::downgrade(photo);
        let is_wanted =
            |known: &&ReducedPhoto| known.original.ptr_eq(&original) && known.reduction == reduction;
        if let Some(known) = self.copies.iter().find(is_wanted) {
            return Ok(known.copy.as_ref().unwrap_or(photo).clone());
        }
        let Reduction { halvings, is_premultiplied } = reduction;
        let copy = if halvings != [0, 0] {
            let fewer = halvings.map(|count| count.saturating_sub(1));
            let larger = self.copy(photo, Reduction { halvings: fewer, is_premultiplied })?;
            Some(Arc::new(halved(&larger, halvings.map(|count| count > 0))?))
        } else if is_premultiplied && photo.pixels.par_iter().any(|pixel| pixel[3] != u8::MAX) {
            Some(Arc::new(premultiplied(photo)?))
        } else {
            None
        };
        self.copies.push(ReducedPhoto { original, reduction, copy: copy.clone() });
        Ok(copy.unwrap_or_else(|| photo.clone()))
    }
}

fn premultiplied(photo: &Image) -> Result<Image, OutOfMemory> {
    MemoryNeed::beside(photo).plus_image(photo.size).check()?;
    let multiply = |&[red, green, blue, alpha]: &Rgba| {
        let scaled = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
        [scaled(red), scaled(green), scaled(blue), alpha]
    };
    Ok(Image { size: photo.size, pixels: photo.pixels.par_iter().map(multiply).collect() })
}

/// Halves the width, the height or both. A side of odd length counts its last pixel twice.
fn halved(image: &Image, axes: [bool; 2]) -> Result<Image, OutOfMemory> {
    let [width, height] = image.size.map(|side| side as usize);
    let [across, down] = axes.map(usize::from);
    let size = [0, 1].map(|axis| image.size[axis].div_ceil(1 << u32::from(axes[axis])));
    MemoryNeed::beside(image).plus_image(size).check()?;
    let mut half = Image::default();
    half.reshape(size);
    half.pixels.par_chunks_mut(half.size[0] as usize).enumerate().for_each(|(y, row)| {
        let [upper, lower] =
            [0, down].map(|n| &image.pixels[((y << down) + n).min(height - 1) * width..][..width]);
        for (x, pixel) in row.iter_mut().enumerate() {
            let left = x << across;
            let right = (left + across).min(width - 1);
            let corners = [upper[left], upper[right], lower[left], lower[right]];
            *pixel = [0, 1, 2, 3].map(|channel| {
                let sum: u16 = corners.iter().map(|corner| u16::from(corner[channel])).sum();
                ((sum + 2) / 4) as u8
            });
        }
    });
    Ok(half)
}
