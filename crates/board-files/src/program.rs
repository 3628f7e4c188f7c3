//! Telling a program from a data file, so that one that cannot be read gets advice that fits.

use super::words::is_among;

pub(super) const ADVICE: &str = "this looks like program code, which is not run; copy the jumps \
    into a file of their own, one a row such as 4,14, or as plain values such as \
    `snakes = {17: 7}` and `ladders = [(4, 14)]`";

const EXTENSIONS: &[&str] = &[
    "c", "cc", "cpp", "cs", "go", "h", "hpp", "java", "jl", "js", "kt", "m", "php", "py", "r",
    "rb", "rs", "swift", "ts",
];
const KEYWORDS: &[&str] =
    &["import", "def", "function", "int", "package", "private", "public", "static", "using"];

/// Whether a line that could not be read, in a file with that extension, is a program's.
pub(super) fn is_code(line: &str, extension: &str) -> bool {
    let line = line.trim();
    let has_call = line.match_indices('(').any(|(at, _)| {
        let before = line[..at].trim_end_matches(|c: char| c.is_alphabetic() || c == '_');
        before.len() < at && ["=", ".", "<-"].iter().any(|sign| before.trim_end().ends_with(sign))
    });
    let is_statement =
        line.contains('=') && ["];", "};", "] ="].iter().any(|end| line.contains(end));
    let has_keyword = line.split_once(' ').is_some_and(|(first, _)| KEYWORDS.contains(&first));
    let is_import = line.starts_with("from ") && line.contains(" import ");
    let is_data = is_among(extension, &["toml", "json", "yaml", "yml"]);
    is_among(extension, EXTENSIONS)
        || (!is_data && (has_call || is_statement || has_keyword || is_import))
}
