//! The rules of a game, apart from its board.

mod end;
mod rule;
mod spelling;
mod table;

use std::sync::Arc;

pub use end::{End, EndRule};
pub use rule::RuleError;
pub use table::Rule;

use crate::board::{Board, Chains, Square};
use crate::dice::{Chance, DiceSet, Roll};

/// The most seats in a game.
pub const MAX_PLAYERS: u32 = 64;
/// The highest limit on the rolls of one turn.
pub const MAX_AGAIN_LIMIT: u32 = 100;
/// The highest cap on the rolls of one game.
pub const MAX_ROLL_CAP: u64 = 1_000_000_000_000_000;

/// The most snakes that a token can ignore.
pub const MAX_SHIELDS: u32 = 9;

/// The rolls that earn another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Again {
    /// No roll does.
    #[default]
    None,
    /// These totals.
    Totals(Vec<u32>),
    /// The highest total of the dice.
    Max,
    /// All dice alike; needs two dice or more.
    Doubles,
}

/// What happens when a turn's last allowed roll is one that earns another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Penalty {
    /// It is played as usual.
    #[default]
    None,
    /// It is not played, and the token stays.
    Void,
    /// It is not played, and the token returns to where the turn began.
    Undo,
    /// It is not played, and the token returns to the start square.
    Home,
    /// It is not played, the token stays, and the seat misses its next turn.
    Miss,
}

/// Where a penalty puts the token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setback {
    /// It stays where it is.
    None,
    /// Where its turn began.
    ToOrigin,
    /// On the start square.
    ToStart,
}

/// All that a penalty does. The engines ask these, and never which penalty it is.
impl Penalty {
    /// Where it puts the token.
    pub fn setback(self) -> Setback {
        match self {
            Self::None | Self::Void | Self::Miss => Setback::None,
            Self::Undo => Setback::ToOrigin,
            Self::Home => Setback::ToStart,
        }
    }

    /// The turns that it makes the seat miss.
    pub(crate) fn missed_turns(self) -> u8 {
        match self {
            Self::None | Self::Void | Self::Undo | Self::Home => 0,
            Self::Miss => 1,
        }
    }
}

/// The rolls that take a token off square 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Enter {
    /// Every roll: there is no entry rule.
    #[default]
    Any,
    /// These totals.
    Totals(Vec<u32>),
}

/// How far the entering roll moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum EnterMove {
    /// Its total.
    #[default]
    Roll,
    /// To square 1.
    One,
}

/// How many tokens must be on the goal for the game to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Finishers {
    /// This many.
    Count(u32),
    /// All but one, and at least one.
    AllButOne,
    /// All of them.
    All,
}

impl Finishers {
    /// The number of tokens, in a game of so many players.
    pub fn count(self, players: u32) -> u32 {
        match self {
            Self::Count(count) => count,
            Self::AllButOne => players.saturating_sub(1).max(1),
            Self::All => players,
        }
    }
}

/// A value for every rule. Start from the default, and set fields or [spellings](Rules::set);
/// [`Setup::new`](crate::Setup::new) judges the combination.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::{End, Rule, Rules};
///
/// let mut rules = Rules::default().with_players(4).with_end(End::Bounce);
/// rules.capture = true;
/// rules.set(Rule::Again, "1or6")?;
/// assert_eq!(rules.get(Rule::End), "bounce");
/// # Ok::<(), ladders::RuleError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rules {
    /// The number of seats.
    pub players: u32,
    /// The start square, 0 or 1.
    pub start: Square,
    /// Where each seat begins, if not on the start square.
    pub positions: Option<Vec<Square>>,
    /// The dice.
    pub dice: DiceSet,
    /// What becomes of a roll that passes the last square.
    pub end: Arc<dyn EndRule>,
    /// The rolls that earn another.
    pub again: Again,
    /// Whether a refused roll still earns another.
    pub again_on_stay: bool,
    /// The most rolls in one turn.
    pub again_limit: Option<u32>,
    /// The penalty for reaching that limit.
    pub again_penalty: Penalty,
    /// The rolls that take a token off square 0.
    pub enter: Enter,
    /// How far the entering roll moves.
    pub enter_move: EnterMove,
    /// Whether a move sends the other tokens on its square back to the start.
    pub capture: bool,
    /// What happens when a jump ends where another starts.
    pub chains: Chains,
    /// A game is given up after this many rolls.
    pub max_rolls: u64,
    /// Whether a roll whose jumps leave the token above its landing earns another.
    pub again_on_ladder: bool,
    /// With `capture`: whether the other tokens go to where the mover came from instead.
    pub swap: bool,
    /// How many tokens must get home.
    pub finishers: Finishers,
    /// A second set of dice.
    pub other_dice: Option<DiceSet>,
    /// The lowest square on which a token rolls them; none for best play.
    pub other_dice_from: Option<Square>,
    /// The chance that a landing on a ladder takes it.
    pub ladder_chance: Chance,
    /// The same for a snake.
    pub snake_chance: Chance,
    /// How many snakes a token ignores: one value for all seats, or one for each.
    pub shields: Vec<u32>,
}

