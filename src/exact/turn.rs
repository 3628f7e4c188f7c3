//! What one roll does to the mover, extra rolls and penalties included.

use crate::board::Square;
use crate::dice::Roll;
use crate::rules::Penalty;
use crate::scenario::Scenario;

/// All that the mover's future depends on. What the rules ignore is left out, so that tokens with
/// the same future are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub square: Square,
    /// The rolls made in this turn, if a limit counts them.
    pub rolls: u32,
    /// Where the turn began, if `undo` can return there; otherwise the same as `square`.
    pub origin: Square,
}

pub(crate) struct Played {
    pub token: Token,
    pub landed: Option<Square>,
    pub stall: bool,
    pub penalised: bool,
    /// Also true of a win.
    pub ends_turn: bool,
}

impl Token {
    /// A token that begins a turn.
    pub fn on(square: Square) -> Self {
        Self { square, rolls: 0, origin: square }
    }

    #[inline]
    pub fn play(self, scenario: &Scenario, roll: Roll) -> Played {
        let rules = scenario.rules();
        let earns = scenario.earns(roll);
        let is_last = rules.again_limit == Some(self.rolls + 1);
        if earns && is_last && rules.again_penalty != Penalty::None {
            let home = rules.again_penalty == Penalty::Home;
            let token = Self::on(if home { rules.start } else { self.origin });
            return Played { token, landed: None, stall: false, penalised: true, ends_turn: true };
        }
        let step = scenario.step(self.square, roll.total);
        let goes_on = earns
            && !is_last
            && (rules.again_on_stay || !step.refused)
            && step.to != scenario.board().size();
        let mut token = Self::on(step.to);
        if goes_on && rules.again_limit.is_some() {
            token.rolls = self.rolls + 1;
            if rules.again_penalty == Penalty::Undo {
                token.origin = self.origin;
            }
        }
        Played {
            token,
            landed: step.landed,
            stall: step.stall,
            penalised: false,
            ends_turn: !goes_on,
        }
    }
}
