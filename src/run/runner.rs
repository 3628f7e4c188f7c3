//! How a run is carried out: played or solved, and then saved.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use ladders_engine::exact::SolveError;
use ladders_engine::progress::{Level, Monitor, Reporting};
use ladders_engine::scenario::Scenario;
use ladders_engine::simulate::{
    FEWEST_FOR_PRECISION, Kernel, Part, Plan, PlayGrid, Progress, SimulateError, Simulation,
    are_pairs_precise, capped_so_far, checkpoint, cpu_name, half_width, is_precise,
};
use ladders_engine::tally::Tally;
use ladders_engine::text::{abbreviated, counted, thousands};
use ladders_engine::threads::all_cores;

use super::differences::{between_commands, describe};
use super::disk::Envelope;
use super::error::{RunError, StoreError};
use super::folder::{Claim, Digests, Folder, RECORD, REPORT, intact_record};
use super::record::{self, Computer, Invocation, OddsRecord, StoredRun};
use super::state::{Run, Stage};
use crate::analysis::{Entry, Study, at_most_a_few, first_few};
use crate::odds::{OddsTable, OddsTables};
use crate::output::{GamesCsv, ResultFile};
use crate::requirements::Assessment;
use crate::tabular::Format;

/// A run that ends sooner reports its capped games with its results.
const WARN_AFTER: Duration = Duration::from_secs(1);
const LONGEST_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(3);
/// Checkpoints take at most about one part in this many of a run's time, however large the grid.
const TIME_PER_CHECKPOINT: u32 = 10;

/// Carries out runs, and reports to a monitor. None of its settings changes a figure.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Runner<'a> {
    pub(super) monitor: &'a Monitor,
    pub(super) threads: usize,
    pub(super) kernel: Kernel,
    pub(super) force: bool,
    pub(super) fewest_for_precision: u64,
}

impl<'a> Runner<'a> {
    /// On all cores and the best kernel.
    pub fn new(monitor: &'a Monitor) -> Self {
        Self {
            monitor,
            threads: all_cores(),
            kernel: Kernel::best(),
            force: false,
            fewest_for_precision: FEWEST_FOR_PRECISION,
        }
    }

    /// Sets the number of threads.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the kernel.
    pub(crate) fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Whether to overwrite an unfinished run, the results of another command, and files that no
    /// run wrote.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Plays a study that has a plan, and solves one that has none.
    pub fn run(&self, study: Study) -> Result<Run, RunError> {
        let mut run = Run::new(study);
        self.compute(&mut run, None)?;
        Ok(run)
    }

