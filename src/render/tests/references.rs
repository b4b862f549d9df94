//! Holds the stages against the values in `tests/fixtures/filters`.

use std::f32::consts::{PI, TAU};
use std::str::FromStr;

use super::*;
use crate::cl::{Buffer, Kernel};
use crate::frame::Frame;
use crate::picture::{Colour, Curve, saturate};
use crate::render::opencl::program;
use crate::render::stack::plan::PassHead;
use crate::render::stages::warp::native::source_point;
use crate::render::stages::warp::{Mapping, Remap};
use crate::render::{Border, Choice as _, Metric, Sampling, Shape};

on_both!(
    tone_follows_the_table,
    palette_picks_the_nearest_and_keeps_alpha,
    bilinear_matches_with_both_borders,
    places_round_down_and_saturate,
);

/// The fields of one line of a table.
struct CsvRow(Vec<String>);

impl CsvRow {
    /// `N` numbers from the field `first` on.
    fn numbers<T: FromStr, const N: usize>(&self, first: usize) -> [T; N] {
        std::array::from_fn(|n| self.0[first + n].parse().ok().unwrap())
    }

    /// The float whose bits a field gives as `0x` and hexadecimal digits.
    fn float_from_bits(&self, field: usize) -> f32 {
        f32::from_bits(u32::from_str_radix(&self.0[field][2..], 16).unwrap())
    }

    fn colour(&self, first: usize) -> Colour {
        Colour(self.numbers(first))
    }
}

/// The lines of a table, after its heading.
fn rows(name: &str) -> Vec<CsvRow> {
    let path = format!("{}/tests/fixtures/filters/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().skip(1).map(|line| CsvRow(line.split(',').map(str::to_owned).collect())).collect()
}

/// Filters the colours that lead the rows, each with an alpha of its own.
fn filtered(pipeline: &mut RenderPipeline, look: &Look, rows: &[CsvRow]) -> Vec<Colour> {
    let strip = photo([rows.len() as u32, 1], |x, _| {
        let [red, green, blue] = rows[x as usize].numbers(0);
        [red, green, blue, x as u8]
    });
    let result = pipeline.filter(look, &strip, strip.size, 0.0).unwrap();
    assert!(result.pixels.iter().enumerate().all(|(x, pixel)| pixel[3] == x as u8), "alpha changed");
    result.pixels.into_iter().map(Colour::of).collect()
}

/// Evaluates an OpenCL C expression of `given` and `parameters`.
fn on_device(expression: &str, parameters: [f32; 4], inputs: &[[f32; 4]]) -> Vec<[f32; 4]> {
    const PROBE: &str = "kernel void probe(global float4 *values, int2 size, float4 parameters) {
        PLACE_WITHIN(place, size);
        float4 given = values[place.x];
        values[place.x] = EXPRESSION;
    }";
    let compute = Compute::for_tests();
    let program = compute.program(&program::source(&[PROBE]).define("EXPRESSION", expression)).unwrap();
    let mut values = Buffer::new(&compute, 1).unwrap();
    let size = [inputs.len() as u32, 1];
    values.write(inputs).unwrap();
    Kernel::new(&compute, &program, "probe").unwrap().cover(size, &[&values, &size, &parameters]).unwrap();
    values.read(inputs.len()).unwrap()
}

fn assert_lab(convert: impl Fn(&[Colour]) -> Vec<[f32; 3]>) {
    let rows = rows("srgb-to-lab");
    let colours: Vec<Colour> = rows.iter().map(|row| row.colour(0)).collect();
    for (row, lab) in rows.iter().zip(convert(&colours)) {
        let expected: [f32; 3] = row.numbers(3);
        assert!((0..3).all(|n| (lab[n] - expected[n]).abs() < 0.05), "{lab:?} for {:?}", row.0);
        assert_eq!(Colour::from_lab(lab), row.colour(0));
    }
}

