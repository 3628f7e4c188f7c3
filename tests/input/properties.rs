//! What must hold for any bytes at all. The targets in `fuzz/` check the same.

use ladders::analysis::expand;
use ladders::input::{ReadOptions, read, to_toml};
use ladders::{Board, Rule, Rules, Setup};

/// The bytes are a board that survives being written, or a refusal; either is safe to print.
/// Returns whether they are a board.
pub fn check_file(bytes: &[u8]) -> bool {
    let is_safe = |text: &str| !text.contains(|c: char| c.is_control() && c != '\n');
    let options = ReadOptions::default();
    let check = |name| match read(name, bytes, &options) {
        Ok(loaded) => {
            let toml = to_toml(&loaded.board);
            assert!(is_safe(&toml) && loaded.notes.iter().all(|note| is_safe(note)));
            assert_eq!(read("stdin", toml.as_bytes(), &options).unwrap().board, loaded.board);
            true
        }
        Err(error) => {
            assert!((1..=20).contains(&error.faults().len()) && is_safe(&error.to_string()));
            false
        }
    };
    ["stdin", "b.toml", "b.yaml"].map(check).contains(&true)
}

/// The text is a command line, and each of its words a value for every rule. A value that is
/// taken has a spelling that means the same. Returns whether any is.
pub fn check_flags(text: &str) -> bool {
    let _ = ladders::cli::command().try_get_matches_from(format!("ladders {text}").split(' '));
    if let Ok(rules) = text.parse::<Rules>() {
        let _ = Setup::new(Board::classic(), rules);
    }
    let mut is_taken = false;
    for word in text.split(' ') {
        for &rule in Rule::ALL {
            for value in expand(rule, word).unwrap_or_default().iter().take(3) {
                let mut rules = Rules::default();
                rules.set(rule, value).unwrap();
                assert_eq!(rules.get(rule), *value);
                is_taken = true;
            }
        }
    }
    is_taken
}
