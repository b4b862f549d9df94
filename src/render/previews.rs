//! The small pictures in the look panel.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Chain, Lens, Look, PreviewSource, Subject};
use crate::engine::{self, Cancel};
use crate::life::{Edit, Rect, Rule, Soup};
use crate::picture::{Image, Viewport};

const BETWEEN_PREVIEWS: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(1500)];
/// Within those limits, previews get one part in this many of the thread's time.
const WORK_A_PREVIEW: u32 = 50;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Previews {
    /// One for each built-in look.
    pub thumbnails: Arc<[Image]>,
    pub lightness: Vec<u32>,
}

#[derive(Default)]
pub struct PreviewRenderer {
    /// With its thumbnails.
    source: Option<(PreviewSource, Arc<[Image]>)>,
    /// The last frame is newer than the previews.
    is_stale: bool,
    rest_until: Option<Instant>,
}

impl PreviewRenderer {
    /// Notes that a frame was drawn, and whether the panel wants previews of it.
    pub fn has_drawn(&mut self, wants_previews: bool) {
        self.is_stale = wants_previews;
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
        let has_cells = matches!(self.source, Some((PreviewSource::Cells(_), _)));
        let new = match PreviewSource::last_drawn_by(chain)? {
            None if !has_cells => stock_source()?,
            new => new,
        };
        if let Some(new) = new.filter(|new| self.source.as_ref().is_none_or(|(old, _)| old != new)) {
            let thumbnails = Look::built_in().map(|(_, look)| new.draw(&look)).collect::<Result<_>>()?;
            self.source = Some((new, thumbnails));
        }
        let Some((source, thumbnails)) = &self.source else { return Ok(None) };
        let previews = Previews { thumbnails: thumbnails.clone(), lightness: source.lightness(look)? };
        self.rest_until =
            Some(start + (WORK_A_PREVIEW * start.elapsed()).clamp(BETWEEN_PREVIEWS[0], BETWEEN_PREVIEWS[1]));
        Ok(Some(previews))
    }
}

/// A soup that has had time to grow ages and trails.
fn stock_source() -> Result<Option<PreviewSource>> {
    let mut engine = engine::native(Rule::default())?;
    engine.apply(&[Edit::Soup(Soup::new(Rect::centred(80, 60), 0.4, 1))])?;
    let mut chain = Chain::native();
    let look = Look::default();
    let lens = Lens::new(&look, &Viewport::new([640, 320]), Subject::Unbounded, 0.0);
    for _ in 0..40 {
        engine.advance(1, &Cancel::default())?;
        chain.remember(&look, &lens, engine.survey(lens.blocks())?, true)?;
    }
    PreviewSource::last_drawn_by(&mut chain)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Backend;
    use crate::life::{Rect, Rule, Soup};
    use crate::picture::Viewport;
    use crate::render::{Lens, Subject};
    use crate::sim::{Snapshot, Universe};

    #[test]
    fn previews_show_the_cells_on_screen_in_every_look_and_then_rest() {
        let soup = Snapshot::of_soup(Rule::default(), Some(Soup::new(Rect::centred(24, 24), 0.4, 3)));
        let mut universe = Universe::new(&Backend::default(), &soup).unwrap();
        let (mut chain, mut renderer) = (Chain::native(), PreviewRenderer::default());
        let (look, view) = (Look::default(), Viewport::new([800, 600]));
        let lens = Lens::new(&look, &view, Subject::Unbounded, 0.0);
        chain.remember(&look, &lens, universe.survey(lens.blocks()).unwrap(), false).unwrap();
        renderer.has_drawn(true);
        let Previews { thumbnails, lightness } = renderer.previews(&mut chain, &look).unwrap().unwrap();
        assert_eq!(thumbnails.len(), Look::built_in().count());
        assert!(thumbnails.iter().enumerate().all(|(n, thumbnail)| !thumbnails[..n].contains(thumbnail)));
        assert!(lightness[..8].iter().sum::<u32>() > 0 && lightness[56..].iter().sum::<u32>() > 0);
        assert_eq!(renderer.previews_due(), None);
    }

    #[test]
    fn an_empty_universe_has_previews_too() {
        let mut renderer = PreviewRenderer::default();
        renderer.has_drawn(true);
        let previews = renderer.previews(&mut Chain::native(), &Look::default()).unwrap().unwrap();
        assert_eq!(previews.thumbnails.len(), Look::built_in().count());
        assert!(
            previews
                .thumbnails
                .iter()
                .all(|picture| picture.pixels.iter().any(|pixel| *pixel != picture.pixels[0]))
        );
    }
}
