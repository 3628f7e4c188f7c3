//! The values of a TOML, JSON or YAML file, with their places, from each format's own parser.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use jsonc_parser::ast;
use saphyr_parser::{Event, ScalarStyle};
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::cell;
use crate::messages::Place;
use crate::names;
use crate::options::{Name, Renamer};

const DEEPEST: usize = 32;
/// The most memory that a parser of TOML or JSON may need. It is estimated beforehand.
const MOST_MEMORY: usize = 768 << 20;
/// Nobody pastes more, and a large broken file should not be parsed twice.
const LONGEST_CODE: usize = 16 << 20;
/// How many lines decide the format.
const LINES_LOOKED_AT: usize = 2000;

#[derive(Clone)]
pub(crate) struct Value<'a> {
    pub at: Place,
    /// Empty unless the value is in a map.
    pub key: Cow<'a, str>,
    is_renamed: bool,
    data: Data<'a>,
}

/// Children are shared, since a YAML alias repeats them.
#[derive(Clone)]
enum Data<'a> {
    /// The text of a number, a truth or a string; empty for null.
    Scalar(Cow<'a, str>),
    List(Rc<[Value<'a>]>),
    /// In the file's order, and with any repeated keys.
    Map(Rc<[Value<'a>]>),
}

impl<'a> Value<'a> {
    fn new(at: Place, data: Data<'a>) -> Self {
        Self { at, key: "".into(), is_renamed: false, data }
    }

    fn with_key(self, key: Cow<'a, str>) -> Self {
        Self { key, ..self }
    }

    pub fn name(&self) -> Name<'_> {
        Name { text: &self.key, is_renamed: self.is_renamed }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.data, Data::Scalar(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.data, Data::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_))
    }

    pub fn is_number(&self) -> bool {
        cell::is_number(self.text())
    }

    /// A scalar's text, or what a message calls anything else.
    pub fn text(&self) -> &str {
        match &self.data {
            Data::Scalar(text) => text,
            Data::List(_) => "a list",
            Data::Map(_) => "a map",
        }
    }

    pub fn children(&self) -> &[Self] {
        match &self.data {
            Data::Scalar(_) => &[],
            Data::List(children) | Data::Map(children) => children,
        }
    }

    /// Refuses lists and maps that go more than `levels` deep.
    fn check_depth(&self, levels: usize) -> Result<()> {
        if self.is_scalar() {
            return Ok(());
        }
        let below = levels.checked_sub(1).ok_or_else(|| SyntaxError::too_deep(self.at))?;
        self.children().iter().try_for_each(|child| child.check_depth(below))
    }
}

// Renaming.
impl<'a> Value<'a> {
    /// Renames the keys of every map. Returns whether one became the name of a square.
    pub fn rename(&mut self, renamer: &Renamer<'a>) -> bool {
        if self.is_scalar() || renamer.old_names().next().is_none() {
            return false;
        }
        let mut children = self.children().to_vec();
        for path in renamer.old_names().filter(|old| old.contains('.')) {
            if let Some(inner) = take_inner(&mut children, path) {
                children.push(inner.with_key(path.into()));
            }
        }
        let mut holds_records = false;
        for child in &mut children {
            holds_records |= child.rename(renamer);
        }
        let mut is_record = false;
        for child in &mut children {
            let Some(new) = renamer.get(&child.key) else { continue };
            let is_square = names::names_square(new);
            // With `id=from`, the `id` of a board beside its list of squares is not meant.
            if !(is_square && holds_records) {
                (child.key, child.is_renamed) = (new.into(), true);
                is_record |= is_square;
            }
        }
        self.data =
            if self.is_map() { Data::Map(children.into()) } else { Data::List(children.into()) };
        holds_records || is_record
    }
}

/// Takes the value at a path such as `action.target` out of a map's entries, along with any map
/// that this leaves empty.
fn take_inner<'a>(entries: &mut Vec<Value<'a>>, path: &str) -> Option<Value<'a>> {
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    let index = entries.iter().position(|entry| names::is_same(&entry.key, first))?;
    if rest.is_empty() {
        return Some(entries.remove(index));
    }
    let mut inner = entries[index].children().to_vec();
    let taken = take_inner(&mut inner, rest)?;
    if inner.is_empty() {
        entries.remove(index);
    } else {
        entries[index].data = Data::Map(inner.into());
    }
    Some(taken)
}

