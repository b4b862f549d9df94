//! A Lua table of functions that work on the session.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context as _, Result};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

use super::script_session::{Abort, ScriptSession};

pub type SharedSession = Rc<RefCell<ScriptSession>>;

/// Builds a Lua table of Rust functions, each of which borrows the session while it is called. Their errors reach the
/// script as text.
pub struct FunctionTable<'a> {
    pub lua: &'a Lua,
    session: &'a SharedSession,
    pub table: Table,
}

impl<'a> FunctionTable<'a> {
    pub fn new(lua: &'a Lua, session: &'a SharedSession) -> mlua::Result<Self> {
        Ok(Self { lua, session, table: lua.create_table()? })
    }

    /// Adds a function before which the script can be stopped. Its errors begin with its name.
    pub fn add<Arguments: FromLuaMulti, Results: IntoLuaMulti>(
        &self,
        name: &'static str,
        function: impl Fn(&mut ScriptSession, Arguments) -> Result<Results> + 'static,
    ) -> mlua::Result<()> {
        self.add_unstoppable(name, move |session, arguments| {
            if session.is_aborted() {
                return Err(Abort.into());
            }
            session.check_in()?;
            function(session, arguments).context(name)
        })
    }

    /// As `add`, for a function that changes what is on screen. Under `autoupdate` the change is shown at once.
    pub fn add_visible<Arguments: FromLuaMulti, Results: IntoLuaMulti>(
        &self,
        name: &'static str,
        function: impl Fn(&mut ScriptSession, Arguments) -> Result<Results> + 'static,
    ) -> mlua::Result<()> {
        self.add(name, move |session, arguments| {
            let results = function(session, arguments)?;
            if session.is_auto_updating {
                session.host.show(&mut session.layers, true)?;
            }
            Ok(results)
        })
    }

    /// Adds a function that works even in a script that has been stopped or has aborted.
    pub fn add_unstoppable<Arguments: FromLuaMulti, Results: IntoLuaMulti>(
        &self,
        name: &'static str,
        function: impl Fn(&mut ScriptSession, Arguments) -> Result<Results> + 'static,
    ) -> mlua::Result<()> {
        let session = self.session.clone();
        let function = move |_: &Lua, arguments| {
            let mut session = session.try_borrow_mut().map_err(mlua::Error::external)?;
            function(&mut session, arguments).map_err(|error| {
                // Scripts know an abort by its exact words, so it loses any context.
                let words = if error.is::<Abort>() { Abort.to_string() } else { format!("{error:#}") };
                mlua::Error::runtime(words)
            })
        };
        self.table.set(name, self.lua.create_function(function)?)
    }
}
