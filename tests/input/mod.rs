//! Board files: what is read, what is refused, and what it may cost.

mod faults;
mod fuzzed;
mod generated;
mod limits;
mod many;
mod properties;
mod shapes;
mod sources;
mod special;
mod unused;
mod workbooks;
mod written;

use ladders::input::{InputError, Loaded, ReadOptions};

fn read_all(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<Loaded>, InputError> {
    ladders::input::read_all(name, bytes.as_ref(), &ReadOptions::default())
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Loaded, InputError> {
    ladders::input::read(name, bytes.as_ref(), &ReadOptions::default())
}
