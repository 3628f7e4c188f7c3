//! `ladders bench`. No test hangs on a real time: the rivals are a million times slower or faster.

#[path = "../../benches/kernels/tables.rs"]
mod tables;

use ladders_engine::simulate::cpu_name;
use serde_json::{Value, json};

use crate::support::harness::{Folder, assert_says, pick, rows};

const FIXTURE: &str = include_str!("../fixtures/v1/bench.json");
/// The conditions under which the fixture was saved.
const AS_SAVED: &str = "bench --case classic --kernel scalar --threads 2";

/// The fixture as if saved on this CPU, with a change.
fn baseline(folder: &Folder, change: impl FnOnce(&mut Value)) {
    let mut saved: Value = serde_json::from_str(FIXTURE).unwrap();
    saved["cpu"] = cpu_name().into();
    change(&mut saved);
    folder.write("saved.json", saved.to_string());
}

#[test]
fn the_suite_checks_its_answers_and_writes_every_file() {
    let folder = Folder::new();
    let run = folder.ok("bench --max-time 0.01 --out out --label v1,rc");
    assert_says(&run.out, &["games/s rolls/s", "every answer is right", &cpu_name()]);
    assert!(run.out.lines().all(|line| line.chars().count() <= 80));

    let cases = rows(&folder.read("out/bench.csv"));
    let names = [
        "classic",
        "house-rules",
        "two-dice",
        "large-board",
        "all-cores",
        "detail",
        "400-squares",
        "solver",
        "paired",
    ];
    assert_eq!(
        pick(&cases, "case answer expected_is_exact"),
        names.map(|n| format!("{n} right {}", n != "solver"))
    );
    assert_eq!(cases[0].text("label"), "v1,rc");
    let date = humantime::parse_rfc3339(cases[0].text("date")).unwrap();
    assert!(date.elapsed().unwrap().as_secs() < 86_400);
    // Two players on classic, from an independent solver.
    cases[0].assert_near("expected_turns_mean", 52.154, 0.001);
    assert_eq!(pick(&rows(&folder.read("out/bench-samples.csv")), "case"), names);

    let entries: Vec<Value> = serde_json::from_str(&folder.read("out/bench.json")).unwrap();
    assert!(entries[0].as_object().unwrap().keys().eq(["name", "unit", "value", "range"]));
    assert_eq!(entries[0]["value"], cases[0].number("games_per_second"));
    assert_says(&folder.read("out/bench.md"), &["### ladders bench", "| two-dice |"]);
}

#[test]
fn a_board_and_rules_of_ones_own_are_timed_and_gated() {
    let folder = Folder::new();
    let command = "bench three.toml --dice d2 --players 1 --max-time 0.01 --format csv";
    let own = rows(&folder.ok(&format!("{command} --save base.json")).out);
    assert_eq!(pick(&own, "group answer"), ["own right"]);
    // The first turn leaves square 0, and each later one wins with a chance of a half.
    own[0].assert_near("expected_turns_mean", 3.0, 1e-12);
    let this = shlex::try_quote(env!("CARGO_BIN_EXE_ladders")).unwrap();
    for rival in ["base.json", &this] {
        let gated = rows(&folder.ok(&format!("{command} --against {rival}")).out);
        assert_eq!(pick(&gated, "verdict"), ["inconclusive"]);
    }
    let other_rules = folder.run(&format!("{command} --end finish --against base.json"));
    assert_says(&other_rules.err, &["no case is left"]);
    assert_says(&folder.run("bench three.toml --dice faces:2").err, &["no game of it can finish"]);
}

#[test]
fn only_its_own_files_are_overwritten() {
    let folder = Folder::new();
    let command = "bench --case classic --max-time 0.01 --out out --save base.json";
    folder.ok(command);
    folder.ok(command);
    for name in ["out/bench.md", "base.json"] {
        folder.write(name, "notes");
        let run = folder.run(command);
        assert_eq!((run.code, folder.read(name)), (2, "notes".into()));
        assert_says(&run.err, &[name.trim_start_matches("out/"), "--force"]);
        folder.ok(&format!("{command} --force"));
    }
}

#[test]
fn too_little_time_cannot_tell() {
    let folder = Folder::new();
    folder.ok("bench --case classic --max-time 0.01 --save base.json");
    for rival in ["base.json", env!("CARGO_BIN_EXE_ladders")] {
        let rival = shlex::try_quote(rival).unwrap();
        let command = format!("bench --case classic --max-time 0.001 --against {rival}");
        assert_says(&folder.ok(&command).err, &["could not tell", "classic"]);
        assert_eq!(folder.run(&format!("{command} --inconclusive fail")).code, 3);
    }
}

/// The fixture, as if its build had been so many times as fast.
fn scaled_baseline(folder: &Folder, factor: f64) {
    baseline(folder, |saved| {
        for ratio in saved["times_textbook"]["classic"].as_array_mut().unwrap() {
            *ratio = json!(ratio.as_f64().unwrap() * factor);
        }
    });
}

