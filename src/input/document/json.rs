//! JSON, also as programs hold it: with comments, trailing commas and unquoted keys.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::tree::{Flaw, Id, Shape, Text, Tree};

pub(super) fn parse(text: &str) -> Result<Tree, Flaw> {
    let scanner = Scanner::new(text, &ScannerOptions::default());
    let mut parser = Parser { scanner, tree: Tree::default() };
    let first = parser.token()?;
    parser.value(first, None, Text::default())?;
    match parser.token()? {
        None => Ok(parser.tree),
        Some(_) => Err(parser.expected("the end of the file; put all the jumps in one list")),
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    tree: Tree,
}

impl<'a> Parser<'a> {
    fn token(&mut self) -> Result<Option<Token<'a>>, Flaw> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => {
                    return Err(Flaw::syntax(
                        error.range().start,
                        "JSON",
                        &error.kind().to_string(),
                    ));
                }
            }
        }
    }

    fn expected(&self, what: &str) -> Flaw {
        let at = self.scanner.token_start().min(self.scanner.file_text().trim_end().len());
        Flaw::syntax(at, "JSON", &format!("expected {what}"))
    }

    fn value(&mut self, token: Option<Token>, parent: Option<Id>, key: Text) -> Result<(), Flaw> {
        let (shape, text) = match &token {
            Some(Token::OpenBracket) => (Shape::List, ""),
            Some(Token::OpenBrace) => (Shape::Map, ""),
            Some(Token::Null) => (Shape::Scalar, ""),
            token => (Shape::Scalar, scalar(token).ok_or_else(|| self.expected("a value"))?),
        };
        let id = self.tree.add(parent, self.scanner.token_start(), key, shape, text)?;
        match shape {
            Shape::Scalar => Ok(()),
            Shape::List => self.members(id, Token::CloseBracket),
            Shape::Map => self.members(id, Token::CloseBrace),
        }
    }

    fn members(&mut self, parent: Id, close: Token) -> Result<(), Flaw> {
        loop {
            let mut token = self.token()?;
            if token.as_ref() == Some(&close) {
                return Ok(());
            }
            let mut key = Text::default();
            if close == Token::CloseBrace {
                let name = scalar(&token).ok_or_else(|| self.expected("a key"))?;
                key = self.tree.keep(name);
                if self.token()? != Some(Token::Colon) {
                    return Err(self.expected("a colon"));
                }
                token = self.token()?;
            }
            self.value(token, Some(parent), key)?;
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
