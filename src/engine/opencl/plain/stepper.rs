//! Launches the step kernels, in the shape that proves fastest.

use std::collections::HashMap;
use std::panic::resume_unwind;
use std::time::{Duration, Instant};

use super::launch::{self, GridExtent, LaunchPlanner, LaunchShape, TileLaunch};
use super::program::{self, STRIP_GROUP, tile_rows};
use crate::cl::{self, Compute, Kernel, LocalBytes};
use crate::engine::Result;
use crate::engine::background::Background;
use crate::engine::opencl::backlog::Backlog;
use crate::engine::opencl::grid::Grid;
use crate::engine::opencl::{KernelDialect, groups_too_small};
use crate::life::LifeLike;

/// Shapes are timed once each compute unit has had this many chunk updates to do: some milliseconds.
const WORK_WORTH_TIMING: f64 = 16e6;
const TIMING_BUDGET: Duration = Duration::from_millis(60);

/// Steps one grid under a Life-like rule, one pass at a time.
///
/// A new rule's kernels compile in the background, and the first `pass` waits for them. It starts with the launch
/// shape that the planner's model likes best. On a GPU, once a run is long enough to repay it, the likeliest shapes
/// are timed and the fastest is kept, until the rule or the size of the grid changes.
pub struct PlainStepper {
    compute: Compute,
    dialect: KernelDialect,
    walled: bool,
    kernels: Background<PlainKernels>,
    plan: Option<LaunchPlan>,
    pub backlog: Backlog,
    /// Lets tests reach shapes that would not be chosen for their small grids.
    #[cfg(test)]
    pub forced: Option<LaunchShape>,
}

/// The compiled kernels of one rule. `tiles` is in the order of `tile_rows`.
struct PlainKernels {
    planner: LaunchPlanner,
    tiles: Vec<Kernel>,
    strips: Option<Kernel>,
}

/// What has been chosen for a grid of one size.
struct LaunchPlan {
    extent: GridExtent,
    /// The shapes that may be best. The first is in use, and timing leaves only the winner.
    candidates: Vec<LaunchShape>,
    /// By depth, the shapes for passes that are too short for the strip kernel.
    shallow: HashMap<usize, TileLaunch>,
    /// The chunk updates that each compute unit has done under this plan.
    work: f64,
}

impl PlainStepper {
    pub fn new(compute: &Compute, transition: LifeLike, walled: bool, dialect: KernelDialect) -> Self {
        let mut stepper = Self {
            compute: compute.clone(),
            dialect,
            walled,
            kernels: Background::default(),
            plan: None,
            backlog: Backlog::new(compute, 2e8, 4096),
            #[cfg(test)]
            forced: None,
        };
        stepper.set_transition(transition);
        stepper
    }

    pub fn set_transition(&mut self, transition: LifeLike) {
        let compute = self.compute.clone();
        let walled = self.walled;
        let dialect = self.dialect;
        self.kernels.start(move || PlainKernels::build(&compute, transition, walled, dialect));
        self.plan = None;
    }

    pub fn is_ready(&self) -> bool {
        self.kernels.is_ready()
    }

    pub fn stride(&self) -> u64 {
        self.plan.as_ref().map_or(1, |plan| plan.candidates[0].depth() as u64)
    }

    #[cfg(test)]
    pub fn candidates(&self) -> Vec<LaunchShape> {
        self.plan.as_ref().unwrap().candidates.clone()
    }

    /// Queues one pass of at most `generations`, and returns how many it does.
    pub fn pass(&mut self, grid: &mut Grid, generations: u64) -> Result<u64> {
        let kernels = self.kernels.wait()?;
        let [_, height, columns, _] = grid.shape();
        let extent = [columns as usize, height as usize];
        let chunks_per_unit = (extent[0] * extent[1]) as f64 / f64::from(self.compute.device.compute_units);
        let plan = match &mut self.plan {
            Some(plan) if plan.extent == extent => plan,
            plan => {
                let candidates = kernels.planner.candidates(extent);
                #[cfg(test)]
                let candidates = self.forced.map_or(candidates, |shape| vec![shape]);
                if candidates.is_empty() {
                    return Err(groups_too_small());
                }
                plan.insert(LaunchPlan { extent, candidates, shallow: HashMap::new(), work: 0.0 })
            }
        };
        let is_long = generations >= plan.candidates[0].depth() as u64;
        let is_worth_timing =
            is_long && plan.work + chunks_per_unit * generations as f64 >= WORK_WORTH_TIMING;
        if plan.candidates.len() > 1 && self.compute.device.is_gpu && is_worth_timing {
            plan.candidates = vec![kernels.fastest(&self.compute, grid, extent, &plan.candidates)?];
        }
        let shape = match plan.candidates[0] {
            shape if generations >= shape.depth() as u64 => shape,
            LaunchShape::Tiles(tiles) => {
                LaunchShape::Tiles(TileLaunch { depth: generations as usize, ..tiles })
            }
            LaunchShape::Strips { .. } => {
                LaunchShape::Tiles(plan.shallow(&kernels.planner, generations as usize)?)
            }
        };
        kernels.launch(grid, extent, shape)?;
        grid.swap();

        let work = chunks_per_unit * shape.depth() as f64;
        plan.work += work;
        self.backlog.add_pass(work)?;
        Ok(shape.depth() as u64)
    }
}

