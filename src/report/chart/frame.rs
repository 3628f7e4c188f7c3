//! What every chart has: a card with a title, a few words and a key, filled from the top down.

use maud::{Markup, html};

use super::style::{FAINT_INK, GRID, INK, PAPER};
use super::text::{self, Anchor, LINE};
use super::{Point, tenths};

const WIDTH: f64 = 440.0;
const MARGIN: f64 = 14.0;
/// The edges of what is drawn, and the room between them.
pub const LEFT: f64 = MARGIN;
pub const RIGHT: f64 = WIDTH - MARGIN;
pub const INNER_WIDTH: f64 = RIGHT - LEFT;
/// The width of a sample in the key.
pub const SAMPLE: f64 = 28.0;
/// How much wider a title is than plain text.
const TITLE_WIDTH: f64 = 1.34;

pub struct Frame {
    id: String,
    title: String,
    parts: Vec<Markup>,
    /// Where the next part begins.
    pub(super) top: f64,
}

impl Frame {
    pub fn new(id: &str, title: &str) -> Self {
        let shown = text::fitted(title, INNER_WIDTH / TITLE_WIDTH);
        let heading = html! {
            g font-size="15" font-weight="600" { (text::at((LEFT, 27.0), Anchor::Start, &shown)) }
        };
        Self { id: id.into(), title: title.into(), parts: vec![heading], top: 34.0 }
    }

    /// Adds words on how to read the chart.
    pub fn note(mut self, note: &str) -> Self {
        for line in text::wrapped(note, INNER_WIDTH) {
            let line = text::at((LEFT, self.top + text::SIZE), Anchor::Start, &line);
            self.add(html! { g fill=(FAINT_INK) { (line) } }, LINE);
        }
        self
    }

    pub fn note_if(self, applies: bool, note: &str) -> Self {
        if applies { self.note(note) } else { self }
    }

    /// Adds a key. `sample` draws an item's sample, given its index and the middle of its left end.
    pub(super) fn key(&mut self, labels: &[&str], sample: impl Fn(usize, Point) -> Markup) {
        const GAP: f64 = 6.0;
        self.top += GAP;
        let mut x = LEFT;
        for (index, label) in labels.iter().enumerate() {
            let shown = text::fitted(label, INNER_WIDTH - SAMPLE - GAP);
            let width = SAMPLE + GAP + text::width(&shown);
            if x > LEFT && x + width > RIGHT {
                (x, self.top) = (LEFT, self.top + LINE);
            }
            self.parts.push(html! {
                g.key {
                    @if shown != *label { title { (label) } }
                    (sample(index, (x, self.top + 8.5)))
                    (text::at((x + SAMPLE + GAP, self.top + text::SIZE), Anchor::Start, &shown))
                }
            });
            x += width + 2.0 * GAP;
        }
        self.top += LINE;
    }

    pub(super) fn add(&mut self, part: Markup, height: f64) {
        self.parts.push(part);
        self.top += height;
    }

    /// The chart, on a line of its own so that `grep` can cut it out.
    pub(super) fn finish(self) -> Markup {
        let height = tenths(self.top + MARGIN);
        html! {
            "\n"
            svg id=(self.id) xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) }
                role="img" aria-label=(self.title) font-family="system-ui,sans-serif"
                font-size=(text::SIZE) fill=(INK)
            {
                rect x="0.5" y="0.5" width=(WIDTH - 1.0) height=(tenths(height - 1.0)) rx="8"
                    fill=(PAPER) stroke=(GRID) {}
                @for part in self.parts { (part) }
            }
            "\n"
        }
    }
}
