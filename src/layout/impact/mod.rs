//! What removing or adding one jump does to the length of a game.
//!
//! Every changed board is compiled and measured like any other, so its figures are those that
//! `solve` or `simulate` gives for it.

mod change;
mod sample;

use std::ops::{ControlFlow, RangeInclusive};

use rayon::prelude::*;

pub use change::{Change, Edit, Effect, Length, Scan};

use super::crew::{Crew, Watch, all_cores};
use super::{LayoutError, Progress};
use crate::board::{Board, Jump, Square};
use crate::rules::Rules;
use crate::scenario::{Scenario, Setup};
use crate::simulate::{Kernel, Plan};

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
}

/// A board's length, and the uses of the jumps that were asked about.
struct Measured<Uses> {
    length: Length,
    uses: Option<Uses>,
}

/// The board as it is, with the uses of all its jumps.
type Base = Measured<Vec<f64>>;
/// A jump, and the board that has lost or gained it.
type Row = (Jump, Measured<f64>);

impl Impact {
    /// Every jump that the board has, or every one that it could have, on all cores.
    pub fn new(board: Board, rules: Rules, edit: Edit) -> Self {
        Self {
            from: 1..=board.size(),
            to: 1..=board.size(),
            board,
            rules,
            edit,
            always_simulates: false,
            games: None,
            seed: 1,
            threads: all_cores(),
            kernel: Kernel::best(),
        }
    }

    /// Only the jumps that start on these squares.
    pub fn starting_on(self, from: RangeInclusive<Square>) -> Self {
        Self { from, ..self }
    }

    /// Only the jumps that end on these squares.
    pub fn ending_on(self, to: RangeInclusive<Square>) -> Self {
        Self { to, ..self }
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
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// The same. `watch` is called on this thread ten times a second, and breaks to cancel.
    pub fn run_with(
        &self,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Scan, LayoutError> {
        self.simulation(Plan::new(self.games.unwrap_or(1))).check()?;
        let scenario = Scenario::new(self.board.clone(), self.rules.clone())?;
        let jumps = self.jumps()?;
        let solved =
            if self.always_simulates { None } else { self.solve(&scenario, &jumps, &mut watch)? };
        let (base, mut changed) = match solved {
            Some(solved) => solved,
            None => {
                let games = self.games_for_scan(scenario.setup(), jumps.len(), &mut watch)?;
                let changed = self.sample_changes(&jumps, games, &mut watch)?;
                (self.sample_base(scenario.setup(), games, &mut watch)?, changed)
            }
        };

        changed.sort_by_key(|(jump, _)| *jump);
        let comparisons = changed.len();
        let changes = changed.into_iter().map(|(jump, changed)| {
            let uses = match self.edit {
                Edit::Add => changed.uses,
                Edit::Remove => {
                    base.uses.as_ref().and_then(|uses| uses_of(jump, &self.board, uses))
                }
            };
            Change::new(self.edit, jump, uses, changed.length, &base.length, comparisons)
        });
        let mut changes: Vec<Change> = changes.collect();
        if self.edit == Edit::Add {
            changes.sort_by(|a, b| a.length.rank(&b.length));
        }
        Ok(Scan { base: base.length, changes })
    }

    /// The jumps to try. The chain policy may yet refuse some.
    fn jumps(&self) -> Result<Vec<Jump>, LayoutError> {
        if self.edit == Edit::Remove {
            let chosen = |jump: &Jump| self.from.contains(&jump.from) && self.to.contains(&jump.to);
            return Ok(self.board.jumps().iter().copied().filter(chosen).collect());
        }
        let is_free =
            |from: &Square| self.from.contains(from) && self.board.jump_from(*from).is_none();
        let starts = (1..self.board.size()).filter(is_free);
        let ends: Vec<Square> = (1..=self.board.size()).filter(|to| self.to.contains(to)).collect();
        let ends_of = |from| ends.len() as u64 - u64::from(self.to.contains(&from));
        let changes = starts.clone().map(ends_of).sum();
        if changes > MAX_CHANGES {
            return Err(LayoutError::TooManyChanges { changes });
        }
        let jumps = starts.flat_map(|from| ends.iter().map(move |&to| Jump::new(from, to)));
        Ok(jumps.filter(|jump| jump.from != jump.to).collect())
    }

    /// The board after the change; none if the chain policy refuses it.
    fn changed(&self, jump: Jump) -> Option<Setup> {
        let kept = self.board.jumps().iter().copied().filter(|&other| other != jump);
        let jumps = kept.chain((self.edit == Edit::Add).then_some(jump));
        Setup::new(Board::new(self.board.size(), jumps).ok()?, self.rules.clone()).ok()
    }

    /// The board and its changes; none if the solver cannot do so many boards like this one.
    fn solve(
        &self,
        scenario: &Scenario,
        jumps: &[Jump],
        watch: Watch<'_>,
    ) -> Result<Option<(Base, Vec<Row>)>, LayoutError> {
        let boards = jumps.len() as u64 + 1;
        let solved = Crew::run(self.threads, watch, |crew| {
            let measure = |scenario: &Scenario, detail, limit| {
                let solution = crew.solve(scenario, detail, limit).0;
                if crew.is_cancelled() {
                    return Err(LayoutError::Cancelled);
                }
                crew.report(|progress| progress.done += 1);
                Ok(solution.ok().map(|solution| Measured {
                    length: Length::solved(&solution),
                    uses: solution.detail.map(|detail| detail.jump_uses),
                }))
            };
            crew.report(|progress| progress.total = boards);
            let Some(base) = measure(scenario, true, MAX_STEPS / boards)? else { return Ok(None) };
            let setups = jumps.par_iter().filter_map(|&jump| Some((jump, self.changed(jump)?)));
            let changed = setups.map(|(jump, setup)| {
                let measured =
                    measure(&Scenario::compile(&setup), self.edit == Edit::Add, u64::MAX)?;
                Ok((jump, measured.map(|measured| measured.of(jump, setup.board()))))
            });
            Ok(Some((base, changed.collect::<Result<Vec<_>, LayoutError>>()?)))
        })?;
        let Some((base, changed)) = solved else { return Ok(None) };

        // One change can make a game too long or too tangled to solve.
        let unsolved: Vec<Jump> =
            changed.iter().filter(|row| row.1.is_none()).map(|row| row.0).collect();
        let mut changed: Vec<_> =
            changed.into_iter().filter_map(|row| Some((row.0, row.1?))).collect();
        if let Some(first) = unsolved.first().and_then(|&jump| self.changed(jump)) {
            let games = self.games_for(self.rolls_a_game(&first, watch)?, unsolved.len());
            changed.extend(self.sample_changes(&unsolved, games, watch)?);
        }
        Ok(Some((base, changed)))
    }
}

impl Measured<Vec<f64>> {
    /// Keeps the uses of one jump only.
    fn of(self, jump: Jump, board: &Board) -> Measured<f64> {
        let uses = self.uses.and_then(|uses| uses_of(jump, board, &uses));
        Measured { length: self.length, uses }
    }
}

fn uses_of(jump: Jump, board: &Board, uses: &[f64]) -> Option<f64> {
    uses.get(board.jumps().binary_search(&jump).ok()?).copied()
}
