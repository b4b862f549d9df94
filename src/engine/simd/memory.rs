//! Hints to the processor and the kernel about large tables.
#![cfg_attr(
    any(target_arch = "x86_64", target_os = "linux"),
    expect(unsafe_code, reason = "the hints have no safe form")
)]

use std::mem::MaybeUninit;

/// Starts to bring an item into the first-level cache.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    hint::<true>(items.as_ptr().wrapping_add(index).cast());
}

/// Starts to bring a word into the second-level cache, where it pushes out nothing that is being stepped.
#[inline(always)]
pub fn prefetch_for_later(word: &u64) {
    hint::<false>(std::ptr::from_ref(word).cast());
}

#[inline(always)]
fn hint<const IS_URGENT: bool>(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults at no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        if IS_URGENT { _mm_prefetch::<_MM_HINT_T0>(address) } else { _mm_prefetch::<_MM_HINT_T1>(address) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// An empty vector on huge pages, where there are any: a miss in the TLB costs as much as one in the cache.
pub fn on_huge_pages<T>(capacity: usize) -> Vec<T> {
    let mut items = Vec::with_capacity(capacity);
    advise(items.spare_capacity_mut(), Advice::UseHugePages);
    items
}

/// Hands the unused pages of a vector back to the system, and keeps its capacity.
pub fn release_spare<T>(items: &mut Vec<T>) {
    advise(items.spare_capacity_mut(), Advice::Release);
}

enum Advice {
    UseHugePages,
    Release,
}

/// Gives the kernel advice about the whole huge pages within some spare memory. It does nothing outside Linux.
fn advise<T>(spare: &mut [MaybeUninit<T>], advice: Advice) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = spare.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let length = size_of_val(spare).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    #[cfg(target_os = "linux")]
    if length > 0 {
        use rustix::mm;
        let advice = match advice {
            Advice::UseHugePages => mm::Advice::LinuxHugepage,
            // Plain `DontNeed` is POSIX's, which does nothing on Linux.
            Advice::Release => mm::Advice::LinuxDontNeed,
        };
        // SAFETY: these whole pages lie within memory that is borrowed mutably and holds no values.
        let _ = unsafe { mm::madvise(start.add(skipped).cast(), length, advice) };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = (length, advice);
}
