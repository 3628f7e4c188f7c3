//! A quick, seeded form of the fuzzing of command lines in `fuzz/`.

#[path = "../../crates/board-files/tests/all/mutation.rs"]
mod mutation;

use mutation::mutated;

use super::properties::check_flags;
use crate::support::{ladders, rng};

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
