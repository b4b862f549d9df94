//! Draws a photo: under a look, beside its original, or as the cells that it would become.

use std::sync::Arc;

use anyhow::Result;

use super::{Chain, Lens, Look, Sampling, Seeding, Subject};
use crate::frame::Frame;
use crate::picture::{Image, Place, Viewport};

/// How a photo is shown, apart from its look.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PhotoMode {
    /// The share of the view's width, from the left, that shows the photo as it was.
    pub split: Option<f32>,
    /// Shows the cells that this would make.
    pub seeding: Option<Seeding>,
}

/// Owns the last picture of a photo's cells, which is slow to make.
#[derive(Default)]
pub struct SeedingRenderer {
    last: Option<Seeded>,
}

struct Seeded {
    /// Keeps the photo's smaller copies while a slider moves.
    chain: Chain,
    photo: Arc<Image>,
    seeding: Seeding,
    cells: Arc<Image>,
}

impl SeedingRenderer {
    pub fn draw(
        &mut self,
        photo: &Arc<Image>,
        seeding: Seeding,
        view: &Viewport,
        chain: &mut Chain,
        frame: &mut Frame,
    ) -> Result<()> {
        let cells = self.cells(photo, seeding)?;
        let scale = f64::from(seeding.cells_across) / f64::from(photo.size[0].max(photo.size[1]));
        let centre = view.centre.map(|place| Place::at(0).moved(place.minus(Place::at(0)) * scale));
        let view = Viewport { centre, zoom: view.zoom / scale, ..*view };
        let mut look = Look::for_photos();
        look.warp.sampling = if view.zoom >= 3.0 { Sampling::Nearest } else { Sampling::Bilinear };
        chain.draw_photo(&look, &Lens::new(&look, &view, Subject::Photo(cells.size), 0.0), &cells, frame)
    }

    fn cells(&mut self, photo: &Arc<Image>, seeding: Seeding) -> Result<Arc<Image>> {
        if let Some(last) =
            self.last.as_ref().filter(|last| Arc::ptr_eq(&last.photo, photo) && last.seeding == seeding)
        {
            return Ok(last.cells.clone());
        }
        let mut chain = self.last.take().map_or_else(Chain::native, |last| last.chain);
        let cells = Arc::new(seeding.apply(photo, &mut chain)?);
        self.last = Some(Seeded { chain, photo: photo.clone(), seeding, cells: cells.clone() });
        Ok(cells)
    }
}
