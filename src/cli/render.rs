//! `lifelens render`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::input::{PatternArgs, certain_updates};
use super::look::{ChosenLook, LookArgs};
use super::outputs::Overwrite;
use super::values::{PictureSize, parse_area, parse_picture_size, parse_seconds};
use super::{Hardware, warn};
use crate::document::View;
use crate::engine::Cancel;
use crate::export::{self, Export, ExportSubject, Framed, Looping};
use crate::life::{Generation, Rect, grouped};
use crate::media::{Medium, Paper};
use crate::picture::{Size, pixel_count};
use crate::render::motion;

/// Drawing and filtering a pixel takes about as long as this many cell updates.
pub const UPDATES_PER_PIXEL: f64 = 500.0;
/// The default size of GIF and APNG files, which compress little.
const SMALL_FILM_SIZE: Size = [960, 540];

#[derive(Debug, Args)]
pub struct RenderArgs {
    #[command(flatten)]
    input: PatternArgs,
    /// A picture (.png, .jpg, .svg), a film (.gif, .apng, .mp4, .webm), or numbered frames (%04d.png)
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How many generations come before the first frame
    #[arg(short, long, value_name = "N", default_value_t = 0, value_parser = Generation::parse_count)]
    generations: u128,
    /// In pixels, or a paper: A0 to A6, or letter [default: 1920x1080; 960x540 for .gif and .apng]
    #[arg(long, value_name = "WxH|PAPER", value_parser = parse_picture_size)]
    size: Option<PictureSize>,
    /// Turns the paper on its side
    #[arg(long, requires = "size")]
    landscape: bool,
    /// The dots to an inch, which a PNG, JPEG or SVG file then carries [default: 300 for a paper]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u16).range(i64::from(*Paper::DPI_RANGE.start())..=i64::from(*Paper::DPI_RANGE.end())))]
    dpi: Option<u16>,
    /// The cells to show, or a photo's pixels, from their top-left corner [default: a project's view, or all that live]
    #[arg(long, value_name = "X,Y,WxH", value_parser = parse_area, allow_hyphen_values = true)]
    view: Option<Rect>,
    /// [default: 1 for a picture; for a film 120, or the length of the keyframes or of a project's timeline]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Export::MOST_FRAMES)))]
    frames: Option<u32>,
    /// A film's length, in place of --frames
    #[arg(long, value_name = "S", value_parser = parse_seconds, conflicts_with = "frames")]
    seconds: Option<f64>,
    /// Generations from one step to the next [default: 1, or as on a project's timeline]
    #[arg(long, value_name = "N")]
    step: Option<u64>,
    /// Steps a second; --set cells.smooth=true fades between them [default: one for each frame, or as on a project's timeline]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    speed: Option<u16>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = Export::USUAL_FRAMES_PER_SECOND)]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(Export::MOST_FRAMES_PER_SECOND)))]
    fps: u16,
    /// One period, so that the film repeats without a jump; with --seconds or --frames, about so long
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

impl RenderArgs {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let medium = Medium::of(&self.output)?;
        let document = self.input.open()?;
        let project_view = document.is_project().then(|| document.view());
        let starting_look = project_view.map(View::filtered_look).unwrap_or_default();
        let ChosenLook { mut look, trusted_kernels } = self.look.resolve_from(starting_look)?;
        // A project only refers to its film, so that file is an input too.
        let film = document.photo().and_then(|photo| photo.film.as_ref()).map(|film| film.path.as_path());
        let inputs = self.look.files(&look).chain(self.input.file()).chain(film);
        self.overwrite.protecting(inputs).check_picture(&self.output)?;
        let timeline = project_view.and_then(View::pacing);
        let usual_frames = match timeline {
            _ if !medium.is_film() => 1,
            Some(_) => Export::frames_in(motion::length(&look), self.fps),
            None => Export::usual_frames(&look, self.fps),
        };
        let asked_frames = self.asked_frames()?;
        let frames = asked_frames.unwrap_or(usual_frames);
        let usual_size = match document.photo() {
            Some(photo) => match self.view.and_then(|area| area.intersection(photo.area())) {
                Some(crop) => [crop.width() as u32, crop.height() as u32],
                None => photo.image.size,
            },
            None if matches!(medium, Medium::Gif | Medium::Apng) => SMALL_FILM_SIZE,
            None => Export::USUAL_SIZE,
        };
        let framed = match (self.view, project_view) {
            (Some(area), _) => Framed::Area(area),
            // The camera of a project that no window has shown points at nothing yet.
            (None, Some(view)) if view.camera.view.size != [1, 1] => Framed::View(view.camera.view),
            (None, _) => Framed::Whole,
        };
        // As in the window, a still is what was on screen, and a timeline or keyframes are filmed from their start.
        let is_still = frames == 1;
        let pacing = timeline.filter(|_| !is_still);
        let seconds = match project_view {
            Some(view) if is_still || (pacing.is_none() && !motion::has_keys(&look)) => view.seconds,
            _ => 0.0,
        };
        if is_still && matches!(framed, Framed::View(_)) {
            look = look.for_still(seconds);
        }
        let size = self.pixels()?.unwrap_or(look.output_size(usual_size));

