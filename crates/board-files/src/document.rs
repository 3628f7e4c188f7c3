//! What the values of a document mean. TOML, JSON, YAML and pasted code hold the same keys.

use ladders_engine::text::did_you_mean;

use crate::cell::{self, Cell};
use crate::draft::{Draft, Drafts, MOST_BOARDS, rename_advice, too_many_boards};
use crate::messages::{Place, shorten};
use crate::names::{self, Key, Kind, Special, Vocabulary, is_among};
use crate::options::{Name, Renamer};
use crate::records::{Fields, Records};
use crate::tree::{self, Value};

const MOST_KEYS: usize = 1000;
/// Each wrapper costs a search of all that is inside it.
const MOST_WRAPPERS: usize = 4;
/// More keys than a record of a jump has.
const WIDEST_RECORD: usize = 64;
/// How far into an unknown list its items are looked at.
const ITEMS_LOOKED_AT: usize = 1000;
/// How many sets of keys are remembered, as most records have the same as one shortly before.
const HEADERS_REMEMBERED: usize = 16;
const JUMP_KEYS: [&str; 4] = ["jumps", "snakes", "chutes", "ladders"];

pub(crate) fn read(root: &Value) -> Drafts {
    let mut file = File::default();
    if !file.collection(root, 0) {
        file.top.board(root, 0);
    }
    file.finish()
}

/// Reads the text if it is JSON Lines, with a board or a jump on each line. Each is parsed on its
/// own, so that memory holds one, and a damaged board spoils no other.
pub(crate) fn read_lines<'a>(text: &'a str, renamer: &Renamer<'a>) -> Option<Drafts> {
    let first = text.len() - text.trim_start().len();
    // A value begins on each line that opens with a bracket, so it may go on over indented lines.
    let starts = || {
        let lines = text[first..].match_indices('\n').map(move |(at, _)| first + at + 1);
        std::iter::once(first).chain(lines).filter(|&at| text[at..].starts_with(['{', '[']))
    };
    if !text[first..].starts_with(['{', '[']) || starts().nth(1).is_none() {
        return None;
    }
    let values = || {
        starts().zip(starts().skip(1).chain([text.len()])).map(|(start, end)| {
            let mut value = tree::parse_json(&text[start..end], start);
            value.iter_mut().for_each(|value| _ = value.rename(renamer));
            (start, value)
        })
    };
    let sound: Vec<bool> =
        values().take(2).filter_map(|(_, value)| Some(is_board(&value.ok()?))).collect();
    // The last line of a list that is broken off is a whole value too.
    if sound.is_empty() || (text[first..].starts_with('[') && sound.len() < 2) {
        return None;
    }
    let has_boards = sound.contains(&true);
    let mut file = File::default();
    file.top.draft.lists_jumps = true;
    for (at, value) in values() {
        match value {
            _ if file.top.draft.log.should_stop() => break,
            Ok(value) if has_boards => file.member(&value),
            Ok(value) => file.top.item(&value, None),
            Err(error) if has_boards => {
                let mut board = Draft::member(at, None);
                board.log.abort(error.at, error.message);
                file.add(at, board);
            }
            Err(error) => file.top.draft.log.fault(error.at, error.message),
        }
    }
    Some(file.finish())
}

/// Reads the boards of a document.
#[derive(Default)]
struct File {
    top: Reader,
    boards: Vec<Draft>,
}

impl File {
    /// Reads a list or a map of boards, which may be inside wrappers. Returns whether it is one.
    fn collection(&mut self, value: &Value, wrappers: usize) -> bool {
        if value.is_scalar() || wrappers > MOST_WRAPPERS || jump_entries(value).next().is_some() {
            return false;
        }
        let children = value.children();
        let needed = if value.is_list() { 1 } else { 2 };
        let mut others = Vec::new();
        if children.len() > 1
            && children.iter().filter(|child| is_board(child)).take(needed).count() == needed
        {
            for child in children {
                if !value.is_list() && !(child.is_map() && (is_board(child) || holds_jumps(child)))
                {
                    others.push(child);
                } else if !self.top.draft.log.should_stop() {
                    self.member(child);
                }
            }
        } else if value.is_map()
            && let Some(inner) =
                children.iter().position(|child| self.collection(child, wrappers + 1))
        {
            others.extend(children[..inner].iter().chain(&children[inner + 1..]));
        } else {
            return false;
        }
        let mut unknown = Vec::new();
        self.top.entries(value.at, &others, &mut unknown);
        unknown.into_iter().for_each(|entry| self.top.pass_over(entry));
        true
    }

