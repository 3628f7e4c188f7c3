//! All that a roll does to one token and its turn. Every engine asks here, and adds only whose
//! turn it is, what a landing does to other tokens, and when the game ends.

use std::collections::HashSet;
use std::sync::Arc;

use super::moves::{JumpKind, Moves, Rest};
use super::token::{Memory, Played, Ranges, Token};
use crate::board::{Board, Square};
use crate::dice::{Chance, DiceSet, Roll, Throw};
use crate::rules::{Penalty, Rules, Setback};

/// The states in which a token rolls the other dice.
#[derive(Debug, Default)]
pub struct DiceChoice {
    /// Empty if there are no other dice.
    pub by_square: Vec<bool>,
    /// The tokens that choose otherwise than their square says.
    pub exceptions: HashSet<Token>,
}

/// One of the sets of dice: `--dice` is number 0, and `--other-dice` number 1.
#[derive(Debug)]
pub struct Set {
    pub dice: DiceSet,
    /// Every roll that it can make, in order of total.
    pub rolls: Vec<Roll>,
    /// Those that the rules can tell apart. Each also stands for the rolls up to the next.
    pub distinct: Vec<Roll>,
}

#[derive(Debug)]
pub struct Machine {
    pub moves: Moves,
    pub sets: Vec<Set>,
    pub choice: Arc<DiceChoice>,
    pub ranges: Ranges,
    pub(super) rules: Rules,
}

impl Machine {
    pub fn compile(board: &Board, rules: &Rules, choice: Arc<DiceChoice>) -> Self {
        let sets = rules.dice_sets().map(|dice| {
            let (rolls, mut distinct) = (dice.rolls(), dice.rolls());
            distinct.dedup_by_key(|roll| (roll.total, rules.earns(dice, *roll)));
            Set { dice: dice.clone(), rolls, distinct }
        });
        let (moves, ranges) = (Moves::compile(board, rules), Self::ranges(board, rules));
        Self { moves, sets: sets.collect(), choice, ranges, rules: rules.clone() }
    }

    pub fn ranges(board: &Board, rules: &Rules) -> Ranges {
        let misses = board.layout().miss_turns.iter().map(|&(_, turns)| turns);
        Ranges {
            squares: board.size() + 1,
            shields: rules.shields.iter().copied().max().unwrap_or(0) + 1,
            misses: misses.fold(rules.again_penalty.missed_turns().into(), u32::max) + 1,
            rolls: rules.again_limit.unwrap_or(1),
            has_origin: rules.again_penalty.setback() == Setback::ToOrigin,
        }
    }

    /// Each seat's token before the first roll.
    pub fn starting_tokens(&self) -> impl Iterator<Item = Token> {
        let squares = self.rules.starting_squares().into_iter().enumerate();
        squares.map(|(seat, square)| Token::at_rest(square, self.rules.shields_of(seat)))
    }

    /// A token on each square, for each number of shields from 0.
    pub fn tokens_at_rest(&self) -> impl DoubleEndedIterator<Item = Token> + use<> {
        let Ranges { shields, squares, .. } = self.ranges;
        (0..shields as u8)
            .flat_map(move |n| (0..squares).map(move |square| Token::at_rest(square, n)))
    }

    /// A token on this square, for each number of shields from 0.
    pub fn tokens_on(&self, square: Square) -> impl Iterator<Item = Token> + use<> {
        (0..self.ranges.shields as u8).map(move |shields| Token::at_rest(square, shields))
    }

    /// Passes the turns in which the first of `tokens` does not roll, each time moving it to the
    /// end. Some token must not be home.
    pub fn skip_to_next_roll(&self, tokens: &mut [Token]) {
        while let Some(token) = self.skip(tokens[0]) {
            tokens[0] = token;
            tokens.rotate_left(1);
        }
    }

    /// The square on which a roll from `from` captures any other tokens, and where they go.
    #[inline]
    pub fn capture(&self, from: Square, played: &Played) -> Option<(Square, Square)> {
        let (rules, square) = (&self.rules, played.token.square);
        let captures =
            rules.capture && played.landed.is_some() && square != rules.start && !played.home;
        captures.then_some((square, if rules.swap { from } else { rules.start }))
    }

    /// The token after a turn in which it does not roll, if this is one.
    #[inline]
    pub fn skip(&self, mut token: Token) -> Option<Token> {
        if token.square != self.moves.goal {
            token.memory.misses = token.memory.misses.checked_sub(1)?;
        }
        Some(token)
    }

    /// The number of the set that `token` rolls.
    #[inline]
    pub fn dice(&self, token: Token) -> usize {
        let DiceChoice { by_square, exceptions } = &*self.choice;
        let Some(&other) = by_square.get(token.square as usize) else { return 0 };
        usize::from(other != (!exceptions.is_empty() && exceptions.contains(&token)))
    }

