//! A search's board with its labels, and its ending in words.

use super::{Closest, Design, Designed, Ending, Jumps};
use crate::board::Board;
use crate::rules::Rule;
use crate::text::{counted, fixed, scientific, thousands};

impl Design {
    /// The closest board, with its figures as its `about`. Its `source` is the command that makes
    /// it again, which spells out `rules`.
    pub(crate) fn labelled_board(
        &self,
        designed: &Designed,
        rules: impl Iterator<Item = Rule>,
    ) -> Option<Board> {
        let closest = designed.closest.as_ref()?;
        let jumps = match self.jumps {
            Jumps::Any(count) => format!("--jumps {count}"),
            Jumps::Kinds { snakes, ladders } => format!("--snakes {snakes} --ladders {ladders}"),
        };
        let mut words =
            vec![format!("ladders design --size {} {jumps} --turns {}", self.size, self.turns)];
        words.extend(self.sd.map(|sd| format!("--sd {sd}")));
        words.extend(self.tolerance.map(|tolerance| format!("--tolerance {tolerance:?}")));
        words.extend(rules.map(|rule| format!("--{} {}", rule.flag(), self.rules.get(rule))));
        words.push(format!("--seed {}", self.seed));
        words.extend(self.budget.map(|budget| format!("--budget {budget}")));
        let cut_short = if designed.ending == Ending::Cancelled { ", interrupted" } else { "" };
        let board = closest.board.clone().with_about(&figures(closest));
        Some(board.with_source(&(words.join(" ") + cut_short)))
    }
}

impl Designed {
    /// How the search ended and, if it found no board, what to try.
    pub fn summary(&self) -> String {
        let effort =
            format!("{} and {} steps", counted(self.boards, "board"), thousands(self.steps));
        let (reason, advice) = match self.ending {
            Ending::Found => ("", ""),
            Ending::Cancelled => ("interrupted", ""),
            Ending::Spent => {
                ("the budget ended", "; try more jumps, a wider --tolerance or a larger --budget")
            }
            Ending::Exhausted => (
                "no new board was left to try",
                "; try other jumps, another --size or a wider --tolerance",
            ),
        };
        match (&self.closest, self.ending) {
            (Some(closest), Ending::Found) => {
                format!("{}.\nFound after {effort}.", figures(closest))
            }
            (Some(closest), _) => format!(
                "{reason} after {effort}. The closest board, printed here, is {}{advice}",
                off_by(closest.miss)
            ),
            (None, Ending::Cancelled) => "interrupted before any board was solved".into(),
            (None, _) => format!(
                "{reason} after {effort}, and each board had a trap or was too long to solve; try \
                 fewer snakes, more jumps to cover the traps, or another --end or --dice"
            ),
        }
    }
}

fn figures(closest: &Closest) -> String {
    let [mean, sd] = [closest.turns_mean, closest.turns_sd].map(|turns| fixed(turns, 10));
    format!("A mean of {mean} turns, with a deviation of {sd}")
}

pub(crate) fn off_by(miss: f64) -> String {
    let turns = if (0.01..1e6).contains(&miss) { fixed(miss, 3) } else { scientific(miss, 2) };
    format!("off by {turns} turns")
}