    fn member(&mut self, value: &Value) {
        let label = Some(&*value.key).filter(|key| !key.is_empty());
        let mut reader = Reader { draft: Draft::member(value.at, label), ..Reader::default() };
        reader.board(value, 0);
        reader.records.read(&mut reader.draft, false, "keys");
        self.add(value.at, reader.draft);
    }

    fn add(&mut self, at: Place, board: Draft) {
        if self.boards.len() == MOST_BOARDS {
            self.top.draft.log.abort(at, too_many_boards());
        }
        self.boards.push(board);
    }

    fn finish(self) -> Drafts {
        let Self { top: Reader { draft: mut top, records, is_named, .. }, mut boards } = self;
        boards.extend(records.read(&mut top, !is_named, "keys"));
        Drafts { top, boards }
    }
}

/// Reads one board, or what stands outside a file's boards.
#[derive(Default)]
struct Reader {
    draft: Draft,
    records: Records,
    /// The keys of the latest records, each set with its header.
    headers: Vec<(Vec<(String, bool)>, usize)>,
    /// Whether a name stands before the jumps, so that they are those of one board.
    is_named: bool,
}

// The keys of a board.
impl Reader {
    /// Reads a board's keys. If none holds jumps, the one unknown key that does is a wrapper.
    fn board(&mut self, value: &Value, wrappers: usize) {
        let mut unknown = Vec::new();
        self.keys(value, &mut unknown);
        let has_jumps = self.draft.lists_jumps || !self.draft.jumps().is_empty();
        let may_unwrap = !has_jumps && wrappers < MOST_WRAPPERS;
        let (mut holders, mut others): (Vec<_>, Vec<_>) =
            unknown.into_iter().partition(|entry| holds_jumps(entry));
        if may_unwrap && holders.is_empty() {
            (holders, others) = others.into_iter().partition(|entry| names_jumps(entry));
        }
        others.iter().for_each(|entry| self.keep_or_pass_over(entry));
        if may_unwrap && holders.is_empty() {
            self.draft.unknown_names = others.iter().flat_map(|entry| record_keys(entry)).collect();
        }
        // Another list may say what pairs mean, as pandas' `columns` does.
        let has_lists = others.iter().any(|other| other.is_list());
        match holders[..] {
            [only] if may_unwrap && names_jumps(only) => {
                self.draft.label.get_or_insert_with(|| only.key.to_string());
                self.board(only, wrappers + 1);
            }
            [only] if may_unwrap && !has_lists && !sounds_like_jumps(&only.key) => {
                let (key, advice) =
                    (shorten(&only.key), "if it holds something else, add a `jumps` key");
                self.draft.log.warn(only.at, format!("`{key}` is read as the jumps; {advice}"));
                self.board(only, wrappers + 1);
            }
            _ => holders.into_iter().for_each(|entry| self.pass_over(entry)),
        }
    }

    fn keys<'v, 'a>(&mut self, value: &'v Value<'a>, unknown: &mut Vec<&'v Value<'a>>) {
        match value.children() {
            entries if value.is_map() => {
                self.entries(value.at, &entries.iter().collect::<Vec<_>>(), unknown)
            }
            [only] if is_board(only) || (known_keys(only).next().is_some() && !is_record(only)) => {
                self.keys(only, unknown);
            }
            _ => {
                self.draft.lists_jumps |= value.is_list();
                self.jumps(value, None);
            }
        }
    }

