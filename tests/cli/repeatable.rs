//! A command gives the same bytes, however it is run.

use ladders::Board;
use ladders::analysis::{Request, Study};
use ladders::simulate::Plan;
use ladders_engine::simulate::Kernel;

use crate::support::harness::{Folder, Row};

const FILES: [&str; 6] = ["summary", "histogram", "liveness", "stalls", "seats", "comparison"];

fn files(folder: &Folder, command: &str) -> Vec<String> {
    folder.ok(&format!("{command} --out run --force"));
    FILES.iter().map(|name| folder.read(&format!("run/{name}.csv"))).collect()
}

fn figures(mut row: Row) -> Row {
    row.0.retain(|column, _| column != "scenario" && column != "board");
    row
}

#[test]
fn threads_and_kernels_change_no_byte() {
    let folder = Folder::new();
    let command = "compare --players 1,3 --games 200003 --within 50";
    let expected = files(&folder, &format!("{command} --threads 1"));
    for threads in [2, 7] {
        assert!(files(&folder, &format!("{command} --threads {threads}")) == expected, "{threads}");
    }
    for kernel in Kernel::available() {
        assert!(files(&folder, &format!("{command} --kernel {kernel}")) == expected, "{kernel}");
    }
    let solved = |threads| files(&folder, &format!("solve --players 1-4 --threads {threads}"));
    assert!(solved(1) == solved(7));
}

#[test]
fn a_scenario_is_the_same_alone_and_in_any_grid() {
    let folder = Folder::new();
    let alone = folder.row("simulate vintage --players 3 --end bounce --games 70001");
    let grid = folder.rows("compare small-30 vintage --players 2-3 --games 70001");
    let in_grid = grid.into_iter().find(|row| row.text("scenario") == "vintage/3p/bounce");
    assert_eq!(figures(in_grid.unwrap()), figures(alone));
}

#[test]
fn name_format_and_jump_order_change_no_figure() {
    let folder = Folder::new();
    let jumps = Board::classic().jumps().to_vec();
    let rows: Vec<String> = jumps.iter().rev().map(|j| format!("{},{}\n", j.from, j.to)).collect();
    folder.write("other.csv", rows.concat());
    let row = |board: &str| figures(folder.row(&format!("simulate {board} --games 70001")));
    assert_eq!(row("other.csv"), row("classic"));
}

#[test]
fn detail_counts_the_very_same_games() {
    let folder = Folder::new();
    let command = "compare --again none,6 --games 70001";
    let (plain, detailed) =
        (files(&folder, command), files(&folder, &format!("{command} --detail")));
    assert!(plain[..2] == detailed[..2]);
}

#[test]
fn precision_gives_the_figures_of_a_plain_run_of_as_many_games() {
    let folder = Folder::new();
    let precise = folder.row("simulate --precision 0.1");
    assert!(precise.number("turns_ci_high") - precise.number("turns_mean") <= 0.1);
    assert_eq!(folder.row(&format!("simulate --games {}", precise.text("games"))), precise);
}

#[test]
fn a_random_seed_is_recorded() {
    let folder = Folder::new();
    let draw = || folder.row("simulate --games 1000 --seed random");
    let (first, second) = (draw(), draw());
    assert_ne!(first.text("seed"), second.text("seed"));
    assert_eq!(folder.row(&format!("simulate --games 1000 --seed {}", first.text("seed"))), first);
}

#[test]
fn a_study_names_the_command_that_gives_its_scenarios() {
    let folder = Folder::new();
    for (boards, players) in [(1, "3"), (1, "1, 3"), (2, "3")] {
        let mut request = Request::new(vec![Board::classic(); boards]);
        request.vary("players", players).unwrap();
        request.plan = Some(Plan::new(123));
        request.within = Some(40);
        request.baseline = (boards == 2).then(|| "classic#2".into());
        let study = Study::new(request).unwrap();

        let rows = folder.rows(study.command().strip_prefix("ladders ").unwrap());
        assert_eq!(rows.len(), study.entries().len());
        for (row, entry) in rows.iter().zip(study.entries()) {
            assert_eq!(
                row.pick("scenario end games within"),
                format!("{} exact 123 40", entry.label())
            );
        }
    }
}

#[test]
fn the_readme_shows_what_its_first_command_prints() {
    let readme = include_str!("../../README.md").replace('\r', "");
    let shown = readme.split("```text\n").nth(1).and_then(|rest| rest.split("```").next());
    assert_eq!(shown, Some(Folder::new().ok("compare --paired").out.as_str()));
}