impl Default for Rules {
    /// Two players, one d6, an exact roll to win, and no house rule.
    fn default() -> Self {
        Self {
            players: 2,
            start: 0,
            positions: None,
            dice: DiceSet::default(),
            end: Arc::new(End::Exact),
            again: Again::None,
            again_on_stay: true,
            again_limit: None,
            again_penalty: Penalty::None,
            enter: Enter::Any,
            enter_move: EnterMove::Roll,
            capture: false,
            chains: Chains::Follow,
            max_rolls: 1_000_000,
            again_on_ladder: false,
            swap: false,
            finishers: Finishers::Count(1),
            other_dice: None,
            other_dice_from: None,
            ladder_chance: Chance::ALWAYS,
            snake_chance: Chance::ALWAYS,
            shields: vec![0],
        }
    }
}

impl Rules {
    /// The same rules for another number of players.
    pub fn with_players(mut self, players: u32) -> Self {
        self.players = players;
        self
    }

    /// The same rules with other dice.
    pub fn with_dice(mut self, dice: DiceSet) -> Self {
        self.dice = dice;
        self
    }

    /// The same rules with another end rule, built in or your own.
    pub fn with_end(mut self, end: impl EndRule + 'static) -> Self {
        self.end = Arc::new(end);
        self
    }

    /// Where each seat's token begins.
    pub fn starting_squares(&self) -> Vec<Square> {
        let seats = self.players.min(MAX_PLAYERS) as usize;
        self.positions.clone().unwrap_or_else(|| vec![self.start; seats])
    }

    /// How many tokens must get home.
    pub fn finisher_count(&self) -> u32 {
        self.finishers.count(self.players)
    }

    /// The shields with which a seat begins, by its index.
    pub fn shields_of(&self, seat: usize) -> u8 {
        self.shields.get(seat).or(self.shields.first()).map_or(0, |&shields| shields as u8)
    }

    /// The dice, and then the other dice.
    pub fn dice_sets(&self) -> impl Iterator<Item = &DiceSet> {
        std::iter::once(&self.dice).chain(&self.other_dice)
    }

    /// The highest total of either set of dice.
    pub fn max_total(&self) -> u32 {
        self.dice_sets().map(DiceSet::max_total).fold(0, u32::max)
    }

    /// Whether a turn can have several rolls.
    pub fn has_extra_rolls(&self, board: &Board) -> bool {
        self.again != Again::None || self.again_on_ladder || !board.layout().roll_again.is_empty()
    }

    /// Whether a roll of these dice earns another, by the dice alone.
    #[inline]
    pub fn earns(&self, dice: &DiceSet, roll: Roll) -> bool {
        match &self.again {
            Again::None => false,
            Again::Totals(totals) => totals.contains(&roll.total),
            Again::Max => roll.total == dice.max_total(),
            Again::Doubles => roll.alike && dice.count() > 1,
        }
    }

    /// The end rule's landing for each surplus from 1 that the dice could make.
    pub fn overshoots(&self, board: &Board) -> impl Iterator<Item = Option<Square>> {
        // A token rolls from the last square only if that is not the goal.
        let (last, surpluses) =
            (board.size(), 1..self.max_total() + u32::from(board.goal() < board.size()));
        surpluses.map(move |surplus| self.end.landing(last, surplus))
    }
}
