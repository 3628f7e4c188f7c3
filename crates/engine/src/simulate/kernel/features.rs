//! The bits that steer the loop over rows: the *features* that a scenario needs of it, and the flags
//! in its tables.

pub(super) type Features = u32;

/// Every target is below 128, and `rest` can be read with no loop.
pub(super) const SMALL: Features = 1;
/// The targets above some number stall.
pub(super) const STALLS: Features = 1 << 1;
/// The rolls that stall are just those that do not move, so `rest` need not say so.
pub(super) const STALLS_STAY: Features = 1 << 2;
/// `rest` says of some targets that the token does not move.
pub(super) const STAYS: Features = 1 << 3;

/// A total can be 0.
pub(super) const ZEROS: Features = 1 << 4;
/// A total can pass 255.
pub(super) const WIDE_TOTALS: Features = 1 << 5;
/// There are two sets of dice.
pub(super) const OTHER_DICE: Features = 1 << 6;
/// A roll from square 0 has a table of its own.
pub(super) const ENTRY: Features = 1 << 7;

/// A turn can have several rolls, so each lane rotates its seats.
pub(super) const EXTRA_ROLLS: Features = 1 << 8;
/// The totals that earn a roll need a table.
pub(super) const EARNING_TABLE: Features = 1 << 9;
/// Dice that are all alike earn a roll.
pub(super) const EARNING_ALIKE: Features = 1 << 10;
/// A refused roll earns nothing.
pub(super) const REFUSAL_ENDS_TURN: Features = 1 << 11;
/// The rolls of a turn are limited.
pub(super) const LIMIT: Features = 1 << 12;
/// The last roll that the limit allows is not played if it would earn another.
pub(super) const PENALTY: Features = 1 << 13;
/// That sends the token to the start.
pub(super) const PENALTY_TO_START: Features = 1 << 14;
/// How the mover began its turn is remembered.
pub(super) const ORIGIN: Features = 1 << 15;

/// A table by target says more than where the token rests.
pub(super) const EFFECTS: Features = 1 << 16;
/// Some jumps work by chance.
pub(super) const CHANCES: Features = 1 << 17;
pub(super) const SHIELDS: Features = 1 << 18;
/// Some squares make a token miss turns.
pub(super) const MISSES: Features = 1 << 19;
/// The game goes on after the first token is home.
pub(super) const FINISHERS: Features = 1 << 20;
/// A turn can pass without a roll. It still takes a row.
pub(super) const SKIPS: Features = MISSES | FINISHERS;

pub(super) const CAPTURE: Features = 1 << 21;
/// A captured token goes to where the mover came from.
pub(super) const SWAP: Features = 1 << 22;

pub(super) const DETAIL: Features = 1 << 23;
/// A token can rest where a jump starts, so detail must count such rests apart.
pub(super) const RESTS_ON_JUMPS: Features = 1 << 24;

/// Whether a turn has ended is noted, for the record of a game that is given up.
pub(super) const MID_TURN: Features = 1 << 25;

/// As well as `SMALL`: the jumps are so few that AVX2 reads them in two layers, not three.
pub(super) const FEW_JUMPS: Features = 1 << 26;
/// There are two players, and the rows to play are whole rounds. A copy that knows this finds each
/// seat's row with no arithmetic, which is a fifth of the instructions of a plain roll on AVX2.
pub(super) const TWO_SEATS: Features = 1 << 27;
/// What a copy may use to be quicker, and no copy needs.
const SHORTCUTS: Features = SMALL | FEW_JUMPS | TWO_SEATS;

/// A copy of the loop always does what is `ON`, asks on each row about what it `MAY`, and has no
/// code for the rest. Says whether that copy can play these features.
#[inline(always)]
pub(super) fn fits<const ON: Features, const MAY: Features>(features: Features) -> bool {
    let optional = SHORTCUTS | if features & DETAIL == 0 { RESTS_ON_JUMPS } else { 0 };
    ON & !(features | STALLS | STAYS) == 0 && features & !(ON | MAY | optional) == 0
}

/// As `MAY`: the copy that plays whatever no other does.
pub(super) const ANY: Features = !SHORTCUTS;

// The bits of `effects`. Those of the rest hold if the jump is taken.
pub(super) const IS_STALL: u32 = 1;
pub(super) const IS_LADDER: u32 = 2;
pub(super) const IS_SNAKE: u32 = 4;
pub(super) const EARNS_ROLL: u32 = 8;
pub(super) const ONE_MISSED_TURN: u32 = 16;
pub(super) const MISSED_TURNS: u32 = 15 * ONE_MISSED_TURN;

// The bits of `dice`.
pub(super) const ROLLS_OTHER_DICE: u32 = 1;
pub(super) const CHOICE_VARIES: u32 = 2;

// The bits of `suspects`, which hold for a token with some number of shields.
pub(super) const IS_DEAD_END: u32 = 1;
pub(super) const TURN_IS_ENDLESS: u32 = 2;
pub(super) const IS_IN_CIRCLE: u32 = 4;