    /// Creates a folder if need be, and locks it.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Folder, RunError> {
        Ok(Folder::open(path.as_ref())?)
    }

    /// Plays or solves what is left of a run. A folder is first judged as [`save`](Self::save)
    /// would, and then gets checkpoints that [`resume`](Self::resume) can go on from.
    pub fn compute(&self, run: &mut Run, folder: Option<&Folder>) -> Result<(), RunError> {
        if let Some(plan) = run.plan() {
            self.simulation(plan).check()?;
        }
        Assessment::of(&run.study)?;
        if let Some(folder) = folder {
            self.monitor.start("checking the folder", 0);
            run.replaces = self.check_folder(run, folder)?;
            run.home = Some(folder.path().into());
        }
        if let Some(warning) = old_games_warning(run) {
            self.monitor.warn(warning);
        }
        if run.plan().is_some() && run.stage == Stage::Planned {
            if let Some(folder) = folder {
                folder.save_checkpoint(&record::checkpoint(run, &run.parts))?;
            }
            self.monitor.start("forecasting capped games", 0);
            if let Some(warning) = run.study.cap_warning(self.threads, self.monitor) {
                self.monitor.warn(warning);
            }
        }
        self.work_out(run, folder)?;
        if let Some(warning) = precision_warning(&run.study) {
            self.monitor.warn(warning);
        }
        for note in run.study.unsolved_notes() {
            self.monitor.say(Level::Note, note);
        }
        Ok(())
    }

    /// The finished run in a folder, which is only read. No game is played again, but a solution
    /// is solved again.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Run, RunError> {
        self.monitor.start("reading the run", 0);
        let mut run = StoredRun::finished_in(path.as_ref())?.trusted()?;
        if let Some(reason) = run.why_outdated() {
            self.monitor.warn(format!(
                "{reason}. These are the stored figures; its command with --resume corrects them"
            ));
        }
        self.redo(&mut run)?;
        Ok(run)
    }

    /// Works out a stored run again, which may have been saved with scenarios left unsolved.
    pub(super) fn redo(&self, run: &mut Run) -> Result<(), RunError> {
        match self.work_out(run, None) {
            Err(error @ RunError::Unsolved(_)) => self.monitor.warn(error),
            result => result?,
        }
        Ok(())
    }

    pub(super) fn simulation(&self, plan: &Plan) -> Simulation {
        let mut simulation = Simulation::from_plan(*plan).threads(self.threads).kernel(self.kernel);
        simulation = simulation.fewest_for_precision(self.fewest_for_precision);
        simulation
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), RunError> {
        if self.monitor.is_cancelled() { Err(RunError::Cancelled) } else { Ok(()) }
    }

    fn work_out(&self, run: &mut Run, folder: Option<&Folder>) -> Result<(), RunError> {
        let (monitor, scenarios) = (self.monitor, run.parts.len() as u64);
        let mut unsolved = Vec::new();
        if let Some(plan) = run.plan().copied() {
            if run.stage == Stage::Planned {
                self.play(run, &plan, folder)?;
            }
            if plan.shard.is_none() {
                monitor.start("exact means", scenarios);
                let tallies: Vec<_> = run.parts.iter().map(|part| part.tally().clone()).collect();
                let solve = || run.study.exact_means(&tallies, self.threads, monitor);
                let means = run.exact_means.take().unwrap_or_else(solve);
                run.study.set_results(tallies, means, self.threads);
            }
        } else {
            monitor.start("scenarios", scenarios);
            unsolved = run.study.solve(self.threads, monitor);
        }
        self.check_cancelled()?;
        if unsolved.is_empty() || run.study.entries().iter().any(|e| e.solution().is_some()) {
            run.stage = Stage::Computed;
        }
        if unsolved.is_empty() {
            return Ok(());
        }
        let reasons = unsolved.iter().map(ToString::to_string).collect();
        Err(RunError::Unsolved(at_most_a_few(reasons).join("\n")))
    }
}

// Playing the games, with progress, an early warning, checkpoints and the timing line.
impl Runner<'_> {
    /// Plays what is left of `run`. With a folder, all that was played is in its checkpoint after.
    pub(super) fn play(
        &self,
        run: &mut Run,
        plan: &Plan,
        folder: Option<&Folder>,
    ) -> Result<(), RunError> {
        let (start, before) = (Instant::now(), run.games());
        let (mut due, mut has_warned, mut forecast) = (start, false, None);
        let mut parts = std::mem::take(&mut run.parts);
        let watch = |progress: &Progress| {
            let now = Instant::now();
            if now >= due && (folder.is_some() || plan.precision.is_some()) {
                let parts = checkpoint(progress);
                forecast = games_needed(plan, &parts);
                self.save_checkpoint(run, &parts, folder);
                // Often at first, so that even a run that is killed again and again gets on.
                let pause = (start.elapsed() / 2).min(LONGEST_BETWEEN_CHECKPOINTS);
                due = Instant::now() + pause.max(now.elapsed() * TIME_PER_CHECKPOINT);
            }
            // With a precision, the plan's games are only a ceiling.
            let (done, most) = (progress.games_done(), progress.games_total());
            let total = forecast.unwrap_or(most).min(most).max(done);
            let of_this_sitting =
                |games: u128| u64::try_from(games.saturating_sub(before)).unwrap_or(u64::MAX);
            self.monitor.set(of_this_sitting(done), of_this_sitting(total));
            if capped_so_far(progress) > 0 && !has_warned && start.elapsed() >= WARN_AFTER {
                has_warned = true;
                self.monitor.warn(format!(
                    "games are being capped at --max-rolls ({} so far) and count as unfinished; \
                     raise it to let them end, or lower it to give up sooner",
                    thousands(capped_so_far(progress))
                ));
            }
            self.monitor.control_flow()
        };
        self.monitor.start("games", 0);
        let simulation = self.simulation(plan).pairs(run.study.pairs_to_count());
        let outcome = simulation.run_grid(&run.study.setups(), &mut parts, watch);
        let seconds = start.elapsed().as_secs_f64();
        run.parts = parts;
        self.save_checkpoint(run, &run.parts, folder);

        let kernels: Vec<_> = match outcome {
            Err(SimulateError::Cancelled) => return Err(RunError::Cancelled),
            outcome => outcome?.iter().map(ToString::to_string).collect(),
        };
        let (games, kernels) = (run.games().saturating_sub(before), kernels.join("+"));
        if games > 0 {
            self.monitor.say(
                Level::Info,
                format!(
                    "{} {} in {seconds:.2} s: {} games/s on {}, {kernels} kernel",
                    thousands(games),
                    if games == 1 { "game" } else { "games" },
                    abbreviated(games as f64 / seconds.max(1e-6)),
                    counted(self.threads as u64, "thread"),
                ),
            );
        }
        (run.stage, run.kernels) = (Stage::Played, Some(kernels));
        Ok(())
    }

    /// A failure is no reason to stop playing, so it gives a warning, and only the first in a row.
    fn save_checkpoint(&self, run: &Run, parts: &[Part], folder: Option<&Folder>) {
        let Some(folder) = folder else { return };
        let was_saved = folder.is_saved();
        let save = || folder.save_checkpoint(&record::checkpoint(run, parts));
        if let Err(error) = self.monitor.while_saving(save)
            && was_saved
        {
            self.monitor.warn(format!("the latest games are in no checkpoint: {error}"));
        }
    }
}

