//! JSON, also as programs hold it: with comments, trailing commas and unquoted keys.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::tree::{Id, Result, Shape, SyntaxError, Tree};

/// `start` is where the text stands in its file.
pub(super) fn parse(text: &str, start: usize) -> Result<Tree> {
    let mut parser = Parser { start, ..Parser::new(text, "JSON") };
    let first = parser.token()?;
    parser.one_value(first)
}

/// Also reads a map that lacks its braces and commas, as a run of assignments does.
pub(super) fn parse_assignments(text: &str) -> Result<Tree> {
    let mut parser = Parser::new(text, "as JSON or as plain values in code");
    let mut token = parser.token()?;
    if scalar(&token).is_none() {
        return parser.one_value(token);
    }
    let root = parser.tree.add(None, 0, "", Shape::Map, "")?;
    while token.is_some() {
        if token != Some(Token::Comma) {
            parser.entry(token, root)?;
        }
        token = parser.token()?;
    }
    Ok(parser.tree)
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    format: &'static str,
    tree: Tree,
    start: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, format: &'static str) -> Self {
        let options = ScannerOptions { allow_non_finite_numbers: true, ..Default::default() };
        Self { scanner: Scanner::new(text, &options), format, tree: Tree::default(), start: 0 }
    }

    fn one_value(mut self, first: Option<Token>) -> Result<Tree> {
        self.value(first, None, "")?;
        match self.token()? {
            None => Ok(self.tree),
            Some(_) => Err(self
                .expected("no more; put several boards or jumps in a list, or one on each line")),
        }
    }

    fn token(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => {
                    let detail = error.kind().to_string().to_lowercase();
                    return Err(SyntaxError::syntax(
                        self.start + error.range().start,
                        self.format,
                        &detail,
                    ));
                }
            }
        }
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let at = self.scanner.token_start().min(self.scanner.file_text().trim_end().len());
        SyntaxError::syntax(self.start + at, self.format, &format!("expected {what}"))
    }

    fn value(&mut self, token: Option<Token>, parent: Option<Id>, key: &str) -> Result<()> {
        let (shape, text) = match &token {
            Some(Token::OpenBracket) => (Shape::List, ""),
            Some(Token::OpenBrace) => (Shape::Map, ""),
            Some(Token::Null) => (Shape::Scalar, ""),
            token => (Shape::Scalar, scalar(token).ok_or_else(|| self.expected("a value"))?),
        };
        let id =
            self.tree.add(parent, self.start + self.scanner.token_start(), key, shape, text)?;
        match shape {
            Shape::Scalar => Ok(()),
            Shape::List => self.members(id, Token::CloseBracket),
            Shape::Map => self.members(id, Token::CloseBrace),
        }
    }

    fn entry(&mut self, key: Option<Token>, parent: Id) -> Result<()> {
        let name = scalar(&key).ok_or_else(|| self.expected("a key"))?;
        if self.token()? != Some(Token::Colon) {
            return Err(self.expected("a colon"));
        }
        let token = self.token()?;
        self.value(token, Some(parent), name)
    }

    fn members(&mut self, parent: Id, close: Token) -> Result<()> {
        loop {
            match self.token()? {
                Some(token) if token == close => return Ok(()),
                token if close == Token::CloseBrace => self.entry(token, parent)?,
                token => self.value(token, Some(parent), "")?,
            }
            match self.token()? {
                Some(Token::Comma) => {}
                Some(token) if token == close => return Ok(()),
                _ => return Err(self.expected(&format!("a comma or {}", close.as_str()))),
            }
        }
    }
}

fn scalar<'a>(token: &'a Option<Token>) -> Option<&'a str> {
    match token.as_ref()? {
        Token::String(text) => Some(text),
        Token::Word(text) | Token::Number(text) => Some(text),
        token @ Token::Boolean(_) => Some(token.as_str()),
        _ => None,
    }
}
