//! One board as its file gives it, with the place of each part, and its judgement.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use ladders_engine::board::{
    Board, Jump, Layout, MAX_MISSED_TURNS, MAX_SQUARES, MIN_SQUARES, Problem, Square, validate,
};

use crate::cell::{self, Cell, TypedJump};
use crate::messages::{InputError, Lines, Log, Note, Place, listed, shorten};
use crate::names::{self, Kind, Side, Special};
use crate::options::ReadOptions;

/// The most boards in a file.
pub(crate) const MOST_BOARDS: usize = 100_000;
const MOST_ATTRIBUTES: usize = 50;
const USUAL_SIZE: Square = 100;
/// A board that names a square of this row, and none above, is taken to have the usual size.
const USUAL_TOP_ROW: RangeInclusive<Square> = 91..=USUAL_SIZE;

/// How to mend fields that the reader does not know.
pub(crate) fn rename_advice(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!(
        "the names are {}; say which hold a jump's start and end with --rename OLD=from,OLD=to",
        listed(names)
    )
}

pub(crate) fn too_many_boards() -> String {
    format!("there are more than the limit of {MOST_BOARDS} boards; split the file")
}

/// All that a file or a sheet says.
#[derive(Default)]
pub(crate) struct Drafts {
    /// What stands outside any of `boards`. If there are none, it is the file's one board.
    pub top: Draft,
    pub boards: Vec<Draft>,
}

#[derive(Default)]
pub(crate) struct Draft {
    pub log: Log,
    pub name: Option<String>,
    /// The key, sheet or value in a column by which the file tells it from other boards.
    pub label: Option<String>,
    /// Where it begins, if it is one of a file's boards.
    pub at: Option<Place>,
    pub about: String,
    pub source: String,
    pub attributes: Vec<Attribute>,
    /// Whether the file has a place for jumps, so that having none is meant.
    pub lists_jumps: bool,
    /// The columns or keys of rows that gave no jump, for the error if nothing else gives one.
    pub unknown_names: Vec<String>,
    pub size: Option<(Square, Place)>,
    /// Whether a size is given that cannot be read, so that there is none to judge jumps by.
    has_bad_size: bool,
    sides: Vec<(Side, Square, Place)>,
    columns: Option<NonZeroU32>,
    pub goal: Option<(Square, Place)>,
    specials: Vec<SpecialSquare>,
    jumps: Vec<Jump>,
    /// The place of each jump.
    places: Vec<Place>,
    /// The highest square that is listed, but does nothing here.
    pub highest_plain: Option<(Square, Place)>,
}

pub(crate) struct Attribute {
    at: Place,
    pub name: String,
    pub value: String,
}

struct SpecialSquare {
    at: Place,
    special: Special,
    square: Square,
    turns: u32,
}

// Squares.
impl Draft {
    /// One of a file's several boards.
    pub fn member(at: Place, label: Option<&str>) -> Self {
        Self { at: Some(at), label: label.map(Into::into), ..Self::default() }
    }

    pub fn jumps(&self) -> &[Jump] {
        &self.jumps
    }

    pub fn jumps_with_places(&self) -> impl Iterator<Item = (Jump, Place)> {
        self.jumps.iter().copied().zip(self.places.iter().copied())
    }

    pub fn remove_first_jump(&mut self) {
        self.jumps.remove(0);
        self.places.remove(0);
    }

    /// Holds every jump so far to one kind.
    pub fn require(&mut self, kind: Kind) {
        let jumps = std::mem::take(&mut self.jumps);
        for (jump, at) in jumps.into_iter().zip(std::mem::take(&mut self.places)) {
            self.add(at, jump, Some(kind));
        }
    }

