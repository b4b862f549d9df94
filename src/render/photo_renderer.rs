//! Shows a photo in the window: under a look, beside its original, or as the cells that it would become.
//!
//! The whole photo is filtered as for an export, and the view then moves over the result.

use std::sync::Arc;

use anyhow::Result;

use super::stack::plan::{Head, Input};
use super::stack::planner::{Planner, Setup};
use super::stack::stages::warp::fitting;
use super::{Chain, Look, Sampling, Seeding};
use crate::frame::Frame;
use crate::picture::{Image, Size, Viewport, pixel_count};

/// A photo up to this size is always filtered at its own.
const SMALL_PHOTO: usize = 2_500_000;

/// How a photo is shown, apart from its look.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PhotoMode {
    /// The share of the view's width, from the left, that shows the photo as it was.
    pub split: Option<f32>,
    /// Shows the cells that this would make.
    pub seeding: Option<Seeding>,
}

#[derive(PartialEq)]
enum Recipe {
    Filtered(Box<Look>, Size, f64),
    Seeded(Seeding),
}

/// Keeps the last result, so that moving the view does not make it again.
#[derive(Default)]
pub struct PhotoRenderer {
    last: Option<(Arc<Image>, Recipe, Arc<Image>)>,
    /// Cells are made natively. This keeps the photo's smaller copies while a slider moves.
    seeder: Option<Chain>,
}

impl PhotoRenderer {
    /// The photo, or what the look or the mode makes of it.
    pub fn result(
        &mut self,
        photo: &Arc<Image>,
        look: &Look,
        mode: PhotoMode,
        zoom: f64,
        seconds: f64,
        chain: &mut Chain,
    ) -> Result<Arc<Image>> {
        let recipe = match mode.seeding {
            Some(seeding) => Recipe::Seeded(seeding),
            None if !look.changes_photos() => return Ok(photo.clone()),
            None => Recipe::Filtered(
                Box::new(look.clone()),
                look.output_size(working_size(photo.size, zoom)),
                if look.is_animated() { seconds } else { 0.0 },
            ),
        };
        if let Some((_, _, result)) =
            self.last.as_ref().filter(|last| Arc::ptr_eq(&last.0, photo) && last.1 == recipe)
        {
            return Ok(result.clone());
        }
        self.last = None;
        let result = Arc::new(match &recipe {
            Recipe::Filtered(look, size, seconds) => chain.filter(look, photo, *size, *seconds)?,
            Recipe::Seeded(seeding) => seeding.apply(photo, self.seeder.get_or_insert_with(Chain::native))?,
        });
        self.last = Some((photo.clone(), recipe, result.clone()));
        Ok(result)
    }
}

/// Lays `result` where the view has the photo, and the photo itself left of a split.
pub fn show_photo(
    photo: &Arc<Image>,
    result: &Arc<Image>,
    split: Option<f32>,
    view: &Viewport,
    chain: &mut Chain,
    frame: &mut Frame,
) -> Result<()> {
    let canvas = [view.corner_of([0, 0]), view.corner_of(photo.size.map(i64::from))];
    let head = |picture: &Image| {
        // Close up, the pixels themselves are what is looked at.
        let is_close = canvas[1][0] - canvas[0][0] >= 2.0 * f64::from(picture.size[0]);
        Head::Resample(Box::new(fitting(
            picture.size,
            canvas,
            if is_close { Sampling::Nearest } else { Sampling::Bilinear },
        )))
    };
    let mut planner = Planner::new(
        Setup { photo: Some(photo.clone()), ..Setup::default() },
        Input::Photo(photo.clone()),
        view.size,
    );
    let before =
        split.map(|share| (planner.aside(head(photo), Input::Photo(photo.clone()), view.size), share));
    planner.begin(head(result), Input::Photo(result.clone()), view.size);
    if let Some((before, share)) = before {
        planner.split_with(before, (share * view.size[0] as f32).round());
    }
    chain.draw_plan(planner.finish(), 0, frame)
}

/// A large photo is halved for as long as the view shows no more than that. Stages scale with the picture.
fn working_size(mut size: Size, mut zoom: f64) -> Size {
    while zoom <= 0.5 && pixel_count(size) > SMALL_PHOTO {
        (size, zoom) = (size.map(|side| side.div_ceil(2)), 2.0 * zoom);
    }
    size
}
