//! The user's own patterns, read from a folder and those inside it.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};

use super::Entry;
use crate::formats;
use crate::life::grouped;

const EXTENSIONS: [&str; 6] = ["rle", "cells", "mc", "lif", "life", "mcl"];
/// Files and folders of any kind, so that choosing a whole disk still ends soon.
const MOST_NAMES: usize = 20_000;
const FILE_MEGABYTES: u64 = 4;
const PATTERN_MEGABYTES: usize = 32;
const TOTAL_MEGABYTES: usize = 256;

/// The entries by name, and a line for each pattern file that was skipped. Hidden names are left out.
pub fn from_folder(folder: &Path) -> anyhow::Result<(Vec<Entry>, Vec<String>)> {
    let mut pending = VecDeque::from(children(folder, MOST_NAMES + 1)?);
    let mut visited = HashSet::from([folder.canonicalize()?]);
    let (mut entries, mut skipped, mut names, mut memory) = (Vec::new(), Vec::new(), 0, 0);
    while let Some(path) = pending.pop_front() {
        names += 1;
        if names > MOST_NAMES || memory > TOTAL_MEGABYTES * 1_000_000 {
            let (path, most) = (path.display(), grouped(MOST_NAMES));
            skipped.push(format!(
                "stopped at {path}: the library's limits are {most} files and {TOTAL_MEGABYTES} MB"
            ));
            break;
        }
        let outcome = match pattern_name(&path) {
            _ if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) => Ok(()),
            // A link may lead back to a folder that was already read.
            _ if path.is_dir() && !path.canonicalize().is_ok_and(|real| visited.insert(real)) => Ok(()),
            _ if path.is_dir() => {
                let room = (MOST_NAMES + 1).saturating_sub(names + pending.len());
                children(&path, room).map(|children| pending.extend(children))
            }
            Some(name) => read_entry(&path, &name).map(|entry| {
                memory += entry_memory(&entry);
                entries.push(entry);
            }),
            None => Ok(()),
        };
        skipped.extend(outcome.err().map(|error| format!("{error:#}")));
    }
    entries.sort_by_cached_key(|entry| entry.name.to_lowercase());
    Ok((entries, skipped))
}

fn children(folder: &Path, most: usize) -> anyhow::Result<Vec<PathBuf>> {
    let list = || {
        fs::read_dir(folder)?.take(most).map(|child| Ok(child?.path())).collect::<std::io::Result<Vec<_>>>()
    };
    let mut paths = list().with_context(|| format!("cannot read the folder {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

/// The file's name without its extensions, if they are those of a pattern.
fn pattern_name(path: &Path) -> Option<String> {
    let gzipped = path.extension()?.eq_ignore_ascii_case("gz");
    let plain = if gzipped { Path::new(path.file_stem()?) } else { path };
    let (stem, extension) = (plain.file_stem()?, plain.extension()?);
    EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
        .then(|| stem.to_string_lossy().into_owned())
}

fn read_entry(path: &Path, name: &str) -> anyhow::Result<Entry> {
    let shown = path.display();
    let file = fs::metadata(path).with_context(|| format!("cannot read {shown}"))?;
    ensure!(file.is_file(), "{shown} is not a regular file");
    ensure!(
        file.len() <= FILE_MEGABYTES * 1_000_000,
        "{shown} is over the library's limit of {FILE_MEGABYTES} MB"
    );
    let entry = Entry::new(formats::load(path, None)?.pattern, name, None);
    ensure!(
        entry_memory(&entry) <= PATTERN_MEGABYTES * 1_000_000,
        "{shown} needs more memory than the library's limit of {PATTERN_MEGABYTES} MB a pattern"
    );
    Ok(entry)
}

/// The text is held twice, as comments and as the description.
fn entry_memory(entry: &Entry) -> usize {
    entry.pattern.cells.memory_when_expanded().saturating_add(2 * entry.description.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::Group;

    #[test]
    fn patterns_are_found_at_any_depth_and_bad_ones_are_named() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        fs::create_dir_all(root.join("ships/small")).unwrap();
        for (name, text) in [
            ("ships/small/g.RLE", "#N Zippy\n#O Ada, 2020\n#C It flies.\nbo$2bo$3o!"),
            ("block.v2.cells.gz", "OO\nOO"),
            ("broken.rle", "x = 1, y = 1\no?!"),
            ("huge.rle", &" ".repeat(4_000_001)),
            ("wide.rle", "x = 1, y = 1\n4000000o!"),
            ("notes.md", "3o!"),
            (".hidden.rle", "3o!"),
        ] {
            fs::write(root.join(name), text).unwrap();
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink(root, root.join("ships/loop")).unwrap();

        let (entries, skipped) = from_folder(root).unwrap();
        let [block, zippy] = &entries[..] else { panic!("{entries:?}") };
        assert_eq!((&*block.name, block.group, &block.credit), ("block.v2", Group::Own, &None));
        assert_eq!((&*zippy.name, &*zippy.description), ("Zippy", "It flies."));
        assert_eq!(zippy.credit.as_deref(), Some("Ada, 2020"));
        assert_eq!(skipped.len(), 3);
        for (line, wanted) in
            skipped.iter().zip(["broken.rle: line 2, column 2", "huge.rle is over", "wide.rle needs"])
        {
            assert!(line.contains(wanted), "{line}");
        }
    }

    #[test]
    fn reading_stops_at_the_limit_on_files_and_says_so() {
        let folder = tempfile::tempdir().unwrap();
        for number in 0..=MOST_NAMES {
            fs::File::create(folder.path().join(number.to_string())).unwrap();
        }
        let (_, skipped) = from_folder(folder.path()).unwrap();
        assert!(matches!(&skipped[..], [line] if line.contains("20,000 files")), "{skipped:?}");
    }

    #[test]
    fn a_missing_folder_is_an_error_that_names_it() {
        let folder = tempfile::tempdir().unwrap();
        assert!(from_folder(&folder.path().join("absent")).unwrap_err().to_string().contains("absent"));
    }
}
