//! Judges ratios of times by the order-statistic interval of their median, which assumes nothing of
//! the noise but that pairs are independent.

/// The most that all cases and looks of a run together may risk a false alarm. A false pass is
/// allowed the same.
const RISK: f64 = 0.01;
/// The pairs at the first look. Each later look has half as many again.
const FIRST_LOOK: usize = 16;
/// The share of the risk kept for the look when time is up. That look has the most pairs and no
/// second chance, while an early one that cannot tell costs only time.
const LAST_LOOK_SHARE: f64 = 0.75;

/// What a case's pairs show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is not slower by more than the threshold.
    Pass,
    /// It is.
    Regression,
    /// The noise hides which.
    Inconclusive,
}

/// A verdict and its grounds. A ratio is the new time over the old.
#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// The median ratio.
    pub ratio: f64,
    /// Its interval, if there were enough pairs for one.
    pub interval: Option<(f64, f64)>,
}

#[derive(Clone, Default)]
struct Trial {
    ratios: Vec<f64>,
    looks: u32,
    next_look: usize,
    judgement: Option<Judgement>,
}

/// Takes ratios from the cases in turn, until each is decided or `next_ratio` has no more for it.
/// `threshold` is a share, such as 0.05.
pub fn judge<E>(
    cases: usize,
    threshold: f64,
    mut next_ratio: impl FnMut(usize) -> Result<Option<f64>, E>,
) -> Result<Vec<Judgement>, E> {
    let mut trials = vec![Trial { next_look: FIRST_LOOK, ..Trial::default() }; cases];
    while trials.iter().any(|trial| trial.judgement.is_none()) {
        for (case, trial) in trials.iter_mut().enumerate().filter(|t| t.1.judgement.is_none()) {
            let ratio = next_ratio(case)?;
            trial.ratios.extend(ratio);
            if ratio.is_none() || trial.ratios.len() == trial.next_look {
                let share =
                    if ratio.is_none() { LAST_LOOK_SHARE } else { trial.count_early_look() };
                let judgement = trial.look(share * RISK / cases as f64, threshold);
                let is_final = ratio.is_none() || judgement.verdict != Verdict::Inconclusive;
                trial.judgement = is_final.then_some(judgement);
            }
        }
    }
    Ok(trials.into_iter().filter_map(|trial| trial.judgement).collect())
}

impl Trial {
    /// Plans the next look, and returns this one's share of the case's risk.
    fn count_early_look(&mut self) -> f64 {
        (self.looks, self.next_look) = (self.looks + 1, self.next_look * 3 / 2);
        // 1/2, 1/6, 1/12 and so on add up to less than one.
        (1.0 - LAST_LOOK_SHARE) / f64::from(self.looks * (self.looks + 1))
    }

    fn look(&mut self, risk: f64, threshold: f64) -> Judgement {
        self.ratios.sort_by(f64::total_cmp);
        let count = self.ratios.len();
        let interval = rank(count, risk).map(|n| (self.ratios[n - 1], self.ratios[count - n]));
        let verdict = match interval {
            Some((low, _)) if low > 1.0 + threshold => Verdict::Regression,
            Some((_, high)) if high <= 1.0 + threshold => Verdict::Pass,
            _ => Verdict::Inconclusive,
        };
        Judgement { verdict, ratio: median(&self.ratios), interval }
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

/// NaN if there are no values.
pub(super) fn median(values: &[f64]) -> f64 {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    let at = |place: usize| values.get(place).copied().unwrap_or(f64::NAN);
    (at(values.len().saturating_sub(1) / 2) + at(values.len() / 2)) / 2.0
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// The verdicts of 500 runs of five cases, the third slowed by `slowdown`. Each timing has
    /// noise of this deviation, and one in twenty is disturbed to half as long again.
    fn runs(noise: f64, slowdown: f64, others: f64, most_pairs: u32) -> Vec<Vec<Verdict>> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut timing = move || {
            let normal = (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
            (1.0 + noise * normal) * if rng.random_bool(0.05) { 1.5 } else { 1.0 }
        };
        let mut run = || {
            let mut pairs = 0..most_pairs;
            let judged = judge::<()>(5, 0.05, |case| {
                let slowed = 1.0 + if case == 2 { slowdown } else { others };
                Ok(pairs.next().map(|_| slowed * timing() / timing()))
            });
            judged.unwrap().iter().map(|judgement| judgement.verdict).collect()
        };
        (0..500).map(|_| run()).collect()
    }

    fn count(runs: &[Vec<Verdict>], verdict: Verdict) -> usize {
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
            assert_eq!(count(&runs(noise, 0.0, 0.0, 600), Verdict::Regression), 0, "{noise}");
        }
        assert!(count(&runs(0.05, 0.0, 0.0, 600), Verdict::Inconclusive) < 25);
    }

    #[test]
    fn five_cases_on_the_very_threshold_raise_an_alarm_in_at_most_one_run_of_a_hundred() {
        for noise in [0.05, 0.10] {
            assert!(count(&runs(noise, 0.05, 0.05, 600), Verdict::Regression) <= 5, "{noise}");
        }
    }

    #[test]
    fn one_slowed_case_among_five_is_caught() {
        for noise in [0.05, 0.10] {
            let runs = runs(noise, 0.15, 0.0, 600);
            let caught = runs.iter().filter(|run| run[2] == Verdict::Regression).count();
            assert!(caught >= 475, "{caught} of 500 with noise {noise}");
            let regressions = runs.iter().flatten().filter(|&&v| v == Verdict::Regression);
            assert_eq!(regressions.count(), caught);
        }
    }

    #[test]
    fn too_few_pairs_decide_nothing() {
        assert!(runs(0.0, 1.0, 0.0, 20).iter().all(|run| run == &[Verdict::Inconclusive; 5]));
    }
}
