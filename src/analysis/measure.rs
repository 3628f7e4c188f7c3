//! The table of measures: every figure of a scenario, each written once.
//!
//! The result files, the screen, the report, `--require`, `impact` and `design` all read this
//! table, so a new row reaches them all. Rows are in the order of their columns in `liveness.csv`
//! and `race.csv`, and of their rows in `comparison.csv`, so a new one goes last.

use ladders_engine::board::Jump;
use ladders_engine::exact::{Distribution, Solution};
use ladders_engine::scenario::Setup;
use ladders_engine::stats;
use ladders_engine::stats::{Mean, PairedMeasure, Share};
pub use ladders_engine::tally::Within as Limit;
use ladders_engine::tally::{Sums, Tally};
use ladders_engine::text::percent;

use super::sample::Sample;

/// All that is known about a measure.
#[derive(Clone, Copy)]
pub struct Spec {
    pub column: &'static str,
    /// What the screen and the report call it. Flags take this too.
    pub heading: &'static str,
    /// A sentence for a reader who does not know the heading.
    pub meaning: &'static str,
    pub kind: Kind,
    pub over: Over,
    pub file: File,
    pub need: Need,
    /// Whether the detail that it needs must have the landings on squares and jumps.
    pub needs_landings: bool,
    /// The flag without which it has no value.
    pub flag: Option<Flag>,
    /// Whether `comparison.csv` has a row for it.
    pub is_compared: bool,
    /// What a paired run counts of it, game by game.
    pub paired: Option<PairedMeasure>,
    /// Whether the screen has it in the table of the race, if that is its file.
    pub is_printed: bool,
    pub played: for<'a> fn(&'a Tally, Context) -> Option<Sample<'a>>,
    /// None if only games can give it.
    pub solved: Option<fn(&Solution, Context) -> Option<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Real,
    Whole,
    /// From 0 to 1.
    Share,
}

/// The games that a figure is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Over {
    /// A game that does not finish counts as endless.
    AllGames,
    FinishedGames,
}

/// The result file that has a measure's column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum File {
    Summary,
    Liveness,
    Race,
}

/// What must be solved or counted for a measure, beyond the means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// The distribution of turns, of rolls or of stalls. Games always give these.
    Turns,
    Rolls,
    Stalls,
    /// What `--detail` adds.
    Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Within,
    RollSeconds,
}

/// What a measure may ask about its scenario.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub setup: &'a Setup,
    pub within: Option<Limit>,
    pub roll_seconds: Option<f64>,
}

/// The parts that most rows leave out.
const USUAL: Spec = Spec {
    column: "",
    heading: "",
    meaning: "",
    kind: Kind::Real,
    over: Over::FinishedGames,
    file: File::Summary,
    need: Need::Nothing,
    needs_landings: false,
    flag: None,
    is_compared: false,
    paired: None,
    is_printed: true,
    played: |_, _| None,
    solved: None,
};
const TURNS_PERCENTILE: Spec =
    Spec { kind: Kind::Whole, over: Over::AllGames, need: Need::Turns, ..USUAL };
const ROLLS_PERCENTILE: Spec = Spec { need: Need::Rolls, ..TURNS_PERCENTILE };
const OF_LIVENESS: Spec = Spec { file: File::Liveness, ..USUAL };
const OF_THE_RACE: Spec = Spec { file: File::Race, need: Need::Detail, ..USUAL };

