//! Seeded searches for a board with a given length, or one that meets requirements.

mod candidates;
mod changes;
mod forecast;
mod judge;
mod jumps;
mod lone;
mod obstacle;
mod outcome;
mod output;
mod places;
mod random;
mod search;
mod trial;

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::slice::from_ref;
use std::sync::mpsc;

use judge::Judge;
pub use jumps::Jumps;
pub use outcome::{Closest, Designed, Ending, Finding, Moved};
use places::Print;

use super::solving::on_threads;
use super::{LayoutError, Progress};
use crate::analysis::{Entry, Request, Study};
use ladders_engine::board::{Board, Jump, Square};
use ladders_engine::exact;
use ladders_engine::progress::Monitor;
use ladders_engine::rules::Rules;
use ladders_engine::scenario::Scenario;
use ladders_engine::simulate::Simulation;
use ladders_engine::threads::all_cores;

/// The squares in a row of a printed board, unless it says otherwise.
const COLUMNS: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// The games that confirm a simulated requirement.
const GAMES: u64 = 1_000_000;

/// The mean and the deviation of a game's length.
type Moments = [f64; 2];
/// Hears the miss of each board that is the closest so far.
type OnCloser<'a> = &'a (dyn Fn(f64) + Sync);

/// A request for a board with no chain, and no trap that a token can reach.
///
/// ```
/// use ladders::Rules;
/// use ladders::layout::{Design, Ending, Jumps};
///
/// let designed = Design::new(64, Jumps::Any(8), Rules::default(), 40.0).seed(7).run()?;
/// assert_eq!(designed.ending, Ending::Found);
/// assert!((designed.closest.expect("it was found").turns_mean - 40.0).abs() <= 0.01);
/// # Ok::<(), ladders::layout::LayoutError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Design {
    size: Square,
    jumps: Jumps,
    /// The board to change, and the most jumps to move.
    original: Option<(Board, u32)>,
    /// The lists of rules, the measures and the requirements; none where `rules` were given.
    request: Option<Request>,
    /// In a search, those of the first scenario.
    rules: Rules,
    turns: Option<f64>,
    sd: Option<f64>,
    tolerance: Option<f64>,
    is_printable: bool,
    columns: Option<NonZeroU32>,
    games: u64,
    seed: u64,
    budget: Option<u64>,
    threads: usize,
}

impl Design {
    /// A board of `size` squares whose games take a mean of `turns`, all seats together.
    pub fn new(size: Square, jumps: Jumps, rules: Rules, turns: f64) -> Self {
        Self { rules, request: None, ..Self::meeting(size, jumps, Request::new(Vec::new())) }
            .turns(turns)
    }

    /// A board that meets the [requirements](Request::requirements) of `request` under every
    /// combination of its rules. The request's boards and plan are not used.
    pub fn meeting(size: Square, jumps: Jumps, request: Request) -> Self {
        Self {
            size,
            jumps,
            original: None,
            request: Some(request),
            rules: Rules::default(),
            turns: None,
            sd: None,
            tolerance: None,
            is_printable: false,
            columns: None,
            games: GAMES,
            seed: 1,
            budget: None,
            threads: all_cores(),
        }
    }

    /// The same by moving the ends of at most `changes` jumps of `board`: as few jumps as will do,
    /// and then by as few squares. Its goal and special squares stay, and it gains no trap.
    ///
    /// ```
    /// use ladders::Board;
    /// use ladders::analysis::Request;
    /// use ladders::layout::{Design, Ending};
    ///
    /// let mut request = Request::new(Vec::new());
    /// request.requirements = vec!["turns_mean<=50".into()];
    /// let designed = Design::changing(Board::classic(), 1, request).run()?;
    /// assert_eq!(designed.ending, Ending::Found);
    /// assert_eq!(designed.closest.expect("it was found").moves.len(), 1);
    /// # Ok::<(), ladders::layout::LayoutError>(())
    /// ```
    pub fn changing(board: Board, changes: u32, request: Request) -> Self {
        let design = Self::meeting(board.size(), Jumps::Any(board.jumps().len() as u32), request);
        Self { original: Some((board, changes)), ..design }
    }

