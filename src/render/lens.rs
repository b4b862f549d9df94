//! The geometry of one picture: which cells are needed, and where they land.

use std::f64::consts::TAU;

use super::look::Warp;
use super::mapping::{self, Mapping};
use super::{Border, Look, Sampling, Shape, cpu};
use crate::picture::{Blocks, Image, Place, Size, Viewport, pixel_count};

/// The share of the picture that a globe or a map fills, as `Viewport::fitted` leaves it.
const FILL: f64 = 0.96;
/// The most pixels that a warp's source has, as a multiple of the output's.
const SOURCE_BUDGET: f64 = 6.0;
/// Every OpenCL device holds an image with sides this long.
const SAFE_SIDE: f64 = 8192.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Unbounded,
    /// The cells from `start` up to `end`.
    Grid {
        start: [i64; 2],
        end: [i64; 2],
    },
    /// The same, with two edges too far off to wrap around a shape.
    Tube {
        start: [i64; 2],
        end: [i64; 2],
    },
    /// A plane whose cell (x, y) is the photo's pixel (x, y).
    Photo(Size),
}

#[derive(Clone, Debug)]
pub struct Lens {
    pub(super) size: Size,
    pub(super) subject: Subject,
    /// The flat picture of the cells. With a mapping, it is the source.
    pub(super) sheet: Viewport,
    /// Always there for a photo, and in terms of its full size.
    pub(super) mapping: Option<Mapping>,
    /// How many columns on the left show a photo as it was, and how.
    pub(super) before: Option<(u32, Mapping)>,
    pub(super) has_dying_cells: bool,
}

impl Lens {
    /// `seconds` drives the spin.
    pub fn new(look: &Look, view: &Viewport, subject: Subject, seconds: f64) -> Self {
        let turn = (f64::from(look.warp.angle) + f64::from(look.warp.spin) * seconds).to_radians() % TAU;
        let (sheet, mapping) = match subject {
            Subject::Photo(size) => {
                let canvas = [view.corner_of([0, 0]), view.corner_of(size.map(i64::from))];
                (*view, Some(of_photo(&look.warp, size, canvas, turn)))
            }
            _ if look.warp.on => {
                let (sheet, mapping) = of_cells(look, view, subject, turn);
                (sheet, Some(mapping))
            }
            _ => (*view, None),
        };
        Self { size: view.size, subject, sheet, mapping, before: None, has_dying_cells: false }
    }

    /// Under a rule with more than two states, those take the place of trails.
    pub fn with_dying_cells(self, has_dying_cells: bool) -> Self {
        Self { has_dying_cells, ..self }
    }

    /// Stretches all of a photo over the output.
    pub fn whole_photo(look: &Look, photo: Size, output: Size) -> Self {
        let turn = f64::from(look.warp.angle).to_radians();
        let mapping = if photo == output && !look.warp.on {
            Mapping::identity(photo)
        } else {
            of_photo(&look.warp, photo, [[0.0; 2], output.map(f64::from)], turn)
        };
        let (subject, sheet) = (Subject::Photo(photo), Viewport::new(output));
        Self { size: output, subject, sheet, mapping: Some(mapping), before: None, has_dying_cells: false }
    }

    /// Shows a photo as it was, in this share of the output's width from the left.
    pub fn split(mut self, share: f32) -> Self {
        if let (Subject::Photo(size), Some(after)) = (self.subject, &self.mapping) {
            let canvas = [self.sheet.corner_of([0, 0]), self.sheet.corner_of(size.map(i64::from))];
            let before = of_photo(&Warp { sampling: after.sampling, ..Warp::default() }, size, canvas, 0.0);
            self.before = Some(((share.clamp(0.0, 1.0) * self.size[0] as f32).round() as u32, before));
        }
        self
    }

    /// What the engine must survey.
    pub fn blocks(&self) -> Blocks {
        Blocks::of(&self.sheet)
    }

    /// The cell under a position, in pixels from the output's top-left corner. None off the map.
    pub fn cell_at(&self, pixel: [f64; 2]) -> Option<[i64; 2]> {
        let Some(mapping) = &self.mapping else { return Some(self.sheet.cell_at(pixel)) };
        let point = cpu::source_point(mapping, pixel.map(|along| along as f32 - 0.5))?;
        let inside = |axis: usize| {
            let (along, side) = (f64::from(point[axis]) + 0.5, f64::from(mapping.source[axis]));
            let brought_in = match mapping.borders[axis] {
                Border::Transparent => Some(along).filter(|along| (0.0..side).contains(along))?,
                Border::Clamp => along,
                Border::Wrap => along.rem_euclid(side),
                Border::Mirror => side - (along.rem_euclid(2.0 * side) - side).abs(),
            };
            Some(brought_in.clamp(0.0, side - 1e-3))
        };
        let point = [inside(0)?, inside(1)?];
        Some(match self.subject {
            Subject::Photo(_) => point.map(|along| along as i64),
            _ => self.sheet.cell_at(point),
        })
    }
}