    /// Adds a jump as it is written, which the file may have called a snake or a ladder.
    pub fn jump(&mut self, at: Place, from: Cell, to: Cell, kind: Option<Kind>) {
        let message = match (from.number(), to.number()) {
            (Some(from), Some(to)) => return self.add(at, Jump::new(from, to), kind),
            _ if from.is_lost_number() => from.loss(),
            _ if to.is_lost_number() => to.loss(),
            _ if from.is_empty() && to.is_empty() => {
                "this jump has no squares; add them, or remove it".into()
            }
            _ if to.is_empty() => {
                let from = shorten(from.text);
                format!("the jump from {from} has no end; add the square where it ends")
            }
            _ if from.is_empty() => {
                let to = shorten(to.text);
                format!("the jump to {to} has no start; add the square where it starts")
            }
            _ => {
                let unread = [from, to].into_iter().filter(|cell| cell.number().is_none());
                return unread.for_each(|cell| self.not_a_square(at, cell));
            }
        };
        self.log.fault(at, message);
    }

    /// Adds typed jumps, which are listed among those of `kind`.
    pub fn typed_jumps(&mut self, at: Place, jumps: &[TypedJump], kind: Option<Kind>) {
        for jump in jumps {
            self.jump(at, jump.from.into(), jump.to.into(), jump.kind.or(kind));
        }
    }

    fn add(&mut self, at: Place, Jump { from, to }: Jump, kind: Option<Kind>) {
        let wrong_way = match kind {
            Some(Kind::Ladder) if to < from => Some("a ladder but goes down"),
            Some(Kind::Snake) if to > from => Some("a snake but goes up"),
            _ => None,
        };
        if let Some(wrong_way) = wrong_way {
            let advice = "swap its squares, or list it as the other kind";
            return self
                .log
                .fault(at, format!("{from} to {to} is listed as {wrong_way}; {advice}"));
        }
        self.jumps.push(Jump::new(from, to));
        self.places.push(at);
        if self.jumps.len() > MAX_SQUARES as usize {
            let message = format!("there are more jumps than the limit of {MAX_SQUARES} squares");
            self.log.abort(at, message);
        }
    }

    pub fn not_a_square(&mut self, at: Place, cell: Cell) {
        if cell.is_lost_number() {
            return self.log.fault(at, cell.loss());
        }
        let text = cell.text;
        let is_numeral = !text.contains(char::is_alphabetic);
        let advice = if text.bytes().all(|byte| byte == b'#') {
            "a spreadsheet shows this in a column that is too narrow, so widen it and save again"
                .into()
        } else if is_numeral && text.starts_with(['+', '-']) {
            "give the square itself, not a distance".into()
        } else if is_numeral && cell::has_thousands(text) {
            "write it with no thousands separator".into()
        } else if is_numeral && cell::tokens(text).nth(1).is_some() {
            "write one whole number, and separate the columns alike in every row".into()
        } else {
            format!("write a whole number up to {MAX_SQUARES} in digits alone")
        };
        self.log.fault(at, format!("{} is not a square; {advice}", shorten(text)));
    }

    /// Takes in a square that starts no jump, from a list of all the squares.
    pub fn plain_square(&mut self, at: Place, square: Cell) {
        match square.number() {
            Some(0) => {
                let advice = "if the board counts from 0, add 1 to every square";
                self.log
                    .warn(at, format!("square 0 is read as the start, off the board; {advice}"));
            }
            Some(square) => self.highest_plain = self.highest_plain.max(Some((square, at))),
            None => self.not_a_square(at, square),
        }
    }

    /// Adds a special square as it is written. `turns` is empty unless the file gives them.
    pub fn special(&mut self, at: Place, special: Special, square: Cell, turns: Cell) {
        let key = special.key();
        let square = match square.number() {
            Some(square) => square,
            None if square.is_empty() => return self.log.fault(at, format!("{key} has no square")),
            None => return self.not_a_square(at, square),
        };
        let turns = match turns.number() {
            _ if turns.is_empty() => 1,
            _ if turns.is_lost_number() => return self.log.fault(at, turns.loss()),
            Some(turns) if special == Special::MissTurns => turns,
            _ => {
                let advice = match special {
                    Special::MissTurns => format!("give 1 to {MAX_MISSED_TURNS} turns"),
                    _ => "give the square alone".into(),
                };
                let turns = shorten(turns.text);
                return self.log.fault(at, format!("{key}: square {square} has {turns}; {advice}"));
            }
        };
        if special == Special::Goal {
            self.set_goal(at, square);
        } else if self.specials.len() < MAX_SQUARES as usize {
            self.specials.push(SpecialSquare { at, special, square, turns });
        } else {
            self.log.abort(at, format!("{key} lists more than the limit of {MAX_SQUARES} squares"));
        }
    }

