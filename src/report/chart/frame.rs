//! What every chart is made of: paths, text that is known to fit, styles, and a frame around them.
//!
//! A chart is SVG that is whole in itself, with its title, key and background. It is laid out in
//! fixed units, so that it scales to any screen and can be cut out of the page.

use maud::{Markup, html};

/// A place in a chart, or a pair of values.
pub type Point = (f64, f64);

/// A coordinate, to a tenth of a unit.
pub fn tenths(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 10.0).round() / 10.0 + 0.0
}

/// Path data for straight lines through `points`.
pub fn polyline(points: impl IntoIterator<Item = Point>) -> String {
    let mut points: Vec<String> =
        points.into_iter().map(|(x, y)| format!("{} {}", tenths(x), tenths(y))).collect();
    points.dedup();
    if points.is_empty() { String::new() } else { format!("M{}", points.join(" ")) }
}

/// Path data for a box, from its top left corner.
pub fn boxed(corner: Point, width: f64, height: f64) -> String {
    let (width, height) = (tenths(width), tenths(height));
    format!("{}h{width}v{height}h-{width}z", polyline([corner]))
}

/// The size of all text but titles and squares' numbers.
pub const FONT_SIZE: f64 = 13.0;
/// From one line to the next.
pub const LINE: f64 = 18.0;

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// `text` with its baseline at `y`.
pub fn text_at((x, y): Point, anchor: Anchor, text: &str) -> Markup {
    let anchor = match anchor {
        Anchor::Start => None,
        Anchor::Middle => Some("middle"),
        Anchor::End => Some("end"),
    };
    html! { text x=(tenths(x)) y=(tenths(y)) text-anchor=[anchor] { (text) } }
}

/// No font can be measured here, so widths are those of DejaVu Sans, the widest of the usual system
/// fonts, rounded up.
pub fn text_width(text: &str) -> f64 {
    let ems = |c: char| match c {
        ' ' | '.' | ',' | ':' | ';' | '/' | 'i' | 'j' | 'l' | '\'' => 0.34,
        'f' | 'r' | 't' | '(' | ')' | '-' => 0.42,
        'm' | 'M' | 'W' | '%' | '@' | '…' => 1.0,
        'w' | '±' | '−' => 0.84,
        'a'..='z' | '0'..='9' => 0.64,
        ..='~' => 0.84,
        _ => 1.3,
    };
    text.chars().map(ems).sum::<f64>() * FONT_SIZE
}

/// `text`, less as much of its middle as it takes to fit.
pub fn fitted(text: &str, room: f64) -> String {
    if text_width(text) <= room {
        return text.into();
    }
    let characters: Vec<char> = text.chars().collect();
    let keeping = |count: usize| -> String {
        let (head, tail) = (&characters[..count], &characters[characters.len() - count..]);
        head.iter().chain(&['…']).chain(tail).collect()
    };
    let fitting =
        (1..=characters.len() / 2).map(keeping).take_while(|text| text_width(text) <= room);
    fitting.last().unwrap_or_else(|| keeping(0))
}

/// `text` broken at spaces into lines that fit.
pub fn wrapped(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_width(line) + text_width(" ") + text_width(word) <= room => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(fitted(word, room)),
        }
    }
    lines
}

/// Text with a white edge, so that it can be read over a drawing. The edge is a second copy beneath
/// it, as SVG 1.1 has no `paint-order`.
pub fn with_halo(text: &Markup, thickness: f64) -> Markup {
    html! {
        g.halo fill=(PAPER) stroke=(PAPER) stroke-width=(thickness) stroke-linejoin="round" { (text) }
        (text)
    }
}

pub const INK: &str = "#1f2328";
pub const FAINT_INK: &str = "#57606a";
pub const GRID: &str = "#e1e4e8";
pub const PAPER: &str = "#fff";

/// How a series is told from others: by colour, and again by dashes and the shape of its marks.
#[derive(Clone, Copy)]
pub struct Style {
    pub colour: &'static str,
    dashes: Option<&'static str>,
    /// Path data, from the mark's centre.
    shape: &'static str,
}