impl LaunchPlan {
    fn shallow(&mut self, planner: &LaunchPlanner, depth: usize) -> cl::Result<TileLaunch> {
        if let Some(&tiles) = self.shallow.get(&depth) {
            return Ok(tiles);
        }
        let Some(tiles) = planner.shallow(self.extent, depth) else {
            return Err(cl::Error::Other("no launch shape fits the OpenCL device".to_owned()));
        };
        self.shallow.insert(depth, tiles);
        Ok(tiles)
    }
}

impl PlainKernels {
    fn build(
        compute: &Compute,
        transition: LifeLike,
        walled: bool,
        dialect: KernelDialect,
    ) -> cl::Result<Self> {
        let strip_depth = program::strip_depth(transition, compute.device, dialect);
        let (tiles_source, strips_source) = program::sources(transition, walled, dialect, strip_depth);
        let (program, strips) = std::thread::scope(|scope| {
            let build_strips = |source| Kernel::new(compute, &compute.program(&source)?, "step_strips");
            let strips = strips_source.map(|source| scope.spawn(move || build_strips(source)));
            let program = compute.program(&tiles_source);
            let strips = strips.map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
            (program, strips)
        });
        let program = program?;
        let tiles: Vec<Kernel> = tile_rows(dialect)
            .iter()
            .map(|rows| Kernel::new(compute, &program, &format!("step_tiles_{rows}")))
            .collect::<cl::Result<_>>()?;
        // A device with few registers may not have room for a whole group.
        let strips = strips.transpose()?.filter(|kernel| kernel.largest_group >= STRIP_GROUP);
        let planner = LaunchPlanner {
            device: compute.device,
            dialect,
            strip_depth: strip_depth.filter(|_| strips.is_some()),
            largest_groups: tile_rows(dialect)
                .into_iter()
                .zip(tiles.iter().map(|kernel| kernel.largest_group))
                .collect(),
        };
        Ok(Self { planner, tiles, strips })
    }

    /// Steps the grid's first `extent[1]` rows into its spare.
    fn launch(&mut self, grid: &mut Grid, extent: GridExtent, shape: LaunchShape) -> Result<()> {
        let mut size = grid.shape();
        size[1] = extent[1] as i32;
        let (source, target) = grid.before_pass()?;
        match (shape, &mut self.strips) {
            (LaunchShape::Strips { groups, depth }, Some(strips)) => {
                let (rows, items) = launch::bands(self.planner.dialect, groups, depth, extent);
                strips.launch([items, 1], [STRIP_GROUP, 1], &[source, target, &size, &(rows as i32)])?;
            }
            (LaunchShape::Strips { .. }, None) => {
                unreachable!("strips are planned only where they are compiled")
            }
            (LaunchShape::Tiles(tiles), _) => {
                let [across, down] = tiles.groups(extent);
                let exchange = LocalBytes(tiles.local_bytes(self.planner.dialect));
                let group_items = tiles.group[0] * tiles.group[1];
                let group_width = tiles.group[0] as i32;
                let index = tile_rows(self.planner.dialect).partition_point(|&rows| rows < tiles.item_rows);
                let kernel = &mut self.tiles[index];
                kernel.limit_launches(tiles.operations_per_item() as usize);
                kernel.launch(
                    [across * group_items, down],
                    [group_items, 1],
                    &[source, target, &size, &(tiles.depth as i32), &group_width, &exchange],
                )?;
            }
        }
        Ok(())
    }

    /// Times the candidates on the real cells, without swapping the grids.
    fn fastest(
        &mut self,
        compute: &Compute,
        grid: &mut Grid,
        extent: GridExtent,
        candidates: &[LaunchShape],
    ) -> Result<LaunchShape> {
        let max_chunks = (compute.device.compute_units as usize) << 18;
        let sample = [extent[0], extent[1].min(max_chunks.div_ceil(extent[0]).max(64))];
        let launches = (max_chunks / 8 / (sample[0] * sample[1])).clamp(2, 32);
        let began = Instant::now();
        let mut best_shape = candidates[0];
        let mut best_seconds = f64::MAX;
        for &shape in candidates {
            if began.elapsed() >= TIMING_BUDGET {
                break;
            }
            // The first launch of a shape is not timed.
            self.launch(grid, sample, shape)?;
            compute.finish()?;
            let start = Instant::now();
            for _ in 0..launches {
                self.launch(grid, sample, shape)?;
            }
            compute.finish()?;
            let seconds = start.elapsed().as_secs_f64() / (launches * shape.depth()) as f64;
            log::debug!("{shape:?}: {:.1} T", 128e-12 * (sample[0] * sample[1]) as f64 / seconds);
            if seconds < best_seconds {
                best_seconds = seconds;
                best_shape = shape;
            }
        }
        Ok(best_shape)
    }
}
