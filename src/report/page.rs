//! A page, and the parts that its sections are made of.

use ladders_engine::text::{NO_FIGURE, printable};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::tabular::{Cell, Table};

/// Even if users' text did get out of its place, it could neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// Stands before a figure that fails a requirement.
pub const FAILS: &str = "✗ ";
/// A command that names thousands of boards would be most of the page.
const LONGEST_COMMAND: usize = 10_000;
const VERIFY: &str = "ladders verify DIR";

/// The sections under a heading, and last the command that gives their figures.
pub fn whole(subject: &str, sampling: &str, sections: Markup, command: &str) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "Snakes and Ladders: " (subject) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header { h1 { "Snakes and Ladders" } p { (subject) ". " (sampling) "." } }
                (sections)
                (reproduce(command))
            }
        }
        "\n"
    };
    page.into_string()
}

fn reproduce(command: &str) -> Markup {
    let command = if command.len() > LONGEST_COMMAND { VERIFY } else { command };
    let body = html! {
        @if command == VERIFY {
            p {
                "This command checks the figures on any machine, where " code { "DIR" } " is the folder that the run was saved in."
            }
        } @else {
            p { "This command gives the same figures on any machine. Add " code { "--out DIR" } " for the files." }
        }
        pre { code {
            @for word in printable(command).split_inclusive(' ') { span { (word) } }
        } }
    };
    section("reproduce", "Reproduce", body)
}

/// Nothing if the body is empty.
pub fn section(id: &str, title: &str, body: Markup) -> Markup {
    html! { @if !body.0.is_empty() { "\n" section id=(id) { h2 { (title) } (body) } } }
}

/// Side by side on a wide screen; nothing if there is no chart.
pub fn charts(charts: impl IntoIterator<Item = Option<Markup>>) -> Markup {
    let charts: Vec<Markup> = charts.into_iter().flatten().collect();
    html! { @if !charts.is_empty() { div.charts { @for chart in charts { (chart) } } } }
}

pub fn aside(text: &str) -> Markup {
    html! { p.aside { (text) } }
}

/// The first column names the rows. Empty columns are left out.
pub fn table(table: Table) -> Markup {
    let columns = table.columns().to_vec();
    let rows: Vec<Vec<Cell>> = table.into_rows().collect();
    let has_value = |&index: &usize| rows.iter().any(|row| row[index] != Cell::Empty);
    let shown: Vec<usize> = (1..columns.len()).filter(has_value).collect();
    html! {
        div.table { table {
            thead { tr {
                th { (columns[0].name()) }
                @for &i in &shown { th.wide[columns[i].is_optional()] { (columns[i].name()) } }
            } }
            tbody { @for row in &rows { tr {
                th scope="row" { @for part in row[0].in_short().split_inclusive('/') { (part) wbr; } }
                @for &i in &shown { td.wide[columns[i].is_optional()].fails[row[i].in_short().starts_with(FAILS)] {
                    @if row[i] == Cell::Empty { (NO_FIGURE) } @else { (row[i].in_short()) }
                } }
            } } }
        } }
    }
}
