//! A board and rules, compiled to the machine for one token that every engine reads.

mod circles;
mod machine;
mod moves;
mod policy;
mod search;
mod setup;

use std::sync::Arc;

pub(crate) use machine::{Branch, Machine, Memory, Played, Token};
pub(crate) use moves::{Moves, NO_MOVE};
pub(crate) use search::Search;
use search::Traps;
pub use setup::{Reset, Setup, SetupError};

use crate::board::{Board, Square};
use crate::rules::Rules;
use circles::Circles;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// Enough tokens got home.
    Finished,
    /// That can no longer happen.
    Stuck,
    /// Neither, after the most rolls allowed.
    Capped,
}

impl Outcome {
    /// `"finished"`, `"stuck"` or `"capped"`.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Stuck => "stuck",
            Self::Capped => "capped",
        }
    }
}

/// A board and a value for every rule, ready to play or solve. Cloning it is cheap.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::{Board, Scenario};
///
/// let scenario = Scenario::new(Board::classic(), "--dice 2d6".parse()?)?;
/// assert!(scenario.is_trap(99));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scenario(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    setup: Setup,
    machine: Machine,
    traps: Traps,
    circles: Circles,
}

impl Scenario {
    /// Judges and compiles a board and rules.
    pub fn new(board: Board, rules: Rules) -> Result<Self, SetupError> {
        Ok(Self::compile(&Setup::new(board, rules)?))
    }

    /// Builds the move tables of a setup, and finds its traps.
    #[doc(hidden)]
    pub fn compile(setup: &Setup) -> Self {
        let machine = Machine::compile(setup.board(), setup.rules(), setup.dice_choice.clone());
        let traps = Traps::find(&machine, setup.has_extra_rolls());
        let circles = Circles::find(&machine, &traps);
        Self(Arc::new(Compiled { setup: setup.clone(), machine, traps, circles }))
    }

    /// The board and rules.
    #[doc(hidden)]
    pub fn setup(&self) -> &Setup {
        &self.0.setup
    }

    /// The board.
    pub fn board(&self) -> &Board {
        self.0.setup.board()
    }

    /// The rules, with those that have no effect reset.
    pub fn rules(&self) -> &Rules {
        self.0.setup.rules()
    }

    /// Whether a lone token that begins a turn on `square` can never reach the goal, with the
    /// shields that the first seat begins with.
    #[doc(hidden)]
    pub fn is_trap(&self, square: Square) -> bool {
        self.0.traps.for_lone_token.has(Token::at_rest(square, self.rules().shields_of(0)))
    }

    /// Judges a game that is not over. The first of `tokens` is the next to roll, and `began` is
    /// that token as it began its turn. Once true it stays true, so an engine may ask as seldom as
    /// it likes.
    pub(crate) fn is_stuck_at(&self, tokens: &[Token], began: Token) -> bool {
        let Compiled { machine, traps, circles, .. } = &*self.0;
        // A token is not lost while a penalty can still take it back.
        let mover = if machine.can_take_back() { began } else { tokens[0] };
        traps.stop(machine, mover, &tokens[1..]) || circles.contain(machine, tokens, began)
    }

    /// Whether any game can be stuck.
    pub(crate) fn can_get_stuck(&self) -> bool {
        self.0.traps.can_stop() || !self.0.circles.is_empty()
    }

    /// Whether every game is stuck before its first roll.
    #[doc(hidden)]
    pub fn is_unplayable(&self) -> bool {
        let tokens: Vec<Token> = self.machine().starting_tokens().collect();
        self.is_stuck_at(&tokens, tokens[0])
    }

    pub(crate) fn traps(&self) -> &Traps {
        &self.0.traps
    }

    pub(crate) fn circles(&self) -> &Circles {
        &self.0.circles
    }

    pub(crate) fn moves(&self) -> &Moves {
        &self.0.machine.moves
    }

    pub(crate) fn machine(&self) -> &Machine {
        &self.0.machine
    }
}

/// Whether any roll of `--dice` lands a token that is on this square.
pub fn can_land_from(scenario: &Scenario, square: Square) -> bool {
    let moves = scenario.moves();
    let rolls = &scenario.machine().sets[0].rolls;
    rolls.iter().any(|roll| moves.land(moves.target(square, roll.total)).is_some())
}
