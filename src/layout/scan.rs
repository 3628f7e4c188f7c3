//! What a scan of a board's jumps finds, as a table and on the screen.

use std::cmp::Ordering;
use std::io::{self, Write};

use ladders_engine::board::Jump;
use ladders_engine::scenario::Setup;
use ladders_engine::stats::evidence::{Evidence, Finishing};
use ladders_engine::stats::{Interval, Z_95, interval_of_difference};
use ladders_engine::text::{counted, in_short, percent, thousands};

use crate::analysis::{Entry, Measure, ScenarioColumn, order_of_difference};
use crate::output::describe;
use crate::tabular::{Format, Order, SortValue, Table, write_paragraph};

/// The rows of each group of additions that the terminal gets.
const SHOWN: usize = 5;

/// What is done to a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// It loses a jump.
    Remove,
    /// It gains one.
    Add,
}

impl Edit {
    /// `"remove"` or `"add"`.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Remove => "remove",
            Self::Add => "add",
        }
    }
}

/// What a change does to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Effect {
    /// Every game finishes on both boards, and in fewer turns and rolls on the changed one.
    Shorter,
    /// Every game finishes on both boards, and in more turns and rolls on the changed one.
    Longer,
    /// The exact means are equal.
    Same,
    /// Nothing is shown beyond chance, allowing for the number of changes in the scan.
    Unclear,
    /// No game on the changed board can be won.
    Unwinnable,
    /// Games on the changed board can get stuck, whether or not one that was played did.
    Stuck,
    /// Some games on the changed board were capped.
    Capped,
    /// No game can get stuck on the changed board, and some can on the board as it is.
    Mended,
    /// Every game finishes on both boards, but turns and rolls do not change in the same way.
    Mixed,
}

impl Effect {
    /// The variant's name in lower case.
    fn name(self) -> &'static str {
        match self {
            Self::Shorter => "shorter",
            Self::Longer => "longer",
            Self::Same => "same",
            Self::Unclear => "unclear",
            Self::Unwinnable => "unwinnable",
            Self::Stuck => "stuck",
            Self::Capped => "capped",
            Self::Mended => "mended",
            Self::Mixed => "mixed",
        }
    }
}

/// One figure of one board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Figure {
    value: f64,
    /// An exact figure has one of no width. A simulated one may have none.
    interval: Option<Interval>,
    /// The games that were played for it; none if it is exact.
    games: Option<u64>,
    /// The interval of its difference from the board as it is, if the two had the same throws.
    paired: Option<Interval>,
}

impl Figure {
    fn new(entry: &Entry, value: f64, interval: Option<Interval>) -> Self {
        match entry.tally() {
            Some(tally) => {
                let interval = interval.filter(|interval| interval.high.is_finite());
                Self { value, interval, games: Some(tally.games()), paired: None }
            }
            None => Self {
                value,
                interval: Some(Interval { low: value, high: value }),
                games: None,
                paired: None,
            },
        }
    }

    fn of_measure(entry: &Entry, measure: Measure) -> Option<Self> {
        let estimate = entry.estimate(measure)?;
        // A changed board is set against no other than the board as it is.
        let base = entry.tally().and_then(|tally| tally.pairs.first());
        let paired = base.and_then(|base| entry.paired_interval(base.baseline, measure));
        Some(Self { paired, ..Self::new(entry, estimate.value, estimate.interval) })
    }

    pub fn of_column(entry: &Entry, column: Option<&ScenarioColumn>) -> Option<Self> {
        match column?.measure() {
            Some(measure) => Self::of_measure(entry, measure),
            None => Some(Self::new(entry, column?.cell(entry).number()?, None)),
        }
    }

    /// The interval of its difference from `base`; none if both are exact.
    fn difference_interval(self, base: Self) -> Option<Interval> {
        self.games.or(base.games)?;
        if self.paired.is_some() {
            return self.paired;
        }
        Some(interval_of_difference((self.value, self.interval?), (base.value, base.interval?)))
    }
}

/// What a scan keeps of one board. There may be a million.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Figures {
    turns: Option<Figure>,
    rolls: Option<Figure>,
    /// That of the column that was asked for.
    pub value: Option<Figure>,
    finish_share: f64,
    /// The games that were played for its length, and those of them that finished.
    games: Option<u64>,
    finished: Option<u64>,
    was_capped: bool,
    finishing: Finishing,
    /// How often a finished game takes the added jump or, on the board as it is, each of its jumps.
    uses: Vec<f64>,
}