/// A mapping with its plane laid over `canvas`, whose source is still to be chosen.
fn over_canvas(
    warp: &Warp,
    [start, end]: [[f64; 2]; 2],
    magnification: f64,
    turn: f64,
    lean: f64,
) -> Mapping {
    let half = [0, 1].map(|axis| (end[axis] - start[axis]) / 2.0);
    let (mut unit, mut drop) = (half[0].min(half[1]), 0.0);
    let mut mapping = Mapping::identity([1, 1]);
    if let Some(shape) = warp.active_shape() {
        mapping.shape = shape;
        mapping.parameters =
            mapping::parameters(warp, half.map(|half| (half / unit) as f32), turn as f32, lean as f32);
        if let Some((extent, middle)) = mapping::extent(shape) {
            unit = FILL * (half[0] / f64::from(extent[0])).min(half[1] / f64::from(extent[1]));
            drop = f64::from(middle);
        }
        if !shape.is_flat() {
            unit *= magnification * f64::from(warp.scale);
        }
    }
    Mapping {
        remap: warp.active_remap().cloned(),
        canvas: [start[0], start[1], end[0], end[1]].map(|side| side as f32),
        origin: [start[0] + half[0] - 0.5, start[1] + half[1] - 0.5 - drop * unit].map(|along| along as f32),
        pixel: (1.0 / unit) as f32,
        sampling: warp.sampling,
        borders: [if warp.on { warp.border } else { Border::Clamp }; 2],
        ..mapping
    }
}

/// Centres the plane on the source, with `density` source pixels to an output pixel.
fn bend(mapping: &mut Mapping, source: Size, density: [f64; 2]) {
    mapping.source = source;
    if mapping.remap.is_none() {
        mapping.gain = density.map(|density| density as f32 / mapping.pixel);
        mapping.offset = source.map(|side| side as f32 / 2.0 - 0.5);
    }
}

/// Wraps the whole source around the shape, slid along by a share of its width and height.
fn wrap(mapping: &mut Mapping, source: Size, slide: [f64; 2]) {
    let is_endless = matches!(mapping.shape, Shape::Torus | Shape::Tunnel);
    mapping.source = source;
    mapping.borders = [Border::Wrap, if is_endless { Border::Wrap } else { Border::Clamp }];
    mapping.gain = source.map(|side| side as f32);
    mapping.offset = [0, 1].map(|axis| ((slide[axis] % 1.0 + 0.5) * f64::from(source[axis]) - 0.5) as f32);
}

/// How turning a shape slides its map. A tunnel is also flown through.
fn slide_of(shape: Shape, turn: f64) -> [f64; 2] {
    [-turn / TAU, if shape == Shape::Tunnel { 4.0 * turn / TAU } else { 0.0 }]
}

/// The warp belongs to the photo and not to the view, so that the window shows what an export holds.
fn of_photo(warp: &Warp, photo: Size, canvas: [[f64; 2]; 2], turn: f64) -> Mapping {
    let mut mapping = over_canvas(warp, canvas, 1.0, turn, 0.0);
    mapping.is_premultiplied = warp.sampling != Sampling::Nearest;
    match warp.active_shape() {
        Some(shape) if !shape.is_flat() => wrap(&mut mapping, photo, slide_of(shape, turn)),
        shape => {
            let scale = shape.map_or(1.0, |_| f64::from(warp.scale));
            let density = |axis: usize| f64::from(photo[axis]) / (canvas[1][axis] - canvas[0][axis]) / scale;
            bend(&mut mapping, photo, [0, 1].map(density));
        }
    }
    mapping
}

