//! The export sheet, and the frame that it lays over the canvas.

mod export_form;
mod export_frame;
mod export_sheet;
mod export_source;
mod film_timing;
mod frame_handles;
mod previewer;
mod segments;
mod size_rows;
mod trim_rows;

pub use export_sheet::ExportSheet;
pub use export_source::ExportSource;
