//! Board files: what is read, what is refused, and what is said of it.

mod faults;
mod fuzzed;
mod guesses;
mod limits;
mod many;
mod mutation;
mod properties;
mod renaming;
mod shapes;
mod sources;
mod special;
mod unused;
mod workbooks;
mod written;

use ladders_board_files::{Boards, InputError, ReadOptions};
use ladders_engine::board::Board;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

fn board(size: u32, jumps: &[(u32, u32)]) -> Board {
    Board::new(size, jumps.iter().copied()).unwrap()
}

fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// As with `--size 100`.
fn options() -> ReadOptions {
    ReadOptions { size: Some(100), ..ReadOptions::default() }
}

fn read_all(name: &str, bytes: impl AsRef<[u8]>) -> Result<Boards, InputError> {
    ladders_board_files::read(name, bytes.as_ref(), &options())
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Board, InputError> {
    read_all(name, bytes)?.into_only()
}

/// What a file that must be read gives.
fn loaded(text: &str) -> Boards {
    read_all("b", text).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn warnings(text: &str) -> String {
    loaded(text).warnings.join("\n")
}

fn assert_refused(name: &str, cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        match read_all(name, text) {
            Ok(loaded) => panic!("{text}\nis read as {loaded:?}"),
            Err(error) => assert!(error.to_string().contains(cause), "{text}\n{error}"),
        }
    }
}
