//! The sources of `near.cl`, `larger.cl` and `lookup.cl` for one rule.

use super::gates::{Form, circuit_code};
use super::stack;
use crate::cl::ProgramSource;
use crate::engine::compile::circuit::Circuit;
use crate::engine::compile::synthesis::ROW_SIGNALS;
use crate::engine::compile::{Compiled, Counting};
use crate::life::diagram::Diagram;

/// As `kernels/larger.cl` describes it.
pub type Run = [i32; 4];
/// A square of range 10 has this many.
const FEW_RUNS: usize = 21;

fn planes(numbers: std::ops::Range<usize>) -> impl Iterator<Item = String> {
    numbers.map(|plane| format!("cells.plane[{plane}]"))
}

fn source(file: &'static str, Compiled { coding, encode, decode, .. }: &Compiled) -> ProgramSource {
    stack::source(file)
        .define("STORED", encode.inputs)
        .define("CODED", decode.inputs)
        .define("SEEN", coding.seen)
        .define("ENCODE", circuit_code(encode, planes(0..encode.inputs)))
        .define("DECODE", circuit_code(decode, planes(0..decode.inputs)))
}

pub fn near(
    compiled: &Compiled,
    [even, odd]: &[Circuit; 2],
    is_walled: bool,
    rows: usize,
    form: Form,
) -> ProgramSource {
    let coding = &compiled.coding;
    let code = |circuit: &Circuit| {
        let rows = (0..coding.seen)
            .flat_map(|plane| ["above", "middle", "below"].map(|row| format!("{row}[{plane}]")));
        let signals = rows.flat_map(|row| ROW_SIGNALS.map(|signal| format!("{row}.{signal}")));
        circuit_code(circuit, signals.chain(planes(coding.seen..coding.planes())))
    };
    let source = source(include_str!("../../../kernels/near.cl"), compiled)
        .define("EVEN_CIRCUIT", code(even))
        .define("ODD_CIRCUIT", if even == odd { String::new() } else { code(odd) })
        .define("ALTERNATES", u8::from(even != odd))
        .define("WALLED", u8::from(is_walled))
        .define("ROWS", rows);
    form.define_in(source)
}

pub fn runs(Counting { rule, factors, .. }: &Counting) -> Vec<Run> {
    let (shape, mut runs) = (rule.shape(), Vec::new());
    let reach = shape.reach() as i32;
    for (plane, factor) in (0..).zip(factors) {
        for x in -reach..=reach {
            let (weights, mut top): (Vec<i32>, _) =
                ((-reach..=reach).map(|y| factor * shape.weight(x, y)).collect(), -reach);
            for equal in weights.chunk_by(|a, b| a == b) {
                let (bottom, code) =
                    (top + equal.len() as i32 - 1, 256 * plane + 128 * i32::from(equal[0] < 0));
                let bits = (0..31).filter(|bit| equal[0].abs() >> bit & 1 == 1);
                runs.extend(bits.map(|bit| [x, top, bottom, code + bit]));
                top = bottom + 1;
            }
        }
    }
    runs
}

pub fn larger(compiled: &Compiled, counting: &Counting, runs: &[Run]) -> ProgramSource {
    let (shape, inputs) =
        (counting.rule.shape(), planes(0..compiled.coding.planes()).chain(["favoured".to_owned()]));
    let [least, most] = shape.limits().map(i64::from);
    let mut source = source(include_str!("../../../kernels/larger.cl"), compiled)
        .define("RANGE", shape.reach())
        .define("RUN_COUNT", runs.len())
        // A span is tested against the total after its end, and a negative total wraps around to lie past that.
        .define("TOTAL_BITS", (most - least + 2).ilog2() + 1)
        .define("EMPTY_TOTAL", format!("{}u", shape.empty_total().cast_unsigned()))
        .define("LIVE", counting.live)
        .define("AGEING", circuit_code(&counting.ageing, inputs))
        .define("WEIGHTED", u8::from(runs.iter().any(|run| run[3] != 0)))
        .define("TRIANGULAR", u8::from(shape.is_triangular()));
    for (parity, totals) in ["EVEN", "ODD"].into_iter().zip(&counting.totals) {
        for (name, spans) in ["BIRTHS", "SURVIVALS"].into_iter().zip(&totals.0) {
            let spans: String = spans.iter().map(|[least, most]| format!(" SPAN({least}, {most})")).collect();
            source = source.define(&format!("{parity}_{name}"), spans);
        }
    }
    if runs.len() > FEW_RUNS {
        return source;
    }
    source.define(
        "RUNS",
        runs.iter()
            .map(|[x, top, bottom, code]| format!("(int4)({x}, {top}, {bottom}, {code}), "))
            .collect::<String>(),
    )
}

pub fn lookup(compiled: &Compiled, diagram: &Diagram) -> ProgramSource {
    source(include_str!("../../../kernels/lookup.cl"), compiled)
        .define("STATES", diagram.states())
        .define("ROW_WORDS", diagram.row_words().unwrap_or(0))
        .define("LEVELS", diagram.places().len())
        .define("PLACES", diagram.places().iter().map(|place| format!("{place},")).collect::<String>())
        .define("STIRS_EMPTY_SPACE", u8::from(diagram.next(&[0; 9]) != 0))
}
