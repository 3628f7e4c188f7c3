//! A walk from board to board, one jump at a time.
//!
//! Each round removes some jumps in turn, forecasts every other place for them, and puts the most
//! promising boards to the solver. The walk goes on from the best of these even if it is worse
//! than the last, and never returns to a board, so it keeps meeting new ones near the target.
//! Requirements have no forecast, so for them each round tries more random changes.
//! How much a round does never depends on the threads.

use std::cmp::Ordering;
use std::collections::HashSet;

use ladders_engine::board::{Board, Jump};
use ladders_engine::markov::Work;
use ladders_engine::progress::{Monitor, Reporting};
use rayon::prelude::*;

use super::brief::{Design, Moments};
use super::forecast::{Candidate, Forecast, Lengths, MOST_CANDIDATES, RemovedJump};
use super::judge::{Contender, Judge, Score, Shortfall, shortfall_of, steps_to_build};
use super::outcome::{Ending, OnCloser, Outcome, off_by};
use super::places::{self, Moved};
use super::random::{MaxLengths, Randomizer};
use crate::analysis::count_steps;
use crate::layout::error::LayoutError;

/// The default budget: this many steps, or this many boards like the first if that is more.
const BUDGET: u64 = 30_000_000_000;
const BUDGET_IN_BOARDS: u64 = 200;
/// The jumps that a round removes.
const JUMPS_A_ROUND: usize = 8;
/// The candidates that a round solves, whatever their forecast.
const FEWEST_SOLVED: usize = 2;
/// The most random changes of a round whose candidates are not getting closer.
const SWAPS_WHEN_STALE: usize = 2;
/// Those of a round that has no candidates.
const SWAPS_WITHOUT_CANDIDATES: usize = 8;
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
/// Following a game can take as long as the game does. So where a lone token takes this many times
/// the wanted turns and the squares,
const FAR_TOO_LONG: f64 = 100.0;
/// the solver gets only this many times the work so far.
const BRIEF_TRY: u64 = 10;

/// One board of a walk, with its figures.
struct Trial {
    board: Board,
    score: Score,
    /// What the walk steers by: the solver's figures, or a guess for a board that is far too long.
    /// There are none where no length is asked for.
    lengths: Option<Lengths>,
    /// How many turns those are off.
    miss: f64,
}

impl Trial {
    fn is_solved(&self) -> bool {
        self.score.moments.is_some()
    }

    /// Whether the solver gave up on it, and left nothing to steer by.
    fn was_refused(&self) -> bool {
        self.score.refusal.is_some() && self.lengths.is_none()
    }

    /// Lower is better: fewer traps first, then a smaller shortfall, then a smaller miss.
    fn rank(&self) -> (usize, Shortfall, f64) {
        (self.score.traps.len(), self.score.shortfall, self.miss)
    }
}

struct Search<'a> {
    design: &'a Design,
    judge: &'a Judge<'a>,
    monitor: &'a Monitor,
    on_closer: OnCloser<'a>,
    randomizer: Randomizer<'a>,
    forecast: Forecast,
    tried: HashSet<u64>,
    leader: Option<Contender>,
    steps: u64,
    budget: u64,
}

