//! One sample: the times of a case, of the textbook loop and of the dice alone.
//!
//! Each sample is taken by a new process. Where a process lies in memory moves its speed by some
//! percent, and samples that shared that luck would look surer than they are.
//!
//! [`Order`] and [`Sample`] pass between releases as JSON, so a field may be added, with a default,
//! but none may change.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use ladders_engine::exact::{SolveError, Solver};
use ladders_engine::rules::End;
use ladders_engine::scenario::{Scenario, Setup, SetupError};
use ladders_engine::simulate::{
    DiceAlone, Kernel, Pair, Plan, PlayGrid, SimulateError, Simulation,
};
use ladders_engine::tally::Tally;
use ladders_engine::threads::all_cores;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::cases::{Case, CaseError, OwnCase, Task};

/// About how long one timed run lasts. Many short samples resist noise better than a few long ones.
const RUN_SECONDS: f64 = 0.02;
/// A thread that has a core for less than this share of the time is sharing it with other work.
const UNDISTURBED: f64 = 0.9;
/// How long threads spin to see whether they get a core each: several turns of a scheduler.
const PROBE: Duration = Duration::from_millis(20);
/// The rolls that time the dice alone.
const DICE_ROLLS: u64 = 1 << 22;
/// Far longer than any sample takes.
const PATIENCE: Duration = Duration::from_secs(120);
const LONGEST_ANSWER: u64 = 1 << 20;

/// Why a sample could not be taken.
#[derive(Debug, thiserror::Error)]
pub enum SampleError {
    #[error("{program} {problem}; --against takes a ladders binary, or a file made by --save")]
    Program { program: String, problem: String },
    #[error(transparent)]
    Case(#[from] CaseError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Simulate(#[from] SimulateError),
    #[error(transparent)]
    Solve(#[from] SolveError),
}

/// How the cases are played.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Setting {
    pub kernel: Kernel,
    /// The threads of a case on all cores.
    pub threads: usize,
    /// Whether detail is counted too.
    pub detail: bool,
}

impl Setting {
    fn simulation(self, case: &Case, games: u64) -> Simulation {
        let threads = if case.all_cores { self.threads } else { 1 };
        Simulation::from_plan(Plan { paired: case.task == Task::Paired, ..Plan::new(games) })
            .kernel(self.kernel)
            .threads(threads)
            .detail(self.detail || case.task == Task::Detail)
    }
}

/// The games of one timed run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Size {
    /// Of the simulator.
    pub games: u64,
    /// Of the textbook loop; with none, the dice are not timed either.
    pub textbook_games: u64,
}

impl Size {
    /// The games that make a run of the usual length on this machine.
    pub fn of(case: &Case, setting: Setting) -> Result<Self, SampleError> {
        let (scenario, clock) = (case.scenario(), CpuClock::of(case));
        let games = if case.task == Task::Solve {
            games_for(clock, RUN_SECONDS, 1, |times| solve(&scenario, times))?
        } else {
            let threads = setting.simulation(case, 1).thread_count();
            // On a huge board a run must be longer, or it would time little but its tables.
            let (compiling, _) = quicker_of_two(clock, || Scenario::compile(scenario.setup()));
            let seconds = RUN_SECONDS.max(20.0 * compiling.of_work());
            // Fewer games would leave lanes idle for much of the run.
            let fewest = 1_024;
            let on_one_thread = setting.simulation(case, 1).threads(1);
            let run = |games| play(case, &on_one_thread.clone().games(games), &scenario);
            games_for(clock, seconds, fewest, run)? * threads as u64
        };
        let textbook = case.textbook();
        let textbook_games =
            games_for(clock, RUN_SECONDS, 16, |games| Ok(textbook.play(games, 1)))?;
        Ok(Self { games, textbook_games })
    }
}

