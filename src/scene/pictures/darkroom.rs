//! What the scene's thread draws besides cells: a photo, and the small pictures in the look panel.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Photo;
use crate::engine::{Backend, Cancel};
use crate::frame::Frame;
use crate::life::{Rect, Rule, Soup};
use crate::picture::{Image, Place, Viewport};
use crate::render::{Chain, Lens, Look, PreviewSource, Sampling, Seeding, Subject};
use crate::scene::{Snapshot, Universe};

const BETWEEN_PREVIEWS: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(1500)];
/// Within those limits, previews get one part in this many of the thread's time.
const WORK_A_PREVIEW: u32 = 50;

/// A photo that is shown in place of the universe.
#[derive(Clone, Debug, PartialEq)]
pub struct PhotoFraming {
    pub photo: Photo,
    /// The share of the view's width, from the left, that shows the photo as it was.
    pub split: Option<f32>,
    /// Shows the cells that this would make.
    pub seeding: Option<Seeding>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Previews {
    /// One for each built-in look.
    pub thumbnails: Arc<[Image]>,
    pub lightness: Vec<u32>,
}

#[derive(Default)]
pub struct Darkroom {
    stencil: Option<Stencil>,
    specimen: Option<(PreviewSource, Arc<[Image]>)>,
    /// The last frame is newer than the previews.
    is_stale: bool,
    rest_until: Option<Instant>,
}

struct Stencil {
    /// Keeps the photo's smaller copies while a slider moves.
    chain: Chain,
    made_from: (Photo, Seeding),
    cells: Arc<Image>,
}

impl Darkroom {
    pub fn draw_photo(
        &mut self,
        framing: &PhotoFraming,
        look: &Look,
        view: &Viewport,
        seconds: f64,
        chain: &mut Chain,
        frame: &mut Frame,
    ) -> Result<()> {
        let photo = &framing.photo.image;
        let Some(seeding) = framing.seeding else {
            self.stencil = None;
            let lens = Lens::new(look, view, Subject::Photo(photo.size), seconds);
            let lens = framing.split.map_or(lens.clone(), |share| lens.split(share));
            return chain.draw_photo(look, &lens, photo, frame);
        };
        let cells = self.stencil((framing.photo.clone(), seeding))?;
        let scale = f64::from(seeding.cells_across) / f64::from(photo.size[0].max(photo.size[1]));
        let centre = view.centre.map(|place| Place::at(0).moved(place.minus(Place::at(0)) * scale));
        let (view, mut look) = (Viewport { centre, zoom: view.zoom / scale, ..*view }, Look::for_photos());
        look.warp.sampling = if view.zoom >= 3.0 { Sampling::Nearest } else { Sampling::Bilinear };
        chain.draw_photo(&look, &Lens::new(&look, &view, Subject::Photo(cells.size), 0.0), &cells, frame)
    }

    fn stencil(&mut self, wanted: (Photo, Seeding)) -> Result<Arc<Image>> {
        if let Some(stencil) = self.stencil.as_ref().filter(|stencil| stencil.made_from == wanted) {
            return Ok(stencil.cells.clone());
        }
        let mut chain = self.stencil.take().map_or_else(Chain::native, |stencil| stencil.chain);
        let cells = Arc::new(wanted.1.apply(&wanted.0.image, &mut chain)?);
        self.stencil = Some(Stencil { chain, made_from: wanted, cells: cells.clone() });
        Ok(cells)
    }

    /// Notes that a frame was drawn, and whether the panel wants previews of it.
    pub fn has_drawn(&mut self, wants_previews: bool) {
        self.is_stale = wants_previews && self.stencil.is_none();
    }

    pub fn previews_due(&self) -> Option<Instant> {
        self.is_stale.then(|| self.rest_until.unwrap_or_else(Instant::now))
    }

    /// New previews, if they are due. While little is in view, the last cells serve.
    pub fn previews(&mut self, chain: &mut Chain, look: &Look) -> Result<Option<Previews>> {
        let start = Instant::now();
        if !self.is_stale || self.rest_until.is_some_and(|until| start < until) {
            return Ok(None);
        }
        self.is_stale = false;
        let has_cells = matches!(self.specimen, Some((PreviewSource::Cells(_), _)));
        let new = match PreviewSource::last_drawn_by(chain)? {
            None if !has_cells => stock_specimen()?,
            new => new,
        };
        if let Some(new) = new.filter(|new| self.specimen.as_ref().is_none_or(|(old, _)| old != new)) {
            let thumbnails = Look::built_in().map(|(_, look)| new.draw(&look)).collect::<Result<_>>()?;
            self.specimen = Some((new, thumbnails));
        }
        let Some((specimen, thumbnails)) = &self.specimen else { return Ok(None) };
        let previews = Previews { thumbnails: thumbnails.clone(), lightness: specimen.lightness(look)? };
        self.rest_until =
            Some(start + (WORK_A_PREVIEW * start.elapsed()).clamp(BETWEEN_PREVIEWS[0], BETWEEN_PREVIEWS[1]));
        Ok(Some(previews))
    }
}

/// A soup that has had time to grow ages and trails.
fn stock_specimen() -> Result<Option<PreviewSource>> {
    let snapshot = Snapshot::of_soup(Rule::default(), Some(Soup::new(Rect::centred(80, 60), 0.4, 1)));
    let (mut universe, mut chain, look) =
        (Universe::new(&Backend::default(), &snapshot)?, Chain::native(), Look::default());
    let lens = Lens::new(&look, &Viewport::new([640, 320]), Subject::Unbounded, 0.0);
    for _ in 0..40 {
        universe.advance(1, &Cancel::default())?;
        chain.remember(&look, &lens, universe.survey(lens.blocks())?, true)?;
    }
    PreviewSource::last_drawn_by(&mut chain)
}
