//! A look: a theme for the cells, and a stack of stages. This needs no device.
//!
//! Each stage tells a `PassPlanner` what it wants, and that makes a `PassPlan` of passes.
#![expect(clippy::needless_range_loop, reason = "an index over several planes is what vectorises")]

/// The best arithmetic for the form of a `vectorised!` function that this stands in.
macro_rules! arithmetic {
    () => {
        crate::picture::Arithmetic { is_fused: HAS_FMA }
    };
}

#[macro_use]
mod setting;

mod choice;
pub mod effect;
mod look;
mod look_keyframe;
pub mod motion;
mod movement;
mod movement_file;
pub mod native;
mod pitch;
pub mod plan;
pub mod planner;
mod presets;
pub mod stages;
mod subject;
pub mod surfaces;
mod surprise;
mod theme;
mod tracks;

pub use choice::{AnyChoice, Border, CellShape, Choice, Dither, Metric, Sampling, Shape};
pub use look::{CellStyle, Look, LookKeyframe, Stage};
pub use look_keyframe::LookBlend;
pub use movement::{CAMERA_KEYS, Easing, Movement, Timecode, Tracks, Wave, within};
pub use presets::{built_in_looks, opening_look};
pub use setting::{Constant, HasSettings, Scale, Setting, Value};
pub use subject::{Subject, is_usual_filter, starting_filter, with_usual_stages};
pub use surprise::surprise;
pub use theme::Theme;
