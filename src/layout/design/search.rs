//! A walk from board to board, one jump at a time.
//!
//! Each round removes some jumps in turn, forecasts every other place for them, and puts the most
//! promising boards to the solver. The walk goes on from the best of these even if it is worse
//! than the last, and never returns to a board, so it keeps meeting new ones near the target.
//! Requirements have no forecast, so for them each round tries more random changes.
//! How much a round does never depends on the threads.

use std::collections::HashSet;

use ladders_engine::board::{Board, Jump};
use ladders_engine::progress::Monitor;
use rayon::prelude::*;

use super::candidates::{Candidate, MOST_CANDIDATES, RemovedJump};
use super::forecast::Forecast;
use super::judge::{Judge, Leader, Shortfall};
use super::lone::Lone;
use super::random::{self, MaxLengths, Randomizer};
use super::trial::{Figures, Trial};
use super::{Closest, Design, Designed, Ending, Moved, OnCloser};
use crate::layout::LayoutError;
use crate::layout::solving::count_steps;

/// The default budget: this many steps, or this many boards like the first if that is more.
const BUDGET: u64 = 30_000_000_000;
const BUDGET_IN_BOARDS: u64 = 200;
/// The jumps that a round removes.
const JUMPS_A_ROUND: usize = 8;
/// The candidates that a round solves, whatever their forecast.
const FEWEST_SOLVED: usize = 2;
/// The random changes of a round whose candidates are not getting closer, or that has none.
const RANDOM_SWAPS: (usize, usize) = (2, 8);
/// Those of any round where there are requirements.
const SWAPS_FOR_REQUIREMENTS: usize = 16;
/// A walk gives way to a new one after this many rounds, and one for each jump, without a gain.
const PATIENCE: usize = 40;
/// A board that takes this many times the steps of the one that it came from is given up.
const GROWTH: u64 = 200;
/// The search ends when this many walks in a row have met no new board,
const FRUITLESS_WALKS: u32 = 100;
/// or when the solver has refused the first board of this many, and solved none.
const REFUSED_WALKS: u32 = 3;

struct Search<'a> {
    design: &'a Design,
    /// None where a length is all that is asked, and `closest` is kept in place of `leader`.
    judge: Option<&'a Judge<'a>>,
    leader: Leader,
    monitor: &'a Monitor,
    on_closer: OnCloser<'a>,
    randomizer: Randomizer<'a>,
    forecast: Forecast,
    tried: HashSet<u64>,
    closest: Option<Closest>,
    steps: u64,
    budget: u64,
}

pub(super) fn run(
    design: &Design,
    judge: Option<&Judge>,
    monitor: &Monitor,
    on_closer: OnCloser,
) -> Result<Designed, LayoutError> {
    let mut search = Search {
        design,
        judge,
        leader: Leader::none(),
        monitor,
        on_closer,
        randomizer: Randomizer::new(design),
        forecast: Forecast::default(),
        tried: HashSet::new(),
        closest: None,
        steps: 0,
        budget: design.budget.unwrap_or(BUDGET),
    };
    let (mut fruitless, mut refused) = (0, 0);
    let ending = loop {
        let tried = search.tried.len();
        let first = search.first_board(refused).ok_or_else(|| {
            let advice = "ask for fewer jumps, a larger --size or fewer --columns";
            LayoutError::Impossible(format!(
                "no printable places were found for the jumps; {advice}"
            ))
        })?;
        let first = Trial::new(design, first, u64::MAX, monitor).judged(judge, Shortfall::UNKNOWN);
        search.record(&first);
        match first.refusal().filter(|_| search.closest.is_none() && !monitor.is_cancelled()) {
            Some(refusal) if refused + 1 == REFUSED_WALKS => {
                return Err(LayoutError::Unsolvable(refusal));
            }
            Some(_) => refused += 1,
            None => search.walk(first),
        }
        fruitless = if search.tried.len() == tried { fruitless + 1 } else { 0 };
        let is_exhausted = fruitless == FRUITLESS_WALKS || design.jumps.count() == 0;
        if let Some(ending) = search.ending().or(is_exhausted.then_some(Ending::Exhausted)) {
            break ending;
        }
    };
    let boards = search.tried.len() as u64;
    let closest = judge.map_or(search.closest, |judge| search.leader.into_closest(judge));
    Ok(Designed::new(ending, closest, boards, search.steps))
}

