//! What a board is to be, and what rules that out before any search.

use std::num::NonZeroU32;
use std::slice::from_ref;

use ladders_engine::board::{Board, BoardError, Jump, Square};
pub(super) use ladders_engine::exact::Moments;
use ladders_engine::exact::{self, JumpTrials};
use ladders_engine::markov::Work;
use ladders_engine::rules::Capture;
use ladders_engine::rules::{Again, Rules, Setback};
use ladders_engine::scenario::Scenario;
use ladders_engine::scenario::can_land_from;
use ladders_engine::simulate::{PlayGrid, Simulation};
use ladders_engine::threads::all_cores;

use crate::analysis::{Measure, Request, Study};
use crate::command_line::CommandLine;
use crate::layout::error::LayoutError;

/// The squares in a row of a printed board, unless it says otherwise.
const COLUMNS: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// The games that confirm a simulated requirement.
const GAMES: u64 = 1_000_000;
/// With no count of jumps, a board has one for this many squares, as printed boards do.
const SQUARES_A_JUMP: u32 = 5;

/// A request for a board with no chain, and no trap that a token can reach.
///
/// ```
/// use ladders::layout::{Design, Jumps};
/// use ladders::{Rules, requirements::Verdict};
///
/// let designed = Design::new(64, Jumps::Any(8), Rules::default(), 40.0).seed(7).run()?;
/// assert_eq!(designed.verdict, Verdict::Meets);
/// assert_eq!(designed.board.expect("it was found").jumps().len(), 8);
/// # Ok::<(), ladders::layout::LayoutError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Design {
    pub(super) size: Square,
    pub(super) jumps: Jumps,
    /// The board to change, and the most jumps to move.
    pub(super) original: Option<(Board, u32)>,
    /// The lists of rules, the measures and the requirements.
    pub(super) request: Request,
    /// Whether `rules` were given, and not the request's lists.
    pub(super) has_typed_rules: bool,
    /// In a search, those of the first scenario.
    pub(super) rules: Rules,
    pub(super) turns: Option<f64>,
    pub(super) sd: Option<f64>,
    pub(super) tolerance: Option<f64>,
    pub(super) is_printable: bool,
    pub(super) columns: Option<NonZeroU32>,
    pub(super) games: u64,
    pub(super) seed: u64,
    pub(super) budget: Option<u64>,
    pub(super) threads: usize,
}

impl Design {
    /// A board of `size` squares whose games take a mean of `turns`, all seats together.
    pub fn new(size: Square, jumps: Jumps, rules: Rules, turns: f64) -> Self {
        let design = Self::meeting(size, jumps, Request::default()).turns(turns);
        Self { rules, has_typed_rules: true, ..design }
    }

    /// A board that meets the [requirements](Request::requirements) of `request` under every
    /// combination of its rules. The request's boards and plan are not used.
    pub fn meeting(size: Square, jumps: Jumps, request: Request) -> Self {
        Self {
            size,
            jumps,
            original: None,
            request,
            has_typed_rules: false,
            rules: Rules::default(),
            turns: None,
            sd: None,
            tolerance: None,
            is_printable: false,
            columns: None,
            games: GAMES,
            seed: 1,
            budget: None,
            threads: all_cores(),
        }
    }

    /// The same by moving the ends of at most `changes` jumps of `board`: as few jumps as will do,
    /// and then by as few squares. Its goal and special squares stay, and it gains no trap.
    pub fn changing(board: Board, changes: u32, request: Request) -> Self {
        let design = Self::meeting(board.size(), Jumps::Any(board.jumps().len() as u32), request);
        Self { original: Some((board, changes)), ..design }
    }

    /// Asks for this mean of turns, in every scenario.
    pub fn turns(self, turns: f64) -> Self {
        Self { turns: Some(turns), ..self }
    }

    /// Whether every new or moved jump must be easy to draw and to follow. It then crosses a row,
    /// runs at most one column more than its rows, shares no end with another, and keeps off
    /// square 1 and the goal.
    pub fn printable(self, is_printable: bool) -> Self {
        Self { is_printable, ..self }
    }

    /// The squares in a row; otherwise those of the board to change, or 10.
    pub fn columns(self, columns: NonZeroU32) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// The games that confirm a requirement which the solver cannot give; otherwise 1,000,000.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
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

    pub(super) fn check(&self) -> Result<(), LayoutError> {
        Simulation::new(self.games).threads(self.threads).check()?;
        let mut numbers = [self.turns, self.sd, self.tolerance].into_iter().flatten();
        let reason = if !numbers.all(|number| number.is_finite() && number >= 0.0) {
            "the mean, the deviation and the tolerance are numbers from 0"
        } else if self.turns.is_none() && self.sd.or(self.tolerance).is_some() {
            "--sd and --tolerance go with --turns; or use --require, such as 'turns_sd<=20'"
        } else if self.requirements().is_empty() {
            "say what the board is to do: give --turns, or --require, such as 'turns_p90<=60'"
        } else {
            return Ok(());
        };
        Err(LayoutError::Refused(reason.into()))
    }

