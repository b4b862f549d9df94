//! The first frame of an export, and its true length, without writing a file.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::export::{Export, Looping};
use super::export_subject::ExportSubject;
use super::filming::FilmingSetup;
use super::job::{draw_annotated, recording_film, start_film, start_loop};
use super::looped_film::loop_of_photo;
use super::photos;
use super::reframing::Reframing;
use crate::engine::{Backend, Cancel};
use crate::media::Medium;
use crate::picture::{Image, Size, Viewport, holds, pixel_count};
use crate::render::{Look, RenderPipeline};
use crate::sim::Replay;

/// A preview is drawn at the file's own size up to so many pixels, because grid lines, dithers and the shapes of
/// cells all depend on that size.
const MOST_DRAWN_PIXELS: usize = 3840 * 2160;

/// Asks what an export would hold.
#[derive(Clone, Debug, PartialEq)]
pub struct PreviewRequest {
    /// The export, whose path is not used.
    pub export: Export,
    pub medium: Medium,
    /// The most pixels that the window has to show the preview in.
    pub shown_size: Size,
    /// Speed matters more than detail, so the picture is drawn no larger than it is shown.
    pub is_draft: bool,
}

impl PreviewRequest {
    /// Whether a draft would be drawn sooner than the true picture.
    pub fn has_quicker_draft(&self) -> bool {
        self.export.looping == Looping::Off && !holds(self.shown_size, self.export.size)
    }
}

/// What an export would hold. It is drawn by the code that writes the file.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportPreview {
    /// The first frame, shrunk to the size that it is shown at.
    pub picture: Arc<Image>,
    /// The view of the cells, at the file's size. A photo and a recording have none.
    pub view: Option<Viewport>,
    /// The frames of the film. Those of a loop may not be as many as were asked for.
    pub frames: u32,
    /// What the export would tell the user.
    pub remark: Option<String>,
}

/// Draws the export's first frame, without writing a file.
pub fn picture(export: &Export, subject: ExportSubject, backend: &Backend, cancel: &Cancel) -> Result<Image> {
    Image::check_size(export.size).map_err(anyhow::Error::msg)?;
    let first = ExportPreview::first_frame(export, subject, export.size, export.setup(backend, cancel))?;
    Ok(Arc::unwrap_or_clone(first.picture))
}

impl ExportPreview {
    pub fn draw(
        request: &PreviewRequest,
        subject: ExportSubject,
        backend: &Backend,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut export = request.export.clone();
        Image::check_size(export.size).map_err(anyhow::Error::msg)?;
        if request.medium == Medium::Svg {
            export.look = Look { grid_lines: false, ..export.look.without_filters() };
        }
        let most_pixels = if request.is_draft { pixel_count(request.shown_size) } else { MOST_DRAWN_PIXELS };
        let drawn_size = shrunk_to(export.size, most_pixels);
        let mut preview = Self::first_frame(&export, subject, drawn_size, export.setup(backend, cancel))?;
        ensure!(!cancel.is_set(), "the preview was cancelled");
        if !holds(request.shown_size, preview.picture.size) {
            let mut pipeline = RenderPipeline::new(backend.compute.as_ref())?;
            let shrunk = pipeline.filter(&Look::default(), &preview.picture, request.shown_size, 0.0)?;
            preview.picture = Arc::new(shrunk);
        }
        Ok(preview)
    }

    /// Draws the first frame at `size`, framed as it is at the export's own size.
    pub(super) fn first_frame(
        export: &Export,
        subject: ExportSubject,
        size: Size,
        setup: FilmingSetup<'_>,
    ) -> Result<Self> {
        let plain = |picture: Image, frames: u32| Self {
            picture: Arc::new(picture),
            view: None,
            frames,
            remark: None,
        };
        match subject {
            ExportSubject::Cells(replay) => Self::of_cells(export, *replay, size, setup),
            ExportSubject::Photo(photo) => {
                let loops = export.looping != Looping::Off && photo.film.is_none();
                let export = if loops { &loop_of_photo(export)? } else { export };
                let source = photos::cropped(photo.image, export.framed)?;
                let mut pipeline = RenderPipeline::new(setup.backend.compute.as_ref())?;
                Ok(plain(pipeline.filter(&export.look, &source, size, export.seconds)?, export.frames))
            }
            ExportSubject::Recording(recording) => {
                let picture = recording_film(&recording, size, setup).draw(0.0)?;
                Ok(plain(picture, recording.frames(export.frames_per_second)))
            }
        }
    }

    fn of_cells(export: &Export, replay: Replay, size: Size, setup: FilmingSetup<'_>) -> Result<Self> {
        if export.looping != Looping::Off {
            // Whether a loop closes is seen from its pictures, so they must have the file's size.
            let mut looped = start_loop(export, replay, setup)?;
            let picture = Arc::new(looped.draw(&|_| {})?);
            let view = Some(looped.film.schedule.view);
            return Ok(Self { picture, view, frames: looped.frames, remark: looped.remark });
        }
        let mut film = start_film(export, replay, setup)?;
        let view = film.schedule.view;
        let (player, _) = film.filming.player();
        film.schedule.view = Reframing::under(&export.look, player.last_rule()).resized(view, size);
        let picture = Arc::new(draw_annotated(export, &mut film, &|_| {})?);
        Ok(Self {
            picture,
            view: Some(view),
            frames: export.frames,
            remark: export.annotations.remark(&view),
        })
    }
}

/// The size of the same shape that has about `most_pixels`, or `size` itself if that has no more.
fn shrunk_to(size: Size, most_pixels: usize) -> Size {
    let scale = (most_pixels as f64 / pixel_count(size) as f64).sqrt().min(1.0);
    size.map(|side| (f64::from(side) * scale).round().max(1.0) as u32)
}