/// The games that keep one core busy for so many seconds. Time spent waiting for the core must not
/// count: it would make the run so short that every later sample timed little but waiting.
fn games_for<T>(
    clock: CpuClock,
    wanted_seconds: f64,
    fewest: u64,
    mut play: impl FnMut(u64) -> Result<T, SampleError>,
) -> Result<u64, SampleError> {
    let mut games = fewest;
    loop {
        let (time, played) = quicker_of_two(clock, || play(games));
        played?;
        let seconds = time.of_work();
        if seconds >= wanted_seconds / 3.0 {
            return Ok(fewest.max((games as f64 * wanted_seconds / seconds) as u64));
        }
        games *= 4;
    }
}

/// A request for one sample.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    /// The case's name.
    pub case: String,
    pub setting: Setting,
    pub size: Size,
    pub seed: u64,
    /// The board and rules, if they are a user's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own: Option<OwnCase>,
}

/// One round of timings, in nanoseconds a game, and the answer that the games gave.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sample {
    /// The kernel and the threads that played.
    pub kernel: Kernel,
    pub threads: usize,
    /// The simulator, by the clock on the wall.
    pub nanoseconds: f64,
    /// The textbook loop, on one thread.
    pub textbook: Option<f64>,
    /// Making a game's dice and nothing else, shared among the threads.
    pub dice: Option<f64>,
    /// The games that finished, which the means are over.
    pub finished: u64,
    pub turns_mean: f64,
    pub turns_sd: f64,
    pub rolls_mean: f64,
    /// The simulator, by the CPU time of its one thread. Several threads have none, as it would
    /// hide their waiting for each other. Nor do releases before 0.2.0.
    #[serde(default)]
    pub cpu_nanoseconds: Option<f64>,
    /// Whether other work kept it waiting for a core.
    #[serde(default)]
    pub waited: bool,
}

impl Sample {
    /// The nanoseconds a game, with any waiting left out if that can be done.
    pub fn time(&self) -> f64 {
        self.cpu_nanoseconds.unwrap_or(self.nanoseconds)
    }

    /// Whether [`time`](Self::time) includes waiting for a core.
    pub fn is_spoiled(&self) -> bool {
        self.waited && self.cpu_nanoseconds.is_none()
    }

    /// The speed over the textbook loop's, where that was timed.
    pub fn times_textbook(&self) -> Option<f64> {
        Some(self.textbook? / self.time())
    }
}

impl Order {
    /// Takes the sample in this process. The simulator's time is that of a whole run, from its
    /// tables to its tally.
    pub fn measure(&self) -> Result<Sample, SampleError> {
        let Self { setting, size, seed, .. } = *self;
        let case = Case::find(&self.case, self.own.as_ref())?;
        let scenario = case.scenario();
        let simulation = setting.simulation(&case, size.games).seed(seed);
        let threads = simulation.thread_count();
        let each = |seconds: f64, count: u64| seconds * 1e9 / count as f64;

        let clock = CpuClock::of(&case);
        let whole_sample = Stopwatch::start(clock);
        let (time, answer) = quicker_of_two(clock, || match case.task {
            Task::Solve => solve(&scenario, size.games),
            Task::Play | Task::Detail | Task::Paired => play(&case, &simulation, &scenario),
        });
        let Answer { finished, turns_mean, turns_sd, rolls_mean } = answer?;
        let threads_waited = threads > 1 && !have_a_core_each(threads.min(all_cores()));

        let (mut textbook, mut dice) = (None, None);
        if size.textbook_games > 0 {
            let rival = case.textbook();
            let (time, _) = quicker_of_two(clock, || rival.play(size.textbook_games, seed));
            textbook = Some(each(time.of_work(), size.textbook_games));
        }
        if size.textbook_games > 0 && case.task != Task::Solve {
            let mut alone = DiceAlone::new(&scenario, seed, setting.kernel)?;
            let (time, rolls) = quicker_of_two(clock, || alone.throw(DICE_ROLLS));
            dice = Some(each(time.of_work(), rolls) * rolls_mean / threads as f64);
        }

        let (cpu_seconds, waited) = match threads {
            1 => (time.cpu, whole_sample.read().share_on_a_core() < UNDISTURBED),
            _ => (None, threads_waited),
        };
        Ok(Sample {
            kernel: setting.kernel,
            threads,
            nanoseconds: each(time.wall, size.games),
            textbook,
            dice,
            finished,
            turns_mean,
            turns_sd,
            rolls_mean,
            cpu_nanoseconds: cpu_seconds.map(|seconds| each(seconds, size.games)),
            waited,
        })
    }
}

