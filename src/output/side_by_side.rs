//! Several scenarios as the terminal shows them: a row for each, their differences, and the race.

use std::io::{self, Write};

use ladders_engine::tally::Tally;
use ladders_engine::text::{NO_FIGURE, counted, fixed, percent, thousands};

use super::same_dice::write_same_dice;
use super::words::{Digits, UNFINISHED};
use crate::analysis::{Entry, File, MEETS, Measure, Pair, ScenarioColumn, Study, heading};
use crate::requirements::{Assessment, Verdict};
use crate::tabular::{Format, Table, write_paragraph};

/// A large grid has several contrasts a scenario, which would bury the table above them.
const MOST_DIFFERENCES: usize = 40;

/// Said wherever turns stand side by side that are not all one roll long.
const ROLLS_ARE_TIME: &str = "A turn is not always one roll here, so fewer turns or rounds need not \
                              make a shorter game. Rolls are what takes time at the table.";

/// Said where a reader who checks the table could take chance for a fault.
const BY_CHANCE: &str = "One 95% interval in 20 misses the solved figure by chance, and rows against \
                         the same scenario tend to miss together.";

/// `order` has the indices of the scenarios to show, and `asked` the columns that a flag names.
pub fn write_side_by_side(
    assessment: &Assessment,
    order: &[usize],
    asked: &[ScenarioColumn],
    out: &mut dyn Write,
) -> io::Result<()> {
    let (study, entries) = (assessment.study, assessment.study.entries());
    let shown: Vec<&Entry> = order.iter().map(|&index| &entries[index]).collect();
    scenarios(assessment, order, asked).write(Format::Table, out)?;
    if shown.len() < entries.len() {
        writeln!(out, "({} of {})", shown.len(), counted(entries.len() as u64, "scenario"))?;
    }
    write_differences(study, order, out)?;
    write_race(&shown, out)?;
    if !entries.iter().all(Entry::rolls_are_turns) {
        writeln!(out)?;
        write_paragraph(ROLLS_ARE_TIME, out)?;
    }
    if entries.iter().any(|entry| entry.has_results() && !entry.can_be_ranked()) {
        writeln!(out)?;
        write_paragraph(UNFINISHED, out)?;
    }
    for entry in shown {
        if let Some(fraction) = entry.fraction() {
            writeln!(out, "\nMean turns of {} as a fraction:\n{fraction}", entry.label())?;
        }
    }
    Ok(())
}

/// The measures that have something to say, each with the order in which a narrow screen drops it.
fn usual_measures(study: &Study, shown: &[&Entry]) -> Vec<(Measure, u8)> {
    let any = |test: fn(&Entry) -> bool| shown.iter().any(|entry| test(entry));
    let measures = [
        (Measure::Finish, 0, any(|entry| entry.has_results() && !entry.all_finish())),
        (Measure::Turns, 0, true),
        (Measure::Rounds, 0, true),
        (Measure::Rolls, 0, !study.entries().iter().all(Entry::rolls_are_turns)),
        (Measure::Minutes, 0, study.request().roll_seconds.is_some()),
        (Measure::TurnsSd, 9, true),
        (Measure::TurnsP50, 3, true),
        (Measure::TurnsP99, 8, true),
        (Measure::Stalls, 5, true),
        (Measure::FirstSeat, 7, any(|entry| entry.setup().rules().players > 1)),
        (Measure::Within, 0, study.request().within.is_some()),
    ];
    let wanted = measures.into_iter().filter(|&(.., is_wanted)| is_wanted);
    wanted.map(|(measure, drop_order, _)| (measure, drop_order)).collect()
}

fn scenarios<'a>(
    assessment: &'a Assessment,
    order: &'a [usize],
    asked: &'a [ScenarioColumn],
) -> Table<'a> {
    let study = assessment.study;
    let shown: Vec<&Entry> = order.iter().map(|&index| &study.entries()[index]).collect();
    let (usual, digits) = (usual_measures(study, &shown), Digits::of(shown.iter().copied()));
    let rows = order.iter().copied().zip(shown);
    let mut table = Table::of(rows).column("scenario", |(_, entry)| entry.label());

    for column in asked {
        let is_in_label = column.name() == "scenario"
            || study.axes().iter().any(|axis| axis.name() == column.name());
        if is_in_label || usual.iter().any(|&(measure, _)| column.measure() == Some(measure)) {
            continue;
        }
        table = match column.measure() {
            Some(measure) => {
                table.formatted(column.name(), move |(_, entry)| figure(entry, measure, digits))
            }
            None => table.column(column.name(), |(_, entry)| column.cell(entry)),
        };
    }
    table = table.column(MEETS, |&(scenario, _)| match assessment.verdict_on(scenario) {
        Verdict::Meets => "yes",
        Verdict::Unclear => "unclear",
        Verdict::Fails => "no",
    });
    table = table.only_if(!assessment.requirements.list.is_empty());

    for (measure, drop_order) in usual {
        let is_asked = asked.iter().any(|column| column.measure() == Some(measure));
        let heading = heading(measure, study.request());
        table = table.formatted(&heading, move |(_, entry)| figure(entry, measure, digits));
        table = table.optional(if is_asked { 0 } else { drop_order });
        if measure == Measure::Turns
            && let Some(plan) = study.plan()
        {
            table = table
                .formatted("±95%", move |(_, entry)| Some(digits.plain(entry.turns_margin()?)))
                .optional(1)
                .formatted("solved", move |(_, entry)| Some(digits.plain(entry.exact(measure)?)))
                .optional(4)
                .formatted("games", |(_, entry)| entry.tally().map(Tally::games).map(thousands))
                .optional(2)
                .only_if(plan.precision.is_some());
        }
    }
    table.build()
}

