//! The page to forward: the answer, a table of the choices, the rules in plain sentences, the
//! board, and what the reader must be warned of. It prints on one sheet.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use ladders_engine::rules::Rule;
use ladders_engine::stats::evidence::Finishing;
use ladders_engine::text::{NO_FIGURE, counted, fixed, percent, printable, rounded, thousands};
use maud::{Markup, html};

use super::boards;
use super::choices::{Choices, MOST_CHOICES, Shown, length_for_readers, rankable_length};
use super::page;
use super::words::{listed, measure_name, name_on, sentence, term, winner_changed};
use crate::analysis::{Axis, Entry, Measure, ScenarioColumn, Study, at_most_a_few, first_few};
use crate::requirements::{Check, Standing, Verdict};
use crate::tabular::{Cell, Table};

/// With more characters than this beside the board, the page is printed in smaller type.
const ROOMY_TEXT: usize = 1_700;
/// The same for columns after the lengths. That of the winner is as wide as two.
const ROOMY_COLUMNS: usize = 3;
const FAILS: &str = "✗";
const UNCLEAR: &str = "?";

pub fn section(choices: &Choices, shown: &Shown) -> Markup {
    let study = choices.study();
    let has_requirements = !study.request().requirements.is_empty();
    let verdict = has_requirements.then(|| choices.assessment.verdict().name());
    let (claim, support) = match study.entries() {
        _ if choices.best().is_empty() => {
            ("No scenario is left to choose from.".into(), String::new())
        }
        _ if has_requirements => by_requirements(choices),
        [entry] => of_one_scenario(study, entry),
        _ => by_length(choices),
    };
    let (rules, warnings, notes) = (explained_rules(choices), warnings(choices), notes(study));
    let remarks = warnings.iter().chain(&notes).map(|text| text.len() + 50);
    let explanations = rules.iter().map(|(term, meaning)| term.len() + meaning.len() + 30);
    let columns = choices.standings.required.len() + if study.is_paired() { 2 } else { 0 };
    let is_crowded =
        columns > ROOMY_COLUMNS || remarks.chain(explanations).sum::<usize>() > ROOMY_TEXT;
    html! {
        "\n"
        section #answer data-crowded[is_crowded] {
            p.answer data-verdict=[verdict] { strong { (claim) } " " (support) }
            @if let Some(words) = choices.most_changed().and_then(winner_changed) { p { (words) } }
            (table(choices))
            p.aside { (how_to_read(choices)) }
            div.beside {
                div {
                    h3 { "The rules" }
                    @for (term, meaning) in &rules { p { strong { (term) ":" } " " (meaning) } }
                    @for warning in &warnings { p.warning { "Warning: " (with_code(warning)) } }
                    @for note in &notes { p.aside { "Note: " (with_code(note)) } }
                }
                @if let Some(leader) = shown.leader() { (boards::leading(leader)) }
            }
        }
    }
}

fn quoted(choices: &Choices, row: &Standing) -> String {
    format!("“{}”", choices.name(row))
}

/// The claim is the answer of the exit code. Without `--by` that is yes only if all choices meet.
fn by_requirements(choices: &Choices) -> (String, String) {
    let rows = &choices.standings.rows;
    let named = |verdict| -> Vec<String> {
        rows.iter().filter(|row| row.verdict == verdict).map(|row| quoted(choices, row)).collect()
    };
    let (meeting, unclear) = (named(Verdict::Meets), named(Verdict::Unclear));
    let (count, all) = (thousands(meeting.len() as u64), thousands(rows.len() as u64));
    let (meet, does) = if meeting.len() == 1 { ("meets", "does") } else { ("meet", "do") };
    let (best, names) = (quoted(choices, &rows[0]), listed(meeting.clone(), "and"));
    let mut support = String::new();
    let claim = match choices.assessment.verdict() {
        Verdict::Meets if rows.len() == 1 => format!("{best} meets the requirements."),
        Verdict::Meets if meeting.len() == rows.len() => {
            format!("All {all} choices meet the requirements.")
        }
        Verdict::Meets => format!("{count} of the {all} choices {meet} the requirements: {names}."),
        Verdict::Unclear => {
            "Too few games were played to tell whether the requirements are met.".into()
        }
        Verdict::Fails if rows.len() == 1 => format!("{best} does not meet the requirements."),
        Verdict::Fails if meeting.is_empty() && unclear.is_empty() => {
            support = format!("The nearest is {best}.");
            format!("None of the {all} choices meets the requirements.")
        }
        Verdict::Fails => "Not every choice meets the requirements.".into(),
    };
    if choices.assessment.verdict() != Verdict::Meets && !meeting.is_empty() {
        support = format!("{count} of the {all} choices {does}: {names}.");
    }
    if !unclear.is_empty() {
        support += &format!(" More games are needed to judge {}.", listed(unclear, "and"));
    }
    (claim, support)
}

