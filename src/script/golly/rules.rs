//! Rules, grids and algorithms.

use anyhow::Result;
use strum::VariantArray as _;

use crate::formats::rule_file::RuleSearch;
use crate::life::{Neighbourhood, Rule, Transition};
use crate::script::algorithm::Algorithm;
use crate::script::session::Session;
use crate::script::table::Functions;
use crate::script::values::{Int, Text};

pub fn add(g: &Functions<'_>) -> mlua::Result<()> {
    g.add("numstates", |session, ()| Ok(session.layers.sheet().rule().transition.states()))?;
    g.add("getwidth", |session, ()| Ok(session.layers.sheet().rule().topology.sides()[0]))?;
    g.add("getheight", |session, ()| Ok(session.layers.sheet().rule().topology.sides()[1]))?;
    g.add("getgridtype", |session, ()| Ok(grid_type(&session.layers.sheet().rule().transition)))?;
    g.add("getrule", |session, ()| Ok(session.layers.sheet().rule().to_string()))?;
    g.add_visible("setrule", |session, text: Text| {
        let usual = session.layers.sheet().algorithm.usual_rule();
        let rule = find_rule(session, if text.0.is_empty() { usual } else { &text.0 })?;
        set_rule(session, rule)
    })?;
    g.add("numalgos", |_, ()| Ok(Algorithm::VARIANTS.len()))?;
    g.add("getalgo", |session, index: Option<Int>| {
        let index =
            index.map(|index| index.within::<usize>(0, Algorithm::VARIANTS.len() as i64 - 1, "the index"));
        Ok(index
            .transpose()?
            .map_or(session.layers.sheet().algorithm, |index| Algorithm::VARIANTS[index])
            .to_string())
    })?;
    g.add_visible("setalgo", |session, name: Text| set_algorithm(session, Algorithm::named(&name.0)?))
}

/// As in Golly, a rule that the algorithm does not run gives way to the algorithm's usual one.
pub fn set_algorithm(session: &mut Session, algorithm: Algorithm) -> Result<()> {
    if !algorithm.runs(session.layers.sheet().rule()) {
        let rule = find_rule(session, algorithm.usual_rule())?;
        set_rule(session, rule)?;
    }
    session.layers.sheet().set_algorithm(algorithm);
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

/// Its file may lie beside the script, or in the folder given to `setdir`.
fn find_rule(session: &mut Session, text: &str) -> Result<Rule> {
    let mut search = RuleSearch::beside(Some(&session.access.current.join("script")));
    if let Some((_, folder)) = session.named_folders.iter().find(|(name, _)| name == "rules") {
        search.add_folder(folder.clone());
    }
    let found = search.find(text)?;
    session.warn(found.warnings)?;
    Ok(found.rule)
}

pub fn set_rule(session: &mut Session, rule: Rule) -> Result<()> {
    let layers = &mut session.layers;
    if rule.transition != layers.sheet().rule().transition {
        let layer = layers.layer();
        layer.colours.restore(&mut layer.view.look.theme);
    }
    layers.sheet().set_rule(rule)?;
    layers.select(layers.selected_area());
    Ok(())
}
