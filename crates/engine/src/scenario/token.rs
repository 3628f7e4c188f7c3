//! The state of one token, and what a roll made of it.

use crate::board::Square;

/// All that a token's future depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    pub square: Square,
    pub memory: Memory,
}

/// What the rules remember of a token. What they ignore stays at its default, so that tokens with
/// the same future are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory {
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
pub struct Played {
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
pub struct Ranges {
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
