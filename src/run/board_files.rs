//! Whether the board files that a stored run names still give its boards.

use std::collections::HashSet;
use std::path::Path;

use ladders_board_files::parse_rename;
use ladders_engine::board::{Board, Chains};

use crate::analysis::Request;
use crate::input::{self, ReadOptions};

/// A warning for each file or folder that now reads differently. One that is gone gets none, as
/// a run needs it no more.
pub fn changed_board_files(request: &Request) -> Vec<String> {
    let (names, options) = read_arguments(&request.board_args);
    let stored: HashSet<_> =
        request.boards.iter().map(|board| (board.name(), board.layout())).collect();
    let is_stored = |board: &Board| stored.contains(&(board.name(), board.layout()));
    let has_changed = |name: &&String| {
        let Ok(now) = input::load(&[name], &options) else { return true };
        let now = now.boards;
        let lacks_some = names.len() == 1 && now.len() != request.boards.len();
        lacks_some || !now.iter().all(is_stored)
    };
    // A pipe or a device might never end.
    let is_on_disk = |name: &&String| {
        let mut paths = name.match_indices('#').map(|(at, _)| &name[..at]).chain([name.as_str()]);
        *name != "-" && paths.any(|path| Path::new(path).is_file() || Path::new(path).is_dir())
    };
    let warning = |name| {
        format!(
            "{name} now reads differently than when this run was made; the run is checked with \
             the boards in its run.json"
        )
    };
    names.iter().filter(is_on_disk).filter(has_changed).map(warning).collect()
}

/// The boards among a run's board arguments, and the flags that follow them.
fn read_arguments(arguments: &[String]) -> (&[String], ReadOptions) {
    let flags = ["--skip-invalid", "--size", "--rename"];
    let count = arguments.iter().take_while(|word| !flags.contains(&word.as_str())).count();
    // Without `--size`, a file that gives no size has never had any but 100 squares.
    let mut options =
        ReadOptions { size: Some(100), chains: Chains::Once, ..ReadOptions::default() };
    let mut words = arguments[count..].iter();
    while let Some(flag) = words.next() {
        match flag.as_str() {
            "--size" => options.size = words.next().and_then(|size| size.parse().ok()),
            "--rename" => {
                options.rename.extend(words.next().and_then(|pair| parse_rename(pair).ok()))
            }
            _ => options.skip_invalid = true,
        }
    }
    (&arguments[..count], options)
}
