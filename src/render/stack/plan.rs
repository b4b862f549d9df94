//! A stack as a list of passes, which the kernels and their native twins both follow.
//!
//! A pass fills one picture. Its head fetches each pixel, its operations then change that pixel in turn, and
//! it is stored as half floats with its colour multiplied by its alpha. Only the last pass narrows to bytes.

use std::sync::Arc;

use super::native::Site;
use super::native::batch::Batch;
use super::stages::kernel::KernelCode;
use super::stages::palette::Targets;
use super::stages::warp::Mapping;
use crate::picture::{Image, Size};

#[derive(Clone)]
pub enum Input {
    /// The flat picture of the cells.
    Sheet,
    /// Only `Head::Resample` reads one.
    Photo(Arc<Image>),
    /// What the pass with this number made.
    Pass(usize),
    /// What the pass at this place in `Plan::echoes` made one step ago, if there was such a step.
    Echo(usize),
}

#[derive(Clone)]
pub enum Head {
    /// Each pixel of the source, so many times across and down.
    Repeat(u32),
    /// The mean of each square of this side.
    Shrink(u32),
    /// An odd number of weights, along a row or down a column.
    Convolve {
        weights: Vec<f32>,
        is_down: bool,
    },
    Resample(Box<Mapping>),
    /// Each pixel waits for the one before, so this is always done on the host. It takes no operations.
    Diffuse(Box<Targets>),
    /// It takes no operations either.
    Kernel {
        code: Arc<KernelCode>,
        constants: Vec<f32>,
        seconds: f32,
    },
}

/// A change to each pixel where it is.
pub struct OperationKind {
    /// Of its function among the kernels.
    pub name: &'static str,
    pub native: fn(&[f32], &Site<'_>, &mut Batch),
    /// Equal batches in one row give equal results.
    pub repeats: bool,
}

#[derive(Clone)]
pub struct Operation {
    pub kind: &'static OperationKind,
    /// Both twins read these.
    pub numbers: Vec<f32>,
    pub mix: f32,
    pub reads_extra: bool,
}

#[derive(Clone)]
pub struct Pass {
    pub head: Head,
    pub source: Input,
    /// A second picture, for one of the operations. Without it, that one is left out.
    pub extra: Option<Input>,
    pub operations: Vec<Operation>,
    pub size: Size,
}

#[derive(Clone, Default)]
pub struct Plan {
    pub passes: Vec<Pass>,
    /// The passes whose pictures are kept for the next step.
    pub echoes: Vec<usize>,
    /// Otherwise every alpha is full.
    pub is_translucent: bool,
}

impl Pass {
    pub fn new(head: Head, source: Input, size: Size) -> Self {
        Self { head, source, extra: None, operations: Vec::new(), size }
    }

    pub fn takes_operations(&self) -> bool {
        !matches!(self.head, Head::Diffuse(_) | Head::Kernel { .. })
    }

    pub fn reads(&self, pass: usize) -> bool {
        [Some(&self.source), self.extra.as_ref()]
            .iter()
            .any(|input| matches!(input, Some(Input::Pass(read)) if *read == pass))
    }
}

impl Operation {
    pub fn new(kind: &'static OperationKind, numbers: impl Into<Vec<f32>>, mix: f32) -> Self {
        Self { kind, numbers: numbers.into(), mix, reads_extra: false }
    }
}
