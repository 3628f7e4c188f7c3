//! Command lines that give a result again, as a user would type them.

use std::fmt;

use ladders_engine::rules::{Rule, Rules};

/// The words of a `ladders` command. It is displayed with the quotes that a shell needs.
pub struct CommandLine(Vec<String>);

impl CommandLine {
    pub fn new(command: &str) -> Self {
        Self(vec!["ladders".into(), command.into()])
    }

    pub fn words(&mut self, words: &[String]) {
        self.0.extend_from_slice(words);
    }

    pub fn flag(&mut self, name: &str, value: impl ToString) {
        self.0.extend([format!("--{name}"), value.to_string()]);
    }

    pub fn flag_if_given(&mut self, name: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.flag(name, value);
        }
    }

    pub fn switch(&mut self, name: &str, is_on: bool) {
        if is_on {
            self.0.push(format!("--{name}"));
        }
    }

    /// The flag of each rule that is not at its default.
    pub fn rules(&mut self, rules: &Rules) {
        for &rule in Rule::ALL {
            if rules.get(rule) != rule.default_value() {
                self.flag(rule.flag(), rules.get(rule));
            }
        }
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<String> = self.0.iter().map(|word| quoted(word)).collect();
        out.write_str(&words.join(" "))
    }
}

/// `shlex` would also quote the commas and equals signs of lists and labels, which no shell needs.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ",:=./_-".contains(c);
    if word.chars().all(is_plain) && !word.is_empty() && !word.starts_with('=') {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
