//! What must hold for any bytes at all. The targets in `fuzz/` check the same.

use std::io::{Cursor, Write};

use ladders_board_files::{InputError, ReadOptions, read, to_csv, to_json_list, to_toml_list};
use ladders_engine::board::Board;

/// The bytes are boards that survive being written, or a refusal; either is safe to print.
/// Returns whether they are boards.
pub fn check_file(bytes: &[u8]) -> bool {
    let is_safe = |text: &str| !text.contains(|c: char| c.is_control() && c != '\n');
    let rename = vec![("a".into(), "from".into()), ("b.c".into(), "to".into())];
    let boards = |name, bytes: &[u8], rename: &[(String, String)]| {
        let options = ReadOptions { size: Some(100), rename: rename.into(), ..Default::default() };
        let loaded = read(name, bytes, &options)?;
        assert!(loaded.notes.iter().chain(&loaded.warnings).all(|note| is_safe(note)));
        Ok::<_, InputError>(loaded.boards)
    };
    let check = |(name, rename)| match boards(name, bytes, rename) {
        Ok(found) => {
            for text in [to_toml_list(&found), to_json_list(&found)] {
                assert!(is_safe(&text));
                assert_eq!(boards("stdin", text.as_bytes(), &[]).as_ref(), Ok(&found), "{text}");
            }
            let table = to_csv(&found);
            let again = boards("stdin", table.as_bytes(), &[]).expect(&table);
            assert!(again.iter().map(Board::layout).eq(found.iter().map(Board::layout)), "{table}");
            true
        }
        Err(error) => {
            assert!(is_safe(&error.to_string()));
            false
        }
    };
    [("stdin", &[][..]), ("b.toml", &[]), ("b.yaml", &rename)].map(check).contains(&true)
}

/// The same for the XML of a sheet, packed as each kind of workbook: bytes that are changed in an
/// archive fail its checksums, and reach no further.
pub fn check_sheet(xml: &[u8]) -> bool {
    [xlsx(&[("a", xml)]), ods(xml)].map(|workbook| check_file(&workbook)).contains(&true)
}

/// A workbook of sheets, each with its name and the XML of its rows.
pub fn xlsx(sheets: &[(&str, &[u8])]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    // As the libraries of scripts write it.
    const RECALCULATE: &str = r#"<calcPr fullCalcOnLoad="1"/>"#;
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{TYPES}/{kind}" Target="{target}"/>"#)
    };
    let (mut listed, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (index, (name, rows)) in sheets.iter().enumerate() {
        let state = if name.starts_with('.') { "hidden" } else { "visible" };
        listed += &format!(r#"<sheet name="{name}" state="{state}" r:id="s{index}"/>"#);
        links += &link(&format!("s{index}"), "worksheet", &format!("worksheets/{index}.xml"));
        let xml = [b"<worksheet><sheetData>", *rows, b"</sheetData></worksheet>"].concat();
        parts.push((format!("xl/worksheets/{index}.xml"), xml));
    }
    let root = link("w", "officeDocument", "xl/workbook.xml");
    // The second style shows a number as a date.
    let styles = r#"<cellXfs><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs>"#;
    let others = [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{TYPES}"><sheets>{listed}</sheets>{RECALCULATE}</workbook>"#
            ),
        ),
        ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
    ];
    archive(parts.into_iter().chain(others.map(|(name, xml)| (name.into(), xml.into()))))
}

/// A workbook with the XML of its tables.
pub fn ods(tables: &[u8]) -> Vec<u8> {
    let parts: [(&str, &[u8]); 3] = [
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", &[b"<office:spreadsheet>", tables, b"</office:spreadsheet>"].concat()),
    ];
    archive(parts.map(|(name, bytes)| (name.into(), bytes.into())))
}

fn archive(parts: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        let method = match bytes.len() {
            ..100_000 => zip::CompressionMethod::STORE,
            _ => zip::CompressionMethod::DEFLATE,
        };
        let options = zip::write::SimpleFileOptions::default().compression_method(method);
        archive.start_file(name, options).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
