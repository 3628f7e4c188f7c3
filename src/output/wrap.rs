//! Lines that fit the terminal.

use std::io::{self, Write};

use ladders_engine::text::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The columns that terminal output fits in.
pub const WIDTH: usize = 80;

/// Writes prose within the terminal's width.
pub fn write_paragraph(text: &str, out: &mut dyn Write) -> io::Result<()> {
    wrap(&printable(text), WIDTH).iter().try_for_each(|line| writeln!(out, "{line}"))
}

/// Breaks `text` into lines of at most `width` columns, after a space or a slash where it can.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let (mut line, mut used) = (String::new(), 0);
    for word in text.split_inclusive([' ', '/']) {
        let mut is_too_long = used + word.trim_end().width() > width;
        for c in word.chars() {
            let columns = c.width().unwrap_or(0);
            if used > 0 && (is_too_long || (c != ' ' && used + columns > width)) {
                lines.push(line.trim_end().to_owned());
                (line, used) = (String::new(), 0);
            }
            is_too_long = false;
            line.push(c);
            used += columns;
        }
    }
    lines.push(line.trim_end().to_owned());
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_inside_long_ones() {
        assert_eq!(wrap("one two three", 7), ["one two", "three"]);
        assert_eq!(wrap("ab/cd/efghijk", 5), ["ab/", "cd/", "efghi", "jk"]);
        assert_eq!(wrap("蛇蛇蛇", 5), ["蛇蛇", "蛇"]);
    }
}
