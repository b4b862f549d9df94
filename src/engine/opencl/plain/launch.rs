//! The ways to cut a grid into work-groups, ranked by a rough model of the device.
//!
//! The model only has to put the best shape among the first few: the stepper then times those.

use super::program::STRIP_GROUP;
use crate::cl::Device;
use crate::engine::opencl::KernelDialect;

/// The most generations in a pass. After so many, the half chunk of halo is spoiled.
const MAX_DEPTH: usize = 64;

// The model's unit is one operation on a word in every lane of a compute unit.
const LANES: f64 = 64.0;
const OPERATIONS_PER_CHUNK: f64 = 32.0;
const EXCHANGE_COST: f64 = 24.0;
const BARRIER_COST: f64 = 100.0;
const LAUNCH_COST: f64 = 6000.0;
/// Reading and writing a tile costs about as much as this many generations.
const TRANSFER_GENERATIONS: f64 = 4.0;

/// Which kernel makes a pass, how the grid is cut up for it, and how many generations deep it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchShape {
    /// One of the `step_tiles` kernels.
    Tiles(TileLaunch),
    /// The `step_strips` kernel, with the grid cut into about so many groups.
    Strips { groups: usize, depth: usize },
}

/// A launch in which each work-group keeps one tile of the grid in its registers for `depth` generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileLaunch {
    /// The rows that one work-item holds: one of `tile_rows`.
    pub item_rows: usize,
    /// The work-items of a group, across and down.
    pub group: [usize; 2],
    pub depth: usize,
}

/// A grid's chunks a row, and its rows.
pub type GridExtent = [usize; 2];

impl LaunchShape {
    pub fn depth(self) -> usize {
        match self {
            Self::Tiles(tiles) => tiles.depth,
            Self::Strips { depth, .. } => depth,
        }
    }
}

impl TileLaunch {
    fn rows(self) -> usize {
        self.item_rows * self.group[1]
    }

    /// The groups across and down. They overlap by one chunk, and by the rows that the pass spoils.
    pub fn groups(self, [columns, height]: GridExtent) -> [usize; 2] {
        [columns.div_ceil(self.group[0] - 1), height.div_ceil(self.rows() - 2 * self.depth)]
    }

    pub fn operations_per_item(self) -> f64 {
        (self.item_rows * self.depth) as f64 * OPERATIONS_PER_CHUNK
    }

    pub fn local_bytes(self, dialect: KernelDialect) -> usize {
        let edges = if dialect == KernelDialect::Portable { 4 * self.item_rows } else { 0 };
        (64 + edges) * self.group[0] * self.group[1]
    }

    /// The modelled time of one generation.
    fn cost(self, extent: GridExtent, device: &Device) -> f64 {
        let [across, down] = self.groups(extent);
        let turns = (across * down).div_ceil(device.compute_units as usize) as f64;
        let items = (self.group[0] * self.group[1]).next_multiple_of(128) as f64;
        let generation = turns * items * (self.item_rows as f64 * OPERATIONS_PER_CHUNK + EXCHANGE_COST)
            / LANES
            + BARRIER_COST;
        (generation * (self.depth as f64 + TRANSFER_GENERATIONS) + LAUNCH_COST) / self.depth as f64
    }
}

/// The rows in each band of the strip kernel, and the work-items that cover the bands.
///
/// Between walls, no band may end within a pass's reach of a wall that it did not start from. So the
/// grid is at least twice as high as the pass is deep.
pub fn bands(
    dialect: KernelDialect,
    groups: usize,
    depth: usize,
    [columns, height]: GridExtent,
) -> (usize, usize) {
    // Warps that shuffle share one chunk in 32. Without shuffles, eight work-items make seven chunks.
    let items_for = |bands: usize| match dialect {
        KernelDialect::Ptx => (bands * (columns + 1) - 1).div_ceil(31) * 32,
        _ => bands * columns.div_ceil(7) * 8,
    };
    let bands = match dialect {
        KernelDialect::Ptx => groups * STRIP_GROUP / 32 * 31 / (columns + 1),
        _ => groups * STRIP_GROUP / items_for(1),
    };
    let rows = height.div_ceil(bands.max(1)).clamp(depth, height - depth);
    (rows, items_for(height.div_ceil(rows)))
}

