//! Finds the line of a part of a rule. The parsers keep no positions for values that they accept.

use vouchsafe_core::policy::OwnRule;

use crate::error::Error;
use crate::syntax::line_at;

pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// Points at the last of `trail` that stands, each after the one before, in the rule's table.
    pub fn in_rule(&self, error: Error, rule: &OwnRule, trail: &[&str]) -> Error {
        let name = name_of(&rule.definition.id);
        let start = self.places(name, 0).find(|&at| self.opens_table(at + name.len()));
        let (mut found, mut from) = (start.unwrap_or(0), start.map_or(0, |at| at + name.len()));
        for part in trail.iter().filter(|part| !part.is_empty()) {
            if let Some(at) = self.places(part, from).next() {
                (found, from) = (at, at + part.len());
            }
        }
        error.at(&self.name, &self.text, line_at(&self.text, found))
    }

    pub fn at_mention(&self, error: Error, id: &str) -> Error {
        let found = self.places(id, 0).chain(self.places(name_of(id), 0)).next();
        error.at(&self.name, &self.text, line_at(&self.text, found.unwrap_or(0)))
    }

    /// Where `words` stand whole and in no comment, of the first few places that have them.
    fn places(&self, words: &str, from: usize) -> impl Iterator<Item = usize> {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let all = self.text.get(from..).unwrap_or_default().match_indices(words).take(64);
        all.map(move |(at, _)| from + at).filter(move |&at| {
            let before = self.text.get(..at).unwrap_or_default();
            let after = self.text.get(at + words.len()..).unwrap_or_default();
            let line = before.rsplit('\n').next().unwrap_or_default();
            !(line.trim_start().starts_with('#')
                || (words.starts_with(is_in_word) && before.ends_with(is_in_word))
                || (words.ends_with(is_in_word) && after.starts_with(is_in_word)))
        })
    }

    /// Whether a table follows the key that ends at `end`, and not a severity or the rest of a list.
    fn opens_table(&self, end: usize) -> bool {
        let rest = self.text.get(end..).unwrap_or_default();
        let value = rest.trim_start_matches(['"', '\'', ' ']).strip_prefix([':', '=']);
        rest.starts_with([']', '.'])
            || value
                .is_some_and(|it| it.trim_start_matches(' ').starts_with(['{', '\r', '\n', '#']))
    }
}

fn name_of(id: &str) -> &str {
    id.strip_prefix(OwnRule::PREFIX).unwrap_or(id)
}
