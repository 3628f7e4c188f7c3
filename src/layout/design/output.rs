//! A search's board with its labels, and its ending in words.

use std::collections::HashSet;

use ladders_engine::board::Board;
use ladders_engine::rules::Rule;
use ladders_engine::text::{counted, fixed, scientific, thousands};

use super::{Closest, Design, Designed, Ending, Finding, GAMES, Jumps, Moved};
use crate::analysis::{Request, expand};
use crate::output::Cell;

impl Design {
    /// The closest board, named, with its figures or its changes as its `about`. Its `source` is
    /// the command that makes it again.
    pub fn labelled_board(&self, designed: &Designed) -> Option<Board> {
        let closest = designed.closest.as_ref()?;
        let (name, about) = match &self.original {
            Some((board, _)) => (
                format!("{}-changed", board.name()),
                format!("{}: {}", board.name(), moves(closest)),
            ),
            None if closest.findings.is_empty() && self.is_judged() => {
                ("designed".into(), "".into())
            }
            None if closest.findings.is_empty() => ("designed".into(), figures(closest)),
            None => ("designed".into(), worst_findings(closest).join("; ")),
        };
        let cut_short = if designed.ending == Ending::Cancelled { ", interrupted" } else { "" };
        let board = closest.board.clone().named(&name).with_about(&about);
        Some(board.with_source(&(self.command() + cut_short)))
    }

    fn command(&self) -> String {
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let blank = Request::new(Vec::new());
        let request = self.request.as_ref().unwrap_or(&blank);
        let mut words = vec![match (&self.original, self.jumps) {
            (Some((board, changes)), _) => {
                let args: Vec<String> = request.board_args.iter().map(|arg| quoted(arg)).collect();
                let args = if args.is_empty() { quoted(board.name()) } else { args.join(" ") };
                format!("--from {args} --changes {changes}")
            }
            (_, Jumps::Any(count)) => format!("--size {} --jumps {count}", self.size),
            (_, Jumps::Kinds { snakes, ladders }) => {
                format!("--size {} --snakes {snakes} --ladders {ladders}", self.size)
            }
        }];
        words.extend(self.turns.map(|turns| format!("--turns {turns}")));
        words.extend(self.sd.map(|sd| format!("--sd {sd}")));
        words.extend(self.tolerance.map(|tolerance| format!("--tolerance {tolerance:?}")));
        for &rule in Rule::ALL {
            let typed = Some(self.rules.get(rule)).filter(|value| value != rule.default_value());
            let list = request.rules.get(&rule).and_then(|list| expand(rule, list).ok());
            let value = list.map(|values| values.join(",")).or(typed);
            words.extend(value.map(|value| format!("--{} {value}", rule.flag())));
        }
        words.extend(request.within_flag().map(|within| format!("--within {within}")));
        words.extend(request.roll_seconds.map(|seconds| format!("--roll-seconds {seconds}")));
        words.extend(request.requirements.iter().map(|text| format!("--require {}", quoted(text))));
        words.extend(self.is_printable.then(|| "--printable".into()));
        words.extend(self.columns.map(|columns| format!("--columns {columns}")));
        words.extend((self.games != GAMES).then(|| format!("--games {}", self.games)));
        words.push(format!("--seed {}", self.seed));
        words.extend(self.budget.map(|budget| format!("--budget {budget}")));
        format!("ladders design {}", words.join(" "))
    }

