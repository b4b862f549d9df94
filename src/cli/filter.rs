//! `lifelens filter`.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf, is_separator};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context as _, Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use clap::{Args, value_parser};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use tempfile::TempDir;

use super::look::{ChosenLook, LookArgs};
use super::outputs::{OutputGuard, Overwrite, is_same_place};
use super::render::UPDATES_PER_PIXEL;
use super::{Hardware, complain, parse_size, warn};
use crate::document::Photo;
use crate::engine::{Backend, Cancel, is_device_fault};
use crate::export::{self, Export, ExportSubject};
use crate::formats::scratch;
use crate::media::{Medium, photo_size};
use crate::memory::share_of_budget;
use crate::picture::{Size, pixel_count};
use crate::render::Look;
use crate::task::in_order;

#[derive(Debug, Args)]
pub struct FilterArgs {
    /// PNG, JPEG, HEIC, AVIF, WebP, GIF, BMP or TIFF files, which may be animated, or videos
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// A picture (.png, .jpg), a film (.gif, .apng, .mp4, .webm), numbered frames (%04d.png), or a FOLDER/
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The format of the files in a folder [default: that of each input, or the nearest that can be written]
    #[arg(long, value_name = "KIND", value_parser = PossibleValuesParser::new(["png", "jpg", "gif", "apng", "mp4", "webm"]))]
    format: Option<String>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// In pixels [default: that of the image, or of the --remap grid]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Size>,
    /// The frames to make of a photo; 1 also takes just the first of a film [default: 120 if the look moves]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Export::MOST_FRAMES)))]
    frames: Option<u32>,
    /// Frames a second, for a photo under a look that moves [default: 30]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(Export::MOST_FRAMES_PER_SECOND)))]
    fps: Option<u16>,
    #[command(flatten)]
    look: LookArgs,
}

impl FilterArgs {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let chosen = self.look.resolve_for_photos()?;
        let inputs = self.inputs.iter().map(PathBuf::as_path);
        let outputs = self.overwrite.protecting(inputs.chain(self.look.files(&chosen.look)));
        let job = FilterJob {
            flags: self,
            setup: Mutex::new(FilterSetup { hardware: hardware.clone(), chosen, backend: None }),
            bars: MultiProgress::new(),
        };
        if self.output.is_dir() || self.output.to_string_lossy().ends_with(is_separator) {
            return self.filter_into_folder(&job, &outputs);
        }
        let [input] = &self.inputs[..] else {
            bail!("several files need a folder; end the name after -o with /")
        };
        ensure!(self.format.is_none(), "--format is for a folder; one file's format follows from its name");
        outputs.check_picture(&self.output)?;
        let remark = job.save(Photo::open(input)?, &self.output)?;
        warn(remark.as_slice());
        Ok(())
    }

    /// Checks the names of all results before any work, and then goes on past inputs that fail. Several files are
    /// filtered at once, and what is said of them comes in their order.
    fn filter_into_folder(&self, job: &FilterJob<'_>, outputs: &OutputGuard) -> Result<()> {
        for input in &self.inputs {
            self.check_target(input, outputs)?;
        }
        fs::create_dir_all(&self.output).with_context(|| format!("cannot make {}", self.output.display()))?;
        let names = NameClaims::new(&self.output)?;
        // Each result so far, with the input that it was made from.
        let made = Mutex::new(HashMap::<PathBuf, &Path>::new());
        let made = || made.lock().unwrap_or_else(PoisonError::into_inner);
        let save = |input| {
            let photo = Photo::open(input)?;
            let target = self.target(input, InputKind::of(&photo));
            let left_out = format!("{} is left out", input.display());
            if let Some(other) = target.canonicalize().ok().and_then(|file| made().get(&file).copied()) {
                bail!("{left_out}, because {} was made from {}", target.display(), other.display());
            }
            if outputs.is_input(&target) && !is_same_place(&target, input) {
                bail!("{left_out}, because it would replace the input {}", target.display());
            }
            let remark = job.save_or_fall_back(photo, &target)?;
            made().insert(target.canonicalize()?, input);
            Ok(remark)
        };
        let with_share = self.inputs.iter().map(|input| {
            // An input that may be after another's name is filtered alone, once it is known what the earlier ones made.
            let is_contested = !names.claim(&InputKind::ALL.map(|kind| self.target(input, kind)));
            Ok((input.as_path(), if is_contested { 1.0 } else { job.share_of_memory(input) }))
        });
        let mut failures = 0;
        in_order(with_share, save, |outcome| {
            match outcome {
                Ok(remark) => warn(remark.as_slice()),
                Err(error) => {
                    job.bars.suspend(|| complain(format_args!("{error:#}")));
                    failures += 1;
                }
            }
            Ok(())
        })?;
        ensure!(failures == 0, "{failures} of {} failed", self.inputs.len());
        Ok(())
    }

    /// The name of a result depends on what the input holds, so the input is opened if one of its names is taken.
    fn check_target(&self, input: &Path, outputs: &OutputGuard) -> Result<()> {
        let check = |kind: InputKind| outputs.check_chosen(&self.target(input, kind));
        if InputKind::ALL.map(check).iter().all(Result::is_ok) {
            return Ok(());
        }
        // An input that cannot be opened has no result, and is reported in its turn.
        let Ok(photo) = Photo::open(input) else { return Ok(()) };
        check(InputKind::of(&photo))
    }

    /// The place of an input's result in the folder.
    fn target(&self, input: &Path, kind: InputKind) -> PathBuf {
        let mut name = PathBuf::from(input.file_name().unwrap_or_default());
        let kind = if self.frames == Some(1) { InputKind::Still } else { kind };
        let keeps_format = Medium::of(&name).is_ok_and(|medium| kind.fits(medium));
        if let Some(format) = &self.format {
            name.set_extension(format);
        } else if !keeps_format {
            name.set_extension(kind.usual_extension());
        }
        // An input's name must not be taken for that of numbered frames.
        if Medium::of(&name).is_ok_and(|medium| medium == Medium::NumberedPng) {
            name = name.to_string_lossy().replace('%', "_").into();
        }
        self.output.join(name)
    }
}