// Saving.
impl Runner<'_> {
    /// Writes what `--out` does. An earlier run in the folder is replaced as a whole, or not at
    /// all. Unless [forced](Self::force), it must be of the same request, but for what its boards
    /// hold.
    pub fn save(&self, run: &Run, folder: &Folder) -> Result<(), RunError> {
        if run.stage != Stage::Computed {
            return Err(StoreError::NotComputed.into());
        }
        self.check_folder(run, folder)?;
        self.write_files(run, folder).map_err(|error| self.unless_cancelled(error))?;
        let path = folder.path().display();
        let message = match run.shard() {
            Some(shard) => {
                format!("wrote shard {shard} to {path}; `ladders merge` joins the shards")
            }
            None => format!("wrote {path}"),
        };
        self.monitor.say(Level::Info, message);
        Ok(())
    }

    /// Writes what `ladders odds --out` does, in the same way. A table that the solver refuses is
    /// left out, with a note.
    pub fn save_odds(&self, tables: &OddsTables, folder: &Folder) -> Result<(), RunError> {
        self.check_folder_for_odds(tables, folder)?;
        self.write_odds(tables, folder).map_err(|error| self.unless_cancelled(error))?;
        self.monitor.say(Level::Info, format!("wrote {}", folder.path().display()));
        Ok(())
    }

    /// A cancel ends a write with an error, which is not the disk's fault.
    fn unless_cancelled(&self, error: StoreError) -> RunError {
        if self.monitor.is_cancelled() { RunError::Cancelled } else { error.into() }
    }

    pub(super) fn claim_of<'r>(&self, run: &'r Run) -> Claim<'r> {
        Claim { names: run.file_names(), inputs: &run.inputs, force: self.force }
    }

    fn claim_of_odds<'t>(&self, tables: &'t OddsTables) -> Claim<'t> {
        let names = OddsTable::ALL.iter().map(|table| table.file_name()).chain([REPORT]);
        Claim { names: names.collect(), inputs: &tables.inputs, force: self.force }
    }

    /// Refuses a folder in which saving `run` would lose something. Otherwise gives the checksum
    /// of the finished run that it would replace.
    fn check_folder(&self, run: &Run, folder: &Folder) -> Result<Option<String>, StoreError> {
        let claim = self.claim_of(run);
        folder.check_inputs(&claim)?;
        if run.home.as_deref() != Some(folder.path()) {
            self.check_no_progress_is_lost(folder)?;
        }
        let finished = intact_record(folder.path());
        if let Some(finished) = &finished
            && run.replaces.as_ref() != Some(&finished.checksum)
        {
            self.check_same_command(finished, &Invocation::of_run(run), folder)?;
        }
        folder.check_room_for(&claim)?;
        Ok(finished.map(|finished| finished.checksum))
    }

    /// Refuses a folder in which saving `tables` would lose something.
    pub(crate) fn check_folder_for_odds(
        &self,
        tables: &OddsTables,
        folder: &Folder,
    ) -> Result<(), StoreError> {
        let claim = self.claim_of_odds(tables);
        folder.check_inputs(&claim)?;
        self.check_no_progress_is_lost(folder)?;
        if let Some(finished) = intact_record(folder.path()) {
            let command = Invocation::Odds(Box::new(OddsRecord::new(tables, Digests::new())));
            self.check_same_command(&finished, &command, folder)?;
        }
        folder.check_room_for(&claim)?;
        Ok(())
    }

    fn check_no_progress_is_lost(&self, folder: &Folder) -> Result<(), StoreError> {
        if folder.has_checkpoint() && !self.force {
            return Err(StoreError::WouldLoseProgress(folder.path().into()));
        }
        Ok(())
    }

    fn check_same_command(
        &self,
        finished: &Envelope,
        command: &Invocation,
        folder: &Folder,
    ) -> Result<(), StoreError> {
        if self.force {
            return Ok(());
        }
        let differences = match Invocation::read(finished) {
            Ok(stored) => describe(&between_commands(&stored, command), "there", "here"),
            Err(error) => Some(error.to_string()),
        };
        match differences {
            Some(differences) => {
                Err(StoreError::OtherCommand { folder: folder.path().into(), differences })
            }
            None => Ok(()),
        }
    }

    fn write_odds(&self, tables: &OddsTables, folder: &Folder) -> Result<(), StoreError> {
        let mut staging = folder.stage()?;
        for &table in OddsTable::ALL {
            let name = table.file_name();
            match tables.table(table) {
                Ok(rows) => staging.write(name, |out| {
                    rows.write(Format::Csv, &mut Cancellable(out, self.monitor))
                })?,
                Err(SolveError::Cancelled) => {}
                Err(reason) => {
                    self.monitor.say(Level::Note, format!("{name} is left out: {reason}"))
                }
            }
        }
        staging.write(REPORT, |out| out.write_all(tables.report().as_bytes()))?;
        let text = OddsRecord::new(tables, staging.digests.clone()).to_text();
        staging.write(RECORD, |out| Cancellable(out, self.monitor).write_all(text.as_bytes()))?;
        staging.commit(&self.claim_of_odds(tables), self.monitor)
    }

    /// Writes one of a run's [files](Run::file_names).
    pub(super) fn write_file(&self, run: &Run, name: &str, out: &mut dyn Write) -> io::Result<()> {
        let out = &mut Cancellable(out, self.monitor);
        self.monitor.start("making the files", 0);
        match run.tables().find(|table| table.file_name() == name) {
            Some(table) => table.write_csv(&run.study, out),
            None if name == REPORT => out.write_all(run.report().unwrap_or_default().as_bytes()),
            None => self.write_games(run, out),
        }
    }

    fn write_files(&self, run: &Run, folder: &Folder) -> Result<(), StoreError> {
        let seconds = folder.opened.elapsed().as_millis() as f64 / 1000.0;
        let machine = Computer {
            cpu: cpu_name(),
            kernel: run.kernels.clone(),
            threads: self.threads,
            seconds,
        };
        let mut staging = folder.stage()?;
        let rolls_are_turns = run.study.entries().iter().all(Entry::rolls_are_turns);
        for name in run.file_names() {
            if rolls_are_turns && name == ResultFile::Rolls.file_name() {
                let turns = staging.open(ResultFile::Histogram.file_name())?;
                staging.write(name, |out| self.copy_as_rolls(run, turns, out))?;
            } else {
                staging.write(name, |out| self.write_file(run, name, out))?;
            }
        }
        let text = record::finished(run, staging.digests.clone(), machine);
        staging.write(RECORD, |out| out.write_all(text.as_bytes()))?;
        staging.commit(&self.claim_of(run), self.monitor)
    }

    /// The two largest files then have the same rows, which are slow to format.
    fn copy_as_rolls(&self, run: &Run, turns: File, out: &mut dyn Write) -> io::Result<()> {
        ResultFile::Rolls.write_header(&run.study, out)?;
        let mut rows = BufReader::new(turns);
        rows.skip_until(b'\n')?;
        io::copy(&mut rows, &mut Cancellable(out, self.monitor)).map(drop)
    }

    /// The games are played again, so that they are never held or checkpointed.
    fn write_games(&self, run: &Run, out: &mut dyn Write) -> io::Result<()> {
        let Some(simulation) = run.plan().map(|plan| self.simulation(plan)) else { return Ok(()) };
        self.monitor.start("rows", u64::try_from(run.games()).unwrap_or(u64::MAX));
        let mut csv = GamesCsv::new(out)?;
        for (entry, part) in run.scenarios() {
            let mut written = Ok(());
            let scenario = Scenario::compile(entry.setup());
            let played = simulation.each_game(&scenario, part.games(), |games| {
                written = csv.write(entry.label(), games);
                self.monitor.advance(games.len() as u64);
                if written.is_ok() { self.monitor.control_flow() } else { ControlFlow::Break(()) }
            });
            written.and(played.map_err(io::Error::other))?;
        }
        csv.finish().map(drop)
    }
}

