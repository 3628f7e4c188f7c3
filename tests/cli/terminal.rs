//! What a terminal, a pipe and a spreadsheet get.

use unicode_width::UnicodeWidthStr;

use crate::support::harness::{Folder, assert_says, pick, rows};

fn board_named(name: &str, size: u32) -> String {
    serde_json::json!({ "name": name, "size": size, "jumps": [[1, 3]] }).to_string()
}

#[test]
fn everything_printed_fits_80_columns() {
    let folder = Folder::new();
    folder.write("long.json", board_named(&"a very long name ".repeat(20), 30));
    folder.write("wide.json", board_named(&"蛇と梯子".repeat(20), 40));
    let faces = format!("faces{}", ":1:2:3".repeat(30));
    let crowded = format!(
        "compare long.json wide.json --dice 2d6,{faces} --again none,max --players 1,64 \
         --within 1B --games 100"
    );
    let mut commands: Vec<String> = [
        "--help",
        "boards",
        "odds long.json --table pairs --top 3",
        "compare --again none,6 --detail --roll-seconds 6 --within 20min --games 1000",
        "check wall.toml",
        "check long.json --dice d1",
        "play wide.json --players 30 --capture yes",
        "compare --games 10k",
        "compare --games 10k --table summary",
        "simulate long.json --players 64 --within 50 --games 1000",
        "simulate --dice d1 --max-rolls 10 --games 10",
        "solve --dice 2d6 --end exact,bounce --within 50",
    ]
    .map(String::from)
    .into();
    let flags = ["", "--sort dice", "--sort turns_se", "--table comparison"];
    commands.extend(flags.map(|flags| format!("{crowded} {flags}")));
    for command in
        ["simulate", "compare", "solve", "odds", "check", "play", "boards", "completions"]
    {
        assert_says(&folder.ok(&format!("{command} --help")).out, &["Examples:"]);
        commands.push(format!("{command} --help"));
    }
    for command in commands {
        let run = folder.run(&command);
        assert!(run.code <= 1 && !run.out.is_empty(), "{command}: {}", run.err);
        for line in run.out.lines() {
            assert!(line.width() <= 80, "{command}:\n{line}");
        }
    }
}

/// Two players take 2 turns and then a geometric number with mean 2; the first wins 2 games of 3.
#[test]
fn the_tables_show_rounds_beside_turns_and_the_differences() {
    let folder = Folder::new();
    let table = folder.ok("solve three.toml --dice d2 --players 1-2").out;
    assert_says(
        &table,
        &[
            "three (3 squares), d2, end exact",
            "scenario turns rounds sd median",
            "1p 3.00 3.00 1.41 2",
            "2p 4.00 2.33 1.41 3",
            "2p 1p +1.00 -0.67",
            "66.67%",
        ],
    );
    let single = folder.ok("solve three.toml --dice d2").out;
    assert_says(&single, &["seat 2 wins 33.33%"]);
    let bar = |start: &str| {
        let line = single.lines().find(|line| line.trim_start().starts_with(start));
        line.unwrap().matches('█').count()
    };
    assert_eq!(bar("3   50.00%"), 2 * bar("4   25.00%"));
    assert!(bar("4   25.00%") > 10);
}

#[test]
fn a_table_in_several_blocks_names_its_rows_in_each() {
    let table = Folder::new().ok("solve --end exact,bounce --table comparison").out;
    let blocks: Vec<&str> = table.split("\n\n").collect();
    assert!(blocks.len() > 1);
    for block in blocks {
        assert_says(block, &["bounce", "turns_mean", "first_seat_share"]);
    }
}

#[test]
fn quiet_leaves_only_warnings_and_errors() {
    let folder = Folder::new();
    let command = "compare --games 1000 --again none,6 --again-limit 3 --kernel scalar";
    let (loud, quiet) = (folder.ok(command), folder.ok(&format!("{command} --quiet")));
    assert_says(&loud.err, &["note: --again-limit 3 has no effect", "scalar"]);
    assert!(!loud.err.contains(['\x1b', '\r']), "progress or colour outside a terminal");
    assert_eq!((quiet.out, quiet.err.as_str()), (loud.out, ""));
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    let names = [
        "=1+1",
        "@SUM(A1)",
        " -2+3",
        "\t+cmd",
        "a\x1b[2J\u{9b}\u{202e}b",
        "x\r\n=y",
        "NA",
        "007",
        "a,\"b\"",
    ];
    for (name, size) in names.iter().zip(10..) {
        folder.write(&format!("set/{size}.json"), board_named(name, size));
    }
    let is_harmful = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    let command = "compare set --end exact --games 100 --detail --per-game --out run";
    for command in
        [command, "check set/14.json", "play set/14.json", "solve --end \x1b[2J", "\x1b[2J"]
    {
        let run = folder.run(command);
        assert!(!(run.out + &run.err).contains(is_harmful), "{command}");
    }

    let labels = pick(&rows(&folder.read("run/summary.csv")), "scenario");
    assert_eq!(labels.len(), names.len());
    assert_eq!(labels[6..], ["board=NA", "board=007", "a,\"b\""]);
    for name in ["summary", "histogram", "comparison", "seats", "jumps", "games"] {
        for row in rows(&folder.read(&format!("run/{name}.csv"))) {
            assert!(labels.iter().any(|label| label == row.text("scenario")));
            for cell in row.0.values().filter(|cell| cell.parse::<f64>().is_err()) {
                assert!(!cell.trim().starts_with(['=', '+', '-', '@']), "{name}: {cell}");
                assert!(!cell.contains(is_harmful) && !cell.contains('\n'), "{name}: {cell}");
            }
        }
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_the_files() {
    let folder = Folder::new();
    folder.write("sizeless.csv", "4,94\n");
    for (command, code) in [
        ("--help", 0),
        ("boards", 0),
        ("completions fish", 0),
        ("play sizeless.csv", 0),
        ("check --dice 2d6", 1),
        ("solve --table histogram --format csv", 0),
        ("solve --table histogram --format json", 0),
        ("compare sizeless.csv --dice 2d6 --games 1000 --out run", 0),
        ("compare --end never", 2),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut process = folder.command(command);
        process.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(process.status().unwrap().code(), Some(code), "{command}");
    }
    assert_eq!(rows(&folder.read("run/summary.csv")).len(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Folder::new().command("solve").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_says(&String::from_utf8_lossy(&output.stderr), &["standard output"]);
}

/// In fish, `-r` marks a flag with a value, and `-f` one that is no file.
#[test]
fn completions_offer_files_only_for_paths() {
    let script = Folder::new().ok("completions fish").out;
    let for_files =
        script.lines().filter(|line| line.contains("' -r") && !line.contains("' -r -f"));
    let flag =
        |line: &str| line.split(" -l ").nth(1).unwrap().split(' ').next().unwrap().to_owned();
    let flags: std::collections::BTreeSet<String> = for_files.map(flag).collect();
    assert_eq!(Vec::from_iter(flags), ["against", "from", "out", "rules", "save"]);
    assert_says(&Folder::new().ok("completions bash").out, &["auto avx512 avx2 neon scalar"]);
}
