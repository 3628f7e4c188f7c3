//! The benchmark suite and its verdict.
