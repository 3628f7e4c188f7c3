//! What one roll does, for many lanes at once: [`Machine::play`], capture and the order of seats.

use std::hint::black_box;

use super::features::*;
use super::rules::{Constants, Tables, VectorRules};
use super::state::{RowMap, State};
use super::throws::Throws;
use crate::scenario::{Machine, NO_MOVE};
use crate::simulate::simd::{InstructionSet, LANES, Lane, LaneSet, Row, Vector, set_bits};

/// Whether these [`Lanes`] have any of these features.
///
/// It is a macro so that `const` stands in the condition of the `if` itself. The compiler then drops
/// the branches that a copy of the loop can never take before it optimises that copy, which makes
/// the kernel quicker to build.
macro_rules! has {
    ($lanes:expr, $features:expr) => {
        const { ON & $features != 0 }
        || const { MAY & $features != 0 } && MAY & $features & $lanes.features != 0
    };
}
pub(super) use has;

/// The rows that a copy for detail keeps in registers, as storing them would be most of its time.
#[derive(Clone, Copy)]
pub(super) enum Kept {
    Endgame,
    LongestStreak,
    Leader,
    LeadChanges,
}

impl Kept {
    const ALL: [Self; 4] = [Self::Endgame, Self::LongestStreak, Self::Leader, Self::LeadChanges];

    #[inline(always)]
    fn place(self, map: &RowMap) -> usize {
        [map.endgame, map.longest_streak, map.leader, map.lead_changes][self as usize]
    }
}

/// The lanes of one vector, and all that the loop over rows reads and writes for them. See [`fits`]
/// for `ON` and `MAY`.
pub(super) struct Lanes<'a, S, V: Vector<S>, const ON: Features, const MAY: Features> {
    pub simd: S,
    pub features: Features,
    pub machine: &'a Machine,
    pub constants: Constants,
    pub map: RowMap,
    pub tables: &'a Tables<V::Lane>,
    pub throws: &'a Throws,
    pub state: &'a mut [Row<V::Lane>],
    /// Keeps the compiler from seeing that a row is written where it was read. It would then write
    /// only the lanes that change, and the next read would have to wait for that.
    hidden_zero: usize,
    /// The first of these lanes.
    pub first: usize,
    /// The row of `throws` that is being played.
    pub row: usize,
    /// The mover's place among the seats' rows. With extra rolls it is always 0.
    pub mover: usize,
    /// In a copy for detail, each [`Kept`] row.
    kept: [V; Kept::ALL.len()],
}

impl<'a, S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'a, S, V, ON, MAY>
{
    #[inline(always)]
    pub fn new(
        simd: S,
        features: Features,
        rules: &'a VectorRules,
        tables: &'a Tables<V::Lane>,
        throws: &'a Throws,
        state: &'a mut State,
    ) -> Self {
        let mut map = state.map;
        if ON & TWO_SEATS != 0 {
            map.players = 2;
        }
        let state = state.rows_mut();
        // Said once here, this spares a test of each seat's place on every row.
        assert!((1..=state.len()).contains(&map.players));
        Self {
            simd,
            features,
            machine: rules.scenario.machine(),
            constants: rules.constants,
            map,
            tables,
            throws,
            state,
            hidden_zero: if S::PERMUTES { black_box(0) } else { 0 },
            first: 0,
            row: 0,
            mover: 0,
            kept: [V::splat(simd, 0); Kept::ALL.len()],
        }
    }

