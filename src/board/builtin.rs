//! The boards of `boards/`, embedded in the binary.

use std::num::NonZeroU32;
use std::sync::LazyLock;

use super::{Board, Layout, Square};

const FILES: [&str; 8] = [
    include_str!("../../boards/classic.json"),
    include_str!("../../boards/classic-48.json"),
    include_str!("../../boards/vintage.json"),
    include_str!("../../boards/rosetta.json"),
    include_str!("../../boards/small-30.json"),
    include_str!("../../boards/large-225.json"),
    include_str!("../../boards/empty.json"),
    include_str!("../../boards/leela.json"),
];

#[derive(serde::Deserialize)]
struct File {
    name: String,
    about: String,
    #[serde(default)]
    source: String,
    size: Square,
    goal: Option<Square>,
    columns: Option<NonZeroU32>,
    jumps: Vec<(Square, Square)>,
}

static BOARDS: LazyLock<[Board; FILES.len()]> = LazyLock::new(|| {
    FILES.map(|text| {
        let file: File = serde_json::from_str(text).expect("an embedded board is well-formed");
        let layout = Layout { goal: file.goal, ..Layout::new(file.size, file.jumps) };
        let mut board = Board::from_layout(layout).expect("an embedded board is valid");
        board.columns = file.columns;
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
