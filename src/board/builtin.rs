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

#[derive(serde::Deserialize)]
struct File {
    name: String,
    about: String,
    #[serde(default)]
    source: String,
    size: Square,
    jumps: Vec<(Square, Square)>,
}

static BOARDS: LazyLock<[Board; FILES.len()]> = LazyLock::new(|| {
    FILES.map(|text| {
        let file: File = toml::from_str(text).expect("an embedded board is well-formed");
        let board = Board::new(file.size, file.jumps).expect("an embedded board is valid");
        board.named(&file.name).with_about(&file.about).with_source(&file.source)
    })
});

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
