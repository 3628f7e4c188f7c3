//! A scenario's machine as the numbers that the loop over rows compares with, and as tables in the
//! width that the vectors read.

use std::cmp::Ordering;

use super::features::*;
use super::state::{RowMap, StatePlan};
use super::throws::Samplers;
use crate::board::Square;
use crate::dice::Roll;
use crate::rules::{Again, Capture, Enter, Penalty, Setback};
use crate::scenario::{Scenario, Token};
use crate::simulate::simd::{InstructionSet, Lane};

#[derive(Clone, Copy)]
pub(super) struct Constants {
    pub start: Square,
    pub goal: Square,
    pub finishers: u32,
    pub stalls_above: Square,
    /// In `rest`: the token does not move. It is 0, which keeps the table short, unless a jump ends
    /// there or a token must not be captured there. Then it is all ones.
    pub nowhere: u32,
    /// For each set of dice, the one total that earns a roll, or all ones.
    pub earning_totals: [u32; 2],
    /// How many rolls a turn has made before the last that it may.
    pub before_last_roll: u32,
    /// The turns that a penalty costs, in the units of `effects`.
    pub penalty_misses: u32,
    /// Which of the chances that are thrown decides each kind of jump, if any.
    pub ladder_chance: Option<usize>,
    pub snake_chance: Option<usize>,
    /// The lowest square of the endgame.
    pub endgame_from: Square,
}

pub(super) struct VectorRules {
    pub scenario: Scenario,
    pub features: Features,
    pub constants: Constants,
    pub plan: StatePlan,
    pub targets: usize,
    pub lane_bytes: usize,
    pub burst: usize,
    /// Whether detail has the squares and the jumps, which are a third of its cost.
    pub counts_landings: bool,
}

impl VectorRules {
    pub fn new(scenario: &Scenario, samplers: &Samplers, burst: usize) -> Self {
        let (rules, moves) = (scenario.rules(), scenario.moves());
        let targets = moves.rest.len();
        let last_without_stall = (0..targets as Square).rfind(|&target| !moves.stalls(target));
        let is_0_special = rules.capture == Capture::Swap
            || scenario.board().jumps().iter().any(|jump| jump.to == 0)
            || rules.starting_squares().iter().any(|&square| square < rules.start);
        let constants = Constants {
            start: rules.start,
            goal: moves.goal,
            finishers: rules.finisher_count(),
            nowhere: if is_0_special { u32::MAX } else { 0 },
            stalls_above: last_without_stall.unwrap_or(0),
            earning_totals: [0, 1]
                .map(|set| earning_totals(scenario, set).next().unwrap_or(u32::MAX)),
            before_last_roll: scenario.machine().ranges.rolls - 1,
            penalty_misses: u32::from(rules.again_penalty.missed_turns()) * ONE_MISSED_TURN,
            ladder_chance: samplers.place_of(rules.ladder_chance),
            snake_chance: samplers.place_of(rules.snake_chance),
            endgame_from: moves.goal.saturating_sub(rules.dice.max_total()),
        };
        let features = features(scenario, constants);
        // All ones must be neither a square nor a total.
        let lane_bytes = match targets.max(moves.last as usize + 2) {
            ..=256 => 1,
            257..=65_536 => 2,
            _ => 4,
        };
        let plan = plan_state(scenario, features, constants, burst);
        Self {
            scenario: scenario.clone(),
            features,
            constants,
            plan,
            targets,
            lane_bytes,
            burst,
            counts_landings: true,
        }
    }

    pub fn needs_alike(&self) -> bool {
        self.features & EARNING_ALIKE != 0
    }

    /// Whether the rolls can differ from the turns.
    pub fn counts_rolls(&self) -> bool {
        self.features & (EXTRA_ROLLS | SKIPS) != 0
    }

    /// Whether the winner can be another than the last to roll.
    pub fn notes_winner(&self) -> bool {
        self.features & FINISHERS != 0
    }
}

/// The totals that earn another roll whatever the dice show.
fn earning_totals(scenario: &Scenario, set: usize) -> impl Iterator<Item = u32> {
    let machine = scenario.machine();
    let earns =
        move |&total: &u32| set < machine.sets.len() && machine.earns(set, Roll::from(total));
    (0..=machine.moves.max_total()).filter(earns)
}

