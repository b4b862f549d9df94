//! The sources of the step kernels other than Life's, for one rule.

use super::gates::circuit_code;
use super::{KernelDialect, plane_stack};
use crate::cl::ProgramSource;
use crate::engine::compile::circuit::Circuit;
use crate::engine::compile::synthesis::ROW_SIGNALS;
use crate::engine::compile::{CompiledRule, CountingRule};
use crate::life::diagram::Diagram;

/// Cells of equal weight, one above the other in a neighbourhood: their column, first and last row, and a code for
/// their plane and weight. `kernels/larger.cl` describes the code.
pub type ColumnRun = [i32; 4];
/// Up to so many runs are written into the kernel's source. A square of range 10 has this many.
const FEW_RUNS: usize = 21;

/// The names of some planes of the variable `cells`.
fn planes(numbers: std::ops::Range<usize>) -> impl Iterator<Item = String> {
    numbers.map(|plane| format!("cells.plane[{plane}]"))
}

/// A kernel file, with the macros of `kernels/states.cl` that encode and decode the rule's states.
fn source(file: &'static str, CompiledRule { coding, encode, decode, .. }: &CompiledRule) -> ProgramSource {
    plane_stack::source(file)
        .define("STORED", encode.inputs)
        .define("CODED", decode.inputs)
        .define("SEEN", coding.seen)
        .define("ENCODE", circuit_code(encode, planes(0..encode.inputs)))
        .define("DECODE", circuit_code(decode, planes(0..decode.inputs)))
}

/// A kernel file that steps the circuits for even and odd generations.
pub fn circuits(
    file: &'static str,
    compiled: &CompiledRule,
    [even, odd]: &[Circuit; 2],
    is_walled: bool,
    dialect: KernelDialect,
) -> ProgramSource {
    let coding = &compiled.coding;
    let code = |circuit: &Circuit| {
        let rows = (0..coding.seen)
            .flat_map(|plane| ["above", "middle", "below"].map(|row| format!("{row}[{plane}]")));
        let signals = rows.flat_map(|row| ROW_SIGNALS.map(|signal| format!("{row}.{signal}")));
        circuit_code(circuit, signals.chain(planes(coding.seen..coding.planes())))
    };
    let source = source(file, compiled)
        .define("EVEN_CIRCUIT", code(even))
        .define("ODD_CIRCUIT", if even == odd { String::new() } else { code(odd) })
        .define("LOWER_CIRCUIT", compiled.lower_row.as_ref().map(code).unwrap_or_default())
        .define("PAIRED", u8::from(compiled.lower_row.is_some()))
        .define("ALTERNATES", u8::from(even != odd))
        .define("WALLED", u8::from(is_walled));
    dialect.define_in(source)
}

/// The rule's neighbourhood as runs. A weight that is not a power of two takes one run for each of its bits.
pub fn runs(CountingRule { rule, factors, .. }: &CountingRule) -> Vec<ColumnRun> {
    let shape = rule.shape();
    let mut runs = Vec::new();
    let reach = shape.reach() as i32;
    for (plane, factor) in (0..).zip(factors) {
        for x in -reach..=reach {
            let weights: Vec<i32> = (-reach..=reach).map(|y| factor * shape.weight(x, y)).collect();
            let mut top = -reach;
            for equal in weights.chunk_by(|a, b| a == b) {
                let bottom = top + equal.len() as i32 - 1;
                let code = 256 * plane + 128 * i32::from(equal[0] < 0);
                let bits = (0..31).filter(|bit| equal[0].abs() >> bit & 1 == 1);
                runs.extend(bits.map(|bit| [x, top, bottom, code + bit]));
                top = bottom + 1;
            }
        }
    }
    runs
}

/// Whether the rule only counts the live cells of a square, with or without the middle one.
pub fn is_box(CountingRule { rule, factors, .. }: &CountingRule) -> bool {
    let shape = rule.shape();
    let reach = rule.shape().reach() as i32;
    let counts_once = |x: i32, y: i32| shape.weight(x, y) == 1 || (x, y, shape.weight(x, y)) == (0, 0, 0);
    shape.state_weights().is_none()
        && factors == &[1]
        && !shape.is_triangular()
        && (-reach..=reach).all(|y| (-reach..=reach).all(|x| counts_once(x, y)))
}

/// A kernel file, with the macros that say which totals favour a cell and how it ages. The kernel's total for a
/// live cell is higher than the rule's by `own_weight`.
fn counting_source(
    file: &'static str,
    compiled: &CompiledRule,
    counting: &CountingRule,
    own_weight: u32,
) -> ProgramSource {
    let inputs = planes(0..compiled.coding.planes()).chain(["favoured".to_owned()]);
    let mut source = source(file, compiled)
        .define("RANGE", counting.rule.shape().reach())
        .define("AGEING", circuit_code(&counting.ageing, inputs));
    for (parity, totals) in ["EVEN", "ODD"].into_iter().zip(&counting.totals) {
        for ((name, own), spans) in [("BIRTHS", 0), ("SURVIVALS", own_weight)].into_iter().zip(&totals.0) {
            let span = |[least, most]: &[u32; 2]| format!(" SPAN({}, {})", least + own, most + own);
            source = source.define(&format!("{parity}_{name}"), spans.iter().map(span).collect::<String>());
        }
    }
    source
}

/// The source of `kernels/box.cl`, for a rule that `is_box`. That kernel always counts the middle cell.
pub fn boxed(compiled: &CompiledRule, counting: &CountingRule) -> ProgramSource {
    let own_weight = u32::from(counting.rule.shape().weight(0, 0) == 0);
    counting_source(include_str!("../../../kernels/box.cl"), compiled, counting, own_weight)
}

/// The bits in which `kernels/larger.cl` keeps a cell's total.
pub fn total_bits(counting: &CountingRule) -> usize {
    let [least, most] = counting.rule.shape().limits().map(i64::from);
    // A span is tested against the total after its end, and a negative total wraps around to lie past that.
    (most - least + 2).ilog2() as usize + 1
}

pub fn larger(compiled: &CompiledRule, counting: &CountingRule, runs: &[ColumnRun]) -> ProgramSource {
    let shape = counting.rule.shape();
    let source = counting_source(include_str!("../../../kernels/larger.cl"), compiled, counting, 0)
        .define("RUN_COUNT", runs.len())
        .define("TOTAL_BITS", total_bits(counting))
        .define("EMPTY_TOTAL", format!("{}u", shape.empty_total().cast_unsigned()))
        .define("LIVE", counting.live)
        .define("WEIGHTED", u8::from(runs.iter().any(|run| run[3] != 0)))
        .define("TRIANGULAR", u8::from(shape.is_triangular()));
    if runs.len() > FEW_RUNS {
        return source;
    }
    let literal = |[x, top, bottom, code]: &ColumnRun| format!("(int4)({x}, {top}, {bottom}, {code}), ");
    source.define("RUNS", runs.iter().map(literal).collect::<String>())
}

pub fn lookup(compiled: &CompiledRule, diagram: &Diagram) -> ProgramSource {
    source(include_str!("../../../kernels/lookup.cl"), compiled)
        .define("STATES", diagram.states())
        .define("ROW_WORDS", diagram.row_words().unwrap_or(0))
        .define("LEVELS", diagram.places().len())
        .define("PLACES", diagram.places().iter().map(|place| format!("{place},")).collect::<String>())
        .define("STIRS_EMPTY_SPACE", u8::from(diagram.next(&[0; 9]) != 0))
}
