//! Launches the kernel that steps a rule's circuit, adds up its neighbourhood, or looks its cells up.

use std::sync::Arc;

use super::backlog::Backlog;
use super::grid::ChunkBuffer;
use super::specialise::{self, Run};
use super::stack::Stack;
use super::{Form, OPERATIONS_A_LAUNCH, groups_too_small};
use crate::cl::{Argument, Buffer, Compute, Kernel, LocalBytes, ProgramSource};
use crate::engine::Result;
use crate::engine::background::Background;
use crate::engine::compile::{self, Compiled, Step};
use crate::life::{Rule, Topology};

/// The most generations in a pass of a circuit.
const DEPTH: usize = 16;
/// Below this range, a box is counted faster as runs.
const LEAST_BOX: u32 = 6;
/// The most that one work-item does in a launch: moving a run down by a row, so many times.
const MOVES_A_LAUNCH: usize = 10_000;

pub struct Stepper {
    compute: Compute,
    rule: Rule,
    compiled: Arc<Compiled>,
    form: Form,
    kernels: Background<Kernels>,
    pub backlog: Backlog,
}

enum Kernels {
    Circuits(Kernel),
    Box {
        step: Kernel,
        find_seen: Kernel,
    },
    Counting {
        step: Kernel,
        find_seen: Kernel,
        runs: Buffer<Run>,
        run_count: usize,
        totals: ChunkBuffer,
        bits: usize,
    },
    Lookup(Kernel, Buffer<u32>),
}

impl Stepper {
    pub fn new(compute: &Compute, rule: &Rule, form: Form) -> Self {
        let mut stepper = Self {
            compute: compute.clone(),
            rule: rule.clone(),
            compiled: compile::compiled(&rule.transition),
            form,
            kernels: Background::default(),
            backlog: Backlog::new(compute, 4e7, 512),
        };
        stepper.set_rule(rule);
        stepper
    }

    /// Whether the planes and their margins serve another rule on the same grid.
    pub fn can_take(&self, Rule { transition, .. }: &Rule) -> bool {
        (transition.states(), transition.range())
            == (self.rule.transition.states(), self.rule.transition.range())
            && std::mem::discriminant(&compile::compiled(transition).step)
                == std::mem::discriminant(&self.compiled.step)
    }

    pub fn set_rule(&mut self, rule: &Rule) {
        (self.rule, self.compiled) = (rule.clone(), compile::compiled(&rule.transition));
        let (compute, compiled, form, rows) =
            (self.compute.clone(), self.compiled.clone(), self.form, self.rows());
        let is_walled = rule.topology.is_walled();
        self.kernels.start(move || {
            let kernel =
                |source: &ProgramSource, name| Kernel::new(&compute, &compute.program(source)?, name);
            Ok(match &compiled.step {
                Step::Circuits(circuits) => {
                    let file = include_str!("../../../kernels/near.cl");
                    let source =
                        specialise::circuits(file, &compiled, circuits, is_walled, form).define("ROWS", rows);
                    Kernels::Circuits(kernel(&source, "step_near")?)
                }
                Step::Counting(counting)
                    if counting.rule.shape().reach() >= LEAST_BOX && specialise::is_box(counting) =>
                {
                    let source = specialise::boxed(&compiled, counting);
                    Kernels::Box {
                        step: kernel(&source, "step_box")?,
                        find_seen: kernel(&source, "find_seen")?,
                    }
                }
                Step::Counting(counting) => {
                    let (list, mut runs) = (specialise::runs(counting), Buffer::new(&compute, 1)?);
                    runs.write(&[&list[..], &[[0; 4]]].concat())?;
                    let source = specialise::larger(&compiled, counting, &list);
                    let (step, find_seen) = (kernel(&source, "step_larger")?, kernel(&source, "find_seen")?);
                    let bits =
                        specialise::total_bits(counting) << u8::from(counting.rule.shape().is_triangular());
                    let totals = Buffer::new(&compute, 0)?;
                    Kernels::Counting { step, find_seen, runs, run_count: list.len(), totals, bits }
                }
                Step::Lookup(lookup) => {
                    let diagram = &lookup.diagram;
                    let mut entries = Buffer::new(&compute, 1)?;
                    entries.write(diagram.entries())?;
                    Kernels::Lookup(kernel(&specialise::lookup(&compiled, diagram), "step_lookup")?, entries)
                }
            })
        });
    }

    pub fn is_ready(&self) -> bool {
        self.kernels.is_ready()
    }