    #[inline(always)]
    pub fn splat(&self, value: u32) -> V {
        V::splat(self.simd, value)
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> V {
        V::load(self.simd, &self.state[place], self.first)
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, value: V) {
        value.store(&mut self.state[place + self.hidden_zero], self.first);
    }

    #[inline(always)]
    pub fn kept(&self, row: Kept) -> V {
        if const { ON & DETAIL == 0 } {
            self.get(row.place(&self.map))
        } else {
            self.kept[row as usize]
        }
    }

    #[inline(always)]
    pub fn keep(&mut self, row: Kept, value: V) {
        if const { ON & DETAIL == 0 } {
            self.set(row.place(&self.map), value);
        } else {
            self.kept[row as usize] = value;
        }
    }

    #[inline(always)]
    pub fn load_kept(&mut self) {
        if const { ON & DETAIL != 0 } {
            let [a, b, c, d] = Kept::ALL.map(|row| row.place(&self.map));
            self.kept = [self.get(a), self.get(b), self.get(c), self.get(d)];
        }
    }

    #[inline(always)]
    pub fn store_kept(&mut self) {
        if const { ON & DETAIL != 0 } {
            for (row, value) in Kept::ALL.into_iter().zip(self.kept) {
                self.set(row.place(&self.map), value);
            }
        }
    }

    #[inline(always)]
    pub fn bytes(&self, row: &Row<u8>) -> V {
        V::load_bytes(self.simd, row, self.first)
    }

    #[inline(always)]
    pub fn condition(&self, row: &Row<u8>) -> V {
        V::load_condition(self.simd, row, self.first)
    }

    #[inline(always)]
    pub fn has_bit(&self, flags: V, bit: u32) -> V {
        (flags & self.splat(bit)).equals(self.splat(bit))
    }

    /// Reads a table of [flags](Tables).
    #[inline(always)]
    pub fn flags(&self, table: &<V::Lane as Lane>::Table, index: V) -> V {
        look_up_apart(self.simd, table, index) ^ index
    }
}

/// The look-up of wider lanes is long, so these uses of it share one copy.
#[inline(always)]
pub(super) fn look_up_apart<S: InstructionSet, V: Vector<S>>(
    simd: S,
    table: &<V::Lane as Lane>::Table,
    index: V,
) -> V {
    if const { size_of::<V::Lane>() == 1 || S::IS_PLAIN } {
        return index.look_up(table);
    }
    simd.enable(
        #[inline(always)]
        || index.look_up(table),
    )
}

// Clearing a target takes its roll away.
const _: () = assert!(NO_MOVE == 0);

/// One row's rolls. The first four are squares, and the others conditions.
#[derive(Clone, Copy)]
pub(super) struct Step<V> {
    pub from: V,
    /// 0 for a roll that is not played.
    pub target: V,
    /// Where a token that landed rests. It is no square for one that did not.
    pub rest: V,
    pub to: V,
    /// The turn passes without a roll.
    pub skips: V,
    /// The token did not land.
    pub stays: V,
    /// It landed on a jump, and did not take it.
    pub declines: V,
    pub stall: V,
    pub rolls_again: V,
}

/// What a roll does to the mover's own token.
impl<S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'_, S, V, ON, MAY>
{
    /// `total` is the low byte of the first set's.
    #[inline(always)]
    pub fn step(&mut self, from: V, total: V) -> Step<V> {
        let no = self.splat(0);
        let (total, rolls_again) = self.roll(from, total);
        let target = self.aim(from, total);
        let mut step = Step {
            from,
            target,
            rest: no,
            to: from,
            skips: no,
            stays: no,
            declines: no,
            stall: no,
            rolls_again,
        };
        let misses = if has!(self, SKIPS) { self.skip(&mut step) } else { no };
        let (at_limit, penalised) =
            if has!(self, LIMIT) { self.penalise(&mut step) } else { (no, no) };
        self.land(&mut step);
        if has!(self, REFUSAL_ENDS_TURN) {
            step.rolls_again = step.rolls_again & (!step.stays | total.equals(no));
        }
        let [mut effects, mut shields] = [no; 2];
        if has!(self, EFFECTS)
            && let Some(table) = &self.tables.effects
        {
            effects = self.flags(table, step.target);
            step.stall = self.has_bit(effects, IS_STALL);
        }
        if has!(self, CHANCES | SHIELDS) {
            shields = self.decline(&mut step, effects);
            effects = effects & !step.declines;
        }
        if has!(self, EXTRA_ROLLS) && has!(self, EFFECTS) {
            step.rolls_again = step.rolls_again | self.has_bit(effects, EARNS_ROLL);
        }
        let mut new_misses = effects & self.splat(MISSED_TURNS);
        if has!(self, MISSES) && has!(self, PENALTY) {
            new_misses = new_misses | (penalised & self.splat(self.constants.penalty_misses));
        }

        if has!(self, EXTRA_ROLLS) && has!(self, SKIPS) {
            let is_home = step.rest.equals(self.splat(self.constants.goal));
            step.rolls_again = step.rolls_again & new_misses.equals(no) & !is_home;
        }
        if has!(self, LIMIT) {
            step.rolls_again = step.rolls_again & !at_limit;
            let rolls_in_turn = self.get(self.map.rolls_in_turn) + self.splat(1);
            self.set(self.map.rolls_in_turn, rolls_in_turn.only_if(step.rolls_again));
        }
        if has!(self, MISSES) {
            self.set_movers(self.map.misses, misses | new_misses, step);
        }
        if has!(self, SHIELDS) {
            self.set_movers(self.map.shields, shields, step);
        }
        step
    }