#[test]
fn a_baseline_of_each_release_opens() {
    let folder = Folder::new();
    for fixture in [FIXTURE, include_str!("../fixtures/v2/bench.json")] {
        let mut saved: Value = serde_json::from_str(fixture).unwrap();
        saved["cpu"] = cpu_name().into();
        folder.write("saved.json", saved.to_string());
        let gated = folder.row(&format!("{AS_SAVED} --against saved.json --max-time 0.001"));
        assert!(gated.number("time_ratio") > 0.0);
    }
}

#[test]
fn a_baseline_passes_a_quicker_build() {
    let folder = Folder::new();
    scaled_baseline(&folder, 1e-6);
    let verdicts = folder.rows(&format!("{AS_SAVED} --against saved.json --max-time 600"));
    assert_eq!(pick(&verdicts, "verdict"), ["pass"]);
}

#[test]
fn a_run_that_does_not_pass_leaves_the_baseline_alone() {
    let folder = Folder::new();
    scaled_baseline(&folder, 1e6);
    let before = folder.read("saved.json");
    for (seconds, code, phrase) in [(600.0, 1, "a regression in"), (0.001, 0, "could not tell")] {
        let gate =
            format!("{AS_SAVED} --against saved.json --save saved.json --max-time {seconds}");
        folder.run(&gate).gave(code, &[phrase, "saved.json is not saved"]);
        assert_eq!(folder.read("saved.json"), before);
    }
}

#[test]
fn a_baseline_from_other_conditions_is_refused() {
    let folder = Folder::new();
    for (place, value, phrase) in [
        ("/cpu", json!("Z80"), "its CPU is Z80"),
        ("/setting/kernel", json!("neon"), "its kernel is neon, and here scalar"),
        ("/setting/threads", json!(9), "its thread count is 9, and here 2"),
        ("/suite", json!(7), "its suite is 7"),
        ("/version", json!(99), "only a newer ladders"),
        ("/format", json!("other"), "is no baseline"),
        ("/times_textbook/classic", json!("fast"), "is damaged"),
        ("/times_textbook/classic", json!([0.0]), "is damaged"),
        ("/times_textbook/classic", json!([]), "is damaged"),
        ("/times_textbook", json!({}), "no case is left"),
    ] {
        baseline(&folder, |saved| *saved.pointer_mut(place).unwrap() = value);
        let run = folder.run(&format!("{AS_SAVED} --against saved.json"));
        assert_eq!(run.code, 2, "{place}");
        assert_says(&run.err, &[phrase]);
    }
}

/// The rival answers as release 0.1.0 does, and has one of the two cases.
#[cfg(unix)]
#[test]
fn another_binary_gates_a_run_on_the_cases_that_both_have() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    for (nanoseconds, code, verdict) in [(1e-5, 1, "a regression"), (1e7, 0, "no regression")] {
        let sample = json!({
            "kernel": "avx2", "threads": 1, "nanoseconds": nanoseconds, "textbook": null, "dice": null,
            "finished": 1_000_000, "turns_mean": 60.0, "turns_sd": 28.0, "rolls_mean": 60.0,
        });
        let list = r#"[{"case":"classic","group":"suite","workload":"classic"}]"#;
        folder.write(
            "other",
            format!("#!/bin/sh\n[ $2 = --list ] && echo '{list}' || echo '{sample}'"),
        );
        std::fs::set_permissions(folder.path("other"), PermissionsExt::from_mode(0o755)).unwrap();
        let run =
            folder.run("bench --case classic,two-dice --against other --max-time 600 --out out");
        assert_eq!(run.code, code, "{}", run.err);
        assert_says(&run.err, &["two-dice is left out", "the other binary gave a wrong answer"]);
        assert_says(
            &folder.read("out/bench.md"),
            &[
                &format!("{verdict} past 5%"),
                "Not compared, as the other side has no such case: two-dice.",
            ],
        );
        assert_eq!(rows(&folder.read("out/bench-samples.csv")).len(), 32);
    }
}

#[test]
fn a_release_answers_the_orders_of_the_first() {
    let order = json!({
        "case": "classic",
        "setting": {"kernel": "scalar", "threads": 2, "detail": false},
        "size": {"games": 70_000, "textbook_games": 0},
        "seed": 2026,
    });
    let answer = Folder::new().ok(&format!("bench --sample '{order}'")).out;
    let sample: Value = serde_json::from_str(&answer).unwrap();
    assert_eq!((&sample["finished"], &sample["threads"]), (&json!(70_000), &json!(1)));
    // The pinned turns of this seed.
    assert_eq!((sample["turns_mean"].as_f64().unwrap() * 70_000.0).round(), 3_639_531.0);
}

