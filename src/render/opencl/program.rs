//! Every filter kernel in one program, so that no setting ever waits for the compiler.

use std::fmt::Debug;
use std::sync::LazyLock;

use anyhow::bail;

use crate::cl::{self, Compute, Kernel, ProgramSource};
use crate::picture::{colour, thresholds};
use crate::render::stack::native::blend::BLEND;
use crate::render::stack::native::sampler::FARTHEST;
use crate::render::stack::plan::OperationKind;
use crate::render::stack::stages::kernel::KernelCode;
use crate::render::stack::stages::palette::COARSENESS;
use crate::render::stack::stages::{Filter, warp};
use crate::render::{Border, Choice, Metric, Sampling, Shape, drawing, lattice};

const BEFORE_STAGES: [&str; 5] = [
    include_str!("../../../kernels/pixels.cl"),
    include_str!("../../../kernels/conways.cl"),
    include_str!("../../../kernels/hexagons.cl"),
    include_str!("../../../kernels/shapes.cl"),
    include_str!("../../../kernels/lab.cl"),
];
const AFTER_STAGES: [&str; 4] = [
    include_str!("../../../kernels/passes.cl"),
    include_str!("../../../kernels/projections.cl"),
    include_str!("../../../kernels/warp.cl"),
    include_str!("../../../kernels/resample.cl"),
];

/// Each with its source. The kernels know one by its place here.
static OPERATIONS: LazyLock<Vec<(&OperationKind, &str)>> = LazyLock::new(|| {
    Filter::all().iter().filter_map(|filter| filter.effect().kind().operation).chain([(&BLEND, "")]).collect()
});

pub fn number_of(kind: &OperationKind) -> usize {
    OPERATIONS.iter().position(|(known, _)| known.name == kind.name).unwrap_or_default()
}

const AROUND_OWN_KERNEL: &str = include_str!("../../../kernels/own_kernel.cl");
const OWN_KERNEL: &str = "THE USER'S FILE";

/// It is a program of its own, so that the user's names cannot clash with ours.
pub fn own_kernel(compute: &Compute, code: &KernelCode) -> cl::Result<Kernel> {
    let text = AROUND_OWN_KERNEL.replace(OWN_KERNEL, &code.text);
    Kernel::new(compute, &compute.program(&ProgramSource::of_user(text))?, "lifelens_own_kernel")
}

/// Compiles a user's kernel, so that a chain finds it ready. A fault names its line.
pub fn compile_kernel(compute: &Compute, code: &KernelCode) -> anyhow::Result<()> {
    let log = match own_kernel(compute, code) {
        Err(cl::Error::Compilation(log)) => log,
        outcome => return Ok(outcome.map(drop)?),
    };
    let fault = log.lines().find(|line| line.contains("error")).unwrap_or(&log);
    // NVIDIA's compiler ignores `#line`, so lines are counted from the top of the whole source.
    let lines_before = AROUND_OWN_KERNEL.lines().take_while(|line| *line != OWN_KERNEL).count();
    let place = fault.match_indices(':').find_map(|(colon, _)| {
        let (line, rest) = fault[colon + 1..].split_once(':')?;
        Some((line.parse::<usize>().ok()?.checked_sub(lines_before)?, rest))
    });
    let last_line = code.text.lines().count();
    match place {
        Some((line, rest)) if line <= last_line => {
            let cause = rest
                .trim_start_matches(|c: char| c.is_ascii_digit() || c == ':')
                .trim()
                .trim_start_matches("error: ");
            // A macro's expansion is told in angle brackets before the cause.
            bail!("line {line}: {}", cause.rsplit(">: ").next().unwrap_or(cause))
        }
        _ if log.contains("shade_with") => {
            bail!(
                "it needs the function float4 shade(read_only image2d_t source, float2 position, float time)"
            )
        }
        Some(_) => bail!("line {last_line}: the file ends in the middle of something"),
        None => bail!("{}", fault.trim()),
    }
}

/// Tests add kernels of their own, which call the functions of the others.
pub fn source(more_files: &[&'static str]) -> ProgramSource {
    let stages: Vec<&str> = OPERATIONS.iter().map(|(_, file)| *file).collect();
    let cases: Vec<String> = (0..)
        .zip(&*OPERATIONS)
        .map(|(number, (kind, _)): (u8, _)| format!("CASE({number}, {})", kind.name))
        .collect();
    ProgramSource::new(&[&BEFORE_STAGES[..], &stages, &AFTER_STAGES, more_files].concat())
        .define("OPERATIONS", cases.join(" "))
        .define(
            "CHOICES",
            [names::<Shape>(), names::<Sampling>(), names::<Border>(), names::<Metric>()].concat(),
        )
        .define("TRAILS", drawing::TRAILS)
        .define("SHADES", drawing::SHADES)
        .define("STATES", drawing::STATES)
        .define("MARKS", drawing::MARKS)
        .define("FRACTION_BITS", lattice::FRACTION_BITS)
        .define("LINES", drawing::LINES)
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

/// The same enum, in C.
fn names<C: Choice + Debug>() -> String {
    let names: Vec<String> = C::ALL.iter().map(|choice| format!("{choice:?}")).collect();
    format!("enum {{ {} }}; ", names.join(", "))
}
