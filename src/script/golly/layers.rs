//! Layers, which are tabs in the window.

use crate::document::Document;
use crate::script::function_table::FunctionTable;
use crate::script::values::{Int, Text};

pub fn add(g: &FunctionTable<'_>) -> mlua::Result<()> {
    g.add_visible("addlayer", |session, ()| {
        let layers = &mut session.layers;
        let empty = Document::of_soup(layers.current_document().rule().clone(), None)?;
        let index = layers.add(Some(empty))?;
        let layer = layers.layer();
        layer.view.selection = None;
        layer.colours.restore(&mut layer.view.look.theme);
        Ok(index)
    })?;
    for (name, is_copy) in [("clone", false), ("duplicate", true)] {
        g.add_visible(name, move |session, ()| {
            let layers = &mut session.layers;
            let name = layers.name(layers.current());
            let document = layers.current_document();
            let base = document.base;
            let exponent = document.exponent;
            let copy = if is_copy { Some(document.for_reading()?.duplicate()?) } else { None };
            let index = layers.add(copy)?;
            layers.layer().name = Some(name);
            let added = layers.current_document();
            added.base = base;
            added.exponent = exponent;
            Ok(index)
        })?;
    }
    g.add_visible("dellayer", |session, ()| session.layers.delete())?;
    g.add_visible("movelayer", |session, (from, to): (Int, Int)| {
        let layers = &mut session.layers;
        layers.move_layer(layers.index(Some(from))?, layers.index(Some(to))?)
    })?;
    g.add_visible("setlayer", |session, index: Int| {
        session.layers.switch_to(session.layers.index(Some(index))?)
    })?;
    g.add("getlayer", |session, ()| Ok(session.layers.current()))?;
    g.add("numlayers", |session, ()| Ok(session.layers.all().len()))?;
    g.add("maxlayers", |session, ()| Ok(session.layers.max_count()))?;
    g.add("getname", |session, index: Option<Int>| Ok(session.layers.name(session.layers.index(index)?)))?;
    g.add("setname", |session, (name, index): (Text, Option<Int>)| {
        let index = session.layers.index(index)?;
        if !name.0.is_empty() {
            session.layers.all_mut()[index].name = Some(name.0);
        }
        Ok(())
    })
}
