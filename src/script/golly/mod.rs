//! The table that `golly()` gives, in the groups of Golly's manual.

mod cells;
mod control;
mod dialogue;
mod files;
mod layers;
mod selection;
mod view;

use mlua::{Lua, Table};

use super::table::{Functions, Shared};

pub fn table(lua: &Lua, session: &Shared) -> mlua::Result<Table> {
    let functions = Functions::new(lua, session)?;
    for add in [cells::add, control::add, dialogue::add, files::add, layers::add, selection::add, view::add] {
        add(&functions)?;
    }
    for (name, part) in [("overlay", "overlay"), ("ovtable", "overlay"), ("sound", "sound")] {
        functions.add(name, move |_, ()| -> anyhow::Result<()> {
            anyhow::bail!("this script needs Golly's {part}, which lifelens does not have")
        })?;
    }
    super::quick_cells::add(lua, &functions.table, session)?;
    Ok(functions.table)
}
