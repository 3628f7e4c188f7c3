//! The one rule by which a scenario is held to a requirement. The screen, the exit code, `--by`,
//! the report, `design` and Python all get their verdicts from [`Requirements::check`].

use ladders_engine::stats::{FEWEST_GAMES, Interval, span};
use ladders_engine::text::{counted, in_short, percent};

use super::condition::Condition;
use crate::analysis::{Entry, Measure, ScenarioColumn, ScenarioColumns};
use crate::tabular::{Cell, TableError};

/// A failure misses by at least this, even where the value lies on the bound of `<`.
const LEAST_SHORTFALL: f64 = 1e-12;
/// An empty cell misses by this, which is more than any value does, and can still be added up.
const GREATEST_SHORTFALL: f64 = 1e9;
/// The games that are advised where there were too few for an interval.
const GAMES_FOR_AN_INTERVAL: f64 = 1_000.0;
/// An interval that just clears a bound on average does so in half of all runs. With twice the
/// games it does in four of five.
const GAMES_TO_SPARE: f64 = 2.0;

/// Whether something meets its requirements. The worst is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// The answer is no.
    Fails,
    /// The games that were played are too few to tell.
    Unclear,
    /// The answer is yes.
    Meets,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Fails => "fails",
            Self::Unclear => "unclear",
            Self::Meets => "meets",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub condition: Condition,
    pub column: ScenarioColumn,
}

/// All the requirements of a command.
#[derive(Clone, Debug)]
pub struct Requirements {
    pub list: Vec<Requirement>,
    /// Whether one of them says how many games must finish. Figures of the finished games can then
    /// be judged, as the user has said how many others may be missing from them.
    allows_unfinished_games: bool,
}

/// One scenario against one requirement.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub verdict: Verdict,
    /// The figure that was judged.
    pub value: Cell,
    pub reason: Reason,
    /// How far it is on the right side of the bound, as a part of the bound. It is below 0 on the
    /// wrong side, and for an unclear figure it is that of the interval's worse end.
    pub room: f64,
}

/// What a verdict rests on.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// The board cannot play these rules, for this cause.
    LeftOut(String),
    /// The figure is of finished games, and only this share finishes. It is 1 if games can get
    /// stuck, though none that was played did.
    Unfinished(f64),
    /// The exact value, in place of the simulated one.
    Solved,
    TooFewGames(u64),
    Interval {
        interval: Interval,
        games: u64,
    },
    Value,
}

impl Requirements {
    pub fn read(texts: &[String], columns: &ScenarioColumns) -> Result<Self, TableError> {
        let mut list = Vec::new();
        for text in texts {
            let typed = Condition::split("--require", text)?;
            let column = columns.find(typed.name).map_err(|advice| typed.refuse(&advice))?;
            list.push(Requirement {
                condition: typed.on_scenarios(column)?,
                column: column.clone(),
            });
        }
        let allows_unfinished_games = list.iter().any(|Requirement { condition, column }| {
            column.measure() == Some(Measure::Finish) && condition.bounds_from_below()
        });
        Ok(Self { list, allows_unfinished_games })
    }

    /// The first rule that fits decides.
    pub fn check(&self, requirement: &Requirement, entry: &Entry) -> Check {
        let Requirement { condition, column } = requirement;
        let exact = exact_value(column, entry);
        let value = exact.clone().unwrap_or_else(|| column.cell(entry));

        if column.is_over_finished_games()
            && !self.allows_unfinished_games
            && entry.has_unfinished_games()
        {
            let share = exact_finish_share(entry).or(entry.value(Measure::Finish)).unwrap_or(0.0);
            // It ranks below any that misses a little, and the lower the fewer games finish.
            let room = condition.room(&value).min(0.0) - 1.0 - (1.0 - share);
            return Check {
                verdict: Verdict::Fails,
                value,
                reason: Reason::Unfinished(share),
                room,
            };
        }
        let Some(tally) = entry.tally().filter(|_| column.subject().is_some()) else {
            return Check::of_value(condition, value, Reason::Value);
        };
        if exact.is_some() || !column.can_be_played() {
            return Check::of_value(condition, value, Reason::Solved);
        }
        let sample = if column.is_over_finished_games() { tally.finished } else { tally.games() };
        if sample < FEWEST_GAMES {
            let (room, reason) = (condition.room(&value).min(0.0), Reason::TooFewGames(sample));
            return Check { verdict: Verdict::Unclear, value, reason, room };
        }
        match column.measure().and_then(|measure| entry.estimate(measure)?.interval) {
            Some(interval) if condition.is_order() => {
                Check::of_interval(condition, value, interval, tally.games())
            }
            _ => Check::of_value(condition, value, Reason::Value),
        }
    }
}

/// The solver knows no cap, so its figures are not those of games of which some were capped.
fn exact_value(column: &ScenarioColumn, entry: &Entry) -> Option<Cell> {
    let value = match column.measure()? {
        Measure::Finish => exact_finish_share(entry)?,
        measure => entry.exact(measure).filter(|_| !entry.was_capped())?,
    };
    Some(column.cell_of_value(Some(value)))
}

