//! The single games of a simulation.

use std::ops::{ControlFlow, Range};
use std::sync::mpsc::{self, RecvTimeoutError};

use super::{GameRecord, MAX_GAMES, SimulateError, Simulation, batches};
use crate::dice::{Roll, Throw};
use crate::progress::{Monitor, POLL_INTERVAL};
use crate::scenario::Scenario;
use crate::simulate::kernel::{PreparedScenario, Workspace};
use crate::simulate::simd::Backend;

/// Writing the records out is slower than this many threads make them, and each holds megabytes.
const MOST_THREADS: usize = 4;

/// The rolls of game number `game`, from 1, in every simulation of the scenario with this seed.
/// Only that game's batch is played.
pub fn replay(scenario: &Scenario, seed: u64, game: u64) -> Result<Vec<Roll>, SimulateError> {
    Ok(replay_throws(scenario, seed, game)?.iter().map(|throw| throw.roll).collect())
}

/// The same, with the fall of each chance.
pub fn replay_throws(
    scenario: &Scenario,
    seed: u64,
    game: u64,
) -> Result<Vec<Throw>, SimulateError> {
    if !(1..=MAX_GAMES).contains(&game) {
        return Err(SimulateError::Games);
    }
    Ok(Workspace::new().throws(&PreparedScenario::new(scenario, seed, Backend::best()), game - 1))
}

impl Simulation {
    /// Gives `sink` a record of each game with these indexes, from 0, in order and in constant
    /// memory. While games are slow to come it gets empty slices, so that it can break to cancel.
    pub fn each_game(
        &self,
        scenario: &Scenario,
        games: Range<u64>,
        mut sink: impl FnMut(&[GameRecord]) -> ControlFlow<()>,
    ) -> Result<(), SimulateError> {
        if games.end > MAX_GAMES {
            return Err(SimulateError::Games);
        }
        let prepared = &PreparedScenario::new(scenario, self.plan.seed, self.backend()?);
        let batches = || batches(games.clone(), prepared.shape.batch);
        let threads = batches().take(self.threads.min(MOST_THREADS)).count().max(1);
        let monitor = &Monitor::new();
        self.clone().threads(threads).pool()?.in_place_scope(|scope| {
            // Threads take the batches in rotation, so reading their channels in rotation keeps
            // order.
            let receivers = (0..threads).map(|thread| {
                let (sender, receiver) = mpsc::sync_channel(0);
                let share = batches().skip(thread).step_by(threads);
                scope.spawn(move |_| {
                    let mut workspace = Workspace::new();
                    let mut watch = |_, _| monitor.control_flow();
                    let played =
                        share.map_while(|games| workspace.records(prepared, games, &mut watch));
                    played.map(|records| sender.send(records)).find(Result::is_err);
                });
                receiver
            });
            let receivers: Vec<_> = receivers.collect();
            let mut next = 0;
            loop {
                let records = match receivers[next].recv_timeout(POLL_INTERVAL) {
                    Ok(records) => {
                        next = (next + 1) % threads;
                        records
                    }
                    Err(RecvTimeoutError::Timeout) => Vec::new(),
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                };
                if sink(&records).is_break() {
                    monitor.cancel();
                    return Err(SimulateError::Cancelled);
                }
            }
        })
    }
}