fn figure(entry: &Entry, measure: Measure, digits: Digits) -> String {
    match entry.value(measure) {
        Some(value) if measure.is_whole() => thousands(value as u64),
        Some(value) if measure == Measure::Turns => digits.plain(value),
        Some(value) => digits.brief().of_measure(measure, value),
        None if measure == Measure::Turns && !entry.has_results() => "not solved".into(),
        None => NO_FIGURE.into(),
    }
}

/// The contrasts of the scenarios in `order`.
fn write_differences(study: &Study, order: &[usize], out: &mut dyn Write) -> io::Result<()> {
    let pairs = order.iter().flat_map(|&scenario| study.pairs_of(scenario));
    let pairs: Vec<Pair> = pairs.filter(|pair| pair.is_shown()).collect();
    if pairs.is_empty() {
        return Ok(());
    }
    let hidden = pairs.len().saturating_sub(MOST_DIFFERENCES);
    let digits = Digits::of(order.iter().map(|&index| &study.entries()[index]));
    writeln!(out, "\nDifferences")?;
    differences(study, &pairs[..pairs.len() - hidden], digits).write(Format::Table, out)?;
    if hidden > 0 {
        writeln!(out, "({} more: --table comparison prints them all)", thousands(hidden as u64))?;
    }
    if pairs.iter().any(|&pair| misses_solved_difference(pair)) {
        write_paragraph(BY_CHANCE, out)?;
    }
    write_same_dice(&pairs[..pairs.len() - hidden], out)
}

fn misses_solved_difference(pair: Pair) -> bool {
    let Some(turns) = pair.difference(Measure::Turns) else { return false };
    turns.interval.zip(turns.exact).is_some_and(|(interval, solved)| !interval.contains(solved))
}

fn differences<'a>(study: &'a Study, pairs: &'a [Pair], digits: Digits) -> Table<'a> {
    let any = |test: fn(&Entry) -> bool| pairs.iter().any(|p| test(p.ours) || test(p.theirs));
    let difference = move |pair: &Pair, measure: Measure| match pair.difference(measure) {
        None => NO_FIGURE.into(),
        Some(found) if measure.is_share() => {
            format!("{}pt", digits.brief().signed(found.difference * 100.0))
        }
        Some(found) if measure == Measure::Turns => digits.signed(found.difference),
        Some(found) => digits.brief().signed(found.difference),
    };
    let turns = |pair: &Pair| pair.difference(Measure::Turns);
    let finish = |entry: &Entry| entry.value(Measure::Finish).map_or(NO_FIGURE.into(), percent);
    // A seat's fair share depends on the number of players, so such a difference says nothing.
    let first_seat = move |pair: &&Pair| {
        let is_fair = !pair.players_differ() && pair.ours.setup().rules().players > 1;
        is_fair.then(|| difference(pair, Measure::FirstSeat))
    };

    let mut table = Table::of(pairs)
        .column("scenario", |pair| pair.ours.label())
        .column("against", |pair| pair.short_baseline())
        .formatted("finish", move |pair| [pair.ours, pair.theirs].map(finish).join(" v "))
        .only_if(any(|entry| entry.has_results() && !entry.all_finish()))
        .formatted("turns", move |pair| difference(pair, Measure::Turns))
        .formatted("±95%", move |pair| Some(digits.plain(turns(pair)?.interval?.margin())))
        .formatted("solved", move |pair| Some(digits.signed(turns(pair)?.exact?)))
        .optional(3)
        .only_if(study.plan().is_some());
    let others = [
        (Measure::Rounds, 2, true),
        (Measure::Rolls, 0, any(|entry| !entry.rolls_are_turns())),
        (Measure::Minutes, 1, study.request().roll_seconds.is_some()),
        (Measure::Stalls, 4, true),
    ];
    for (measure, drop_order, is_wanted) in others {
        table = table.formatted(measure.heading(), move |pair| difference(pair, measure));
        table = table.optional(drop_order).only_if(is_wanted);
    }
    let within = heading(Measure::Within, study.request());
    table
        .formatted(Measure::FirstSeat.heading(), first_seat)
        .optional(5)
        .formatted(&within, move |pair| difference(pair, Measure::Within))
        .only_if(study.request().within.is_some())
        .build()
}

/// A row for each of these scenarios whose race was counted.
pub fn write_race(shown: &[&Entry], out: &mut dyn Write) -> io::Result<()> {
    let mut raced = shown.to_vec();
    raced.retain(|entry| entry.value(Measure::LeadChanges).is_some());
    if raced.is_empty() {
        return Ok(());
    }
    let mut table = Table::of(raced).column("scenario", |entry| entry.label());
    let mut meanings = Vec::new();
    for measure in Measure::of_file(File::Race).filter(|measure| measure.spec().is_printed) {
        let show = move |value| measure.show(value, |mean| fixed(mean, 2));
        table = table.formatted(measure.heading(), move |entry| entry.value(measure).map(show));
        meanings.push(measure.spec().meaning);
    }
    writeln!(out, "\nThe race")?;
    table.build().write(Format::Table, out)?;
    writeln!(out)?;
    write_paragraph(&meanings.join(" "), out)
}
