//! The unit in which the device stores a row of cells.

/// Cells in a chunk; see `kernels/chunks.cl`.
pub const CHUNK: i64 = 128;
pub const CHUNKS_SOURCE: &str = include_str!("../../../kernels/chunks.cl");
