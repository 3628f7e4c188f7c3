//! A board against every requirement in every scenario.

use ladders_engine::board::{Board, Square};
use ladders_engine::progress::Monitor;
use ladders_engine::rules::Rules;
use ladders_engine::scenario::Scenario;
use ladders_engine::simulate::Simulation;

use super::trial::traps;
use super::{Closest, Design, Finding, Moved};
use crate::analysis::{Entry, Measure, Request, Study};
use crate::layout::LayoutError;
use crate::layout::gauge::{Gauge, Method, Reading};
use crate::output::requirements::{Assessment, Check};

/// A scenario whose first board takes more steps than this to solve is simulated.
const MOST_STEPS: u64 = 500_000_000;
/// A later board is given up after this many times those steps, or after the second figure.
const GROWTH: (u64, u64) = (100, 100_000_000);
/// A board gets this many games, and then so many times more while its verdict is in doubt.
const FIRST_GAMES: (u64, u64) = (1_000, 8);
/// A failure misses by at least the first, on the bound of `<` too, and an empty cell by the second.
const MISSES: (f64, f64) = (1e-12, 1e9);

/// By how much a board's worst scenario misses the requirements that are solved, and then those
/// that are played. Each is a sum of parts of their bounds.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Shortfall(f64, f64);

impl Shortfall {
    pub const NONE: Self = Self(0.0, 0.0);
    pub const UNKNOWN: Self = Self(f64::INFINITY, f64::INFINITY);

    pub fn size(self) -> f64 {
        if self.0 > 0.0 { self.0 } else { self.1 }
    }
}

pub(super) struct Verdict {
    pub shortfall: Shortfall,
    /// The least room on any requirement.
    pub room: f64,
    /// Those of the first scenario in which a token can reach one, and should not.
    pub traps: Vec<Square>,
    pub steps: u64,
}

/// One scenario, with its requirements split by how they are got.
struct Case {
    place: usize,
    label: String,
    rules: Rules,
    solved: Option<Gauge>,
    played: Option<Gauge>,
    limit: u64,
    /// Whether a token can reach a trap on the board that is to be changed.
    had_traps: bool,
}

pub(super) struct Judge<'a> {
    design: &'a Design,
    monitor: &'a Monitor,
    /// Those that the first board misses most come first, as they rule out most others.
    cases: Vec<Case>,
}

impl<'a> Judge<'a> {
    /// `grid` has the scenarios on the first board.
    pub fn new(
        design: &'a Design,
        grid: &Study,
        monitor: &'a Monitor,
    ) -> Result<Self, LayoutError> {
        let mut judge = Self { design, monitor, cases: Vec::new() };
        let cases = grid.entries().iter().enumerate();
        let cases = cases.map(|(place, entry)| judge.case(place, entry, grid.request()));
        let mut cases: Vec<(f64, Case)> = cases.collect::<Result<_, _>>()?;
        cases.sort_by(|a, b| a.0.total_cmp(&b.0));
        judge.cases = cases.into_iter().map(|(_, case)| case).collect();
        Ok(judge)
    }

    /// The case, after the least room that the first board has in it.
    fn case(
        &self,
        place: usize,
        entry: &Entry,
        asked: &Request,
    ) -> Result<(f64, Case), LayoutError> {
        let (board, rules) = (entry.setup().board(), super::given_rules(entry));
        let gauge = Gauge::new(asked, board, &rules, Method::DetailedGames)?;
        let study = gauge.clone().requiring(self.design.requirements()).study(board)?;
        let assessment = Assessment::of(&study)?;
        let split = |least: Method| -> Result<[Option<Gauge>; 2], LayoutError> {
            let mut methods = Vec::new();
            for requirement in assessment.requirements() {
                let method = Method::filling(requirement.column(), &study, least)?;
                methods.push((method, requirement.to_string()));
            }
            Ok([false, true].map(|plays| {
                let chosen = methods.iter().filter(|(method, _)| method.plays() == plays).cloned();
                let (methods, requirements): (Vec<_>, _) = chosen.unzip();
                Some(gauge.clone().by(methods.into_iter().max()?).requiring(requirements))
            }))
        };
        let read = |gauge: &Gauge| gauge.read(board, MOST_STEPS, &self.games(1_000), self.monitor);
        let [mut solved, mut played] = split(Method::Means)?;
        let mut first = solved.as_ref().map(read);
        if first.take_if(|reading| reading.study.is_none()).is_some() {
            [solved, played] = split(Method::Games)?;
        }
        let limit = first.as_ref().map_or(0, |first| (GROWTH.0 * first.steps).max(GROWTH.1));
        let first = first.or_else(|| played.as_ref().map(read));
        let had_traps =
            self.design.original.is_some() && !traps(&Scenario::compile(entry.setup())).is_empty();
        let label = entry.label().into();
        let case = Case { place, label, rules, solved, played, limit, had_traps };
        Ok((first.map_or(0.0, |first| Score::of(&first).room), case))
    }

