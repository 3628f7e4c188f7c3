//! Board files: tables, workbooks, TOML, JSON and YAML, as people keep them.
//!
//! A library's parser turns the bytes into rows of typed cells or into a tree of values, each with
//! its place in the file. What those say goes into a draft for each board, which the engine's
//! validator then judges. A module imports only from those after it:
//!
//! | Modules | Job |
//! |---|---|
//! | `load`, `file` | From arguments to files, and from a file's bytes to its boards |
//! | `table`, `headerless`, `document` | What the rows of a table and the keys of a document mean |
//! | `records` | From named fields to jumps, boards and attributes, for tables and documents alike |
//! | `draft` | One board as its file gives it, and its judgement |
//! | `workbook`, `rows`, `tree` | The parsers and their limits |
//! | `options`, `cell`, `names`, `messages` | The vocabulary |
//!
//! `write` prints boards so that they read back.

mod cell;
mod document;
mod draft;
mod file;
mod headerless;
mod load;
mod messages;
mod names;
mod options;
mod records;
mod rows;
mod table;
mod tree;
mod workbook;
mod write;

pub use load::{Boards, load, read};
pub use messages::InputError;
pub use options::{ReadOptions, parse_rename};
pub use write::{to_csv, to_json, to_json_list, to_toml, to_toml_list};
