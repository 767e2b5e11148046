//! What an in-place edit by `sed`, `perl` or a script does to the text of its files.
//!
//! Patterns are not run. Each is read as the plain text that it spells out.

use foldhash::HashMap;
use vouchsafe_core::run::Hunk;

use crate::args::Args;
use crate::inline::Language;
use crate::inline::tokens::{Token, tokens};
use crate::programs::is_interpreter;
use crate::step::Step;
use crate::text::unescape;

const MAX_REWRITES: usize = 32;
const MAX_SCRIPT_BYTES: usize = 64 * 1024;

#[derive(Clone, Debug, PartialEq)]
pub enum Rewrite {
    Text(Hunk),
    /// Removes the lines from the first that holds one text to the next that holds the other.
    Between(String, String),
    /// Puts `new` in place of `count` lines, after the first `skipped`.
    Lines {
        skipped: usize,
        count: usize,
        new: String,
    },
}

/// `step` is a part of `command`, which holds any script that it reads from its input.
pub fn rewrites(step: &Step, command: &str) -> Vec<Rewrite> {
    let args = Args::new(step.arguments(), "-e --expression -c");
    let given: Vec<&str> = args.values("-e --expression -c").collect();
    let script = match step.program() {
        _ if !given.is_empty() => given.join("\n"),
        "sed" | "gsed" => {
            let is_script = |word: &&&str| !matches!(**word, "" | ".bak" | ".orig");
            args.operands.iter().find(is_script).copied().unwrap_or_default().to_owned()
        }
        _ => command.to_owned(),
    };
    match step.program() {
        _ if script.len() > MAX_SCRIPT_BYTES => Vec::new(),
        "sed" | "gsed" => Sed { rest: &script, is_extended: args.has("-E -r") }.commands(),
        "perl" => Sed { rest: &script, is_extended: true }.commands(),
        "node" => replacements(&script, Language::JavaScript),
        program if is_interpreter(program) => replacements(&script, Language::Python),
        _ => Vec::new(),
    }
}

struct Sed<'a> {
    rest: &'a str,
    is_extended: bool,
}

enum Address {
    Line(usize),
    Text(String),
}

impl<'a> Sed<'a> {
    fn commands(mut self) -> Vec<Rewrite> {
        std::iter::from_fn(|| self.command()).take(MAX_REWRITES).collect()
    }

    fn command(&mut self) -> Option<Rewrite> {
        use Address::{Line, Text};
        self.rest = self.rest.trim_start_matches([';', '\n', ' ', '}']);
        let first = self.address();
        let last = self.rest.strip_prefix(',').and_then(|rest| {
            self.rest = rest;
            self.address()
        });
        let (letter, rest) = self.rest.trim_start_matches([' ', '{']).split_at_checked(1)?;
        self.rest = rest;
        let text = |old, new| Rewrite::Text(Hunk { old, new });
        let lines = |skipped, count, new| Rewrite::Lines { skipped, count, new };
        Some(match (letter, first, last) {
            ("s", ..) => self.substitution()?,
            ("d", Some(Text(from)), Some(Text(to))) => Rewrite::Between(from, to),
            ("d", Some(Text(only)), None) => Rewrite::Between(only, String::new()),
            ("d", Some(Line(from)), to) => {
                let to = if let Some(Line(to)) = to { to } else { from };
                lines(
                    from.saturating_sub(1),
                    to.saturating_sub(from).saturating_add(1),
                    String::new(),
                )
            }
            ("d", Some(Text(from)), Some(Line(_))) => text(from, String::new()),
            ("i", Some(Text(old)), _) => text(old.clone(), self.text() + "\n" + &old),
            ("a", Some(Text(old)), _) => text(old.clone(), old + "\n" + &self.text()),
            ("c", Some(Text(old)), _) => text(old, self.text()),
            ("i", Some(Line(at)), _) => lines(at.saturating_sub(1), 0, self.text()),
            ("a", Some(Line(at)), _) => lines(at, 0, self.text()),
            ("c", Some(Line(at)), _) => lines(at.saturating_sub(1), 1, self.text()),
            _ => return None,
        })
    }

