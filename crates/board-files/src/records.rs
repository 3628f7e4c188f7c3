//! From records to boards. A record is a row under a header, or a map such as `{from: 4, to: 14}`.
//!
//! The names of a record's fields say where its jumps are. What any other field means shows only
//! once all its values are known: the names of boards, a size, an attribute, or nothing. So records
//! are first collected, and then read a column at a time.

use std::collections::{HashMap, HashSet};

use ladders_engine::board::Square;
use unicode_normalization::UnicodeNormalization;

use crate::cell::{self, Cell, Form};
use crate::draft::{Draft, MOST_BOARDS, too_many_boards};
use crate::messages::{Log, Place, listed, shorten};
use crate::names::{self, End, Key, Kind, Side, Special, Vocabulary, is_among};
use crate::options::Name;

const MOST_PAIRS: usize = 64;
const MOST_COLUMNS: usize = 1000;
/// How many values the boards of a file may keep from their columns in all.
const MOST_KEPT: usize = 2_000_000;

/// Two fields that hold a jump.
struct Pair {
    from: usize,
    to: usize,
    /// The kind in the fields' names, as in `snake_start`.
    named: Option<Kind>,
    /// The kind that `head` or `bottom` suggests, if nothing else gives one.
    implied: Option<Kind>,
}

/// Where the jumps are among some named fields. Snakes and ladders may stand side by side.
pub(crate) struct Fields {
    pairs: Vec<Pair>,
    /// The field that is renamed to `from`. Such records may list every square, with a field for
    /// each kind of end, so one with no end is a plain square.
    square: Option<usize>,
    pub kind: Option<usize>,
    /// The turns that a square of the kind `miss_turns` costs.
    turns: Option<usize>,
}

impl Fields {
    /// None unless the names of squares pair off, each start with an end.
    pub fn new(names: &[Name]) -> Option<Self> {
        Self::with(names, Vocabulary::Usual).or_else(|| Self::with(names, Vocabulary::WithRare))
    }

    pub fn with(names: &[Name], vocabulary: Vocabulary) -> Option<Self> {
        let mut squares = Vec::new();
        for (index, name) in names.iter().enumerate() {
            if let Some(role) = vocabulary.role(name.text) {
                squares.push((index, role, Kind::named_by(names::parts(name.text))));
            }
        }
        if let [(_, (End::To, None), None)] = squares[..] {
            // These are a jump's start only where no other field is.
            let starts =
                (0..names.len()).filter(|&at| is_among(names[at].text, &["source", "square"]));
            squares.extend(starts.map(|index| (index, (End::From, None), None)));
        }
        let mut starts = squares.iter().filter(|(_, (end, _), _)| *end == End::From);
        let square = match (starts.next(), starts.next()) {
            (Some(&(index, (_, None), None)), None) if names[index].is_renamed => Some(index),
            _ => None,
        };

        let mut pairs = Vec::new();
        if let Some(from) = square {
            for &(to, (_, implied), named) in squares.iter().filter(|(index, ..)| *index != from) {
                pairs.push(Pair { from, to, named: named.or(implied), implied: None });
            }
        } else {
            squares.sort_by_key(|&(.., named)| named);
            let (twos @ [_, ..], []) = squares.as_chunks::<2>() else { return None };
            for &[
                (first, (end, implied), named),
                (second, (other_end, other_implied), other_named),
            ] in twos
            {
                if end == other_end || (implied, named) != (other_implied, other_named) {
                    return None;
                }
                let (from, to) = if end == End::From { (first, second) } else { (second, first) };
                pairs.push(Pair { from, to, named, implied });
            }
        }
        let kind = names.iter().position(|name| vocabulary.names_kind(name.text));
        let turns =
            kind.and_then(|_| names.iter().position(|name| is_among(name.text, &["turns"])));
        (pairs.len() <= MOST_PAIRS).then_some(Self { pairs, square, kind, turns })
    }

    /// Gives pairs that stand side by side the kinds of the headings over their columns.
    pub fn under(mut self, headings: &[(usize, Kind)]) -> Self {
        if self.pairs.len() > 1 {
            for pair in &mut self.pairs {
                let above = headings.iter().rfind(|(column, _)| *column <= pair.from.max(pair.to));
                pair.named = pair.named.or(above.map(|&(_, kind)| kind));
            }
        }
        self
    }

    pub fn pair_count(&self) -> usize {
        self.pairs.len()
    }

