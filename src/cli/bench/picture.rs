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
use crate::present::{Choice, Presenter};
use crate::render::{Chain, Lens, Look, Shape, lens_of};
use crate::sim::{Snapshot, Universe};

const WARM_UP: usize = 10;
const ROUNDS: usize = 100;

#[derive(Serialize)]
struct Report {
    path: &'static str,
    device: String,
    pixels: Size,
    median_milliseconds: f64,
    slowest_milliseconds: f64,
}

pub fn frame(hardware: &Hardware, snapshot: &Snapshot, json: bool) -> Result<()> {
    const SIZE: Size = [3840, 2160];
    crate::app::with_hidden_window(|gl| {
        let gl = gl.map_err(|reason| anyhow!("a frame needs a window: {reason}"))?;
        let choice = Choice::by_trying(Ok(gl), hardware.preference()?, hardware.device.as_deref())?;
        let (mut presenter, mut chain) =
            (Presenter::new(gl, &choice)?, Chain::new(choice.backend.compute.as_ref())?);
        let mut universe = Universe::new(&choice.backend, snapshot)?;
        // The grid's width fills the picture, so that every pixel shows cells.
        let grid = snapshot.rule.topology.grid().unwrap_or(Rect::centred(1, 1));
        let view = Viewport {
            zoom: (f64::from(SIZE[0]) / grid.width() as f64).min(Viewport::CLOSEST_ZOOM),
            ..Viewport::new(SIZE)
        };
        let times = time_rounds(|look| {
            let (mut frame, lens) = (presenter.lend(SIZE)?, lens_of(look, &view, snapshot.rule, 0.0));
            let drawn = (|| {
                universe.advance(1, &Cancel::default())?;
                chain.draw_cells(look, &lens, universe.survey(lens.blocks())?, true, &mut frame)
            })();
            presenter.take_back(frame, Some(SIZE))?;
            gl.finish();
            drawn
        })?;
        report(choice.path.name(), choice.backend.hardware(), SIZE, &times, json)
    })
}

pub fn filters(hardware: &Hardware, json: bool) -> Result<()> {
    const SIZE: Size = [1920, 1080];
    let (backend, mut random) = (hardware.backend()?, fastrand::Rng::with_seed(1));
    // Noise, so that no run of equal pixels can flatter a filter.
    let pixels = (0..SIZE[0] * SIZE[1]).map(|_| [random.u8(..), random.u8(..), random.u8(..), 255]).collect();
    let (photo, mut frame) = (Arc::new(Image { size: SIZE, pixels }), Frame::Host(Image::default()));
    let mut chain = Chain::new(backend.compute.as_ref())?;
    let times =
        time_rounds(|look| chain.draw_photo(look, &Lens::whole_photo(look, SIZE, SIZE), &photo, &mut frame))?;
    report(if backend.compute.is_some() { "copy" } else { "cpu" }, backend.hardware(), SIZE, &times, json)
}

/// Milliseconds in rising order, under swirl, tone and palette. The swirl changes in every round, as
/// it does while its slider moves.
fn time_rounds(mut round: impl FnMut(&Look) -> Result<()>) -> Result<Vec<f64>> {
    let mut look = Look::default();
    look.warp.choose(Shape::Swirl);
    (look.tone.on, look.palette.on) = (true, true);
    let mut times = Vec::new();
    for _ in 0..WARM_UP + ROUNDS {
        look.warp.twist += 0.5;
        let start = Instant::now();
        round(&look)?;
        times.push(1e3 * start.elapsed().as_secs_f64());
    }
    let mut times = times.split_off(WARM_UP);
    times.sort_by(f64::total_cmp);
    Ok(times)
}

fn report(path: &'static str, device: String, pixels: Size, times: &[f64], json: bool) -> Result<()> {
    let (median, slowest) = (times[ROUNDS / 2], times[ROUNDS - 1]);
    if json {
        return print_json(&Report {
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
