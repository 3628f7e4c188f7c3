//! What removing or adding one jump does to the length of a game.
//!
//! Every changed board is compiled and measured like any other, so its figures are those that
//! `solve` or `simulate` gives for it.

mod change;
mod measure;
mod output;
mod sample;

use std::ops::{ControlFlow, RangeInclusive};

use rayon::prelude::*;

pub use change::{Change, Edit, Effect, Length, Scan};

use super::solving::{on_threads, solve_means};
use super::{LayoutError, Progress};
use crate::analysis::Request;
use ladders_engine::board::{Board, Jump, Square};
use ladders_engine::progress::Monitor;
use ladders_engine::rules::Rules;
use ladders_engine::scenario::{Scenario, Setup};
use ladders_engine::simulate::{Kernel, Plan};
use ladders_engine::threads::all_cores;

/// The most changes that one scan tries.
pub const MAX_CHANGES: u64 = 1_000_000;
/// A scan whose solving would take more steps than this is simulated.
const MAX_STEPS: u64 = 1_000_000_000_000;

/// A scan of the jumps that a board could lose or gain.
///
/// ```
/// use ladders::layout::{Edit, Impact};
/// use ladders::{Board, Rules};
///
/// let rules = Rules::default().with_players(1);
/// let impact = Impact::new(Board::classic(), rules, Edit::Add);
/// let scan = impact.starting_on(79..=79).ending_on(81..=81).run()?;
/// assert!(scan.changes[0].difference > Some(2.7));
/// assert!(scan.changes[0].is_contrary());
/// # Ok::<(), ladders::layout::LayoutError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Impact {
    board: Board,
    /// As they were given: a chain policy that is idle on this board may judge a changed one.
    rules: Rules,
    edit: Edit,
    from: RangeInclusive<Square>,
    to: RangeInclusive<Square>,
    always_simulates: bool,
    games: Option<u64>,
    seed: u64,
    threads: usize,
    kernel: Kernel,
    /// Another column to measure, and the request that says what its `within` and minutes are.
    measure: Option<(String, Request)>,
}

/// A board's length, and the uses of its jumps if they were asked for.
struct Measured {
    length: Length,
    uses: Vec<f64>,
}

/// A jump, the length of the board that has lost or gained it, and its uses there.
type Row = (Jump, Length, Option<f64>);

impl Impact {
    /// Every jump that the board has, or every one that it could have, on all cores.
    pub fn new(board: Board, rules: Rules, edit: Edit) -> Self {
        Self {
            from: 1..=board.size(),
            to: Self::every_end(&board, edit),
            board,
            rules,
            edit,
            always_simulates: false,
            games: None,
            seed: 1,
            threads: all_cores(),
            kernel: Kernel::best(),
            measure: None,
        }
    }

    fn every_end(board: &Board, edit: Edit) -> RangeInclusive<Square> {
        Square::from(edit == Edit::Add)..=board.size()
    }

    /// Only the jumps that start on these squares.
    pub fn starting_on(self, from: RangeInclusive<Square>) -> Self {
        Self { from, ..self }
    }

    /// Only the jumps that end on these squares. None is added back to the start unless they hold 0.
    pub fn ending_on(self, to: RangeInclusive<Square>) -> Self {
        Self { to, ..self }
    }

    /// Gives the differences in this column, which is any that a requirement can name. Of `asked`,
    /// only `within` and `roll_seconds` count.
    pub fn measure(self, column: &str, asked: Request) -> Self {
        Self { measure: Some((column.into(), asked)), ..self }
    }

    /// Whether to simulate even the boards that could be solved.
    pub fn simulate(self, always_simulates: bool) -> Self {
        Self { always_simulates, ..self }
    }

    /// The games of each simulated board; otherwise 1,000 to 1,000,000, fewer in a larger scan.
    pub fn games(self, games: u64) -> Self {
        Self { games: Some(games), ..self }
    }

    /// The seed of those games.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The kernel that plays them, which changes no figure.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// The number of threads, which changes no figure.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Measures the board and each change to it.
    pub fn run(&self) -> Result<Scan, LayoutError> {
        self.run_monitored(&Monitor::new())
    }