    /// Adds the special squares of text such as `12, 30` or `3:1 19:2`.
    pub fn specials_in(&mut self, at: Place, special: Special, text: &str) {
        let text = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
        if special == Special::Goal || cell::is_number(text) {
            return self.special(at, special, text.into(), Cell::default());
        }
        for item in text.split([' ', ',', ';']).filter(|item| !item.is_empty()) {
            let (square, turns) = item.split_once(':').unwrap_or((item, ""));
            self.special(at, special, square.into(), turns.into());
        }
    }

    pub fn set_goal(&mut self, at: Place, goal: Square) {
        let (first, _) = *self.goal.get_or_insert((goal, at));
        if first != goal {
            self.log.fault(at, format!("the goal is both {first} and {goal}; keep one"));
        }
    }

    pub fn highest_in_jumps(&self) -> Option<Square> {
        self.jumps.iter().map(|jump| jump.from.max(jump.to)).max()
    }

    pub fn highest_square(&self) -> Option<Square> {
        let others = self.goal.iter().chain(&self.highest_plain).map(|&(square, _)| square);
        let specials = self.specials.iter().map(|special| special.square);
        others.chain(specials).chain(self.highest_in_jumps()).max()
    }
}

// The size, which a file gives as a number of squares or as two sides.
impl Draft {
    pub fn has_size(&self) -> bool {
        self.size.is_some() || self.shape().is_some()
    }

    /// Sets the size from text such as `30` or `6x5`.
    pub fn set_size(&mut self, at: Place, text: &str) {
        let product = || cell::factors(text).and_then(|[rows, columns]| rows.checked_mul(columns));
        match (cell::number(text).or_else(product), self.size) {
            (None, _) => {
                let advice = format!("give the number of squares, {MIN_SQUARES} to {MAX_SQUARES}");
                let text = shorten(text);
                self.bad_size(at, format!("{text} is not a size; {advice}, in digits alone"));
            }
            (Some(size), Some((first, _))) if size != first => {
                self.log.fault(at, format!("the size is both {first} and {size}; keep one"));
            }
            (Some(size), _) => self.size = Some((size, at)),
        }
    }

    pub fn bad_size(&mut self, at: Place, message: String) {
        self.has_bad_size = true;
        self.log.fault(at, message);
    }

    pub fn set_side(&mut self, at: Place, side: Side, length: Square) {
        match self.side(side) {
            _ if side == Side::Columns && length == 0 => {
                self.log.fault(at, "columns is 0; give the number of squares in a row");
            }
            None => self.sides.push((side, length, at)),
            Some((_, first, _)) if first != length => {
                let message = format!("{length} is passed over, as this side is already {first}");
                self.log.warn(at, message);
            }
            Some(_) => {}
        }
    }

    fn side(&self, side: Side) -> Option<(Side, Square, Place)> {
        self.sides.iter().copied().find(|&(given, ..)| given == side)
    }

    /// The two sides that give the board's shape. A width and a height may be a picture's, so they
    /// count only if the jumps fit and reach a third of the way up.
    fn shape(&self) -> Option<[(Side, Square, Place); 2]> {
        let pair = |first, second| Some([self.side(first)?, self.side(second)?]);
        if let Some(sides) = pair(Side::Rows, Side::Columns).or(pair(Side::First, Side::Second)) {
            return Some(sides);
        }
        let sides @ [(_, height, _), (_, width, _)] = pair(Side::Height, Side::Width)?;
        let squares = height.saturating_mul(width);
        (squares / 3..=squares).contains(&self.highest_in_jumps()?).then_some(sides)
    }

