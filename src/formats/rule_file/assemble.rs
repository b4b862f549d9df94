//! One rule out of the files that have its parts.

use std::sync::Arc;

use super::source::RuleSource;
use super::{style, table, tree};
use crate::life::style::Style;
use crate::life::{Neighbourhood, RuleTable};

pub const TRANSITIONS: &[&str] = &["TABLE", "TREE"];

/// Each section comes from the first of the `sources` that has it. Faulty icons only give a warning.
pub fn assemble(name: &str, sources: &[RuleSource], warnings: &mut Vec<String>) -> Result<RuleTable, String> {
    let find = |kinds: &[&str]| sources.iter().find_map(|source| source.section(kinds));
    let [transitions, colours, names, icons] = [TRANSITIONS, &["COLORS"], &["NAMES"], &["ICONS"]].map(find);
    let section = transitions.ok_or_else(|| format!("{} has no @TABLE and no @TREE", sources[0].origin))?;
    let read = if section.kind == "TABLE" {
        table::read(section, warnings)
    } else {
        tree::read(section).map(|tree| (tree, Neighbourhood::Moore))
    };
    let (diagram, neighbourhood) = read.map_err(|fault| section.describe(fault))?;
    let drawn = icons.and_then(|section| {
        let warn = |fault| warnings.push(format!("the icons are left out: {}", section.describe(fault)));
        style::icons(section).map_err(warn).ok()
    });
    let style = Style {
        names: names.map(|section| style::names(section, diagram.states())).unwrap_or_default(),
        colours: style::colours(colours, diagram.states()),
        icons: drawn.unwrap_or_default(),
    };
    let borrowed = [transitions, colours, names, icons].into_iter().flatten();
    let borrowed = borrowed.filter(|section| !std::ptr::eq(section.source, &sources[0]));
    let text = borrowed.fold(sources[0].whole(name), |text, section| text + &section.text());
    Ok(RuleTable {
        name: name.to_owned(),
        diagram: Arc::new(diagram),
        neighbourhood,
        style,
        text: Some(text.trim_end().to_owned() + "\n"),
        path: sources[0].path.clone(),
    })
}
