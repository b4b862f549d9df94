//! Pattern files and folders.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use crate::document::{Document, Opened};
use crate::formats::{self, FileKind, PatternFile, SeveralPatterns};
use crate::library::golly_patterns;
use crate::script::access::Use;
use crate::script::cell_array::CellArray;
use crate::script::session::Session;
use crate::script::table::Functions;
use crate::script::values::Text;
use crate::script::{Answer, FileRequest, Prompt};

type Maybe = Option<Text>;

pub fn add(g: &Functions<'_>) -> mlua::Result<()> {
    g.add_visible("open", |session, name: Text| open(session, &name.0))?;
    g.add("save", |session, (name, format): (Text, Text)| {
        let format = format.0.to_lowercase();
        ensure!(
            ["rle", "rle.gz", "mc", "mc.gz"].contains(&format.as_str()),
            "the format is \"rle\", \"rle.gz\", \"mc\" or \"mc.gz\", and not \"{format}\""
        );
        let kind = FileKind::of_path(Path::new(&format!("pattern.{format}")))?;
        let path = session.path(&name.0, Use::Write)?;
        let warnings = session.layers.sheet().document_mut()?.save(&path, kind, None)?;
        session.layers.layer().name = None;
        leave_temporary_file(session, &path)?;
        session.warn(warnings)
    })?;
    g.add("load", |session, name: Text| {
        let reading = formats::load(&session.path(&name.0, Use::Read)?, None)?;
        session.warn(reading.warnings)?;
        let cells = reading.pattern.cells.to_pattern()?;
        let corner = cells.stats().bounds.map(|bounds| bounds.corner()).unwrap_or_default();
        CellArray::of_pattern(
            &cells.translated(-corner.x, -corner.y),
            reading.pattern.rule.transition.states() > 2,
        )
    })?;
    g.add("store", |session, (cells, name): (CellArray, Text)| {
        let path = session.path(&name.0, Use::Write)?;
        let sheet = session.layers.sheet();
        sheet.check(&cells)?;
        let pattern = PatternFile {
            cells: cells.pattern()?.into(),
            rule: sheet.rule().clone(),
            ..PatternFile::default()
        };
        session.warn(formats::save(&pattern, &path, FileKind::RLE)?)
    })?;
    g.add("help", |session, name: Text| session.warn(vec![format!("the script's help is in {}", name.0)]))?;
    g.add("getpath", |session, ()| {
        Ok(session
            .layers
            .sheet()
            .peek()
            .file()
            .map(|file| file.path.to_string_lossy().into_owned())
            .unwrap_or_default())
    })?;
    g.add("getinfo", |session, ()| {
        Ok(session.layers.sheet().peek().comments().iter().flat_map(|line| [line, "\n"]).collect::<String>())
    })?;
    g.add("getdir", |session, name: Text| Ok(with_separator(&folder(session, &name.0)?)))?;
    g.add("setdir", |session, (name, path): (Text, Text)| {
        ensure!(
            ["rules", "files", "patterns", "download"].contains(&name.0.as_str()),
            "'{}' cannot be set",
            name.0
        );
        let path = session.access.current.join(path.0);
        ensure!(path.is_dir(), "{} is not a folder", path.display());
        session.named_folders.retain(|known| known.0 != name.0);
        session.named_folders.push((name.0, path));
        Ok(())
    })?;
    g.add("getfiles", |session, name: Text| {
        let folder = session.path(&name.0, Use::Read)?;
        let entries =
            std::fs::read_dir(&folder).with_context(|| format!("cannot list {}", folder.display()))?;
        let mut names: Vec<_> =
            entries.flatten().map(|entry| (entry.path().is_dir(), entry.file_name())).collect();
        names.sort();
        let text = |(is_folder, name): (bool, std::ffi::OsString)| {
            if is_folder { with_separator(Path::new(&name)) } else { name.to_string_lossy().into_owned() }
        };
        Ok(names.into_iter().map(text).collect::<Vec<_>>())
    })?;
    g.add(
        "opendialog",
        |session, (title, kinds, folder, name, must_exist): (Maybe, Maybe, Maybe, Maybe, Option<bool>)| {
            choose(session, [title, kinds, folder, name], must_exist == Some(false))
        },
    )?;
    g.add("savedialog", |session, (title, kinds, folder, name): (Maybe, Maybe, Maybe, Maybe)| {
        choose(session, [title, kinds, folder, name], true)
    })
}

/// The sandbox sees to scripts.
fn open(session: &mut Session, name: &str) -> Result<()> {
    let path = session.path(name, Use::Read)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_readme =
        path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("readme"));
    if is_readme || ["htm", "html", "txt", "doc", "py"].contains(&extension.as_str()) {
        return session.warn(vec![format!("{} is not a pattern, so it was not opened", path.display())]);
    }
    let Opened { document, warnings } = match Document::open(&path, None) {
        // Golly shows what the zip holds, and goes on.
        Err(error) if error.is::<SeveralPatterns>() || error.is::<formats::NoPattern>() => {
            return session.warn(vec![format!("{error:#}")]);
        }
        opened => opened?,
    };
    ensure!(document.photo().is_none(), "{} is a picture and not a pattern", path.display());
    let sight = document.view().camera.sight();
    super::control::restart(session, document)?;
    session.layers.layer().view.camera.look_at(sight);
    leave_temporary_file(session, &path)?;
    session.warn(warnings)
}

/// It goes when the script ends, and the cells must not go with it.
fn leave_temporary_file(session: &mut Session, path: &Path) -> Result<()> {
    if path.starts_with(session.access.temporary()) {
        session.layers.sheet().document_mut()?.forget_file();
    }
    Ok(())
}

fn folder(session: &Session, name: &str) -> Result<PathBuf> {
    let access = &session.access;
    if let Some((_, path)) = session.named_folders.iter().find(|known| known.0 == name) {
        return Ok(path.clone());
    }
    Ok(match name {
        "app" => access.application.clone(),
        "data" | "download" => access.folders.data.clone(),
        "temp" => access.temporary().to_owned(),
        "rules" => access.folders.rules.clone(),
        "files" | "patterns" => access
            .folders
            .patterns
            .first()
            .cloned()
            .or_else(golly_patterns)
            .unwrap_or(access.folders.data.clone()),
        _ => bail!("there is no folder '{name}'"),
    })
}

fn with_separator(folder: &Path) -> String {
    format!("{}{MAIN_SEPARATOR}", folder.to_string_lossy().trim_end_matches(MAIN_SEPARATOR))
}

/// What the user chooses, the script may use. Returns "" if nothing was chosen.
fn choose(session: &mut Session, texts: [Maybe; 4], is_new: bool) -> Result<String> {
    let [title, kinds, folder, name] = texts.map(|text| text.unwrap_or_default().0);
    let suggestion = session.access.current.join(folder).join(&name);
    let is_folder = kinds == "dir";
    let path = match session.ask(Prompt::File(FileRequest {
        title,
        suggestion: suggestion.clone(),
        is_folder,
        is_new,
    }))? {
        Answer::Given(path) if !path.is_empty() => {
            let path = std::path::absolute(path)?;
            session.access.grant(&path, Use::Write);
            path
        }
        // Nobody chose the suggestion, so it gives the script no more than it had.
        Answer::Default if is_folder || !name.is_empty() => suggestion,
        _ => return Ok(String::new()),
    };
    Ok(if is_folder { with_separator(&path) } else { path.to_string_lossy().into_owned() })
}
