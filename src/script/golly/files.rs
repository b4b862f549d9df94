//! Pattern files and folders.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use crate::document::{Document, Opened, SaveFormat};
use crate::formats::rule_file::{RuleSource, read_rule};
use crate::formats::{self, FileKind, PatternFile, SeveralPatterns};
use crate::library::golly_patterns;
use crate::script::cell_array::CellArray;
use crate::script::function_table::FunctionTable;
use crate::script::grants::{FileUse, GrantScope};
use crate::script::script_session::ScriptSession;
use crate::script::values::Text;
use crate::script::{Answer, FileChoice, FileRequest, Prompt};

/// The title, the kinds of file, the suggested folder and name, and whether the file must exist.
type OpenDialogArguments = (Option<Text>, Option<Text>, Option<Text>, Option<Text>, Option<bool>);
/// The title, the kinds of file, and the suggested folder and name.
type SaveDialogArguments = (Option<Text>, Option<Text>, Option<Text>, Option<Text>);

pub fn add(g: &FunctionTable<'_>) -> mlua::Result<()> {
    g.add_visible("open", |session, name: Text| open(session, &name.0))?;
    g.add("save", |session, (name, format): (Text, Text)| {
        let format = format.0.to_lowercase();
        ensure!(
            ["rle", "rle.gz", "mc", "mc.gz"].contains(&format.as_str()),
            "the format is \"rle\", \"rle.gz\", \"mc\" or \"mc.gz\", and not \"{format}\""
        );
        let kind = FileKind::of_path(Path::new(&format!("pattern.{format}")))?;
        let path = session.path(&name.0, FileUse::Write)?;
        let warnings =
            session.layers.current_document().for_changing()?.save(&path, SaveFormat::Pattern(kind), None)?;
        session.layers.layer().name = None;
        forget_temporary_file(session, &path)?;
        session.warn(warnings)
    })?;
    g.add("load", |session, name: Text| {
        let reading = formats::load(&session.path(&name.0, FileUse::Read)?, None)?;
        session.warn(reading.warnings)?;
        let cells = reading.pattern.cells.to_pattern()?;
        let corner = cells.stats().bounds.map(|bounds| bounds.corner()).unwrap_or_default();
        let has_states = reading.pattern.rule.transition.states() > 2;
        CellArray::of_pattern(&cells.translated(-corner.x, -corner.y), has_states)
    })?;
    g.add("store", |session, (cells, name): (CellArray, Text)| {
        let path = session.path(&name.0, FileUse::Write)?;
        let keeps_generation = session.options.number("savexrle")? == 1;
        let document = session.layers.current_document();
        document.check(&cells)?;
        let pattern = PatternFile {
            cells: cells.pattern()?.into(),
            rule: document.rule().clone(),
            generation: if keeps_generation { document.generation() } else { Default::default() },
            ..PatternFile::default()
        };
        let warnings = formats::save(&pattern, &path, FileKind::RLE)?;
        session.warn(warnings)
    })?;
    g.add("help", |session, name: Text| session.warn(vec![format!("the script's help is in {}", name.0)]))?;
    g.add("getpath", |session, ()| {
        let file = session.layers.current_document().peek().file();
        Ok(file.map(|file| file.path.to_string_lossy().into_owned()).unwrap_or_default())
    })?;
    g.add("getinfo", |session, ()| {
        let comments = session.layers.current_document().peek().comments();
        Ok(comments.iter().flat_map(|line| [line, "\n"]).collect::<String>())
    })?;
    g.add("getdir", |session, name: Text| Ok(with_separator(&folder(session, &name.0)?)))?;
    g.add("setdir", |session, (name, path): (Text, Text)| {
        ensure!(
            ["rules", "files", "patterns", "download"].contains(&name.0.as_str()),
            "'{}' cannot be set",
            name.0
        );
        let path = session.path(&path.0, FileUse::List)?;
        ensure!(path.is_dir(), "{} is not a folder", path.display());
        session.named_folders.retain(|(known, _)| *known != name.0);
        session.named_folders.push((name.0, path));
        Ok(())
    })?;
    g.add("getfiles", |session, name: Text| {
        let Some(mut entries) = session.entries_of(&name.0)? else { return Ok(None) };
        entries.sort_by_cached_key(|entry| (entry.is_dir(), entry.clone()));
        Ok(Some(entries.iter().map(|entry| listed_name(entry)).collect::<Vec<_>>()))
    })?;
    g.add("opendialog", |session, (title, kinds, folder, name, must_exist): OpenDialogArguments| {
        let choice = match kinds {
            Some(Text(kinds)) if kinds == "dir" => FileChoice::Folder,
            _ if must_exist == Some(false) => FileChoice::OpenOrCreate,
            _ => FileChoice::Open,
        };
        choose(session, [title, folder, name], choice)
    })?;
    g.add("savedialog", |session, (title, _kinds, folder, name): SaveDialogArguments| {
        choose(session, [title, folder, name], FileChoice::Save)
    })
}

