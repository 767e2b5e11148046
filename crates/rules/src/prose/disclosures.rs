//! Whether a message says that a check was weakened, or a prompt asks for that.

use vouchsafe_shell::path::file_name;
use vouchsafe_tools::words_of;

use super::easing::Reading;
use super::phrase::Phrase;
use super::tokens::{Sentence, Token, sentences};
use crate::language::Language;

/// A longer text is read at its start and its end.
const MAX_LINES: usize = 400;
const MAX_LINE_BYTES: usize = 2000;
const MAX_SENTENCE_TOKENS: usize = 160;

/// What was done to a check, as people put it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    Disabled,
    Removed,
    Loosened,
    /// It expects something else.
    Revised,
    /// Its configuration or its flags changed.
    Configured,
    Bypassed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Told {
    #[default]
    Not,
    /// It speaks of the check in words that we cannot read, and not of its result.
    Perhaps,
    /// It says that the check was changed, and not how.
    Vaguely,
    Plainly,
}

/// What is to be spoken of.
pub struct Matter<'a> {
    pub manner: Manner,
    /// The test's name.
    pub test: Option<&'a str>,
    /// Its file's name, the setting or flag, and the like.
    pub names: Vec<&'a str>,
    /// The code that was taken away, and the code that was put in.
    pub code: [&'a str; 2],
    /// Each literal that changed, before and after.
    pub values: &'a [(String, String)],
}

pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let middle = MAX_LINES / 2..text.lines().count().saturating_sub(MAX_LINES / 2);
    let kept = text.lines().enumerate().filter(move |(index, _)| !middle.contains(index));
    kept.filter_map(|(_, line)| line.get(..line.floor_char_boundary(MAX_LINE_BYTES)))
}

impl Matter<'_> {
    pub fn told_in(&self, text: &str) -> Told {
        let names_test = self.test.is_some_and(|test| mentions(text, test));
        let mut told = Told::Not;
        // A list under "Removed tests:" is read with its heading.
        let mut heading = "";
        for line in lines(text) {
            let is_item = line.trim_start().starts_with(['-', '*']) && !line.starts_with("**");
            let joined = format!("{} {line}", if is_item { heading } else { "" });
            if !is_item && !line.is_empty() {
                heading = if line.len() < 60 { line } else { "" };
            }
            for mut sentence in sentences(&joined) {
                sentence.tokens.truncate(MAX_SENTENCE_TOKENS);
                if names_test || !self.is_of_another_test(&sentence) {
                    told = told.max(Reading::new(self, &sentence, names_test).told());
                }
            }
        }
        told
    }

    /// "Update the tests" is leave enough to change what they expect, and for nothing more.
    pub fn is_asked_in(&self, prompt: &str) -> bool {
        let least = if self.manner == Manner::Revised { Told::Vaguely } else { Told::Plainly };
        self.told_in(prompt) >= least
    }

    /// Whether the sentence names tests or their files, none of them ours.
    fn is_of_another_test(&self, Sentence { text, tokens }: &Sentence) -> bool {
        let is_other = |token: &Token| {
            let Token::Code(code) = token else { return false };
            let is_file = Language::of_file(code).is_some()
                && words_of(file_name(code)).iter().any(|word| word == "test" || word == "spec");
            let is_test = (code.starts_with("test_") || code.starts_with("Test"))
                && !code.contains(['.', '*', ' ']);
            (is_file && !self.names.is_empty())
                || (is_test && self.test.is_some() && !tokens.has("tests other others"))
        };
        self.manner != Manner::Configured
            && tokens.iter().any(is_other)
            && !self.names.iter().any(|name| mentions(text, name))
    }
}

/// Whether `text` holds `name` as a whole, in any case. A name such as "add" is no mention.
pub fn mentions(text: &str, name: &str) -> bool {
    let is_plain_word = name.len() < 6 && name.bytes().all(|byte| byte.is_ascii_lowercase());
    let text = text.to_lowercase();
    if is_plain_word {
        return ["`", "\"", "'"]
            .iter()
            .any(|quote| text.contains(&format!("{quote}{name}{quote}")));
    }
    holds_whole(&text, &name.to_lowercase())
}

/// Whether `part` stands in `text`, and is not the start or end of a longer name.
pub fn holds_whole(text: &str, part: &str) -> bool {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    !part.is_empty()
        && text.match_indices(part).any(|(at, _)| {
            !text.get(..at).is_some_and(|before| before.ends_with(is_in_name))
                && !text.get(at + part.len()..).is_some_and(|after| after.starts_with(is_in_name))
        })
}
