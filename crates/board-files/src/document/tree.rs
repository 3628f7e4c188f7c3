//! The values of a TOML, JSON or YAML file, with their places.
//!
//! The parsers' own trees lose places or repeated keys, and take gigabytes for a file within the
//! size limit. This one is flat, and refuses to grow past its limits.

use std::ops::Range;

use crate::words;

const DEEPEST: u8 = 32;
/// Enough for a million records of three fields.
const MOST_VALUES: usize = 1 << 22;
const MOST_REPEATED: usize = 1 << 20;

pub(crate) type Result<T> = std::result::Result<T, SyntaxError>;

/// Why a file is no well-formed document.
pub(crate) struct SyntaxError {
    pub at: usize,
    pub message: String,
    /// Whether another format could do no better.
    pub is_final: bool,
}

impl SyntaxError {
    pub(super) fn syntax(at: usize, format: &str, detail: &str) -> Self {
        Self { at, message: format!("this is not valid {format}: {detail}"), is_final: false }
    }

    /// A parser may meet its own, higher limit on nesting before the tree does.
    pub(super) fn of_parser(at: usize, format: &str, detail: &str) -> Self {
        if detail.contains("recursion") {
            Self::too_deep(at)
        } else {
            Self::syntax(at, format, detail)
        }
    }

    pub(super) fn limit(at: usize, message: impl Into<String>) -> Self {
        Self { at, message: message.into(), is_final: true }
    }

    pub(super) fn too_many(at: usize, most: usize, what: &str) -> Self {
        Self::limit(at, format!("the file has more than the limit of {most} {what}"))
    }

    fn too_deep(at: usize) -> Self {
        Self::limit(at, format!("values are nested deeper than the limit of {DEEPEST}"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Scalar,
    List,
    Map,
}

/// A value's index. The root is 0, and is nobody's child, so 0 also stands for no child.
pub(super) type Id = u32;
/// A stretch of the tree's texts.
type Text = Range<u32>;

#[derive(Clone)]
struct Node {
    at: u32,
    key: Text,
    text: Text,
    first: Id,
    last: Id,
    next: Id,
    shape: Shape,
    depth: u8,
}

#[derive(Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    texts: String,
    /// The bytes of text that aliases have repeated.
    repeated: usize,
}

impl Tree {
    fn keep(&mut self, text: &str) -> Text {
        let start = self.texts.len() as u32;
        self.texts.push_str(text);
        start..self.texts.len() as u32
    }

    /// Adds a value as the last child of `parent`, or as the root.
    pub(super) fn add(
        &mut self,
        parent: Option<Id>,
        at: usize,
        key: &str,
        shape: Shape,
        text: &str,
    ) -> Result<Id> {
        let id = self.nodes.len() as Id;
        let above = parent.map_or(0, |parent| self.nodes[parent as usize].depth);
        let depth = above + u8::from(shape != Shape::Scalar);
        if depth > DEEPEST {
            return Err(SyntaxError::too_deep(at));
        } else if self.nodes.len() == MOST_VALUES {
            let message =
                format!("the limit of {MOST_VALUES} values is passed, counting any aliases");
            return Err(SyntaxError::limit(at, message));
        }
        if let Some(parent) = parent {
            match std::mem::replace(&mut self.nodes[parent as usize].last, id) {
                0 => self.nodes[parent as usize].first = id,
                sibling => self.nodes[sibling as usize].next = id,
            }
        }
        let (at, key, text) = (at as u32, self.keep(key), self.keep(text));
        self.nodes.push(Node { at, key, text, first: 0, last: 0, next: 0, shape, depth });
        Ok(id)
    }

    /// Adds a copy of a value, which counts against the limits as if it were written out.
    pub(super) fn alias(&mut self, parent: Option<Id>, at: usize, key: &str, of: Id) -> Result<()> {
        let Node { text, shape, first: mut child, .. } = self.nodes[of as usize].clone();
        self.repeated += key.len() + text.len();
        if self.repeated > MOST_REPEATED {
            return Err(SyntaxError::limit(at, "aliases repeat more text than the limit of 1 MiB"));
        }
        let id = self.add(parent, at, key, shape, "")?;
        self.nodes[id as usize].text = text;
        while child != 0 {
            let key = self.get(child).key().to_owned();
            self.alias(Some(id), at, &key, child)?;
            child = self.nodes[child as usize].next;
        }
        Ok(())
    }

    pub(super) fn get(&self, id: Id) -> Value<'_> {
        Value { tree: self, id }
    }

    pub(super) fn root(&self) -> Option<Value<'_>> {
        (!self.nodes.is_empty()).then(|| self.get(0))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    tree: &'a Tree,
    pub id: Id,
}

impl<'a> Value<'a> {
    fn node(self) -> &'a Node {
        &self.tree.nodes[self.id as usize]
    }

    fn resolve(self, text: &Text) -> &'a str {
        &self.tree.texts[text.start as usize..text.end as usize]
    }

    fn link(self, id: Id) -> Option<Self> {
        (id != 0).then_some(Self { id, ..self })
    }

    pub fn at(self) -> usize {
        self.node().at as usize
    }

    pub fn shape(self) -> Shape {
        self.node().shape
    }

    pub fn is_scalar(self) -> bool {
        self.shape() == Shape::Scalar
    }

    pub fn is_number(self) -> bool {
        words::is_number(self.text())
    }

    /// Empty unless the value is in a map.
    pub fn key(self) -> &'a str {
        self.resolve(&self.node().key)
    }

    /// A scalar's text, empty for null; a stand-in for anything else.
    pub fn text(self) -> &'a str {
        match self.shape() {
            Shape::Scalar => self.resolve(&self.node().text),
            Shape::List => "a list",
            Shape::Map => "a map",
        }
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.link(self.node().first), |child| child.link(child.node().next))
    }

    pub fn only_child(self) -> Option<Self> {
        self.last_child().filter(|last| last.id == self.node().first)
    }

    pub fn last_child(self) -> Option<Self> {
        self.link(self.node().last)
    }
}
