//! `lifelens filter`.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context as _, Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::look::LookArgs;
use super::render::UPDATES_A_PIXEL;
use super::{Hardware, complain, parse_size, warn};
use crate::document::Photo;
use crate::engine::{Backend, Cancel, is_device_fault};
use crate::export::{self, Export, Subject};
use crate::media::{Medium, is_frame_of};
use crate::picture::{Size, pixel_count};
use crate::render::Look;

#[derive(Debug, Args)]
pub struct Filter {
    /// PNG, JPEG, HEIC, AVIF, WebP, GIF, BMP or TIFF files, which may be animated, or videos
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// A picture (.png, .jpg), a film (.gif, .apng, .mp4, .webm), numbered frames (%04d.png), or a FOLDER/
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The format of the files in a folder [default: that of each input, or the nearest that can be written]
    #[arg(long, value_name = "KIND", value_parser = PossibleValuesParser::new(["png", "jpg", "gif", "apng", "mp4", "webm"]))]
    format: Option<String>,
    /// Let a result in the folder replace its own input
    #[arg(long)]
    overwrite: bool,
    /// In pixels [default: that of the image, or of the --remap grid]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Size>,
    /// The frames to make of a photo; 1 also takes just the first of a film [default: 120 if the look moves]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Export::MOST_FRAMES)))]
    frames: Option<u32>,
    /// Frames a second, for a photo under a look that moves [default: 30]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(Export::MOST_FRAMES_A_SECOND)))]
    fps: Option<u16>,
    #[command(flatten)]
    look: LookArgs,
}

impl Filter {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let (look, trusted) = self.look.resolve()?;
        let mut job = Job { flags: self, hardware, look, trusted, backend: None };
        if self.output.is_dir() || self.output.to_string_lossy().ends_with(is_separator) {
            return self.batch(&mut job);
        }
        let [input] = &self.inputs[..] else {
            bail!("several files need a folder; end the name after -o with /")
        };
        ensure!(self.format.is_none(), "--format is for a folder; one file's format follows from its name");
        Medium::prepare(&self.output)?;
        ensure!(
            self.overwrite || !is_frame_of(&self.output, input),
            "a frame could replace {}; choose another name, or add --overwrite",
            input.display()
        );
        job.save(Photo::open(input)?, &self.output)
    }

    fn batch(&self, job: &mut Job<'_>) -> Result<()> {
        fs::create_dir_all(&self.output).with_context(|| format!("cannot make {}", self.output.display()))?;
        let originals: HashSet<PathBuf> =
            self.inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut made = HashMap::<PathBuf, &Path>::new();
        let mut failures = 0;
        for input in &self.inputs {
            let mut save = || {
                let photo = Photo::open(input)?;
                let target = self.output.join(self.name_for(input, &photo));
                if let Ok(old) = target.canonicalize() {
                    let name = target.display();
                    if let Some(other) = made.get(&old) {
                        bail!(
                            "{} is left out, because {name} was made from {}",
                            input.display(),
                            other.display()
                        );
                    } else if old == input.canonicalize()? {
                        ensure!(
                            self.overwrite,
                            "{name} would be replaced; choose another folder, or add --overwrite"
                        );
                    } else if originals.contains(&old) {
                        bail!("{} is left out, because it would replace the input {name}", input.display());
                    }
                }
                job.save(photo, &target)?;
                made.insert(target.canonicalize()?, input);
                Ok(())
            };
            match save() {
                Ok(()) => {}
                // The batch starts again without the device, which must not filter a replaced input twice.
                Err(error) if is_device_fault(&error) && !self.overwrite => return Err(error),
                Err(error) => {
                    complain(format_args!("{error:#}"));
                    failures += 1;
                }
            }
        }
        ensure!(failures == 0, "{failures} of {} failed", self.inputs.len());
        Ok(())
    }

    fn name_for(&self, input: &Path, photo: &Photo) -> PathBuf {
        let mut name = PathBuf::from(input.file_name().unwrap_or_default());
        let film = photo.film.as_deref().filter(|_| self.frames != Some(1));
        let extension = match (Medium::of(&name), film) {
            _ if self.format.is_some() => self.format.as_deref(),
            (Ok(medium), Some(film)) if medium.is_video() == film.is_video() && medium != Medium::Jpeg => {
                None
            }
            (_, Some(film)) => Some(if film.is_video() { "mp4" } else { "apng" }),
            (Ok(medium), None) if !medium.is_video() && medium != Medium::Svg => None,
            (_, None) => Some("png"),
        };
        extension.into_iter().for_each(|extension| _ = name.set_extension(extension));
        // An input's name must not be taken for that of numbered frames.
        if Medium::of(&name).is_ok_and(|medium| medium == Medium::NumberedPng) {
            name = name.to_string_lossy().replace('%', "_").into();
        }
        name
    }
}

/// What all the files of one command share.
struct Job<'a> {
    flags: &'a Filter,
    hardware: &'a Hardware,
    look: Look,
    trusted: Vec<String>,
    /// The first file shows whether there is enough work to wake a GPU.
    backend: Option<Backend>,
}

impl Job<'_> {
    fn save(&mut self, mut photo: Photo, path: &Path) -> Result<()> {
        let Filter { size, frames, fps, inputs, .. } = self.flags;
        photo.film.take_if(|_| *frames == Some(1));
        let size = size.unwrap_or(self.look.output_size(photo.image.size));
        let frames = self.frames(&photo, path)?;
        let backend = match &mut self.backend {
            Some(backend) => backend,
            none => {
                let pixels = pixel_count(size) as f64 * f64::from(frames) * inputs.len() as f64;
                none.insert(LookArgs::prepare(
                    &mut self.look,
                    &self.trusted,
                    self.hardware,
                    UPDATES_A_PIXEL * pixels,
                )?)
            }
        };
        let export = Export {
            frames,
            frames_a_second: fps.unwrap_or(Export::USUAL_FRAMES_A_SECOND),
            ..Export::still(path.to_owned(), self.look.clone(), size)
        };
        // It is drawn only on a terminal.
        let bar = ProgressBar::new(100)
            .with_style(ProgressStyle::with_template("{percent:>3}% {bar:30} {wide_msg}")?)
            .with_message(path.display().to_string())
            .with_finish(ProgressFinish::AndClear);
        let progress = |share: f32| bar.set_position((100.0 * share) as u64);
        let remark = export::write(&export, Subject::Photo(photo), backend, &Cancel::default(), &progress)?;
        bar.finish_and_clear();
        warn(remark.as_slice());
        Ok(())
    }

    fn frames(&self, photo: &Photo, path: &Path) -> Result<u32> {
        let medium = Medium::of(path)?;
        if let Some(film) = &photo.film {
            if self.flags.frames.is_some() || self.flags.fps.is_some() {
                warn(&[format!("{} keeps its own frames and their times", film.path.display())]);
            }
            return Ok(if medium == Medium::Jpeg { 1 } else { film.schedule.frames });
        }
        Ok(match self.flags.frames {
            Some(frames) => frames,
            None if !self.look.is_animated() => 1,
            None if medium.is_film() => {
                Export::usual_frames(&self.look, self.flags.fps.unwrap_or(Export::USUAL_FRAMES_A_SECOND))
            }
            None => {
                let advice = "use .gif, .apng, .mp4 or .webm for a film, or add --frames 1";
                warn(&[format!("the look moves, but {} gets one frame; {advice}", path.display())]);
                1
            }
        })
    }
}
