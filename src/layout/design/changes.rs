//! The least change to a given board that meets the requirements.
//!
//! Changes are tried in *rings* of the same squares moved, the nearest first, so the first ring
//! that has a board holds the best. For one jump that is every change. For more, it is the most
//! promising changes of one jump fewer, each with one of the most promising single changes.

use std::collections::{HashMap, HashSet};

use ladders_engine::board::{Board, Jump};
use ladders_engine::progress::{Monitor, Reporting};
use rayon::prelude::*;

use super::brief::Design;
use super::judge::{Contender, Judge, Score, Shortfall, shortfall_of};
use super::outcome::{Ending, OnCloser, Outcome, off_by};
use super::places::{FreeSquares, Moved};

/// The default budget: about twenty times what every single change to a printed board takes.
const BUDGET: u64 = 200_000_000_000;
/// The changes that are kept from each number of jumps, to build on.
const PROMISING: usize = 400;
/// The boards that are judged side by side. It is fixed, so that threads change nothing.
const BATCH: usize = 128;

/// The jumps that are moved. The last was added to the others.
type Change = Vec<Moved>;

struct Search<'a> {
    design: &'a Design,
    original: &'a Board,
    judge: &'a Judge<'a>,
    monitor: &'a Monitor,
    on_closer: OnCloser<'a>,
    leader: Option<Contender>,
    boards: u64,
    steps: u64,
    budget: u64,
}

/// What a pass over some rings leaves behind.
#[derive(Default)]
struct Pass {
    /// The changes that came closer than any nearer one of their last jump.
    records: Vec<(Shortfall, Change)>,
    /// The nearest of the rest.
    others: Vec<Change>,
    was_cut_short: bool,
}

pub(super) fn run(
    design: &Design,
    original: &Board,
    most: u32,
    judge: &Judge,
    monitor: &Monitor,
    on_closer: OnCloser,
) -> Outcome {
    let budget = design.budget.unwrap_or(BUDGET);
    let mut search = Search {
        design,
        original,
        judge,
        monitor,
        on_closer,
        leader: None,
        boards: 0,
        steps: 0,
        budget,
    };
    search.pass([vec![Change::new()]], Shortfall::UNKNOWN, budget);
    let as_it_is = shortfall_of(&search.leader);

    let most = original.jumps().len().min(most as usize);
    let (mut singles, mut latest) = (Vec::new(), Vec::new());
    let (mut was_cut_short, mut tried_every_single) = (false, true);
    for count in 1..=most {
        if search.found().is_some() || monitor.is_cancelled() {
            break;
        }
        let left = budget.saturating_sub(search.steps);
        let limit = if count == most { budget } else { budget - left / 2 };
        let pass = match count {
            1 => search.pass(rings(original, &[], u32::MAX), as_it_is, limit),
            _ => search.pass(combinations(&latest, &singles), as_it_is, limit),
        };
        was_cut_short |= pass.was_cut_short;
        latest = pass.promising();
        if count == 1 {
            (singles, tried_every_single) = (latest.concat(), !was_cut_short);
        }
    }
    search.shorten();

    let Search { leader, boards, steps, .. } = search;
    let ending = if monitor.is_cancelled() {
        Ending::Cancelled
    } else if was_cut_short {
        Ending::Spent
    } else {
        Ending::Exhausted
    };
    Outcome { leader, ending, boards, steps, tried_every_single }
}

