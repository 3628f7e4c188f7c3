//! Rules by name, with values as text: the one spelling that flags, columns and files share. Each
//! rule has an entry with its flag, help, conflicts and when it has no effect.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use super::values::{
    Again, Capture, End, Enter, EnterMove, Finishers, MAX_AGAIN_LIMIT, MAX_PLAYERS, MAX_ROLL_CAP,
    MAX_SHIELDS, Penalty, Rules, seat_a_player_at_each_position,
};
use crate::board::{Board, Chains, MAX_SQUARES};
use crate::dice::{Chance, DiceSet, MAX_TOTAL};
use crate::text::{did_you_mean, excerpt, parse_count};

macro_rules! declare_rules {
    ($($rule:ident => $spec:ident,)*) => {
        /// Names one field of [`Rules`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs, reason = "the fields of `Rules` explain them")]
        pub enum Rule {
            $($rule,)*
        }

        impl Rule {
            /// Every rule, in the order of the result columns.
            pub const ALL: &[Self] = &[$(Self::$rule,)*];

            /// The rule's entry in the table.
            pub fn spec(self) -> &'static Spec {
                match self {
                    $(Self::$rule => &$spec,)*
                }
            }
        }
    };
}

// A new rule goes last. Rules are judged and reset in this order.
declare_rules! {
    Players => PLAYERS,
    Start => START,
    Positions => POSITIONS,
    Dice => DICE,
    End => END,
    Again => AGAIN,
    AgainOnStay => AGAIN_ON_STAY,
    AgainLimit => AGAIN_LIMIT,
    AgainPenalty => AGAIN_PENALTY,
    Enter => ENTER,
    EnterMove => ENTER_MOVE,
    Capture => CAPTURE,
    Chains => CHAINS,
    MaxRolls => MAX_ROLLS,
    AgainOnLadder => AGAIN_ON_LADDER,
    Finishers => FINISHERS,
    OtherDice => OTHER_DICE,
    OtherDiceFrom => OTHER_DICE_FROM,
    LadderChance => LADDER_CHANCE,
    SnakeChance => SNAKE_CHANCE,
    Shields => SHIELDS,
}

/// All that is known of a rule apart from what it does in a game.
pub struct Spec {
    flag: &'static str,
    /// What help calls its value.
    pub placeholder: &'static str,
    /// Its line of help.
    pub help: &'static str,
    /// Where `--help` lists it. `-h` has only the [common](Self::is_common) ones.
    pub heading: &'static str,
    /// Values for a shell to offer.
    pub offered: &'static [&'static str],
    /// Whether its column holds whole numbers, not text.
    pub is_count: bool,
    /// Takes text in lower case, and fails with what the rule takes.
    read: fn(&mut Rules, &str) -> Result<(), String>,
    write: fn(&Rules) -> String,
    /// What its value needs, if the board or the rules lack that.
    pub conflict: fn(&Rules, &Board) -> Option<String>,
    /// Why it has no effect, if it has none.
    pub(crate) no_effect: fn(&Rules, &Board) -> Option<&'static str>,
}

const COMMON: &str = "Rules";
const OF_THE_START: &str = "Rules of the start";
const OF_EXTRA_ROLLS: &str = "Rules of extra rolls";
const OF_JUMPS: &str = "Rules of snakes and ladders";
const OF_THE_END: &str = "Rules of the end";

impl Spec {
    /// Whether most users need it.
    pub fn is_common(&self) -> bool {
        self.heading == COMMON
    }
}

impl Rule {
    /// The rule's flag without its dashes, such as `again-limit`.
    pub fn flag(self) -> &'static str {
        self.spec().flag
    }

    /// The rule's column in result files, such as `again_limit`.
    pub fn column(self) -> String {
        self.flag().replace('-', "_")
    }

    /// Its value when it is not given, as its flag would give it.
    pub fn default_value(self) -> &'static str {
        static VALUES: LazyLock<Vec<String>> =
            LazyLock::new(|| Rule::ALL.iter().map(|&rule| Rules::default().get(rule)).collect());
        &VALUES[self as usize]
    }
}

/// A stored run names a rule as its column does.
impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.column())
    }
}

impl<'de> serde::Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let column = String::deserialize(deserializer)?;
        let flag = column.replace('_', "-");
        let rule = Self::ALL.iter().copied().find(|rule| rule.flag() == flag);
        rule.ok_or_else(|| serde::de::Error::custom(format!("there is no rule {column:?}")))
    }
}

