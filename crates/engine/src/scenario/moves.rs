//! The move tables: the one place where the board, the entry rule and the end rule become moves.

use crate::board::{Board, Square, resting_squares};
use crate::dice::Chance;
use crate::rules::{Enter, EnterMove, Rules};

/// In the tables, a target or a landing of 0 means that the token does not move.
pub(crate) const NO_MOVE: Square = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum JumpKind {
    Ladder,
    Snake,
}

/// What a square does to a token that lands on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    None,
    Jump(JumpKind),
    MissTurns(u8),
    RollAgain,
}

/// Where a landing leaves a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rest {
    pub square: Square,
    /// Whether it earns another roll, whatever the dice showed.
    pub earns: bool,
    pub misses: u8,
}

impl Rest {
    pub fn plain(square: Square) -> Self {
        Self { square, earns: false, misses: 0 }
    }
}

/// All that follows from a target that is not refused.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    pub square: Square,
    /// The jump that it can take, and the rest if it does. If it does not, the token rests on
    /// `square`, which does nothing more.
    pub jump: Option<JumpKind>,
    pub rest: Rest,
}

/// A roll aims at a *target*, its square plus its total. The tables are indexed by target or by
/// square, so they grow with the squares plus the totals.
#[derive(Debug)]
pub(crate) struct Moves {
    pub last: Square,
    pub goal: Square,
    /// By total: the target of a roll from square 0.
    pub entry: Vec<Square>,
    /// By target: where the token rests if it takes its jumps. It is 0 for a roll that does not
    /// land, and also for a jump to the start square.
    pub rest: Vec<Square>,
    /// By surplus over the last square, from 1: where the token lands before its jumps.
    overshoot: Vec<Square>,
    overshoots_jump: bool,
    actions: Vec<Action>,
    start: Square,
    ladders_earn: bool,
}

impl Moves {
    pub fn compile(board: &Board, rules: &Rules) -> Self {
        let last = board.size();
        let mut rest = resting_squares(board, rules.chains);
        let mut actions = vec![Action::None; rest.len()];
        for jump in board.jumps() {
            let kind = if jump.is_ladder() { JumpKind::Ladder } else { JumpKind::Snake };
            if kind.chance(rules) == Chance::NEVER {
                rest[jump.from as usize] = jump.from;
            } else {
                actions[jump.from as usize] = Action::Jump(kind);
            }
        }
        for &(square, turns) in &board.layout().miss_turns {
            actions[square as usize] = Action::MissTurns(turns as u8);
        }
        for &square in &board.layout().roll_again {
            actions[square as usize] = Action::RollAgain;
        }

        let overshoot: Vec<Square> =
            rules.overshoots(board).map(|landing| landing.unwrap_or(NO_MOVE).min(last)).collect();
        let overshoots_jump = rules.end.takes_jump();
        for &landing in &overshoot {
            rest.push(if overshoots_jump { rest[landing as usize] } else { landing });
        }
        let entry = (0..=rules.max_total()).map(|total| match &rules.enter {
            Enter::Totals(totals) if !totals.contains(&total) => NO_MOVE,
            _ if rules.enter_move == EnterMove::One => total.min(1),
            _ => total,
        });
        Self {
            last,
            goal: board.goal(),
            entry: entry.collect(),
            rest,
            overshoot,
            overshoots_jump,
            actions,
            start: rules.start,
            ladders_earn: rules.again_on_ladder,
        }
    }

    pub fn max_total(&self) -> u32 {
        self.entry.len() as u32 - 1
    }

    /// For a token that is not home. A total that the dice cannot make is refused.
    #[inline]
    pub fn target(&self, from: Square, total: u32) -> Square {
        let Some(&entry) = self.entry.get(total as usize) else { return NO_MOVE };
        match from {
            0 => entry,
            _ if total == 0 || from == self.goal || from > self.last => NO_MOVE,
            _ => from + total,
        }
    }

    /// The square landed on.
    #[inline]
    pub fn landing(&self, target: Square) -> Square {
        match target.checked_sub(self.last + 1) {
            Some(beyond) => self.overshoot[beyond as usize],
            None => target,
        }
    }

    #[inline]
    pub fn stalls(&self, target: Square) -> bool {
        target > self.last && self.landing(target) != self.last
    }

    /// None if the roll does not land.
    #[inline(always)]
    pub fn land(&self, target: Square) -> Option<Landing> {
        let square = Some(self.landing(target)).filter(|&square| square != NO_MOVE)?;
        let jump = match self.actions[square as usize] {
            Action::Jump(kind) if target <= self.last || self.overshoots_jump => Some(kind),
            _ => None,
        };
        let end = self.rest[target as usize];
        let mut rest = Rest::plain(if end == 0 { self.start } else { end });
        match self.actions[end as usize] {
            Action::MissTurns(turns) => rest.misses = turns,
            action => rest.earns = action == Action::RollAgain || self.ladders_earn && end > square,
        }
        Some(Landing { square, jump, rest })
    }
}

impl JumpKind {
    /// The chance that a landing on such a jump takes it.
    pub fn chance(self, rules: &Rules) -> Chance {
        match self {
            Self::Ladder => rules.ladder_chance,
            Self::Snake => rules.snake_chance,
        }
    }
}
