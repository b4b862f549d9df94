//! The one stored form of a document, which a project file and an autosave share.
//!
//! A document is JSON that names blobs: the large parts, which are files in an autosave's folder and entries in a
//! project's zip. The types here mirror those in memory, so that those can change while this format stays. Whatever is
//! loaded is checked, since a project may come from anyone.

mod blobs;
mod journal;
mod look;
mod reader;
mod recording;
mod stored_document;
mod tiles;
mod view;
mod writer;

pub use blobs::{BlobIndex, BlobSink, BlobSource, Portable, ReadAllowance};
pub use reader::Reader;
pub use stored_document::StoredDocument;
pub use writer::Writer;
