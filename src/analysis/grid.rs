//! Every combination of some boards and lists of rules.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::collections::{BTreeMap, HashMap};

use super::lists::List;
use super::notes::Notes;
use super::{Axis, Entry, GridError, labels};
use crate::board::Board;
use crate::dice::DiceSet;
use crate::rules::{Rule, Rules};
use crate::scenario::Setup;

/// The most combinations in a grid.
pub const MAX_SCENARIOS: usize = 100_000;

/// The distinct scenarios of a grid, and the combinations that led to them.
#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub entries: Vec<Entry>,
    /// The axes on which the entries differ.
    pub axes: Vec<Axis>,
    /// Each axis that was given, with the number of its values. The last varies fastest.
    pub shape: Vec<(Axis, usize)>,
    /// The entry of each combination that can be played.
    pub combinations: Vec<Option<usize>>,
    pub notes: Vec<String>,
}

impl Grid {
    pub fn new(boards: &[Board], lists: &BTreeMap<Rule, String>) -> Result<Self, GridError> {
        let values = Values::read(lists, boards.len())?;
        let boards = labels::named_apart(boards);
        let mut notes = Notes::about_boards(&boards);
        let (mut entries, mut combinations, mut refusal) = (Vec::new(), Vec::new(), None);
        for board in &boards {
            let mut seen = HashMap::new();
            for index in 0..values.combinations() {
                let setup = match Setup::new(board.clone(), values.rules(index)?) {
                    Ok(setup) => setup,
                    Err(reason) => {
                        notes.left_out(board, &reason);
                        refusal.get_or_insert_with(|| (board.name().into(), reason));
                        combinations.push(None);
                        continue;
                    }
                };
                notes.resets_of(&setup);
                combinations.push(Some(match seen.entry(setup.fingerprint()) {
                    Occupied(known) => {
                        notes.coinciding += 1;
                        *known.get()
                    }
                    Vacant(new) => {
                        entries.push(Entry::new(setup, *new.key()));
                        *new.insert(entries.len() - 1)
                    }
                }));
            }
        }
        if entries.is_empty() {
            let (board, reason) = refusal.ok_or(GridError::NoBoards)?;
            return Err(GridError::Impossible { board, reason });
        }

        let rules = values.lists.iter().map(|(rule, list)| (Axis::Rule(*rule), list.len()));
        let shape: Vec<_> = [(Axis::Board, boards.len())].into_iter().chain(rules).collect();
        let mut axes: Vec<Axis> = shape
            .iter()
            .filter(|&&(axis, length)| length > 1 && varies(&entries, axis))
            .map(|&(axis, _)| axis)
            .collect();
        // Positions such as 0:0 and 0:0:0 are all `start`, and differ in the players they imply.
        let players = Axis::Rule(Rule::Players);
        if !axes.contains(&players) && !axes.contains(&Axis::Rule(Rule::Positions)) {
            axes.extend(varies(&entries, players).then_some(players));
            axes.sort_unstable();
        }
        labels::assign(&mut entries, &axes);
        Ok(Self { entries, axes, shape, combinations, notes: notes.into_lines() })
    }
}

fn varies(entries: &[Entry], axis: Axis) -> bool {
    let first = entries[0].value_on(axis);
    entries.iter().any(|entry| entry.value_on(axis) != first)
}

/// The values of each rule that was given.
struct Values {
    lists: Vec<(Rule, Vec<String>)>,
    /// Dice are read once, so that scenarios share their faces.
    dice: Vec<DiceSet>,
}

impl Values {
    fn read(texts: &BTreeMap<Rule, String>, boards: usize) -> Result<Self, GridError> {
        let lists = texts.iter().map(|(&rule, text)| Ok((rule, List::read(rule, text)?)));
        let lists: Vec<(Rule, List)> = lists.collect::<Result<_, GridError>>()?;
        let lengths = lists.iter().map(|(_, list)| list.len());
        let combinations = lengths.fold(boards as u128, u128::saturating_mul);
        if combinations > MAX_SCENARIOS as u128 {
            let longest = lists.iter().max_by_key(|(_, list)| list.len());
            let longest = longest.filter(|(_, list)| list.len() >= boards as u128);
            return Err(GridError::TooLarge { combinations, longest: longest.map(|list| list.0) });
        }
        let mut values = Self { lists: Vec::new(), dice: Vec::new() };
        for (rule, list) in lists {
            let list = list.values()?;
            if rule == Rule::Dice {
                let mut rules = Rules::default();
                let dice =
                    list.iter().map(|text| rules.set(rule, text).map(|()| rules.dice.clone()));
                values.dice = dice.collect::<Result<_, _>>()?;
            }
            values.lists.push((rule, list));
        }
        Ok(values)
    }

    fn combinations(&self) -> usize {
        self.lists.iter().map(|(_, list)| list.len()).product()
    }

    fn rules(&self, mut combination: usize) -> Result<Rules, GridError> {
        let mut rules = Rules::default();
        // Going backwards, --players comes after --positions and overrides what that implies.
        for (rule, list) in self.lists.iter().rev() {
            let index = combination % list.len();
            combination /= list.len();
            match rule {
                Rule::Dice => rules.dice = self.dice[index].clone(),
                _ => rules.set(*rule, &list[index])?,
            }
            if let (Rule::Positions, Some(squares)) = (rule, &rules.positions) {
                rules.players = squares.len() as u32;
            }
        }
        Ok(rules)
    }
}
