//! Script code as names, strings and punctuation, which is enough to tell calls from data.

use super::Language;
use crate::text::{UNKNOWN, unescape};

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Text(String),
    Mark(char),
}

pub fn tokens(code: &str, language: Language) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = code;
    let comment = if language == Language::JavaScript { "//" } else { "#" };
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    while let Some(first) = rest.chars().next() {
        if rest.starts_with(comment) {
            rest = rest.trim_start_matches(|character| character != '\n');
        } else if is_in_name(first) {
            let (name, after) = rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()));
            tokens.push(Token::Name(name));
            rest = after;
        } else if matches!(first, '"' | '\'' | '`') {
            let prefix =
                tokens.pop_if(|last| matches!(last, Token::Name("f" | "r" | "b" | "rb" | "rf")));
            let (text, after) = string(rest, first, language);
            if first == '`' && language == Language::Other {
                tokens.extend([
                    Token::Name("system"),
                    Token::Mark('('),
                    Token::Text(text),
                    Token::Mark(')'),
                ]);
            } else {
                let interpolates = first == '`' || matches!(prefix, Some(Token::Name("f" | "rf")));
                tokens.push(Token::Text(if interpolates { without_holes(&text) } else { text }));
            }
            rest = after;
        } else {
            if first == '\n' || !first.is_whitespace() {
                tokens.push(Token::Mark(first));
            }
            rest = rest.split_at(first.len_utf8()).1;
        }
    }
    tokens
}

fn string(code: &str, quote: char, language: Language) -> (String, &str) {
    let triple = String::from_iter([quote; 3]);
    if let Some(inside) = code.strip_prefix(&triple).filter(|_| language == Language::Python) {
        let (text, after) = inside.split_once(&triple).unwrap_or((inside, ""));
        return (text.to_owned(), after);
    }
    let inside = code.split_at(1).1;
    let mut is_escaped = false;
    // A quote that its line does not close is more likely part of a regular expression.
    let end = inside.find(|character| {
        let ends = !is_escaped && (character == quote || (character == '\n' && quote != '`'));
        is_escaped = !is_escaped && character == '\\';
        ends
    });
    let (text, after) = inside.split_at(end.unwrap_or(inside.len()));
    (unescape(text), after.strip_prefix(quote).unwrap_or(after))
}

fn without_holes(text: &str) -> String {
    let mut pieces = text.split('{');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.truncate(plain.trim_end_matches('$').len());
        plain.push(UNKNOWN);
        plain.push_str(piece.split_once('}').map_or(piece, |(_, after)| after));
    }
    plain
}
