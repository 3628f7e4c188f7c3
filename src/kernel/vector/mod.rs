//! The vector kernel: one algorithm for every rule and instruction set.
//!
//! The lanes are split into `N` *parts* of one vector each, and a set of a part's lanes is a `u64`.
//! Counts stay below 256; those of a longer game are carried over into [`Memory`].

mod harvest;
mod rolls;
mod tables;

use std::ops::{ControlFlow, Range};

use fearless_simd::{u8x64, u16x32};

pub(super) use tables::Tables;

use super::ledger::{Ended, Ledger};
use super::{Batch, Course, Pulse};
use crate::rules::{Again, MAX_PLAYERS};
use crate::simd::{ByteTable, Vectors};
use crate::stream::{BLOCKS_IN_ROW, LANES, Plane};
use rolls::Inputs;
use tables::{Cells, SquareTables, Squares};

/// What the rules make of each total of a burst.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Marks {
    earning: Plane,
    entry: Plane,
}

/// The part of the kernel's state that is not held in vectors.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Memory {
    marks: Marks,
    /// The place in the batch of each lane's game.
    numbers: [u32; LANES],
    /// The turns, rolls and stalls carried over, in the lanes that are `carried`.
    carried: [[u64; 3]; LANES],
}

struct Lanes<S, V, const N: usize> {
    simd: S,
    tokens: [[V; N]; MAX_PLAYERS as usize],
    rolls: [V; N],
    stalls: [V; N],
    // These three are used only with extra rolls.
    turns: [V; N],
    rolls_this_turn: [V; N],
    turn_began_on: [V; N],
    /// The lanes that had a game when the burst began.
    busy: [u64; N],
    /// Those whose game goes on.
    playing: [u64; N],
    /// Those whose game was given up, and is counted already.
    given_up: [u64; N],
    carried: [u64; N],
    /// Those that may reach the cap before they are next carried over.
    near_cap: [u64; N],
    /// The games started so far.
    started: u32,
}

/// Plays a batch, or breaks when the pulse does.
pub(super) fn play<S: Vectors>(
    simd: S,
    batch: Batch<'_>,
    tables: &Tables,
    memory: &mut Memory,
    ledger: &mut Ledger,
    pulse: &mut Pulse<'_>,
) -> ControlFlow<()> {
    let rows = batch.course.scenario.moves().rest.len().div_ceil(16);
    let job = Job { batch, tables, memory, ledger };
    match &tables.squares {
        Squares::Bytes(squares) if rows <= 7 => job.run::<S, u8x64<S>, 4, 7>(simd, squares, pulse),
        Squares::Bytes(squares) if rows <= 8 => job.run::<S, u8x64<S>, 4, 8>(simd, squares, pulse),
        Squares::Bytes(squares) => job.run::<S, u8x64<S>, 4, 16>(simd, squares, pulse),
        Squares::Words(squares) => job.run::<S, u16x32<S>, 8, 0>(simd, squares, pulse),
    }
}

struct Job<'a> {
    batch: Batch<'a>,
    tables: &'a Tables,
    memory: &'a mut Memory,
    ledger: &'a mut Ledger,
}

