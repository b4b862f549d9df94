//! Pattern files and folders.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use crate::document::{Document, Opened, SaveFormat};
use crate::formats::rule_file::{RuleSource, read_rule};
use crate::formats::{self, FileKind, PatternFile, SeveralPatterns};
use crate::library::golly_patterns;
use crate::script::cell_array::CellArray;
use crate::script::grants::{Scope, Use};
use crate::script::session::Session;
use crate::script::table::Functions;
use crate::script::values::Text;
use crate::script::{Answer, FileChoice, FileRequest, Prompt};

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
        let warnings = session.layers.sheet().document_mut()?.save(&path, SaveFormat::Pattern(kind), None)?;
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
        let keeps_generation = session.options.number("savexrle")? == 1;
        let sheet = session.layers.sheet();
        sheet.check(&cells)?;
        let pattern = PatternFile {
            cells: cells.pattern()?.into(),
            rule: sheet.rule().clone(),
            generation: if keeps_generation { sheet.generation() } else { Default::default() },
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
        let path = session.path(&path.0, Use::List)?;
        ensure!(path.is_dir(), "{} is not a folder", path.display());
        session.named_folders.retain(|known| known.0 != name.0);
        session.named_folders.push((name.0, path));
        Ok(())
    })?;
    g.add("getfiles", |session, name: Text| {
        let Some(mut entries) = session.entries_of(&name.0)? else { return Ok(None) };
        entries.sort_by_cached_key(|entry| (entry.is_dir(), entry.clone()));
        Ok(Some(entries.iter().map(|entry| listed_name(entry)).collect::<Vec<_>>()))
    })?;
    g.add(
        "opendialog",
        |session, (title, kinds, folder, name, must_exist): (Maybe, Maybe, Maybe, Maybe, Option<bool>)| {
            let choice = match kinds {
                Some(Text(kinds)) if kinds == "dir" => FileChoice::Folder,
                _ if must_exist == Some(false) => FileChoice::OpenOrCreate,
                _ => FileChoice::Open,
            };
            choose(session, [title, folder, name], choice)
        },
    )?;
    g.add("savedialog", |session, (title, _kinds, folder, name): (Maybe, Maybe, Maybe, Maybe)| {
        choose(session, [title, folder, name], FileChoice::Save)
    })
}

fn listed_name(entry: &Path) -> String {
    let name = Path::new(entry.file_name().unwrap_or_default());
    if entry.is_dir() { with_separator(name) } else { name.to_string_lossy().into_owned() }
}

/// The sandbox sees to scripts.
fn open(session: &mut Session, name: &str) -> Result<()> {
    let path = session.path(name, Use::Read)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_readme =
        path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("readme"));
    ensure!(extension != "py", "{} is a Python script, and lifelens runs only Lua", path.display());
    if RuleSource::is_named_as_one(&path) {
        return open_rule(session, &path);
    }
    if is_readme || ["htm", "html", "txt", "doc"].contains(&extension.as_str()) {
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

/// Switches the layer to the rule in a file. It copies nothing into the user's rule folder.
fn open_rule(session: &mut Session, path: &Path) -> Result<()> {
    let source = RuleSource::load(path).map_err(|cause| anyhow!(cause))?;
    let found = read_rule(source)?;
    session.warn(found.warnings)?;
    super::rules::set_rule(session, found.rule)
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
        "files" | "patterns" | "scripts" => access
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

/// Returns "" if nothing was chosen.
fn choose(session: &mut Session, texts: [Maybe; 3], choice: FileChoice) -> Result<String> {
    let [title, folder, name] = texts.map(|text| text.unwrap_or_default().0);
    let suggestion = session.access.current.join(folder).join(&name);
    let is_folder = choice == FileChoice::Folder;
    let request = FileRequest { title, suggestion: suggestion.clone(), choice };
    let path = match session.ask(Prompt::File(request))? {
        Answer::Given(path) if !path.is_empty() => {
            let path = std::path::absolute(path)?;
            grant_choice(session, &path, choice);
            path
        }
        // Nobody chose the suggestion, so it gives the script no more than it had.
        Answer::Default if is_folder || !name.is_empty() => suggestion,
        _ => return Ok(String::new()),
    };
    Ok(if is_folder { with_separator(&path) } else { path.to_string_lossy().into_owned() })
}

/// The script gets what the dialog told the user, and no more.
fn grant_choice(session: &mut Session, path: &Path, choice: FileChoice) {
    let scopes: &[Scope] = match choice {
        FileChoice::OpenOrCreate if !path.exists() => &[Scope::File],
        FileChoice::Open | FileChoice::OpenOrCreate => &[Scope::Only(Use::Read)],
        FileChoice::Save => &[Scope::File],
        FileChoice::Folder => &[Scope::Patterns, Scope::NewFiles, Scope::Only(Use::List)],
    };
    for &scope in scopes {
        session.access.grant(path, scope);
    }
}