    /// Makes the rows and columns the size, unless the file states another.
    pub fn resolve_sides(&mut self) {
        let mut used = vec![Side::Columns];
        if let Some([(first, rows, at), (second, columns, _)]) = self.shape() {
            let squares = rows.saturating_mul(columns);
            if self.size.is_none() {
                self.size = Some((squares, at));
                let message = format!("the size is read as {rows} by {columns} squares");
                self.log.note_or_warn(at, first == Side::Height, message);
            }
            if self.size.is_some_and(|(size, _)| size == squares) {
                used.extend([first, second]);
            }
        }
        for (side, length, at) in std::mem::take(&mut self.sides) {
            if side == Side::Columns {
                self.columns = NonZeroU32::new(length);
            } else if !used.contains(&side) {
                let why = "it does not give the size with another side";
                self.log.warn(at, format!("the side of {length} is passed over, as {why}"));
            }
        }
    }

    /// How many squares the validator will go through.
    pub fn squares_to_judge(&self, options: &ReadOptions) -> Square {
        let size = self.size.map(|(size, _)| size).or(options.size).unwrap_or(USUAL_SIZE);
        if self.has_bad_size { MAX_SQUARES } else { size.min(MAX_SQUARES) }
    }

    /// The size that the file or `--size` gives.
    fn given_size(&mut self, flag: Option<Square>) -> Option<Square> {
        if self.has_bad_size {
            return Some(MAX_SQUARES);
        }
        let Some((size, at)) = self.size else { return flag };
        if let Some(flag) = flag.filter(|&flag| flag != size) {
            self.log.note(at, format!("the file's size of {size} is used, not --size {flag}"));
        }
        Some(size)
    }

    /// Lets the usual size stand only if the squares bear it out.
    fn check_usual_size(&mut self) {
        let advice = "give the number of squares with --size, or in the file";
        let message = match self.highest_square() {
            Some(highest) if USUAL_TOP_ROW.contains(&highest) => {
                // This note is never crowded out, as it changes every figure.
                let note = format!("no size is given, so it is {USUAL_SIZE}; --size sets another");
                return self.log.notes.push((None, note));
            }
            // The highest square may be in a row that could not be read.
            highest if highest < Some(USUAL_SIZE) && !self.log.faults.is_empty() => return,
            // The jump has a fault of its own, which says the same.
            _ if self.highest_in_jumps() > Some(USUAL_SIZE) => return,
            Some(highest) => {
                format!("no size is given, and the highest square named is {highest}; {advice}")
            }
            None => format!("no size is given; {advice}"),
        };
        self.log.fault(self.at, message);
    }
}

// Other keys and columns.
impl Draft {
    /// Keeps a value under a name that means nothing else. Returns whether it is kept.
    pub fn attribute(&mut self, at: Place, name: &str, value: &str) -> bool {
        let is_kept = !value.is_empty()
            && self.attributes.len() < MOST_ATTRIBUTES
            && names::is_free(name)
            && self.attributes.iter().all(|old| old.name != name);
        if is_kept {
            self.attributes.push(Attribute { at, name: name.into(), value: value.into() });
        }
        is_kept
    }

    /// Warns if a key, which is not used, is the name of a rule. Returns whether it is.
    pub fn warn_if_rule(&mut self, at: Place, name: &str) -> bool {
        let Some(rule) = names::rule_named(name) else { return false };
        let (name, flag) = (shorten(name), rule.flag());
        let problem = format!("`{name}` changes no figure, as a board file sets no rule");
        self.log.warn(at, format!("{problem}; give --{flag} to play by it"));
        true
    }