    /// Asks for this mean of turns, in every scenario.
    pub fn turns(self, turns: f64) -> Self {
        Self { turns: Some(turns), ..self }
    }

    /// Whether every new or moved jump must be easy to draw and to follow. It then crosses a row,
    /// runs at most one column more than its rows, shares no end with another, and keeps off
    /// square 1 and the goal.
    pub fn printable(self, is_printable: bool) -> Self {
        Self { is_printable, ..self }
    }

    /// The squares in a row; otherwise those of the board to change, or 10.
    pub fn columns(self, columns: NonZeroU32) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// The games that confirm a requirement which the solver cannot give; otherwise 1,000,000.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// Asks for this deviation too.
    pub fn sd(self, sd: f64) -> Self {
        Self { sd: Some(sd), ..self }
    }

    /// How many turns the mean and the deviation may each be off; otherwise 0.01, or a
    /// ten-thousandth of the mean if that is more.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// The seed; otherwise 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The steps of arithmetic after which to give up. They are counted, not timed, so that every
    /// machine gives the same board.
    pub fn budget(self, steps: u64) -> Self {
        Self { budget: Some(steps), ..self }
    }

    /// The number of threads, which never changes the board.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Searches.
    pub fn run(&self) -> Result<Designed, LayoutError> {
        self.run_monitored(&Monitor::new())
    }

