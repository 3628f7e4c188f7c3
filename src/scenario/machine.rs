//! All that a roll does to one token and its turn. Every engine asks here, and adds only whose
//! turn it is and what a landing does to other tokens.

use super::{Moves, Setup};
use crate::board::Square;
use crate::dice::Roll;
use crate::rules::{Penalty, Rules};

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
    /// The rolls made in this turn, if a limit counts them.
    pub rolls: u8,
    /// Where the turn began, if a penalty can return there.
    pub origin: Option<Square>,
}

impl Token {
    /// A token that begins a turn.
    pub fn on(square: Square) -> Self {
        Self { square, memory: Memory::default() }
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
    pub stall: bool,
    pub penalised: bool,
    /// Whether it earned another roll, which the limit may still refuse.
    pub earned: bool,
    /// Also true of a token that is home.
    pub ends_turn: bool,
    pub home: bool,
}

#[derive(Debug)]
pub(crate) struct Machine {
    pub moves: Moves,
    /// Every roll that the dice can make, in order of total.
    pub rolls: Vec<Roll>,
    rules: Rules,
}

impl Machine {
    pub fn compile(setup: &Setup) -> Self {
        let rules = setup.rules().clone();
        Self { moves: Moves::compile(setup), rolls: rules.dice.rolls(), rules }
    }

    #[inline]
    pub fn play(&self, token: Token, roll: Roll) -> Played {
        let rules = &self.rules;
        let is_last = rules.again_limit == Some(u32::from(token.memory.rolls) + 1);
        if is_last && self.can_draw_penalty(roll) {
            return self.penalise(token);
        }
        let step = self.moves.step(token.square, roll.total);
        let home = step.to == self.moves.last;
        let earned = (rules.earns(roll) && (rules.again_on_stay || !step.refused))
            || step.landed.is_some_and(|landed| self.landing_earns(landed));
        let ends_turn = home || is_last || !earned;

        let mut memory = Memory::default();
        if !ends_turn && rules.again_limit.is_some() {
            memory.rolls = token.memory.rolls + 1;
            memory.origin = (rules.again_penalty == Penalty::Undo).then(|| token.origin());
        }
        let token = Token { square: step.to, memory };
        let (landed, stall) = (step.landed, step.stall);
        Played { token, landed, stall, penalised: false, earned, ends_turn, home }
    }

    /// Whether landing on `square` earns another roll, whatever the dice showed.
    #[inline]
    pub fn landing_earns(&self, square: Square) -> bool {
        self.rules.again_on_ladder && self.moves.rest[square as usize] > square
    }

    fn penalise(&self, token: Token) -> Played {
        let is_sent_home = self.rules.again_penalty == Penalty::Home;
        Played {
            token: Token::on(if is_sent_home { self.rules.start } else { token.origin() }),
            landed: None,
            stall: false,
            penalised: true,
            earned: false,
            ends_turn: true,
            home: false,
        }
    }

    /// All that one roll can do to `token`.
    pub fn plays(&self, token: Token) -> impl Iterator<Item = Played> {
        self.rolls.iter().map(move |&roll| self.play(token, roll))
    }

    /// The rolls that the rules can tell apart. Each also stands for those up to the next.
    pub fn distinct_rolls(&self) -> Vec<Roll> {
        let mut rolls = self.rolls.clone();
        rolls.dedup_by_key(|roll| (roll.total, self.rules.earns(*roll)));
        rolls
    }

    /// The number of values that [`Memory::rolls`] can take.
    pub fn stages(&self) -> u32 {
        self.rules.again_limit.unwrap_or(1)
    }

    /// Whether `roll` is not played if it is the last that a turn allows.
    pub fn can_draw_penalty(&self, roll: Roll) -> bool {
        self.rules.again_penalty != Penalty::None && self.rules.earns(roll)
    }

    /// Whether a penalty can take the mover off the square where it now rests.
    pub fn can_take_back(&self) -> bool {
        matches!(self.rules.again_penalty, Penalty::Undo | Penalty::Home)
    }

    /// The token after a roll, without what cannot change where it gets to; none if it only went
    /// back to where its turn began.
    #[inline]
    pub fn for_search(&self, played: &Played) -> Option<Token> {
        let Token { square, memory } = played.token;
        match self.rules.again_penalty {
            Penalty::None => Some(Token::on(square)),
            Penalty::Undo if played.penalised => None,
            _ => Some(Token { square, memory: Memory { origin: None, ..memory } }),
        }
    }
}