pub(crate) type Result<T> = std::result::Result<T, SyntaxError>;

/// Why a file is no well-formed document.
pub(crate) struct SyntaxError {
    pub at: Place,
    pub message: String,
    /// Whether another format could do no better.
    pub is_final: bool,
}

impl SyntaxError {
    fn of_parser(at: Place, format: &str, detail: &str) -> Self {
        // Each parser has a limit of its own on nesting, which is higher than ours.
        if detail.contains("recurs") || detail.contains("nesting depth") {
            return Self::too_deep(at);
        }
        Self { at, message: format!("this is not valid {format}: {detail}"), is_final: false }
    }

    fn refusal(at: Place, message: impl Into<String>) -> Self {
        Self { at, message: message.into(), is_final: true }
    }

    fn too_deep(at: Place) -> Self {
        Self::refusal(at, format!("values are nested deeper than the limit of {DEEPEST}"))
    }
}

fn check_memory(at: Place, estimate: usize) -> Result<()> {
    if estimate <= MOST_MEMORY {
        return Ok(());
    }
    let problem = "its values would take more than the limit of 768 MiB to parse";
    Err(SyntaxError::refusal(
        at,
        format!("{problem}; split it, or save it as a table or JSON Lines"),
    ))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Toml,
    Json,
    Yaml,
}

/// Parses the text in the format that it looks like or, failing that, in the one that its
/// extension names, or as code, which is rewritten into `scratch`. None if it is a table.
pub(crate) fn parse<'a>(
    text: &'a str,
    extension: &str,
    scratch: &'a mut String,
) -> Option<Result<Value<'a>>> {
    let parse = |format| match format {
        Format::Toml => parse_toml(text),
        Format::Json => parse_json(text, 0),
        Format::Yaml => parse_yaml(text),
    };
    let named = match extension {
        "toml" => Some(Format::Toml),
        "yaml" | "yml" => Some(Format::Yaml),
        _ => None,
    };
    let format = looks_like(text).or(named)?;
    let error = match parse(format) {
        Err(error) if !error.is_final => error,
        parsed => return Some(parsed),
    };
    Some(match named {
        Some(named) if named != format => parse(named),
        // The reading that gets further is the one that was meant.
        None if text.len() <= LONGEST_CODE => parse_code(text, scratch)
            .map_err(|other| if other.is_final || other.at > error.at { other } else { error }),
        _ => Err(error),
    })
}

/// Goes by the first line that no table would have.
fn looks_like(text: &str) -> Option<Format> {
    let is_remark = |line: &str| line.is_empty() || line.starts_with('#') || line.starts_with("//");
    let lines = text.trim_start().lines().take(LINES_LOOKED_AT);
    let lines = lines.filter(|line| !is_remark(line.trim_start()));
    let first = lines.clone().next()?.trim();
    let opens_list = first
        .strip_prefix('[')
        .is_some_and(|rest| !rest.trim_start_matches([' ', '[']).starts_with(char::is_alphabetic));
    if opens_list || first.starts_with('{') || first.starts_with("/*") {
        return Some(Format::Json);
    }
    let may_be_yaml = after_sign(first, ':').is_some() || first.starts_with(['-', '%']);
    let (mut after_key, mut after_header) = (false, false);
    for whole in lines {
        let line = whole.trim();
        let opens_value = |sign, marks: &[char]| {
            after_sign(line, sign).is_some_and(|value| value.starts_with(marks))
        };
        let is_item = line == "-" || line.starts_with("- ");
        let is_entry = line.contains(": ");
        let is_nested = after_key && (is_item || (is_entry && whole.starts_with(' ')));
        let shows_yaml = first == "---"
            || opens_value(':', &['[', '{', '&'])
            || is_nested
            || (is_item && (is_entry || line.contains(['[', '{'])));
        if opens_value('=', &['[', '{']) || (after_header && line.contains('=')) {
            return Some(Format::Toml);
        } else if may_be_yaml && shows_yaml {
            return Some(Format::Yaml);
        }
        after_key = line.strip_suffix(':').is_some_and(|key| !cell::has_digit(key));
        after_header |= line.starts_with('[');
    }
    None
}