/// A value that a rule cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    /// The rule has no such value.
    #[error("--{} {value:?}: {advice}", rule.flag())]
    Value {
        /// The rule.
        rule: Rule,
        /// The start of what was given.
        value: String,
        /// What the rule takes.
        advice: String,
    },
    /// A word is not a rule's flag, or lacks a value.
    #[error("{0:?} is not a rule's flag followed by its value, such as --players 4")]
    Flag(String),
}

impl Rules {
    /// Sets a rule from its flag's value, in any letter case.
    #[doc(hidden)]
    pub fn set(&mut self, rule: Rule, value: &str) -> Result<(), RuleError> {
        (rule.spec().read)(self, &value.trim().to_ascii_lowercase())
            .map_err(|advice| RuleError::Value { rule, value: excerpt(value), advice })
    }

    /// A rule's value, as its flag would give it.
    #[doc(hidden)]
    pub fn get(&self, rule: Rule) -> String {
        (rule.spec().write)(self)
    }

    /// Puts a rule back to its default, and gives its value if that was another.
    pub(crate) fn reset(&mut self, rule: Rule) -> Option<String> {
        let value = Some(self.get(rule)).filter(|value| value != rule.default_value())?;
        self.set(rule, rule.default_value()).ok().and(Some(value))
    }
}

impl FromStr for Rules {
    type Err = RuleError;

    /// Reads flags as the command line has them, such as `--players 4 --end bounce`.
    /// `--positions` sets the players if they are not given.
    fn from_str(flags: &str) -> Result<Self, RuleError> {
        let mut rules = Self::default();
        let mut players_given = false;
        let mut words = flags.split_whitespace();
        while let Some(flag) = words.next() {
            let rule = Rule::ALL.iter().find(|rule| flag.strip_prefix("--") == Some(rule.flag()));
            let (&rule, value) = rule.zip(words.next()).ok_or(RuleError::Flag(flag.into()))?;
            rules.set(rule, value)?;
            players_given |= rule == Rule::Players;
        }
        if !players_given {
            seat_a_player_at_each_position(&mut rules);
        }
        Ok(rules)
    }
}

/// The parts that most entries leave out.
const USUAL: Spec = Spec {
    flag: "",
    placeholder: "",
    help: "",
    heading: COMMON,
    offered: &[],
    is_count: false,
    read: |_, _| Ok(()),
    write: |_| String::new(),
    conflict: |_, _| None,
    no_effect: |_, _| None,
};

const SWITCHES: Words<bool> = &[("yes", true), ("no", false), ("true", true), ("false", false)];

const PLAYERS: Spec = Spec {
    flag: "players",
    placeholder: "N",
    help: "Seats, 1 to 64",
    is_count: true,
    read: |rules, text| number(text, 1..=MAX_PLAYERS).map(|players| rules.players = players),
    write: |rules| rules.players.to_string(),
    conflict: |rules, _| {
        let fits = (1..=MAX_PLAYERS).contains(&rules.players);
        (!fits).then(|| format!("a game has 1 to {MAX_PLAYERS} players"))
    },
    ..USUAL
};

const START: Spec = Spec {
    flag: "start",
    placeholder: "SQUARE",
    help: "The start square, 0 or 1",
    heading: OF_THE_START,
    offered: &["0", "1"],
    is_count: true,
    read: |rules, text| number(text, 0..=1).map(|square| rules.start = square),
    write: |rules| rules.start.to_string(),
    conflict: |rules, _| (rules.start > 1).then(|| "the start square is 0 or 1".into()),
    ..USUAL
};

const POSITIONS: Spec = Spec {
    flag: "positions",
    placeholder: "SQUARES",
    help: "Where each seat begins, such as 0:7",
    heading: OF_THE_START,
    read: |rules, text| {
        let advice =
            format!("give start, or one square a seat for up to {MAX_PLAYERS} seats, such as 0:7");
        let squares = (text != "start").then(|| per_seat(text, MAX_SQUARES).ok_or(advice));
        squares.transpose().map(|squares| rules.positions = squares)
    },
    write: |rules| rules.positions.as_ref().map_or("start".into(), |squares| join(squares, ":")),
    conflict: |rules, board| {
        let (squares, size) = (rules.positions.as_ref()?, board.size());
        if squares.len() != rules.players as usize {
            return Some(format!("give one square for each player, {} in all", rules.players));
        }
        let fit = squares.iter().all(|&square| square <= size && square != board.goal());
        (!fit).then(|| format!("give squares from 0 to {size}, but not the goal, {}", board.goal()))
    },
    ..USUAL
};