#[test]
fn bad_flags_are_refused_with_advice() {
    let folder = Folder::new();
    for (flags, phrase) in [
        ("--case clasic", "did you mean classic?"),
        ("--against nowhere", "--against nowhere"),
        ("--against three.toml", "takes a ladders binary"),
        ("--against x --threshold 0.05", "write 0.05% or 5%"),
        ("--against x --threshold 1.1", "write 1.1% or 10%"),
        ("--against x --threshold 110%", "Write 10% for 1.1 times the time, or +110% for 2.1"),
        ("--against nowhere --threshold +110%", "--against nowhere: "),
        ("--max-time 1e99", "up to 86400"),
        ("--out three.toml", "cannot write"),
    ] {
        let run = folder.run(&format!("bench {flags}"));
        assert_eq!(run.code, 2, "{flags}");
        assert_says(&run.err, &[phrase]);
    }
}

#[test]
fn the_performance_page_has_the_tables_of_the_committed_csv() {
    let page = include_str!("../../docs/performance.md").replace('\r', "");
    let csv = include_str!("../../results/benchmark.csv");
    assert_eq!(tables::put_in(&page, &tables::from_csv(csv)), page);
}

/// Runs the jobs of `docs/ci.md` as a runner would, with stand-ins for the actions and the build.
#[cfg(unix)]
mod workflow {
    use std::process::Command;

    use crate::support::harness::{Folder, Run};

    /// Today's checkout is a workspace, and that of 0.1.0 is a lone package. Cargo reads the
    /// manifests as a build would, and the binary that is built is this one, in a hurry.
    const STAND_INS: &str = r#"
        checkout() {
            mkdir -p "$1/src" && touch "$1/src/lib.rs"
            printf '[package]\nname = "ladders"\nedition = "2024"\n' > "$1/Cargo.toml"
            if [ "$1" = . ]; then
                echo '[workspace]' >> Cargo.toml
                cp -R "$ROOT/examples" "$ROOT/results" .
            fi
        }
        cargo() {
            local manifest=Cargo.toml
            if [ "${4-}" = --manifest-path ]; then manifest=$5; fi
            "$CARGO" metadata --no-deps --offline --format-version 1 --manifest-path "$manifest"
            local binary=$(dirname "$manifest")/target/release/ladders
            mkdir -p "$(dirname "$binary")"
            printf '%s\n' '#!/bin/sh' \
                'case "$*" in bench*--out*) set -- "$@" --case classic --max-time 0.01; esac' \
                'exec "$LADDERS" "$@"' > "$binary"
            chmod +x "$binary"
        }
        is_made_by_the_job() { test -e "$1" && test ! -e "$ROOT/$1"; }
    "#;

    /// A step as a shell command.
    fn command_of(step: &str) -> String {
        let value = |key: &str| step.lines().find_map(|line| line.trim().strip_prefix(key));
        if let Some((_, command)) = step.split_once("run: ") {
            return command
                .trim_start_matches('>')
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ");
        }
        if step.contains("actions/checkout") {
            return format!("checkout {}", value("path: ").unwrap_or("."));
        }
        let path = value("path: ").or(value("output-file-path: ")).unwrap();
        format!("is_made_by_the_job {path}")
    }

    fn run(job: &str) -> (Run, String) {
        let commands: Vec<String> = job.split("\n      - ").skip(1).map(command_of).collect();
        let folder = Folder::empty();
        folder.write("temp/summary", "");
        std::fs::create_dir(folder.path("work")).unwrap();
        let output = Command::new("bash")
            .args(["-e", "-x", "-c", &format!("{STAND_INS}\n{}", commands.join("\n"))])
            .current_dir(folder.path("work"))
            .envs([("ROOT", env!("CARGO_MANIFEST_DIR")), ("CARGO", env!("CARGO"))])
            .envs([("LADDERS", env!("CARGO_BIN_EXE_ladders")), ("GITHUB_SHA", "abc123")])
            .env("RUNNER_TEMP", folder.path("temp"))
            .env("GITHUB_STEP_SUMMARY", folder.path("temp/summary"))
            .output();
        (output.unwrap().into(), folder.read("temp/summary"))
    }

    #[test]
    fn every_job_runs_and_uploads_only_what_it_made() {
        let page = include_str!("../../docs/ci.md").replace('\r', "");
        let fences = page.split("```yaml\n").skip(1);
        let jobs: Vec<&str> = fences.map(|rest| rest.split_once("```").unwrap().0).collect();
        assert_eq!(jobs.len(), 3);
        for (job, phrase) in jobs.iter().zip(["garden", "### ladders bench", "### ladders bench"]) {
            let (run, summary) = run(job);
            run.succeeded();
            assert!(summary.contains(phrase), "{summary}");
        }

        // The stand-in fails where the build would: on a lone package inside the workspace.
        let nested = jobs[1].replace("$RUNNER_TEMP", ".").replace("mv base", "true");
        assert!(run(&nested).0.err.contains("believes it's in a workspace"));
    }
}
