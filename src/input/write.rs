//! Boards as they are printed: one in the native form, or many as a table.

use crate::board::Board;
use crate::output::{Format, Table};
use crate::text::printable;

const JUMPS_A_LINE: usize = 7;

/// The board as TOML, with its jumps in order. [`read`](super::read) gives the same board back.
pub fn to_toml(board: &Board) -> String {
    let mut text = format!("name = {}\n", quoted(board.name()));
    if !board.about().is_empty() {
        text += &format!("about = {}\n", quoted(board.about()));
    }
    text += &format!("size = {}\n", board.size());
    for (key, value) in beyond_jumps(board) {
        text += &format!("{key} = {value}\n");
    }
    if !board.source().is_empty() {
        text += &format!("source = {}\n", quoted(board.source()));
    }
    if board.jumps().is_empty() {
        return text + "jumps = []\n";
    }
    text += "jumps = [\n";
    for line in board.jumps().chunks(JUMPS_A_LINE) {
        let pairs: Vec<_> =
            line.iter().map(|jump| format!("[{}, {}],", jump.from, jump.to)).collect();
        text += &format!("    {}\n", pairs.join(" "));
    }
    text + "]\n"
}

/// The keys that a plain board lacks, with values that are both TOML and JSON.
fn beyond_jumps(board: &Board) -> impl Iterator<Item = (&'static str, String)> {
    let layout = board.layout();
    let misses: Vec<_> = layout.miss_turns.iter().map(|&(square, turns)| [square, turns]).collect();
    let values = [
        ("goal", layout.goal.map(|goal| goal.to_string())),
        ("columns", board.columns().map(|columns| columns.to_string())),
        ("miss_turns", (!misses.is_empty()).then(|| format!("{misses:?}"))),
        ("roll_again", (!layout.roll_again.is_empty()).then(|| format!("{:?}", layout.roll_again))),
    ];
    values.into_iter().filter_map(|(key, value)| Some((key, value?)))
}

/// A row for each board, to be written in `format`. A terminal has no room for the sources.
pub fn to_table(boards: &[Board], format: Format) -> Table<'_> {
    let ladders = |board: &Board| board.jumps().iter().filter(|jump| jump.is_ladder()).count();
    Table::of(boards)
        .column("name", |board| board.name().to_owned())
        .column("size", |board| board.size())
        .column("ladders", move |board| ladders(board))
        .column("snakes", move |board| board.jumps().len() - ladders(board))
        .column("about", |board| board.about().to_owned())
        .column("source", |board| board.source().to_owned())
        .only_if(format != Format::Table)
        .column("goal", |board| board.goal())
        .build()
}

/// Escapes more than TOML demands: this text is printed on terminals, and the reader takes a bare
/// no-break space for a space.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character.to_string() {
        plain if plain == "\"" || plain == "\\" => format!("\\{plain}"),
        plain if character != '\u{a0}' && printable(&plain) == plain => plain,
        _ => format!("\\u{:04X}", u32::from(character)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