const DICE: Spec = Spec {
    flag: "dice",
    placeholder: "DICE",
    help: "Such as d20, 2d6, faces:1:1:2:3 or weights:1:1:2.5",
    offered: &["d4", "d6", "d8", "d20", "2d6"],
    read: |rules, text| parsed(text).map(|dice| rules.dice = dice),
    write: |rules| rules.dice.to_string(),
    ..USUAL
};

const ENDS: Words<End> = &[
    ("exact", End::Exact),
    ("finish", End::Finish),
    ("bounce", End::Bounce),
    ("wrap", End::Wrap),
    ("safe-bounce", End::SafeBounce),
    ("stay", End::Exact),
    ("forfeit", End::Exact),
    ("overshoot", End::Finish),
    ("nearest", End::Finish),
];
const END: Spec = Spec {
    flag: "end",
    placeholder: "RULE",
    help: "A roll past the last square: exact, finish, bounce, wrap or safe-bounce",
    offered: &["exact", "finish", "bounce", "wrap", "safe-bounce"],
    read: |rules, text| word(text, ENDS).map(|end| rules.end = Arc::new(end)),
    write: |rules| rules.end.name().into(),
    conflict: |rules, board| {
        let size = board.size();
        let fit = rules.overshoots(board).flatten().all(|square| (1..=size).contains(&square));
        (!fit).then(|| format!("an end rule must land on a square from 1 to {size}"))
    },
    ..USUAL
};

const AGAINS: Words<Again> =
    &[("none", Again::None), ("max", Again::Max), ("doubles", Again::Doubles)];
const AGAIN: Spec = Spec {
    flag: "again",
    placeholder: "ROLLS",
    help: "Rolls that earn another: 6, 1or6, max or doubles",
    offered: &["none", "6", "1or6", "max", "doubles"],
    read: |rules, text| word_or_totals(text, AGAINS, Again::Totals).map(|a| rules.again = a),
    write: |rules| match &rules.again {
        Again::Totals(totals) => join(totals, "or"),
        again => spell(again, AGAINS),
    },
    conflict: |rules, _| {
        let lacks_dice =
            rules.again == Again::Doubles && rules.dice_sets().all(|dice| dice.count() < 2);
        lacks_dice.then(|| "doubles need two dice or more, such as --dice 2d6".into())
    },
    no_effect: |rules, _| {
        let earns = |dice: &DiceSet| dice.rolls().into_iter().any(|roll| rules.earns(dice, roll));
        let never_earns = matches!(rules.again, Again::Totals(_)) && !rules.dice_sets().any(earns);
        never_earns.then_some("when the dice cannot make it")
    },
    ..USUAL
};

fn without_again(rules: &Rules, _: &Board) -> Option<&'static str> {
    (rules.again == Again::None).then_some("without --again")
}

const AGAIN_ON_STAY: Spec = Spec {
    flag: "again-on-stay",
    placeholder: "YES|NO",
    help: "Whether a refused roll still earns another",
    heading: OF_EXTRA_ROLLS,
    offered: &["yes", "no"],
    read: |rules, text| word(text, SWITCHES).map(|is_on| rules.again_on_stay = is_on),
    write: |rules| spell(&rules.again_on_stay, SWITCHES),
    no_effect: |rules, board| {
        let refuses =
            rules.enter != Enter::Any || rules.overshoots(board).any(|landing| landing.is_none());
        without_again(rules, board).or((!refuses).then_some("when no roll is refused"))
    },
    ..USUAL
};

