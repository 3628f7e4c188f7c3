//! A board and rules, compiled to the machine for one token that every engine reads.

mod branches;
mod machine;
mod moves;
mod policy;
mod search;
mod setup;
mod stuck;
mod token;

use std::sync::Arc;

pub use branches::Branch;
pub use machine::Machine;
pub use moves::{Moves, NO_MOVE};
pub use search::Search;
pub use setup::{Reset, Setup, SetupError};
pub use stuck::Stuck;
pub use token::{Memory, Played, Token};

use crate::board::{Board, Square};
use crate::dice::Roll;
use crate::rules::{MAX_PLAYERS, Rules};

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
    stuck: Stuck,
}

impl Scenario {
    /// Judges and compiles a board and rules.
    pub fn new(board: Board, rules: Rules) -> Result<Self, SetupError> {
        Ok(Self::compile(&Setup::new(board, rules)?))
    }

    /// Builds the move tables of a setup, and finds its traps.
    pub fn compile(setup: &Setup) -> Self {
        let machine = Machine::compile(setup.board(), setup.rules(), setup.dice_choice.clone());
        let stuck = Stuck::find(&machine, setup.has_extra_rolls());
        Self(Arc::new(Compiled { setup: setup.clone(), machine, stuck }))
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
        self.0.stuck.traps.has(Token::at_rest(square, self.rules().shields_of(0)))
    }

    /// Whether the game cannot finish when the first seat begins a turn with the tokens on
    /// `squares`, no shield spent and no turn to miss.
    pub fn is_stuck(&self, squares: &[Square]) -> bool {
        let token = |(seat, &square)| Token::at_rest(square, self.rules().shields_of(seat));
        let mut tokens = [Token::at_rest(0, 0); MAX_PLAYERS as usize];
        let seats = tokens.iter_mut().zip(squares.iter().enumerate().map(token));
        let seats = seats.map(|(place, token)| *place = token).count();
        self.is_stuck_at(&tokens[..seats], 0)
    }

    /// The same for any tokens, and any seat to roll. In mid-turn, a mover that a penalty
    /// [can take back](Machine::can_take_back) must be given as it began its turn.
    pub fn is_stuck_at(&self, tokens: &[Token], mover: usize) -> bool {
        self.0.stuck.holds(self.machine(), tokens, mover)
    }

    /// The square on which a roll from `from` captures any other tokens, and where they go.
    #[inline]
    pub fn capture(&self, from: Square, played: &Played) -> Option<(Square, Square)> {
        let (rules, square) = (self.rules(), played.token.square);
        let captures =
            rules.capture && played.landed.is_some() && square != rules.start && !played.home;
        captures.then_some((square, if rules.swap { from } else { rules.start }))
    }

    /// Whether every game is stuck before its first roll.
    pub fn is_unplayable(&self) -> bool {
        self.is_stuck(&self.rules().starting_squares())
    }

    pub fn stuck(&self) -> &Stuck {
        &self.0.stuck
    }

    pub fn moves(&self) -> &Moves {
        &self.0.machine.moves
    }

    pub fn machine(&self) -> &Machine {
        &self.0.machine
    }
}
