//! What a search gives: its board with its labels, and its ending in words.

use ladders_engine::board::Board;
use ladders_engine::text::{counted, fixed, scientific, thousands};

use super::brief::{Design, Moments};
use super::judge::{Contender, Finding};
use super::places::Moved;
use crate::requirements::{Verdict, advice_on_games};

/// What a search gave.
#[derive(Clone, Debug, PartialEq)]
pub struct Designed {
    /// The board that meets everything, or else the closest; none if every one had a trap, or was
    /// too long to solve. Its `about` has its figures or its changes, and its `source` is the
    /// command that makes it again.
    pub board: Option<Board>,
    /// Whether that board meets everything.
    pub verdict: Verdict,
    /// How the search ended: what it changed, the worst value for each requirement and, if it found
    /// no board, what to try.
    pub summary: String,
    /// The steps of arithmetic that were spent.
    pub steps: u64,
}

/// Why a search that found no board ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Spent,
    /// It met only boards that it had tried before, or has tried all its changes.
    Exhausted,
    Cancelled,
}

/// A search that is over.
pub(super) struct Outcome {
    pub leader: Option<Contender>,
    pub ending: Ending,
    pub boards: u64,
    pub steps: u64,
    /// False if the budget ended a search for a change before it had tried all that move one jump.
    pub tried_every_single: bool,
}

/// Hears how far off each board is that is the closest so far, in words.
pub(super) type OnCloser<'a> = &'a (dyn Fn(String) + Sync);

pub(super) fn off_by(design: &Design, contender: &Contender) -> String {
    match contender.score.moments.filter(|_| design.is_for_a_length()) {
        Some(moments) => {
            let miss = design.miss(moments);
            let turns =
                if (0.01..1e6).contains(&miss) { fixed(miss, 3) } else { scientific(miss, 2) };
            format!("off by {turns} turns")
        }
        None => format!("off by {}%", fixed(100.0 * contender.score.shortfall.size(), 2)),
    }
}

impl Outcome {
    pub fn in_words(&self, design: &Design) -> Designed {
        let findings = self.leader.iter().flat_map(|leader| &leader.findings);
        let verdict = findings.map(|finding| finding.check.verdict).min().unwrap_or(Verdict::Fails);
        Designed {
            board: self.leader.as_ref().map(|leader| self.labelled(design, leader, verdict)),
            verdict,
            summary: self.summary(design, verdict),
            steps: self.steps,
        }
    }

    fn labelled(&self, design: &Design, leader: &Contender, verdict: Verdict) -> Board {
        let (name, about) = match &design.original {
            Some((board, _)) => (
                format!("{}-changed", board.name()),
                format!("{}: {}", board.name(), moves(leader)),
            ),
            None => match length(design, leader) {
                Some(length) => ("designed".into(), length),
                None => ("designed".into(), worst_findings(&leader.findings).join("; ")),
            },
        };
        let mut source = design.command();
        if self.ending == Ending::Cancelled && verdict != Verdict::Meets {
            source += ", interrupted";
        }
        let board = leader.board.clone().named(&name).with_about(&about).with_source(&source);
        match design.print().map(|print| print.columns).or(design.columns) {
            Some(columns) => board.with_columns(columns),
            None => board,
        }
    }