    /// Whether the names say that these are snakes, or ladders.
    pub fn name_a_kind(&self) -> bool {
        self.pairs.iter().all(|pair| pair.named.or(pair.implied).is_some())
    }

    pub fn squares(&self) -> impl Iterator<Item = usize> {
        self.pairs.iter().flat_map(|pair| [pair.from, pair.to]).chain(self.square)
    }

    /// The fields that must have a value for the same jumps.
    pub fn partners(&self) -> impl Iterator<Item = (usize, usize)> {
        let with_kind = self.squares().next().zip(self.kind);
        self.pairs.iter().map(|pair| (pair.from, pair.to)).chain(with_kind)
    }

    /// Whether a field is a part of a jump.
    pub fn uses(&self, index: usize) -> bool {
        self.squares().chain(self.kind).chain(self.turns).any(|used| used == index)
    }

    /// Adds the jumps of one record, which is listed among those of kind `listed`.
    fn read(&self, at: Place, cells: &[Cell], listed: Option<Kind>, draft: &mut Draft) {
        let value = |index: usize| {
            cells.get(index).copied().filter(|cell| !cell.is_missing()).unwrap_or_default()
        };
        if self.squares().all(|index| value(index).is_empty()) {
            return;
        }
        let [kind, turns] =
            [self.kind, self.turns].map(|index| index.map(value).unwrap_or_default());
        let stated = Kind::from_value(kind.text);
        if stated.is_none() && !kind.is_empty() {
            if let (Some(special), Some((from, to))) = (Special::named(kind.text), self.only_pair())
            {
                return read_special(
                    at,
                    special,
                    [value(from), to.map(value).unwrap_or_default(), turns],
                    draft,
                );
            }
            pass_over_kind(at, kind, &mut draft.log);
        }
        if !turns.is_empty() {
            draft.log.warn(at, "the turns of a jump are passed over");
        }
        if let Some(square) = self.square
            && self.pairs.iter().all(|pair| value(pair.to).is_empty())
        {
            if stated.is_some() {
                return draft.jump(at, value(square), Cell::default(), stated);
            }
            return draft.plain_square(at, value(square));
        }
        for pair in &self.pairs {
            let (mut from, mut to) = (value(pair.from), value(pair.to));
            if to.is_empty() && (from.is_empty() || self.square.is_some()) {
                continue;
            }
            let kind = pair.named.or(stated).or(listed);
            // Only the kind tells which way a jump between a bottom and a top goes.
            match (pair.implied, kind) {
                (Some(Kind::Ladder), Some(Kind::Snake)) => (from, to) = (to, from),
                (Some(Kind::Ladder), None) => {
                    draft
                        .log
                        .note(at, "a jump with a bottom, a top and no kind is read as a ladder");
                }
                _ => {}
            }
            draft.jump(at, from, to, kind.or(pair.implied));
        }
    }

    /// The start and any end, unless several pairs stand side by side.
    fn only_pair(&self) -> Option<(usize, Option<usize>)> {
        match &self.pairs[..] {
            [pair] => Some((pair.from, Some(pair.to))),
            [] => Some((self.square?, None)),
            _ => None,
        }
    }
}

/// A record whose kind is `goal`, `miss_turns` or `roll_again`.
fn read_special(at: Place, special: Special, [from, to, turns]: [Cell; 3], draft: &mut Draft) {
    if turns.is_empty() {
        draft.special(at, special, from, to);
    } else if to.is_empty() || to.text == from.text {
        draft.special(at, special, from, turns);
    } else {
        draft.log.fault(at, "this square has both an end and turns; remove one");
    }
}

fn pass_over_kind(at: Place, kind: Cell, log: &mut Log) {
    let text = shorten(kind.text);
    if kind.is_lost() {
        log.fault(at, kind.loss());
    } else if text.starts_with('#') {
        log.fault(
            at,
            format!("`{text}` is no kind, and a cell is no comment; remove the # or the row"),
        );
    } else {
        let message = format!("the kind `{text}` is neither snake nor ladder, and is passed over");
        log.note_or_warn(at, cell::holds_number(&text), message);
    }
}

/// The fields that some records share.
struct Header {
    fields: Fields,
    /// For each field that is no part of a jump, its index in `Records::columns`.
    columns: Vec<Option<usize>>,
}

struct Record {
    at: Place,
    header: u32,
    /// The index of its first cell in `Records::cells`.
    first_cell: u32,
    listed: Option<Kind>,
}