    pub(super) fn check_from_nothing(&self) -> Result<(), LayoutError> {
        // Rules that refuse a board with no jumps may yet suit one that has some.
        let Ok(empty) = Scenario::new(Board::new(self.size, [] as [Jump; 0])?, self.rules.clone())
        else {
            return self.lack_of_room().map_or(Ok(()), |r| Err(LayoutError::Refused(r)));
        };
        if let Some(reason) = self.lack_of_room().or_else(|| self.obstacle(&empty)) {
            return Err(LayoutError::Refused(reason));
        }
        if self.turns.is_some() {
            exact::fits(empty.setup()).map_err(|error| LayoutError::unsolvable(&error))?;
        }
        Ok(())
    }

    /// The scenarios, on the board to change or else on one that stands in for those to come.
    pub(super) fn grid(&self) -> Result<Study, LayoutError> {
        let board = match &self.original {
            Some((board, _)) => board.clone(),
            None => self.jumps.stand_in(self.size)?.named("designed"),
        };
        // With detail, a requirement may name any column.
        let (boards, requirements) = (vec![board], self.requirements());
        let request = Request {
            boards,
            requirements,
            detail: true,
            plan: None,
            baseline: None,
            ..self.request.clone()
        };
        let typed_rules = if self.has_typed_rules { from_ref(&self.rules) } else { &[] };
        let grid = Study::with_rules(request, typed_rules)?;
        // No board could meet everything, as a scenario that is left out fails.
        match grid.left_out().first() {
            Some(left_out) => Err(left_out.reason.clone().into()),
            None => Ok(grid),
        }
    }

    /// Whether a new board of some length is all that is asked for.
    pub(super) fn is_for_a_length(&self) -> bool {
        self.original.is_none() && self.request.requirements.is_empty()
    }

    /// Those that the mean and the deviation come to, and then those of the request.
    fn requirements(&self) -> Vec<String> {
        let miss = self.allowed_miss();
        let mut requirements = Vec::new();
        for (measure, aim) in [(Measure::Turns, self.turns), (Measure::TurnsSd, self.sd)] {
            if let Some(aim) = aim {
                requirements.push(format!("{}>={}", measure.column(), aim - miss));
                requirements.push(format!("{}<={}", measure.column(), aim + miss));
            }
        }
        requirements.extend_from_slice(&self.request.requirements);
        requirements
    }

    /// The command that makes the same board again.
    pub(super) fn command(&self) -> String {
        let mut line = CommandLine::new("design");
        match (&self.original, self.jumps) {
            (Some((board, changes)), _) => {
                let (name, rest) = match self.request.board_args.split_first() {
                    Some((name, rest)) => (name.as_str(), rest),
                    None => (board.name(), &[][..]),
                };
                line.flag("from", name);
                line.words(rest);
                line.flag("changes", changes);
            }
            (None, Jumps::Any(count)) => {
                line.flag("size", self.size);
                line.flag("jumps", count);
            }
            (None, Jumps::Kinds { snakes, ladders }) => {
                line.flag("size", self.size);
                line.flag("snakes", snakes);
                line.flag("ladders", ladders);
            }
        }
        line.flag_if_given("turns", self.turns);
        line.flag_if_given("sd", self.sd);
        line.flag_if_given("tolerance", self.tolerance.map(|tolerance| format!("{tolerance:?}")));
        if self.has_typed_rules {
            line.rules(&self.rules);
        }
        self.request.add_rules_to(&mut line);
        self.request.add_aims_to(&mut line);
        line.switch("printable", self.is_printable);
        line.flag_if_given("columns", self.columns);
        line.flag_if_given("games", Some(self.games).filter(|&games| games != GAMES));
        line.flag("seed", self.seed);
        line.flag_if_given("budget", self.budget);
        line.to_string()
    }

    pub(super) fn print(&self) -> Option<Print> {
        let original = self.original.as_ref().map(|(board, _)| board);
        let columns = self.columns.or(original.and_then(Board::columns)).unwrap_or(COLUMNS);
        self.is_printable.then(|| Print { columns, goal: original.map_or(self.size, Board::goal) })
    }

    pub(super) fn allowed_miss(&self) -> f64 {
        self.tolerance.unwrap_or((self.turns.unwrap_or(0.0) / 10_000.0).max(0.01))
    }

    /// How many turns the mean is off, or the deviation if that is asked for and is further.
    pub(super) fn miss(&self, [mean, sd]: Moments) -> f64 {
        let miss = self.turns.map_or(0.0, |wanted| (mean - wanted).abs());
        self.sd.map_or(miss, |wanted| miss.max((sd - wanted).abs()))
    }

    /// The token that begins furthest ahead, alone on a board; none if it can reach a trap.
    pub(super) fn lone_token(&self, board: Board, work: &mut Work<'_>) -> Option<JumpTrials> {
        JumpTrials::new(board, &self.rules, self.front(), work)
    }

