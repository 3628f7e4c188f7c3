//! Boards, or the values of `--by`, in the order in which they meet the requirements.

use ladders_engine::text::{NO_FIGURE, counted, fixed, percent, rounded, thousands};
use maud::html;

use super::{Leader, MOST_LEADERS, Ranking, has_several_boards, note_omitted};
use crate::analysis::ScenarioColumn;
use crate::report::boards::first_few;
use crate::report::findings::{self, Finding};
use crate::report::page::{self, FAILS};
use crate::report::selection::MOST_LISTED;
use crate::requirements::{Assessment, Standing, Standings, Verdict};
use crate::tabular::{Cell, Table};

const IN_DOUBT: &str = "?";

pub fn ranking<'a>(assessment: &Assessment<'a>) -> Option<Ranking<'a>> {
    let study = assessment.study;
    let usual = if has_several_boards(study) { "board" } else { "scenario" };
    let standings = assessment.standings.clone().or_else(|| assessment.standings(usual).ok())?;
    let by = standings.by_names();
    let listed = &standings.rows[..standings.rows.len().min(MOST_LISTED)];
    let has_worst_cases = standings.rows.iter().any(|row| row.scenarios.len() > 1);

    let mut table = Table::of((1..).zip(listed))
        .column(&by, |(rank, row)| format!("{rank}. {}", row.name()))
        .formatted("meets", |(_, row)| match (row.verdict, row.meeting) {
            (Verdict::Meets, _) => "yes".into(),
            (Verdict::Unclear, _) => "unclear".into(),
            (_, 0) => "no".into(),
            (_, some) => format!("{some} of {}", row.scenarios.len()),
        })
        .optional(1);
    for (index, column) in standings.required.iter().enumerate() {
        table = table.formatted(&heading(assessment, column), move |(_, row)| {
            let check = &row.worst[index];
            let fails = if check.verdict == Verdict::Fails { FAILS } else { "" };
            let doubt = if check.verdict == Verdict::Unclear { IN_DOUBT } else { "" };
            format!("{fails}{}{doubt}", figure(column, &check.value))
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
    let words = html! {
        p #verdict data-verdict=(assessment.verdict().name()) { (answer(assessment)) }
        (findings::list(vec![in_words(assessment, &standings)]))
        @for warning in assessment.warnings() { p.warning { "Warning: " (warning) "." } }
    };
    let leaders = listed.iter().take(if by == "board" { MOST_LEADERS } else { 0 });
    let leaders = leaders.filter_map(|row| {
        let entry = study.entries().get(row.scenarios[0])?;
        Some(Leader { entry, verdict: verdict(assessment, row) })
    });
    Some(Ranking { words, table, leaders: leaders.collect() })
}

/// What the exit code says.
fn answer(assessment: &Assessment) -> &'static str {
    match (assessment.verdict(), assessment.standings.is_some()) {
        (Verdict::Meets, true) => "The requirements can be met.",
        (Verdict::Meets, false) => "Every scenario meets the requirements.",
        (Verdict::Unclear, _) => "These games cannot tell whether the requirements are met.",
        (Verdict::Fails, true) => "No choice meets the requirements.",
        (Verdict::Fails, false) => "Not every scenario meets the requirements.",
    }
}

fn in_words(assessment: &Assessment, standings: &Standings) -> Finding {
    let meeting = standings.rows.iter().filter(|row| row.verdict == Verdict::Meets);
    let meeting: Vec<String> = meeting.map(Standing::name).collect();
    let all = match (standings.rows.len() as u64, standings.by_names().as_str()) {
        (count, noun @ ("board" | "scenario")) => counted(count, noun),
        (count, column) => format!("{} of {column}", counted(count, "value")),
    };
    let verb = if meeting.len() == 1 { "meets" } else { "meet" };
    let claim = format!("{} of {all} {verb} every requirement.", thousands(meeting.len() as u64));
    let mut figures = match (&meeting[..], standings.rows.first()) {
        ([], None) => String::new(),
        ([], Some(first)) => {
            format!("The nearest is {}. {}", first.name(), verdict(assessment, first))
        }
        ([only], _) => format!("It is {only}."),
        _ => format!("They are {}.", first_few(&meeting)),
    };
    let doubts = standings.rows.iter().filter(|row| row.verdict == Verdict::Unclear).count() as u64;
    if doubts > 0 {
        figures +=
            &format!(" More games are needed for a verdict on {} of the {all}.", thousands(doubts));
    }
    Finding(claim, figures)
}

/// What it fails, and in which scenarios.
fn verdict(assessment: &Assessment, row: &Standing) -> String {
    match row.verdict {
        Verdict::Meets => return "It meets every requirement.".into(),
        Verdict::Unclear => return "More games are needed to tell if it meets everything.".into(),
        Verdict::Fails => {}
    }
    let failure = |column: &ScenarioColumn| {
        let fails = |&scenario: &usize| {
            let mut checks = assessment.checks_of(scenario);
            checks.any(|(c, check)| c.column() == column.name() && check.verdict == Verdict::Fails)
        };
        let failed = row.scenarios.iter().copied().filter(fails);
        let failed: Vec<&str> = failed.map(|scenario| assessment.label(scenario)).collect();
        let words = column_words(assessment, column.name());
        match (failed.len(), row.scenarios.len()) {
            (0, _) => None,
            (some, all) if some == all => Some(format!("“{words}”")),
            _ => Some(format!("“{words}” in {}", first_few(&failed))),
        }
    };
    let failures: Vec<String> = assessment.required_columns().iter().filter_map(failure).collect();
    format!("It fails on {}.", failures.join(", and on "))
}

fn column_words(assessment: &Assessment, column: &str) -> String {
    match assessment.study.request().within_words() {
        Some(limit) if column == "within_share" => format!("within {limit}"),
        _ => column.replace('_', " "),
    }
}

/// Such as `within 20 minutes ≥95%`.
fn heading(assessment: &Assessment, column: &ScenarioColumn) -> String {
    let mut heading = column_words(assessment, column.name());
    let conditions = assessment.requirements.list.iter().map(|wanted| &wanted.condition);
    for wanted in conditions.filter(|wanted| wanted.column() == column.name()) {
        let typed = wanted.to_string()[column.name().len()..].replace(">=", "≥").replace("<=", "≤");
        let sign: String = typed.chars().take_while(|&c| "<>=!≤≥".contains(c)).collect();
        heading += &match wanted.bound().filter(|_| is_share(column)) {
            Some(share) => format!(" {sign}{}%", (share * 1e14).round() / 1e12),
            None => format!(" {typed}"),
        };
    }
    heading
}

fn is_share(column: &ScenarioColumn) -> bool {
    column.measure().is_some_and(|measure| measure.is_share())
}

fn figure(column: &ScenarioColumn, value: &Cell) -> String {
    match *value {
        Cell::Empty => NO_FIGURE.into(),
        Cell::Real(share) if is_share(column) => percent(share),
        Cell::Real(number @ 0.1..1000.0) => fixed(number, 2),
        Cell::Real(number) => rounded(number),
        _ => value.in_short(),
    }
}