const AGAIN_LIMIT: Spec = Spec {
    flag: "again-limit",
    placeholder: "N",
    help: "The most rolls in a turn, 1 to 100",
    heading: OF_EXTRA_ROLLS,
    read: |rules, text| {
        let limit = (text != "none").then(|| number(text, 1..=MAX_AGAIN_LIMIT)).transpose();
        limit.map(|limit| rules.again_limit = limit).map_err(|advice| advice + ", or none")
    },
    write: |rules| rules.again_limit.map_or("none".into(), |limit| limit.to_string()),
    conflict: |rules, _| {
        let fits = (1..=MAX_AGAIN_LIMIT).contains(&rules.again_limit?);
        (!fits).then(|| format!("the limit is 1 to {MAX_AGAIN_LIMIT} rolls"))
    },
    no_effect: |rules, board| {
        let ladders_earn = rules.again_on_ladder && without_ladders(rules, board).is_none();
        let landings_earn = ladders_earn || !board.layout().roll_again.is_empty();
        without_again(rules, board).filter(|_| !landings_earn)
    },
    ..USUAL
};

const PENALTIES: Words<Penalty> = &[
    ("none", Penalty::None),
    ("void", Penalty::Void),
    ("undo", Penalty::Undo),
    ("home", Penalty::Home),
    ("miss", Penalty::Miss),
];
const AGAIN_PENALTY: Spec = Spec {
    flag: "again-penalty",
    placeholder: "KIND",
    help: "For earning a roll at the limit: void, undo, home or miss",
    heading: OF_EXTRA_ROLLS,
    offered: &["none", "void", "undo", "home", "miss"],
    read: |rules, text| word(text, PENALTIES).map(|penalty| rules.again_penalty = penalty),
    write: |rules| spell(&rules.again_penalty, PENALTIES),
    conflict: |rules, _| {
        let lacks_limit = rules.again_penalty != Penalty::None && rules.again_limit.is_none();
        lacks_limit.then(|| "a penalty needs a limit, such as --again-limit 3".into())
    },
    no_effect: without_again,
    ..USUAL
};

const ENTERS: Words<Enter> = &[("any", Enter::Any)];
const ENTER: Spec = Spec {
    flag: "enter",
    placeholder: "ROLLS",
    help: "Rolls that leave square 0, such as 6 or 1or6",
    heading: OF_THE_START,
    offered: &["any", "6", "1or6"],
    read: |rules, text| word_or_totals(text, ENTERS, Enter::Totals).map(|e| rules.enter = e),
    write: |rules| match &rules.enter {
        Enter::Totals(totals) => join(totals, "or"),
        enter => spell(enter, ENTERS),
    },
    conflict: |rules, _| {
        let is_on_board = rules.enter != Enter::Any && rules.start != 0;
        is_on_board.then(|| "an entry roll needs --start 0".into())
    },
    ..USUAL
};

const ENTER_MOVES: Words<EnterMove> = &[("roll", EnterMove::Roll), ("one", EnterMove::One)];
const ENTER_MOVE: Spec = Spec {
    flag: "enter-move",
    placeholder: "MOVE",
    help: "The entering roll moves its total (roll) or to square 1 (one)",
    heading: OF_THE_START,
    offered: &["roll", "one"],
    read: |rules, text| word(text, ENTER_MOVES).map(|how| rules.enter_move = how),
    write: |rules| spell(&rules.enter_move, ENTER_MOVES),
    no_effect: |rules, _| (rules.enter == Enter::Any).then_some("without --enter"),
    ..USUAL
};

const CAPTURES: Words<Capture> = &[
    ("yes", Capture::Yes),
    ("no", Capture::No),
    ("swap", Capture::Swap),
    ("true", Capture::Yes),
    ("false", Capture::No),
];
const CAPTURE: Spec = Spec {
    flag: "capture",
    placeholder: "HOW",
    help: "Landing on a token sends it to the start (yes) or to where the mover was (swap)",
    offered: &["yes", "no", "swap"],
    read: |rules, text| word(text, CAPTURES).map(|how| rules.capture = how),
    write: |rules| spell(&rules.capture, CAPTURES),
    no_effect: |rules, _| (rules.players == 1).then_some("with one player"),
    ..USUAL
};

const POLICIES: Words<Chains> =
    &[("follow", Chains::Follow), ("once", Chains::Once), ("refuse", Chains::Refuse)];
const CHAINS: Spec = Spec {
    flag: "chains",
    placeholder: "POLICY",
    help: "A jump that ends on another: follow, once or refuse",
    heading: OF_JUMPS,
    offered: &["follow", "once", "refuse"],
    read: |rules, text| word(text, POLICIES).map(|policy| rules.chains = policy),
    write: |rules| spell(&rules.chains, POLICIES),
    no_effect: |_, board| (!board.has_chains()).then_some("on a board without chains"),
    ..USUAL
};

