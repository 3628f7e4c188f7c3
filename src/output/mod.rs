//! Writes results, a small file for each format.
