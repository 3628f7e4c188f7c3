//! Judges ratios of times by the order-statistic interval of their median, which assumes nothing of
//! the noise but that pairs are independent.
//!
//! That interval allows for noise, but not for a bias that all samples share, such as a machine
//! that is busy throughout. So each ratio carries its own bounds, and the interval is of those.

use super::sample::Sample;

/// The most that all cases and looks of a run together may risk a false alarm. A false pass is
/// allowed the same.
const RISK: f64 = 0.01;
/// The pairs at the first look. Each later look has half as many again.
const FIRST_LOOK: usize = 16;
/// The share of the risk kept for the look when time is up. That look has the most pairs and no
/// second chance, while an early one that cannot tell costs only time.
const LAST_LOOK_SHARE: f64 = 0.75;
/// How far a busy machine may move a ratio. Work on the other thread of the same core can halve
/// the speed of one loop and hardly touch another, and no clock shows that.
const BUSY_DOUBT: f64 = 2.0;

/// The new time over the old, with the least and the most that it may be on a quiet machine.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    value: f64,
    least: f64,
    most: f64,
}

impl Ratio {
    fn sure(value: f64) -> Self {
        Self { value, least: value, most: value }
    }

    /// Of two binaries that played the same games, one after the other.
    pub fn of_pair(ours: &Sample, theirs: &Sample) -> Self {
        if let (Some(ours), Some(theirs)) = (ours.cpu_nanoseconds, theirs.cpu_nanoseconds) {
            return Self::sure(ours / theirs);
        }
        // Both wait alike, unless they start their threads in different ways.
        let value = ours.nanoseconds / theirs.nanoseconds;
        let doubt = if ours.waited || theirs.waited { BUSY_DOUBT } else { 1.0 };
        Self { value, least: value / doubt, most: value * doubt }
    }

    /// Of a sample to a saved one, which was so many times as fast as the textbook loop. Here only
    /// one side meets today's load, which can make it slower.
    pub fn to_baseline(now: &Sample, times_textbook_then: f64) -> Option<Self> {
        let value = times_textbook_then / now.times_textbook()?;
        let least = if now.is_spoiled() {
            0.0
        } else if now.waited {
            value / BUSY_DOUBT
        } else {
            value
        };
        Some(Self { value, least, most: value })
    }
}

/// What a case's ratios show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpeedVerdict {
    /// It is not slower by more than the threshold.
    Pass,
    /// It is.
    Regression,
    /// The noise hides which.
    Inconclusive,
}

impl SpeedVerdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Regression => "regression",
            Self::Inconclusive => "inconclusive",
        }
    }
}

/// A verdict and its grounds.
#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    pub verdict: SpeedVerdict,
    /// The median of the new time over the old.
    pub ratio: Option<f64>,
    /// Its interval, if there were enough pairs for one.
    pub interval: Option<(f64, f64)>,
}

/// Collects the ratios of one case, and looks at them from time to time.
#[derive(Clone)]
pub struct Gate {
    threshold: f64,
    /// This case's part of [`RISK`].
    risk: f64,
    ratios: Vec<Ratio>,
    looks: u32,
    next_look: usize,
}

impl Gate {
    /// For one of so many `cases`. `threshold` is a share, such as 0.05.
    pub fn new(threshold: f64, cases: usize) -> Self {
        let risk = RISK / cases as f64;
        Self { threshold, risk, ratios: Vec::new(), looks: 0, next_look: FIRST_LOOK }
    }

    /// Gives a judgement as soon as the ratios decide one.
    pub fn add(&mut self, ratio: Ratio) -> Option<Judgement> {
        self.ratios.push(ratio);
        if self.ratios.len() < self.next_look {
            return None;
        }
        self.looks += 1;
        self.next_look = self.next_look * 3 / 2;
        // 1/2, 1/6, 1/12 and so on add up to less than one.
        let share = (1.0 - LAST_LOOK_SHARE) / f64::from(self.looks * (self.looks + 1));
        let judgement = self.look(share * self.risk);
        if judgement.verdict == SpeedVerdict::Inconclusive { None } else { Some(judgement) }
    }

    /// The judgement when there will be no more ratios.
    pub fn close(&self) -> Judgement {
        self.look(LAST_LOOK_SHARE * self.risk)
    }

    fn look(&self, risk: f64) -> Judgement {
        let sorted = |part: fn(&Ratio) -> f64| {
            let mut values: Vec<f64> = self.ratios.iter().map(part).collect();
            values.sort_by(f64::total_cmp);
            values
        };
        let (least, most) = (sorted(|ratio| ratio.least), sorted(|ratio| ratio.most));
        let count = self.ratios.len();
        let interval = rank(count, risk).map(|rank| (least[rank - 1], most[count - rank]));
        let verdict = match interval {
            Some((low, _)) if low > 1.0 + self.threshold => SpeedVerdict::Regression,
            Some((_, high)) if high <= 1.0 + self.threshold => SpeedVerdict::Pass,
            _ => SpeedVerdict::Inconclusive,
        };
        Judgement { verdict, ratio: median(sorted(|ratio| ratio.value)), interval }
    }
}

/// The highest rank, from 1, at which one of `count` values lies above the true median with at most
/// this chance.
fn rank(count: usize, risk: f64) -> Option<usize> {
    // Logarithms, because the first terms underflow beyond a thousand pairs.
    let mut term = -(count as f64) * std::f64::consts::LN_2;
    let mut chance = 0.0;
    let ranks = (1..=count).take_while(|&rank| {
        chance += libm::exp(term);
        term += libm::log((count + 1 - rank) as f64 / rank as f64);
        chance <= risk
    });
    ranks.last()
}

pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some((values[(values.len() - 1) / 2] + upper) / 2.0)
}