impl Style {
    /// The colours are from Okabe and Ito's palette for colour-blind readers.
    pub const ALL: [Self; 6] = [
        Self::new("#0072b2", None, "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"),
        Self::new("#d55e00", Some("7 3"), "m-2.6-2.6h5.2v5.2h-5.2"),
        Self::new("#009e73", Some("2 2.5"), "m0-3.8 3.5 6.2h-7"),
        Self::new("#cc79a7", Some("9 3 2 3"), "m0-3.8 3.8 3.8-3.8 3.8-3.8-3.8"),
        Self::new("#e69f00", Some("13 4"), "m0 3.8 3.5-6.2h-7"),
        Self::new("#000000", Some("4 4"), "m-1-3.5h2v2.5h2.5v2h-2.5v2.5h-2v-2.5h-2.5v-2h2.5"),
    ];
    /// For what belongs to no series.
    pub const NEUTRAL: Self = Self::new(FAINT_INK, None, Self::ALL[0].shape);
    /// For a cloud of points.
    pub const DOT: Self = Self::new("#5599cc", None, "m-1.3-1.3h2.6v2.6h-2.6");
    /// What a hollow mark means in every chart.
    pub const HOLLOW: &str =
        "A hollow mark leaves out unfinished games, so it cannot rank scenarios.";

    /// Any six in a row differ.
    pub fn nth(index: usize) -> Self {
        Self::ALL[index % Self::ALL.len()]
    }

    const fn new(colour: &'static str, dashes: Option<&'static str>, shape: &'static str) -> Self {
        Self { colour, dashes, shape }
    }

    pub fn line(self, path: &str) -> Markup {
        html! {
            path d=(path) fill="none" stroke=(self.colour) stroke-width="1.6"
                stroke-linejoin="round" stroke-dasharray=[self.dashes] {}
        }
    }

    pub fn marks(self, centres: impl IntoIterator<Item = Point>, is_hollow: bool) -> Markup {
        let mark = |(x, y)| format!("M{} {}{}z", tenths(x), tenths(y), self.shape);
        let path: String = centres.into_iter().map(mark).collect();
        html! {
            @if path.is_empty() {
            } @else if is_hollow {
                path.hollow d=(path) fill=(PAPER) stroke=(self.colour) stroke-width="1.2" {}
            } @else {
                path d=(path) fill=(self.colour) {}
            }
        }
    }
}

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

/// A card with a title, a few words and a key, filled from the top down.
#[derive(Clone)]
pub struct Frame {
    pub id: String,
    title: String,
    parts: Vec<Markup>,
    /// Where the next part begins.
    pub top: f64,
}

impl Frame {
    pub fn new(id: &str, title: &str) -> Self {
        let shown = fitted(title, INNER_WIDTH / TITLE_WIDTH);
        let heading = html! {
            g font-size="15" font-weight="600" { (text_at((LEFT, 27.0), Anchor::Start, &shown)) }
        };
        Self { id: id.into(), title: title.into(), parts: vec![heading], top: 34.0 }
    }

    /// Adds words on how to read the chart.
    pub fn note(mut self, note: &str) -> Self {
        for line in wrapped(note, INNER_WIDTH) {
            let line = text_at((LEFT, self.top + FONT_SIZE), Anchor::Start, &line);
            self.add(html! { g fill=(FAINT_INK) { (line) } }, LINE);
        }
        self
    }

    pub fn note_if(self, applies: bool, note: &str) -> Self {
        if applies { self.note(note) } else { self }
    }

    /// Adds a key. `sample` draws an item's sample, given its index and the middle of its left end.
    pub fn key(&mut self, labels: &[&str], sample: impl Fn(usize, Point) -> Markup) {
        const GAP: f64 = 6.0;
        self.top += GAP;
        let mut x = LEFT;
        for (index, label) in labels.iter().enumerate() {
            let shown = fitted(label, INNER_WIDTH - SAMPLE - GAP);
            let width = SAMPLE + GAP + text_width(&shown);
            if x > LEFT && x + width > RIGHT {
                (x, self.top) = (LEFT, self.top + LINE);
            }
            self.parts.push(html! {
                g.key {
                    @if shown != *label { title { (label) } }
                    (sample(index, (x, self.top + 8.5)))
                    (text_at((x + SAMPLE + GAP, self.top + FONT_SIZE), Anchor::Start, &shown))
                }
            });
            x += width + 2.0 * GAP;
        }
        self.top += LINE;
    }

    pub fn add(&mut self, part: Markup, height: f64) {
        self.parts.push(part);
        self.top += height;
    }

    /// The chart, on a line of its own so that `grep` can cut it out.
    pub fn finish(self) -> Markup {
        let height = tenths(self.top + MARGIN);
        html! {
            "\n"
            svg id=(self.id) xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) }
                role="img" aria-label=(self.title) font-family="system-ui,sans-serif"
                font-size=(FONT_SIZE) fill=(INK)
            {
                rect x="0.5" y="0.5" width=(WIDTH - 1.0) height=(tenths(height - 1.0)) rx="8"
                    fill=(PAPER) stroke=(GRID) {}
                @for part in self.parts { (part) }
            }
            "\n"
        }
    }
}
