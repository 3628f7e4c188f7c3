//! What a reader of the figures must not miss.

use std::f64::consts::SQRT_2;

use ladders_engine::exact;
use ladders_engine::progress::{Monitor, Reporting};
use ladders_engine::rules::Rules;
use ladders_engine::scenario::Scenario;
use ladders_engine::stats::FEWEST_GAMES;
use ladders_engine::stats::evidence::Finishing;
use ladders_engine::tally::{Histogram, Tally};
use ladders_engine::text::{counted, fixed, percent, scientific, thousands};
use ladders_engine::threads::map_parallel;

use super::entry::Entry;
use super::evaluate::TAIL_OF_NOTE;
use super::measure::{Limit, Measure};
use super::notes::first_few;
use super::request::Unit;
use super::study::Study;

/// The chance that a sound run is warned of a z, however many scenarios it has.
const FALSE_ALARMS: f64 = 1e-4;
/// Means of fewer games are too far from normal for their z to be judged.
const FEWEST_GAMES_FOR_Z: u64 = 1000;
/// The expected number of capped games in a scenario that is worth a warning.
const CAPPED_GAMES_OF_NOTE: f64 = 0.1;

impl Study {
    /// Before any game is played: whether the cap on rolls is likely to cut some short.
    /// After a cancel, no further scenario is looked at.
    pub(crate) fn cap_warning(&self, threads: usize, monitor: &Monitor) -> Option<String> {
        let games = self.plan()?.games as f64;
        let risks = map_parallel(self.entries(), threads, |entry| {
            monitor.control_flow().continue_value()?;
            let risk = exact::cap_risk(&Scenario::compile(entry.setup()));
            risk.filter(|risk| risk * games >= CAPPED_GAMES_OF_NOTE)
        });
        let (risk, entry, others) = worst(self.entries().iter().zip(risks))?;
        Some(format!(
            "--max-rolls {} will cut games short: an estimated {} of those of {}{others}. \
             Raise it, or use `ladders solve`, which has no cap",
            entry.setup().rules().max_rolls,
            percent(risk),
            entry.label(),
        ))
    }

    /// Rules that have no effect, stuck and capped games, figures that are left empty, and means
    /// that chance does not explain.
    pub fn warnings(&self) -> Vec<String> {
        let of_the_results = [
            self.idle_cap(),
            self.unwinnable(),
            self.stuck(),
            self.capped(),
            self.too_few(),
            self.within_a_bucket(),
            self.hidden_mode(),
            self.unexplained(),
        ];
        let of_the_grid = self.grid_warnings().iter().cloned();
        of_the_grid.chain(of_the_results.into_iter().flatten()).collect()
    }

    pub(crate) fn idle_cap(&self) -> Option<String> {
        let default = Rules::default().max_rolls;
        let has_cap = self.entries().iter().any(|e| e.setup().rules().max_rolls != default);
        (has_cap && self.plan().is_none())
            .then(|| "--max-rolls has no effect on solved figures, which know no cap".into())
    }

    /// How much probability lies past the last row of the solved histograms, if it could show.
    pub(crate) fn tail_note(&self) -> Option<String> {
        let beyond = |entry: &Entry| {
            Some(entry.solution()?.turns.as_ref()?.beyond()).filter(|&share| share > TAIL_OF_NOTE)
        };
        let (most, entry, others) = self.worst(beyond)?;
        Some(format!(
            "a probability of {} lies past the last row of the histogram of {}{others}; means and \
             deviations include it",
            scientific(most, 2),
            entry.label()
        ))
    }

