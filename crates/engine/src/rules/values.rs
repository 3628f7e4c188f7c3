//! The value of each rule.

use std::sync::Arc;

use crate::board::{Board, Chains, Square};
use crate::dice::{Chance, DiceSet, Roll};

/// The most seats in a game.
pub const MAX_PLAYERS: u32 = 64;
/// The highest limit on the rolls of one turn.
pub(crate) const MAX_AGAIN_LIMIT: u32 = 100;
/// The highest cap on the rolls of one game.
pub(crate) const MAX_ROLL_CAP: u64 = 1_000_000_000_000_000;

/// The most snakes that a token can ignore.
pub(crate) const MAX_SHIELDS: u32 = 9;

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
    #[doc(hidden)]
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

/// What a token that comes to rest does to the others on its square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Capture {
    /// Nothing.
    #[default]
    No,
    /// It sends them to the start square.
    Yes,
    /// It sends them to the square from which it made this roll.
    Swap,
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

/// A value for every rule. Parse it from flags or start from the default;
/// [`Scenario::new`](crate::Scenario::new) judges the combination.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::{End, Rules};
///
/// let mut rules = "--again 1or6 --capture yes".parse::<Rules>()?.with_end(End::Bounce);
/// rules.max_rolls = 500;
/// assert_eq!((rules.players, rules.end.name()), (2, "bounce"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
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
    /// What a move does to the other tokens on its square.
    pub capture: Capture,
    /// What happens when a jump ends where another starts.
    pub chains: Chains,
    /// A game is given up after this many rolls.
    pub max_rolls: u64,
    /// Whether a roll whose jumps leave the token above its landing earns another.
    pub again_on_ladder: bool,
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
            capture: Capture::No,
            chains: Chains::Follow,
            max_rolls: 1_000_000,
            again_on_ladder: false,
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
    #[doc(hidden)]
    pub fn starting_squares(&self) -> Vec<Square> {
        let seats = self.players.min(MAX_PLAYERS) as usize;
        self.positions.clone().unwrap_or_else(|| vec![self.start; seats])
    }

    /// Whether a token can move another.
    pub(crate) fn has_capture(&self) -> bool {
        self.capture != Capture::No
    }

    /// How many tokens must get home.
    #[doc(hidden)]
    pub fn finisher_count(&self) -> u32 {
        match self.finishers {
            Finishers::Count(count) => count,
            Finishers::AllButOne => self.players.saturating_sub(1).max(1),
            Finishers::All => self.players,
        }
    }

    /// The shields with which a seat begins, by its index.
    pub(crate) fn shields_of(&self, seat: usize) -> u8 {
        self.shields.get(seat).or(self.shields.first()).map_or(0, |&shields| shields as u8)
    }

    /// The dice, and then the other dice.
    pub(crate) fn dice_sets(&self) -> impl Iterator<Item = &DiceSet> {
        std::iter::once(&self.dice).chain(&self.other_dice)
    }

    /// The highest total of either set of dice.
    #[doc(hidden)]
    pub fn max_total(&self) -> u32 {
        self.dice_sets().map(DiceSet::max_total).fold(0, u32::max)
    }

    /// Whether a turn can have several rolls.
    pub(crate) fn has_extra_rolls(&self, board: &Board) -> bool {
        self.again != Again::None || self.again_on_ladder || !board.layout().roll_again.is_empty()
    }

    /// Whether a roll of these dice earns another, by the dice alone.
    #[inline(always)]
    pub(crate) fn earns(&self, dice: &DiceSet, roll: Roll) -> bool {
        match &self.again {
            Again::None => false,
            Again::Totals(totals) => totals.contains(&roll.total),
            Again::Max => roll.total == dice.max_total(),
            Again::Doubles => roll.alike && dice.count() > 1,
        }
    }

    /// The end rule's landing for each surplus from 1 that the dice could make.
    pub(crate) fn overshoots(&self, board: &Board) -> impl Iterator<Item = Option<Square>> {
        // A token rolls from the last square only if that is not the goal.
        let (last, surpluses) =
            (board.size(), 1..self.max_total() + u32::from(board.goal() < board.size()));
        surpluses.map(move |surplus| self.end.landing(last, surplus))
    }
}

/// Gives the rules a player for each of their `positions`, if they have any. That is what positions
/// mean wherever the players are not given too.
pub fn seat_a_player_at_each_position(rules: &mut Rules) {
    if let Some(squares) = &rules.positions {
        rules.players = squares.len() as u32;
    }
}

/// A strategy for rolls that pass the last square. It is compiled into the move tables that
/// every engine reads, so your own rule works everywhere.
///
/// ```
/// # use ladders_engine as ladders;
/// use ladders::{EndRule, Square};
///
/// /// A roll that is too high costs ten squares.
/// struct Setback;
/// impl EndRule for Setback {
///     fn name(&self) -> &str {
///         "setback"
///     }
///     fn landing(&self, last: Square, _surplus: u32) -> Option<Square> {
///         Some(last.saturating_sub(10).max(1))
///     }
/// }
/// let rules = ladders::Rules::default().with_end(Setback);
/// ```
pub trait EndRule: Send + Sync {
    /// What results call this rule.
    fn name(&self) -> &str;

    /// Where a roll that passes `last` by `surplus` (1 or more) lands, from 1 to `last`, or `None`
    /// to refuse it. Any answer but `last` counts as a stall. The same question must always get
    /// the same answer.
    fn landing(&self, last: Square, surplus: u32) -> Option<Square>;

    /// Whether such a landing takes the jump on its square, as by default it does.
    fn takes_jump(&self) -> bool {
        true
    }
}

/// The built-in end rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum End {
    /// The roll is refused.
    #[default]
    Exact,
    /// The roll lands on the last square.
    Finish,
    /// The token walks the surplus back, never below square 1.
    Bounce,
    /// The surplus carries on from square 1.
    Wrap,
    /// A bounce that takes no jump.
    SafeBounce,
}

impl EndRule for End {
    fn name(&self) -> &str {
        match self {
            Self::Exact => "exact",
            Self::Finish => "finish",
            Self::Bounce => "bounce",
            Self::Wrap => "wrap",
            Self::SafeBounce => "safe-bounce",
        }
    }

    fn landing(&self, last: Square, surplus: u32) -> Option<Square> {
        match self {
            Self::Exact => None,
            Self::Finish => Some(last),
            Self::Bounce | Self::SafeBounce => Some(last.saturating_sub(surplus).max(1)),
            Self::Wrap => Some(surplus.saturating_sub(1).checked_rem(last)? + 1),
        }
    }

    fn takes_jump(&self) -> bool {
        *self != Self::SafeBounce
    }
}

impl std::fmt::Debug for dyn EndRule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
