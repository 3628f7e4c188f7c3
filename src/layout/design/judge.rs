//! A board against every requirement in every scenario.

use ladders_engine::board::{Board, Square};
use ladders_engine::exact::{self, SolveError};
use ladders_engine::progress::Monitor;
use ladders_engine::rules::Rules;
use ladders_engine::scenario::Scenario;
use ladders_engine::simulate::{PlayGrid, Simulation};

use super::brief::{Design, Moments};
use super::places::Moved;
use crate::analysis::{Entry, Measure, Need, Needs, Request, ScenarioColumns, Study, play};
use crate::layout::error::LayoutError;
use crate::output::describe;
use crate::requirements::{Check, Condition, Requirement, Requirements, Verdict};

/// A scenario whose first board takes more steps than this to solve is simulated.
const MOST_STEPS: u64 = 500_000_000;
/// A later board is given up after this many times the steps of the first,
const GROWTH: u64 = 100;
/// but never before this many, as the first may have been very quick.
const LEAST_LIMIT: u64 = 100_000_000;
/// A board gets this many games,
const FIRST_GAMES: u64 = 1_000;
/// and then so many times more while its verdict is unclear.
const MORE_GAMES: u64 = 8;
/// Building and checking a board costs about this many steps for each square and roll,
const STEPS_A_MOVE: u64 = 30;
/// and this many whatever its size.
const STEPS_A_BOARD: u64 = 5_000;

/// By how much a board's worst scenario misses its requirements, as a sum of parts of their bounds.
/// Those that are solved count first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Shortfall {
    solved: f64,
    played: f64,
}

impl Shortfall {
    pub const NONE: Self = Self { solved: 0.0, played: 0.0 };
    pub const UNKNOWN: Self = Self { solved: f64::INFINITY, played: f64::INFINITY };

    pub fn size(self) -> f64 {
        if self.solved > 0.0 { self.solved } else { self.played }
    }
}

/// How a board fares.
#[derive(Clone)]
pub(super) struct Score {
    pub shortfall: Shortfall,
    /// The least room on any requirement.
    pub room: f64,
    /// Those of the first scenario in which a token can reach one, and should not.
    pub traps: Vec<Square>,
    /// Those of the first scenario, if it was solved.
    pub moments: Option<Moments>,
    /// Why the solver gave up on it.
    pub refusal: Option<SolveError>,
    pub steps: u64,
}

/// One scenario of a board against one requirement.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub scenario: String,
    pub condition: Condition,
    pub check: Check,
    pub was_played: bool,
}

/// One scenario, with its requirements split by how their figures are got.
struct Case {
    /// Its place in the grid.
    place: usize,
    label: String,
    rules: Rules,
    solved: Vec<Requirement>,
    played: Vec<Requirement>,
    /// The most steps to solve one board in.
    limit: u64,
    /// Whether a token can reach a trap on the board that is to be changed.
    had_traps: bool,
}

pub(super) struct Judge<'a> {
    design: &'a Design,
    monitor: &'a Monitor,
    request: &'a Request,
    requirements: Requirements,
    /// Those that the first board misses most come first, as they rule out most others.
    cases: Vec<Case>,
}

impl<'a> Judge<'a> {
    /// `grid` has the scenarios on the first board.
    pub fn new(
        design: &'a Design,
        grid: &'a Study,
        monitor: &'a Monitor,
    ) -> Result<Self, LayoutError> {
        let request = grid.request();
        let requirements =
            Requirements::read(&request.requirements, &ScenarioColumns::of(request))?;
        let mut judge = Self { design, monitor, request, requirements, cases: Vec::new() };
        let mut cases = Vec::new();
        for (place, entry) in grid.entries().iter().enumerate() {
            cases.push(judge.case(place, entry.clone())?);
        }
        cases.sort_by(|a, b| a.0.total_cmp(&b.0));
        judge.cases = cases.into_iter().map(|(_, case)| case).collect();
        Ok(judge)
    }

    /// The case, after the least room that the first board has in it.
    fn case(&self, place: usize, mut entry: Entry) -> Result<(f64, Case), LayoutError> {
        let all = &self.requirements.list;
        if let Some(wanted) = all.iter().find(|r| !r.column.has_value_under(entry.setup().rules()))
        {
            let (column, scenario) = (wanted.column.name(), describe(entry.setup()));
            return Err(LayoutError::Refused(format!("{column} has no value for {scenario}")));
        }
        let scenario = Scenario::compile(entry.setup());
        let (solved, played) = all.iter().cloned().partition(|r| r.column.can_be_solved());
        let mut case = Case {
            place,
            label: entry.label().into(),
            rules: given_rules(&entry),
            solved,
            played,
            limit: u64::MAX,
            had_traps: self.design.original.is_some() && !traps(&scenario).is_empty(),
        };
        // A search for a length sets its own limit, from the board that it came from.
        if self.design.is_for_a_length() {
            return Ok((0.0, case));
        }
        if !case.solved.is_empty() {
            match entry.solve(&scenario, case.needs(), MOST_STEPS, self.monitor) {
                (Ok(()), steps) => {
                    case.limit = (GROWTH * steps).max(LEAST_LIMIT);
                    return Ok((least_room(&self.checks(&case.solved, &entry)), case));
                }
                // No number of games could hit a length to within its tolerance.
                (Err(_), _) if self.design.turns.is_some() => return Ok((0.0, case)),
                (Err(_), _) => (case.solved, case.played) = (Vec::new(), all.clone()),
            }
        }
        let checks = self.play(&case, &mut entry, self.simulation(FIRST_GAMES)).unwrap_or_default();
        Ok((least_room(&checks), case))
    }