    /// The total of the dice that the mover rolls, and whether they earn another roll.
    #[inline(always)]
    fn roll(&mut self, from: V, mut total: V) -> (V, V) {
        let ([first, second], row) = (&self.throws.dice, self.row);
        let mut earning_total = self.splat(self.constants.earning_totals[0]);
        let mut earns = if has!(self, EARNING_ALIKE) {
            self.condition(&first.alike()[row])
        } else {
            self.splat(0)
        };
        if has!(self, WIDE_TOTALS) {
            total = total.with_high_bytes(self.bytes(&first.high()[row]));
        }
        if has!(self, OTHER_DICE)
            && let Some(choices) = &self.tables.dice
        {
            let rolls_other = self.choose_dice(self.flags(choices, from), from);
            let mut other = self.bytes(&second.low()[row]);
            if has!(self, WIDE_TOTALS) {
                other = other.with_high_bytes(self.bytes(&second.high()[row]));
            }
            total = rolls_other.select(other, total);
            earning_total =
                rolls_other.select(self.splat(self.constants.earning_totals[1]), earning_total);
            if has!(self, EARNING_ALIKE) {
                earns = rolls_other.select(self.condition(&second.alike()[row]), earns);
            }
        }
        if has!(self, EARNING_TABLE)
            && let Some(table) = &self.tables.earning
        {
            earns = self.flags(table, total);
        } else if has!(self, EXTRA_ROLLS) && !has!(self, EARNING_ALIKE) {
            earns = total.equals(earning_total);
        }
        (total, earns)
    }

    /// Where the choice depends on more than the square, the machine is asked lane by lane.
    #[inline(always)]
    fn choose_dice(&mut self, choice: V, from: V) -> V {
        let machine = self.machine;
        let rolls_other = self.has_bit(choice, ROLLS_OTHER_DICE);
        if machine.choice.exceptions.is_empty() {
            return rolls_other;
        }
        let (mut unsure, mut answers) = (LaneSet::default(), [0; LANES]);
        self.has_bit(choice, CHOICE_VARIES).store_bits(&mut unsure, self.first);
        rolls_other.store_bytes(&mut answers, self.first);
        self.set(self.mover, from);
        ask_machine(machine, &self.map, self.state, self.mover, unsure, &mut answers);
        self.condition(&answers)
    }

    #[inline(always)]
    fn aim(&self, from: V, total: V) -> V {
        let (mut target, zero) = (from + total, self.splat(0));
        if has!(self, ZEROS) {
            target = target.unless(total.equals(zero));
        }
        if has!(self, ENTRY)
            && let Some(entry) = &self.tables.entry
        {
            let outside = from.equals(zero);
            // On a large board the look-up is dear, and tokens are seldom outside.
            if const { size_of::<V::Lane>() == 1 } || outside.any() {
                target = outside.select(look_up_apart(self.simd, entry, total), target);
            }
        }
        target
    }

