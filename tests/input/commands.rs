//! What the commands make of board files.

use crate::support::harness::Folder;

#[test]
fn commands_pick_list_check_and_skip_boards() {
    let folder = Folder::empty();
    let all = "board,size,from,to,theme\nSea,30,4,14,wet\nSea,30,17,7,wet\nSky,40,4,21,dry\n";
    let wall: String = (10..16).map(|from| format!("Wall,20,{from},1,\n")).collect();
    for (name, more) in [("all.csv", ""), ("bad#1.csv", "Bad,30,5,5,\n"), ("wall.csv", &wall)] {
        folder.write(name, format!("{all}{more}"));
    }
    let sky = "name = \"Sky\"\nsize = 40\njumps = [\n    [4, 21],\n]\n";
    let json = r#"  {"name": "Sky", "size": 40, "jumps": [[4, 21]], "theme": "dry"}"#;
    for (command, code, out, err) in [
        ("boards all.csv#Sky", 0, sky, ""),
        ("boards bad#1.csv#sky", 0, sky, ""),
        (
            "boards all.csv#Skye",
            2,
            "",
            "no board is called Skye; did you mean sky? it has `Sea`, `Sky`",
        ),
        ("boards all.csv --format json", 0, json, ""),
        ("boards all.csv#Sea --format svg", 0, "<svg", ""),
        ("play all.csv", 2, "", "it holds 2 boards; pick one, as in 'all.csv#Sea'"),
        ("check all.csv", 0, "\n\nSky is a valid board", ""),
        ("check wall.csv --format csv", 1, "\nWall,false,true,", ""),
        ("check wall.csv --format json", 1, r#"{"board":"Wall","winnable":false,"#, ""),
        ("solve bad#1.csv", 2, "", "board Bad, line 5"),
        ("solve bad#1.csv --skip-invalid -q", 0, "Sky", "line 5: Bad is left out"),
        ("solve no.csv all.csv --skip-invalid -q", 0, "Sky", "no.csv is left out"),
        ("solve all.csv --positions 0:35 --skip-invalid", 0, "Sky", "left out"),
        ("check all.csv --positions 0:35", 2, "", "Sea: "),
        ("check all.csv --positions 0:35 --skip-invalid", 0, "Sky", "Sea is left out"),
    ] {
        let run = folder.run(command);
        let is_right = run.code == code && run.out.contains(out) && run.err.contains(err);
        assert!(is_right, "{command}: {}\n{}{}", run.code, run.out, run.err);
    }
}

#[test]
fn standard_input_is_a_board_and_its_notes_go_to_standard_error() {
    let run = Folder::empty().run_on("boards -", "97 7\n4 14\n");
    assert_eq!(run.out, "name = \"stdin\"\nsize = 100\njumps = [\n    [4, 14], [97, 7],\n]\n");
    assert!(run.err.contains("no size is given"));
}

#[test]
fn a_file_that_a_built_in_name_hides_is_pointed_out() {
    let folder = Folder::empty();
    folder.write("classic", "4,14");
    let run = folder.ok("boards classic");
    assert!(run.out.contains("[80, 100]") && run.err.contains("write ./classic for your own"));
}

#[test]
fn every_built_in_board_reads_back() {
    use ladders::input::{ReadOptions, read, to_toml};
    for board in ladders::builtin::all() {
        let loaded = read("stdin", to_toml(board).as_bytes(), &ReadOptions::default()).unwrap();
        assert_eq!(loaded.into_only().unwrap(), *board);
    }
}

#[test]
fn boards_and_check_show_the_goal_and_the_special_squares() {
    let folder = Folder::empty();
    folder.write("b.txt", "size 30\ngoal 28\nmiss_turns 3:1 19:2\nroll_again 12 20\n30 4\n");
    assert!(folder.ok("boards leela").out.contains("size = 72\ngoal = 68\ncolumns = 9\n"));
    let lines = "Goal: 28\nMiss turns: 3 (1 turn), 19 (2 turns)\nRoll again: 12, 20\n";
    assert!(folder.ok("check b.txt").out.contains(lines));
}

#[test]
fn quiet_keeps_warnings_and_a_note_of_many_files_is_given_once() {
    let folder = Folder::empty();
    for (name, text) in [("a.csv", "4,94"), ("b.csv", "9,91"), ("c.toml", "end = 'bounce'\n97 = 7")]
    {
        folder.write(name, text);
    }
    let command = "solve a.csv b.csv c.toml --players 1";
    let warning = "warning: c.toml, line 1: `end` changes no figure, as a board file sets no rule; \
                   give --end to play by it\n";
    assert_eq!(folder.ok(&format!("{command} --quiet")).err, warning);
    let loud = folder.ok(command).err;
    assert_eq!(loud.matches("no size is given").count(), 1, "{loud}");
    assert!(loud.contains("(also in 2 more files)"), "{loud}");
}

#[test]
fn a_run_keeps_its_renaming_and_verify_reads_the_file_with_it() {
    let folder = Folder::empty();
    folder.write("b.csv", "set,b,a\nA,9,3\nB,2,20\n");
    folder.ok("solve b.csv --size 30 --rename set=board,a=from --rename b=to --out run");
    assert!(folder.read("run/run.json").contains("set=board"));
    assert!(!folder.ok("verify run").err.contains("reads differently"));
    folder.write("b.csv", "set,b,a\nA,9,3\nB,2,21\n");
    assert!(folder.ok("verify run").err.contains("b.csv now reads differently"));
}