    fn games(&self, games: u64) -> Simulation {
        Simulation::new(games.min(self.design.games)).seed(self.design.seed).threads(1)
    }

    /// A board is left as soon as it falls further short than `cutoff`, and its shortfall is then
    /// unknown. No game is played on one that fails a solved requirement.
    pub fn verdict(&self, board: &Board, cutoff: Shortfall) -> Verdict {
        let shortfall = Shortfall::UNKNOWN;
        let mut verdict = Verdict { shortfall, room: f64::INFINITY, traps: Vec::new(), steps: 0 };
        verdict.shortfall = self.shortfall(board, cutoff, &mut verdict).unwrap_or(shortfall);
        verdict
    }

    fn shortfall(
        &self,
        board: &Board,
        cutoff: Shortfall,
        verdict: &mut Verdict,
    ) -> Option<Shortfall> {
        let mut shortfall = Shortfall::NONE;
        for case in &self.cases {
            let Some(gauge) = &case.solved else { continue };
            let score = Score::of(&gauge.read(board, case.limit, &self.games(1), self.monitor));
            verdict.steps += score.steps;
            verdict.room = verdict.room.min(score.room);
            shortfall.0 = shortfall.0.max(score.miss);
            (shortfall <= cutoff).then_some(())?;
        }
        for case in self.cases.iter().filter(|case| !case.had_traps) {
            verdict.traps = traps(&Scenario::new(board.clone(), case.rules.clone()).ok()?);
            verdict.traps.is_empty().then_some(())?;
        }
        let is_worth_playing = shortfall == Shortfall::NONE;
        for gauge in self.cases.iter().filter(|_| is_worth_playing).flat_map(|case| &case.played) {
            let score = self.play(gauge, board, &mut verdict.steps);
            verdict.room = verdict.room.min(score.room);
            shortfall.1 = shortfall.1.max(score.miss);
            (shortfall <= cutoff).then_some(())?;
        }
        shortfall.size().is_finite().then_some(shortfall)
    }

    fn play(&self, gauge: &Gauge, board: &Board, steps: &mut u64) -> Score {
        let mut games = FIRST_GAMES.0;
        loop {
            let score = Score::of(&gauge.read(board, 0, &self.games(games), self.monitor));
            *steps = steps.saturating_add(score.steps);
            if score.is_clear || games >= self.design.games {
                return score;
            }
            games *= FIRST_GAMES.1;
        }
    }

    /// All of a board's figures, and the steps that they took. The games are not those that it
    /// was chosen by, whose luck was in its favour.
    pub fn confirm(&self, board: &Board, moves: &[Moved]) -> (Option<(Shortfall, Closest)>, u64) {
        let Design { games, seed, threads, .. } = *self.design;
        let simulation = Simulation::new(games).seed(seed.wrapping_add(1)).threads(threads);
        let mut cases: Vec<&Case> = self.cases.iter().collect();
        cases.sort_by_key(|case| case.place);
        let (mut shortfall, mut steps) = (Shortfall::NONE, 0_u64);
        let (mut findings, mut moments) = (Vec::new(), None);
        for case in cases {
            for gauge in case.solved.iter().chain(&case.played) {
                let reading = gauge.read(board, case.limit, &simulation, self.monitor);
                steps = steps.saturating_add(reading.steps);
                let part = if gauge.method.plays() { &mut shortfall.1 } else { &mut shortfall.0 };
                *part = part.max(Score::of(&reading).miss);
                let Some(study) = reading.study else { return (None, steps) };
                let entry = &study.entries()[0];
                moments.get_or_insert([entry.value(Measure::Turns), entry.turns_sd()]);
                findings.extend(Assessment::of(&study).iter().flat_map(|a| case.findings(a)));
            }
        }
        let [turns_mean, turns_sd] = moments.unwrap_or_default().map(|x| x.unwrap_or(f64::NAN));
        let (board, miss, moves) = (board.clone(), shortfall.size(), moves.to_vec());
        (Some((shortfall, Closest { board, turns_mean, turns_sd, miss, findings, moves })), steps)
    }
}