impl Search<'_> {
    fn ending(&self) -> Option<Ending> {
        let is_close = self.closest.as_ref().is_some_and(|c| c.miss <= self.design.allowed_miss());
        if self.judge.map_or(is_close, |_| self.leader.meets()) {
            Some(Ending::Found)
        } else if self.monitor.is_cancelled() {
            Some(Ending::Cancelled)
        } else {
            (self.steps >= self.budget).then_some(Ending::Spent)
        }
    }

    fn record(&mut self, trial: &Trial) {
        self.tried.insert(random::key(&trial.board));
        self.steps = self.steps.saturating_add(trial.steps);
        if let Some(new) = trial.closest() {
            if self.closest.is_none() && self.design.budget.is_none() {
                self.budget = self.budget.max(trial.steps * BUDGET_IN_BOARDS);
            }
            if self.closest.as_ref().is_none_or(|closest| new.miss < closest.miss) {
                self.judge.is_none().then(|| (self.on_closer)(new.miss));
                self.closest = Some(new);
            }
        }
        if let Some(judge) = self.judge.filter(|_| trial.shortfall < self.leader.shortfall()) {
            if self.design.budget.is_none() && self.leader.shortfall() == Shortfall::UNKNOWN {
                self.budget = self.budget.max(trial.steps.saturating_mul(BUDGET_IN_BOARDS));
            }
            let steps = self.leader.offer(judge, &trial.board, &[], trial.shortfall);
            self.steps = self.steps.saturating_add(steps);
            (self.on_closer)(self.leader.shortfall().size());
        }
        self.monitor.set(self.steps, self.budget);
    }

    /// A walk moves one jump a round, so a board with many is first drawn to about the right
    /// length, by shortening all its snakes or all its ladders. So is one after a refusal.
    fn first_board(&mut self, refusals: u32) -> Option<Board> {
        let design = self.design;
        let mut longest = MaxLengths::usual(design);
        longest.snakes >>= 2 * refusals;
        let mut best = (f64::INFINITY, self.randomizer.board(longest)?);
        let players = f64::from(design.rules.players);
        // With no length to aim at, a roll for every three squares is that of printed boards.
        let wanted = design.turns.map_or(f64::from(design.size) / 3.0, |turns| turns / players);
        let mut board = best.1.clone();
        for _ in 0..2 * (design.jumps.count() / 16 + 1).ilog2() {
            let (lone, steps) =
                count_steps(self.monitor, u64::MAX, |work| Lone::new(design, board.clone(), work));
            self.steps += steps;
            let rolls = lone.map_or(f64::INFINITY, |lone| lone.moments()[0]);
            let ratio = (rolls / wanted).max(wanted / rolls);
            if ratio < best.0 {
                best = (ratio, board);
            }
            let too_long = if rolls > wanted { &mut longest.snakes } else { &mut longest.ladders };
            if ratio < 1.5 || *too_long <= 1 || self.monitor.is_cancelled() {
                break;
            }
            *too_long /= 2;
            board = self.randomizer.board(longest)?;
        }
        Some(best.1)
    }

    fn walk(&mut self, mut current: Trial) {
        let (mut best, mut stale, mut last_placed) = (current.score(), 0, None);
        while self.ending().is_none() && stale < PATIENCE + current.board.jumps().len() {
            let promising = self.promising(&current, stale, last_placed);
            let swaps = self.with_random_swaps(promising.clone(), &current, stale);
            let (design, monitor) = (self.design, self.monitor);
            let limit = current.confirmed().map_or(u64::MAX, |_| current.steps * GROWTH);
            let wanted = swaps.into_par_iter().filter(|_| !monitor.is_cancelled());
            // With no forecast to lead it back, the walk takes no step that is worse.
            let only_climbs = design.turns.is_none() && current.traps.is_empty();
            let cutoff = if only_climbs { current.shortfall } else { Shortfall::UNKNOWN };
            let solve = |swap: Moved| {
                let trial = Trial::new(design, swap.apply(&current.board), limit, monitor);
                (trial.judged(self.judge, cutoff), swap)
            };
            let trials: Vec<(Trial, Moved)> = wanted.map(solve).collect();
            for (trial, swap) in &trials {
                self.record(trial);
                if let Some((known, new)) = current.figures().zip(trial.figures())
                    && current.confirmed().and(trial.confirmed()).is_some()
                {
                    if promising.contains(swap) {
                        self.forecast.judge(known, new, swap.distance(design.size));
                    }
                    self.forecast.learn(known, new);
                }
            }
            let Some((next, swap)) = trials.into_iter().min_by(|a, b| a.0.rank(&b.0)) else {
                return;
            };
            stale += 1;
            if next.score() < best {
                (best, stale) = (next.score(), 0);
            }
            if next.traps.len() <= current.traps.len()
                && next.refusal().is_none()
                && next.shortfall <= cutoff
            {
                (current, last_placed) = (next, Some(swap.new));
            }
        }
    }

    /// The candidates that are worth solving.
    fn promising(
        &mut self,
        current: &Trial,
        stale: usize,
        last_placed: Option<Jump>,
    ) -> Vec<Moved> {
        let candidates =
            current.figures().map(|known| self.candidates(&current.board, known, last_placed));
        // While the forecast cannot tell candidates apart, each is as likely to hit as the first.
        let candidates =
            candidates.into_iter().flatten().take((FEWEST_SOLVED + stale).min(MOST_CANDIDATES));
        let chosen = candidates.enumerate().filter(|(place, candidate)| {
            *place < FEWEST_SOLVED || candidate.miss < candidate.error
        });
        chosen.map(|(_, candidate)| candidate.swap).collect()
    }

    /// The changes to solve in one round, each of which gives an untried board.
    fn with_random_swaps(
        &mut self,
        mut swaps: Vec<Moved>,
        current: &Trial,
        stale: usize,
    ) -> Vec<Moved> {
        let random = match self.judge {
            Some(_) => SWAPS_FOR_REQUIREMENTS,
            None if swaps.is_empty() => RANDOM_SWAPS.1,
            None => RANDOM_SWAPS.0.min(stale / 2),
        };
        swaps.extend(
            (0..random).filter_map(|_| self.randomizer.swap(&current.board, &current.traps)),
        );
        let key = random::key(&current.board);
        swaps.retain(|swap| self.tried.insert(swap.key_after(key)));
        swaps
    }

    /// The best first.
    fn candidates(
        &mut self,
        board: &Board,
        known: Figures,
        last_placed: Option<Jump>,
    ) -> Vec<Candidate> {
        let design = self.design;
        // The places for the jump that moved last were tried a round ago.
        let mut jumps = board.jumps().to_vec();
        jumps.retain(|&jump| Some(jump) != last_placed || board.jumps().len() == 1);
        let jumps = self.randomizer.some_of(jumps, JUMPS_A_ROUND).into_iter();
        let removed: Vec<RemovedJump> =
            jumps.map(|old| RemovedJump::new(design, board, old, &mut self.randomizer)).collect();

        let forecast = &self.forecast;
        let of_one = |removed: &RemovedJump| {
            count_steps(self.monitor, u64::MAX, |work| {
                removed.candidates(design, board, forecast, known, &self.tried, work)
            })
        };
        let (candidates, steps): (Vec<_>, Vec<u64>) = removed.par_iter().map(of_one).unzip();
        self.steps = self.steps.saturating_add(steps.iter().sum());
        let mut candidates: Vec<Candidate> = candidates.into_iter().flatten().flatten().collect();
        candidates.sort_by(|a, b| a.rank().total_cmp(&b.rank()));
        candidates
    }
}
