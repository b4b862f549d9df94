//! Draws one tab into the frames that the window lends.

use anyhow::Result;

use super::{Framing, Shown};
use crate::analysis::Forecast;
use crate::cl::Compute;
use crate::document::{Document, DocumentId};
use crate::frame::Frame;
use crate::life::{Generation, Point, Rect};
use crate::render::{Chain, Lens, Look, PreviewRenderer, Previews, SeedingRenderer, Subject, lens_of};
use crate::sim::Universe;
use crate::task::Version;

#[derive(Default)]
pub struct Pane {
    framing: Option<Framing>,
    frame: Option<Frame>,
    /// Made for the first frame. It holds the ages and trails.
    chain: Option<Chain>,
    seeding: SeedingRenderer,
    previews: PreviewRenderer,
    /// The cells in the last frame, unless the framing has changed since.
    drawn: Option<Version>,
    /// The generation in the last frame.
    generation: Generation,
}

impl Pane {
    pub fn tab(&self) -> Option<DocumentId> {
        self.framing.as_ref().map(|framing| framing.tab)
    }

    pub fn is_animated(&self) -> bool {
        self.framing.as_ref().is_some_and(|framing| framing.look.is_animated())
    }

    pub fn set_framing(&mut self, framing: Option<Framing>) {
        match &framing {
            None => *self = Self { frame: self.frame.take(), ..Self::default() },
            Some(framing) if Some(framing.tab) != self.tab() => self.forget_trails(),
            Some(_) => {}
        }
        self.framing = framing;
        self.drawn = None;
    }

    pub fn lend(&mut self, frame: Frame) {
        self.frame = Some(frame);
    }

    pub fn take_frame(&mut self) -> Option<Frame> {
        self.frame.take()
    }

    pub fn forget_trails(&mut self) {
        self.chain.iter_mut().for_each(Chain::forget);
    }

    /// The next frame is drawn without whatever was on the device.
    pub fn leave_device(&mut self) {
        self.chain = None;
        self.drawn = None;
    }

    /// Whether it has a frame, and something new to draw into it.
    pub fn is_stale(&self, document: &Document) -> bool {
        let is_awake =
            document.simulation().is_none_or(|simulation| simulation.timeline().universe().is_some());
        self.frame.is_some()
            && self.tab() == Some(document.id())
            && is_awake
            && (self.is_animated() || self.drawn != Some(document.version()))
    }

    /// Gives `None` if the frame does not suit the framing or the device. `seconds` drives the spin.
    pub fn draw(
        &mut self,
        document: &mut Document,
        compute: Option<&Compute>,
        seconds: f64,
        frame: &mut Frame,
    ) -> Result<Option<Shown>> {
        let suits = |framing: &Framing| {
            frame.fits(framing.view.size) && (compute.is_some() || matches!(frame, Frame::Host(_)))
        };
        let Some(framing) = self.framing.clone().filter(suits) else { return Ok(None) };
        self.drawn = Some(document.version());
        let mut chain = self.chain.take().map_or_else(|| Chain::new(compute), Ok)?;
        let outcome = match document.timeline_mut().and_then(|timeline| timeline.universe_mut()) {
            Some(universe) => self.draw_cells(universe, &framing, seconds, &mut chain, frame),
            None => self.draw_photo(document, &framing, seconds, &mut chain, frame).map(|()| Vec::new()),
        };
        self.chain = Some(chain);
        self.previews.has_drawn(framing.previews && framing.photo_mode.seeding.is_none());
        Ok(Some(Shown { tab: framing.tab, view: framing.view, seconds, forecasts: outcome? }))
    }

    /// New thumbnails for the look panel, if they are due.
    pub fn previews(&mut self) -> Result<Option<Previews>> {
        let Some((chain, look)): Option<(&mut Chain, &Look)> =
            self.chain.as_mut().zip(self.framing.as_ref().map(|framing| &framing.look))
        else {
            self.previews.has_drawn(false);
            return Ok(None);
        };
        self.previews.previews(chain, look)
    }

    pub fn previews_due(&self) -> Option<std::time::Instant> {
        self.previews.previews_due()
    }

    fn draw_cells(
        &mut self,
        universe: &mut Universe,
        framing: &Framing,
        seconds: f64,
        chain: &mut Chain,
        frame: &mut Frame,
    ) -> Result<Vec<Forecast>> {
        let Framing { view, look, .. } = framing;
        let before = std::mem::replace(&mut self.generation, universe.generation());
        // Trails tell of the past, so they mean nothing after going back.
        if self.generation < before {
            chain.forget();
        }
        let lens = lens_of(look, view, universe.rule(), seconds);
        chain.draw_cells(look, &lens, universe.survey(lens.blocks())?, self.generation > before, frame)?;
        log::trace!("drew generation {}", self.generation.0);
        let [first, last] = view.cells_shown().map(|[x, y]| Point::new(x, y));
        Ok(if framing.forecasts {
            Forecast::within(universe, Rect::spanning(first, last))?
        } else {
            Vec::new()
        })
    }

    fn draw_photo(
        &mut self,
        document: &Document,
        framing: &Framing,
        seconds: f64,
        chain: &mut Chain,
        frame: &mut Frame,
    ) -> Result<()> {
        let Framing { view, look, photo_mode, .. } = framing;
        let Some(photo) = document.photo().map(|photo| &photo.0) else {
            anyhow::bail!("there is nothing to draw")
        };
        if let Some(seeding) = photo_mode.seeding {
            return self.seeding.draw(photo, seeding, view, chain, frame);
        }
        self.seeding = SeedingRenderer::default();
        let mut lens = Lens::new(look, view, Subject::Photo(photo.size), seconds);
        if let Some(share) = photo_mode.split {
            lens = lens.split(share);
        }
        chain.draw_photo(look, &lens, photo, frame)
    }
}
