//! All that a roll does to one token and its turn. Every engine asks here, and adds only whose
//! turn it is, what a landing does to other tokens, and when the game ends.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::sync::Arc;

use super::moves::{JumpKind, Moves, Rest};
use crate::board::{Board, Square};
use crate::dice::{Chance, DiceSet, Roll, Throw};
use crate::markov::Number;
use crate::rules::{Capture, Penalty, Rules, Setback};

/// All that a token's future depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Token {
    pub square: Square,
    pub memory: Memory,
}

/// What the rules remember of a token. What they ignore stays at its default, so that tokens with
/// the same future are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Memory {
    pub shields: u8,
    /// The turns that it has still to miss.
    pub misses: u8,
    /// The rolls made in this turn, if a limit counts them.
    pub rolls: u8,
    /// Where the turn began, if a penalty can return there.
    pub origin: Option<Square>,
}

impl Token {
    /// A token that begins a turn with no turn to miss.
    pub fn at_rest(square: Square, shields: u8) -> Self {
        Self { square, memory: Memory { shields, ..Memory::default() } }
    }

    /// Whether it rolls as one that begins a turn does.
    pub fn is_at_rest(self) -> bool {
        self.memory.rolls == 0
    }

    /// Where its turn began, as far as the rules remember.
    pub fn origin(self) -> Square {
        self.memory.origin.unwrap_or(self.square)
    }
}

/// What one roll did.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Played {
    pub token: Token,
    /// The square landed on, before any jump.
    pub landed: Option<Square>,
    /// Whether it took the jump on that square.
    pub jumped: bool,
    pub stall: bool,
    pub penalised: bool,
    /// Whether it earned another roll, which the limit may still refuse.
    pub earned: bool,
    /// Also true of a token that is home.
    pub ends_turn: bool,
    pub home: bool,
}

/// How many values each part of a token's state can take, under a board and rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranges {
    pub squares: u32,
    pub shields: u32,
    pub misses: u32,
    pub rolls: u32,
    /// Whether a token can remember where its turn began.
    pub has_origin: bool,
}

impl Ranges {
    /// The number of tokens between turns.
    pub fn between_turns(&self) -> u64 {
        u64::from(self.squares) * u64::from(self.shields) * u64::from(self.misses)
    }

    /// Numbers a token between turns. Higher numbers are further along in a game, which keeps
    /// elimination sparse.
    pub fn number(&self, Token { square, memory }: Token) -> u64 {
        let spent = u64::from(self.shields - 1 - u32::from(memory.shields));
        (spent * u64::from(self.squares) + u64::from(square)) * u64::from(self.misses)
            + u64::from(memory.misses)
    }

    #[inline]
    pub fn numbered(&self, number: u64) -> Token {
        let (number, misses) = last_digit(number, self.misses);
        let (spent, square) = last_digit(number, self.squares);
        let shields = (u64::from(self.shields) - 1 - spent) as u8;
        Token { square, memory: Memory { shields, misses: misses as u8, ..Memory::default() } }
    }

    /// The number of keys.
    pub fn keys(&self) -> u64 {
        self.between_turns() * u64::from(self.rolls) * u64::from(self.squares_by_origin())
    }

    /// The same for a token in mid-turn, which sorts by where its turn began.
    #[inline]
    pub fn key(&self, token: Token) -> u64 {
        let began = self.number(Token { square: token.origin(), ..token });
        let stage = began * u64::from(self.rolls) + u64::from(token.memory.rolls);
        if self.has_origin {
            stage * u64::from(self.squares) + u64::from(token.square)
        } else {
            stage
        }
    }

    #[inline]
    pub fn unpack(&self, key: u64) -> Token {
        let (stage, square) = last_digit(key, self.squares_by_origin());
        let (began, rolls) = last_digit(stage, self.rolls);
        let began = self.numbered(began);
        let square = if self.has_origin { square } else { began.square };
        let origin = (began.square != square).then_some(began.square);
        Token { square, memory: Memory { rolls: rolls as u8, origin, ..began.memory } }
    }

    fn squares_by_origin(&self) -> u32 {
        if self.has_origin { self.squares } else { 1 }
    }
}

/// What comes before the last digit, and that digit. Most bases are 1, and division is slow.
#[inline]
fn last_digit(number: u64, base: u32) -> (u64, u32) {
    match u64::from(base) {
        base if number < base => (0, number as u32),
        ..=1 => (number, 0),
        base => (number / base, (number % base) as u32),
    }
}

