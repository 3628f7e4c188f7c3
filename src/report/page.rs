//! The parts that sections are made of.

use maud::{Markup, html};

use crate::analysis::Entry;
use crate::output::NONE;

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

/// A table with a row for each scenario.
pub struct Table<'a> {
    entries: &'a [&'a Entry],
    columns: Vec<Column>,
}

struct Column {
    heading: String,
    cells: Vec<Option<String>>,
    /// Whether a narrow screen does without it.
    is_extra: bool,
}

impl<'a> Table<'a> {
    pub fn new(entries: &'a [&'a Entry]) -> Self {
        Self { entries, columns: Vec::new() }
    }

    /// Adds a column, unless it would be empty.
    pub fn column(self, heading: &str, cell: impl Fn(&Entry) -> Option<String>) -> Self {
        self.with(heading, false, cell)
    }

    /// The same for wide screens only.
    pub fn extra(self, heading: &str, cell: impl Fn(&Entry) -> Option<String>) -> Self {
        self.with(heading, true, cell)
    }

    fn with(
        mut self,
        heading: &str,
        is_extra: bool,
        cell: impl Fn(&Entry) -> Option<String>,
    ) -> Self {
        let cells: Vec<_> = self.entries.iter().map(|entry| cell(entry)).collect();
        if cells.iter().any(Option::is_some) {
            self.columns.push(Column { heading: heading.into(), cells, is_extra });
        }
        self
    }

    pub fn draw(&self) -> Markup {
        html! {
            div.table { table {
                thead { tr {
                    th { "scenario" }
                    @for column in &self.columns { th.wide[column.is_extra] { (column.heading) } }
                } }
                tbody { @for (row, entry) in self.entries.iter().enumerate() { tr {
                    th scope="row" { @for part in entry.label().split_inclusive('/') { (part) wbr; } }
                    @for column in &self.columns {
                        td.wide[column.is_extra] { (column.cells[row].as_deref().unwrap_or(NONE)) }
                    }
                } } }
            } }
        }
    }
}
