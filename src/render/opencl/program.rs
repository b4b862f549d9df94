//! Every filter kernel in one program, so that no setting ever waits for the compiler.

use std::fmt::Debug;
use std::sync::LazyLock;

use crate::cl::ProgramSource;
use crate::picture::{colour, thresholds};
use crate::render::stack::native::blend::BLEND;
use crate::render::stack::native::sampler::FARTHEST;
use crate::render::stack::plan::OperationKind;
use crate::render::stack::stages::palette::COARSENESS;
use crate::render::stack::stages::{Filter, grain, relief, warp};
use crate::render::{Border, Choice, Metric, Sampling, Shape, drawing, lattice, liquid, shades, taps};

const BEFORE_STAGES: [&str; 6] = [
    include_str!("../../../kernels/pixels.cl"),
    include_str!("../../../kernels/conways.cl"),
    include_str!("../../../kernels/hexagons.cl"),
    include_str!("../../../kernels/shapes.cl"),
    include_str!("../../../kernels/liquid.cl"),
    include_str!("../../../kernels/lab.cl"),
];
const AFTER_STAGES: [&str; 4] = [
    include_str!("../../../kernels/passes.cl"),
    include_str!("../../../kernels/projections.cl"),
    include_str!("../../../kernels/warp.cl"),
    include_str!("../../../kernels/resample.cl"),
];

/// Every kind of operation. The kernels know one by its place in this list.
static OPERATIONS: LazyLock<Vec<&OperationKind>> = LazyLock::new(|| {
    let mut operations: Vec<_> =
        Filter::all().iter().flat_map(|filter| filter.effect().kind().operations).copied().collect();
    // Blending belongs to no stage. Its source is in `passes.cl`.
    operations.push(&BLEND);
    operations
});

/// The number by which the kernels know an operation.
pub fn number_of(kind: &OperationKind) -> usize {
    OPERATIONS.iter().position(|known| known.name == kind.name).unwrap_or_default()
}

/// The whole program, with the constants that it shares with Rust. Tests add `more_files`, whose kernels call the
/// functions of the others.
pub fn source(more_files: &[&'static str]) -> ProgramSource {
    let stages: Vec<&str> = Filter::all().iter().map(|filter| filter.effect().kind().source).collect();
    let mut cases = Vec::new();
    for (number, kind) in OPERATIONS.iter().enumerate() {
        cases.push(format!("CASE({number}, {})", kind.name));
    }
    ProgramSource::new(&[&BEFORE_STAGES[..], &stages, &AFTER_STAGES, more_files].concat())
        .define("OPERATIONS", cases.join(" "))
        .define(
            "CHOICES",
            [c_enum::<Shape>(), c_enum::<Sampling>(), c_enum::<Border>(), c_enum::<Metric>()].concat(),
        )
        .define("TRAILS", drawing::TRAILS)
        .define("SHADES", drawing::SHADES)
        .define("STATES", drawing::STATES)
        .define("TINTS", drawing::TINTS)
        .define("TERRACES", liquid::TERRACES)
        .define("PLACES_PER_CELL", liquid::PLACES_PER_CELL)
        .define_floats("TERRACE_STEP", &[liquid::TERRACE_STEP])
        .define_floats("LIVE_RECENCY", &[liquid::LIVE_RECENCY])
        .define("GRAIN_LAYERS", grain::LAYERS)
        .define("GRAIN_PRIME_X", format!("{}u", grain::PRIMES[0]))
        .define("GRAIN_PRIME_Y", format!("{}u", grain::PRIMES[1]))
        .define_floats("SLOPE_UNIT", &[relief::SLOPE_UNIT])
        .define_floats("BAND_FREQUENCY", &[relief::BAND_FREQUENCY])
        .define_floats("METAL_GLINT", &[relief::METAL_GLINT])
        .define_floats("RAISED_SHELTER", &[relief::RAISED_SHELTER])
        .define_floats("LUMA_WEIGHTS", &colour::LUMA_WEIGHTS)
        .define("MARKS", drawing::MARKS)
        .define("FRACTION_BITS", lattice::FRACTION_BITS)
        .define("BORDERS_HEXAGONS", lattice::Borders::Hexagons as u32)
        .define("BORDERS_RECTANGLES", lattice::Borders::Rectangles as u32)
        .define("LINES", drawing::LINES)
        .define("CELLS_PER_BOLD_LINE", taps::CELLS_PER_BOLD_LINE)
        .define("PROBE_DISTANCE", shades::PROBE_DISTANCE)
        .define("EMPTY_PROBES_AT_EDGE", shades::EMPTY_PROBES_AT_EDGE)
        .define("MOST_BOOST_STEPS", shades::MOST_BOOST_STEPS)
        .define("THRESHOLDS_SIDE", thresholds::SIDE)
        .define_floats("MOST_SAMPLES", &[warp::MOST_SAMPLES])
        .define_floats("SAMPLE_SLACK", &[warp::SAMPLE_SLACK])
        .define_floats("FARTHEST", &[FARTHEST])
        .define_floats("COARSENESS", &[COARSENESS])
        .define_floats("RING", &[warp::RING])
        .define_floats("LAMP", &warp::LAMP)
        .define_floats("MERCATOR_REACH", &[warp::MERCATOR_REACH])
        .define_floats("ROBINSON_LENGTHS", &warp::ROBINSON_LENGTHS)
        .define_floats("ROBINSON_HEIGHTS", &warp::ROBINSON_HEIGHTS)
        .define_floats("ROBINSON_SCALE", &warp::ROBINSON_SCALE)
        .define_floats("CAP_EDGES", &warp::CAP_EDGES)
        .define_floats("TO_XYZ", colour::TO_XYZ.as_flattened())
        .define_floats("FROM_XYZ", colour::FROM_XYZ.as_flattened())
        .define_floats("KNEE", &[colour::KNEE])
        .define_floats("KNEE_SLOPE", &[colour::KNEE_SLOPE])
        .define_floats("KNEE_OFFSET", &[colour::KNEE_OFFSET])
}

/// Declares a choice as an enum in C, with the same names and numbers.
fn c_enum<C: Choice + Debug>() -> String {
    let names: Vec<String> = C::ALL.iter().map(|choice| format!("{choice:?}")).collect();
    format!("enum {{ {} }}; ", names.join(", "))
}
