//! How much memory a universe may take.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

use crate::engine::{Error, Result};

/// The bytes that one universe may take: half of the machine's, since a larger one would leave no room to save it.
pub fn usable_memory() -> f64 {
    0.5 * installed_memory().unwrap_or(16e9)
}

/// Refuses a universe of more bytes than `usable_memory`.
pub fn check_room(needed: f64) -> Result<()> {
    let available = usable_memory();
    if needed > available { Err(Error::NoRoom { place: "main", needed, available }) } else { Ok(()) }
}

/// The machine's memory in bytes, or less where a container or `ulimit` allows less.
pub fn installed_memory() -> Option<f64> {
    static BYTES: LazyLock<Option<u64>> = LazyLock::new(|| {
        let mut system = System::new().ok()?;
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let machine = system.total_memory();
        if machine == 0 {
            return None;
        }
        let container = system.cgroup_limits().map(|limits| limits.total_memory);
        [Some(machine), container, process_limit()].into_iter().flatten().min()
    });
    BYTES.map(|bytes| bytes as f64)
}

fn process_limit() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let limit = |name: &str| limits.split_once(name)?.1.split_whitespace().next()?.parse().ok();
    ["Max data size", "Max address space"].into_iter().filter_map(limit).min()
}
