//! The parts that sections are made of.

use maud::{Markup, html};

use crate::output::{Cell, Table};
use crate::text::NO_FIGURE;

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
                @for &i in &shown { td.wide[columns[i].is_optional()] {
                    @if row[i] == Cell::Empty { (NO_FIGURE) } @else { (row[i].in_short()) }
                } }
            } } }
        } }
    }
}