    /// Reads the entries of a map that are known, and adds the others to `unknown`.
    fn entries<'v, 'a>(
        &mut self,
        at: Place,
        entries: &[&'v Value<'a>],
        unknown: &mut Vec<&'v Value<'a>>,
    ) {
        if entries.iter().filter(|entry| !names::is_square(&entry.key)).nth(MOST_KEYS).is_some() {
            let message =
                format!("there are more than the limit of {MOST_KEYS} keys beside the jumps");
            return self.draft.log.abort(at, message);
        }
        let frame = first_column(entries);
        let (mut seen, mut columns) = (Vec::new(), Vec::new());
        for &entry in entries {
            let (name, key) = (&*entry.key, Key::new(&entry.key));
            let is_column = frame.is_some_and(|first| is_column_beside(first, entry))
                || (key.is_none() && !entry.is_scalar() && names::names_part(name));
            if self.draft.log.should_stop() {
                return;
            } else if names::is_square(name) {
                self.draft.jump(entry.at, name.into(), entry.text().into(), None);
            } else if is_column && columns.len() <= WIDEST_RECORD {
                columns.push(entry);
            } else if seen.contains(&name) {
                let message = format!("the key {name} is given twice; join the two, or keep one");
                self.draft.log.fault(entry.at, message);
            } else if key.is_some_and(|key| self.known(key, entry, unknown)) {
                seen.push(name);
            } else {
                unknown.push(entry);
            }
        }
        let squares = columns.iter().filter(|column| names::names_square(&column.key));
        if squares.count() < 2 && (frame.is_none() || self.draft.lists_jumps) {
            unknown.extend(columns);
        } else if self.draft.lists_jumps {
            let message = "this may hold more jumps; list them with the others, or remove it";
            self.draft.log.fault(columns.first().map(|first| first.at), message);
        } else {
            self.draft.lists_jumps = true;
            self.frame(&columns, None);
        }
    }

    /// Reads the value of a known key, unless its shape shows that it means something else.
    fn known<'v, 'a>(
        &mut self,
        key: Key,
        entry: &'v Value<'a>,
        unknown: &mut Vec<&'v Value<'a>>,
    ) -> bool {
        let (at, text, draft) = (entry.at, entry.text(), &mut self.draft);
        let has_sides = || known_keys(entry).filter(|key| matches!(key, Key::Side(_))).count() == 2;
        match key {
            Key::Name if entry.is_scalar() => draft.name = Some(text.into()),
            Key::About if entry.is_scalar() => draft.about = text.into(),
            Key::Source if entry.is_scalar() => draft.source = text.into(),
            Key::Size if text.is_empty() => {}
            Key::Size if has_sides() => self.keys(entry, unknown),
            Key::Size => draft.set_size(at, text),
            Key::Side(side) => {
                let Some(length) = cell::number(text) else { return false };
                draft.set_side(at, side, length);
            }
            // Unlike `goal = "have fun"` or `roll_again = true`.
            Key::Special(special) if !entry.is_scalar() || names::is_square(text) => {
                read_specials(entry, special, draft);
            }
            Key::Board if !entry.is_scalar() => self.keys(entry, unknown),
            // `snakes: 10` is a count beside the jumps, or a wish for random ones.
            Key::Jumps(kind) if !entry.is_number() => {
                draft.lists_jumps = true;
                self.is_named |= draft.name.is_some();
                self.jumps(entry, kind);
            }
            _ => return false,
        }
        true
    }

    fn keep_or_pass_over(&mut self, entry: &Value) {
        if !entry.is_scalar() {
            self.pass_over(entry);
        } else if names::names_board(&entry.key) && self.draft.label.is_none() && !entry.is_number()
        {
            self.draft.label = Some(entry.text().into());
        } else if !self.draft.attribute(entry.at, &entry.key, entry.text()) {
            self.pass_over(entry);
        }
    }

    /// Passes over a key that means nothing here, unless that would lose jumps.
    fn pass_over(&mut self, entry: &Value) {
        let name = shorten(&entry.key);
        if holds_jumps(entry) {
            let mut advice = did_you_mean(&name, JUMP_KEYS.into_iter().chain(["miss_turns"]), "");
            if advice.is_empty() {
                advice += "call it jumps, snakes or ladders, at the top of the file, or remove it";
            }
            return self
                .draft
                .log
                .fault(entry.at, format!("{name} holds jumps but is not a known key; {advice}"));
        } else if self.draft.warn_if_rule(entry.at, &entry.key) {
            return;
        }
        for inner in entry.children().iter().take(WIDEST_RECORD).filter(|_| entry.is_map()) {
            self.draft.warn_if_rule(inner.at, &inner.key);
        }
        let message = format!("the key `{name}` is passed over");
        self.draft.log.note_or_warn(entry.at, holds_number(entry), message);
    }
}

