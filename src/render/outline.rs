//! The plan for cells that are not plain tiles. A pixel looks at the four cells around it. Lengths are in cells.

use super::stack::{CellShape, CellStyle};
use crate::picture::Viewport;

/// Shapes grow out of plain tiles between these zooms, so that nothing pops.
const SHAPED_ZOOMS: [f64; 2] = [2.5, 5.0];

/// The numbers that give a cell its shape: a tile with rounded corners, or a blob.
///
/// A dot is a tile that is all corners. For blobs, each live cell adds a bell to a field, and the outline runs where
/// that field has one level.
#[derive(Clone, Copy)]
pub struct CellOutline {
    /// The cosine of the angle between the normals of two neighbouring sides.
    pub cos: f32,
    /// The sine of that angle.
    pub sin: f32,
    /// The tangent of half that angle.
    pub half_tan: f32,
    /// Pixels to a cell.
    pub zoom: f32,
    /// From a tile's centre towards a side, as far as where the rounding of its corners begins.
    pub straight: f32,
    /// The radius of that rounding.
    pub radius: f32,
    /// The strength of the grid lines, from 0 to 1.
    pub line_strength: f32,
    /// The strength of every tenth line, which is drawn over those. It is 0 among hexagons.
    pub bold_strength: f32,
    /// One over the square of how far a bell reaches.
    pub inverse_square_reach: f32,
    /// The level of the field at a blob's outline. It is 0 for a tile.
    pub blob_level: f32,
}

impl CellOutline {
    /// `None` where plain tiles are drawn.
    pub fn new(
        CellStyle { shape, gap, .. }: &CellStyle,
        sheet: &Viewport,
        line_strength: f32,
        bold_strength: f32,
    ) -> Option<Self> {
        let [plain_zoom, shaped_zoom] = SHAPED_ZOOMS;
        let growth = ((sheet.zoom - plain_zoom) / (shaped_zoom - plain_zoom)).min(1.0) as f32;
        let are_triangles = matches!(sheet.tiling, crate::picture::Tiling::Triangles { .. });
        if growth <= 0.0 || are_triangles || (*shape == CellShape::Square && *gap == 0.0) {
            return None;
        }
        let gap = gap * growth;
        let zoom = sheet.zoom as f32;
        let degrees: f32 = if sheet.is_hexagonal() { 60.0 } else { 90.0 };
        let angle = degrees.to_radians();
        let roundness = match shape {
            CellShape::Rounded => 0.5,
            CellShape::Dot => 1.0,
            CellShape::Square | CellShape::Blob | CellShape::Liquid => 0.0,
        };
        // Tiles that touch overlap by half a pixel, or a seam would show between them.
        let touching = if *shape == CellShape::Dot { 1.0 - growth } else { 1.0 };
        let overlap = touching * (0.5 / zoom - gap).max(0.0);
        let half = 0.5 - gap / 2.0 + overlap;
        let radius = half * roundness * growth;
        // A bell must not reach past the four cells. With no gap, diagonal neighbours just join.
        let reach = if sheet.is_hexagonal() { angle.sin() } else { 1.0 };
        let lone_radius = if sheet.is_hexagonal() { 0.5 } else { 0.58 };
        let level = (1.0 - (lone_radius * (1.0 - gap) / reach).powi(2)).powi(2);
        Some(Self {
            cos: angle.cos().max(0.0),
            sin: angle.sin(),
            half_tan: (angle / 2.0).tan(),
            zoom,
            straight: half - radius,
            radius,
            line_strength,
            bold_strength,
            inverse_square_reach: 1.0 / (reach * reach),
            blob_level: if matches!(shape, CellShape::Blob | CellShape::Liquid) { level } else { 0.0 },
        })
    }
}
