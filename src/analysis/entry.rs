//! One scenario of a study, and the figures that follow from its results.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

use ladders_engine::exact::{Distribution, Solution};
use ladders_engine::rules::Rule;
use ladders_engine::scenario::{Scenario, Setup};
use ladders_engine::stats;
use ladders_engine::stats::evidence::{Evidence, Finishing};
use ladders_engine::stats::{Interval, Share, Z_95};
use ladders_engine::tally::{Histogram, Tally};

use super::measure::{Context, Flag, Limit, Measure};
use super::request::Request;
use super::sample::{Estimate, Sample};

/// A direction in which the scenarios of a grid differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    Board,
    /// The named sets of `--rules`.
    RuleSet,
    Rule(Rule),
}

impl Axis {
    /// The axis's column in result files, such as `board` or `again_limit`.
    pub fn name(self) -> String {
        match self {
            Self::Board => "board".into(),
            Self::RuleSet => "rules".into(),
            Self::Rule(rule) => rule.column(),
        }
    }
}

/// A scenario with its results. Its figures are those of the games where games were played, and
/// the exact ones otherwise.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) label: String,
    setup: Setup,
    pub(super) rule_set: Option<Arc<str>>,
    pub(super) within: Option<Limit>,
    roll_seconds: Option<f64>,
    pub(super) tally: Option<Box<Tally>>,
    pub(super) solution: Option<Box<Solution>>,
    /// One player's mean turns as `numerator/denominator`, where that was asked for.
    pub(super) fraction: Option<String>,
    /// These two take some work, and few entries are asked for them.
    fingerprint: OnceLock<[u8; 32]>,
    searched: OnceLock<Finishing>,
}

/// The games that have one count of turns, rolls or stalls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bin {
    /// The count; past 32,767 the highest of a narrow bucket.
    pub(crate) value: u64,
    /// How many games had it, if games were played.
    pub games: Option<u64>,
    pub share: f64,
    /// The share with this count or less.
    pub cumulative: f64,
}

impl Entry {
    /// With no results yet. Of `request`, only `within` and the time of a roll count.
    pub(crate) fn new(setup: Setup, request: &Request) -> Self {
        Self {
            label: String::new(),
            rule_set: None,
            within: request.limit_in(&setup),
            roll_seconds: request.roll_seconds,
            setup,
            tally: None,
            solution: None,
            fraction: None,
            fingerprint: OnceLock::new(),
            searched: OnceLock::new(),
        }
    }

    /// A short name that no other scenario of the study has.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The board and rules.
    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The counts of its games, if any were played.
    pub fn tally(&self) -> Option<&Tally> {
        self.tally.as_deref()
    }