// The shapes of jumps: pairs, maps, records, columns, typed text and grids.
impl Reader {
    /// Adds the jumps in `value`, which is listed among those of `kind`.
    fn jumps(&mut self, value: &Value, kind: Option<Kind>) {
        let is_column = |entry: &Value| {
            !entry.is_scalar()
                && names::names_part(&entry.key)
                && !is_among(&entry.key, &["kind", "type"])
        };
        let children = value.children();
        if value.is_scalar() {
            if !value.text().is_empty() {
                self.item(value, kind);
            }
        } else if is_grid(value) {
            read_grid(value, kind, &mut self.draft);
        } else if is_record(value) && children.iter().any(is_column) {
            self.frame(&children.iter().take(WIDEST_RECORD + 1).collect::<Vec<_>>(), kind);
        } else if is_record(value) {
            self.record(value, kind);
        } else if are_unknown_records(value) {
            let advice = rename_advice(record_keys(value));
            self.draft.log.fault(value.at, format!("these records give no jump: {advice}"));
        } else {
            for child in children {
                if self.draft.log.should_stop() {
                    break;
                } else if value.is_list() {
                    self.item(child, kind);
                } else {
                    self.keyed(child, kind);
                }
            }
        }
    }

    /// An entry of a map: `4: 14`, a list of one kind, or a jump under a label of its own.
    fn keyed(&mut self, entry: &Value, kind: Option<Kind>) {
        if names::is_square(&entry.key) && !is_record(entry) {
            return self.draft.jump(entry.at, Cell::from(&*entry.key), entry.text().into(), kind);
        }
        match Key::new(&entry.key) {
            Some(Key::Jumps(named)) if !is_pair(entry) => self.jumps(entry, named.or(kind)),
            Some(Key::Jumps(named)) => self.item(entry, named.or(kind)),
            _ if !entry.is_scalar() => self.item(entry, kind),
            _ => {
                let problem = format!(
                    "{} is not a square, nor a key such as from or to",
                    shorten(&entry.key)
                );
                self.draft.log.fault(entry.at, format!("{problem}; mend it, or use --rename"));
            }
        }
    }

    /// One jump. Anything that holds several may be a board of its own, and is not poured in.
    fn item(&mut self, value: &Value, kind: Option<Kind>) {
        match value.children() {
            _ if value.is_list() => read_pair(value, kind, &mut self.draft),
            _ if value.is_scalar() => match cell::jumps_in(value.text()) {
                Some(jumps) => self.draft.typed_jumps(value.at, &jumps, kind),
                None => {
                    let text = shorten(value.text());
                    let message = format!("`{text}` is not a jump; write a pair, such as [4, 14]");
                    self.draft.log.fault(value.at, message);
                }
            },
            entries if self.remembered(entries.iter()).is_some() || is_record(value) => {
                self.record(value, kind)
            }
            [only] if only.is_scalar() || is_pair(only) || is_record(only) => {
                self.keyed(only, kind)
            }
            entries => {
                let advice = rename_advice(entries.iter().map(|entry| &entry.key));
                let problem = "this is not one jump, nor a board with the key jumps";
                self.draft.log.fault(value.at, format!("{problem}: {advice}"));
            }
        }
    }

