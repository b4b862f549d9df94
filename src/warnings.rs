//! The way of a warning to the user, from code that has nobody to return it to.
//!
//! Such code calls `log::warn!` with a sentence that is meant for the user. Every one is written to standard error,
//! and shown in the window if there is one. The lower levels of the log are for developers, and appear only as
//! `LIFELENS_LOG` asks.

use std::io::{self, Write as _};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use log::{Level, LevelFilter, Log, Metadata, Record};

/// A command never opens a window, so only so many warnings are kept for one.
const MOST_WAITING: usize = 16;

type Listener = Box<dyn Fn(String) + Send>;

enum Window {
    /// It has not opened, and these are for when it does.
    Awaited(Vec<String>),
    Open(Listener),
}

static WINDOW: Mutex<Window> = Mutex::new(Window::Awaited(Vec::new()));

fn window() -> MutexGuard<'static, Window> {
    WINDOW.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sets up the log. It is called once, at the start.
pub fn install() {
    let began = Instant::now();
    let developers = env_logger::Builder::from_env(env_logger::Env::new().filter_or("LIFELENS_LOG", "off"))
        .format(move |out, record| {
            writeln!(out, "{:.4} {} {}", began.elapsed().as_secs_f64(), record.level(), record.args())
        })
        .build();
    log::set_max_level(developers.filter().max(LevelFilter::Warn));
    drop(log::set_boxed_logger(Box::new(Logger { developers })));
}

/// Gives a window the warnings so far, and each later one, on whichever thread it arises.
pub fn listen(listener: impl Fn(String) + Send + 'static) {
    let mut window = window();
    if let Window::Awaited(waiting) = &mut *window {
        for warning in waiting.drain(..) {
            listener(warning);
        }
    }
    *window = Window::Open(Box::new(listener));
}

fn tell(warning: String) {
    // A video that plays in a loop meets its damage in every round.
    static LAST: Mutex<String> = Mutex::new(String::new());
    let last = std::mem::replace(&mut *LAST.lock().unwrap_or_else(PoisonError::into_inner), warning.clone());
    if last == warning {
        return;
    }
    // If standard error is full or closed, there is nobody left to tell.
    drop(writeln!(io::stderr(), "lifelens: warning: {warning}"));
    match &mut *window() {
        Window::Awaited(waiting) if waiting.len() < MOST_WAITING => waiting.push(warning),
        Window::Awaited(_) => {}
        Window::Open(listener) => listener(warning),
    }
}

struct Logger {
    developers: env_logger::Logger,
}

/// Those of other crates are written for their own developers.
fn is_for_the_user(metadata: &Metadata<'_>) -> bool {
    metadata.level() <= Level::Warn && metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        is_for_the_user(metadata) || self.developers.enabled(metadata)
    }

    fn log(&self, record: &Record<'_>) {
        if is_for_the_user(record.metadata()) {
            tell(record.args().to_string());
        } else {
            self.developers.log(record);
        }
    }

    fn flush(&self) {
        self.developers.flush();
    }
}
