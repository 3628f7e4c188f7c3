//! The steps that are compiled for each instruction set and width of lane, behind one interface.

use std::marker::PhantomData;

use super::detail::DetailCounter;
use super::features::*;
use super::refill::{Counters, Games};
use super::rows::{self, RowsToPlay};
use super::rules::VectorRules;
use super::state::State;
use super::stuck;
use super::tables::Tables;
use crate::kernel::tally_builder::TallyBuilder;
use crate::scenario::Scenario;
use crate::simd::{Backend, InstructionSet, LaneSet, Vector, on_backend};

#[allow(private_interfaces, reason = "only its own module calls the steps")]
pub(in crate::kernel) trait VectorCode: Send + Sync {
    /// Counts the games that have ended, and starts new ones in their lanes.
    fn refill(&self, state: &mut State, games: &mut Games, tally: &mut TallyBuilder);
    fn play_rows(&self, rows: &mut RowsToPlay<'_>);
    /// The lanes whose game may be stuck.
    fn suspects(&self, scenario: &Scenario, state: &State, counters: &Counters) -> LaneSet;
    /// Counts the detail of the burst that was just played.
    fn count_detail(&self, detail: &mut DetailCounter, counters: &Counters, state: &mut State);
}

impl dyn VectorCode {
    pub fn new(scenario: &Scenario, rules: &VectorRules, backend: Backend) -> Box<Self> {
        fn on<S: InstructionSet>(
            simd: S,
            scenario: &Scenario,
            rules: &VectorRules,
        ) -> Box<dyn VectorCode> {
            match rules.lane_bytes {
                1 => Code::<S, S::Bytes, S::FewerBytes>::boxed(simd, scenario, rules),
                2 => Code::<S, S::Words, S::Words>::boxed(simd, scenario, rules),
                _ => Code::<S, S::Longs, S::Longs>::boxed(simd, scenario, rules),
            }
        }
        on_backend!(backend, simd => on(simd, scenario, rules), plain => on(plain, scenario, rules))
    }
}

/// `Short` is for the loops that need many registers.
struct Code<S, V: Vector<S>, Short> {
    simd: S,
    tables: Tables<V::Lane>,
    vector: PhantomData<fn() -> Short>,
}

impl<S: InstructionSet, V: Vector<S>, Short: Vector<S, Lane = V::Lane>> Code<S, V, Short> {
    fn boxed(simd: S, scenario: &Scenario, rules: &VectorRules) -> Box<dyn VectorCode> {
        Box::new(Self { simd, tables: Tables::new::<S>(scenario, rules), vector: PhantomData })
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
        macro_rules! copy {
            (if $pays:expr, $vector:ty, on $on:expr, may $may:expr) => {
                if const { $pays } && fits::<{ $on }, { $may }>(rows.features) {
                    return self.simd.enable(
                        #[inline(always)]
                        || {
                            rows::play::<S, $vector, { $on }, { $may }>(
                                self.simd,
                                &self.tables,
                                rows,
                            )
                        },
                    );
                }
            };
        }
        macro_rules! for_bytes {
            ($($copy:tt)*) => { copy!(if !S::IS_PLAIN && size_of::<V::Lane>() == 1, $($copy)*) };
        }
        const USUAL: Features = STALLS | STAYS;
        const AGAIN: Features = USUAL | EXTRA_ROLLS;
        for_bytes!(V, on SMALL, may 0);
        for_bytes!(V, on SMALL | STALLS, may 0);
        for_bytes!(V, on SMALL | STALLS | STALLS_STAY, may 0);
        copy!(if true, V, on STALLS, may STALLS_STAY);
        for_bytes!(V, on STALLS | DETAIL, may STALLS_STAY);
        for_bytes!(V, on USUAL | ENTRY, may 0);
        for_bytes!(V, on USUAL | CAPTURE, may 0);
        for_bytes!(Short, on AGAIN, may 0);
        for_bytes!(Short, on AGAIN | EARNING_ALIKE, may 0);
        for_bytes!(Short, on AGAIN | CAPTURE, may 0);
        for_bytes!(Short, on AGAIN | LIMIT | PENALTY | PENALTY_TO_START, may CAPTURE);
        copy!(if true, Short, on USUAL, may ANY);
    }

    fn suspects(&self, scenario: &Scenario, state: &State, counters: &Counters) -> LaneSet {
        let Some(table) = &self.tables.suspects else { return LaneSet::default() };
        self.simd.enable(
            #[inline(always)]
            || stuck::suspects::<S, V>(self.simd, scenario, table, state, counters),
        )
    }

    fn count_detail(&self, detail: &mut DetailCounter, counters: &Counters, state: &mut State) {
        self.simd.enable(
            #[inline(always)]
            || detail.count_burst::<S, V>(self.simd, counters, state),
        );
    }
}

/// One copy serves every width.
fn refill_games<S: InstructionSet>(simd: S, games: &mut Games, tally: &mut TallyBuilder) {
    simd.enable(
        #[inline(always)]
        || games.refill(simd, tally),
    );
}