/// A field that is no part of a jump, in all the records that have it.
struct Column {
    at: Place,
    name: String,
    key: Option<Key>,
    names_board: bool,
    /// Those that are not empty.
    values: Vec<Value>,
}

/// A cell of a column, by its indices in `Records`.
#[derive(Clone, Copy)]
struct Value {
    record: u32,
    cell: u32,
}

#[derive(Default)]
pub(crate) struct Records {
    headers: Vec<Header>,
    records: Vec<Record>,
    /// Where each cell ends in `texts`, and its form.
    cells: Vec<(u32, Form)>,
    texts: String,
    columns: Vec<Column>,
    column_indices: HashMap<String, usize>,
}

// Collecting.
impl Records {
    /// Takes in the names of some records' fields. Returns the header that those are added under.
    pub fn add_header(
        &mut self,
        at: Place,
        fields: Fields,
        names: &[Name],
        log: &mut Log,
    ) -> usize {
        let mut columns = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let column = match name.text {
                _ if fields.uses(index) => None,
                "" => self.column(at, &format!("column {}", index + 1), log),
                name => self.column(at, name, log),
            };
            columns.push(column);
        }
        self.headers.push(Header { fields, columns });
        self.headers.len() - 1
    }

    fn column(&mut self, at: Place, name: &str, log: &mut Log) -> Option<usize> {
        if let Some(&index) = self.column_indices.get(name) {
            return Some(index);
        }
        let (key, names_board) = (Key::new(name), names::names_board(name));
        if self.columns.len() >= MOST_COLUMNS && !names_board {
            log.warn(at, format!("fields past the first {MOST_COLUMNS} are passed over"));
            return None;
        }
        self.column_indices.insert(name.into(), self.columns.len());
        self.columns.push(Column { at, name: name.into(), key, names_board, values: Vec::new() });
        Some(self.columns.len() - 1)
    }

    pub fn fields(&self, header: usize) -> &Fields {
        &self.headers[header].fields
    }

    /// Takes in a record, which is listed among those of kind `listed`.
    pub fn add(&mut self, at: Place, header: usize, cells: &[Cell], listed: Option<Kind>) {
        let (record, first_cell) = (self.records.len() as u32, self.cells.len() as u32);
        self.records.push(Record { at, header: header as u32, first_cell, listed });
        for (cell, &column) in cells.iter().zip(&self.headers[header].columns) {
            if let Some(column) = column.map(|column| &mut self.columns[column]) {
                // A board may be called NA.
                let is_name = column.names_board || column.key == Some(Key::Name);
                if !cell.is_missing() || (is_name && !cell.is_empty()) {
                    column.values.push(Value { record, cell: self.cells.len() as u32 });
                }
            }
            self.texts.push_str(cell.text);
            self.cells.push((self.texts.len() as u32, cell.form));
        }
    }

    fn cell(&self, index: u32) -> Cell<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.cells[before as usize].0);
        let (end, form) = self.cells[index as usize];
        Cell { text: &self.texts[start as usize..end as usize], form }
    }

    fn cells_of(&self, record: usize) -> impl Iterator<Item = Cell<'_>> {
        let end =
            self.records.get(record + 1).map_or(self.cells.len() as u32, |next| next.first_cell);
        (self.records[record].first_cell..end).map(|index| self.cell(index))
    }

    fn place(&self, value: Value) -> Place {
        self.records[value.record as usize].at
    }

    fn texts<'a>(&'a self, values: &'a [Value]) -> impl Iterator<Item = &'a str> {
        values.iter().map(|value| self.cell(value.cell).text)
    }

    /// Whether the values that are there differ. `30` and `30.0` do not.
    fn vary(&self, values: &[Value]) -> bool {
        let mut cells =
            values.iter().map(|value| self.cell(value.cell)).filter(|cell| !cell.is_lost());
        let Some(first) = cells.next() else { return false };
        cells.any(|cell| {
            cell.text != first.text && (cell.number().is_none() || cell.number() != first.number())
        })
    }

    /// Whether the values differ as names. `7` and `007` do.
    fn has_several_names(&self, values: &[Value]) -> bool {
        self.texts(values).zip(self.texts(values).skip(1)).any(|(one, next)| one != next)
    }
}

fn has_repeats<'a>(mut texts: impl Iterator<Item = &'a str>) -> bool {
    let mut seen = HashSet::new();
    texts.any(|text| !seen.insert(text))
}

