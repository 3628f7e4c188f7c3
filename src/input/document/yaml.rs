//! YAML, from the events of its parser.

use std::cell::Cell;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::tree::{Id, Shape, SyntaxError, Text, Tree};

/// The parser holds back all of a bracketed value that might turn out to be a key, at about 100
/// bytes a token. This bounds the punctuation that it may take in without giving an event.
const LONGEST_LOOKAHEAD: usize = 500_000;
const MOST_ANCHORS: usize = 100_000;

pub(super) fn parse(text: &str) -> Result<Tree, SyntaxError> {
    let lookahead = Cell::new(0);
    let characters = text.chars().take_while(|character| {
        let may_open_token = character.is_ascii_punctuation();
        lookahead.set(lookahead.get() + usize::from(may_open_token));
        lookahead.get() <= LONGEST_LOOKAHEAD
    });
    let mut offsets = Offsets { text, characters: 0, bytes: 0 };
    let mut builder = Builder::default();
    for event in Parser::new_from_iter(characters) {
        if lookahead.replace(0) > LONGEST_LOOKAHEAD {
            let message = format!(
                "a YAML value passes the limit of {LONGEST_LOOKAHEAD} punctuation marks; open a \
                 long bracketed list on the line of its key"
            );
            return Err(SyntaxError::limit(offsets.bytes, message));
        }
        match event {
            Ok((event, span)) => builder.event(event, offsets.of(span.start.index()))?,
            // The parser meets its own, higher limit while it looks ahead.
            Err(error) if error.info().contains("recursion limit") => {
                return Err(SyntaxError::too_deep(offsets.of(error.marker().index())));
            }
            Err(error) => {
                return Err(SyntaxError::syntax(
                    offsets.of(error.marker().index()),
                    "YAML",
                    error.info(),
                ));
            }
        }
    }
    Ok(builder.tree)
}

/// Turns the parser's rising counts of characters into byte offsets.
struct Offsets<'a> {
    text: &'a str,
    characters: usize,
    bytes: usize,
}

impl Offsets<'_> {
    fn of(&mut self, characters: usize) -> usize {
        let ahead = characters.saturating_sub(self.characters);
        self.bytes +=
            self.text[self.bytes..].chars().take(ahead).map(char::len_utf8).sum::<usize>();
        self.characters += ahead;
        self.bytes
    }
}

#[derive(Default)]
struct Builder {
    tree: Tree,
    open: Vec<Id>,
    /// The key that awaits its value, and its place.
    key: Option<(Text, usize)>,
    /// The value of each anchor, by the parser's number for it.
    anchors: Vec<Option<Id>>,
    has_ended: bool,
}

impl Builder {
    fn event(&mut self, event: Event, at: usize) -> Result<(), SyntaxError> {
        let (shape, text, anchor) = match &event {
            Event::Scalar(text, style, anchor, _) => {
                let is_null = *style == ScalarStyle::Plain && ["~", "null"].contains(&&**text);
                (Shape::Scalar, if is_null { "" } else { text }, *anchor)
            }
            Event::SequenceStart(anchor, _) => (Shape::List, "", *anchor),
            Event::MappingStart(anchor, _) => (Shape::Map, "", *anchor),
            Event::Alias(_) => (Shape::Scalar, "", 0),
            Event::SequenceEnd | Event::MappingEnd => {
                self.open.pop();
                return Ok(());
            }
            _ => return Ok(()),
        };
        let parent = self.open.last().copied();
        if parent.is_none() && self.tree.root().is_some() {
            // A file may end in `---`.
            let is_empty = matches!(event, Event::Scalar(..)) && text.is_empty();
            let is_harmless = is_empty && !std::mem::replace(&mut self.has_ended, true);
            let message = "the file holds a second YAML document; give each board its own file";
            return if is_harmless { Ok(()) } else { Err(SyntaxError::limit(at, message)) };
        }
        if self.key.is_none() && parent.is_some_and(|id| self.tree.get(id).shape() == Shape::Map) {
            if !matches!(event, Event::Scalar(..)) {
                return Err(SyntaxError::limit(at, "a key must be plain text or a number"));
            }
            self.key = Some((self.tree.keep(text), at));
            return self.anchor(anchor, None, at);
        }

        let (key, at) = self.key.take().unwrap_or((0..0, at));
        if let Event::Alias(anchor) = event {
            let original = self.anchors.get(anchor).copied().flatten();
            let original =
                original.ok_or_else(|| SyntaxError::limit(at, "an alias must name a value"))?;
            return self.tree.copy(parent, at, key, original).map(drop);
        }
        let id = self.tree.add(parent, at, key, shape, text)?;
        if shape != Shape::Scalar {
            self.open.push(id);
        }
        self.anchor(anchor, Some(id), at)
    }

    fn anchor(&mut self, anchor: usize, value: Option<Id>, at: usize) -> Result<(), SyntaxError> {
        if anchor > MOST_ANCHORS {
            return Err(SyntaxError::too_many(at, MOST_ANCHORS, "anchors"));
        } else if anchor > 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = value;
        }
        Ok(())
    }
}