const MAX_ROLLS: Spec = Spec {
    flag: "max-rolls",
    placeholder: "N",
    help: "Give a game up after this many rolls",
    heading: OF_THE_END,
    is_count: true,
    read: |rules, text| number(text, 1..=MAX_ROLL_CAP).map(|rolls| rules.max_rolls = rolls),
    write: |rules| rules.max_rolls.to_string(),
    conflict: |rules, _| {
        let fits = (1..=MAX_ROLL_CAP).contains(&rules.max_rolls);
        (!fits).then(|| format!("the cap is 1 to {MAX_ROLL_CAP} rolls"))
    },
    ..USUAL
};

fn without_ladders(_: &Rules, board: &Board) -> Option<&'static str> {
    (!board.jumps().iter().any(|jump| jump.is_ladder())).then_some("on a board without ladders")
}

fn without_snakes(_: &Rules, board: &Board) -> Option<&'static str> {
    board.jumps().iter().all(|jump| jump.is_ladder()).then_some("on a board without snakes")
}

const AGAIN_ON_LADDER: Spec = Spec {
    flag: "again-on-ladder",
    placeholder: "YES|NO",
    help: "Whether climbing a ladder earns another roll",
    heading: OF_EXTRA_ROLLS,
    offered: &["yes", "no"],
    read: |rules, text| word(text, SWITCHES).map(|is_on| rules.again_on_ladder = is_on),
    write: |rules| spell(&rules.again_on_ladder, SWITCHES),
    no_effect: without_ladders,
    ..USUAL
};

const FINISHER_WORDS: Words<Finishers> =
    &[("all-but-one", Finishers::AllButOne), ("all", Finishers::All)];
const FINISHERS: Spec = Spec {
    flag: "finishers",
    placeholder: "N",
    help: "Play on until so many tokens are home: a number, all-but-one or all",
    heading: OF_THE_END,
    offered: &["1", "2", "all-but-one", "all"],
    read: |rules, text| {
        let count = number(text, 1..=MAX_PLAYERS).map(Finishers::Count);
        let finishers = count.or_else(|_| word(text, FINISHER_WORDS));
        finishers
            .map(|finishers| rules.finishers = finishers)
            .map_err(|advice| format!("{advice}, or a number from 1 to {MAX_PLAYERS}"))
    },
    write: |rules| match rules.finishers {
        Finishers::Count(count) => count.to_string(),
        finishers => spell(&finishers, FINISHER_WORDS),
    },
    conflict: |rules, _| {
        let fits = (1..=rules.players).contains(&rules.finisher_count());
        (!fits).then(|| format!("give 1 to {}, the number of players", rules.players))
    },
    no_effect: |rules, _| (rules.finisher_count() == 1).then_some("when that is one token"),
    ..USUAL
};

const OTHER_DICE: Spec = Spec {
    flag: "other-dice",
    placeholder: "DICE",
    help: "A second set of dice, such as one d6 beside --dice 2d6",
    heading: OF_THE_END,
    offered: &["none", "d2", "d4", "d6", "2d6"],
    read: |rules, text| {
        (text != "none").then(|| parsed(text)).transpose().map(|dice| rules.other_dice = dice)
    },
    write: |rules| rules.other_dice.as_ref().map_or("none".into(), DiceSet::to_string),
    no_effect: |rules, _| {
        (rules.other_dice.as_ref() == Some(&rules.dice)).then_some("when they roll as --dice do")
    },
    ..USUAL
};

const OTHER_DICE_FROM: Spec = Spec {
    flag: "other-dice-from",
    placeholder: "SQUARE",
    help: "Roll the other dice from this square up, or where that is the best play",
    heading: OF_THE_END,
    offered: &["best"],
    read: |rules, text| {
        let square = (text != "best").then(|| number(text, 0..=MAX_SQUARES)).transpose();
        square.map(|square| rules.other_dice_from = square).map_err(|advice| advice + ", or best")
    },
    write: |rules| rules.other_dice_from.map_or("best".into(), |square| square.to_string()),
    conflict: |rules, board| {
        let is_past = rules.other_dice.is_some() && rules.other_dice_from? > board.size();
        is_past.then(|| format!("give a square from 0 to {}, or best", board.size()))
    },
    no_effect: |rules, _| rules.other_dice.is_none().then_some("without --other-dice"),
    ..USUAL
};

