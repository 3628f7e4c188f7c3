//! Output folders, resuming, merging and verifying, through the binary and the library.
#![cfg(unix)]

mod folder;
mod formats;
mod inputs;
mod library;
mod merge;
mod process;
mod releases;
mod resume;
mod signals;
mod slurm;
mod terminal;
mod verify;

/// A run that outlasts any test.
const ENDLESS: &str = "compare --games 1T --threads 1";

/// Only a run of sixes gets past the snakes of this board.
fn hard_board(size: u32) -> String {
    let snakes = (2..size - 6).filter(|square| square % 6 != 1);
    snakes.fold(format!("size {size}\n"), |text, square| text + &format!("{square} 1\n"))
}
