//! Board files: tables, workbooks, TOML, JSON and YAML, as people keep them.

use std::ffi::OsStr;

pub use ladders_board_files::{
    Boards, InputError, ReadOptions, read, to_csv, to_json, to_toml, to_toml_list,
};

use crate::builtin;

/// Loads what command-line arguments name: a built-in board, the boards of a file, those of every
/// board file in a folder, or those of standard input for `-`. `FILE#NAME` picks one.
///
/// ```
/// use ladders::input::{ReadOptions, load};
///
/// let error = load(&["clasic"], &ReadOptions::default()).unwrap_err();
/// assert!(error.to_string().contains("did you mean classic?"));
/// ```
pub fn load(arguments: &[impl AsRef<OsStr>], options: &ReadOptions) -> Result<Boards, InputError> {
    ladders_board_files::load(arguments, builtin::all(), &[], options)
}