    pub fn plays_games(&self) -> bool {
        self.cases.iter().any(|case| !case.played.is_empty())
    }

    /// A board is left as soon as it falls further short than `cutoff`, or one scenario takes over
    /// `limit` steps, and its shortfall is then unknown. No game is played on one that fails a
    /// solved requirement.
    pub fn score(&self, board: &Board, cutoff: Shortfall, limit: u64) -> Score {
        let mut score = Score {
            shortfall: Shortfall::UNKNOWN,
            room: f64::INFINITY,
            traps: Vec::new(),
            moments: None,
            refusal: None,
            steps: 0,
        };
        let mut shortfall = Shortfall::NONE;
        let mut entries = Vec::new();
        for case in &self.cases {
            let Some(entry) = self.solve(case, board, limit, &mut score) else { return score };
            let checks = self.checks(&case.solved, &entry);
            score.room = score.room.min(least_room(&checks));
            shortfall.solved = shortfall.solved.max(checks.iter().map(Check::shortfall).sum());
            if shortfall > cutoff {
                return score;
            }
            entries.push(entry);
        }
        let is_worth_playing = shortfall == Shortfall::NONE;
        for (case, mut entry) in self.cases.iter().zip(entries) {
            if !is_worth_playing || case.played.is_empty() {
                continue;
            }
            let Some(checks) = self.play_until_clear(case, &mut entry, &mut score.steps) else {
                return score;
            };
            score.room = score.room.min(least_room(&checks));
            shortfall.played = shortfall.played.max(checks.iter().map(Check::shortfall).sum());
            if shortfall > cutoff {
                return score;
            }
        }
        Score { shortfall, ..score }
    }

    /// The board in one scenario, solved as far as the case needs. If there is none, `score` says
    /// why.
    fn solve(&self, case: &Case, board: &Board, limit: u64, score: &mut Score) -> Option<Entry> {
        let Ok(scenario) = Scenario::new(board.clone(), case.rules.clone()) else {
            // Best play is refused where a token is not sure to finish.
            score.traps = vec![board.size() - 1];
            score.steps += STEPS_A_BOARD;
            return None;
        };
        score.steps += steps_to_build(board.size(), scenario.rules());
        if !case.had_traps {
            score.traps = traps(&scenario);
            if !score.traps.is_empty() {
                return None;
            }
        }
        let mut entry = Entry::new(scenario.setup().clone(), self.request);
        if case.solved.is_empty() {
            return Some(entry);
        }
        let (outcome, steps) =
            entry.solve(&scenario, case.needs(), limit.min(case.limit), self.monitor);
        score.steps = score.steps.saturating_add(steps);
        if let Err(refusal) = outcome {
            score.refusal = Some(refusal);
            return None;
        }
        if case.place == 0 {
            score.moments =
                entry.exact(Measure::Turns).zip(entry.exact(Measure::TurnsSd)).map(Into::into);
        }
        Some(entry)
    }

    fn checks(&self, wanted: &[Requirement], entry: &Entry) -> Vec<Check> {
        wanted.iter().map(|requirement| self.requirements.check(requirement, entry)).collect()
    }

    fn simulation(&self, games: u64) -> Simulation {
        Simulation::new(games.min(self.design.games)).seed(self.design.seed).threads(1)
    }

    /// None after a cancel.
    fn play(&self, case: &Case, entry: &mut Entry, simulation: Simulation) -> Option<Vec<Check>> {
        let detail = case.played.iter().any(|wanted| wanted.column.need() == Need::Detail);
        let landings = case.played.iter().any(|wanted| wanted.column.needs_landings());
        let simulation = simulation.detail(detail).landings(landings);
        play(std::slice::from_mut(entry), &simulation, self.monitor, |_| ()).ok()?;
        Some(self.checks(&case.played, entry))
    }

    fn play_until_clear(
        &self,
        case: &Case,
        entry: &mut Entry,
        steps: &mut u64,
    ) -> Option<Vec<Check>> {
        let mut games = FIRST_GAMES;
        loop {
            let checks = self.play(case, entry, self.simulation(games))?;
            *steps = steps.saturating_add(entry.steps_played());
            let verdict = checks.iter().map(|check| check.verdict).min();
            if verdict != Some(Verdict::Unclear) || games >= self.design.games {
                return Some(checks);
            }
            games *= MORE_GAMES;
        }
    }

