//! The native form.

use super::error::is_control;
use crate::board::Board;

const JUMPS_A_LINE: usize = 7;

/// The board as TOML, with its jumps in order. [`read`](super::read) gives the same board back.
pub fn to_toml(board: &Board) -> String {
    let mut text = format!("name = {}\n", quoted(board.name()));
    if !board.about().is_empty() {
        text += &format!("about = {}\n", quoted(board.about()));
    }
    text += &format!("size = {}\n", board.size());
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

/// Escapes more than TOML demands, because this text is printed on terminals.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if is_control(character) || character == '\u{a0}' => {
            format!("\\u{:04X}", u32::from(character))
        }
        _ => character.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
