//! A quick, seeded form of the fuzzing in `fuzz/`.

use crate::mutation::mutated;
use crate::properties::{check_file, check_sheet, xlsx};
use crate::shapes::{SIZED, TABLES};
use crate::workbooks::{ods_table, xlsx_rows};
use crate::{many, rng, special};

#[test]
fn no_damaged_file_causes_a_panic() {
    let rng = &mut rng(1);
    let samples = TABLES.iter().chain(SIZED.iter().map(|(_, text)| text)).cycle().take(20_000);
    let boards = samples.filter(|sample| check_file(&mutated(sample, rng))).count();
    assert!((2000..18_000).contains(&boards), "both outcomes are common, not {boards} boards");
}

#[test]
fn no_damaged_file_of_several_boards_or_special_squares_causes_a_panic() {
    let rng = &mut rng(4);
    let samples = many::SHAPES.iter().chain(special::SHAPES).cycle().take(4000);
    let boards = samples.filter(|sample| check_file(&mutated(sample, rng))).count();
    assert!((400..3600).contains(&boards), "both outcomes are common, not {boards} boards");
}

#[test]
fn no_damaged_workbook_causes_a_panic() {
    let rng = &mut rng(5);
    let samples = [xlsx_rows(many::SHAPES[0]), ods_table("a", many::SHAPES[0])];
    let sheets = samples.iter().cycle().take(1000);
    let boards = sheets.filter(|sample| check_sheet(&mutated(sample, rng))).count();
    assert!((20..900).contains(&boards), "both outcomes are common, not {boards} boards");
    let archive = xlsx(&[("a", samples[0].as_bytes())]);
    assert!((0..500).filter(|_| !check_file(&mutated(&archive, rng))).count() > 250);
}
