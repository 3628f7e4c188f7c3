//! Times a case, the textbook loop and the dice alone.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::cases::Case;
use super::textbook::Textbook;
use crate::kernel::{Course, Workspace};
use crate::scenario::Scenario;
use crate::simd::Backend;
use crate::simulate::{Kernel, SimulateError, Simulation};
use crate::stats::Mean;
use crate::tally::Tally;

/// About how long one timed run lasts. Many short samples resist noise better than a few long ones.
const SAMPLE_SECONDS: f64 = 0.03;

/// One round of timings, in nanoseconds a game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// The simulator.
    pub kernel: f64,
    /// The textbook loop, on one thread.
    pub textbook: f64,
    /// Making a game's dice and nothing else, with the threads that the simulator has.
    pub dice: f64,
}

/// A case made ready to be timed again and again.
pub struct Stopwatch {
    pub(super) scenario: Scenario,
    simulation: Simulation,
    textbook: Textbook,
    course: Course,
    workspace: Workspace,
    /// The games of one timed run of the simulator, and of the textbook loop.
    pub(super) games: u64,
    textbook_games: u64,
    runs: u64,
    /// Every game that the simulator has played here.
    pub(super) tally: Tally,
}

impl Stopwatch {
    /// Sizes the samples, which also warms the caches. `cores` is for a case on all cores.
    pub fn new(
        case: &Case,
        kernel: Kernel,
        cores: usize,
        detail: bool,
    ) -> Result<Self, SimulateError> {
        let scenario = case.scenario();
        let backend = Backend::of(kernel).ok_or(SimulateError::Kernel(kernel))?;
        let threads = if case.all_cores { cores } else { 1 };
        let course = Course::new(&scenario, 0, backend);
        let mut watch = Self {
            simulation: Simulation::new(1).kernel(kernel).threads(threads).detail(detail),
            textbook: Textbook::new(&scenario),
            // Fewer games would leave lanes idle for much of the run.
            games: 1_024 * threads as u64,
            textbook_games: 16,
            runs: 0,
            tally: Tally::default(),
            workspace: Workspace::new(),
            course,
            scenario,
        };
        watch.games = games_for_a_sample(watch.games, |games| watch.time_kernel(games))?;
        watch.textbook_games = games_for_a_sample(16, |games| Ok(watch.time_textbook(games).0))?;
        Ok(watch)
    }

    /// The kernel that plays the case.
    pub fn kernel(&self) -> Kernel {
        self.course.kernel()
    }

    /// The threads that play it.
    pub fn threads(&self) -> usize {
        self.simulation.thread_count()
    }

    /// The mean rolls of its finished games.
    pub fn rolls_a_game(&self) -> f64 {
        self.tally.rolls_mean().map_or(0.0, |mean| mean.value)
    }

    /// Times the three in turn.
    pub fn sample(&mut self) -> Result<Sample, SimulateError> {
        let nanoseconds = |seconds: f64, games: u64| seconds * 1e9 / games as f64;
        let kernel = nanoseconds(self.time_kernel(self.games)?, self.games);
        let textbook = nanoseconds(self.time_textbook(self.textbook_games).0, self.textbook_games);
        let began = Instant::now();
        let rolls = self.workspace.throw_only(&self.course, 1 << 23);
        let a_roll = nanoseconds(began.elapsed().as_secs_f64(), rolls);
        Ok(Sample { kernel, textbook, dice: a_roll * self.rolls_a_game() / self.threads() as f64 })
    }

    /// The mean turns by the textbook loop, for a case that the solver does not reach.
    pub(super) fn textbook_mean(&mut self) -> Option<Mean> {
        self.time_textbook(20 * self.textbook_games).1
    }

    fn time_kernel(&mut self, games: u64) -> Result<f64, SimulateError> {
        self.runs += 1;
        let simulation = self.simulation.clone().games(games).seed(self.runs);
        let (seconds, tally) = time_run(&simulation, &self.scenario)?;
        self.tally.merge(&tally)?;
        Ok(seconds)
    }

    fn time_textbook(&mut self, games: u64) -> (f64, Option<Mean>) {
        self.runs += 1;
        let began = Instant::now();
        let counted = self.textbook.play(games, self.runs);
        (began.elapsed().as_secs_f64(), counted.turns_mean())
    }
}

/// The seconds of a whole simulation, from compiling its tables to its tally.
pub(super) fn time_run(
    simulation: &Simulation,
    scenario: &Scenario,
) -> Result<(f64, Tally), SimulateError> {
    let began = Instant::now();
    let tally = simulation.run(scenario)?;
    Ok((began.elapsed().as_secs_f64(), tally))
}

fn games_for_a_sample(
    fewest: u64,
    mut seconds_for: impl FnMut(u64) -> Result<f64, SimulateError>,
) -> Result<u64, SimulateError> {
    let mut games = fewest;
    loop {
        // The shorter of two runs, so that one hiccup cannot leave the samples tiny.
        let seconds = seconds_for(games)?.min(seconds_for(games)?);
        if seconds >= SAMPLE_SECONDS / 3.0 {
            return Ok(fewest.max((games as f64 * SAMPLE_SECONDS / seconds) as u64));
        }
        games *= 4;
    }
}
