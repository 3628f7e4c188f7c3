//! One game, roll by roll.

mod moves;
mod position;
mod shared;

use std::fmt;
use std::sync::Arc;

pub use moves::{Event, Move};
pub use position::Position;
pub use shared::SharedGame;

use crate::board::Square;
use crate::dice::{Roll, Roller, Throw};
use crate::scenario::{Outcome, Scenario};

type Listener = Box<dyn FnMut(&Move, &Position) + Send>;

/// What a game cannot do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum GameError {
    #[error("the game has {players} players, but {names} names were given")]
    Names { players: usize, names: usize },
    #[error("the game is won, and a win stands")]
    Won,
    #[error("no move has been made")]
    NothingToUndo,
    #[error("it is the go of seat {to_roll}")]
    OutOfTurn { to_roll: usize },
    #[error("roll {number} has a total of {total}, which these dice cannot make that way")]
    ImpossibleRoll { number: usize, total: u32 },
}

/// A game with named players, dice, listeners and a history.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::{Board, Event, FixedDice, Game, Rules, Scenario};
///
/// let scenario = Scenario::new(Board::classic(), Rules::default())?;
/// let mut game = Game::new(&scenario, FixedDice::new([4, 2])?).with_names(["Red", "Blue"])?;
/// let first = game.play().expect("nobody has won yet");
/// assert_eq!((&*first.player, first.to, first.event), ("Red", 14, Event::Ladder));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Game {
    scenario: Scenario,
    roller: Box<dyn Roller>,
    position: Position,
    moves: Vec<Move>,
    /// The position before each move.
    earlier: Vec<Position>,
    listeners: Vec<Listener>,
}

impl Game {
    /// A game before its first roll, whose players are `Player 1`, `Player 2` and so on.
    pub fn new(scenario: &Scenario, roller: impl Roller + 'static) -> Self {
        Self {
            scenario: scenario.clone(),
            roller: Box::new(roller),
            position: Position::new(scenario),
            moves: Vec::new(),
            earlier: Vec::new(),
            listeners: Vec::new(),
        }
    }

    /// The game that these [rolls](Self::rolls) made, ready to go on with `roller`.
    pub fn rebuild(
        scenario: &Scenario,
        rolls: impl IntoIterator<Item = Roll>,
        roller: impl Roller + 'static,
    ) -> Result<Self, GameError> {
        Self::rebuild_from_throws(scenario, rolls.into_iter().map(Throw::from), roller)
    }

    /// The same from its [throws](Self::throws), which also say how each chance fell.
    pub fn rebuild_from_throws(
        scenario: &Scenario,
        throws: impl IntoIterator<Item = Throw>,
        roller: impl Roller + 'static,
    ) -> Result<Self, GameError> {
        let (mut game, machine) = (Self::new(scenario, roller), scenario.machine());
        for (throw, number) in throws.into_iter().zip(1..) {
            let set = machine.dice(game.position.token(game.seat() - 1));
            if !machine.sets[set].rolls.contains(&throw.roll) {
                return Err(GameError::ImpossibleRoll { number, total: throw.roll.total });
            }
            game.apply(throw).ok_or(GameError::Won)?;
        }
        Ok(game)
    }

    /// Names the players, the first seat first.
    pub fn with_names(
        mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, GameError> {
        let names: Arc<[Arc<str>]> = names.into_iter().map(|name| name.as_ref().into()).collect();
        let players = self.positions().len();
        if names.len() != players {
            return Err(GameError::Names { players, names: names.len() });
        }
        for (played, before) in self.moves.iter_mut().zip(&mut self.earlier) {
            played.player = names[played.seat - 1].clone();
            before.names = names.clone();
        }
        self.position.names = names;
        Ok(self)
    }

    /// Calls `listener` with each later move, once it is complete, and the position that it made.
    pub fn listen(&mut self, listener: impl FnMut(&Move, &Position) + Send + 'static) {
        self.listeners.push(Box::new(listener));
    }

    /// Makes one roll, or does nothing once the game has finished. A game that may get stuck should
    /// be played while its [`outcome`](Self::outcome) is none.
    pub fn play(&mut self) -> Option<Move> {
        if self.position.is_finished() {
            return None;
        }
        let throw = self.position.draw(&self.scenario, &mut *self.roller);
        let played = self.apply(throw)?;
        self.listeners.iter_mut().for_each(|listener| listener(&played, &self.position));
        Some(played)
    }

    fn apply(&mut self, throw: Throw) -> Option<Move> {
        let before = self.position.clone();
        let played = self.position.apply_throw(&self.scenario, throw)?;
        self.earlier.push(before);
        self.moves.push(played.clone());
        Some(played)
    }

    /// Takes back the last move, unless it took a token home. The dice are not turned back.
    pub fn undo(&mut self) -> Result<Move, GameError> {
        if self.moves.last().is_some_and(|last| matches!(last.event, Event::Win | Event::Home)) {
            return Err(GameError::Won);
        }
        let last = self.earlier.pop().zip(self.moves.pop());
        let (before, played) = last.ok_or(GameError::NothingToUndo)?;
        self.position = before;
        Ok(played)
    }

    /// Where the game stands.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The board and rules.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The players' names, the first seat first.
    pub fn names(&self) -> &[Arc<str>] {
        &self.position.names
    }

    /// How the game has ended; none while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome(&self.scenario)
    }

    /// The winner's seat, from 1. It is set once and never cleared.
    pub fn winner(&self) -> Option<usize> {
        self.position.winner()
    }

    /// Each seat's square, the first seat first.
    pub fn positions(&self) -> &[Square] {
        self.position.squares()
    }

    /// The seat to roll, from 1.
    pub fn seat(&self) -> usize {
        self.position.seat()
    }

    /// The turns begun, by all seats together.
    pub fn turns(&self) -> u64 {
        self.position.turns()
    }

    /// The stalls so far.
    pub fn stalls(&self) -> u64 {
        self.position.stalls()
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The throws so far: with the scenario, all that it takes to rebuild the game.
    pub fn throws(&self) -> Vec<Throw> {
        self.moves.iter().map(Move::throw).collect()
    }

    /// The rolls so far, which are enough for that unless jumps work by chance.
    pub fn rolls(&self) -> Vec<Roll> {
        self.moves.iter().map(|played| played.roll).collect()
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("position", &self.position).finish_non_exhaustive()
    }
}