impl Job<'_> {
    fn run<S: Vectors, V: Cells<S>, const N: usize, const ROWS: usize>(
        mut self,
        simd: S,
        squares: &SquareTables<V::Table>,
        pulse: &mut Pulse<'_>,
    ) -> ControlFlow<()> {
        let course = self.batch.course;
        let (rules, burst) = (course.scenario.rules(), course.shape.burst);
        // Games begin with a burst, so they all meet the cap on the same row of one.
        let row_of_cap = ((rules.max_rolls - 1) % burst as u64) as usize + 1;
        let mut lanes = Lanes::<S, V, N>::new(simd);
        loop {
            let expiring = lanes.harvest(course, self.batch.games, self.memory, self.ledger);
            let busy: u32 = lanes.busy.iter().map(|lanes| lanes.count_ones()).sum();
            if busy == 0 {
                return ControlFlow::Continue(());
            }
            pulse.beat(lanes.started - busy, self.ledger.capped())?;
            self.throw(simd);
            if expiring == [0; N] {
                self.roll::<S, V, N, ROWS>(&mut lanes, squares, 0..burst);
            } else {
                self.roll::<S, V, N, ROWS>(&mut lanes, squares, 0..row_of_cap);
                for (part, expiring) in expiring.into_iter().enumerate() {
                    lanes.give_up(course, part, expiring, true, self.memory, self.ledger);
                }
                self.roll::<S, V, N, ROWS>(&mut lanes, squares, row_of_cap..burst);
            }
            if let Some(dead_ends) = &squares.dead_ends {
                simd.vectorize(
                    #[inline(always)]
                    || {
                        for part in 0..N {
                            let suspects = lanes.on_dead_ends::<ROWS>(course, dead_ends, part);
                            lanes.give_up(course, part, suspects, false, self.memory, self.ledger);
                        }
                    },
                );
            }
        }
    }

    fn throw<S: Vectors>(&mut self, simd: S) {
        let (course, burst) = (self.batch.course, &mut *self.batch.burst);
        let again = &course.scenario.rules().again;
        self.batch.stream.throw(burst, course.shape.burst, *again == Again::Doubles);
        if !matches!(again, Again::None | Again::Doubles) {
            mark(
                simd,
                course,
                &self.tables.earning,
                &burst.totals.low,
                &mut self.memory.marks.earning,
            );
        }
        if let Some(entry) = &self.tables.entry {
            mark(simd, course, entry, &burst.totals.low, &mut self.memory.marks.entry);
        }
    }

    #[inline(never)]
    fn roll<S: Vectors, V: Cells<S>, const N: usize, const ROWS: usize>(
        &self,
        lanes: &mut Lanes<S, V, N>,
        squares: &SquareTables<V::Table>,
        rows: Range<usize>,
    ) {
        let (course, tables) = (self.batch.course, self.tables);
        let inputs =
            Inputs { course, tables, squares, burst: self.batch.burst, marks: &self.memory.marks };
        let rules = course.scenario.rules();
        if rules.again != Again::None || rules.capture || course.has_unusual_moves() {
            lanes.simd.vectorize(
                #[inline(always)]
                || lanes.roll::<ROWS, true>(&inputs, rows),
            );
        } else {
            lanes.simd.vectorize(
                #[inline(always)]
                || lanes.roll::<ROWS, false>(&inputs, rows),
            );
        }
    }
}

/// Looks up each total of a burst.
fn mark<S: Vectors>(
    simd: S,
    course: &Course,
    table: &ByteTable,
    totals: &Plane,
    marks: &mut Plane,
) {
    let blocks = course.shape.burst * BLOCKS_IN_ROW;
    let one_row = course.earning_totals.len() <= 16;
    simd.vectorize(
        #[inline(always)]
        || {
            for (mark, total) in marks[..blocks].iter_mut().zip(totals) {
                let total = total.load(simd);
                mark.store(if one_row {
                    simd.look_up::<1>(table, total)
                } else {
                    simd.look_up::<16>(table, total)
                });
            }
        },
    );
}

impl<S: Vectors, V: Cells<S>, const N: usize> Lanes<S, V, N> {
    fn new(simd: S) -> Self {
        let zeros = [V::fill(simd, 0); N];
        // Every lane begins as if its game had been counted, so the first harvest fills them.
        let all = [u64::MAX >> (64 - V::LEN); N];
        Self {
            simd,
            tokens: [zeros; MAX_PLAYERS as usize],
            rolls: zeros,
            stalls: zeros,
            turns: zeros,
            rolls_this_turn: zeros,
            turn_began_on: zeros,
            busy: all,
            playing: [0; N],
            given_up: all,
            carried: [0; N],
            near_cap: [0; N],
            started: 0,
        }
    }

    /// The squares by which a seat is judged to be stuck.
    #[inline(always)]
    fn judged_squares(&self, course: &Course, seat: usize) -> &[V; N] {
        if seat == 0 && course.scenario.penalty_moves_token() {
            &self.turn_began_on
        } else {
            &self.tokens[seat]
        }
    }

    /// A lane's game with all its counts so far.
    #[inline(always)]
    fn game(&self, extra_rolls: bool, memory: &Memory, part: usize, lane: usize) -> Ended {
        let place = part * V::LEN + lane;
        let was_carried = self.carried[part] >> lane & 1 == 1;
        let [turns, rolls, stalls] = if was_carried { memory.carried[place] } else { [0; 3] };
        let rolls = rolls + u64::from(self.rolls[part].get(lane));
        Ended {
            number: memory.numbers[place],
            turns: if extra_rolls { turns + u64::from(self.turns[part].get(lane)) } else { rolls },
            rolls,
            stalls: stalls + u64::from(self.stalls[part].get(lane)),
        }
    }
}
