//! Every combination of some boards and lists of rules, and which are set against which.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ladders_engine::board::{Board, Jump, MAX_SQUARES};
use ladders_engine::rules::{Rule, Rules};
use ladders_engine::scenario::{Setup, SetupError};

use super::entry::{Axis, Entry};
use super::error::GridError;
use super::labels;
use super::notes::Notes;
use super::request::Request;
use super::values::{Combinations, Value};

/// The distinct scenarios of a request.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub entries: Vec<Entry>,
    pub left_out: Vec<LeftOut>,
    /// The axes on which the entries differ.
    pub axes: Vec<Axis>,
    pub notes: Vec<String>,
    /// Of the rules that no scenario uses, and the boards that have no scenario.
    pub warnings: Vec<String>,
    /// Of all its dice, in combinations that were left out too.
    pub highest_roll: u32,
    /// Each axis that was given, with the number of its values. The last varies fastest.
    shape: Vec<(Axis, usize)>,
    /// The entry of each combination that can be played.
    entry_of: Vec<Option<usize>>,
}

/// Rules that another board could play, on a board that cannot. It has no figures, but it counts
/// against its board: otherwise a board could win because its hardest scenario is missing.
#[derive(Clone, Debug)]
pub struct LeftOut {
    pub label: String,
    pub board: Board,
    pub rule_set: Option<Arc<str>>,
    pub rules: Rules,
    pub reason: SetupError,
}

/// A scenario set against another, each by its index among the entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contrast {
    pub scenario: usize,
    pub baseline: usize,
    /// What they differ in: one axis, unless a baseline was named.
    pub axes: Vec<Axis>,
}

impl Grid {
    pub fn new(request: &Request, own: &[Value]) -> Result<Self, GridError> {
        let combinations = Combinations::read(request, own)?;
        let boards = labels::named_apart(&request.boards);
        let mut shape = vec![(Axis::Board, boards.len())];
        if !request.rule_sets.is_empty() {
            shape.push((Axis::RuleSet, request.rule_sets.len()));
        }
        shape.extend(combinations.lists.iter().map(|(rule, list)| (Axis::Rule(*rule), list.len())));
        let mut grid = Self {
            entries: Vec::new(),
            left_out: Vec::new(),
            axes: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            highest_roll: 0,
            shape,
            entry_of: Vec::new(),
        };

        let mut notes = Notes::about_boards(&boards);
        for board in &boards {
            grid.add_board(board, request, &combinations, &mut notes)?;
        }
        if grid.entries.is_empty() {
            return Err(GridError::new(match notes.first_refusal {
                Some((board, reason)) => format!("nothing can be played on {board}: {reason}"),
                None => "a grid needs at least one board".into(),
            }));
        }
        let is_in_use = |rule: Rule| {
            let default = rule.default_value();
            grid.entries.iter().any(|entry| entry.setup().rules().get(rule) != default)
        };
        (grid.notes, grid.warnings) = notes.into_lines(is_in_use);
        grid.axes = grid.varying_axes();
        labels::assign(&mut grid.entries, &grid.axes);
        Ok(grid)
    }

    fn add_board(
        &mut self,
        board: &Board,
        request: &Request,
        combinations: &Combinations,
        notes: &mut Notes,
    ) -> Result<(), GridError> {
        let first = self.entries.len();
        let mut seen = HashMap::new();
        for combination in 0..combinations.count() {
            let rules = combinations.rules_of(combination)?;
            let rule_set: Option<Arc<str>> =
                combinations.set_of(combination).map(|set| set.name.as_str().into());
            self.highest_roll = self.highest_roll.max(rules.max_total());
            let setup = match Setup::new(board.clone(), rules.clone()) {
                Ok(setup) => setup,
                Err(reason) => {
                    notes.left_out(board, &reason);
                    self.leave_out(board, rule_set, rules, reason);
                    continue;
                }
            };
            notes.resets_of(&setup);
            let mut entry = Entry::new(setup, request);
            entry.rule_set = rule_set.clone();
            let mut index = self.entries.len();
            // Rules that have no effect make combinations coincide. Two named sets stay apart.
            if combinations.count() > 1 {
                index = *seen.entry((rule_set, entry.fingerprint())).or_insert(index);
            }
            if index == self.entries.len() {
                self.entries.push(entry);
            } else {
                notes.coinciding += 1;
            }
            self.entry_of.push(Some(index));
        }
        if self.entries.len() == first {
            notes.unplayable.push(board.name().into());
        }
        Ok(())
    }