/// What an input holds.
#[derive(Clone, Copy)]
enum InputKind {
    Still,
    Animation,
    Video,
}

impl InputKind {
    const ALL: [Self; 3] = [Self::Still, Self::Animation, Self::Video];

    fn of(photo: &Photo) -> Self {
        match &photo.film {
            None => Self::Still,
            Some(film) if film.is_video() => Self::Video,
            Some(_) => Self::Animation,
        }
    }

    /// Whether an input of this kind can keep this format for its result.
    fn fits(self, medium: Medium) -> bool {
        match self {
            Self::Still => !medium.is_video() && medium != Medium::Svg,
            Self::Animation => !medium.is_video() && medium != Medium::Jpeg,
            Self::Video => medium.is_video(),
        }
    }

    fn usual_extension(self) -> &'static str {
        match self {
            Self::Still => "png",
            Self::Animation => "apng",
            Self::Video => "mp4",
        }
    }
}

/// Finds out which results of a batch might have the same name.
///
/// Only the file system knows which names it takes for the same, so each is tried as an empty file in a hidden folder.
struct NameClaims {
    folder: TempDir,
}

impl NameClaims {
    fn new(output: &Path) -> Result<Self> {
        let folder = scratch::listed(|| tempfile::Builder::new().prefix(".lifelens-").tempdir_in(output));
        Ok(Self { folder: folder.with_context(|| format!("cannot save in {}", output.display()))? })
    }

    /// Notes the names that one input's result may get. Returns whether they are surely its own.
    fn claim(&self, targets: &[PathBuf]) -> bool {
        let mut is_own = !targets.iter().any(|target| target.is_symlink());
        let names: HashSet<&OsStr> = targets.iter().filter_map(|target| target.file_name()).collect();
        for name in names {
            is_own &= File::create_new(self.folder.path().join(name)).is_ok();
        }
        is_own
    }
}

/// What all the files of one command share, so that a device is opened and kernels are compiled only once.
struct FilterJob<'a> {
    flags: &'a FilterArgs,
    setup: Mutex<FilterSetup>,
    /// A bar for each file under way. They are drawn only on a terminal.
    bars: MultiProgress,
}

struct FilterSetup {
    hardware: Hardware,
    chosen: ChosenLook,
    /// `None` until the first file has shown whether there is enough work to wake a GPU.
    backend: Option<Backend>,
}

