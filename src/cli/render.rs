//! `lifelens render`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::input::{Input, updates};
use super::look::LookArgs;
use super::outputs::Overwrite;
use super::{Hardware, parse_size, warn};
use crate::document::View;
use crate::engine::Cancel;
use crate::export::{self, Export, Framed, Looping, Subject};
use crate::life::{Generation, Rect};
use crate::media::Medium;
use crate::picture::{Size, pixel_count};
use crate::render::motion;

/// Drawing and filtering a pixel takes about as long as this many cell updates.
pub const UPDATES_PER_PIXEL: f64 = 500.0;
/// For the formats that compress little.
const SMALL_FILM: Size = [960, 540];

#[derive(Debug, Args)]
pub struct Render {
    #[command(flatten)]
    input: Input,
    /// A picture (.png, .jpg, .svg), a film (.gif, .apng, .mp4, .webm), or numbered frames (%04d.png)
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How many generations come before the first frame
    #[arg(short, long, value_name = "N", default_value_t = 0, value_parser = Generation::parse_count)]
    generations: u128,
    /// In pixels [default: 1920x1080; 960x540 for .gif and .apng]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Size>,
    /// The cells to show, from their top-left corner [default: a project's view, or all that live]
    #[arg(long, value_name = "X,Y,WxH", value_parser = parse_area, allow_hyphen_values = true)]
    view: Option<Rect>,
    /// [default: 1 for a picture; for a film 120, or the length of the look's keys]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Export::MOST_FRAMES)))]
    frames: Option<u32>,
    /// Generations from one step to the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    step: u64,
    /// Steps a second; --set cells.smooth=true fades between them [default: one for each frame]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    speed: Option<u16>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = Export::USUAL_FRAMES_PER_SECOND)]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(Export::MOST_FRAMES_PER_SECOND)))]
    fps: u16,
    /// One period, so that the film repeats without a jump; with --frames, about so many frames
    #[arg(long = "loop")]
    loops: bool,
    /// No background
    #[arg(long)]
    transparent: bool,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    look: LookArgs,
}

impl Render {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let medium = Medium::of(&self.output)?;
        let document = self.input.open()?;
        let own_view = document.is_project().then(|| document.view());
        let (look, trusted) =
            self.look.resolve_from(own_view.map(View::filtered_look).unwrap_or_default())?;
        self.overwrite
            .protecting(self.look.files(&look).chain(self.input.file()))
            .check_picture(&self.output)?;
        let usual_frames = if medium.is_film() { Export::usual_frames(&look, self.fps) } else { 1 };
        let usual_size = match document.photo() {
            Some(photo) => photo.image.size,
            None if matches!(medium, Medium::Gif | Medium::Apng) => SMALL_FILM,
            None => Export::USUAL_SIZE,
        };
        let framed = match (self.view, own_view) {
            (Some(area), _) => Framed::Area(area),
            // The camera of a project that no window has shown points at nothing yet.
            (None, Some(view)) if view.camera.view.size != [1, 1] => Framed::View(view.camera.view),
            (None, _) => Framed::Whole,
        };
        // As in the window, a still is what was on screen, and keys are filmed from their start.
        let is_still = self.frames.unwrap_or(usual_frames) == 1;
        let seconds =
            own_view.filter(|_| is_still || !motion::has_keys(&look)).map_or(0.0, |view| view.seconds);
        let look = if is_still && matches!(framed, Framed::View(_)) { look.without_camera() } else { look };
        let size = self.size.unwrap_or(look.output_size(usual_size));
        let mut export = Export {
            framed,
            seconds,
            frames: self.frames.unwrap_or(usual_frames),
            step: self.step,
            frames_per_second: self.fps,
            speed: self.speed,
            looping: Looping::of(self.loops, self.frames.is_some()),
            is_transparent: self.transparent,
            ..Export::still(self.output.clone(), look, size)
        };
        let generations =
            self.generations.saturating_add(u128::from(self.step) * u128::from(export.frames - 1));
        let pixels = pixel_count(export.size) as f64 * f64::from(export.frames);
        let backend = LookArgs::prepare(
            &mut export.look,
            &trusted,
            hardware,
            document.start().map_or(0.0, |start| updates(start, generations)) + UPDATES_PER_PIXEL * pixels,
        )?;

        // It is drawn only on a terminal.
        let bar = ProgressBar::new(100)
            .with_style(ProgressStyle::with_template("{percent:>3}% {bar:30}")?)
            .with_finish(ProgressFinish::AndClear);
        let progress = |share: f32| bar.set_position((100.0 * share) as u64);
        let subject = Subject::of(&export, &document, self.generations)?;
        let remark = export::write(&export, subject, &backend, &Cancel::default(), &progress)?;
        bar.finish_and_clear();
        warn(remark.as_slice());
        Ok(())
    }
}

pub fn parse_area(text: &str) -> Result<Rect, &'static str> {
    let place =
        |text: &str| text.trim().parse().ok().filter(|place| (-Rect::REACH..=Rect::REACH).contains(place));
    let area = || {
        let [left, top, size] = text.split(',').collect::<Vec<_>>()[..] else { return None };
        let [width, height] = parse_size(size).ok()?;
        Some(Rect::new(place(left)?, place(top)?, width.into(), height.into()))
    };
    area().ok_or("write a corner and a size in cells, such as -80,-45,160x90")
}
