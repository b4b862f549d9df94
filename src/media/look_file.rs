//! Looks as TOML. Whatever a file leaves out keeps its default.

use std::fmt::Write as _;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use serde::Serialize;
use toml::de::DeTable;

use super::cube_file::load_cubes;
use super::kernel_file::example_kernel;
use super::look_reader::LookReader;
use super::read_start;
use crate::formats::save_atomically;
use crate::platform;
use crate::render::stack::stages::kernel::Kernel;
use crate::render::stack::stages::lut::Lut;
use crate::render::stack::stages::{Filter, Variant as _, warp::Warp};
use crate::render::stack::{HasSettings as _, Look, Setting, Stage, Value, motion};

const VERSION: i64 = 3;
/// Version 1 has a table for each of these, which run in this order.
const VERSION_1_STAGES: [&str; 4] = ["glow", "warp", "tone", "palette"];
/// How the path of a kernel in the home folder starts.
const HOME_PREFIX: &str = "~/";
const MAX_FILE_BYTES: usize = 1 << 20;

/// Reads a look file, or the look in a PNG file that lifelens exported. The paths of its kernels and colour tables become
/// absolute.
pub fn load_look(path: &Path) -> Result<Look> {
    read_look(path).with_context(|| format!("cannot use {} as a look", path.display()))
}

fn read_look(path: &Path) -> Result<Look> {
    let bytes = read_start(path, MAX_FILE_BYTES + 1)?;
    let text = if bytes.starts_with(b"\x89PNG") { text_in_png(bytes)? } else { text_in_file(&bytes)? };
    let mut look = parse_look(&text)?;
    let folder = std::path::absolute(path)?.with_file_name("");
    rename_files(&mut look, |name| match (name.strip_prefix(HOME_PREFIX), std::env::home_dir()) {
        (Ok(within_home), Some(home)) => Some(home.join(within_home)),
        _ => Some(folder.join(name)),
    });
    let home = std::env::home_dir().unwrap_or_default();
    let kernel_files: Vec<String> = look.all_mut::<Kernel>().map(|kernel| kernel.file.clone()).collect();
    for file in kernel_files.into_iter().chain(look.all_mut::<Lut>().map(|lut| lut.file.clone())) {
        // An example's name, or none, is judged as a file beside the look.
        if let Some(host) = platform::foreign_host(&folder.join(&file), [folder.as_path(), home.as_path()]) {
            bail!("it names a file on {host}; copy {file} beside the look, and name it from there");
        }
    }
    // A look whose colour table is gone still opens. Its stage then has no tables, which the panel says.
    _ = load_cubes(&mut look);
    Ok(look)
}

fn text_in_png(bytes: Vec<u8>) -> Result<String> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info()?;
    let note = reader.info().utf8_text.iter().find(|note| note.keyword == "Look");
    let mut note = note.context("only a PNG file that lifelens exported holds one")?.clone();
    note.decompress_text_with_limit(MAX_FILE_BYTES)?;
    Ok(note.get_text()?)
}

fn text_in_file(bytes: &[u8]) -> Result<String> {
    ensure!(bytes.len() <= MAX_FILE_BYTES, "the file is over the limit of {} MB", MAX_FILE_BYTES >> 20);
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_malformed, "it is not a text file");
    Ok(text.into_owned())
}

/// Writes a look file. A kernel in the same folder is named from there, so that the two can travel together. One
/// elsewhere in the user's home is named from `~`, so that the file does not hold the user's name.
pub fn save_look(look: &Look, path: &Path) -> Result<()> {
    let folder = std::path::absolute(path)?.with_file_name("");
    let look = with_files_renamed(look, |file| {
        if let Ok(beside) = file.strip_prefix(&folder) {
            return Some(beside.to_owned());
        }
        let within_home = file.strip_prefix(std::env::home_dir()?).ok()?;
        Some(Path::new(HOME_PREFIX).join(within_home))
    });
    save_atomically(path, |out| Ok(out.write_all(look_text(&look)?.as_bytes())?))
}

/// The text of a look for a picture or a project, which may go anywhere. It names each kernel without its folder.
pub fn portable_look_text(look: &Look) -> Result<String> {
    look_text(&with_files_renamed(look, |file| file.file_name().map(PathBuf::from)))
}

