#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| skillkit::fuzzing::merge(text));
