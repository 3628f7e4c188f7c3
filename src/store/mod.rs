//! Run folders, checkpoints and merging.
