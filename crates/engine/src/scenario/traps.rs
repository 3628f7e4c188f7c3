//! Where a single token is lost, and when that stops a game.

use std::ops::ControlFlow;

use super::machine::Machine;
use super::search::{Search, Spots, out_of_reach};
use super::token::{Played, Token};
use crate::board::Square;

#[derive(Debug)]
pub(crate) struct Traps {
    /// Where a lone token can never get home.
    pub for_lone_token: Spots,
    /// Where a token is lost to a game: the traps or, if other tokens can free one, those traps
    /// that no roll moves it off.
    pub dead_ends: Spots,
    /// Where the mover can neither end its turn nor get home.
    pub endless_turns: Spots,
    /// Whether a capture can put a token where it can get home. Traps then stop a game only once
    /// every token that is not home is on a dead end.
    pub can_be_freed: bool,
}

impl Traps {
    pub(super) fn find(machine: &Machine, has_extra_rolls: bool) -> Self {
        let rules = &machine.rules;
        let traps = out_of_reach(machine, |played| played.home);
        let can_be_freed = rules.capture && can_be_freed(machine, &traps);
        let is_immovable = |token: Token| {
            let moves = |played: &Played| {
                Token::at_rest(played.token.square, played.token.memory.shields) != token
            };
            // Later in its turn, a penalty could send it to a start square that is a trap too.
            let start = Token { square: rules.start, ..token };
            !(machine.can(token, moves) || machine.can_take_back() && traps.has(start))
        };
        let dead_ends = if can_be_freed {
            Spots::of(machine, |token| traps.has(token) && is_immovable(token))
        } else {
            traps.clone()
        };
        let endless_turns = if has_extra_rolls && rules.again_limit.is_none() && !traps.is_empty() {
            out_of_reach(machine, |played| played.ends_turn)
        } else {
            Spots::default()
        };
        Self { for_lone_token: traps, dead_ends, endless_turns, can_be_freed }
    }

    /// Whether they can stop any game.
    pub(crate) fn can_stop(&self) -> bool {
        !self.dead_ends.is_empty() || !self.endless_turns.is_empty()
    }

    /// Whether they stop a game that is not over. A mover that a penalty
    /// [can take back](Machine::can_take_back) must be given as it began its turn.
    pub(super) fn stop(&self, machine: &Machine, mover: Token, others: &[Token]) -> bool {
        if self.endless_turns.has(mover) {
            return true;
        }
        let tokens = || std::iter::once(&mover).chain(others);
        if !self.can_be_freed {
            let hopeful = tokens().filter(|&&token| !self.dead_ends.has(token)).count();
            return hopeful < machine.rules.finisher_count() as usize;
        }
        let playing = || tokens().filter(|token| token.square != machine.moves.goal);
        // Tokens that were put on one square can still capture, by a roll that comes back to it.
        let can_capture = |token: &Token| {
            let at_rest = Token::at_rest(token.square, token.memory.shields);
            token.square != machine.rules.start
                && playing().filter(|other| other.square == token.square).count() > 1
                && machine.can(at_rest, |played| played.landed.is_some())
        };
        playing().all(|&token| self.dead_ends.has(token)) && !playing().any(can_capture)
    }
}

fn can_be_freed(machine: &Machine, traps: &Spots) -> bool {
    let rules = &machine.rules;
    let is_hopeful = |square: Square| !machine.tokens_on(square).all(|token| traps.has(token));
    if !rules.swap {
        return is_hopeful(rules.start);
    }
    // A swap can put a token wherever another has been.
    let (mut search, mut squares) = (Search::new(machine), rules.starting_squares());
    while !squares.is_empty() && !squares.iter().copied().any(is_hopeful) {
        let starts = squares.into_iter().flat_map(|square| machine.tokens_on(square));
        search.run(starts, |_: &Played, _| ControlFlow::Continue(()));
        squares = search.arrivals.iter().map(|arrival| arrival.token.square).collect();
    }
    !squares.is_empty()
}
