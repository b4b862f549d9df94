//! The source of `kernels/life_like.cl`, specialised for a rule.

use std::fmt::Write as _;

use crate::cl::{Device, ProgramSource};
use crate::engine::compile::circuit::Gate;
use crate::engine::compile::life_like::{self, INPUTS, PAIR_INPUTS};
use crate::engine::opencl::chunks::CHUNKS_SOURCE;
use crate::engine::opencl::{KernelDialect, gates};
use crate::life::LifeLike;

/// The rows in a work-item, for each tile kernel. Without shuffles, fewer sums are held and more rows fit.
pub fn tile_rows(dialect: KernelDialect) -> [usize; 3] {
    if dialect == KernelDialect::Portable { [2, 8, 16] } else { [2, 4, 8] }
}

/// The work-items in a group of the strip kernel: four warps, one for each scheduler of a multiprocessor.
pub const STRIP_GROUP: usize = 128;

/// Generations in a pass of the strip kernel, where the device can run it. Each takes 20 of a work-item's
/// 255 registers, and only Life's circuit is small enough to work in what eight leave.
pub fn strip_depth(transition: LifeLike, device: &Device, dialect: KernelDialect) -> Option<usize> {
    if dialect != KernelDialect::Ptx || !device.has_async_copies {
        return None;
    }
    Some(if transition == LifeLike::LIFE { 8 } else { 6 })
}

pub fn source(
    transition: LifeLike,
    walled: bool,
    dialect: KernelDialect,
    strip_depth: Option<usize>,
) -> ProgramSource {
    let source = ProgramSource::new(&[CHUNKS_SOURCE, include_str!("../../../../kernels/life_like.cl")])
        .define("NEXT_PAIR(k)", next_pair(&life_like::derive(transition)))
        .define("WALLED", u8::from(walled))
        .define("MOST_ROWS", tile_rows(dialect)[2])
        .define("TILE_KERNELS", tile_rows(dialect).map(|rows| format!("TILE_KERNEL({rows})")).join(" "));
    let source = dialect.define_in(source);
    match strip_depth {
        Some(depth) => source.define("STRIP_DEPTH", depth).define("STRIP_GROUP", STRIP_GROUP),
        None => source,
    }
}

/// The circuit for word `k` of both rows in `step_pair`, with their common gates written once.
fn next_pair(circuit: &[Gate]) -> String {
    let mut code =
        "{ uint upper0 = upper.ones.k, upper1 = upper.twos.k, lower0 = lower.ones.k, lower1 = lower.twos.k;"
            .to_owned();
    let mut names: Vec<String> = INPUTS.map(str::to_owned).to_vec();
    let mut is_common: Vec<bool> = (0..INPUTS.len()).map(|input| input < PAIR_INPUTS).collect();
    let mut for_each_row = String::new();
    for &gate in circuit {
        let common = gate.inputs.iter().all(|&input| is_common[input]);
        let statement = gates::statement("uint", gate, &mut names);
        if common {
            code += &statement;
        } else {
            for_each_row += &statement;
        }
        is_common.push(common);
    }
    let result = &names[names.len() - 1];
    for (outer, cells) in [("above", "upper_cells"), ("below", "lower_cells")] {
        let inputs = format!("uint outer0 = {outer}.ones.k, outer1 = {outer}.twos.k, cell = {cells}.k;");
        let _ = write!(code, " {{ {inputs}{for_each_row} {cells}.k = {result}; }}");
    }
    code + " }"
}
