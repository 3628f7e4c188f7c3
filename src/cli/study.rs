//! The commands of a study: `simulate`, `compare`, `solve`, `merge` and `verify`.

use std::io::{self, Write};
use std::path::PathBuf;

use ladders_engine::progress::Reporting;
use ladders_engine::rules::Rule;
use ladders_engine::scenario::Setup;
use ladders_engine::simulate::{Plan, Shard};
use ladders_engine::text::{counted, printable};

use super::answer::{Answer, Columns, Conclusion, Error, Result, Status, TextAnswer, columns};
use super::console::Console;
use super::flags::{
    self, BoardFlags, BoardsFlags, EngineFlags, FormatFlag, RankFlags, RuleFlags, Seed,
    ThreadFlags, TimeFlags,
};
use super::out_folder::{FolderFlags, OutFolder};
use crate::analysis::{Request, Study};
use crate::output::{ResultFile, Selection, View};
use crate::run::resume::{WhichSeed, join_shards};
use crate::run::state::Stage;
use crate::run::{Run, RunError, Runner};

const DEFAULT_GAMES: u64 = 10_000_000;
const DEFAULT_CEILING: u64 = 100_000_000_000;

/// Play one scenario; print its summary and a histogram
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders simulate
  ladders simulate vintage --players 4 --end bounce --games 100M
  ladders simulate board.csv --again 6 --capture yes --detail --out run
  ladders simulate --precision 0.005 --format json")]
pub struct SimulateArgs {
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    sampling: SamplingFlags,
}

pub fn simulate<'a>(args: &'a SimulateArgs, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let mut request = args.rules.request(console)?;
    let rules = request.only_rules()?;
    let setup = Setup::new(args.board.load(rules.chains, console)?, rules)?;
    request.boards = vec![setup.board().clone()];
    request.board_args = args.board.as_list().words();
    args.sampling.play(request, console)
}

/// Play a grid of scenarios; print them side by side with their differences
#[derive(clap::Args)]
#[command(
    mut_arg("end", |end| end.help("A roll past the last square: exact, finish, bounce, wrap, safe-bounce or all \
         [default: exact,finish,bounce]")),
    after_help = "\
Every rule takes a list with commas, and numbers take ranges. The grid is every
combination.

Examples:
  ladders compare --out results/end-rules
  ladders compare --paired                  does the end rule change who wins?
  ladders compare --rules editions.toml --players 2-4 --by rules
  ladders compare classic vintage --end exact --players 1-4
  ladders compare --end exact --dice d2-d20,2d6 --sort turns_p90 --top 5
  ladders compare --again none,6 --baseline bounce/again=6 --within 60rolls
  ladders compare --end all --roll-seconds 6 --within 10min --detail
  ladders compare --table comparison --format csv"
)]
pub struct CompareArgs {
    #[command(flatten)]
    grid: GridFlags,
    #[command(flatten)]
    sampling: SamplingFlags,
}

pub fn compare<'a>(args: &'a CompareArgs, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let mut request = args.grid.request(console)?;
    if request.rule_sets.is_empty() {
        request.rules.entry(Rule::End).or_insert_with(|| "exact,finish,bounce".into());
    }
    args.sampling.play(request, console)
}

/// Exact figures for a grid, with no sampling
#[derive(clap::Args)]
#[command(after_help = "\
Every rule takes a list with commas, and numbers take ranges. The grid is every
combination. Exact figures know no cap, so --max-rolls changes none of them.

Examples:
  ladders solve --players 1 --fraction
  ladders solve --players 1 --dice d2-d100 --sort turns_mean --top 5
  ladders solve --positions 0:0-20 --table seats
  ladders solve board.csv --end exact,bounce --detail --out exact")]
pub struct SolveArgs {
    #[command(flatten)]
    grid: GridFlags,
    #[command(flatten)]
    threads: ThreadFlags,
    #[command(flatten)]
    folder: FolderFlags,
    /// Also give one player's mean turns as a fraction
    #[arg(long, help_heading = "Measures")]
    fraction: bool,
    #[command(flatten)]
    study: StudyFlags,
}

pub fn solve<'a>(args: &'a SolveArgs, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let mut request = args.grid.request(console)?;
    request.fraction = args.fraction;
    let mut study = args.study.study(request, console)?;
    if args.fraction && study.entries().iter().all(|entry| entry.setup().rules().players > 1) {
        return Err(Error::new("--fraction is for one player: add --players 1"));
    }
    if args.folder.out.is_none() {
        study.needs = args.study.show.view(&study)?.needs(args.study.show.format.format);
    }
    let mut run = Run::new(study);
    run.inputs = console.inputs();
    let runner = Runner::new(console.monitor).threads(args.threads.count());
    let out = OutFolder::open(&args.folder, runner, None, console)?;
    carry_out(run, &args.study.show, out, console)
}

/// Join the shards of a run
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders compare --shard 1/2 --out parts/1
  ladders compare --shard 2/2 --out parts/2
  ladders merge parts/1 parts/2 --out whole")]
