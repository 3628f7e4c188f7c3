//! Boards as files that read back.

use std::collections::{HashMap, HashSet};

use ladders_engine::board::{Board, Square};
use ladders_engine::text::printable;
use unicode_normalization::UnicodeNormalization;

use crate::cell::needs_apostrophe;
use crate::names::is_free;

const JUMPS_A_LINE: usize = 7;

/// The board as TOML, with its jumps in order. [`read`](crate::read) gives the same board back,
/// but for its attributes.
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

/// The boards as a TOML list, with their attributes.
pub fn to_toml_list(boards: &[Board]) -> String {
    let entry = |board| {
        let own =
            attributes(board).map(|(key, value)| format!("{} = {}\n", quoted(key), quoted(value)));
        format!("[[boards]]\n{}{}", to_toml(board), own.collect::<String>())
    };
    boards.iter().map(entry).collect::<Vec<_>>().join("\n")
}

/// The board as a JSON object on one line, with its attributes.
pub fn to_json(board: &Board) -> String {
    let jumps: Vec<_> = board.jumps().iter().map(|jump| [jump.from, jump.to]).collect();
    let (name, size) = (quoted(board.name()), board.size());
    let mut text = format!(r#"{{"name": {name}, "size": {size}, "jumps": {jumps:?}"#);
    let texts = descriptions(board).chain(attributes(board));
    for (key, value) in beyond_jumps(board).chain(texts.map(|(key, text)| (key, quoted(text)))) {
        text += &format!(", {}: {value}", quoted(key));
    }
    text + "}"
}

/// The boards as a JSON list, one a line.
pub fn to_json_list(boards: &[Board]) -> String {
    format!("[\n  {}\n]\n", boards.iter().map(to_json).collect::<Vec<_>>().join(",\n  "))
}

/// The boards as one table, with a row for each jump and special square. Only its name tells a
/// board from the others there, so a second `Sea` is written as `Sea#2`.
pub fn to_csv(boards: &[Board]) -> String {
    let mut seen = HashSet::new();
    let keys = boards.iter().flat_map(attributes).map(|(key, _)| key);
    let keys: Vec<&str> = keys.filter(|&key| seen.insert(key)).collect();
    // With a number first, no name makes a row a comment or a total.
    let mut text = "size,board,goal,columns,kind,from,to,turns".to_owned();
    text.extend(keys.iter().map(|key| format!(",{}", text_cell(key))));
    text.push('\n');

    let number = |number: Option<u32>| number.map_or(String::new(), |number| number.to_string());
    for (board, name) in boards.iter().zip(distinct_names(boards)) {
        let (size, goal, columns) = (board.size(), board.goal(), board.columns().map(u32::from));
        let start = format!("{size},{},{goal},{}", text_cell(&name), number(columns));
        let own: HashMap<_, _> = attributes(board).collect();
        let values = keys.iter().map(|key| own.get(key).copied().unwrap_or_default());
        let end: String = values.map(|value| format!(",{}", text_cell(value))).collect();
        for Row { kind, from, to, turns } in rows(board) {
            let [from, to, turns] = [from, to, turns].map(number);
            text += &format!("{start},{kind},{from},{to},{turns}{end}\n");
        }
    }
    text
}

/// A name for each board that is not empty, and that the reader of a table tells from the others.
fn distinct_names(boards: &[Board]) -> Vec<String> {
    let as_read = |board: &Board| match printable(board.name()).replace('\u{a0}', " ").trim() {
        "" => "board".to_owned(),
        name => name.nfc().collect(),
    };
    let mut names: Vec<String> = boards.iter().map(as_read).collect();
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for name in &mut names {
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            while !taken.insert(format!("{name}#{count}")) {
                *count += 1;
            }
            *name = format!("{name}#{count}");
        }
    }
    names
}

/// Quotes more than CSV demands, so that no text reads back as a comment, a gap or two cells.
fn text_cell(text: &str) -> String {
    let apostrophe = if needs_apostrophe(text.trim()) { "'" } else { "" };
    let text = format!("{apostrophe}{}", printable(text.trim()));
    if text == "NA" || text.contains([',', ';', '|', '"', '#', '/']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

#[derive(Default)]
struct Row {
    kind: &'static str,
    from: Option<Square>,
    to: Option<Square>,
    turns: Option<u32>,
}

/// A row for each square that does something, or one empty row.
fn rows(board: &Board) -> Vec<Row> {
    let row = |kind, from, to, turns| Row { kind, from: Some(from), to, turns };
    let layout = board.layout();
    let jumps = layout.jumps.iter().map(|jump| row(jump.kind(), jump.from, Some(jump.to), None));
    let misses =
        layout.miss_turns.iter().map(|&(at, turns)| row("miss_turns", at, None, Some(turns)));
    let agains = layout.roll_again.iter().map(|&at| row("roll_again", at, None, None));
    let rows: Vec<_> = jumps.chain(misses).chain(agains).collect();
    if rows.is_empty() { vec![Row::default()] } else { rows }
}

fn descriptions(board: &Board) -> impl Iterator<Item = (&str, &str)> {
    let texts = [("about", board.about()), ("source", board.source())];
    texts.into_iter().filter(|(_, text)| !text.is_empty())
}

/// Those that a reader would not take for something else.
fn attributes(board: &Board) -> impl Iterator<Item = (&str, &str)> {
    let all = board.attributes().iter().map(|(key, value)| (key.as_str(), value.as_str()));
    all.filter(|(key, _)| is_free(key))
}

/// The keys that a plain board lacks, with values that are both TOML and JSON.
fn beyond_jumps(board: &Board) -> impl Iterator<Item = (&str, String)> {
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

/// Escapes more than TOML and JSON demand: this text is printed on terminals, and the reader takes
/// a bare no-break space for a space.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character.to_string() {
        plain if plain == "\"" || plain == "\\" => format!("\\{plain}"),
        plain if character != '\u{a0}' && printable(&plain) == plain => plain,
        _ => format!("\\u{:04X}", u32::from(character)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
