//! The one tabular type: typed columns, and rows that are made as they are read.

mod cell;
mod order;
mod table;
mod write;

pub use cell::{Cell, ColumnType, read_number};
pub use order::{Order, SortKey, SortValue};
pub use table::{Column, Table, TableBuilder, TableError, find_column, usual_spelling};
pub use write::{Format, WIDTH, csv_error, csv_field, write_csv_rows, write_paragraph};