    fn remembered<'v, 'a: 'v>(
        &self,
        entries: impl Iterator<Item = &'v Value<'a>> + Clone,
    ) -> Option<usize> {
        let has_same_keys = |keys: &[(String, bool)]| {
            let mut names = entries.clone().map(Value::name);
            let is_next = |(text, is_renamed): &(String, bool)| {
                names.next() == Some(Name { text, is_renamed: *is_renamed })
            };
            keys.iter().all(is_next) && names.next().is_none()
        };
        self.headers.iter().rfind(|(keys, _)| has_same_keys(keys)).map(|&(_, header)| header)
    }

    /// The header for the keys of a record or a data frame.
    fn header(&mut self, entries: &[&Value]) -> Option<usize> {
        if let Some(header) = self.remembered(entries.iter().copied()) {
            return Some(header);
        }
        let (at, log) = (entries.first()?.at, &mut self.draft.log);
        let names: Vec<_> = entries.iter().map(|entry| entry.name()).collect();
        let Some(fields) = Fields::new(&names).filter(|_| names.len() <= WIDEST_RECORD) else {
            let advice = rename_advice(names.iter().map(|name| name.text));
            log.fault(at, format!("a jump needs one start and one end: {advice}"));
            return None;
        };
        if let Some(square) = entries.iter().find(|entry| names::is_square(&entry.key)) {
            log.fault(square.at, "a record cannot also be a map of jumps; use one form");
            return None;
        }
        let header = self.records.add_header(at, fields, &names, log);
        if self.headers.len() == HEADERS_REMEMBERED {
            self.headers.remove(0);
        }
        self.headers
            .push((names.iter().map(|name| (name.text.into(), name.is_renamed)).collect(), header));
        Some(header)
    }

    fn record(&mut self, value: &Value, kind: Option<Kind>) {
        let entries: Vec<_> = value.children().iter().take(WIDEST_RECORD + 1).collect();
        let Some(header) = self.header(&entries) else { return };
        let mut cells = Vec::new();
        for (index, entry) in entries.into_iter().enumerate() {
            if self.records.fields(header).uses(index) || (entry.is_scalar() && !holds_jumps(entry))
            {
                cells.push(entry.text().into());
            } else {
                cells.push(Cell::default());
                self.pass_over(entry);
            }
        }
        self.records.add(value.at, header, &cells, kind);
    }

    /// A data frame: each field is a list, or a map by row label as pandas writes it.
    fn frame(&mut self, entries: &[&Value], kind: Option<Kind>) {
        let Some(header) = self.header(entries) else { return };
        let fields = self.records.fields(header);
        for (first, second) in fields.partners().map(|(a, b)| (entries[a], entries[b])) {
            if !has_same_rows(first, second) {
                let (key, first) = (shorten(&second.key), shorten(&first.key));
                let message =
                    format!("{key} does not have the same rows as {first}; make them match");
                return self.draft.log.fault(second.at, message);
            }
        }
        let squares = fields.squares().map(|index| entries[index]);
        let Some(longest) = squares.max_by_key(|column| column.children().len()) else { return };
        // A scalar beside the columns holds for every row, so the first row takes it.
        let mut columns: Vec<&[Value]> = Vec::new();
        for (index, &entry) in entries.iter().enumerate() {
            let is_column =
                has_same_rows(entry, longest) && entry.children().iter().all(Value::is_scalar);
            if entry.is_scalar() && !holds_jumps(entry) {
                columns.push(std::slice::from_ref(entry));
            } else if is_column || self.records.fields(header).uses(index) {
                columns.push(entry.children());
            } else {
                columns.push(&[]);
                self.pass_over(entry);
            }
        }
        for (row, first) in longest.children().iter().enumerate() {
            let cells =
                columns.iter().map(|column| Cell::from(column.get(row).map_or("", Value::text)));
            let mut cells: Vec<_> = cells.collect();
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            self.records.add(first.at, header, &cells, kind);
        }
    }
}

fn read_pair(value: &Value, kind: Option<Kind>, draft: &mut Draft) {
    let cells = value.children().iter().map(Value::text);
    let kind = cells.clone().find_map(Kind::from_value).or(kind);
    let mut squares = cells.filter(|cell| Kind::from_value(cell).is_none());
    let (from, to) = (squares.next().unwrap_or_default(), squares.next().unwrap_or_default());
    match squares.count() {
        0 => draft.jump(value.at, from.into(), to.into(), kind),
        more => {
            let problem =
                format!("a jump is a pair of squares, but this list has {} values", more + 2);
            let advice = "if it is a row of a grid, mark the plain squares with -1";
            draft.log.fault(value.at, format!("{problem}; {advice}"));
        }
    }
}

/// The numbered grid: a list of rows that holds, on each square, where its jump ends.
fn read_grid(value: &Value, kind: Option<Kind>, draft: &mut Draft) {
    let rows = value.children();
    let (height, width) = (rows.len(), rows[0].children().len());
    if let Some(row) = rows.iter().find(|row| row.children().len() != width) {
        let length = row.children().len();
        let problem =
            format!("this row of the grid has {length} squares, but the first has {width}");
        return draft.log.fault(row.at, format!("{problem}; make them equal"));
    }
    let order = "numbered back and forth from the bottom left";
    draft
        .log
        .note(value.at, format!("this is read as a grid of {width} by {height} squares, {order}"));
    draft.set_size(value.at, &(width * height).to_string());
    for (row, level) in rows.iter().zip((0..height).rev()) {
        for (column, cell) in row.children().iter().enumerate() {
            let along = if level % 2 == 0 { column + 1 } else { width - column };
            if !is_plain_square(cell) && !draft.log.should_stop() {
                let square = (level * width + along).to_string();
                draft.jump(cell.at, square.as_str().into(), cell.text().into(), kind);
            }
        }
    }
}

