//! A board and rules that are known to fit together.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::machine::DiceChoice;
use super::policy;
use crate::board::{Board, BoardError, validate};
use crate::rules::{Rule, Rules};

/// Why a board and rules cannot be played together.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    /// The chain policy refuses the board.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// A rule's value does not fit the board or the other rules.
    #[error("--{} {value}: {reason}", rule.flag())]
    Rule {
        /// The rule at fault.
        rule: Rule,
        /// Its value.
        value: String,
        /// What it needs.
        reason: String,
    },
}

/// A rule that had no effect, and was put back to its default.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reset {
    /// The rule.
    pub rule: Rule,
    /// The value that it had.
    pub value: String,
    /// When such a value has no effect, such as "with one player".
    pub reason: &'static str,
}

/// A board with rules that fit it. It holds no move tables, so a large grid of them stays small;
/// [`Scenario::compile`](super::Scenario::compile) makes one playable.
#[derive(Clone, Debug)]
pub struct Setup {
    board: Board,
    rules: Arc<Rules>,
    resets: Vec<Reset>,
    pub(super) dice_choice: Arc<DiceChoice>,
}

impl Setup {
    /// Judges the combination, and resets each rule that has no effect in it.
    pub fn new(board: Board, mut rules: Rules) -> Result<Self, SetupError> {
        if board.has_chains() {
            validate(board.layout(), rules.chains)?;
        }
        for &rule in Rule::ALL {
            if let Some(reason) = (rule.spec().conflict)(&rules, &board) {
                return Err(SetupError::Rule { rule, value: rules.get(rule), reason });
            }
        }
        let start = rules.start;
        rules.positions.take_if(|squares| squares.iter().all(|&square| square == start));
        if rules.shields.iter().all(|&shields| shields == rules.shields[0]) {
            rules.shields.truncate(1);
        }
        let mut resets = Vec::new();
        for &rule in Rule::ALL {
            if let Some(reason) = (rule.spec().no_effect)(&rules, &board) {
                resets.extend(rules.reset(rule).map(|value| Reset { rule, value, reason }));
            }
        }
        let dice_choice = Arc::new(policy::choose(&board, &rules).map_err(|reason| {
            let rule = Rule::OtherDiceFrom;
            SetupError::Rule { rule, value: rules.get(rule), reason }
        })?);
        Ok(Self { board, rules: Arc::new(rules), resets, dice_choice })
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules, after any resets.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The rules that were reset because they had no effect.
    pub fn resets(&self) -> &[Reset] {
        &self.resets
    }

    /// A hash of all that decides a game: equal for setups that differ only in the name of the
    /// board or the dice. It seeds the random stream, so its value is fixed for good.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hash = Sha256::new();
        let mut add_numbers = |numbers: &mut dyn Iterator<Item = u64>| {
            numbers.for_each(|number| hash.update(number.to_le_bytes()));
        };
        let (jumps, dice) = (self.board.jumps(), &self.rules.dice);
        let lengths = [jumps.len() as u64, dice.faces().len() as u64];
        add_numbers(
            &mut [self.board.size().into(), dice.count().into()].into_iter().chain(lengths),
        );
        add_numbers(&mut jumps.iter().flat_map(|jump| [jump.from.into(), jump.to.into()]));
        add_numbers(&mut dice.faces().iter().flat_map(|face| [face.value.into(), face.weight]));
        let overshoots = self.rules.overshoots(&self.board);
        add_numbers(&mut overshoots.map(|landing| landing.unwrap_or(0).into()));
        // Defaults are left out, so that a rule added later leaves every seed's numbers alone.
        for &rule in Rule::ALL.iter().filter(|&&rule| rule != Rule::Dice) {
            let value = self.content_of(rule);
            if value != rule.default_value() {
                hash.update(format!("{}={value}\n", rule.flag()));
            }
        }
        if !self.rules.end.takes_jump() {
            hash.update("takes_jump=no\n");
        }
        let layout = self.board.layout();
        if !layout.is_plain() {
            let misses =
                layout.miss_turns.iter().map(|(square, turns)| format!(" {square}x{turns}"));
            let agains = layout.roll_again.iter().map(|square| format!(" {square}"));
            hash.update(format!("goal={}", self.board.goal()));
            misses.chain(agains).for_each(|square| hash.update(square));
        }
        hash.finalize().into()
    }

    /// A rule's value, spelt alike for values that play alike.
    fn content_of(&self, rule: Rule) -> String {
        match (rule, &self.rules.other_dice) {
            (Rule::Finishers, _) => self.rules.finisher_count().to_string(),
            (Rule::OtherDice, Some(dice)) => {
                let faces =
                    dice.faces().iter().map(|face| format!(" {}x{}", face.value, face.weight));
                dice.count().to_string() + &faces.collect::<String>()
            }
            _ => self.rules.get(rule),
        }
    }

    /// Whether every turn has just one roll.
    pub fn rolls_are_turns(&self) -> bool {
        !self.has_extra_rolls() && !self.has_missed_turns() && self.rules.finisher_count() == 1
    }

    /// Whether a square or a penalty can make a seat miss turns.
    pub fn has_missed_turns(&self) -> bool {
        !self.board.layout().miss_turns.is_empty() || self.rules.again_penalty.missed_turns() > 0
    }

    /// Whether a turn can have several rolls.
    pub(crate) fn has_extra_rolls(&self) -> bool {
        self.rules.has_extra_rolls(&self.board)
    }
}