/// Lists the launch shapes that the device and the compiled kernels allow, in the order of their modelled cost.
pub struct LaunchPlanner {
    pub device: &'static Device,
    pub dialect: KernelDialect,
    pub strip_depth: Option<usize>,
    /// For each tile kernel, the rows of a work-item and the most work-items in a group.
    pub largest_groups: Vec<(usize, usize)>,
}

impl LaunchPlanner {
    /// The likeliest shapes, best first.
    pub fn candidates(&self, extent: GridExtent) -> Vec<LaunchShape> {
        let units = self.device.compute_units as usize;
        // A deep pass over a huge grid would hold up the picture, and could wake a driver's watchdog.
        let max_depth = ((units << 20) * 8 / (extent[0] * extent[1])).clamp(16, MAX_DEPTH);
        let mut ranked: Vec<(f64, LaunchShape)> = Vec::new();
        for &kernel in &self.largest_groups {
            let best = self.ranked_tiles(kernel, extent, &(1..=max_depth).collect::<Vec<_>>());
            ranked.extend(best.into_iter().take(5).map(|(cost, tiles)| (cost, LaunchShape::Tiles(tiles))));
        }
        if let Some(depth) = self.strip_depth
            && extent[1] >= 2 * depth
        {
            for groups_per_unit in [2, 3, 4, 8] {
                let groups = groups_per_unit * units;
                let (rows, items) = bands(self.dialect, groups, depth, extent);
                let turns = items.div_ceil(STRIP_GROUP * units).max(2) as f64;
                let generation =
                    turns * STRIP_GROUP as f64 * (rows + depth) as f64 * OPERATIONS_PER_CHUNK / LANES;
                ranked.push((generation + LAUNCH_COST / depth as f64, LaunchShape::Strips { groups, depth }));
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.iter().take_while(|(cost, _)| *cost < 2.0 * ranked[0].0).map(|&(_, shape)| shape).collect()
    }

    /// The cheapest tiles for a pass of exactly `depth`, for when fewer generations are left than the chosen shape
    /// does.
    pub fn shallow(&self, extent: GridExtent, depth: usize) -> Option<TileLaunch> {
        let all = self.largest_groups.iter().flat_map(|&kernel| self.ranked_tiles(kernel, extent, &[depth]));
        all.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, tiles)| tiles)
    }

    /// Each group shape at its best depth, cheapest first.
    fn ranked_tiles(
        &self,
        (item_rows, largest): (usize, usize),
        extent: GridExtent,
        depths: &[usize],
    ) -> Vec<(f64, TileLaunch)> {
        // A CPU's driver compiles a kernel anew for each group shape, so it gets few to choose from.
        let (widths, sizes): (&[usize], &[usize]) = if self.device.is_gpu {
            (&[2, 4, 8, 16, 32], &[32, 64, 96, 128, 192, 256, 320, 384, 448, 512, 640])
        } else {
            (&[4], &[16, 64])
        };
        let mut ranked: Vec<(f64, TileLaunch)> = Vec::new();
        for &width in widths {
            for &size in sizes {
                let group = [width, size / width];
                if group[0] * group[1] > largest || self.dialect == KernelDialect::SubGroups && width > 8 {
                    continue;
                }
                let cheapest = depths
                    .iter()
                    .map(|&depth| TileLaunch { item_rows, group, depth })
                    .filter(|tiles| 2 * tiles.depth < tiles.rows())
                    .filter(|tiles| (tiles.local_bytes(self.dialect) as u64) < self.device.limits.local_bytes)
                    .map(|tiles| (tiles.cost(extent, self.device), tiles))
                    .min_by(|a, b| a.0.total_cmp(&b.0));
                if let Some(cheapest) = cheapest {
                    ranked.push(cheapest);
                }
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked
    }
}
