//! Draws one tab into the frames that the window lends.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::look_clock::LookClock;
use super::look_layer::LookLayer;
use super::{Framing, Shown};
use crate::analysis::Forecast;
use crate::cl::Compute;
use crate::document::{Document, DocumentId, Photo, ShownPicture};
use crate::engine::{self, Cancel};
use crate::frame::Frame;
use crate::life::{Edit, Point, Rect, Rule, Soup};
use crate::picture::{Image, Place, Viewport};
use crate::render::stack::LookBlend;
use crate::render::{
    FramePlan, Look, PhotoRenderer, PreviewRenderer, PreviewSource, Previews, RenderPipeline, show_photo,
};
use crate::sim::{FilmPacing, Simulation};
use crate::task::Version;

/// Makes the pictures of one pane. The window gives it a `Framing` and lends it a frame. When `is_stale` says so, `draw`
/// fills that frame. Between frames it keeps the ages and trails, the clock of the look and the thumbnails.
#[derive(Default)]
pub struct PanePainter {
    framing: Option<Framing>,
    frame: Option<Frame>,
    /// The looks of a film take these in turn, so the two of a fade each have one.
    layers: [LookLayer; 2],
    /// The place in the film of the look in the last frame.
    place: usize,
    /// Brings a picture that was blended on the host into the frame.
    copier: LookLayer,
    photo_renderer: PhotoRenderer,
    previews: PreviewRenderer,
    /// The photo in the last frame.
    photo: Option<Arc<Image>>,
    /// The document in the last frame, unless the framing has changed since.
    drawn: Option<DocumentState>,
    clock: LookClock,
}

/// What a picture depends on, besides its framing and the clock.
#[derive(PartialEq)]
struct DocumentState {
    version: Version,
    /// A run that has just stopped is drawn again, with its true trails.
    is_moving: bool,
    pacing: Option<FilmPacing>,
    is_timeline_open: bool,
}

impl DocumentState {
    fn of(document: &Document) -> Self {
        let is_moving = |simulation: &Simulation| simulation.is_running() || simulation.progress().is_some();
        Self {
            version: document.version(),
            is_moving: document.simulation().is_some_and(is_moving),
            pacing: document.view().pacing(),
            is_timeline_open: document.view().is_timeline_open,
        }
    }
}

impl PanePainter {
    #[cfg(test)]
    pub fn set_longest_rebuild(&mut self, longest: std::time::Duration) {
        for layer in &mut self.layers {
            layer.trails = super::trails::Trails::within(longest);
        }
    }

    pub fn tab(&self) -> Option<DocumentId> {
        self.framing.as_ref().map(|framing| framing.tab)
    }

    pub fn is_animated(&self) -> bool {
        self.clock.is_going()
    }

    pub fn set_framing(&mut self, framing: Option<Framing>) {
        if framing.as_ref().map(|framing| framing.tab) != self.tab() {
            let pipeline = self.layers[0].pipeline.take().filter(|_| framing.is_some());
            *self = Self { frame: self.frame.take(), ..Self::default() };
            self.layers[0].pipeline = pipeline;
        }
        self.framing = framing;
        self.drawn = None;
    }

    pub fn draw_again(&mut self) {
        self.drawn = None;
    }

