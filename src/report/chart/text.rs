//! Text that is known to fit. No font can be measured here, so widths are those of DejaVu Sans,
//! the widest of the usual system fonts, rounded up.

use maud::{Markup, html};

use super::{Point, tenths};

/// The size of all text but titles and squares' numbers.
pub const SIZE: f64 = 13.0;
/// From one line to the next.
pub const LINE: f64 = 18.0;

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// `text` with its baseline at `y`.
pub fn at((x, y): Point, anchor: Anchor, text: &str) -> Markup {
    let anchor = match anchor {
        Anchor::Start => None,
        Anchor::Middle => Some("middle"),
        Anchor::End => Some("end"),
    };
    html! { text x=(tenths(x)) y=(tenths(y)) text-anchor=[anchor] { (text) } }
}

pub fn width(text: &str) -> f64 {
    let ems = |c: char| match c {
        ' ' | '.' | ',' | ':' | ';' | '/' | 'i' | 'j' | 'l' | '\'' => 0.34,
        'f' | 'r' | 't' | '(' | ')' | '-' => 0.42,
        'm' | 'M' | 'W' | '%' | '@' | '…' => 1.0,
        'w' | '±' | '−' => 0.84,
        'a'..='z' | '0'..='9' => 0.64,
        ..='~' => 0.84,
        _ => 1.3,
    };
    text.chars().map(ems).sum::<f64>() * SIZE
}

/// `text`, less as much of its middle as it takes to fit.
pub fn fitted(text: &str, room: f64) -> String {
    if width(text) <= room {
        return text.into();
    }
    let characters: Vec<char> = text.chars().collect();
    let keeping = |count: usize| -> String {
        let (head, tail) = (&characters[..count], &characters[characters.len() - count..]);
        head.iter().chain(&['…']).chain(tail).collect()
    };
    let fitting = (1..=characters.len() / 2).map(keeping).take_while(|text| width(text) <= room);
    fitting.last().unwrap_or_else(|| keeping(0))
}

/// `text` broken at spaces into lines that fit.
pub fn wrapped(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line) + width(" ") + width(word) <= room => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(fitted(word, room)),
        }
    }
    lines
}
