//! A circuit's gates as kernel code.

use std::sync::LazyLock;

use crate::engine::compile::circuit::{Circuit, Gate};

/// The statement that declares the gate's output as a variable of type `c_type`. Its name is added to `names`,
/// which has the name of each signal so far.
pub fn statement(c_type: &str, gate: Gate, names: &mut Vec<String>) -> String {
    static FORMULAS: LazyLock<Vec<String>> = LazyLock::new(formulas);
    let name = format!("signal{}", names.len());
    let [a, b, c] = gate.inputs.map(|input| &names[input]);
    let spelled_out = FORMULAS[usize::from(gate.table)].replace('A', a).replace('B', b).replace('C', c);
    let code = format!(" {c_type} {name} = GATE({:#04x}, {a}, {b}, {c}, {spelled_out});", gate.table);
    names.push(name);
    code
}

/// Statements that set `next.plane` from the circuit's inputs, which have these names.
pub fn circuit_code(circuit: &Circuit, inputs: impl Iterator<Item = String>) -> String {
    let mut names: Vec<String> = inputs.collect();
    let mut code = String::new();
    for &gate in &circuit.gates {
        code += &statement("Chunk", gate, &mut names);
    }
    for (plane, &signal) in circuit.outputs.iter().enumerate() {
        code += &format!(" next.plane[{plane}] = {};", names[signal]);
    }
    code
}

/// For each gate table, a shortest formula in A, B and C, for devices that have no three-input gate. They are found
/// in order of cost, each from one or two cheaper ones.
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
