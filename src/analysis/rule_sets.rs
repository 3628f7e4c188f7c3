//! Named sets of rules, and the TOML files that hold them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ladders_engine::rules::Rule;
use ladders_engine::text::did_you_mean;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::error::GridError;
use super::lists::expand;
use super::notes::first_few;
use crate::tabular::usual_spelling;

const MAX_FILE_BYTES: u64 = 1 << 20;
const EXAMPLE: &str = "such as [family] on one line and end = \"finish\" on the next";

/// An edition of the game: one value for each rule that it does not leave at its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleSet {
    /// Its name in labels, and in the column `rules`.
    pub(crate) name: String,
    /// Each value, as its flag takes it.
    pub(crate) rules: BTreeMap<Rule, String>,
}

impl RuleSet {
    /// The sets of a TOML text, in its order: a table for each set, and a key for each rule.
    /// Errors call the text `source`.
    ///
    /// ```
    /// use ladders::analysis::RuleSet;
    ///
    /// let sets = RuleSet::read("rules.toml", "[family]\nend = 'finish'\n\n[strict]\nenter = 6")?;
    /// assert_eq!(sets.len(), 2);
    /// # Ok::<(), ladders::analysis::GridError>(())
    /// ```
    pub fn read(source: &str, text: &str) -> Result<Vec<Self>, GridError> {
        let fault = |at: usize, cause: &str| {
            let line = text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
            GridError::new(format!("{source}, line {line}: {cause}"))
        };
        let file = DeTable::parse(text).map_err(|error| {
            let cause = format!("{}; the file is TOML, {EXAMPLE}", error.message().trim_end());
            fault(error.span().map_or(0, |span| span.start), &cause)
        })?;
        let mut sets = Vec::new();
        for (name, set) in in_order(file.get_ref()) {
            let at = name.span().start;
            let DeValue::Table(keys) = set.get_ref() else {
                return Err(fault(
                    at,
                    &format!("each rule stands under the name of a set, {EXAMPLE}"),
                ));
            };
            if name.get_ref().trim().is_empty() {
                return Err(fault(at, "a set needs a name"));
            }
            let mut rules = BTreeMap::new();
            for (key, value) in in_order(keys) {
                let at = key.span().start;
                let rule = rule_named(key.get_ref()).map_err(|cause| fault(at, &cause))?;
                let value = read_value(rule, value.get_ref()).map_err(|cause| fault(at, &cause))?;
                if rules.insert(rule, value).is_some() {
                    return Err(fault(at, &format!("this set gives {} twice", rule.column())));
                }
            }
            sets.push(Self { name: name.get_ref().to_string(), rules });
        }
        if sets.is_empty() {
            return Err(GridError::new(format!("{source}: there is no set of rules, {EXAMPLE}")));
        }
        Ok(sets)
    }

    /// The sets that `FILE` or `FILE#NAME` names, and the file that was read.
    pub(crate) fn load(argument: &str) -> Result<(Vec<Self>, PathBuf), GridError> {
        // Both the path and the name may hold a `#`.
        let splits = argument
            .rmatch_indices('#')
            .map(|(at, _)| (&argument[..at], Some(&argument[at + 1..])));
        let mut readings = [(argument, None)].into_iter().chain(splits);
        let (path, name) =
            readings.find(|(path, _)| Path::new(path).exists()).unwrap_or((argument, None));

        let refuse = |cause: &str| GridError::new(format!("--rules {path}: {cause}"));
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        read.map_err(|error| refuse(&format!("cannot read that file: {error}")))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(refuse("a file of rules is limited to 1 MiB"));
        }
        let text = String::from_utf8(bytes).map_err(|_| refuse("save the file as UTF-8"))?;
        let mut sets = Self::read(path, &text)?;

        if let Some(name) = name {
            let names = || sets.iter().map(|set| set.name.as_str());
            let in_any_case =
                || names().position(|known| known.to_lowercase() == name.to_lowercase());
            let Some(place) = names().position(|known| known == name).or_else(in_any_case) else {
                let known = format!("its sets are {}", first_few(names(), ", "));
                return Err(refuse(&format!(
                    "it has no set {name}; {}",
                    did_you_mean(name, names(), &known)
                )));
            };
            sets = vec![sets.swap_remove(place)];
        }
        Ok((sets, path.into()))
    }

    /// Such as `family (--end finish)`.
    pub(crate) fn in_words(&self) -> String {
        let flags = self.rules.iter().map(|(rule, value)| format!("--{} {value}", rule.flag()));
        format!("{} ({})", self.name, flags.collect::<Vec<_>>().join(" "))
    }
}

type Member<'a, 'i> = (&'a Spanned<DeString<'i>>, &'a Spanned<DeValue<'i>>);

/// The parser sorts a table by its keys.
fn in_order<'a, 'i>(table: &'a DeTable<'i>) -> Vec<Member<'a, 'i>> {
    let mut members: Vec<Member> = table.iter().collect();
    members.sort_by_key(|(key, _)| key.span().start);
    members
}

fn rule_named(key: &str) -> Result<Rule, String> {
    let key = usual_spelling(key);
    let names: Vec<String> = Rule::ALL.iter().map(|rule| rule.column()).collect();
    if let Some(place) = names.iter().position(|name| *name == key) {
        return Ok(Rule::ALL[place]);
    }
    let known = format!("the rules are {}", names.join(", "));
    Err(format!(
        "there is no rule {key}; {}",
        did_you_mean(&key, names.iter().map(String::as_str), &known)
    ))
}

/// The value in the usual spelling of its flag.
fn read_value(rule: Rule, value: &DeValue) -> Result<String, String> {
    let one_value = format!("a set has one value for {}; make a set for each", rule.column());
    let text = match (value, rule) {
        (DeValue::Array(items), Rule::Positions | Rule::Shields) => joined(items, ":"),
        (DeValue::Array(items), Rule::Again | Rule::Enter) => joined(items, "or"),
        _ => plain_text(value),
    };
    let values = expand(rule, &text.ok_or(&one_value)?).map_err(|error| error.to_string())?;
    <[String; 1]>::try_from(values).map(|[value]| value).map_err(|_| one_value)
}

fn joined(items: &[Spanned<DeValue>], separator: &str) -> Option<String> {
    let texts: Option<Vec<String>> = items.iter().map(|item| plain_text(item.get_ref())).collect();
    Some(texts?.join(separator))
}

fn plain_text(value: &DeValue) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(number) => {
            Some(i128::from_str_radix(number.as_str(), number.radix()).ok()?.to_string())
        }
        DeValue::Float(number) => Some(number.as_str().into()),
        DeValue::Boolean(is_on) => Some(if *is_on { "yes" } else { "no" }.into()),
        DeValue::Datetime(_) | DeValue::Array(_) | DeValue::Table(_) => None,
    }
}
