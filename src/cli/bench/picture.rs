//! The cost of a frame, and of the filters on a photo.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow};
use serde::Serialize;

use crate::cli::{Hardware, print, print_json};
use crate::engine::Cancel;
use crate::frame::Frame;
use crate::life::Rect;
use crate::picture::{Image, Size, Viewport};
use crate::present::{PathChoice, Presenter};
use crate::render::stages::palette::Matching;
use crate::render::stages::tone::Tone;
use crate::render::stages::warp::Warp;
use crate::render::{FramePlan, Look, RenderPipeline};
use crate::sim::{Snapshot, Universe};

const WARM_UP_ROUNDS: usize = 10;
const ROUNDS: usize = 100;

#[derive(Serialize)]
struct FrameBenchReport {
    path: &'static str,
    device: String,
    pixels: Size,
    median_milliseconds: f64,
    slowest_milliseconds: f64,
}

pub const FRAME_SIZE: Size = [3840, 2160];

/// `bench --frame`. Without a look, the frame is timed under swirl, tone and palette.
pub fn frame(
    hardware: &Hardware,
    snapshot: &Snapshot,
    look: Option<Look>,
    size: Size,
    json: bool,
) -> Result<()> {
    crate::app::with_hidden_window(|gl| {
        let gl = gl.map_err(|reason| anyhow!("a frame needs a window: {reason}"))?;
        let choice = PathChoice::by_trying(Ok(gl), hardware.preference()?, hardware.device.as_deref())?;
        let mut presenter = Presenter::new(gl, &choice)?;
        let mut pipeline = RenderPipeline::new(choice.backend.compute.as_ref())?;
        let mut universe = Universe::new(&choice.backend, snapshot)?;
        // The grid's width fills the picture, so that every pixel shows cells.
        let grid = snapshot.rule.topology.grid().unwrap_or(Rect::centred(1, 1));
        let view = Viewport {
            zoom: (f64::from(size[0]) / grid.width() as f64).min(Viewport::CLOSEST_ZOOM),
            ..Viewport::new(size)
        };
        let times = time_rounds(look, |look| {
            let mut frame = presenter.lend(size)?;
            let frame_plan = FramePlan::new(look, &view, &snapshot.rule, 0.0);
            // The frame must go back to the presenter even if the drawing fails.
            let drawn = (|| {
                universe.advance(1, &Cancel::default())?;
                pipeline.draw_cells(
                    look,
                    &frame_plan,
                    universe.survey(frame_plan.blocks())?,
                    true,
                    &mut frame,
                )
            })();
            presenter.take_back(frame, Some(size))?;
            gl.finish();
            drawn
        })?;
        report(choice.path.name(), choice.backend.hardware(), size, &times, json)
    })
}

/// `bench --filters`.
pub fn filters(hardware: &Hardware, look: Option<Look>, json: bool) -> Result<()> {
    const SIZE: Size = [1920, 1080];
    let backend = hardware.backend()?;
    let mut random = fastrand::Rng::with_seed(1);
    // Noise, so that no run of equal pixels can flatter a filter.
    let pixels = (0..SIZE[0] * SIZE[1]).map(|_| [random.u8(..), random.u8(..), random.u8(..), 255]).collect();
    let photo = Arc::new(Image { size: SIZE, pixels });
    let mut frame = Frame::Host(Image::default());
    let mut pipeline = RenderPipeline::new(backend.compute.as_ref())?;
    let times = time_rounds(look, |look| pipeline.draw_photo(look, &photo, SIZE, 0.0, &mut frame))?;
    let path = if backend.compute.is_some() { "copy" } else { "cpu" };
    report(path, backend.hardware(), SIZE, &times, json)
}

/// The milliseconds of each round, in rising order. A swirl changes in every round, as it does while its slider moves.
fn time_rounds(look: Option<Look>, mut round: impl FnMut(&Look) -> Result<()>) -> Result<Vec<f64>> {
    let mut look =
        look.unwrap_or_else(|| Look::of(Warp::default()).with(Tone::default()).with(Matching::default()));
    let mut times = Vec::new();
    for _ in 0..WARM_UP_ROUNDS + ROUNDS {
        for warp in look.all_mut::<Warp>() {
            warp.twist += 0.5;
        }
        let start = Instant::now();
        round(&look)?;
        times.push(1e3 * start.elapsed().as_secs_f64());
    }
    let mut times = times.split_off(WARM_UP_ROUNDS);
    times.sort_by(f64::total_cmp);
    Ok(times)
}

fn report(path: &'static str, device: String, pixels: Size, times: &[f64], json: bool) -> Result<()> {
    let median = times[ROUNDS / 2];
    let slowest = times[ROUNDS - 1];
    if json {
        return print_json(&FrameBenchReport {
            path,
            device,
            pixels,
            median_milliseconds: median,
            slowest_milliseconds: slowest,
        });
    }
    print(format_args!("{}x{} pixels, {path} path, {device}", pixels[0], pixels[1]))?;
    print(format_args!("{median:.2} ms at the median of {ROUNDS}, {slowest:.2} ms at the slowest"))
}
