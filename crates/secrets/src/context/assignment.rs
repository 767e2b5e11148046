//! A value that is given to a name, in code, settings, a header or a command line.

use std::ops::Range;

use super::connector::{self, Bond};
use super::literal::{LONGEST_PASSWORD, LONGEST_VALUE, literal, punctuated_word};
use super::names::{self, Role};
use super::values;
use crate::detector::{Grade, Secret};
use crate::text::{Text, is_among, is_quote};

const LONGEST_NAME: usize = 80;

pub struct Assigned {
    name: Range<usize>,
    role: Role,
    bond: Bond,
    /// Without its quotation marks.
    pub value: Range<usize>,
    /// It is quoted, or has punctuation that no expression would.
    is_literal: bool,
}

/// The assignment to the name that goes on at `at`, if that is a secret's name.
pub fn after(text: &[u8], at: usize) -> Option<Assigned> {
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let end = text.skip(at, 24, is_in_name);
    let start = || text.skip_back(at, LONGEST_NAME, |b| is_in_name(b) || b == b'-' || b == b'.');
    if let Some(line) = line_of_env_file(text, start, end) {
        return Some(line);
    }
    let (opening, bond) = connector::value_start(text, start, end)?;
    let name = start()..end;
    // A test's result, and one field of an id such as `arn:aws:secretsmanager:…:secret:name`.
    if text.byte(end) == b':'
        && (text.part(name.clone()) == b"PASS" || text.byte_before(name.start) == b':')
    {
        return None;
    }
    // In prose the name goes on past a space: "API key", "page token".
    let is_phrase =
        text.byte_before(name.start) == b' ' && is_among("key token", text.part(name.clone()));
    let first_word = || text.skip_back(name.start - 1, 16, |byte| byte.is_ascii_alphabetic());
    let role = names::role(text.part(if is_phrase { first_word() } else { name.start }..end))?;

    // Minified code has no space before a name.
    let stands_apart = !text.byte_before(name.start).is_ascii_punctuation();
    let whole_word = punctuated_word(text, opening).filter(|_| stands_apart);
    let is_literal = whole_word.is_some() || is_quote(text.byte(opening));
    let value = whole_word.unwrap_or_else(|| value_at(text, opening, role));
    Some(Assigned { name, role, bond, value, is_literal })
}

/// `NAME=value` alone on its line, where no punctuation ends the value.
fn line_of_env_file(text: &[u8], start: impl Fn() -> usize, end: usize) -> Option<Assigned> {
    let name = (text.byte(end) == b'=').then(|| start()..end)?;
    let value =
        end + 1..text.skip(end + 1, LONGEST_PASSWORD, |byte| byte > b' ' && !is_quote(byte));
    let before = text.part(0..name.start);
    let before = before.strip_suffix(b"export ").unwrap_or(before);
    let is_alone = matches!(before.last(), None | Some(b'\n'))
        && matches!(text.byte(value.end), 0 | b'\r' | b'\n');
    let is_setting = !text.part(name.clone()).iter().any(u8::is_ascii_lowercase);
    (is_alone && is_setting && !value.is_empty() && !text.from(value.start).starts_with(b"${"))
        .then_some(())?;
    let role = names::role(text.part(name.clone()))?;
    Some(Assigned { name, role, bond: Bond::Tight, value, is_literal: true })
}

fn value_at(text: &[u8], opening: usize, role: Role) -> Range<usize> {
    if role == Role::Cookie && !is_quote(text.byte(opening)) {
        return opening..text.skip(opening, LONGEST_VALUE, |byte| !is_quote(byte) && byte >= b' ');
    }
    let value = literal(text, opening);
    // Spring's `${NAME:default}`.
    let colon = text
        .skip(value.start + 2, 80, |byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
    if text.from(value.start).starts_with(b"${") && text.byte(colon) == b':' {
        let default = text.skip(colon + 1, 1, |byte| byte == b'-');
        return default..text.skip(default, LONGEST_VALUE, |byte| byte > b' ' && byte != b'}');
    }
    let scheme_end = text.skip(value.start, 8, |byte| byte.is_ascii_alphabetic());
    let has_scheme = text.byte(scheme_end) == b' '
        && is_among("bearer basic token bot apikey key", text.part(value.start..scheme_end));
    if has_scheme { literal(text, scheme_end + 1) } else { value }
}

impl Assigned {
    pub fn judge(self, text: &[u8], least: Grade) -> Option<Secret> {
        let (name, value, next) =
            (text.part(self.name), text.part(self.value.clone()), text.from(self.value.end));
        if !self.is_literal && values::is_code(value, next.byte(0), self.bond == Bond::Tight) {
            return None;
        }
        let least = if self.bond == Bond::Loose { Grade::Likely } else { least };
        let (kind, grade) = values::judge(name, self.role, value, least)?;
        // An example trails off in dots.
        let grade = if next.starts_with(b"..") { Grade::Possible } else { grade };
        Some(Secret::at(text, self.value, kind, grade).labelled(name))
    }
}

/// Judges the whole of `value`, which is known to belong to `name`.
pub fn judge_value(name: &[u8], value: &[u8]) -> Option<Secret> {
    let (kind, grade) = values::judge(name, names::role(name)?, value, Grade::Possible)?;
    // With no name beside it, a short secret would be hidden by nothing else.
    (grade > Grade::Possible || values::is_password(value))
        .then(|| Secret::at(value, 0..value.len(), kind, grade.max(Grade::Likely)).labelled(name))
}