impl FilterJob<'_> {
    /// A generous estimate of what a photo takes: its decoder's copies, the pictures between passes, and the result.
    const BYTES_PER_PIXEL: usize = 48;

    fn setup(&self) -> MutexGuard<'_, FilterSetup> {
        self.setup.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The share of the budget that an input takes. A video has it all, since ffmpeg uses every core.
    fn share_of_memory(&self, input: &Path) -> f64 {
        let Some(size) = photo_size(input) else { return 1.0 };
        let output_size = self.flags.size.unwrap_or(self.setup().chosen.look.output_size(size));
        let pixels = pixel_count(size).max(pixel_count(output_size));
        share_of_budget(Self::BYTES_PER_PIXEL.saturating_mul(pixels))
    }

    /// Saves again on the processor if the device fails. Starting the whole command again, as others do, would filter a
    /// replaced input twice.
    fn save_or_fall_back(&self, photo: Photo, path: &Path) -> Result<Option<String>> {
        let had_device = !self.setup().hardware.has_failed_device;
        let error = match self.save(photo.clone(), path) {
            Err(error) if had_device && is_device_fault(&error) => error,
            outcome => return outcome,
        };
        {
            let mut setup = self.setup();
            // Another file may have met the same fault meanwhile.
            if !setup.hardware.has_failed_device {
                setup.hardware = setup.hardware.fallback_after(error)?;
                setup.backend = None;
            }
        }
        self.save(photo, path)
    }

    /// The look with its kernels compiled, and the backend, which the first caller opens for a job of so many pixels.
    fn prepare(&self, pixels: f64) -> Result<(Look, Backend)> {
        let mut setup = self.setup();
        let FilterSetup { hardware, chosen, backend } = &mut *setup;
        let backend = match backend {
            Some(backend) => backend,
            unopened => unopened.insert(chosen.prepare(hardware, UPDATES_PER_PIXEL * pixels)?),
        };
        Ok((chosen.look.clone(), backend.clone()))
    }

    /// Returns what the user should be told, if anything.
    fn save(&self, mut photo: Photo, path: &Path) -> Result<Option<String>> {
        let FilterArgs { size, frames, fps, inputs, .. } = self.flags;
        if *frames == Some(1) {
            photo.film = None;
        }
        let size = size.unwrap_or(self.setup().chosen.look.output_size(photo.image.size));
        let frames = self.frames(&photo, path)?;
        let pixels = pixel_count(size) as f64 * f64::from(frames) * inputs.len() as f64;
        let (look, backend) = self.prepare(pixels)?;
        let export = Export {
            frames,
            frames_per_second: fps.unwrap_or(Export::USUAL_FRAMES_PER_SECOND),
            ..Export::still(path.to_owned(), look, size)
        };
        let bar = ProgressBar::new(100)
            .with_style(ProgressStyle::with_template("{percent:>3}% {bar:30} {wide_msg}")?)
            .with_message(path.display().to_string())
            .with_finish(ProgressFinish::AndClear);
        let bar = self.bars.add(bar);
        let progress = |share: f32| bar.set_position((100.0 * share) as u64);
        export::write(&export, ExportSubject::Photo(photo), &backend, &Cancel::default(), &progress)
    }

    /// How many frames the result at `path` gets. It warns of flags and movement that have no effect.
    fn frames(&self, photo: &Photo, path: &Path) -> Result<u32> {
        let medium = Medium::of(path)?;
        if let Some(film) = &photo.film {
            if self.flags.frames.is_some() || self.flags.fps.is_some() {
                warn(&[format!("{} keeps its own frames and their times", film.path.display())]);
            }
            return Ok(if medium == Medium::Jpeg { 1 } else { film.schedule.frames });
        }
        let look = &self.setup().chosen.look;
        Ok(match self.flags.frames {
            Some(frames) => frames,
            None if !look.is_animated() => 1,
            None if medium.is_film() => {
                Export::usual_frames(look, self.flags.fps.unwrap_or(Export::USUAL_FRAMES_PER_SECOND))
            }
            None => {
                let advice = "use .gif, .apng, .mp4 or .webm for a film, or add --frames 1";
                warn(&[format!("the look moves, but {} gets one frame; {advice}", path.display())]);
                1
            }
        })
    }
}