    /// The same. `watch` is called on this thread ten times a second, and breaks to cancel.
    pub fn run_with(
        &self,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Scan, LayoutError> {
        let monitor = Monitor::new();
        monitor.watch(
            || self.run_monitored(&monitor),
            |now| watch(Progress { done: now.done, total: now.total, miss: None }),
        )
    }

    /// The same, counting boards on `monitor`, which can cancel it.
    pub fn run_monitored(&self, monitor: &Monitor) -> Result<Scan, LayoutError> {
        self.simulation(Plan::new(self.games.unwrap_or(1))).check()?;
        let scenario = Scenario::new(self.board.clone(), self.rules.clone())?;
        let (jumps, gauged) = (self.jumps()?, self.gauged()?);
        let boards = jumps.len() as u64 + 1;
        monitor.start("boards", boards);
        // If this board takes more than its share of the steps, its changes would too.
        let solved = match self.always_simulates {
            true => None,
            false => solve(&scenario, true, MAX_STEPS / boards, monitor)?,
        };
        let (base, mut rows) = match solved {
            Some(base) => (base, self.solve_changes(&jumps, monitor)?),
            None => self.sample_scan(scenario.setup(), &jumps, monitor)?,
        };

        rows.sort_by_key(|row| row.0);
        let changes = rows.iter().map(|&(jump, length, uses)| {
            let uses = if self.edit == Edit::Add { uses } else { base.uses_of(jump, &self.board) };
            Change::new(self.edit, jump, uses, length, &base.length, rows.len())
        });
        let mut changes: Vec<Change> = changes.collect();
        if self.edit == Edit::Add {
            changes.sort_by(|a, b| a.length.rank(&b.length));
        }
        let mut scan =
            Scan { base: base.length, changes, measure: None, base_value: None, base_games: None };
        if let Some(gauged) = gauged {
            self.add_measure(&mut scan, gauged, monitor)?;
        }
        Ok(scan)
    }

    /// The jumps to try. The chain policy may yet refuse some.
    fn jumps(&self) -> Result<Vec<Jump>, LayoutError> {
        if self.edit == Edit::Remove {
            let chosen = |jump: &Jump| self.from.contains(&jump.from) && self.to.contains(&jump.to);
            return Ok(self.board.jumps().iter().copied().filter(chosen).collect());
        }
        let is_free = |from: &Square| {
            self.from.contains(from)
                && *from != self.board.goal()
                && self.board.jump_from(*from).is_none()
        };
        let starts = (1..=self.board.size()).filter(is_free);
        let ends: Vec<Square> = (0..=self.board.size()).filter(|to| self.to.contains(to)).collect();
        let ends_of = |from| ends.len() as u64 - u64::from(self.to.contains(&from));
        let changes = starts.clone().map(ends_of).sum();
        if changes > MAX_CHANGES {
            return Err(LayoutError::TooManyChanges { changes });
        }
        let jumps = starts.flat_map(|from| ends.iter().map(move |&to| Jump::new(from, to)));
        Ok(jumps.filter(|jump| jump.from != jump.to).collect())
    }

    /// The board after the change; none if the rules refuse it, or the jump starts on a special square.
    fn changed(&self, jump: Jump) -> Option<Setup> {
        let kept = self.board.jumps().iter().copied().filter(|&other| other != jump);
        let jumps = kept.chain((self.edit == Edit::Add).then_some(jump));
        Setup::new(self.board.with_jumps(jumps).ok()?, self.rules.clone()).ok()
    }

    fn solve_changes(&self, jumps: &[Jump], monitor: &Monitor) -> Result<Vec<Row>, LayoutError> {
        let setups = jumps.par_iter().filter_map(|&jump| Some((jump, self.changed(jump)?)));
        let solved = setups.map(|(jump, setup)| {
            let solved =
                solve(&Scenario::compile(&setup), self.edit == Edit::Add, u64::MAX, monitor)?;
            Ok(solved.map(|solved| solved.row(jump, &setup)).ok_or(jump))
        });
        let solved: Vec<Result<Row, Jump>> = on_threads(self.threads, || solved.collect())?;

        // One change can make a game too long or too tangled to solve.
        let unsolved: Vec<Jump> = solved.iter().filter_map(|row| row.err()).collect();
        let mut rows: Vec<Row> = solved.into_iter().flatten().collect();
        if let Some(first) = unsolved.first().and_then(|&jump| self.changed(jump)) {
            let games = self.games_for(self.rolls_a_game(&first, monitor)?, unsolved.len());
            rows.extend(self.sample_changes(&unsolved, games, monitor)?);
        }
        Ok(rows)
    }
}

/// None if the board is beyond the solver, or takes over `limit` steps.
fn solve(
    scenario: &Scenario,
    with_uses: bool,
    limit: u64,
    monitor: &Monitor,
) -> Result<Option<Measured>, LayoutError> {
    let solution = solve_means(monitor, scenario, with_uses, limit).0.ok();
    if monitor.is_cancelled() {
        return Err(LayoutError::Cancelled);
    }
    monitor.advance(solution.is_some().into());
    Ok(solution.map(|solution| Measured {
        length: Length::solved(&solution),
        uses: solution.detail.unwrap_or_default().jump_uses,
    }))
}

impl Measured {
    fn uses_of(&self, jump: Jump, board: &Board) -> Option<f64> {
        self.uses.get(board.jumps().binary_search(&jump).ok()?).copied()
    }

    fn row(&self, jump: Jump, setup: &Setup) -> Row {
        (jump, self.length, self.uses_of(jump, setup.board()))
    }
}
