//! The plan for cells that are not plain tiles. A pixel looks at the four cells around it. Lengths are in cells.

use super::stack::{CellShape, CellStyle};
use crate::picture::Viewport;

/// Shapes grow out of plain tiles between these zooms, so that nothing pops.
const SHAPED_ZOOMS: [f64; 2] = [2.5, 5.0];

#[derive(Clone, Copy)]
pub struct Outline {
    /// The cosine and sine of the angle between two sides' normals, the tangent of half of it, and the zoom.
    pub lattice: [f32; 4],
    /// From the centre to where a corner's rounding begins, that rounding's radius, and the grid lines' strength.
    pub tile: [f32; 4],
    /// Each live cell adds a bell to a field. These are one over its squared reach, and the level of the outline,
    /// which is 0 for a tile.
    pub blob: [f32; 2],
}

impl Outline {
    /// `None` where plain tiles are drawn.
    pub fn new(
        CellStyle { shape, gap, .. }: &CellStyle,
        sheet: &Viewport,
        line_strength: f32,
    ) -> Option<Self> {
        let growth = ((sheet.zoom - SHAPED_ZOOMS[0]) / (SHAPED_ZOOMS[1] - SHAPED_ZOOMS[0])).min(1.0) as f32;
        if growth <= 0.0 || (*shape == CellShape::Square && *gap == 0.0) {
            return None;
        }
        let (gap, zoom) = (gap * growth, sheet.zoom as f32);
        let angle = if sheet.is_hexagonal { 60f32 } else { 90.0 }.to_radians();
        let roundness = match shape {
            CellShape::Rounded => 0.5,
            CellShape::Dot => 1.0,
            CellShape::Square | CellShape::Blob => 0.0,
        };
        // Tiles that touch overlap by half a pixel, or a seam would show between them.
        let overlap = if *shape == CellShape::Dot { 1.0 - growth } else { 1.0 } * (0.5 / zoom - gap).max(0.0);
        let half = 0.5 - gap / 2.0 + overlap;
        let radius = half * roundness * growth;
        // A bell must not reach past the four cells. With no gap, diagonal neighbours just join.
        let (reach, lone_radius) = if sheet.is_hexagonal { (angle.sin(), 0.5) } else { (1.0, 0.58) };
        let level = (1.0 - (lone_radius * (1.0 - gap) / reach).powi(2)).powi(2);
        Some(Self {
            lattice: [angle.cos().max(0.0), angle.sin(), (angle / 2.0).tan(), zoom],
            tile: [half - radius, radius, line_strength, 0.0],
            blob: [1.0 / (reach * reach), if *shape == CellShape::Blob { level } else { 0.0 }],
        })
    }
}