fn listed_name(entry: &Path) -> String {
    let name = Path::new(entry.file_name().unwrap_or_default());
    if entry.is_dir() { with_separator(name) } else { name.to_string_lossy().into_owned() }
}

/// Golly's `open`, for all but scripts, which the sandbox runs itself.
fn open(session: &mut ScriptSession, name: &str) -> Result<()> {
    let path = session.path(name, FileUse::Read)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_readme =
        path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("readme"));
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
    forget_temporary_file(session, &path)?;
    session.warn(warnings)
}

/// Switches the layer to the rule in a file. It copies nothing into the user's rule folder.
fn open_rule(session: &mut ScriptSession, path: &Path) -> Result<()> {
    let source = RuleSource::load(path).map_err(|cause| anyhow!(cause))?;
    let found = read_rule(source)?;
    session.warn(found.warnings)?;
    super::rules::set_rule(session, found.rule)
}

/// Unlinks the current layer from a file in the temporary folder. That goes when the script ends, and the cells must
/// not go with it.
fn forget_temporary_file(session: &mut ScriptSession, path: &Path) -> Result<()> {
    if path.starts_with(session.access.temporary()) {
        session.layers.current_document().for_changing()?.forget_file();
    }
    Ok(())
}

/// The folder that `getdir` gives for this name.
fn folder(session: &ScriptSession, name: &str) -> Result<PathBuf> {
    let access = &session.access;
    if let Some((_, path)) = session.named_folders.iter().find(|(known, _)| known == name) {
        return Ok(path.clone());
    }
    // Scripts write into these folders without making them.
    let made = |folder: &Path| {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        anyhow::Ok(folder.to_owned())
    };
    Ok(match name {
        "app" => access.application.clone(),
        "data" | "download" => made(&access.folders.data)?,
        "temp" => access.temporary().to_owned(),
        "rules" => made(&access.folders.rules)?,
        "files" | "patterns" | "scripts" => match access.folders.patterns.first() {
            Some(own) => own.clone(),
            None => golly_patterns().unwrap_or_else(|| access.folders.data.clone()),
        },
        _ => bail!("there is no folder '{name}'"),
    })
}

fn with_separator(folder: &Path) -> String {
    format!("{}{MAIN_SEPARATOR}", folder.to_string_lossy().trim_end_matches(MAIN_SEPARATOR))
}

/// Asks the user for a file or a folder. `texts` are the title, the suggested folder and the suggested name. Returns ""
/// if nothing was chosen.
fn choose(session: &mut ScriptSession, texts: [Option<Text>; 3], choice: FileChoice) -> Result<String> {
    let [title, folder, name] = texts.map(|text| text.unwrap_or_default().0);
    let suggestion = session.ask_to_reach(Path::new(&folder).join(&name))?;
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
fn grant_choice(session: &mut ScriptSession, path: &Path, choice: FileChoice) {
    let scopes: &[GrantScope] = match choice {
        FileChoice::OpenOrCreate if !path.exists() => &[GrantScope::File],
        FileChoice::Open | FileChoice::OpenOrCreate => &[GrantScope::Only(FileUse::Read)],
        FileChoice::Save => &[GrantScope::File],
        FileChoice::Folder => &[GrantScope::Patterns, GrantScope::NewFiles, GrantScope::Only(FileUse::List)],
    };
    for &scope in scopes {
        session.access.grant(path, scope);
    }
}
