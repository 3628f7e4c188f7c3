//! A grid with its results: the one type that the files, the screen and the report read.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::sync::Mutex;

use ladders_engine::board::Board;
use ladders_engine::exact::{self, Solution, SolveError};
use ladders_engine::progress::{Monitor, Reporting};
use ladders_engine::rules::{Rule, Rules};
use ladders_engine::scenario::{Scenario, Setup};
use ladders_engine::simulate::{self, Plan};
use ladders_engine::stats::evidence::Evidence;
use ladders_engine::stats::{Interval, Share};
use ladders_engine::tally::{PairTally, Tally};
use ladders_engine::text::{did_you_mean, thousands};
use ladders_engine::threads::map_parallel;

use super::entry::{Axis, Entry};
use super::error::GridError;
use super::evaluate::{Needs, pair_to_count};
use super::grid::{Contrast, Grid, LeftOut};
use super::labels::label_part;
use super::lists::spelt_out;
use super::measure::Measure;
use super::notes::first_few;
use super::request::Request;
use super::sample::order_of_difference;
use super::values::{Value, add_values};
use crate::command_line::CommandLine;

/// The most cells in the boards' own columns of `boards.csv`, empty ones included.
const MAX_OWN_CELLS: u64 = 200_000_000;

/// A grid of scenarios with their results. It follows from its [`Request`] and the tallies of
/// its games alone, so a stored run gives the same study on any machine.
///
/// ```
/// use ladders::analysis::{Measure, Request, Study};
/// use ladders::{Board, progress::Monitor, run::Runner};
///
/// let mut request = Request::new(vec![Board::classic()]);
/// request.vary("end", "exact,finish")?;
/// let run = Runner::new(&Monitor::new()).run(Study::new(request)?)?;
///
/// let turns = run.study().entries()[1].exact(Measure::Turns).unwrap();
/// assert_eq!(format!("{turns:.3}"), "47.428");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Study {
    request: Request,
    grid: Grid,
    contrasts: Vec<Contrast>,
    /// The user's own dice and end rules, which follow the values in the request's lists.
    pub(crate) own_values: Vec<Value>,
    /// The threads that its results were worked out on, which writing them may use too.
    pub(crate) threads: usize,
    /// What the solver is asked for. It is all that the files have, unless less is to be shown.
    pub(crate) needs: Needs,
}

/// A scenario of a study that is beyond the solver.
#[derive(Debug, thiserror::Error)]
#[error("cannot solve {label}: {reason}")]
pub struct Unsolved {
    pub(crate) label: String,
    pub(crate) reason: SolveError,
}

impl Study {
    /// Checks and lays out the grid. A [`Runner`](crate::run::Runner) gives it its results.
    pub fn new(request: Request) -> Result<Self, GridError> {
        Self::with_own_values(request, Vec::new())
    }

    /// The same with typed rules, whose end rules and dice may be your own. Their values join the
    /// request's lists, your own last, and the grid is every combination: rules that differ in two
    /// things make four scenarios. A rule that all leave at its default adds no value.
    pub fn with_rules(mut request: Request, rules: &[Rules]) -> Result<Self, GridError> {
        let own_values = add_values(&mut request, rules);
        Self::with_own_values(request, own_values)
    }

    pub(crate) fn with_own_values(
        mut request: Request,
        own_values: Vec<Value>,
    ) -> Result<Self, GridError> {
        request.check_minutes()?;
        check_own_columns(&request.boards)?;
        // A later release may have more end rules, and must still read this run.
        request.rules.iter_mut().for_each(|(&rule, list)| *list = spelt_out(rule, list));
        // The simulator reads its plan, and all else reads the request.
        if let Some(plan) = &mut request.plan {
            request.detail |= plan.detail;
            plan.detail = request.detail;
        }
        let grid = Grid::new(&request, &own_values)?;
        let contrasts = match &request.baseline {
            Some(label) => grid.contrasts_against(find(&grid.entries, label)?),
            None => grid.contrasts_along_axes(),
        };
        Ok(Self { request, grid, contrasts, own_values, threads: 1, needs: Needs::FILES })
    }

