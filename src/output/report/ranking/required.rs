//! Boards, or the values of `--by`, in the order in which they meet the requirements.

use ladders_engine::text::{NO_FIGURE, counted, fixed, percent, rounded, thousands};
use maud::html;

use super::{Leader, MOST_LEADERS, Ranking, has_several_boards, note_omitted};
use crate::analysis::{Axis, Entry, label_part};
use crate::output::report::boards::first_few;
use crate::output::report::findings::{self, Finding};
use crate::output::report::page::{self, FAILS};
use crate::output::report::selection::MOST_LISTED;
use crate::output::requirements::{Assessment, Standing, Standings};
use crate::output::{Cell, Table};

const IN_DOUBT: &str = "?";

pub fn ranking<'a>(assessment: &Assessment<'a>) -> Option<Ranking<'a>> {
    let study = assessment.study();
    let usual = if has_several_boards(study) { "board" } else { "scenario" };
    let standings = assessment.standings(study.request().by.as_deref().unwrap_or(usual)).ok()?;
    let listed = &standings.rows[..standings.rows.len().min(MOST_LISTED)];
    let has_worst_cases = standings.rows.iter().any(|row| row.scenarios.len() > 1);

    let mut table = Table::of((1..).zip(listed))
        .column(&standings.by, |(rank, row)| format!("{rank}. {}", name(row)))
        .formatted("meets", |(_, row)| match row.meeting {
            _ if row.meets() => "yes".into(),
            0 => "no".into(),
            some => format!("{some} of {}", row.scenarios.len()),
        })
        .optional(1);
    for (index, column) in standings.columns.iter().enumerate() {
        table = table.formatted(&heading(assessment, column), move |(_, row)| {
            let fails = if row.holds[index] { "" } else { FAILS };
            let doubt = if is_open(assessment, row, Some(column)) { IN_DOUBT } else { "" };
            format!("{fails}{}{doubt}", figure(column, &row.worst[index]))
        });
    }
    let table = html! {
        (page::table(table.build()))
        p.aside {
            @if has_worst_cases { "Each figure is the worst of the row's scenarios. " }
            "The sign " (FAILS) "marks a figure that fails, as a missing one does. "
            @if study.plan().is_some() { "The sign " (IN_DOUBT) " marks one that other games might put on the other side of its bound. " }
            "Rows go by the part of their scenarios that meet everything, then by how little they \
             miss, then by their room on the first requirement."
        }
        (note_omitted(standings.rows.len()))
    };
    let words = findings::list(vec![in_words(assessment, &standings)]);
    let leaders = listed.iter().take(if standings.by == "board" { MOST_LEADERS } else { 0 });
    let leaders = leaders.map(|row| Leader {
        entry: &study.entries()[row.scenarios[0]],
        verdict: verdict(assessment, &standings, row),
    });
    Some(Ranking { words, table, leaders: leaders.collect() })
}

fn name(row: &Standing) -> String {
    if row.value == Cell::Empty { "none".into() } else { row.value.in_short() }
}

fn in_words(assessment: &Assessment, standings: &Standings) -> Finding {
    let meeting: Vec<&Standing> = standings.rows.iter().filter(|row| row.meets()).collect();
    let all = match (standings.rows.len() as u64, standings.by.as_str()) {
        (count, noun @ ("board" | "scenario")) => counted(count, noun),
        (count, column) => format!("{} of {column}", counted(count, "value")),
    };
    let verb = if meeting.len() == 1 { "meets" } else { "meet" };
    let claim = format!("{} of {all} {verb} every requirement.", thousands(meeting.len() as u64));
    let first = &standings.rows[0];
    let mut figures = match meeting.len() {
        0 => format!("The nearest is {}. {}", name(first), verdict(assessment, standings, first)),
        1 => format!("It is {}.", name(first)),
        _ => format!(
            "They are {}.",
            first_few(&meeting.iter().map(|row| name(row)).collect::<Vec<_>>())
        ),
    };
    let doubts = standings.rows.iter().filter(|row| is_open(assessment, row, None)).count() as u64;
    if doubts > 0 {
        figures +=
            &format!(" More games might change the verdict on {} of the {all}.", thousands(doubts));
    }
    Finding(claim, figures)
}

/// What it fails, and under which rules.
fn verdict(assessment: &Assessment, standings: &Standings, row: &Standing) -> String {
    if row.meets() {
        let doubt = if is_open(assessment, row, None) {
            ", though more games might change that"
        } else {
            ""
        };
        return format!("It meets every requirement{doubt}.");
    }
    let study = assessment.study();
    let rules = |entry: &Entry| {
        let axes =
            study.axes().iter().filter(|&&axis| axis != Axis::Board || standings.by != "board");
        axes.map(|&axis| label_part(entry, axis)).collect::<Vec<_>>().join("/")
    };
    let failure = |column: &String| {
        let checks = row.scenarios.iter().flat_map(|&scenario| assessment.checks(scenario));
        let failed = checks.filter(|check| !check.holds && check.requirement.column() == column);
        let mut failed: Vec<String> =
            failed.map(|check| rules(&study.entries()[check.scenario])).collect();
        failed.dedup();
        let words = column_words(assessment, column);
        match (failed.len(), row.scenarios.len()) {
            (0, _) => None,
            (some, all) if some == all => Some(format!("“{words}”")),
            _ => Some(format!("“{words}” in {}", first_few(&failed))),
        }
    };
    let failures: Vec<String> = standings.columns.iter().filter_map(failure).collect();
    format!("It fails on {}.", failures.join(", and on "))
}

/// Whether other games might change its verdict, on one column or on all: some interval holds its
/// bound, and no figure clearly fails.
fn is_open(assessment: &Assessment, row: &Standing, column: Option<&str>) -> bool {
    let checks = row.scenarios.iter().flat_map(|&scenario| assessment.checks(scenario));
    let checks =
        checks.filter(|check| column.is_none_or(|name| name == check.requirement.column()));
    let (doubted, clear): (Vec<_>, Vec<_>) =
        checks.partition(|check| assessment.doubt(check).is_some());
    !doubted.is_empty() && clear.iter().all(|check| check.holds)
}

fn column_words(assessment: &Assessment, column: &str) -> String {
    match assessment.study().request().within_words() {
        Some(limit) if column == "within_share" => format!("within {limit}"),
        _ => column.replace('_', " "),
    }
}

/// Such as `within 20 minutes ≥95%`.
fn heading(assessment: &Assessment, column: &str) -> String {
    let mut heading = column_words(assessment, column);
    for wanted in assessment.requirements().iter().filter(|wanted| wanted.column() == column) {
        let typed = wanted.to_string()[column.len()..].replace(">=", "≥").replace("<=", "≤");
        let sign: String = typed.chars().take_while(|&c| "<>=!≤≥".contains(c)).collect();
        heading += &match wanted.bound().filter(|&bound| is_share(column, bound)) {
            Some(share) => format!(" {sign}{}%", (share * 1e14).round() / 1e12),
            None => format!(" {typed}"),
        };
    }
    heading
}

fn is_share(column: &str, value: f64) -> bool {
    column.contains("_share") && (0.0..=1.0).contains(&value)
}

fn figure(column: &str, value: &Cell) -> String {
    match *value {
        Cell::Empty => NO_FIGURE.into(),
        Cell::Real(share) if is_share(column, share) => percent(share),
        Cell::Real(number @ 0.1..1000.0) => fixed(number, 2),
        Cell::Real(number) => rounded(number),
        _ => value.in_short(),
    }
}