fn features(scenario: &Scenario, constants: Constants) -> Features {
    let (rules, machine, moves) = (scenario.rules(), scenario.machine(), scenario.moves());
    let targets = moves.rest.len() as Square;
    let beyond = moves.last + 1..targets;
    let is_refused = |target: Square| moves.land(target).is_none();
    let has_threshold = !(beyond.start..constants.stalls_above).any(|target| moves.stalls(target));
    let landings = || (0..targets).filter_map(|target| moves.land(target));
    let has_extra_rolls = scenario.setup().has_extra_rolls();
    let needs_origin =
        machine.ranges.has_origin || (machine.can_take_back() && scenario.can_get_stuck());
    let mut features = [
        (STALLS, beyond.clone().any(|target| moves.stalls(target))),
        (STAYS, beyond.clone().any(is_refused)),
        (ZEROS, machine.sets.iter().any(|set| set.rolls[0].total == 0)),
        (WIDE_TOTALS, moves.max_total() > u8::MAX.into()),
        (OTHER_DICE, machine.sets.len() > 1),
        (ENTRY, rules.enter != Enter::Any),
        (EXTRA_ROLLS, has_extra_rolls),
        (EARNING_TABLE, earning_totals(scenario, 0).nth(1).is_some()),
        (EARNING_ALIKE, rules.again == Again::Doubles),
        (REFUSAL_ENDS_TURN, !rules.again_on_stay),
        (LIMIT, rules.again_limit.is_some()),
        (PENALTY, rules.again_penalty != Penalty::None),
        (PENALTY_TO_START, rules.again_penalty.setback() == Setback::ToStart),
        (ORIGIN, needs_origin),
        (EFFECTS, !has_threshold || (has_extra_rolls && landings().any(|l| l.rest.earns))),
        (CHANCES | RESTS_ON_JUMPS, machine.has_chances()),
        (SHIELDS | RESTS_ON_JUMPS, machine.ranges.shields > 1),
        (MISSES | EFFECTS, machine.ranges.misses > 1),
        (FINISHERS, constants.finishers > 1),
        (CAPTURE, rules.has_capture()),
        (SWAP, rules.capture == Capture::Swap),
    ]
    .into_iter()
    .fold(0, |all, (features, are_on)| if are_on { all | features } else { all });

    if features & (CHANCES | SHIELDS) != 0 && !rests_tell_jumps(scenario) {
        features |= EFFECTS;
    }
    // Where nothing else keeps a token from moving, the table is shorter without the refusals.
    let is_simple =
        features & !(EXTRA_ROLLS | EARNING_ALIKE | EARNING_TABLE | CAPTURE) == STALLS | STAYS;
    if is_simple && beyond.into_iter().all(|target| is_refused(target) == moves.stalls(target)) {
        features ^= STAYS | STALLS_STAY;
    }
    if features & (ZEROS | ENTRY | LIMIT | SKIPS) != 0 {
        features |= STAYS;
    }
    let starting = rules.starting_squares().into_iter().chain([rules.start]);
    let mut resting = landings().map(|landing| landing.rest.square).chain(starting);
    let starts_jump = |square| moves.land(square).is_some_and(|landing| landing.jump.is_some());
    if features & (STAYS | STALLS_STAY) != 0 && resting.any(starts_jump) {
        features |= RESTS_ON_JUMPS;
    }
    features
}

/// Whether a token rests above its target just after a ladder, and below it just after a snake.
fn rests_tell_jumps(scenario: &Scenario) -> bool {
    (0..scenario.moves().rest.len() as Square).all(|target| {
        scenario.moves().land(target).is_none_or(|landing| {
            let jump = landing.jump.and_then(|_| scenario.board().jump_from(landing.square));
            let direction = jump.map_or(Ordering::Equal, |jump| jump.to.cmp(&jump.from));
            landing.rest.square.cmp(&target) == direction
        })
    })
}

fn plan_state(
    scenario: &Scenario,
    features: Features,
    constants: Constants,
    burst: usize,
) -> StatePlan {
    let tokens: Vec<_> = scenario.machine().starting_tokens().collect();
    let (mut plan, players) = (StatePlan::default(), tokens.len());
    let squares: Vec<u32> = tokens.iter().map(|token| token.square).collect();
    let shields: Vec<u32> = tokens.iter().map(|token| token.memory.shields.into()).collect();
    let mut add_for = |needs: Features, values: &[u32]| {
        plan.add(if features & needs == needs { values } else { &[] })
    };
    add_for(0, &squares);
    let mut map = RowMap {
        players,
        features,
        shields: add_for(SHIELDS, &shields),
        misses: add_for(MISSES, &vec![0; players]),
        rolls_in_turn: add_for(LIMIT, &[0]),
        origin: add_for(ORIGIN, &squares[..1]),
        origin_shields: add_for(ORIGIN | SHIELDS, &shields[..1]),
        at_home: add_for(FINISHERS, &[0]),
        seat: add_for(EXTRA_ROLLS, &[0]),
        ..RowMap::default()
    };
    plan.for_rules = if features & FINISHERS == 0 { map.seat } else { plan.initial.len() };

    let endgame = constants.endgame_from..constants.goal;
    map.counted = plan.add(&[u32::MAX]);
    // A game that begins in the endgame has its first turn there.
    let begins_near = squares.iter().any(|square| endgame.contains(square));
    map.endgame = plan.add(&[if begins_near { 2 } else { 0 }]);
    map.longest_streak = plan.add(&[0]);
    map.streaks = plan.add(&vec![0; players]);
    map.winner = plan.add(if features & EXTRA_ROLLS == 0 { &[] } else { &[0] });
    if players > 1 {
        let distances: Vec<u32> =
            squares.iter().map(|square| square.abs_diff(constants.goal)).collect();
        map.distances = plan.add(&distances);
        map.deficits = plan.add(&vec![0; players]);
    }
    map.leader = plan.add(&[0]);
    map.lead_changes = plan.add(&[0]);
    map.targets = plan.initial.len();
    map.stays = map.targets + burst;
    plan.scratch = if features & RESTS_ON_JUMPS == 0 { burst } else { 2 * burst };
    StatePlan { map, ..plan }
}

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
    pub fn new<S: InstructionSet>(rules: &VectorRules) -> Self {
        let scenario = &rules.scenario;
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
