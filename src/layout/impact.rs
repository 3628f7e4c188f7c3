//! What removing or adding one jump does to a game.
//!
//! Every changed board is evaluated like any other, so its figures are those that `solve` or
//! `simulate` gives for it. Boards are solved if they can be, and played otherwise.

use std::ops::RangeInclusive;

use ladders_engine::board::{Board, Jump, Square};
use ladders_engine::progress::{Monitor, Reporting};
use ladders_engine::rules::Rules;
use ladders_engine::scenario::{Scenario, Setup};
use ladders_engine::simulate::{Kernel, Plan, PlayGrid, Simulation};
use ladders_engine::text::{counted, thousands};
use ladders_engine::threads::{all_cores, map_parallel};

use super::error::LayoutError;
use super::scan::{Edit, Figure, Figures, Scan};
use crate::analysis::{
    Entry, Need, Needs, Request, ScenarioColumn, ScenarioColumns, pair_to_count, play,
};
use crate::output::describe;
use crate::tabular::{ColumnType, TableError};

/// The most changes that one scan tries.
const MAX_CHANGES: u64 = 1_000_000;
/// A scan whose solving would take more steps than this is simulated.
const MAX_STEPS: u64 = 1_000_000_000_000;
/// A scan that needs more rolls than this, even with the fewest games, is refused.
const MAX_ROLLS: u64 = 100_000_000_000;
/// The default number of games keeps a scan to about this many rolls, within the next two bounds.
const USUAL_ROLLS: u64 = 10_000_000_000;
const FEWEST_GAMES: u64 = 1_000;
const MOST_GAMES: u64 = 1_000_000;
/// Compiling a board costs about as much as this many rolls for each square.
const ROLLS_A_SQUARE: u64 = 20;
/// A game's length is first gauged from a few games, which a cap keeps short.
const PILOT_GAMES: u64 = 100;
const PILOT_CAP: u64 = 1_000_000;
/// The boards that are played together have about this many squares, which bounds the memory.
const SQUARES_AT_ONCE: usize = 1 << 16;

const NARROW: &str = "narrow it with --from and --to, such as --from 20-29";

/// A scan of the jumps that a board could lose or gain.
///
/// ```
/// use ladders::layout::{Edit, Impact};
/// use ladders::{Board, Rules};
///
/// let rules = Rules::default().with_players(1);
/// let impact = Impact::new(Board::classic(), rules, Edit::Add);
/// let scan = impact.starting_on(79..=79).ending_on(81..=81).run()?;
/// let row = scan.table().into_rows().next().unwrap();
/// assert_eq!(format!("{:.6}", row[5].number().unwrap()), "41.948742");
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
    is_paired: bool,
    games: Option<u64>,
    seed: u64,
    threads: usize,
    kernel: Kernel,
    /// Another column to measure than the mean turns.
    measure: Option<String>,
    /// Says what that column's `within` and minutes are.
    request: Request,
}

/// A board of a scan: as it is, or with this jump lost or gained.
type Variant = Option<Jump>;

impl Impact {
    /// Every jump that the board has, or every one that it could have, on all cores.
    pub fn new(board: Board, rules: Rules, edit: Edit) -> Self {
        Self {
            from: 1..=board.size(),
            to: every_end(&board, edit),
            board,
            rules,
            edit,
            always_simulates: false,
            is_paired: false,
            games: None,
            seed: 1,
            threads: all_cores(),
            kernel: Kernel::best(),
            measure: None,
            request: Request::default(),
        }
    }

    /// Only the jumps that start on these squares.
    pub fn starting_on(self, from: RangeInclusive<Square>) -> Self {
        Self { from, ..self }
    }

    /// Only the jumps that end on these squares. None is added back to the start unless they hold 0.
    pub fn ending_on(self, to: RangeInclusive<Square>) -> Self {
        Self { to, ..self }
    }

    /// Gives the differences in this column, which is any that a requirement can name. Of
    /// `request`, only `within` and `roll_seconds` count.
    pub fn measure(self, column: &str, request: Request) -> Self {
        Self { measure: Some(column.into()), request, ..self }
    }

