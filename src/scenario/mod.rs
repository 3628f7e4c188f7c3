//! A board and rules, compiled to the machine for one token that every engine reads.

mod machine;
mod moves;
mod search;
mod setup;

use std::sync::Arc;

pub(crate) use machine::{Machine, Memory, Played, Token};
pub use moves::Step;
pub(crate) use moves::{Moves, NO_MOVE};
pub(crate) use search::Search;
pub use setup::{Reset, Setup, SetupError};

use crate::board::{Board, Square};
use crate::dice::Roll;
use crate::rules::{MAX_PLAYERS, Rules};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// Somebody won.
    Finished,
    /// Nobody can win any more.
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
    traps: Vec<bool>,
    dead_ends: Vec<bool>,
    has_dead_ends: bool,
}

impl Scenario {
    /// Judges and compiles a board and rules.
    pub fn new(board: Board, rules: Rules) -> Result<Self, SetupError> {
        Ok(Self::compile(&Setup::new(board, rules)?))
    }

    /// Builds the move tables of a setup, and finds its traps.
    pub fn compile(setup: &Setup) -> Self {
        let (machine, rules) = (Machine::compile(setup), setup.rules());
        let traps = search::traps(&machine);
        // A capture can free a trapped token, unless no token can move.
        let can_be_freed = rules.capture && !traps[rules.start as usize];
        let stays = |square| machine.plays(Token::on(square)).all(|p| p.token.square == square);
        let is_dead_end = |(&trap, square): (&bool, _)| trap && (!can_be_freed || stays(square));
        let dead_ends: Vec<bool> = traps.iter().zip(0..).map(is_dead_end).collect();
        let has_dead_ends = dead_ends.contains(&true);
        let setup = setup.clone();
        Self(Arc::new(Compiled { setup, machine, traps, dead_ends, has_dead_ends }))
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

    /// Every roll that the dice can make, in order of total.
    pub fn rolls(&self) -> &[Roll] {
        &self.0.machine.rolls
    }

    /// What a roll of `total` does to a token on `from`. A total above the dice's highest is
    /// refused.
    #[inline]
    pub fn step(&self, from: Square, total: u32) -> Step {
        self.moves().step(from, total)
    }

    /// Whether the dice alone say that `roll` earns another.
    pub fn earns(&self, roll: Roll) -> bool {
        self.0.setup.earns(roll)
    }

    /// Whether a lone token that begins a turn on `square` can never reach the last square.
    pub fn is_trap(&self, square: Square) -> bool {
        self.0.traps.get(square as usize) == Some(&true)
    }

    /// Whether nobody can win when a turn begins with the tokens on `squares`. Once true it stays
    /// true, so an engine may ask as seldom as it likes.
    pub fn is_stuck(&self, squares: &[Square]) -> bool {
        let is_dead_end = |&square: &Square| self.0.dead_ends.get(square as usize) == Some(&true);
        squares.iter().all(is_dead_end) && !self.capture_can_free(squares)
    }

    /// The same in mid-turn. A mover that a penalty can take back is judged where its turn began.
    pub(crate) fn is_stuck_in_turn(&self, squares: &[Square], mover: usize, began: Square) -> bool {
        if !self.0.has_dead_ends || !self.penalty_moves_token() {
            return self.0.has_dead_ends && self.is_stuck(squares);
        }
        let mut judged = [0; MAX_PLAYERS as usize];
        judged[..squares.len()].copy_from_slice(squares);
        judged[mover] = began;
        self.is_stuck(&judged[..squares.len()])
    }

    /// Tokens that were put on one square can still capture, by a roll that comes back to it.
    fn capture_can_free(&self, squares: &[Square]) -> bool {
        let rules = self.rules();
        let lands = |square| self.machine().plays(Token::on(square)).any(|p| p.landed.is_some());
        rules.capture
            && !self.is_trap(rules.start)
            && squares.iter().enumerate().any(|(seat, &square)| {
                square != rules.start && squares[..seat].contains(&square) && lands(square)
            })
    }

    /// Whether a penalty can take the mover off the square where it now rests.
    pub(crate) fn penalty_moves_token(&self) -> bool {
        self.machine().can_take_back()
    }

    /// By square, those that every token of a stuck game is on; none if there is no such square.
    pub(crate) fn dead_ends(&self) -> Option<&[bool]> {
        self.0.has_dead_ends.then_some(&self.0.dead_ends)
    }

    pub(crate) fn moves(&self) -> &Moves {
        &self.0.machine.moves
    }

    pub(crate) fn machine(&self) -> &Machine {
        &self.0.machine
    }
}
