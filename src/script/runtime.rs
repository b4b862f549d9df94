//! The Lua state that a script runs in.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context as _, Result, anyhow, ensure};
use mlua::{BString, Function, HookTriggers, Lua, MultiValue, Value, VmState};

use super::function_table::{FunctionTable, SharedSession};
use super::grants::FileUse;
use super::script_session::{Abort, ScriptSession, ScriptSetup};
use super::values::{Text, words_of};
use super::{Deed, Host, Layers, Message, golly, lifelens, python};
use crate::formats;

/// The most memory that Lua may take.
const MEMORY_MEGABYTES: usize = 1024;
const MAX_CODE_MEGABYTES: u64 = 256;
/// Lua's hook is called this often.
const INSTRUCTIONS_PER_CHECK: u32 = 20_000;

const SANDBOX: &str = include_str!("../../assets/lua/sandbox.lua");
const MODULES: [(&str, &str); 5] = [
    ("gplus", include_str!("../../assets/lua/gplus/init.lua")),
    ("gplus.guns", include_str!("../../assets/lua/gplus/guns.lua")),
    ("gplus.objects", include_str!("../../assets/lua/gplus/objects.lua")),
    ("gplus.strict", include_str!("../../assets/lua/gplus/strict.lua")),
    ("gplus.text", include_str!("../../assets/lua/gplus/text.lua")),
];

pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
        || python::is_python_file(path)
}

/// The code to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    File(PathBuf),
    /// The name that errors give the code, and the code.
    Text(String, String),
    /// A line of the console, whose value is printed. `g` and `gp` are ready for it.
    Line(String),
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            Self::Text(name, _) => name.clone(),
            Self::Line(_) => "console".to_owned(),
        }
    }

    pub fn is_python(&self) -> bool {
        match self {
            Self::File(path) => python::is_python_file(path),
            Self::Text(_, code) => python::is_python_code(code),
            Self::Line(_) => false,
        }
    }
}

#[derive(Debug)]
pub enum Ending {
    Finished,
    /// The user has stopped it.
    Stopped,
    Failed(anyhow::Error),
}

/// Runs a script to its end on this thread. `finish` is given the layers as the script left them, however it ended.
pub fn run<T>(
    source: &Source,
    setup: ScriptSetup,
    host: Box<dyn Host>,
    finish: impl FnOnce(Ending, &mut Layers, &mut dyn Host) -> Result<T>,
) -> Result<T> {
    let file = if let Source::File(path) = source { Some(std::path::absolute(path)?) } else { None };
    let folder = file.as_deref().and_then(Path::parent).filter(|folder| folder.is_dir());
    let mut session = ScriptSession::new(setup, folder, host)?;
    let file = file.map(|file| session.access.unpacked(file)).transpose()?;
    let session = Rc::new(RefCell::new(session));
    let outcome = execute(source, file.as_deref(), &session);
    let session = &mut *session.borrow_mut();
    let exit_message = session.exit_message.take();
    let ending = match outcome.map(|fault| fault.or(exit_message)) {
        Err(_) | Ok(None) if session.was_cancelled => Ending::Stopped,
        Ok(None) => Ending::Finished,
        Ok(Some(fault)) => Ending::Failed(anyhow!(fault)),
        Err(error) => Ending::Failed(error),
    };
    finish(ending, &mut session.layers, &mut *session.host)
}

/// Runs the code in a new Lua state. Returns the error that the script ended with, if any. An abort is none.
fn execute(source: &Source, file: Option<&Path>, session: &SharedSession) -> Result<Option<String>> {
    let code = match source {
        Source::File(path) => read_code(file.unwrap_or(path))?,
        Source::Text(_, text) | Source::Line(text) => text.clone().into_bytes(),
    };
    let plain = |error: mlua::Error| anyhow!(words_of(&error));
    // SAFETY: only the debug library and the loaders of native code and bytecode can break Lua's invariants. The
    // sandbox puts each of them behind the user's trust before any other code runs.
    #[expect(unsafe_code, reason = "mlua offers the debug library, which the sandbox needs, in no other way")]
    let lua = unsafe { Lua::unsafe_new() };
    let start = prepare(&lua, session).map_err(plain)?;
    #[cfg(unix)]
    let _interrupt = {
        let ScriptSession { host, cancel, .. } = &*session.borrow();
        if host.is_watching() {
            Some(super::interrupt::Interrupt::defer_hook(&lua, cancel.clone())?)
        } else {
            None
        }
    };
    if source.is_python() {
        return python::run(&lua, session, &code, file.unwrap_or(source.name().as_ref()));
    }
    let is_line = matches!(source, Source::Line(_));
    let fault: Option<Text> = start.call((BString::from(code), source.name(), is_line)).map_err(plain)?;
    Ok(fault.map(|fault| fault.0).filter(|fault| !fault.contains(&Abort.to_string())))
}

