//! The boards of `boards/`, embedded in the binary.

use std::sync::LazyLock;

use ladders_board_files::{Boards, ReadOptions, read};
use ladders_engine::board::Board;

const FILES: [&str; 8] = [
    include_str!("../boards/classic.json"),
    include_str!("../boards/classic-48.json"),
    include_str!("../boards/vintage.json"),
    include_str!("../boards/rosetta.json"),
    include_str!("../boards/small-30.json"),
    include_str!("../boards/large-225.json"),
    include_str!("../boards/empty.json"),
    include_str!("../boards/leela.json"),
];

static BOARDS: LazyLock<[Board; FILES.len()]> = LazyLock::new(|| {
    FILES.map(|text| {
        let loaded = read("built-in.json", text.as_bytes(), &ReadOptions::default());
        loaded.and_then(Boards::into_only).expect("an embedded board is valid")
    })
});

/// Every built-in board, `classic` first.
pub fn all() -> &'static [Board] {
    &*BOARDS
}

/// The built-in board of that name, in any letter case.
pub fn named(name: &str) -> Option<Board> {
    BOARDS.iter().find(|board| board.name().eq_ignore_ascii_case(name)).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classic_board_of_the_library_is_that_of_the_command() {
        assert_eq!(named("classic"), Some(Board::classic()));
    }
}
