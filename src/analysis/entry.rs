//! One scenario of a study, and the figures that follow from its results.

use std::cmp::Ordering;
use std::sync::OnceLock;

use ladders_engine::board::Jump;
use ladders_engine::exact::{Distribution, Solution};
use ladders_engine::scenario::{Scenario, Setup};
use ladders_engine::stats::evidence::{Evidence, Finishing};
use ladders_engine::stats::{Share, Z_95};
use ladders_engine::tally::{Histogram, Tally};

use super::measure::{Asked, Sample};
use super::{Axis, Estimate, Measure};

/// A scenario with its results. Its figures are those of the games where games were played, and
/// the exact ones otherwise.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) label: String,
    setup: Setup,
    pub(super) fingerprint: [u8; 32],
    pub(super) asked: Asked,
    pub(super) tally: Option<Tally>,
    pub(super) solution: Option<Solution>,
    pub(super) fraction: Option<String>,
    searched: OnceLock<Finishing>,
}

/// The games that have one count of turns, rolls or stalls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bin {
    /// The count; past 32,767 the highest of a narrow bucket.
    pub value: u64,
    /// How many games had it, if games were played.
    pub games: Option<u64>,
    /// Their share.
    pub share: f64,
    /// The share with this count or less.
    pub cumulative: f64,
}

impl Entry {
    pub(super) fn new(setup: Setup, fingerprint: [u8; 32]) -> Self {
        let label = String::new();
        Self {
            label,
            setup,
            fingerprint,
            asked: Asked::default(),
            tally: None,
            solution: None,
            fraction: None,
            searched: OnceLock::new(),
        }
    }

    /// A short name that no other scenario of the study has.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The board's name, which no other board of the study has.
    pub fn board_name(&self) -> &str {
        self.setup.board().name()
    }

    /// The board and rules.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The board's name, or a rule's value after any reset.
    pub fn value_on(&self, axis: Axis) -> String {
        match axis {
            Axis::Board => self.board_name().into(),
            Axis::Rule(rule) => self.setup.rules().get(rule),
        }
    }

    pub(super) fn was_reset(&self, axis: Axis) -> bool {
        self.setup.resets().iter().any(|reset| Axis::Rule(reset.rule) == axis)
    }

    /// The counts of its games, if any were played.
    pub fn tally(&self) -> Option<&Tally> {
        self.tally.as_ref()
    }

    /// The exact solution; beside games, only its means, and only where they are cheap.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// One player's exact mean turns as `numerator/denominator`, where it was asked for.
    pub fn fraction(&self) -> Option<&str> {
        self.fraction.as_deref()
    }

    fn figure<T>(
        &self,
        played: impl FnOnce(&Tally) -> Option<T>,
        solved: impl FnOnce(&Solution) -> Option<T>,
    ) -> Option<T> {
        self.tally().map_or_else(|| solved(self.solution()?), played)
    }

    pub(super) fn sample(&self, measure: Measure) -> Option<Sample> {
        measure.sampled(self.tally()?, self.asked)
    }

    /// A measure with its interval.
    pub fn estimate(&self, measure: Measure) -> Option<Estimate> {
        let exact = |_: &Solution| self.exact(measure).map(Estimate::bare);
        self.figure(|_| self.sample(measure).map(Sample::estimate), exact)
    }

    /// A measure without its interval.
    pub fn value(&self, measure: Measure) -> Option<f64> {
        Some(self.estimate(measure)?.value)
    }

    /// A measure's exact value, where it is known.
    pub fn exact(&self, measure: Measure) -> Option<f64> {
        measure.solved(self.solution()?, self.asked)
    }

    /// The standard errors by which the simulated mean turns exceed the exact ones.
    pub fn z(&self) -> Option<f64> {
        let Sample::Mean(mean) = self.sample(Measure::Turns)? else { return None };
        Some((mean.value - self.exact(Measure::Turns)?) / mean.se().filter(|&se| se > 0.0)?)
    }

    /// Half the width of the interval of its mean turns.
    pub(crate) fn turns_margin(&self) -> Option<f64> {
        Some(self.estimate(Measure::Turns)?.interval?.margin())
    }

