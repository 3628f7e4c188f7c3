//! The kernel: one algorithm for every rule and instruction set, and for none.
//!
//! The lanes are split into `N` *parts* of one vector each, and a set of a part's lanes is a `u64`.
//! Counts stay below 256; those of a longer game are carried over into [`Memory`].

mod cells;
mod harvest;
mod packing;
mod rolls;
mod starts;
mod tables;

use std::ops::{ControlFlow, Range};

use fearless_simd::{u8x64, u16x32, u32x16};

pub(super) use tables::AnyTables;

use super::ledger::{Ended, Ledger};
use super::{Batch, PreparedScenario, Pulse};
use crate::rules::{Again, MAX_PLAYERS};
use crate::simd::{SPARSE, SPARSE_LONG, Vectors, on_backend};
use crate::stream::LANES;
use cells::Cells;
use starts::Starts;
use tables::{ANY_RULES, NO_STALLS, ONE_AGAIN, STALLS_MOVE, STALLS_STAY, Tables};

/// The part of the kernel's state that is not held in vectors.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Memory {
    starts: Starts,
    /// The counts carried over, in the lanes that are `carried`.
    carried: [Ended; LANES],
}

/// The order of the fields matters: a CPU confuses vectors that lie a multiple of 4 KiB apart, so
/// the counts come just before the first seats.
#[repr(C)]
struct Lanes<S, V, const N: usize> {
    /// During a burst, all ones in the lanes whose game goes on, so that subtracting it counts.
    counting: [V; N],
    rolls: [V; N],
    stalls: [V; N],
    // These three are used only with extra rolls.
    turns: [V; N],
    rolls_this_turn: [V; N],
    turn_began_on: [V; N],
    tokens: [[V; N]; MAX_PLAYERS as usize],
    simd: S,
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
    burst: u32,
}

/// Plays a batch, or breaks when the pulse does.
pub(super) fn play(
    batch: Batch<'_>,
    tables: &AnyTables,
    memory: &mut Memory,
    ledger: &mut Ledger,
    pulse: &mut Pulse<'_>,
) -> ControlFlow<()> {
    let backend = batch.prepared.backend;
    let job = Job { batch, memory, ledger };
    on_backend!(backend, simd => job.run_any(simd, tables, pulse), plain => job.run_any(plain, tables, pulse))
}

struct Job<'a> {
    batch: Batch<'a>,
    memory: &'a mut Memory,
    ledger: &'a mut Ledger,
}

