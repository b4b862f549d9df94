//! Carries out the calls of a Python script until it ends.

use std::mem::take;
use std::process::ExitStatus;

use anyhow::{Context as _, Result, anyhow, bail};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use mlua::{Function, IntoLua as _, Lua, MultiValue, Table};
use serde_json::Value;

use super::connection::Received;
use super::interpreter::Interpreter;
use super::protocol::{Deferred, Limits, Outcome, Reply, Request};
use crate::life::{DEAD, Point};
use crate::script::Message;
use crate::script::function_table::SharedSession;
use crate::script::json::Json;
use crate::script::script_session::Abort;
use crate::script::values::{checked_point, words_of};

const FUNCTIONS: &str = include_str!("../../../assets/lua/for_python.lua");

pub struct Server<'a> {
    lua: &'a Lua,
    session: &'a SharedSession,
    /// Every function that Python can call, by name.
    functions: Table,
    /// The limits that Python has last been told.
    limits: Option<Limits>,
    /// The user's stop, or another error, that came while Python was busy. Its next call gets it.
    interruption: Option<anyhow::Error>,
}

impl<'a> Server<'a> {
    pub fn new(lua: &'a Lua, session: &'a SharedSession) -> Result<Self> {
        let functions = lua.load(FUNCTIONS).set_name("=[lifelens]").call(()).map_err(plain)?;
        Ok(Self { lua, session, functions, limits: None, interruption: None })
    }

    /// Returns the error that the script ended with, if any.
    pub fn serve(mut self, mut python: Interpreter) -> Result<Option<String>> {
        loop {
            if self.session.borrow_mut().is_overdue() {
                return Err(self.session.borrow_mut().cancelled());
            }
            let mut request: Request = match python.connection.receive()? {
                Received::Line(line) => {
                    serde_json::from_slice(line).context("Python sent a value that is none")?
                }
                Received::NothingYet => {
                    if let Err(error) = self.session.borrow_mut().check_in() {
                        self.interruption = Some(error);
                    }
                    continue;
                }
                Received::Closed => {
                    let status = self.finish(python).map_or(String::new(), |status| format!(" ({status})"));
                    bail!("Python ended before the script did{status}; scripts need Python 3.8 or later");
                }
            };
            self.catch_up(take(&mut request.deferred))?;
            self.set_cells(&request.cells)?;
            if request.function == "python.end" {
                python.connection.send(&Reply(Outcome::Returned, Value::Null, None))?;
                self.finish(python);
                return Ok(request.arguments.first().and_then(Value::as_str).map(str::to_owned));
            }
            let reply = self.reply(request);
            python.connection.send(&reply)?;
        }
    }

    /// Waits for Python's exit handlers. After a stop they get no longer than the script itself.
    fn finish(&self, python: Interpreter) -> Option<ExitStatus> {
        python.finish(|| self.session.borrow_mut().is_overdue())
    }

    fn reply(&mut self, request: Request) -> Reply {
        let (outcome, value) = match self.call(&request.function, request.arguments) {
            Ok(value) => (Outcome::Returned, value),
            Err(error) if is_abort(&error) => (Outcome::Abort, format!("{error:#}").into()),
            Err(error) => (Outcome::Error, format!("{error:#}").into()),
        };
        let mut session = self.session.borrow_mut();
        // Python has no `continue`: a script that catches its abort simply goes on.
        session.resume();
        let is_each_change_shown = session.is_auto_updating;
        let (grid, states) = session.layers.current_document().reach_and_states();
        let limits =
            [grid.left, grid.top, grid.right, grid.bottom, if is_each_change_shown { 0 } else { states }];
        let has_changed = self.limits.replace(limits) != Some(limits);
        Reply(outcome, value, has_changed.then_some(limits))
    }

    fn call(&mut self, name: &str, arguments: Vec<Value>) -> Result<Value> {
        if let Some(error) = self.interruption.take() {
            return Err(error);
        }
        match name {
            "python.flush" => self.session.borrow_mut().check_in().map(|()| Value::Null),
            "python.block" => self.block(serde_json::from_value(arguments.into())?),
            "python.write" => {
                let [text]: [String; 1] = serde_json::from_value(arguments.into())?;
                let mut session = self.session.borrow_mut();
                session.host.say(Message::Output(text.into_bytes()))?;
                session.check_in().map(|()| Value::Null)
            }
            _ => self.call_lua(name, arguments).map_err(plain),
        }
    }

    /// Several results become a list, as they do in Golly.
    fn call_lua(&self, name: &str, arguments: Vec<Value>) -> mlua::Result<Value> {
        let function: Function = self.functions.raw_get(name)?;
        let arguments =
            arguments.into_iter().map(|value| Json(with_numbers_for_truth(value)).into_lua(self.lua));
        let results: MultiValue = function.call(arguments.collect::<mlua::Result<MultiValue>>()?)?;
        let mut values = Vec::new();
        for result in results {
            values.push(self.lua.unpack::<Json>(result)?.0);
        }
        Ok(if values.len() > 1 { values.into() } else { values.pop().unwrap_or_default() })
    }

    /// The script takes these calls for done, so the user's stop must not come between them.
    fn catch_up(&self, calls: Vec<Deferred>) -> Result<()> {
        let was_stoppable = take(&mut self.session.borrow_mut().is_stoppable);
        let outcome = calls.into_iter().try_for_each(|call| self.carry_out(call));
        self.session.borrow_mut().is_stoppable = was_stoppable;
        outcome
    }

    fn carry_out(&self, call: Deferred) -> Result<()> {
        let function = |name: &str| self.functions.raw_get::<Function>(name).map_err(plain);
        match call {
            Deferred::New(title) => function("new")?.call(title).map_err(plain),
            Deferred::PutCells(packed) => {
                let bytes = BASE64.decode(packed)?;
                let mut numbers = bytes.as_chunks().0.iter().map(|&number| i32::from_ne_bytes(number));
                let x = numbers.next();
                let y = numbers.next();
                let cells = self.lua.create_sequence_from(numbers).map_err(plain)?;
                function("putcells")?.call((cells, x, y)).map_err(plain)
            }
        }
    }

    fn set_cells(&self, numbers: &[i64]) -> Result<()> {
        let mut session = self.session.borrow_mut();
        let document = session.layers.current_document();
        for &[x, y, state] in numbers.as_chunks().0 {
            let cell = checked_point(x.into(), y.into())?;
            document.check_cell(cell)?;
            document.set(cell, document.check_state(state)?)?;
        }
        Ok(())
    }

    /// The states of a square of cells, by rows.
    fn block(&self, (left, top, side): (i64, i64, u8)) -> Result<Value> {
        let mut session = self.session.borrow_mut();
        session.check_in()?;
        let document = session.layers.current_document();
        let (grid, _) = document.reach_and_states();
        let mut states = Vec::new();
        for row in 0..side.into() {
            for column in 0..side.into() {
                let cell = Point::new(left.saturating_add(column), top.saturating_add(row));
                states.push(if grid.contains(cell) { document.get(cell)? } else { DEAD });
            }
        }
        Ok(states.into())
    }
}

/// Python's `True` is the number 1, and scripts pass it for one.
fn with_numbers_for_truth(value: Value) -> Value {
    match value {
        Value::Bool(is_so) => u8::from(is_so).into(),
        Value::Array(items) => items.into_iter().map(with_numbers_for_truth).collect(),
        other => other,
    }
}

fn is_abort(error: &anyhow::Error) -> bool {
    format!("{error:#}").contains(&Abort.to_string())
}

fn plain(error: mlua::Error) -> anyhow::Error {
    anyhow!(words_of(&error))
}
