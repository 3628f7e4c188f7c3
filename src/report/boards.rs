//! Each board with its snakes, ladders and traps, and where tokens rest.

use std::collections::HashSet;

use ladders_engine::board::{Board, Square};
use ladders_engine::exact;
use ladders_engine::scenario::Scenario;
use ladders_engine::text::cut_end;
use ladders_engine::text::{counted, printable, rounded, thousands};
use maud::{Markup, html};

use super::chart::{
    BoardPicture, Frame, Legend, Row, Rows, Shading, Steps, Style, Unit, described, ranked_jumps,
};
use super::page;
use super::ranking::Leader;
use super::selection::Selection;
use crate::analysis::{Entry, Study};

const MOST_PICTURES: usize = 8;
const MOST_NAMED: usize = 8;
const LONGEST_ATTRIBUTE: usize = 40;
const MOST_USES: usize = 10;
const RESTS: Legend =
    Legend { caption: "rolls a game that end on a square", show: rounded, steps: Steps::Ratios };

/// A board under one scenario's rules.
struct View<'a> {
    entry: &'a Entry,
    traps: Vec<Square>,
    rests: Option<Vec<f64>>,
}

/// The pictures of the leaders, and the section with the other boards.
pub fn pictures(study: &Study, selection: &Selection, leaders: &[Leader]) -> (Markup, Markup) {
    let first: Vec<View> = leaders.iter().map(|leader| View::of(leader.entry)).collect();
    let ranked = (1..).zip(leaders).zip(&first).map(|((rank, leader), view)| {
        let title = format!("{rank}. {}", view.entry.board_name());
        let frame = Frame::new(&format!("leader-{rank}"), &title).note(&leader.verdict);
        Some(view.picture(frame, selection))
    });

    let mut others = views(selection);
    others.retain(|view| !first.iter().any(|leader| leader.covers(view)));
    others.truncate(MOST_PICTURES - first.len());
    let names = |entries: &mut dyn Iterator<Item = &Entry>| {
        entries.map(Entry::board_name).collect::<HashSet<_>>().len()
    };
    let shown = names(&mut first.iter().chain(&others).map(|view| view.entry));
    let all = names(&mut study.entries().iter());
    let pictures = (1..).zip(&others).map(|(number, view)| {
        let frame = Frame::new(&format!("board-{number}"), view.entry.board_name());
        Some(view.picture(frame, selection))
    });
    let uses =
        others.first().filter(|_| others.len() % 2 == 1).and_then(|view| view.uses(selection));
    let body = html! {
        @if !others.is_empty() {
            (page::charts(pictures.chain([uses])))
            @if shown < all {
                (page::aside(&format!("{shown} of the {} boards are drawn on this page.", thousands(all as u64))))
            }
            @if !study.request().detail {
                p.aside { code { "--detail" } " adds a heat map of where tokens rest." }
            }
        }
    };
    (page::charts(ranked), page::section("boards", if all == 1 { "Board" } else { "Boards" }, body))
}

/// A view of each board, then one for each drawn scenario that shows something new.
fn views<'a>(selection: &Selection<'a>) -> Vec<View<'a>> {
    let mut seen = HashSet::new();
    let candidates = selection.entries().chain(selection.listed.iter().copied());
    let firsts = candidates.filter(|entry| seen.insert(entry.board_name()));
    let mut views: Vec<View> = firsts.take(MOST_PICTURES).map(View::of).collect();
    for entry in selection.entries() {
        if views.iter().any(|known| known.entry.label() == entry.label()) {
            continue;
        }
        let view = View::of(entry);
        if !views.iter().any(|known| known.covers(&view)) {
            views.retain(|known| !view.covers(known));
            views.extend((views.len() < MOST_PICTURES).then_some(view));
        }
    }
    views.sort_by_key(|view| selection.listed.iter().position(|e| e.label() == view.entry.label()));
    views
}

