//! One game, roll by roll, on one thread or shared among several.

mod position;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, mem};

pub use position::{Event, Move, Position, play_out};

use crate::board::Square;
use crate::dice::{Roll, Roller, Throw};
use crate::scenario::{Outcome, Scenario};

type Listener = Box<dyn FnMut(&Move, &Position) + Send>;

/// What a game cannot do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
#[non_exhaustive]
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

    /// The game that these [rolls](Self::rolls) or [throws](Self::throws) made, ready to go on with
    /// `roller`.
    pub fn rebuild(
        scenario: &Scenario,
        rolls: impl IntoIterator<Item = impl Into<Throw>>,
        roller: impl Roller + 'static,
    ) -> Result<Self, GameError> {
        let (mut game, machine) = (Self::new(scenario, roller), scenario.machine());
        for (throw, number) in rolls.into_iter().map(Into::<Throw>::into).zip(1..) {
            let set = machine.dice(game.position.token(game.position.seat() - 1));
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
        let played = self.position.apply(&self.scenario, throw)?;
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
    #[doc(hidden)]
    pub fn position(&self) -> &Position {
        &self.position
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

    /// The turns begun, by all seats together.
    pub fn turns(&self) -> u64 {
        self.position.turns()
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

type SharedListener = Box<dyn FnMut(&Move, &Position, &SharedGame) + Send>;

/// A handle to a game behind one lock, so that concurrent calls take turns. Clones share the game.
///
/// Listeners run outside the lock, one at a time and in the order of the moves, so they may read
/// the game or play it. A move made while they are busy is announced by the thread that runs them.
#[derive(Clone)]
pub struct SharedGame(Arc<Mutex<State>>);

struct State {
    game: Game,
    listeners: Vec<SharedListener>,
    unannounced: VecDeque<(Move, Position)>,
    announcing: bool,
}

impl SharedGame {
    /// Shares `game`, keeping its listeners.
    pub fn new(mut game: Game) -> Self {
        let listeners = game.listeners.drain(..).map(|mut listener| -> SharedListener {
            Box::new(move |played, position, _| listener(played, position))
        });
        let listeners = listeners.collect();
        let state = State { game, listeners, unannounced: VecDeque::new(), announcing: false };
        Self(Arc::new(Mutex::new(state)))
    }

    /// Calls `listener` with each later move, once it is complete, and this handle.
    pub fn listen(&self, mut listener: impl FnMut(&Move, &Self) + Send + 'static) {
        self.lock().listeners.push(Box::new(move |played, _, game| listener(played, game)));
    }

    /// Makes one roll for whichever seat is next, or does nothing once the game has finished.
    pub fn play(&self) -> Option<Move> {
        self.play_locked(self.lock())
    }

    /// Makes one roll only if it is the go of `seat`, numbered from 1.
    pub fn play_as(&self, seat: usize) -> Result<Move, GameError> {
        let state = self.lock();
        if !state.game.position.is_finished() && state.game.position.seat() != seat {
            return Err(GameError::OutOfTurn { to_roll: state.game.position.seat() });
        }
        self.play_locked(state).ok_or(GameError::Won)
    }

    /// Takes back the last move, unless it took a token home.
    pub fn undo(&self) -> Result<Move, GameError> {
        self.lock().game.undo()
    }

    /// Looks at the game under its lock; `look` must not call this handle.
    pub fn read<T>(&self, look: impl FnOnce(&Game) -> T) -> T {
        look(&self.lock().game)
    }

    /// A panic in the dice or in `read` comes between moves, so the game is still whole.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn play_locked(&self, mut state: MutexGuard<'_, State>) -> Option<Move> {
        let played = state.game.play()?;
        let position = state.game.position.clone();
        state.unannounced.push_back((played.clone(), position));
        drop(state);
        while let Some(mut announcement) = self.next_announcement() {
            for listener in &mut announcement.listeners {
                listener(&announcement.played, &announcement.position, self);
            }
        }
        Some(played)
    }

    fn next_announcement(&self) -> Option<Announcement<'_>> {
        let mut state = self.lock();
        if state.announcing {
            return None;
        }
        let (played, position) = state.unannounced.pop_front()?;
        state.announcing = true;
        Some(Announcement {
            game: self,
            played,
            position,
            listeners: mem::take(&mut state.listeners),
        })
    }
}

impl std::fmt::Debug for SharedGame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SharedGame").finish_non_exhaustive()
    }
}

/// Borrows the listeners for one move, and gives them back even if one of them panics.
struct Announcement<'a> {
    game: &'a SharedGame,
    played: Move,
    position: Position,
    listeners: Vec<SharedListener>,
}

impl Drop for Announcement<'_> {
    fn drop(&mut self) {
        let mut state = self.game.lock();
        self.listeners.append(&mut state.listeners);
        state.listeners = mem::take(&mut self.listeners);
        state.announcing = false;
    }
}
