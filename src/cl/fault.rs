//! Makes the device fail on request, so that tests can reach the fallbacks. Only in debug builds.
//!
//! `LIFELENS_FAULT=launch:20` lets 20 launches through and fails the rest, as a lost device does. The
//! other operations are `build`, `allocate` and `acquire`.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering};

use super::{Error, Result};

pub fn check(operation: &str) -> Result<()> {
    static PLAN: LazyLock<Option<(String, AtomicI64)>> = LazyLock::new(|| {
        let plan = std::env::var("LIFELENS_FAULT").ok().filter(|_| cfg!(debug_assertions))?;
        let (operation, allowed) = plan.split_once(':')?;
        Some((operation.to_owned(), AtomicI64::new(allowed.parse().ok()?)))
    });
    match &*PLAN {
        Some((planned, allowed)) if planned == operation && allowed.fetch_sub(1, Ordering::Relaxed) <= 0 => {
            Err(if operation == "allocate" {
                Error::OutOfMemory
            } else {
                Error::Other(format!("a fault was injected into {operation}"))
            })
        }
        _ => Ok(()),
    }
}