/// What the timed work found.
#[derive(Default)]
struct Answer {
    finished: u64,
    turns_mean: f64,
    turns_sd: f64,
    rolls_mean: f64,
}

fn play(case: &Case, simulation: &Simulation, scenario: &Scenario) -> Result<Answer, SampleError> {
    let tally = match case.task {
        Task::Paired => play_paired(simulation, scenario)?,
        _ => simulation.run(scenario)?,
    };
    let (Some(turns), Some(rolls)) = (tally.turns_mean(), tally.rolls_mean()) else {
        return Ok(Answer::default());
    };
    Ok(Answer {
        finished: tally.finished,
        turns_mean: turns.value,
        turns_sd: turns.sd.unwrap_or(0.0),
        rolls_mean: rolls.value,
    })
}

/// Compares two other end rules with the scenario's own, and gives the scenario's tally.
fn play_paired(simulation: &Simulation, scenario: &Scenario) -> Result<Tally, SampleError> {
    let (mut setups, mut pairs) = (vec![scenario.setup().clone()], Vec::new());
    for end in [End::Finish, End::Bounce] {
        pairs.push(Pair { scenario: setups.len(), baseline: 0, within: None });
        setups.push(Setup::new(scenario.board().clone(), scenario.rules().clone().with_end(end))?);
    }
    let mut parts = Vec::new();
    simulation.clone().pairs(pairs).run_grid(&setups, &mut parts, |_| ControlFlow::Continue(()))?;
    Ok(parts.swap_remove(0).into_tally())
}

/// Compiles and solves the scenario so many times.
fn solve(scenario: &Scenario, times: u64) -> Result<Answer, SampleError> {
    let mut turns_mean = 0.0;
    for _ in 0..times {
        let solution = Solver::new().solve(&Scenario::compile(scenario.setup()))?;
        turns_mean = solution.turns_mean.unwrap_or(0.0);
    }
    Ok(Answer { finished: times, turns_mean, ..Answer::default() })
}

/// Seconds on the wall and on the CPU.
#[derive(Clone, Copy)]
struct Time {
    wall: f64,
    cpu: Option<f64>,
}

impl Time {
    fn of_work(self) -> f64 {
        self.cpu.unwrap_or(self.wall)
    }

    fn share_on_a_core(self) -> f64 {
        self.of_work() / self.wall
    }
}

/// Whose CPU time is counted.
#[derive(Clone, Copy)]
enum CpuClock {
    Thread,
    Process,
}

impl CpuClock {
    /// A grid is played by another thread than the one that watches it.
    fn of(case: &Case) -> Self {
        if case.task == Task::Paired { Self::Process } else { Self::Thread }
    }

    /// None on Windows, which counts it in ticks nearly as long as a run.
    fn now(self) -> Option<Duration> {
        match self {
            _ if cfg!(windows) => None,
            Self::Thread => Some(cpu_time::ThreadTime::try_now().ok()?.as_duration()),
            Self::Process => Some(cpu_time::ProcessTime::try_now().ok()?.as_duration()),
        }
    }
}

struct Stopwatch {
    wall: Instant,
    clock: CpuClock,
    cpu: Option<Duration>,
}

impl Stopwatch {
    fn start(clock: CpuClock) -> Self {
        Self { wall: Instant::now(), clock, cpu: clock.now() }
    }

    fn read(&self) -> Time {
        let cpu = self.clock.now().zip(self.cpu).map(|(now, then)| now.saturating_sub(then));
        Time { wall: self.wall.elapsed().as_secs_f64(), cpu: cpu.map(|cpu| cpu.as_secs_f64()) }
    }
}

