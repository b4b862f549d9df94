//! A stack as a list of passes, which the kernels and their native twins both follow.
//!
//! A pass fills one picture. Its head fetches each pixel, its operations then change that pixel in turn, and
//! it is stored as half floats with its colour multiplied by its alpha. Only the last pass narrows to bytes.

use std::sync::Arc;

use super::native::Site;
use super::native::batch::PixelBatch;
use super::pitch::Pitch;
use super::stages::kernel::KernelCode;
use super::stages::palette::Targets;
use super::stages::warp::Mapping;
use crate::picture::{Image, Size};

/// A picture that a pass reads.
#[derive(Clone)]
pub enum PassInput {
    /// The flat picture of the cells.
    Sheet,
    /// A photo, which only `PassHead::Resample` can read.
    Photo(Arc<Image>),
    /// What the pass with this number made.
    Pass(usize),
    /// What the pass at this place in `PassPlan::echoes` made one step ago, if there was such a step.
    Echo(usize),
}

/// How a pass fetches each pixel from its source.
#[derive(Clone)]
pub enum PassHead {
    /// Each pixel of the source, as a square of this pitch.
    Repeat(Pitch),
    /// The mean of each square of this pitch.
    Shrink(Pitch),
    /// An odd number of weights, along a row or down a column.
    Convolve { weights: Vec<f32>, is_down: bool },
    /// The patch of the source that a warp or a resizing gives each pixel.
    Resample(Box<Mapping>),
    /// Floyd and Steinberg's dither. Each pixel waits for the one before, so it is always done on the host.
    Diffuse(Box<Targets>),
    /// The user's own kernel, with three numbers for each of its constants.
    Kernel { code: Arc<KernelCode>, constants: Vec<f32>, seconds: f32 },
}

/// A function that changes each pixel where it is.
pub struct OperationKind {
    /// The name of the OpenCL function.
    pub name: &'static str,
    /// The twin of that function. Its first argument is `PixelOperation::numbers`.
    pub native: fn(&[f32], &Site<'_>, &mut PixelBatch),
    /// Whether equal batches in one row give equal results, so that empty space need be worked out only once.
    pub is_same_along_row: bool,
}

/// One use of an `OperationKind` in a pass.
#[derive(Clone)]
pub struct PixelOperation {
    pub kind: &'static OperationKind,
    /// The arguments of the function. Its OpenCL source says what they are.
    pub numbers: Vec<f32>,
    /// The share of the way from the pixel as it was to the function's result.
    pub mix: f32,
    /// Whether the function reads `Pass::extra`.
    pub reads_extra: bool,
}

/// One sweep over a picture, which is one launch of a kernel on a device.
#[derive(Clone)]
pub struct Pass {
    pub head: PassHead,
    pub source: PassInput,
    /// A second picture, for one of the operations. While there is none, that operation is left out.
    pub extra: Option<PassInput>,
    pub operations: Vec<PixelOperation>,
    /// The size of the picture that the pass fills.
    pub size: Size,
}

/// The passes of one picture, in the order in which they run.
///
/// A `PassPlanner` makes one for each picture. A pass reads only earlier passes, and the last one writes the frame. A
/// plan without passes means that the sheet is the result.
#[derive(Clone, Default)]
pub struct PassPlan {
    pub passes: Vec<Pass>,
    /// The numbers of the passes whose pictures are kept for the next step, in rising order.
    pub echoes: Vec<usize>,
    /// Whether alpha can vary, as in a photo. Otherwise every alpha is full.
    pub is_translucent: bool,
}

impl Pass {
    pub fn new(head: PassHead, source: PassInput, size: Size) -> Self {
        Self { head, source, extra: None, operations: Vec::new(), size }
    }

    /// Whether operations can follow this pass's head.
    pub fn takes_operations(&self) -> bool {
        !matches!(self.head, PassHead::Diffuse(_) | PassHead::Kernel { .. })
    }

    /// Whether this pass reads the picture of the pass with this number.
    pub fn reads(&self, number: usize) -> bool {
        let is_that = |input: &PassInput| matches!(input, PassInput::Pass(read) if *read == number);
        is_that(&self.source) || self.extra.as_ref().is_some_and(is_that)
    }
}

impl PixelOperation {
    pub fn new(kind: &'static OperationKind, numbers: impl Into<Vec<f32>>, mix: f32) -> Self {
        Self { kind, numbers: numbers.into(), mix, reads_extra: false }
    }
}
