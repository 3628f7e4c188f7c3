//! Boards by the length of their games, each in its longest scenario.

use std::cmp::Ordering;

use ladders_engine::board::Board;
use ladders_engine::text::{counted, percent, rounded, thousands};
use maud::html;

use super::{Leader, MOST_LEADERS, Ranking, note_omitted};
use crate::analysis::{Entry, Measure, Study};
use crate::report::findings::{self, Finding};
use crate::report::page;
use crate::report::selection::MOST_LISTED;
use crate::tabular::Table;

/// The boards of a study: the shortest first, and last those that cannot be ranked.
pub struct Lengths<'a> {
    measure: Measure,
    pub unit: &'static str,
    pub boards: Vec<Length<'a>>,
}

pub struct Length<'a> {
    /// The board's place in the study.
    pub index: usize,
    pub entries: &'a [Entry],
    /// Its longest scenario, with the mean; none if any was not solved or may not finish.
    pub longest: Option<(&'a Entry, f64)>,
}

impl Length<'_> {
    fn board(&self) -> &Board {
        self.entries[0].setup().board()
    }
}

impl<'a> Lengths<'a> {
    pub fn of(study: &'a Study) -> Self {
        let (measure, unit) = match study.request().roll_seconds {
            Some(_) => (Measure::Minutes, "minutes"),
            None if study.entries().iter().all(Entry::rolls_are_turns) => (Measure::Turns, "turns"),
            None => (Measure::Rolls, "rolls"),
        };
        let length = |(index, entries): (usize, &'a [Entry])| {
            let mean = |e: &'a Entry| Some((e, e.value(measure).filter(|_| e.can_be_ranked())?));
            let means: Option<Vec<_>> = entries.iter().map(mean).collect();
            let longest = means.into_iter().flatten().max_by(|a, b| a.1.total_cmp(&b.1));
            Length { index, entries, longest }
        };
        let boards = study.entries().chunk_by(|a, b| a.board_name() == b.board_name());
        let mut boards: Vec<Length> = boards.enumerate().map(length).collect();
        let key = |board: &Length| board.longest.map_or(f64::INFINITY, |longest| longest.1);
        boards.sort_by(|a, b| key(a).total_cmp(&key(b)));
        Self { measure, unit, boards }
    }

    /// Whether a board is played under several rules.
    pub fn has_worst_cases(&self) -> bool {
        self.boards.iter().any(|board| board.entries.len() > 1)
    }

    pub fn note_unranked(&self) -> Option<String> {
        let count = self.boards.iter().filter(|board| board.longest.is_none()).count() as u64;
        let boards = counted(count, "board");
        (count > 0).then(|| {
            format!("No mean can rank {boards} whose games may not finish or were not solved.")
        })
    }

    fn in_words(&self, mean: f64) -> String {
        let scope = if self.has_worst_cases() { " in its longest scenario" } else { "" };
        format!("A game takes {} {} on average{scope}.", rounded(mean), self.unit)
    }

    /// The first is called the shortest only if chance could not have put it before any other.
    fn shortest(&self, scenarios: usize) -> Option<Finding> {
        let (first, others) = self.boards.split_first()?;
        let (name, mean) = first.longest.map(|(entry, mean)| (entry.board_name(), mean))?;
        let pairs = scenarios * (scenarios - 1) / 2;
        let mut rivals = others.iter().filter_map(|board| Some(board.longest?.0)).peekable();
        let scope = if others.iter().all(|board| board.longest.is_some()) {
            ""
        } else {
            " that can be ranked"
        };
        rivals.peek()?;
        let is_longer = |rival: &&Entry| {
            first
                .entries
                .iter()
                .all(|e| e.compare(rival, self.measure, pairs) == Some(Ordering::Less))
        };
        let claim = match rivals.find(|rival| !is_longer(rival)) {
            None => format!("Of the boards{scope}, {name} has the shortest games."),
            Some(rival) if rival.tally().is_none() => {
                format!("{name} and {} tie for the shortest games.", rival.board_name())
            }
            Some(rival) => format!(
                "{name} has the lowest mean, but these games cannot tell it from {}.",
                rival.board_name()
            ),
        };
        Some(Finding(claim, self.in_words(mean)))
    }
}

pub fn ranking(study: &Study) -> Ranking<'_> {
    let lengths = Lengths::of(study);
    let (unit, has_worst_cases) = (lengths.unit, lengths.has_worst_cases());
    let listed = &lengths.boards[..lengths.boards.len().min(MOST_LISTED)];
    let least = |board: &Length, measure| {
        let values: Option<Vec<f64>> = board.entries.iter().map(|e| e.value(measure)).collect();
        values?.into_iter().reduce(f64::min)
    };
    let jumps = |board: &Length, are_ladders: bool| {
        board.board().jumps().iter().filter(|jump| jump.is_ladder() == are_ladders).count()
    };
    let within = study.request().within_words().unwrap_or_default();
    let table = Table::of((1_u64..).zip(listed))
        .column("board", |(rank, board)| match (board.longest, board.board().name()) {
            (Some(_), name) => format!("{}. {name}", thousands(*rank)),
            (None, name) => name.into(),
        })
        .column("squares", |(_, board)| board.board().size())
        .optional(1)
        .column("ladders", |(_, board)| jumps(board, true))
        .optional(1)
        .column("snakes", |(_, board)| jumps(board, false))
        .optional(1)
        .formatted(&format!("mean {unit}"), |(_, board)| Some(rounded(board.longest?.1)))
        .formatted("in its shortest scenario", |(_, board)| {
            least(board, lengths.measure).filter(|_| board.longest.is_some()).map(rounded)
        })
        .only_if(has_worst_cases)
        .formatted("finished", |(_, board)| least(board, Measure::Finish).map(percent))
        .only_if(listed.iter().any(|board| board.longest.is_none()))
        .formatted(&format!("within {within}"), |(_, board)| {
            least(board, Measure::Within).map(percent)
        });
    let table = html! {
        (page::table(table.build()))
        p.aside {
            "With no requirement, the lowest mean comes first. "
            @if has_worst_cases { "Unless its heading says otherwise, a figure is the board's worst. " }
            @if study.plan().is_some() { "Boards that are close may be in this order by chance. " }
            @if let Some(note) = lengths.note_unranked() { (note) }
        }
        (note_omitted(lengths.boards.len()))
    };
    let leaders = listed.iter().take(MOST_LEADERS).filter_map(|board| board.longest);
    let leaders = leaders.map(|(entry, mean)| Leader { entry, verdict: lengths.in_words(mean) });
    let words = findings::list(lengths.shortest(study.entries().len()).into_iter().collect());
    Ranking { words, table, leaders: leaders.collect() }
}
