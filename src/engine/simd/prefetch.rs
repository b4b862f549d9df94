//! Hints to the processor about memory that will be read soon.
#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "the hints have no safe form"))]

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