    /// What was asked of the solver that only games can give.
    pub(crate) fn unsolved_notes(&self) -> Vec<String> {
        let lacks_rolls = |entry: &Entry| {
            let Some(solution) = entry.solution().filter(|_| entry.solves_rolls(self.needs)) else {
                return false;
            };
            let is_limited = matches!(entry.within, Some(Limit::Rolls(_)));
            solution.rolls.is_none() || is_limited && solution.within_share.is_none()
        };
        let rolls = self.first(lacks_rolls).map(|(label, others)| {
            format!(
                "games of {label} have too many rolls to solve for{others}, so figures of their \
                 distribution are left empty; `ladders simulate` has them"
            )
        });
        let has_race = self.entries().iter().any(|entry| entry.setup().rules().players > 1);
        let race = (has_race && self.request().detail).then(|| {
            "lead changes, comebacks and margins are not solved, and are left empty; `ladders \
             simulate --detail` has them"
                .into()
        });
        rolls.into_iter().chain(race).filter(|_| self.plan().is_none()).collect()
    }

    fn unwinnable(&self) -> Option<String> {
        let (label, others) = self.first(|e| e.stuck_share() > Some(0.0) && is_unwinnable(e))?;
        Some(format!(
            "{label} is unwinnable: every game ends stuck{others}. `ladders check` with its board \
             and rules shows why"
        ))
    }

    fn stuck(&self) -> Option<String> {
        let (share, entry, others) =
            self.worst(|e| e.stuck_share().filter(|&share| share > 0.0 && !is_unwinnable(e)))?;
        let label = entry.label();
        let what = match entry.tally() {
            Some(tally) if share >= 1.0 => format!(
                "every game of {label} that was played ({}) ended stuck",
                thousands(tally.games())
            ),
            _ => format!("{} of the games of {label} end stuck", percent(share)),
        };
        Some(format!(
            "{what}{others}. Means are of finished games only; `ladders check` with its board and \
             rules shows the traps"
        ))
    }

    fn too_few(&self) -> Option<String> {
        let are_too_few = |tally: &Tally| (1..FEWEST_GAMES).contains(&tally.finished);
        let (label, others) = self.first(|entry| entry.tally().is_some_and(are_too_few))?;
        Some(format!(
            "fewer than {FEWEST_GAMES} games finished in {label}{others}. Their means get no \
             interval, as it would miss far more than one time in 20; raise --games"
        ))
    }

    fn within_a_bucket(&self) -> Option<String> {
        let split = |entry: &Entry| {
            let tally = entry.tally().filter(|tally| tally.games() > 0)?;
            let limit = match entry.within? {
                Limit::Turns(turns) => (turns, Unit::Turns),
                Limit::Rolls(rolls) => {
                    tally.rolls_histogram.as_ref().map(|_| (rolls, Unit::Rolls))?
                }
            };
            entry.value(Measure::Within).is_none().then_some(limit)
        };
        let (_, entry, others) = self.worst(|entry| split(entry).map(|_| 1.0))?;
        let (count, unit) = split(entry)?;
        Some(format!(
            "--within {} has no share in {}{others}. Past 32,767 {} games are counted in buckets, \
             and it splits one; give --within {}, or use `ladders solve`",
            self.request().within_flag()?,
            entry.label(),
            unit.name(),
            unit.spell(Histogram::bucket(count))
        ))
    }

    fn hidden_mode(&self) -> Option<String> {
        let (label, others) = self.first(|entry| {
            let solved = || Some(entry.solution()?.turns.as_ref()?.mode().is_some());
            let has_rows = entry.tally().map(|tally| tally.finished > 0).or_else(solved);
            has_rows == Some(true) && entry.value(Measure::TurnsMode).is_none()
        })?;
        Some(format!(
            "the mode is left empty in {label}{others}. Past 32,767 turns games are counted in \
             buckets, and one of those may hide it"
        ))
    }

    fn capped(&self) -> Option<String> {
        let (share, entry, others) =
            self.worst(|entry| entry.capped_share().filter(|&share| share > 0.0))?;
        Some(format!(
            "{} of the games of {} were capped at {}{others}. Means of the rest are too low and \
             get no interval; raise --max-rolls",
            percent(share),
            entry.label(),
            counted(entry.setup().rules().max_rolls, "roll"),
        ))
    }

