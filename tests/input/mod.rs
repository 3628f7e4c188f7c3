//! Board files as the commands take them. What needs only the reader is tested in its own crate.

mod commands;
mod flags;
mod generated;
mod limits;
mod properties;