fn of_one_scenario(study: &Study, entry: &Entry) -> (String, String) {
    let measure = length_for_readers(study);
    let claim =
        match entry.value(measure).map(|mean| format!("{} {}", rounded(mean), measure.heading())) {
            _ if !entry.has_results() => "This game is beyond the solver.".into(),
            None if entry.finishing() == Finishing::Never => "No game finishes.".into(),
            None => "None of the games that were played finished.".into(),
            Some(mean) if entry.all_finish() => format!("A game takes {mean} on average."),
            Some(mean) => {
                let share = percent(entry.value(Measure::Finish).unwrap_or(0.0));
                format!("Only {share} of games finish, and those take {mean} on average.")
            }
        };
    let players = entry.setup().rules().players;
    let Some(share) = entry.estimate(Measure::FirstSeat).filter(|_| players > 1) else {
        return (claim, String::new());
    };
    let even = 1.0 / f64::from(players);
    let is_in_doubt = share.interval.is_some_and(|interval| interval.contains(even));
    let doubt = if is_in_doubt { ", which these games do not rule out" } else { "" };
    let (share, even) = (percent(share.value), percent(even));
    (claim, format!("Whoever begins wins {share} of them; an even share is {even}{doubt}."))
}

/// A choice is called the quickest only if chance could not have put it before any other.
fn by_length(choices: &Choices) -> (String, String) {
    let (study, rows) = (choices.study(), &choices.standings.rows);
    let ranked: Vec<_> =
        rows.iter().filter_map(|row| Some((row, rankable_length(study, row)?))).collect();
    let Some((&(first, (longest, mean)), rivals)) = ranked.split_first() else {
        let why = "Each has games that may not finish, or a scenario with no figures.";
        return ("No choice can be called the quickest.".into(), why.into());
    };
    let (name, unit) = (quoted(choices, first), length_for_readers(study).heading());
    // Each choice is judged by its longest scenario, which is usually that with the most players.
    let players = |scenario| term(Rule::Players, choices.rules_of(scenario));
    let are_alike = ranked.iter().all(|(_, (scenario, _))| players(*scenario) == players(longest));
    let scope = match first.scenarios.len() {
        1 => String::new(),
        _ if are_alike && choices.are_over_players() => format!(" with {}", players(longest)),
        _ => " in its longest scenario".into(),
    };
    let takes = format!("A game{scope} takes {} {unit} on average", rounded(mean));
    let Some(&(slowest, (_, most))) = rivals.last() else {
        let only = if rows.len() == 1 { "choice" } else { "choice that can be ranked" };
        return (format!("{name} is the only {only}."), takes + ".");
    };

    let order = |ours, rival| study.order(ours, rival, Measure::Rolls);
    let is_slower =
        |rival| first.scenarios.iter().all(|&ours| order(ours, rival) == Some(Ordering::Less));
    if let Some(&(row, (rival, _))) = rivals.iter().find(|(_, (rival, _))| !is_slower(*rival)) {
        let other = quoted(choices, row);
        let claim = match order(longest, rival) {
            Some(Ordering::Equal) => format!("{name} and {other} tie for the shortest games."),
            _ => {
                format!("{name} has the lowest mean, but these games cannot tell it from {other}.")
            }
        };
        return (claim, takes + ".");
    }
    let (next, (_, next_mean)) = rivals[0];
    let less_than = |row, other_mean: f64| {
        let gap = match (other_mean - mean, length_for_readers(study)) {
            (minutes @ ..1.0, Measure::Minutes) => format!("{} seconds", rounded(60.0 * minutes)),
            (gap, _) => format!("{} {unit}", rounded(gap)),
        };
        format!("{gap} less than with {}", quoted(choices, row))
    };
    let mut support = format!("{takes}: {}", less_than(next, next_mean));
    if rivals.len() > 1 {
        support += &format!(", and {}, the slowest", less_than(slowest, most));
    }
    let among = if ranked.len() < rows.len() { " of those that can be ranked" } else { "" };
    (format!("{name} is the quickest{among}."), support + ".")
}

/// The least and greatest value in a row; none if any of its scenarios lacks one.
fn span(study: &Study, row: &Standing, measure: Measure) -> Option<(f64, f64)> {
    let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
    for &scenario in &row.scenarios {
        let value = study.entries().get(scenario)?.value(measure)?;
        (least, most) = (least.min(value), most.max(value));
    }
    Some((least, most))
}

