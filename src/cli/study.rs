//! From flags to a checked study, for `simulate`, `compare` and `solve`.

use ladders_engine::simulate::{Plan, Shard};

use super::flags::{self, BoardsFlags, EngineFlags, RuleFlags, Seed};
use super::run::{FolderFlags, Output};
use super::show::{RequireFlags, ShowFlags, TimeFlags};
use super::{Console, Error, Result, Status};
use crate::analysis::{Request, Study};
use crate::run::Run;
use crate::run::resume::WhichSeed;

const DEFAULT_GAMES: u64 = 10_000_000;
const DEFAULT_CEILING: u64 = 100_000_000_000;

/// Boards, and a list of values for each rule.
#[derive(clap::Args)]
pub struct GridFlags {
    #[command(flatten)]
    boards: BoardsFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl GridFlags {
    pub fn request(&self, console: &Console) -> Result<Request> {
        let mut request = Request::new(self.boards.load(self.rules.lenient_chains()?, console)?);
        request.board_args = self.boards.words();
        request.rules = self.rules.lists();
        Ok(request)
    }
}

/// What to measure and print.
#[derive(clap::Args)]
pub struct StudyFlags {
    #[command(flatten)]
    time: TimeFlags,
    /// Set every scenario against the one with this label
    #[arg(long, value_name = "LABEL", hide_short_help = true, help_heading = "Measures")]
    baseline: Option<String>,
    /// Also give where tokens rest, how often jumps fire and, of games played, lead changes,
    /// comebacks, stall streaks and endgames
    #[arg(long, help_heading = "Measures")]
    detail: bool,
    #[command(flatten)]
    require: RequireFlags,
    #[command(flatten)]
    pub show: ShowFlags,
}

impl StudyFlags {
    /// Lays out the grid, checks what is to be printed of it, and gives its notes.
    pub fn study(&self, mut request: Request, console: &Console) -> Result<Study> {
        self.time.add_to(&mut request);
        request.baseline.clone_from(&self.baseline);
        self.require.add_to(&mut request);
        match &mut request.plan {
            Some(plan) => plan.detail = self.detail,
            None => request.detail = self.detail,
        }
        console.monitor.start("laying out the grid", 0);
        let study = Study::new(request)?;
        self.show.check(&study)?;
        study.notes().iter().for_each(|note| console.note(note));
        Ok(study)
    }
}

/// Which games to play, and how.
#[derive(clap::Args)]
pub struct SamplingFlags {
    /// Games a scenario, such as 2500000, 2.5M or 1B [default: 10M]
    #[arg(long, value_name = "N", value_parser = flags::games, help_heading = "Run")]
    games: Option<u64>,
    /// A whole number, or random to draw one
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Run")]
    seed: Seed,
    /// Play until the mean turns are known to ±X; --games is then the ceiling, by default 100B
    #[arg(long, value_name = "X", value_parser = flags::positive, help_heading = "Run")]
    precision: Option<f64>,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    folder: FolderFlags,
    /// Also write games.csv, with a row for each game
    #[arg(long, requires = "out", hide_short_help = true, help_heading = "Output")]
    per_game: bool,
    /// Go on with the run in --out, or extend it to more --games
    #[arg(long, requires = "out", help_heading = "Long runs")]
    resume: bool,
    /// Play only part I of N, for `ladders merge` to join
    #[arg(
        long,
        value_name = "I/N",
        requires = "out",
        hide_short_help = true,
        help_heading = "Long runs"
    )]
    shard: Option<Shard>,
    #[command(flatten)]
    study: StudyFlags,
}

impl SamplingFlags {
    pub fn play(self, mut request: Request, console: &Console) -> Result<Status> {
        request.plan = Some(self.plan()?);
        let mut run = Run::new(self.study.study(request, console)?).per_game(self.per_game);
        let mut output = Output::open(&self.folder, self.engine.runner(console), true, console)?;
        let seed = if self.seed.was_drawn { WhichSeed::Stored } else { WhichSeed::Own };
        if let Some(folder) = output.folder.as_ref().filter(|_| self.resume)
            && output.runner.resume_with_seed(&mut run, folder, seed)?
        {
            output.release();
        }
        if let Some(plan) = run.plan().filter(|_| self.seed.was_drawn) {
            console.note(format!("the seed is {0}; --seed {0} repeats this run", plan.seed));
        }
        output.finish(run, &self.study.show, console)
    }

    fn plan(&self) -> Result<Plan> {
        if self.precision.is_some() && self.shard.is_some() {
            return Err(Error::new(
                "--precision cannot go with --shard, as no shard sees all the games: give --games",
            ));
        }
        if self.seed.was_drawn && self.shard.is_some() {
            return Err(Error::new(
                "--seed random: every shard needs the same seed, so give a number",
            ));
        }
        let default = if self.precision.is_some() { DEFAULT_CEILING } else { DEFAULT_GAMES };
        let mut plan = Plan::new(self.games.unwrap_or(default));
        plan.seed = self.seed.value;
        plan.precision = self.precision;
        plan.shard = self.shard;
        Ok(plan)
    }
}
