//! A session as it is stored.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::document::DocumentCopy;
use crate::document::stored::{BlobReader, BlobWriter, StoredDocument};
use crate::workspace::window_session::{Links, WindowSession};

/// Version 2 lacks some fields, each of which has a default.
pub const VERSION: u32 = 3;

/// The JSON file of a slot. Its field names are a stored format, and the large pieces that it names lie in the slot's
/// folder.
#[derive(Serialize, Deserialize)]
pub struct SlotManifest {
    version: u32,
    active: usize,
    split: Option<[usize; 2]>,
    links: Links,
    #[serde(default)]
    has_quit: bool,
    tabs: Vec<StoredDocument>,
    closed: Vec<StoredDocument>,
}

impl SlotManifest {
    pub fn store(session: &WindowSession, writer: &mut BlobWriter<'_>) -> Result<Self> {
        let mut store = |copies: &[DocumentCopy]| {
            copies.iter().map(|copy| StoredDocument::store(copy, writer)).collect::<Result<_>>()
        };
        Ok(Self {
            version: VERSION,
            active: session.active,
            split: session.split,
            links: session.links,
            has_quit: session.has_quit,
            tabs: store(&session.tabs)?,
            closed: store(&session.closed)?,
        })
    }

    /// A tab that cannot be read does not take the others with it. Also returns why each such tab is missing.
    pub fn load(self, reader: &mut BlobReader<'_>) -> (WindowSession, Vec<anyhow::Error>) {
        let Self { active, split, links, has_quit, .. } = self;
        let mut errors = Vec::new();
        let [tabs, closed] = [self.tabs, self.closed].map(|stored| {
            let mut copies = Vec::new();
            for document in stored {
                match document.load(reader) {
                    Ok(copy) => copies.push(copy),
                    Err(error) => errors.push(error),
                }
            }
            copies
        });
        (WindowSession { tabs, closed, active, split, links, has_quit }, errors)
    }
}