/// Lets a cancel stop a file of any length.
struct Cancellable<'a>(&'a mut dyn Write, &'a Monitor);

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.is_cancelled() { Err(io::Error::other("cancelled")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Names what a run will lack because of the games that it took over.
fn old_games_warning(run: &Run) -> Option<String> {
    let played = || run.scenarios().filter(|(_, part)| part.tally().finished > 0);
    let lacks_rolls =
        played().any(|(e, part)| !e.rolls_are_turns() && part.tally().rolls_histogram.is_none());
    let lacks_race = played().any(|(entry, part)| {
        let detail = part.tally().detail.as_ref();
        entry.setup().rules().players > 1 && detail.is_some_and(|detail| detail.race.is_none())
    });
    let lacking = match (lacks_rolls, lacks_race) {
        (false, false) => return None,
        (true, false) => "the distribution of rolls",
        (false, true) => "the race",
        (true, true) => "the distribution of rolls or the race",
    };
    Some(format!(
        "ladders 0.1.0 played some of these games, and did not count {lacking}. Those figures \
         are left empty; a fresh run of the same command has them"
    ))
}

/// The games at which a margin that shrinks with their square root reaches `precision`.
fn games_for(precision: f64, tally: &Tally) -> Option<f64> {
    // In a paired run it is the differences that must be precise.
    let of_pairs = tally.pairs.iter().filter_map(|pair| pair.turns_difference()?.interval());
    let margin = of_pairs.map(|interval| interval.margin()).reduce(f64::max);
    let excess = margin.or(half_width(tally))? / precision;
    let factor = (excess * excess).max(FEWEST_FOR_PRECISION as f64 / tally.finished as f64);
    (tally.capped == 0).then(|| tally.games() as f64 * factor)
}

/// Names the scenarios that met the ceiling of games first.
fn precision_warning(study: &Study) -> Option<String> {
    let plan = study.plan()?;
    let precision = plan.precision?;
    if plan.paired {
        let tallies: Vec<&Tally> = study.entries().iter().filter_map(Entry::tally).collect();
        let is_reached = are_pairs_precise(precision, &study.pairs_to_count(), &tallies);
        let games = counted(plan.games, "game");
        return (!is_reached).then(|| {
            format!("--precision {precision} was not reached within {games}; raise --games")
        });
    }
    let falls_short = |tally: &Tally| {
        tally.games() == plan.games
            && tally.capped == 0
            && !is_precise(plan, tally, FEWEST_FOR_PRECISION)
    };
    let short = study.entries().iter().filter(|entry| entry.tally().is_some_and(falls_short));
    let labels = first_few(short.map(Entry::label), ", ");
    (!labels.is_empty()).then(|| {
        format!(
            "--precision {precision} was not reached by {labels} within {}; raise --games. It \
             also needs {} finished games",
            counted(plan.games, "game"),
            thousands(FEWEST_FOR_PRECISION)
        )
    })
}

/// A forecast of a whole grid's games. Scenarios that have not begun count as average ones.
fn games_needed(plan: &Plan, parts: &[Part]) -> Option<u128> {
    let precision = plan.precision?;
    let begun = parts.iter().map(Part::tally).filter(|tally| tally.games() > 0);
    let needs = begun.map(|tally| {
        let games = games_for(precision, tally).unwrap_or(0.0) as u64;
        u128::from(games.min(plan.games).max(tally.games()))
    });
    let (count, sum) = needs.fold((0, 0), |(count, sum), games| (count + 1, sum + games));
    (sum * parts.len() as u128).checked_div(count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ladders_engine::tally::Sums;

    /// 101 games with a mean of 0 and squares of 10,000 have a deviation of 10, and so need
    /// (1.96 × 10 ÷ 0.1)² = 38,414.6 games.
    #[test]
    fn the_forecast_follows_the_deviation_up_to_the_ceiling() {
        let turns = Sums { sum: 0, squares: 10_000 };
        let begun = Part::new(0, Tally { finished: 101, turns, ..Tally::default() });
        let forecast = |games, parts: &[Part]| {
            games_needed(&Plan { precision: Some(0.1), ..Plan::new(games) }, parts)
        };
        let parts = [begun, Part::default()];
        assert_eq!(forecast(1_000_000, &parts), Some(2 * 38_414));
        assert_eq!(forecast(5_000, &parts), Some(2 * 5_000));
        assert_eq!(forecast(5_000, &parts[1..]), None);
    }
}
