//! Launches the kernel that steps a rule's circuit, adds up its neighbourhood, or looks its cells up.

use std::mem::discriminant;
use std::sync::Arc;

use super::backlog::Backlog;
use super::grid::ChunkBuffer;
use super::plane_stack::{PlaneStack, StepLaunch};
use super::specialise::{self, ColumnRun};
use super::{KernelDialect, groups_too_small};
use crate::cl::{self, Argument, Buffer, Compute, Device, Kernel, LocalBytes, ProgramSource};
use crate::engine::Result;
use crate::engine::background::Background;
use crate::engine::compile::{self, CompiledRule, CompiledStep, CountingRule};
use crate::life::{Rule, Topology};

/// The most generations in a pass of a circuit.
const DEPTH: usize = 16;
/// Below this range, a box is counted faster as runs than by the kernel for boxes.
const MIN_BOX_RANGE: u32 = 6;
/// The most that one work-item does in a launch: moving a run down by a row, so many times.
const MOVES_PER_LAUNCH: usize = 10_000;

/// Steps a stack of planes under any rule, one pass at a time.
///
/// A new rule's kernels compile in the background, and the first `pass` waits for them. Where edges are joined, the
/// stack must have `margin` cells around the grid.
pub struct GeneralStepper {
    compute: Compute,
    rule: Rule,
    compiled: Arc<CompiledRule>,
    dialect: KernelDialect,
    kernels: Background<GeneralKernels>,
    pub backlog: Backlog,
}

/// The compiled kernels of one rule, with the tables that they read.
enum GeneralKernels {
    /// `kernels/near.cl`
    Circuits(Kernel),
    Box(BoxKernels),
    Counting(RunKernels),
    /// `kernels/lookup.cl`, and the entries of the diagram.
    Lookup(Kernel, Buffer<u32>),
}

/// The kernels of `kernels/box.cl`.
struct BoxKernels {
    step: Kernel,
    find_seen: Kernel,
}

/// The kernels of `kernels/larger.cl`.
struct RunKernels {
    step: Kernel,
    find_seen: Kernel,
    runs: Buffer<ColumnRun>,
    run_count: usize,
    /// Where the work-items' totals wait between two launches.
    totals: ChunkBuffer,
    /// The chunks that one work-item's totals take.
    total_bits: usize,
}

/// What the launches of one pass depend on, whichever kernel makes it.
struct PassContext<'a> {
    device: &'static Device,
    dialect: KernelDialect,
    compiled: &'a CompiledRule,
    /// The rows of the planes.
    height: usize,
    /// The chunks in a row.
    columns: usize,
    range: usize,
    /// 1 if the pass starts on an odd generation.
    is_odd: u32,
}

/// A pass that has been queued.
struct QueuedPass {
    generations: usize,
    /// About how much work a chunk took, where one generation of a short circuit is 1.
    effort: usize,
}

impl GeneralStepper {
    pub fn new(compute: &Compute, rule: &Rule, dialect: KernelDialect) -> Self {
        let mut stepper = Self {
            compute: compute.clone(),
            rule: rule.clone(),
            compiled: compile::compiled(&rule.transition),
            dialect,
            kernels: Background::default(),
            backlog: Backlog::new(compute, 4e7, 512),
        };
        stepper.set_rule(rule);
        stepper
    }

    /// Whether the planes and their margins serve another rule on the same grid.
    pub fn can_take(&self, Rule { transition, .. }: &Rule) -> bool {
        transition.states() == self.rule.transition.states()
            && transition.range() == self.rule.transition.range()
            && discriminant(&compile::compiled(transition).step) == discriminant(&self.compiled.step)
    }

    /// Starts to compile the kernels of a rule that it `can_take`.
    pub fn set_rule(&mut self, rule: &Rule) {
        self.rule = rule.clone();
        self.compiled = compile::compiled(&rule.transition);
        let compute = self.compute.clone();
        let compiled = self.compiled.clone();
        let dialect = self.dialect;
        let rows = self.item_rows();
        let is_walled = rule.topology.is_walled();
        self.kernels.start(move || {
            let kernel =
                |source: &ProgramSource, name| Kernel::new(&compute, &compute.program(source)?, name);
            Ok(match &compiled.step {
                CompiledStep::Circuits(circuits) => {
                    let file = include_str!("../../../kernels/near.cl");
                    let source = specialise::circuits(file, &compiled, circuits, is_walled, dialect)
                        .define("ROWS", rows)
                        .define("SETS", exchange_sets(dialect, compiled.coding.seen));
                    GeneralKernels::Circuits(kernel(&source, "step_near")?)
                }
                CompiledStep::Counting(counting)
                    if counting.rule.shape().reach() >= MIN_BOX_RANGE && specialise::is_box(counting) =>
                {
                    let source = specialise::boxed(&compiled, counting);
                    GeneralKernels::Box(BoxKernels {
                        step: kernel(&source, "step_box")?,
                        find_seen: kernel(&source, "find_seen")?,
                    })
                }
                CompiledStep::Counting(counting) => {
                    GeneralKernels::Counting(RunKernels::build(&compute, &compiled, counting)?)
                }
                CompiledStep::Lookup(lookup) => {
                    let diagram = &lookup.diagram;
                    let entries = Buffer::holding(&compute, diagram.entries())?;
                    GeneralKernels::Lookup(
                        kernel(&specialise::lookup(&compiled, diagram), "step_lookup")?,
                        entries,
                    )
                }
            })
        });
    }