    /// Whether to simulate even the boards that could be solved.
    pub fn simulate(self, always_simulates: bool) -> Self {
        Self { always_simulates, ..self }
    }

    /// Whether the simulated boards all play with the same throws, which narrows the intervals.
    pub fn paired(self, is_paired: bool) -> Self {
        Self { is_paired, ..self }
    }

    /// The games of each simulated board; otherwise 1,000 to 1,000,000, fewer in a larger scan.
    pub fn games(self, games: u64) -> Self {
        Self { games: Some(games), ..self }
    }

    /// The seed of those games.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(crate) fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// The number of threads, which changes no figure.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Measures the board and each change to it.
    pub fn run(&self) -> Result<Scan, LayoutError> {
        self.run_with(&Monitor::new())
    }

    /// The same, counting boards on `monitor`, which can cancel it.
    pub fn run_with(&self, monitor: &Monitor) -> Result<Scan, LayoutError> {
        self.simulation(self.games.unwrap_or(1)).check()?;
        let base = Setup::new(self.board.clone(), self.rules.clone())?;
        let column = self.column(&base)?;
        let mut variants: Vec<Variant> = vec![None];
        variants.extend(self.jumps()?.into_iter().map(Some));
        let mut work = Scanning { impact: self, monitor, base, column, solves_column: false };

        let figures = work.solve(&variants)?;
        // The rules may refuse a change, as they do one that closes a cycle.
        let mut measured: Vec<_> = variants.into_iter().zip(figures).collect();
        measured
            .retain(|(variant, figures)| figures.is_some() || self.setup_of(*variant).is_some());
        work.play_the_rest(&mut measured)?;

        let mut measured =
            measured.into_iter().filter_map(|(jump, figures)| Some((jump, figures?)));
        let (_, base) = measured.next().ok_or(LayoutError::Cancelled)?;
        let changes = measured.filter_map(|(jump, figures)| Some((jump?, figures))).collect();
        Ok(Scan::new(self.edit, work.base, work.column, base, changes, self.seed))
    }

    /// The columns of its scan, with no rows, so that a wrong `--sort` is refused at once.
    pub(crate) fn empty_table(&self) -> Result<crate::tabular::Table<'static>, LayoutError> {
        let column = self.column(&Setup::new(self.board.clone(), self.rules.clone())?)?;
        Ok(Scan::table_of(Vec::new(), self.edit, column.as_ref()))
    }

    /// Where `scan` is not what the settings would lead one to expect.
    pub(crate) fn notes(&self, scan: &Scan) -> Vec<String> {
        let mut notes = Vec::new();
        if scan.is_empty() {
            let is_narrowed = self.from != (1..=self.board.size())
                || self.to != every_end(&self.board, self.edit);
            let among = if is_narrowed { " on those squares" } else { "" };
            notes.push(format!("there is no jump to {}{among}", self.edit.name()));
        }
        let simulated = scan.simulated_boards();
        for (flag, is_given) in [("--games", self.games.is_some()), ("--paired", self.is_paired)] {
            if simulated == 0 && is_given {
                notes.push(format!(
                    "{flag} has no effect, as every board was solved; --simulate plays them"
                ));
            }
        }
        if simulated > 0 && !self.always_simulates {
            let cause = if scan.has_simulated_lengths() {
                "solving would take too much"
            } else {
                "the solver does not give that measure, or not in time"
            };
            notes.push(format!("simulated {}, as {cause}", counted(simulated, "board")));
        }
        notes
    }

    /// Refuses, before any work is done, a measure that cannot be given.
    fn column(&self, base: &Setup) -> Result<Option<ScenarioColumn>, LayoutError> {
        let Some(name) = &self.measure else { return Ok(None) };
        self.request.check_minutes()?;
        let boards = vec![self.board.clone()];
        let columns =
            ScenarioColumns::of(&Request { boards, detail: true, ..self.request.clone() });
        let refuse = |advice: &str| LayoutError::from(TableError::of("--measure", name, advice));
        let column = columns.find(name).map_err(|advice| refuse(&advice))?;
        if !matches!(column.head.column_type(), ColumnType::Whole | ColumnType::Real) {
            return Err(refuse("that column is not a number"));
        }
        if !column.has_value_under(base.rules()) {
            return Err(refuse(&format!("it has no value for {}", describe(base))));
        }
        Ok(Some(column.clone()))
    }

    /// The jumps to try, in order. The chain policy may yet refuse some.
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
        let changes: u64 = starts.clone().map(ends_of).sum();
        if changes > MAX_CHANGES {
            let (most, changes) = (thousands(MAX_CHANGES), thousands(changes));
            return Err(LayoutError::Refused(format!(
                "a scan is limited to {most} changes, and this one has {changes}; {NARROW}"
            )));
        }
        let jumps = starts.flat_map(|from| ends.iter().map(move |&to| Jump::new(from, to)));
        Ok(jumps.filter(|jump| jump.from != jump.to).collect())
    }

    /// None if the rules refuse the changed board, or the jump starts on a special square.
    fn setup_of(&self, variant: Variant) -> Option<Setup> {
        let kept = self.board.jumps().iter().copied().filter(|&other| Some(other) != variant);
        let added = variant.filter(|_| self.edit == Edit::Add);
        Setup::new(self.board.with_jumps(kept.chain(added)).ok()?, self.rules.clone()).ok()
    }

    /// The uses of a jump are counted on the board that has it.
    fn counts_uses_on(&self, variant: Variant) -> bool {
        variant.is_some() == (self.edit == Edit::Add)
    }

    fn simulation(&self, games: u64) -> Simulation {
        let plan = Plan { seed: self.seed, paired: self.is_paired, ..Plan::new(games) };
        Simulation::from_plan(plan).threads(self.threads).kernel(self.kernel)
    }
}