pub struct MergeArgs {
    /// The folders of all the shards, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    folder: FolderFlags,
    #[command(flatten)]
    show: ShowFlags,
}

pub fn merge<'a>(args: &'a MergeArgs, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let mut run = join_shards(&args.shards, console.monitor)?;
    args.show.apply_to(&mut run.study)?;
    let out = OutFolder::open(&args.folder, args.engine.runner(console), None, console)?;
    carry_out(run, &args.show, out, console)
}

/// Play a stored run again, and compare its files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ladders verify results/end-rules
  ladders verify results/end-rules --kernel scalar --threads 1

The exit code is 1 if there is a difference, and the first one is printed.")]
pub struct VerifyArgs {
    /// A folder that --out filled; it is only read
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn verify<'a>(args: &'a VerifyArgs, console: &'a Console) -> Result<Box<dyn Answer + 'a>> {
    let found = args.engine.runner(console).verify(&args.folder)?;
    let (folder, files) = (args.folder.display(), counted(found.files as u64, "file"));
    let (line, status) = match found.difference {
        Some(difference) => (difference, Status::No),
        None => (format!("{folder}: verified, {files} with no difference"), Status::Done),
    };
    Ok(Box::new(TextAnswer { text: printable(&line) + "\n", status }))
}

/// Boards, and a list of values for each rule.
#[derive(clap::Args)]
struct GridFlags {
    #[command(flatten)]
    boards: BoardsFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

impl GridFlags {
    fn request(&self, console: &Console) -> Result<Request> {
        let mut request = self.rules.request(console)?;
        request.boards = self.boards.load(request.lenient_chains()?, console)?;
        request.board_args = self.boards.words();
        Ok(request)
    }
}

/// What to measure and print.
#[derive(clap::Args)]
struct StudyFlags {
    #[command(flatten)]
    time: TimeFlags,
    /// Set every scenario against the one with this label
    #[arg(long, value_name = "LABEL", hide_short_help = true, help_heading = "Measures")]
    baseline: Option<String>,
    /// Also give where tokens rest, how often jumps fire and, of games played, lead changes,
    /// comebacks, stall streaks and endgames
    #[arg(long, help_heading = "Measures")]
    detail: bool,
    /// The heading of report.html [default: what is compared]
    #[arg(long, value_name = "TEXT", hide_short_help = true, help_heading = "Output")]
    title: Option<String>,
    #[command(flatten)]
    require: RequireFlags,
    #[command(flatten)]
    show: ShowFlags,
}

impl StudyFlags {
    /// Lays out the grid, checks what is to be printed of it, and gives its notes.
    fn study(&self, mut request: Request, console: &Console) -> Result<Study> {
        self.time.add_to(&mut request);
        request.baseline.clone_from(&self.baseline);
        self.require.add_to(&mut request);
        request.detail = self.detail;
        request.title.clone_from(&self.title);
        request.input_notes = console.input_notes.take();
        request.input_warnings = console.input_warnings.take();
        console.monitor.start("laying out the grid", 0);
        let mut study = Study::new(request)?;
        self.show.apply_to(&mut study)?;
        study.notes().iter().for_each(|note| console.note(note));
        Ok(study)
    }
}

/// Which games to play, and how.
#[derive(clap::Args)]
struct SamplingFlags {
    /// Games a scenario, such as 2500000, 2.5M or 1B [default: 10M]
    #[arg(long, value_name = "N", value_parser = flags::games, help_heading = "Run")]
    games: Option<u64>,
    /// A whole number, or random to draw one
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Run")]
    seed: Seed,
    /// Give every scenario the same throws: this tells how often the winner changes, and narrows
    /// the intervals of differences
    #[arg(long, help_heading = "Run")]
    paired: bool,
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
    fn play<'a>(
        &'a self,
        mut request: Request,
        console: &'a Console,
    ) -> Result<Box<dyn Answer + 'a>> {
        request.plan = Some(self.plan()?);
        let mut run = Run::new(self.study.study(request, console)?).per_game(self.per_game);
        run.inputs = console.inputs();
        let runner = self.engine.runner(console);
        let mut out = OutFolder::open(&self.folder, runner, console.resume_command(), console)?;
        if self.resume
            && let Some(folder) = &out.folder
        {
            let seed = if self.seed.was_drawn { WhichSeed::Stored } else { WhichSeed::Own };
            let is_finished = out.runner.resume_with_seed(&mut run, folder, seed)?;
            if is_finished {
                out.release();
            }
        }
        if self.seed.was_drawn
            && let Some(plan) = run.plan()
        {
            console.note(format!("the seed is {0}; --seed {0} repeats this run", plan.seed));
        }
        carry_out(run, &self.study.show, out, console)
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
        plan.paired = self.paired;
        Ok(plan)
    }
}

