//! Every filter kernel in one program, so that no setting ever waits for the compiler.

use std::fmt::Debug;

use crate::cl::{self, Compute, Kernel, ProgramSource};
use crate::picture::{colour, thresholds};
use crate::render::stages::{COARSENESS, GLOW_REACH};
use crate::render::{Border, Choice, Metric, Sampling, Shape, drawing, hexagons, mapping};

const FILES: [&str; 9] = [
    include_str!("../../../kernels/pixels.cl"),
    include_str!("../../../kernels/conways.cl"),
    include_str!("../../../kernels/hexagons.cl"),
    include_str!("../../../kernels/glow.cl"),
    include_str!("../../../kernels/projections.cl"),
    include_str!("../../../kernels/warp.cl"),
    include_str!("../../../kernels/resample.cl"),
    include_str!("../../../kernels/lab.cl"),
    include_str!("../../../kernels/palette.cl"),
];

pub struct Kernels {
    pub remember: Kernel,
    pub draw: Kernel,
    pub draw_hexagons: Kernel,
    pub shrink: Kernel,
    pub blur: Kernel,
    pub shine: Kernel,
    pub resample: Kernel,
    pub tone: Kernel,
    pub match_colours: Kernel,
}

impl Kernels {
    pub fn new(compute: &Compute) -> cl::Result<Self> {
        let program = compute.program(&source(&[]))?;
        let kernel = |name| Kernel::new(compute, &program, name);
        Ok(Self {
            remember: kernel("remember")?,
            draw: kernel("draw")?,
            draw_hexagons: kernel("draw_hexagons")?,
            shrink: kernel("shrink")?,
            blur: kernel("blur")?,
            shine: kernel("shine")?,
            resample: kernel("resample")?,
            tone: kernel("tone")?,
            match_colours: kernel("match_colours")?,
        })
    }
}

/// Tests add kernels of their own, which call the functions of the others.
pub fn source(more_files: &[&'static str]) -> ProgramSource {
    ProgramSource::new(&[&FILES, more_files].concat())
        .define(
            "CHOICES",
            [names::<Shape>(), names::<Sampling>(), names::<Border>(), names::<Metric>()].concat(),
        )
        .define("TRAILS", drawing::TRAILS)
        .define("SHADES", drawing::SHADES)
        .define("DYING", drawing::DYING)
        .define("FRACTION_BITS", hexagons::FRACTION_BITS)
        .define("LINES", drawing::LINES)
        .define("GLOW_REACH", GLOW_REACH)
        .define("THRESHOLDS_SIDE", thresholds::SIDE)
        .define_floats("MOST_SAMPLES", &[mapping::MOST_SAMPLES])
        .define_floats("SAMPLE_SLACK", &[mapping::SAMPLE_SLACK])
        .define_floats("FARTHEST", &[mapping::FARTHEST])
        .define_floats("COARSENESS", &[COARSENESS])
        .define_floats("RING", &[mapping::RING])
        .define_floats("LAMP", &mapping::LAMP)
        .define_floats("MERCATOR_REACH", &[mapping::MERCATOR_REACH])
        .define_floats("ROBINSON_LENGTHS", &mapping::ROBINSON_LENGTHS)
        .define_floats("ROBINSON_HEIGHTS", &mapping::ROBINSON_HEIGHTS)
        .define_floats("ROBINSON_SCALE", &mapping::ROBINSON_SCALE)
        .define_floats("POWER_0_8", &colour::POWER_0_8)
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
