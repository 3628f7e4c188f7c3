//! Any column of the result files for board after board, by the least work that fills it.

use std::slice::from_ref;

use ladders_engine::board::{Board, Jump};
use ladders_engine::exact;
use ladders_engine::progress::Monitor;
use ladders_engine::rules::{Again, Rules};
use ladders_engine::scenario::Scenario;
use ladders_engine::simulate::{Plan, Simulation};

use super::LayoutError;
use super::solving::count_steps;
use crate::analysis::{Request, Study, Value};
use crate::output::Cell;
use crate::output::requirements::ScenarioColumns;

/// Playing a roll costs about as much as this many steps of the solver.
const STEPS_A_ROLL: u64 = 3;
/// Laying out a study and reading its columns costs about this many.
const OVERHEAD: u64 = 50_000;

/// How figures are got. Each way to solve gives all that those before it do, at more cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Method {
    Means,
    Turns,
    Squares,
    Rolls,
    Stalls,
    Games,
    DetailedGames,
}

impl Method {
    const ALL: [Self; 7] = [
        Self::Means,
        Self::Turns,
        Self::Squares,
        Self::Rolls,
        Self::Stalls,
        Self::Games,
        Self::DetailedGames,
    ];

    pub fn plays(self) -> bool {
        self >= Self::Games
    }

    /// The first from `least` on that fills `column` of a study's first scenario. It is found by
    /// trial on a tiny board, so it needs no list of columns.
    pub fn filling(column: &str, study: &Study, least: Self) -> Result<Self, LayoutError> {
        let entry = &study.entries()[0];
        let mut rules = Rules::default().with_players(entry.setup().rules().players.min(2));
        rules.again = if entry.rolls_are_turns() { Again::None } else { Again::Max };
        let board = Board::new(8, [Jump::new(2, 5), Jump::new(6, 3)])?;
        let board = board.with_attributes(entry.setup().board().attributes().iter().cloned());
        for method in Self::ALL.into_iter().filter(|&method| method >= least) {
            let gauge = Gauge::new(study.request(), &board, &rules, method)?;
            let (simulation, monitor) = (Simulation::new(100).threads(1), Monitor::new());
            let reading = gauge.read(&board, u64::MAX, &simulation, &monitor);
            let Some(study) = reading.study else { continue };
            let columns = ScenarioColumns::of(&study);
            if columns.find(column).is_ok() && columns.values(&[column])[0][0] != Cell::Empty {
                return Ok(method);
            }
        }
        let scenario = crate::output::describe(entry.setup());
        Err(LayoutError::Impossible(format!("{column} has no value for {scenario}")))
    }
}

/// One set of rules, and a way to get its figures on any board.
#[derive(Clone, Debug)]
pub(super) struct Gauge {
    request: Request,
    own_values: Vec<Value>,
    pub method: Method,
}

pub(super) struct Reading {
    /// Of the one scenario; none if the rules refuse the board, it passed the limit of steps, or
    /// the work was cancelled.
    pub study: Option<Study>,
    pub steps: u64,
}

impl Gauge {
    /// Takes the measures of `asked`, such as its `within`. The rules must fit `board`.
    pub fn new(
        asked: &Request,
        board: &Board,
        rules: &Rules,
        method: Method,
    ) -> Result<Self, LayoutError> {
        let mut request = Request::new(vec![board.clone()]);
        (request.within, request.within_unit) = (asked.within, asked.within_unit);
        request.roll_seconds = asked.roll_seconds;
        let study = Study::with_rules(request, from_ref(rules))?;
        Ok(Self { request: study.request().clone(), own_values: study.own_values, method }
            .by(method))
    }

    /// The same rules by another method.
    pub fn by(mut self, method: Method) -> Self {
        let has_detail = method >= Method::Squares && method != Method::Games;
        self.request.plan = method.plays().then(|| Plan { detail: has_detail, ..Plan::new(1) });
        self.request.detail = has_detail;
        Self { method, ..self }
    }

    /// Makes its studies hold these requirements.
    pub fn requiring(mut self, requirements: Vec<String>) -> Self {
        self.request.requirements = requirements;
        self
    }

    /// The study of `board`, with no results yet.
    pub fn study(&self, board: &Board) -> Result<Study, LayoutError> {
        let request = Request { boards: vec![board.clone()], ..self.request.clone() };
        Ok(Study::with_own_values(request, self.own_values.clone())?)
    }

    /// Solves `board` within `limit` steps, or plays the games of `simulation`.
    pub fn read(
        &self,
        board: &Board,
        limit: u64,
        simulation: &Simulation,
        monitor: &Monitor,
    ) -> Reading {
        let Ok(mut study) = self.study(board) else {
            return Reading { study: None, steps: OVERHEAD };
        };
        let (has_results, steps) = match self.method.plays() {
            true => play(&mut study, simulation, monitor),
            false => self.solve(&mut study, limit, monitor),
        };
        Reading { study: has_results.then_some(study), steps: OVERHEAD.saturating_add(steps) }
    }

    fn solve(&self, study: &mut Study, limit: u64, monitor: &Monitor) -> (bool, u64) {
        if exact::fits(study.entries()[0].setup()).is_err() {
            return (false, 0);
        }
        study.wants_rolls = self.method >= Method::Rolls;
        study.wants_stalls = self.method >= Method::Stalls;
        let (solved, steps) = count_steps(monitor, limit, |work| {
            study.solve_by(|solver, scenario| {
                let solver =
                    if self.method == Method::Means { solver.means_only() } else { solver };
                solver.solve_within(scenario, work)
            })
        });
        // The solver leaves out a distribution that it cannot afford, with no error.
        (solved.is_ok() && steps <= limit, steps)
    }
}

fn play(study: &mut Study, simulation: &Simulation, monitor: &Monitor) -> (bool, u64) {
    let simulation = simulation.clone().detail(study.request().has_detail());
    let scenario = Scenario::compile(study.entries()[0].setup());
    let Ok(tally) = simulation.run_with(&scenario, |_| monitor.control_flow()) else {
        return (false, 0);
    };
    let capped = tally.capped.saturating_mul(scenario.rules().max_rolls);
    let rolls = capped.saturating_add(tally.rolls.sum as u64).max(tally.games());
    study.plan_mut().into_iter().for_each(|plan| *plan = *simulation.plan());
    study.set_results(vec![tally], vec![None], 1);
    (true, rolls.saturating_mul(STEPS_A_ROLL))
}
