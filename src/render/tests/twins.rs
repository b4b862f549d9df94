//! Holds the kernels against their native twins.

use super::*;
use crate::cl;
use crate::frame::Frame;
use crate::render::stack::{CellShape, built_in_looks};
use crate::render::{Choice as _, Sampling, Shape};

const GRID: &str = "B3/S23:T60,40";

/// Rounding may tip a pixel over an edge, or to another palette colour, so a few `strays` in 1000 may differ more.
fn assert_alike(a: &Image, b: &Image, tolerance: u8, strays: usize, case: &str) {
    assert_eq!(a.size, b.size);
    let apart = a.count_differing(b, tolerance);
    assert!(1000 * apart <= strays * a.pixels.len(), "{case}: {apart} of {} pixels differ", a.pixels.len());
}

fn soup(seed: u64) -> Vec<[i64; 2]> {
    let mut random = fastrand::Rng::with_seed(seed);
    (-30..30).flat_map(|x| (-20..20).map(move |y| [x, y])).filter(|_| random.u8(..4) == 0).collect()
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_draws_the_native_pixels_through_steps_pans_and_zooms() {
    let look = Look::default();
    let mut chains = [native(), opencl()];
    for (seed, zoom) in (0..).zip([9.0, 9.0, 16.5, 4.0, 2.7, 1.0, 0.6, 0.6, 0.11, 3.0]) {
        let mut view = Viewport { zoom, ..Viewport::new([150 + 31 * seed, 97]) };
        view.pan([f64::from(seed) * 3.3, -1.7]);
        let frame_plan = FramePlan::new(&look, &view, &rule(GRID), 0.0);
        let stepped = seed % 4 != 3;
        let [a, b] =
            chains.each_mut().map(|pipeline| draw(pipeline, &look, &frame_plan, &soup(seed.into()), stepped));
        assert_alike(&a, &b, 1, 0, &format!("zoom {zoom}"));
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_agrees_on_the_boost_of_blocks_in_open_space() {
    let look = Look::default();
    let mut chains = [native(), opencl()];
    let mut random = fastrand::Rng::with_seed(3);
    let cells: Vec<[i64; 2]> = (0..900).map(|_| [random.i64(-400..400), random.i64(-300..300)]).collect();
    for (size, zoom) in [([83, 61], 0.3), ([83, 61], 0.125), ([47, 35], 0.07), ([1, 2], 0.01)] {
        let frame_plan = life_lens(&look, Viewport { zoom, ..Viewport::new(size) });
        let [a, b] = chains.each_mut().map(|pipeline| draw(pipeline, &look, &frame_plan, &cells, true));
        assert_alike(&a, &b, 1, 0, &format!("zoom {zoom}"));
    }
}

fn assert_every_look_agrees(size: Size, strays: usize) {
    let mut chains = [native(), opencl()];
    for (seed, (name, look)) in (0..).zip(built_in_looks()) {
        let frame_plan =
            FramePlan::new(&look, &Viewport { zoom: 4.0, ..Viewport::new(size) }, &rule(GRID), 2.0);
        let [a, b] = chains.each_mut().map(|pipeline| draw(pipeline, &look, &frame_plan, &soup(seed), true));
        assert_alike(&a, &b, 2, strays, name);
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_agrees_on_every_built_in_look() {
    assert_every_look_agrees([211, 130], 3);
}

#[test]
#[ignore = "needs an OpenCL simulator, or else repeats other tests"]
fn simulator_agrees_on_every_built_in_look() {
    assert_every_look_agrees([27, 19], 6);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_passes_launched_in_parts_give_the_same_picture() {
    let look = crate::render::stack::opening_look().with(Warp::default());
    let frame_plan = life_lens(&look, Viewport { zoom: 4.0, ..Viewport::new([90, 50]) });
    let [whole, in_parts] = [false, true].map(|splits| {
        cl::SPLITS_ALL.set(splits);
        draw(&mut opencl(), &look, &frame_plan, &soup(1), true)
    });
    assert!(whole == in_parts);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_agrees_on_fades_between_generations_in_every_shape_and_with_a_margin() {
    let mut chains = [native(), opencl()];
    for (seed, &shape) in (0..).zip(CellShape::ALL) {
        for text in [GRID, "/2/4"] {
            let look = unlined_look(|look| {
                look.cells.shape = shape;
                look.cells.smooth = true;
            });
            let frame_plan =
                FramePlan::new(&look, &Viewport { zoom: 9.0, ..Viewport::new([211, 130]) }, &rule(text), 0.0);
            let frame_plan = frame_plan.with_margin(None).fading(&look, 0.2 + 0.2 * seed as f64);
            let [a, b] = chains.each_mut().map(|pipeline| {
                pipeline.set_next_coverage(survey(&frame_plan, &soup(seed + 1)).into_host().unwrap());
                draw(pipeline, &look, &frame_plan, &soup(seed), true)
            });
            assert_alike(&a, &b, 2, 1, &format!("{shape:?} {text}"));
        }
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_agrees_on_every_warp_and_sampling_with_and_without_tiles() {
    let waves =
        || photo([150, 101], |x, y| [(x * 3 % 256) as u8, (y * 2) as u8, ((x ^ y) * 8 % 256) as u8, 255]);
    let mut native = native();
    let mut whole = opencl();
    let mut tiled = opencl();
    tiled.tile_photos(40);
    for &shape in Shape::ALL {
        for &sampling in Sampling::ALL {
            let look = Look::of(Warp { sampling, angle: 17.0, ..Warp::of_shape(shape) });
            let [a, b, c] = [&mut native, &mut whole, &mut tiled]
                .map(|pipeline| pipeline.filter(&look, &waves(), [141, 95], 0.0).unwrap());
            assert_alike(&a, &b, 2, 5, &format!("{shape:?} {sampling:?}"));
            assert_alike(&b, &c, 1, 1, &format!("{shape:?} {sampling:?} in tiles"));
        }
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_fills_every_kind_of_frame_alike_from_coverage_on_the_device() {
    let compute = Compute::for_tests();
    let size = [90, 50];
    let capacity = [128, 64];
    for (name, look) in built_in_looks().step_by(2) {
        let frame_plan = FramePlan::new(&look, &Viewport::new(size), &rule(GRID), 0.0);
        let expected = draw(&mut opencl(), &look, &frame_plan, &soup(1), false);
        let mut buffer = cl::Buffer::new(&compute, 1).unwrap();
        buffer.write(&survey(&frame_plan, &soup(1)).into_host().unwrap()).unwrap();
        let pinned =
            Frame::Pinned { memory: cl::Pinned::new(&compute, pixel_count(capacity)).unwrap(), capacity };
        for mut frame in [pinned, Frame::Shared(cl::Image::new(&compute, capacity).unwrap())] {
            let coverage = Coverage { blocks: frame_plan.blocks(), values: Values::Device(&buffer) };
            let mut pipeline = RenderPipeline::new(Some(&compute)).unwrap();
            pipeline.draw_cells(&look, &frame_plan, coverage, false, &mut frame).unwrap();
            let mut pixels = vec![[0; 4]; pixel_count(size)];
            match &frame {
                Frame::Shared(image) => image.read(size, &mut pixels).unwrap(),
                Frame::Pinned { memory, .. } => pixels = memory.pixels()[..pixel_count(size)].to_vec(),
                Frame::Host(_) => unreachable!(),
            }
            assert!(pixels == expected.pixels, "{name}");
        }
    }
}
