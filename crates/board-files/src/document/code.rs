//! Literals pasted from Python or JavaScript: `snakes = {17: 7}`, `[(4, 14), (9, 31)]`.

use super::json;
use super::tree::{Result, Tree};

/// Each has the length of what it replaces, so that places in the file stay true.
const IN_JSON: [(&str, &str); 11] = [
    ("(", "["),
    (")", "]"),
    ("=", ":"),
    (";", ","),
    ("None", "null"),
    ("True", "true"),
    ("False", "false"),
    ("export ", "       "),
    ("const ", "      "),
    ("let ", "    "),
    ("var ", "    "),
];

pub(super) fn parse(text: &str) -> Result<Tree> {
    let mut json = String::with_capacity(text.len());
    let mut quote = None;
    while let Some(character) = text[json.len()..].chars().next() {
        let rest = &text[json.len()..];
        if quote.is_some() || matches!(character, '"' | '\'') {
            quote = quote.map_or(Some(character), |open| (open != character).then_some(open));
            json.push(character);
        } else if character == '#' || rest.starts_with("//") {
            json += &" ".repeat(rest.find('\n').unwrap_or(rest.len()));
        } else if let Some((_, new)) = IN_JSON.iter().find(|(old, _)| rest.starts_with(old)) {
            json += new;
        } else {
            json.push(character);
        }
    }
    json::parse_assignments(&json)
}