impl Figures {
    pub fn of(entry: &Entry, changed: Option<Jump>, column: Option<&ScenarioColumn>) -> Self {
        let mut uses = entry.jump_uses().unwrap_or_default();
        if let Some(jump) = changed {
            let place = entry.setup().board().jumps().binary_search(&jump).ok();
            uses = place.and_then(|place| uses.get(place).copied()).into_iter().collect();
        }
        Self {
            turns: Figure::of_measure(entry, Measure::Turns),
            rolls: Figure::of_measure(entry, Measure::Rolls),
            value: Figure::of_column(entry, column),
            finish_share: entry.value(Measure::Finish).unwrap_or(0.0),
            games: entry.tally().map(|tally| tally.games()),
            finished: entry.tally().map(|tally| tally.finished),
            was_capped: entry.was_capped(),
            finishing: entry.finishing(),
            uses,
        }
    }

    fn turns_mean(&self) -> Option<f64> {
        Some(self.turns?.value)
    }

    /// Why some games do not finish; none if no such game is known.
    fn fault(&self) -> Option<Effect> {
        match self.finishing {
            Finishing::Never => Some(Effect::Unwinnable),
            Finishing::NotAlways => Some(Effect::Stuck),
            _ => self.was_capped.then_some(Effect::Capped),
        }
    }

    /// None where a mean of finished games cannot tell which board is quicker.
    fn evidence(&self, mean: Option<Figure>) -> Option<Evidence> {
        let Figure { value, interval, .. } = mean.filter(|_| self.finishing.allows_ranking())?;
        let se = interval.map(|interval| interval.margin() / Z_95);
        Some(Evidence { value, se, games: self.finished })
    }

    /// What this board shows beside `base`, as one of a scan's `comparisons`.
    fn effect(&self, base: &Self, comparisons: usize) -> Effect {
        if let Some(fault) = self.fault() {
            return fault;
        }
        let order = |ours: Option<Figure>, theirs| {
            let (evidence, base_evidence) = (self.evidence(ours)?, base.evidence(theirs)?);
            match ours?.paired {
                Some(interval) => order_of_difference(interval, self.games?, comparisons),
                None => evidence.compare(base_evidence, comparisons),
            }
        };
        let was_faulty = matches!(base.finishing, Finishing::Never | Finishing::NotAlways);
        // Extra rolls save turns and no time, and missed turns cost none.
        match order(self.turns, base.turns).zip(order(self.rolls, base.rolls)) {
            Some((Ordering::Less, Ordering::Less)) => Effect::Shorter,
            Some((Ordering::Equal, Ordering::Equal)) => Effect::Same,
            Some((Ordering::Greater, Ordering::Greater)) => Effect::Longer,
            Some(_) => Effect::Mixed,
            None if was_faulty && self.finishing == Finishing::Always => Effect::Mended,
            None => Effect::Unclear,
        }
    }
}

/// One jump removed or added.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Change {
    jump: Jump,
    /// Those of the changed board.
    figures: Figures,
    uses_mean: Option<f64>,
    /// Its value in the measured column, which is the mean turns unless another was asked for.
    measured: Option<Figure>,
    /// That, minus the value of the board as it is.
    difference: Option<f64>,
    interval: Option<Interval>,
    rolls_difference: Option<f64>,
    effect: Effect,
    /// Whether the jump is a ladder that lengthens the game, or a snake that shortens it.
    is_contrary: bool,
}

impl Change {
    fn value(&self) -> Option<f64> {
        Some(self.measured?.value)
    }

    /// The lowest value first. Unfinished games must never make a board look quick, so boards on
    /// which fewer games finish come later.
    fn rank(&self, other: &Self) -> Ordering {
        let (ours, theirs) = (&self.figures, &other.figures);
        let value = |change: &Self| change.value().unwrap_or(f64::INFINITY);
        (ours.fault().is_some().cmp(&theirs.fault().is_some()))
            .then(theirs.finish_share.total_cmp(&ours.finish_share))
            .then(value(self).total_cmp(&value(other)))
    }
}

