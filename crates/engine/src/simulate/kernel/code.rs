//! The steps that are compiled for each instruction set and width of lane, behind one interface.

use std::marker::PhantomData;

use super::detail::DetailCounter;
use super::features::*;
use super::refill::{Ends, Games};
use super::rows::{self, RowsToPlay};
use super::rules::{Tables, VectorRules};
use super::state::{Counters, State};
use super::stuck;
use super::tally_builder::{GameSet, TallyBuilder};
use crate::scenario::Scenario;
use crate::simulate::simd::{Backend, InstructionSet, Lane, LaneSet, Vector, on_backend};

pub(super) trait VectorCode: Send + Sync {
    /// Counts the games that have ended, and starts new ones in their lanes.
    fn refill(&self, state: &mut State, games: &mut Games, tally: &mut TallyBuilder);
    fn play_rows(&self, rows: &mut RowsToPlay<'_>);
    /// A bit for each block of 64 lanes in which no game goes on.
    fn idle_blocks(&self, games: &Games) -> u32;
    /// Copies the counts of the games that have finished since the last refill.
    fn note_ends(&self, games: &mut Games, ends: &mut Ends);
    /// The lanes whose game may be stuck.
    fn suspects(&self, scenario: &Scenario, state: &State, counters: &Counters) -> LaneSet;
    /// For the detail of all games but these.
    fn detail_counter(&self, rules: &VectorRules, left_out: GameSet) -> DetailCounter;
    /// Counts the detail of the burst that was just played.
    fn count_detail(&self, detail: &mut DetailCounter, counters: &Counters, state: &mut State);
}

impl dyn VectorCode {
    pub fn new(rules: &VectorRules, backend: Backend) -> Box<Self> {
        fn on<S: InstructionSet>(simd: S, rules: &VectorRules) -> Box<dyn VectorCode> {
            match rules.lane_bytes {
                1 => Code::<S, S::Bytes, S::FewerBytes>::boxed(simd, rules),
                2 => Code::<S, S::Words, S::FewerWords>::boxed(simd, rules),
                _ => Code::<S, S::Longs, S::FewerLongs>::boxed(simd, rules),
            }
        }
        on_backend!(backend, simd => on(simd, rules), plain => on(plain, rules))
    }
}

/// `Short` is for the loops that need many registers.
struct Code<S, V: Vector<S>, Short> {
    simd: S,
    tables: Tables<V::Lane>,
    /// Those that follow from how this instruction set reads `rest`.
    features: Features,
    vector: PhantomData<fn() -> Short>,
}

impl<S: InstructionSet, V: Vector<S>, Short: Vector<S, Lane = V::Lane>> Code<S, V, Short> {
    /// Whether the rules are much of a roll's time. Otherwise the look-up is.
    const IS_QUICK: bool = !S::IS_PLAIN && size_of::<V::Lane>() == 1;
    const HAS_LAYERS: bool = Self::IS_QUICK && S::HAS_FEW_REGISTERS;
    /// Whether two seats get copies of their own without detail too. Finding a seat's row costs the
    /// same for any vector, so it shows only where vectors are short.
    const UNROLLS_ROUNDS: bool = S::HAS_FEW_REGISTERS;

