//! A seeded search for a board with a given length.

mod candidates;
mod forecast;
mod lone;
mod output;
mod random;
mod search;
mod trial;

use std::ops::ControlFlow;
use std::sync::mpsc;

pub(crate) use output::off_by;

use super::solving::on_threads;
use super::{LayoutError, Progress};
use crate::board::{Board, Jump, Square};
use crate::exact;
use crate::progress::Monitor;
use crate::rules::{Again, Penalty, Rules};
use crate::scenario::Scenario;
use crate::threads::all_cores;

/// With no count of jumps, a board has one for this many squares, as printed boards do.
const SQUARES_A_JUMP: u32 = 5;

/// The mean and the deviation of a game's length.
type Moments = [f64; 2];
/// Hears the miss of each board that is the closest so far.
type OnCloser<'a> = &'a (dyn Fn(f64) + Sync);

/// The jumps that a board is to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Jumps {
    /// This many, of whichever kinds suit the length.
    Any(u32),
    /// So many of each kind.
    Kinds {
        /// The jumps that go down.
        snakes: u32,
        /// The jumps that go up.
        ladders: u32,
    },
}

impl Jumps {
    /// From whichever counts were given, with a note if that leaves a kind out.
    pub(crate) fn from_counts(
        size: Square,
        jumps: Option<u32>,
        snakes: Option<u32>,
        ladders: Option<u32>,
    ) -> Result<(Self, Option<String>), LayoutError> {
        let missing = match (snakes, ladders) {
            (None, None) => return Ok((Self::Any(jumps.unwrap_or(size / SQUARES_A_JUMP)), None)),
            (None, _) => Some("snakes"),
            (_, None) => Some("ladders"),
            _ => None,
        };
        let given = snakes.unwrap_or(0) + ladders.unwrap_or(0);
        let all = jumps.unwrap_or(given);
        if all < given || all > given && missing.is_none() {
            return Err(LayoutError::Impossible(format!(
                "--jumps {all} counts snakes and ladders together, but those given make {given}; \
                 mend it or leave it out"
            )));
        }
        let [snakes, ladders] = [snakes, ladders].map(|count| count.unwrap_or(all - given));
        let note = |kind| format!("the board gets no {kind}; give --{kind} or --jumps for some");
        Ok((Self::Kinds { snakes, ladders }, missing.filter(|_| jumps.is_none()).map(note)))
    }

    fn count(self) -> u64 {
        match self {
            Self::Any(count) => count.into(),
            Self::Kinds { snakes, ladders } => u64::from(snakes) + u64::from(ladders),
        }
    }

    fn may_replace(self, old: Jump, new: Jump) -> bool {
        matches!(self, Self::Any(_)) || old.is_ladder() == new.is_ladder()
    }
}

/// A request for a board with no chain, and no trap that a token can reach.
///
/// ```
/// use ladders::Rules;
/// use ladders::layout::{Design, Ending, Jumps};
///
/// let designed = Design::new(64, Jumps::Any(8), Rules::default(), 40.0).seed(7).run()?;
/// assert_eq!(designed.ending, Ending::Found);
/// assert!((designed.closest.expect("it was found").turns_mean - 40.0).abs() <= 0.01);
/// # Ok::<(), ladders::layout::LayoutError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Design {
    size: Square,
    jumps: Jumps,
    rules: Rules,
    turns: f64,
    sd: Option<f64>,
    tolerance: Option<f64>,
    seed: u64,
    budget: Option<u64>,
    threads: usize,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The closest board is within the tolerance.
    Found,
    /// The budget was spent.
    Spent,
    /// The search met only boards that it had tried before.
    Exhausted,
    /// The watcher asked it to stop.
    Cancelled,
}

/// What a search gave.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Designed {
    /// Why it ended.
    pub ending: Ending,
    /// The closest board; none if every one had a trap, or was too long to solve.
    pub closest: Option<Closest>,
    /// The boards that were put to the solver.
    pub boards: u64,
    /// The steps that were spent.
    pub steps: u64,
}

/// A board, with the solver's figures for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Closest {
    /// The board.
    pub board: Board,
    /// Its mean turns.
    pub turns_mean: f64,
    /// Their deviation.
    pub turns_sd: f64,
    /// How far the mean is from the request, or the deviation if that was asked and is further.
    pub miss: f64,
}

impl Design {
    /// A board of `size` squares whose games take a mean of `turns`, all seats together.
    pub fn new(size: Square, jumps: Jumps, rules: Rules, turns: f64) -> Self {
        let threads = all_cores();
        Self {
            size,
            jumps,
            rules,
            turns,
            sd: None,
            tolerance: None,
            seed: 1,
            budget: None,
            threads,
        }
    }

