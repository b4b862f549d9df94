//! Zip bundles. Their patterns and rules are read in memory. Only a script that the user runs is unpacked.

use std::fs::File;
use std::io::{BufReader, Read as _};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use zip::ZipArchive;

use super::rule_file::{RuleSearch, RuleSource};

/// For the pattern and the rules together.
const MOST_MEGABYTES: u64 = 256;
const MOST_FILES: usize = 10_000;
const LISTED: usize = 20;

/// Each is opened by a path that goes on into the zip.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it holds {} patterns; name one of them:{}", names.len(), self.listing())]
pub struct SeveralPatterns {
    pub zip: PathBuf,
    pub names: Vec<String>,
}

impl SeveralPatterns {
    fn listing(&self) -> String {
        let line =
            |name: &String| format!("\n  {}/{}", self.zip.display(), name.replace(char::is_control, "?"));
        self.names.iter().take(LISTED).map(line).collect::<String>()
            + if self.names.len() > LISTED { "\n  …" } else { "" }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the zip holds no pattern{}", if *has_scripts { ", only scripts" } else { "" })]
pub struct NoPattern {
    has_scripts: bool,
}

fn is_zip(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"PK\x03\x04"
}

#[derive(PartialEq, Eq)]
enum Content {
    Pattern,
    Rule,
    Script,
    Other,
}

/// Files and folders that desktops and tools leave behind, besides the hidden ones such as `.DS_Store`.
const CLUTTER: [&str; 7] =
    ["thumbs.db", "desktop.ini", "icon\r", "__macosx", "__pycache__", "$recycle.bin", "@eadir"];
/// Of files that come with patterns and hold none.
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

fn content_of(name: &str) -> Content {
    let name = name.to_lowercase();
    let file = name.rsplit(['/', '\\']).next().unwrap_or_default();
    match file.rsplit_once('.').map_or("", |(_, extension)| extension) {
        _ if file.is_empty() || is_clutter(&name) => Content::Other,
        "rule" | "table" | "tree" => Content::Rule,
        "lua" | "py" => Content::Script,
        extension if OTHER_EXTENSIONS.contains(&extension) => Content::Other,
        _ if file.contains("readme") || ["license", "licence", "copying"].contains(&file) => Content::Other,
        _ => Content::Pattern,
    }
}

/// The names of the Lua scripts, if the file is a zip.
pub fn scripts_in(path: &Path) -> Vec<String> {
    let archive =
        is_zip(path).then(|| ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()).flatten();
    let is_lua = |name: &&str| content_of(name) == Content::Script && name.to_lowercase().ends_with(".lua");
    let mut names: Vec<String> =
        archive.iter().flat_map(ZipArchive::file_names).filter(is_lua).map(str::to_owned).collect();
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
    let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?)).context("the zip is damaged")?;
    ensure!(archive.len() <= MOST_FILES, "the zip holds more than {MOST_FILES} files");
    let mut room = MOST_MEGABYTES * 1_000_000;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).context("the zip is damaged")?;
        // A link becomes a plain file, and a name that leads out of the folder is left out.
        let Some(place) = entry.enclosed_name().filter(|_| !entry.is_dir()).map(|name| folder.join(name))
        else {
            continue;
        };
        std::fs::create_dir_all(place.with_file_name(""))?;
        let count = std::io::copy(&mut entry.take(room + 1), &mut File::create(place)?)?;
        room = room
            .checked_sub(count)
            .with_context(|| format!("unpacked, the zip passes the limit of {MOST_MEGABYTES} MB"))?;
    }
    let copy = folder.join(path.strip_prefix(zip)?);
    ensure!(copy.is_file(), "the zip has no such file");
    Ok(Some(copy))
}

fn zip_along(path: &Path) -> Option<&Path> {
    path.ancestors().find(|part| part.exists()).filter(|part| is_zip(part))
}

/// The bytes of the pattern, if the path is that of a zip or goes on into one. Its rules are added to the search.
pub fn open(path: &Path, search: &mut RuleSearch) -> Result<Option<Vec<u8>>> {
    let Some(zip) = zip_along(path) else { return Ok(None) };
    let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?)).context("the zip is damaged")?;
    let mut names: Vec<String> = archive.file_names().map(str::to_owned).collect();
    names.sort();
    let of = |content: Content| names.iter().filter(move |name| content_of(name) == content);
    let (wanted, patterns) = (path.strip_prefix(zip)?, of(Content::Pattern).cloned().collect::<Vec<_>>());
    let name = match &patterns[..] {
        _ if wanted != "" => names
            .iter()
            .find(|name| zip.join(name.trim_start_matches('/')) == path)
            .context("the zip has no such file")?,
        [only] => only,
        [] => bail!(NoPattern { has_scripts: of(Content::Script).next().is_some() }),
        _ => return Err(SeveralPatterns { zip: zip.to_owned(), names: patterns }.into()),
    };
    let mut room = MOST_MEGABYTES * 1_000_000;
    let mut inflate = |name: &str| -> Result<Vec<u8>> {
        let (entry, mut bytes) =
            (archive.by_name(name).with_context(|| format!("cannot unpack {name:?}"))?, Vec::new());
        let too_large =
            format!("unpacked, the zip's pattern and rules pass the limit of {MOST_MEGABYTES} MB");
        ensure!(entry.size() <= room, too_large);
        let count = entry
            .take(room + 1)
            .read_to_end(&mut bytes)
            .with_context(|| format!("cannot unpack {name:?}"))?;
        room = room.checked_sub(count as u64).context(too_large)?;
        Ok(bytes)
    };
    // The last that is attached wins, and a .rule sorts before a .table or a .tree.
    for rule in of(Content::Rule).rev() {
        search.attach(
            RuleSource::read(Path::new(rule), Box::new(&inflate(rule)?[..]))
                .map_err(|cause| anyhow!(cause))?,
        );
    }
    inflate(name).map(Some)
}
