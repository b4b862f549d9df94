//! The user's own OpenCL function.

mod code;
mod program;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use code::{Declaration, EXAMPLES, KernelCode, STARTER};
pub use program::{HostedRun, compile_kernel, own_kernel};

use crate::render::stack::effect::{Effect, StageKind};
use crate::render::stack::plan::PassHead;
use crate::render::stack::planner::PassPlanner;
use crate::render::stack::setting::Constant;

settings! {
    /// A stage that runs a kernel file. A look stores only the file's name and the values, so whoever loads the look
    /// must read, compile and fill in the `code`.
    pub struct Kernel {
        /// An OpenCL file, or one of the examples: ripple, prism or halftone
        file: String = EXAMPLES[0].0.to_owned(), "File";
        /// Its annotated constants
        values: BTreeMap<String, Constant> = BTreeMap::new(), "Values";
        unstored {
            /// Without this the stage is off. Only code that the user trusts and that has compiled is put here.
            code: Option<Arc<KernelCode>>,
        }
    }
}

static KIND: StageKind = StageKind {
    name: "kernel",
    title: "Your kernel",
    about: "A function of your own, in OpenCL C",
    operations: &[],
    source: "",
};

impl Effect for Kernel {
    fn kind(&self) -> &'static StageKind {
        &KIND
    }

    fn plan(&self, mix: f32, planner: &mut PassPlanner) {
        let Some(code) = self.code.clone() else { return };
        let numbers = |declaration: &Declaration| match declaration.value_in(&self.values) {
            Constant::Number(number) => [number; 3],
            Constant::Colour(colour) => colour.channels().map(|channel| channel / 255.0),
        };
        let constants = code.declarations.iter().flat_map(numbers).collect();
        let before = planner.picture();
        let head = PassHead::Kernel { code, constants, seconds: planner.setup.seconds as f32 };
        planner.begin_pass(head, before.clone(), planner.size());
        planner.mix_with(before, mix);
    }

    fn is_animated(&self) -> bool {
        self.code.as_ref().is_some_and(|code| code.reads_time)
    }

    fn breaks_lines(&self) -> bool {
        self.code.is_some()
    }
}
