//! Rules, grids and algorithms.

use anyhow::Result;
use strum::VariantArray as _;

use crate::formats::rule_file::RuleSearch;
use crate::life::{Neighbourhood, Rule, Transition};
use crate::script::algorithm::Algorithm;
use crate::script::function_table::FunctionTable;
use crate::script::script_session::ScriptSession;
use crate::script::values::{Int, Text};

pub fn add(g: &FunctionTable<'_>) -> mlua::Result<()> {
    g.add("numstates", |session, ()| Ok(session.layers.current_document().rule().transition.states()))?;
    g.add("getwidth", |session, ()| Ok(session.layers.current_document().rule().topology.sides()[0]))?;
    g.add("getheight", |session, ()| Ok(session.layers.current_document().rule().topology.sides()[1]))?;
    g.add("getgridtype", |session, ()| Ok(grid_type(&session.layers.current_document().rule().transition)))?;
    g.add("getrule", |session, ()| Ok(session.layers.current_document().rule().to_string()))?;
    g.add_visible("setrule", |session, text: Text| {
        let usual = session.layers.current_document().algorithm.usual_rule();
        let rule = find_rule(session, if text.0.is_empty() { usual } else { &text.0 })?;
        set_rule(session, rule)
    })?;
    g.add("numalgos", |_, ()| Ok(Algorithm::VARIANTS.len()))?;
    g.add("getalgo", |session, index: Option<Int>| {
        let algorithm = match index {
            Some(index) => {
                let last = Algorithm::VARIANTS.len() as i64 - 1;
                Algorithm::VARIANTS[index.within::<usize>(0, last, "the index")?]
            }
            None => session.layers.current_document().algorithm,
        };
        Ok(algorithm.to_string())
    })?;
    g.add_visible("setalgo", |session, name: Text| set_algorithm(session, Algorithm::named(&name.0)?))
}

/// As in Golly, a rule that the algorithm does not run gives way to the algorithm's usual one.
pub fn set_algorithm(session: &mut ScriptSession, algorithm: Algorithm) -> Result<()> {
    if !algorithm.runs(session.layers.current_document().rule()) {
        let rule = find_rule(session, algorithm.usual_rule())?;
        set_rule(session, rule)?;
    }
    session.layers.current_document().set_algorithm(algorithm);
    Ok(())
}

fn grid_type(transition: &Transition) -> &'static str {
    match transition.neighbourhood() {
        _ if transition.is_triangular() => "Triangular",
        Neighbourhood::Hexagonal => "Hexagonal",
        Neighbourhood::VonNeumann => "von Neumann",
        Neighbourhood::Moore => "Square",
    }
}

/// The rule of this name. Its file may lie beside the script, or in the folder given to `setdir`.
fn find_rule(session: &mut ScriptSession, text: &str) -> Result<Rule> {
    let mut search = RuleSearch::beside(Some(&session.access.current.join("script")));
    if let Some((_, folder)) = session.named_folders.iter().find(|(name, _)| name == "rules") {
        search.add_folder(folder.clone());
    }
    let found = search.find(text)?;
    session.warn(found.warnings)?;
    Ok(found.rule)
}

pub fn set_rule(session: &mut ScriptSession, rule: Rule) -> Result<()> {
    let layers = &mut session.layers;
    if rule.transition != layers.current_document().rule().transition {
        let layer = layers.layer();
        layer.colours.restore(&mut layer.view.look.theme);
    }
    layers.current_document().set_rule(rule)?;
    // The new rule may have a smaller grid, which cuts the selection.
    layers.select(layers.selected_area());
    Ok(())
}
