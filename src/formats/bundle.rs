//! Zip bundles. Their patterns and rules are read in memory. Only a script that the user runs is unpacked.

use std::fs::File;
use std::io::{BufReader, Read as _};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use zip::ZipArchive;

use super::rule_file::{RuleSearch, RuleSource};

/// The limit on all that is unpacked from one zip together.
const MAX_UNPACKED_MEGABYTES: u64 = 256;
const MAX_FILES: usize = 10_000;
const MAX_LISTED_NAMES: usize = 20;

/// The error for a zip with more than one pattern. Each can be opened by a path that goes on into the zip.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it holds {} patterns; name one of them:{}", names.len(), self.listing())]
pub struct SeveralPatterns {
    pub zip: PathBuf,
    pub names: Vec<String>,
}

impl SeveralPatterns {
    fn listing(&self) -> String {
        let mut listing = String::new();
        for name in self.names.iter().take(MAX_LISTED_NAMES) {
            listing += &format!("\n  {}/{}", self.zip.display(), name.replace(char::is_control, "?"));
        }
        if self.names.len() > MAX_LISTED_NAMES {
            listing += "\n  …";
        }
        listing
    }
}

/// The error for a zip with no pattern.
#[derive(Debug, thiserror::Error)]
#[error("the zip holds no pattern{}", if *has_scripts { ", only scripts" } else { "" })]
pub struct NoPattern {
    has_scripts: bool,
}

fn is_zip(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let mut start = [0; 4];
    let outcome = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    outcome.is_ok() && start == *b"PK\x03\x04"
}

fn open_archive(zip: &Path) -> Result<ZipArchive<BufReader<File>>> {
    let file = File::open(zip)?;
    ZipArchive::new(BufReader::new(file)).context("the zip is damaged")
}

#[derive(PartialEq, Eq)]
enum ZipEntryKind {
    Pattern,
    Rule,
    Script,
    Other,
}

/// Files and folders that desktops and tools leave behind, besides the hidden ones such as `.DS_Store`.
const CLUTTER: [&str; 7] =
    ["thumbs.db", "desktop.ini", "icon\r", "__macosx", "__pycache__", "$recycle.bin", "@eadir"];
/// The extensions of files that come with patterns and hold none.
const OTHER_EXTENSIONS: [&str; 26] = [
    "txt", "doc", "docx", "rtf", "odt", "htm", "html", "css", "js", "md", "pdf", "png", "jpg", "jpeg", "gif",
    "bmp", "webp", "svg", "ico", "colors", "icons", "db", "ini", "lnk", "url", "pyc",
];

/// Whether a desktop or a tool put the entry there, and not the author. `name` is in lower case.
fn is_clutter(name: &str) -> bool {
    let is_hidden = |part: &str| part.starts_with('.') && part != "." && part != "..";
    let is_side_file = name.ends_with('~') || name.ends_with(":zone.identifier");
    is_side_file || name.split(['/', '\\']).any(|part| is_hidden(part) || CLUTTER.contains(&part))
}

fn kind_of(name: &str) -> ZipEntryKind {
    let name = name.to_lowercase();
    let file = name.rsplit(['/', '\\']).next().unwrap_or_default();
    match file.rsplit_once('.').map_or("", |(_, extension)| extension) {
        _ if file.is_empty() || is_clutter(&name) => ZipEntryKind::Other,
        "rule" | "table" | "tree" => ZipEntryKind::Rule,
        "lua" | "py" => ZipEntryKind::Script,
        extension if OTHER_EXTENSIONS.contains(&extension) => ZipEntryKind::Other,
        _ if file.contains("readme") || ["license", "licence", "copying"].contains(&file) => {
            ZipEntryKind::Other
        }
        _ => ZipEntryKind::Pattern,
    }
}

/// The names of the scripts, if the file is a zip.
pub fn scripts_in(path: &Path) -> Vec<String> {
    if !is_zip(path) {
        return Vec::new();
    }
    let Ok(archive) = open_archive(path) else { return Vec::new() };
    let scripts = archive.file_names().filter(|name| kind_of(name) == ZipEntryKind::Script);
    let mut names: Vec<String> = scripts.map(str::to_owned).collect();
    names.sort();
    names
}

