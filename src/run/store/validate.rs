//! Whether stored games could have been played. A checksum finds accidents; these checks keep a
//! file that was made by hand from upsetting the arithmetic.

use ladders_engine::board::MAX_MISSED_TURNS;
use ladders_engine::scenario::Scenario;
use ladders_engine::simulate::{Part, Plan};
use ladders_engine::tally::{Histogram, Sums};
use ladders_engine::text::counted;

use super::run::Run;
use crate::analysis::Entry;

/// Names the first scenario that has other games than its plan asks for.
pub fn miscounted(run: &Run, is_finished: bool) -> Option<String> {
    let plan = run.plan()?;
    let mut scenarios = run.scenarios().enumerate();
    let (_, (entry, part)) = scenarios.find(|&(place, (entry, part))| {
        !has_planned_games(plan, place, entry, part, is_finished)
    })?;
    let (label, games) = (entry.label(), part.games());
    let count = counted(games.end - games.start, "game");
    Some(format!(
        "scenario {label} has {count} from index {}, which its plan does not ask for",
        games.start
    ))
}

/// Names the first scenario whose counts no games could give.
pub fn impossible(run: &Run) -> Option<String> {
    let plan = run.plan()?;
    let (entry, _) =
        run.scenarios().find(|(entry, part)| !has_possible_counts(plan, entry, part))?;
    Some(format!("the counts of scenario {} do not fit its rules or each other", entry.label()))
}

/// Whether `part` has the games that `plan` asks of the scenario at `place`, or in an unfinished
/// run the first of them.
fn has_planned_games(
    plan: &Plan,
    place: usize,
    entry: &Entry,
    part: &Part,
    is_finished: bool,
) -> bool {
    let games = part.games();
    if games.is_empty() && !is_finished {
        return true;
    }
    let planned = match plan.shard {
        Some(_) => plan.games_of(place, &Scenario::compile(entry.setup())),
        None => 0..plan.games,
    };
    if games.is_empty() {
        return planned.is_empty();
    }
    let may_stop_short = !is_finished || plan.precision.is_some();
    games.start == planned.start
        && (games.end == planned.end || may_stop_short && games.end < planned.end)
}

/// Whether a tally has the shape and the bounds that its scenario gives it.
fn has_possible_counts(plan: &Plan, entry: &Entry, part: &Part) -> bool {
    let (tally, board, rules) = (part.tally(), entry.setup().board(), entry.setup().rules());
    // Between two rolls, every seat may have turns to miss.
    let turns_a_roll =
        if entry.rolls_are_turns() { 1 } else { rules.players * (MAX_MISSED_TURNS + 1) };
    let longest = Histogram::bucket(rules.max_rolls * u64::from(turns_a_roll));
    let most = u128::from(tally.finished) * u128::from(longest);
    let is_bounded = |sums: &Sums| sums.sum <= most && sums.sum <= sums.squares;
    let rows = [&tally.turns_histogram, &tally.stalls_histogram]
        .into_iter()
        .chain(&tally.rolls_histogram)
        .flat_map(Histogram::rows);
    let extremes = [tally.shortest, tally.longest].into_iter().flatten();
    let mut lengths = rows.map(|row| row.0).chain(extremes.map(|extreme| extreme.turns));
    let detail_sizes =
        tally.detail.as_ref().map(|detail| (detail.rests.len(), detail.jump_uses.len()));
    *part == Part::default()
        || part.is_consistent()
            && tally.wins.len() == rules.players as usize
            && [tally.turns, tally.rounds, tally.rolls, tally.stalls].iter().all(is_bounded)
            && lengths.all(|length| length <= longest)
            && detail_sizes == plan.detail.then(|| (board.size() as usize + 1, board.jumps().len()))
}
