//! Python scripts, which run in the user's own Python as a child process.
//!
//! Python has no functions of its own here. Each of its calls comes over a socket, and goes to the Lua function of the
//! same name, so both languages always agree. `assets/lua/for_python.lua` holds the few differences.

mod connection;
mod interpreter;
mod protocol;
mod server;

use std::path::Path;

use anyhow::Result;
use mlua::Lua;

use super::Deed;
use super::function_table::SharedSession;
use interpreter::Interpreter;
use protocol::Start;
use server::Server;

pub fn is_python_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"))
}

/// Whether code that has no file is Python. Every script for Golly imports one of these modules.
pub fn is_python_code(code: &str) -> bool {
    code.lines().any(|line| {
        let mut words = line.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        line.starts_with(['i', 'f'])
            && matches!(words.next(), Some("import" | "from"))
            && words.any(|word| ["golly", "glife", "lifelens"].contains(&word))
    })
}

/// Runs a script in the session's current folder. Returns the error that it ended with, if any.
///
/// `lua` must hold the sandbox. `filename` is the script's file, or a name for its errors.
pub fn run(lua: &Lua, session: &SharedSession, code: &[u8], filename: &Path) -> Result<Option<String>> {
    let name = filename.file_name().unwrap_or_default().display();
    session.borrow_mut().require(Deed::unlimited(format!("run {name} in Python, which has no sandbox")))?;
    let (modules, folder, has_console) = {
        let session = session.borrow();
        let modules = session.access.temporary().join("python");
        (modules, session.access.current.clone(), session.host.is_watching())
    };
    std::fs::create_dir_all(&folder)?;
    let mut python = Interpreter::start(&modules, &folder)?;
    let code = crate::formats::decode(code);
    python.connection.send(&Start {
        code: &code,
        filename: &filename.to_string_lossy(),
        has_console,
        process_id: std::process::id(),
    })?;
    Server::new(lua, session)?.serve(python)
}