    /// Finds all of a board's figures, and gives the steps that they took. The games are not those
    /// that it was chosen by, whose luck was in its favour. After a cancel it gets no findings.
    pub fn confirm(&self, contender: &mut Contender) -> u64 {
        let Design { games, seed, threads, .. } = *self.design;
        let simulation = Simulation::new(games).seed(seed.wrapping_add(1)).threads(threads);
        let mut cases: Vec<&Case> = self.cases.iter().collect();
        cases.sort_by_key(|case| case.place);
        let mut score = Score { steps: 0, ..contender.score.clone() };
        let (mut shortfall, mut findings) = (Shortfall::NONE, Vec::new());
        for case in cases {
            let Some(mut entry) = self.solve(case, &contender.board, u64::MAX, &mut score) else {
                return score.steps;
            };
            let solved = self.checks(&case.solved, &entry);
            let mut played = Vec::new();
            if !case.played.is_empty() {
                let Some(checks) = self.play(case, &mut entry, simulation.clone()) else {
                    return score.steps;
                };
                score.steps = score.steps.saturating_add(entry.steps_played());
                played = checks;
            }
            shortfall.solved = shortfall.solved.max(solved.iter().map(Check::shortfall).sum());
            shortfall.played = shortfall.played.max(played.iter().map(Check::shortfall).sum());
            findings.extend(case.findings(&case.solved, solved, false));
            findings.extend(case.findings(&case.played, played, true));
        }
        (contender.score.shortfall, contender.findings) = (shortfall, findings);
        score.steps
    }
}

impl Case {
    fn needs(&self) -> Needs {
        let mut needs = Needs::default();
        self.solved.iter().for_each(|wanted| needs.add(wanted.column.need()));
        needs
    }

    fn findings(
        &self,
        wanted: &[Requirement],
        checks: Vec<Check>,
        was_played: bool,
    ) -> Vec<Finding> {
        let finding = |(wanted, check): (&Requirement, Check)| Finding {
            scenario: self.label.clone(),
            condition: wanted.condition.clone(),
            check,
            was_played,
        };
        wanted.iter().zip(checks).map(finding).collect()
    }
}

/// A board that may be the best of a search.
pub(super) struct Contender {
    pub board: Board,
    /// What was done to the board that was to be changed.
    pub moves: Vec<Moved>,
    pub score: Score,
    /// Empty until it is confirmed.
    pub findings: Vec<Finding>,
}

impl Contender {
    /// One that seems to meet everything is confirmed at once, which takes the steps that are
    /// returned.
    pub fn new(judge: &Judge, board: Board, moves: Vec<Moved>, score: Score) -> (Self, u64) {
        let mut contender = Self { board, moves, score, findings: Vec::new() };
        let mut steps = 0;
        if contender.score.shortfall == Shortfall::NONE {
            contender.score.shortfall = Shortfall::UNKNOWN;
            steps = judge.confirm(&mut contender);
        }
        (contender, steps)
    }

    pub fn meets(&self) -> bool {
        self.score.shortfall == Shortfall::NONE
    }
}

pub(super) fn shortfall_of(leader: &Option<Contender>) -> Shortfall {
    leader.as_ref().map_or(Shortfall::UNKNOWN, |leader| leader.score.shortfall)
}

pub(super) fn steps_to_build(size: Square, rules: &Rules) -> u64 {
    STEPS_A_BOARD + STEPS_A_MOVE * u64::from(size) * rules.dice.faces().len() as u64
}

fn least_room(checks: &[Check]) -> f64 {
    checks.iter().map(|check| check.room).fold(f64::INFINITY, f64::min)
}

/// A rule that has no effect on one board may have one on the next.
pub(super) fn given_rules(entry: &Entry) -> Rules {
    let mut rules = entry.setup().rules().clone();
    for reset in entry.setup().resets() {
        _ = rules.set(reset.rule, &reset.value);
    }
    rules
}

/// If a token can reach a trap, all the traps that it could rest on. Those out of reach count too,
/// or clearing the first wall of snakes would look like a step back.
fn traps(scenario: &Scenario) -> Vec<Square> {
    // A square may be a trap only once the shields are spent.
    if scenario.rules().shields.iter().any(|&shields| shields > 0) {
        return exact::check(scenario).traps;
    }
    let (board, starts) = (scenario.board(), scenario.rules().starting_squares());
    let can_rest = |square: &Square| board.jump_from(*square).is_none() || starts.contains(square);
    let traps: Vec<Square> =
        (0..=board.size()).filter(|&s| scenario.is_trap(s)).filter(can_rest).collect();
    if traps.is_empty() || exact::check(scenario).traps.is_empty() { Vec::new() } else { traps }
}
