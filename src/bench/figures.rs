//! The samples of one case, and what they say.

use super::BenchError;
use super::answer::{Expected, pooled};
use super::cases::Case;
use super::contestant::Contestant;
use super::measure::{Order, Sample, Setting, Size};
use super::verdict::{Judgement, median};

/// All that has been measured of a case.
pub struct Runs {
    /// The case.
    pub case: Case,
    /// This binary's samples.
    pub ours: Vec<Sample>,
    /// The other binary's, pair by pair.
    pub theirs: Vec<Sample>,
    order: Order,
    expected: Expected,
}

/// The medians of a case's samples. Times are in nanoseconds a game.
#[allow(missing_docs, reason = "they are named as the columns are")]
pub struct Figures {
    pub runs: Runs,
    pub nanoseconds: f64,
    /// Half the distance between the quartiles, as a share of the median.
    pub spread: f64,
    pub textbook: f64,
    pub dice: f64,
    pub times_textbook: f64,
    pub times_dice: f64,
    pub rolls_mean: f64,
    pub turns_mean: f64,
    pub expected: Expected,
    pub is_right: bool,
    pub other_is_right: bool,
    pub judgement: Option<Judgement>,
}

/// Beside another binary, the textbook loop is timed in only this many samples.
const YARDSTICK_SAMPLES: usize = 5;
/// Later pairs are this much shorter. The two halves of a short pair meet more of the same noise,
/// and there is time for more pairs.
const SHORTER: u64 = 4;

impl Runs {
    /// Sizes the samples and finds the right answer.
    pub fn new(case: Case, setting: Setting) -> Result<Self, BenchError> {
        let size = Size::of(&case, setting)?;
        let order = Order { case: case.name.clone(), setting, size, seed: 0, own: case.as_own() };
        let expected = Expected::of(&case, size);
        Ok(Self { case, ours: Vec::new(), theirs: Vec::new(), order, expected })
    }

    /// How the case is played.
    pub fn setting(&self) -> Setting {
        self.order.setting
    }

    /// Whether another binary can time it, which for a user's own case takes a try.
    pub fn is_known_to(
        case: &Case,
        setting: Setting,
        other: &Contestant,
        listed: &[String],
    ) -> bool {
        let size = Size { games: 1, textbook_games: 0 };
        let order = |own| Order { case: case.name.clone(), setting, size, seed: 0, own: Some(own) };
        listed.contains(&case.name)
            || case.as_own().is_some_and(|own| other.sample(&order(own)).is_ok())
    }

    /// Takes a sample, and gives how many times as fast as the textbook loop it was.
    pub fn sample(&mut self, this: &Contestant) -> Result<f64, BenchError> {
        self.order.seed += 1;
        let sample = this.sample(&self.order)?;
        self.ours.push(sample);
        Ok(times_textbook(&sample).unwrap_or(f64::NAN))
    }

    /// Times both binaries on the same games, and gives this one's time over the other's.
    pub fn pair(&mut self, this: &Contestant, other: &Contestant) -> Result<f64, BenchError> {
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
        Ok(ours.nanoseconds / theirs.nanoseconds)
    }

    /// Each sample's speed over the textbook loop's, where that was timed.
    pub fn times_textbook(&self) -> Vec<f64> {
        self.ours.iter().filter_map(times_textbook).collect()
    }

    /// Sums up.
    pub fn into_figures(self, judgement: Option<Judgement>) -> Figures {
        let of = |figure: fn(&Sample) -> Option<f64>| -> Vec<f64> {
            self.ours.iter().filter_map(figure).collect()
        };
        let mut times = of(|sample| sample.textbook.and(Some(sample.nanoseconds)));
        times.sort_by(f64::total_cmp);
        let quartile = |n: usize| times.get(times.len() * n / 4).copied().unwrap_or(f64::NAN);
        Figures {
            nanoseconds: median(&times),
            spread: (quartile(3) - quartile(1)) / 2.0 / median(&times),
            textbook: median(&of(|sample| sample.textbook)),
            dice: median(&of(|sample| sample.dice)),
            times_textbook: median(&self.times_textbook()),
            times_dice: median(&of(|sample| Some(sample.nanoseconds / sample.dice?))),
            rolls_mean: median(&of(|sample| Some(sample.rolls_mean))),
            turns_mean: pooled(&self.ours).0,
            expected: self.expected,
            is_right: self.expected.is_met_by(&self.ours),
            other_is_right: self.theirs.is_empty() || self.expected.is_met_by(&self.theirs),
            judgement,
            runs: self,
        }
    }
}

fn times_textbook(sample: &Sample) -> Option<f64> {
    Some(sample.textbook? / sample.nanoseconds)
}