    /// A rule or a number may be meant to change the game. Among several boards it more likely
    /// describes them, as a price or a year does, unless its name is nearly a known one.
    fn explain_attribute(&mut self, attribute: &Attribute, is_one_of_several: bool) {
        let Attribute { at, name, value } = attribute;
        if (!is_one_of_several && self.warn_if_rule(*at, name)) || !cell::holds_number(value) {
            return;
        }
        let is_meant = |key: &&str| cell::is_number(value) && names::is_close(name, key);
        let meant = ["size", "goal"].into_iter().find(is_meant);
        let advice = meant.map(|key| format!("; did you mean {key}?")).unwrap_or_default();
        let message = format!("`{}` is kept as text, and changes no figure{advice}", shorten(name));
        self.log.note_or_warn(*at, meant.is_some() || !is_one_of_several, message);
    }

    /// Refuses a name or an attribute that has a character which could not be decoded.
    pub fn refuse_undecoded(&mut self) {
        let names = self.name.iter().chain(&self.label).map(|name| (self.at, name));
        let attributes = self.attributes.iter();
        let attributes =
            attributes.flat_map(|own| [&own.name, &own.value].map(|text| (Some(own.at), text)));
        let mut texts = names.chain(attributes);
        if let Some((at, text)) = texts.find(|(_, text)| text.contains(char::REPLACEMENT_CHARACTER))
        {
            let advice = "save the file as UTF-8, which Excel calls CSV UTF-8";
            self.log.fault(at, format!("`{}` is not text in UTF-8; {advice}", shorten(text)));
        }
    }
}

// The judgement.
impl Drafts {
    /// Whether anything shows that jumps are meant.
    pub fn shows_jumps(&self) -> bool {
        let top = &self.top;
        top.lists_jumps || !top.jumps.is_empty() || top.log.is_aborted || !self.boards.is_empty()
    }

    /// Its boards, and the notes on the file as a whole. What the file says outside its boards
    /// holds for each that does not say otherwise.
    pub fn into_boards(
        self,
        subject: &str,
        lines: &Lines,
    ) -> Result<(Vec<Draft>, Vec<Note>), InputError> {
        let Self { mut top, mut boards } = self;
        top.resolve_sides();
        if boards.is_empty() {
            return Ok((vec![top], Vec::new()));
        }
        let specials = top.specials.iter().map(|special| special.at);
        if let Some(at) = top.places.iter().copied().chain(specials).min() {
            let message = "the file has several boards, and this belongs to none; name its board";
            top.log.fault(at, message);
        }
        for Attribute { at, name, value } in &top.attributes {
            let message = format!("the key `{}` is passed over", shorten(name));
            top.log.note_or_warn(*at, cell::holds_number(value), message);
        }
        for board in &mut boards {
            board.resolve_sides();
            board.size = board.size.or(top.size);
            board.goal = board.goal.or(top.goal);
            board.columns = board.columns.or(top.columns);
        }
        Ok((boards, top.log.close(subject, lines)?))
    }
}

impl Draft {
    /// The board, still without its name, and what was assumed or passed over.
    pub fn judge(
        mut self,
        subject: &str,
        lines: &Lines,
        options: &ReadOptions,
        is_one_of_several: bool,
    ) -> Result<(Board, Vec<Note>), InputError> {
        self.explain_no_jumps();
        self.explain_jumps_to_start();
        let given_size = self.given_size(options.size);
        let layout = self.layout(given_size.unwrap_or(USUAL_SIZE));
        if !self.log.should_stop()
            && let Err(error) = validate(&layout, options.chains)
        {
            error.problems().iter().for_each(|problem| self.problem(problem, lines));
            self.log.has_more = error.unlisted() > 0;
        }
        match (given_size, self.highest_plain) {
            (None, _) => self.check_usual_size(),
            (Some(size), Some((square, at))) if square > size => {
                self.log.fault(at, format!("{square} is past square {size}; mend the size"));
            }
            _ => {}
        }
        let attributes = std::mem::take(&mut self.attributes);
        attributes.iter().for_each(|own| self.explain_attribute(own, is_one_of_several));

        let mut notes = self.log.close(subject, lines)?;
        notes.iter_mut().for_each(|note| note.is_of_board = is_one_of_several);
        let mut board = Board::from_layout(layout)
            .map_err(|error| InputError::about(subject, error))?
            .with_attributes(attributes.into_iter().map(|own| (own.name, own.value)))
            .with_about(&self.about)
            .with_source(&self.source);
        if let Some(columns) = self.columns {
            board = board.with_columns(columns);
        }
        Ok((board, notes))
    }