fn of_cells(look: &Look, view: &Viewport, subject: Subject, turn: f64) -> (Viewport, Mapping) {
    let (warp, canvas) = (&look.warp, [[0.0; 2], view.size.map(f64::from)]);
    let mut mapping = over_canvas(warp, canvas, 1.0, turn, 0.0);
    let sheet = match (warp.active_shape(), subject) {
        (None, _) => {
            mapping.source = view.size;
            *view
        }
        (Some(shape), _) if shape.is_flat() => {
            let (sheet, density) = flat_sheet(warp, view, turn);
            bend(&mut mapping, sheet.size, [density; 2]);
            mapping.borders = [Border::Clamp; 2];
            sheet
        }
        (Some(shape), Subject::Grid { start, end }) => {
            let fitted = Viewport::fitted(view.size, start, end, Viewport::CLOSEST_ZOOM);
            let magnification = (view.zoom / fitted.zoom).clamp(1.0 / 64.0, 1024.0);
            // The pan on the shape's plane, so that the surface keeps up with a drag.
            let pixel = f64::from(mapping.pixel) / magnification;
            let pan = [0, 1].map(|axis| view.centre[axis].minus(fitted.centre[axis]) * view.zoom * pixel);
            mapping = over_canvas(warp, canvas, magnification, turn, -pan[1] % TAU);
            let mut slide = slide_of(shape, turn);
            slide[0] += pan[0] / TAU;
            match shape {
                Shape::Globe => {}
                Shape::Torus | Shape::Tunnel => slide[1] += pan[1] / 2.0,
                _ => mapping.origin[1] -= (pan[1] / pixel) as f32,
            }
            let cells = [0, 1].map(|axis| (end[axis] - start[axis]) as f64);
            let sheet = map_sheet(fitted.centre, cells, map_pixels(&mapping, view.size));
            wrap(&mut mapping, sheet.size, slide);
            sheet
        }
        (Some(shape), _) => {
            let cells = view.size.map(|side| f64::from(side) / view.zoom);
            let sheet = map_sheet(view.centre, cells, map_pixels(&mapping, view.size));
            let sheet = Viewport { is_hexagonal: view.is_hexagonal, ..sheet };
            wrap(&mut mapping, sheet.size, slide_of(shape, turn));
            sheet
        }
    };
    mapping.backdrop = look.theme.outside().opaque().map(f32::from);
    let (air, outside) = (look.theme.air().channels(), mapping.backdrop);
    mapping.haze = [air[0] - outside[0], air[1] - outside[1], air[2] - outside[2], 0.0];
    (sheet, mapping)
}

/// The view, enlarged to all that a flat warp can show of it, and its pixels to an output pixel.
fn flat_sheet(warp: &Warp, view: &Viewport, turn: f64) -> (Viewport, f64) {
    let [width, height] = view.size.map(f64::from);
    let (diagonal, (sin, cos)) = (width.hypot(height), (turn.sin().abs(), turn.cos().abs()));
    let reach = match warp.shape {
        // A sheet that changed its size as it spun would lose the trails at its edges.
        Shape::Rotate if warp.spin != 0.0 => [diagonal; 2],
        Shape::Rotate => [width * cos + height * sin, width * sin + height * cos],
        Shape::Swirl => {
            [width, height].map(|side| side.max(diagonal.min(f64::from(warp.radius) * width.min(height))))
        }
        _ => [width, height],
    };
    let wanted = if warp.shape == Shape::Fisheye && warp.bulge > 0.45 { 1.5 } else { 1.0 };
    let room = (most_source_pixels(view.size) / (reach[0] * reach[1])).sqrt();
    let longest = SAFE_SIDE.max(width).max(height).min(f64::from(Image::LONGEST_SIDE));
    let density = room.min(longest / reach[0].max(reach[1])).min(wanted);
    let size = reach.map(|side| (side * density - 1e-6).ceil().max(1.0) as u32);
    let zoom = (view.zoom * f64::from(warp.scale) * density).max(Viewport::FARTHEST_ZOOM);
    (Viewport { size, zoom, ..*view }, density)
}

fn most_source_pixels(output: Size) -> f64 {
    (SOURCE_BUDGET * pixel_count(output) as f64).min(Image::MOST_PIXELS as f64)
}

/// Enough pixels for a map to be sharp at its equator.
fn map_pixels(mapping: &Mapping, output: Size) -> f64 {
    let equator = TAU / f64::from(mapping.pixel);
    (equator * equator / 2.0).min(most_source_pixels(output) / 2.0)
}

/// A view of exactly so many cells, in about so many pixels.
fn map_sheet(centre: [Place; 2], cells: [f64; 2], pixels: f64) -> Viewport {
    let longest = cells[0].max(cells[1]);
    let zoom = (pixels / (cells[0] * cells[1])).sqrt().min(SAFE_SIDE / longest);
    // Whole pixels make cells of equal size.
    let zoom = if zoom >= 2.0 { zoom.floor() } else { (zoom * longest).round().max(1.0) / longest };
    let size = cells.map(|cells| (cells * zoom).round().max(1.0) as u32);
    Viewport { size, centre, zoom: zoom.max(Viewport::FARTHEST_ZOOM), is_hexagonal: false }
}
