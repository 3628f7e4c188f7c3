//! Whether the board files that a stored run names still give its boards.

use std::path::Path;

use crate::analysis::Request;
use crate::board::{Board, Chains};
use crate::input::{self, ReadOptions};

/// A warning for each file or folder that now reads differently. One that is gone gets none, as
/// a run needs it no more.
pub fn changed_board_files(request: &Request) -> Vec<String> {
    let mut options = ReadOptions::default().with_chains(Chains::Once);
    let mut names = &request.board_args[..];
    if let [boards @ .., flag, size] = names
        && flag == "--size"
    {
        (names, options.size) = (boards, size.parse().ok());
    }
    let is_stored = |board: &Board| {
        request
            .boards
            .iter()
            .any(|stored| stored.name() == board.name() && stored.same_layout(board))
    };
    let has_changed = |name: &&String| {
        let Ok(now) = input::load(name.as_ref(), &options) else { return true };
        let lacks_some = names.len() == 1 && now.len() != request.boards.len();
        lacks_some || !now.iter().all(|loaded| is_stored(&loaded.board))
    };
    // A pipe or a device might never end.
    let is_on_disk =
        |name: &&String| *name != "-" && (Path::new(name).is_file() || Path::new(name).is_dir());
    let warning = |name| {
        format!(
            "{name} now reads differently than when this run was made; the run is checked with \
             the boards in its run.json"
        )
    };
    names.iter().filter(is_on_disk).filter(has_changed).map(warning).collect()
}