/// Makes the enum, the list of its values and the lookup from one set of rows.
macro_rules! measures {
    ($($(#[$doc:meta])* $name:ident => $spec:expr,)*) => {
        /// A figure of a scenario. It is over finished games unless it says otherwise.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Measure { $($(#[$doc])* $name,)* }

        impl Measure {
            /// Every measure.
            pub(crate) const ALL: &[Self] = &[$(Self::$name,)*];

            pub(crate) fn spec(self) -> &'static Spec {
                static SPECS: &[Spec] = &[$($spec,)*];
                &SPECS[self as usize]
            }
        }
    };
}

measures! {
    /// The mean turns.
    Turns => Spec {
        column: "turns_mean",
        heading: "turns",
        paired: Some(PairedMeasure::Turns),
        meaning: "Turns are those of all players together.",
        is_compared: true,
        played: |tally, _| mean(tally, tally.turns),
        solved: Some(|solution, _| solution.turns_mean),
        ..USUAL
    },
    /// Their standard deviation.
    TurnsSd => Spec {
        column: "turns_sd",
        heading: "sd",
        played: |tally, _| {
            Some(Sample::Deviation { mean: tally.turns_mean()?, histogram: &tally.turns_histogram })
        },
        solved: Some(|solution, _| solution.turns_sd),
        ..USUAL
    },
    /// The fewest turns.
    TurnsMin => Spec {
        column: "turns_min",
        heading: "min",
        kind: Kind::Whole,
        played: |tally, _| count(tally.shortest?.turns),
        solved: Some(|solution, _| Some(solution.turns_min? as f64)),
        ..USUAL
    },
    /// The least of the commonest lengths, as far as the histogram tells.
    TurnsMode => Spec {
        column: "turns_mode",
        heading: "mode",
        kind: Kind::Whole,
        need: Need::Turns,
        played: |tally, _| count(tally.turns_histogram.mode()?.min(tally.longest?.turns)),
        solved: Some(|solution, _| Some(solution.turns.as_ref()?.mode()? as f64)),
        ..USUAL
    },
    /// The turns that half of all games stay within.
    TurnsP50 => Spec {
        column: "turns_p50",
        heading: "median",
        played: |tally, _| played_turns(tally, 500),
        solved: Some(|solution, _| percentile(&solution.turns, 500)),
        ..TURNS_PERCENTILE
    },
    /// The same for 90% of all games.
    TurnsP90 => Spec {
        column: "turns_p90",
        heading: "p90",
        played: |tally, _| played_turns(tally, 900),
        solved: Some(|solution, _| percentile(&solution.turns, 900)),
        ..TURNS_PERCENTILE
    },
    /// The same for 99%.
    TurnsP99 => Spec {
        column: "turns_p99",
        heading: "p99",
        played: |tally, _| played_turns(tally, 990),
        solved: Some(|solution, _| percentile(&solution.turns, 990)),
        ..TURNS_PERCENTILE
    },
    /// The same for 99.9%.
    TurnsP999 => Spec {
        column: "turns_p999",
        heading: "p99.9",
        played: |tally, _| played_turns(tally, 999),
        solved: Some(|solution, _| percentile(&solution.turns, 999)),
        ..TURNS_PERCENTILE
    },
    /// The most turns of a game that was played.
    TurnsMax => Spec {
        column: "turns_max",
        heading: "max",
        kind: Kind::Whole,
        played: |tally, _| count(tally.longest?.turns),
        ..USUAL
    },
    /// The mean rounds.
    Rounds => Spec {
        column: "rounds_mean",
        heading: "rounds",
        paired: Some(PairedMeasure::Rounds),
        is_compared: true,
        played: |tally, _| mean(tally, tally.rounds),
        solved: Some(|solution, _| solution.rounds_mean),
        ..USUAL
    },
    /// The mean rolls.
    Rolls => Spec {
        column: "rolls_mean",
        heading: "rolls",
        paired: Some(PairedMeasure::Rolls),
        is_compared: true,
        played: |tally, _| mean(tally, tally.rolls),
        solved: Some(|solution, _| solution.rolls_mean),
        ..USUAL
    },
    /// The rolls that half of all games stay within.
    RollsP50 => Spec {
        column: "rolls_p50",
        heading: "median rolls",
        played: |tally, context| played_rolls(tally, context, 500),
        solved: Some(|solution, context| solved_rolls(solution, context, 500)),
        ..ROLLS_PERCENTILE
    },
    /// The same for 90% of all games.
    RollsP90 => Spec {
        column: "rolls_p90",
        heading: "p90 rolls",
        played: |tally, context| played_rolls(tally, context, 900),
        solved: Some(|solution, context| solved_rolls(solution, context, 900)),
        ..ROLLS_PERCENTILE
    },
    /// The same for 99%.
    RollsP99 => Spec {
        column: "rolls_p99",
        heading: "p99 rolls",
        played: |tally, context| played_rolls(tally, context, 990),
        solved: Some(|solution, context| solved_rolls(solution, context, 990)),
        ..ROLLS_PERCENTILE
    },
    /// The share of games with a stall.
    Stalled => Spec {
        column: "stalled_share",
        heading: "with a stall",
        kind: Kind::Share,
        need: Need::Stalls,
        played: |tally, _| stats::stalled_share(tally).map(Sample::Share),
        solved: Some(|solution, _| solution.stalled_share),
        ..OF_LIVENESS
    },
    /// The mean stalls. `summary.csv` has it too.
    Stalls => Spec {
        column: "stalls_mean",
        heading: "stalls",
        paired: Some(PairedMeasure::Stalls),
        meaning: "A stall is a roll that passes the last square and is refused, bounced or wrapped.",
        is_compared: true,
        played: |tally, _| mean(tally, tally.stalls),
        solved: Some(|solution, _| solution.stalls_mean),
        ..OF_LIVENESS
    },
    /// The stalls that half of the games stay within.
    StallsP50 => Spec {
        column: "stalls_p50",
        heading: "median stalls",
        kind: Kind::Whole,
        need: Need::Stalls,
        played: |tally, _| played_stalls(tally, 500),
        solved: Some(|solution, _| percentile(&solution.stalls, 500)),
        ..OF_LIVENESS
    },
    /// The same for 99%.
    StallsP99 => Spec {
        column: "stalls_p99",
        heading: "p99 stalls",
        kind: Kind::Whole,
        need: Need::Stalls,
        played: |tally, _| played_stalls(tally, 990),
        solved: Some(|solution, _| percentile(&solution.stalls, 990)),
        ..OF_LIVENESS
    },
    /// The most stalls of a game that was played.
    StallsMax => Spec {
        column: "stalls_max",
        heading: "most stalls",
        kind: Kind::Whole,
        played: |tally, _| tally.longest.and(count(tally.stalls_max)),
        ..OF_LIVENESS
    },
    /// The mean of each game's longest run of stalls.
    Streak => Spec {
        column: "streak_mean",
        heading: "mean streak",
        meaning: "A streak is a game's longest run of stalls by one player.",
        need: Need::Detail,
        played: |tally, _| per_game(tally, tally.detail.as_ref()?.streak_sum),
        ..OF_LIVENESS
    },
    /// The longest run of stalls in a game that was played.
    StreakMax => Spec {
        column: "streak_max",
        heading: "longest streak",
        kind: Kind::Whole,
        need: Need::Detail,
        played: |tally, _| tally.longest.and(count(tally.detail.as_ref()?.streak_max)),
        ..OF_LIVENESS
    },
    /// The mean turns of the endgame.
    Endgame => Spec {
        column: "endgame_turns_mean",
        heading: "endgame turns",
        meaning: "The endgame begins when a token is within one roll of the goal.",
        need: Need::Detail,
        played: |tally, _| per_game(tally, tally.detail.as_ref()?.endgame_turns_sum),
        ..OF_LIVENESS
    },
    /// The share of games that the first seat wins.
    FirstSeat => Spec {
        column: "first_seat_share",
        heading: "seat 1",
        paired: Some(PairedMeasure::FirstSeat),
        meaning: "Seat 1 is the share of wins of whoever begins.",
        kind: Kind::Share,
        is_compared: true,
        played: |tally, _| share(tally, *tally.wins.first()?),
        solved: Some(|solution, _| solution.seat_shares.first().copied()),
        ..USUAL
    },
    /// That of the seat that wins least.
    WorstSeat => Spec {
        column: "seat_share_min",
        heading: "worst seat",
        meaning: "The worst seat is the place in the order of play that wins least often.",
        kind: Kind::Share,
        played: |tally, _| share(tally, *tally.wins.iter().min()?),
        solved: Some(|solution, _| solution.seat_shares.iter().copied().reduce(f64::min)),
        ..USUAL
    },
    /// That of the seat that wins most.
    BestSeat => Spec {
        column: "seat_share_max",
        heading: "best seat",
        meaning: "The best seat is the place in the order of play that wins most often.",
        kind: Kind::Share,
        played: |tally, _| share(tally, *tally.wins.iter().max()?),
        solved: Some(|solution, _| solution.seat_shares.iter().copied().reduce(f64::max)),
        ..USUAL
    },
    /// The share of all games that finish.
    Finish => Spec {
        column: "finish_share",
        heading: "finish",
        paired: Some(PairedMeasure::Finish),
        kind: Kind::Share,
        over: Over::AllGames,
        is_compared: true,
        played: |tally, _| tally.finish_share().map(Sample::Share),
        solved: Some(|solution, _| Some(solution.finish_share)),
        ..USUAL
    },
    /// The share of all games that are over within the length that the request gives.
    Within => Spec {
        column: "within_share",
        heading: "within",
        paired: Some(PairedMeasure::Within),
        kind: Kind::Share,
        over: Over::AllGames,
        flag: Some(Flag::Within),
        is_compared: true,
        played: |tally, context| match context.within? {
            Limit::Turns(turns) => stats::within_share(tally, turns).map(Sample::Share),
            Limit::Rolls(rolls) => stats::within_rolls_share(tally, rolls).map(Sample::Share),
        },
        solved: Some(|solution, _| solution.within_share),
        ..USUAL
    },
    /// The mean minutes, at the seconds a roll that the request gives.
    Minutes => Spec {
        column: "minutes_mean",
        heading: "minutes",
        paired: Some(PairedMeasure::Rolls),
        flag: Some(Flag::RollSeconds),
        is_compared: true,
        played: |tally, context| Some(Sample::Mean(tally.rolls_mean()?.times(context.minutes(1.0)?))),
        solved: Some(|solution, context| context.minutes(solution.rolls_mean?)),
        ..USUAL
    },
    /// The minutes that 90% of all games stay within.
    MinutesP90 => Spec {
        column: "minutes_p90",
        heading: "p90 minutes",
        meaning: "Nine games in ten are over within the p90.",
        kind: Kind::Real,
        flag: Some(Flag::RollSeconds),
        played: |tally, context| played_rolls(tally, context, 900)?.in_minutes(context.roll_seconds?),
        solved: Some(|solution, context| context.minutes(solved_rolls(solution, context, 900)?)),
        ..ROLLS_PERCENTILE
    },
    /// The mean changes of the lead.
    LeadChanges => Spec {
        column: "lead_changes_mean",
        heading: "lead changes",
        meaning: "The lead is read after each round, and at the win.",
        is_compared: true,
        played: |tally, _| mean(tally, tally.race()?.lead_changes),
        ..OF_THE_RACE
    },
    /// The mean of the winner's greatest deficit, in squares.
    Comeback => Spec {
        column: "comeback_mean",
        heading: "deficit",
        meaning: "The deficit is the most squares by which the winner was ever behind.",
        is_compared: true,
        is_printed: false,
        played: |tally, _| mean(tally, tally.race()?.comeback),
        ..OF_THE_RACE
    },
    /// The share of games won from a quarter of the goal behind.
    ComebackShare => Spec {
        column: "comeback_share",
        heading: "comebacks",
        meaning: "Comebacks are games won from a quarter of the way behind.",
        kind: Kind::Share,
        is_compared: true,
        played: |tally, _| share(tally, tally.race()?.comeback_games),
        ..OF_THE_RACE
    },
    /// The mean squares that the nearest other token had left at the win.
    Margin => Spec {
        column: "margin_mean",
        heading: "margin",
        meaning: "The margin is the squares that the runner-up had left.",
        is_compared: true,
        played: |tally, _| mean(tally, tally.race()?.margin),
        ..OF_THE_RACE
    },
    /// The share of games in which that was at most the highest total of the dice.
    Close => Spec {
        column: "close_share",
        heading: "close",
        meaning: "A game is close if the runner-up had at most the highest roll to go.",
        kind: Kind::Share,
        is_compared: true,
        played: |tally, _| share(tally, tally.race()?.close_games),
        ..OF_THE_RACE
    },
    /// The share of games that left a token with over two thirds of the way to go.
    Stranded => Spec {
        column: "stranded_share",
        heading: "stranded",
        meaning: "A stranded player has over two thirds of the way to go at the win.",
        kind: Kind::Share,
        is_compared: true,
        played: |tally, _| share(tally, tally.race()?.stranded_games),
        ..OF_THE_RACE
    },
    /// The mean snakes that a game slides down.
    Snakes => Spec {
        column: "snakes_mean",
        heading: "snakes taken",
        is_printed: false,
        needs_landings: true,
        played: |tally, context| played_jumps(tally, context, |jump| !jump.is_ladder()),
        solved: Some(|solution, context| solved_jumps(solution, context, |jump| !jump.is_ladder())),
        ..OF_THE_RACE
    },
    /// The mean ladders that a game climbs.
    Ladders => Spec {
        column: "ladders_mean",
        heading: "ladders taken",
        is_printed: false,
        needs_landings: true,
        played: |tally, context| played_jumps(tally, context, Jump::is_ladder),
        solved: Some(|solution, context| solved_jumps(solution, context, Jump::is_ladder)),
        ..OF_THE_RACE
    },
    /// The mean changes of the lead, divided by the mean rounds.
    LeadChangesPerRound => Spec {
        column: "lead_changes_per_round",
        heading: "per round",
        meaning: "Lead changes per round allow for the length of the game.",
        played: |tally, _| {
            let changes = Mean::of(tally.race()?.lead_changes, tally.finished)?;
            Some(Sample::ratio(changes, tally.rounds_mean()?))
        },
        ..OF_THE_RACE
    },
}

impl Measure {
    /// Its column in `summary.csv`, `liveness.csv` or `race.csv`, such as `turns_mean`.
    pub fn column(self) -> &'static str {
        self.spec().column
    }

    pub(crate) fn heading(self) -> &'static str {
        self.spec().heading
    }

    pub(crate) fn is_share(self) -> bool {
        self.spec().kind == Kind::Share
    }

    pub(crate) fn is_whole(self) -> bool {
        self.spec().kind == Kind::Whole
    }

    pub(crate) fn of_file(file: File) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |measure| measure.spec().file == file)
    }

    /// A share as a percentage, and any other value as `number` writes it.
    pub(crate) fn show(self, value: f64, number: impl Fn(f64) -> String) -> String {
        if self.is_share() { percent(value) } else { number(value) }
    }
}