/// The states in which a token rolls the other dice.
#[derive(Debug, Default)]
pub(crate) struct DiceChoice {
    /// Empty if there are no other dice.
    pub by_square: Vec<bool>,
    /// The tokens that choose otherwise than their square says.
    pub exceptions: HashSet<Token>,
}

/// One of the sets of dice: `--dice` is number 0, and `--other-dice` number 1.
#[derive(Debug)]
pub(crate) struct Set {
    pub dice: DiceSet,
    /// Every roll that it can make, in order of total.
    pub rolls: Vec<Roll>,
    /// Those that the rules can tell apart. Each also stands for the rolls up to the next.
    pub distinct: Vec<Roll>,
}

#[derive(Debug)]
pub(crate) struct Machine {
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
        let sent_to = match rules.capture {
            Capture::No => return None,
            Capture::Yes => rules.start,
            Capture::Swap => from,
        };
        let is_safe = square == rules.start || played.home;
        if played.landed.is_none() || is_safe { None } else { Some((square, sent_to)) }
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
    #[inline(always)]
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

/// One way for the dice, and for a jump's chance, to fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Branch(NonZeroU32);

/// The jump that chance decided, and whether it was taken.
type Fall = Option<(JumpKind, bool)>;

/// It is one number, as a chain compares those of every state.
impl Branch {
    /// `roll` is the place among the set's distinct rolls.
    #[inline(always)]
    fn new(set: usize, roll: u16, fall: Fall) -> Self {
        let fall = fall.map_or(0, |(kind, taken)| {
            8 | u32::from(kind == JumpKind::Snake) << 2 | u32::from(taken) << 1
        });
        Self(NonZeroU32::MIN | fall | (set as u32) << 8 | u32::from(roll) << 16)
    }

    #[inline(always)]
    fn parts(self) -> (usize, usize, Fall) {
        let bits = self.0.get() as usize;
        let kind = if bits & 4 == 0 { JumpKind::Ladder } else { JumpKind::Snake };
        (bits >> 8 & 0xff, bits >> 16, (bits & 8 != 0).then_some((kind, bits & 2 != 0)))
    }
}

impl Machine {
    /// A roll with each way in which its chance can fall.
    #[inline(always)]
    pub fn throws(&self, set: usize, token: Token, roll: Roll) -> impl Iterator<Item = Throw> {
        let falls = 1 + u8::from(self.jump_by_chance(set, token, roll).is_some());
        (0..falls).map(move |fall| Throw::new(roll, fall == 0))
    }

    /// Plays every branch of a roll of one set, in order of total.
    #[inline]
    pub fn branches(&self, set: usize, token: Token, mut visit: impl FnMut(Branch, Played)) {
        for (&roll, place) in self.sets[set].distinct.iter().zip(0..) {
            let kind = self.jump_by_chance(set, token, roll);
            for throw in self.throws(set, token, roll) {
                let fall = kind.map(|kind| (kind, throw.takes_jump));
                visit(Branch::new(set, place, fall), self.play_set(set, token, throw));
            }
        }
    }

    /// Plays one of them again.
    #[inline]
    pub fn play_branch(&self, token: Token, branch: Branch) -> Played {
        let (set, roll, fall) = branch.parts();
        let throw = Throw::new(self.sets[set].distinct[roll], fall.is_none_or(|(_, taken)| taken));
        self.play_set(set, token, throw)
    }

    /// Whether any branch of the roll that `token` makes passes `test`.
    pub fn can(&self, token: Token, test: impl Fn(&Played) -> bool) -> bool {
        let mut found = false;
        self.branches(self.dice(token), token, |_, played| found |= test(&played));
        found
    }

    /// The chance of any branch, in the numbers that `ratio` makes of two whole ones.
    pub fn weigher<T: Number>(&self, ratio: impl Fn(u64, u64) -> T) -> impl Fn(Branch) -> T {
        let weigh_set = |set: &Set| {
            let (whole, mut weights) =
                (set.dice.total_weight(), vec![T::zero(); set.distinct.len()]);
            for (roll, weight) in set.dice.weigh_rolls(|weight| ratio(weight, whole)) {
                let after = set
                    .distinct
                    .partition_point(|r| (r.total, r.alike) <= (roll.total, roll.alike));
                weights[after - 1] += weight;
            }
            weights
        };
        let sets: Vec<Vec<T>> = self.sets.iter().map(weigh_set).collect();
        move |branch| {
            let (set, roll, fall) = branch.parts();
            let of_roll = sets[set][roll].clone();
            let Some((kind, taken)) = fall else { return of_roll };
            let (part, whole) = (self.chance(kind).numerator(), self.chance(kind).denominator());
            of_roll * &ratio(if taken { part } else { whole - part }, whole)
        }
    }
}