fn every_end(board: &Board, edit: Edit) -> RangeInclusive<Square> {
    let lowest = if edit == Edit::Add { 1 } else { 0 };
    lowest..=board.size()
}

/// A scan at work.
struct Scanning<'a> {
    impact: &'a Impact,
    monitor: &'a Monitor,
    base: Setup,
    column: Option<ScenarioColumn>,
    /// Whether the solver gives the column, within the steps that the scan may take.
    solves_column: bool,
}

impl Scanning<'_> {
    /// The figures of each variant that can be solved. The first is the board as it is.
    fn solve(&mut self, variants: &[Variant]) -> Result<Vec<Option<Figures>>, LayoutError> {
        let mut figures = vec![None; variants.len()];
        if self.impact.always_simulates {
            return Ok(figures);
        }
        self.monitor.start("boards", variants.len() as u64);
        // If this board takes more than its share of the steps, its changes would too.
        let limit = MAX_STEPS / variants.len() as u64;
        self.solves_column = self.column.as_ref().is_some_and(ScenarioColumn::can_be_solved);
        figures[0] = self.solve_one(None, limit);
        if figures[0].is_none() && self.solves_column {
            self.solves_column = false;
            figures[0] = self.solve_one(None, limit);
        }
        if figures[0].is_some() {
            let solve = |&variant: &Variant| self.solve_one(variant, u64::MAX);
            figures.splice(1.., map_parallel(&variants[1..], self.impact.threads, solve));
        }
        if self.monitor.is_cancelled() { Err(LayoutError::Cancelled) } else { Ok(figures) }
    }

    fn solve_one(&self, variant: Variant, limit: u64) -> Option<Figures> {
        if self.monitor.is_cancelled() {
            return None;
        }
        let column = self.column.as_ref().filter(|_| self.solves_column);
        let mut needs = Needs { detail: self.impact.counts_uses_on(variant), ..Needs::default() };
        needs.add(column.map_or(Need::Nothing, ScenarioColumn::need));
        let mut entry = Entry::new(self.impact.setup_of(variant)?, &self.impact.request);
        entry.solve(&Scenario::compile(entry.setup()), needs, limit, self.monitor).0.ok()?;
        self.monitor.advance(1);
        Some(Figures::of(&entry, variant, column))
    }

    /// Plays the boards that were not solved, and all of them for a column that was not.
    fn play_the_rest(
        &self,
        measured: &mut [(Variant, Option<Figures>)],
    ) -> Result<(), LayoutError> {
        let plays_all = self.column.is_some() && !self.solves_column;
        let mut unplayed: Vec<_> =
            measured.iter_mut().filter(|(_, figures)| plays_all || figures.is_none()).collect();
        let Some(first) = unplayed.first().and_then(|(variant, _)| self.impact.setup_of(*variant))
        else {
            return Ok(());
        };
        let games = self.games_for(&first, unplayed.len() as u64)?;
        let all = unplayed.len() as u64;
        self.monitor.start("boards", all);

        // The board as it is may need other counts than its changes, so it is played apart.
        let has_base = unplayed[0].0.is_none();
        let (base, changes) = unplayed.split_at_mut(usize::from(has_base));
        let at_once =
            (SQUARES_AT_ONCE / self.base.board().size() as usize).max(self.impact.threads);
        let mut done = 0;
        for boards in base.chunks_mut(1).chain(changes.chunks_mut(at_once)) {
            let needs_uses = |board: &&mut (Variant, Option<Figures>)| {
                board.1.is_none() && self.impact.counts_uses_on(board.0)
            };
            let landings = boards.iter().any(needs_uses)
                || self.column.as_ref().is_some_and(ScenarioColumn::needs_landings);
            let detail = landings
                || self.column.as_ref().is_some_and(|column| column.need() == Need::Detail);
            let setups = boards.iter().filter_map(|(variant, _)| self.impact.setup_of(*variant));
            let mut entries: Vec<_> = setups.map(|s| Entry::new(s, &self.impact.request)).collect();
            let report = |played: u128| {
                self.monitor.set(all.min(done + (played / u128::from(games)) as u64), all)
            };
            // To be set against its changes game by game, the board as it is plays beside them.
            let (mut pairs, place_of_base) = (Vec::new(), entries.len());
            if self.impact.is_paired && has_base && done > 0 {
                entries.push(Entry::new(self.base.clone(), &self.impact.request));
                pairs.extend(
                    (0..place_of_base).map(|place| pair_to_count(&entries, place, place_of_base)),
                );
            }
            let simulation =
                self.impact.simulation(games).detail(detail).landings(landings).pairs(pairs);
            play(&mut entries, &simulation, self.monitor, report)?;

            let column = self.column.as_ref();
            for ((variant, figures), entry) in boards.iter_mut().zip(&entries) {
                match figures {
                    Some(solved) => solved.value = Figure::of_column(entry, column),
                    None => *figures = Some(Figures::of(entry, *variant, column)),
                }
            }
            done += boards.len() as u64;
            self.monitor.set(done, all);
        }
        Ok(())
    }

    /// The games for each of so many boards like this one, unless that would take too many rolls.
    fn games_for(&self, setup: &Setup, boards: u64) -> Result<u64, LayoutError> {
        let rolls = self.rolls_a_game(setup)?;
        let usual = (USUAL_ROLLS / rolls / boards).clamp(FEWEST_GAMES, MOST_GAMES);
        let games = self.impact.games.unwrap_or(usual - usual % 10_u64.pow(usual.ilog10()));
        let compiling = ROLLS_A_SQUARE * u64::from(setup.board().size());
        let changes = boards - 1;
        if (rolls * games.min(FEWEST_GAMES) + compiling).saturating_mul(changes) > MAX_ROLLS {
            return Err(LayoutError::Refused(format!(
                "{} changed boards are too many to solve, and simulating them would take over {} \
                 rolls, the limit of a scan; {NARROW}",
                thousands(changes),
                thousands(MAX_ROLLS)
            )));
        }
        Ok(games)
    }

    fn rolls_a_game(&self, setup: &Setup) -> Result<u64, LayoutError> {
        let mut rules = setup.rules().clone();
        rules.max_rolls = rules.max_rolls.min(PILOT_CAP);
        let pilot = Scenario::new(setup.board().clone(), rules)?;
        let simulation = Simulation::new(PILOT_GAMES)
            .seed(self.impact.seed)
            .threads(1)
            .kernel(self.impact.kernel);
        let tally = simulation.run_with(&pilot, |_| self.monitor.control_flow())?;
        let rolls = tally.rolls.sum as u64 + tally.capped * pilot.rules().max_rolls;
        Ok((rolls / (tally.finished + tally.capped).max(1)).max(1))
    }
}
