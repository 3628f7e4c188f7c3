//! Input past a limit is refused by name, within 1 GiB and 5 seconds of processor time, which
//! unlike a clock does not depend on what else the machine is doing.

#![cfg(target_os = "linux")]

use std::process::Command;

fn assert_refused(arguments: &str, limit: &str) {
    let script = format!(r#"ulimit -v 1048576; ulimit -t 5; exec "$0" {arguments}"#);
    let output = Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_ladders")]).output();
    let output = output.unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{arguments}: {:?}\n{message}", output.status);
    assert!(message.contains(limit), "{arguments}: {message}");
}

#[test]
fn an_endless_file_is_refused() {
    assert_refused("boards /dev/zero", "64 MiB");
    assert_refused("simulate - < /dev/zero", "64 MiB");
}

#[test]
fn absurd_flags_are_refused() {
    for (arguments, limit) in [
        ("simulate --size 1e12", "1,000,000"),
        ("simulate --games 1e30", "10^15"),
        ("simulate --players 4000000000", "64"),
        ("simulate --threads 1e9", "--threads"),
        ("simulate --dice 999999999d6", "20"),
        ("simulate --dice d4000000000", "10"),
        ("simulate --again 6 --again-limit 1e9", "100"),
        ("compare --max-rolls 1-1B", "100,000"),
        ("compare --players 1-64 --dice d2-d9999", "100,000"),
        ("solve --positions 0-99:0-99:0-99:0-99:0-99:0-99", "100,000"),
    ] {
        assert_refused(arguments, limit);
    }
}
