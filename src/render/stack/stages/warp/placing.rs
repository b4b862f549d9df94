//! Lays a warp over a picture.

use std::f64::consts::TAU;

use super::mapping::{self, Mapping};
use super::settings::Warp;
use crate::picture::{Image, Rgba, Size};
use crate::render::stack::choice::{Border, Sampling, Shape};

/// The share of the picture that a globe or a map fills, as `Viewport::fitted` leaves it.
const FILL: f64 = 0.96;

/// How a shape is held, beyond what the warp's settings say.
pub(super) struct Pose {
    pub magnification: f64,
    /// How far it has turned, in radians.
    pub turn: f64,
    /// What is added to a globe's tilt, in radians.
    pub lean: f64,
}

impl Pose {
    pub fn turned(turn: f64) -> Self {
        Self { magnification: 1.0, turn, lean: 0.0 }
    }
}

/// A mapping with its plane laid over a canvas, from `start` to `end` in output pixels. `bend` or `wrap` then gives
/// it a source.
pub(super) fn over_canvas(warp: &Warp, [start, end]: [[f64; 2]; 2], pose: Pose) -> Mapping {
    let Pose { magnification, turn, lean } = pose;
    let half = [0, 1].map(|axis| (end[axis] - start[axis]) / 2.0);
    // Output pixels to one unit of the plane.
    let mut unit = half[0].min(half[1]);
    // How far below the plane's origin the middle of the shape is.
    let mut drop = 0.0;
    let mut mapping = Mapping::identity([1, 1]);
    if let Some(shape) = warp.active_shape() {
        mapping.shape = shape;
        mapping.parameters = warp.parameters(half.map(|half| (half / unit) as f32), turn as f32, lean as f32);
        if let Some((extent, middle)) = mapping::extent(shape) {
            unit = FILL * (half[0] / f64::from(extent[0])).min(half[1] / f64::from(extent[1]));
            drop = f64::from(middle);
        }
        if !shape.is_flat() {
            unit *= magnification * f64::from(warp.scale);
        }
    }
    Mapping {
        remap: warp.remap.clone(),
        canvas: [start[0], start[1], end[0], end[1]].map(|side| side as f32),
        origin: [start[0] + half[0] - 0.5, start[1] + half[1] - 0.5 - drop * unit].map(|along| along as f32),
        pixel: (1.0 / unit) as f32,
        sampling: warp.sampling,
        borders: [warp.border; 2],
        ..mapping
    }
}

/// Centres the plane on the source, with `density` source pixels to an output pixel.
pub(super) fn bend(mapping: &mut Mapping, source: Size, density: [f64; 2]) {
    mapping.source = source;
    if mapping.remap.is_none() {
        mapping.gain = density.map(|density| density as f32 / mapping.pixel);
        mapping.offset = source.map(|side| side as f32 / 2.0 - 0.5);
    }
}

/// Wraps the whole source around the shape, slid along by a share of its width and height.
pub(super) fn wrap(mapping: &mut Mapping, source: Size, slide: [f64; 2]) {
    let is_endless = matches!(mapping.shape, Shape::Torus | Shape::Tunnel);
    mapping.source = source;
    mapping.borders = [Border::Wrap, if is_endless { Border::Wrap } else { Border::Clamp }];
    mapping.gain = source.map(|side| side as f32);
    mapping.offset = [0, 1].map(|axis| ((slide[axis] % 1.0 + 0.5) * f64::from(source[axis]) - 0.5) as f32);
}

/// How turning a shape slides its map. A tunnel is also flown through.
pub(super) fn slide_of(shape: Shape, turn: f64) -> [f64; 2] {
    [-turn / TAU, if shape == Shape::Tunnel { 4.0 * turn / TAU } else { 0.0 }]
}

