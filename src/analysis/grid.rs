//! Every combination of some boards and lists of rules.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::collections::{BTreeMap, HashMap};

use ladders_engine::board::Board;
use ladders_engine::rules::{Rule, Rules};
use ladders_engine::scenario::Setup;

use super::lists::List;
use super::notes::Notes;
use super::own_rules::Value;
use super::{Axis, Entry, GridError, labels};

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
    /// The boards on which no combination can be played.
    pub unplayable: Vec<String>,
    pub highest_roll: u32,
}

impl Grid {
    pub fn new(
        boards: &[Board],
        lists: &BTreeMap<Rule, String>,
        own: &[Value],
    ) -> Result<Self, GridError> {
        let values = Values::read(lists, own, boards.len())?;
        let mut highest_roll = 0;
        let boards = labels::named_apart(boards);
        let mut notes = Notes::about_boards(&boards);
        let (mut entries, mut combinations, mut refusal) = (Vec::new(), Vec::new(), None);
        let mut unplayable = Vec::new();
        for board in &boards {
            let mut seen = HashMap::new();
            for index in 0..values.combinations() {
                let rules = values.rules(index)?;
                highest_roll = highest_roll.max(rules.max_total());
                let setup = match Setup::new(board.clone(), rules) {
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
            unplayable.extend(seen.is_empty().then(|| board.name().into()));
        }
        if entries.is_empty() {
            let (board, reason) = refusal.ok_or(GridError::NoBoards)?;
            return Err(GridError::Impossible { board, reason });
        }

        let rules = values.0.iter().map(|(rule, list)| (Axis::Rule(*rule), list.len()));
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
        Ok(Self {
            entries,
            axes,
            shape,
            combinations,
            notes: notes.into_lines(),
            unplayable,
            highest_roll,
        })
    }
}

fn varies(entries: &[Entry], axis: Axis) -> bool {
    let first = entries[0].value_on(axis);
    entries.iter().any(|entry| entry.value_on(axis) != first)
}

/// The values of each rule that was given.
struct Values(BTreeMap<Rule, Vec<Value>>);

impl Values {
    fn read(
        texts: &BTreeMap<Rule, String>,
        own: &[Value],
        boards: usize,
    ) -> Result<Self, GridError> {
        let lists = texts.iter().map(|(&rule, text)| Ok((rule, List::read(rule, text)?)));
        let lists: Vec<(Rule, List)> = lists.collect::<Result<_, GridError>>()?;
        let mut lengths: BTreeMap<_, _> =
            lists.iter().map(|(rule, list)| (*rule, list.len())).collect();
        for value in own {
            let length = lengths.entry(value.rule()).or_default();
            *length = length.saturating_add(1);
        }
        let combinations = lengths.values().copied().fold(boards as u128, u128::saturating_mul);
        if combinations > MAX_SCENARIOS as u128 {
            let longest = lengths.into_iter().max_by_key(|&(_, length)| length);
            let longest = longest.filter(|&(_, length)| length >= boards as u128);
            return Err(GridError::TooLarge { combinations, longest: longest.map(|list| list.0) });
        }
        let mut values: BTreeMap<Rule, Vec<Value>> = BTreeMap::new();
        for (rule, list) in lists {
            let mut rules = Rules::default();
            let list = list.values()?.into_iter().map(|text| match rule {
                // Dice are read once, so that scenarios share their faces.
                Rule::Dice => rules.set(rule, &text).map(|()| Value::Dice(rules.dice.clone())),
                _ => Ok(Value::Spelt(rule, text)),
            });
            values.insert(rule, list.collect::<Result<_, _>>()?);
        }
        own.iter().for_each(|value| values.entry(value.rule()).or_default().push(value.clone()));
        Ok(Self(values))
    }

    fn combinations(&self) -> usize {
        self.0.values().map(Vec::len).product()
    }

    fn rules(&self, mut combination: usize) -> Result<Rules, GridError> {
        let mut rules = Rules::default();
        // Going backwards, --players comes after --positions and overrides what that implies.
        for (rule, list) in self.0.iter().rev() {
            match &list[combination % list.len()] {
                Value::Spelt(_, text) => rules.set(*rule, text)?,
                Value::Dice(dice) => rules.dice = dice.clone(),
                Value::OtherDice(dice) => rules.other_dice = Some(dice.clone()),
                Value::End(end) => rules.end = end.clone(),
            }
            combination /= list.len();
            if let (Rule::Positions, Some(squares)) = (rule, &rules.positions) {
                rules.players = squares.len() as u32;
            }
        }
        Ok(rules)
    }
}
