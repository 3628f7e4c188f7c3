//! Takes the samples and sums them up. It takes a round of all cases at a time, so that a slow
//! spell hurts them alike.

use std::time::Instant;

use ladders_engine::exact::{Solver, cap_risk, solve_if_cheap};
use ladders_engine::progress::{Monitor, Reporting};

use super::baseline::Baseline;
use super::cases::{Case, Task};
use super::sample::{Binary, Order, Sample, SampleError, Setting, Size};
use super::verdict::{Gate, Judgement, Ratio, SpeedVerdict, median};

const ROUNDS: usize = 25;
/// A baseline has more, since a later run can make no more pairs than it has samples.
const ROUNDS_TO_SAVE: usize = 81;
/// Beside another binary, the textbook loop is timed in only this many samples.
const YARDSTICK_SAMPLES: usize = 5;
/// Later pairs are this much shorter. The two halves of a short pair meet more of the same noise,
/// and there is time for more pairs.
const SHORTER: u64 = 4;
/// A right answer lies further off about once in 500 million checks.
const MOST_STANDARD_ERRORS: f64 = 6.0;
/// To check an answer, the solver may work as hard as it would beside this many games.
const WORTH_GAMES: u64 = 1_000_000_000;

/// What a run is held against.
pub enum Rival {
    Binary(Binary),
    Saved(Baseline),
}

impl Rival {
    /// Takes out the cases that the rival lacks, and gives their names.
    pub fn remove_unknown(
        &self,
        cases: &mut Vec<Case>,
        setting: Setting,
    ) -> Result<Vec<String>, SampleError> {
        let listed = match self {
            Self::Binary(other) => other.cases()?,
            Self::Saved(baseline) => baseline.times_textbook.keys().cloned().collect(),
        };
        let is_known = |case: &Case| match (self, case.as_own()) {
            // No list has a user's own case, so it takes a try.
            (Self::Binary(other), Some(_)) => {
                let size = Size { games: 1, textbook_games: 0 };
                other.sample(&first_order(case, setting, size)).is_ok()
            }
            _ => listed.contains(&case.name),
        };
        Ok(cases.extract_if(.., |case| !is_known(case)).map(|case| case.name).collect())
    }
}

fn first_order(case: &Case, setting: Setting, size: Size) -> Order {
    Order { case: case.name.clone(), setting, size, seed: 0, own: case.as_own() }
}

/// A benchmark that is being run.
pub struct Rounds<'a> {
    cases: Vec<Measured>,
    this: Binary,
    deadline: Instant,
    monitor: &'a Monitor,
}

impl<'a> Rounds<'a> {
    /// Sizes the samples, and finds the right answers. `this` is the binary that is running.
    pub fn new(
        cases: Vec<Case>,
        setting: Setting,
        this: Binary,
        deadline: Instant,
        monitor: &'a Monitor,
    ) -> Result<Self, SampleError> {
        monitor.start("samples", (cases.len() * ROUNDS) as u64);
        let mut measured = Vec::new();
        for case in cases {
            let size = Size::of(&case, setting)?;
            measured.push(Measured {
                order: first_order(&case, setting, size),
                expected: Expected::of(&case, size, monitor),
                case,
                ours: Vec::new(),
                theirs: Vec::new(),
                judgement: None,
            });
        }
        Ok(Self { cases: measured, this, deadline, monitor })
    }

    /// Times this binary beside the textbook loop, until each case has enough such samples.
    pub fn alone(&mut self, is_for_baseline: bool) -> Result<(), SampleError> {
        let rounds = if is_for_baseline { ROUNDS_TO_SAVE } else { ROUNDS };
        for round in 0..rounds {
            for place in 0..self.cases.len() {
                let taken = self.cases[place].beside_textbook().count();
                if taken <= round && self.has_time_for(place) {
                    self.cases[place].sample(&self.this)?;
                    self.count_sample(rounds);
                }
            }
        }
        Ok(())
    }

    /// Takes pairs until each case is judged. `threshold` is a share, such as 0.05.
    pub fn against(&mut self, rival: &Rival, threshold: f64) -> Result<(), SampleError> {
        let mut gates = vec![Gate::new(threshold, self.cases.len()); self.cases.len()];
        while self.cases.iter().any(|case| case.judgement.is_none()) {
            for (place, gate) in gates.iter_mut().enumerate() {
                if self.cases[place].judgement.is_none() {
                    self.cases[place].judgement = match self.next_ratio(place, rival)? {
                        Some(ratio) => gate.add(ratio),
                        None => Some(gate.close()),
                    };
                    self.count_sample(ROUNDS);
                }
            }
        }
        Ok(())
    }

    pub fn cases(&self) -> &[Measured] {
        &self.cases
    }

