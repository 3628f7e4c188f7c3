//! Tables as a JSON list of objects, one a line.

use std::io::{self, Write};

use serde::Serializer;

use super::{Column, Table};

pub(super) fn write(table: Table, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "[")?;
    for (index, row) in table.rows.enumerate() {
        write!(out, "{}\n  ", if index == 0 { "" } else { "," })?;
        let names = table.columns.iter().map(Column::name);
        serde_json::Serializer::new(&mut *out).collect_map(names.zip(&row))?;
    }
    writeln!(out, "\n]")
}
