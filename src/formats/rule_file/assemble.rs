//! One rule out of the files that have its parts.

use std::sync::Arc;

use super::source::RuleSource;
use super::{coloured, style, table, tree};
use crate::life::style::{Rgb, Style};
use crate::life::{Coloured, Neighbourhood, RuleTable, Transition};

/// The kinds of section that say how cells change.
pub const TRANSITIONS: &[&str] = &["TABLE", "TREE"];

/// Each section comes from the first of the `sources` that has it. Faulty icons only give a warning.
pub fn assemble(name: &str, sources: &[RuleSource], warnings: &mut Vec<String>) -> Result<RuleTable, String> {
    let find = |kinds: &[&str]| sources.iter().find_map(|source| source.section(kinds));
    let transitions = find(TRANSITIONS);
    let colours = find(&["COLORS"]);
    let names = find(&["NAMES"]);
    let icons = find(&["ICONS"]);
    let section = transitions.ok_or_else(|| format!("{} has no @TABLE and no @TREE", sources[0].origin))?;
    let read = if section.kind == "TABLE" {
        table::read(section, warnings)
    } else {
        tree::read(section).map(|tree| (tree, Neighbourhood::Moore))
    };
    let (diagram, neighbourhood) = read.map_err(|fault| section.describe(fault))?;
    let mut icon_sets = Vec::new();
    if let Some(section) = icons {
        match style::icons(section) {
            Ok(sets) => icon_sets = sets,
            Err(fault) => warnings.push(format!("the icons are left out: {}", section.describe(fault))),
        }
    }
    let coloured = coloured::recognised(name, &section.text());
    let is_coloured_by_theme = coloured.is_some() && colours.is_none();
    let style = Style {
        names: names.map(|section| style::names(section, diagram.states())).unwrap_or_default(),
        colours: if is_coloured_by_theme {
            Default::default()
        } else {
            style::colours(colours, diagram.states())
        },
        icons: icon_sets,
    };
    // The text must stand alone, so the sections that came from other files are added to the first.
    let mut text = sources[0].whole(name);
    for section in [transitions, colours, names, icons].into_iter().flatten() {
        if !std::ptr::eq(section.source, &sources[0]) {
            text += &section.text();
        }
    }
    Ok(RuleTable {
        name: name.to_owned(),
        diagram: Arc::new(diagram),
        neighbourhood,
        style,
        coloured,
        text: Some(text.trim_end().to_owned() + "\n"),
        path: sources[0].path.clone(),
    })
}

/// The rule in colours. Without `own_colours`, the theme supplies them.
pub fn coloured_rule(rule: Coloured, own_colours: &[Rgb]) -> Transition {
    let table = assemble(&rule.to_string(), &[coloured::source_of(rule, own_colours)], &mut Vec::new());
    Transition::Table(Arc::new(table.expect("the table of a rule in colours is sound")))
}
