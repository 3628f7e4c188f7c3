//! Runs the commands in the `sh` fences of the README and of each page in `docs/`.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A page's `sh` fences, in order, as one script. Cargo's part is done already.
fn script(page: &str) -> String {
    let (mut script, mut is_inside) = (String::new(), false);
    for line in page.lines() {
        if line.trim_start().starts_with("```") {
            is_inside = line.trim() == "```sh";
        } else if is_inside {
            let line = line.replace("cargo run --release -- ", "ladders ");
            if !line.trim_start().starts_with("cargo ") {
                script += &format!("{line}\n");
            }
        }
    }
    script
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).into_iter().flatten().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// The trace of the script, if a command fails.
fn failure(script: &str) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    for name in ["examples", "boards", "results"] {
        copy_folder(&Path::new(ROOT).join(name), &folder.path().join(name));
    }
    let binaries = Path::new(env!("CARGO_BIN_EXE_ladders")).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([binaries].into_iter().chain(env::split_paths(&path))).unwrap();
    let output = Command::new("bash")
        .args(["-e", "-x", "-o", "pipefail", "-c", script])
        .current_dir(folder.path())
        .env("PATH", path)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn the_commands_of_every_page_run() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let mut pages: Vec<PathBuf> = docs.map(|entry| entry.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.push(Path::new(ROOT).join("README.md"));

    let (mut commands, mut failures) = (0, Vec::new());
    for page in pages {
        let script = script(&fs::read_to_string(&page).unwrap());
        commands += script.lines().filter(|line| line.starts_with("ladders ")).count();
        failures.extend(failure(&script).map(|trace| format!("{}:\n{trace}", page.display())));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(commands >= 10, "only {commands} commands were found");
}

#[test]
fn a_failing_command_is_noticed_wherever_it_stands() {
    let page = "```bash\nfalse\n```\n```sh\ncargo test\ncargo run --release -- boards\n```\n";
    assert_eq!(script(page), "ladders boards\n");
    assert_eq!(failure("ladders boards"), None);
    assert!(failure("ladders boards nowhere | cat\nladders boards").is_some());
}
