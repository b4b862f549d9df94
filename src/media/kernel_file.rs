//! The user's own kernels.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::read_start;
use crate::render::stack::stages::kernel::EXAMPLES;

/// The most bytes that a kernel's source may have.
pub const MAX_KERNEL_BYTES: usize = 1 << 20;

/// The source of the built-in kernel of this name, if there is one.
pub fn example_kernel(name: &str) -> Option<&'static str> {
    EXAMPLES.into_iter().find(|(example_name, _)| *example_name == name).map(|(_, source)| source)
}

/// The source of a kernel. `file` is a path, or the name of an example.
pub fn read_kernel(file: &str) -> Result<String> {
    if let Some(text) = example_kernel(file) {
        return Ok(text.to_owned());
    }
    let bytes = read_start(Path::new(file), MAX_KERNEL_BYTES + 1).context("it cannot be read")?;
    ensure!(bytes.len() <= MAX_KERNEL_BYTES, "the file is over the limit of {} MB", MAX_KERNEL_BYTES >> 20);
    let (source, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(source.into_owned())
}