    /// How the search ended: what it changed, the worst value for each requirement and, if it found
    /// no board, what to try.
    pub fn summary(&self, designed: &Designed) -> String {
        let Some(closest) = designed.closest.as_ref().filter(|_| self.is_judged()) else {
            return designed.summary();
        };
        let (effort, most) = (designed.effort(), self.original.as_ref().map(|&(_, most)| most));
        let is_exact = closest.findings.iter().all(|finding| finding.games.is_none());
        let (reason, advice) = match (designed.ending, most) {
            (Ending::Found, _) => ("", ""),
            (Ending::Cancelled, _) => ("interrupted", ""),
            (Ending::Spent, _) => {
                ("the budget ended", "; try a larger --budget or looser requirements")
            }
            (Ending::Exhausted, Some(1)) if is_exact => {
                ("no change to one jump meets the requirements,", "; try --changes 2")
            }
            (Ending::Exhausted, Some(_)) => ("no such change was found", "; try more --changes"),
            (Ending::Exhausted, None) => ("no new board was left to try", "; try other jumps"),
        };
        let mut lines = Vec::new();
        if designed.ending != Ending::Found {
            lines.push(format!("{reason} after {effort}{advice}. The closest board is printed."));
        }
        lines.extend(
            self.original.iter().map(|(b, _)| format!("{}: {}.", b.name(), moves(closest))),
        );
        lines.extend(worst_findings(closest).into_iter().map(|line| format!("  {line}")));
        if !is_exact {
            let (games, seed) = (counted(self.games, "game"), self.seed.wrapping_add(1));
            lines.push(format!(
                "Played figures are of {games} that the search never saw, seed {seed}."
            ));
        }
        if designed.ending == Ending::Found {
            lines.push(format!("Found after {effort}."));
            if !designed.tried_every_single {
                lines.push("The budget left some changes to one jump untried.".into());
            }
        }
        lines.join("\n")
    }

    /// A [miss](Closest::miss) in words.
    pub(crate) fn off_by(&self, miss: f64) -> String {
        if self.is_judged() {
            format!("off by {}%", fixed(100.0 * miss, 2))
        } else {
            off_by_turns(miss)
        }
    }
}

impl Designed {
    /// How a search for a length ended and, if it found no board, what to try.
    /// [`Design::summary`] also tells of requirements and changes.
    pub fn summary(&self) -> String {
        let effort = self.effort();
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
                off_by_turns(closest.miss)
            ),
            (None, Ending::Cancelled) => "interrupted before any board was solved".into(),
            (None, _) => format!(
                "{reason} after {effort}, and each board had a trap or was too long to solve; try \
                 fewer snakes, more jumps to cover the traps, or another --end or --dice"
            ),
        }
    }

    fn effort(&self) -> String {
        format!("{} and {} steps", counted(self.boards, "board"), thousands(self.steps))
    }
}

fn figures(closest: &Closest) -> String {
    let [mean, sd] = [closest.turns_mean, closest.turns_sd].map(|turns| fixed(turns, 10));
    format!("A mean of {mean} turns, with a deviation of {sd}")
}

fn off_by_turns(miss: f64) -> String {
    let turns = if (0.01..1e6).contains(&miss) { fixed(miss, 3) } else { scientific(miss, 2) };
    format!("off by {turns} turns")
}

fn moves(closest: &Closest) -> String {
    let words = closest.moves.iter().map(|&Moved { old, new }| {
        format!("the {} {}-{} is now {}-{}", old.kind(), old.from, old.to, new.from, new.to)
    });
    let words: Vec<String> = words.collect();
    if words.is_empty() { "no jump is moved".into() } else { words.join(", ") }
}

/// For each requirement, the scenario that has least room on it.
fn worst_findings(closest: &Closest) -> Vec<String> {
    let findings = &closest.findings;
    let has_several = findings.iter().any(|finding| finding.scenario != findings[0].scenario);
    let key = |f: &Finding| (f.holds, !f.is_in_doubt, f.requirement.room(&f.value));
    let mut seen = HashSet::new();
    let firsts = findings.iter().filter(|finding| seen.insert(finding.requirement.to_string()));
    let lines = firsts.map(|first| {
        let others = findings.iter().filter(|other| other.requirement == first.requirement);
        let worst =
            others.fold(first, |worst, other| if key(other) < key(worst) { other } else { worst });
        let verdict = match worst {
            Finding { holds: false, .. } => "fails",
            Finding { is_in_doubt: true, .. } => "is not shown beyond chance to meet",
            _ => "meets",
        };
        let value =
            if worst.value == Cell::Empty { "no value".into() } else { worst.value.in_short() };
        let place = if has_several { format!(" at worst ({})", worst.scenario) } else { "".into() };
        format!("{verdict} {} with {value}{place}", worst.requirement)
    });
    lines.collect()
}