    /// Takes the roll from a mover that misses this turn or is home. Gives its turns still to miss.
    #[inline(always)]
    fn skip(&self, step: &mut Step<V>) -> V {
        let mut misses = self.splat(0);
        step.skips = step.from.equals(self.splat(self.constants.goal));
        if has!(self, MISSES) {
            let (before, one) =
                (self.get(self.map.misses + self.mover), self.splat(ONE_MISSED_TURN));
            misses = before.max(one) - one;
            step.skips = step.skips | !before.equals(misses);
        }
        (step.target, step.rolls_again) =
            (step.target & !step.skips, step.rolls_again & !step.skips);
        misses
    }

    /// Says where this is the last roll that the limit allows, and where it would earn another.
    #[inline(always)]
    fn penalise(&self, step: &mut Step<V>) -> (V, V) {
        let at_limit =
            self.get(self.map.rolls_in_turn).equals(self.splat(self.constants.before_last_roll));
        let penalised = at_limit & step.rolls_again;
        if has!(self, PENALTY) {
            step.target = step.target.unless(penalised);
        }
        if has!(self, PENALTY_TO_START) {
            step.to = penalised.select(self.splat(self.constants.start), step.to);
        } else if has!(self, ORIGIN) {
            step.to = penalised.select(self.get(self.map.origin), step.to);
        }
        (at_limit, penalised)
    }

    #[inline(always)]
    fn land(&self, step: &mut Step<V>) {
        let (target, table) = (step.target, &self.tables.rest);
        step.rest = if has!(self, FEW_JUMPS) {
            target.look_up_small::<2>(table)
        } else if has!(self, SMALL) {
            target.look_up_small::<3>(table)
        } else if const { MAY == ANY } {
            look_up_apart(self.simd, table, target)
        } else {
            target.look_up(table)
        };
        if has!(self, STALLS) {
            let highest = self.splat(self.constants.stalls_above);
            step.stall = if has!(self, SMALL) {
                target.exceeds_small(highest)
            } else {
                target.exceeds(highest)
            };
        }
        if has!(self, STALLS_STAY) {
            (step.stays, step.to) = (step.stall, step.stall.select(step.to, step.rest));
        } else if has!(self, STAYS) {
            step.stays = step.rest.equals(self.splat(self.constants.nowhere));
            step.to = step.stays.select(step.to, step.rest);
        } else {
            step.to = step.rest;
        }
    }