/// The value in a line whose key ends in `sign`. Any later sign is a part of that value.
fn after_sign(line: &str, sign: char) -> Option<&str> {
    let end = line.find(['=', ':', ',', ';'])?;
    line[end..].strip_prefix(sign).map(str::trim_start)
}

fn parse_toml(text: &str) -> Result<Value<'_>> {
    check_memory(0, toml_memory(text))?;
    let table = DeTable::parse(text).map_err(|error| {
        SyntaxError::of_parser(error.span().map_or(0, |span| span.start), "TOML", error.message())
    })?;
    let root = from_toml(Spanned::new(0..0, DeValue::Table(table.into_inner())));
    root.check_depth(DEEPEST).map(|()| root)
}

/// About how many bytes the parser takes for the tokens, and for the values that they open.
fn toml_memory(text: &str) -> usize {
    const TOKEN: usize = 48;
    const ITEM: usize = 56;
    const ENTRY: usize = 200;
    const LIST: usize = 240;
    const TABLE: usize = 1100;
    let (mut bytes, mut previous) = (0, TokenKind::Newline);
    for token in toml_parser::Source::new(text).lex() {
        let kind = token.kind();
        bytes += TOKEN;
        bytes += match kind {
            TokenKind::Comma => ITEM,
            TokenKind::Equals => ENTRY,
            TokenKind::LeftSquareBracket => LIST,
            TokenKind::LeftCurlyBracket | TokenKind::Dot => TABLE,
            // The line may be a table's header.
            TokenKind::Newline if previous == TokenKind::RightSquareBracket => TABLE,
            _ => 0,
        };
        if bytes > MOST_MEMORY {
            break;
        } else if !matches!(kind, TokenKind::Whitespace | TokenKind::Comment) {
            previous = kind;
        }
    }
    bytes
}

fn from_toml(value: Spanned<DeValue>) -> Value {
    let at = value.span().start;
    let data = match value.into_inner() {
        DeValue::String(text) => Data::Scalar(text),
        DeValue::Integer(number) => {
            Data::Scalar(in_decimal(number.as_str(), number.radix()).into())
        }
        DeValue::Float(number) => Data::Scalar(number.as_str().to_owned().into()),
        DeValue::Boolean(truth) => Data::Scalar(truth.to_string().into()),
        DeValue::Datetime(date) => Data::Scalar(date.to_string().into()),
        DeValue::Array(items) => Data::List(items.into_iter().map(from_toml).collect()),
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.into_iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            let entries = entries.into_iter();
            Data::Map(
                entries.map(|(key, value)| from_toml(value).with_key(key.into_inner())).collect(),
            )
        }
    };
    Value::new(at, data)
}

fn in_decimal(digits: &str, radix: u32) -> String {
    match u64::from_str_radix(digits, radix) {
        Ok(number) if radix != 10 => number.to_string(),
        _ => digits.into(),
    }
}

/// JSON, also as programs hold it: with comments, trailing commas and unquoted keys. `start` is
/// where the text stands in its file.
pub(crate) fn parse_json(text: &str, start: Place) -> Result<Value<'_>> {
    parse_json_at(text, "JSON", &|offset| start + offset)
}