/// Sets up the sandbox. Returns the Lua function that runs a script in it.
fn prepare(lua: &Lua, session: &SharedSession) -> mlua::Result<Function> {
    lua.set_memory_limit(MEMORY_MEGABYTES << 20)?;
    let host = FunctionTable::new(lua, session)?;
    add_host_functions(&host)?;
    host.table.set("in_folder", in_folder(lua, session.clone())?)?;
    host.table.set("run_python", run_python(lua, session.clone())?)?;
    host.table.set("golly", golly::table(lua, session)?)?;
    host.table.set("lifelens", lifelens::table(lua, session)?)?;
    host.table.set("modules", lua.create_table_from(MODULES)?)?;
    host.table.set("megabytes", MEMORY_MEGABYTES)?;
    let start = lua.load(SANDBOX).set_name("=[lifelens]").call(host.table)?;
    if session.borrow().host.is_watching() {
        let session = session.clone();
        let triggers = HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_CHECK);
        lua.set_global_hook(triggers, move |_, _| {
            if let Ok(mut session) = session.try_borrow_mut() {
                session.check_in().map_err(|error| mlua::Error::runtime(format!("{error:#}")))?;
            }
            Ok(VmState::Continue)
        })?;
    }
    Ok(start)
}

/// Adds the functions that only the sandbox calls. `assets/lua/sandbox.lua` lists them at its top.
fn add_host_functions(host: &FunctionTable<'_>) -> mlua::Result<()> {
    let text_of = |path: &Path| path.to_string_lossy().into_owned();
    for (function, wanted) in
        [("to_read", FileUse::Read), ("to_write", FileUse::Write), ("to_remove", FileUse::Remove)]
    {
        host.add_unstoppable(function, move |session, name: String| {
            Ok(text_of(&session.path(&name, wanted)?))
        })?;
    }
    host.add_unstoppable("to_move", move |session, (from, to): (String, String)| {
        let (from, to) = session.paths_of_move(&from, &to)?;
        Ok((text_of(&from), text_of(&to)))
    })?;
    for (function, wanted) in [("code", FileUse::Read), ("module_code", FileUse::Require)] {
        host.add_unstoppable(function, move |session, name: String| {
            Ok(match read_code(&session.path(&name, wanted)?) {
                Ok(code) => (Some(BString::from(code)), None),
                Err(error) => (None, Some(format!("{error:#}"))),
            })
        })?;
    }
    host.add_unstoppable("has_module_file", |session, name: String| session.has_module_file(&name))?;
    host.add_unstoppable("is_in_data_folder", |session, ()| {
        Ok(session.access.current == session.access.folders.data)
    })?;
    host.add_unstoppable("folder", move |session, next: Option<String>| {
        let current = text_of(&session.access.current);
        session.access.current = session.access.current.join(next.unwrap_or_default());
        Ok(current)
    })?;
    host.add_unstoppable("require_trust", |session, deed: Text| session.require(Deed::unlimited(deed.0)))?;
    host.add_unstoppable("require_consent", |session, deed: Text| session.require(Deed::limited(deed.0)))?;
    host.add_unstoppable("is_overdue", |session, ()| Ok(session.is_overdue()))?;
    host.add_unstoppable("write", |session, text: BString| session.host.say(Message::Output(text.into())))?;
    host.add_unstoppable("set_hook", |_, ()| {
        #[cfg(unix)]
        super::interrupt::set_hook();
        Ok(())
    })?;
    let words = |_: &Lua, value: Value| Ok(value.as_error().map(words_of));
    host.table.set("words_of", host.lua.create_function(words)?)
}

/// Lua can start a program only in the folder of the whole process, so that is changed for the moment that it takes.
fn in_folder(lua: &Lua, session: SharedSession) -> mlua::Result<Function> {
    lua.create_function(move |_, (call, arguments): (Function, MultiValue)| {
        let before = std::env::current_dir();
        std::env::set_current_dir(session.borrow_mut().path(".", FileUse::Read)?)?;
        let results = call.call::<MultiValue>(arguments);
        if let Ok(before) = before {
            std::env::set_current_dir(before)?;
        }
        results
    })
}

/// Runs a Python file for a script that opens one.
fn run_python(lua: &Lua, session: SharedSession) -> mlua::Result<Function> {
    lua.create_function(move |lua, name: String| {
        let run = || {
            let path = session.borrow_mut().path(&name, FileUse::Read)?;
            let code = read_code(&path)?;
            let folder = std::mem::replace(&mut session.borrow_mut().access.current, path.with_file_name(""));
            let outcome = python::run(lua, &session, &code, &path);
            let mut session = session.borrow_mut();
            session.access.current = folder;
            match outcome? {
                Some(fault) => Err(anyhow!(fault)),
                None if session.was_cancelled => Err(session.abort()),
                None => Ok(()),
            }
        };
        run().map_err(|error| mlua::Error::runtime(format!("{error:#}")))
    })
}

fn read_code(path: &Path) -> Result<Vec<u8>> {
    use std::io::Read as _;
    let read = || {
        let mut code = Vec::new();
        let source = formats::by_byte_order_mark(Box::new(std::fs::File::open(path)?));
        source.take((MAX_CODE_MEGABYTES << 20) + 1).read_to_end(&mut code)?;
        ensure!(
            code.len() as u64 <= MAX_CODE_MEGABYTES << 20,
            "it is over the limit of {MAX_CODE_MEGABYTES} MB"
        );
        // As Lua does, this passes over a first line such as #!/usr/bin/lua.
        if code.starts_with(b"#") && !python::is_python_file(path) {
            code.splice(..0, *b"--");
        }
        Ok(code)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