    /// Asks for this deviation too.
    pub fn sd(self, sd: f64) -> Self {
        Self { sd: Some(sd), ..self }
    }

    /// How many turns the mean and the deviation may each be off; otherwise 0.01, or a
    /// ten-thousandth of the mean if that is more.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// The seed; otherwise 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The steps of arithmetic after which to give up. They are counted, not timed, so that every
    /// machine gives the same board.
    pub fn budget(self, steps: u64) -> Self {
        Self { budget: Some(steps), ..self }
    }

    /// The number of threads, which never changes the board.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Searches.
    pub fn run(&self) -> Result<Designed, LayoutError> {
        self.run_monitored(&Monitor::new())
    }

    /// The same. `watch` is called on this thread ten times a second, and breaks to end the
    /// search with the closest board so far.
    pub fn run_with(
        &self,
        mut watch: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Designed, LayoutError> {
        let (monitor, (sender, misses)) = (Monitor::new(), mpsc::channel());
        let mut miss = None;
        monitor.watch(
            || self.search(&monitor, &|miss| _ = sender.send(miss)),
            |now| {
                miss = misses.try_iter().last().or(miss);
                watch(Progress { done: now.done, total: now.total, miss })
            },
        )
    }

    /// The same, counting steps on `monitor`. A cancel ends it with the closest board so far.
    pub fn run_monitored(&self, monitor: &Monitor) -> Result<Designed, LayoutError> {
        self.search(monitor, &|_| ())
    }

    fn search(&self, monitor: &Monitor, on_closer: OnCloser) -> Result<Designed, LayoutError> {
        let empty = Scenario::new(Board::new(self.size, [] as [Jump; 0])?, self.rules.clone())?;
        if let Some(reason) = self.obstacle(&empty) {
            return Err(LayoutError::Impossible(reason));
        }
        exact::fits(empty.setup()).map_err(LayoutError::Unsolvable)?;
        monitor.start("steps", 0);
        on_threads(self.threads, || search::run(self, monitor, on_closer))
    }

    fn allowed_miss(&self) -> f64 {
        self.tolerance.unwrap_or((self.turns / 10_000.0).max(0.01))
    }

    fn miss(&self, [mean, sd]: Moments) -> f64 {
        let miss = (mean - self.turns).abs();
        self.sd.map_or(miss, |wanted| miss.max((sd - wanted).abs()))
    }

    /// The square of the token that begins furthest ahead.
    fn front(&self) -> Square {
        self.rules.starting_squares().into_iter().max().unwrap_or(self.rules.start)
    }

    /// What rules the request out without a search.
    fn obstacle(&self, empty: &Scenario) -> Option<String> {
        let (size, rules) = (self.size, empty.rules());
        let (has_snakes, lacks_ladders) = match self.jumps {
            Jumps::Any(count) => (false, count == 0),
            Jumps::Kinds { snakes, ladders } => (snakes > 0, ladders == 0),
        };
        // The last square starts no jump, nor does one that a snake ends on.
        let room = size - 1 - u32::from(has_snakes);
        let rounds = (size - self.front()).div_ceil(rules.dice.max_total().max(1));
        let fewest_turns = u64::from(rounds - 1) * u64::from(rules.players) + 1;
        // No jump can help a token that never lands, though a penalty may send it home.
        let never_lands = |&square: &Square| {
            empty.rolls().iter().all(|roll| empty.step(square, roll.total).landed.is_none())
                && (square == rules.start || rules.again_penalty != Penalty::Home)
        };
        let numbers = [self.turns, self.allowed_miss(), self.sd.unwrap_or(0.0)];
        Some(if !numbers.iter().all(|number| number.is_finite() && *number >= 0.0) {
            "the mean, the deviation and the tolerance are numbers from 0".into()
        } else if self.jumps.count() > room.into() {
            format!(
                "{size} squares have room for {room} such jumps without a chain, not {}; ask for \
                 fewer jumps or a larger --size",
                self.jumps.count()
            )
        } else if let Some(square) = rules.starting_squares().into_iter().find(never_lands) {
            format!(
                "no roll moves a token that begins on square {square}, so every board has a trap; \
                 change --dice, --end, --enter, --positions or --size"
            )
        } else if self.turns + self.allowed_miss() < 1.0 {
            "a game takes at least one turn; give --turns of 1 or more".into()
        } else if lacks_ladders
            && rules.again == Again::None
            && self.turns + self.allowed_miss() < fewest_turns as f64
        {
            format!(
                "without a ladder, no game on {size} squares takes under {fewest_turns} turns; ask \
                 for a ladder, more --turns or a smaller --size"
            )
        } else {
            return None;
        })
    }
}