    fn unexplained(&self) -> Option<String> {
        let is_judged = |e: &&Entry| e.tally().is_some_and(|t| t.finished >= FEWEST_GAMES_FOR_Z);
        let judged = self.entries().iter().filter(is_judged);
        let judged: Vec<(&str, f64)> = judged.filter_map(|e| Some((e.label(), e.z()?))).collect();
        let count = judged.len() as u64;
        let odd = judged.iter().filter(|(_, z)| is_beyond_chance(*z, count));
        let odd = first_few(odd.map(|(label, z)| format!("{label} (z = {})", fixed(*z, 1))), ", ");
        (!odd.is_empty()).then(|| {
            format!(
                "the simulated mean is further from the exact one than chance explains in {}: \
                 {odd}. Rare long games may be missing from the sample; try more games",
                counted(count, "scenario")
            )
        })
    }

    /// The label of the first entry that is concerned, and words for the others.
    fn first(&self, is_concerned: impl Fn(&Entry) -> bool) -> Option<(&str, String)> {
        let (_, entry, others) = self.worst(|entry| is_concerned(entry).then_some(1.0))?;
        Some((entry.label(), others))
    }

    fn worst(&self, share: impl Fn(&Entry) -> Option<f64>) -> Option<(f64, &Entry, String)> {
        worst(self.entries().iter().map(|entry| (entry, share(entry))))
    }
}

fn is_unwinnable(entry: &Entry) -> bool {
    entry.finishing() == Finishing::Never
}

/// Bonferroni's bound over all the scenarios.
fn is_beyond_chance(z: f64, scenarios: u64) -> bool {
    libm::erfc(z.abs() / SQRT_2) * (scenarios as f64) < FALSE_ALARMS
}

/// The first of the highest shares, its entry, and words for the other entries that have one.
fn worst<'a>(
    shares: impl Iterator<Item = (&'a Entry, Option<f64>)>,
) -> Option<(f64, &'a Entry, String)> {
    let shares: Vec<_> = shares.filter_map(|(entry, share)| Some((share?, entry))).collect();
    let &(share, entry) = shares.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let others = shares.iter().map(|(_, other)| other.label());
    let others = first_few(others.filter(|&label| label != entry.label()), ", ");
    let others = match shares.len() as u64 - 1 {
        0 => String::new(),
        1 => format!(" (also in {others})"),
        count => format!(" (also in {} other scenarios: {others})", thousands(count)),
    };
    Some((share, entry, others))
}

#[cfg(test)]
mod tests {
    use ladders_engine::board::Board;
    use ladders_engine::simulate::Simulation;

    use super::*;
    use crate::analysis::Request;

    /// The games of another rule stand in for a faulty engine.
    #[test]
    fn a_mean_far_from_the_exact_one_is_warned_of() {
        let warnings = |flags: &str| {
            let played = Scenario::new(Board::classic(), flags.parse().unwrap()).unwrap();
            let tallies = vec![Simulation::new(200_000).run(&played).unwrap()];
            let mut study = Study::new(Request::new(vec![Board::classic()])).unwrap();
            let means = study.exact_means(&tallies, 1, &Monitor::new());
            study.set_results(tallies, means, 1);
            study.warnings().concat()
        };
        assert_eq!(warnings("--end exact"), "");
        let warning = warnings("--end finish");
        assert!(warning.contains("than chance explains") && warning.contains("classic (z = -"));
    }

    /// The two-sided normal tails beyond 3.89 and 5.73 are 1e-4 and 1e-8.
    #[test]
    fn the_bar_for_z_rises_with_the_number_of_scenarios() {
        assert!(!is_beyond_chance(3.8, 1) && is_beyond_chance(-4.0, 1));
        assert!(!is_beyond_chance(5.6, 10_000) && is_beyond_chance(5.8, 10_000));
    }
}
