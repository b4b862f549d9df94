//! Each check runs on the native pipeline and, when asked for, on the OpenCL one.

/// Makes two tests of each function that takes a pipeline.
macro_rules! on_both {
    ($($check:ident),* $(,)?) => {$(
        mod $check {
            #[test]
            fn native() {
                super::$check(&mut $crate::render::tests::native());
            }

            #[test]
            #[ignore = "needs an OpenCL device"]
            fn opencl_device() {
                super::$check(&mut $crate::render::tests::opencl());
            }
        }
    )*};
}

mod cells;
mod kernels;
mod lattice;
mod light;
mod photos;
mod references;
mod stages;
mod states;
mod stored;
mod twins;

use std::sync::Arc;

use super::stages::palette::Matching;
use super::stages::tone::Tone;
use super::stages::warp::Warp;
use super::{FramePlan, Look, RenderPipeline};
use crate::cl::Compute;
use crate::frame::{Coverage, Values};
use crate::life::Rule;
use crate::picture::{Blocks, Image, Rgba, Size, Viewport, pixel_count};

fn native() -> RenderPipeline {
    RenderPipeline::native()
}

fn opencl() -> RenderPipeline {
    RenderPipeline::new(Some(&Compute::for_tests())).unwrap()
}

/// The default look without grid lines, after `change`.
fn unlined_look(change: impl FnOnce(&mut Look)) -> Look {
    let mut look = Look { grid_lines: false, ..Look::default() };
    change(&mut look);
    look
}

fn photo(size: Size, mut pixel: impl FnMut(u32, u32) -> Rgba) -> Arc<Image> {
    Arc::new(Image {
        size,
        pixels: (0..pixel_count(size) as u32).map(|n| pixel(n % size[0], n / size[0])).collect(),
    })
}

/// A photo of random colours and alphas, which is the same on every run.
fn noise(size: Size) -> Arc<Image> {
    let mut random = fastrand::Rng::with_seed(7);
    photo(size, |_, _| random.u32(..).to_le_bytes())
}

/// What an engine would report of these live cells.
fn survey(frame_plan: &FramePlan, cells: &[[i64; 2]]) -> Coverage<'static> {
    let blocks = frame_plan.blocks();
    let mut counts = vec![0; pixel_count(blocks.size)];
    for cell in cells {
        let [x, y] = [0, 1].map(|axis| {
            u32::try_from((cell[axis] >> blocks.level) - blocks.corner[axis]).unwrap_or(u32::MAX)
        });
        if x < blocks.size[0] && y < blocks.size[1] {
            counts[(y * blocks.size[0] + x) as usize] += 1;
        }
    }
    let values = counts.into_iter().map(|live| Blocks::coverage(blocks.level, live)).collect();
    Coverage { blocks, values: Values::Host(values) }
}

/// Draws these live cells. Unless they have `stepped`, they are an edit of the generation that was drawn last.
fn draw(
    pipeline: &mut RenderPipeline,
    look: &Look,
    frame_plan: &FramePlan,
    cells: &[[i64; 2]],
    stepped: bool,
) -> Image {
    pipeline.picture_of(look, frame_plan, survey(frame_plan, cells), stepped).unwrap()
}

fn pixel_at(image: &Image, [x, y]: [u32; 2]) -> Rgba {
    image.pixels[(y * image.size[0] + x) as usize]
}

/// The largest difference in any channel.
fn difference(a: Rgba, b: Rgba) -> u8 {
    (0..4).map(|n| a[n].abs_diff(b[n])).max().unwrap()
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

/// The frame plan for Life on the endless plane, at time 0.
fn life_lens(look: &Look, view: Viewport) -> FramePlan {
    FramePlan::new(look, &view, &Rule::default(), 0.0)
}

/// The place of every pixel, in reading order.
fn pixel_places([width, height]: Size) -> impl Iterator<Item = [u32; 2]> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// The mean light of the green channel, from 0 to 1, by the sRGB standard's own formula.
fn mean_light(picture: &Image) -> f64 {
    let light = |pixel: &Rgba| match f64::from(pixel[1]) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    };
    picture.pixels.iter().map(light).sum::<f64>() / picture.pixels.len() as f64
}
