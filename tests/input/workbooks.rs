//! Workbooks, which the tests write from tables.

use super::many::{SHAPES, assert_sea_and_sky};
use super::properties::{ods, xlsx};
use super::{read, read_all};
use crate::support::board;

/// A cell that starts with `<` is its own XML.
pub fn xlsx_rows(csv: &str) -> String {
    let cell = |text: &str| match text.parse::<f64>() {
        _ if text.starts_with('<') => text.into(),
        _ if text.is_empty() => "<c/>".into(),
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |line: &str| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>());
    csv.lines().map(row).collect()
}

/// With the empty rest of the sheet, as LibreOffice writes it.
pub fn ods_table(name: &str, csv: &str) -> String {
    const REST: &str = r#"<table:table-cell table:number-columns-repeated="16000"/>"#;
    let cell = |text: &str| match text.parse::<f64>() {
        _ if text.is_empty() => "<table:table-cell/>".into(),
        Ok(_) => format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#),
        Err(_) => format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        ),
    };
    let row = |line: &str| {
        let cells: String = line.split(',').map(cell).collect();
        format!("<table:table-row>{cells}{REST}</table:table-row>")
    };
    let rows: String = csv.lines().map(row).collect();
    let below = r#"<table:table-row table:number-rows-repeated="1048000">"#;
    format!(
        r#"<table:table table:name="{name}">{rows}{below}{REST}</table:table-row></table:table>"#
    )
}

fn as_xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let rows: Vec<_> = sheets.iter().map(|(_, csv)| xlsx_rows(csv)).collect();
    xlsx(
        &sheets
            .iter()
            .zip(&rows)
            .map(|((name, _), rows)| (*name, rows.as_bytes()))
            .collect::<Vec<_>>(),
    )
}

fn in_both_formats(sheets: &[(&str, &str)]) -> [Vec<u8>; 2] {
    let tables: String = sheets.iter().map(|(name, csv)| ods_table(name, csv)).collect();
    [as_xlsx(sheets), ods(tables.as_bytes())]
}

#[test]
fn a_workbook_has_a_board_on_each_sheet_or_a_table_of_boards() {
    let sheets = [
        ("Read me", "Our layouts\nAsk before printing"),
        ("Sea", "size,30\ntheme,wet\n\nFrom,To\n4,14\n17,7"),
        ("Blank", ""),
        ("Sky", "\n\n,to,from,size,theme\n,21,4,40,dry"),
    ];
    for workbook in [&sheets[..], &[("Sheet1", SHAPES[0])]].into_iter().flat_map(in_both_formats) {
        assert_sea_and_sky(&read_all("b", workbook).unwrap(), "");
    }
}

#[test]
fn a_sheet_of_snakes_and_a_sheet_of_ladders_are_one_board() {
    for workbook in in_both_formats(&[("Snakes", "size,30\n17,7"), ("Ladders", "4,14")]) {
        let expected = board(30, &[(4, 14), (17, 7)]).named("mine");
        assert_eq!(read("mine.xlsx", workbook).unwrap().board, expected);
    }
}

#[test]
fn a_fault_names_its_sheet_and_its_row() {
    for workbook in in_both_formats(&[("a", "4,14"), ("b", "\n\nfrom,to\n\n4,14\n9.5,2")]) {
        let message = read_all("w", workbook).unwrap_err().to_string();
        assert!(message.contains("w, sheet b, line 6: 9.5 is not a square"), "{message}");
    }
}

#[test]
fn what_only_looks_like_a_square_is_refused() {
    let formula = "<c><f>A2+1</f></c>";
    for (row, cause) in [
        (r#"4,<c s="1"><v>14</v></c>"#.into(), "1900-01-14 is not a square"),
        (r#"4,<c t="e"><v>#REF!</v></c>"#.into(), "#REF! is not a square"),
        (format!("{formula},{formula}"), "the file lacks the formula's value"),
    ] {
        let workbook = as_xlsx(&[("a", &format!("from,to\n9,2\n{row}"))]);
        let message = read_all("w", workbook).unwrap_err().to_string();
        assert!(message.contains("line 3") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_sheet_that_may_or_may_not_be_a_board_gets_a_warning() {
    for (sheet, boards, warning) in [
        ((".old", "from,to\n9,2"), 1, "sheet .old: the sheet is hidden"),
        (("Costs", "paper,30"), 1, "sheet Costs: the sheet shows no jumps"),
        (("Costs", "paper,30,12"), 2, "this has no header"),
    ] {
        let all = read_all("w", as_xlsx(&[("a", "from,to\n4,14"), sheet])).unwrap();
        let mut warnings = all.iter().flat_map(|loaded| loaded.warnings());
        assert!(warnings.any(|found| found.to_string().contains(warning)), "{all:?}");
        assert_eq!(all.len(), boards);
    }
}
