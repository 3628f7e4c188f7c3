//! The rules of a game, apart from its board.

mod table;
mod values;

pub use table::{Rule, RuleError, Spec};
pub use values::{
    Again, Capture, End, EndRule, Enter, EnterMove, Finishers, MAX_PLAYERS, Penalty, Rules,
    Setback, seat_a_player_at_each_position,
};