    /// The exact solution; beside games, only its means, and only where they are cheap.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_deref()
    }

    /// A measure with its interval.
    pub fn estimate(&self, measure: Measure) -> Option<Estimate> {
        match self.tally {
            Some(_) => self.sample(measure)?.estimate(),
            None => self.exact(measure).map(Estimate::bare),
        }
    }

    /// A measure without its interval.
    pub(crate) fn value(&self, measure: Measure) -> Option<f64> {
        match self.tally {
            Some(_) => self.sample(measure)?.value(),
            None => self.exact(measure),
        }
    }

    /// A measure's exact value, where it is known.
    pub fn exact(&self, measure: Measure) -> Option<f64> {
        measure.spec().solved?(self.solution()?, self.context())
    }

    /// The value of a measure that is a whole number.
    pub(crate) fn count(&self, measure: Measure) -> Option<u64> {
        Some(self.value(measure)? as u64)
    }

    pub(super) fn sample(&self, measure: Measure) -> Option<Sample<'_>> {
        let sample = (measure.spec().played)(self.tally()?, self.context())?;
        if self.was_capped() { sample.beside_capped_games() } else { Some(sample) }
    }

    fn context(&self) -> Context<'_> {
        Context { setup: &self.setup, within: self.within, roll_seconds: self.roll_seconds }
    }

    /// The board's name, which no other board of the study has.
    pub(crate) fn board_name(&self) -> &str {
        self.setup.board().name()
    }

    /// The name of its board or its set of rules, or a rule's value after any reset.
    pub(crate) fn value_on(&self, axis: Axis) -> String {
        match axis {
            Axis::Board => self.board_name().into(),
            Axis::RuleSet => self.rule_set.as_deref().unwrap_or_default().into(),
            Axis::Rule(rule) => self.setup.rules().get(rule),
        }
    }

    pub(crate) fn was_reset(&self, axis: Axis) -> bool {
        self.setup.resets().iter().any(|reset| Axis::Rule(reset.rule) == axis)
    }

    /// Equal for two entries that play the very same games.
    pub(crate) fn fingerprint(&self) -> [u8; 32] {
        *self.fingerprint.get_or_init(|| self.setup.fingerprint())
    }

    /// Whether each turn is one roll, so that a game has as many of the one as of the other.
    pub(crate) fn rolls_are_turns(&self) -> bool {
        self.setup.rolls_are_turns()
    }

    /// False before the work is done, and for a scenario that is beyond the solver.
    pub(crate) fn has_results(&self) -> bool {
        self.tally.is_some() || self.solution.is_some()
    }

    pub(crate) fn fraction(&self) -> Option<&str> {
        self.fraction.as_deref()
    }

    /// The standard errors by which the simulated mean turns exceed the exact ones.
    pub(crate) fn z(&self) -> Option<f64> {
        let Sample::Mean(mean) = self.sample(Measure::Turns)? else { return None };
        let se = mean.se().filter(|&se| se > 0.0)?;
        Some((mean.value - self.exact(Measure::Turns)?) / se)
    }

    /// Half the width of the interval of its mean turns.
    pub(crate) fn turns_margin(&self) -> Option<f64> {
        Some(self.estimate(Measure::Turns)?.interval?.margin())
    }

    /// The interval of its figure minus that of the entry with this index, from the differences game
    /// by game; none unless the two had the same throws.
    pub(crate) fn paired_interval(&self, baseline: usize, measure: Measure) -> Option<Interval> {
        let interval = self.tally()?.pair(baseline)?.interval(measure.spec().paired?)?;
        if measure.spec().flag != Some(Flag::RollSeconds) {
            return Some(interval);
        }
        let context = self.context();
        Some(Interval {
            low: context.minutes(interval.low)?,
            high: context.minutes(interval.high)?,
        })
    }

    /// A figure, and how well it is known.
    pub(crate) fn evidence(&self, measure: Measure) -> Option<Evidence> {
        let Estimate { value, interval } = self.estimate(measure)?;
        let Some(tally) = self.tally() else { return Some(Evidence::exact(value)) };
        let se = interval.map(|interval| interval.margin() / Z_95);
        Some(Evidence { value, se, games: Some(tally.finished) })
    }

    /// The order of its figure and `other`'s, as one of several comparisons.
    pub(crate) fn compare(&self, other: &Self, measure: Measure, among: usize) -> Option<Ordering> {
        self.evidence(measure)?.compare(other.evidence(measure)?, among)
    }

    /// The share of all games that get stuck.
    pub(crate) fn stuck_share(&self) -> Option<f64> {
        match self.tally() {
            Some(tally) => Some(Share::of(tally.stuck, tally.games())?.value),
            None => Some(self.solution()?.stuck_share),
        }
    }

    /// The share of the games played that reached the cap on rolls.
    pub(crate) fn capped_share(&self) -> Option<f64> {
        Some(Share::of(self.tally()?.capped, self.tally()?.games())?.value)
    }

    /// Whether that cap, which exact figures know nothing of, cut any game short.
    pub(crate) fn was_capped(&self) -> bool {
        self.tally().is_some_and(|tally| tally.capped > 0)
    }

    /// What is proved about whether its games finish.
    pub(crate) fn finishing(&self) -> Finishing {
        let known = match self.solution() {
            Some(solution) => Finishing::solved(solution),
            None => *self.searched.get_or_init(|| Finishing::of(&Scenario::compile(&self.setup))),
        };
        self.tally().map_or(known, |tally| known.after(tally))
    }

    /// Whether a game was capped, or games are known to get stuck. Figures of finished games then
    /// leave the longest out.
    pub(crate) fn has_unfinished_games(&self) -> bool {
        let gets_stuck = || matches!(self.finishing(), Finishing::NotAlways | Finishing::Never);
        self.has_results() && (self.was_capped() || gets_stuck())
    }

    /// Whether its means are proved to tell the whole story.
    pub(crate) fn can_be_ranked(&self) -> bool {
        self.all_finish() && self.finishing().allows_ranking()
    }

    /// Whether every game that was played finished or, if none was played, every game does.
    pub(crate) fn all_finish(&self) -> bool {
        match self.tally() {
            Some(tally) => tally.finished == tally.games(),
            None => self.stuck_share() == Some(0.0),
        }
    }

    /// All games by their turns. Unfinished games keep the cumulative share below 1.
    pub(crate) fn histogram(&self) -> Vec<Bin> {
        match self.tally() {
            Some(tally) => counted_bins(Some(&tally.turns_histogram), tally.games()),
            None => solved_bins(self.solution().and_then(|solution| solution.turns.as_ref())),
        }
    }

    /// All games by their rolls; empty where those were not counted or solved.
    pub(crate) fn rolls_histogram(&self) -> Vec<Bin> {
        match self.tally() {
            _ if self.rolls_are_turns() => self.histogram(),
            Some(tally) => counted_bins(tally.rolls_histogram.as_ref(), tally.games()),
            None => solved_bins(self.solution().and_then(|solution| solution.rolls.as_ref())),
        }
    }

    /// Finished games by their stalls.
    pub(crate) fn stalls_histogram(&self) -> Vec<Bin> {
        match self.tally() {
            Some(tally) => counted_bins(Some(&tally.stalls_histogram), tally.finished),
            None => solved_bins(self.solution().and_then(|solution| solution.stalls.as_ref())),
        }
    }

    /// Each seat's share of finished games, the first seat first; empty if none finished.
    pub(crate) fn seats(&self) -> Vec<Estimate> {
        if let Some(tally) = self.tally() {
            let shares = tally.wins.iter().filter_map(|&wins| Share::of(wins, tally.finished));
            return shares.filter_map(|share| Sample::Share(share).estimate()).collect();
        }
        let shares = self.solution().into_iter().flat_map(|solution| &solution.seat_shares);
        shares.copied().map(Estimate::bare).collect()
    }

    /// For each square from 0, the rolls a finished game that end there. Needs detail.
    pub(crate) fn rests(&self) -> Option<Vec<f64>> {
        match self.tally() {
            Some(tally) => stats::per_game(tally, &tally.detail.as_ref()?.rests),
            None => Some(self.solution()?.detail.as_ref()?.rests.clone()),
        }
    }

    /// How often a finished game takes each of the board's jumps. Needs detail.
    pub(crate) fn jump_uses(&self) -> Option<Vec<f64>> {
        match self.tally() {
            Some(tally) => stats::per_game(tally, &tally.detail.as_ref()?.jump_uses),
            None => Some(self.solution()?.detail.as_ref()?.jump_uses.clone()),
        }
    }
}

fn counted_bins(histogram: Option<&Histogram>, population: u64) -> Vec<Bin> {
    let share = |games: u64| games as f64 / population as f64;
    let mut seen = 0_u64;
    let mut bins = Vec::new();
    for &(value, games) in histogram.into_iter().flat_map(Histogram::rows) {
        seen = seen.saturating_add(games);
        bins.push(Bin { value, games: Some(games), share: share(games), cumulative: share(seen) });
    }
    bins
}

fn solved_bins(distribution: Option<&Distribution>) -> Vec<Bin> {
    let mut seen = 0.0_f64;
    let mut bins = Vec::new();
    for (value, share) in distribution.into_iter().flat_map(Distribution::rows) {
        seen += share;
        bins.push(Bin { value, games: None, share, cumulative: seen.min(1.0) });
    }
    bins
}