    pub fn is_ready(&self) -> bool {
        self.kernels.is_ready()
    }

    /// The most generations in a pass. Across a twisted edge it is one, because a mirrored margin does not evolve
    /// as its original does under every rule.
    pub fn stride(&self) -> u64 {
        if !matches!(self.compiled.step, CompiledStep::Circuits(_)) || self.rule.topology.is_twisted() {
            1
        } else {
            DEPTH as u64
        }
    }

    /// The cells that a pass must see past a joined edge.
    pub fn margin(&self) -> i64 {
        let is_joined = self.rule.topology != Topology::Unbounded && !self.rule.topology.is_walled();
        if is_joined { self.stride() as i64 * i64::from(self.rule.transition.range()) } else { 0 }
    }

    /// The rows in a work-item of `step_near`: as many as a GPU's registers hold.
    fn item_rows(&self) -> usize {
        let is_long =
            matches!(&self.compiled.step, CompiledStep::Circuits([circuit, _]) if circuit.gates.len() > 150);
        match self.compiled.coding.planes() {
            _ if is_long || !self.compute.device.is_gpu => 2,
            0..=4 => 8,
            5 => 4,
            _ => 2,
        }
    }

    /// Queues one pass of at most `generations`, and returns how many it does.
    pub fn pass(&mut self, stack: &mut PlaneStack, generations: u64, is_odd: bool) -> Result<u64> {
        if self.margin() > 0 {
            stack.join_edges(self.margin() as i32)?;
        }
        let item_rows = self.item_rows();
        let depth = generations.min(self.stride()) as usize;
        let [_, height, columns, _] = stack.shape().map(|count| count as usize);
        let context = PassContext {
            device: self.compute.device,
            dialect: self.dialect,
            compiled: &self.compiled,
            height,
            columns,
            range: self.rule.transition.range() as usize,
            is_odd: u32::from(is_odd),
        };
        let queued = match self.kernels.wait()? {
            GeneralKernels::Circuits(kernel) => context.step_circuit(stack, kernel, item_rows, depth)?,
            GeneralKernels::Box(kernels) => context.step_box(stack, kernels)?,
            GeneralKernels::Counting(kernels) => context.step_runs(stack, kernels)?,
            GeneralKernels::Lookup(kernel, entries) => context.step_lookup(stack, kernel, entries)?,
        };
        let work = (height * columns * queued.effort) as f64 / f64::from(context.device.compute_units);
        self.backlog.add_pass(work)?;
        Ok(queued.generations as u64)
    }
}

impl RunKernels {
    fn build(compute: &Compute, compiled: &CompiledRule, counting: &CountingRule) -> cl::Result<Self> {
        let list = specialise::runs(counting);
        let runs = Buffer::holding(compute, &list)?;
        let source = specialise::larger(compiled, counting, &list);
        let kernel = |name| Kernel::new(compute, &compute.program(&source)?, name);
        // On triangles a work-item keeps a second set of totals, for the cells that point the other way.
        let sets = if counting.rule.shape().is_triangular() { 2 } else { 1 };
        Ok(Self {
            step: kernel("step_larger")?,
            find_seen: kernel("find_seen")?,
            runs,
            run_count: list.len(),
            totals: Buffer::new(compute, 0)?,
            total_bits: sets * specialise::total_bits(counting),
        })
    }
}

