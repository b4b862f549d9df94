//! Copies a rule into the user's folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::search::{FoundRule, RuleSearch, file_stem};
use super::source::RuleSource;
use crate::formats::lines::quoted;
use crate::formats::save_atomically;
use crate::life::{RuleTable, Transition};

/// Reads a rule under the name in its heading, with whatever it takes from other files.
pub fn read_rule(mut source: RuleSource) -> Result<FoundRule> {
    source.name = source.own_name().unwrap_or(&source.name).to_owned();
    let (name, mut search) = (source.name.clone(), RuleSearch::beside(source.path.as_deref()));
    ensure!(
        !name.is_empty() && !name.contains(|c: char| c == ':' || c.is_whitespace() || c.is_control()),
        "{} cannot be the name of a rule, which is one word with no colon",
        quoted(&name)
    );
    search.attach(source);
    let mut found = search.find(&name)?;
    if name.parse::<Transition>().is_ok() {
        found.warnings.push(format!("{name} is built in, so the file is not used"));
    }
    Ok(found)
}

pub fn installed_path(folder: &Path, table: &RuleTable) -> PathBuf {
    folder.join(format!("{}.rule", file_stem(&table.name)))
}

/// Another rule of the same name is kept beside it, and its new path is returned. `earlier` is a version of
/// this rule that need not be.
pub fn install(folder: &Path, table: &RuleTable, earlier: Option<&RuleTable>) -> Result<Option<PathBuf>> {
    let (path, Some(text)) = (installed_path(folder, table), &table.text) else { return Ok(None) };
    if table.path.as_ref().is_some_and(|own| fs::canonicalize(own).ok() == fs::canonicalize(&path).ok()) {
        return Ok(None);
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let is_ours = |old: &[u8]| {
        [Some(table), earlier]
            .iter()
            .flatten()
            .any(|rule| rule.text.as_deref().map(str::as_bytes) == Some(old))
    };
    let kept = fs::read(&path).ok().filter(|old| !is_ours(old)).and_then(|_| {
        (1..).map(|number: u32| path.with_extension(format!("rule.{number}"))).find(|kept| !kept.exists())
    });
    if let Some(kept) = &kept {
        fs::copy(&path, kept).with_context(|| format!("cannot write {}", kept.display()))?;
    }
    save_atomically(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
    Ok(kept)
}
