//! What must hold for any command line. The target `flags` in `fuzz/` checks the same.

use std::sync::LazyLock;

use ladders::cli::expand;
use ladders::{Board, Rules};
use ladders_engine::{Rule, Setup};

/// Building it takes far longer than reading a command line.
static PARSER: LazyLock<clap::Command> = LazyLock::new(|| {
    let mut parser = ladders::cli::command();
    parser.build();
    parser
});

/// The text is a command line, and each of its words a value for every rule. A value that is
/// taken has a spelling that means the same. Returns whether any is.
pub fn check_flags(text: &str) -> bool {
    let _ = PARSER.clone().try_get_matches_from(format!("ladders {text}").split(' '));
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
