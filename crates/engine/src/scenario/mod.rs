//! A board and rules, compiled to the machine for one token that every engine reads.

mod branches;
mod circles;
mod machine;
mod moves;
mod policy;
mod search;
mod setup;
mod token;
mod traps;

use std::sync::Arc;

pub use branches::Branch;
pub use machine::Machine;
pub use moves::{Moves, NO_MOVE};
pub use search::Search;
pub use setup::{Reset, Setup, SetupError};
pub use token::{Memory, Played, Token};

use crate::board::{Board, Square};
use crate::dice::Roll;
use crate::rules::Rules;
use circles::Circles;
use traps::Traps;

/// What one roll does to a lone token that has no shield, draws no penalty, and takes a jump if it
/// has the chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The square landed on, before any jump; none for a refused roll or a total of 0.
    pub landed: Option<Square>,
    /// Where the token rests.
    pub to: Square,
    /// Whether the entry rule or the end rule refused the roll.
    pub refused: bool,
    /// Whether the roll passed the last square and was refused, bounced or wrapped.
    pub stall: bool,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
/// assert_eq!(scenario.step(0, 4).to, 14);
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
    pub fn compile(setup: &Setup) -> Self {
        let machine = Machine::compile(setup.board(), setup.rules(), setup.dice_choice.clone());
        let traps = Traps::find(&machine, setup.has_extra_rolls());
        let circles = Circles::find(&machine, &traps);
        Self(Arc::new(Compiled { setup: setup.clone(), machine, traps, circles }))
    }

    /// The board and rules.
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

    /// Every roll that [`Rules::dice`] can make, in order of total.
    pub fn rolls(&self) -> &[Roll] {
        &self.0.machine.sets[0].rolls
    }

    /// What a roll of `total` does to a token on `from`. A total above the dice's highest is
    /// refused.
    #[inline]
    pub fn step(&self, from: Square, total: u32) -> Step {
        let target = self.moves().target(from, total);
        let landing = self.moves().land(target);
        Step {
            landed: landing.map(|landing| landing.square),
            to: landing.map_or(from, |landing| landing.rest.square),
            refused: landing.is_none() && total > 0,
            stall: self.moves().stalls(target),
        }
    }

    /// Whether the dice alone say that a `roll` of [`Rules::dice`] earns another.
    pub fn earns(&self, roll: Roll) -> bool {
        self.0.setup.earns(roll)
    }

    /// Whether a lone token that begins a turn on `square` can never reach the goal, with the
    /// shields that the first seat begins with.
    pub fn is_trap(&self, square: Square) -> bool {
        self.0.traps.for_lone_token.has(Token::at_rest(square, self.rules().shields_of(0)))
    }

    /// Whether the game cannot finish when the first seat begins a turn with the tokens on
    /// `squares`, no shield spent and no turn to miss.
    pub fn is_stuck(&self, squares: &[Square]) -> bool {
        let token = |(seat, &square)| Token::at_rest(square, self.rules().shields_of(seat));
        let seats = squares.iter().take(self.rules().players as usize).enumerate();
        let mut tokens: Vec<Token> = seats.map(token).collect();
        if tokens.iter().all(|token| token.square == self.moves().goal) {
            return false;
        }
        self.machine().skip_to_next_roll(&mut tokens);
        self.is_stuck_at(&tokens, tokens[0])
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
    pub fn is_unplayable(&self) -> bool {
        self.is_stuck(&self.rules().starting_squares())
    }

    pub(crate) fn traps(&self) -> &Traps {
        &self.0.traps
    }

    pub(crate) fn circles(&self) -> &Circles {
        &self.0.circles
    }

    pub fn moves(&self) -> &Moves {
        &self.0.machine.moves
    }

    pub fn machine(&self) -> &Machine {
        &self.0.machine
    }
}