    fn summary(&self, design: &Design, verdict: Verdict) -> String {
        let effort =
            format!("{} and {} steps", counted(self.boards, "board"), thousands(self.steps));
        let (reason, advice) = self.reason_and_advice(design);
        let Some(leader) = &self.leader else {
            if self.ending == Ending::Cancelled {
                return "interrupted before any board was solved".into();
            }
            return format!(
                "{reason} after {effort}, and each board had a trap or was too long to solve; try \
                 fewer snakes, more jumps to cover the traps, or another --end or --dice"
            );
        };

        let mut lines = Vec::new();
        if verdict != Verdict::Meets {
            let off_by = off_by(design, leader);
            lines.push(format!(
                "{reason} after {effort}{advice}. The closest board, printed here, is {off_by}."
            ));
        }
        if let Some((board, _)) = &design.original {
            lines.push(format!("{}: {}.", board.name(), moves(leader)));
        }
        match length(design, leader) {
            Some(length) => lines.push(format!("{length}.")),
            None => lines
                .extend(worst_findings(&leader.findings).iter().map(|line| format!("  {line}"))),
        }
        if leader.findings.iter().any(|finding| finding.was_played) {
            let (games, seed) = (counted(design.games, "game"), design.seed.wrapping_add(1));
            lines.push(format!(
                "Played figures are of {games} that the search never saw, seed {seed}."
            ));
        }
        if verdict == Verdict::Unclear {
            let unclear = leader.findings.iter().filter(|f| f.check.verdict == Verdict::Unclear);
            let games = unclear.map(|f| f.check.games_to_settle(&f.condition)).fold(0.0, f64::max);
            lines.push(format!("The answer is unclear: {}.", advice_on_games(games)));
        }
        if verdict == Verdict::Meets {
            lines.push(format!("Found after {effort}."));
            if !self.tried_every_single {
                lines.push("The budget left some changes to one jump untried.".into());
            }
        }
        lines.join("\n")
    }

    fn reason_and_advice(&self, design: &Design) -> (&'static str, &'static str) {
        let mut findings = self.leader.iter().flat_map(|leader| &leader.findings);
        let is_solved = findings.all(|finding| !finding.was_played);
        let most_changes = design.original.as_ref().map(|&(_, most)| most);
        match (self.ending, most_changes) {
            (Ending::Cancelled, _) => ("interrupted", ""),
            (Ending::Spent, _) if design.is_for_a_length() => {
                ("the budget ended", "; try more jumps, a wider --tolerance or a larger --budget")
            }
            (Ending::Spent, _) => {
                ("the budget ended", "; try a larger --budget or looser requirements")
            }
            (Ending::Exhausted, Some(1)) if is_solved => {
                ("no change to one jump meets the requirements,", "; try --changes 2")
            }
            (Ending::Exhausted, Some(_)) => ("no such change was found", "; try more --changes"),
            (Ending::Exhausted, None) => {
                ("no new board was left to try", "; try other jumps or another --size")
            }
        }
    }
}

/// Its length, if that is all there is to say: nothing else was asked for, in one scenario whose
/// games all finish.
fn length(design: &Design, leader: &Contender) -> Option<String> {
    let is_plain = |finding: &Finding| {
        finding.scenario == leader.findings[0].scenario && finding.check.remark().is_none()
    };
    if !design.is_for_a_length() || !leader.findings.iter().all(is_plain) {
        return None;
    }
    let [mean, sd]: Moments = leader.score.moments?;
    Some(format!("A mean of {} turns, with a deviation of {}", fixed(mean, 10), fixed(sd, 10)))
}

fn moves(leader: &Contender) -> String {
    let words = leader.moves.iter().map(|&Moved { old, new }| {
        format!("the {} {}-{} is now {}-{}", old.kind(), old.from, old.to, new.from, new.to)
    });
    let words: Vec<String> = words.collect();
    if words.is_empty() { "no jump is moved".into() } else { words.join(", ") }
}

/// For each requirement, the scenario that fares worst.
fn worst_findings(findings: &[Finding]) -> Vec<String> {
    let mut worst: Vec<&Finding> = Vec::new();
    for finding in findings {
        match worst.iter_mut().find(|known| known.condition == finding.condition) {
            Some(known) if finding.check.is_worse_than(&known.check) => *known = finding,
            Some(_) => {}
            None => worst.push(finding),
        }
    }
    let has_several = findings.iter().any(|finding| finding.scenario != findings[0].scenario);
    let line = |finding: &Finding| {
        let words = finding.check.in_words(&finding.condition);
        if has_several { format!("{words} at worst ({})", finding.scenario) } else { words }
    };
    worst.into_iter().map(line).collect()
}
