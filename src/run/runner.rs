//! How a run is carried out, and the steps that every run takes.

use std::path::Path;

use ladders_engine::progress::{Level, Monitor};
use ladders_engine::simulate::{FEWEST_FOR_PRECISION, Kernel, Plan, Simulation};
use ladders_engine::threads::all_cores;

use super::error::RunError;
use super::precision::precision_warning;
use super::resume::old_games_warning;
use crate::analysis::Study;
use crate::output::requirements::Assessment;
use crate::run::store::folder::Folder;
use crate::run::store::record::{self, Stored};
use crate::run::store::run::{Run, Stage};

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
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Whether to overwrite an unfinished run, another shard, and files that no run wrote.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Plays a study that has a plan, and solves one that has none.
    pub fn run(&self, study: Study) -> Result<Run, RunError> {
        let mut run = Run::new(study);
        self.compute(&mut run, None).map(|()| run)
    }

    /// Creates a folder if need be, and locks it.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Folder, RunError> {
        Ok(Folder::open(path.as_ref())?)
    }

    /// Plays or solves what is left of a run. A folder is first judged as [`save`](Self::save)
    /// would, and then gets checkpoints that [`resume`](Self::resume) can go on from.
    pub fn compute(&self, run: &mut Run, folder: Option<&Folder>) -> Result<(), RunError> {
        run.plan().map(|plan| self.simulation(plan).check()).transpose()?;
        Assessment::of(&run.study)?;
        if let Some(folder) = folder {
            self.check_folder(run, folder)?;
            run.home = Some(folder.path().into());
        }
        old_games_warning(run).into_iter().for_each(|text| self.monitor.warn(text));
        if run.plan().is_some() && run.stage == Stage::Planned {
            if let Some(folder) = folder {
                folder.save_checkpoint(&record::checkpoint(run, &run.parts))?;
            }
            self.monitor.start("forecasting capped games", 0);
            let warning = run.study.cap_warning_with(self.threads, self.monitor);
            warning.into_iter().for_each(|text| self.monitor.warn(text));
        }
        self.work_out(run, folder)?;
        precision_warning(&run.study).into_iter().for_each(|text| self.monitor.warn(text));
        run.study.unsolved_notes().iter().for_each(|note| self.monitor.say(Level::Note, note));
        Ok(())
    }

    /// The finished run in a folder, which is only read. No game is played again, but a solution
    /// is solved again.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Run, RunError> {
        self.monitor.start("reading the run", 0);
        let mut run = Stored::finished_in(path.as_ref())?.trusted()?;
        self.redo(&mut run).map(|()| run)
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
        simulation.fewest_for_precision = self.fewest_for_precision;
        simulation
    }

    pub(super) fn check_cancelled(&self) -> Result<(), RunError> {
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
                let solve = || {
                    run.study.exact_means(&tallies, self.threads, monitor, || monitor.advance(1))
                };
                let means = run.exact_means.take().unwrap_or_else(solve);
                run.study.set_results(tallies, means, self.threads);
            }
        } else {
            monitor.start("scenarios", scenarios);
            unsolved = run.study.solve_each(self.threads, monitor, || monitor.advance(1));
        }
        self.check_cancelled()?;
        if unsolved.is_empty() || run.study.entries().iter().any(|e| e.solution().is_some()) {
            run.stage = Stage::Computed;
        }
        if unsolved.is_empty() { Ok(()) } else { Err(RunError::Unsolved(unsolved)) }
    }
}
