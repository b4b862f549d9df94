//! Launches the kernel that steps a rule's circuit, adds up its neighbourhood, or looks its cells up.

use std::sync::Arc;

use super::backlog::Backlog;
use super::compilation::Compilation;
use super::specialise::{self, Run};
use super::stack::Stack;
use super::{Form, groups_too_small};
use crate::cl::{Buffer, Compute, Kernel, LocalBytes};
use crate::engine::Result;
use crate::engine::compile::{self, Compiled, Step};
use crate::life::{Rule, Topology};

/// The most generations in a pass of a circuit.
const DEPTH: usize = 16;

pub struct Stepper {
    compute: Compute,
    rule: Rule,
    compiled: Arc<Compiled>,
    form: Form,
    kernels: Compilation<Kernels>,
    pub backlog: Backlog,
}

enum Kernels {
    Circuits(Kernel),
    Counting { step: Kernel, find_seen: Kernel, runs: Buffer<Run>, run_count: usize },
    Lookup(Kernel, Buffer<u32>),
}

impl Stepper {
    pub fn new(compute: &Compute, rule: &Rule, form: Form) -> Self {
        let mut stepper = Self {
            compute: compute.clone(),
            rule: rule.clone(),
            compiled: compile::compiled(&rule.transition),
            form,
            kernels: Compilation::default(),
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
            let kernel = |source, name| Kernel::new(&compute, &compute.program(source)?, name);
            Ok(match &compiled.step {
                Step::Circuits(circuits) => Kernels::Circuits(kernel(
                    &specialise::near(&compiled, circuits, is_walled, rows, form),
                    "step_near",
                )?),
                Step::Counting(counting) => {
                    let (list, mut runs) = (specialise::runs(counting), Buffer::new(&compute, 1)?);
                    runs.write(&[&list[..], &[[0; 4]]].concat())?;
                    let source = specialise::larger(&compiled, counting, &list);
                    let (step, find_seen) = (kernel(&source, "step_larger")?, kernel(&source, "find_seen")?);
                    Kernels::Counting { step, find_seen, runs, run_count: list.len() }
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
                stack.step(kernel, [items, [across, down]], None, &[&(depth as i32), &is_odd, &exchange])?;
                depth * seen
            }
            Kernels::Counting { step, find_seen, runs, run_count } => {
                // Each band first walks through twice the range, so bands are as long as a busy device allows.
                let band_rows = (height * columns / (512 * device.compute_units as usize))
                    .clamp(range + 8, 2 * range + 128);
                let (launch, parity) = (in_line(step, columns * height.div_ceil(band_rows)), stack.parity());
                let to_find = if self.compiled.coding.planes() == 1 { 0 } else { seen };
                stack.step(
                    step,
                    launch,
                    Some((find_seen, to_find)),
                    &[runs, &(band_rows as i32), &is_odd, &parity],
                )?;
                range * run_count.div_ceil(2)
            }
            Kernels::Lookup(kernel, entries) => {
                stack.step(kernel, in_line(kernel, columns * height), None, &[entries])?;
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