pub(super) fn run(
    design: &Design,
    judge: &Judge,
    monitor: &Monitor,
    on_closer: OnCloser,
) -> Result<Outcome, LayoutError> {
    let mut search = Search {
        design,
        judge,
        monitor,
        on_closer,
        randomizer: Randomizer::new(design),
        forecast: Forecast::default(),
        tried: HashSet::new(),
        leader: None,
        steps: 0,
        budget: design.budget.unwrap_or(BUDGET),
    };
    let (mut fruitless, mut refused) = (0, 0);
    loop {
        let tried = search.tried.len();
        let Some(first) = search.first_board(refused) else {
            return Err(LayoutError::refused(
                "no printable places were found for the jumps; ask for fewer jumps, a larger \
                 --size or fewer --columns",
            ));
        };
        let first = search.try_board(first, Shortfall::UNKNOWN, u64::MAX);
        search.record(&first);
        let needs_the_solver = design.turns.is_some() && search.leader.is_none();
        match &first.score.refusal {
            Some(refusal) if first.was_refused() && needs_the_solver && !monitor.is_cancelled() => {
                refused += 1;
                if refused == REFUSED_WALKS {
                    return Err(LayoutError::unsolvable(refusal));
                }
            }
            _ => search.walk(first),
        }
        fruitless = if search.tried.len() == tried { fruitless + 1 } else { 0 };
        if search.is_over() || fruitless == FRUITLESS_WALKS || design.jumps.count() == 0 {
            break;
        }
    }
    let ending = if monitor.is_cancelled() {
        Ending::Cancelled
    } else if search.steps >= search.budget {
        Ending::Spent
    } else {
        Ending::Exhausted
    };
    let (boards, steps) = (search.tried.len() as u64, search.steps);
    Ok(Outcome { leader: search.leader, ending, boards, steps, tried_every_single: true })
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        self.leader.as_ref().is_some_and(Contender::meets)
            || self.monitor.is_cancelled()
            || self.steps >= self.budget
    }

    fn try_board(&self, board: Board, cutoff: Shortfall, mut limit: u64) -> Trial {
        let design = self.design;
        let (mut lone, mut lone_steps): (Option<Moments>, u64) = (None, 0);
        let mut guess = None;
        if let Some(turns) = design.turns {
            let solve =
                |work: &mut Work<'_>| Some(design.lone_token(board.clone(), work)?.moments());
            (lone, lone_steps) = count_steps(self.monitor, limit, solve);
            guess = lone.filter(|[rolls, _]| *rolls > FAR_TOO_LONG * turns.max(design.size.into()));
        }
        if guess.is_some() {
            limit =
                limit.min(BRIEF_TRY * (steps_to_build(design.size, &design.rules) + lone_steps));
        }
        let mut score = self.judge.score(&board, cutoff, limit);
        score.steps = score.steps.saturating_add(lone_steps);
        let game = score.moments.or(guess).filter(|_| score.traps.is_empty());
        let miss = game.map_or(f64::INFINITY, |game| design.miss(game));
        let lengths = game.zip(lone).map(|(game, lone)| Lengths { game, lone });
        Trial { board, score, lengths, miss }
    }

    fn record(&mut self, trial: &Trial) {
        self.tried.insert(places::key(&trial.board));
        self.steps = self.steps.saturating_add(trial.score.steps);
        if trial.score.shortfall < shortfall_of(&self.leader) {
            if self.leader.is_none() && self.design.budget.is_none() {
                self.budget = self.budget.max(trial.score.steps.saturating_mul(BUDGET_IN_BOARDS));
            }
            let (rival, steps) =
                Contender::new(self.judge, trial.board.clone(), Vec::new(), trial.score.clone());
            self.steps = self.steps.saturating_add(steps);
            if rival.score.shortfall < shortfall_of(&self.leader) {
                (self.on_closer)(off_by(self.design, &rival));
                self.leader = Some(rival);
            }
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
                count_steps(self.monitor, u64::MAX, |work| design.lone_token(board.clone(), work));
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
        let (mut best, mut stale, mut last_placed) = (current.rank(), 0, None);
        while !self.is_over() && stale < PATIENCE + current.board.jumps().len() {
            let promising = self.promising(&current, stale, last_placed);
            let swaps = self.with_random_swaps(promising.clone(), &current, stale);
            let limit = if current.is_solved() { current.score.steps * GROWTH } else { u64::MAX };
            // With no forecast to lead it back, the walk takes no step that is worse.
            let only_climbs = self.design.turns.is_none() && current.score.traps.is_empty();
            let cutoff = if only_climbs { current.score.shortfall } else { Shortfall::UNKNOWN };
            let wanted = swaps.into_par_iter().filter(|_| !self.monitor.is_cancelled());
            let try_swap =
                |swap: Moved| (self.try_board(swap.apply(&current.board), cutoff, limit), swap);
            let trials: Vec<(Trial, Moved)> = wanted.map(try_swap).collect();

            for (trial, swap) in &trials {
                self.record(trial);
                if let Some((known, new)) = current.lengths.zip(trial.lengths)
                    && current.is_solved()
                    && trial.is_solved()
                {
                    if promising.contains(swap) {
                        self.forecast.judge(known, new, swap.distance(self.design.size));
                    }
                    self.forecast.learn(known, new);
                }
            }
            let by_rank = |a: &(Trial, Moved), b: &(Trial, Moved)| {
                a.0.rank().partial_cmp(&b.0.rank()).unwrap_or(Ordering::Equal)
            };
            let Some((next, swap)) = trials.into_iter().min_by(by_rank) else { return };
            stale += 1;
            if next.rank() < best {
                (best, stale) = (next.rank(), 0);
            }
            if next.score.traps.len() <= current.score.traps.len()
                && !next.was_refused()
                && next.score.shortfall <= cutoff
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
            current.lengths.map(|known| self.candidates(&current.board, known, last_placed));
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
        let random = if !self.design.is_for_a_length() {
            SWAPS_FOR_REQUIREMENTS
        } else if swaps.is_empty() {
            SWAPS_WITHOUT_CANDIDATES
        } else {
            SWAPS_WHEN_STALE.min(stale / 2)
        };
        swaps.extend(
            (0..random).filter_map(|_| self.randomizer.swap(&current.board, &current.score.traps)),
        );
        let key = places::key(&current.board);
        swaps.retain(|swap| self.tried.insert(swap.key_after(key)));
        swaps
    }

    /// The best first.
    fn candidates(
        &mut self,
        board: &Board,
        known: Lengths,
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
