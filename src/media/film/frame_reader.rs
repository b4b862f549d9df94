//! Reads ffmpeg's raw frames as sRGB pictures.

use std::io::Read;

use anyhow::Result;
use rayon::prelude::*;

use super::frame_format::FrameFormat;
use crate::media::photo::{PIXELS_PER_TASK, Profile};
use crate::picture::{Image, MemoryNeed, Rgba, Size, pixel_count};

/// Reads one video's frames from ffmpeg's pipe, which must be in the form that `pixel_format` names.
///
/// Frames that are sRGB already come as the bytes of a picture. All others come as planes of sixteen bits, and are
/// converted here as photos are, so the result does not depend on the filters that ffmpeg has.
pub struct FrameReader {
    size: Size,
    format: FrameFormat,
    profile: Option<Profile>,
    /// Green, blue, red and perhaps alpha, one after the other. The memory serves every frame.
    planes: Vec<u16>,
}

impl FrameReader {
    pub fn new(size: Size, format: FrameFormat) -> Result<Self> {
        let profile = Profile::of_code_points(format.colours)?;
        let plane_count = match profile {
            None => 0,
            Some(_) if format.has_alpha => 4,
            Some(_) => 3,
        };
        let samples = plane_count * pixel_count(size);
        MemoryNeed::default().plus(samples * size_of::<u16>()).check()?;
        Ok(Self { size, format, profile, planes: vec![0; samples] })
    }

    /// What to ask ffmpeg for. It makes planes several times as fast as interleaved pixels of the same depth, and
    /// a name without `le` or `be` means the processor's own byte order.
    pub fn pixel_format(&self) -> &'static str {
        match self.profile {
            None => "rgba",
            Some(_) if self.format.has_alpha => "gbrap16",
            Some(_) => "gbrp16",
        }
    }

    /// The next frame, or `None` once the pipe has ended.
    pub fn read(&mut self, pipe: &mut impl Read) -> Result<Option<Image>> {
        MemoryNeed::default().plus_image(self.size).check()?;
        let mut pixels = vec![[0; 4]; pixel_count(self.size)];
        let bytes = match self.profile {
            None => pixels.as_flattened_mut(),
            Some(_) => bytemuck::cast_slice_mut(&mut self.planes),
        };
        if pipe.read_exact(bytes).is_err() {
            return Ok(None);
        }
        if let Some(profile) = &self.profile {
            self.convert(profile, &mut pixels)?;
        }
        Ok(Some(Image { size: self.size, pixels }))
    }

    fn convert(&self, profile: &Profile, pixels: &mut [Rgba]) -> Result<()> {
        let planes: Vec<&[u16]> = self.planes.chunks(pixels.len()).collect();
        pixels.par_chunks_mut(PIXELS_PER_TASK).enumerate().try_for_each(|(task, pixels)| {
            let start = task * PIXELS_PER_TASK;
            let [green, blue, red] = [0, 1, 2].map(|plane| &planes[plane][start..start + pixels.len()]);
            let mut stored = vec![[u16::MAX; 4]; pixels.len()];
            for (index, pixel) in stored.iter_mut().enumerate() {
                pixel[0] = self.to_full_scale(red[index]);
                pixel[1] = self.to_full_scale(green[index]);
                pixel[2] = self.to_full_scale(blue[index]);
            }
            if let Some(alphas) = planes.get(3) {
                for (pixel, alpha) in stored.iter_mut().zip(&alphas[start..]) {
                    pixel[3] = *alpha;
                }
            }
            profile.convert_deep(&mut stored, pixels)
        })?;
        Ok(())
    }

    /// When ffmpeg converts from YUV, its white is 255 × 256 and not 65,535.
    fn to_full_scale(&self, sample: u16) -> u16 {
        if self.format.is_yuv { sample.saturating_add(sample >> 8) } else { sample }
    }
}