    /// None once the time, or the baseline's samples, have run out.
    fn next_ratio(&mut self, place: usize, rival: &Rival) -> Result<Option<Ratio>, SampleError> {
        if !self.has_time_for(place) {
            return Ok(None);
        }
        let case = &mut self.cases[place];
        match rival {
            Rival::Binary(other) => case.pair(&self.this, other).map(Some),
            Rival::Saved(baseline) => {
                let Some(saved) = baseline.sample(&case.case.name, case.ours.len()) else {
                    return Ok(None);
                };
                Ok(Ratio::to_baseline(&case.sample(&self.this)?, saved))
            }
        }
    }

    /// Every case gets one sample, however late.
    fn has_time_for(&self, place: usize) -> bool {
        self.cases[place].ours.is_empty() || Instant::now() < self.deadline
    }

    fn count_sample(&self, likely_rounds: usize) {
        let done: usize = self.cases.iter().map(|case| case.ours.len()).sum();
        let total = (self.cases.len() * likely_rounds).max(done + 1);
        self.monitor.set(done as u64, total as u64);
    }
}

/// All that has been measured of a case.
pub struct Measured {
    pub case: Case,
    /// This binary's samples.
    pub ours: Vec<Sample>,
    /// The other binary's, pair by pair.
    pub theirs: Vec<Sample>,
    pub expected: Expected,
    pub judgement: Option<Judgement>,
    order: Order,
}

/// The medians of a case's samples. Times are in nanoseconds a game.
#[derive(Clone, Copy)]
pub struct Speed {
    pub nanoseconds: f64,
    /// Half the distance between the quartiles, as a share of the median.
    pub spread: f64,
    pub textbook: f64,
    pub times_textbook: f64,
    /// These three are none for a case that is solved.
    pub dice: Option<f64>,
    pub times_dice: Option<f64>,
    pub rolls_per_second: Option<f64>,
}

impl Speed {
    /// Games, or solutions, a second.
    pub fn rate(self) -> f64 {
        1e9 / self.nanoseconds
    }
}

impl Measured {
    fn sample(&mut self, this: &Binary) -> Result<Sample, SampleError> {
        self.order.seed += 1;
        let sample = this.sample(&self.order)?;
        self.ours.push(sample);
        Ok(sample)
    }

    /// Times both binaries on the same games.
    fn pair(&mut self, this: &Binary, other: &Binary) -> Result<Ratio, SampleError> {
        self.order.seed += 1;
        let mut order = self.order.clone();
        if self.ours.len() >= YARDSTICK_SAMPLES {
            order.size = Size { games: order.size.games.div_ceil(SHORTER), textbook_games: 0 };
        }
        // They take turns to go first, so that a drift favours neither.
        let (ours, theirs) = if self.order.seed.is_multiple_of(2) {
            (this.sample(&order)?, other.sample(&order)?)
        } else {
            let theirs = other.sample(&order)?;
            (this.sample(&order)?, theirs)
        };
        self.ours.push(ours);
        self.theirs.push(theirs);
        Ok(Ratio::of_pair(&ours, &theirs))
    }

    fn beside_textbook(&self) -> impl Iterator<Item = &Sample> {
        self.ours.iter().filter(|sample| sample.textbook.is_some())
    }

    /// The full samples that are not spoiled. If most are spoiled there are none, as the rest are
    /// then likely to be so too, and only to have escaped notice.
    fn sound_samples(&self) -> Vec<&Sample> {
        let (spoiled, sound): (Vec<_>, Vec<_>) =
            self.beside_textbook().partition(|sample| sample.is_spoiled());
        if spoiled.len() > sound.len() { Vec::new() } else { sound }
    }

    /// Each sound sample's speed over the textbook loop's.
    pub fn times_textbook(&self) -> Vec<f64> {
        self.sound_samples().into_iter().filter_map(Sample::times_textbook).collect()
    }

    /// None if the machine was too busy to tell.
    pub fn speed(&self) -> Option<Speed> {
        let samples = self.sound_samples();
        let median_of = |figure: fn(&Sample) -> Option<f64>| {
            median(samples.iter().copied().filter_map(figure).collect())
        };
        let nanoseconds = median_of(|sample| Some(sample.time()))?;
        let mut times: Vec<f64> = samples.iter().map(|sample| sample.time()).collect();
        times.sort_by(f64::total_cmp);
        let quartile = |number: usize| times[times.len() * number / 4];
        let rolls = median_of(|sample| sample.dice.and(Some(sample.rolls_mean)));
        Some(Speed {
            nanoseconds,
            spread: (quartile(3) - quartile(1)) / 2.0 / nanoseconds,
            textbook: median_of(|sample| sample.textbook)?,
            times_textbook: median_of(Sample::times_textbook)?,
            dice: median_of(|sample| sample.dice),
            times_dice: median_of(|sample| Some(sample.time() / sample.dice?)),
            rolls_per_second: rolls.map(|rolls| rolls * 1e9 / nanoseconds),
        })
    }

