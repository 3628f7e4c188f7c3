//! Whether the games that were timed gave the right mean.

use ladders_engine::exact::{Solver, cap_risk};

use super::cases::{Case, Task};
use super::measure::{Sample, Size};
use super::textbook::Textbook;

/// A right answer lies further off about once in 500 million checks.
const MOST_STANDARD_ERRORS: f64 = 6.0;
/// The solver may work as hard as it would beside this many games.
const WORTH_GAMES: u64 = 1_000_000_000;

/// The mean turns that a case must give.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    /// The mean.
    pub turns_mean: f64,
    /// 0 for the exact value.
    se: f64,
}

impl Expected {
    /// The exact value or, beyond the solver's reach, the textbook loop's. The solver is itself
    /// held to that loop, and so are games that the cap cuts short, as the solver knows no cap.
    pub(super) fn of(case: &Case, size: Size) -> Self {
        let scenario = case.scenario();
        let solution = Solver::new().means_only().solve_if_cheap(&scenario, WORTH_GAMES);
        let solution = solution.filter(|_| {
            case.task != Task::Solve && cap_risk(&scenario).is_none_or(|risk| risk < 1e-12)
        });
        if let Some(turns_mean) = solution.and_then(|solution| solution.turns_mean) {
            return Self { turns_mean, se: 0.0 };
        }
        let mean = Textbook::of(case).play(25 * size.textbook_games, 0).turns_mean();
        let (turns_mean, se) = mean.map_or((0.0, None), |mean| (mean.value, mean.se()));
        Self { turns_mean, se: se.unwrap_or(0.0) }
    }

    /// Whether it is the solver's.
    pub fn is_exact(self) -> bool {
        self.se == 0.0
    }

    pub(super) fn is_met_by(self, samples: &[Sample]) -> bool {
        let (mean, se) = pooled(samples);
        (mean - self.turns_mean).abs() <= MOST_STANDARD_ERRORS * libm::hypot(se, self.se)
    }
}

/// The mean turns of all the samples' games, and its standard error.
pub(super) fn pooled(samples: &[Sample]) -> (f64, f64) {
    let sum = |of: fn(&Sample) -> f64| -> f64 {
        samples.iter().map(|sample| sample.finished as f64 * of(sample)).sum()
    };
    let games = sum(|_| 1.0);
    (sum(|sample| sample.turns_mean) / games, sum(|sample| sample.turns_sd.powi(2)).sqrt() / games)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ladders_engine::simulate::Kernel;

    #[test]
    fn a_mean_is_wrong_beyond_six_standard_errors_of_all_samples_together() {
        let sample = |turns_mean, finished| Sample {
            kernel: Kernel::Scalar,
            threads: 1,
            nanoseconds: 1.0,
            textbook: None,
            dice: None,
            finished,
            turns_mean,
            turns_sd: 20.0,
            rolls_mean: 0.0,
        };
        // Four samples of 10,000 games: the standard error is 20 / 200.
        let expected = Expected { turns_mean: 50.0, se: 0.0 };
        assert!(expected.is_met_by(&[sample(50.59, 10_000); 4]));
        assert!(!expected.is_met_by(&[sample(50.61, 10_000); 4]));
        assert!(!expected.is_met_by(&[sample(49.39, 10_000); 4]));
        assert!(!expected.is_met_by(&[sample(50.0, 0)]));
    }
}
