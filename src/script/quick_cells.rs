//! A short way through `setcell` and `getcell`, which scripts call by the million.
//!
//! mlua's own way into a function takes longer than the work on a cell. These go by Lua's C interface to the cell
//! buffer, and hand whatever else they meet, every error included, to the usual function.
#![expect(unsafe_code, reason = "Lua's C interface")]

use std::cell::RefCell;
use std::ffi::c_int;
use std::rc::Rc;

use mlua::{Function, LightUserData, Lua, Table, ffi, lua_CFunction, lua_State};

use super::function_table::SharedSession;
use super::script_session::ScriptSession;
use crate::life::Point;

/// Wraps `setcell` and `getcell` in the table `golly`. It must already hold the usual functions, which own the session.
pub fn add(lua: &Lua, golly: &Table, session: &SharedSession) -> mlua::Result<()> {
    for (name, quick) in [("setcell", call::<true> as lua_CFunction), ("getcell", call::<false>)] {
        let upvalues = (LightUserData(Rc::as_ptr(session).cast_mut().cast()), golly.get::<Function>(name)?);
        // SAFETY: the closure takes the two values that `exec_raw` has pushed, and leaves one.
        let quick: Function =
            unsafe { lua.exec_raw(upvalues, |state| ffi::lua_pushcclosure(state, quick, 2))? };
        golly.set(name, quick)?;
    }
    Ok(())
}

unsafe extern "C-unwind" fn call<const SETS: bool>(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this with room for 20 more values, and with the upvalues that `add` gave it. The second keeps
    // the session alive. Only `lua_call` can raise an error, and by then nothing here is left to drop.
    unsafe {
        let session = &*ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<RefCell<ScriptSession>>();
        let argument = |index: c_int| {
            let mut is_whole = 0;
            let number = ffi::lua_tointegerx(state, index, &raw mut is_whole);
            (is_whole != 0).then_some(number)
        };
        // Gives the number of results, or `None` if the call takes the usual function.
        let try_quickly = || {
            let mut session = session.try_borrow_mut().ok()?;
            if !session.may_skip_check_in() {
                return None;
            }
            let cell = Point::new(argument(1)?, argument(2)?);
            if SETS {
                let is_set = session.layers.current_document().set_in_buffer(cell, argument(3)?);
                is_set.then_some(0)
            } else {
                let found = session.layers.current_document().get_from_buffer(cell)?;
                ffi::lua_pushinteger(state, found.into());
                Some(1)
            }
        };
        if let Some(result_count) = try_quickly() {
            return result_count;
        }
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, ffi::lua_gettop(state) - 1, ffi::LUA_MULTRET);
        ffi::lua_gettop(state)
    }
}