    /// The same. `watch` is called on this thread ten times a second, and breaks to end the
    /// search with the closest board so far.
    pub fn run_with(
        &self,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Designed, LayoutError> {
        let (monitor, (sender, misses)) = (Monitor::new(), mpsc::channel());
        let mut miss = None;
        monitor.watch(
            || self.search(&monitor, &|miss| _ = sender.send(miss)),
            |now| {
                miss = misses.try_iter().last().or(miss);
                watch(Progress { done: now.done, total: now.total, miss })
            },
        )
    }

    /// The same, counting steps on `monitor`. A cancel ends it with the closest board so far.
    pub fn run_monitored(&self, monitor: &Monitor) -> Result<Designed, LayoutError> {
        self.search(monitor, &|_| ())
    }

    /// What was reset or left out of the scenarios.
    pub fn notes(&self) -> Result<Vec<String>, LayoutError> {
        Ok(self.grid()?.notes().to_vec())
    }

    fn search(&self, monitor: &Monitor, on_closer: OnCloser) -> Result<Designed, LayoutError> {
        self.check()?;
        let grid = self.grid()?;
        let in_scenario = |entry| Self { rules: given_rules(entry), ..self.clone() };
        for entry in grid.entries().iter().filter(|_| self.original.is_none()) {
            in_scenario(entry).check_from_nothing()?;
        }
        let design = &in_scenario(&grid.entries()[0]);
        monitor.start("steps", 0);
        let mut designed = on_threads(self.threads, || {
            let judge = self.is_judged().then(|| Judge::new(design, &grid, monitor)).transpose()?;
            Ok(match (&self.original, &judge) {
                (Some((board, most)), Some(judge)) => {
                    changes::run(design, (board, *most), judge, monitor, on_closer)
                }
                _ => search::run(design, judge.as_ref(), monitor, on_closer)?,
            })
        })?;
        let columns = self.print().map(|print| print.columns).or(self.columns);
        if let Some((closest, columns)) = designed.closest.as_mut().zip(columns) {
            closest.board = closest.board.clone().with_columns(columns);
        }
        Ok(designed)
    }

    fn check(&self) -> Result<(), LayoutError> {
        Simulation::new(self.games).threads(self.threads).check()?;
        let mut numbers = [self.turns, self.sd, self.tolerance].into_iter().flatten();
        let reason = if !numbers.all(|number| number.is_finite() && number >= 0.0) {
            "the mean, the deviation and the tolerance are numbers from 0"
        } else if self.turns.is_none() && self.sd.or(self.tolerance).is_some() {
            "--sd and --tolerance go with --turns; or use --require, such as 'turns_sd<=20'"
        } else if self.requirements().is_empty() {
            "say what the board is to do: give --turns, or --require, such as 'turns_p90<=60'"
        } else {
            return Ok(());
        };
        Err(LayoutError::Impossible(reason.into()))
    }

    fn check_from_nothing(&self) -> Result<(), LayoutError> {
        // Rules that refuse a board with no jumps may yet suit one that has some.
        let Ok(empty) = Scenario::new(Board::new(self.size, [] as [Jump; 0])?, self.rules.clone())
        else {
            return self.lack_of_room().map_or(Ok(()), |r| Err(LayoutError::Impossible(r)));
        };
        if let Some(reason) = self.lack_of_room().or_else(|| self.obstacle(&empty)) {
            return Err(LayoutError::Impossible(reason));
        }
        let fits = self.turns.map(|_| exact::fits(empty.setup())).transpose();
        fits.map(drop).map_err(LayoutError::Unsolvable)
    }

    /// The scenarios, on the board to change or else on one that stands in for those to come.
    fn grid(&self) -> Result<Study, LayoutError> {
        let board = match &self.original {
            Some((board, _)) => board.clone(),
            None => self.jumps.stand_in(self.size)?.named("designed"),
        };
        Ok(match &self.request {
            Some(request) => {
                Study::new(Request { boards: vec![board], baseline: None, ..request.clone() })?
            }
            None => Study::with_rules(Request::new(vec![board]), from_ref(&self.rules))?,
        })
    }

    /// Whether more is asked than one scenario's length.
    fn is_judged(&self) -> bool {
        self.original.is_some()
            || self.request.as_ref().is_some_and(|request| !request.requirements.is_empty())
            || self.grid().is_ok_and(|grid| grid.entries().len() > 1)
    }

    /// Those of the request, after those that the mean and the deviation come to.
    fn requirements(&self) -> Vec<String> {
        let miss = self.allowed_miss();
        let aims = [("turns_mean", self.turns), ("turns_sd", self.sd)];
        let aims = aims.into_iter().filter_map(|(column, aim)| Some((column, aim?)));
        let bounds = aims.flat_map(|(column, aim)| {
            [format!("{column}>={}", aim - miss), format!("{column}<={}", aim + miss)]
        });
        bounds.chain(self.request.iter().flat_map(|request| request.requirements.clone())).collect()
    }

    fn print(&self) -> Option<Print> {
        let original = self.original.as_ref().map(|(board, _)| board);
        let columns = self.columns.or(original.and_then(Board::columns)).unwrap_or(COLUMNS);
        self.is_printable.then(|| Print { columns, goal: original.map_or(self.size, Board::goal) })
    }

    fn allowed_miss(&self) -> f64 {
        self.tolerance.unwrap_or((self.turns.unwrap_or(0.0) / 10_000.0).max(0.01))
    }

    fn miss(&self, [mean, sd]: Moments) -> f64 {
        let miss = self.turns.map_or(0.0, |wanted| (mean - wanted).abs());
        self.sd.map_or(miss, |wanted| miss.max((sd - wanted).abs()))
    }

    /// The square of the token that begins furthest ahead.
    fn front(&self) -> Square {
        self.rules.starting_squares().into_iter().max().unwrap_or(self.rules.start)
    }
}

/// A rule that has no effect on one board may have one on the next.
fn given_rules(entry: &Entry) -> Rules {
    let mut rules = entry.setup().rules().clone();
    for reset in entry.setup().resets() {
        _ = rules.set(reset.rule, &reset.value);
    }
    rules
}