impl Context<'_> {
    pub fn minutes(self, rolls: f64) -> Option<f64> {
        Some(rolls * self.roll_seconds? / 60.0)
    }
}

fn mean(tally: &Tally, sums: Sums) -> Option<Sample<'static>> {
    Mean::of(sums, tally.finished).map(Sample::Mean)
}

fn share(tally: &Tally, games: u64) -> Option<Sample<'static>> {
    Share::of(games, tally.finished).map(Sample::Share)
}

fn count(count: u64) -> Option<Sample<'static>> {
    Some(Sample::Bare(count as f64))
}

/// A mean whose squares are not counted, so that it has no interval.
fn per_game(tally: &Tally, sum: u128) -> Option<Sample<'static>> {
    (tally.finished > 0).then(|| Sample::Bare(sum as f64 / tally.finished as f64))
}

fn played_turns(tally: &Tally, per_mille: u32) -> Option<Sample<'_>> {
    Sample::percentile(&tally.turns_histogram, per_mille, tally.games(), tally.longest?.turns)
}

fn played_rolls<'a>(tally: &'a Tally, context: Context, per_mille: u32) -> Option<Sample<'a>> {
    if context.setup.rolls_are_turns() {
        return played_turns(tally, per_mille);
    }
    Sample::percentile(tally.rolls_histogram.as_ref()?, per_mille, tally.games(), u64::MAX)
}

