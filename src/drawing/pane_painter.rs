//! Draws one tab into the frames that the window lends.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context as _, Result};

use super::look_clock::LookClock;
use super::trails::Trails;
use super::{Framing, Shown};
use crate::analysis::Forecast;
use crate::cl::Compute;
use crate::document::{Document, DocumentId, Photo, ShownPicture};
use crate::engine::{self, Cancel};
use crate::export::{draw_frame, timecode};
use crate::frame::Frame;
use crate::life::{Edit, Point, Rect, Rule, Soup};
use crate::picture::{Image, Viewport};
use crate::render::{
    FramePlan, Look, PhotoRenderer, PreviewRenderer, PreviewSource, Previews, RenderPipeline, motion,
    show_photo,
};
use crate::sim::Simulation;
use crate::task::Version;

/// Makes the pictures of one pane. The window gives it a `Framing` and lends it a frame. When `is_stale` says so, `draw`
/// fills that frame. Between frames it keeps the ages and trails, the clock of the look and the thumbnails.
#[derive(Default)]
pub struct PanePainter {
    framing: Option<Framing>,
    frame: Option<Frame>,
    /// Made for the first frame. It holds the ages and trails.
    pipeline: Option<RenderPipeline>,
    trails: Trails,
    photo_renderer: PhotoRenderer,
    previews: PreviewRenderer,
    /// The photo in the last frame.
    photo: Option<Arc<Image>>,
    /// The cells in the last frame and whether they were moving, unless the framing has changed since.
    drawn: Option<(Version, bool)>,
    clock: LookClock,
}

impl PanePainter {
    #[cfg(test)]
    pub fn set_longest_rebuild(&mut self, longest: std::time::Duration) {
        self.trails = Trails::within(longest);
    }

    pub fn tab(&self) -> Option<DocumentId> {
        self.framing.as_ref().map(|framing| framing.tab)
    }

    pub fn is_animated(&self) -> bool {
        self.clock.is_going()
    }

    pub fn set_framing(&mut self, framing: Option<Framing>) {
        if framing.as_ref().map(|framing| framing.tab) != self.tab() {
            let pipeline = self.pipeline.take().filter(|_| framing.is_some());
            *self = Self { frame: self.frame.take(), pipeline, ..Self::default() };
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
        self.pipeline = None;
        self.drawn = None;
        self.trails = Trails::default();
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
        let has_changed = self.drawn != Some(state_of(document))
            || !document.photo().is_none_or(is_drawn)
            || self.trails.due().is_some_and(|due| due <= Instant::now());
        self.frame.is_some()
            && self.tab() == Some(document.id())
            && is_awake
            && (self.is_animated() || has_changed)
    }

    /// When it will have something to do, even if nothing changes.
    pub fn due(&self) -> Option<Instant> {
        let previews_due = self.previews.previews_due();
        let trails_due = self.trails.due().filter(|_| self.frame.is_some());
        previews_due.into_iter().chain(trails_due).min()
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
        self.drawn = Some(state_of(document));
        let now = Instant::now();
        let film_time = document.photo().and_then(Photo::seconds);
        let is_going = film_time.is_none() && document.simulation().is_none_or(Simulation::is_running);
        let phase = document.simulation().and_then(|simulation| simulation.phase(now));
        let moves = framing.look.is_animated() || framing.look.cells.smooth && phase.is_some();
        let seconds = self.clock.read(framing.cue, is_going && moves, now);
        let mut shown = Shown {
            tab: framing.tab,
            view: framing.view,
            seconds: film_time.unwrap_or(seconds),
            cue: framing.cue.serial,
            phase: phase.unwrap_or(0.0),
            fades: framing.fades,
            forecasts: Vec::new(),
        };
        self.photo = document.photo().map(|photo| photo.image.clone());

        let mut pipeline = match self.pipeline.take() {
            Some(pipeline) => pipeline,
            None => RenderPipeline::new(compute)?,
        };
        let outcome = match self.photo.clone() {
            Some(photo) => self.draw_photo(&photo, &framing, shown.seconds, &mut pipeline, frame),
            None => self.draw_cells(document, &framing, &mut shown, &mut pipeline, frame),
        };
        self.pipeline = Some(pipeline);
        self.previews.has_drawn(framing.gallery.is_some() && framing.photo_mode.seeding.is_none());
        // A look that cannot be drawn is reported once, and not on every frame.
        if let Err(error) = outcome {
            self.clock.stop();
            self.trails = Trails::default();
            return Err(error);
        }
        Ok(Some(shown))
    }

    /// New thumbnails for the look panel, if they are due.
    pub fn previews(&mut self) -> Result<Option<Previews>> {
        let (Some(pipeline), Some(Framing { look, gallery: Some(gallery), .. })) =
            (&mut self.pipeline, &self.framing)
        else {
            self.previews.has_drawn(false);
            return Ok(None);
        };
        self.previews.previews(pipeline, self.photo.as_ref(), look, gallery, stock_source)
    }

    /// Also fills in the forecasts of `shown`, and its view if the look moves the camera.
    fn draw_cells(
        &mut self,
        document: &mut Document,
        framing: &Framing,
        shown: &mut Shown,
        pipeline: &mut RenderPipeline,
        frame: &mut Frame,
    ) -> Result<()> {
        const NOTHING: &str = "there is nothing to draw";
        let is_running = document.is_running();
        let universe = document.cells_so_far().context(NOTHING)?;
        let timecode = timecode(universe, &framing.look, shown.seconds)?;
        let look = &motion::look_at(&framing.look, timecode);
        // While the clock stands, the user is free to move the camera to its next key.
        if is_running {
            shown.view = motion::view_at(look, shown.view, timecode);
        }
        let mut frame_plan =
            FramePlan::new(look, &shown.view, universe.rule(), shown.seconds).fading(look, shown.phase);
        let moves = is_running && (framing.drifts || look.has_motion());
        if moves {
            frame_plan = frame_plan.with_margin(self.trails.blocks());
        }
        let simulation = document.simulation().context(NOTHING)?;
        let stepped = self.trails.prepare(simulation, look, &shown.view, moves, &frame_plan, pipeline)?;
        let universe = document.cells_so_far().context(NOTHING)?;
        draw_frame(universe, look, &frame_plan, stepped, pipeline, frame)?;
        log::trace!("drew generation {}", universe.generation().0);
        if framing.forecasts {
            let [first, last] = shown.view.cells_shown().map(|[x, y]| Point::new(x, y));
            shown.forecasts = Forecast::within(universe, Rect::spanning(first, last))?;
        }
        Ok(())
    }

    fn draw_photo(
        &mut self,
        photo: &Arc<Image>,
        framing: &Framing,
        seconds: f64,
        pipeline: &mut RenderPipeline,
        frame: &mut Frame,
    ) -> Result<()> {
        let Framing { view, look, photo_mode, .. } = framing;
        let result = self.photo_renderer.result(photo, look, *photo_mode, view.zoom, seconds, pipeline)?;
        let split = photo_mode.split.filter(|_| photo_mode.seeding.is_none());
        show_photo(photo, &result, split, view, pipeline, frame)
    }
}

/// The version of the cells, and whether they are moving. A run that has just stopped is drawn again, with its true trails.
fn state_of(document: &Document) -> (Version, bool) {
    let is_moving = |simulation: &Simulation| simulation.is_running() || simulation.progress().is_some();
    (document.version(), document.simulation().is_some_and(is_moving))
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