// Reading.
impl Records {
    /// Reads the records into `top` or, if a field names several boards and `may_split`, into a
    /// draft for each, which it returns. `noun` is what the format calls fields.
    pub fn read(mut self, top: &mut Draft, may_split: bool, noun: &str) -> Vec<Draft> {
        let mut columns = std::mem::take(&mut self.columns);
        let labels = columns
            .iter()
            .position(|column| column.names_board && self.has_several_names(&column.values));
        let labels = labels.or_else(|| self.names_of_boards(&columns));
        let mut boards = Vec::new();
        // The index of each record's board.
        let mut owners = vec![0; self.records.len()];
        if let Some(index) = labels.filter(|_| may_split) {
            boards = self.split(&columns.remove(index), &mut owners, &mut top.log);
        }
        if top.log.is_aborted {
            return Vec::new();
        }

        let mut cells = Vec::new();
        for (index, record) in self.records.iter().enumerate() {
            let draft = boards.get_mut(owners[index]).unwrap_or(top);
            if !draft.log.should_stop() {
                cells.clear();
                cells.extend(self.cells_of(index));
                self.fields(record.header as usize).read(record.at, &cells, record.listed, draft);
            }
        }
        let lists_squares = self.headers.iter().any(|header| header.fields.square.is_some());
        if lists_squares
            && top.jumps().is_empty()
            && boards.iter().all(|board| board.jumps().is_empty())
        {
            let names = listed(columns.iter().map(|column| &column.name));
            let advice = "say which holds it with --rename OLD=to";
            top.log.fault(None, format!("no square has an end; of the {noun} {names}, {advice}"));
        }

        let (mut unused, mut kept) = (Vec::new(), 0);
        for column in &mut columns {
            self.warn_of_special_kinds(column, &mut top.log);
            let owner = |value: &Value| owners[value.record as usize];
            column.values.sort_by_key(owner);
            let by_board = || column.values.chunk_by(|one, next| owner(one) == owner(next));
            // A column that varies within one board is about jumps in every board.
            let is_of_boards = !by_board().any(|values| self.vary(values))
                && !names::heads_row_names(&column.name)
                && !(names::names_row(&column.name)
                    && (boards.is_empty() || boards.len() == owners.len()));
            let mut is_used = !cell::is_number(&column.name);
            for values in by_board() {
                let is_split = !boards.is_empty();
                let draft = boards.get_mut(owner(&values[0])).unwrap_or(top);
                is_used &= self.read_setting(column, values, is_split, draft)
                    || (is_of_boards && self.keep(column, values, is_split, draft));
                kept += 1;
            }
            if kept > MOST_KEPT {
                let message =
                    format!("the boards have more than the limit of {MOST_KEPT} columns in all");
                top.log.abort(None, message);
                return Vec::new();
            } else if !is_used {
                unused.push(&*column);
            }
        }
        self.pass_over(&unused, boards.is_empty(), noun, top);
        boards
    }

    /// The column `name`, if it names boards. Jumps may have names too, but each its own.
    fn names_of_boards(&self, columns: &[Column]) -> Option<usize> {
        let varying = |key| {
            columns.iter().position(|column| {
                column.key == Some(key) && self.has_several_names(&column.values)
            })
        };
        let index = varying(Key::Name)?;
        let is_of_jump =
            |name: &str| Kind::named_by(names::parts(name)).or(Kind::from_value(name)).is_some();
        let names = self.texts(&columns[index].values).filter(|name| !is_of_jump(name));
        // A size that the jumps do not fit is their length.
        let are_sizes = |sizes: usize| {
            let sizes = &columns[sizes].values;
            self.vary(sizes) && self.largest(sizes) >= self.highest_square()
        };
        (has_repeats(names) || varying(Key::Size).is_some_and(are_sizes)).then_some(index)
    }

    fn largest(&self, values: &[Value]) -> Option<Square> {
        self.texts(values).filter_map(cell::number).max()
    }

    fn highest_square(&self) -> Option<Square> {
        let highest = |(index, record): (usize, &Record)| {
            let fields = self.fields(record.header as usize);
            let cells = self.cells_of(index).enumerate();
            cells
                .filter(|&(field, _)| fields.uses(field))
                .filter_map(|(_, cell)| cell.number())
                .max()
        };
        self.records.iter().enumerate().filter_map(highest).max()
    }