    fn leave_out(
        &mut self,
        board: &Board,
        rule_set: Option<Arc<str>>,
        rules: Rules,
        reason: SetupError,
    ) {
        self.entry_of.push(None);
        if !suit_some_board(&rules) {
            return;
        }
        let mut parts = Vec::new();
        for &(axis, _) in self.shape.iter().filter(|&&(_, length)| length > 1) {
            let value = match axis {
                Axis::Board => board.name().into(),
                Axis::RuleSet => rule_set.as_deref().unwrap_or_default().into(),
                Axis::Rule(rule) => rules.get(rule),
            };
            parts.push(labels::part(axis, value));
        }
        let label = parts.join("/");
        self.left_out.push(LeftOut { label, board: board.clone(), rule_set, rules, reason });
    }

    fn varying_axes(&self) -> Vec<Axis> {
        let varies = |axis: Axis| {
            let first = self.entries[0].value_on(axis);
            self.entries.iter().any(|entry| entry.value_on(axis) != first)
        };
        let given = self.shape.iter().filter(|&&(_, length)| length > 1);
        let mut axes: Vec<Axis> = given.map(|&(axis, _)| axis).filter(|&a| varies(a)).collect();
        // Positions such as 0:0 and 0:0:0 are all `start`, and differ in the players they imply.
        let players = Axis::Rule(Rule::Players);
        let tell_the_players = [players, Axis::Rule(Rule::Positions), Axis::RuleSet];
        if !axes.iter().any(|axis| tell_the_players.contains(axis)) && varies(players) {
            axes.push(players);
            axes.sort_unstable();
        }
        axes
    }

    /// Sets each combination against the one with the first playable value on one axis. Going by
    /// combinations, not by entries, finds the pairs whose rules a reset has changed.
    pub fn contrasts_along_axes(&self) -> Vec<Contrast> {
        let mut pairs = BTreeMap::new();
        let mut stride = self.entry_of.len();
        for &(axis, length) in &self.shape {
            stride /= length;
            let place_on_axis = |combination: usize| combination / stride % length;
            let playable = (0..self.entry_of.len()).filter(|&c| self.entry_of[c].is_some());
            let first = playable.clone().map(place_on_axis).min().unwrap_or(0);
            for combination in playable {
                let reference = combination - (place_on_axis(combination) - first) * stride;
                if let Some(scenario) = self.entry_of[combination]
                    && let Some(baseline) = self.entry_of[reference]
                    && baseline != scenario
                {
                    pairs.entry((scenario, baseline)).or_insert(axis);
                }
            }
        }
        let contrast =
            |((scenario, baseline), axis)| Contrast { scenario, baseline, axes: vec![axis] };
        pairs.into_iter().map(contrast).collect()
    }

    /// Sets every other scenario against one.
    pub fn contrasts_against(&self, baseline: usize) -> Vec<Contrast> {
        let theirs = &self.entries[baseline];
        let mut contrasts = Vec::new();
        for (scenario, ours) in self.entries.iter().enumerate() {
            if scenario == baseline {
                continue;
            }
            let mut axes = self.axes.clone();
            axes.retain(|&axis| ours.value_on(axis) != theirs.value_on(axis));
            // A rule that was reset differs only because another does.
            let was_chosen = |axis: &Axis| !ours.was_reset(*axis) && !theirs.was_reset(*axis);
            if axes.iter().any(was_chosen) {
                axes.retain(was_chosen);
            }
            contrasts.push(Contrast { scenario, baseline, axes });
        }
        contrasts
    }
}

/// False for rules that contradict each other, as `--again doubles` does with one die. The largest
/// plain board has room for any others.
fn suit_some_board(rules: &Rules) -> bool {
    let Ok(largest) = Board::new(MAX_SQUARES, [] as [Jump; 0]) else { return true };
    Rule::ALL.iter().all(|rule| (rule.spec().conflict)(rules, &largest).is_none())
}
