//! Plays many games over all cores.
