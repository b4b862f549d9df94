//! Running, steps and generations.

use anyhow::Result;

use crate::document::Document;
use crate::life::{Generation, Point};
use crate::script::function_table::FunctionTable;
use crate::script::script_session::ScriptSession;
use crate::script::values::{Int, Text, long_number, separated};

/// The magnification that `new` gives, as a power of two.
const FIRST_MAGNIFICATION: i32 = 4;

pub fn add(g: &FunctionTable<'_>) -> mlua::Result<()> {
    g.add_visible("new", |session, title: Text| {
        let layers = &mut session.layers;
        let name = if title.0.is_empty() { layers.name(layers.current()) } else { title.0 };
        let mut empty = Document::of_soup(layers.current_document().rule().clone(), None)?;
        empty.set_name(Some(name));
        restart(session, empty)?;
        let camera = &mut session.layers.layer().view.camera;
        super::view::aim(camera, Some(Point::default()), Some(FIRST_MAGNIFICATION));
        Ok(())
    })?;
    g.add_visible("run", |session, generations: Int| advance(session, generations.0.max(0) as u128))?;
    g.add_visible("step", |session, ()| {
        let generations = session.layers.current_document().step_size();
        advance(session, generations)
    })?;
    g.add_visible("reset", |session, ()| session.layers.current_document().reset())?;
    g.add("getstep", |session, ()| Ok(session.layers.current_document().exponent))?;
    g.add("setstep", |session, exponent: Int| {
        session.layers.current_document().exponent = exponent.0.clamp(-4, 126) as i32;
        Ok(())
    })?;
    g.add("getbase", |session, ()| Ok(session.layers.current_document().base))?;
    g.add("setbase", |session, base: Int| {
        session.layers.current_document().base = base.0.clamp(2, 2_000_000_000) as u32;
        Ok(())
    })?;
    g.add("getgen", |session, mark: Option<Text>| {
        Ok(separated(session.layers.current_document().generation().0, mark.as_ref()))
    })?;
    g.add_visible("setgen", |session, text: Text| {
        let document = session.layers.current_document();
        let now = document.generation().0;
        let generation = match long_number(&text.0)? {
            (None, generation) => generation,
            (Some('+'), more) => now.saturating_add(more),
            (Some(_), fewer) => now.saturating_sub(fewer),
        };
        document.set_generation(Generation(generation))
    })?;
    g.add("getpop", |session, mark: Option<Text>| {
        let stats = session.layers.current_document().universe()?.stats()?;
        Ok(separated(stats.population.0, mark.as_ref()))
    })?;
    g.add("empty", |session, ()| Ok(session.layers.current_document().bounds()?.is_none()))
}

/// Puts a new document in the place of the current layer's.
pub fn restart(session: &mut ScriptSession, document: Document) -> Result<()> {
    session.layers.current_document().restart_as(document)?;
    session.layers.select(None);
    let layer = session.layers.layer();
    layer.name = None;
    layer.colours.restore(&mut layer.view.look.theme);
    Ok(())
}

fn advance(session: &mut ScriptSession, generations: u128) -> Result<()> {
    session.layers.current_document().advance(generations)?;
    // A run that was cut short must not pass for a whole one.
    if session.cancel.is_set() { Err(session.cancelled()) } else { Ok(()) }
}
