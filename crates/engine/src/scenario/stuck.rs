//! When a game can no longer finish.

use std::ops::ControlFlow;

use super::machine::Machine;
use super::search::{Search, Spots, out_of_reach};
use super::token::{Played, Token};
use crate::board::Square;
use crate::rules::Rules;

#[derive(Debug)]
pub struct Stuck {
    /// Where a lone token can never get home.
    pub traps: Spots,
    /// Where a token is lost to a game: the traps or, if other tokens can free one, those traps
    /// that no roll moves it off.
    pub dead_ends: Spots,
    /// Where the mover can neither end its turn nor get home.
    pub endless_turns: Spots,
    /// Whether a game is stuck only once every token that is not home is on a dead end.
    pub can_be_freed: bool,
    /// The tokens that must get home.
    pub finishers: usize,
}

impl Stuck {
    pub fn find(machine: &Machine, has_extra_rolls: bool) -> Self {
        let rules = &machine.rules;
        let traps = out_of_reach(machine, |played| played.home);
        let can_be_freed = rules.capture && can_be_freed(machine, rules, &traps);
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
        let finishers = rules.finisher_count() as usize;
        Self { traps, dead_ends, endless_turns, can_be_freed, finishers }
    }

    /// Whether any game can be stuck.
    pub fn is_possible(&self) -> bool {
        !self.dead_ends.is_empty() || !self.endless_turns.is_empty()
    }

    /// Judges a game that is not over, whose seat to roll is `mover`. Once true it stays true, so
    /// an engine may ask as seldom as it likes.
    pub fn holds(&self, machine: &Machine, tokens: &[Token], mover: usize) -> bool {
        if tokens
            .get(mover)
            .is_some_and(|&token| token.memory.misses == 0 && self.endless_turns.has(token))
        {
            return true;
        }
        let playing = || tokens.iter().filter(|token| token.square != machine.moves.goal);
        if !self.can_be_freed {
            return tokens.iter().filter(|&&token| !self.dead_ends.has(token)).count()
                < self.finishers;
        }
        // Tokens that were put on one square can still capture, by a roll that comes back to it.
        let can_capture = |token: &Token| {
            token.square != machine.rules.start
                && playing().filter(|other| other.square == token.square).count() > 1
                && machine
                    .can(Token::at_rest(token.square, token.memory.shields), |p| p.landed.is_some())
        };
        playing().all(|&token| self.dead_ends.has(token)) && !playing().any(can_capture)
    }
}

/// Whether a capture can put a token where it can get home.
fn can_be_freed(machine: &Machine, rules: &Rules, traps: &Spots) -> bool {
    let with_any_shields = |square: Square| {
        (0..machine.ranges.shields as u8).map(move |shields| Token::at_rest(square, shields))
    };
    let is_hopeful = |square| !with_any_shields(square).all(|token| traps.has(token));
    if !rules.swap {
        return is_hopeful(rules.start);
    }
    // A swap can put a token wherever another has been.
    let (mut search, mut squares) = (Search::new(machine), rules.starting_squares());
    while !squares.is_empty() && !squares.iter().copied().any(is_hopeful) {
        let starts = squares.into_iter().flat_map(with_any_shields);
        search.run(starts, |_: &Played, _| ControlFlow::Continue(()));
        squares = search.arrivals.iter().map(|arrival| arrival.token.square).collect();
    }
    !squares.is_empty()
}