fn parse_json_at<'a>(
    text: &'a str,
    format: &str,
    place: &impl Fn(usize) -> Place,
) -> Result<Value<'a>> {
    // About how many bytes the parser takes for what each mark opens.
    const MAP: usize = 330;
    let bytes_for = |mark| match mark {
        b'{' => MAP,
        b'[' => 210,
        b',' => 120,
        b':' => 100,
        _ => 0,
    };
    if text.len() > MOST_MEMORY / MAP {
        check_memory(place(0), text.bytes().map(bytes_for).sum())?;
    }
    let options = jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
    let parsed =
        jsonc_parser::parse_to_ast(text, &Default::default(), &options).map_err(|error| {
            use jsonc_parser::errors::ParseErrorKind::{UnterminatedArray, UnterminatedObject};
            let offset = match error.kind() {
                UnterminatedArray | UnterminatedObject => text.trim_end().len(),
                _ => error.range().start,
            };
            SyntaxError::of_parser(place(offset), format, &error.kind().to_string().to_lowercase())
        })?;
    let root =
        parsed.value.ok_or_else(|| SyntaxError::of_parser(place(0), format, "it has no value"))?;
    let root = from_json(root, place);
    root.check_depth(DEEPEST).map(|()| root)
}

fn from_json<'a>(value: ast::Value<'a>, place: &impl Fn(usize) -> Place) -> Value<'a> {
    let entry = |ast::ObjectProp { name, value, .. }| {
        from_json(value, place).with_key(match name {
            ast::ObjectPropName::String(key) => key.value,
            ast::ObjectPropName::Word(key) => key.value.into(),
        })
    };
    let (range, data) = match value {
        ast::Value::StringLit(text) => (text.range, Data::Scalar(text.value)),
        ast::Value::NumberLit(number) => (number.range, Data::Scalar(number.value.into())),
        ast::Value::BooleanLit(truth) => {
            (truth.range, Data::Scalar(truth.value.to_string().into()))
        }
        ast::Value::NullKeyword(null) => (null.range, Data::Scalar("".into())),
        ast::Value::Array(list) => {
            let items = list.elements.into_iter().map(|item| from_json(item, place));
            (list.range, Data::List(items.collect()))
        }
        ast::Value::Object(map) => {
            (map.range, Data::Map(map.properties.into_iter().map(entry).collect()))
        }
    };
    Value::new(place(range.start), data)
}

