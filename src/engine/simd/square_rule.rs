//! A two-state rule of range 1, for stepping 64 by 64 cells that stay in registers.

use super::InstructionSet;
use super::interpreter::{Interpreter, WINDOW_LINES, load};
use super::lanes::{BitVector, CacheLine, VectorJob};
use super::row_sum_rule::{Life, OutcomeTable, RowSumRule};
use super::sparse::tile;
use crate::engine::compile::{self, CompiledStep};
use crate::life::Transition;
use crate::life::quadtree::LeafForm;

/// A rule that can step 64 rows of 64 cells in place, laid out as `sparse::tile` describes.
pub trait SquareRule {
    /// Steps one generation, which spoils the outermost cells. `is_odd` tells of the generation before the step.
    fn step<V: BitVector>(&mut self, rows: &mut [V; 8], is_odd: bool);
}

/// Work that is compiled once for each instruction set and each form of rule. It must inline as a `VectorJob` does.
pub trait SquareJob {
    fn run<V: BitVector>(self, rule: impl SquareRule);
}

/// Does jobs with the fastest form that a rule has. It holds scratch memory, so each thread needs its own.
pub struct SquareStepper {
    form: RuleForm,
    instructions: InstructionSet,
}

enum RuleForm {
    Life,
    Counting(Box<OutcomeTable>),
    Circuits(Box<InterpretedRule>),
}

impl SquareStepper {
    /// `None` unless the rule has two states and range 1.
    pub fn new(transition: &Transition, instructions: InstructionSet) -> Option<Self> {
        let form = if let Some(rule) = transition.life_like() {
            OutcomeTable::unless_life(rule).map_or(RuleForm::Life, RuleForm::Counting)
        } else if LeafForm::under(transition) == LeafForm::Bits
            && let CompiledStep::Circuits(circuits) = &compile::compiled(transition).step
        {
            let circuits =
                circuits.each_ref().map(|circuit| Interpreter::seeing(circuit, 1, 8, instructions));
            RuleForm::Circuits(Box::new(InterpretedRule { circuits, space: Vec::new() }))
        } else {
            return None;
        };
        Some(Self { form, instructions })
    }

    #[inline]
    pub fn run(&mut self, job: impl SquareJob) {
        match &mut self.form {
            RuleForm::Life => self.instructions.run(JobUnderRule { job, rule: &Life }),
            RuleForm::Counting(table) => self.instructions.run(JobUnderRule { job, rule: &**table }),
            RuleForm::Circuits(rule) => self.instructions.run(JobUnderRule { job, rule: &mut **rule }),
        }
    }
}

struct JobUnderRule<J, R> {
    job: J,
    rule: R,
}

impl<J: SquareJob, R: SquareRule> VectorJob for JobUnderRule<J, R> {
    #[inline(always)]
    fn run<V: BitVector>(self) {
        self.job.run::<V>(self.rule);
    }
}

/// `SquareRule::step` for rows in memory, which is compiled only once for each instruction set and form of rule.
#[inline(never)]
pub fn step_stored(
    rule: &mut impl SquareRule,
    lines: &mut [CacheLine; 8],
    is_odd: bool,
    instructions: InstructionSet,
) {
    instructions.run(StepJob { rule, lines, is_odd });
}

struct StepJob<'a, R> {
    rule: &'a mut R,
    lines: &'a mut [CacheLine; 8],
    is_odd: bool,
}

impl<R: SquareRule> VectorJob for StepJob<'_, R> {
    #[inline(always)]
    fn run<V: BitVector>(self) {
        let mut rows: [V; 8] = bytemuck::cast(*self.lines);
        self.rule.step(&mut rows, self.is_odd);
        *self.lines = bytemuck::cast(rows);
    }
}

impl<T: RowSumRule> SquareRule for &T {
    #[inline(always)]
    fn step<V: BitVector>(&mut self, rows: &mut [V; 8], _: bool) {
        tile::step(rows, *self);
    }
}

/// The circuits for even and for odd generations, and the space that they work in.
struct InterpretedRule {
    circuits: [Interpreter; 2],
    space: Vec<CacheLine>,
}

impl SquareRule for &mut InterpretedRule {
    #[inline(always)]
    fn step<V: BitVector>(&mut self, rows: &mut [V; 8], is_odd: bool) {
        let circuit = &self.circuits[usize::from(is_odd)];
        circuit.prepare(&mut self.space);
        let mut all = [rows[7].previous_lanes(); WINDOW_LINES];
        all[1..9].copy_from_slice(rows);
        all[9] = rows[0].next_lanes();
        for (line, cells) in all.into_iter().enumerate() {
            Interpreter::set_row(&mut self.space, 0, line, [cells.shl(1), cells, cells.shr(1)]);
        }
        circuit.run::<V>(&mut self.space);
        for (line, row) in rows.iter_mut().enumerate() {
            *row = load(circuit.output(&self.space, 0), line);
        }
    }
}
