//! The pattern files in a folder and in those inside it. They are listed first, and read when they are wanted.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};

use super::Entry;
use crate::formats;
use crate::life::grouped;

const EXTENSIONS: [&str; 7] = ["rle", "cells", "mc", "lif", "life", "mcl", "zip"];
/// A listing looks at no more than this many files and folders of any kind, so that choosing a whole disk ends soon.
const MAX_NAMES: usize = 100_000;

/// A pattern file that has been found, but not read.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub path: PathBuf,
    /// The file's name without its extensions.
    pub name: String,
    pub bytes: u64,
}

impl Listed {
    /// Whether the file is so large that it should be read only when the user asks.
    pub fn is_large(&self) -> bool {
        self.bytes > 200_000
    }

    pub fn read(&self) -> anyhow::Result<Entry> {
        ensure!(self.path.is_file(), "{} is not a regular file", self.path.display());
        Ok(Entry::new(formats::load(&self.path, None)?.pattern, &self.name, None))
    }
}

/// Golly's own collection, where that is installed.
pub fn golly_patterns() -> Option<PathBuf> {
    let beside = |rules: PathBuf| Some(rules.with_file_name("Patterns")).filter(|folder| folder.is_dir());
    formats::rule_file::golly_folders().into_iter().rev().find_map(beside)
}

/// The pattern files under a folder, by folder and then by name, and a line for each part that could not be listed.
/// Hidden names are left out.
pub fn list_folder(folder: &Path) -> (Vec<Listed>, Vec<String>) {
    list_up_to(folder, MAX_NAMES)
}

fn list_up_to(folder: &Path, max_names: usize) -> (Vec<Listed>, Vec<String>) {
    let mut pending = VecDeque::from([folder.to_owned()]);
    let mut visited = HashSet::new();
    let mut files = Vec::new();
    let mut faults = Vec::new();
    let mut names_seen = 0;
    while let Some(folder) = pending.pop_front() {
        // A link may lead back to a folder that was already read.
        if let Ok(real_path) = folder.canonicalize() {
            let is_new = visited.insert(real_path);
            if !is_new {
                continue;
            }
        }
        let paths = match children(&folder, max_names + 1 - names_seen) {
            Ok(paths) => paths,
            Err(error) => {
                faults.push(format!("{error:#}"));
                continue;
            }
        };
        names_seen += paths.len();
        for path in paths.into_iter().filter(|path| !is_hidden(path)) {
            if path.is_dir() {
                pending.push_back(path);
            } else if let Some(name) = pattern_name(&path) {
                let bytes = fs::metadata(&path).map_or(0, |file| file.len());
                files.push(Listed { path, name, bytes });
            }
        }
        if names_seen > max_names {
            let limit = grouped(max_names);
            faults.push(format!("the list stops in {}, at the limit of {limit} files", folder.display()));
            break;
        }
    }
    files.sort_by_cached_key(|file| (file.path.parent().map(Path::to_owned), file.name.to_lowercase()));
    (files, faults)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// At most `limit` of the paths in a folder, sorted.
fn children(folder: &Path, limit: usize) -> anyhow::Result<Vec<PathBuf>> {
    let list = || {
        fs::read_dir(folder)?.take(limit).map(|child| Ok(child?.path())).collect::<std::io::Result<Vec<_>>>()
    };
    let mut paths = list().with_context(|| format!("cannot read the folder {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

/// The file's name without its extensions, if they are those of a pattern.
pub fn pattern_name(path: &Path) -> Option<String> {
    let gzipped = path.extension()?.eq_ignore_ascii_case("gz");
    let plain = if gzipped { Path::new(path.file_stem()?) } else { path };
    let stem = plain.file_stem()?;
    let extension = plain.extension()?;
    let is_pattern = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    is_pattern.then(|| stem.to_string_lossy().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_are_listed_at_any_depth_and_bad_ones_give_their_reason() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        fs::create_dir_all(root.join("ships/small")).unwrap();
        for (name, text) in [
            ("ships/small/g.RLE", "#N Zippy\n#O Ada, 2020\n#C It flies.\nbo$2bo$3o!"),
            ("block.v2.cells.gz", "OO\nOO"),
            ("broken.rle", "x = 1, y = 1\no?!"),
            ("huge.rle", &(" ".repeat(400_000) + "\n3o!")),
            ("notes.md", "3o!"),
            (".hidden.rle", "3o!"),
        ] {
            fs::write(root.join(name), text).unwrap();
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink(root, root.join("ships/loop")).unwrap();

        let (files, faults) = list_folder(root);
        let [block, broken, huge, zippy] = &files[..] else { panic!("{files:?}") };
        assert!(faults.is_empty(), "{faults:?}");
        assert_eq!(block.name, "block.v2");
        assert!(huge.is_large());
        assert!(huge.read().is_ok());
        assert!(format!("{:#}", broken.read().unwrap_err()).contains("line 2, column 2"));
        let zippy = zippy.read().unwrap();
        assert_eq!(
            (&*zippy.name, &*zippy.description, zippy.credit.as_deref()),
            ("Zippy", "It flies.", Some("Ada, 2020"))
        );
    }

    #[test]
    fn listing_stops_at_the_limit_on_files_and_says_so() {
        let folder = tempfile::tempdir().unwrap();
        for number in 0..=1000 {
            fs::File::create(folder.path().join(number.to_string())).unwrap();
        }
        let (_, faults) = list_up_to(folder.path(), 1000);
        assert!(matches!(&faults[..], [line] if line.contains("1,000 files")), "{faults:?}");
    }

    #[test]
    fn a_missing_folder_is_a_fault_that_names_it() {
        let folder = tempfile::tempdir().unwrap();
        assert!(list_folder(&folder.path().join("absent")).1[0].contains("absent"));
    }
}
