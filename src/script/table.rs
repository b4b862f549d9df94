//! A Lua table of functions that work on the session.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context as _, Result};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

use super::session::{Abort, Session};

pub type Shared = Rc<RefCell<Session>>;

pub struct Functions<'a> {
    pub lua: &'a Lua,
    session: &'a Shared,
    pub table: Table,
}

impl<'a> Functions<'a> {
    pub fn new(lua: &'a Lua, session: &'a Shared) -> mlua::Result<Self> {
        Ok(Self { lua, session, table: lua.create_table()? })
    }

    /// One that the script can be stopped in.
    pub fn add<Arguments: FromLuaMulti, Results: IntoLuaMulti>(
        &self,
        name: &'static str,
        function: impl Fn(&mut Session, Arguments) -> Result<Results> + 'static,
    ) -> mlua::Result<()> {
        self.add_unstoppable(name, move |session, arguments| {
            if session.is_aborted() {
                return Err(Abort.into());
            }
            session.attend()?;
            function(session, arguments).context(name)
        })
    }

    /// One that changes what is on screen.
    pub fn add_visible<Arguments: FromLuaMulti, Results: IntoLuaMulti>(
        &self,
        name: &'static str,
        function: impl Fn(&mut Session, Arguments) -> Result<Results> + 'static,
    ) -> mlua::Result<()> {
        self.add(name, move |session, arguments| {
            let results = function(session, arguments)?;
            if session.updates_itself {
                session.host.show(&mut session.layers, true)?;
            }
            Ok(results)
        })
    }

    pub fn add_unstoppable<Arguments: FromLuaMulti, Results: IntoLuaMulti>(
        &self,
        name: &'static str,
        function: impl Fn(&mut Session, Arguments) -> Result<Results> + 'static,
    ) -> mlua::Result<()> {
        let session = self.session.clone();
        let function = move |_: &Lua, arguments| {
            let mut session = session.try_borrow_mut().map_err(mlua::Error::external)?;
            function(&mut session, arguments).map_err(|error| {
                mlua::Error::runtime(if error.is::<Abort>() {
                    Abort.to_string()
                } else {
                    format!("{error:#}")
                })
            })
        };
        self.table.set(name, self.lua.create_function(function)?)
    }
}
