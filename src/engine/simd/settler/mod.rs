//! The settler on the processor. `engine::settler` describes the method.

mod areas;
mod board;
mod lifted;
mod universe;
mod window;

use board::Board;
use universe::{SmallUniverse, Workspace};

use super::InstructionSet;
use super::lanes::BitVector;
use super::square_rule::{SquareJob, SquareRule, SquareStepper};
use crate::engine::settler::{Ending, Endings, PASS, ShapeTable};
use crate::life::{Pattern, SmallPattern, Transition};

/// Settles one universe after another on the calling thread.
pub struct NativeSettler {
    stepper: SquareStepper,
    workspace: Workspace,
}

/// A universe that has settled, with its whole course.
pub struct CountedEnding {
    /// The words of its `Report`.
    pub report: Vec<u32>,
    /// The population in each generation from the start. The last is that of the one in which it was proved to settle.
    pub populations: Vec<u64>,
    /// From that generation on, the population is the sum of these cycles.
    pub cycles: Vec<Vec<u64>>,
}

impl NativeSettler {
    /// `None` unless the rule has two states and range 1.
    pub fn new(transition: &Transition, instructions: InstructionSet) -> Option<Self> {
        Some(Self {
            stepper: SquareStepper::new(transition, instructions)?,
            workspace: Workspace::new(instructions),
        })
    }

    /// Settles cells of an even generation, and counts them in each one. `None` if it gives up.
    pub fn settle_counting(
        &mut self,
        start: &Pattern,
        shapes: &ShapeTable,
        generations: u32,
    ) -> Option<CountedEnding> {
        self.workspace.start_from(start)?;
        let generation = self.run(shapes, generations, true)?;
        let Workspace { populations, lifted, report, .. } = &mut self.workspace;
        let mut populations: Vec<u64> = populations.iter().map(|&count| count as u64).collect();
        let mut cycles: Vec<Vec<u64>> = lifted.population_cycles(shapes).collect();
        let on_board = [0, 1].map(|later| {
            let lifted: u64 = cycles.iter().map(|cycle| cycle[later]).sum();
            populations[generation as usize + later] - lifted
        });
        cycles.push(on_board.to_vec());
        populations.pop();
        Some(CountedEnding { report: report.clone(), populations, cycles })
    }

    /// Runs the universe in the workspace, and returns the generation by which it has settled.
    fn run(&mut self, shapes: &ShapeTable, generations: u32, is_counting: bool) -> Option<u32> {
        let mut passes = None;
        let workspace = &mut self.workspace;
        let max_passes = generations / PASS as u32;
        self.stepper.run(SettleJob { workspace, shapes, max_passes, is_counting, passes: &mut passes });
        if passes.is_none() {
            self.workspace.board.clear();
        }
        Some(passes? * PASS as u32)
    }

    /// Runs each start, which is of an even generation, for at most so many, and replaces the `endings` with theirs.
    pub fn settle(
        &mut self,
        starts: &[SmallPattern],
        shapes: &ShapeTable,
        generations: u32,
        endings: &mut Endings,
    ) {
        endings.list.clear();
        endings.words.clear();
        for start in starts {
            self.workspace.start_from_small(start);
            let Some(generation) = self.run(shapes, generations, false) else {
                endings.list.push(Ending::GIVEN_UP);
                continue;
            };
            let report = &self.workspace.report;
            let first_word = endings.words.len() as u32;
            endings.list.push(Ending { generation, first_word, words: report.len() as u32 });
            endings.words.extend(report);
        }
    }
}

/// The job of settling the universe in a workspace.
struct SettleJob<'a> {
    workspace: &'a mut Workspace,
    shapes: &'a ShapeTable,
    max_passes: u32,
    is_counting: bool,
    /// Gets the passes that it took, unless it is given up.
    passes: &'a mut Option<u32>,
}

impl SquareJob for SettleJob<'_> {
    #[inline(always)]
    fn run<V: BitVector>(self, rule: impl SquareRule) {
        let Self { workspace, shapes, max_passes, is_counting, passes } = self;
        *passes = SmallUniverse::<V, _>::new(workspace, shapes, rule, is_counting).settle(max_passes);
    }
}
