//! Sets Lua's hook only once it is needed, since any hook halves Lua's speed.
//!
//! Lua allows a hook to be set from a signal handler on its own thread, and not from another thread.
#![expect(unsafe_code, reason = "Lua's C interface, and a signal")]

use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{LazyLock, OnceLock};
use std::thread::{self, JoinHandle};

use anyhow::Result;
use mlua::{Lua, ffi, lua_State};

use crate::engine::Cancel;
use crate::task::POLL;

/// The signal that sets the hook. It is ignored by default, and nothing else here uses it.
const SIGNAL: i32 = libc::SIGURG;

/// The hook function that mlua installed, and the instructions between its calls.
static HOOK: OnceLock<(Option<ffi::lua_Hook>, i32)> = OnceLock::new();
// SAFETY: the handler reads two atomics, and calls a function that is made for signal handlers.
static HAS_HANDLER: LazyLock<bool> =
    LazyLock::new(|| unsafe { signal_hook::low_level::register(SIGNAL, set_hook) }.is_ok());

thread_local! {
    /// The Lua state on this thread that is running without its hook, or null.
    static UNHOOKED: AtomicPtr<lua_State> = const { AtomicPtr::new(null_mut()) };
}

/// A thread that waits for a script to be cancelled, and then signals the script's thread to set Lua's hook. It must
/// live for as long as the script runs.
pub struct Interrupt {
    /// The watcher ends when the sender goes.
    watcher: Option<(Sender<()>, JoinHandle<()>)>,
    /// Keeps the state open, and this value on its thread.
    _lua: Lua,
}

impl Interrupt {
    /// Takes the hook off `lua` until the script is cancelled, or `set_hook` is called.
    pub fn defer_hook(lua: &Lua, cancel: Cancel) -> Result<Self> {
        let mut interrupt = Self { watcher: None, _lua: lua.clone() };
        if !*HAS_HANDLER {
            return Ok(interrupt);
        }
        // SAFETY: it has no conditions.
        let script_thread = unsafe { libc::pthread_self() } as usize;
        let (sender, end) = mpsc::channel();
        let watcher = thread::Builder::new().name("interrupt".to_owned()).spawn(move || {
            while end.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if cancel.is_set() {
                    // SAFETY: that thread joins this one before it ends.
                    unsafe { libc::pthread_kill(script_thread as libc::pthread_t, SIGNAL) };
                }
            }
        })?;
        interrupt.watcher = Some((sender, watcher));
        // SAFETY: none of these calls uses the stack or fails. No script runs yet, so this is the main state.
        let unhooked = unsafe {
            lua.exec_raw::<()>((), |state| {
                HOOK.get_or_init(|| (ffi::lua_gethook(state), ffi::lua_gethookcount(state)));
                ffi::lua_sethook(state, None, 0, 0);
                UNHOOKED.with(|unhooked| unhooked.store(state, Ordering::SeqCst));
            })
        };
        unhooked.map_err(|error| anyhow::anyhow!("{error}"))?;
        Ok(interrupt)
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        UNHOOKED.with(|unhooked| unhooked.store(null_mut(), Ordering::SeqCst));
        if let Some((sender, watcher)) = self.watcher.take() {
            drop(sender);
            drop(watcher.join());
        }
    }
}

/// Gives the hook back to the script on this thread, if it is running without. This is also the signal's handler.
pub fn set_hook() {
    let state = UNHOOKED.with(|unhooked| unhooked.swap(null_mut(), Ordering::SeqCst));
    if !state.is_null()
        && let Some(&(hook, count)) = HOOK.get()
    {
        // SAFETY: the pointer is there only while an `Interrupt` keeps the state open.
        unsafe { ffi::lua_sethook(state, hook, ffi::LUA_MASKCOUNT, count) };
    }
}