    /// What a recording keeps of a frame that was just drawn.
    pub fn sight(&self, shown: &Shown) -> Option<ShownPicture<'_>> {
        let Shown { view, seconds, phase, fades, .. } = *shown;
        Some(ShownPicture {
            look: &self.framing.as_ref()?.look,
            view,
            seconds,
            fade: phase,
            look_fades: fades,
        })
    }

    /// `supply` gives the look's kernel stages their newest code, and returns whether any has changed.
    pub fn update_kernels(&mut self, supply: impl FnOnce(&mut Look) -> bool) {
        let Some(framing) = &mut self.framing else { return };
        let has_changed = supply(&mut framing.look);
        if has_changed {
            self.drawn = None;
        }
    }

    pub fn lend(&mut self, frame: Frame) {
        self.frame = Some(frame);
    }

    pub fn take_frame(&mut self) -> Option<Frame> {
        self.frame.take()
    }

    /// The next frame is drawn without whatever was on the device.
    pub fn leave_device(&mut self) {
        self.layers = Default::default();
        self.copier = LookLayer::default();
        self.drawn = None;
    }

    /// Whether it has a frame, and something new to draw into it.
    pub fn is_stale(&self, document: &Document) -> bool {
        // Between the ends of a step, only a new framing is worth a picture.
        let is_shown = |simulation: &Simulation| !simulation.is_within_step() || self.drawn.is_none();
        let is_awake = document
            .simulation()
            .is_none_or(|simulation| simulation.timeline().universe().is_some() && is_shown(simulation));
        let is_drawn =
            |photo: &Photo| self.photo.as_ref().is_some_and(|drawn| Arc::ptr_eq(drawn, &photo.image));
        let has_changed = self.drawn != Some(DocumentState::of(document))
            || !document.photo().is_none_or(is_drawn)
            || self.trails_due().is_some_and(|due| due <= Instant::now());
        self.frame.is_some()
            && self.tab() == Some(document.id())
            && is_awake
            && (self.is_animated() || has_changed)
    }

    /// When it will have something to do, even if nothing changes.
    pub fn due(&self) -> Option<Instant> {
        let previews_due = self.previews.previews_due();
        let trails_due = self.trails_due().filter(|_| self.frame.is_some());
        previews_due.into_iter().chain(trails_due).min()
    }

    fn trails_due(&self) -> Option<Instant> {
        self.layers.iter().filter_map(|layer| layer.trails.due()).min()
    }

    /// Draws the document into the frame, and says what that now holds. `None` if the frame does not suit the framing or the
    /// device.
    pub fn draw(
        &mut self,
        document: &mut Document,
        compute: Option<&Compute>,
        frame: &mut Frame,
    ) -> Result<Option<Shown>> {
        let suits = |framing: &Framing| {
            frame.fits(framing.view.size) && (compute.is_some() || matches!(frame, Frame::Host(_)))
        };
        let Some(framing) = self.framing.clone().filter(suits) else { return Ok(None) };
        self.drawn = Some(DocumentState::of(document));
        let (seconds, phase) = self.read_clock(document, &framing);
        let mut shown = Shown {
            tab: framing.tab,
            view: framing.view,
            seconds,
            cue: framing.cue.serial,
            phase,
            fades: framing.fades,
            forecasts: Vec::new(),
        };
        self.photo = document.photo().map(|photo| photo.image.clone());
        self.place = framing.look.place_at(seconds);

        let outcome = match self.photo.clone() {
            Some(photo) => self.draw_photo(&photo, &framing, seconds, compute, frame),
            None => self.draw_cells(document, &framing, &mut shown, compute, frame),
        };
        self.previews.has_drawn(framing.gallery.is_some() && framing.photo_mode.seeding.is_none());
        // A look that cannot be drawn is reported once, and not on every frame.
        if let Err(error) = outcome {
            self.clock.stop();
            for layer in &mut self.layers {
                layer.trails.set_aside();
            }
            return Err(error);
        }
        Ok(Some(shown))
    }

    /// Moves the clock on. Returns its time, and how far the cells have faded towards the next generation.
    fn read_clock(&mut self, document: &Document, framing: &Framing) -> (f64, f64) {
        let now = Instant::now();
        let view = document.view();
        // An open timeline has a playhead to move, even if the picture stands still.
        let moves = framing.look.is_animated() || view.is_timeline_open;
        let Some(simulation) = document.simulation() else {
            let video_time = document.photo().and_then(Photo::seconds);
            let is_going = moves && video_time.is_none() && !framing.cue.is_paused;
            let seconds = self.clock.read(framing.cue, None, is_going, now);
            return (video_time.unwrap_or(seconds), 0.0);
        };
        let phase = simulation.phase(now);
        let is_going = simulation.is_running() && (moves || (framing.look.cells.smooth && phase.is_some()));
        let Some(pacing) = view.pacing() else {
            return (self.clock.read(framing.cue, None, is_going, now), phase.unwrap_or(0.0));
        };
        // Cells that are on their way to a generation already have its time.
        let generation = simulation.progress().map_or(simulation.history().generation(), |way| way.goal);
        let seconds = self.clock.read(framing.cue, Some(pacing.times_of(generation)), is_going, now);
        let is_in_film = generation >= pacing.start;
        (seconds, if is_in_film { pacing.fade_at(seconds) } else { phase.unwrap_or(0.0) })
    }

    /// New thumbnails for the look panel, if they are due.
    pub fn previews(&mut self) -> Result<Option<Previews>> {
        let (Some(pipeline), Some(Framing { look, gallery: Some(gallery), .. })) =
            (&mut self.layers[self.place % 2].pipeline, &self.framing)
        else {
            self.previews.has_drawn(false);
            return Ok(None);
        };
        let look = &look.filmed(self.place.min(look.later_looks.len()));
        self.previews.previews(pipeline, self.photo.as_ref(), look, gallery, stock_source)
    }

    /// Also fills in the forecasts of `shown`, and its view if the look moves the camera.
    fn draw_cells(
        &mut self,
        document: &mut Document,
        framing: &Framing,
        shown: &mut Shown,
        compute: Option<&Compute>,
        frame: &mut Frame,
    ) -> Result<()> {
        let LookBlend { place, next_share } = framing.look.blend_at(shown.seconds);
        let mut draw_look = |place: usize, frame: &mut Frame| {
            let look = framing.look.filmed(place);
            self.layers[place % 2].draw_cells(document, &look, framing.drifts, shown, compute, frame)
        };
        if let Some(share) = next_share {
            let mut picture = Frame::image_of(|frame| draw_look(place, frame))?;
            let next_picture = Frame::image_of(|frame| draw_look(place + 1, frame))?;
            picture.crossfade(&next_picture, share);
            self.copy_into(frame, picture, compute)?;
        } else {
            draw_look(place, frame)?;
            self.layers[(place + 1) % 2].trails.set_aside();
        }
        if framing.forecasts
            && let Some(universe) = document.cells_so_far()
        {
            let [first, last] = shown.view.cells_shown().map(|[x, y]| Point::new(x, y));
            shown.forecasts = Forecast::within(universe, Rect::spanning(first, last))?;
        }
        Ok(())
    }

    fn copy_into(&mut self, frame: &mut Frame, picture: Image, compute: Option<&Compute>) -> Result<()> {
        if let Frame::Host(image) = frame {
            *image = picture;
            return Ok(());
        }
        let centre = picture.size.map(|side| Place::default().moved(f64::from(side) / 2.0));
        let pixel_for_pixel = Viewport { centre, zoom: 1.0, ..Viewport::new(picture.size) };
        let picture = Arc::new(picture);
        show_photo(&picture, &picture, None, &pixel_for_pixel, self.copier.pipeline(compute)?, frame)
    }

    fn draw_photo(
        &mut self,
        photo: &Arc<Image>,
        framing: &Framing,
        seconds: f64,
        compute: Option<&Compute>,
        frame: &mut Frame,
    ) -> Result<()> {
        let Framing { view, look, photo_mode, .. } = framing;
        let pipeline = self.layers[self.place % 2].pipeline(compute)?;
        let result = self.photo_renderer.result(photo, look, *photo_mode, view.zoom, seconds, pipeline)?;
        let split = photo_mode.split.filter(|_| photo_mode.seeding.is_none());
        show_photo(photo, &result, split, view, pipeline, frame)
    }
}

/// A soup that has had time to grow ages and trails, for the thumbnails of a view in which nothing lives.
fn stock_source() -> Result<Option<PreviewSource>> {
    let mut engine = engine::native(Rule::default())?;
    engine.apply(&[Edit::Soup(Soup::new(Rect::centred(80, 60), 0.4, 1))])?;
    let mut pipeline = RenderPipeline::native();
    let look = Look::default();
    let frame_plan = FramePlan::new(&look, &Viewport::new([640, 320]), &Rule::default(), 0.0);
    for _ in 0..40 {
        engine.advance(1, &Cancel::default())?;
        pipeline.advance_memories(&look, &frame_plan, engine.survey(frame_plan.blocks())?, true, false)?;
    }
    PreviewSource::of_cells(&mut pipeline)
}