    fn address(&mut self) -> Option<Address> {
        if let Some(rest) = self.rest.strip_prefix('/') {
            self.rest = rest;
            return Some(Address::Text(spelt(self.until('/')?, self.is_extended).0));
        }
        let number = self.rest.trim_start_matches('+');
        let (digits, rest) = number.split_at(number.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        digits.parse().ok().map(Address::Line)
    }

    fn until(&mut self, delimiter: char) -> Option<&'a str> {
        let mut is_escaped = false;
        let end = self.rest.find(|character| {
            let ends = !is_escaped && character == delimiter;
            is_escaped = !is_escaped && character == '\\';
            ends
        })?;
        let (piece, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix(delimiter)?;
        Some(piece)
    }

    fn substitution(&mut self) -> Option<Rewrite> {
        let delimiter = self.rest.chars().next()?;
        self.rest = self.rest.strip_prefix(delimiter)?;
        let (pattern, template) = (self.until(delimiter)?, self.until(delimiter)?);
        self.rest = self.rest.trim_start_matches(char::is_alphanumeric);
        Some(substituted(pattern, template, self.is_extended))
    }

    fn text(&mut self) -> String {
        let rest = self.rest.trim_start_matches([' ', '\\', '\n']);
        let (line, rest) = rest.split_once('\n').unwrap_or((rest, ""));
        self.rest = rest;
        unescape(line)
    }
}

/// The text that a pattern spells out, and that of each of its groups.
fn spelt(pattern: &str, is_extended: bool) -> (String, Vec<String>) {
    let (mut text, mut groups, mut start) = (String::new(), Vec::new(), 0);
    let mut characters = pattern.chars().peekable();
    while let Some(first) = characters.next() {
        let escaped = if first == '\\' { characters.next() } else { None };
        let is_repeated = characters.next_if(|&next| next == '*' || (next == '+' && is_extended));
        match (escaped.unwrap_or(first), escaped.is_some()) {
            ('(', is_escaped) if is_escaped != is_extended => start = text.len(),
            (')', is_escaped) if is_escaped != is_extended => {
                groups.push(text.get(start..).unwrap_or_default().to_owned());
                start = text.len();
            }
            _ if is_repeated.is_some() => drop(characters.next_if_eq(&'?')),
            ('n', true) => text.push('\n'),
            ('t', true) => text.push('\t'),
            ('s', true) => text.push(' '),
            ('b', true) | ('^' | '$', false) => {}
            (other, _) => text.push(other),
        }
    }
    (text, groups)
}

fn substituted(pattern: &str, template: &str, is_extended: bool) -> Rewrite {
    let (old, groups) = spelt(pattern, is_extended);
    let mut new = String::new();
    let mut characters = template.chars().peekable();
    while let Some(first) = characters.next().filter(|_| new.len() < MAX_SCRIPT_BYTES) {
        let group = characters.next_if(|next| matches!(first, '\\' | '$') && next.is_ascii_digit());
        match (first, group.and_then(|digit| digit.to_digit(10))) {
            (_, Some(0)) | ('&', _) => new.push_str(&old),
            (_, Some(number)) => new.extend(groups.get(number as usize - 1).map(String::as_str)),
            ('\\', _) => new.extend(characters.next().map(|next| match next {
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            _ => new.push(first),
        }
    }
    Rewrite::Text(Hunk { old, new })
}

/// The calls of `replace` and `sub` whose texts are given, or held in variables.
fn replacements(code: &str, language: Language) -> Vec<Rewrite> {
    use Token::{Mark, Name, Text};
    let mut tokens = tokens(code, language);
    tokens.retain(|token| *token != Mark('\n'));
    let (mut variables, mut found) = (HashMap::<&str, &str>::default(), Vec::new());
    let mut rest = tokens.as_slice();
    while found.len() < MAX_REWRITES && !rest.is_empty() {
        let value = |token: &Token| match token {
            Text(text) => Some(text.clone()),
            Name(name) => variables.get(name).map(|text| (*text).to_owned()),
            Mark(_) => None,
        };
        match rest {
            [Name(name), Mark('='), Text(text), ..] => drop(variables.insert(name, text)),
            [
                Name(call @ ("replace" | "replaceAll" | "sub")),
                Mark('('),
                old,
                Mark(','),
                new,
                ..,
            ] => {
                found.extend(value(old).zip(value(new)).map(|(old, new)| match *call {
                    "sub" => substituted(&old, &new, true),
                    _ => Rewrite::Text(Hunk { old, new }),
                }));
            }
            _ => {}
        }
        rest.split_off_first();
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Site, classify};

    fn of(command: &str) -> Vec<Rewrite> {
        rewrites(&classify(command, "/p", &Site::new("/p"))[0], command)
    }

    #[test]
    fn edits_are_read_as_the_text_that_they_spell() {
        let text = |old: &str, new: &str| Rewrite::Text(Hunk { old: old.into(), new: new.into() });
        assert_eq!(of(r"sed -i 's/^\(def a\)(/@b\n\1(/' f"), [text("def a(", "@b\ndef a(")]);
        assert_eq!(of(r"perl -pi -e 's|f\((5)\)|g($1)|g' f"), [text("f(5)", "g(5)")]);
        assert_eq!(of("python3 - <<E\na = 'x'\ns.replace(a, 'y')\nE"), [text("x", "y")]);
        assert_eq!(
            of("sed -i '' '/a/,/b/d; 3,4d' f"),
            [
                Rewrite::Between("a".into(), "b".into()),
                Rewrite::Lines { skipped: 2, count: 2, new: String::new() }
            ]
        );
    }
}
