//! A board and rules that are known to fit together.

use sha2::{Digest, Sha256};

use crate::board::{Board, BoardError, Chains, validate};
use crate::dice::Roll;
use crate::rules::{
    Again, Enter, EnterMove, MAX_AGAIN_LIMIT, MAX_PLAYERS, MAX_ROLL_CAP, Penalty, Rule, Rules,
};

/// Why a board and rules cannot be played together.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Reset {
    /// The rule.
    pub rule: Rule,
    /// The value that it had.
    pub value: String,
    /// When such a value has no effect, such as "with one player".
    pub reason: &'static str,
}

/// A board with rules that fit it. It holds no tables, so a large grid of them stays small;
/// [`Scenario::compile`](super::Scenario::compile) makes one playable.
#[derive(Clone, Debug)]
pub struct Setup {
    board: Board,
    rules: Rules,
    resets: Vec<Reset>,
}

impl Setup {
    /// Judges the combination, and resets each rule that has no effect in it.
    pub fn new(board: Board, rules: Rules) -> Result<Self, SetupError> {
        if board.has_chains() {
            validate(board.size(), board.jumps(), rules.chains)?;
        }
        let mut setup = Self { board, rules, resets: Vec::new() };
        if let Some((rule, reason)) = setup.conflict() {
            return Err(SetupError::Rule { rule, value: setup.rules.get(rule), reason });
        }
        setup.reset_idle_rules();
        Ok(setup)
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
        add_numbers(&mut self.overshoots().map(|landing| landing.unwrap_or(0).into()));
        // Defaults are left out, so that a rule added later leaves every seed's numbers alone.
        let defaults = Rules::default();
        for &rule in Rule::ALL.iter().filter(|&&rule| rule != Rule::Dice) {
            let value = self.rules.get(rule);
            if value != defaults.get(rule) {
                hash.update(format!("{}={value}\n", rule.flag()));
            }
        }
        hash.finalize().into()
    }

    /// Whether the dice alone say that `roll` earns another.
    pub fn earns(&self, roll: Roll) -> bool {
        match &self.rules.again {
            Again::None => false,
            Again::Totals(totals) => totals.contains(&roll.total),
            Again::Max => roll.total == self.rules.dice.max_total(),
            Again::Doubles => roll.alike,
        }
    }

    /// The end rule's landing for each surplus from 1 that the dice could make.
    fn overshoots(&self) -> impl Iterator<Item = Option<u32>> {
        let surpluses = 1..self.rules.dice.max_total();
        surpluses.map(|surplus| self.rules.end.landing(self.board.size(), surplus))
    }

    fn conflict(&self) -> Option<(Rule, String)> {
        let (rules, size) = (&self.rules, self.board.size());
        let positions = rules.starting_squares();
        Some(if !(1..=MAX_PLAYERS).contains(&rules.players) {
            (Rule::Players, format!("a game has 1 to {MAX_PLAYERS} players"))
        } else if rules.start > 1 {
            (Rule::Start, "the start square is 0 or 1".into())
        } else if positions.len() != rules.players as usize {
            (Rule::Positions, format!("give one square for each player, {} in all", rules.players))
        } else if positions.iter().any(|square| !(rules.start..size).contains(square)) {
            (Rule::Positions, format!("give squares from {} to {}", rules.start, size - 1))
        } else if rules.again == Again::Doubles && rules.dice.count() < 2 {
            (Rule::Again, "doubles need two dice or more, such as --dice 2d6".into())
        } else if rules.again_limit.is_some_and(|limit| !(1..=MAX_AGAIN_LIMIT).contains(&limit)) {
            (Rule::AgainLimit, format!("the limit is 1 to {MAX_AGAIN_LIMIT} rolls"))
        } else if rules.again_penalty != Penalty::None && rules.again_limit.is_none() {
            (Rule::AgainPenalty, "a penalty needs a limit, such as --again-limit 3".into())
        } else if rules.enter != Enter::Any && rules.start != 0 {
            (Rule::Enter, "an entry roll needs --start 0".into())
        } else if !(1..=MAX_ROLL_CAP).contains(&rules.max_rolls) {
            (Rule::MaxRolls, format!("the cap is 1 to {MAX_ROLL_CAP} rolls"))
        } else if self.overshoots().flatten().any(|landing| !(1..=size).contains(&landing)) {
            (Rule::End, format!("an end rule must land on a square from 1 to {size}"))
        } else {
            return None;
        })
    }

    fn reset_idle_rules(&mut self) {
        let start = self.rules.start;
        self.rules.positions.take_if(|squares| squares.iter().all(|&square| square == start));
        if matches!(self.rules.again, Again::Totals(_))
            && !self.rules.dice.rolls().into_iter().any(|roll| self.earns(roll))
        {
            self.reset(Rule::Again, "when the dice cannot make it", |r| r.again = Again::None);
        }
        if self.rules.again == Again::None {
            let reason = "without --again";
            self.reset(Rule::AgainOnStay, reason, |r| r.again_on_stay = true);
            self.reset(Rule::AgainLimit, reason, |r| r.again_limit = None);
            self.reset(Rule::AgainPenalty, reason, |r| r.again_penalty = Penalty::None);
        }
        if self.rules.enter == Enter::Any {
            self.reset(Rule::EnterMove, "without --enter", |r| r.enter_move = EnterMove::Roll);
            if self.overshoots().all(|landing| landing.is_some()) {
                let reason = "when no roll is refused";
                self.reset(Rule::AgainOnStay, reason, |r| r.again_on_stay = true);
            }
        }
        if self.rules.players == 1 {
            self.reset(Rule::Capture, "with one player", |r| r.capture = false);
        }
        if !self.board.has_chains() {
            self.reset(Rule::Chains, "on a board without chains", |r| r.chains = Chains::Follow);
        }
    }

    fn reset(&mut self, rule: Rule, reason: &'static str, to_default: fn(&mut Rules)) {
        let value = self.rules.get(rule);
        to_default(&mut self.rules);
        if value != self.rules.get(rule) {
            self.resets.push(Reset { rule, value, reason });
        }
    }
}
