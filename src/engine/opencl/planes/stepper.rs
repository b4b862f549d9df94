//! Specialises `kernels/near.cl` or `kernels/larger.cl` for a rule, and launches it.

use super::stack::{self, Stack};
use crate::cl::{Compute, Kernel, LocalBytes, ProgramSource};
use crate::engine::Result;
use crate::engine::opencl::backlog::Backlog;
use crate::engine::opencl::compilation::Compilation;
use crate::engine::opencl::{Form, gates, groups_too_small};

use crate::engine::synthesis::{self, ROW_SIGNALS};
use crate::life::table::TruthTable;
use crate::life::{Larger, Near, Rule, Topology, Transition};

/// The most generations in a pass of a range-1 rule.
const DEPTH: usize = 16;

pub struct Stepper {
    compute: Compute,
    rule: Rule,
    form: Form,
    kernel: Compilation<Kernel>,
    pub backlog: Backlog,
}

impl Stepper {
    pub fn new(compute: &Compute, rule: Rule, form: Form) -> Self {
        let mut stepper = Self {
            compute: compute.clone(),
            rule,
            form,
            kernel: Compilation::default(),
            backlog: Backlog::new(compute, 4e7, 512),
        };
        stepper.set_rule(rule);
        stepper
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.rule = rule;
        let (compute, form, rows) = (self.compute.clone(), self.form, self.rows());
        self.kernel.start(move || {
            let (source, name) = match rule.transition {
                Transition::Near(near) => (near_source(near, rule.topology, rows, form), "step_near"),
                Transition::Larger(larger) => (larger_source(larger), "step_larger"),
            };
            let source = source
                .define("AGE_BITS", rule.transition.age_bits())
                .define("LAST_AGE", rule.transition.states() - 2);
            Kernel::new(&compute, &compute.program(&source)?, name)
        });
    }

    pub fn is_ready(&self) -> bool {
        self.kernel.is_ready()
    }

    /// A mirrored margin does not follow its original under every rule, so it lasts one generation.
    pub fn stride(&self) -> u64 {
        if self.rule.transition.near().is_none() || self.rule.topology.is_twisted() {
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
        match self.rule.transition.age_bits() {
            0..=1 if self.compute.device.is_gpu => 8,
            2..=4 if self.compute.device.is_gpu => 4,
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
        let ([_, height, columns, _], range) =
            (stack.shape().map(|count| count as usize), self.rule.transition.range() as usize);
        let kernel = self.kernel.wait()?;
        if self.rule.transition.near().is_some() {
            let item_bytes = 32 + 8 * rows;
            let (across, most_items) = if device.is_gpu { (8, 256) } else { (4, 64) };
            let down =
                kernel.largest_group.min(most_items).min(device.limits.local_bytes as usize / item_bytes)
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
            stack.step(
                kernel,
                [items, [across, down]],
                false,
                &[&(depth as i32), &u32::from(is_odd), &exchange],
            )?;
        } else {
            // Each band first walks through twice the range, so bands are as long as a busy device allows.
            let band_rows =
                (height * columns / (512 * device.compute_units as usize)).clamp(range + 8, 2 * range + 128);
            let launch = [[columns * height.div_ceil(band_rows), 1], [kernel.largest_group.min(64), 1]];
            stack.step(kernel, launch, true, &[&(band_rows as i32)])?;
        }

        let work = (height * columns * depth * range * range) as f64 / f64::from(device.compute_units);
        self.backlog.add_pass(work)?;
        Ok(depth as u64)
    }
}

fn near_source(rule: Near, topology: Topology, rows: usize, form: Form) -> ProgramSource {
    let [even, odd] = rule.stored_tables();
    let source = stack::source(include_str!("../../../../kernels/near.cl"))
        .define("EVEN_CIRCUIT", circuit_code(even))
        .define("ODD_CIRCUIT", circuit_code(odd))
        .define("ALTERNATES", u8::from(even != odd))
        .define("WALLED", u8::from(topology.is_walled()))
        .define("ROWS", rows);
    form.define_in(source)
}

fn circuit_code(table: TruthTable) -> String {
    let signals_of = |row: &str| ROW_SIGNALS.map(|signal| format!("{row}.{signal}"));
    let mut names: Vec<String> = ["above", "middle", "below"].into_iter().flat_map(signals_of).collect();
    let code: String =
        synthesis::circuit(table).iter().map(|&gate| gates::statement("Chunk", gate, &mut names)).collect();
    format!("{code} return {};", names[names.len() - 1])
}

fn larger_source(rule: Larger) -> ProgramSource {
    let spans = |live: bool| -> String {
        rule.totals(live).map(|[least, most]| format!(" SPAN({least}, {most})")).collect()
    };
    stack::source(include_str!("../../../../kernels/larger.cl"))
        .define("RANGE", rule.range())
        .define(
            "REACHES",
            (0..=rule.range()).map(|away| rule.reach(away).to_string()).collect::<Vec<_>>().join(", "),
        )
        // A span can end one past the neighbourhood's size, and is tested against the count after that.
        .define("COUNT_BITS", (rule.size() + 2).ilog2() + 1)
        .define("BIRTHS", spans(false))
        .define("SURVIVALS", spans(true))
}
