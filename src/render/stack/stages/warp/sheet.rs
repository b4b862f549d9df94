//! The flat picture of the cells that the first warp reads. It holds all that the warp can show.

use std::f64::consts::TAU;

use super::mapping::{Mapping, WarpMappings};
use super::placing::{Pose, bend, fitting, over_canvas, slide_of, wrap};
use super::settings::Warp;
use crate::picture::{Image, Place, Size, Viewport, pixel_count};
use crate::render::stack::choice::{Border, Shape};

/// The most pixels that a warp's source has, as a multiple of the output's.
const SOURCE_BUDGET: f64 = 6.0;
/// Every OpenCL device holds an image with sides this long.
const SAFE_SIDE: f64 = 8192.0;

/// The sheet that a warp of `view` needs, and the mappings onto it. `grid` is a bounded grid's start and end.
pub fn sheet_for(
    warp: &Warp,
    view: &Viewport,
    grid: Option<[[i64; 2]; 2]>,
    seconds: f64,
) -> (Viewport, WarpMappings) {
    let turn = warp.turn(seconds);
    let mut warped = over_canvas(warp, canvas_of(view), Pose::turned(turn));
    let sheet = match (warp.active_shape(), grid) {
        // A coordinate grid reads the view itself.
        (None, _) => {
            warped.source = view.size;
            *view
        }
        (Some(shape), _) if shape.is_flat() => {
            let (sheet, density) = flat_sheet(warp, view, turn);
            bend(&mut warped, sheet.size, [density; 2]);
            warped.borders = [Border::Clamp; 2];
            sheet
        }
        (Some(_), Some(grid)) => wrap_grid(warp, view, grid, turn, &mut warped),
        // On the endless plane, the cells in view are the map.
        (Some(shape), None) => {
            let cells = view.size.map(|side| f64::from(side) / view.zoom);
            let sheet = map_sheet(view.centre, cells, map_pixels(&warped, view.size));
            let sheet = Viewport { tiling: view.tiling, ..sheet };
            wrap(&mut warped, sheet.size, slide_of(shape, turn));
            sheet
        }
    };
    let place_in_view = |pixel: [f64; 2]| {
        let places = sheet.places(pixel);
        view.pixel_of(places.map(|place| place.cell), places.map(|place| place.fraction))
    };
    let mut flat = fitting(sheet.size, canvas_of(&sheet).map(place_in_view), warp.sampling);
    flat.is_premultiplied = false;
    (sheet, WarpMappings { warped, flat })
}

/// The top-left and bottom-right corners of a view, in pixels.
fn canvas_of(view: &Viewport) -> [[f64; 2]; 2] {
    [[0.0; 2], view.size.map(f64::from)]
}

/// Makes `mapping` wrap a whole bounded grid around the warp's shape, and returns the sheet that holds the grid. The
/// view's zoom magnifies the shape, and its pan turns it.
fn wrap_grid(
    warp: &Warp,
    view: &Viewport,
    [start, end]: [[i64; 2]; 2],
    turn: f64,
    mapping: &mut Mapping,
) -> Viewport {
    let fitted = Viewport::fitted(view.size, start, end, Viewport::CLOSEST_ZOOM);
    let magnification = (view.zoom / fitted.zoom).clamp(1.0 / 64.0, 1024.0);
    // The pan is measured on the shape's plane, so that the surface keeps up with a drag.
    let pixel = f64::from(mapping.pixel) / magnification;
    let pan = [0, 1].map(|axis| view.centre[axis].minus(fitted.centre[axis]) * view.zoom * pixel);
    *mapping = over_canvas(warp, canvas_of(view), Pose { magnification, turn, lean: -pan[1] % TAU });
    let mut slide = slide_of(warp.shape, turn);
    slide[0] += pan[0] / TAU;
    match warp.shape {
        // A pan up or down has already leaned the globe.
        Shape::Globe => {}
        Shape::Torus | Shape::Tunnel => slide[1] += pan[1] / 2.0,
        _ => mapping.origin[1] -= (pan[1] / pixel) as f32,
    }
    let cells = [0, 1].map(|axis| (end[axis] - start[axis]) as f64);
    let sheet = map_sheet(fitted.centre, cells, map_pixels(mapping, view.size));
    wrap(mapping, sheet.size, slide);
    sheet
}

/// The view, enlarged to all that a flat warp can show of it, and its pixels to an output pixel.
fn flat_sheet(warp: &Warp, view: &Viewport, turn: f64) -> (Viewport, f64) {
    let [width, height] = view.size.map(f64::from);
    let diagonal = width.hypot(height);
    let sin = turn.sin().abs();
    let cos = turn.cos().abs();
    let reach = match warp.shape {
        // A sheet that changed its size as it spun would lose the trails at its edges.
        Shape::Rotate if warp.spin != 0.0 => [diagonal; 2],
        Shape::Rotate => [width * cos + height * sin, width * sin + height * cos],
        Shape::Swirl => {
            [width, height].map(|side| side.max(diagonal.min(f64::from(warp.radius) * width.min(height))))
        }
        _ => [width, height],
    };
    // A strong fisheye magnifies its middle, which a denser sheet keeps sharp.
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

/// Enough pixels for a map to be sharp at its equator, within a budget.
fn map_pixels(mapping: &Mapping, output: Size) -> f64 {
    let equator = TAU / f64::from(mapping.pixel);
    (equator * equator / 2.0).min(most_source_pixels(output) / 4.0)
}

/// A view of exactly so many cells, in about so many pixels.
fn map_sheet(centre: [Place; 2], cells: [f64; 2], pixels: f64) -> Viewport {
    let longest = cells[0].max(cells[1]);
    let zoom = (pixels / (cells[0] * cells[1])).sqrt().min(SAFE_SIDE / longest);
    // Whole pixels make cells of equal size.
    let zoom = if zoom >= 2.0 { zoom.floor() } else { (zoom * longest).round().max(1.0) / longest };
    let size = cells.map(|cells| (cells * zoom).round().max(1.0) as u32);
    Viewport { size, centre, zoom: zoom.max(Viewport::FARTHEST_ZOOM), tiling: Default::default() }
}