impl Case {
    fn findings(&self, assessment: &Assessment) -> Vec<Finding> {
        let finding = |check: Check| Finding {
            scenario: self.label.clone(),
            requirement: check.requirement.clone(),
            value: check.value.clone(),
            holds: check.holds,
            is_in_doubt: assessment.doubt(&check).is_some(),
            games: assessment.study().plan().map(|plan| plan.games),
        };
        assessment.checks(0).map(finding).collect()
    }
}

/// How one reading fares. A value counts as the worse end of an interval that holds the bound.
struct Score {
    miss: f64,
    room: f64,
    /// Whether more games are unlikely to change the verdict.
    is_clear: bool,
    steps: u64,
}

impl Score {
    fn of(reading: &Reading) -> Self {
        let mut score =
            Self { miss: 0.0, room: f64::INFINITY, is_clear: true, steps: reading.steps };
        let Some(assessment) = reading.study.as_ref().and_then(|study| Assessment::of(study).ok())
        else {
            return Self { miss: f64::INFINITY, room: f64::NEG_INFINITY, ..score };
        };
        let mut clearly_fails = false;
        for check in assessment.checks(0) {
            let doubt = assessment.doubt(&check);
            let ends = doubt.iter().flat_map(|interval| [interval.low, interval.high]);
            let rooms = ends.map(|end| check.requirement.room(&end.into()));
            let room = rooms.fold(check.requirement.room(check.value), f64::min);
            score.room = score.room.min(room);
            if !check.holds || doubt.is_some() {
                score.miss += (-room).clamp(MISSES.0, MISSES.1);
            }
            score.is_clear &= doubt.is_none();
            clearly_fails |= !check.holds && doubt.is_none();
        }
        Self { is_clear: score.is_clear || clearly_fails, ..score }
    }
}

/// The best board that a search has met.
pub(super) struct Leader {
    shortfall: Shortfall,
    board: Option<(Board, Vec<Moved>)>,
    /// Its figures, if they were confirmed.
    confirmed: Option<Closest>,
}

impl Leader {
    pub fn none() -> Self {
        Self { shortfall: Shortfall::UNKNOWN, board: None, confirmed: None }
    }

    pub fn shortfall(&self) -> Shortfall {
        self.shortfall
    }

    pub fn meets(&self) -> bool {
        self.shortfall == Shortfall::NONE
    }

    /// Takes a board that is better. One that seems to meet everything is confirmed first, which
    /// takes the steps that are returned.
    pub fn offer(
        &mut self,
        judge: &Judge,
        board: &Board,
        moves: &[Moved],
        seems: Shortfall,
    ) -> u64 {
        let (confirmed, steps) = match seems {
            Shortfall::NONE if !self.meets() => judge.confirm(board, moves),
            _ => (None, 0),
        };
        let unconfirmed = if seems == Shortfall::NONE { Shortfall::UNKNOWN } else { seems };
        let (shortfall, confirmed) = confirmed.map_or((unconfirmed, None), |(s, c)| (s, Some(c)));
        if shortfall < self.shortfall {
            *self = Self { shortfall, board: Some((board.clone(), moves.to_vec())), confirmed };
        }
        steps
    }

    /// After a cancel the board has no figures, unless it had them already.
    pub fn into_closest(self, judge: &Judge) -> Option<Closest> {
        let (board, moves) = self.board?;
        let confirmed = self.confirmed.or_else(|| Some(judge.confirm(&board, &moves).0?.1));
        let (turns_mean, turns_sd, miss) = (f64::NAN, f64::NAN, self.shortfall.size());
        confirmed.or(Some(Closest {
            board,
            turns_mean,
            turns_sd,
            miss,
            findings: Vec::new(),
            moves,
        }))
    }
}
