//! Workbooks, which the tests write from tables.

use crate::many::{SHAPES, assert_sea_and_sky};
use crate::properties::{ods, xlsx};
use crate::{board, read, read_all};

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
        assert_eq!(read("mine.xlsx", workbook).unwrap(), expected);
    }
}

#[test]
fn a_fault_names_its_sheet_and_its_row() {
    for workbook in in_both_formats(&[("a", "4,14"), ("b", "\n\nfrom,to\n\n4,14\n9.5,2")]) {
        let message = read_all("w", workbook).unwrap_err().to_string();
        assert!(message.contains("w, sheet b, row 6: 9.5 is not a square"), "{message}");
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
        assert!(all.warnings.join("\n").contains(warning), "{all:?}");
        assert_eq!(all.boards.len(), boards);
    }
}

#[test]
fn a_value_that_is_not_there_is_refused_wherever_it_would_be_used() {
    for (cell, cause, is_text) in [
        ("<c><f>A2+1</f></c>", "a formula has no saved value", false),
        ("<c><f>A2+1</f><v>0</v></c>", "a formula has no saved value", false),
        (r#"<c t="e"><v>#REF!</v></c>"#, "#REF! is a spreadsheet's error", false),
        (r#"<c s="1"><v>14</v></c>"#, "1900-01-14 is a date or a time", true),
        (r#"<c s="1"><v>0.25</v></c>"#, "06:00:00 is a date or a time", true),
    ] {
        let workbook =
            |sheet: &str| as_xlsx(&[("a", "from,to\n9,2"), ("b", &sheet.replace('X', cell))]);
        let of_numbers = [
            "from,to\n4,X",
            "from,to\nX,X",
            "X,X",
            "X\n17-7",
            "4,14\nL,9,X",
            "size,X\n4,14",
            "goal,X\nfrom,to\n4,14",
            "size,from,to\nX,4,14",
        ];
        let of_text = ["board,from,to\nX,4,14", "theme,X\nfrom,to\n4,14", "from,to,theme\n4,14,X"];
        for sheet in of_numbers.iter().chain(of_text.iter().filter(|_| !is_text)) {
            let message = read_all("w", workbook(sheet)).expect_err(sheet).to_string();
            assert!(
                message.contains("sheet b, row") && message.contains(cause),
                "{sheet}\n{message}"
            );
        }
        for sheet in
            ["from,to,length\n4,14,X\nTotal,X,X"].iter().chain(of_text.iter().filter(|_| is_text))
        {
            assert_eq!(read_all("w", workbook(sheet)).expect(sheet).boards[1].jumps().len(), 1);
        }
    }
}

#[test]
fn a_formula_counts_by_its_saved_value() {
    let sheet = r#"from,to
<c><f>0.07*100</f><v>7.000000000000001</v></c>,0
<c t="str"><f>""</f><v></v></c>"#;
    assert_eq!(read("w", as_xlsx(&[("a", sheet)])).unwrap(), board(100, &[(7, 0)]).named("w"));

    let with_row = |cells: &str| {
        let row = format!("<table:table-row>{cells}</table:table-row><table:table-row ");
        read("w", ods(ods_table("a", "from,to\n7,3").replace("<table:table-row ", &row).as_bytes()))
    };
    assert!(
        with_row(r#"<table:table-cell table:formula="of:=B9"><text:p/></table:table-cell>"#)
            .is_ok()
    );
    for (cell, cause) in [
        (r#"<table:table-cell table:formula="of:=A2+1"/>"#, "row 3: a formula has no saved value"),
        (
            r#"<table:table-cell office:value-type="time" office:time-value="PT04H14M00S"/>"#,
            "is a date or a time",
        ),
    ] {
        let message = with_row(cell).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
