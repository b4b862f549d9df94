//! Animated GIF, PNG and WebP.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::LoopCount;
use image::{AnimationDecoder, Frame, Frames, ImageDecoder, ImageFormat};

use super::film::{Film, FilmFrames, FilmSource};
use super::schedule_builder::ScheduleBuilder;
use crate::media::photo::{FoundProfile, Profile, damaged, into_image, png_info};
use crate::media::{Tick, TimedFrame};
use crate::picture::{Image, MemoryNeed, Size, pixel_count};

/// The unit in which frames' lengths are summed. Milliseconds and the usual frame rates are all whole numbers of
/// it.
const UNIT: Tick = Tick::one_in(360_000);
/// Browsers show a frame of 10 ms or less for this long, and files are made to look right there.
const DEFAULT_MILLISECONDS: u64 = 100;

/// An open file whose header has been read, and whose frames are still to be decoded.
struct Animation {
    size: Size,
    plays: u32,
    profile: FoundProfile,
    frames: Frames<'static>,
}

impl Animation {
    /// Returns `None` if the format or the header shows that the picture does not move.
    fn open(path: &Path, format: ImageFormat) -> Result<Option<Self>> {
        let mut file = BufReader::new(File::open(path)?);
        Ok(Some(match format {
            ImageFormat::Gif => {
                let decoder = GifDecoder::new(file).map_err(damaged)?;
                let size = checked_size(&decoder)?;
                // A GIF counts the repeats and not the plays, and without a count it plays once.
                let plays = match gif::Decoder::new(File::open(path)?).map_err(damaged)?.repeat() {
                    gif::Repeat::Infinite => 0,
                    gif::Repeat::Finite(repeats) => u32::from(repeats) + 1,
                };
                Self { plays, ..Self::of(size, Ok(None), decoder) }
            }
            ImageFormat::Png => {
                let info = png_info(&mut file)?;
                if info.animation_control.is_none() {
                    return Ok(None);
                }
                let decoder = PngDecoder::new(file).map_err(damaged)?;
                let profile = Profile::of_png(&info);
                Self::of(checked_size(&decoder)?, profile, decoder.apng().map_err(damaged)?)
            }
            ImageFormat::WebP => {
                let mut decoder = WebPDecoder::new(file).map_err(damaged)?;
                if !decoder.has_animation() {
                    return Ok(None);
                }
                // Browsers ignore the background colour that the file names.
                decoder.set_background_color(image::Rgba([0; 4])).map_err(damaged)?;
                let icc = decoder.icc_profile().ok().flatten();
                let profile = Profile::of_optional_icc(icc.as_deref());
                Self::of(checked_size(&decoder)?, profile, decoder)
            }
            _ => return Ok(None),
        }))
    }

    fn of(size: Size, profile: FoundProfile, decoder: impl AnimationDecoder<'static>) -> Self {
        let plays = match decoder.loop_count() {
            LoopCount::Infinite => 0,
            LoopCount::Finite(plays) => plays.get(),
        };
        Self { size, plays, profile, frames: decoder.into_frames() }
    }
}

/// The size of the picture, if there is memory for decoding it. A decoder holds the canvas, its state before the
/// last frame, and the frame that it is working on.
fn checked_size(decoder: &impl ImageDecoder) -> Result<Size> {
    let size = Image::check_size(decoder.dimensions().into()).map_err(anyhow::Error::msg)?;
    MemoryNeed::default().plus(4 * 4 * pixel_count(size)).check()?;
    Ok(size)
}

/// How long a frame is shown, in `UNIT`.
fn frame_length(frame: &Frame, format: ImageFormat) -> u64 {
    let (numerator, denominator) = frame.delay().numer_denom_ms();
    let is_unset =
        if format == ImageFormat::Png { numerator == 0 } else { numerator <= denominator.saturating_mul(10) };
    if is_unset {
        return Tick::one_in(1000).convert(DEFAULT_MILLISECONDS, UNIT);
    }
    Tick::one_in(denominator.saturating_mul(1000).max(1)).convert(numerator.into(), UNIT).max(1)
}

/// Describes an animated picture, or returns `None` if it has only one frame. Decodes every frame once, so damage
/// is found before any work is done.
pub fn open(path: PathBuf, format: ImageFormat) -> Result<Option<Film>> {
    let Some(Animation { size, plays, profile, frames }) = Animation::open(&path, format)? else {
        return Ok(None);
    };
    let mut times = ScheduleBuilder::default();
    let mut time = 0;
    let mut has_alpha = false;
    for frame in frames {
        let frame = frame.map_err(damaged)?;
        let length = frame_length(&frame, format);
        times.add(time, length);
        time += length;
        has_alpha = has_alpha || into_image(frame.into_buffer()).has_alpha();
    }
    let schedule = times.finish(UNIT);
    if schedule.frames <= 1 {
        return Ok(None);
    }
    // The warning comes once, here, and not each time that the film is played.
    Profile::or_warn(profile, &path);
    let source = FilmSource::Animation(format);
    Ok(Some(Film { path, size, schedule, has_alpha, plays, other_tracks: Vec::new(), source }))
}

/// The frames from the one that shows at the tick `from`. Those before it are decoded too, because each frame is
/// drawn over the last.
pub fn frames(film: &Film, format: ImageFormat, from: u64) -> Result<FilmFrames> {
    let animation = Animation::open(&film.path, format)?.filter(|animation| animation.size == film.size);
    let Some(Animation { profile, frames, .. }) = animation else { anyhow::bail!("the file has changed") };
    let profile = profile.unwrap_or(None);
    let tick = film.schedule.tick;
    let mut time = 0;
    let timed = frames.map(move |frame| {
        let frame = frame.map_err(damaged)?;
        let start = UNIT.convert(time, tick);
        time += frame_length(&frame, format);
        let end = UNIT.convert(time, tick);
        ensure!(end > start, "the file has changed");
        let mut picture = into_image(frame.into_buffer());
        if let Some(profile) = &profile {
            profile.convert(&mut picture.pixels)?;
        }
        Ok(TimedFrame { picture, start, end })
    });
    Ok(Box::new(timed.skip_while(move |frame| frame.as_ref().is_ok_and(|frame| frame.end <= from))))
}