    /// The order of its figure and `other`'s, as one of several comparisons.
    pub(crate) fn compare(&self, other: &Self, measure: Measure, among: usize) -> Option<Ordering> {
        let [ours, theirs] = [self, other].map(|entry| {
            let Estimate { value, interval } = entry.estimate(measure)?;
            let Some(tally) = entry.tally() else { return Some(Evidence::exact(value)) };
            let se = interval.map(|interval| interval.margin() / Z_95);
            Some(Evidence { value, se, games: Some(tally.finished) })
        });
        ours?.compare(theirs?, among)
    }

    /// The share of all games that get stuck.
    pub(crate) fn stuck_share(&self) -> Option<f64> {
        let played = |tally: &Tally| Some(Share::of(tally.stuck, tally.games())?.value);
        self.figure(played, |solution| Some(solution.stuck_share))
    }

    /// The share of the games played that reached the cap on rolls.
    pub(crate) fn capped_share(&self) -> Option<f64> {
        Some(Share::of(self.tally()?.capped, self.tally()?.games())?.value)
    }

    /// Whether that cap, which exact figures know nothing of, cut any game short.
    pub(crate) fn was_capped(&self) -> bool {
        self.capped_share() > Some(0.0)
    }

    /// What is proved about whether its games finish.
    pub(crate) fn finishing(&self) -> Finishing {
        let search =
            || *self.searched.get_or_init(|| Finishing::of(&Scenario::compile(&self.setup)));
        let known = self.solution().map_or_else(search, Finishing::solved);
        self.tally().map_or(known, |tally| known.after(tally))
    }

    /// Whether its means tell the whole story: no game was left unfinished, or could have been.
    pub(crate) fn can_be_ranked(&self) -> bool {
        self.all_finish() && self.finishing().allows_ranking()
    }

    /// Whether every game that was played finished or, if none was played, every game does.
    pub fn all_finish(&self) -> bool {
        let played = |tally: &Tally| Some(tally.finished == tally.games());
        self.figure(played, |solution| Some(solution.stuck_share == 0.0)) == Some(true)
    }

    /// The deviation of finished games' turns.
    pub fn turns_sd(&self) -> Option<f64> {
        self.figure(|tally| tally.turns_mean()?.sd, |solution| solution.turns_sd)
    }

    /// The fewest turns.
    pub fn turns_min(&self) -> Option<u64> {
        self.figure(|tally| Some(tally.shortest?.turns), |solution| solution.turns_min)
    }

    /// The most turns of a finished game that was played.
    pub fn turns_max(&self) -> Option<u64> {
        Some(self.tally()?.longest?.turns)
    }

    /// The least of the commonest lengths, as far as the histogram tells.
    pub fn turns_mode(&self) -> Option<u64> {
        let played = |tally: &Tally| Some(tally.turns_histogram.mode()?.min(tally.longest?.turns));
        self.figure(played, |solution| {
            let turns = solution.turns.as_ref()?;
            turns.mode()
        })
    }

    /// The least length that `per_mille` thousandths of all games stay within.
    pub fn percentile(&self, per_mille: u32) -> Option<u64> {
        let solved = |solution: &Solution| solution.turns.as_ref()?.percentile(per_mille);
        self.figure(|tally| tally.turns_percentile(per_mille), solved)
    }

    /// Whether each turn is one roll, so that a game has as many of the one as of the other.
    pub fn rolls_are_turns(&self) -> bool {
        self.setup.rolls_are_turns()
    }

    /// The least rolls that `per_mille` thousandths of all games stay within.
    pub fn rolls_percentile(&self, per_mille: u32) -> Option<u64> {
        if self.rolls_are_turns() {
            return self.percentile(per_mille);
        }
        let played =
            |tally: &Tally| tally.rolls_histogram.as_ref()?.percentile(per_mille, tally.games());
        self.figure(played, |solution| solution.rolls.as_ref()?.percentile(per_mille))
    }

    /// The same in minutes, at [`Request::roll_seconds`](super::Request::roll_seconds).
    pub fn minutes_percentile(&self, per_mille: u32) -> Option<f64> {
        self.asked.minutes(self.rolls_percentile(per_mille)? as f64)
    }

    /// The least count of stalls that `per_mille` thousandths of finished games stay within.
    pub fn stalls_percentile(&self, per_mille: u32) -> Option<u64> {
        let played = |tally: &Tally| {
            Some(
                tally.stalls_histogram.percentile(per_mille, tally.finished)?.min(tally.stalls_max),
            )
        };
        self.figure(played, |solution| solution.stalls.as_ref()?.percentile(per_mille))
    }

