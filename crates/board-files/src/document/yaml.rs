//! YAML, from the events of its parser.

use std::cell::Cell;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::tree::{Id, Result, Shape, SyntaxError, Tree};

/// The parser holds back all of a bracketed value that might turn out to be a key, at about 100
/// bytes a token. This bounds the punctuation that it may take in without giving an event.
const LONGEST_LOOKAHEAD: usize = 500_000;
const MOST_ANCHORS: usize = 100_000;

pub(super) fn parse(text: &str) -> Result<Tree> {
    let lookahead = Cell::new(0);
    let characters = text.chars().take_while(|character| {
        let may_open_token = character.is_ascii_punctuation();
        lookahead.set(lookahead.get() + usize::from(may_open_token));
        lookahead.get() <= LONGEST_LOOKAHEAD
    });
    // The parser gives places as rising counts of characters.
    let mut rest = text.char_indices().enumerate().peekable();
    let mut offset_of = |count: usize| {
        while rest.next_if(|&(index, _)| index < count).is_some() {}
        rest.peek().map_or(text.len(), |&(_, (offset, _))| offset)
    };
    let mut builder = Builder::default();
    for event in Parser::new_from_iter(characters) {
        if lookahead.replace(0) > LONGEST_LOOKAHEAD {
            let message = format!(
                "a YAML value passes the limit of {LONGEST_LOOKAHEAD} punctuation marks; open a \
                 long bracketed list on the line of its key"
            );
            return Err(SyntaxError::limit(offset_of(0), message));
        }
        match event {
            Ok((event, span)) => builder.event(event, offset_of(span.start.index()))?,
            Err(error) => {
                let at = offset_of(error.marker().index());
                return Err(SyntaxError::of_parser(at, "YAML", error.info()));
            }
        }
    }
    Ok(builder.tree)
}

#[derive(Default)]
struct Builder {
    tree: Tree,
    open: Vec<Id>,
    /// The key that awaits its value, and its place.
    key: Option<(String, usize)>,
    /// The value of each anchor, by the parser's number for it.
    anchors: Vec<Option<Id>>,
    has_ended: bool,
}

impl Builder {
    fn event(&mut self, event: Event, at: usize) -> Result<()> {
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
            let message = "the file holds a second YAML document; make the boards a list";
            return if is_harmless { Ok(()) } else { Err(SyntaxError::limit(at, message)) };
        }
        if self.key.is_none() && parent.is_some_and(|id| self.tree.get(id).shape() == Shape::Map) {
            if !matches!(event, Event::Scalar(..)) {
                return Err(SyntaxError::limit(at, "a key must be plain text or a number"));
            }
            self.key = Some((text.into(), at));
            return self.anchor(anchor, None, at);
        }

        let (key, at) = self.key.take().unwrap_or((String::new(), at));
        if let Event::Alias(anchor) = event {
            let original = self.anchors.get(anchor).copied().flatten();
            let original =
                original.ok_or_else(|| SyntaxError::limit(at, "an alias must name a value"))?;
            return self.tree.alias(parent, at, &key, original);
        }
        let id = self.tree.add(parent, at, &key, shape, text)?;
        if shape != Shape::Scalar {
            self.open.push(id);
        }
        self.anchor(anchor, Some(id), at)
    }

    fn anchor(&mut self, anchor: usize, value: Option<Id>, at: usize) -> Result<()> {
        if anchor > MOST_ANCHORS {
            return Err(SyntaxError::too_many(at, MOST_ANCHORS, "anchors"));
        } else if anchor > 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = value;
        }
        Ok(())
    }
}
