//! A scan as a table, on the screen and in warnings.

use std::cmp::Ordering;
use std::io::{self, Write};

use ladders_engine::stats::Interval;
use ladders_engine::text::{counted, in_short, percent, thousands};

use super::{Change, Edit, Effect, Impact, Length, Scan};
use crate::output::{Format, Ranking, Table, write_paragraph};

/// The rows of each group of additions that the terminal gets.
const SHOWN: usize = 5;

fn table<'a>(changes: &'a [Change], measure: Option<&'a str>) -> Table<'a> {
    Table::of(changes)
        .column("from", |change| change.jump.from)
        .column("to", |change| change.jump.to)
        .column("kind", |change| change.jump.kind())
        .column("change", |change| change.edit.name())
        .column("uses_mean", |change| change.uses_mean)
        .column("turns_mean", |change| change.length.turns_mean)
        .column("difference", |change| change.difference)
        .interval("ci", |change| change.interval)
        .column("finish_share", |change| change.length.finish_share)
        .column("games", |change| change.games)
        .column("effect", |change| change.effect.name())
        .column("contrary", |change| change.is_contrary())
        .column("rolls_mean", |change| change.length.rolls_mean)
        .column("rolls_difference", |change| change.rolls_difference)
        .column("measure", move |_| measure)
        .only_if(measure.is_some())
        .column("value", |change| change.value)
        .only_if(measure.is_some())
        .build()
}

impl Scan {
    /// A row for each change, as `ladders impact --format csv` prints it.
    pub fn table(&self) -> Table<'_> {
        table(&self.changes, self.measure.as_deref())
    }

    /// What a reader of the figures must not miss.
    pub fn warnings(&self) -> Vec<String> {
        let Length { finish_share, games, .. } = self.base;
        let share = percent(finish_share);
        let unfinished = self.base.fault().map(|fault| match games {
            _ if fault == Effect::Unwinnable => "no game on this board can be won".into(),
            Some(_) if finish_share == 1.0 => {
                "games on this board can get stuck, though none that was played did".into()
            }
            Some(_) => format!("only {share} of the games played on this board finished"),
            None => format!("only {share} of games on this board finish"),
        });
        let lacks_interval = self.lengths().any(|l| l.turns_mean.is_some() && l.turns_se.is_none());
        let why = "some means have no interval: games were capped, or fewer than 30 finished";
        unfinished.into_iter().chain(lacks_interval.then(|| why.into())).collect()
    }

    pub(crate) fn simulated_boards(&self) -> u64 {
        let changes = self.changes.iter().filter(|c| c.games.or(c.length.games).is_some());
        changes.count() as u64 + u64::from(self.base.games.or(self.base_games).is_some())
    }

    fn lengths(&self) -> impl Iterator<Item = &Length> {
        self.changes.iter().map(|change| &change.length).chain([&self.base])
    }
}