/// What each change does to a board.
#[derive(Clone, Debug)]
pub struct Scan {
    edit: Edit,
    setup: Setup,
    /// The column that was asked for, if any.
    column: Option<ScenarioColumn>,
    /// The board as it is.
    base: Figures,
    changes: Vec<Change>,
    seed: u64,
}

impl Scan {
    pub(super) fn new(
        edit: Edit,
        setup: Setup,
        column: Option<ScenarioColumn>,
        base: Figures,
        changed: Vec<(Jump, Figures)>,
        seed: u64,
    ) -> Self {
        let measured =
            |figures: &Figures| if column.is_some() { figures.value } else { figures.turns };
        let minus = |a: Option<Figure>, b: Option<Figure>| Some(a?.value - b?.value);
        let comparisons = changed.len();
        let mut changes = Vec::with_capacity(comparisons);
        for (jump, figures) in changed {
            let uses_mean = match edit {
                Edit::Add => figures.uses.first(),
                Edit::Remove => {
                    setup.board().jumps().binary_search(&jump).ok().and_then(|i| base.uses.get(i))
                }
            };
            let (ours, theirs) = (measured(&figures), measured(&base));
            let effect = figures.effect(&base, comparisons);
            let should_shorten = jump.is_ladder() == (edit == Edit::Add);
            changes.push(Change {
                jump,
                uses_mean: uses_mean.copied(),
                measured: ours,
                difference: minus(ours, theirs),
                interval: ours.zip(theirs).and_then(|(a, b)| a.difference_interval(b)),
                rolls_difference: minus(figures.rolls, base.rolls),
                effect,
                is_contrary: effect
                    == if should_shorten { Effect::Longer } else { Effect::Shorter },
                figures,
            });
        }
        if edit == Edit::Add {
            changes.sort_by(Change::rank);
        }
        Self { edit, setup, column, base, changes, seed }
    }