    /// Leaves a token on the start of a jump that chance or a shield stops. Gives its shields.
    #[inline(always)]
    fn decline(&self, step: &mut Step<V>, effects: V) -> V {
        let (is_ladder, is_snake) = if has!(self, EFFECTS) {
            (self.has_bit(effects, IS_LADDER), self.has_bit(effects, IS_SNAKE))
        } else {
            let rest = step.stays.select(step.target, step.rest);
            (rest.exceeds(step.target), step.target.exceeds(rest))
        };
        for (is_kind, chance) in
            [(is_ladder, self.constants.ladder_chance), (is_snake, self.constants.snake_chance)]
        {
            if let Some(chance) = chance {
                let fails = self.condition(&self.throws.failures[chance].low()[self.row]);
                step.declines = step.declines | (is_kind & fails);
            }
        }
        let mut shields = self.splat(0);
        if has!(self, SHIELDS) {
            shields = self.get(self.map.shields + self.mover);
            let spends = is_snake & !step.declines & !shields.equals(self.splat(0));
            (shields, step.declines) = (shields + spends, step.declines | spends);
        }
        let landing = match &self.tables.landings {
            Some(landings) => look_up_apart(self.simd, landings, step.target),
            None => step.target,
        };
        step.rest = step.declines.select(landing, step.rest);
        step.to = step.declines.select(landing, step.to);
        shields
    }
}

/// Notes for each of these lanes whether its mover rolls the other dice.
#[inline(never)]
fn ask_machine<L: Lane>(
    machine: &Machine,
    map: &RowMap,
    state: &[Row<L>],
    mover: usize,
    lanes: LaneSet,
    answers: &mut Row<u8>,
) {
    for lane in set_bits(lanes) {
        let token = map.mover_in_turn(mover, |place| state[place][lane].into());
        answers[lane] = if machine.dice(token) == 1 { u8::MAX } else { 0 };
    }
}

/// What it does at the table: it captures tokens, and passes the dice.
impl<S: InstructionSet, V: Vector<S>, const ON: Features, const MAY: Features>
    Lanes<'_, S, V, ON, MAY>
{
    /// For rules without extra rolls, where each seat keeps its row. Gives the next mover's square.
    #[inline(always)]
    pub fn move_tokens(&mut self, step: Step<V>) -> V {
        self.set_tokens(step);
        self.mover = self.next_mover();
        if self.map.players == 1 { step.to } else { self.get(self.mover) }
    }

    #[inline(always)]
    pub fn set_tokens(&mut self, step: Step<V>) {
        if has!(self, CAPTURE) {
            let capture = self.capture(step);
            for seat in 0..self.map.players {
                self.set(seat, self.after_capture(seat, capture));
            }
        }
        self.set(self.mover, step.to);
    }

    #[inline(always)]
    pub fn next_mover(&self) -> usize {
        if self.mover + 1 == self.map.players { 0 } else { self.mover + 1 }
    }

    /// With extra rolls: where a turn ends, the mover goes last and the others move up. It gives
    /// the next mover's square, whose row is left to the caller.
    #[inline(always)]
    pub fn rotate_seats(&mut self, step: Step<V>) -> V {
        let (map, again, capture) = (self.map, step.rolls_again, self.capture(step));
        // The square of the seat that is next if the turn ends.
        let mut next = step.to;
        if map.players > 1 {
            next = self.after_capture(1, capture);
            let mut own = next;
            for seat in 2..map.players {
                let behind = self.after_capture(seat, capture);
                self.set(seat - 1, again.select(own, behind));
                own = behind;
            }
            self.set(map.players - 1, again.select(own, step.to));
        }
        if has!(self, ORIGIN) {
            self.set(map.origin, again.select(self.get(map.origin), next));
            if has!(self, SHIELDS) {
                let shields = again.select(self.get(map.origin_shields), self.get(map.shields));
                self.set(map.origin_shields, shields);
            }
        }
        if has!(self, FINISHERS | DETAIL) {
            let seat = self.seat() - !again;
            self.set(map.seat, seat.unless(seat.equals(self.splat(map.players as u32))));
        }
        again.select(step.to, next)
    }

    /// The mover's seat, from 0.
    #[inline(always)]
    pub fn seat(&self) -> V {
        if has!(self, EXTRA_ROLLS) {
            self.get(self.map.seat)
        } else {
            self.splat(self.mover as u32)
        }
    }

    /// Sets the mover's value of something that each seat has, and rotates it with the seats.
    #[inline(always)]
    pub fn set_movers(&mut self, place: usize, value: V, step: Step<V>) {
        if !has!(self, EXTRA_ROLLS) {
            return self.set(place + self.mover, value);
        }
        let mut behind = value;
        for row in (place + 1..place + self.map.players).rev() {
            let own = self.get(row);
            self.set(row, step.rolls_again.select(own, behind));
            behind = own;
        }
        self.set(place, step.rolls_again.select(value, behind));
    }

    /// The square on which tokens are captured, and where they go. It takes no test to spare those
    /// on the start square if they would only be sent there.
    #[inline(always)]
    fn capture(&self, step: Step<V>) -> [V; 2] {
        let start = self.splat(self.constants.start);
        if !has!(self, SWAP | FINISHERS) {
            return [step.rest, start];
        }
        let is_safe = step.rest.equals(start) | step.rest.equals(self.splat(self.constants.goal));
        [
            is_safe.select(self.splat(u32::MAX), step.rest),
            if has!(self, SWAP) { step.from } else { start },
        ]
    }

    #[inline(always)]
    fn after_capture(&self, seat: usize, [square, sent_to]: [V; 2]) -> V {
        let own = self.get(seat);
        if has!(self, CAPTURE) { own.equals(square).select(sent_to, own) } else { own }
    }
}
