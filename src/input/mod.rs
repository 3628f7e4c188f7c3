//! Reads board files.
