//! The columns that have one value for each scenario: those of `summary.csv`, `liveness.csv`,
//! `race.csv` and `boards.csv`. The files are written from these, and flags name them.

use std::collections::HashSet;

use ladders_engine::board::{Board, Jump};
use ladders_engine::rules::{Rule, Rules};
use ladders_engine::text::printable;

use super::entry::{Axis, Entry};
use super::grid::LeftOut;
use super::measure::{File, Flag, Measure, Need, Over};
use super::request::Request;
use crate::tabular::{Cell, Column, ColumnType, find_column, usual_spelling};

/// The column that says whether a scenario meets every requirement.
pub const MEETS: &str = "meets";

/// The columns of the other result files and of `--by`. A board's own columns keep off these too,
/// so that any two tables can be joined on the names that they share.
#[rustfmt::skip]
pub const OTHER_NAMES: &[&str] = &[
    MEETS, "rules", "turns_mean_fraction", "scenarios", "meeting", "verdict",
    "turns", "rolls", "stalls", "share", "cumulative", "seat", "wins", "ci_low", "ci_high",
    "baseline", "axis", "measure", "value", "baseline_value", "difference", "exact_difference",
    "baseline_finish_share", "square", "rests_mean", "from", "to", "kind", "uses_mean",
    "game", "outcome", "winner",
    "winner_changed_share", "winner_changed_ci_low", "winner_changed_ci_high", "shorter_share",
    "same_length_share", "longer_share", "example_game",
];

/// A column, and where its cells come from.
#[derive(Clone, Debug)]
pub struct ScenarioColumn {
    pub head: Column,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Label,
    RuleSet,
    Rule(Rule),
    Board(fn(&Board) -> Cell),
    /// One of a board's own keys.
    Attribute(String),
    /// The same for every scenario.
    Fixed(Cell),
    /// How many games were played.
    Games,
    Measure(Measure),
    /// What only games tell about a measure, such as its standard error.
    OfGames(Measure, fn(&Entry) -> Cell),
    /// What the solver tells about one.
    OfSolution(Measure, fn(&Entry) -> Cell),
}

impl ScenarioColumn {
    fn new(name: &str, column_type: ColumnType, source: Source) -> Self {
        Self { head: Column::new(name, column_type), source }
    }

    fn of_measure(measure: Measure, request: &Request) -> Self {
        let column_type = if measure.is_whole() { ColumnType::Whole } else { ColumnType::Real };
        let head = Column::new(measure.column(), column_type);
        Self { head: head.printed_as(&heading(measure, request)), source: Source::Measure(measure) }
    }

    fn of_rule(rule: Rule) -> Self {
        let column_type = if rule.spec().is_count { ColumnType::Whole } else { ColumnType::Text };
        Self::new(&rule.column(), column_type, Source::Rule(rule))
    }

    pub fn name(&self) -> &str {
        self.head.name()
    }

    pub fn cell(&self, entry: &Entry) -> Cell {
        match &self.source {
            Source::Label => entry.label().into(),
            Source::Games => entry.tally().map(|tally| tally.games()).into(),
            Source::Measure(measure) => self.cell_of_value(entry.value(*measure)),
            Source::OfGames(_, cell) | Source::OfSolution(_, cell) => cell(entry),
            _ => {
                let setup = entry.setup();
                self.given_cell(setup.board(), entry.rule_set.as_deref(), setup.rules())
            }
        }
    }

    /// Empty for a figure, as such a scenario has none.
    pub fn cell_of_left_out(&self, scenario: &LeftOut) -> Cell {
        match self.source {
            Source::Label => scenario.label.as_str().into(),
            _ => self.given_cell(&scenario.board, scenario.rule_set.as_deref(), &scenario.rules),
        }
    }

    /// A value of its measure, with the column's type.
    pub fn cell_of_value(&self, value: Option<f64>) -> Cell {
        match self.head.column_type() {
            ColumnType::Whole => value.map(|value| value as u64).into(),
            _ => value.into(),
        }
    }