    /// A mirrored margin does not follow its original under every rule, so it lasts one generation.
    pub fn stride(&self) -> u64 {
        if !matches!(self.compiled.step, Step::Circuits(_)) || self.rule.topology.is_twisted() {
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
    fn rows(&self) -> usize {
        let is_long =
            matches!(&self.compiled.step, Step::Circuits([circuit, _]) if circuit.gates.len() > 150);
        match self.compiled.coding.planes() {
            _ if is_long || !self.compute.device.is_gpu => 2,
            0..=4 => 8,
            5 => 4,
            _ => 2,
        }
    }

    /// Queues one pass of at most `generations`, and returns how many it does.
    pub fn pass(&mut self, stack: &mut Stack, generations: u64, is_odd: bool) -> Result<u64> {
        if self.margin() > 0 {
            stack.join_edges(self.margin() as i32)?;
        }
        let (rows, mut depth, device) =
            (self.rows(), generations.min(self.stride()) as usize, self.compute.device);
        let ([_, height, columns, _], seen) =
            (stack.shape().map(|count| count as usize), self.compiled.coding.seen);
        let (range, is_odd) = (self.rule.transition.range() as usize, u32::from(is_odd));
        let in_line = |kernel: &Kernel, items: usize| [[items, 1], [kernel.largest_group.min(64), 1]];
        let limit = |kernel: &mut Kernel, operations: usize| {
            kernel.limit_launches(OPERATIONS_A_LAUNCH / operations.max(1) as f64)
        };
        let gates = if let Step::Circuits([circuit, _]) = &self.compiled.step {
            circuit.gates.len() + 3 * seen
        } else {
            0
        };
        // Against that of a short circuit.
        let effort = match self.kernels.wait()? {
            Kernels::Circuits(kernel) => {
                let item_bytes = seen * (32 + 8 * rows);
                let (across, most_items) = match self.compiled.coding.planes() {
                    _ if !device.is_gpu => (4, 64),
                    // Their registers would leave room for only one larger group.
                    3..=4 => (8, 128),
                    _ => (8, 256),
                };
                let down = kernel
                    .largest_group
                    .min(most_items)
                    .min((device.limits.local_bytes as usize - 1) / item_bytes)
                    / across;
                if rows * down < 4 {
                    return Err(groups_too_small());
                }
                depth = depth.min((rows * down / 8).max(1));
                let items = [
                    (columns + 1).div_ceil(across - 1) * across,
                    height.div_ceil(rows * down - 2 * depth) * down,
                ];
                let exchange = LocalBytes(item_bytes * across * down);
                limit(kernel, depth * rows * 4 * gates);
                stack.step(
                    kernel,
                    [items, [across, down]],
                    None,
                    &[&[&(depth as i32), &is_odd, &exchange]],
                )?;
                depth * seen
            }
            Kernels::Box { step, find_seen } => {
                let band_rows = (4 * height * columns / (768 * device.compute_units as usize))
                    .clamp(range / 2 + 8, 8 * range + 128);
                let launch = in_line(step, 4 * columns * height.div_ceil(band_rows));
                limit(step, (band_rows + range) * (400 + range / 2));
                stack.step(step, launch, Some((find_seen, 1)), &[&[&(band_rows as i32), &is_odd]])?;
                50
            }
            Kernels::Counting { step, find_seen, runs, run_count, totals, bits } => {
                // Each band first walks through twice the range, so bands are as long as a busy device allows.
                let band_rows = (height * columns / (512 * device.compute_units as usize))
                    .clamp(range + 8, 2 * range + 128);
                let (launch, parity) = (in_line(step, columns * height.div_ceil(band_rows)), stack.parity());
                let to_find = if self.compiled.coding.planes() == 1 { 0 } else { seen };
                // A long walk is cut into legs, between which the totals wait in memory.
                let (walk, band_rows) = (band_rows + 2 * range, band_rows as i32);
                let leg = (MOVES_A_LAUNCH / (*run_count).max(1)).clamp(1, walk);
                totals.reserve(if leg < walk { launch[0][0] * *bits } else { 0 })?;
                limit(step, leg * *run_count * (40 + 12 * *bits));
                let legs: Vec<[i32; 2]> =
                    (0..walk).step_by(leg).map(|from| [from as i32, (from + leg) as i32]).collect();
                let rests: Vec<[&dyn Argument; _]> = legs
                    .iter()
                    .map(|leg| {
                        [&*runs as _, &band_rows as _, &is_odd as _, &parity as _, leg as _, &*totals as _]
                    })
                    .collect();
                let rests: Vec<&[&dyn Argument]> = rests.iter().map(|rest: &[_; 6]| &rest[..]).collect();
                stack.step(step, launch, Some((find_seen, to_find)), &rests)?;
                range * run_count.div_ceil(2)
            }
            Kernels::Lookup(kernel, entries) => {
                limit(kernel, 128 * 100);
                stack.step(kernel, in_line(kernel, columns * height), None, &[&[entries]])?;
                let words = if let Step::Lookup(lookup) = &self.compiled.step {
                    lookup.diagram.row_words()
                } else {
                    None
                };
                100 * words.unwrap_or(1)
            }
        };
        self.backlog.add_pass((height * columns * effort) as f64 / f64::from(device.compute_units))?;
        Ok(depth as u64)
    }
}
