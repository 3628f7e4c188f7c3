//! Each board with its snakes, ladders and traps, and where tokens rest.

use std::collections::HashSet;

use maud::{Markup, html};

use super::chart::{BoardPicture, Frame, Row, Rows, Style, Unit};
use super::page;
use super::selection::Selection;
use crate::analysis::{Entry, Study};
use crate::board::{Jump, Square};
use crate::exact;
use crate::scenario::Scenario;
use crate::text::{counted, rounded, thousands};

const MOST_PICTURES: usize = 8;
const MOST_JUMPS: usize = 50;
const MOST_NAMED_TRAPS: usize = 8;
const MOST_USES: usize = 10;

/// A board under one scenario's rules.
struct View<'a> {
    entry: &'a Entry,
    traps: Vec<Square>,
    rests: Option<Vec<f64>>,
}

pub fn section(study: &Study, selection: &Selection) -> Markup {
    let views = views(selection);
    let names = |entries: &mut dyn Iterator<Item = &Entry>| {
        entries.map(Entry::board_name).collect::<HashSet<_>>().len()
    };
    let (shown, all) =
        (names(&mut views.iter().map(|v| v.entry)), names(&mut study.entries().iter()));
    let pictures =
        views.iter().enumerate().map(|(index, view)| Some(view.picture(index, selection)));
    let uses = views.first().filter(|_| views.len() % 2 == 1).and_then(|view| view.uses(selection));
    let body = html! {
        (page::charts(pictures.chain([uses])))
        @if shown < all {
            (page::aside(&format!("{shown} of the {} boards are drawn.", thousands(all as u64))))
        }
        @if !study.request().has_detail() {
            p.aside { code { "--detail" } " adds a heat map of where tokens rest." }
        }
    };
    page::section("boards", if all == 1 { "Board" } else { "Boards" }, body)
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

    /// The board's jumps with their uses, the most used first, or else the longest.
    fn ranked_jumps(&self) -> Vec<(Jump, Option<f64>)> {
        let uses = self.entry.jump_uses().unwrap_or_default();
        let jumps = self.entry.setup().board().jumps().iter().enumerate();
        let mut jumps: Vec<_> = jumps.map(|(i, &jump)| (jump, uses.get(i).copied())).collect();
        let weight = |&(jump, uses): &(Jump, Option<f64>)| {
            uses.unwrap_or_else(|| jump.from.abs_diff(jump.to).into())
        };
        jumps.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        jumps
    }

    fn picture(&self, index: usize, selection: &Selection) -> Markup {
        let board = self.entry.setup().board();
        let count = board.jumps().len();
        let ladders = board.jumps().iter().filter(|jump| jump.is_ladder()).count();
        let scenario = selection.key(self.entry);

        let frame = Frame::new(&format!("board-{}", index + 1), board.name())
            .note(&format!(
                "{}, {} and {}.",
                counted(board.size().into(), "square"),
                counted(ladders as u64, "ladder"),
                counted((count - ladders) as u64, "snake"),
            ))
            .note_if(
                !self.is_bare() && !scenario.is_empty() && scenario != board.name(),
                &format!("As played in {scenario}."),
            )
            .note_if(!self.traps.is_empty(), &self.named_traps())
            .note_if(count > MOST_JUMPS, &{
                let which = if self.rests.is_some() { "most used" } else { "longest" };
                format!("Only the {MOST_JUMPS} {which} jumps are drawn.")
            });
        let jumps: Vec<Jump> = self.ranked_jumps().iter().take(MOST_JUMPS).map(|j| j.0).collect();
        let (traps, rests) = (&self.traps, self.rests.as_deref());
        BoardPicture { size: board.size(), jumps: &jumps, traps, rests }.draw(frame)
    }

    fn named_traps(&self) -> String {
        let named = self.traps.iter().take(MOST_NAMED_TRAPS).map(Square::to_string);
        let more = match self.traps.len().saturating_sub(MOST_NAMED_TRAPS) {
            0 => String::new(),
            count => format!(" and {} more", thousands(count as u64)),
        };
        format!(
            "Traps, from which a token cannot win: {}{more}.",
            named.collect::<Vec<_>>().join(", ")
        )
    }

    fn uses(&self, selection: &Selection) -> Option<Markup> {
        let rows = self.ranked_jumps().into_iter().take(MOST_USES).map(|(jump, uses)| {
            let label = format!("{} from {} to {}", jump.kind(), jump.from, jump.to);
            uses.map(|uses| Row::new(&label, rounded(uses), Style::NEUTRAL, uses))
        });
        let rows = rows.collect::<Option<Vec<Row>>>().filter(|rows| !rows.is_empty())?;
        let scenario = selection.key(self.entry);
        let frame = Frame::new("jump-uses", "The most used jumps")
            .note("Uses in a finished game, by all seats together.")
            .note_if(!scenario.is_empty(), &format!("As played in {scenario}."));
        Some(Rows::bars(rows, 0.0, Unit::Number).draw(frame))
    }
}
