//! Any text, as a command line and as the values of rules.

#![no_main]

#[path = "../../tests/input/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|text: &str| {
    properties::check_flags(text);
});
