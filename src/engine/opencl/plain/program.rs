//! The source of `kernels/life_like.cl` and the strip kernel, specialised for a rule.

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
    match dialect {
        KernelDialect::Ptx if !device.has_async_copies => None,
        // Intel's work-items have too few registers.
        KernelDialect::SubGroups => None,
        // A processor's driver would take long to compile a deep pipeline, and gains nothing by it.
        _ if !device.is_gpu => Some(2),
        _ if transition == LifeLike::LIFE => Some(8),
        _ => Some(6),
    }
}

/// The sources of the tile kernels, and of the strip kernel if it has a depth. They are two programs, so that a driver
/// can compile both at once.
pub fn sources(
    transition: LifeLike,
    walled: bool,
    dialect: KernelDialect,
    strip_depth: Option<usize>,
) -> (ProgramSource, Option<ProgramSource>) {
    let next_pair = next_pair(&life_like::derive(transition));
    let following_life_like = |files: &[&'static str]| {
        let files = [&[CHUNKS_SOURCE, include_str!("../../../../kernels/life_like.cl")], files].concat();
        dialect
            .define_in(ProgramSource::new(&files))
            .define("NEXT_PAIR(k)", &next_pair)
            .define("WALLED", u8::from(walled))
            .define("MOST_ROWS", tile_rows(dialect)[2])
    };
    let tile_kernels = tile_rows(dialect).map(|rows| format!("TILE_KERNEL({rows})")).join(" ");
    let strip_rows = match dialect {
        KernelDialect::Ptx => include_str!("../../../../kernels/strip_rows_ptx.cl"),
        _ => include_str!("../../../../kernels/strip_rows.cl"),
    };
    let strips = strip_depth.map(|depth| {
        following_life_like(&[strip_rows, include_str!("../../../../kernels/strips.cl")])
            .define("TILE_KERNELS", "")
            .define("STRIP_DEPTH", depth)
            .define("STRIP_GROUP", STRIP_GROUP)
    });
    (following_life_like(&[]).define("TILE_KERNELS", tile_kernels), strips)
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