/// `1.0 to 2.0`, or `1.0` if the ends read the same.
fn from_to((least, most): (f64, f64), show: fn(f64) -> String) -> String {
    let (least, most) = (show(least), show(most));
    if least == most { least } else { format!("{least} to {most}") }
}

fn table(choices: &Choices) -> Markup {
    let study = choices.study();
    let mean = length_for_readers(study);
    let (nine_in_ten, show): (Measure, fn(f64) -> String) = match mean {
        Measure::Minutes => (Measure::MinutesP90, rounded),
        _ => (Measure::RollsP90, |rolls| thousands(rolls as u64)),
    };
    let is_required =
        |measure| choices.standings.required.iter().any(|c| c.measure() == Some(measure));
    let least_share = |row: &Standing, measure| Some(percent(span(study, row, measure)?.0));
    let mut table = Table::of(choices.best())
        .column("choice", |row| choices.name(row))
        .formatted(&format!("mean {}", mean.heading()), |row| {
            rankable_length(study, row)?;
            Some(from_to(span(study, row, mean)?, rounded))
        })
        .optional((choices.standings.required.len() > 3).into())
        .formatted(&format!("{} for 9 in 10 games", mean.heading()), |row| {
            Some(show(span(study, row, nine_in_ten)?.1))
        })
        .optional((choices.standings.required.len() > 1).into())
        .formatted("games that finish", |row| least_share(row, Measure::Finish))
        .only_if(has_unranked(choices) && !is_required(Measure::Finish))
        .formatted(&measure_name(Measure::Within, study), |row| least_share(row, Measure::Within))
        .only_if(!is_required(Measure::Within));
    for (index, column) in choices.standings.required.iter().enumerate() {
        let heading = required_heading(choices, column);
        table = table.formatted(&heading, move |row| required_figure(column, &row.worst[index]));
    }
    let table = table
        .formatted("games with another winner", |row| other_winner(choices, row))
        .formatted("meets all", |row| meets(choices, row))
        .optional(1)
        .only_if(!choices.standings.required.is_empty());
    page::table(table.build())
}

/// Such as `7.30% to 13.50% vs exact`, along the first axis on which the row has a baseline.
fn other_winner(choices: &Choices, row: &Standing) -> Option<String> {
    let pairs = choices.same_dice(row);
    let first = pairs.first()?;
    let alike = pairs.iter().filter(|pair| pair.axes() == first.axes());
    let mut shares: Vec<f64> =
        alike.filter_map(|pair| Some(pair.winner_changed()?.value)).collect();
    shares.sort_by(f64::total_cmp);
    let shares = from_to((*shares.first()?, *shares.last()?), percent);
    Some(format!("{shares} vs {}", name_on(first.theirs, first.axes())))
}

fn has_unranked(choices: &Choices) -> bool {
    choices.best().iter().any(|row| rankable_length(choices.study(), row).is_none())
}

fn meets(choices: &Choices, row: &Standing) -> String {
    match row.verdict {
        Verdict::Meets => "yes".into(),
        Verdict::Unclear => "unclear".into(),
        Verdict::Fails if row.meeting == 0 => "no".into(),
        Verdict::Fails if choices.are_over_players() => {
            let meeting =
                row.scenarios.iter().filter(|&&scenario| choices.assessment.meets(scenario));
            let players = meeting.map(|&scenario| choices.rules_of(scenario).players.to_string());
            let players = listed(players.collect(), "or");
            format!("only for {players} {}", if players == "1" { "player" } else { "players" })
        }
        Verdict::Fails => format!("in {} of {} scenarios", row.meeting, row.scenarios.len()),
    }
}

/// Such as `within 20 minutes: at least 95%`.
fn required_heading(choices: &Choices, column: &ScenarioColumn) -> String {
    let name = column.measure().map_or(column.name().into(), |m| measure_name(m, choices.study()));
    let is_share = column.measure().is_some_and(Measure::is_share);
    let requirements = choices.assessment.requirements.list.iter();
    let own = requirements.filter(|wanted| wanted.column.name() == column.name());
    format!(
        "{name}: {}",
        listed(own.map(|wanted| wanted.condition.demand(is_share)).collect(), "and")
    )
}

fn required_figure(column: &ScenarioColumn, check: &Check) -> String {
    let figure = match check.value {
        Cell::Empty => NO_FIGURE.into(),
        Cell::Real(share) if column.measure().is_some_and(Measure::is_share) => percent(share),
        Cell::Real(number @ 0.1..1000.0) => fixed(number, 2),
        Cell::Real(number) => rounded(number),
        _ => check.value.in_short(),
    };
    match check.verdict {
        Verdict::Meets => figure,
        Verdict::Unclear => format!("{UNCLEAR}\u{a0}{figure}"),
        Verdict::Fails => format!("{FAILS}\u{a0}{figure}"),
    }
}