fn exact_finish_share(entry: &Entry) -> Option<f64> {
    let solution = entry.solution().filter(|_| !entry.was_capped())?;
    // A tiny chance of getting stuck is lost in rounding when it is taken from 1.
    let most = if solution.stuck_share > 0.0 { 1.0_f64.next_down() } else { 1.0 };
    Some(solution.finish_share.min(most))
}

impl Check {
    /// Any requirement of a scenario that its board cannot play.
    pub fn of_left_out(cause: String) -> Self {
        let (value, reason) = (Cell::Empty, Reason::LeftOut(cause));
        Self { verdict: Verdict::Fails, value, reason, room: f64::NEG_INFINITY }
    }

    fn of_value(condition: &Condition, value: Cell, reason: Reason) -> Self {
        let verdict = if condition.holds(&value) { Verdict::Meets } else { Verdict::Fails };
        Self { verdict, room: condition.room(&value), value, reason }
    }

    fn of_interval(condition: &Condition, value: Cell, interval: Interval, games: u64) -> Self {
        // The interval of a percentile may have no upper end.
        let ends = [interval.low, interval.high.min(f64::MAX)].map(Cell::from);
        let mut room = condition.room(&value);
        let verdict = match ends.each_ref().map(|end| condition.holds(end)) {
            [true, true] => Verdict::Meets,
            [false, false] => Verdict::Fails,
            _ => {
                room = condition.room(&ends[0]).min(condition.room(&ends[1]));
                Verdict::Unclear
            }
        };
        Self { verdict, value, reason: Reason::Interval { interval, games }, room }
    }

    /// How far it is from meeting its requirement, as a part of the bound.
    pub fn shortfall(&self) -> f64 {
        match self.verdict {
            Verdict::Meets => 0.0,
            _ => (-self.room).clamp(LEAST_SHORTFALL, GREATEST_SHORTFALL),
        }
    }

    /// Whether it fails, and its value shows why.
    pub fn fails_by_its_value(&self) -> bool {
        self.verdict == Verdict::Fails
            && !matches!(self.reason, Reason::LeftOut(_) | Reason::Unfinished(_))
    }

    /// Whether it is a worse result than `other`.
    pub fn is_worse_than(&self, other: &Self) -> bool {
        (self.verdict, self.room) < (other.verdict, other.room)
    }

    /// About how many games would settle an unclear figure, if the true value is near the one that
    /// was found. No number will if that lies on the bound.
    pub fn games_to_settle(&self, condition: &Condition) -> f64 {
        let Reason::Interval { interval, games } = self.reason else {
            return GAMES_FOR_AN_INTERVAL;
        };
        let Some((value, bound)) = self.value.number().zip(condition.bound()) else {
            return f64::INFINITY;
        };
        if interval.high.is_infinite() {
            return 10.0 * games as f64;
        }
        // An interval narrows with the square root of the games.
        let reach = if bound < value { value - interval.low } else { interval.high - value };
        let times_too_wide = reach / (value - bound).abs();
        if times_too_wide.is_nan() {
            return f64::INFINITY;
        }
        GAMES_TO_SPARE * times_too_wide * times_too_wide * games as f64
    }

    /// Such as `fails turns_mean<=37 with 39.000000`.
    pub fn in_words(&self, condition: &Condition) -> String {
        let value = match self.value {
            Cell::Empty => "no value".into(),
            _ => self.value.in_short(),
        };
        match (&self.reason, self.verdict) {
            (Reason::LeftOut(cause), _) => {
                format!("fails {condition}, as this board cannot play it: {cause}")
            }
            (&Reason::Unfinished(share), _) => {
                format!("fails {condition}, as {}", unfinished(share))
            }
            (&Reason::TooFewGames(games), _) => {
                format!(
                    "is unclear on {condition}, with {value} from only {}",
                    counted(games, "game")
                )
            }
            (Reason::Interval { interval, .. }, Verdict::Unclear) => format!(
                "is unclear on {condition}, with {value} and a 95% interval of {}",
                span(*interval, |end| if end.is_finite() {
                    in_short(end)
                } else {
                    "no end".into()
                })
            ),
            (Reason::Solved, verdict) => {
                format!("{} {condition} with {value}, solved", verdict.name())
            }
            (_, verdict) => format!("{} {condition} with {value}", verdict.name()),
        }
    }

    /// The same in a few words, where the value does not say it all.
    pub fn remark(&self) -> Option<String> {
        Some(match self.reason {
            Reason::LeftOut(_) => "cannot be played".into(),
            Reason::Unfinished(1.0) => "can get stuck".into(),
            Reason::Unfinished(share) => format!("{} finish", percent(share)),
            _ if self.verdict == Verdict::Unclear => "unclear".into(),
            Reason::Solved => "solved".into(),
            _ => return None,
        })
    }
}

fn unfinished(finish_share: f64) -> String {
    match finish_share {
        0.0 => "none of its games finishes".into(),
        1.0 => "its games can get stuck".into(),
        share => format!("only {} of its games finish", percent(share)),
    }
}