const LADDER_CHANCE: Spec = Spec {
    flag: "ladder-chance",
    placeholder: "CHANCE",
    help: "The chance that landing on a ladder climbs it, such as 0.5 or 1/3",
    heading: OF_JUMPS,
    read: |rules, text| parsed(text).map(|chance| rules.ladder_chance = chance),
    write: |rules| rules.ladder_chance.to_string(),
    no_effect: without_ladders,
    ..USUAL
};

const SNAKE_CHANCE: Spec = Spec {
    flag: "snake-chance",
    placeholder: "CHANCE",
    help: "The chance that landing on a snake slides down it",
    heading: OF_JUMPS,
    read: |rules, text| parsed(text).map(|chance| rules.snake_chance = chance),
    write: |rules| rules.snake_chance.to_string(),
    no_effect: without_snakes,
    ..USUAL
};

const SHIELDS: Spec = Spec {
    flag: "shields",
    placeholder: "N",
    help: "How many snakes a token ignores, 0 to 9, or for each seat, such as 0:2",
    heading: OF_JUMPS,
    read: |rules, text| {
        let advice = format!("give 0 to {MAX_SHIELDS}, or one such number a seat, as in 0:2");
        per_seat(text, MAX_SHIELDS).map(|shields| rules.shields = shields).ok_or(advice)
    },
    write: |rules| join(&rules.shields, ":"),
    conflict: |rules, _| {
        if ![1, rules.players as usize].contains(&rules.shields.len()) {
            return Some(format!(
                "give one number, or one for each player, {} in all",
                rules.players
            ));
        }
        let fit = rules.shields.iter().all(|&shields| shields <= MAX_SHIELDS);
        (!fit).then(|| format!("a token has 0 to {MAX_SHIELDS} shields"))
    },
    no_effect: |rules, board| {
        let never_bite = rules.snake_chance == Chance::NEVER;
        without_snakes(rules, board).or(never_bite.then_some("with --snake-chance 0"))
    },
    ..USUAL
};

// The kinds of value that rules take, read from text and written back. A reader fails with what it
// takes.

/// The first word for each value is the one that is written.
type Words<T> = &'static [(&'static str, T)];

fn number<T>(text: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: TryFrom<u64> + PartialOrd + Display,
{
    parse_count(text)
        .and_then(|number| T::try_from(number).ok())
        .filter(|number| range.contains(number))
        .ok_or_else(|| format!("give a whole number from {} to {}", range.start(), range.end()))
}

fn parsed<T: FromStr<Err: Display>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: T::Err| error.to_string())
}

/// Numbers from 0 to `most` with colons between them, for as many seats as a game can have.
fn per_seat(text: &str, most: u32) -> Option<Vec<u32>> {
    let numbers: Option<Vec<u32>> = text.split(':').map(|n| number(n, 0..=most).ok()).collect();
    numbers.filter(|numbers| numbers.len() <= MAX_PLAYERS as usize)
}

fn word<T: Clone>(text: &str, words: Words<T>) -> Result<T, String> {
    if let Some((_, value)) = words.iter().find(|(word, _)| *word == text) {
        return Ok(value.clone());
    }
    let names: Vec<&str> = words.iter().map(|(word, _)| *word).collect();
    Err(did_you_mean(text, names.iter().copied(), &format!("it takes {}", names.join(", "))))
}

fn word_or_totals<T: Clone>(
    text: &str,
    words: Words<T>,
    wrap: fn(Vec<u32>) -> T,
) -> Result<T, String> {
    let totals = text.split("or").map(|part| number(part, 0..=MAX_TOTAL).ok());
    match totals.collect::<Option<Vec<u32>>>() {
        Some(mut totals) => {
            totals.sort_unstable();
            totals.dedup();
            Ok(wrap(totals))
        }
        None => word(text, words)
            .map_err(|advice| format!("{advice}, or totals up to {MAX_TOTAL} such as 6 or 1or6")),
    }
}

fn spell<T: PartialEq>(value: &T, words: Words<T>) -> String {
    words.iter().find(|(_, known)| known == value).map_or("", |(word, _)| word).into()
}

fn join(numbers: &[u32], separator: &str) -> String {
    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
}