    /// What was asked for.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// The scenarios: by board, then by each rule in the order of the result columns.
    pub fn entries(&self) -> &[Entry] {
        &self.grid.entries
    }

    /// What was reset, left out or found twice when the grid was laid out.
    pub(crate) fn notes(&self) -> &[String] {
        &self.grid.notes
    }

    /// The command line that reproduces the results. No flag can give your own end rule or dice,
    /// so with those it is the one that replays the saved run.
    pub fn command(&self) -> String {
        let sets_have_no_file =
            !self.request.rule_sets.is_empty() && self.request.rules_arg.is_none();
        if !self.own_values.is_empty() || sets_have_no_file {
            return "ladders verify DIR".into();
        }
        self.request.command(self.entries().len() == 1)
    }

    /// The games that were asked for; none if the figures are exact.
    pub(crate) fn plan(&self) -> Option<&Plan> {
        self.request.plan.as_ref()
    }

    /// Nothing of a grid's layout depends on the plan.
    pub(crate) fn plan_mut(&mut self) -> Option<&mut Plan> {
        self.request.plan.as_mut()
    }

    /// Nor does it on these.
    pub(crate) fn add_filter(&mut self, condition: &str) {
        if !self.request.filters.iter().any(|known| known == condition) {
            self.request.filters.push(condition.into());
        }
    }

    pub(crate) fn setups(&self) -> Vec<Setup> {
        self.entries().iter().map(|entry| entry.setup().clone()).collect()
    }

    /// The axes on which the scenarios differ.
    pub(crate) fn axes(&self) -> &[Axis] {
        &self.grid.axes
    }

    pub(crate) fn left_out(&self) -> &[LeftOut] {
        &self.grid.left_out
    }

    pub(crate) fn grid_warnings(&self) -> &[String] {
        &self.grid.warnings
    }

    pub(crate) fn highest_roll(&self) -> u32 {
        self.grid.highest_roll
    }

    /// The mean that best tells how long its games take at the table.
    pub(crate) fn length_measure(&self) -> Measure {
        if self.request.roll_seconds.is_some() {
            Measure::Minutes
        } else if self.entries().iter().all(Entry::rolls_are_turns) {
            Measure::Turns
        } else {
            Measure::Rolls
        }
    }

    /// Each scenario against the named baseline, or else against the one that differs from it
    /// only in having some axis's first value. They are in the order of the scenarios.
    pub(crate) fn contrasts(&self) -> &[Contrast] {
        &self.contrasts
    }

