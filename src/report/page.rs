//! A page, and the parts that its sections are made of.

use ladders_engine::text::{NO_FIGURE, printable};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::tabular::{Cell, Table};

/// Even if users' text did get out of its place, it could neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// A command that names thousands of boards would be most of the page.
const LONGEST_COMMAND: usize = 10_000;
const VERIFY: &str = "ladders verify DIR";

/// The sections under a heading, and last the command that gives their figures.
pub fn whole(title: &str, about: &str, sections: Markup, command: &str) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header { h1 { (title) } p { (about) } }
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
        (self::command(command))
    };
    section("reproduce", "Reproduce", body)
}

/// It breaks between words only, and not at the hyphens of a flag.
pub fn command(command: &str) -> Markup {
    html! { pre { code { @for word in printable(command).split_inclusive(' ') { span { (word) } } } } }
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

/// A statement, and the figures behind it.
pub struct Claim(pub String, pub String);

pub fn claims(claims: Vec<Claim>) -> Markup {
    html! {
        @if !claims.is_empty() {
            ul.claims { @for Claim(claim, figures) in claims { li { strong { (claim) } " " (figures) } } }
        }
    }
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
                @for &i in &shown { td.wide[columns[i].is_optional()] {
                    @if row[i] == Cell::Empty { (NO_FIGURE) } @else { (row[i].in_short()) }
                } }
            } } }
        } }
    }
}