    /// A row for each change, as `ladders impact --format csv` prints it. Removals are in the order
    /// of their squares. Of additions, those under which more games finish come first, and among
    /// equals the least value.
    pub fn table(&self) -> Table<'_> {
        self.table_in(&Order::default())
    }

    /// What a reader of the figures must not miss.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let share = percent(self.base.finish_share);
        warnings.extend(self.base.fault().map(|fault| match self.base.games {
            _ if fault == Effect::Unwinnable => "no game on this board can be won".into(),
            Some(_) if self.base.finish_share == 1.0 => {
                "games on this board can get stuck, though none that was played did".into()
            }
            Some(_) => format!("only {share} of the games played on this board finished"),
            None => format!("only {share} of games on this board finish"),
        }));
        if self.boards().any(|board| board.turns.is_some_and(|turns| turns.interval.is_none())) {
            let why = "some means have no interval: games were capped, or fewer than 30 finished";
            warnings.push(why.into());
        }
        warnings
    }

    pub(crate) fn table_in(&self, order: &Order) -> Table<'_> {
        Self::table_of(self.changes_in(order), self.edit, self.column.as_ref())
    }

    pub(super) fn table_of<'a>(
        changes: Vec<&'a Change>,
        edit: Edit,
        column: Option<&ScenarioColumn>,
    ) -> Table<'a> {
        let name = column.map(|column| column.name().to_owned());
        let is_measured = name.is_some();
        let value_heading = name.clone().unwrap_or_default();
        Table::of(changes)
            .column("from", |change| change.jump.from)
            .column("to", |change| change.jump.to)
            .column("kind", |change| change.jump.kind())
            .column("change", move |_| edit.name())
            .column("uses_mean", |change| change.uses_mean)
            .printed_as("uses")
            .column("turns_mean", |change| change.figures.turns_mean())
            .printed_as("turns")
            .column("difference", |change| change.difference)
            .interval("ci", |change| change.interval)
            .column("finish_share", |change| change.figures.finish_share)
            .printed_as("finish")
            .column("games", |change| change.measured.map_or(change.figures.games, |m| m.games))
            .column("effect", |change| change.effect.name())
            .column("contrary", |change| change.is_contrary)
            .column("rolls_mean", |change| Some(change.figures.rolls?.value))
            .column("rolls_difference", |change| change.rolls_difference)
            .printed_as("in rolls")
            .column("measure", move |_| name.clone())
            .only_if(is_measured)
            .column("value", |change| change.value())
            .printed_as(&value_heading)
            .only_if(is_measured)
            .build()
    }

    fn changes_in(&self, order: &Order) -> Vec<&Change> {
        let mut changes: Vec<&Change> = self.changes.iter().collect();
        if order.keys.is_empty() {
            // The first few of a measure are the best few, for removals too.
            if order.top.is_some() && self.column.is_some() {
                changes.sort_by(|a, b| a.rank(b));
            }
            changes.truncate(order.top.unwrap_or(usize::MAX));
            return changes;
        }
        let table = Self::table_of(changes.clone(), self.edit, self.column.as_ref());
        let places = order.places_in(&table);
        let keyed = table.into_rows().zip(changes).map(|(row, change)| {
            let is_unfinished = change.figures.fault().is_some();
            let values = order.keys.iter().zip(&places).map(|(key, &place)| {
                let leaves_games_out = is_unfinished && self.is_over_finished_games(&key.column);
                SortValue::new(row[place].clone(), leaves_games_out)
            });
            (values.collect(), change)
        });
        order.sorted(keyed).collect()
    }

    fn is_over_finished_games(&self, column: &str) -> bool {
        match column {
            "uses_mean" | "turns_mean" | "rolls_mean" | "rolls_difference" => true,
            "value" | "difference" | "ci_low" | "ci_high" => {
                self.column.as_ref().is_none_or(ScenarioColumn::is_over_finished_games)
            }
            _ => false,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub(crate) fn simulated_boards(&self) -> u64 {
        let was_played = |board: &&Figures| {
            board.games.is_some() || board.value.is_some_and(|v| v.games.is_some())
        };
        self.boards().filter(was_played).count() as u64
    }

    pub(super) fn has_simulated_lengths(&self) -> bool {
        self.boards().any(|board| board.games.is_some())
    }

    fn boards(&self) -> impl Iterator<Item = &Figures> {
        self.changes.iter().map(|change| &change.figures).chain([&self.base])
    }

    /// The scan as the terminal shows it.
    pub(crate) fn write(&self, order: &Order, out: &mut dyn Write) -> io::Result<()> {
        write_paragraph(&describe(&self.setup), out)?;
        write_paragraph(&self.opening(), out)?;
        if let Some(column) = &self.column {
            let value = self.base.value.map_or("empty".into(), |figure| in_short(figure.value));
            let method = self.method(self.base.value.and_then(|figure| figure.games));
            write_paragraph(&format!("Its {} is {value} ({method}).", column.name()), out)?;
        }
        // Thousands of additions are too many to read, so the terminal gets the first of each kind.
        let is_grouped = self.edit == Edit::Add && *order == Order::default();
        match (&self.column, self.edit) {
            (Some(column), _) if is_grouped => self.write_extremes(column.name(), out)?,
            (None, _) if is_grouped => self.write_groups(out)?,
            (_, Edit::Add) => {
                self.write_group("With one more jump", &self.changes_in(order), true, out)?
            }
            (_, Edit::Remove) => {
                self.write_group("Without each jump", &self.changes_in(order), true, out)?
            }
        }
        if self.boards().any(|board| board.fault().is_some() && board.turns.is_some()) {
            writeln!(out)?;
            write_paragraph(
                "Means are of finished games only, so where some games do not finish, a difference \
                 cannot tell which board is quicker.",
                out,
            )?;
        }
        if is_grouped && self.changes.len() > SHOWN {
            writeln!(out, "\n--top N ranks them in one table, and --format csv lists them all.")?;
        }
        Ok(())
    }

    fn method(&self, games: Option<u64>) -> String {
        games.map_or("solved".into(), |games| {
            format!("{} a board, seed {}", counted(games, "game"), self.seed)
        })
    }

    fn opening(&self) -> String {
        let base = &self.base;
        let method = self.method(base.games);
        let state = match (base.turns_mean().map(in_short), base.fault()) {
            (None, Some(Effect::Unwinnable)) => "no game finishes".into(),
            (None, _) => "none of the games played finished".into(),
            (Some(mean), None) => format!("a game takes {mean} turns"),
            (Some(mean), Some(_)) if base.games.is_some() && base.finish_share == 1.0 => {
                format!("a finished game takes {mean} turns")
            }
            (Some(mean), Some(_)) => {
                format!("{} of games finish, in {mean} turns", percent(base.finish_share))
            }
        };
        format!("As it is, {state} ({method}).")
    }

    fn write_groups(&self, out: &mut dyn Write) -> io::Result<()> {
        let having = |effect| self.changes.iter().filter(move |change| change.effect == effect);
        let (shorter, longer) = (|| having(Effect::Shorter), || having(Effect::Longer).rev());
        let is_contrary = |change: &&Change| change.is_contrary;
        let stuck = match self.base.fault() {
            Some(Effect::Stuck) => "Jumps with which games still get stuck",
            _ => "Jumps that let games get stuck",
        };
        let groups: [(&str, Vec<&Change>); 11] = [
            ("Jumps that shorten the game", shorter().collect()),
            ("Jumps that lengthen it", longer().collect()),
            ("Snakes that shorten the game", shorter().filter(is_contrary).collect()),
            ("Ladders that lengthen the game", longer().filter(is_contrary).collect()),
            (
                "Jumps that change turns and rolls in different ways",
                having(Effect::Mixed).collect(),
            ),
            ("Jumps that change nothing", having(Effect::Same).collect()),
            ("Jumps with no clear effect", having(Effect::Unclear).collect()),
            ("Jumps that let every game finish", having(Effect::Mended).collect()),
            (stuck, having(Effect::Stuck).collect()),
            ("Jumps with which games are capped", having(Effect::Capped).collect()),
            ("Jumps with which the game is unwinnable", having(Effect::Unwinnable).collect()),
        ];
        let all = thousands(self.changes.len() as u64);
        groups.into_iter().try_for_each(|(title, changes)| {
            let title = format!("{title}: {} of {all}", thousands(changes.len() as u64));
            self.write_group(&title, &changes[..changes.len().min(SHOWN)], false, out)
        })
    }

    /// The additions with the highest and the lowest values. A jump must not lead by leaving games
    /// unfinished, so those that do come last.
    fn write_extremes(&self, column: &str, out: &mut dyn Write) -> io::Result<()> {
        for (end, sign) in [("highest", -1.0), ("lowest", 1.0)] {
            let key = |change: &&Change| {
                (change.figures.fault().is_some(), change.value().map(|v| sign * v))
            };
            let mut changes: Vec<&Change> =
                self.changes.iter().filter(|c| c.value().is_some()).collect();
            changes.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
            changes.truncate(SHOWN);
            self.write_group(&format!("Jumps that give the {end} {column}"), &changes, true, out)?;
        }
        Ok(())
    }

    /// With notes, each row says what is remarkable about it.
    fn write_group(
        &self,
        title: &str,
        changes: &[&Change],
        has_notes: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        writeln!(out, "\n{title}")?;
        let rolls_differ =
            changes.iter().any(|change| change.rolls_difference != change.difference);
        Table::of(changes)
            .column("from", |change| change.jump.from)
            .column("to", |change| change.jump.to)
            .column("kind", |change| change.jump.kind())
            .column("uses", |change| change.uses_mean)
            .column(self.column.as_ref().map_or("turns", ScenarioColumn::name), |change| {
                change.value()
            })
            .column("difference", |change| change.difference)
            .column("±", |change| change.interval.map(Interval::margin))
            .column("in rolls", |change| change.rolls_difference)
            .only_if(self.column.is_none() && rolls_differ)
            .column("finish", |change| percent(change.figures.finish_share))
            .only_if(changes.iter().any(|change| change.figures.fault().is_some()))
            .column("note", |change| has_notes.then(|| self.note(change)))
            .build()
            .write(Format::Table, out)
    }

    fn note(&self, change: &Change) -> &'static str {
        match change.effect {
            _ if change.is_contrary && change.jump.is_ladder() => "ladder lengthens",
            _ if change.is_contrary => "snake shortens",
            Effect::Stuck if change.figures.finish_share == 1.0 => "can get stuck",
            effect if self.base.fault() == Some(effect) => "",
            Effect::Shorter | Effect::Longer => "",
            Effect::Same | Effect::Unclear if self.column.is_some() => "",
            Effect::Same => "no effect",
            Effect::Mended => "all finish",
            effect => effect.name(),
        }
    }
}
