//! Hands libFuzzer's inputs to the target that the variable `TARGET` names.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("TARGET").unwrap_or_default();
    lifelens::fuzzing::target(&name).expect("TARGET is one of those in fuzz/run")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