impl Search<'_> {
    /// The change of the leader, once that meets everything.
    fn found(&self) -> Option<Change> {
        self.leader.as_ref().filter(|leader| leader.meets()).map(|leader| leader.moves.clone())
    }

    /// Goes through the rings until one has a board that meets everything, or `limit` is reached.
    /// A change sets a record only below `bar`.
    fn pass(
        &mut self,
        rings: impl IntoIterator<Item = Vec<Change>>,
        bar: Shortfall,
        limit: u64,
    ) -> Pass {
        let (mut pass, mut records) = (Pass::default(), HashMap::new());
        let last_jump = |change: &Change| change.last().map(|moved| moved.old);
        for ring in rings {
            let mut meeting = Vec::new();
            for batch in ring.chunks(BATCH) {
                pass.was_cut_short = self.steps >= limit || self.monitor.is_cancelled();
                if pass.was_cut_short {
                    break;
                }
                let scores = batch.par_iter().with_max_len(1).filter_map(|change| {
                    let board = self.changed(change)?;
                    let record = *records.get(&last_jump(change)).unwrap_or(&bar);
                    Some((self.judge.score(&board, record, u64::MAX), board, change))
                });
                let scores: Vec<(Score, Board, &Change)> = scores.collect();
                self.spend(batch.len() as u64 * u64::from(self.design.size));
                for (score, board, change) in scores {
                    self.boards += 1;
                    self.spend(score.steps);
                    let record = records.entry(last_jump(change)).or_insert(bar);
                    if score.shortfall == Shortfall::NONE {
                        meeting.push((score, board, change));
                    } else if score.shortfall < *record {
                        *record = score.shortfall;
                        pass.records.push((score.shortfall, change.clone()));
                        self.offer(board, change, score);
                    } else if pass.others.len() < PROMISING {
                        pass.others.push(change.clone());
                    }
                }
            }
            meeting.sort_by(|a, b| b.0.room.total_cmp(&a.0.room));
            let is_found =
                meeting.into_iter().any(|(score, board, change)| self.offer(board, change, score));
            if is_found || pass.was_cut_short {
                pass.was_cut_short &= !is_found;
                break;
            }
        }
        pass
    }

    /// Whether the board is confirmed to meet everything. It then replaces any other that does.
    fn offer(&mut self, board: Board, change: &Change, score: Score) -> bool {
        let mut moves = change.clone();
        moves.sort_by_key(|moved| moved.old);
        let (rival, steps) = Contender::new(self.judge, board, moves, score);
        self.spend(steps);
        let meets = rival.meets();
        if meets || rival.score.shortfall < shortfall_of(&self.leader) {
            (self.on_closer)(off_by(self.design, &rival));
            self.leader = Some(rival);
        }
        meets
    }

    /// Replaces one moved jump at a time by any change of fewer squares, for as long as that works
    /// and takes at most half as many steps as the search did.
    fn shorten(&mut self) {
        let limit = self.budget.min(self.steps.saturating_add(self.steps / 2));
        let mut next = 0;
        while let Some(found) = self.found().filter(|found| found.len() > next.max(1)) {
            let mut kept = found.clone();
            let distance = kept.remove(next).squares();
            self.pass(rings(self.original, &kept, distance - 1), Shortfall::NONE, limit);
            next = if self.found() == Some(found) { next + 1 } else { 0 };
        }
    }

    fn spend(&mut self, steps: u64) {
        self.steps = self.steps.saturating_add(steps);
        self.monitor.set(self.steps, self.budget);
    }

    /// None if a jump may not go there.
    fn changed(&self, change: &Change) -> Option<Board> {
        let place = |&jump: &Jump| change.iter().find(|m| m.old == jump).map_or(jump, |m| m.new);
        let board = self.original.with_jumps(self.original.jumps().iter().map(place)).ok()?;
        let fits =
            |moved: &Moved| FreeSquares::new(self.design, &board, moved.new).allows(moved.new);
        change.iter().all(fits).then_some(board)
    }
}

impl Pass {
    fn promising(mut self) -> Vec<Change> {
        self.records.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        let records = self.records.into_iter().map(|(_, change)| change);
        records.chain(self.others).take(PROMISING).collect()
    }
}

/// `kept` with each move of one more jump, by 1 square, by 2, and so on up to `furthest`.
fn rings<'a>(
    board: &'a Board,
    kept: &'a [Moved],
    furthest: u32,
) -> impl Iterator<Item = Vec<Change>> + 'a {
    (1..=furthest.min(2 * board.size())).map(move |squares| {
        let jumps = board.jumps().iter().filter(|&&jump| kept.iter().all(|m| m.old != jump));
        let moves = jumps.flat_map(|&old| moves_of(old, squares, board.size()));
        moves.map(|moved| kept.iter().copied().chain([moved]).collect()).collect()
    })
}

/// Each place on the board for a jump of the same kind whose ends have moved so many squares.
fn moves_of(old: Jump, squares: u32, size: u32) -> impl Iterator<Item = Moved> {
    let starts = old.from.saturating_sub(squares).max(1)..=size.min(old.from + squares);
    starts.flat_map(move |from| {
        let rest = squares - from.abs_diff(old.from);
        let ends = [Some(old.to + rest), old.to.checked_sub(rest).filter(|_| rest > 0)];
        let jumps = ends.into_iter().flatten().map(move |to| Jump::new(from, to));
        let fits = move |new: &Jump| {
            new.to <= size && new.to != from && new.is_ladder() == old.is_ladder()
        };
        jumps.filter(fits).map(move |new| Moved { old, new })
    })
}

/// Each change with each single move of another jump, once, in rings.
fn combinations(changes: &[Change], singles: &[Moved]) -> Vec<Vec<Change>> {
    let (mut seen, mut all) = (HashSet::new(), Vec::<Change>::new());
    for change in changes {
        for &moved in singles.iter().filter(|single| change.iter().all(|m| m.old != single.old)) {
            let longer: Change = change.iter().copied().chain([moved]).collect();
            if seen.insert(longer.iter().fold(0, |key, moved| moved.key_after(key))) {
                all.push(longer);
            }
        }
    }
    let squares = |change: &Change| change.iter().map(|moved| moved.squares()).sum::<u32>();
    all.sort_by_key(squares);
    all.chunk_by(|a, b| squares(a) == squares(b)).map(<[Change]>::to_vec).collect()
}
