//! The words by which a search finds pattern files.

use std::sync::OnceLock;

use super::{Listed, Match};

/// Only so much of a file's comments is searched, which bounds the memory of the index.
const MAX_TEXT_BYTES: usize = 10_000;

/// The listed files, with the comments of those that have been read. A file is known by its index in the list.
///
/// A search finds any file by its name, and one that has been read by its comments too. No cells are kept. Several
/// threads may read and search at once, and each file is read only once.
#[derive(Default)]
pub struct FileIndex {
    files: Vec<IndexedFile>,
}

struct IndexedFile {
    listed: Listed,
    /// In lower case, as is `text`.
    name: String,
    /// Empty for a file that cannot be read.
    text: OnceLock<String>,
}

impl IndexedFile {
    fn read_text(&self) -> String {
        let Ok(entry) = self.listed.read() else { return String::new() };
        let text = entry.searched_text();
        text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()
    }
}

impl FileIndex {
    pub fn new(files: Vec<Listed>) -> Self {
        let indexed =
            |listed: Listed| IndexedFile { name: listed.name.to_lowercase(), text: OnceLock::new(), listed };
        Self { files: files.into_iter().map(indexed).collect() }
    }

    pub fn listed(&self, index: usize) -> &Listed {
        &self.files[index].listed
    }

    /// How many files are still to be read. Large ones never are.
    pub fn unread_count(&self) -> usize {
        self.unread().count()
    }

    /// Reads the comments of more files, for as long as `goes_on` says so before each.
    pub fn read_while(&self, mut goes_on: impl FnMut() -> bool) {
        for file in self.unread().take_while(|_| goes_on()) {
            file.text.get_or_init(|| file.read_text());
        }
    }

    /// The files in which every word of the query occurs, in any case. The best come first.
    pub fn search(&self, query: &str) -> Vec<usize> {
        let query = query.trim().to_lowercase();
        let mut hits = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let text = file.text.get().map_or("", String::as_str);
            if let Some(place) = Match::of(&query, &file.name, text) {
                hits.push((place, index));
            }
        }
        hits.sort_unstable();
        hits.into_iter().map(|(_, index)| index).collect()
    }

    fn unread(&self) -> impl Iterator<Item = &IndexedFile> {
        self.files.iter().filter(|file| file.text.get().is_none() && !file.listed.is_large())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::library::list_folder;

    #[test]
    fn names_are_found_at_once_and_comments_once_each_file_has_been_read() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("a.rle", "#C A Zebra\no!"), ("bad.rle", "o?!"), ("zebra.rle", "o!")] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let index = FileIndex::new(list_folder(folder.path()).0);
        assert_eq!(index.search("ZEBRA"), [2]);
        assert_eq!(index.unread_count(), 3);

        let mut reads = 0;
        for _ in 0..2 {
            index.read_while(|| {
                reads += 1;
                true
            });
        }
        assert_eq!(reads, 3);
        assert_eq!(index.search("zebra"), [2, 0]);
        assert!(index.search("folders").is_empty());
    }
}
