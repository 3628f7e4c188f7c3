//! Any bytes, as a board file.

#![no_main]

#[allow(dead_code, reason = "each target checks one property")]
#[path = "../../tests/input/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    properties::check_file(bytes);
});
