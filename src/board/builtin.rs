//! The boards of `boards/`, embedded in the binary.

use std::sync::LazyLock;

use super::{Board, Square};

const FILES: [&str; 7] = [
    include_str!("../../boards/classic.toml"),
    include_str!("../../boards/classic-48.toml"),
    include_str!("../../boards/vintage.toml"),
    include_str!("../../boards/rosetta.toml"),
    include_str!("../../boards/small-30.toml"),
    include_str!("../../boards/large-225.toml"),
    include_str!("../../boards/empty.toml"),
];

static BOARDS: LazyLock<[Board; FILES.len()]> =
    LazyLock::new(|| FILES.map(|text| read(text).expect("an embedded board is valid")));

/// These files keep to a plain part of TOML: a line for each key, no escapes, and `jumps` last.
fn read(text: &str) -> Option<Board> {
    let (keys, jumps) = text.split_once("\njumps = ")?;
    let value = |key| {
        let mut pairs = keys.lines().filter_map(|line| line.split_once(" = "));
        pairs.find(|pair| pair.0 == key).map_or("", |pair| pair.1.trim_matches('"'))
    };
    let squares = jumps.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok());
    let squares: Vec<Square> = squares.collect();
    let jumps = squares.chunks_exact(2).map(|ends| (ends[0], ends[1]));
    let board = Board::new(value("size").parse().ok()?, jumps).ok()?;
    Some(board.named(value("name")).with_about(value("about")).with_source(value("source")))
}

impl Board {
    /// Milton Bradley's Chutes and Ladders.
    pub fn classic() -> Self {
        BOARDS[0].clone()
    }

    /// The built-in board of that name, in any letter case.
    pub fn builtin(name: &str) -> Option<Self> {
        BOARDS.iter().find(|board| board.name().eq_ignore_ascii_case(name)).cloned()
    }

    /// Every built-in board, `classic` first.
    pub fn builtins() -> &'static [Self] {
        &*BOARDS
    }
}