impl Impact {
    /// The columns of its scan, with no rows.
    pub(crate) fn empty_table(&self) -> Table<'_> {
        table(&[], self.measure.as_ref().map(|(column, _)| column.as_str()))
    }

    /// Where `scan` is not what the settings would lead one to expect.
    pub(crate) fn notes(&self, scan: &Scan) -> Vec<String> {
        let mut notes = Vec::new();
        if scan.changes.is_empty() {
            let is_narrowed = self.from != (1..=self.board.size())
                || self.to != Self::every_end(&self.board, self.edit);
            let among = if is_narrowed { " on those squares" } else { "" };
            notes.push(format!("there is no jump to {}{among}", self.edit.name()));
        }
        match scan.simulated_boards() {
            0 if self.games.is_some() => notes.push(
                "--games has no effect, as every board was solved; --simulate plays them".into(),
            ),
            boards @ 1.. if !self.always_simulates => notes.push(format!(
                "simulated {}, as {}",
                counted(boards, "board"),
                match scan.lengths().any(|length| length.games.is_some()) {
                    true => "solving would take too much",
                    false => "the solver does not give that measure, or not in time",
                }
            )),
            _ => {}
        }
        notes
    }

    /// `scan` as the terminal shows it.
    pub(crate) fn write(
        &self,
        scan: &Scan,
        ranking: Ranking,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        write_paragraph(&self.opening(&scan.base), out)?;
        if let Some(measure) = &scan.measure {
            let value = scan.base_value.map_or("empty".into(), in_short);
            let method = self.method(scan.base_games);
            write_paragraph(&format!("Its {measure} is {value} ({method})."), out)?;
        }
        let is_grouped = self.edit == Edit::Add && ranking == Ranking::default();
        if is_grouped {
            write_groups(scan, out)?;
        } else {
            let order = ranking.order(scan.table());
            let changes: Vec<&Change> = order.into_iter().map(|row| &scan.changes[row]).collect();
            let title =
                if self.edit == Edit::Add { "With one more jump" } else { "Without each jump" };
            write_group(title, &changes, scan, true, out)?;
        }
        if scan.lengths().any(|length| length.fault().is_some() && length.turns_mean.is_some()) {
            writeln!(out)?;
            write_paragraph(
                "Means are of finished games only, so where some games do not finish, a difference \
                 cannot tell which board is quicker.",
                out,
            )?;
        }
        if is_grouped && scan.changes.len() > SHOWN {
            writeln!(out, "\n--top N ranks them in one table, and --format csv lists them all.")?;
        }
        Ok(())
    }

    fn method(&self, games: Option<u64>) -> String {
        games.map_or("exact".into(), |games| {
            format!("{} a board, seed {}", counted(games, "game"), self.seed)
        })
    }

    fn opening(&self, base: &Length) -> String {
        let method = self.method(base.games);
        let state = match (base.turns_mean.map(in_short), base.fault()) {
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
}

/// Thousands of additions are too many to read, so the terminal gets the first of each kind.
fn write_groups(scan: &Scan, out: &mut dyn Write) -> io::Result<()> {
    if let Some(measure) = &scan.measure {
        return write_extremes(scan, measure, out);
    }
    let having = |effect| scan.changes.iter().filter(move |change| change.effect == effect);
    let (shorter, longer) = (|| having(Effect::Shorter), || having(Effect::Longer).rev());
    let is_contrary = |change: &&Change| change.is_contrary();
    let stuck = match scan.base.fault() {
        Some(Effect::Stuck) => "Jumps with which games still get stuck",
        _ => "Jumps that let games get stuck",
    };
    let groups: [(&str, Vec<&Change>); 11] = [
        ("Jumps that shorten the game", shorter().collect()),
        ("Jumps that lengthen it", longer().collect()),
        ("Snakes that shorten the game", shorter().filter(is_contrary).collect()),
        ("Ladders that lengthen the game", longer().filter(is_contrary).collect()),
        ("Jumps that change turns and rolls in different ways", having(Effect::Mixed).collect()),
        ("Jumps that change nothing", having(Effect::Same).collect()),
        ("Jumps with no clear effect", having(Effect::Unclear).collect()),
        ("Jumps that let every game finish", having(Effect::Mended).collect()),
        (stuck, having(Effect::Stuck).collect()),
        ("Jumps with which games are capped", having(Effect::Capped).collect()),
        ("Jumps with which the game is unwinnable", having(Effect::Unwinnable).collect()),
    ];
    let all = thousands(scan.changes.len() as u64);
    groups.into_iter().try_for_each(|(title, changes)| {
        let title = format!("{title}: {} of {all}", thousands(changes.len() as u64));
        write_group(&title, &changes[..changes.len().min(SHOWN)], scan, false, out)
    })
}

/// The additions with the highest and the lowest values. A jump must not lead by leaving games
/// unfinished, so those that do come last.
fn write_extremes(scan: &Scan, measure: &str, out: &mut dyn Write) -> io::Result<()> {
    [("highest", -1.0), ("lowest", 1.0)].into_iter().try_for_each(|(end, sign)| {
        let key =
            |change: &&Change| (change.length.fault().is_some(), change.value.map(|v| sign * v));
        let mut changes: Vec<&Change> = scan.changes.iter().filter(|c| c.value.is_some()).collect();
        changes.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
        changes.truncate(SHOWN);
        write_group(&format!("Jumps that give the {end} {measure}"), &changes, scan, true, out)
    })
}

/// With notes, each row says what is remarkable about it.
fn write_group(
    title: &str,
    changes: &[&Change],
    scan: &Scan,
    has_notes: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{title}")?;
    Table::of(changes)
        .column("from", |change| change.jump.from)
        .column("to", |change| change.jump.to)
        .column("kind", |change| change.jump.kind())
        .column("uses", |change| change.uses_mean)
        .column("turns", |change| change.length.turns_mean)
        .only_if(scan.measure.is_none())
        .column(scan.measure.as_deref().unwrap_or_default(), |change| change.value)
        .column("difference", |change| change.difference)
        .column("±", |change| change.interval.map(Interval::margin))
        .column("in rolls", |change| change.rolls_difference)
        .only_if(
            scan.measure.is_none() && changes.iter().any(|c| c.rolls_difference != c.difference),
        )
        .column("finish", |change| percent(change.length.finish_share))
        .only_if(changes.iter().any(|change| change.length.fault().is_some()))
        .column("note", |change| has_notes.then(|| note(change, &scan.base)))
        .build()
        .write(Format::Table, out)
}

fn note(change: &Change, base: &Length) -> &'static str {
    match change.effect {
        _ if change.is_contrary() && change.jump.is_ladder() => "ladder lengthens",
        _ if change.is_contrary() => "snake shortens",
        Effect::Stuck if change.length.finish_share == 1.0 => "can get stuck",
        effect if base.fault() == Some(effect) => "",
        Effect::Shorter | Effect::Longer => "",
        Effect::Same if change.value.is_some() => "",
        Effect::Unclear if change.value.is_some() => "",
        Effect::Same => "no effect",
        Effect::Mended => "all finish",
        effect => effect.name(),
    }
}
