//! Shows a photo in the window: under a look, beside its original, or as the cells that it would become.
//!
//! The whole photo is filtered as for an export, and the view then moves over the result.

use std::sync::Arc;

use anyhow::Result;

use super::stack::plan::{PassHead, PassInput};
use super::stack::planner::{PassPlanner, PlanSetup};
use super::stack::stages::warp::fitting;
use super::{Look, RenderPipeline, Sampling, Seeding};
use crate::frame::Frame;
use crate::picture::{Image, Size, Viewport, pixel_count};

/// A photo of up to this many pixels is always filtered at its own size.
const SMALL_PHOTO_PIXELS: usize = 2_500_000;

/// How a photo is shown, apart from its look.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PhotoMode {
    /// The share of the view's width, from the left, that shows the photo as it was.
    pub split: Option<f32>,
    /// Shows the cells that this seeding would make, in place of the look.
    pub seeding: Option<Seeding>,
}

/// What is made of a photo.
#[derive(PartialEq)]
enum Treatment {
    Filtered { look: Box<Look>, size: Size, seconds: f64 },
    Seeded(Seeding, Box<Look>),
}

struct TreatedPhoto {
    photo: Arc<Image>,
    treatment: Treatment,
    result: Arc<Image>,
}

/// Makes the picture that the window shows in place of a photo, which `show_photo` then lays out.
///
/// It keeps the last result, so that moving the view does not make it again.
#[derive(Default)]
pub struct PhotoRenderer {
    last: Option<TreatedPhoto>,
    /// Cells are made natively. This pipeline keeps the photo's smaller copies while a slider moves.
    seeder: Option<RenderPipeline>,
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
        pipeline: &mut RenderPipeline,
    ) -> Result<Arc<Image>> {
        let treatment = match mode.seeding {
            Some(seeding) => Treatment::Seeded(seeding, Box::new(look.clone())),
            None if !look.changes_photos() => return Ok(photo.clone()),
            None => Treatment::Filtered {
                look: Box::new(look.clone()),
                size: look.output_size(working_size(photo.size, zoom)),
                seconds: if look.is_animated() { seconds } else { 0.0 },
            },
        };
        if let Some(last) = &self.last
            && Arc::ptr_eq(&last.photo, photo)
            && last.treatment == treatment
        {
            return Ok(last.result.clone());
        }
        // The old result goes first, to leave memory for the new one.
        self.last = None;
        let result = Arc::new(match &treatment {
            Treatment::Filtered { look, size, seconds } => pipeline.filter(look, photo, *size, *seconds)?,
            Treatment::Seeded(seeding, look) => {
                let seeder = self.seeder.get_or_insert_with(RenderPipeline::native);
                seeding.apply(photo, look, seeder)?.picture()
            }
        });
        self.last = Some(TreatedPhoto { photo: photo.clone(), treatment, result: result.clone() });
        Ok(result)
    }
}

/// Lays `result` where the view has the photo, and the photo itself left of a split.
pub fn show_photo(
    photo: &Arc<Image>,
    result: &Arc<Image>,
    split: Option<f32>,
    view: &Viewport,
    pipeline: &mut RenderPipeline,
    frame: &mut Frame,
) -> Result<()> {
    let canvas = [view.corner_of([0, 0]), view.corner_of(photo.size.map(i64::from))];
    let head = |picture: &Image| {
        // Close up, the pixels themselves are what is looked at.
        let is_close = canvas[1][0] - canvas[0][0] >= 2.0 * f64::from(picture.size[0]);
        let sampling = if is_close { Sampling::Nearest } else { Sampling::Bilinear };
        PassHead::Resample(Box::new(fitting(picture.size, canvas, sampling)))
    };
    let setup = PlanSetup { photo: Some(photo.clone()), ..PlanSetup::default() };
    let mut planner = PassPlanner::new(setup, PassInput::Photo(photo.clone()), view.size);
    let mut original = None;
    if split.is_some() {
        original = Some(planner.add_side_pass(head(photo), PassInput::Photo(photo.clone()), view.size));
    }
    planner.begin_pass(head(result), PassInput::Photo(result.clone()), view.size);
    if let Some(original) = original
        && let Some(share) = split
    {
        planner.split_with(original, (share * view.size[0] as f32).round());
    }
    pipeline.draw_plan(planner.finish(), 0, frame)
}

/// A large photo is halved for as long as the view shows no more than that. Stages scale with the picture.
fn working_size(mut size: Size, mut zoom: f64) -> Size {
    while zoom <= 0.5 && pixel_count(size) > SMALL_PHOTO_PIXELS {
        size = size.map(|side| side.div_ceil(2));
        zoom *= 2.0;
    }
    size
}
