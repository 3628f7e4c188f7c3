//! What scenarios show when they play with the same throws: `paired.csv`, and its words.

use std::io::{self, Write};

use ladders_engine::stats::Share;
use ladders_engine::tally::PairTally;
use ladders_engine::text::{NO_FIGURE, counted, percent};

use crate::analysis::Pair;
use crate::tabular::{Format, Table, write_paragraph};

/// A row for each of these contrasts whose sides have the same dice.
pub fn table<'a>(pairs: impl Iterator<Item = Pair<'a>> + 'a) -> Table<'a> {
    let value = |share: Option<Share>| Some(share?.value);
    Table::of(pairs.filter_map(|pair| Some((pair, pair.counts()?))))
        .column("scenario", |(pair, _)| pair.ours.label())
        .column("baseline", |(pair, _)| pair.theirs.label())
        .column("games", |(_, counts)| counts.finished)
        .column("winner_changed_share", move |(pair, _)| value(pair.winner_changed()))
        .interval("winner_changed_ci", |(pair, _)| Some(pair.winner_changed()?.interval()))
        .column("shorter_share", move |(_, counts)| value(lengths(counts)[0]))
        .column("same_length_share", move |(_, counts)| value(lengths(counts)[1]))
        .column("longer_share", move |(_, counts)| value(lengths(counts)[2]))
        .column("example_game", |(_, counts)| counts.example_game)
        .build()
}

/// The shares that take fewer, as many and more rolls than in the baseline.
fn lengths(counts: &PairTally) -> [Option<Share>; 3] {
    let same = counts.finished.saturating_sub(counts.shorter).saturating_sub(counts.longer);
    [counts.shorter, same, counts.longer].map(|games| Share::of(games, counts.finished))
}

/// Such as `With the same dice, another seat wins 7.31% of games under finish than under exact.`
pub fn winner_in_words(pair: Pair, ours: &str, theirs: &str) -> Option<String> {
    let share = pair.winner_changed()?;
    let all = if pair.both_finish() { "games" } else { "the games that finish in both" };
    if share.value == 0.0 {
        let games = counted(share.count, "game");
        return Some(format!(
            "With the same dice, the same seat won under {ours} and {theirs} in all {games}."
        ));
    }
    Some(format!(
        "With the same dice, {} of {all} have another winner under {ours} than under {theirs}.",
        percent(share.value)
    ))
}

/// The contrast whose winner changes most often.
pub fn most_changed<'a>(pairs: impl IntoIterator<Item = Pair<'a>>) -> Option<Pair<'a>> {
    let shares = pairs.into_iter().filter_map(|pair| Some((pair.winner_changed()?.value, pair)));
    let higher = |a: (f64, Pair<'a>), b: (f64, Pair<'a>)| if b.0 > a.0 { b } else { a };
    shares.reduce(higher).map(|(_, pair)| pair)
}

/// These contrasts on the screen, with the commands that show one game whose winner changed.
pub fn write_same_dice(pairs: &[Pair], out: &mut dyn Write) -> io::Result<()> {
    let rows: Vec<_> = pairs.iter().filter_map(|&pair| Some((pair, pair.counts()?))).collect();
    if rows.is_empty() {
        return Ok(());
    }
    let show = |share: Option<Share>| share.map_or(NO_FIGURE.into(), |share| percent(share.value));
    writeln!(out, "\nGame by game, in rolls")?;
    Table::of(&rows)
        .column("scenario", |(pair, _)| pair.ours.label())
        .column("against", |(pair, _)| pair.short_baseline())
        .formatted("other winner", |(pair, _)| show(pair.winner_changed()))
        .formatted("shorter", |(_, counts)| show(lengths(counts)[0]))
        .formatted("as long", |(_, counts)| show(lengths(counts)[1]))
        .formatted("longer", |(_, counts)| show(lengths(counts)[2]))
        .build()
        .write(Format::Table, out)?;

    let Some(pair) = most_changed(pairs.iter().copied()) else { return Ok(()) };
    let mut words =
        winner_in_words(pair, pair.ours.label(), pair.theirs.label()).unwrap_or_default();
    let commands = pair.example_commands();
    if commands.is_some() {
        words += " These show one such game:";
    }
    writeln!(out)?;
    write_paragraph(&words, out)?;
    // A command that was wrapped could not be copied.
    commands
        .iter()
        .flatten()
        .try_for_each(|command| writeln!(out, "  {}", ladders_engine::text::printable(command)))
}
