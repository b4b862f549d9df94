//! How a universe is cut into patches, and where each patch finds the cells around it.

use crate::engine::compile::PlaneCoding;
use crate::life::{Point, Rect, Rule, TILE, Tile, Topology};

/// The geometry of the patches of one universe. It holds no cells.
///
/// A patch is a square of tiles, named by its place: its column and row among the patches. Its window is all that
/// its cells can see, which is the patch with a margin of the rule's range.
#[derive(Clone, Copy)]
pub struct PatchLayout {
    topology: Topology,
    /// The cells of the universe. Places are counted from its top-left corner.
    pub extent: Rect,
    pub range: i64,
    /// Tiles along a patch's side: enough that a long range does not swamp the patch with its surroundings.
    pub tiles_per_side: usize,
    /// The planes of the rule's coding. Those of one tile lie together in memory.
    pub planes: usize,
    pub seen_planes: usize,
    /// How many patches would cover the whole extent.
    pub patches_in_all: f64,
}

/// A rectangle of cells that goes from one tile into one column of a patch's window.
#[derive(Clone, Copy)]
pub struct WindowPiece {
    /// The patch that the cells come from.
    pub place: Point,
    /// That patch's slot, while it exists.
    pub slot: Option<u32>,
    /// The tile within that patch.
    pub tile: u16,
    /// The rectangle's top-left cell within that tile.
    pub from: [u8; 2],
    /// Where that cell goes, counted from the top-left cell of the patch whose window it is.
    pub to: [i16; 2],
    pub size: [u8; 2],
}

impl WindowPiece {
    #[inline]
    pub fn meets(&self, area: Rect) -> bool {
        let [x, y] = self.to.map(i64::from);
        let [width, height] = self.size.map(i64::from);
        area.intersection(Rect::new(x, y, width, height)).is_some()
    }
}

impl PatchLayout {
    pub fn of(rule: &Rule, coding: &PlaneCoding) -> Self {
        let topology = rule.topology;
        let range = rule.transition.range();
        let planes = coding.planes();
        let seen_planes = coding.seen;
        let extent = topology.extent();
        let tiles_per_side = range.div_ceil(32).max(range.min(2)) as usize;
        let layout = Self {
            topology,
            extent,
            range: range.into(),
            tiles_per_side,
            planes,
            seen_planes,
            patches_in_all: 0.0,
        };
        Self { patches_in_all: layout.patches_under(extent).area(), ..layout }
    }

    pub fn side(&self) -> i64 {
        TILE * self.tiles_per_side as i64
    }

    pub fn tiles_per_plane(&self) -> usize {
        self.tiles_per_side * self.tiles_per_side
    }

    /// About how much memory a patch takes, with its two generations and its pieces.
    pub fn bytes_per_patch(&self) -> f64 {
        (self.tiles_per_plane() * (2 * self.planes * size_of::<Tile>() + 20 * size_of::<WindowPiece>()))
            as f64
    }

    /// A window is columns of words, each from the top. This many lie to each side of the patch's own.
    pub fn margin_columns(&self) -> usize {
        (self.range / TILE + 1) as usize
    }

    pub fn window_columns(&self) -> usize {
        self.tiles_per_side + 2 * self.margin_columns()
    }

    /// The rows of a window above the patch's own, and also below them. They make whole vectors.
    pub fn margin_rows(&self) -> usize {
        (self.range as usize).next_multiple_of(8)
    }

    pub fn window_rows(&self) -> usize {
        self.side() as usize + 2 * self.margin_rows()
    }

    pub fn area_of(&self, place: Point) -> Rect {
        let side = self.side();
        Rect::new(self.extent.left + place.x * side, self.extent.top + place.y * side, side, side)
    }

    /// A tile's top-left cell, counted from its patch's.
    pub fn tile_corner(&self, tile: usize) -> Point {
        Point::new(TILE * (tile % self.tiles_per_side) as i64, TILE * (tile / self.tiles_per_side) as i64)
    }

    /// The patch that holds a cell of the universe, and the tile within it.
    pub fn locate(&self, cell: Point) -> (Point, usize) {
        let x = (cell.x - self.extent.left) / TILE;
        let y = (cell.y - self.extent.top) / TILE;
        let tiles = self.tiles_per_side as i64;
        (Point::new(x / tiles, y / tiles), (y % tiles * tiles + x % tiles) as usize)
    }

    /// The places of the patches that meet an area that lies within the universe.
    pub fn patches_under(&self, area: Rect) -> Rect {
        let (first, _) = self.locate(area.corner());
        let (last, _) = self.locate(Point::new(area.right - 1, area.bottom - 1));
        Rect::spanning(first, last)
    }

    /// The top-left cells of the tiles under an area that lies within the universe.
    pub fn tiles_under(&self, area: Rect) -> impl Iterator<Item = Point> + use<> {
        let left = area.left - (area.left - self.extent.left) % TILE;
        let top = area.top - (area.top - self.extent.top) % TILE;
        let starts = |from: i64, to: i64| (from..to).step_by(TILE as usize);
        starts(top, area.bottom).flat_map(move |y| starts(left, area.right).map(move |x| Point::new(x, y)))
    }

    /// All that a patch's cells can see, its own cells included, with the edges joined as the grid has them.
    pub fn pieces(&self, place: Point) -> Vec<WindowPiece> {
        let patch = self.area_of(place);
        let extent = self.extent;
        let mut uncovered = Vec::new();
        if let Some(inside) = patch.intersection(extent) {
            uncovered.push(inside.grown(self.range));
        }
        let mut pieces = Vec::with_capacity(9);
        while let Some(area) = uncovered.pop() {
            let corner = area.corner();
            let source = self.topology.cell_seen_at(area.corner());
            // Up to the next edge of the grid, of the source's tile, or of the window's column.
            let to_edge = |at: i64, edges: [i64; 2]| {
                edges.into_iter().find(|&edge| edge > at).map_or(TILE, |edge| edge - at)
            };
            let mut width = area.width().min(to_edge(corner.x, [extent.left, extent.right]));
            let mut height = area.height().min(to_edge(corner.y, [extent.top, extent.bottom]));
            if let Some(source) = source {
                let from = [(source.x - extent.left) % TILE, (source.y - extent.top) % TILE];
                let to = [corner.x - patch.left, corner.y - patch.top];
                // Cells that are seen across a twisted edge may be mirrored, so they are taken one at a time.
                let most = if self.topology.is_twisted() && source != corner { 1 } else { TILE };
                width = width
                    .min(most)
                    .min(extent.right - source.x)
                    .min(TILE - from[0].max(to[0].rem_euclid(TILE)));
                height = height.min(most).min(extent.bottom - source.y).min(TILE - from[1]);
                let (place, tile) = self.locate(source);
                let from = from.map(|at| at as u8);
                let to = to.map(|at| at as i16);
                let size = [width as u8, height as u8];
                pieces.push(WindowPiece { place, slot: None, tile: tile as u16, from, to, size });
            }
            let beside = Rect { left: area.left + width, bottom: area.top + height, ..area };
            let below = Rect { top: area.top + height, ..area };
            for rest in [below, beside] {
                if rest.area() > 0.0 {
                    uncovered.push(rest);
                }
            }
        }
        pieces
    }
}
