//! The kinds of value that rules take, read from text and written back. A reader fails with what
//! it takes.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::MAX_PLAYERS;
use crate::dice::MAX_TOTAL;
use crate::text::{did_you_mean, parse_count};

/// The first word for each value is the one that is written.
pub(super) type Words<T> = &'static [(&'static str, T)];

pub(super) fn number<T>(text: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: TryFrom<u64> + PartialOrd + Display,
{
    parse_count(text)
        .and_then(|number| T::try_from(number).ok())
        .filter(|number| range.contains(number))
        .ok_or_else(|| format!("give a whole number from {} to {}", range.start(), range.end()))
}

pub(super) fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: T::Err| error.to_string())
}

/// Numbers from 0 to `most` with colons between them, for as many seats as a game can have.
pub(super) fn per_seat(text: &str, most: u32) -> Option<Vec<u32>> {
    let numbers: Option<Vec<u32>> = text.split(':').map(|n| number(n, 0..=most).ok()).collect();
    numbers.filter(|numbers| numbers.len() <= MAX_PLAYERS as usize)
}

pub(super) fn word<T: Clone>(text: &str, words: Words<T>) -> Result<T, String> {
    if let Some((_, value)) = words.iter().find(|(word, _)| *word == text) {
        return Ok(value.clone());
    }
    let names: Vec<&str> = words.iter().map(|(word, _)| *word).collect();
    Err(did_you_mean(text, names.iter().copied(), &format!("it takes {}", names.join(", "))))
}

pub(super) fn word_or_totals<T: Clone>(
    text: &str,
    words: Words<T>,
    wrap: fn(Vec<u32>) -> T,
) -> Result<T, String> {
    let totals = text.split("or").map(|part| number(part, 0..=MAX_TOTAL).ok());
    match totals.collect::<Option<Vec<u32>>>() {
        Some(mut totals) => {
            totals.sort_unstable();
            totals.dedup();
            Ok(wrap(totals))
        }
        None => word(text, words)
            .map_err(|advice| format!("{advice}, or totals up to {MAX_TOTAL} such as 6 or 1or6")),
    }
}

pub(super) fn spell<T: PartialEq>(value: &T, words: Words<T>) -> String {
    words.iter().find(|(_, known)| known == value).map_or("", |(word, _)| word).into()
}

pub(super) fn join(numbers: &[u32], separator: &str) -> String {
    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
}