fn how_to_read(choices: &Choices) -> Markup {
    let (best, all) = (choices.best(), choices.standings.rows.len());
    let scenarios = best.iter().flat_map(|row| &row.scenarios);
    let players: BTreeSet<u32> =
        scenarios.map(|&scenario| choices.rules_of(scenario).players).collect();
    let has =
        |verdict| best.iter().flat_map(|row| &row.worst).any(|check| check.verdict == verdict);
    html! {
        @if best.len() < all { "These are the best " (best.len()) " of " (counted(all as u64, "choice")) ". " }
        @if best.iter().any(|row| row.scenarios.len() > 1) {
            @if choices.are_over_players() {
                "A row covers games of " (listed(players.iter().map(u32::to_string).collect(), "and")) " players. "
            } @else { "A row covers several scenarios. " }
            "A range runs over them all, and a single figure is the worst. "
        }
        @if has_unranked(choices) { "A mean is left out where games may not finish, as it would flatter them. " }
        @if has(Verdict::Fails) { (FAILS) " marks a figure that fails. " }
        @if has(Verdict::Unclear) { (UNCLEAR) " marks one that more games might put on either side of its bound. " }
        @for measure in choices.standings.required.iter().filter_map(ScenarioColumn::measure) {
            (measure.spec().meaning) " "
        }
    }
}

/// A term and its meaning for each named set in the table, and for each value there of the end rule
/// and of every rule that was given.
fn explained_rules(choices: &Choices) -> Vec<(String, String)> {
    let request = choices.study().request();
    let mut scenarios: Vec<usize> =
        choices.best().iter().flat_map(|row| row.scenarios.clone()).collect();
    scenarios.sort_unstable();
    let entries: Vec<&Entry> =
        scenarios.iter().filter_map(|&s| choices.study().entries().get(s)).collect();
    let capitalised = |text: String| {
        let mut letters = text.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };

    let mut explained = Vec::new();
    for set in &request.rule_sets {
        let Some(entry) = entries.iter().find(|entry| entry.value_on(Axis::RuleSet) == set.name)
        else {
            continue;
        };
        let mut rules: BTreeSet<Rule> = set.rules.keys().copied().collect();
        if !request.rules.contains_key(&Rule::End) {
            rules.insert(Rule::End);
        }
        let sentences: Vec<String> =
            rules.iter().map(|&rule| capitalised(sentence(rule, entry.setup()))).collect();
        let meaning =
            if rules.is_empty() { "no rule of its own.".into() } else { sentences.join(" ") };
        explained.push((name_on(entry, &[Axis::RuleSet]), meaning));
    }
    for &rule in Rule::ALL {
        let is_given =
            request.rules.contains_key(&rule) || choices.study().axes().contains(&Axis::Rule(rule));
        if rule == Rule::Players || !(is_given || rule == Rule::End && request.rule_sets.is_empty())
        {
            continue;
        }
        let mut values = BTreeSet::new();
        for entry in entries.iter().filter(|entry| !entry.was_reset(Axis::Rule(rule))) {
            let value = term(rule, entry.setup().rules());
            // Under `--by`, a rule that is no choice may have any number of values.
            if values.len() < MOST_CHOICES && values.insert(value.clone()) {
                let value = if rule == Rule::Dice { value } else { capitalised(value) };
                explained.push((value, sentence(rule, entry.setup())));
            }
        }
    }
    explained
}

fn warnings(choices: &Choices) -> Vec<String> {
    let study = choices.study();
    let mut warnings = at_most_a_few(study.request().input_warnings.clone());
    let unsolved: Vec<&str> =
        study.entries().iter().filter(|entry| !entry.has_results()).map(Entry::label).collect();
    if !unsolved.is_empty() {
        warnings.push(format!("not solved, and so in no chart: {}", first_few(unsolved, ", ")));
    }
    warnings.extend(study.warnings());
    warnings.extend(choices.assessment.warnings());
    warnings
}

fn notes(study: &Study) -> Vec<String> {
    let mut notes = at_most_a_few(study.request().input_notes.clone());
    notes.extend_from_slice(study.notes());
    notes
}

/// The terminal's messages put commands in backticks, and have no full stop.
fn with_code(message: &str) -> Markup {
    html! {
        @for (index, part) in printable(message).split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
        "."
    }
}
