//! Any bytes, as a board file and as the XML of a sheet.

#![no_main]

#[path = "../../crates/board-files/tests/all/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    properties::check_file(bytes);
    properties::check_sheet(bytes);
});