#[test]
fn lab_matches() {
    assert_lab(|colours| colours.iter().map(|colour| colour.lab()).collect());
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_lab_matches() {
    assert_lab(|colours| {
        let inputs: Vec<_> = colours.iter().map(|colour| colour.opaque().map(f32::from)).collect();
        on_device("(float4)(to_lab(given.xyz), 0)", [0.0; 4], &inputs)
            .iter()
            .map(|&[l, a, b, _]| [l, a, b])
            .collect()
    });
}

#[test]
fn the_default_curve_follows_the_table() {
    for [input, output] in rows("lab-tone-curve").iter().map(|row| row.numbers::<f32, 2>(0)) {
        assert!((Curve::default().at(input) - output).abs() < 1.0, "at {input}");
    }
}

fn tone_follows_the_table(pipeline: &mut RenderPipeline) {
    let rows = rows("lab-tone");
    for (row, toned) in rows.iter().zip(filtered(pipeline, &Look::of(Tone::default()), &rows)) {
        let lab = toned.lab();
        let expected = row.colour(5).lab();
        let distance = (0..3).map(|n| (lab[n] - expected[n]).powi(2)).sum::<f32>().sqrt();
        assert!(distance < 2.0, "{toned} for {:?}", row.0);
        let is_grey = |Colour([red, green, blue])| red == green && green == blue;
        assert!(is_grey(toned) || !is_grey(row.colour(0)), "{toned} for {:?}", row.0);
    }
    let untouched = filtered(pipeline, &Look::of(Tone { strength: 0.0, ..Tone::default() }), &rows);
    assert_eq!(untouched, rows.iter().map(|row| row.colour(0)).collect::<Vec<_>>());
}

fn palette_picks_the_nearest_and_keeps_alpha(pipeline: &mut RenderPipeline) {
    let palette = rows("palette");
    let rows = rows("palette-nearest");
    for (metric, column) in [(Metric::Rgb, 3), (Metric::Lab, 4)] {
        let look = Look::of(Matching { metric, ..Matching::default() });
        for (row, matched) in rows.iter().zip(filtered(pipeline, &look, &rows)) {
            let [nearest] = row.numbers::<usize, 1>(column);
            assert_eq!(matched, palette[nearest].colour(1), "{metric:?} {:?}", row.0);
        }
    }
}

/// The source is also cut into tiles of 4 by 4, where the pipeline has tiles.
fn bilinear_matches_with_both_borders(pipeline: &mut RenderPipeline) {
    let pixels: Vec<Rgba> = rows("bilinear-source").iter().map(|row| row.numbers(2)).collect();
    let rows = rows("bilinear");
    let size = [rows.len() as u32, 1];
    let remap = Arc::new(Remap { size, points: rows.iter().map(|row| row.numbers(1)).collect() });
    for (longest_side, border, column) in [
        (512, Border::Transparent, 3),
        (512, Border::Wrap, 7),
        (4, Border::Transparent, 3),
        (4, Border::Wrap, 7),
    ] {
        let look = Look::of(Warp { remap: Some(remap.clone()), border, ..Warp::default() });
        let mut plan =
            look.plan_for_photo(&Arc::new(Image { size: [12, 8], pixels: pixels.clone() }), size, 0.0);
        // The table is of the sampler alone, without the step before it.
        let PassHead::Resample(mapping) = &mut plan.passes[0].head else { panic!() };
        mapping.is_premultiplied = false;
        pipeline.tile_photos(longest_side);
        let picture = Frame::image_of(|frame| pipeline.draw_plan(plan, 0, frame)).unwrap();
        for (row, pixel) in rows.iter().zip(picture.pixels) {
            assert!(
                difference(pixel, row.numbers(column).map(saturate::byte)) <= 1,
                "{pixel:?} for {:?}",
                row.0
            );
        }
    }
}

/// `inverse` gives each point's place on the map, from -0.5 to 0.5, if it is on it.
fn assert_projections(inverse: impl Fn(Shape, [f32; 4], &[[f32; 2]]) -> Vec<Option<[f32; 2]>>) {
    let rows = rows("projections");
    let groups: Vec<&[CsvRow]> = rows.chunk_by(|a, b| a.0[0] == b.0[0]).collect();
    assert_eq!(groups.len(), 10);
    for rows in groups {
        let shape = *Shape::ALL.iter().find(|shape| shape.name() == rows[0].0[0].replace('_', "-")).unwrap();
        let parameters = Warp::of_shape(shape).parameters([1.0; 2], 0.0, 0.0);
        let points: Vec<_> = rows.iter().map(|row| row.numbers::<f32, 2>(4)).map(|[x, y]| [x, -y]).collect();
        for (row, found) in rows.iter().zip(inverse(shape, parameters, &points)) {
            assert_eq!(found.is_none(), row.0[6].is_empty(), "{:?}", row.0);
            let Some([across, down]) = found else { continue };
            let found = [across * TAU, down * -PI].map(f32::to_degrees);
            let expected = row.numbers::<f32, 2>(6);
            let tolerance = if shape == Shape::Robinson { 0.3 } else { 0.01 };
            assert!((0..2).all(|n| (found[n] - expected[n]).abs() < tolerance), "{found:?} for {:?}", row.0);
        }
    }
}

#[test]
fn projections_match() {
    assert_projections(|shape, parameters, points| {
        let mapping = |point: &[f32; 2]| Mapping {
            origin: point.map(|along| -1e4 * along),
            pixel: 1e-4,
            ..Mapping::identity([1, 1])
        };
        points
            .iter()
            .map(|point| source_point(&Mapping { shape, parameters, ..mapping(point) }, [0.0; 2]))
            .collect()
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_projections_match() {
    assert_projections(|shape, parameters, points| {
        let inputs: Vec<_> = points.iter().map(|&[x, y]| [x, y, shape as u32 as f32, 0.0]).collect();
        let expression = "0; WarpSpot spot = warp(given.z, parameters, given.x, given.y); \
            values[place.x] = (float4)(spot.point, spot.margin, 0)";
        on_device(expression, parameters, &inputs)
            .iter()
            .map(|&[x, y, margin, _]| (margin > 0.0).then_some([x, y]))
            .collect()
    });
}

fn assert_saturation(convert: impl Fn(&[f32]) -> Vec<u8>) {
    let mut rows = rows("saturate");
    rows.retain(|row| row.0[0] == "float" && row.0[3] == "uchar");
    let values: Vec<f32> = rows.iter().map(|row| row.float_from_bits(2)).collect();
    assert_eq!(convert(&values), rows.iter().map(|row| row.numbers::<u8, 1>(5)[0]).collect::<Vec<_>>());
}

/// A grid sends each float of the table through the sampler, over a photo whose red is its column.
fn places_round_down_and_saturate(pipeline: &mut RenderPipeline) {
    let mut rows = rows("saturate");
    rows.retain(|row| row.0[0] == "float" && row.0[3] == "int");
    let places = rows.iter().map(|row| {
        let [rounded_down] = row.numbers::<i32, 1>(7);
        (row.float_from_bits(2), rounded_down)
    });
    // A grid counts from the centres of pixels, and the least fractions do not survive that half.
    let places: Vec<_> = places.filter(|(place, _)| place.is_nan() || place.abs() > 1e-3).collect();
    assert!(places.len() > 50);
    let ramp = photo([256, 1], |x, _| [x as u8, 0, 0, 255]);
    let size = [places.len() as u32, 1];
    let remap =
        Arc::new(Remap { size, points: places.iter().map(|(place, _)| [place - 0.5, 0.0]).collect() });
    for border in [Border::Transparent, Border::Clamp] {
        let look = Look::of(Warp {
            remap: Some(remap.clone()),
            sampling: Sampling::Nearest,
            border,
            ..Warp::default()
        });
        let picture = pipeline.filter(&look, &ramp, size, 0.0).unwrap();
        for (&(place, column), found) in places.iter().zip(picture.pixels) {
            let is_shown = place.is_finite() && (border == Border::Clamp || (0..256).contains(&column));
            let wanted = if is_shown { [column.clamp(0, 255) as u8, 0, 0, 255] } else { [0; 4] };
            assert_eq!(found, wanted, "{place} with {border:?}");
        }
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_blends_round_to_the_nearest_and_stay_within_a_byte() {
    let ends = [[0.0, 255.0], [255.0, 0.0], [255.0, 255.0], [3.0, 200.0]];
    let shares = |[from, to]: [f32; 2]| (0..=256u16).map(move |share| [from, to, share.into(), 0.0]);
    let inputs: Vec<[f32; 4]> = ends.into_iter().flat_map(shares).collect();
    let blend = "convert_float4(blend(convert_uint4(given.xxxx), convert_uint4(given.yyyy), (uint)given.z))";
    for (&[from, to, share, _], found) in inputs.iter().zip(on_device(blend, [0.0; 4], &inputs)) {
        assert_eq!(found, [(from + (to - from) * share / 256.0).round(); 4], "{from} to {to} by {share}");
    }
}

#[test]
fn floats_saturate_to_bytes() {
    assert_saturation(|values| values.iter().copied().map(saturate::byte).collect());
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_floats_saturate_to_bytes() {
    assert_saturation(|values| {
        let inputs: Vec<_> = values.iter().map(|&value| [value; 4]).collect();
        on_device("convert_float4(to_bytes(given))", [0.0; 4], &inputs)
            .iter()
            .map(|bytes| bytes[0] as u8)
            .collect()
    });
}