    fn given_cell(&self, board: &Board, rule_set: Option<&str>, rules: &Rules) -> Cell {
        match &self.source {
            Source::RuleSet => rule_set.into(),
            Source::Rule(rule) if rule.spec().is_count => {
                rules.get(*rule).parse::<u64>().ok().into()
            }
            Source::Rule(rule) => rules.get(*rule).into(),
            Source::Board(cell) => cell(board),
            Source::Attribute(key) => {
                let attribute = board.attributes().iter().find(|(own, _)| own == key);
                attribute.map(|(_, value)| value.as_str()).into()
            }
            Source::Fixed(cell) => cell.clone(),
            _ => Cell::Empty,
        }
    }

    /// The measure whose values it has.
    pub fn measure(&self) -> Option<Measure> {
        match self.source {
            Source::Measure(measure) => Some(measure),
            _ => None,
        }
    }

    /// The measure that it has or tells about; none for what is given, such as a rule.
    pub fn subject(&self) -> Option<Measure> {
        match self.source {
            Source::Measure(measure)
            | Source::OfGames(measure, _)
            | Source::OfSolution(measure, _) => Some(measure),
            _ => None,
        }
    }

    pub fn rule(&self) -> Option<Rule> {
        match self.source {
            Source::Rule(rule) => Some(rule),
            _ => None,
        }
    }

    /// Whether it has the names of scenarios, boards or sets of rules. Those stay text even where
    /// they look like numbers: `1.10` is another board than `1.1`.
    pub fn has_names(&self) -> bool {
        matches!(self.source, Source::Label | Source::RuleSet) || self.name() == "board"
    }

    pub fn is_over_finished_games(&self) -> bool {
        self.subject().is_some_and(|measure| measure.spec().over == Over::FinishedGames)
    }

    /// Whether it has a value without a game being played.
    pub fn can_be_solved(&self) -> bool {
        match self.source {
            Source::Measure(measure) => measure.spec().solved.is_some(),
            Source::Games | Source::OfGames(..) => false,
            _ => true,
        }
    }

    /// Whether its cells come from the games, where there are any.
    pub fn can_be_played(&self) -> bool {
        matches!(self.source, Source::Measure(_) | Source::Games | Source::OfGames(..))
    }

    /// False for the race under rules with one player.
    pub fn has_value_under(&self, rules: &Rules) -> bool {
        let is_of_race = self.measure().is_some_and(|measure| measure.spec().file == File::Race);
        rules.players > 1 || !is_of_race || self.can_be_solved()
    }

    pub fn needs_landings(&self) -> bool {
        self.measure().is_some_and(|measure| measure.spec().needs_landings)
    }

    pub fn need(&self) -> Need {
        self.measure().map_or(Need::Nothing, |measure| measure.spec().need)
    }
}

/// What the screen calls a measure, such as `within 20min`.
pub fn heading(measure: Measure, request: &Request) -> String {
    match request.within_flag() {
        Some(length) if measure == Measure::Within => format!("{} {length}", measure.heading()),
        _ => measure.heading().into(),
    }
}

/// The columns of one request.
#[derive(Clone, Debug)]
pub struct ScenarioColumns {
    /// Without [`MEETS`], which is no figure of a scenario alone, and without `rule_set`.
    pub summary: Vec<ScenarioColumn>,
    /// The column `rules`, if there are named sets.
    pub rule_set: Option<ScenarioColumn>,
    pub liveness: Vec<ScenarioColumn>,
    pub race: Vec<ScenarioColumn>,
    pub boards: Vec<ScenarioColumn>,
    has_within: bool,
    has_roll_seconds: bool,
    has_detail: bool,
}