    /// Makes a draft for each name in `labels`, and gives each record its owner. A record with no
    /// name belongs to the board above, as under merged cells.
    fn split(&self, labels: &Column, owners: &mut [usize], log: &mut Log) -> Vec<Draft> {
        let mut boards: Vec<Draft> = Vec::new();
        let mut indices = HashMap::new();
        let mut values = labels.values.iter().peekable();
        let (mut above, mut owner) = (Cell::default(), usize::MAX);
        for (index, record) in self.records.iter().enumerate() {
            let value = values.next_if(|value| value.record as usize == index);
            let label = value.map(|value| self.cell(value.cell)).unwrap_or_default();
            // R quotes every name, so a bare NA after a quoted name is a gap.
            let is_gap = label.is_empty()
                || (label.is_missing() && above.form == Form::Literal && !above.is_empty());
            if label.is_lost() {
                log.abort(record.at, label.loss());
            } else if is_gap {
                log.note(record.at, "a row that names no board belongs to the board above it");
            } else if label.text != above.text {
                if label.is_missing() {
                    log.warn(
                        record.at,
                        "NA is read as a board's name; if it is none, empty the cell",
                    );
                }
                above = label;
                // An accent may be saved apart from its letter.
                owner =
                    *indices.entry(label.text.nfc().collect::<String>()).or_insert(boards.len());
            }
            if owner == MOST_BOARDS {
                log.abort(record.at, too_many_boards());
                break;
            } else if owner == boards.len() {
                let mut board = Draft::member(record.at, Some(label.text));
                board.lists_jumps = true;
                boards.push(board);
            }
            owners[index] = owner;
        }
        warn_of_like_labels(&boards, log);
        boards
    }

    /// Uses a board's values of a column that changes the game. Returns whether they are dealt with.
    fn read_setting(
        &self,
        column: &Column,
        values: &[Value],
        is_split: bool,
        draft: &mut Draft,
    ) -> bool {
        if column.names_board && self.has_several_names(values) {
            let (name, advice) =
                (shorten(&column.name), "list them at the top of a file of their own");
            draft.log.abort(column.at, format!("`{name}` names several boards; {advice}"));
            return true;
        }
        let Some(key) = column.key.filter(|key| key.takes_numbers()) else { return false };
        if let Some(&lost) = values.iter().find(|value| self.cell(value.cell).is_lost_number()) {
            draft.bad_size(self.place(lost), self.cell(lost.cell).loss());
            return true;
        }
        match key {
            Key::Size => self.read_size(column, values, is_split, draft),
            Key::Side(side @ (Side::Rows | Side::Columns)) if !self.vary(values) => {
                let length = self.largest(values);
                length.inspect(|&length| draft.set_side(column.at, side, length)).is_some()
            }
            Key::Special(special) => {
                let (mut seen, mut are_all_squares) = (HashSet::new(), true);
                for (&value, text) in values.iter().zip(self.texts(values)) {
                    if !names::is_square(text.trim_start_matches('[')) {
                        are_all_squares = false;
                    } else if seen.insert(text) {
                        draft.specials_in(self.place(value), special, text);
                    }
                }
                are_all_squares
            }
            _ => false,
        }
    }

    fn read_size(
        &self,
        column: &Column,
        values: &[Value],
        is_split: bool,
        draft: &mut Draft,
    ) -> bool {
        let first = self.cell(values[0].cell).text;
        let is_size = match self.largest(values) {
            // Such as `6x5`, or `2,000`, which is refused. `large` is no size.
            None => {
                cell::has_digit(first) && !first.contains(|c: char| c.is_alphabetic() && c != 'x')
            }
            Some(_) if is_split || draft.jumps().is_empty() => true,
            // In a file of one board, a size that the jumps do not fit is their length or thickness.
            Some(largest) if self.vary(values) => draft.highest_in_jumps() <= Some(largest),
            Some(size) => draft.jumps().iter().any(|jump| jump.from.max(jump.to) <= size),
        };
        if is_size && self.vary(values) {
            let message = format!(
                "`{}` is not one size in all rows; give every row of a board the same, and if a \
                 column names the boards, say so with --rename OLD=board",
                shorten(&column.name)
            );
            draft.log.abort(column.at, message);
        } else if is_size {
            draft.set_size(self.place(values[0]), first);
        }
        is_size
    }