impl Job<'_> {
    fn run_any<S: Vectors>(
        self,
        simd: S,
        tables: &AnyTables,
        pulse: &mut Pulse<'_>,
    ) -> ControlFlow<()> {
        let rows = self.batch.prepared.scenario.moves().rest.len().div_ceil(16);
        let tables = match tables {
            AnyTables::Bytes(tables) => tables,
            AnyTables::Words(tables) => return self.run::<S, u16x32<S>, 8, 0>(simd, tables, pulse),
            AnyTables::Wide(tables) => return self.run::<S, u32x16<S>, 16, 0>(simd, tables, pulse),
        };
        // An instruction set gets only the copies of the code that make it quicker.
        let run = match (tables.rest.sparse_form(), rows) {
            (Some(SPARSE), _) if S::READS_SPARSE => Self::run::<S, u8x64<S>, 4, SPARSE>,
            (Some(SPARSE_LONG), _) if S::READS_SPARSE => Self::run::<S, u8x64<S>, 4, SPARSE_LONG>,
            (_, ..=7) if S::READS_SPARSE => Self::run::<S, u8x64<S>, 4, 7>,
            (_, ..=8) if !S::IS_PLAIN => Self::run::<S, u8x64<S>, 4, 8>,
            _ => Self::run::<S, u8x64<S>, 4, 16>,
        };
        run(self, simd, tables, pulse)
    }

    fn run<S: Vectors, V: Cells<S>, const N: usize, const ROWS: usize>(
        mut self,
        simd: S,
        tables: &Tables<V::Table>,
        pulse: &mut Pulse<'_>,
    ) -> ControlFlow<()> {
        let prepared = self.batch.prepared;
        let (rules, burst) = (prepared.scenario.rules(), prepared.shape.burst);
        // Games begin with a burst, so they all meet the cap on the same row of one.
        let row_of_cap = ((rules.max_rolls - 1) % burst as u64) as usize + 1;
        let mut lanes = Lanes::<S, V, N>::new(simd, burst);
        self.memory.starts.reset(burst, N);
        loop {
            let expiring = lanes.harvest(prepared, self.batch.games, self.memory, self.ledger);
            let busy: u32 = lanes.busy.iter().map(|lanes| lanes.count_ones()).sum();
            if busy == 0 {
                return ControlFlow::Continue(());
            }
            pulse.beat(lanes.started - busy, self.ledger.capped())?;
            let rows = self.batch.next_burst(rules.again == Again::Doubles);
            if expiring == [0; N] {
                self.roll::<S, V, N, ROWS>(&mut lanes, tables, rows, 0);
            } else {
                let (cap, seat) = (rows.start + row_of_cap, row_of_cap % rules.players as usize);
                self.roll::<S, V, N, ROWS>(&mut lanes, tables, rows.start..cap, 0);
                for (part, expiring) in expiring.into_iter().enumerate() {
                    lanes.give_up(prepared, part, expiring, true, self.memory, self.ledger);
                }
                self.roll::<S, V, N, ROWS>(&mut lanes, tables, cap..rows.end, seat);
            }
            if let Some(dead_ends) = &tables.dead_ends {
                simd.enable(
                    #[inline(always)]
                    || {
                        for part in 0..N {
                            let suspects = lanes.on_dead_ends(prepared, dead_ends, part);
                            lanes.give_up(
                                prepared,
                                part,
                                suspects,
                                false,
                                self.memory,
                                self.ledger,
                            );
                        }
                    },
                );
            }
        }
    }

    #[inline(never)]
    fn roll<S: Vectors, V: Cells<S>, const N: usize, const ROWS: usize>(
        &self,
        lanes: &mut Lanes<S, V, N>,
        tables: &Tables<V::Table>,
        rows: Range<usize>,
        seat: usize,
    ) {
        let (prepared, burst) = (self.batch.prepared, &*self.batch.burst);
        macro_rules! roll {
            ($form:ident) => {
                lanes.simd.enable(
                    #[inline(always)]
                    || lanes.roll::<ROWS, $form>(prepared, tables, burst, rows, seat),
                )
            };
        }
        // Plain loops come out quicker with the branches left in, which keep their steps apart.
        match tables.form {
            _ if S::IS_PLAIN && V::LEN == 32 => roll!(ANY_RULES),
            NO_STALLS => roll!(NO_STALLS),
            STALLS_MOVE => roll!(STALLS_MOVE),
            STALLS_STAY => roll!(STALLS_STAY),
            ONE_AGAIN if !S::IS_PLAIN => roll!(ONE_AGAIN),
            _ => roll!(ANY_RULES),
        }
    }
}

impl<S: Vectors, V: Cells<S>, const N: usize> Lanes<S, V, N> {
    fn new(simd: S, burst: usize) -> Self {
        let zeros = [V::fill(simd, 0); N];
        // Every lane begins as if its game had been counted, so the first harvest fills them.
        let all = [u64::MAX >> (64 - V::LEN); N];
        Self {
            simd,
            tokens: [zeros; MAX_PLAYERS as usize],
            counting: zeros,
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
            burst: burst as u32,
        }
    }

    /// The squares by which a seat is judged to be stuck.
    #[inline(always)]
    fn judged_squares(&self, prepared: &PreparedScenario, seat: usize) -> &[V; N] {
        if seat == 0 && prepared.scenario.machine().can_take_back() {
            &self.turn_began_on
        } else {
            &self.tokens[seat]
        }
    }

    /// A lane's game with all its counts so far. `between` says that the next burst's games have
    /// been started, and none of its rows played.
    #[inline(always)]
    fn game(
        &self,
        extra_rolls: bool,
        between: bool,
        memory: &Memory,
        part: usize,
        lane: usize,
    ) -> Ended {
        let rolls = self.rolls[part].get(lane);
        let mut game = if self.carried[part] >> lane & 1 == 1 {
            memory.carried[part * V::LEN + lane]
        } else {
            let bursts = (rolls + u32::from(between)).div_ceil(self.burst) as usize;
            Ended { number: memory.starts.number(bursts * N - part, lane), ..Ended::default() }
        };
        game.rolls += u64::from(rolls);
        game.turns += u64::from(if extra_rolls { self.turns[part].get(lane) } else { rolls });
        game.stalls += u64::from(self.stalls[part].get(lane));
        game
    }
}
