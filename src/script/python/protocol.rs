//! What lifelens and Python tell each other. Each message is one line of JSON.
//!
//! We send a `Start`. From then on Python sends a `Request`, and waits for its `Reply`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize)]
pub struct Start<'a> {
    pub code: &'a str,
    pub filename: &'a str,
    /// Whether `print` is to come to us. Otherwise Python writes to the terminal itself.
    pub has_console: bool,
    /// Our process, whose end Python watches for.
    pub process_id: u32,
}

/// It is written as an array, which Python encodes faster than an object.
#[derive(Deserialize)]
pub struct Request {
    pub function: String,
    pub arguments: Vec<Value>,
    /// The calls since the last request, which came before `cells`.
    pub deferred: Vec<Deferred>,
    /// x, y and state of each cell that the script has set since its last request.
    pub cells: Vec<i64>,
}

/// A call that Python has not waited for, since it returns nothing and its arguments are sound.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deferred {
    /// It holds the title.
    New(String),
    /// It holds the offset and then the cells, as this machine's 32-bit numbers in Base64.
    PutCells(String),
}

/// How a call has ended, its result or its error, and the limits if they have changed.
#[derive(Serialize)]
pub struct Reply(pub Outcome, pub Value, pub Option<Limits>);

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Returned,
    Error,
    /// The script is to end, because of `exit` or the user.
    Abort,
}

/// The left, top, right and bottom of the grid, and the number of states. Within these, Python may note a `setcell` and
/// send it later, since it cannot fail.
pub type Limits = [i64; 5];