/// Stretches a whole source over `canvas`, which is a start and an end in output pixels.
pub fn fitting(source: Size, canvas: [[f64; 2]; 2], sampling: Sampling) -> Mapping {
    let plain = Warp { shape: Shape::Rotate, border: Border::Clamp, sampling, ..Warp::default() };
    let mut mapping = over_canvas(&plain, canvas, Pose::turned(0.0));
    mapping.is_premultiplied = sampling != Sampling::Nearest;
    let [start, end] = canvas;
    let density = [0, 1].map(|axis| f64::from(source[axis]) / (end[axis] - start[axis]));
    bend(&mut mapping, source, density);
    mapping
}

/// Stretches a whole source over a whole output.
pub fn resizing(source: Size, output: Size, sampling: Sampling) -> Mapping {
    if source == output {
        Mapping::identity(source)
    } else {
        fitting(source, [[0.0; 2], output.map(f64::from)], sampling)
    }
}

/// The warp of a source that ends at its edges: a photo, or the picture of an earlier warp.
pub(super) fn of_picture(
    warp: &Warp,
    source: Size,
    output: Size,
    turn: f64,
    photo: Option<&Image>,
) -> Mapping {
    let mut mapping = over_canvas(warp, [[0.0; 2], output.map(f64::from)], Pose::turned(turn));
    mapping.is_premultiplied = photo.is_some() && warp.sampling != Sampling::Nearest;
    match warp.active_shape() {
        Some(shape) if !shape.is_flat() => wrap(&mut mapping, source, slide_of(shape, turn)),
        shape => {
            let scale = if shape.is_some() { f64::from(warp.scale) } else { 1.0 };
            let density = [0, 1].map(|axis| f64::from(source[axis]) / f64::from(output[axis]) / scale);
            bend(&mut mapping, source, density);
        }
    }
    let Some((photo, shape)) = photo.zip(warp.active_shape()) else { return mapping };
    if shape == Shape::Globe {
        let width = photo.size[0] as usize;
        let top_row = &photo.pixels[..width];
        let bottom_row = &photo.pixels[photo.pixels.len() - width..];
        mapping.caps = [mean(top_row), mean(bottom_row)];
    }
    let joined_axes = match shape {
        Shape::Torus | Shape::Tunnel => 2,
        Shape::Globe | Shape::LittlePlanet => 1,
        _ => 0,
    };
    for axis in (0..joined_axes).filter(|&axis| has_seam(photo, axis)) {
        // The far side is the near one in a mirror.
        mapping.borders[axis] = Border::Mirror;
        mapping.gain[axis] *= 2.0;
        mapping.offset[axis] = 2.0 * (mapping.offset[axis] + 0.5) - source[axis] as f32 / 2.0 - 0.5;
    }
    mapping
}

/// The mean of these pixels, with each colour multiplied by its alpha.
fn mean(pixels: &[Rgba]) -> [f32; 4] {
    let weight = |pixel: &Rgba, number: usize| if number < 3 { f32::from(pixel[3]) / 255.0 } else { 1.0 };
    [0, 1, 2, 3].map(|number| {
        pixels.iter().map(|pixel| f32::from(pixel[number]) * weight(pixel, number)).sum::<f32>()
            / pixels.len() as f32
    })
}

/// Whether a photo's last edge along an axis fails to run on into its first. That of a map or a panorama does run on.
fn has_seam(photo: &Image, axis: usize) -> bool {
    let strides = [1, photo.size[0] as usize];
    let last = photo.size[axis] as usize - 1;
    let edge_length = photo.size[1 - axis] as usize;
    let pixel = |line: usize, along: usize| photo.pixels[line * strides[axis] + along * strides[1 - axis]];
    let difference = |from: usize, to: usize| -> u64 {
        let channels =
            (0..edge_length).flat_map(|along| pixel(from, along).into_iter().zip(pixel(to, along)));
        channels.map(|(first, second)| u64::from(first.abs_diff(second))).sum()
    };
    let across_edges = difference(last, 0);
    let inside_edges = difference(0, last.min(1)) + difference(last.saturating_sub(1), last);
    let slack = 4 * edge_length as u64;
    across_edges > inside_edges + slack
}
