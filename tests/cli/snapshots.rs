//! Help and screens, as users see them. After a change that is meant, run the tests with
//! `INSTA_UPDATE=always` and read the difference. Other tests check the figures.

use crate::support::harness::Folder;

fn assert_screen(name: &str, command: &str) {
    let screen = Folder::new().run(command).out;
    assert!(!screen.is_empty(), "{command}");
    insta::assert_snapshot!(name, format!("$ ladders {command}\n{screen}"), "");
}

#[test]
fn the_help_of_every_command() {
    assert_screen("help", "--help");
    for command in ladders::cli::command().get_subcommands().map(|command| command.get_name()) {
        // The rules are the same everywhere, and one page shows them all.
        let flag = if command == "compare" { "--help" } else { "-h" };
        assert_screen(&format!("help-{command}"), &format!("{command} {flag}"));
    }
}

#[test]
fn the_screens() {
    for (name, command) in [
        ("simulate", "simulate --games 100k --within 60 --detail"),
        ("compare", "compare --games 100k --again none,6"),
        ("solve", "solve leela --players 1-3"),
        ("solve-stuck", "solve --dice 2d6"),
        ("check", "check --dice 2d6"),
        ("play", "play --players 1 --rolls 4,6,6,2,6,6,4"),
        ("odds", "odds five.toml"),
        ("impact", "impact small-30 --players 1"),
        ("boards", "boards"),
    ] {
        assert_screen(name, command);
    }
}
