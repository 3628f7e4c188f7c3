//! A quick, seeded form of the fuzzing in `fuzz/`.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use super::properties::{check_file, check_flags, check_sheet, xlsx};
use super::shapes::{SIZED, TABLES};
use super::workbooks::{ods_table, xlsx_rows};
use super::{many, special};
use crate::support::{ladders, rng};

const PIECES: &str = "[ ] { } ( ) , ; : = - -1 . \" ' # & * ! ? | \\ \n \t \r + d e 0 9 4294967296 \
                      1e999 18446744073709551616 é \u{1b} \u{feff} \u{2028} --- size from to board name goal";

fn mutated(sample: impl AsRef<[u8]>, rng: &mut Rng) -> Vec<u8> {
    let pieces: Vec<_> = PIECES.split(' ').chain([" "]).collect();
    let mut bytes = sample.as_ref().to_vec();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..4));
        let new = match rng.random_range(0..8) {
            0 => vec![],
            1 => vec![rng.random_range(1..=255)],
            2 => bytes[start..].to_vec(),
            _ => pieces.choose(rng).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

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

#[test]
fn no_damaged_flag_causes_a_panic() {
    let samples = [
        "compare --players 1-4,8 --dice d2-d8,2d6 --end exact,bounce --games 2.5M --shard 1/4",
        "simulate --precision 0.01 --seed 7 --threads 2 --kernel scalar --within 30 --size 64",
        "--dice weights:1:1e-2:2.5 --again 1or3 --again-limit 3 --again-penalty undo",
        "--dice faces:0:1:5 --positions 0:7 --enter 1or5 --max-rolls 1k --capture yes",
    ];
    let rng = &mut rng(2);
    let texts = samples.iter().cycle().take(1200).map(|sample| mutated(sample, rng));
    assert!(texts.filter(|text| check_flags(&String::from_utf8_lossy(text))).count() > 600);
}

/// These values are read only once the command runs.
#[test]
fn no_damaged_script_or_ranking_causes_a_panic() {
    let rng = &mut rng(3);
    for (command, sample) in [
        ("play --dice 2d6 --rolls", "3+3,2+5,6+1"),
        ("solve small-30 --players 1 --sort", "turns_mean:desc"),
    ] {
        for _ in 0..40 {
            let value = String::from_utf8_lossy(&mutated(sample, rng)).into_owned();
            let output = ladders(command.split(' ')).arg(&value).output().unwrap();
            assert!(matches!(output.status.code(), Some(0 | 2)), "{command} {value}: {output:?}");
        }
    }
}
