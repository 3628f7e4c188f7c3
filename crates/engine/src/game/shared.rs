//! A game that threads can share.

use std::collections::VecDeque;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Game, GameError, Move, Position};

type Listener = Box<dyn FnMut(&Move, &Position, &SharedGame) + Send>;

/// A handle to a game behind one lock, so that concurrent calls take turns. Clones share the game.
///
/// Listeners run outside the lock, one at a time and in the order of the moves, so they may read
/// the game or play it. A move made while they are busy is announced by the thread that runs them.
#[derive(Clone)]
pub struct SharedGame(Arc<Mutex<State>>);

struct State {
    game: Game,
    listeners: Vec<Listener>,
    unannounced: VecDeque<(Move, Position)>,
    announcing: bool,
}

impl SharedGame {
    /// Shares `game`, keeping its listeners.
    pub fn new(mut game: Game) -> Self {
        let listeners = game.listeners.drain(..).map(|mut listener| -> Listener {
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
        if !state.game.position.is_finished() && state.game.seat() != seat {
            return Err(GameError::OutOfTurn { to_roll: state.game.seat() });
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
    listeners: Vec<Listener>,
}

impl Drop for Announcement<'_> {
    fn drop(&mut self) {
        let mut state = self.game.lock();
        self.listeners.append(&mut state.listeners);
        state.listeners = mem::take(&mut self.listeners);
        state.announcing = false;
    }
}