#[cfg(test)]
mod tests {
    use ladders_engine::simulate::Kernel;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// The verdicts of 500 runs of five cases, the third slowed by `slowdown`. Each timing has
    /// noise of this deviation, and one in twenty is disturbed to half as long again.
    fn runs(noise: f64, slowdown: f64, others: f64, most_pairs: u32) -> Vec<Vec<SpeedVerdict>> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut timing = move || {
            let normal = (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
            (1.0 + noise * normal) * if rng.random_bool(0.05) { 1.5 } else { 1.0 }
        };
        let mut run = || {
            let mut gates = vec![Gate::new(0.05, 5); 5];
            let mut judged = [None; 5];
            let mut pairs = 0;
            while pairs < most_pairs && judged.contains(&None) {
                for case in 0..5 {
                    if judged[case].is_none() && pairs < most_pairs {
                        let slowed = 1.0 + if case == 2 { slowdown } else { others };
                        let ratio = Ratio::sure(slowed * timing() / timing());
                        judged[case] = gates[case].add(ratio).map(|judgement| judgement.verdict);
                        pairs += 1;
                    }
                }
            }
            (0..5).map(|case| judged[case].unwrap_or_else(|| gates[case].close().verdict)).collect()
        };
        (0..500).map(|_| run()).collect()
    }

    fn count(runs: &[Vec<SpeedVerdict>], verdict: SpeedVerdict) -> usize {
        runs.iter().filter(|run| run.contains(&verdict)).count()
    }

    #[test]
    fn the_ranks_are_those_of_the_binomial_table() {
        // Of 20 values, 5 or fewer lie below the median with a chance of 0.0207; 4 or fewer,
        // 0.0059.
        assert_eq!((rank(20, 0.021), rank(20, 0.02)), (Some(6), Some(5)));
        assert_eq!((rank(5, 0.03), rank(5, 0.032), rank(0, 0.5)), (None, Some(1), None));
        // The normal approximation: 5,000 - 1.96 * 50.
        assert_eq!(rank(10_000, 0.025), Some(4_902));
    }

    #[test]
    fn equal_binaries_raise_no_alarm() {
        for noise in [0.05, 0.10] {
            assert_eq!(count(&runs(noise, 0.0, 0.0, 600), SpeedVerdict::Regression), 0, "{noise}");
        }
        assert!(count(&runs(0.05, 0.0, 0.0, 600), SpeedVerdict::Inconclusive) < 25);
    }

    #[test]
    fn five_cases_on_the_very_threshold_raise_an_alarm_in_at_most_one_run_of_a_hundred() {
        for noise in [0.05, 0.10] {
            assert!(count(&runs(noise, 0.05, 0.05, 600), SpeedVerdict::Regression) <= 5, "{noise}");
        }
    }

    #[test]
    fn one_slowed_case_among_five_is_caught() {
        for noise in [0.05, 0.10] {
            let runs = runs(noise, 0.15, 0.0, 600);
            let caught = runs.iter().filter(|run| run[2] == SpeedVerdict::Regression).count();
            assert!(caught >= 475, "{caught} of 500 with noise {noise}");
            let regressions = runs.iter().flatten().filter(|&&v| v == SpeedVerdict::Regression);
            assert_eq!(regressions.count(), caught);
        }
    }

    #[test]
    fn too_few_pairs_decide_nothing() {
        assert!(runs(0.0, 1.0, 0.0, 20).iter().all(|run| run == &[SpeedVerdict::Inconclusive; 5]));
    }

    fn sample(nanoseconds: f64, cpu_nanoseconds: Option<f64>, waited: bool) -> Sample {
        Sample {
            kernel: Kernel::Scalar,
            threads: 1,
            nanoseconds,
            textbook: Some(100.0),
            dice: None,
            finished: 1,
            turns_mean: 1.0,
            turns_sd: 0.0,
            rolls_mean: 1.0,
            cpu_nanoseconds,
            waited,
        }
    }

    fn verdict_of_many(ratio: Ratio) -> SpeedVerdict {
        let mut gate = Gate::new(0.15, 1);
        (0..100).find_map(|_| gate.add(ratio)).unwrap_or_else(|| gate.close()).verdict
    }

    #[test]
    fn waiting_for_a_core_is_no_regression_against_a_baseline() {
        use SpeedVerdict::{Inconclusive, Pass, Regression};
        // The baseline has 10 ns a game.
        for (now, verdict) in [
            (sample(1_000.0, Some(10.0), true), Pass),
            (sample(1_000.0, Some(15.0), true), Inconclusive),
            (sample(1_000.0, Some(30.0), true), Regression),
            (sample(1_000.0, None, true), Inconclusive),
            (sample(12.0, Some(12.0), false), Regression),
            (sample(12.0, None, false), Regression),
        ] {
            assert_eq!(
                verdict_of_many(Ratio::to_baseline(&now, 10.0).unwrap()),
                verdict,
                "{now:?}"
            );
        }
    }

    #[test]
    fn waiting_for_a_core_decides_no_pair() {
        use SpeedVerdict::{Inconclusive, Pass, Regression};
        for (ours, theirs, verdict) in [
            (sample(90.0, Some(10.0), true), sample(10.0, Some(10.0), false), Pass),
            (sample(12.0, Some(12.0), false), sample(90.0, Some(10.0), true), Regression),
            // An earlier release has only the wall's clock.
            (sample(30.0, Some(12.0), true), sample(40.0, None, false), Inconclusive),
            (sample(40.0, Some(10.0), true), sample(30.0, None, false), Inconclusive),
            (sample(12.0, Some(12.0), false), sample(10.0, None, false), Regression),
        ] {
            assert_eq!(verdict_of_many(Ratio::of_pair(&ours, &theirs)), verdict, "{ours:?}");
        }
    }
}
