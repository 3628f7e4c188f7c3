//! The machine's tables in the width that the vectors read.

use super::features::*;
use super::rules::VectorRules;
use crate::board::Square;
use crate::dice::Roll;
use crate::scenario::{Scenario, Token};
use crate::simulate::simd::{InstructionSet, Lane};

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

/// A table that the rules do not need is none. In a table of *flags*, each entry is XORed with its
/// index, since a table is quickest to read if most entries equal their index.
pub(super) struct Tables<L: Lane> {
    /// By target: where the token rests if it takes its jump.
    pub rest: L::Table,
    /// By target: where it rests if it does not. Without this table that is the target.
    pub landings: Option<L::Table>,
    /// By total: its target from square 0.
    pub entry: Option<L::Table>,
    /// Flags by target.
    pub effects: Option<L::Table>,
    /// Flags by total: all ones if it earns a roll.
    pub earning: Option<L::Table>,
    /// Flags by square.
    pub dice: Option<L::Table>,
    pub suspects: Option<L::Table>,
}

impl<L: Lane> Tables<L> {
    pub fn new<S: InstructionSet>(scenario: &Scenario, rules: &VectorRules) -> Self {
        let (machine, moves) = (scenario.machine(), scenario.moves());
        let has = |features: Features| rules.features & features != 0;
        // Only a token that is home aims further, and it may read any entry.
        let by_target = |entry: &dyn Fn(Square) -> u32| -> Vec<u32> {
            (0..rules.targets as Square).map(entry).collect()
        };
        let table = |entries: Vec<u32>| L::table::<S>(&entries);
        let flags = |flags: Vec<u32>| {
            L::table::<S>(
                &flags.into_iter().zip(0..).map(|(flags, i)| flags ^ i).collect::<Vec<_>>(),
            )
        };
        let rest = |target: Square| match moves.land(target) {
            Some(landing) => landing.rest.square,
            None if has(STAYS) => rules.constants.nowhere,
            None => target,
        };
        let jump_start = |target| moves.land(target).filter(|l| l.jump.is_some()).map(|l| l.square);
        let overshoots_jump =
            (moves.last + 1..rules.targets as Square).any(|t| jump_start(t).is_some());
        let earns = |total| if machine.earns(0, Roll::from(total)) { u32::MAX } else { 0 };
        Self {
            rest: table(by_target(&rest)),
            landings: (has(CHANCES | SHIELDS) && overshoots_jump)
                .then(|| table(by_target(&|target| jump_start(target).unwrap_or(target)))),
            entry: has(ENTRY).then(|| L::table::<S>(&moves.entry)),
            effects: has(EFFECTS)
                .then(|| flags(by_target(&|t| effects(scenario, t, has(CHANCES | SHIELDS))))),
            earning: has(EARNING_TABLE)
                .then(|| flags((0..=moves.max_total()).map(earns).collect())),
            dice: has(OTHER_DICE).then(|| flags(choices_of_dice(scenario))),
            suspects: scenario.can_get_stuck().then(|| flags(suspects(scenario))),
        }
    }
}

fn effects(scenario: &Scenario, target: Square, tells_jumps: bool) -> u32 {
    let stall = u32::from(scenario.moves().stalls(target)) * IS_STALL;
    let Some(landing) = scenario.moves().land(target) else { return stall };
    let jump = landing
        .jump
        .filter(|_| tells_jumps)
        .and_then(|_| scenario.board().jump_from(landing.square));
    stall
        + jump.map_or(0, |jump| if jump.is_ladder() { IS_LADDER } else { IS_SNAKE })
        + u32::from(landing.rest.earns) * EARNS_ROLL
        + u32::from(landing.rest.misses) * ONE_MISSED_TURN
}

fn choices_of_dice(scenario: &Scenario) -> Vec<u32> {
    let choice = &scenario.machine().choice;
    let mut flags: Vec<u32> =
        choice.by_square.iter().map(|&other| u32::from(other) * ROLLS_OTHER_DICE).collect();
    flags.resize(scenario.moves().last as usize + 1, 0);
    choice.exceptions.iter().for_each(|token| flags[token.square as usize] |= CHOICE_VARIES);
    flags
}

fn suspects(scenario: &Scenario) -> Vec<u32> {
    let (traps, mut flags) = (scenario.traps(), vec![0; scenario.moves().last as usize + 1]);
    for token @ Token { square, .. } in scenario.machine().tokens_at_rest() {
        flags[square as usize] |= u32::from(traps.dead_ends.has(token)) * IS_DEAD_END
            + u32::from(traps.endless_turns.has(token)) * TURN_IS_ENDLESS
            + u32::from(scenario.circles().may_use(square)) * IS_IN_CIRCLE;
    }
    flags
}