impl<'a> View<'a> {
    fn of(entry: &'a Entry) -> Self {
        let traps = exact::check(&Scenario::compile(entry.setup())).traps;
        Self { entry, traps, rests: entry.rests() }
    }

    /// Whether the board is drawn with no traps and no heat map.
    fn is_bare(&self) -> bool {
        self.traps.is_empty() && self.rests.is_none()
    }

    /// Whether `other` would show nothing more.
    fn covers(&self, other: &Self) -> bool {
        self.entry.board_name() == other.entry.board_name()
            && (other.is_bare() || (&self.traps, &self.rests) == (&other.traps, &other.rests))
    }

    fn picture(&self, frame: Frame, selection: &Selection) -> Markup {
        let (board, rules) = (self.entry.setup().board(), self.entry.setup().rules());
        let scenario = selection.key(self.entry);
        let traps = match rules.shields.iter().any(|&shields| shields > 0) {
            true => "Traps, for a token with some number of shields left",
            false => "Traps, from which a lone token cannot win",
        };
        let frame = frame
            .note(&contents(board))
            .note(&attributes(board))
            .note_if(
                !self.is_bare() && !scenario.is_empty() && scenario != board.name(),
                &format!("As played in {scenario}."),
            )
            .note_if(!self.traps.is_empty(), &format!("{traps}: {}.", first_few(&self.traps)));
        let shading = self.rests.as_ref().map(|rests| Shading {
            values: rests.iter().copied().map(Some).collect(),
            legend: RESTS,
            is_written: false,
        });
        let (uses, traps) = (self.entry.jump_uses(), &self.traps);
        BoardPicture { board, start: rules.start, uses: uses.as_deref(), traps, shading }
            .draw(frame)
    }

    fn uses(&self, selection: &Selection) -> Option<Markup> {
        let jumps = ranked_jumps(self.entry.setup().board(), self.entry.jump_uses().as_deref());
        let rows = jumps.into_iter().take(MOST_USES).map(|(jump, uses)| {
            uses.map(|uses| Row::new(&described(jump), rounded(uses), Style::NEUTRAL, uses))
        });
        let rows = rows.collect::<Option<Vec<Row>>>().filter(|rows| !rows.is_empty())?;
        let scenario = selection.key(self.entry);
        let frame = Frame::new("jump-uses", "The most used jumps")
            .note("Uses in a finished game, by all seats together.")
            .note_if(!scenario.is_empty(), &format!("As played in {scenario}."));
        Some(Rows::bars(rows, 0.0, Unit::Number).draw(frame))
    }
}

/// What is on a board, in a few sentences.
pub fn contents(board: &Board) -> String {
    let ladders = board.jumps().iter().filter(|jump| jump.is_ladder()).count();
    let mut words = format!(
        "{}, {} and {}.",
        counted(board.size().into(), "square"),
        counted(ladders as u64, "ladder"),
        counted((board.jumps().len() - ladders) as u64, "snake"),
    );
    words.extend(board.layout().goal.map(|goal| format!(" The goal is square {goal}.")));
    let misses =
        board.layout().miss_turns.iter().map(|(square, turns)| format!("{turns} on {square}"));
    if misses.len() > 0 {
        words += &format!(" Turns to miss: {}.", first_few(&misses.collect::<Vec<_>>()));
    }
    words
}

/// The first few of a board's own columns, each cut short.
fn attributes(board: &Board) -> String {
    let short = |text: &str| cut_end(&printable(text), LONGEST_ATTRIBUTE);
    let pairs =
        board.attributes().iter().map(|(key, value)| format!("{}: {}", short(key), short(value)));
    first_few(&pairs.collect::<Vec<_>>())
}

/// `1, 2, 3 and 40 more`.
pub fn first_few(items: &[impl ToString]) -> String {
    let named: Vec<String> = items.iter().take(MOST_NAMED).map(ToString::to_string).collect();
    match items.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {} more", named.join(", "), thousands(more as u64)),
    }
}
