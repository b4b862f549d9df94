//! Makes the device fail on request, so that tests can reach the fallbacks. Only in debug builds.
//!
//! `LIFELENS_FAULT=launch:20` lets 20 launches through and fails the rest, as a lost device does. The
//! other operations are `build`, `allocate` and `acquire`.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use super::{Error, Result};

static IS_PAUSED: AtomicBool = AtomicBool::new(false);

/// The one operation that is to fail, and how many more times it succeeds first.
struct FaultPlan {
    operation: String,
    successes_left: AtomicI64,
}

impl FaultPlan {
    fn from_environment() -> Option<Self> {
        if !cfg!(debug_assertions) {
            return None;
        }
        let text = std::env::var("LIFELENS_FAULT").ok()?;
        let (operation, successes) = text.split_once(':')?;
        Some(Self {
            operation: operation.to_owned(),
            successes_left: AtomicI64::new(successes.parse().ok()?),
        })
    }
}

/// Does work that a plan neither counts nor fails. A device's first check is such work, since a test cannot know whether
/// that has been made already.
pub fn without_planned_faults<T>(work: impl FnOnce() -> T) -> T {
    IS_PAUSED.store(true, Ordering::Relaxed);
    let outcome = work();
    IS_PAUSED.store(false, Ordering::Relaxed);
    outcome
}

/// Counts one attempt at an operation, and fails if the plan says so.
pub fn check(operation: &str) -> Result<()> {
    static PLAN: LazyLock<Option<FaultPlan>> = LazyLock::new(FaultPlan::from_environment);
    let Some(plan) = PLAN.as_ref().filter(|plan| plan.operation == operation) else { return Ok(()) };
    if IS_PAUSED.load(Ordering::Relaxed) {
        return Ok(());
    }
    let successes_left = plan.successes_left.fetch_sub(1, Ordering::Relaxed);
    if successes_left > 0 {
        Ok(())
    } else if operation == "allocate" {
        Err(Error::OutOfMemory)
    } else {
        Err(Error::Other(format!("a fault was injected into {operation}")))
    }
}