fn with_files_renamed(look: &Look, new_name: impl Fn(&Path) -> Option<PathBuf>) -> Look {
    let mut look = look.clone();
    rename_files(&mut look, new_name);
    look
}

/// Gives each of the user's own kernels and colour tables the name that `new_name` gives, if it gives one.
fn rename_files(look: &mut Look, new_name: impl Fn(&Path) -> Option<PathBuf>) {
    let rename = |file: &mut String| {
        let Some(name) = new_name(Path::new(file)) else { return };
        *file = name.to_string_lossy().into_owned();
        // A file must not be taken for the example of the same name.
        if example_kernel(file).is_some() {
            file.insert_str(0, "./");
        }
    };
    for kernel in look.all_mut::<Kernel>().filter(|kernel| example_kernel(&kernel.file).is_none()) {
        rename(&mut kernel.file);
    }
    for lut in look.all_mut::<Lut>().filter(|lut| !lut.file.is_empty()) {
        rename(&mut lut.file);
    }
}

/// Reads a look of this version or an earlier one, and checks its settings and its motion.
pub fn parse_look(text: &str) -> Result<Look> {
    let reader = LookReader::new(text);
    let parsed = DeTable::parse(text).map_err(|error| reader.fault(error.span(), error.message()))?;
    let mut table = parsed.into_inner();
    let version = table.remove("version").with_context(|| format!("it has no line 'version = {VERSION}'"))?;
    let mut look = Look::default();
    match reader.value(version)? {
        1 => {
            for filter in VERSION_1_STAGES.into_iter().filter_map(Filter::named) {
                let unused = Stage { on: false, ..Stage::new(filter) };
                let mut stage = unused.clone();
                reader.fill_section(&mut table, unused.filter.name(), stage.settings())?;
                if stage != unused {
                    look.stages.push(stage);
                }
            }
        }
        2..=VERSION => {
            look.stages = match table.remove("stage") {
                Some(stages) => reader.stages(stages)?,
                None => Vec::new(),
            };
        }
        other => bail!("it is of version {other}, and this lifelens reads versions up to {VERSION}"),
    }
    reader.fill_section(&mut table, "theme", look.theme.settings())?;
    reader.fill_section(&mut table, "cells", look.cells.settings())?;
    // The keys that are left are the look's own.
    reader.fill("", table, look.settings())?;
    motion::tracks(&mut look).map_err(anyhow::Error::msg)?;
    Ok(look)
}

/// A look as TOML, with every setting. A coordinate grid is a file of its own, so its warp is stored as off.
pub fn look_text(look: &Look) -> Result<String> {
    // The settings are reached through mutable references, even to read them.
    let mut look = look.clone();
    let mut text = format!("# A look for lifelens.\nversion = {VERSION}\n");
    write_section(&mut text, "", look.settings())?;
    write_section(&mut text, "\n[theme]\n", look.theme.settings())?;
    write_section(&mut text, "\n[cells]\n", look.cells.settings())?;
    for stage in &mut look.stages {
        if Warp::of(&stage.filter).is_some_and(|warp| warp.remap.is_some()) {
            stage.on = false;
        }
        let heading = format!("\n[[stage]]\nkind = \"{}\"\n", stage.filter.name());
        write_section(&mut text, &heading, stage.settings())?;
    }
    Ok(text)
}

fn write_section(text: &mut String, heading: &str, settings: Vec<Setting<'_>>) -> Result<()> {
    text.push_str(heading);
    for Setting { key, value, .. } in settings {
        if let Value::Motion(tracks) = value {
            for (name, movement) in tracks.iter() {
                write_line(text, &format!("{key}.{}", toml_key(name)), movement)?;
            }
        } else {
            write_line(text, key, &value)?;
        }
    }
    Ok(())
}

/// A name as a key of TOML, in quotes unless it has only letters, digits and underscores.
fn toml_key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_bare { name.to_owned() } else { toml::Value::from(name).to_string() }
}

fn write_line(text: &mut String, key: &str, value: &impl Serialize) -> Result<()> {
    write!(text, "{key} = ")?;
    value.serialize(toml::ser::ValueSerializer::new(text))?;
    text.push('\n');
    Ok(())
}