    /// The contrasts in which the entry with this index is set against another.
    pub(crate) fn pairs_of(&self, scenario: usize) -> impl Iterator<Item = Pair<'_>> {
        let first = |scenario| self.contrasts.partition_point(|c| c.scenario < scenario);
        self.contrasts[first(scenario)..first(scenario + 1)].iter().map(|contrast| Pair {
            ours: &self.entries()[contrast.scenario],
            theirs: &self.entries()[contrast.baseline],
            study: self,
            contrast,
        })
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = Pair<'_>> {
        (0..self.entries().len()).flat_map(|scenario| self.pairs_of(scenario))
    }

    /// Whether its scenarios play with the same throws.
    pub(crate) fn is_paired(&self) -> bool {
        self.plan().is_some_and(|plan| plan.paired)
    }

    /// The contrasts that the simulator is to count game by game.
    pub(crate) fn pairs_to_count(&self) -> Vec<simulate::Pair> {
        if !self.is_paired() {
            return Vec::new();
        }
        let pair = |contrast: &Contrast| {
            pair_to_count(self.entries(), contrast.scenario, contrast.baseline)
        };
        self.contrasts.iter().map(pair).collect()
    }

    /// The order of two scenarios' means; none if chance could explain it, or the solver has
    /// another. The games may have chosen the two, so every pair counts as a comparison.
    pub(crate) fn order(&self, a: usize, b: usize, measure: Measure) -> Option<Ordering> {
        let (ours, theirs) = (&self.entries()[a], &self.entries()[b]);
        let exact = |entry: &Entry| entry.exact(measure).map(Evidence::exact);
        let solved = exact(ours).zip(exact(theirs)).and_then(|(a, b)| a.compare(b, 1));
        if solved == Some(Ordering::Equal) || ours.fingerprint() == theirs.fingerprint() {
            return Some(Ordering::Equal);
        }
        let among = self.entries().len() * (self.entries().len() - 1) / 2;
        let games = ours.tally().map_or(0, Tally::games);
        let found = match (ours.paired_interval(b, measure), theirs.paired_interval(a, measure)) {
            (Some(interval), _) => order_of_difference(interval, games, among)?,
            (_, Some(interval)) => order_of_difference(interval, games, among)?.reverse(),
            _ => ours.compare(theirs, measure, among)?,
        };
        if solved.is_some_and(|solved| solved != found) { None } else { Some(found) }
    }

    /// The means that are cheap beside these tallies; after a cancel, those found so far.
    pub(crate) fn exact_means(
        &self,
        tallies: &[Tally],
        threads: usize,
        monitor: &Monitor,
    ) -> Vec<Option<Solution>> {
        let played: Vec<_> = self.entries().iter().zip(tallies).collect();
        map_parallel(&played, threads, |(entry, tally)| {
            if monitor.is_cancelled() {
                return None;
            }
            let solution = entry.cheap_means(tally.games(), monitor);
            monitor.advance(1);
            solution
        })
    }

    pub(crate) fn set_results(
        &mut self,
        tallies: Vec<Tally>,
        means: Vec<Option<Solution>>,
        threads: usize,
    ) {
        self.threads = threads;
        for (entry, (tally, means)) in
            self.grid.entries.iter_mut().zip(tallies.into_iter().zip(means))
        {
            entry.set_tally(tally);
            entry.solution = means.map(Box::new);
        }
    }

    /// Gives the scenarios that could not be solved; the others have their solutions. The sizes of
    /// all are judged before the first is begun.
    pub(crate) fn solve(&mut self, threads: usize, monitor: &Monitor) -> Vec<Unsolved> {
        self.threads = threads;
        let unsolved = |entry: &Entry, reason| Unsolved { label: entry.label().into(), reason };
        for entry in self.entries() {
            if let Err(reason) = exact::fits(entry.setup()) {
                return vec![unsolved(entry, reason)];
            }
        }
        let needs = Needs { detail: self.request.detail, ..self.needs };
        let with_fraction = self.request.fraction;
        // Each entry goes to one thread only, so no lock is ever waited for.
        let entries: Vec<Mutex<&mut Entry>> =
            self.grid.entries.iter_mut().map(Mutex::new).collect();
        let failures = map_parallel(&entries, threads, |entry| {
            let mut entry = entry.lock().ok()?;
            let outcome = solve_entry(&mut entry, needs, with_fraction, monitor);
            monitor.advance(1);
            Some(unsolved(&entry, outcome.err()?))
        });
        failures.into_iter().flatten().collect()
    }
}

fn solve_entry(
    entry: &mut Entry,
    needs: Needs,
    with_fraction: bool,
    monitor: &Monitor,
) -> Result<(), SolveError> {
    if monitor.is_cancelled() {
        return Err(SolveError::Cancelled);
    }
    let scenario = Scenario::compile(entry.setup());
    let fraction = if with_fraction { exact::mean_fraction(&scenario)? } else { None };
    entry.solve(&scenario, needs, u64::MAX, monitor).0?;
    entry.fraction = fraction;
    Ok(())
}

fn check_own_columns(boards: &[Board]) -> Result<(), GridError> {
    let keys: HashSet<_> = boards.iter().flat_map(Board::attributes).map(|(key, _)| key).collect();
    let (boards, columns) = (boards.len() as u64, keys.len() as u64);
    if boards * columns > MAX_OWN_CELLS {
        return Err(GridError::new(format!(
            "{} boards with {} different columns of their own would make a boards.csv of over {} \
             cells; give the boards the same keys, or leave those keys out",
            thousands(boards),
            thousands(columns),
            thousands(MAX_OWN_CELLS)
        )));
    }
    Ok(())
}