    /// The share of finished games with a stall.
    pub fn stalled_share(&self) -> Option<f64> {
        self.figure(|tally| Some(tally.stalled_share()?.value), |solution| solution.stalled_share)
    }

    /// All games by their turns. Unfinished games keep the cumulative share below 1.
    pub fn histogram(&self) -> Vec<Bin> {
        let played = |tally: &Tally| Some(counted_bins(&tally.turns_histogram, tally.games()));
        self.figure(played, |solution| solution.turns.as_ref().map(solved_bins)).unwrap_or_default()
    }

    /// All games by their rolls; empty where those were not counted or solved.
    pub fn rolls_histogram(&self) -> Vec<Bin> {
        if self.rolls_are_turns() {
            return self.histogram();
        }
        let played =
            |tally: &Tally| Some(counted_bins(tally.rolls_histogram.as_ref()?, tally.games()));
        self.figure(played, |solution| solution.rolls.as_ref().map(solved_bins)).unwrap_or_default()
    }

    /// Finished games by their stalls.
    pub fn stalls_histogram(&self) -> Vec<Bin> {
        let played = |tally: &Tally| Some(counted_bins(&tally.stalls_histogram, tally.finished));
        self.figure(played, |solution| solution.stalls.as_ref().map(solved_bins))
            .unwrap_or_default()
    }

    /// Each seat's share of finished games, the first seat first; empty if none finished.
    pub fn seats(&self) -> Vec<Estimate> {
        let played = |tally: &Tally| {
            let shares = (1..=tally.wins.len()).map(|seat| tally.seat_share(seat));
            shares.map(|share| Some(Sample::Share(share?).estimate())).collect()
        };
        let solved =
            |s: &Solution| Some(s.seat_shares.iter().copied().map(Estimate::bare).collect());
        self.figure(played, solved).unwrap_or_default()
    }

    /// For each square from 0, the rolls a finished game that end there. Needs detail.
    pub fn rests(&self) -> Option<Vec<f64>> {
        let played = |tally: &Tally| tally.per_game(&tally.detail.as_ref()?.rests);
        self.figure(played, |solution| Some(solution.detail.as_ref()?.rests.clone()))
    }

    /// How often a finished game takes each of the board's jumps. Needs detail.
    pub fn jump_uses(&self) -> Option<Vec<f64>> {
        let played = |tally: &Tally| tally.per_game(&tally.detail.as_ref()?.jump_uses);
        self.figure(played, |solution| Some(solution.detail.as_ref()?.jump_uses.clone()))
    }

    /// The snakes that a finished game slides down. Needs detail.
    pub fn snakes_mean(&self) -> Option<f64> {
        self.uses_of(|jump| !jump.is_ladder())
    }

    /// The ladders that a finished game climbs. Needs detail.
    pub fn ladders_mean(&self) -> Option<f64> {
        self.uses_of(Jump::is_ladder)
    }

    fn uses_of(&self, is_counted: impl Fn(Jump) -> bool) -> Option<f64> {
        let uses = self.setup.board().jumps().iter().zip(self.jump_uses()?);
        Some(uses.filter(|(jump, _)| is_counted(**jump)).fold(0.0, |sum, (_, uses)| sum + uses))
    }

    /// The mean of each finished game's longest run of stalls. Needs games with detail.
    pub fn streak_mean(&self) -> Option<f64> {
        let tally = self.tally()?;
        tally.per_game(&[tally.detail.as_ref()?.streak_sum])?.pop()
    }

    /// The mean endgame turns of finished games. Needs games with detail.
    pub fn endgame_turns_mean(&self) -> Option<f64> {
        let tally = self.tally()?;
        tally.per_game(&[tally.detail.as_ref()?.endgame_turns_sum])?.pop()
    }
}

fn counted_bins(histogram: &Histogram, population: u64) -> Vec<Bin> {
    let share = |games: u64| games as f64 / population as f64;
    let bins = histogram.rows().iter().scan(0_u64, |seen, &(value, games)| {
        *seen = seen.saturating_add(games);
        Some(Bin { value, games: Some(games), share: share(games), cumulative: share(*seen) })
    });
    bins.collect()
}

fn solved_bins(distribution: &Distribution) -> Vec<Bin> {
    let bins = distribution.rows().scan(0.0_f64, |seen, (value, share)| {
        *seen += share;
        Some(Bin { value, games: None, share, cumulative: seen.min(1.0) })
    });
    bins.collect()
}
