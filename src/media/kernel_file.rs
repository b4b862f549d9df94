//! The user's own kernels.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::read_start;
use crate::render::stack::stages::kernel::EXAMPLES;

/// In bytes.
pub const LONGEST_KERNEL: usize = 1 << 20;

pub fn example_kernel(name: &str) -> Option<&'static str> {
    EXAMPLES.iter().find(|example| example.0 == name).map(|example| example.1)
}

/// `file` is a path, or the name of an example.
pub fn read_kernel(file: &str) -> Result<String> {
    if let Some(text) = example_kernel(file) {
        return Ok(text.to_owned());
    }
    let bytes = read_start(Path::new(file), LONGEST_KERNEL + 1).context("it cannot be read")?;
    ensure!(bytes.len() <= LONGEST_KERNEL, "the file is over the limit of {} MB", LONGEST_KERNEL >> 20);
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