fn played_stalls(tally: &Tally, per_mille: u32) -> Option<Sample<'_>> {
    Sample::percentile(&tally.stalls_histogram, per_mille, tally.finished, tally.stalls_max)
}

fn percentile(distribution: &Option<Distribution>, per_mille: u32) -> Option<f64> {
    Some(distribution.as_ref()?.percentile(per_mille)? as f64)
}

fn solved_rolls(solution: &Solution, context: Context, per_mille: u32) -> Option<f64> {
    let rolls = if context.setup.rolls_are_turns() { &solution.turns } else { &solution.rolls };
    percentile(rolls, per_mille)
}

fn played_jumps(
    tally: &Tally,
    context: Context,
    counts: fn(Jump) -> bool,
) -> Option<Sample<'static>> {
    // Detail that was counted without the landings has no squares.
    let detail = tally.detail.as_ref().filter(|detail| !detail.rests.is_empty())?;
    let uses = stats::per_game(tally, &detail.jump_uses)?;
    Some(Sample::Bare(sum_of_uses(&uses, context, counts)))
}

fn solved_jumps(solution: &Solution, context: Context, counts: fn(Jump) -> bool) -> Option<f64> {
    Some(sum_of_uses(&solution.detail.as_ref()?.jump_uses, context, counts))
}

fn sum_of_uses(uses: &[f64], context: Context, counts: fn(Jump) -> bool) -> f64 {
    let jumps = context.setup.board().jumps().iter().zip(uses);
    jumps.filter(|(jump, _)| counts(**jump)).fold(0.0, |sum, (_, uses)| sum + uses)
}