/// If the path goes on into a zip, unpacks all of that into a folder, and returns where the file then is.
pub fn unpack_around(path: &Path, folder: &Path) -> Result<Option<PathBuf>> {
    let Some(zip) = zip_along(path) else { return Ok(None) };
    ensure!(
        zip != path,
        "name a script in the zip, such as {}",
        zip.join(scripts_in(zip).first().map_or("main.lua", String::as_str)).display()
    );
    let mut archive = open_archive(zip)?;
    ensure!(archive.len() <= MAX_FILES, "the zip holds more than {MAX_FILES} files");
    let mut bytes_left = MAX_UNPACKED_MEGABYTES * 1_000_000;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).context("the zip is damaged")?;
        if entry.is_dir() {
            continue;
        }
        // A link becomes a plain file, and a name that leads out of the folder is left out.
        let Some(name) = entry.enclosed_name() else { continue };
        let place = folder.join(name);
        std::fs::create_dir_all(place.with_file_name(""))?;
        let count = std::io::copy(&mut entry.take(bytes_left + 1), &mut File::create(place)?)?;
        bytes_left = bytes_left
            .checked_sub(count)
            .with_context(|| format!("unpacked, the zip passes the limit of {MAX_UNPACKED_MEGABYTES} MB"))?;
    }
    let copy = folder.join(path.strip_prefix(zip)?);
    ensure!(copy.is_file(), "the zip has no such file");
    Ok(Some(copy))
}

/// The zip that a path names or goes on into, as `a.zip/in/b.rle` does.
fn zip_along(path: &Path) -> Option<&Path> {
    path.ancestors().find(|part| part.exists()).filter(|part| is_zip(part))
}

/// The bytes of the pattern, if the path is that of a zip or goes on into one. Its rules are added to the search.
pub fn open(path: &Path, search: &mut RuleSearch) -> Result<Option<Vec<u8>>> {
    let Some(zip) = zip_along(path) else { return Ok(None) };
    let mut archive = open_archive(zip)?;
    let mut names: Vec<String> = archive.file_names().map(str::to_owned).collect();
    names.sort();
    let of_kind = |kind: ZipEntryKind| names.iter().filter(move |name| kind_of(name) == kind);
    let wanted = path.strip_prefix(zip)?;
    let patterns: Vec<String> = of_kind(ZipEntryKind::Pattern).cloned().collect();
    let name = match &patterns[..] {
        _ if wanted != "" => names
            .iter()
            .find(|name| zip.join(name.trim_start_matches('/')) == path)
            .context("the zip has no such file")?,
        [only] => only,
        [] => bail!(NoPattern { has_scripts: of_kind(ZipEntryKind::Script).next().is_some() }),
        _ => return Err(SeveralPatterns { zip: zip.to_owned(), names: patterns }.into()),
    };
    let mut bytes_left = MAX_UNPACKED_MEGABYTES * 1_000_000;
    let mut inflate = |name: &str| -> Result<Vec<u8>> {
        let entry = archive.by_name(name).with_context(|| format!("cannot unpack {name:?}"))?;
        let mut bytes = Vec::new();
        let too_large =
            format!("unpacked, the zip's pattern and rules pass the limit of {MAX_UNPACKED_MEGABYTES} MB");
        ensure!(entry.size() <= bytes_left, too_large);
        let count = entry
            .take(bytes_left + 1)
            .read_to_end(&mut bytes)
            .with_context(|| format!("cannot unpack {name:?}"))?;
        bytes_left = bytes_left.checked_sub(count as u64).context(too_large)?;
        Ok(bytes)
    };
    // The last that is attached wins, and a .rule sorts before a .table or a .tree.
    for rule in of_kind(ZipEntryKind::Rule).rev() {
        let bytes = inflate(rule)?;
        let source =
            RuleSource::read(Path::new(rule), Box::new(&bytes[..])).map_err(|cause| anyhow!(cause))?;
        search.attach(source);
    }
    inflate(name).map(Some)
}
