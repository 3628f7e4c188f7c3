//! Any bytes, as a board file and as the XML of a sheet.

#![no_main]

#[allow(dead_code, reason = "each target checks one property")]
#[path = "../../tests/input/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    properties::check_file(bytes);
    properties::check_sheet(bytes);
});
