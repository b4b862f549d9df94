//! Running, steps and generations.

use anyhow::Result;

use crate::document::Document;
use crate::life::{Generation, Point};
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
    g.add("empty", |session, ()| Ok(session.layers.sheet().bounds()?.is_none()))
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