/// Values pasted from Python or JavaScript, such as `snakes = {17: 7}` or `[(4, 14), (9, 31)]`.
/// They are rewritten as JSON, and a run of assignments as one map.
fn parse_code<'a>(text: &str, json: &'a mut String) -> Result<Value<'a>> {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    // For each piece, where it starts in the JSON and in the text.
    let mut starts: Vec<(u32, u32)> = Vec::new();
    let (mut rest, mut depth, mut has_assignments) = (text, 0_usize, false);
    while let Some(first) = rest.chars().next() {
        let is_comment = first == '#' || rest.starts_with("//");
        let length = match first {
            '"' | '\'' => quotation_length(rest, first),
            _ if is_comment => rest.find('\n').unwrap_or(rest.len()),
            _ if rest.starts_with("/*") => rest.find("*/").map_or(rest.len(), |end| end + 2),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (at, piece) = (text.len() - rest.len(), &rest[..length]);
        rest = &rest[length..];
        let is_blank = is_comment || piece.starts_with("/*") || first.is_whitespace();
        if depth == 0 && ["\n", ";", ","].contains(&piece) {
            if has_assignments && !json.ends_with([',', ':']) {
                json.push(',');
            }
            continue;
        } else if is_blank || ["export", "const", "let", "var"].contains(&piece) {
            continue;
        } else if json.is_empty() && !["(", "[", "{"].contains(&piece) {
            has_assignments = true;
            json.push('{');
        } else if json.ends_with(is_in_word) && is_in_word(first) {
            json.push(' ');
        }
        starts.push((json.len() as u32, at as u32));
        match piece {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        match piece {
            "(" => json.push('['),
            ")" => json.push(']'),
            "=" => json.push(':'),
            ";" => json.push(','),
            "None" | "null" => json.push_str("null"),
            "True" | "False" => json.push_str(&piece.to_lowercase()),
            _ if (first.is_alphabetic() || first == '_') && !piece.contains('.') => {
                json.extend(["\"", piece, "\""]);
            }
            _ => json.push_str(piece),
        }
    }
    if has_assignments {
        json.push('}');
    }
    let place = |offset| {
        let before = starts.partition_point(|&(start, _)| start as usize <= offset);
        starts[..before].last().map_or(0, |&(_, at)| at as Place)
    };
    parse_json_at(json, "as JSON or as plain values in code", &place)
}

/// The length of the quotation that opens the text, with its marks.
fn quotation_length(text: &str, mark: char) -> usize {
    let mut is_escaped = false;
    for (at, character) in text.char_indices().skip(1) {
        if character == mark && !is_escaped {
            return at + 1;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text.len()
}

/// The YAML parser holds back all of a bracketed value that might turn out to be a key, at about
/// 100 bytes a token. This bounds the punctuation that it may take in without giving an event.
const LONGEST_LOOKAHEAD: usize = 500_000;
const MOST_ANCHORS: usize = 100_000;
/// Enough for a million records of three fields.
const MOST_YAML_VALUES: usize = 1 << 22;
const MOST_REPEATED_BYTES: usize = 16 << 20;

fn parse_yaml(text: &str) -> Result<Value<'_>> {
    let lookahead = Cell::new(0);
    let characters = text.chars().take_while(|character| {
        lookahead.set(lookahead.get() + usize::from(character.is_ascii_punctuation()));
        lookahead.get() <= LONGEST_LOOKAHEAD
    });
    // The parser gives places as rising counts of characters.
    let mut rest = text.char_indices().enumerate().peekable();
    let mut place = |count: usize| {
        while rest.next_if(|&(index, _)| index < count).is_some() {}
        rest.peek().map_or(text.len(), |&(_, (offset, _))| offset)
    };
    let mut composer = Composer { text, ..Composer::default() };
    for event in saphyr_parser::Parser::new_from_iter(characters) {
        if lookahead.replace(0) > LONGEST_LOOKAHEAD {
            let message = format!(
                "a YAML value passes the limit of {LONGEST_LOOKAHEAD} punctuation marks; open a \
                 long bracketed list on the line of its key"
            );
            return Err(SyntaxError::refusal(place(0), message));
        }
        let (event, span) = event.map_err(|error| {
            SyntaxError::of_parser(place(error.marker().index()), "YAML", error.info())
        })?;
        composer.take(event, place(span.start.index()))?;
    }
    Ok(composer.root.unwrap_or_else(|| Value::new(0, Data::Scalar("".into()))))
}

/// Builds values from the YAML parser's events, with aliases and merge keys resolved.
#[derive(Default)]
struct Composer<'a> {
    text: &'a str,
    root: Option<Value<'a>>,
    open: Vec<Open<'a>>,
    /// By the parser's number for each.
    anchors: HashMap<usize, Value<'a>>,
    /// The values so far, and the text that aliases have repeated.
    values: usize,
    repeated_bytes: usize,
}

/// A list or a map whose end is still to come.
#[derive(Default)]
struct Open<'a> {
    at: Place,
    is_map: bool,
    anchor: usize,
    children: Vec<Value<'a>>,
    /// The key that awaits its value, and whether it is the merge key.
    key: Option<(Value<'a>, bool)>,
    /// The maps that are merged into it, the strongest first.
    merged: Vec<Value<'a>>,
}

impl<'a> Composer<'a> {
    fn take(&mut self, event: Event, at: Place) -> Result<()> {
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_plain =
                    style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                let value = Value::new(at, Data::Scalar(self.scalar(&text, at, is_plain)));
                self.count(&value, false)?;
                self.add(value, anchor, is_plain && text == "<<")
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if self.open.len() == DEEPEST {
                    return Err(SyntaxError::too_deep(at));
                }
                let is_map = matches!(event, Event::MappingStart(..));
                self.open.push(Open { at, is_map, anchor, ..Open::default() });
                Ok(())
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(open) = self.open.pop() else { return Ok(()) };
                let (anchor, value) = (open.anchor, open.close());
                self.count(&value, false)?;
                self.add(value, anchor, false)
            }
            Event::Alias(anchor) => {
                let Some(original) = self.anchors.get(&anchor) else {
                    return Err(SyntaxError::refusal(at, "an alias must name a value before it"));
                };
                let value = Value { at, ..original.clone() };
                self.count(&value, true)?;
                value.check_depth(DEEPEST - self.open.len())?;
                self.add(value, 0, false)
            }
            _ => Ok(()),
        }
    }

    /// What a scalar means in YAML's core schema.
    fn scalar(&self, text: &str, at: Place, is_plain: bool) -> Cow<'a, str> {
        match text.split_at_checked(2) {
            _ if is_plain && ["~", "null", "Null", "NULL"].contains(&text) => "".into(),
            Some(("0x", digits)) if is_plain && u64::from_str_radix(digits, 16).is_ok() => {
                in_decimal(digits, 16).into()
            }
            Some(("0o", digits)) if is_plain && u64::from_str_radix(digits, 8).is_ok() => {
                in_decimal(digits, 8).into()
            }
            // Most scalars stand in the file as they are, and need no copy.
            _ => match self.text.get(at..at + text.len()) {
                Some(same) if same == text => same.into(),
                _ => text.to_owned().into(),
            },
        }
    }

    /// Holds the values to their limits. An alias counts as if it were written out.
    fn count(&mut self, value: &Value, is_repeated: bool) -> Result<()> {
        let is_key = self.open.last().is_some_and(|open| open.is_map && open.key.is_none());
        self.values += usize::from(!is_key);
        if is_repeated {
            self.repeated_bytes +=
                value.key.len() + if value.is_scalar() { value.text().len() } else { 0 };
            value.children().iter().try_for_each(|child| self.count(child, true))?;
        }
        let limit = if self.values > MOST_YAML_VALUES {
            format!("the limit of {MOST_YAML_VALUES} values is passed, counting any aliases")
        } else if self.repeated_bytes > MOST_REPEATED_BYTES {
            "aliases repeat more text than the limit of 16 MiB".into()
        } else {
            return Ok(());
        };
        Err(SyntaxError::refusal(value.at, limit))
    }

    fn add(&mut self, value: Value<'a>, anchor: usize, is_merge_key: bool) -> Result<()> {
        let at = value.at;
        let refuse = |message: &str| Err(SyntaxError::refusal(at, message));
        if anchor > MOST_ANCHORS {
            return refuse(&format!("the file has more than the limit of {MOST_ANCHORS} anchors"));
        } else if anchor > 0 {
            self.anchors.insert(anchor, value.clone());
        }
        let Some(open) = self.open.last_mut() else {
            // A file may end in `---`.
            if self.root.is_some() && !value.text().is_empty() {
                return refuse("the file holds a second YAML document; make the boards a list");
            }
            self.root.get_or_insert(value);
            return Ok(());
        };
        match open.key.take() {
            None if !open.is_map => open.children.push(value),
            None if value.is_scalar() => open.key = Some((value, is_merge_key)),
            Some((_, true)) if value.is_map() => open.merged.push(value),
            Some((_, true)) if value.is_list() && value.children().iter().all(Value::is_map) => {
                open.merged.extend_from_slice(value.children());
            }
            Some((_, true)) => return refuse("<< merges a map or a list of maps"),
            Some((Value { at, data: Data::Scalar(key), .. }, _)) => {
                open.children.push(Value { at, key, ..value });
            }
            _ => return refuse("a key must be plain text or a number"),
        }
        Ok(())
    }
}

impl<'a> Open<'a> {
    fn close(self) -> Value<'a> {
        let mut children = self.children;
        if !self.merged.is_empty() {
            let mut keys: HashSet<_> = children.iter().map(|entry| entry.key.clone()).collect();
            for map in &self.merged {
                // A key that one map repeats stays repeated, so that it is refused.
                let new = children.len();
                children.extend(
                    map.children().iter().filter(|entry| !keys.contains(&entry.key)).cloned(),
                );
                keys.extend(children[new..].iter().map(|entry| entry.key.clone()));
            }
        }
        let children = children.into();
        Value::new(self.at, if self.is_map { Data::Map(children) } else { Data::List(children) })
    }
}