/// The time of the quicker run. The first also warms the caches.
fn quicker_of_two<T>(clock: CpuClock, mut work: impl FnMut() -> T) -> (Time, T) {
    let mut run = || {
        let stopwatch = Stopwatch::start(clock);
        let result = work();
        (stopwatch.read(), result)
    };
    let ((first, _), (second, result)) = (run(), run());
    let cpu = first.cpu.zip(second.cpu).map(|(first, second)| first.min(second));
    (Time { wall: first.wall.min(second.wall), cpu }, result)
}

/// Whether so many threads can all run just now. The simulator's own threads cannot tell: they may
/// have waited for each other, which is the very fault that the gate looks for.
fn have_a_core_each(threads: usize) -> bool {
    let spin = || {
        let stopwatch = Stopwatch::start(CpuClock::Thread);
        while stopwatch.wall.elapsed() < PROBE {}
        stopwatch.read().share_on_a_core()
    };
    let shares: f64 = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, spin).ok();
        let spinners: Vec<_> = (0..threads).filter_map(spawn).collect();
        spinners.into_iter().filter_map(|spinner| spinner.join().ok()).sum()
    });
    shares >= UNDISTURBED * threads as f64
}

/// A `ladders` binary of any release.
pub struct Binary {
    /// Where it is.
    pub path: PathBuf,
    /// What an interpreter needs before the command, such as `-m ladders`.
    pub first_words: Vec<std::ffi::OsString>,
}

impl Binary {
    /// The names of the cases that it has.
    pub fn cases(&self) -> Result<Vec<String>, SampleError> {
        #[derive(Deserialize)]
        struct Listed {
            case: String,
        }
        let listed: Vec<Listed> = self.ask(&["--list", "--format", "json"])?;
        Ok(listed.into_iter().map(|listed| listed.case).collect())
    }

    /// Has it take one sample.
    pub fn sample(&self, order: &Order) -> Result<Sample, SampleError> {
        let sample: Sample = self.ask(&["--sample", &serde_json::json!(order).to_string()])?;
        if sample.nanoseconds <= 0.0 || sample.time() <= 0.0 {
            return Err(self.failure("reported a time of 0".into()));
        }
        Ok(sample)
    }

    fn ask<T: DeserializeOwned>(&self, args: &[&str]) -> Result<T, SampleError> {
        let mut command = Command::new(&self.path);
        command.args(&self.first_words).arg("bench").args(args);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child =
            command.spawn().map_err(|error| self.failure(format!("cannot be run ({error})")))?;

        // Another thread reads, so that this one can give up on a program that hangs.
        let (sender, receiver) = mpsc::channel();
        if let Some(stdout) = child.stdout.take() {
            thread::spawn(move || {
                let mut answer = Vec::new();
                let _ = stdout.take(LONGEST_ANSWER).read_to_end(&mut answer);
                sender.send(answer)
            });
        }
        let answer = receiver.recv_timeout(PATIENCE).unwrap_or_default();
        let _ = child.kill().and_then(|()| child.wait());
        serde_json::from_slice(&answer)
            .map_err(|_| self.failure(format!("gave no answer to `bench {}`", args[0])))
    }

    fn failure(&self, problem: String) -> SampleError {
        SampleError::Program { program: self.path.display().to_string(), problem }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// Each run waits longer than a whole run should last, as for a core on a busy machine.
    #[test]
    fn waiting_does_not_shrink_a_run() {
        let games = games_for(CpuClock::Thread, 0.003, 1, |games| {
            let began = CpuClock::Thread.now().unwrap();
            thread::sleep(Duration::from_millis(4));
            while CpuClock::Thread.now().unwrap() - began < Duration::from_micros(games) {}
            Ok(())
        });
        // A game is a microsecond of CPU time. By the wall, the answer would be 1.
        assert!((100..=3_000).contains(&games.unwrap()));
    }
}