impl ScenarioColumns {
    pub fn of(request: &Request) -> Self {
        let measures =
            |file| Measure::of_file(file).map(|m| ScenarioColumn::of_measure(m, request));
        let rule_set =
            ScenarioColumn::new(&Axis::RuleSet.name(), ColumnType::Text, Source::RuleSet);
        let mut columns = Self {
            summary: summary(request),
            rule_set: (!request.rule_sets.is_empty()).then_some(rule_set),
            liveness: [label()]
                .into_iter()
                .chain(outcomes())
                .chain(measures(File::Liveness))
                .collect(),
            race: [label()].into_iter().chain(measures(File::Race)).collect(),
            boards: of_boards(),
            has_within: request.within.is_some(),
            has_roll_seconds: request.roll_seconds.is_some(),
            has_detail: request.detail,
        };
        columns.add_attributes(&request.boards);
        columns
    }

    fn add_attributes(&mut self, boards: &[Board]) {
        let names = self.all().map(ScenarioColumn::name).chain(OTHER_NAMES.iter().copied());
        let mut taken: HashSet<String> = names.map(usual_spelling).collect();
        let mut keys = HashSet::new();
        for (key, _) in boards.iter().flat_map(Board::attributes) {
            if !keys.insert(key) {
                continue;
            }
            let mut name = printable(key);
            while !taken.insert(usual_spelling(&name)) {
                name.insert_str(0, "own_");
            }
            let source = Source::Attribute(key.clone());
            self.boards.push(ScenarioColumn::new(&name, ColumnType::Text, source));
        }
    }

    /// A column that several files have comes several times.
    pub fn all(&self) -> impl Iterator<Item = &ScenarioColumn> {
        let files = [&self.summary, &self.liveness, &self.race, &self.boards];
        files.into_iter().flatten().chain(&self.rule_set)
    }

    /// The column with this name or heading, or why there is none.
    pub fn find(&self, typed: &str) -> Result<&ScenarioColumn, String> {
        // The column `within` only repeats the flag. Whoever names it means the share.
        let typed =
            if usual_spelling(typed) == "within" { Measure::Within.column() } else { typed };
        let all: Vec<&ScenarioColumn> = self.all().collect();
        // A board's own column also answers to its key, where no scenario's column has that name.
        // Stored runs name it so, though boards.csv now gives it a prefix.
        let is_typed = |name: &str| usual_spelling(name) == usual_spelling(typed);
        if !all.iter().any(|column| is_typed(column.name())) {
            let has_key = |column: &&ScenarioColumn| matches!(&column.source, Source::Attribute(key) if is_typed(key));
            if let Some(column) = self.boards.iter().find(has_key) {
                return Ok(column);
            }
        }
        let column = all[find_column(all.iter().map(|column| &column.head), typed)?];
        let (name, Some(measure)) = (column.name(), column.subject()) else { return Ok(column) };
        match measure.spec().flag {
            Some(Flag::Within) if !self.has_within => {
                Err(format!("{name} needs --within, such as --within 50"))
            }
            Some(Flag::RollSeconds) if !self.has_roll_seconds => {
                Err(format!("{name} needs the time that a roll takes, such as --roll-seconds 6"))
            }
            _ if column.need() == Need::Detail && !self.has_detail => {
                Err(format!("{name} needs --detail"))
            }
            _ => Ok(column),
        }
    }
}

fn label() -> ScenarioColumn {
    ScenarioColumn::new("scenario", ColumnType::Text, Source::Label)
}

/// The games that were played, and how they ended.
fn outcomes() -> [ScenarioColumn; 4] {
    let count = |name, cell| {
        ScenarioColumn::new(name, ColumnType::Whole, Source::OfGames(Measure::Finish, cell))
    };
    [
        ScenarioColumn::new("games", ColumnType::Whole, Source::Games),
        count("finished", |entry| entry.tally().map(|tally| tally.finished).into()),
        count("stuck", |entry| entry.tally().map(|tally| tally.stuck).into()),
        count("capped", |entry| entry.tally().map(|tally| tally.capped).into()),
    ]
}

