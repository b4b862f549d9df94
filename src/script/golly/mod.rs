//! The table that `golly()` gives, in the groups of Golly's manual.

mod cells;
mod control;
mod dialogue;
mod files;
mod layers;
mod rules;
mod selection;
mod view;

use anyhow::{Result, bail, ensure};
use mlua::{Lua, Table};

use super::function_table::{FunctionTable, SharedSession};
use super::values::Text;

/// What `sound()` gives in a Golly that was built without sound. Scripts ask this before they play any.
const SOUND_IS_NOT_ENABLED: u8 = 0;

pub fn table(lua: &Lua, session: &SharedSession) -> mlua::Result<Table> {
    let functions = FunctionTable::new(lua, session)?;
    for add in [
        cells::add,
        control::add,
        dialogue::add,
        files::add,
        layers::add,
        rules::add,
        selection::add,
        view::add,
    ] {
        add(&functions)?;
    }
    let missing =
        [("overlay", "Golly's overlay"), ("ovtable", "Golly's overlay"), ("geturl", "to download a file")];
    for (name, need) in missing {
        functions.add(name, move |_, ()| -> Result<()> {
            bail!("this script needs {need}, which lifelens does not offer")
        })?;
    }
    functions.add("sound", |_, command: Option<Text>| {
        ensure!(command.is_none(), "this script needs Golly's sound, which lifelens does not offer");
        Ok(SOUND_IS_NOT_ENABLED)
    })?;
    super::quick_cells::add(lua, &functions.table, session)?;
    Ok(functions.table)
}