    /// The mean turns of all the games that this binary played.
    pub fn turns_mean(&self) -> f64 {
        pooled(&self.ours).0
    }

    pub fn is_right(&self) -> bool {
        self.expected.is_met_by(&self.ours)
    }

    pub fn rival_is_right(&self) -> bool {
        self.theirs.is_empty() || self.expected.is_met_by(&self.theirs)
    }

    pub fn verdict(&self) -> Option<SpeedVerdict> {
        Some(self.judgement?.verdict)
    }

    /// Whether its answer is right and, if it had a rival, it is known to be no slower.
    pub fn passed(&self) -> bool {
        self.is_right() && self.verdict().is_none_or(|verdict| verdict == SpeedVerdict::Pass)
    }
}

/// The mean turns that a case must give.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    pub turns_mean: f64,
    /// 0 for the exact value.
    se: f64,
}

impl Expected {
    /// The exact value or, beyond the solver's reach, the textbook loop's. The solver is itself
    /// held to that loop, and so are games that the cap cuts short, as the solver knows no cap.
    fn of(case: &Case, size: Size, monitor: &Monitor) -> Self {
        let scenario = case.scenario();
        let is_capped = cap_risk(&scenario).is_some_and(|risk| risk >= 1e-12);
        if case.task != Task::Solve && !is_capped {
            let solver = Solver::new().means_only();
            let solution = solve_if_cheap(&solver, &scenario, WORTH_GAMES, monitor);
            if let Some(turns_mean) = solution.and_then(|solution| solution.turns_mean) {
                return Self { turns_mean, se: 0.0 };
            }
        }
        match case.textbook().play(25 * size.textbook_games, 0).turns_mean() {
            Some(mean) => Self { turns_mean: mean.value, se: mean.se().unwrap_or(0.0) },
            None => Self { turns_mean: 0.0, se: 0.0 },
        }
    }

    /// Whether it is the solver's.
    pub fn is_exact(self) -> bool {
        self.se == 0.0
    }

    fn is_met_by(self, samples: &[Sample]) -> bool {
        let (mean, se) = pooled(samples);
        (mean - self.turns_mean).abs() <= MOST_STANDARD_ERRORS * libm::hypot(se, self.se)
    }
}

/// The mean turns of all the samples' games, and its standard error.
fn pooled(samples: &[Sample]) -> (f64, f64) {
    let (mut games, mut turns, mut variance) = (0.0, 0.0, 0.0);
    for sample in samples {
        let finished = sample.finished as f64;
        games += finished;
        turns += finished * sample.turns_mean;
        variance += finished * sample.turns_sd.powi(2);
    }
    (turns / games, variance.sqrt() / games)
}

#[cfg(test)]
mod tests {
    use ladders_engine::simulate::Kernel;

    use super::*;

    const SAMPLE: Sample = Sample {
        kernel: Kernel::Scalar,
        threads: 2,
        nanoseconds: 10.0,
        textbook: Some(200.0),
        dice: None,
        finished: 10_000,
        turns_mean: 50.0,
        turns_sd: 20.0,
        rolls_mean: 50.0,
        cpu_nanoseconds: None,
        waited: false,
    };
    const EXPECTED: Expected = Expected { turns_mean: 50.0, se: 0.0 };

    #[test]
    fn a_mean_is_wrong_beyond_six_standard_errors_of_all_samples_together() {
        // Four samples of 10,000 games: the standard error is 20 / 200.
        let is_right = |turns_mean| EXPECTED.is_met_by(&[Sample { turns_mean, ..SAMPLE }; 4]);
        assert_eq!([50.59, 50.61, 49.39].map(is_right), [true, false, false]);
        assert!(!EXPECTED.is_met_by(&[Sample { finished: 0, ..SAMPLE }]));
    }

    #[test]
    fn waiting_for_a_core_reaches_no_figure() {
        let figures = |ours: &[Sample]| {
            let case = Case::named("classic").remove(0);
            let setting = Setting { kernel: Kernel::Scalar, threads: 2, detail: false };
            let order = first_order(&case, setting, Size { games: 1, textbook_games: 1 });
            let (ours, theirs) = (ours.to_vec(), Vec::new());
            let case = Measured { case, ours, theirs, expected: EXPECTED, judgement: None, order };
            (case.speed().map(|speed| speed.nanoseconds), case.times_textbook())
        };
        let spoiled = Sample { nanoseconds: 900.0, waited: true, ..SAMPLE };
        assert_eq!(figures(&[spoiled, SAMPLE]), (Some(10.0), vec![20.0]));
        assert_eq!(figures(&[spoiled, spoiled, SAMPLE]), (None, vec![]));
        let on_the_cpu = Sample { threads: 1, cpu_nanoseconds: Some(20.0), ..spoiled };
        assert_eq!(figures(&[on_the_cpu]), (Some(20.0), vec![10.0]));
    }
}