fn of_boards() -> Vec<ScenarioColumn> {
    fn lengths(board: &Board, of_ladders: bool) -> impl Iterator<Item = u64> {
        let jumps = board.jumps().iter().filter(move |jump| jump.is_ladder() == of_ladders);
        jumps.map(|&Jump { from, to }| from.abs_diff(to).into())
    }
    let count = |name, cell| ScenarioColumn::new(name, ColumnType::Whole, Source::Board(cell));
    vec![
        ScenarioColumn::new("board", ColumnType::Text, Source::Board(|board| board.name().into())),
        count("size", |board| board.size().into()),
        count("goal", |board| board.goal().into()),
        count("snakes", |board| lengths(board, false).count().into()),
        count("ladders", |board| lengths(board, true).count().into()),
        count("climb", |board| lengths(board, true).sum::<u64>().into()),
        count("drop", |board| lengths(board, false).sum::<u64>().into()),
    ]
}

/// A column never changes its place, so the order is that in which they were added.
fn summary(request: &Request) -> Vec<ScenarioColumn> {
    use ColumnType::{Real, Text, Whole};
    use Measure::*;
    use Source::{Fixed, OfGames, OfSolution};

    fn end(entry: &Entry, measure: Measure, is_high: bool) -> Cell {
        let interval = entry.estimate(measure).and_then(|estimate| estimate.interval);
        interval.map(|interval| if is_high { interval.high } else { interval.low }).into()
    }
    let new = ScenarioColumn::new;
    let of = |measure| ScenarioColumn::of_measure(measure, request);
    let (first_rules, later_rules) = Rule::ALL.split_at(Rule::MaxRolls as usize + 1);

    let mut columns = vec![label()];
    columns.extend(of_boards().into_iter().take(2));
    columns.extend(first_rules.iter().copied().map(ScenarioColumn::of_rule));
    columns.push(new("seed", Whole, Fixed(request.plan.map(|plan| plan.seed).into())));
    columns.extend(outcomes());
    columns.extend([Finish, Turns, TurnsSd].map(of));
    columns.extend([
        new(
            "turns_se",
            Real,
            OfGames(Turns, |e| e.tally().and_then(|t| t.turns_mean()?.se()).into()),
        ),
        new("turns_ci_low", Real, OfGames(Turns, |entry| end(entry, Turns, false))),
        new("turns_ci_high", Real, OfGames(Turns, |entry| end(entry, Turns, true))),
    ]);
    columns
        .extend([TurnsMin, TurnsMode, TurnsP50, TurnsP90, TurnsP99, TurnsP999, TurnsMax].map(of));
    columns.extend([Rounds, Rolls, Stalls, FirstSeat, WorstSeat, BestSeat].map(of));
    let mut solved = new("exact_turns_mean", Real, OfSolution(Turns, |e| e.exact(Turns).into()));
    solved.head = solved.head.printed_as("solved");
    columns.extend([
        new("within", Whole, Fixed(request.within.into())),
        of(Within),
        new("within_ci_low", Real, OfGames(Within, |entry| end(entry, Within, false))),
        new("within_ci_high", Real, OfGames(Within, |entry| end(entry, Within, true))),
        solved,
        new("z", Real, OfGames(Turns, |entry| entry.z().into())),
        new(
            "shortest_game",
            Whole,
            OfGames(TurnsMin, |e| e.tally().and_then(|t| Some(t.shortest?.game)).into()),
        ),
        new(
            "longest_game",
            Whole,
            OfGames(TurnsMax, |e| e.tally().and_then(|t| Some(t.longest?.game)).into()),
        ),
    ]);
    if request.fraction {
        columns.push(new("turns_mean_fraction", Text, OfSolution(Turns, |e| e.fraction().into())));
    }
    columns.extend(later_rules.iter().copied().map(ScenarioColumn::of_rule));
    columns.extend([RollsP50, RollsP90, RollsP99, Minutes, MinutesP90].map(of));
    let unit = request.within.map(|_| request.within_unit.name());
    columns.push(new("within_unit", Text, Fixed(unit.into())));

    for measure in Measure::of_file(File::Summary) {
        if !columns.iter().any(|column| column.measure() == Some(measure)) {
            columns.push(of(measure));
        }
    }
    columns
}