fn read_specials(value: &Value, special: Special, draft: &mut Draft) {
    if special == Special::RollAgain && value.is_number() {
        let advice = "put it in a list if it is one, and use --again for a face of the dice";
        draft.log.warn(value.at, format!("roll_again is read as a square; {advice}"));
    }
    if value.is_scalar() || special == Special::Goal {
        draft.specials_in(value.at, special, value.text());
    } else {
        value.children().iter().for_each(|item| read_special(item, special, draft));
    }
}

/// `19`, `[19, 2]`, `19: 2` or `{square: 19, turns: 2}`.
fn read_special(item: &Value, special: Special, draft: &mut Draft) {
    let parts = item.children();
    let field = |name| parts.iter().take(2).find(|part| is_among(&part.key, &[name]));
    let (square, turns) = match (parts, field("square"), field("turns")) {
        _ if !item.key.is_empty() => (&*item.key, item.text()),
        _ if item.is_scalar() => return draft.specials_in(item.at, special, item.text()),
        ([square], ..) if item.is_list() => (square.text(), ""),
        ([square, turns], ..) if item.is_list() => (square.text(), turns.text()),
        ([_], Some(square), _) => (square.text(), ""),
        ([_, _], Some(square), Some(turns)) => (square.text(), turns.text()),
        ([only], ..) => return read_special(only, special, draft),
        _ => {
            let advice = "write 19, or with the turns to miss, [19, 2]";
            return draft
                .log
                .fault(item.at, format!("{}: this is not one square; {advice}", special.key()));
        }
    };
    draft.special(item.at, special, square.into(), turns.into());
}

// What a value looks like.

fn known_keys(map: &Value) -> impl Iterator<Item = Key> {
    map.children().iter().filter_map(|entry| Key::new(&entry.key))
}

fn fields_of<'v, 'a: 'v>(
    entries: impl Iterator<Item = &'v Value<'a>>,
    vocabulary: Vocabulary,
) -> Option<Fields> {
    Fields::with(&entries.take(WIDEST_RECORD).map(Value::name).collect::<Vec<_>>(), vocabulary)
}

fn is_pair(value: &Value) -> bool {
    value.is_list() && value.children().iter().any(Value::is_number)
}

fn is_record(value: &Value) -> bool {
    let entries = value.children();
    value.is_map()
        && (entries.iter().any(|entry| names::names_square(&entry.key))
            || fields_of(entries.iter(), Vocabulary::WithRare).is_some())
}

/// Whether a list holds only flat maps, none with a start and an end under known names.
fn are_unknown_records(value: &Value) -> bool {
    let is_unknown = |item: &Value| {
        let entries = item.children();
        item.is_map()
            && entries.iter().filter(|entry| names::names_square(&entry.key)).count() < 2
            && !entries
                .iter()
                .any(|entry| names::is_square(&entry.key) || entry.is_list() || is_record(entry))
            && !known_keys(item).any(|key| matches!(key, Key::Jumps(_)) && entries.len() == 1)
            && [Vocabulary::Usual, Vocabulary::WithRare]
                .iter()
                .all(|&words| fields_of(entries.iter(), words).is_none())
    };
    value.is_list() && !value.children().is_empty() && value.children().iter().all(is_unknown)
}

/// The keys that the maps in a list have, with those inside them as `action.target`.
fn record_keys(list: &Value) -> Vec<String> {
    let mut keys = Vec::new();
    let records = list.children().iter().take(ITEMS_LOOKED_AT).filter(|item| item.is_map());
    for entry in records.flat_map(|record| record.children().iter().take(WIDEST_RECORD)) {
        let mut paths = vec![entry.key.to_string()];
        if entry.is_map() {
            let inner = entry.children().iter().take(WIDEST_RECORD);
            paths = inner.map(|inner| format!("{}.{}", shorten(&entry.key), inner.key)).collect();
        }
        for path in paths {
            if keys.len() < WIDEST_RECORD && !keys.contains(&path) {
                keys.push(path);
            }
        }
    }
    keys
}

/// Whether a cell of a grid is the mark of a square with no jump, -1.
fn is_plain_square(cell: &Value) -> bool {
    cell.text().strip_prefix('-').and_then(cell::number) == Some(1)
}

/// Rows with a plain square among them. Rows of two are pairs, unless there are just two.
fn is_grid(value: &Value) -> bool {
    let rows = value.children();
    value.is_list()
        && (rows.len() == 2 || rows.iter().any(|row| row.children().len() > 2))
        && rows.iter().all(Value::is_list)
        && rows.iter().flat_map(Value::children).any(is_plain_square)
}

