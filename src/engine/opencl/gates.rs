//! A circuit's gates as kernel code.

use std::sync::LazyLock;

use crate::cl::{Device, ProgramSource};
use crate::engine::compile::circuit::{Circuit, Gate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Plain OpenCL C 1.2.
    Portable,
    /// With the shuffles of Intel's sub-groups.
    SubGroups,
    /// With NVIDIA's three-input logic and warp shuffles.
    Ptx,
}

impl Form {
    pub fn best(device: &Device) -> Self {
        let switched_off =
            std::env::var_os("LIFELENS_PORTABLE_KERNELS").is_some_and(|value| !value.is_empty());
        Self::all(device)
            .filter(|&form| form == Self::Portable || !switched_off)
            .last()
            .unwrap_or(Self::Portable)
    }

    /// Every form that the device can run, the best last.
    pub fn all(device: &Device) -> impl Iterator<Item = Self> + use<> {
        let forms =
            [(Self::Portable, true), (Self::SubGroups, device.has_sub_groups), (Self::Ptx, device.has_ptx)];
        forms.into_iter().filter_map(|(form, is_there)| is_there.then_some(form))
    }

    pub(super) fn define_in(self, source: ProgramSource) -> ProgramSource {
        match self {
            Self::Portable => source,
            Self::SubGroups => source.define("SUB_GROUPS", 1),
            Self::Ptx => source.define("PTX", 1),
        }
    }
}

/// Declares the gate's output as a variable of this `kind`, and adds that to the signals' `names`.
pub fn statement(kind: &str, gate: Gate, names: &mut Vec<String>) -> String {
    static FORMULAS: LazyLock<Vec<String>> = LazyLock::new(formulas);
    let (name, [a, b, c]) = (format!("signal{}", names.len()), gate.inputs.map(|input| &names[input]));
    let spelled_out = FORMULAS[usize::from(gate.table)].replace('A', a).replace('B', b).replace('C', c);
    let code = format!(" {kind} {name} = GATE({:#04x}, {a}, {b}, {c}, {spelled_out});", gate.table);
    names.push(name);
    code
}

/// Statements that set `next.plane` from the circuit's inputs, which have these names.
pub fn circuit_code(circuit: &Circuit, inputs: impl Iterator<Item = String>) -> String {
    let mut names: Vec<String> = inputs.collect();
    let gates: String = circuit.gates.iter().map(|&gate| statement("Chunk", gate, &mut names)).collect();
    let outputs = circuit
        .outputs
        .iter()
        .enumerate()
        .map(|(plane, &signal)| format!(" next.plane[{plane}] = {};", names[signal]));
    gates + &outputs.collect::<String>()
}

/// For each gate table, a shortest formula in A, B and C, for devices that have no such gate.
fn formulas() -> Vec<String> {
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
