//! The stepping part of `kernels/conways.cl`, specialised for a rule.

use std::fmt::Write as _;

use super::grid::CHUNKS_SOURCE;
use crate::cl::{Device, ProgramSource};
use crate::engine::circuit::{self, Gate, INPUTS, PAIR_INPUTS};
use crate::life::LifeLike;

/// The rows in a work-item, for each tile kernel.
pub const TILE_ROWS: [usize; 3] = [2, 4, 8];
/// Four warps, one for each scheduler of a multiprocessor.
pub const STRIP_GROUP: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Plain OpenCL C 1.2.
    Portable,
    /// With NVIDIA's three-input logic and warp shuffles.
    Ptx,
}

impl Form {
    pub fn best(device: &Device) -> Self {
        let switched_off =
            std::env::var_os("LIFELENS_PORTABLE_KERNELS").is_some_and(|value| !value.is_empty());
        if device.has_ptx && !switched_off { Self::Ptx } else { Self::Portable }
    }
}

/// Generations in a pass of the strip kernel, where the device can run it. Each takes 20 of a work-item's
/// 255 registers, and only Life's circuit is small enough to work in what eight leave.
pub fn strip_depth(transition: LifeLike, device: &Device, form: Form) -> Option<usize> {
    (form == Form::Ptx && device.has_async_copies).then_some(if transition == LifeLike::LIFE { 8 } else { 6 })
}

pub fn source(transition: LifeLike, walled: bool, form: Form, strip_depth: Option<usize>) -> ProgramSource {
    let mut source = ProgramSource::new(&[CHUNKS_SOURCE, include_str!("../../../kernels/conways.cl")])
        .define("NEXT_PAIR(k)", next_pair(&circuit::derive(transition)))
        .define("WALLED", u8::from(walled))
        .define("MOST_ROWS", TILE_ROWS[TILE_ROWS.len() - 1])
        .define("TILE_KERNELS", TILE_ROWS.map(|rows| format!("TILE_KERNEL({rows})")).join(" "));
    if form == Form::Ptx {
        source = source.define("PTX", 1);
    }
    match strip_depth {
        Some(depth) => source.define("STRIP_DEPTH", depth).define("STRIP_GROUP", STRIP_GROUP),
        None => source,
    }
}

/// The circuit for word `k` of both rows in `step_pair`, with their common gates written once.
fn next_pair(gates: &[Gate]) -> String {
    let formulas = formulas();
    let mut code =
        "{ uint upper0 = upper.ones.k, upper1 = upper.twos.k, lower0 = lower.ones.k, lower1 = lower.twos.k;"
            .to_owned();
    let mut names: Vec<String> = INPUTS.map(str::to_owned).to_vec();
    let mut is_common: Vec<bool> = (0..INPUTS.len()).map(|input| input < PAIR_INPUTS).collect();
    let mut for_each_row = String::new();
    for gate in gates {
        let (name, [a, b, c]) = (format!("signal{}", names.len()), gate.inputs.map(|input| &names[input]));
        let spelled_out = formulas[usize::from(gate.table)].replace('A', a).replace('B', b).replace('C', c);
        let common = gate.inputs.iter().all(|&input| is_common[input]);
        let part = if common { &mut code } else { &mut for_each_row };
        let _ = write!(part, " uint {name} = GATE({:#04x}, {a}, {b}, {c}, {spelled_out});", gate.table);
        names.push(name);
        is_common.push(common);
    }
    let result = &names[names.len() - 1];
    for (outer, cells) in [("above", "upper_cells"), ("below", "lower_cells")] {
        let inputs = format!("uint outer0 = {outer}.ones.k, outer1 = {outer}.twos.k, cell = {cells}.k;");
        let _ = write!(code, " {{ {inputs}{for_each_row} {cells}.k = {result}; }}");
    }
    code + " }"
}

/// For each gate table, a shortest formula in A, B and C, for devices that have no such gate.
pub fn formulas() -> Vec<String> {
    let mut best: Vec<Option<(u32, String)>> = vec![None; 256];
    for (table, name) in [(0xf0, "A"), (0xcc, "B"), (0xaa, "C"), (0x00, "0u")] {
        best[table] = Some((0, name.to_owned()));
    }
    for cost in 1.. {
        let known: Vec<(usize, (u32, String))> =
            best.iter().cloned().enumerate().filter_map(|(table, found)| Some((table, found?))).collect();
        if known.len() == best.len() {
            break;
        }
        for (x, (x_cost, x_text)) in &known {
            if x_cost + 1 == cost {
                best[!x & 0xff].get_or_insert_with(|| (cost, format!("~{x_text}")));
            }
            for (y, (_, y_text)) in known.iter().filter(|(_, (y_cost, _))| x_cost + y_cost + 1 == cost) {
                for (table, operator) in [(x & y, "&"), (x | y, "|"), (x ^ y, "^"), (x & !y, "& ~")] {
                    best[table].get_or_insert_with(|| (cost, format!("({x_text} {operator} {y_text})")));
                }
            }
        }
    }
    best.into_iter().flatten().map(|(_, text)| text).collect()
}
