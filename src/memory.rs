//! The machine's memory: how much there is, and how large blocks of it are asked for.
#![expect(unsafe_code, reason = "an allocator and advice to the kernel have no safe form")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::LazyLock;

use sysinfo::MemoryRefreshKind;

const HUGE_PAGE_BYTES: usize = 2 << 20;
/// What is assumed of a machine that does not say how much memory it has.
const USUAL_MEMORY_BYTES: f64 = 16e9;

/// The machine's memory in bytes, or less where a container or `ulimit` allows less.
pub fn installed_memory() -> Option<f64> {
    static BYTES: LazyLock<Option<u64>> = LazyLock::new(|| {
        let mut system = sysinfo::System::new().ok()?;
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

/// The bytes that one universe may take: half of the machine's, since a larger one would leave no room to save it.
pub fn usable_memory() -> f64 {
    0.5 * installed_memory().unwrap_or(USUAL_MEMORY_BYTES)
}

/// The share that an item of so many bytes takes of the budget for work side by side, which is a quarter of the
/// machine's memory.
pub fn share_of_budget(bytes: usize) -> f64 {
    // A thread's stack and heap count too, under a limit on address space.
    const THREAD_BYTES: f64 = 70e6;
    (bytes as f64 + THREAD_BYTES) / (0.5 * usable_memory())
}

/// The system's allocator, which also asks for huge pages under large blocks.
///
/// Touching a picture's 4 KB pages for the first time takes longer than decoding it, and in HashLife's tables a miss
/// in the TLB costs as much as one in the cache.
struct HugePageAllocator;

#[global_allocator]
static ALLOCATOR: HugePageAllocator = HugePageAllocator;

// SAFETY: every block comes from `System` and goes back to it, with the caller's own layout.
unsafe impl GlobalAlloc for HugePageAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract, which is the same.
        on_huge_pages(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        on_huge_pages(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above.
        on_huge_pages(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Asks for huge pages under a block that is large enough to hold one, and returns the block.
#[inline]
fn on_huge_pages(block: *mut u8, bytes: usize) -> *mut u8 {
    #[cfg(target_os = "linux")]
    if bytes >= 2 * HUGE_PAGE_BYTES && !block.is_null() {
        // The advice covers the block's first and last page too. Otherwise it would split the block's mapping, which
        // could then grow only by being copied.
        let start = block.map_addr(|address| address - address % rustix::param::page_size());
        let length = block.addr() + bytes - start.addr();
        // SAFETY: these pages are mapped, and this advice changes no contents. A kernel without huge pages refuses it.
        let _ = unsafe { rustix::mm::madvise(start.cast(), length, rustix::mm::Advice::LinuxHugepage) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = bytes;
    block
}

/// Hands the unused huge pages of a vector back to the system, and keeps its capacity. It does nothing outside Linux.
pub fn release_spare<T>(items: &mut Vec<T>) {
    let spare = items.spare_capacity_mut();
    let start = spare.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().next_multiple_of(HUGE_PAGE_BYTES) - start.addr();
    let length = size_of_val(spare).saturating_sub(skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    if length > 0 {
        // Plain `DontNeed` is POSIX's, which does nothing on Linux.
        #[cfg(target_os = "linux")]
        // SAFETY: these whole pages lie within memory that is borrowed mutably and holds no values.
        let _ = unsafe {
            rustix::mm::madvise(start.add(skipped).cast(), length, rustix::mm::Advice::LinuxDontNeed)
        };
    }
}
