//! Any text, as a command line and as the values of rules.

#![no_main]

#[allow(dead_code, reason = "each target checks one property")]
#[path = "../../tests/input/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|text: &str| {
    properties::check_flags(text);
});
