//! The simulator, its kernels and the game, through the public API.

mod boards;
mod detail;
mod editions;
mod figures;
mod game;
mod kernels;
mod paired;
mod rules;
mod scheduling;
mod stream;
mod traps;