fn find(entries: &[Entry], label: &str) -> Result<usize, GridError> {
    let labels = || entries.iter().map(Entry::label);
    labels().position(|known| known == label).ok_or_else(|| {
        let known = format!("the scenarios are {}", first_few(labels(), ", "));
        let advice = did_you_mean(label, labels(), &known);
        GridError::of("baseline", label, &advice)
    })
}

/// A contrast with its two scenarios.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub ours: &'a Entry,
    pub theirs: &'a Entry,
    pub study: &'a Study,
    contrast: &'a Contrast,
}

/// One measure of a scenario, less that of its baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub value: f64,
    pub baseline_value: f64,
    pub difference: f64,
    /// Its 95% interval. Exact figures have none, nor have means of under 30 games, means beside
    /// capped games, or two boards of one layout, which play the very same games.
    pub interval: Option<Interval>,
    /// The exact difference, where it is known.
    pub exact: Option<f64>,
}

impl<'a> Pair<'a> {
    pub fn axes(self) -> &'a [Axis] {
        &self.contrast.axes
    }

    /// None unless both scenarios have the measure.
    pub fn difference(self, measure: Measure) -> Option<Difference> {
        let Self { ours, theirs, .. } = self;
        let (value, baseline_value) = (ours.value(measure)?, theirs.value(measure)?);
        let interval = match (ours.sample(measure), theirs.sample(measure)) {
            (Some(ours), Some(theirs)) if !self.is_twin() => ours.difference_interval(theirs),
            _ => None,
        };
        let interval = ours.paired_interval(self.contrast.baseline, measure).or(interval);
        let exact = ours.exact(measure).zip(theirs.exact(measure)).map(|(a, b)| a - b);
        Some(Difference {
            value,
            baseline_value,
            difference: value - baseline_value,
            interval,
            exact,
        })
    }

    /// Their games, counted one against the other; none unless they had the same throws.
    pub fn counts(self) -> Option<&'a PairTally> {
        self.ours.tally()?.pair(self.contrast.baseline)
    }

    /// The share of those games that another seat won, where seats get the same throws.
    pub fn winner_changed(self) -> Option<Share> {
        let counts = self.counts()?;
        Share::of(counts.winner_changed?, counts.finished)
    }

    /// The commands that play the first such game: under the baseline, and under the scenario.
    pub fn example_commands(self) -> Option<[String; 2]> {
        let (game, plan) = (self.counts()?.example_game?, self.study.plan()?);
        if !self.study.own_values.is_empty() {
            return None;
        }
        let command = |entry: &Entry| {
            let mut line = CommandLine::new("play");
            line.words(&self.study.request.words_for(entry.setup().board())?);
            line.rules(entry.setup().rules());
            line.switch("paired", true);
            line.flag("seed", plan.seed);
            line.flag("game", game);
            Some(line.to_string())
        };
        Some([command(self.theirs)?, command(self.ours)?])
    }

    /// The baseline's label. Along one axis, the rest of it is the scenario's own, and is left out.
    pub fn short_baseline(self) -> String {
        match (&self.study.request.baseline, self.axes()) {
            (None, &[axis]) => label_part(self.theirs, axis),
            _ => self.theirs.label().into(),
        }
    }

    fn is_twin(self) -> bool {
        self.ours.fingerprint() == self.theirs.fingerprint()
    }

    pub fn both_finish(self) -> bool {
        self.ours.can_be_ranked() && self.theirs.can_be_ranked()
    }

    pub fn players_differ(self) -> bool {
        self.ours.setup().rules().players != self.theirs.setup().rules().players
    }

    /// Whether a reader is shown it. Numbers of players are the tables at which rules and boards
    /// are compared, so they are set against each other only when nothing else varies.
    pub fn is_shown(self) -> bool {
        let is_of_players = self.axes() == [Axis::Rule(Rule::Players)];
        !is_of_players || self.study.axes().len() == 1 || self.study.request.baseline.is_some()
    }
}