    fn boxed(simd: S, rules: &VectorRules) -> Box<dyn VectorCode> {
        let tables = Tables::<V::Lane>::new::<S>(rules);
        let features = match V::Lane::small_layers::<S>(&tables.rest) {
            None => 0,
            Some(..=2) => SMALL | FEW_JUMPS,
            Some(_) => SMALL,
        };
        Box::new(Self { simd, tables, features, vector: PhantomData })
    }
}

impl<S: InstructionSet, V: Vector<S>, Short: Vector<S, Lane = V::Lane>> VectorCode
    for Code<S, V, Short>
{
    fn refill(&self, state: &mut State, games: &mut Games, tally: &mut TallyBuilder) {
        self.simd.enable(
            #[inline(always)]
            || state.restart::<S, V>(self.simd, &games.counters.playing),
        );
        refill_games(self.simd, games, tally);
    }

    /// Each copy of the loop costs time to compile, so there are only those that pay.
    fn play_rows(&self, rows: &mut RowsToPlay<'_>) {
        let mut features = rows.features | self.features;
        let are_whole_rounds = (rows.rows.start | rows.rows.end).is_multiple_of(2);
        if rows.state.map.players == 2 && are_whole_rounds {
            features |= TWO_SEATS;
        }
        macro_rules! copies {
            ($(if $pays:expr => $vector:ty, on $on:expr, may $may:expr;)*) => {$(
                if const { $pays } && fits::<{ $on }, { $may }>(features) {
                    let (simd, tables) = (self.simd, &self.tables);
                    return simd.enable(
                        #[inline(always)]
                        || rows::play::<S, $vector, { $on }, { $may }>(simd, tables, rows),
                    );
                }
            )*};
        }
        const USUAL: Features = STALLS | STAYS;
        const ROTATING: Features = STALLS | EXTRA_ROLLS;
        const AGAIN: Features = ROTATING | STAYS;
        const HOUSE: Features = ZEROS | ENTRY | CAPTURE;
        const HOME: Features = LIMIT | PENALTY | PENALTY_TO_START;
        const EARNING_DICE: Features = EARNING_TABLE | EARNING_ALIKE;
        const EARNING: Features = EARNING_DICE | REFUSAL_ENDS_TURN | EFFECTS;
        const TWO_SMALL: Features = TWO_SEATS | SMALL;
        copies! {
            if Self::HAS_LAYERS => V, on TWO_SMALL | FEW_JUMPS, may 0;
            if Self::HAS_LAYERS => V, on TWO_SMALL | FEW_JUMPS | STALLS, may 0;
            if Self::HAS_LAYERS => V, on TWO_SMALL | FEW_JUMPS | STALLS | STALLS_STAY, may 0;
            if Self::HAS_LAYERS => V, on TWO_SMALL | STALLS, may STALLS_STAY;
            if Self::IS_QUICK => Short, on TWO_SMALL | STALLS | DETAIL, may STALLS_STAY;
            if Self::HAS_LAYERS => V, on SMALL | FEW_JUMPS, may 0;
            if Self::HAS_LAYERS => V, on SMALL | FEW_JUMPS | STALLS, may 0;
            if Self::HAS_LAYERS => V, on SMALL | FEW_JUMPS | STALLS | STALLS_STAY, may 0;
            if Self::IS_QUICK => V, on SMALL, may 0;
            if Self::IS_QUICK => V, on SMALL | STALLS, may 0;
            if Self::IS_QUICK => V, on SMALL | STALLS | STALLS_STAY, may 0;
            if Self::HAS_LAYERS => V, on TWO_SEATS, may 0;
            if Self::UNROLLS_ROUNDS => V, on TWO_SEATS | STALLS, may STALLS_STAY;
            if true => V, on STALLS, may STALLS_STAY;
            if Self::IS_QUICK => Short, on SMALL | STALLS | DETAIL, may STALLS_STAY;
            if Self::IS_QUICK => V, on STALLS | DETAIL, may STALLS_STAY;
            if Self::IS_QUICK => V, on SMALL | USUAL | ENTRY, may 0;
            if Self::IS_QUICK => V, on SMALL | USUAL | ZEROS, may 0;
            if Self::IS_QUICK => V, on SMALL | STALLS | CAPTURE, may STALLS_STAY;
            if Self::HAS_LAYERS => V, on SMALL | FEW_JUMPS | ROTATING, may STALLS_STAY | EARNING_ALIKE;
            if Self::HAS_LAYERS => V, on SMALL | FEW_JUMPS | ROTATING | CAPTURE, may STALLS_STAY;
            if Self::IS_QUICK => V, on SMALL | ROTATING, may STALLS_STAY | EARNING_ALIKE;
            if Self::IS_QUICK => V, on SMALL | ROTATING | CAPTURE, may STALLS_STAY;
            if Self::IS_QUICK => V, on SMALL | AGAIN | HOME, may CAPTURE;
            if Self::IS_QUICK => Short, on SMALL | AGAIN | LIMIT, may PENALTY | ORIGIN;
            if Self::IS_QUICK => V, on SMALL | AGAIN | ENTRY, may EARNING_TABLE | CAPTURE;
            if Self::IS_QUICK => Short, on SMALL | USUAL | CHANCES, may 0;
            if Self::IS_QUICK => Short, on SMALL | USUAL | OTHER_DICE, may 0;
            if !Self::IS_QUICK => V, on ROTATING, may STALLS_STAY | CAPTURE;
            if !Self::IS_QUICK => V, on USUAL, may ENTRY | WIDE_TOTALS;
            if Self::IS_QUICK => Short, on ROTATING, may SMALL | STALLS_STAY | EARNING_DICE | CAPTURE;
            if Self::IS_QUICK => Short, on USUAL, may SMALL | STALLS_STAY | HOUSE | SWAP;
            if Self::IS_QUICK => Short, on USUAL, may SMALL | OTHER_DICE | FINISHERS;
            if Self::IS_QUICK => Short, on USUAL, may SMALL | EFFECTS | CHANCES | SHIELDS | MISSES;
            if Self::IS_QUICK => Short, on AGAIN, may SMALL | HOUSE | EARNING | HOME | ORIGIN;
            if true => Short, on USUAL, may ANY;
        }
    }

    fn idle_blocks(&self, games: &Games) -> u32 {
        idle_blocks(self.simd, games)
    }

    fn note_ends(&self, games: &mut Games, ends: &mut Ends) {
        note_ends(self.simd, games, ends);
    }

    fn suspects(&self, scenario: &Scenario, state: &State, counters: &Counters) -> LaneSet {
        let Some(table) = &self.tables.suspects else { return LaneSet::default() };
        self.simd.enable(
            #[inline(always)]
            || stuck::suspects::<S, V>(self.simd, scenario, table, state, counters),
        )
    }

    fn detail_counter(&self, rules: &VectorRules, left_out: GameSet) -> DetailCounter {
        DetailCounter::new::<S, V::Lane>(rules, left_out)
    }

    fn count_detail(&self, detail: &mut DetailCounter, counters: &Counters, state: &mut State) {
        self.simd.enable(
            #[inline(always)]
            || detail.count_burst::<S, V>(self.simd, counters, state),
        );
    }
}

/// One copy serves every width, as for the next two.
fn refill_games<S: InstructionSet>(simd: S, games: &mut Games, tally: &mut TallyBuilder) {
    simd.enable(
        #[inline(always)]
        || games.refill(simd, tally),
    );
}

fn idle_blocks<S: InstructionSet>(simd: S, games: &Games) -> u32 {
    simd.enable(
        #[inline(always)]
        || games.idle_blocks::<S, S::Bytes>(simd),
    )
}

fn note_ends<S: InstructionSet>(simd: S, games: &mut Games, ends: &mut Ends) {
    simd.enable(
        #[inline(always)]
        || games.note_ends::<S, S::Bytes>(simd, ends),
    );
}