        let step = self.step.map(u128::from).or(pacing.map(|pacing| pacing.step_size)).unwrap_or(1);
        let speed = self.speed.map(u32::from).or(pacing.map(|pacing| pacing.steps_per_second));
        let steps_per_second = speed.unwrap_or(self.fps.into());
        let steps = u128::from(frames - 1) * u128::from(steps_per_second) / u128::from(self.fps);
        let generations = self.generations.saturating_add(step.saturating_mul(steps));
        let stepping_updates = document.start().map_or(0.0, |start| certain_updates(start, generations));
        let pixels = pixel_count(size) as f64 * f64::from(frames);
        let mut chosen = ChosenLook { look, trusted_kernels };
        let backend = chosen.prepare(hardware, stepping_updates + UPDATES_PER_PIXEL * pixels)?;
        let export = Export {
            dpi: self.dpi(),
            framed,
            seconds,
            frames,
            film_start: pacing.map(|pacing| pacing.start),
            frames_per_second: self.fps,
            looping: Looping::of(self.loops, asked_frames.is_some()),
            is_transparent: self.transparent,
            ..Export::still(self.output.clone(), chosen.look, size)
        };
        let export = export.at_speed(steps_per_second, step);

        // The bar is drawn only on a terminal.
        let bar = ProgressBar::new(100)
            .with_style(ProgressStyle::with_template("{percent:>3}% {bar:30}")?)
            .with_finish(ProgressFinish::AndClear);
        let progress = |share: f32| bar.set_position((100.0 * share) as u64);
        let subject = ExportSubject::of(&export, &document, self.generations)?;
        let remark = export::write(&export, subject, &backend, &Cancel::default(), &progress)?;
        bar.finish_and_clear();
        warn(remark.as_slice());
        Ok(())
    }

    /// The frames that `--frames` or `--seconds` asks for.
    fn asked_frames(&self) -> Result<Option<u32>> {
        let Some(seconds) = self.seconds else { return Ok(self.frames) };
        let frames = Export::frames_in(seconds, self.fps);
        ensure!(frames <= Export::MOST_FRAMES, "a film has at most {} frames", grouped(Export::MOST_FRAMES));
        Ok(Some(frames))
    }

    /// The pixels that `--size` asks for.
    fn pixels(&self) -> Result<Option<Size>> {
        Ok(match self.size {
            Some(PictureSize::Paper(paper)) => {
                Some(paper.pixels(self.landscape, self.dpi.unwrap_or(Paper::USUAL_DPI)))
            }
            Some(PictureSize::Pixels(size)) => {
                ensure!(!self.landscape, "--landscape turns a paper, as in --size A2 --landscape");
                Some(size)
            }
            None => None,
        })
    }

    fn dpi(&self) -> Option<u16> {
        let is_for_paper = matches!(self.size, Some(PictureSize::Paper(_)));
        self.dpi.or(is_for_paper.then_some(Paper::USUAL_DPI))
    }
}
