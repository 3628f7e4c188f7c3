//! What a grid did with its combinations, told once for each cause.

use std::collections::{BTreeMap, HashMap};

use ladders_engine::board::Board;
use ladders_engine::rules::Rule;
use ladders_engine::scenario::{Setup, SetupError};
use ladders_engine::text::{counted, thousands};

/// How many examples a note names, and how many notes of a kind there are.
const MOST: usize = 5;

#[derive(Default)]
pub(super) struct Notes {
    boards: Vec<String>,
    resets: BTreeMap<(Rule, &'static str), Group>,
    left_out: BTreeMap<(String, String), Group>,
    pub coinciding: u64,
    /// The boards on which no combination can be played.
    pub unplayable: Vec<String>,
    /// The first combination that cannot be played: its board, and why.
    pub first_refusal: Option<(String, SetupError)>,
}

/// Combinations with one cause, and the first few of their values.
#[derive(Default)]
struct Group {
    count: u64,
    values: Vec<String>,
}

impl Group {
    fn add(&mut self, value: &str) {
        self.count += 1;
        if self.values.len() <= MOST && !self.values.iter().any(|known| known == value) {
            self.values.push(value.into());
        }
    }
}

impl Notes {
    pub fn about_boards(boards: &[Board]) -> Self {
        let mut first_of_layout = HashMap::new();
        let mut twins: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for (index, board) in boards.iter().enumerate() {
            let first = *first_of_layout.entry(board.layout()).or_insert(index);
            twins.entry(first).or_default().push(board.name());
        }
        let notes = twins.into_values().filter(|names| names.len() > 1).map(|names| {
            format!(
                "{} have the same layout, so they play the very same games",
                first_few(names, ", ")
            )
        });
        Self { boards: at_most_a_few(notes.collect()), ..Self::default() }
    }

    pub fn resets_of(&mut self, setup: &Setup) {
        for reset in setup.resets() {
            self.resets.entry((reset.rule, reset.reason)).or_default().add(&reset.value);
        }
    }

    pub fn left_out(&mut self, board: &Board, error: &SetupError) {
        self.first_refusal.get_or_insert_with(|| (board.name().into(), error.clone()));
        let (subject, value, reason) = match error {
            SetupError::Rule { rule, value, reason } => {
                (format!("--{}", rule.flag()), value.as_str(), reason.clone())
            }
            other => ("board".into(), board.name(), other.to_string()),
        };
        self.left_out.entry((subject, reason)).or_default().add(value);
    }

    /// The notes, and the warnings: of boards with no scenario, and of rules that none uses.
    pub fn into_lines(self, is_in_use: impl Fn(Rule) -> bool) -> (Vec<String>, Vec<String>) {
        let mut lines = self.boards;
        let left_out = self.left_out.into_iter().map(|((subject, reason), group)| {
            let (count, values) =
                (counted(group.count, "combination"), first_few(group.values, ","));
            format!("left out {count} with {subject} {values}: {reason}")
        });
        lines.extend(at_most_a_few(left_out.collect()));
        let mut warnings = Vec::new();
        if !self.unplayable.is_empty() {
            let boards = first_few(self.unplayable, ", ");
            warnings.push(format!("left out, as these rules cannot be played there: {boards}"));
        }
        for ((rule, reason), group) in self.resets {
            let (flag, values) = (rule.flag(), first_few(group.values, ","));
            if is_in_use(rule) {
                lines.push(format!("--{flag} {values} has no effect {reason}, and is reset there"));
            } else {
                warnings.push(format!("--{flag} {values} has no effect {reason}"));
            }
        }
        match self.coinciding {
            0 => {}
            1 => lines.push("1 combination coincides with another, and is listed once".into()),
            count => lines.push(format!(
                "{} combinations coincide with others, and each scenario is listed once",
                thousands(count)
            )),
        }
        (lines, warnings)
    }
}

/// `a, b, c, d, e, ...`
pub(crate) fn first_few(items: impl IntoIterator<Item = impl Into<String>>, comma: &str) -> String {
    let mut items: Vec<String> = items.into_iter().take(MOST + 1).map(Into::into).collect();
    if let Some(last) = items.get_mut(MOST) {
        *last = "...".into();
    }
    items.join(comma)
}

pub(crate) fn at_most_a_few(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MOST + 1 {
        let more = lines.split_off(MOST).len() as u64;
        lines.push(format!("and {} more like that", thousands(more)));
    }
    lines
}
