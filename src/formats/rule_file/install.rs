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
    let name = source.name.clone();
    let mut search = RuleSearch::beside(source.path.as_deref());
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

/// Saves a rule's file in `folder`. If another rule of the same name is there, it is kept under a numbered name,
/// which is returned. `earlier` is an earlier version of this rule, which may be replaced without keeping it.
pub fn install(folder: &Path, table: &RuleTable, earlier: Option<&RuleTable>) -> Result<Option<PathBuf>> {
    let Some(text) = &table.text else { return Ok(None) };
    let path = installed_path(folder, table);
    if table.path.as_ref().is_some_and(|own| fs::canonicalize(own).ok() == fs::canonicalize(&path).ok()) {
        return Ok(None);
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let is_another_rule = fs::read(&path).is_ok_and(|old| {
        let has_old_text = |rule: &RuleTable| rule.text.as_ref().is_some_and(|text| text.as_bytes() == old);
        !has_old_text(table) && !earlier.is_some_and(has_old_text)
    });
    let kept = if is_another_rule { unused_backup_path(&path) } else { None };
    if let Some(kept) = &kept {
        fs::copy(&path, kept).with_context(|| format!("cannot write {}", kept.display()))?;
    }
    save_atomically(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
    Ok(kept)
}

/// The first of `Name.rule.1`, `Name.rule.2` and so on that does not exist.
fn unused_backup_path(path: &Path) -> Option<PathBuf> {
    (1..).map(|number: u32| path.with_extension(format!("rule.{number}"))).find(|backup| !backup.exists())
}
