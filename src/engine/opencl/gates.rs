//! A circuit's gates as kernel code.

use crate::engine::compile::circuit::{Circuit, Gate};
use crate::engine::compile::formula::{Formula, Operator};

/// The statement that declares the gate's output as a variable of type `c_type`. Its name is added to `names`,
/// which has the name of each signal so far.
pub fn statement(c_type: &str, gate: Gate, names: &mut Vec<String>) -> String {
    let name = format!("signal{}", names.len());
    let [a, b, c] = gate.inputs.map(|input| &names[input]);
    let spelled_out = spelled_out(gate.table, [a, b, c]);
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

/// A gate as a formula in the names of its inputs, for devices that have no three-input gate.
fn spelled_out(table: u8, inputs: [&String; 3]) -> String {
    match Formula::of(table) {
        Formula::Zero => "0u".to_owned(),
        Formula::Input(input) => inputs[input].clone(),
        Formula::Not(operand) => format!("~{}", spelled_out(operand, inputs)),
        Formula::Binary(left, operator, right) => {
            let symbol = match operator {
                Operator::And => "&",
                Operator::Or => "|",
                Operator::Xor => "^",
                Operator::AndNot => "& ~",
            };
            format!("({} {symbol} {})", spelled_out(left, inputs), spelled_out(right, inputs))
        }
    }
}