    fn explain_no_jumps(&mut self) {
        if self.log.is_aborted {
            return;
        }
        let has_faults = !self.log.faults.is_empty();
        let has_only_size =
            self.has_size() && self.log.notes.is_empty() && self.log.warnings.is_empty();
        // Two words above sound jumps may as well be a title.
        let fewest_names = if self.jumps.is_empty() { 1 } else { 3 };
        if (has_faults || self.jumps.is_empty()) && self.unknown_names.len() >= fewest_names {
            // The faults of single rows likely all come from this one.
            let advice = rename_advice(&self.unknown_names);
            self.log.faults.truncate(1);
            self.log.fault(self.at, format!("the jumps are not found: {advice}"));
        } else if has_faults || !self.jumps.is_empty() {
            // There are jumps, or the faults say why not.
        } else if self.lists_jumps || has_only_size {
            self.log.notes.push((None, "the board has no jumps".into()));
        } else {
            let advice = "give one a row, such as 4,14, or a `jumps` key";
            self.log.fault(self.at, format!("no jumps are found; {advice}"));
        }
    }

    /// Other programs write 0 for a square that has no jump, or for the first square.
    fn explain_jumps_to_start(&mut self) {
        let Some(first) = self.jumps.iter().position(|jump| jump.to == 0) else { return };
        let count = self.jumps.iter().filter(|jump| jump.to == 0).count();
        let message = "a jump to 0 goes back to the start square; list no square that has no \
                       jump, and number the squares from 1";
        self.log.note_or_warn(
            self.places[first],
            count > 2 && 2 * count > self.jumps.len(),
            message,
        );
    }

    fn layout(&self, size: Square) -> Layout {
        let those = |special| self.specials.iter().filter(move |listed| listed.special == special);
        Layout {
            goal: self.goal.map(|(goal, _)| goal),
            miss_turns: those(Special::MissTurns).map(|miss| (miss.square, miss.turns)).collect(),
            roll_again: those(Special::RollAgain).map(|again| again.square).collect(),
            ..Layout::new(size, self.jumps.iter().copied())
        }
    }

    /// Records one of the validator's problems, in the terms of a file.
    fn problem(&mut self, problem: &Problem, lines: &Lines) {
        let place = |index: usize| self.places.get(index).copied();
        let message = match *problem {
            Problem::SquareZero { jump: Jump { from, to }, .. } => format!(
                "squares are numbered from 1, but the jump from {from} to {to} uses 0; if the \
                 board counts from 0, add 1 to every square"
            ),
            Problem::PastTheEnd { jump: Jump { from, to }, size, .. } => format!(
                "{} is past square {size}; give the size of the board, in the file or with \
                 --size, or mend the jump from {from} to {to}",
                from.max(to)
            ),
            Problem::SameStart { first_index, .. } => {
                match place(first_index).and_then(|at| lines.find(at)) {
                    Some((word, number)) => format!("{problem} (the first is on {word} {number})"),
                    None => problem.to_string(),
                }
            }
            _ => problem.to_string(),
        };
        let at = match *problem {
            Problem::Goal { .. } => self.goal.map(|(_, at)| at),
            Problem::Square { key, square, .. } => (self.specials.iter())
                .rfind(|listed| listed.special.key() == key && listed.square == square)
                .map(|listed| listed.at),
            _ => problem.index().map_or(self.size.map(|(_, at)| at), place),
        };
        self.log.faults.push((at, message));
    }
}