    /// The kind of jump that `roll` lands on, if chance decides whether it is taken.
    #[inline(always)]
    pub fn jump_by_chance(&self, set: usize, token: Token, roll: Roll) -> Option<JumpKind> {
        if !self.has_chances() || self.draws_penalty(set, token, roll) {
            return None;
        }
        let kind = self.moves.land(self.moves.target(token.square, roll.total))?.jump?;
        self.chance(kind).is_random().then_some(kind)
    }

    pub fn chance(&self, kind: JumpKind) -> Chance {
        kind.chance(&self.rules)
    }

    pub fn has_chances(&self) -> bool {
        self.rules.ladder_chance.is_random() || self.rules.snake_chance.is_random()
    }

    /// Plays a throw of the dice that `token` rolls. It must have no turn to [skip](Self::skip).
    #[inline]
    pub fn play(&self, token: Token, throw: Throw) -> Played {
        self.play_set(self.dice(token), token, throw)
    }

    /// Inlined, it leaves out what a caller does not read, which halves the time to build a chain.
    #[inline(always)]
    pub fn play_set(&self, set: usize, token: Token, throw: Throw) -> Played {
        let (rules, roll) = (&self.rules, throw.roll);
        if self.draws_penalty(set, token, roll) {
            return self.penalise(token);
        }
        let target = self.moves.target(token.square, roll.total);
        let landing = self.moves.land(target);
        let mut shields = token.memory.shields;
        let mut rest = landing.map_or(Rest::plain(token.square), |landing| landing.rest);
        let mut jumped = false;
        if let Some((square, kind)) = landing.and_then(|l| Some((l.square, l.jump?))) {
            if !throw.takes_jump && self.chance(kind).is_random() {
                rest = Rest::plain(square);
            } else if kind == JumpKind::Snake && shields > 0 {
                (rest, shields) = (Rest::plain(square), shields - 1);
            } else {
                jumped = true;
            }
        }

        let refused = landing.is_none() && roll.total > 0;
        let dice_earn = self.earns(set, roll) && (rules.again_on_stay || !refused);
        let (earned, home) = (dice_earn || rest.earns, rest.square == self.moves.goal);
        let ends_turn = home || rest.misses > 0 || !earned || self.is_last_roll(token);
        // Tokens that are home are all alike.
        let shields = if home { 0 } else { shields };
        let mut memory = Memory { shields, misses: rest.misses, ..Memory::default() };
        if !ends_turn && rules.again_limit.is_some() {
            memory.rolls = token.memory.rolls + 1;
            let can_return = self.ranges.has_origin && token.origin() != rest.square;
            memory.origin = can_return.then(|| token.origin());
        }
        Played {
            token: Token { square: rest.square, memory },
            landed: landing.map(|landing| landing.square),
            jumped,
            stall: self.moves.stalls(target),
            penalised: false,
            earned,
            ends_turn,
            home,
        }
    }

    /// Whether the dice alone say that a roll of this set earns another.
    #[inline]
    pub fn earns(&self, set: usize, roll: Roll) -> bool {
        self.rules.earns(&self.sets[set].dice, roll)
    }

    #[inline]
    fn is_last_roll(&self, token: Token) -> bool {
        self.rules.again_limit == Some(u32::from(token.memory.rolls) + 1)
    }

    #[inline]
    fn draws_penalty(&self, set: usize, token: Token, roll: Roll) -> bool {
        self.rules.again_penalty != Penalty::None
            && self.is_last_roll(token)
            && self.earns(set, roll)
    }

    fn penalise(&self, token: Token) -> Played {
        let penalty = self.rules.again_penalty;
        let square = match penalty.setback() {
            Setback::None => token.square,
            Setback::ToOrigin => token.origin(),
            Setback::ToStart => self.rules.start,
        };
        let mut token = Token::at_rest(square, token.memory.shields);
        token.memory.misses = penalty.missed_turns();
        Played {
            token,
            landed: None,
            jumped: false,
            stall: false,
            penalised: true,
            earned: false,
            ends_turn: true,
            home: false,
        }
    }

    /// Whether a penalty can take the mover off the square where it now rests.
    pub fn can_take_back(&self) -> bool {
        self.rules.again_penalty.setback() != Setback::None
    }

    /// Whether the stage of its turn can change where a token gets to.
    pub fn stage_matters(&self) -> bool {
        self.rules.again_penalty != Penalty::None || !self.choice.exceptions.is_empty()
    }

    /// The token after a roll, without what cannot change where it gets to; none if it only went
    /// back to the state in which its turn began.
    #[inline]
    pub fn for_search(&self, played: &Played) -> Option<Token> {
        let Token { square, mut memory } = played.token;
        memory.misses = 0;
        if !self.stage_matters() {
            memory.rolls = 0;
        }
        if self.ranges.shields == 1 && self.choice.exceptions.is_empty() {
            if played.penalised && self.ranges.has_origin {
                return None;
            }
            memory.origin = None;
        }
        Some(Token { square, memory })
    }
}
