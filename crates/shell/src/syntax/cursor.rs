//! The parser's position, its limits, and the tokens between words.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Part, Word};

const MAX_DEPTH: usize = 48;

pub struct SyntaxError;

pub type Result<T> = std::result::Result<T, SyntaxError>;

pub struct Parser<'a> {
    pub rest: &'a str,
    pub depth: usize,
    /// Here-documents whose bodies start on the next line.
    pub awaited: Vec<HereDocument>,
}

pub struct HereDocument {
    pub delimiter: String,
    pub is_literal: bool,
    pub strips_tabs: bool,
    pub body: Rc<OnceCell<Word>>,
}

pub fn ends_word(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, depth: usize) -> Self {
        Self { rest: text, depth, awaited: Vec::new() }
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_DEPTH {
            return Err(SyntaxError);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn advance(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        self.eat(token).then_some(()).ok_or(SyntaxError)
    }

    pub fn take_while(&mut self, keeps: impl Fn(char) -> bool) -> &'a str {
        let length = self.rest.find(|character| !keeps(character)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// The next word if it is short and plain enough to be a reserved word.
    pub fn keyword(&self) -> &'a str {
        let end = self.rest.char_indices().take(9).find(|&(_, character)| ends_word(character));
        let whole = if self.rest.len() < 9 { self.rest } else { "" };
        end.and_then(|(at, _)| self.rest.get(..at)).unwrap_or(whole)
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.keyword() == keyword && self.eat(keyword)
    }

    pub fn expect_keyword(&mut self, keyword: &str) -> Result<()> {
        self.eat_keyword(keyword).then_some(()).ok_or(SyntaxError)
    }

    /// Skips spaces, line continuations and a comment.
    pub fn skip_blanks(&mut self) {
        while !self.take_while(|c| c == ' ' || c == '\t').is_empty() || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.take_while(|character| character != '\n');
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            for document in std::mem::take(&mut self.awaited) {
                self.here_document(&document);
            }
            self.skip_blanks();
        }
    }

    fn here_document(&mut self, document: &HereDocument) {
        let mut text = String::new();
        while !self.rest.is_empty() {
            if document.strips_tabs {
                self.take_while(|character| character == '\t');
            }
            // Inside a substitution, bash lets the closing bracket share the delimiter's line.
            let after = self.rest.strip_prefix(&document.delimiter);
            if let Some(after) = after.filter(|after| self.depth > 1 && after.starts_with(')')) {
                self.rest = after;
                break;
            }
            let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
            self.rest = rest;
            if line == document.delimiter {
                break;
            }
            text.push_str(line);
            text.push('\n');
        }
        // An error in a body fails only its own command, so the lines after it still count.
        let expand = || {
            Parser::new(&text, self.depth)
                .quoted_text(None)
                .unwrap_or_else(|_| vec![Part::Malformed])
        };
        let body = if document.is_literal { vec![Part::Quoted(text)] } else { expand() };
        document.body.get_or_init(|| body);
    }
}