    /// Keeps a column that has one value for the board, and returns whether it does.
    fn keep(&self, column: &Column, values: &[Value], is_split: bool, draft: &mut Draft) -> bool {
        if let Some(&lost) = values.iter().find(|value| self.cell(value.cell).is_lost()) {
            // A jump's length is often a formula, and is never used.
            let is_needed = !names::names_distance(&column.name);
            if is_needed {
                draft.log.fault(self.place(lost), self.cell(lost.cell).loss());
            }
            return is_needed;
        }
        let text = self.cell(values[0].cell).text;
        let is_label = column.names_board || (column.key == Some(Key::Name) && values.len() > 1);
        match column.key {
            Some(Key::About) if is_split => draft.about = text.into(),
            Some(Key::Source) if is_split => draft.source = text.into(),
            _ if is_label && draft.label.is_none() => draft.label = Some(text.into()),
            _ => return draft.attribute(column.at, &column.name, text),
        }
        true
    }

    /// A column that says `miss turn` may be meant as the column of kinds, if there is none.
    fn warn_of_special_kinds(&self, column: &Column, log: &mut Log) {
        let has_kind = |value: &Value| {
            self.fields(self.records[value.record as usize].header as usize).kind.is_some()
        };
        let runs = column
            .values
            .chunk_by(|one, next| self.cell(one.cell).text == self.cell(next.cell).text);
        for value in runs.map(|run| run[0]).filter(|value| !has_kind(value)) {
            let text = self.cell(value.cell).text;
            if Special::named(text).is_some() {
                let advice = "to give such a square, name it in a column `kind`";
                return log.warn(
                    self.place(value),
                    format!("this row is read as a jump, not as `{text}`; {advice}"),
                );
            }
        }
    }

    /// Says which columns are not used: with a warning if they hold numbers, or may name boards.
    fn pass_over(&self, columns: &[&Column], is_one_board: bool, noun: &str, top: &mut Draft) {
        let (mut numeric, mut plain) = (Vec::new(), Vec::new());
        for &column in columns {
            let name = shorten(&column.name);
            if is_one_board && self.may_name_boards(column) {
                let advice = format!("if it names boards, add --rename '{name}=board'");
                let problem = format!("rows that differ in `{name}` are read as one board");
                top.log.warn(column.at, format!("{problem}; {advice}"));
            } else if self.holds_numbers(column) {
                numeric.push(column);
            } else if !names::heads_row_names(&column.name) {
                plain.push(column);
            }
        }
        for (group, is_warning) in [(numeric, true), (plain, false)] {
            let Some(first) = group.first() else { continue };
            let names = listed(group.iter().map(|column| &column.name));
            let advice =
                if is_one_board { "; if one names boards, add --rename OLD=board" } else { "" };
            top.log.note_or_warn(
                first.at,
                is_warning,
                format!("these {noun} are passed over: {names}{advice}"),
            );
        }
    }

    /// Whether a column's values fall into groups, by repeats or by gaps under merged cells.
    fn may_name_boards(&self, column: &Column) -> bool {
        let texts = || self.texts(&column.values);
        let is_of_jumps = column.key.is_some_and(|key| key != Key::Name)
            || names::names_distance(&column.name)
            || is_among(&column.name, &["colour", "color"])
            || texts().all(cell::describes_jump);
        let has_gaps = column.values.len() < self.records.len()
            && column.values.first().is_some_and(|first| first.record == 0)
            && !texts().all(cell::is_number);
        !is_of_jumps && self.has_several_names(&column.values) && (has_gaps || has_repeats(texts()))
    }

    /// Whether a column holds numbers other than those of its rows.
    fn holds_numbers(&self, column: &Column) -> bool {
        let texts = || self.texts(&column.values);
        let counts_from =
            |first| texts().zip(first..).all(|(text, count)| cell::number(text) == Some(count));
        let numbers_rows = names::heads_row_names(&column.name)
            || (names::names_row(&column.name) && (counts_from(0) || counts_from(1)));
        cell::is_number(&column.name) || (!numbers_rows && texts().any(cell::holds_number))
    }
}

/// `Ocean` and `ocean` may be one board, typed in two ways.
fn warn_of_like_labels(boards: &[Draft], log: &mut Log) {
    let mut labels = HashMap::new();
    for board in boards {
        let (Some(at), Some(label)) = (board.at, &board.label) else { continue };
        let folded = label.nfkc().collect::<String>().to_lowercase().replace([' ', '.'], "");
        if let Some(first) = labels.insert(folded, label) {
            let (first, second) = (shorten(first), shorten(label));
            let advice = "if they are one, spell it alike";
            return log.warn(at, format!("{first} and {second} are read as two boards; {advice}"));
        }
    }
}
