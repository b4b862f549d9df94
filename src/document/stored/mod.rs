//! The one stored form of a document, which a project file and an autosave share.
//!
//! A document is JSON that names blobs: the large parts, which are files in an autosave's folder and entries in a
//! project's zip. The types here mirror those in memory, so that those can change while this format stays. Whatever is
//! loaded is checked, since a project may come from anyone.

mod blob_reader;
mod blob_writer;
mod blobs;
mod journal;
mod look;
mod recording;
mod stored_document;
mod tiles;
mod view;

pub use blob_reader::BlobReader;
pub use blob_writer::BlobWriter;
pub use blobs::{BlobIndex, BlobSink, BlobSource, Portable, ReadAllowance};
pub use stored_document::StoredDocument;