    /// The square of the token that begins furthest ahead.
    pub(super) fn front(&self) -> Square {
        self.rules.starting_squares().into_iter().max().unwrap_or(self.rules.start)
    }

    fn lack_of_room(&self) -> Option<String> {
        let (size, count) = (self.size, self.jumps.count());
        let has_snakes = matches!(self.jumps, Jumps::Kinds { snakes: 1.., .. });
        let (room, such) = match self.is_printable {
            true => ((size - 2) / 2, "printable jumps"),
            // The last square starts no jump, nor does one that a snake ends on.
            false => (size - 1 - u32::from(has_snakes), "such jumps without a chain"),
        };
        (count > room.into()).then(|| {
            format!(
                "{size} squares have room for {room} {such}, not {count}; ask for fewer jumps or a \
                 larger --size"
            )
        })
    }

    /// What rules out a board from nothing without a search. `empty` has no jumps.
    fn obstacle(&self, empty: &Scenario) -> Option<String> {
        let (size, rules) = (self.size, empty.rules());
        let lacks_ladders = matches!(self.jumps, Jumps::Any(0) | Jumps::Kinds { ladders: 0, .. });
        let rounds = (size - self.front()).div_ceil(rules.dice.max_total().max(1));
        let fewest_turns = u64::from(rounds - 1) * u64::from(rules.players) + 1;
        // No jump can help a token that never lands, though a penalty may send it home.
        let never_lands = |&square: &Square| {
            rules.other_dice.is_none()
                && rules.capture != Capture::Swap
                && !can_land_from(empty, square)
                && (square == rules.start || rules.again_penalty.setback() != Setback::ToStart)
        };
        let most_turns = self.turns.map_or(f64::INFINITY, |turns| turns + self.allowed_miss());
        let keeps_pace = rules.again == Again::None
            && rules.other_dice.is_none()
            && rules.capture != Capture::Swap;
        Some(if let Some(square) = rules.starting_squares().into_iter().find(never_lands) {
            format!(
                "no roll moves a token that begins on square {square}, so every board has a trap; \
                 change --dice, --end, --enter, --positions or --size"
            )
        } else if most_turns < 1.0 {
            "a game takes at least one turn; give --turns of 1 or more".into()
        } else if lacks_ladders && keeps_pace && most_turns < fewest_turns as f64 {
            format!(
                "without a ladder, no game on {size} squares takes under {fewest_turns} turns; ask \
                 for a ladder, more --turns or a smaller --size"
            )
        } else {
            return None;
        })
    }
}

/// The jumps that a board is to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
            return Err(LayoutError::Refused(format!(
                "--jumps {all} counts snakes and ladders together, but those given make {given}; \
                 mend it or leave it out"
            )));
        }
        let [snakes, ladders] = [snakes, ladders].map(|count| count.unwrap_or(all - given));
        let note = |kind| format!("the board gets no {kind}; give --{kind} or --jumps for some");
        Ok((Self::Kinds { snakes, ladders }, missing.filter(|_| jumps.is_none()).map(note)))
    }

    pub(super) fn count(self) -> u64 {
        match self {
            Self::Any(count) => count.into(),
            Self::Kinds { snakes, ladders } => u64::from(snakes) + u64::from(ladders),
        }
    }

    /// A board with a short jump of each kind that is wanted, to lay out and gauge rules on.
    pub(super) fn stand_in(self, size: Square) -> Result<Board, BoardError> {
        let (snakes, ladders) = match self {
            Self::Any(count) => (count, count),
            Self::Kinds { snakes, ladders } => (snakes, ladders),
        };
        let snake = (snakes > 0 && size > 4).then(|| (size - 1, size - 3));
        Board::new(size, snake.into_iter().chain((ladders > 0).then_some((1, 2))))
    }

    pub(super) fn may_replace(self, old: Jump, new: Jump) -> bool {
        matches!(self, Self::Any(_)) || old.is_ladder() == new.is_ladder()
    }
}

/// The rows of a printed board, which run to and fro from the bottom.
#[derive(Clone, Copy, Debug)]
pub(super) struct Print {
    pub columns: NonZeroU32,
    pub goal: Square,
}

impl Print {
    /// Whether a jump crosses a row, runs at most one column more than its rows, and keeps off
    /// the first square and the goal.
    pub fn suits(self, jump: Jump) -> bool {
        if [jump.from, jump.to].iter().any(|&end| end <= 1 || end == self.goal) {
            return false;
        }
        let [(row, column), (to_row, to_column)] = [jump.from, jump.to].map(|end| self.place(end));
        row != to_row && column.abs_diff(to_column) <= row.abs_diff(to_row) + 1
    }

    fn place(self, square: Square) -> (u32, u32) {
        let (row, along) = ((square - 1) / self.columns, (square - 1) % self.columns);
        (row, if row % 2 == 0 { along } else { self.columns.get() - 1 - along })
    }
}