impl PassContext<'_> {
    /// Queues up to `max_depth` generations: as many as suit the largest group that fits the device.
    fn step_circuit(
        &self,
        stack: &mut PlaneStack,
        kernel: &mut Kernel,
        item_rows: usize,
        max_depth: usize,
    ) -> Result<QueuedPass> {
        let seen = self.compiled.coding.seen;
        let edge_bytes = if self.dialect == KernelDialect::Ptx { 0 } else { 8 * item_rows };
        let item_bytes = seen * (32 * exchange_sets(self.dialect, seen) + edge_bytes);
        let (across, max_items) = match self.compiled.coding.planes() {
            _ if !self.device.is_gpu => (4, 64),
            // The registers for so many planes would leave room for only one larger group.
            3..=4 => (8, 128),
            _ => (8, 256),
        };
        let items_in_local_memory = (self.device.limits.local_bytes as usize - 1) / item_bytes;
        let down = kernel.largest_group.min(max_items).min(items_in_local_memory) / across;
        let group_rows = item_rows * down;
        if group_rows < 4 {
            return Err(groups_too_small());
        }
        let depth = max_depth.min((group_rows / 8).max(1));
        // Groups overlap by one chunk across, and by the rows that the pass spoils down.
        let items = [
            (self.columns + 1).div_ceil(across - 1) * across,
            self.height.div_ceil(group_rows - 2 * depth) * down,
        ];
        let exchange = LocalBytes(item_bytes * across * down);
        let gates = match &self.compiled.step {
            CompiledStep::Circuits([circuit, _]) => circuit.gates.len() + 3 * seen,
            _ => 0,
        };
        kernel.limit_launches(depth * item_rows * 4 * gates);
        let launch = StepLaunch { items, group: [across, down], find_seen: None };
        stack.step(kernel, launch, &[&[&(depth as i32), &self.is_odd, &exchange]])?;
        Ok(QueuedPass { generations: depth, effort: depth * seen })
    }

    fn step_box(
        &self,
        stack: &mut PlaneStack,
        BoxKernels { step, find_seen }: &mut BoxKernels,
    ) -> Result<QueuedPass> {
        let Self { device, height, columns, range, is_odd, .. } = *self;
        let busy_items = 768 * device.compute_units as usize;
        let band_rows = (4 * height * columns / busy_items).clamp(range / 2 + 8, 8 * range + 128);
        let launch = StepLaunch {
            find_seen: Some((find_seen, 1)),
            ..StepLaunch::in_line(step, 4 * columns * height.div_ceil(band_rows))
        };
        step.limit_launches((band_rows + range) * (400 + range / 2));
        stack.step(step, launch, &[&[&(band_rows as i32), &is_odd]])?;
        Ok(QueuedPass { generations: 1, effort: 50 })
    }

    fn step_runs(&self, stack: &mut PlaneStack, kernels: &mut RunKernels) -> Result<QueuedPass> {
        let Self { device, compiled, height, columns, range, is_odd, .. } = *self;
        let RunKernels { ref mut step, ref mut find_seen, ref runs, run_count, ref mut totals, total_bits } =
            *kernels;
        // Each band first walks through twice the range, so bands are as long as a busy device allows.
        let busy_items = 512 * device.compute_units as usize;
        let band_rows = (height * columns / busy_items).clamp(range + 8, 2 * range + 128);
        let items = columns * height.div_ceil(band_rows);
        let planes_to_find = if compiled.coding.planes() == 1 { 0 } else { compiled.coding.seen };
        let launch =
            StepLaunch { find_seen: Some((find_seen, planes_to_find)), ..StepLaunch::in_line(step, items) };

        // A long walk is cut into legs, between which the totals wait in memory.
        let walk_rows = band_rows + 2 * range;
        let leg_rows = (MOVES_PER_LAUNCH / run_count.max(1)).clamp(1, walk_rows);
        totals.reserve(if leg_rows < walk_rows { items * total_bits } else { 0 })?;
        step.limit_launches(leg_rows * run_count * (40 + 12 * total_bits));
        let legs: Vec<[i32; 2]> =
            (0..walk_rows).step_by(leg_rows).map(|from| [from as i32, (from + leg_rows) as i32]).collect();

        let band_rows = band_rows as i32;
        let parity = stack.parity();
        let mut arguments_by_leg: Vec<[&dyn Argument; 6]> = Vec::new();
        for leg in &legs {
            arguments_by_leg.push([runs, &band_rows, &is_odd, &parity, leg, &*totals]);
        }
        let arguments_by_leg: Vec<&[&dyn Argument]> =
            arguments_by_leg.iter().map(|arguments| &arguments[..]).collect();
        stack.step(step, launch, &arguments_by_leg)?;
        Ok(QueuedPass { generations: 1, effort: range * run_count.div_ceil(2) })
    }

    fn step_lookup(
        &self,
        stack: &mut PlaneStack,
        kernel: &mut Kernel,
        entries: &Buffer<u32>,
    ) -> Result<QueuedPass> {
        kernel.limit_launches(128 * 100);
        let launch = StepLaunch::in_line(kernel, self.columns * self.height);
        stack.step(kernel, launch, &[&[entries]])?;
        let row_words = match &self.compiled.step {
            CompiledStep::Lookup(lookup) => lookup.diagram.row_words(),
            _ => None,
        };
        Ok(QueuedPass { generations: 1, effort: 100 * row_words.unwrap_or(1) })
    }
}

/// How many sets of rows `step_near` keeps in local memory. A second is of use only with shuffles, and with many planes it
/// would leave room for too small a group.
fn exchange_sets(dialect: KernelDialect, seen_planes: usize) -> usize {
    if dialect == KernelDialect::Ptx && seen_planes <= 4 { 2 } else { 1 }
}
