//! TOML, from the events of its parser.

use std::borrow::Cow;

use toml_parser::decoder::ScalarKind;
use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{Expected, ParseError, Source};

use super::tree::{Id, Result, Shape, SyntaxError, Tree};

/// The parser wants every token in memory at once, at 24 bytes each.
const MOST_TOKENS: usize = 19_000_000;
/// Past the tree's own limit, so that its message is the one shown.
const DEEPEST_RECURSION: u32 = 40;
/// How many of a table's keys are searched for one that a header opens again.
const KEYS_SEARCHED: usize = 32;

pub(super) fn parse(text: &str) -> Result<Tree> {
    let source = Source::new(text);
    let mut tokens = Vec::with_capacity(text.len().min(MOST_TOKENS) + 1);
    tokens.extend(source.lex().take(MOST_TOKENS + 1));
    if tokens.len() > MOST_TOKENS {
        return Err(SyntaxError::too_many(0, MOST_TOKENS, "TOML tokens"));
    }

    let mut tree = Tree::default();
    let root = tree.add(None, 0, "", Shape::Map, "")?;
    let mut builder = Builder { source, tree, table: root, open: Vec::new(), path: Vec::new() };
    let mut built = Ok(());
    let mut error = None;
    let mut receive = |event: Event| {
        if built.is_ok() {
            built = builder.event(event);
        }
    };
    parse_document(&tokens, &mut RecursionGuard::new(&mut receive, DEEPEST_RECURSION), &mut error);
    match (built, error.as_ref().map(syntax_error)) {
        (Err(late), Some(early)) if early.at <= late.at => Err(early),
        (Err(first), _) | (_, Some(first)) => Err(first),
        (Ok(()), None) => Ok(builder.tree),
    }
}

fn syntax_error(error: &ParseError) -> SyntaxError {
    let mut detail = error.description().to_string();
    if let Some(Expected::Literal(what) | Expected::Description(what)) =
        error.expected().and_then(<[_]>::first)
    {
        detail += &format!("; expected {what}");
    }
    let at = error.unexpected().or(error.context()).map_or(0, |span| span.start());
    SyntaxError::of_parser(at, "TOML", &detail)
}

struct Builder<'a> {
    source: Source<'a>,
    tree: Tree,
    /// The table of the last header.
    table: Id,
    /// The arrays and inline tables that are open.
    open: Vec<Id>,
    /// The parts of the dotted key that is being read.
    path: Vec<Cow<'a, str>>,
}

impl<'a> Builder<'a> {
    fn event(&mut self, event: Event) -> Result<()> {
        let at = event.span().start();
        let parent = self.open.last().copied().unwrap_or(self.table);
        match event.kind() {
            // A longer key is too deep whatever its other parts are.
            EventKind::SimpleKey if self.path.len() < DEEPEST_RECURSION as usize => {
                let key = self.decode(event)?;
                self.path.push(key);
            }
            EventKind::Scalar => {
                let text = self.decode(event)?;
                self.add(parent, at, Shape::Scalar, &text)?;
            }
            kind @ (EventKind::ArrayOpen | EventKind::InlineTableOpen) => {
                let shape = if kind == EventKind::ArrayOpen { Shape::List } else { Shape::Map };
                let id = self.add(parent, at, shape, "")?;
                self.open.push(id);
            }
            EventKind::ArrayClose | EventKind::InlineTableClose => drop(self.open.pop()),
            EventKind::StdTableClose => self.table = self.descend(0, at)?,
            EventKind::ArrayTableClose => {
                let key = self.path.pop().unwrap_or_default();
                let parent = self.descend(0, at)?;
                let list = self.reopen(parent, at, &key, Shape::List)?;
                self.table = self.tree.add(Some(list), at, "", Shape::Map, "")?;
            }
            _ => {}
        }
        Ok(())
    }

    fn decode(&self, event: Event) -> Result<Cow<'a, str>> {
        let (mut text, mut error) = (Cow::Borrowed(""), None);
        let Some(raw) = self.source.get(event) else { return Ok(text) };
        if event.kind() == EventKind::SimpleKey {
            raw.decode_key(&mut text, &mut error);
        } else if let ScalarKind::Integer(radix) = raw.decode_scalar(&mut text, &mut error)
            && radix.value() != 10
        {
            text = u64::from_str_radix(&text, radix.value())
                .map_or(raw.as_str().into(), |number| number.to_string().into());
        }
        error.as_ref().map_or(Ok(text), |error| Err(syntax_error(error)))
    }

    /// Adds a value under the key that was just read, if any.
    fn add(&mut self, parent: Id, at: usize, shape: Shape, text: &str) -> Result<Id> {
        let key = self.path.pop().unwrap_or_default();
        let parent = self.descend(parent, at)?;
        self.tree.add(Some(parent), at, &key, shape, text)
    }

    /// Follows the path from `table`. An array of tables stands for its last.
    fn descend(&mut self, mut table: Id, at: usize) -> Result<Id> {
        for key in self.path.split_off(0) {
            table = self.reopen(table, at, &key, Shape::Map)?;
            let value = self.tree.get(table);
            if value.shape() == Shape::List {
                table = value
                    .last_child()
                    .filter(|last| last.shape() == Shape::Map)
                    .ok_or_else(|| SyntaxError::syntax(at, "TOML", "an array is used as a table"))?
                    .id;
            }
        }
        Ok(table)
    }

    fn reopen(&mut self, parent: Id, at: usize, key: &str, shape: Shape) -> Result<Id> {
        let table = self.tree.get(parent);
        let known = (table.last_child().into_iter().chain(table.children().take(KEYS_SEARCHED)))
            .find(|child| child.key() == key && [shape, Shape::List].contains(&child.shape()))
            .map(|child| child.id);
        match known {
            Some(id) => Ok(id),
            None => self.tree.add(Some(parent), at, key, shape, ""),
        }
    }
}
