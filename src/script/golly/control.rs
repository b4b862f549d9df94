//! Running, rules and steps.

use anyhow::Result;
use strum::VariantArray as _;

use crate::document::Document;
use crate::formats::rule_file::RuleSearch;
use crate::life::{Generation, Point, Rule};
use crate::script::algorithm::Algorithm;
use crate::script::session::Session;
use crate::script::table::Functions;
use crate::script::values::{Int, Text, long_number, separated};

/// That of a new pattern.
const FIRST_MAGNIFICATION: i32 = 4;

pub fn add(g: &Functions<'_>) -> mlua::Result<()> {
    g.add_visible("new", |session, title: Text| {
        let layers = &mut session.layers;
        let name = if title.0.is_empty() { layers.name(layers.current()) } else { title.0 };
        let mut empty = Document::of_soup(layers.sheet().rule().clone(), None)?;
        empty.set_name(Some(name));
        restart(session, empty)?;
        super::view::aim(
            &mut session.layers.layer().view.camera,
            Some(Point::default()),
            Some(FIRST_MAGNIFICATION),
        );
        Ok(())
    })?;
    g.add_visible("run", |session, generations: Int| advance(session, generations.0.max(0) as u128))?;
    g.add_visible("step", |session, ()| {
        let generations = session.layers.sheet().step_size();
        advance(session, generations)
    })?;
    g.add_visible("reset", |session, ()| session.layers.sheet().reset())?;
    g.add("getstep", |session, ()| Ok(session.layers.sheet().exponent))?;
    g.add("setstep", |session, exponent: Int| {
        session.layers.sheet().exponent = exponent.0.clamp(-4, 126) as i32;
        Ok(())
    })?;
    g.add("getbase", |session, ()| Ok(session.layers.sheet().base))?;
    g.add("setbase", |session, base: Int| {
        session.layers.sheet().base = base.0.clamp(2, 2_000_000_000) as u32;
        Ok(())
    })?;
    g.add("getgen", |session, mark: Option<Text>| {
        Ok(separated(session.layers.sheet().generation().0, mark.as_ref()))
    })?;
    g.add_visible("setgen", |session, text: Text| {
        let sheet = session.layers.sheet();
        sheet.set_generation(Generation(match long_number(&text.0)? {
            (None, generation) => generation,
            (Some('+'), more) => sheet.generation().0.saturating_add(more),
            (Some(_), fewer) => sheet.generation().0.saturating_sub(fewer),
        }))
    })?;
    g.add("getpop", |session, mark: Option<Text>| {
        Ok(separated(session.layers.sheet().universe()?.stats()?.population.0, mark.as_ref()))
    })?;
    g.add("empty", |session, ()| Ok(session.layers.sheet().bounds()?.is_none()))?;
    g.add("numstates", |session, ()| Ok(session.layers.sheet().rule().transition.states()))?;
    g.add("getwidth", |session, ()| Ok(session.layers.sheet().rule().topology.sides()[0]))?;
    g.add("getheight", |session, ()| Ok(session.layers.sheet().rule().topology.sides()[1]))?;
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
    g.add_visible("setalgo", |session, name: Text| {
        let algorithm = Algorithm::named(&name.0)?;
        if !algorithm.runs(session.layers.sheet().rule()) {
            let rule = find_rule(session, algorithm.usual_rule())?;
            set_rule(session, rule)?;
        }
        session.layers.sheet().set_algorithm(algorithm);
        Ok(())
    })
}

/// Puts a new document in the place of the current layer's.
pub fn restart(session: &mut Session, document: Document) -> Result<()> {
    session.layers.sheet().restart_as(document)?;
    session.layers.select(None);
    let layer = session.layers.layer();
    layer.name = None;
    layer.colours.restore(&mut layer.view.look.theme);
    Ok(())
}

fn advance(session: &mut Session, generations: u128) -> Result<()> {
    session.layers.sheet().advance(generations)?;
    // A run that was cut short must not pass for a whole one.
    if session.cancel.is_set() { Err(session.cancelled()) } else { Ok(()) }
}

/// Its file may lie beside the script.
fn find_rule(session: &mut Session, text: &str) -> Result<Rule> {
    let found = RuleSearch::beside(Some(&session.access.current.join("script"))).find(text)?;
    session.warn(found.warnings)?;
    Ok(found.rule)
}

fn set_rule(session: &mut Session, rule: Rule) -> Result<()> {
    let layers = &mut session.layers;
    if rule.transition != layers.sheet().rule().transition {
        let layer = layers.layer();
        layer.colours.restore(&mut layer.view.look.theme);
    }
    layers.sheet().set_rule(rule)?;
    layers.select(layers.selected_area());
    Ok(())
}