#[derive(Clone, Debug, clap::Args)]
struct RequireFlags {
    /// Exit with 1 unless every scenario meets this, such as 'within_share>=0.95', and with 3 if the
    /// games cannot tell; may be repeated
    #[arg(long, value_name = "CONDITION", help_heading = "Choosing")]
    require: Vec<String>,
    /// Rank the values of these columns, such as board or end,again, by their worst figures; exit
    /// with 0 if one meets everything
    #[arg(long, value_name = "COLUMNS", help_heading = "Choosing")]
    by: Option<String>,
}

impl RequireFlags {
    fn add_to(&self, request: &mut Request) {
        request.requirements.clone_from(&self.require);
        request.by.clone_from(&self.by);
    }
}

#[derive(Clone, Debug, clap::Args)]
struct ShowFlags {
    /// Print only the rows that meet this, such as 'players=4'; with --by, only they count; may be
    /// repeated
    #[arg(long = "where", value_name = "CONDITION", help_heading = "Choosing")]
    filters: Vec<String>,
    #[command(flatten)]
    format: FormatFlag,
    /// Print this result file in place of the summary
    #[arg(long, value_name = "NAME", ignore_case = true, help_heading = "Output")]
    table: Option<ResultFile>,
    #[command(flatten)]
    rank: RankFlags,
}

impl ShowFlags {
    /// Gives the study the filters that decide its verdict. Refuses, before any work is done, what
    /// could not be printed afterwards.
    fn apply_to(&self, study: &mut Study) -> Result<()> {
        self.selection().give_filters_to(study);
        self.view(study).map(drop)
    }

    fn view<'a>(&self, study: &'a Study) -> Result<View<'a>> {
        Ok(View::new(study, self.selection())?)
    }

    fn selection(&self) -> Selection<'_> {
        let (sort, top) = (self.rank.sort.as_deref(), self.rank.top);
        Selection { file: self.table, filters: &self.filters, sort, top }
    }
}

/// Plays or solves what is left of a run.
fn carry_out<'a>(
    mut run: Run,
    show: &'a ShowFlags,
    out: OutFolder<'a>,
    console: &'a Console,
) -> Result<Box<dyn Answer + 'a>> {
    let problem = out.runner.compute(&mut run, out.folder.as_ref()).err();
    console.monitor.start("making the table", 0);
    // A scenario that could not be solved does not keep the others from being shown and saved. And
    // after Ctrl-C, a run that lacks only its exact means is still shown.
    match (run.stage, problem) {
        (Stage::Planned, Some(RunError::Cancelled)) => {
            Ok(Box::new(TextAnswer { text: String::new(), status: out.stop() }))
        }
        (Stage::Computed, problem) | (_, problem @ (None | Some(RunError::Cancelled))) => {
            Ok(Box::new(StudyAnswer { run, problem, status: Ok(Status::Done), show, out, console }))
        }
        (_, Some(error)) => Err(error.into()),
    }
}

struct StudyAnswer<'a> {
    run: Run,
    /// Why it lacks some figures.
    problem: Option<RunError>,
    /// Whether it meets its requirements, once it has been shown.
    status: Result<Status>,
    show: &'a ShowFlags,
    out: OutFolder<'a>,
    console: &'a Console<'a>,
}

impl StudyAnswer<'_> {
    /// Has `present` show the results, and then says what a reader of them must know. A shard
    /// shows nothing, as its figures would pass for the whole's.
    fn show<T>(&mut self, present: impl FnOnce(&View) -> T) -> Option<T> {
        if self.run.shard().is_some() {
            return None;
        }
        let (study, console) = (self.run.study(), self.console);
        let view = match self.show.view(study) {
            Ok(view) => view,
            Err(error) => {
                self.status = Err(error);
                return None;
            }
        };
        let presented = present(&view);
        if let Some(note) = study.tail_note() {
            console.note(note);
        }
        for warning in study.warnings().into_iter().chain(view.warnings(self.show.format.format)) {
            console.warn(warning);
        }
        self.status = Ok(view.verdict().into());
        Some(presented)
    }

    fn was_cancelled(&self) -> bool {
        matches!(self.problem, Some(RunError::Cancelled))
    }
}

impl Answer for StudyAnswer<'_> {
    fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let (format, monitor) = (self.show.format.format, self.console.monitor);
        let was_cancelled = self.was_cancelled();
        let mut print = || self.show(|view| view.write(format, out).and_then(|()| out.flush()));
        let printed = if was_cancelled { monitor.while_saving(print) } else { print() };
        printed.unwrap_or(Ok(()))
    }

    fn table(&mut self) -> Option<Columns> {
        self.show(|view| columns(view.shown()))
    }

    fn finish(self: Box<Self>) -> Result<Conclusion> {
        if self.was_cancelled() {
            return Ok(self.out.stop().into());
        }
        let Self { run, problem, status, out, .. } = *self;
        if let Some(folder) = &out.folder {
            match out.runner.save(&run, folder) {
                Ok(()) => {}
                Err(RunError::Cancelled) => return Ok(out.stop().into()),
                Err(error) => return Err(out.explain(error)),
            }
        }
        match problem {
            Some(error) => Err(error.into()),
            None => Ok(Conclusion { status: status?, run: Some(run) }),
        }
    }
}
