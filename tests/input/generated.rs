//! Random boards.

use std::collections::HashMap;
use std::process::Stdio;

use ladders::generate::{Recipe, generate};
use ladders::{Board, Scenario, exact};

use crate::support::{ladders, read_csv};

fn boards(size: u32, snakes: u32, ladders: u32, count: u64) -> Vec<Board> {
    let mut recipe = Recipe::new(size);
    (recipe.snakes, recipe.ladders, recipe.count) = (vec![snakes], vec![ladders], count);
    generate(recipe).unwrap().collect()
}

#[test]
fn even_the_fullest_boards_have_their_jumps_and_no_chain_or_trap() {
    for (size, snakes, ladders) in [(2, 0, 0), (7, 5, 0), (9, 5, 2), (30, 20, 8), (100, 70, 0)] {
        for board in boards(size, snakes, ladders, 50) {
            let up = board.jumps().iter().filter(|jump| jump.is_ladder()).count() as u32;
            assert_eq!((board.jumps().len() as u32 - up, up), (snakes, ladders));
            assert!(!board.has_chains());
            let check = exact::check(&Scenario::new(board, Default::default()).unwrap());
            assert!(check.winnable && !check.can_get_stuck);
        }
    }
}

/// A lone snake on five squares starts on 2, 3 or 4, and ends on any of the 1, 2 or 3 below.
#[test]
fn starts_and_ends_are_equally_likely() {
    let mut counts = HashMap::new();
    for board in boards(5, 1, 0, 9000) {
        *counts.entry(board.jumps()[0]).or_insert(0.0) += 1.0;
    }
    assert_eq!(counts.len(), 6);
    for (jump, count) in counts {
        let expected = 3000.0 / f64::from(jump.from - 1);
        assert!((count - expected).abs() < 4.5 * expected.sqrt(), "{jump:?}: {count}");
    }
}

fn output(command: &str) -> (Option<i32>, String) {
    let output = ladders(command.split(' ')).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// The line was worked out by a separate program, from the published generators.
#[test]
fn a_seed_keeps_its_board_whatever_else_is_asked_for() {
    let line = r#"{"name": "s2-l2-2", "size": 30, "jumps": [[4, 1], [5, 20], [11, 30], [24, 3]]}"#;
    for (flags, has_it) in [
        ("--seed 7 --count 2 --snakes 2", true),
        ("--seed 7 --count 5 --snakes 0-3,9", true),
        ("--seed 8 --count 2 --snakes 2", false),
    ] {
        let (_, text) = output(&format!("generate --size 30 --ladders 2 {flags}"));
        assert_eq!(text.contains(line), has_it, "{text}");
    }
}

#[test]
fn too_many_jumps_are_refused() {
    for (flags, cause) in [
        ("--snakes 50 --ladders 49", "room for 98 jumps, not 99"),
        ("--snakes 0-71", "room for 70 snakes, not 71"),
        ("--snakes 9-3", "from 9 to"),
    ] {
        let (code, text) = output(&format!("generate {flags}"));
        assert!(code == Some(2) && text.contains(cause), "{text}");
    }
}

#[test]
fn generated_boards_are_piped_into_solve() {
    let mut source = ladders("generate --size 20 --count 2 --snakes 0-2".split(' '));
    let mut source = source.stdout(Stdio::piped()).spawn().unwrap();
    let mut solve = ladders("solve - --players 1 --format csv".split(' '));
    let output = solve.stdin(source.stdout.take().unwrap()).output().unwrap();
    assert!(source.wait().unwrap().success());
    let rows = read_csv(&String::from_utf8(output.stdout).unwrap());
    let names: Vec<_> = rows.iter().map(|row| row["board"].as_str()).collect();
    assert_eq!(names, ["s0-l2-1", "s0-l2-2", "s1-l2-1", "s1-l2-2", "s2-l2-1", "s2-l2-2"]);
}
