#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifelens_fuzz::look(bytes));
