//! The hardware that work beside the tabs runs on.

use anyhow::Result;

use crate::cl::Compute;
use crate::document::Document;
use crate::engine::Backend;

/// What draws a document's export: the backend of its cells, or else the usual one.
pub fn backend_for(document: &Document, usual: &Backend) -> Result<Backend> {
    with_own_queue(document.simulation().map_or(usual, |simulation| simulation.timeline().backend()))
}

/// The same backend with a queue of its own, so that the window's frames never wait behind a task's work on the device.
pub fn with_own_queue(backend: &Backend) -> Result<Backend> {
    let compute = backend.compute.as_ref().map(Compute::with_own_queue).transpose()?;
    Ok(Backend { compute, ..backend.clone() })
}
