//! Inline code in Python, JavaScript, Ruby, Perl and PHP.
//!
//! It follows strings through variables and path helpers to the calls that touch files, run
//! commands or use the network. What it does not recognise has no effect.

mod calls;
pub mod tokens;

use foldhash::HashMap;

use crate::invocation::Invocation;
use crate::text::{derived, unknown};
use tokens::Token::{self, Mark, Name, Text};

const MAX_DEPTH: usize = 32;
/// Longer text is no path or command, so only where it came from is kept.
const MAX_VALUE_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Other,
}

pub fn scan(invocation: &mut Invocation, code: &str, language: Language) {
    let tokens = tokens::tokens(code, language);
    let mut scanner = Scanner {
        invocation,
        language,
        rest: &tokens,
        variables: HashMap::default(),
        depth: 0,
        has_socket: false,
    };
    while !scanner.rest.is_empty() {
        scanner.statement();
    }
}

struct Scanner<'a, 'b> {
    invocation: &'a mut Invocation<'b>,
    language: Language,
    rest: &'a [Token<'a>],
    variables: HashMap<&'a str, Value>,
    depth: usize,
    has_socket: bool,
}

/// A string, or a list of them.
type Value = Vec<String>;

/// A call such as `owner.name(arguments)`.
struct Call<'a> {
    owner: &'a str,
    /// The value that it is called on, where there is one.
    receiver: Option<String>,
    name: &'a str,
    arguments: Vec<Value>,
}

impl<'a> Scanner<'a, '_> {
    fn statement(&mut self) {
        let assigned = match self.rest {
            [Name(name), Mark('='), rest @ ..] if rest.first() != Some(&Mark('=')) => {
                Some((name, rest))
            }
            [Name("for"), Name(name), Name("in"), rest @ ..] => Some((name, rest)),
            _ => None,
        };
        let Some((name, rest)) = assigned else { return drop(self.expression()) };
        self.rest = rest;
        let value = self.expression();
        self.variables.insert(name, value);
    }

    fn eat(&mut self, mark: char) -> bool {
        let is_next = self.rest.first() == Some(&Mark(mark));
        if is_next {
            self.rest.split_off_first();
        }
        is_next
    }

    /// Always takes at least one token.
    fn expression(&mut self) -> Value {
        let mut value = self.term();
        while let [Mark(operator @ ('+' | '/')), rest @ ..] = self.rest {
            self.rest = rest;
            let joint = if *operator == '/' { "/" } else { "" };
            value = vec![bounded([value.concat(), self.term().concat()].join(joint))];
        }
        value
    }

    fn term(&mut self) -> Value {
        let Some(first) = self.rest.split_off_first() else { return Value::new() };
        let (mut owner, mut name) = ("", "");
        let mut value = match first {
            Text(text) => Some(vec![bounded(text.clone())]),
            Mark('[') => Some(self.items(']').concat()),
            Mark('(') => Some(self.items(')').concat()),
            Mark('{') => Some(vec![derived(self.items('}').iter().flatten().map(String::as_str))]),
            Mark(_) => return vec![unknown()],
            Name(first) => {
                name = first;
                self.variables.get(first).cloned()
            }
        };
        loop {
            let arguments = match self.rest {
                [Mark('.'), Name(member), rest @ ..]
                | [Mark(':'), Mark(':'), Name(member), rest @ ..]
                | [Mark('-'), Mark('>'), Name(member), rest @ ..] => {
                    (owner, name, self.rest) = (name, member, rest);
                    continue;
                }
                [Mark('(' | '['), ..] if !name.is_empty() => {
                    let closer = if self.eat('(') {
                        ')'
                    } else {
                        self.eat('[');
                        ']'
                    };
                    self.items(closer)
                }
                // Ruby and Perl need no brackets.
                [Text(_), ..] if self.language == Language::Other && !name.is_empty() => {
                    vec![self.term()]
                }
                _ => {
                    return value
                        .filter(|_| name != "HOME")
                        .unwrap_or_else(|| vec![self.property(name)]);
                }
            };
            let receiver = value.map(|value| value.join("\n"));
            // As in `require('fs').rmSync(…)`, where the result is known by the module's name.
            value = (name != "require" && name != "__import__")
                .then(|| vec![bounded(self.call(&Call { owner, receiver, name, arguments }))]);
            (owner, name) = ("", if value.is_some() { "" } else { "fs" });
        }
    }

    fn items(&mut self, closer: char) -> Vec<Value> {
        let mut items = Vec::new();
        if self.depth == MAX_DEPTH {
            return items;
        }
        self.depth += 1;
        let mut starts_item = true;
        while !self.rest.is_empty() && !self.eat(closer) {
            if self.eat(',') || self.eat('\n') || self.eat(';') || self.eat(':') {
                starts_item = true;
            } else if let [Name(name), Mark('='), rest @ ..] = self.rest {
                // A keyword argument, or an assignment in a block.
                self.rest = rest;
                let value = self.expression();
                if closer == '}' {
                    self.variables.insert(name, value.clone());
                }
                items.push(value);
            } else {
                let value = self.expression();
                if std::mem::take(&mut starts_item) || value.iter().any(|text| *text != unknown()) {
                    items.push(value);
                }
            }
        }
        self.depth -= 1;
        items
    }
}

fn bounded(text: String) -> String {
    if text.len() > MAX_VALUE_BYTES { derived([text.as_str()]) } else { text }
}