fn has_same_rows(first: &Value, second: &Value) -> bool {
    first.children().iter().map(|row| &row.key).eq(second.children().iter().map(|row| &row.key))
}

/// The first column of squares, if the entries of a map are those of a data frame.
fn first_column<'v, 'a>(entries: &[&'v Value<'a>]) -> Option<&'v Value<'a>> {
    let lists: Vec<_> =
        entries.iter().copied().filter(|entry| !entry.is_scalar()).take(WIDEST_RECORD).collect();
    if lists.len() < 2 {
        return None;
    }
    let fields = Fields::new(&lists.iter().map(|list| list.name()).collect::<Vec<_>>())?;
    fields.squares().next().map(|index| lists[index])
}

/// Whether an entry belongs to the same data frame as the column `first`. There, `board` and
/// `size` are columns like the rest.
fn is_column_beside(first: &Value, entry: &Value) -> bool {
    let name = &*entry.key;
    let lists_squares = sounds_like_jumps(name)
        || matches!(
            Key::new(name),
            Some(Key::Jumps(_) | Key::Special(Special::MissTurns | Special::RollAgain))
        );
    let has_rows = names::names_board(name)
        || names::names_size(name)
        || (!lists_squares && has_same_rows(entry, first));
    has_rows
        && !entry.is_scalar()
        && entry.children().iter().all(Value::is_scalar)
        && known_keys(entry).next().is_none()
}

/// The entries of a map that list jumps. A board that is called `Snakes` is none of them.
fn jump_entries<'v, 'a>(value: &'v Value<'a>) -> impl Iterator<Item = &'v Value<'a>> {
    let is_named_board = |entry: &Value| {
        known_keys(entry).any(|key| matches!(key, Key::Size | Key::Name | Key::Jumps(None)))
            && !is_record(entry)
    };
    let entries = if value.is_map() { value.children() } else { &[] };
    entries.iter().filter(move |entry| match Key::new(&entry.key) {
        Some(Key::Jumps(_)) if entry.is_scalar() => {
            entry.text().is_empty() || cell::jumps_in(entry.text()).is_some()
        }
        Some(Key::Jumps(_)) => entry.is_list() || !is_named_board(entry),
        _ => false,
    })
}

/// Whether a value is a whole board, unlike `{ladder: [4, 14]}` or `{snakes: [[17, 7]]}`.
fn is_board(value: &Value) -> bool {
    jump_entries(value).any(|entry| match Key::new(&entry.key) {
        Some(Key::Jumps(None)) if entry.key.ends_with(['s', 'S']) => true,
        _ => value.children().len() > 1 && !is_record(value),
    })
}

/// Whether the keys within a value, at any depth, say that it holds jumps.
fn names_jumps(value: &Value) -> bool {
    known_keys(value).any(|key| matches!(key, Key::Jumps(_)))
        || is_record(value)
        || value.children().iter().any(names_jumps)
}

fn sounds_like_jumps(key: &str) -> bool {
    names::parts(key).any(|part| JUMP_KEYS.iter().any(|known| names::is_close(part, known)))
}

/// Whether a value, at any depth, has one of the shapes of jumps.
fn holds_jumps(value: &Value) -> bool {
    let children = value.children();
    let has_number =
        |item: &Value| item.is_number() || item.children().iter().any(Value::is_number);
    let is_jump = |item: &Value| {
        let cells = item.children();
        match item.is_list() {
            true => {
                cells.iter().filter(|cell| cell.is_number()).count() == 2
                    || cells.iter().any(is_plain_square)
            }
            false => cell::jumps_in(item.text()).is_some(),
        }
    };
    let shows_jumps = if value.is_scalar() {
        cell::has_digit(value.text()) && is_jump(value) && sounds_like_jumps(&value.key)
    } else if value.is_list() {
        children.iter().take(ITEMS_LOOKED_AT).any(is_jump)
            || (children.iter().any(has_number) && sounds_like_jumps(&value.key))
    } else {
        let numbers = || children.iter().filter(|entry| entry.is_number());
        numbers().any(|entry| cell::is_number(&entry.key))
            || fields_of(numbers(), Vocabulary::Usual).is_some()
    };
    shows_jumps || children.iter().any(holds_jumps)
}

fn holds_number(value: &Value) -> bool {
    cell::holds_number(value.text())
        || value.children().iter().any(|child| names::is_square(&child.key) || holds_number(child))
}
