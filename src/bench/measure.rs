//! Times a case, the textbook loop and the dice alone.
//!
//! [`Order`] and [`Sample`] pass between releases as JSON, so a field may be added, with a default,
//! but none may change.

use std::time::Instant;

use ladders_engine::exact::Solver;
use ladders_engine::scenario::Scenario;
use ladders_engine::simulate::kernel::{PreparedScenario, Workspace};
use ladders_engine::simulate::simd::Backend;
use ladders_engine::simulate::{Kernel, SimulateError, Simulation};
use serde::{Deserialize, Serialize};

use super::BenchError;
use super::cases::{Case, OwnCase, Task};
use super::textbook::Textbook;

/// About how long one timed run lasts. Many short samples resist noise better than a few long ones.
const RUN_SECONDS: f64 = 0.02;

/// How the cases are played.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Setting {
    /// The kernel asked for.
    pub kernel: Kernel,
    /// The threads of a case on all cores.
    pub threads: usize,
    /// Whether detail is counted too.
    pub detail: bool,
}

/// The games of one timed run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Size {
    /// Of the simulator.
    pub games: u64,
    /// Of the textbook loop; with none, the dice are not timed either.
    pub textbook_games: u64,
}

/// A request for one sample.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    /// The case's name.
    pub case: String,
    /// How to play it.
    pub setting: Setting,
    /// How much to play.
    pub size: Size,
    /// The seed.
    pub seed: u64,
    /// The board and rules, if they are a user's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own: Option<OwnCase>,
}

impl Order {
    /// The case that it names.
    pub fn case(&self) -> Result<Case, BenchError> {
        match &self.own {
            Some(own) => Case::from_own(own).map_err(|error| BenchError::Own(error.to_string())),
            None => {
                let case = Case::all().into_iter().find(|case| case.name == self.case);
                case.ok_or_else(|| BenchError::Own("there is no such case".into()))
            }
        }
    }
}

/// One round of timings, in nanoseconds a game, and the answer that the games gave.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sample {
    /// The kernel that played.
    pub kernel: Kernel,
    /// The threads that played.
    pub threads: usize,
    /// The simulator.
    pub nanoseconds: f64,
    /// The textbook loop, on one thread.
    pub textbook: Option<f64>,
    /// Making a game's dice and nothing else, shared among the threads.
    pub dice: Option<f64>,
    /// The games that finished.
    pub finished: u64,
    /// Their mean turns.
    pub turns_mean: f64,
    /// The deviation of their turns.
    pub turns_sd: f64,
    /// Their mean rolls.
    pub rolls_mean: f64,
}

impl Setting {
    fn simulation(self, case: &Case, games: u64) -> Simulation {
        let threads = if case.all_cores { self.threads } else { 1 };
        Simulation::new(games)
            .kernel(self.kernel)
            .threads(threads)
            .detail(self.detail || case.task == Task::Detail)
    }
}

impl Size {
    /// The games that make a run of the usual length on this machine.
    pub fn of(case: &Case, setting: Setting) -> Result<Self, BenchError> {
        let scenario = case.scenario();
        let textbook = Textbook::of(case);
        // Fewer games would leave lanes idle for much of the run.
        let fewest = 1_024 * setting.simulation(case, 1).thread_count() as u64;
        // On a huge board a run must be longer, or it would time little but its tables.
        let (compiling, _) = quicker_of_two(|| Scenario::compile(scenario.setup()));
        let simulate = |games| Ok(setting.simulation(case, games).run(&scenario)?);
        let games = match case.task {
            Task::Solve => games_for_a_run(1, RUN_SECONDS, |times| solve(&scenario, times))?,
            _ => games_for_a_run(fewest, RUN_SECONDS.max(20.0 * compiling), simulate)?,
        };
        Ok(Self {
            games,
            textbook_games: games_for_a_run(16, RUN_SECONDS, |games| Ok(textbook.play(games, 1)))?,
        })
    }
}

/// Takes one sample. The simulator's time is that of a whole run, from its tables to its tally.
pub fn measure(case: &Case, order: &Order) -> Result<Sample, BenchError> {
    let (scenario, Order { setting, size, seed, .. }) = (case.scenario(), order);
    let simulation = setting.simulation(case, size.games).seed(*seed);
    let backend = Backend::of(setting.kernel).ok_or(SimulateError::Kernel(setting.kernel))?;
    let prepared = PreparedScenario::new(&scenario, *seed, backend);
    let each = |seconds: f64, count: u64| seconds * 1e9 / count as f64;
    let (seconds, finished, turns_mean, turns_sd, rolls_mean) = if case.task == Task::Solve {
        let (seconds, mean) = quicker_of_two(|| solve(&scenario, size.games));
        (seconds, size.games, mean?, 0.0, 0.0)
    } else {
        let (seconds, tally) = quicker_of_two(|| simulation.run(&scenario));
        let tally = tally?;
        let (turns, rolls) = (tally.turns_mean(), tally.rolls_mean());
        let [turns_mean, rolls_mean] =
            [turns, rolls].map(|mean| mean.map_or(0.0, |mean| mean.value));
        (
            seconds,
            tally.finished,
            turns_mean,
            turns.and_then(|mean| mean.sd).unwrap_or(0.0),
            rolls_mean,
        )
    };
    let threads = simulation.thread_count();
    let mut sample = Sample {
        kernel: prepared.kernel(),
        threads,
        nanoseconds: each(seconds, size.games),
        textbook: None,
        dice: None,
        finished,
        turns_mean,
        turns_sd,
        rolls_mean,
    };
    if size.textbook_games > 0 {
        let textbook = Textbook::of(case);
        let (seconds, _) = quicker_of_two(|| textbook.play(size.textbook_games, *seed));
        sample.textbook = Some(each(seconds, size.textbook_games));
    }
    if size.textbook_games > 0 && case.task != Task::Solve {
        let mut workspace = Workspace::new();
        let (seconds, rolls) = quicker_of_two(|| workspace.throw_only(&prepared, 1 << 22));
        sample.dice = Some(each(seconds, rolls) * sample.rolls_mean / threads as f64);
    }
    Ok(sample)
}

/// Compiles and solves the scenario so many times, and gives its mean turns.
fn solve(scenario: &Scenario, times: u64) -> Result<f64, BenchError> {
    (0..times).try_fold(0.0, |_, _| {
        let solution = Solver::new().solve(&Scenario::compile(scenario.setup()))?;
        Ok(solution.turns_mean.unwrap_or(0.0))
    })
}

/// The seconds of the quicker run. The first also warms the caches.
fn quicker_of_two<T>(mut work: impl FnMut() -> T) -> (f64, T) {
    let [first, second] = [(); 2].map(|()| {
        let began = Instant::now();
        let result = work();
        (began.elapsed().as_secs_f64(), result)
    });
    (first.0.min(second.0), second.1)
}

fn games_for_a_run<T>(
    fewest: u64,
    wanted_seconds: f64,
    mut play: impl FnMut(u64) -> Result<T, BenchError>,
) -> Result<u64, BenchError> {
    let mut games = fewest;
    loop {
        let (seconds, played) = quicker_of_two(|| play(games));
        played?;
        if seconds >= wanted_seconds / 3.0 {
            return Ok(fewest.max((games as f64 * wanted_seconds / seconds) as u64));
        }
        games *= 4;
    }
}
